/* Sequences, tables and batches give what single counts give; callers can stop and share them. */
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#include "support/requests.h"

static const char *const variants[] = {"",
                                       "--mod 1000",
                                       "--tiles monomino,domino",
                                       "--tiles L3,1x1 --orient fixed",
                                       "--tiles 1x2,1x1 --orient fixed",
                                       "--tiles squares",
                                       "--tiles domino,1x1:0..2 --mod 97",
                                       "--wrap cylinder",
                                       "--wrap torus",
                                       "--by horizontal",
                                       "--up-to-symmetry",
                                       "--fault-free --tiles domino,L3"};
enum { VARIANTS = sizeof variants / sizeof *variants };

START_TEST(a_sequence_is_its_counts)
{
    tc_random random = test_random(4);
    for (unsigned round = 0; round < test_rounds(3 * VARIANTS); round++) {
        const char *variant = variants[round % VARIANTS];
        const uint64_t side = test_between(&random, 0, 4), slope = test_between(&random, 1, 2);
        const tc_range range = {test_between(&random, 0, 3), 12, test_between(&random, 1, 3)};
        const bool tall = round % 2;
        tc_buffer found = {0}, expected = {0};
        for (uint64_t n = range.first; n <= range.last; n += range.step)
            record_count(&expected, NULL,
                         make_problem("%" PRIu64 "x%" PRIu64 " %s", tall ? slope * n : side,
                                      tall ? side : slope * n, variant));
        tc_problem *family =
            tall ? make_problem("%" PRIu64 "nx%" PRIu64 " %s", slope, side, variant)
                 : make_problem("%" PRIu64 "x%" PRIu64 "n %s", side, slope, variant);
        const tc_options options = {.threads = 1 + round % 3};
        ck_assert_int_eq(tc_sequence(family, range, &options, record_result, &found, NULL), TC_OK);
        assert_same_record(&found, &expected, variant);
        tc_problem_free(family);
    }
}
END_TEST

START_TEST(a_table_is_its_counts)
{
    tc_random random = test_random(5);
    for (unsigned round = 0; round < test_rounds(2 * VARIANTS); round++) {
        const char *variant = variants[round % VARIANTS];
        const tc_range rows = {test_between(&random, 0, 2), 5, test_between(&random, 1, 2)};
        const tc_range cols = {test_between(&random, 0, 2), 6, test_between(&random, 1, 2)};
        tc_buffer found = {0}, expected = {0};
        for (uint64_t m = rows.first; m <= rows.last; m += rows.step)
            for (uint64_t n = cols.first; n <= cols.last; n += cols.step)
                record_count(&expected, NULL,
                             make_problem("%" PRIu64 "x%" PRIu64 " %s", m, n, variant));
        tc_problem *problem = make_problem("%s", variant);
        const tc_options options = {.threads = 1 + round % 3};
        ck_assert_int_eq(tc_table(problem, rows, cols, &options, record_result, &found, NULL),
                         TC_OK);
        assert_same_record(&found, &expected, variant);
        tc_problem_free(problem);
    }
}
END_TEST

START_TEST(a_batch_keeps_its_order_past_failures)
{
    enum { JOBS = 1100 };
    tc_problem *problems[JOBS] = {0};
    tc_job jobs[JOBS];
    const tc_options transfer = {.method = "transfer"};
    tc_buffer found = {0}, expected = {0};
    for (size_t i = 0; i < JOBS; i++) {
        jobs[i] = (tc_job){.message = "a bad line"};
        if (i % 97 == 5) {
            tc_buffer_format(&expected, "%d:\n", TC_INVALID);
        } else if (i % 97 == 9) {
            jobs[i].problem = problems[i] = make_problem("60x60");
            jobs[i].options = &transfer;
            tc_buffer_format(&expected, "%d:\n", TC_LIMIT);
        } else {
            jobs[i].problem = problems[i] = make_problem("%zux%zu", i % 23, i % 41);
            record_count(&expected, NULL, make_problem("%zux%zu", i % 41, i % 23));
        }
    }
    const tc_options options = {.threads = 3};
    ck_assert_int_eq(tc_solve_all(jobs, JOBS, &options, record_result, &found, NULL), TC_OK);
    assert_same_record(&found, &expected, "the batch");
    for (size_t i = 0; i < JOBS; i++)
        tc_problem_free(problems[i]);
}
END_TEST

static bool stop_at_third_call(void *calls, double fraction)
{
    ck_assert(fraction >= 0 && fraction <= 1);
    return ++*(int *)calls < 3;
}

/* Each would take minutes or more. */
static const char *const long_counts[][2] = {
    {"12106x12202", "formula"},
    {"24x2000", "transfer"},
    {"20x2000 --tiles monomino,domino", "transfer"},
    {"10x3000 --tiles tetrominoes", "transfer"},
    {"10x10", "backtrack"},
    {"401x401 --hole 201,201", "determinant"},
    {"70x70 --fault-free", NULL},
};

START_TEST(a_callback_or_a_time_limit_stops_a_long_count)
{
    tc_problem *problem = make_problem("%s", long_counts[_i][0]);
    int calls = 0;
    const tc_options options = {
        .method = long_counts[_i][1], .progress = stop_at_third_call, .progress_context = &calls};
    mpz_t count;
    mpz_init(count);
    ck_assert_int_eq(tc_count(count, problem, &options, NULL), TC_CANCELLED);
    ck_assert_int_eq(calls, 3);
    const tc_options hurried = {.method = long_counts[_i][1], .time_limit = 0.02};
    ck_assert_int_eq(tc_count(count, problem, &hurried, NULL), TC_LIMIT);
    mpz_clear(count);
    tc_problem_free(problem);
}
END_TEST

typedef struct caller {
    pthread_t thread;
    const tc_problem *shared;
    tc_buffer record;
} caller;

static void *call_the_library(void *context)
{
    static const char *const lines[] = {"200x202", "16x16 --tiles monomino,domino",
                                        "31x31 --hole 16,16", "8x12 --tiles tetrominoes"};
    caller *self = context;
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        char *digits = NULL;
        tc_buffer_add_text(&self->record, tc_count_text(&digits, lines[i], NULL) ? "?" : digits);
        tc_free(digits);
    }
    tc_sequence(self->shared, (tc_range){0, 30, 1}, NULL, record_result, &self->record, NULL);
    return NULL;
}

START_TEST(threads_may_call_at_once)
{
    tc_problem *family = make_problem("2nx2n");
    caller alone = {.shared = family}, callers[4];
    call_the_library(&alone);
    ck_assert_ptr_null(strchr(alone.record.text, '?'));
    for (size_t i = 0; i < 4; i++) {
        callers[i] = (caller){.shared = family};
        ck_assert_int_eq(pthread_create(&callers[i].thread, NULL, call_the_library, &callers[i]),
                         0);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(callers[i].thread, NULL);
        ck_assert(strcmp(callers[i].record.text, alone.record.text) == 0);
        tc_buffer_clear(&callers[i].record);
    }
    tc_buffer_clear(&alone.record);
    tc_problem_free(family);
}
END_TEST

START_TEST(easy_boards_get_a_quick_plan)
{
    static const char *const cases[][2] = {
        {"3x20 --tiles monomino,domino:0..30 --orient fixed --fault-free", "0"},
        {"2x60 --tiles monomino,I3 --up-to-symmetry --fault-free", "0"},
        {"3x30 --tiles monomino,1x6,2x1:0..99 --orient fixed --fault-free", "8572246860"},
        {"60x5 --up-to-symmetry --fault-free", "20181605504619153198861"},
        {"3x20006 --tiles I3 --wrap torus --mod 4", "3"},
        {"2x2 --tiles 1x2,2x1,1x5000 --orient fixed --up-to-symmetry", "2"},
    };
    const tc_options options = {.time_limit = 60};
    mpz_t count;
    mpz_init(count);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tc_problem *problem = make_problem("%s", cases[i][0]);
        ck_assert_msg(tc_count(count, problem, &options, NULL) == TC_OK, "%s", cases[i][0]);
        test_assert_integer(count, cases[i][1]);
        tc_problem_free(problem);
    }
    mpz_clear(count);
}
END_TEST

START_TEST(the_shortest_call_counts_dominoes)
{
    mpz_t count;
    mpz_init(count);
    ck_assert_int_eq(tc_count_dominoes(count, 8, 8), TC_OK);
    test_assert_integer(count, "12988816");
    ck_assert_int_eq(tc_count_dominoes(count, UINT64_MAX, UINT64_MAX), TC_OK);
    test_assert_integer(count, "0");
    ck_assert_int_eq(tc_count_dominoes(count, 0, UINT64_MAX), TC_OK);
    test_assert_integer(count, "1");
    ck_assert_int_eq(tc_count_dominoes(count, UINT64_MAX - 1, UINT64_MAX), TC_LIMIT);
    mpz_clear(count);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("request");
    TCase *tests = tcase_create("request");
    tcase_add_test(tests, a_sequence_is_its_counts);
    tcase_add_test(tests, a_table_is_its_counts);
    tcase_add_test(tests, a_batch_keeps_its_order_past_failures);
    tcase_add_loop_test(tests, a_callback_or_a_time_limit_stops_a_long_count, 0,
                        sizeof long_counts / sizeof *long_counts);
    tcase_add_test(tests, threads_may_call_at_once);
    tcase_add_test(tests, easy_boards_get_a_quick_plan);
    tcase_add_test(tests, the_shortest_call_counts_dominoes);
    suite_add_tcase(suite, tests);
    return suite;
}
