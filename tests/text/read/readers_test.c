/* The suite for reading problems and drawing tilings. */
#include <string.h>

#include "text/read/readers.h"

tc_problem *parse_problem(const char *line)
{
    tc_problem *problem;
    tc_error error;
    ck_assert_msg(tc_problem_parse(&problem, line, &error) == TC_OK, "%s: %s", line, error.message);
    return problem;
}

void assert_mentions(const char *text, const char *words)
{
    ck_assert_msg(strstr(text, words), "\"%.900s\" lacks \"%s\"", text, words);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("readers");
    TCase *tests = tcase_create("readers");
    add_syntax_tests(tests);
    add_picture_tests(tests);
    add_catalogue_tests(tests);
    add_sheet_tests(tests);
    suite_add_tcase(suite, tests);
    return suite;
}
