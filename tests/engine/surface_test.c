/* Dominoes on wrapped boards, by their product formulas. */
#include <inttypes.h>

#include "base/base.h"
#include "support/support.h"

static const tc_engine *const surface = &tc_formula_surface_engine;
static const char *const wraps[] = {"cylinder", "torus", "mobius", "klein"};

static void expect_agreement(const tc_engine *reference, uint64_t rows, uint64_t cols,
                             const char *wrap, mpz_srcptr modulus)
{
    tc_task task, turned;
    test_task(&task, "%" PRIu64 "x%" PRIu64 " --wrap %s", rows, cols, wrap);
    ck_assert_int_eq(tc_task_copy(&turned, &task, NULL), TC_OK);
    test_transpose(&turned);
    const tc_machine machine = test_machine(tc_simd_available(), 1);
    test_engines_agree(surface, reference, &(tc_query){.task = &task, .modulus = modulus}, machine);
    if (rows * cols <= 20)
        test_engines_agree(surface, reference, &(tc_query){.task = &turned}, machine);
    tc_task_clear(&task);
    tc_task_clear(&turned);
}

START_TEST(every_small_surface_matches_the_backtracker)
{
    for (uint64_t rows = 1; rows <= 24; rows++)
        for (uint64_t cols = 1; rows * cols <= 24; cols++)
            expect_agreement(&tc_backtrack_engine, rows, cols, wraps[_i], NULL);
}
END_TEST

START_TEST(every_class_of_sides_matches_the_transfer_matrix)
{
    for (uint64_t rows = 3; rows <= 16; rows++)
        for (uint64_t cols = 3; cols <= (rows <= 5 ? 16 : 5); cols++)
            expect_agreement(&tc_transfer_hashed_engine, rows, cols, wraps[_i], NULL);
}
END_TEST

START_TEST(larger_surfaces_match_the_pfaffians)
{
    for (uint64_t rows = 13; rows <= 20; rows++)
        for (uint64_t cols = 14; cols <= 17; cols++)
            expect_agreement(&tc_determinant_engine, rows, cols, wraps[_i], NULL);
}
END_TEST

START_TEST(residues_are_those_of_the_exact_count)
{
    static const char *const moduli[] = {"1", "2", "2^31", "2^32", "10^9+7", "2^64", "10^30"};
    tc_random random = test_random((uint64_t)_i);
    mpz_t modulus;
    mpz_init(modulus);
    for (unsigned i = 0; i < test_rounds(70); i++) {
        ck_assert_int_eq(tc_parse_integer(modulus, moduli[i % 7], NULL), TC_OK);
        const uint64_t rows = test_between(&random, 1, 50), cols = test_between(&random, 1, 50);
        expect_agreement(surface, rows, cols, wraps[_i], modulus);
    }
    mpz_clear(modulus);
}
END_TEST

static void expect_count(const char *board, mpz_srcptr modulus, const char *count)
{
    tc_task task;
    tc_integers values;
    test_task(&task, "%s", board);
    if (tc_board_volume(&task.board) > 0) {
        ck_assert_int_eq(test_run_engine(&values, surface,
                                         &(tc_query){.task = &task, .modulus = modulus},
                                         test_machine(tc_simd_available(), 1)),
                         TC_OK);
        test_assert_integer(values.values, count);
        tc_integers_clear(&values);
    }
    tc_task_clear(&task);
}

START_TEST(published_counts_are_reproduced)
{
    FILE *file = test_open_cases("boards.tsv");
    char line[256], board[64], count[128];
    while (file && fgets(line, sizeof line, file))
        if (line[0] != '#') {
            ck_assert_int_eq(sscanf(line, "%*s %63[^\t] %127s", board, count), 2);
            expect_count(board, NULL, count);
        }
    if (file)
        fclose(file);
}
END_TEST

START_TEST(other_boards_are_declined)
{
    static const char *const boards[] = {"4x4", "aztec:3 --hole 3,3", "4x4 --wrap torus --hole 1,1",
                                         "4x4 --wrap torus --tiles L3",
                                         "4x4 --wrap klein --by horizontal"};
    const tc_machine machine = test_machine(TC_SIMD_NONE, 1);
    for (size_t i = 0; i < sizeof boards / sizeof *boards; i++) {
        tc_task task;
        tc_cost cost;
        test_task(&task, "%s", boards[i]);
        ck_assert_int_eq(surface->estimate(&cost, &(tc_query){.task = &task}, &machine, NULL),
                         TC_UNSUPPORTED);
        tc_task_clear(&task);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("surface");
    TCase *all = tcase_create("all");
    tcase_add_loop_test(all, every_small_surface_matches_the_backtracker, 0, 4);
    tcase_add_loop_test(all, every_class_of_sides_matches_the_transfer_matrix, 0, 4);
    tcase_add_loop_test(all, larger_surfaces_match_the_pfaffians, 0, 4);
    tcase_add_loop_test(all, residues_are_those_of_the_exact_count, 0, 4);
    tcase_add_test(all, published_counts_are_reproduced);
    tcase_add_test(all, other_boards_are_declined);
    suite_add_tcase(suite, all);
    return suite;
}
