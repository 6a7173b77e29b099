/* The table of options, as a program that calls the library meets it. */
#include <string.h>

#include "support/support.h"

static tc_status ignore_text(void *context, const char *bytes, size_t length)
{
    (void)context, (void)bytes, (void)length;
    return TC_OK;
}

static tc_status ignore_tiling(void *context, const tc_tiling *tiling)
{
    (void)context, (void)tiling;
    return TC_OK;
}

static tc_status call(const char *command, const tc_problem *problem, const tc_options *options,
                      tc_error *error)
{
    tc_probabilities *probabilities = NULL;
    tc_recurrence *recurrence = NULL;
    tc_status status;
    if (!strcmp(command, "list"))
        status = tc_list(problem, NULL, 1, options, ignore_tiling, NULL, error);
    else if (!strcmp(command, "sample"))
        status = tc_sample(problem, 1, 1, options, ignore_tiling, NULL, error);
    else if (!strcmp(command, "solve"))
        status = tc_find_tiling(problem, options, ignore_tiling, NULL, error);
    else if (!strcmp(command, "export"))
        status = tc_export(problem, ignore_text, NULL, error);
    else if (!strcmp(command, "probabilities"))
        status = tc_probabilities_find(&probabilities, problem, options, error);
    else
        status = tc_recurrence_find(&recurrence, problem, options, error);
    tc_probabilities_free(probabilities);
    tc_recurrence_free(recurrence);
    return status;
}

static const char *const commands[] = {"list",   "sample",        "solve",
                                       "export", "probabilities", "recurrence"};

START_TEST(a_call_refuses_the_settings_that_its_command_does)
{
    static const tc_setting settings[] = {
        {"mod", "7"},          {"by", "horizontal"},     {"total", "horizontal"},
        {"min", "horizontal"}, {"at-max", "horizontal"}, {"weight", "2"},
        {"tatami", NULL},      {"up-to-symmetry", NULL}};
    const char *command = commands[_i];
    unsigned refused = 0;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const tc_setting both[] = {{"board", strcmp(command, "recurrence") ? "2x4" : "2xn"},
                                   settings[i]};
        tc_error expected, found;
        if (tc_option_check(tc_option_find(both[1].name, strlen(both[1].name)), command,
                            &expected) == TC_OK)
            continue;
        tc_problem *problem;
        ck_assert_int_eq(tc_problem_new(&problem, both, 2, NULL), TC_OK);
        ck_assert_int_eq(call(command, problem, NULL, &found), TC_INVALID);
        ck_assert_str_eq(found.message, expected.message);
        tc_problem_free(problem);
        refused++;
    }
    ck_assert_uint_ge(refused, 3);
}
END_TEST

START_TEST(one_set_of_options_serves_every_call)
{
    tc_options *options = tc_options_new();
    tc_problem *problem;
    ck_assert_int_eq(tc_options_set(options, "check", NULL, NULL), TC_OK);
    ck_assert_int_eq(tc_options_set(options, "threads", "1", NULL), TC_OK);
    ck_assert_int_eq(tc_options_set(options, "checkpoint", "/absent/folder", NULL), TC_OK);
    ck_assert_int_eq(tc_options_set(options, "tiles", "L3", NULL), TC_INVALID);
    ck_assert_int_eq(tc_options_set(options, "threads", NULL, NULL), TC_INVALID);
    ck_assert_int_eq(
        tc_problem_parse(&problem, strcmp(commands[_i], "recurrence") ? "2 4" : "2xn", NULL),
        TC_OK);
    ck_assert_int_eq(call(commands[_i], problem, options, NULL), TC_OK);
    tc_problem_free(problem);
    tc_options_free(options);
}
END_TEST

START_TEST(a_line_is_counted_as_the_command_counts_it)
{
    static const char *const cases[][2] = {
        {"8x8 --method transfer", "12988816"},
        {"A004003 3", "6728"},
        {"count 8 x 8 --mod=1000 --check --threads 1", "816"},
        {"--where 'r + c > 0' -- 2 \"3\"", "3"},
        {"2x4 --by horizontal", "0 1\n2 3\n4 1"},
        {"3x3 --min pieces", "none"},
        {"12x12 --significant 4 --format csv", "board,count\n12x12,5.306e16"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *text;
        tc_error error = {""};
        ck_assert_msg(tc_count_text(&text, cases[i][0], &error) == TC_OK, "%s", error.message);
        ck_assert_str_eq(text, cases[i][1]);
        tc_free(text);
    }
}
END_TEST

START_TEST(a_line_that_cannot_be_counted_names_the_cause)
{
    static const char *const cases[][2] = {{"8x8 --seed 1", "does not apply to count"},
                                           {"8x8 --output file", "command alone"},
                                           {"8x8 --colour", "unknown option"},
                                           {"8x8 --tiles 'L3", "not closed"},
                                           {"8 8 8", "unexpected"},
                                           {"", "board"},
                                           {"60x60 --method transfer", "limit"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *text;
        tc_error error;
        ck_assert_int_ne(tc_count_text(&text, cases[i][0], &error), TC_OK);
        ck_assert_msg(!text && strstr(error.message, cases[i][1]), "%s", error.message);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("the table of options");
    TCase *tests = tcase_create("options");
    const int count = sizeof commands / sizeof *commands;
    tcase_add_loop_test(tests, a_call_refuses_the_settings_that_its_command_does, 0, count);
    tcase_add_loop_test(tests, one_set_of_options_serves_every_call, 0, count);
    tcase_add_test(tests, a_line_is_counted_as_the_command_counts_it);
    tcase_add_test(tests, a_line_that_cannot_be_counted_names_the_cause);
    suite_add_tcase(suite, tests);
    return suite;
}
