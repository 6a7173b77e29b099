/* The catalogue's definitions, against published terms. */
#include <stdlib.h>
#include <string.h>

#include "problem/problem.h"
#include "text/read/readers.h"

static tc_status add_term(void *context, const tc_result *result)
{
    tc_buffer *terms = context;
    ck_assert_msg(result->status == TC_OK, "%s", result->message);
    tc_buffer_format(terms, "%s%lu", terms->length ? "," : "", mpz_get_ui(result->values));
    return TC_OK;
}

START_TEST(conventions_fill_the_indices_before_the_first_board)
{
    const tc_entry *entry;
    size_t position = 0;
    for (; (entry = tc_entry_at(position)); position++) {
        if (entry->order != TC_ORDER_SEQUENCE)
            continue;
        tc_problem *problem = parse_problem(entry->id);
        uint64_t conventions = entry->conventions != NULL;
        for (const char *at = entry->conventions; at && *at; at++)
            conventions += *at == ',';
        ck_assert_ptr_eq(problem->entry, tc_entry_find(entry->id));
        ck_assert(tc_problem_is_family(problem));
        ck_assert_uint_eq(tc_problem_first_index(problem), entry->offset);
        ck_assert_uint_le(problem->first_board, entry->offset + conventions);
        tc_problem_free(problem);
    }
    ck_assert_uint_gt(position, 30);
    ck_assert_ptr_eq(tc_entry_find("a4003"), tc_entry_find("A004003"));
    ck_assert_ptr_null(tc_entry_find("A0040030"));
}
END_TEST

START_TEST(sequences_and_tables_open_with_their_published_terms)
{
    static const char *const cases[][2] = {{"A059841", "1,0,1,0"},
                                           {"A000045", "0,1,1,2,3,5"},
                                           {"A001835", "1,1,3,11"},
                                           {"A005178", "0,1,1,5"},
                                           {"A028469", "1,21,781"},
                                           {"A028471", "1,55,6336"},
                                           {"A028473", "1,144,51205"},
                                           {"A006125", "1,1,2,8"},
                                           {"A001045", "0,1,1,3"},
                                           {"A065072", "1,1,3,29"},
                                           {"A099390", "0,1,1,0,2,0,1,3,3,1,0,5"},
                                           {"A103997", "1,1,1,1,3,1,1,11,7,1"},
                                           {"A103999", "1,1,1,1,6,1,1,16,34,1"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tc_problem *problem = parse_problem(cases[i][0]);
        tc_range range = {tc_problem_first_index(problem), tc_problem_first_index(problem), 1};
        for (const char *at = cases[i][1]; *at; at++)
            range.last += *at == ',';
        tc_buffer terms = {0};
        ck_assert_int_eq(tc_sequence(problem, range, NULL, add_term, &terms, NULL), TC_OK);
        ck_assert_str_eq(terms.text, cases[i][1]);
        tc_buffer_clear(&terms);
        tc_problem_free(problem);
    }
}
END_TEST

START_TEST(the_reference_sequences_are_catalogued_as_defined)
{
    FILE *file = test_open_cases("sequences.tsv");
    if (!file)
        return;
    char *line = NULL, id[16], first[16], definition[128];
    size_t capacity = 0, rows = 0;
    while (getline(&line, &capacity, file) > 0) {
        if (sscanf(line, "%15[A0-9]\t%15[0-9]\t%127[^\t]", id, first, definition) != 3)
            continue;
        tc_problem *problem = parse_problem(id);
        ck_assert_str_eq(problem->entry->definition, definition);
        ck_assert_uint_eq(problem->first_board, strtoul(first, NULL, 10));
        tc_problem_free(problem);
        rows++;
    }
    ck_assert_uint_gt(rows, 0);
    free(line);
    fclose(file);
}
END_TEST

void add_catalogue_tests(TCase *tests)
{
    tcase_add_test(tests, conventions_fill_the_indices_before_the_first_board);
    tcase_add_test(tests, sequences_and_tables_open_with_their_published_terms);
    tcase_add_test(tests, the_reference_sequences_are_catalogued_as_defined);
}
