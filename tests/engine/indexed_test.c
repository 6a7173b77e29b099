/* The indexed sweep against the enumerator and the hashed sweep, in every kind of word, with pages,
 * blocks and leaves so small that small boards have many, and by primes. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/base.h"
#include "engine/indexed/indexed.h"
#include "support/support.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(random, array) ((array)[tc_random_below((random), COUNT_OF(array))])

static const tc_engine *const indexed = &tc_transfer_indexed_engine;

/* The ends of each kind of word, with and without room for a guard. */
static const char *const moduli[] = {"1",
                                     "2",
                                     "130",
                                     "251",
                                     "32767",
                                     "32768",
                                     "8555711",
                                     "2147483647",
                                     "2147483648",
                                     "36746502138863648",
                                     "9223372036854775807",
                                     "9223372036854775808",
                                     "1000000000000000000000000000057"};

/* The hashed sweep counts these too. */
static const char *const counts[] = {
    "domino,L3",
    "tetrominoes",
    "squares",
    "1x1,L3 --by L3",
    "1x1:0..3,1x2,1x3",
    "domino,L3 --weight L3:-3",
    "domino,L3 --weight L3:100000",
    "1x1,domino --weight 1x1:-10^25",
    "domino,L3 --weight '(r+1)*2^40+c'",
    "domino,L3 --fault-free",
};

static const char *const tallies[] = {
    "1x1,L3 --total L3",
    "1x1,L3 --total 10^9",
    "1x1,domino --total 'r-2*c' --weight 1x1:-7",
    "1x1,L3 --total pieces --weight 10^30",
    "1x1,L3,2x2 --at-max 2x2",
    "1x1,L3,2x2 --at-min pieces --weight 2x2:10^12",
    "1x1,L3 --min pieces",
    "1x1,L3 --max 'c-r'",
};

static void force_thresholds(tc_random *random, bool by_primes)
{
    char setting[200];
    snprintf(setting, sizeof setting,
             "paged_states=%d,page_bits=%" PRIu64 ",block_bytes=%d,leaf_states=%d%s",
             tc_random_below(random, 4) ? 0 : 1 << 15, test_between(random, 0, 7),
             1 << test_between(random, 3, 14), 1 << test_between(random, 0, 8),
             by_primes ? ",one_sweep_bytes=0" : "");
    ck_assert_int_eq(setenv("TILECOUNT_THRESHOLDS", setting, 1), 0);
}

static tc_machine any_machine(tc_random *random)
{
    return test_machine((tc_simd)test_between(random, TC_SIMD_NONE, tc_simd_available()),
                        (unsigned)test_between(random, 1, 3));
}

/* Exactly, by primes, or under a modulus, by turns. */
static void agrees_with(const tc_engine *reference, const tc_task *task, tc_random *random,
                        unsigned round)
{
    mpz_t modulus;
    mpz_init_set_str(modulus, PICK(random, moduli), 10);
    force_thresholds(random, round % 3 == 1);
    const bool modular = round % 3 == 2 && !tc_tally_is_extreme(task->tally);
    const tc_query query = {task, modular ? modulus : NULL,
                            .alternate = tc_random_below(random, 4) == 0};
    test_engines_agree(indexed, reference, &query, any_machine(random));
    mpz_clear(modulus);
}

START_TEST(small_boards_agree_with_enumeration)
{
    tc_random random = test_random(1);
    for (unsigned round = 0; round < test_rounds(450); round++) {
        const uint64_t rows = test_between(&random, 2, 4);
        tc_task task;
        test_task(&task, "%" PRIu64 "x%" PRIu64 " --tiles %s", rows,
                  test_between(&random, 2, 16 / rows),
                  round % 2 ? PICK(&random, counts) : PICK(&random, tallies));
        agrees_with(&tc_backtrack_engine, &task, &random, round);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(long_numbers_agree_with_the_hashed_sweep)
{
    tc_random random = test_random(2);
    for (unsigned round = 0; round < test_rounds(90); round++) {
        tc_task task;
        test_task(&task, "%" PRIu64 "x%" PRIu64 " --tiles %s", test_between(&random, 4, 6),
                  2 * test_between(&random, 4, 16), PICK(&random, counts));
        agrees_with(&tc_transfer_hashed_engine, &task, &random, round);
        tc_task_clear(&task);
    }
}
END_TEST

/* No other engine has totals and extremes of this size, but limbs and residues share no arithmetic.
 */
START_TEST(long_tallies_agree_in_limbs_and_by_primes)
{
    tc_random random = test_random(3);
    for (unsigned round = 0; round < test_rounds(32); round++) {
        tc_task task;
        tc_integers values[2];
        test_task(&task, "%" PRIu64 "x%" PRIu64 " --tiles %s", test_between(&random, 4, 6),
                  test_between(&random, 20, 50), tallies[round % COUNT_OF(tallies)]);
        for (int way = 0; way < 2; way++) {
            force_thresholds(&random, way);
            ck_assert_int_eq(
                test_run_engine(&values[way], indexed, &(tc_query){&task}, any_machine(&random)),
                TC_OK);
        }
        for (size_t k = 0; k < values[0].length; k++)
            ck_assert_int_eq(mpz_cmp(values[0].values + k, values[1].values + k), 0);
        tc_integers_clear(&values[0]);
        tc_integers_clear(&values[1]);
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(series_agree_with_the_hashed_sweep)
{
    tc_random random = test_random(4);
    mpz_t modulus;
    mpz_init(modulus);
    for (unsigned round = 0; round < test_rounds(26); round++) {
        tc_task task;
        test_task(&task, "%" PRIu64 "x61 --tiles %s", test_between(&random, 2, 5),
                  counts[round % 3]);
        mpz_set_str(modulus, moduli[round / 2 % COUNT_OF(moduli)], 10);
        force_thresholds(&random, false);
        const tc_query query = {&task, round % 2 ? modulus : NULL, &(tc_series){TC_COL, 1, 15, 5}};
        test_engines_agree(indexed, &tc_transfer_hashed_engine, &query, any_machine(&random));
        tc_task_clear(&task);
    }
    mpz_clear(modulus);
}
END_TEST

/* This board has 6.1 million live states at the peak. */
START_TEST(memory_falls_to_a_few_bytes_a_state)
{
    static const struct {
        const char *modulus, *count;
        uint64_t memory;
    } cases[] = {{"2147483647", "1855513150", 48000000},
                 {NULL, "2547569892293203695866669618", 30000000}};
    ck_assert_int_eq(unsetenv("TILECOUNT_THRESHOLDS"), 0);
    tc_task task;
    tc_integers values;
    mpz_t modulus;
    mpz_init_set_str(modulus, cases[_i].modulus ? cases[_i].modulus : "0", 10);
    test_task(&task, "12x13 --tiles tetrominoes");
    tc_machine machine = test_machine(tc_simd_available(), 1);
    machine.memory = cases[_i].memory;
    const tc_query query = {&task, cases[_i].modulus ? modulus : NULL};
    ck_assert_int_eq(test_run_engine(&values, indexed, &query, machine), TC_OK);
    test_assert_integer(values.values, cases[_i].count);
    tc_integers_clear(&values);
    tc_task_clear(&task);
    mpz_clear(modulus);
}
END_TEST

/* A snapshot holds the states by rank, and the ranks follow the lanes. So under other lanes it must
 * not be found, even where the steps have the same sizes. */
START_TEST(a_snapshot_is_not_found_under_other_lanes)
{
    char directory[] = "lanes.XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(directory));
    tc_snapshot_folder folder = {open(directory, O_RDONLY | O_DIRECTORY), directory};
    const tc_run run = {.machine = test_machine(TC_SIMD_NONE, 1), .snapshots = &folder};
    tc_budget budget = {.run = &run};
    tc_task task;
    tc_cover cover, old;
    test_task(&task, "--graph graph6:E~~w");
    ck_assert_int_eq(tc_cover_lower(&cover, &task, (tc_lowering){0}, &budget), TC_OK);
    ck_assert_int_eq(tc_cover_lower(&old, &task, (tc_lowering){.unsearched = true}, &budget),
                     TC_OK);
    ck_assert_uint_ne(cover.items[1].lane, old.items[1].lane);

    tc_index index = {0};
    const tc_sweep_goal goal = {.layout = TC_GUARDED_LAYOUT, .to_keep = true};
    TC_INTEGER(count);
    ck_assert_int_eq(tc_index_plan(&index, &cover, UINT64_MAX, &budget), TC_OK);
    ck_assert_int_eq(tc_sweep_run(count, &index, goal), TC_OK);
    test_assert_integer(count, "15");
    ck_assert(tc_sweep_has_snapshot(&index, NULL, goal.layout));
    index.cover = &old;
    ck_assert(!tc_sweep_has_snapshot(&index, NULL, goal.layout));

    index.cover = &cover;
    tc_sweep_discard(&index, goal);
    close(folder.descriptor);
    ck_assert_int_eq(rmdir(directory), 0);
    tc_budget_clear(&budget);
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("indexed");
    TCase *tests = tcase_create("indexed");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, small_boards_agree_with_enumeration);
    tcase_add_test(tests, long_numbers_agree_with_the_hashed_sweep);
    tcase_add_test(tests, long_tallies_agree_in_limbs_and_by_primes);
    tcase_add_test(tests, series_agree_with_the_hashed_sweep);
    tcase_add_test(tests, a_snapshot_is_not_found_under_other_lanes);
    tcase_add_loop_test(tests, memory_falls_to_a_few_bytes_a_state, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
