/* Domino rectangles by the ring, the 3 x N recurrence and the resultant. */
#include <inttypes.h>

#include "engine/formula/chebyshev/chebyshev.h"
#include "support/support.h"

static const tc_engine *const ring = &tc_formula_ring_engine;

static const char *const moduli[] = {"1",    "2",      "3",      "12",   "10^9+7", "2^32-1",
                                     "2^32", "2^32+1", "2^64-1", "2^64", "10^30",  "6^200"};

static void pick_modulus(mpz_t modulus, tc_random *random)
{
    const char *text = moduli[tc_random_below(random, sizeof moduli / sizeof *moduli)];
    ck_assert_int_eq(tc_parse_integer(modulus, text, NULL), TC_OK);
}

static tc_machine any_machine(tc_random *random)
{
    return test_machine((tc_simd)test_between(random, TC_SIMD_NONE, tc_simd_available()),
                        (unsigned)test_between(random, 1, 3));
}

static void count_by(mpz_t value, const tc_engine *engine, uint64_t rows, uint64_t cols,
                     mpz_srcptr modulus, tc_simd simd)
{
    tc_task task;
    tc_integers values;
    test_task(&task, "%" PRIu64 "x%" PRIu64, rows, cols);
    const tc_query query = {.task = &task, .modulus = modulus};
    ck_assert_int_eq(test_run_engine(&values, engine, &query, test_machine(simd, 1)), TC_OK);
    mpz_set(value, values.values);
    tc_integers_clear(&values);
    tc_task_clear(&task);
}

static void expect_agreement(const tc_engine *engine, const tc_engine *reference, uint64_t rows,
                             uint64_t cols, mpz_srcptr modulus, const tc_series *series,
                             tc_machine machine)
{
    tc_task task;
    test_task(&task, "%" PRIu64 "x%" PRIu64, rows, cols);
    test_engines_agree(engine, reference,
                       &(tc_query){.task = &task, .modulus = modulus, .series = series}, machine);
    tc_task_clear(&task);
}

START_TEST(small_boards_match_the_backtracker)
{
    mpz_t prime;
    mpz_init_set_ui(prime, 1000003);
    const tc_machine machine = test_machine(TC_SIMD_NONE, 1);
    for (uint64_t m = 1; m <= 7; m++)
        for (uint64_t n = 1; n <= 6; n++) {
            expect_agreement(ring, &tc_backtrack_engine, m, n, NULL, NULL, machine);
            expect_agreement(&tc_resultant_engine, &tc_backtrack_engine, m, n, prime, NULL,
                             machine);
            if (m == 3 || n == 3)
                expect_agreement(&tc_recurrence_engine, &tc_backtrack_engine, m, n, NULL, NULL,
                                 machine);
        }
    mpz_clear(prime);
}
END_TEST

START_TEST(every_width_matches_the_product_exactly_and_under_any_modulus)
{
    tc_random random = test_random(1);
    mpz_t modulus;
    mpz_init(modulus);
    for (unsigned i = 0; i < test_rounds(125); i++) {
        const uint64_t m = 1 + i % 125, n = m + test_between(&random, 0, 20) * 2 + m % 2;
        pick_modulus(modulus, &random);
        expect_agreement(ring, &tc_formula_product_engine, m, n + (~m & i / 2 & 1), modulus, NULL,
                         any_machine(&random));
        if (m < 50 || m % 8 == 0)
            expect_agreement(ring, &tc_formula_product_engine, n, m, NULL, NULL,
                             any_machine(&random));
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(thin_strips_match_the_resultant)
{
    tc_random random = test_random(2);
    mpz_t exact, prime, residue;
    mpz_inits(exact, prime, residue, NULL);
    mpz_set_ui(prime, UINT64_MAX - 58);
    for (uint64_t m = 2; m <= 20; m++) {
        const uint64_t n = test_between(&random, 2000, 20000) & ~(m & 1);
        count_by(exact, ring, m, n, NULL, any_machine(&random).simd);
        count_by(residue, &tc_resultant_engine, m, n, prime, TC_SIMD_NONE);
        ck_assert_msg(mpz_congruent_p(exact, residue, prime), "%" PRIu64 "x%" PRIu64, m, n);
    }
    mpz_clears(exact, prime, residue, NULL);
}
END_TEST

/* Widths pass the last order that doubles hold, and moduli the last size. */
START_TEST(the_longest_strips_match_the_resultant_on_every_kernel)
{
    static const uint64_t primes[] = {2, 3, 7, 998244353, 4294967291, 4294967311, UINT64_MAX - 58};
    tc_random random = test_random(3);
    mpz_t prime, expected, found;
    mpz_inits(prime, expected, found, NULL);
    for (unsigned i = 0; i < test_rounds(122); i++) {
        const uint64_t m = 2 + i % 122;
        const uint64_t n = (i % 4 ? tc_random_word(&random) : UINT64_MAX) & ~(m & 1);
        mpz_set_ui(prime, primes[m > 114 ? 4 : tc_random_below(&random, 7)]);
        count_by(expected, &tc_resultant_engine, n, m, prime, TC_SIMD_NONE);
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
            count_by(found, ring, m, n, prime, simd);
            ck_assert_msg(mpz_cmp(found, expected) == 0, "%" PRIu64 "x%" PRIu64, m, n);
        }
    }
    mpz_clears(prime, expected, found, NULL);
}
END_TEST

/* Under a small prime, Euclid's remainders skip degrees, and often end in a common factor. */
START_TEST(wide_boards_match_the_resultant)
{
    static const uint64_t primes[] = {
        2, 3, 5, 101, 998244353, ((uint64_t)1 << 61) - 1, UINT64_MAX - 58};
    tc_random random = test_random(8);
    mpz_t prime, expected, found;
    mpz_inits(prime, expected, found, NULL);
    unsigned units = 0;
    for (unsigned i = 0; i < test_rounds(140); i++) {
        const uint64_t m = test_between(&random, 80, i % 5 ? 600 : 4000);
        const uint64_t n = test_between(&random, m, i % 4 ? 2 * m : 100000) & ~(m & 1);
        mpz_set_ui(prime, primes[i % 7]);
        count_by(expected, ring, m, n, prime, tc_simd_available());
        count_by(found, &tc_resultant_engine, m, n, prime, any_machine(&random).simd);
        ck_assert_msg(mpz_cmp(found, expected) == 0, "%" PRIu64 "x%" PRIu64, m, n);
        units += i % 7 < 3 && mpz_sgn(found);
    }
    ck_assert_uint_gt(units, 10);
    mpz_clears(prime, expected, found, NULL);
}
END_TEST

/* Orders of each parity, prime and composite, on both sides of the lengths where the way to
 * multiply changes. The largest modulus is past a word, so it goes by GMP's integers. */
START_TEST(wide_boards_match_under_moduli_of_a_word)
{
    static const char *const divisors[] = {"2", "998244353", "10^9+8", "2^45+1", "2^63-1"};
    tc_random random = test_random(7);
    mpz_t modulus, multiple, expected, found;
    mpz_inits(modulus, multiple, expected, found, NULL);
    for (unsigned i = 0; i < test_rounds(40); i++) {
        const uint64_t m = test_between(&random, 120, i % 2 ? 2500 : 300);
        const uint64_t n = test_between(&random, m, i % 4 ? 2 * m : 1000000) & ~(m & 1);
        ck_assert_int_eq(tc_parse_integer(modulus, divisors[i % 5], NULL), TC_OK);
        mpz_mul_2exp(multiple, modulus, 64);
        count_by(expected, ring, m, n, multiple, tc_simd_available());
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
            count_by(found, ring, m, n, modulus, simd);
            ck_assert_msg(mpz_congruent_p(found, expected, modulus), "%" PRIu64 "x%" PRIu64, m, n);
        }
    }
    mpz_clears(modulus, multiple, expected, found, NULL);
}
END_TEST

/* Every order that fits in registers and the first that do not, with both signs of the ring. The
 * expected value is found under a multiple of the modulus, and so without doubles. */
START_TEST(ladders_in_doubles_match_those_in_words_in_every_small_ring)
{
    static const uint64_t sizes[] = {
        1, 2, (1 << 30) - 1, (1 << 30) + 1, TC_NARROW_MAX_MODULUS - 1, TC_NARROW_MAX_MODULUS};
    tc_random random = test_random(6);
    mpz_t modulus, multiple, expected, found;
    mpz_inits(modulus, multiple, expected, found, NULL);
    for (unsigned i = 0; i < 4 * 26 * 6; i++) {
        const tc_chebyshev fixed = {(tc_chebyshev_kind)(i % 4), 1 + i / 4 % 26};
        const tc_chebyshev other = {(tc_chebyshev_kind)tc_random_below(&random, 4),
                                    tc_random_word(&random) >> 1 | 32};
        const tc_chebyshev_goal goal =
            tc_random_below(&random, 2) ? TC_GOAL_PRODUCT : TC_GOAL_SHIFTED;
        mpz_set_ui(modulus, sizes[i / (4 * 26)]);
        mpz_mul_2exp(multiple, modulus, 63 - mpz_sizeinbase(modulus, 2));
        tc_chebyshev_row row = tc_chebyshev_pair(fixed, other, goal, multiple);
        tc_run run = {test_machine(TC_SIMD_NONE, 1)};
        ck_assert_int_eq(tc_chebyshev_values(expected, &row, &run), TC_OK);
        mpz_mod(expected, expected, modulus);
        row.modulus = modulus;
        for (; run.machine.simd <= tc_simd_available(); run.machine.simd++) {
            ck_assert_int_eq(tc_chebyshev_values(found, &row, &run), TC_OK);
            ck_assert_msg(mpz_cmp(found, expected) == 0, "case %u", i);
        }
    }
    mpz_clears(modulus, multiple, expected, found, NULL);
}
END_TEST

/* One factor is constant, so every c(i) of the product is that constant times the other's sum. The
 * other dips a little at random, so that the partial sums need their last bits. */
START_TEST(doubles_hold_the_largest_convolution)
{
    enum { ORDER = TC_NARROW_MAX_ORDER, PLACES = ORDER / 2 + 1 };
    tc_random random = test_random(5);
    const uint64_t modulus = TC_NARROW_MAX_MODULUS - 1;
    uint64_t left[PLACES], right[PLACES], product[PLACES], sum = 0;
    for (uint32_t i = 0; i < PLACES; i++) {
        left[i] = modulus / 2 - 32768;
        right[i] = modulus / 2 - tc_random_below(&random, 1000);
        sum += right[i] * (2 * i % ORDER ? 2 : 1);
    }
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        TC_KERNEL(simd, tc_narrow_multiply)(product, left, right, ORDER, modulus);
        for (size_t i = 0; i < PLACES; i++)
            ck_assert_uint_eq(product[i], sum % modulus * left[0] % modulus);
    }
}
END_TEST

/* Coefficients of all ones, of every length, fill the overlapping slots to the brim. The square of
 * the element that is x everywhere but at z^0 has c(0) - c(i) = x^2. */
START_TEST(packed_slots_hold_the_largest_coefficients)
{
    enum { PLACES = 64 };
    tc_cosine_ring cosines = {.places = PLACES, .run = &(tc_run){test_machine(TC_SIMD_NONE, 1)}};
    ck_assert_int_eq(tc_ring_allocate(&cosines), TC_OK);
    mpz_ptr x = cosines.integers.values, product = x + PLACES;
    for (uint32_t order = 124; order <= 127; order++)
        for (unsigned bits = 1; bits <= 130; bits++) {
            for (uint32_t i = 1; i < PLACES; i++) {
                mpz_ui_pow_ui(x + i, 2, bits);
                mpz_sub_ui(x + i, x + i, 1);
            }
            ck_assert_int_eq(tc_ring_multiply(&cosines, 1, 0, 0, order, (tc_fixing_units){1, 1}),
                             TC_OK);
            mpz_submul(product, x + 1, x + 1);
            uint32_t equal = 0;
            for (uint32_t i = 1; i <= order / 2; i++)
                equal += mpz_cmp(product + i, product) == 0;
            ck_assert_uint_eq(equal, order / 2);
        }
    tc_ring_clear(&cosines);
}
END_TEST

START_TEST(series_match_single_counts)
{
    tc_random random = test_random(4);
    mpz_t modulus;
    mpz_init(modulus);
    for (unsigned i = 0; i < test_rounds(200); i++) {
        const uint64_t width = i % 4 == 3 ? 3 : test_between(&random, 0, 24);
        const tc_series series = {(unsigned)tc_random_below(&random, 2),
                                  test_between(&random, 0, 5), test_between(&random, 1, 4),
                                  test_between(&random, 1, 14)};
        const uint64_t last = series.first + (series.terms - 1) * series.step;
        pick_modulus(modulus, &random);
        expect_agreement(i % 4 == 3 ? &tc_recurrence_engine : ring, &tc_formula_product_engine,
                         series.axis == TC_ROW ? last : width, series.axis == TC_ROW ? width : last,
                         i % 3 ? modulus : NULL, &series, any_machine(&random));
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(series_reach_the_last_length)
{
    static const uint64_t widths[] = {3, 10, 131};
    mpz_t prime, expected;
    mpz_init_set_ui(prime, 1000000007);
    mpz_init(expected);
    for (size_t w = 0; w < 3; w++) {
        const uint64_t last = UINT64_MAX, step = last / 11;
        const tc_series series = {TC_COL, last - 11 * step, step, 12};
        tc_task task;
        tc_integers terms;
        test_task(&task, "%" PRIu64 "x%" PRIu64, widths[w], last);
        ck_assert_int_eq(
            test_run_engine(&terms, w ? ring : &tc_recurrence_engine,
                            &(tc_query){.task = &task, .modulus = prime, .series = &series},
                            test_machine(tc_simd_available(), 1)),
            TC_OK);
        for (uint64_t i = 0; i < series.terms; i++) {
            count_by(expected, &tc_resultant_engine, widths[w], series.first + i * step, prime,
                     TC_SIMD_NONE);
            ck_assert_int_eq(mpz_cmp(terms.values + i, expected), 0);
        }
        tc_integers_clear(&terms);
        tc_task_clear(&task);
    }
    mpz_clears(prime, expected, NULL);
}
END_TEST

/* Folds terms into one number, in order. */
static tc_status digest(void *context, mpz_srcptr term)
{
    mpz_mul_ui(context, context, 3);
    mpz_add(context, context, term);
    return TC_OK;
}

static void expect_routes_to_agree(const tc_chebyshev_row *row)
{
    TC_INTEGER(expected);
    TC_INTEGER(found);
    tc_run run = {.machine = test_machine(TC_SIMD_NONE, 1)};
    ck_assert_int_eq(tc_products_in_ring(row, 1, &run, digest, expected), TC_OK);
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        for (unsigned threads = 1; threads <= 3; threads += 2) {
            mpz_set_ui(found, 0);
            run.machine = test_machine(simd, threads);
            ck_assert_int_eq(tc_products_by_primes(row, NULL, &run, digest, found), TC_OK);
            ck_assert_int_eq(mpz_cmp(found, expected), 0);
        }
}

START_TEST(rows_by_primes_match_rows_in_the_ring_on_every_kernel)
{
    static const struct {
        uint64_t width, first, step, terms;
    } rows[] = {{2, 0, 1, 1100}, {7, 0, 2, 150}, {16, 3, 5, 70}, {30, 1000, 8, 66}, {69, 0, 4, 9}};
    for (size_t r = 0; r < sizeof rows / sizeof *rows; r++)
        expect_routes_to_agree(
            &(tc_chebyshev_row){tc_chebyshev_of_side(rows[r].width, NULL),
                                {tc_chebyshev_of_side(rows[r].first, NULL),
                                 tc_chebyshev_of_side(rows[r].first + rows[r].step, NULL)},
                                rows[r].step,
                                rows[r].terms});
}
END_TEST

START_TEST(both_routes_agree_on_every_pair_of_kinds)
{
    tc_random random = test_random(9);
    for (unsigned i = 0; i < test_rounds(96); i++) {
        const tc_chebyshev p = {(tc_chebyshev_kind)(i % 4),
                                test_between(&random, 1, i % 3 ? 9 : 50)};
        const tc_chebyshev q = {(tc_chebyshev_kind)(i / 4 % 4), test_between(&random, 1, 90)};
        expect_routes_to_agree(&(tc_chebyshev_row){p, {q, q}, 0, 1});
        if (p.kind == TC_CHEBYSHEV_THIRD)
            expect_routes_to_agree(&(tc_chebyshev_row){
                p, {{TC_CHEBYSHEV_FOURTH, q.degree - 1}}, 0, 1, TC_GOAL_MOBIUS});
    }
}
END_TEST

START_TEST(published_residues_are_reproduced)
{
    FILE *file = test_open_cases("large.tsv");
    char line[256], board[64], text[64], residue[64];
    mpz_t modulus;
    mpz_init(modulus);
    while (file && fgets(line, sizeof line, file)) {
        if (line[0] == '#')
            continue;
        ck_assert_int_eq(sscanf(line, "%63s %63s %63s", board, text, residue), 3);
        ck_assert_int_eq(tc_parse_integer(modulus, text, NULL), TC_OK);
        tc_task task;
        tc_integers values;
        test_task(&task, "%s", board);
        ck_assert_int_eq(test_run_engine(&values, ring,
                                         &(tc_query){.task = &task, .modulus = modulus},
                                         test_machine(tc_simd_available(), 1)),
                         TC_OK);
        test_assert_integer(values.values, residue);
        tc_integers_clear(&values);
        tc_task_clear(&task);
    }
    if (file)
        fclose(file);
    mpz_clear(modulus);
}
END_TEST

static bool cancel(void *context, double fraction)
{
    (void)context, (void)fraction;
    return false;
}

START_TEST(jobs_are_refused_or_cancelled_cleanly)
{
    const tc_engine *const engines[] = {ring, &tc_recurrence_engine, &tc_resultant_engine};
    const tc_run run = {.machine = test_machine(TC_SIMD_NONE, 1), .tick = cancel};
    mpz_t value, modulus;
    mpz_init(value);
    mpz_init_set_ui(modulus, 101);
    for (size_t i = 0; i < 3; i++) {
        tc_task holed, huge, slow;
        test_task(&holed, "3x9 --hole 1,1");
        test_task(&huge, "3x10^18");
        test_task(&slow, i == 2 ? "40000x40000" : "3x10^7");
        tc_cost cost;
        const tc_status priced =
            engines[i]->estimate(&cost, &(tc_query){.task = &huge}, &run.machine, NULL);
        ck_assert(i == 2 ? priced == TC_UNSUPPORTED : cost.bytes > 1e17);
        ck_assert_int_eq(
            engines[i]->count(value, &(tc_query){.task = &slow, .modulus = i == 2 ? modulus : NULL},
                              &run),
            TC_CANCELLED);
        ck_assert_int_eq(engines[i]->estimate(&cost,
                                              &(tc_query){.task = &holed, .modulus = modulus},
                                              &run.machine, NULL),
                         TC_UNSUPPORTED);
        tc_task_clear(&holed);
        tc_task_clear(&huge);
        tc_task_clear(&slow);
    }
    mpz_clears(value, modulus, NULL);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ring");
    TCase *all = tcase_create("all");
    tcase_add_test(all, small_boards_match_the_backtracker);
    tcase_add_test(all, every_width_matches_the_product_exactly_and_under_any_modulus);
    tcase_add_test(all, thin_strips_match_the_resultant);
    tcase_add_test(all, the_longest_strips_match_the_resultant_on_every_kernel);
    tcase_add_test(all, wide_boards_match_the_resultant);
    tcase_add_test(all, wide_boards_match_under_moduli_of_a_word);
    tcase_add_test(all, ladders_in_doubles_match_those_in_words_in_every_small_ring);
    tcase_add_test(all, doubles_hold_the_largest_convolution);
    tcase_add_test(all, packed_slots_hold_the_largest_coefficients);
    tcase_add_test(all, series_match_single_counts);
    tcase_add_test(all, series_reach_the_last_length);
    tcase_add_test(all, rows_by_primes_match_rows_in_the_ring_on_every_kernel);
    tcase_add_test(all, both_routes_agree_on_every_pair_of_kinds);
    tcase_add_test(all, published_residues_are_reproduced);
    tcase_add_test(all, jobs_are_refused_or_cancelled_cleanly);
    suite_add_tcase(suite, all);
    return suite;
}
