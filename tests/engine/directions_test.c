/* Weights and statistics by direction, against the sweeps, the Pfaffian and each other. */
#include "base/base.h"
#include "support/support.h"

#define PICK(random, array) ((array)[tc_random_below(random, sizeof(array) / sizeof *(array))])

static const tc_engine *const directions = &tc_formula_directions_engine;
static const tc_engine *const ring = &tc_formula_ring_engine;
static const tc_engine *const sweep = &tc_transfer_indexed_engine;

static const char *const weights[] = {"",
                                      "--weight 3",
                                      "--weight 'w^2'",
                                      "--weight '7-5*w'",
                                      "--weight '10^25*h-w'",
                                      "--weight '3*2^70*w+1'"};

static const char *const moduli[] = {"1", "2", "6", "101", "10^9+7", "2^40", "2^61-1", "10^30"};

static tc_machine any_machine(tc_random *random)
{
    return test_machine((tc_simd)test_between(random, TC_SIMD_NONE, tc_simd_available()),
                        (unsigned)test_between(random, 1, 2));
}

/* Half the time there is none. */
static mpz_srcptr any_modulus(mpz_t modulus, tc_random *random)
{
    ck_assert_int_eq(tc_parse_integer(modulus, PICK(random, moduli), NULL), TC_OK);
    return tc_random_below(random, 2) ? modulus : NULL;
}

START_TEST(every_tally_agrees_with_the_sweep)
{
    static const char *const tallies[] = {
        "--by 'w==2'",   "--by '3*h-4'",  "--by h --by 2-w",  "--by 1",         "--total 'w==2'",
        "--total '3-h'", "--total 5",     "--min 'w==2'",     "--max '1-4*w'",  "--at-min h",
        "--at-max h",    "--at-max '-2'", "--at-min '2*w-5'", "--at-max 'w==2'"};
    tc_random random = test_random(1);
    mpz_t modulus;
    mpz_init(modulus);
    unsigned refused = 0;
    for (unsigned round = 0; round < test_rounds(600); round++) {
        const unsigned a = (unsigned)test_between(&random, 1, 7),
                       b = (unsigned)test_between(&random, 1, 8);
        char board[40];
        if (round % 4 == 0)
            snprintf(board, sizeof board, "aztec:%u", 1 + a / 2);
        else if (round % 4 == 1)
            snprintf(board, sizeof board, "hexagon:%ux%ux%u", a / 2, 1 + b / 3, 1 + round / 4 % 3);
        else
            snprintf(board, sizeof board, "%ux%u", a, b);
        tc_task task;
        const char *weight = PICK(&random, weights), *tally = PICK(&random, tallies);
        test_task(&task, "%s %s %s", board, weight, tally);
        tc_query query = {&task,
                          tc_tally_is_extreme(task.tally) ? NULL : any_modulus(modulus, &random)};
        const tc_machine machine = any_machine(&random);
        if (directions->estimate(&(tc_cost){0}, &query, &machine, NULL) != TC_OK)
            query.modulus = NULL, refused++;
        test_engines_agree(directions, sweep, &query, machine);
        tc_task_clear(&task);
    }
    ck_assert_uint_lt(refused, test_rounds(60));
    mpz_clear(modulus);
}
END_TEST

START_TEST(each_lozenge_has_its_own_weight)
{
    tc_task task;
    static const mp_limb_t limbs[] = {3, 5, 7};
    mpz_t own[3];
    test_task(&task, "hexagon:2x3x4 --weight 'w+1'");
    for (size_t s = 0; s < 3; s++)
        task.tiles.tiles[0].shapes[s].weight = mpz_roinit_n(own[s], limbs + s, 1);
    test_engines_agree(directions, sweep, &(tc_query){&task}, test_machine(TC_SIMD_NONE, 1));
    tc_task_clear(&task);
}
END_TEST

/* Cutting cells off a hexagon sometimes leaves another, and the product must tell which. */
START_TEST(the_product_takes_only_hexagons)
{
    tc_random random = test_random(2);
    const tc_machine machine = test_machine(TC_SIMD_NONE, 1);
    unsigned taken = 0, refused = 0;
    for (unsigned round = 0; round < test_rounds(600); round++) {
        tc_task task;
        test_task(&task, "hexagon:3x4x3 --where 'r>%u && r+c>%u && c-r<%u' --weight 'w+1'",
                  (unsigned)test_between(&random, 0, 2), (unsigned)test_between(&random, 3, 7),
                  (unsigned)test_between(&random, 6, 10));
        mpz_t five;
        const mp_limb_t limb = 5;
        task.tiles.tiles[0].shapes[round % 3].weight = mpz_roinit_n(five, &limb, 1);
        const tc_query query = {&task};
        const bool takes = directions->estimate(&(tc_cost){0}, &query, &machine, NULL) == TC_OK;
        if (takes)
            test_engines_agree(directions, sweep, &query, machine);
        taken += takes;
        refused += !takes;
        tc_task_clear(&task);
    }
    ck_assert(taken > 20 && refused > 100);
}
END_TEST

/* 2 has order 3 modulo 7, and the exponent, which overflows a word, is 1 modulo 3. */
START_TEST(a_diamond_may_have_an_area_past_a_word)
{
    tc_task task;
    tc_integers value;
    mpz_t seven;
    mpz_init_set_ui(seven, 7);
    test_task(&task, "aztec:10^18");
    ck_assert_int_eq(test_run_engine(&value, directions, &(tc_query){&task, seven},
                                     test_machine(TC_SIMD_NONE, 1)),
                     TC_OK);
    test_assert_integer(value.values, "2");
    tc_integers_clear(&value);
    tc_task_clear(&task);
    mpz_clear(seven);
}
END_TEST

/* Routes 1 and 2 are the ring and the primes. */
START_TEST(weighted_strips_agree_with_the_sweep_by_every_route)
{
    tc_random random = test_random(3);
    mpz_t modulus;
    mpz_init(modulus);
    for (unsigned round = 0; round < test_rounds(240); round++) {
        const unsigned route = round % 3 ? 1 : 2, width = (unsigned)test_between(&random, 2, 7);
        const tc_series series = {round / 3 % 2, test_between(&random, 0, 5),
                                  test_between(&random, 1, 3), test_between(&random, 1, 12)};
        const unsigned last = (unsigned)(series.first + (series.terms - 1) * series.step);
        tc_task task;
        test_task(&task, "%ux%u %s", series.axis == TC_ROW ? last : width,
                  series.axis == TC_ROW ? width : last, PICK(&random, weights));
        const tc_query query = {.task = &task,
                                .modulus = route == 2 ? NULL : any_modulus(modulus, &random),
                                .series = &series,
                                .route = route};
        test_engines_agree(ring, sweep, &query, any_machine(&random));
        tc_task_clear(&task);
    }
    mpz_clear(modulus);
}
END_TEST

static void find(tc_integers *values, const tc_engine *engine, mpz_srcptr modulus,
                 tc_machine machine, unsigned rows, unsigned cols, const char *options)
{
    tc_task task;
    test_task(&task, "%ux%u %s", rows, cols, options);
    ck_assert_int_eq(test_run_engine(values, engine, &(tc_query){&task, modulus}, machine), TC_OK);
    tc_task_clear(&task);
}

/* The classes come from power sums, and the weighted count and the total from roots of unity. These
 * boards have enough classes for convolutions, in each of the three recurrences. */
START_TEST(classes_of_large_boards_add_up_to_the_weighted_count_and_the_total)
{
    static const unsigned sides[][2] = {{50, 47}, {3, 700}, {640, 6}, {41, 60}, {530, 522}};
    const unsigned rows = sides[_i][0], cols = sides[_i][1];
    tc_random random = test_random(4);
    mpz_t prime, sum, total, power;
    mpz_inits(sum, total, NULL);
    mpz_init_set_ui(power, 1);
    mpz_init_set_ui(prime, 998244353);
    mpz_srcptr modulus = _i >= 3 ? prime : NULL;
    tc_integers classes, weighted, summed;
    find(&classes, directions, modulus, any_machine(&random), rows, cols, "--by horizontal");
    find(&weighted, ring, modulus, any_machine(&random), rows, cols, "--weight horizontal:3");
    find(&summed, directions, modulus, any_machine(&random), rows, cols,
         "--weight horizontal:3 --total horizontal");
    for (size_t k = 0; k < classes.length; k++) {
        mpz_mul(classes.values + k, classes.values + k, power);
        mpz_add(sum, sum, classes.values + k);
        mpz_addmul_ui(total, classes.values + k, k);
        mpz_mul_ui(power, power, 3);
        if (modulus)
            mpz_mod(power, power, prime), mpz_mod(sum, sum, prime), mpz_mod(total, total, prime);
    }
    ck_assert(mpz_cmp(sum, weighted.values) == 0 && mpz_cmp(total, summed.values) == 0);
    tc_integers_clear(&classes);
    tc_integers_clear(&weighted);
    tc_integers_clear(&summed);
    mpz_clears(prime, sum, total, power, NULL);
}
END_TEST

/* The modulus is raised by its primes, for the divisions. Some boards have enough classes for
 * convolutions, and for high powers of those primes among the divisors. */
START_TEST(classes_under_small_and_composite_moduli_are_those_of_the_exact_count)
{
    static const char *const small[] = {"1",   "2",    "3",    "12",       "49",
                                        "101", "10^9", "2^32", "2*10^9+14"};
    tc_random random = test_random(5);
    TC_INTEGER(modulus);
    for (unsigned round = 0; round < test_rounds(45); round++) {
        const unsigned a = (unsigned)test_between(&random, 2, round % 2 ? 12 : 50),
                       b = (unsigned)test_between(&random, 2, 60);
        tc_task task;
        if (round % 5)
            test_task(&task, "%ux%u --by horizontal", a, b);
        else
            test_task(&task, "aztec:%u --by horizontal", a);
        ck_assert_int_eq(tc_parse_integer(modulus, small[round % 9], NULL), TC_OK);
        const tc_query query = {&task, modulus};
        const tc_machine machine = any_machine(&random);
        TC_SCOPED(tc_integers_clear) tc_integers exact = {0}, found = {0};
        ck_assert_int_eq(directions->estimate(&(tc_cost){0}, &query, &machine, NULL), TC_OK);
        ck_assert_int_eq(test_run_engine(&found, directions, &query, machine), TC_OK);
        ck_assert_int_eq(test_run_engine(&exact, directions, &(tc_query){&task}, machine), TC_OK);
        size_t wrong = 0;
        for (size_t k = 0; k < exact.length; k++)
            wrong += !mpz_congruent_p(found.values + k, exact.values + k, modulus);
        ck_assert_msg(wrong == 0, "round %u", round);
        tc_task_clear(&task);
    }
}
END_TEST

/* So that its refusal does not wait for a composite modulus to be factored. */
START_TEST(a_split_past_the_planners_limit_suits_no_modulus)
{
    tc_task task;
    TC_INTEGER(modulus);
    mpz_set_ui(modulus, 1000);
    test_task(&task, "9000x9000 --by horizontal");
    const tc_machine machine = test_machine(TC_SIMD_NONE, 1);
    ck_assert_int_eq(
        directions->estimate(&(tc_cost){0}, &(tc_query){&task, modulus}, &machine, NULL),
        TC_UNSUPPORTED);
    tc_task_clear(&task);
}
END_TEST

/* This weight is the product of the first primes that a width of 4 takes. */
START_TEST(primes_that_divide_a_weight_are_passed_over)
{
    const tc_prime_family family = {49, 10, 2};
    uint64_t primes[2];
    ck_assert_int_eq(tc_primes_in_window(&family, 0, 2, primes, tc_simd_available(), NULL), TC_OK);
    tc_task task;
    test_task(&task, "4x7 --weight 'horizontal:%lu*%lu' --total horizontal", primes[0], primes[1]);
    test_engines_agree(directions, sweep, &(tc_query){&task}, test_machine(tc_simd_available(), 1));
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("directions");
    TCase *all = tcase_create("all");
    tcase_add_test(all, every_tally_agrees_with_the_sweep);
    tcase_add_test(all, each_lozenge_has_its_own_weight);
    tcase_add_test(all, the_product_takes_only_hexagons);
    tcase_add_test(all, a_diamond_may_have_an_area_past_a_word);
    tcase_add_test(all, weighted_strips_agree_with_the_sweep_by_every_route);
    tcase_add_loop_test(all, classes_of_large_boards_add_up_to_the_weighted_count_and_the_total, 0,
                        5);
    tcase_add_test(all, classes_under_small_and_composite_moduli_are_those_of_the_exact_count);
    tcase_add_test(all, a_split_past_the_planners_limit_suits_no_modulus);
    tcase_add_test(all, primes_that_divide_a_weight_are_passed_over);
    suite_add_tcase(suite, all);
    return suite;
}
