/* The determinant engine's counts, against the backtracker, the transfer engine and a banded
 * elimination. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/base.h"
#include "engine/determinant/banded.h"
#include "engine/determinant/determinant.h"
#include "engine/determinant/regions.h"

static const tc_engine *const engine = &tc_determinant_engine;

START_TEST(full_boards_agree_with_the_backtracker)
{
    for (unsigned rows = 1; rows <= 6; rows++)
        for (unsigned cols = 1; cols <= 6; cols++) {
            tc_task task;
            test_task(&task, "%ux%u%s", rows, cols, surface_options[_i]);
            test_engines_agree(engine, &tc_backtrack_engine, &(tc_query){.task = &task},
                               machine_for_round(rows + cols));
            tc_task_clear(&task);
        }
}
END_TEST

START_TEST(damaged_boards_agree_with_the_backtracker)
{
    tc_random random = test_random(10 + (unsigned)_i);
    mpz_t count;
    mpz_init(count);
    unsigned tileable = 0;
    for (unsigned round = 0; round < test_rounds(300); round++) {
        tc_task task;
        random_small_region(&task, &random, (unsigned)_i, _i ? 6 : 7, "");
        test_engines_agree(engine, &tc_backtrack_engine, &(tc_query){.task = &task},
                           machine_for_round(round));
        count_by(count, engine, &task, best_machine());
        tileable += mpz_sgn(count) > 0;
        tc_task_clear(&task);
    }
    ck_assert_uint_gt(tileable, test_rounds(100));
    mpz_clear(count);
}
END_TEST

START_TEST(split_counts_agree_with_the_backtracker)
{
    tc_random random = test_random(20 + (unsigned)_i);
    for (unsigned round = 0; round < test_rounds(60); round++) {
        tc_task task;
        random_small_region(&task, &random, (unsigned)_i, 6, "--by horizontal");
        test_engines_agree(engine, &tc_backtrack_engine, &(tc_query){.task = &task},
                           machine_for_round(round));
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(prime_moduli_agree_with_the_backtracker)
{
    static const uint64_t primes[] = {2, 3, 5, 13, 1000000007, 18446744073709551557U};
    tc_random random = test_random(30 + (unsigned)_i);
    mpz_t modulus;
    mpz_init(modulus);
    for (unsigned round = 0; round < test_rounds(120); round++) {
        tc_task task;
        random_small_region(&task, &random, (unsigned)_i, 6, "");
        const uint64_t prime = primes[round % 6];
        mpz_set_ui(modulus, prime);
        const tc_query query = {.task = &task, .modulus = modulus};
        const tc_machine machine = best_machine();
        tc_cost cost;
        if (_i < 2 || prime % 4 == 1 || (_i == 2 && prime > 2))
            test_engines_agree(engine, &tc_backtrack_engine, &query, machine);
        else
            ck_assert_int_eq(engine->estimate(&cost, &query, &machine, NULL), TC_UNSUPPORTED);
        tc_task_clear(&task);
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(long_pierced_boards_agree_with_the_transfer_engine)
{
    tc_random random = test_random(40 + (unsigned)_i);
    for (unsigned round = 0; round < test_rounds(6); round++) {
        tc_task task;
        const unsigned rows = (unsigned)test_between(&random, 4, _i ? 6 : 12);
        const unsigned cols = (unsigned)test_between(&random, 20, 40);
        random_pierced_region(&task, &random, (unsigned)_i, rows, cols, 3);
        test_engines_agree(engine, &tc_transfer_hashed_engine, &(tc_query){.task = &task},
                           machine_for_round(round));
        tc_task_clear(&task);
    }
}
END_TEST

START_TEST(wide_pierced_boards_agree_with_banded_elimination)
{
    tc_random random = test_random(50);
    mpz_t count;
    mpz_init(count);
    for (unsigned round = 0; round < test_rounds(6); round++) {
        tc_task task;
        const unsigned rows = (unsigned)test_between(&random, 20, 45);
        const unsigned cols = (unsigned)test_between(&random, 20, 45);
        random_pierced_region(&task, &random, 0, rows, cols, 1 + 4 * (round % 6));
        count_by(count, engine, &task, test_machine(machine_for_round(round).simd, 1 + round % 2));
        ck_assert(banded_confirms(&task.board, count, 2));
        mpz_add_ui(count, count, 1);
        ck_assert(!banded_confirms(&task.board, count, 1));
        tc_task_clear(&task);
    }
    mpz_clear(count);
}
END_TEST

static uint64_t count_modulo(const tc_task *task, uint64_t prime, unsigned route)
{
    const tc_run run = {.machine = best_machine()};
    mpz_t modulus, value;
    mpz_init_set_ui(modulus, prime);
    mpz_init(value);
    ck_assert_int_eq(engine->count(value, &(tc_query){task, modulus, .route = route}, &run), TC_OK);
    const uint64_t residue = mpz_get_ui(value);
    mpz_clears(modulus, value, NULL);
    return residue;
}

/* Such primes make zero pivots common. */
START_TEST(tiny_primes_give_the_residues_of_the_count_by_both_eliminations)
{
    static const uint64_t primes[] = {5, 13, 17, 29, 37};
    tc_random random = test_random(60 + (unsigned)_i);
    mpz_t count;
    mpz_init(count);
    for (unsigned round = 0; round < test_rounds(8); round++) {
        tc_task task;
        const unsigned rows = (unsigned)test_between(&random, 6, 15);
        random_pierced_region(&task, &random, (unsigned)_i, rows,
                              (unsigned)test_between(&random, 6, 15), 2);
        count_by(count, engine, &task, best_machine());
        for (size_t i = 0; i < sizeof primes / sizeof *primes; i++) {
            ck_assert_uint_eq(count_modulo(&task, primes[i], 0), mpz_fdiv_ui(count, primes[i]));
            ck_assert_uint_eq(count_modulo(&task, primes[i], TC_ROUTE_FRONTS),
                              mpz_fdiv_ui(count, primes[i]));
        }
        tc_task_clear(&task);
    }
    mpz_clear(count);
}
END_TEST

/* It has more parameters than any kernel's band. */
START_TEST(a_wide_aztec_diamond_has_a_power_of_two)
{
    const unsigned order = 140;
    tc_task task;
    test_task(&task, "aztec:%u", order);
    mpz_t expected, count;
    mpz_inits(expected, count, NULL);
    mpz_setbit(expected, order * (order + 1) / 2);
    ck_assert_uint_eq(count_modulo(&task, 1000000007, 0), mpz_fdiv_ui(expected, 1000000007));
    tc_task_clear(&task);
    test_task(&task, "aztec:%u", order / 3);
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        count_by(count, engine, &task, test_machine(simd, 1));
        ck_assert(mpz_popcount(count) == 1 &&
                  mpz_scan1(count, 0) == order / 3 * (order / 3 + 1) / 2);
    }
    mpz_clears(expected, count, NULL);
    tc_task_clear(&task);
}
END_TEST

static tc_status note_bound(void *context, const tc_factoring *factoring, const tc_window *window,
                            bool *found, tc_error *error)
{
    (void)window, (void)error;
    *(uint64_t *)context = factoring->factors[0].bits;
    *found = false;
    return TC_CANCELLED;
}

/* As a checkpoint is told it. */
static uint64_t bound_of(const tc_task *task)
{
    uint64_t bits = 0;
    const tc_residue_store store = {.context = &bits, .load = note_bound};
    const tc_run run = {.machine = best_machine(), .residue_store = &store};
    mpz_t count;
    mpz_init(count);
    ck_assert_int_eq(engine->count(count, &(tc_query){task}, &run), TC_CANCELLED);
    mpz_clear(count);
    return bits;
}

START_TEST(the_bound_holds_and_is_close)
{
    tc_random random = test_random(70 + (unsigned)_i);
    mpz_t count;
    mpz_init(count);
    tc_task task;
    for (unsigned round = 0; round < test_rounds(100); round++) {
        random_small_region(&task, &random, (unsigned)_i, 9, "");
        count_by(count, engine, &task, best_machine());
        ck_assert_uint_le(mpz_sizeinbase(count, 2), bound_of(&task));
        tc_task_clear(&task);
    }
    test_task(&task, "24x24%s", surface_options[_i]);
    count_by(count, engine, &task, best_machine());
    ck_assert_uint_le(mpz_sizeinbase(count, 2), bound_of(&task));
    ck_assert_uint_le(bound_of(&task), mpz_sizeinbase(count, 2) * 9 / 8);
    tc_task_clear(&task);
    mpz_clear(count);
}
END_TEST

/* The colours balance, but the corner cell is cut off. */
START_TEST(an_untileable_region_needs_no_elimination)
{
    tc_task task;
    test_task(&task, "200x200 --hole 1,2 --hole 2,1 --hole 50,50 --hole 90,90");
    ck_assert_uint_eq(bound_of(&task), 1);
    tc_task_clear(&task);
}
END_TEST

START_TEST(huge_boards_get_estimates_past_any_memory)
{
    static const char *const boards[] = {"10^18x10^18", "aztec:10^9", "2x10^18 --wrap klein",
                                         "10^9x10^9 --hole 5,5 --by horizontal"};
    const tc_machine machine = best_machine();
    for (size_t i = 0; i < sizeof boards / sizeof *boards; i++) {
        tc_task task;
        test_task(&task, "%s", boards[i]);
        tc_cost cost;
        ck_assert_int_eq(engine->estimate(&cost, &(tc_query){.task = &task}, &machine, NULL),
                         TC_OK);
        ck_assert(cost.bytes > 1e15 && cost.seconds > 1e6 && !isnan(cost.bits));
        tc_task_clear(&task);
    }
}
END_TEST

static void confirm_centre_hole_term(unsigned n, mpz_srcptr term)
{
    tc_task task;
    test_task(&task, "%ux%u --hole %u,%u", 2 * n + 1, 2 * n + 1, n + 1, n + 1);
    mpz_t value;
    mpz_init(value);
    count_by(value, engine, &task, best_machine());
    ck_assert(mpz_cmp(value, term) == 0);
    ck_assert(banded_confirms(&task.board, term, test_rounds(1)));
    if (n <= 7) {
        count_by(value, &tc_transfer_hashed_engine, &task, best_machine());
        ck_assert(mpz_cmp(value, term) == 0);
    }
    mpz_tdiv_q_2exp(value, term, n);
    ck_assert(mpz_divisible_2exp_p(term, n) && mpz_perfect_square_p(value));
    mpz_clear(value);
    tc_task_clear(&task);
}

/* With 60 rounds the banded elimination's primes alone determine every term. */
START_TEST(the_centre_hole_terms_agree_with_banded_elimination)
{
    const char *source = getenv("TILECOUNT_SOURCE");
    char path[4096], line[2048];
    snprintf(path, sizeof path, "%s/doc/terms/b143659.txt", source ? source : ".");
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot open %s; set TILECOUNT_SOURCE to the source folder", path);
    mpz_t term;
    mpz_init(term);
    unsigned terms = 0, n;
    while (fgets(line, sizeof line, file)) {
        if (line[0] == '#')
            continue;
        ck_assert(gmp_sscanf(line, "%u %Zd", &n, term) == 2 && n == terms++);
        if (n > 0)
            confirm_centre_hole_term(n, term);
    }
    ck_assert_uint_eq(terms, 41);
    mpz_clear(term);
    fclose(file);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("determinant");
    TCase *counts = tcase_create("counts"), *terms = tcase_create("terms");
    tcase_add_loop_test(counts, full_boards_agree_with_the_backtracker, 0, SURFACES);
    tcase_add_loop_test(counts, damaged_boards_agree_with_the_backtracker, 0, SURFACES);
    tcase_add_loop_test(counts, split_counts_agree_with_the_backtracker, 0, SURFACES);
    tcase_add_loop_test(counts, prime_moduli_agree_with_the_backtracker, 0, SURFACES);
    tcase_add_loop_test(counts, long_pierced_boards_agree_with_the_transfer_engine, 0, SURFACES);
    tcase_add_test(counts, wide_pierced_boards_agree_with_banded_elimination);
    tcase_add_loop_test(counts, tiny_primes_give_the_residues_of_the_count_by_both_eliminations, 0,
                        SURFACES);
    tcase_add_test(counts, a_wide_aztec_diamond_has_a_power_of_two);
    tcase_add_loop_test(counts, the_bound_holds_and_is_close, 0, SURFACES);
    tcase_add_test(counts, an_untileable_region_needs_no_elimination);
    tcase_add_test(counts, huge_boards_get_estimates_past_any_memory);
    tcase_add_test(terms, the_centre_hole_terms_agree_with_banded_elimination);
    suite_add_tcase(suite, counts);
    suite_add_tcase(suite, terms);
    return suite;
}
