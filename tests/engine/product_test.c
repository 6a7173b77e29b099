/* The product engine against the transfer matrix, a plain resultant, and reference values. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arith/arith.h"
#include "arith/lanes.h"
#include "base/base.h"
#include "engine/formula/product/product.h"
#include "support/support.h"

#define ENGINE (&tc_formula_product_engine)
#define PRIME 1000000007

/* The coefficients, from the lowest, of the polynomial whose roots are 4 cos^2(j pi / (side + 1))
 * times `sign`, by f(k) = f(k - 1) [times x for even k] - sign f(k - 2). */
static uint64_t *side_polynomial(size_t side, uint64_t sign)
{
    uint64_t *older = tc_alloc_zero(side / 2 + 1, sizeof *older);
    uint64_t *newer = tc_alloc_zero(side / 2 + 1, sizeof *newer);
    ck_assert(older && newer);
    older[0] = newer[0] = 1;
    for (size_t k = 2; k <= side; k++) {
        for (size_t i = 0; i <= k / 2; i++) {
            const uint64_t moved = k % 2 ? newer[i] : i ? newer[i - 1] : 0;
            older[i] = (moved + (PRIME - sign) * older[i]) % PRIME;
        }
        uint64_t *swapped = older;
        older = newer, newer = swapped;
    }
    tc_free(older);
    return newer;
}

/* The count modulo PRIME, by Euclid's algorithm. */
static uint64_t resultant(size_t rows, size_t columns)
{
    uint64_t *f = side_polynomial(rows, 1), *g = side_polynomial(columns, PRIME - 1), product = 1;
    for (size_t m = rows / 2, n = columns / 2; m > 0;) {
        const uint64_t inverse = tc_inverse_mod(f[m], PRIME);
        while (n >= m || (n > 0 && g[n] == 0)) {
            const uint64_t multiple = PRIME - g[n] * inverse % PRIME;
            for (size_t i = 0; n >= m && i <= m; i++)
                g[n - m + i] = (g[n - m + i] + multiple * f[i]) % PRIME;
            product = product * f[m] % PRIME, n--;
        }
        if (m * n % 2)
            product = PRIME - product;
        if (n == 0)
            product = product * tc_pow_mod(g[0], m, PRIME) % PRIME;
        uint64_t *swapped = f;
        const size_t degree = m;
        f = g, g = swapped, m = n, n = degree;
    }
    tc_free(f), tc_free(g);
    return product;
}

static uint64_t count_modulo(uint64_t rows, uint64_t columns, tc_machine machine)
{
    tc_task task;
    test_task(&task, "%" PRIu64 "x%" PRIu64, rows, columns);
    tc_integers count;
    ck_assert_int_eq(test_run_engine(&count, ENGINE, &(tc_query){.task = &task}, machine), TC_OK);
    const uint64_t residue = mpz_fdiv_ui(count.values, PRIME);
    tc_integers_clear(&count);
    tc_task_clear(&task);
    return residue;
}

static void check_every_way(uint64_t rows, uint64_t columns, uint64_t expected)
{
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        for (unsigned threads = 1; threads <= 2; threads++)
            ck_assert_msg(count_modulo(rows, columns, test_machine(simd, threads)) == expected,
                          "%" PRIu64 "x%" PRIu64 " is wrong on %u threads at level %s", rows,
                          columns, threads, tc_simd_name(simd));
}

START_TEST(small_boards_agree_with_the_transfer_matrix)
{
    for (unsigned rows = 1; rows <= 11; rows++)
        for (unsigned columns = 1; columns <= 20; columns++) {
            tc_task task;
            test_task(&task, "%ux%u", rows, columns);
            const tc_query query = {.task = &task};
            test_engines_agree(ENGINE, &tc_transfer_arrays_engine, &query,
                               test_machine(tc_simd_available(), 1));
            tc_task_clear(&task);
        }
}
END_TEST

/* Sides are drawn so that one more than each often has a common divisor, or they are equal. */
START_TEST(random_boards_agree_with_a_resultant)
{
    tc_random random = test_random(1);
    for (unsigned round = 0; round < test_rounds(90); round++) {
        const uint64_t common = round % 3 ? 2 * test_between(&random, 1, 22) + 1 : 1;
        const uint64_t rows = common * (2 * test_between(&random, 1, 70 / common) + 1) - 1;
        const uint64_t other = common * test_between(&random, 1, 200 / common) - 1;
        const uint64_t columns = round % 7 && other ? other : rows;
        check_every_way(rows, columns, resultant(rows, columns));
    }
}
END_TEST

/* Indices whose bits alternate make the terms of a ladder grow fastest; these have 8 to 17 rungs.
 */
START_TEST(long_ladders_stay_exact)
{
    static const uint64_t boards[][2] = {{36, 682},   {36, 683}, {66, 1364}, {35, 2730},
                                         {14, 10229}, {8, 3068}, {4, 21844}};
    check_every_way(boards[_i][0], boards[_i][1], resultant(boards[_i][0], boards[_i][1]));
}
END_TEST

/* Runs a kernel on the one angle of order 3, with y = t + 1/t in place of its own. */
static void check_ladder(uint64_t p, uint64_t t, uint64_t h, tc_simd simd)
{
    uint32_t unit = 1;
    const tc_product_part part = {
        .length = 2 * h + 1, .order = 3, .degree = 1, .is_zero_class = true, .units = &unit};
    const uint64_t inverse = tc_inverse_mod(t, p);
    uint64_t found = 0;
    tc_cosines batch = {.count = 1};
    for (size_t i = 0; i < TC_MAX_LANES; i++)
        batch.primes[i] = p, batch.cosines[i] = (t + inverse + p - 4) % p;
    void *scratch = tc_alloc_aligned(tc_norms_bytes(&part, simd), 1);
    ck_assert_ptr_nonnull(scratch);
    TC_KERNEL(simd, tc_norms)(&found, &part, &batch, scratch);
    tc_free(scratch);
    ck_assert_uint_eq(tc_mul_mod(found, t + 1, p),
                      tc_add_mod(tc_pow_mod(t, h + 1, p), tc_pow_mod(inverse, h, p), p));
}

/* When t has a small order the rungs repeat, and unreduced terms drift steadily in size. */
START_TEST(terms_that_grow_fastest_stay_exact)
{
    const tc_prime_family family = {TC_COSINE_PRIME_BITS, 630, 60};
    uint64_t primes[60];
    ck_assert_int_eq(tc_primes_in_window(&family, 0, 60, primes, tc_simd_available(), NULL), TC_OK);
    static const uint64_t orders[] = {5, 7, 9, 15, 21, 63};
    static const uint64_t indices[] = {0x5555555555555555, 0x6db6db6db6db6db6, 0x6666666666666666};
    for (const uint64_t *p = primes; p < primes + 60; p++)
        for (size_t i = 0; i < 18; i++)
            for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
                check_ladder(*p, tc_pow_mod(3, *p / orders[i / 3], *p), indices[i % 3], simd);
}
END_TEST

START_TEST(large_boards_agree_with_a_resultant)
{
    static const uint64_t boards[][2] = {{1000, 1000}, {454, 1364}, {420, 432}};
    check_every_way(boards[_i][0], boards[_i][1], resultant(boards[_i][0], boards[_i][1]));
}
END_TEST

/* Steps of 2, 3 and 5, a composite order, and both parities of the other side. */
START_TEST(towers_of_each_shape_give_the_norm)
{
    static const struct {
        uint64_t rows, columns;
        uint32_t cosets;
    } boards[] = {{268, 1201, 2}, {498, 2001, 3},  {576, 2400, 8},
                  {420, 1800, 6}, {1030, 4201, 5}, {578, 2500, 8}};
    tc_product_part items[TC_MAX_PARTS];
    const uint64_t rows = boards[_i].rows, columns = boards[_i].columns;
    ck_assert_uint_gt(tc_parts_outline(items, rows, columns), 0);
    ck_assert_uint_eq(items[0].cosets, boards[_i].cosets);
    const uint64_t expected = resultant(rows, columns);
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        ck_assert_uint_eq(count_modulo(rows, columns, test_machine(simd, 1 + simd % 2)), expected);
}
END_TEST

START_TEST(reference_residues_are_reproduced)
{
    FILE *cases = test_open_cases("large.tsv");
    if (!cases)
        return;
    size_t checked = 0;
    for (char line[200]; fgets(line, sizeof line, cases);) {
        char *rest = NULL;
        const uint64_t rows = strtoull(line, &rest, 10);
        const uint64_t columns = *rest == 'x' ? strtoull(rest + 1, &rest, 10) : 0;
        if (strncmp(rest, "\t10^9+7\t", 8) != 0 || columns > 2000000 / (rows + 1))
            continue;
        const tc_machine machine = test_machine(tc_simd_available(), 2);
        ck_assert_uint_eq(count_modulo(rows, columns, machine), strtoull(rest + 8, NULL, 10));
        checked++;
    }
    fclose(cases);
    ck_assert_uint_gt(checked, 0);
}
END_TEST

static tc_status expect_factoring(void *context, const tc_factoring *factoring, tc_error *error)
{
    (void)context, (void)error;
    ck_assert_uint_eq(factoring->count, 1);
    ck_assert_uint_eq(factoring->factors[0].columns, 8);
    ck_assert_uint_eq(factoring->factors[0].bits, 57727);
    ck_assert_uint_eq(factoring->factors[0].primes.step, 2018);
    return TC_CANCELLED;
}

/* Stored checkpoints rely on the bound. The count has 8 times 53582 bits. */
START_TEST(the_factoring_is_fixed_and_tight)
{
    tc_task task;
    test_task(&task, "1008x1012");
    const tc_residue_store store = {.parts = 1, .announce = expect_factoring};
    const tc_run run = {.machine = test_machine(TC_SIMD_NONE, 1), .residue_store = &store};
    ck_assert_int_eq(ENGINE->count(NULL, &(tc_query){.task = &task}, &run), TC_CANCELLED);
    tc_task_clear(&task);
}
END_TEST

static tc_status estimate_of(tc_cost *cost, const char *problem)
{
    tc_task task;
    test_task(&task, "%s", problem);
    const tc_machine machine = test_machine(TC_SIMD_NONE, 1);
    const tc_status status = ENGINE->estimate(cost, &(tc_query){.task = &task}, &machine, NULL);
    tc_task_clear(&task);
    return status;
}

START_TEST(estimates_cover_boards_of_any_size)
{
    tc_cost cost;
    ck_assert_int_eq(estimate_of(&cost, "10^9x10^9"), TC_OK);
    ck_assert(cost.bits > 4.2e17 && cost.bits < 4.3e17 && cost.bytes > cost.bits / 8);
    ck_assert_int_eq(estimate_of(&cost, "2x10^18"), TC_OK);
    ck_assert(cost.bits > 6e17 && cost.bits < 7.5e17 && cost.seconds > 1e9);
    ck_assert_int_eq(estimate_of(&cost, "1x10^18"), TC_OK);
    ck_assert(cost.seconds < 1e-3);
    check_every_way(1, 1000000000000000000, 1);
    ck_assert_int_eq(estimate_of(&cost, "100000x100000"), TC_OK);
    ck_assert_int_eq(estimate_of(&cost, "70000x70002"), TC_OK);
    ck_assert_int_eq(estimate_of(&cost, "100042x100102"), TC_UNSUPPORTED);
    ck_assert_int_eq(estimate_of(&cost, "8x8 --hole 1,1"), TC_UNSUPPORTED);
    ck_assert_int_eq(estimate_of(&cost, "8x8 --tiles L3"), TC_UNSUPPORTED);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("product");
    TCase *tests = tcase_create("product");
    tcase_add_test(tests, small_boards_agree_with_the_transfer_matrix);
    tcase_add_test(tests, random_boards_agree_with_a_resultant);
    tcase_add_loop_test(tests, long_ladders_stay_exact, 0, 7);
    tcase_add_test(tests, terms_that_grow_fastest_stay_exact);
    tcase_add_loop_test(tests, large_boards_agree_with_a_resultant, 0, 3);
    tcase_add_loop_test(tests, towers_of_each_shape_give_the_norm, 0, 6);
    tcase_add_test(tests, reference_residues_are_reproduced);
    tcase_add_test(tests, the_factoring_is_fixed_and_tight);
    tcase_add_test(tests, estimates_cover_boards_of_any_size);
    suite_add_tcase(suite, tests);
    return suite;
}
