/* The arithmetic against GMP's, at every SIMD level. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "arith/arith.h"
#include "base/base.h"
#include "support/support.h"

/* Random limbs, all ones, or long runs of ones and zeros, which stress the carries. */
static void draw_integer(mpz_t x, size_t size, tc_random *random)
{
    const uint64_t style = test_between(random, 0, 3);
    mp_limb_t *limbs = mpz_limbs_write(x, (mp_size_t)size), run = UINT64_MAX;
    for (size_t i = size; i-- > 0;) {
        limbs[i] = style < 2 ? tc_random_word(random) : run;
        if (style == 3 && test_between(random, 0, 200) == 0)
            run = ~run;
    }
    mpz_limbs_finish(x, (mp_size_t)size);
}

static bool gmp_calls_prime(uint64_t n)
{
    mpz_t x;
    return mpz_probab_prime_p(mpz_roinit_n(x, &n, 1), 20) != 0;
}

START_TEST(inverses_invert_or_are_zero)
{
    tc_random random = test_random(1);
    for (unsigned round = 0; round < test_rounds(3000); round++) {
        const uint64_t modulus = test_between(&random, 2, UINT64_MAX >> round % 62);
        const uint64_t a = round % 7 ? tc_random_below(&random, modulus) : modulus - 1;
        const uint64_t inverse = tc_inverse_mod(a, modulus);
        ck_assert(tc_gcd(a, modulus) == 1
                      ? inverse < modulus && tc_mul_mod(a, inverse, modulus) == 1
                      : inverse == 0);
    }
    ck_assert_uint_eq(tc_inverse_mod(0, 7), 0);
}
END_TEST

START_TEST(batched_powers_equal_plain_ones)
{
    tc_random random = test_random(2);
    for (unsigned round = 0; round < test_rounds(60); round++) {
        const uint64_t top = UINT64_MAX >> (round % 3 ? 14 : test_between(&random, 0, 50));
        tc_powers batch = {0};
        for (uint64_t i = test_between(&random, 1, TC_POWERS_BATCH); i > 0; i--) {
            const uint64_t modulus = (top - test_between(&random, 0, 999)) | 1;
            tc_powers_add(&batch, i % 2 ? modulus - i : tc_random_below(&random, modulus),
                          tc_random_word(&random) >> round % 64, modulus);
        }
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
            tc_powers raised = batch;
            tc_powers_raise(&raised, simd);
            for (size_t i = 0; i < batch.count; i++)
                ck_assert_uint_eq(raised.values[i],
                                  tc_pow_mod(batch.values[i], batch.exponents[i], batch.moduli[i]));
        }
    }
}
END_TEST

START_TEST(primes_are_told_from_composites)
{
    tc_random random = test_random(3);
    for (uint64_t n = 0; n < 3000; n++) {
        const uint64_t large = tc_random_word(&random) >> n % 40;
        ck_assert(tc_is_prime(n) == gmp_calls_prime(n));
        ck_assert(tc_is_prime(large) == gmp_calls_prime(large));
    }
    ck_assert(tc_is_prime(407521)); /* it divides a base */
}
END_TEST

/* The least strong pseudoprimes to the first 4, 5, 6, 7 and 9 prime bases, and some to other sets.
 */
START_TEST(strong_pseudoprimes_are_rejected)
{
    static const uint64_t composites[] = {3215031751,      2152302898747,       3474749660383,
                                          341550071728321, 3825123056546413051, 7999252175582851,
                                          89084838151,     22761564841,         234011113381,
                                          42550716781,     51752361781};
    for (size_t i = 0; i < sizeof composites / sizeof *composites; i++) {
        ck_assert(!tc_is_prime(composites[i]));
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
            uint64_t numbers[] = {composites[i], 1000000007, composites[i], 998244353, 65537};
            ck_assert_uint_eq(tc_keep_primes(numbers, 5, simd), 3);
            ck_assert(numbers[0] == 1000000007 && numbers[1] == 998244353 && numbers[2] == 65537);
        }
    }
}
END_TEST

START_TEST(windows_hold_the_primes_that_the_rule_names)
{
    static const tc_prime_family families[] = {
        {49, 2018, 1100}, {50, 2, 9}, {63, 510510, 40}, {26, 2, 300}, {31, 6, 1}};
    const tc_prime_family *family = families + _i;
    const uint64_t span = (family->bits + 1) / 2 * family->per_window + 2048, window = 3;
    uint64_t k = (((uint64_t)1 << family->bits) - 2) / family->step - window * span;
    uint64_t expected[1100] = {0}, found[1100] = {0};
    for (size_t count = 0; count < family->per_window; k--) {
        expected[count] = k * family->step + 1;
        count += gmp_calls_prime(expected[count]);
    }
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
        for (size_t count = family->per_window; count > 0; count /= 3) {
            ck_assert_int_eq(tc_primes_in_window(family, window, count, found, simd, NULL), TC_OK);
            ck_assert_mem_eq(found, expected, count * sizeof *found);
        }
        const uint64_t last = tc_prime_windows(family) - 1;
        ck_assert_int_eq(tc_primes_in_window(family, last, family->per_window, found, simd, NULL),
                         TC_OK);
        const uint64_t million = tc_primes_for_bits(family, 1000000);
        ck_assert((double)million * log2((double)found[family->per_window - 1]) > 1000000);
        ck_assert_int_eq(tc_primes_in_window(family, last + 2, 1, found, simd, NULL), TC_LIMIT);
    }
}
END_TEST

/* Lengths fall on both sides of each change of method and of transform. */
START_TEST(products_equal_those_of_gmp)
{
    static const size_t sizes[] = {1,   143, 144, 256,  257,  320,  321,  511,
                                   512, 640, 641, 1024, 1200, 2048, 4100, 9000};
    const size_t count = sizeof sizes / sizeof *sizes;
    tc_random random = test_random(4);
    mpz_t a, b, expected, found;
    mpz_inits(a, b, expected, found, NULL);
    for (size_t i = 0; i < count * count; i++) {
        draw_integer(a, sizes[i / count], &random);
        draw_integer(b, sizes[i % count], &random);
        if (i % 3 == 0)
            mpz_neg(b, b);
        const bool squares = i % (count + 1) == 0 && i % 2;
        mpz_mul(expected, a, squares ? a : b);
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
            mpz_set(found, a);
            tc_multiply(found, found, squares ? found : b, simd);
            ck_assert(mpz_cmp(found, expected) == 0);
        }
    }
    mpz_clears(a, b, expected, found, NULL);
}
END_TEST

/* The square of B^n - 2 has the largest coefficients, and is 1 modulo B^n - 1. */
START_TEST(the_longest_transform_is_exact)
{
    const size_t n = TC_CYCLIC_LONGEST;
    mp_limb_t *a = tc_alloc(2 * n, sizeof *a), *product = a + n;
    ck_assert_ptr_nonnull(a);
    memset(a, 0xff, n * sizeof *a);
    a[0]--;
    const tc_simd simd = tc_simd_available();
    const bool done = tc_cyclic_product(product, n, (tc_limbs){a, n}, (tc_limbs){a, n}, simd);
    ck_assert(done == (simd != TC_SIMD_NONE));
    ck_assert(!done || (product[0] == 1 && mpn_zero_p(product + 1, (mp_size_t)n - 1)));
    tc_free(a);
}
END_TEST

static uint64_t term_of(tc_limbs x, ptrdiff_t i, bool palindrome)
{
    const size_t place = (size_t)(palindrome && i < 0 ? -i : i);
    return place < x.size ? x.limbs[place] : 0;
}

/* Half the rounds have the largest coefficients, which fill the primes and the slots. */
START_TEST(convolutions_match_the_sums_that_define_them)
{
    enum { LONGEST = 600 };
    tc_random random = test_random(11);
    uint64_t x[2 * LONGEST], product[2 * LONGEST];
    for (unsigned round = 0; round < test_rounds(126); round++) {
        const uint64_t modulus = UINT64_MAX >> (1 + round / 2 % 63);
        const bool palindrome = tc_random_below(&random, 2);
        for (size_t i = 0; i < sizeof x / sizeof *x; i++)
            x[i] = round % 2 ? modulus - 1 : tc_random_below(&random, modulus);
        const tc_limbs a = {x, test_between(&random, 1, round % 3 ? LONGEST : 40)};
        const tc_limbs b = {x + LONGEST, round % 5 ? test_between(&random, 1, 60) : 511};
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
            tc_convolver convolver = {modulus, simd};
            ck_assert(
                (palindrome ? tc_convolve_palindromes : tc_convolve)(product, a, b, &convolver));
            tc_convolver_clear(&convolver);
            size_t wrong = 0;
            for (ptrdiff_t k = 0; k < (ptrdiff_t)(a.size + b.size - 1); k++) {
                uint64_t sum = 0;
                for (ptrdiff_t i = -(ptrdiff_t)b.size; i < (ptrdiff_t)b.size; i++)
                    sum = (sum + tc_mul_mod(term_of(b, i, palindrome),
                                            term_of(a, k - i, palindrome), modulus)) %
                          modulus;
                wrong += product[k] != sum;
            }
            ck_assert_msg(wrong == 0, "round %u", round);
        }
    }
}
END_TEST

START_TEST(middle_products_and_reciprocals_keep_their_bounds)
{
    tc_random random = test_random(5);
    mpz_t a, b, exact, found;
    mpz_inits(a, b, exact, found, NULL);
    for (unsigned round = 0; round < test_rounds(40); round++) {
        const size_t high = round % 2 ? 1024 : test_between(&random, 2, 2100);
        const size_t low = test_between(&random, 1, high - 1);
        const size_t bits = test_between(&random, 0, 100000);
        draw_integer(a, high, &random);
        draw_integer(b, low, &random);
        for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++) {
            mpz_mul(exact, a, b);
            mpz_tdiv_q_2exp(exact, exact, 64 * low);
            tc_multiply_middle(found, a, b, low, high, simd);
            ck_assert_uint_le(mpz_size(found), high - low);
            mpz_sub(found, found, exact);
            mpz_fdiv_r_2exp(found, found, 64 * (high - low));
            ck_assert(mpz_cmp_ui(found, 1) <= 0);

            tc_reciprocal(found, a, bits, simd);
            mpz_ui_pow_ui(exact, 2, mpz_sizeinbase(a, 2) + bits);
            mpz_submul(exact, found, a);
            mpz_tdiv_q(exact, exact, a);
            ck_assert(mpz_cmpabs_ui(exact, 2) < 0);
        }
    }
    mpz_clears(a, b, exact, found, NULL);
}
END_TEST

START_TEST(many_factors_multiply_in_any_company)
{
    tc_random random = test_random(6);
    mpz_t expected, found;
    mpz_inits(expected, found, NULL);
    for (size_t count = 0; count < 40; count += 1 + count / 3) {
        tc_integers factors;
        ck_assert_int_eq(tc_integers_init(&factors, count, NULL), TC_OK);
        mpz_set_ui(expected, 1);
        for (size_t i = 0; i < count; i++) {
            draw_integer(factors.values + i, test_between(&random, 1, i % 4 ? 9 : 900), &random);
            mpz_mul(expected, expected, factors.values + i);
        }
        const tc_machine machine = test_machine(tc_simd_available(), 1 + (unsigned)count % 3);
        tc_multiply_all(found, factors.values, count, &machine);
        ck_assert(mpz_cmp(found, expected) == 0);
        tc_integers_clear(&factors);
    }
    mpz_clears(expected, found, NULL);
}
END_TEST

/* The columns are a random value, the largest, 0, and more random ones. */
static void check_crt(const uint64_t *moduli, size_t count, size_t width, tc_random *random)
{
    tc_integers expected, found;
    uint64_t *residues = tc_alloc(count * width, sizeof *residues);
    ck_assert_ptr_nonnull(residues);
    ck_assert_int_eq(tc_integers_init(&expected, width + 1, NULL), TC_OK);
    ck_assert_int_eq(tc_integers_init(&found, width + 1, NULL), TC_OK);
    mpz_ptr product = expected.values + width;
    mpz_set_ui(product, 1);
    for (size_t i = 0; i < count; i++)
        mpz_mul_ui(product, product, moduli[i]);
    for (size_t j = 0; j < width; j++) {
        if (j == 1)
            mpz_sub_ui(expected.values + j, product, 1);
        else if (j != 2)
            tc_random_integer_below(random, expected.values + j, product);
        for (size_t i = 0; i < count; i++)
            residues[i * width + j] = mpz_fdiv_ui(expected.values + j, moduli[i]);
    }
    for (tc_simd simd = TC_SIMD_NONE; simd <= tc_simd_available(); simd++)
        for (unsigned threads = 1; threads <= 2; threads++) {
            const tc_machine machine = test_machine(simd, threads);
            ck_assert_int_eq(tc_crt(found.values, found.values + width, width, moduli, residues,
                                    count, &machine, NULL),
                             TC_OK);
            for (size_t j = 0; j <= width; j++)
                ck_assert(mpz_cmp(found.values + j, expected.values + j) == 0);
        }
    tc_free(residues);
    tc_integers_clear(&expected);
    tc_integers_clear(&found);
}

START_TEST(the_crt_rebuilds_its_values)
{
    static const struct {
        unsigned bits;
        size_t count, width;
    } cases[] = {{49, 1, 3},  {49, 40, 3},  {49, 41, 3},   {63, 31, 4},   {63, 1100, 3},
                 {62, 64, 3}, {26, 500, 9}, {49, 1281, 4}, {49, 2600, 1}, {50, 13, 400}};
    const tc_prime_family family = {cases[_i].bits, 2, cases[_i].count};
    tc_random random = test_random(7);
    uint64_t moduli[2600];
    ck_assert_int_eq(
        tc_primes_in_window(&family, 0, family.per_window, moduli, tc_simd_available(), NULL),
        TC_OK);
    check_crt(moduli, cases[_i].count, cases[_i].width, &random);
}
END_TEST

START_TEST(the_crt_takes_any_coprime_moduli_and_no_others)
{
    tc_random random = test_random(8);
    uint64_t moduli[200] = {(uint64_t)1 << 62, 15, 49}, residues[200] = {0};
    for (size_t count = 3, n = 11; count < 200; n++)
        if (tc_is_prime(n))
            moduli[count++] = n;
    check_crt(moduli, 3, 3, &random);
    check_crt(moduli, 200, 3, &random);
    mpz_t value, product;
    mpz_inits(value, product, NULL);
    const tc_machine machine = test_machine(TC_SIMD_NONE, 1);
    moduli[199] = 35;
    ck_assert_int_eq(tc_crt(value, product, 1, moduli, residues, 200, &machine, NULL), TC_INVALID);
    moduli[2] = 15;
    ck_assert_int_eq(tc_crt(value, product, 1, moduli, residues, 3, &machine, NULL), TC_INVALID);
    mpz_clears(value, product, NULL);
}
END_TEST

static void check_decimal(mpz_srcptr value)
{
    char *expected = tc_alloc(mpz_sizeinbase(value, 10) + 3, 1);
    ck_assert_ptr_nonnull(expected);
    expected[0] = '=';
    mpz_get_str(expected + 1, 10, value);
    const tc_simd best = tc_simd_available();
    for (tc_simd simd = TC_SIMD_NONE; simd <= best; simd++)
        for (unsigned threads = 1; threads <= 2; threads++) {
            ck_assert_int_eq(setenv("TILECOUNT_SIMD", tc_simd_name(simd), 1), 0);
            ck_assert_int_eq(tc_simd_available(), simd);
            tc_buffer buffer = {0};
            tc_buffer_add_text(&buffer, "=");
            tc_buffer_add_integer(&buffer, value, threads);
            ck_assert(buffer.length == strlen(expected) && strcmp(buffer.text, expected) == 0);
            tc_buffer_clear(&buffer);
        }
    tc_free(expected);
}

START_TEST(decimals_equal_those_of_gmp)
{
    static const unsigned long lengths[] = {0, 1, 19, 39998, 40000, 65536, 65537, 100003};
    tc_random random = test_random(9);
    mpz_t power, value;
    mpz_inits(power, value, NULL);
    mpz_ui_pow_ui(power, 10, lengths[_i]);
    check_decimal(power);
    mpz_ui_sub(value, 1, power);
    check_decimal(value);
    tc_random_integer_below(&random, value, power);
    check_decimal(value);
    mpz_clears(power, value, NULL);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("arith");
    TCase *tests = tcase_create("arith");
    tcase_add_test(tests, inverses_invert_or_are_zero);
    tcase_add_test(tests, batched_powers_equal_plain_ones);
    tcase_add_test(tests, primes_are_told_from_composites);
    tcase_add_test(tests, strong_pseudoprimes_are_rejected);
    tcase_add_loop_test(tests, windows_hold_the_primes_that_the_rule_names, 0, 5);
    tcase_add_test(tests, products_equal_those_of_gmp);
    tcase_add_test(tests, the_longest_transform_is_exact);
    tcase_add_test(tests, convolutions_match_the_sums_that_define_them);
    tcase_add_test(tests, middle_products_and_reciprocals_keep_their_bounds);
    tcase_add_test(tests, many_factors_multiply_in_any_company);
    tcase_add_loop_test(tests, the_crt_rebuilds_its_values, 0, 10);
    tcase_add_test(tests, the_crt_takes_any_coprime_moduli_and_no_others);
    tcase_add_loop_test(tests, decimals_equal_those_of_gmp, 0, 8);
    suite_add_tcase(suite, tests);
    return suite;
}
