/* A suite with one test that never ends and one that wants a file, for runner.sh. */
#include <unistd.h>

#include "support/support.h"

START_TEST(never_ends)
{
    for (;;)
        pause();
}
END_TEST

START_TEST(reads_a_table)
{
    FILE *table = test_open_cases("table.tsv");
    if (table) {
        ck_assert_int_eq(fgetc(table), '1');
        fclose(table);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("troubled");
    TCase *endless = tcase_create("endless"), *reading = tcase_create("reading");
    tcase_add_test(endless, never_ends);
    tcase_add_test(reading, reads_a_table);
    suite_add_tcase(suite, endless);
    suite_add_tcase(suite, reading);
    return suite;
}
