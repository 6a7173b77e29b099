/* The driver of counts by residues, on integers that are known beforehand. */
#include "arith/residues.h"
#include "base/base.h"
#include "support/support.h"

enum { WIDTH = 3 };

typedef struct known {
    tc_integers values;
    bool passes_over; /* every prime that is 1 modulo 3 */
    uint64_t spoiled; /* the prime that gets a wrong residue */
    _Atomic uint64_t some_prime;
} known;

static tc_status answer(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                        size_t count, const tc_run *run)
{
    (void)factor, (void)run;
    known *truth = context;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < WIDTH; k++)
            out[i * WIDTH + k] =
                (mpz_fdiv_ui(truth->values.values + k, primes[i]) + (primes[i] == truth->spoiled)) %
                primes[i];
        if (truth->passes_over && primes[i] % 3 == 1)
            out[i * WIDTH] = TC_NO_RESIDUE;
        else
            truth->some_prime = primes[i];
    }
    return TC_OK;
}

static void make_up(known *truth, const tc_factor *factor, tc_random *random)
{
    ck_assert_int_eq(tc_integers_init(&truth->values, WIDTH, NULL), TC_OK);
    mpz_ptr values = truth->values.values;
    mpz_setbit(values, factor->bits);
    tc_random_integer_below(random, values + 1, values);
    mpz_sub_ui(values, values, 1);
    if (factor->is_signed)
        mpz_neg(values + 2, values);
}

START_TEST(right_residues_give_the_integers_and_a_wrong_one_is_caught)
{
    static const unsigned prime_bits[] = {15, 16, 25, 26, 31, 50, 63};
    tc_random random = test_random(1);
    for (unsigned round = 0; round < test_rounds(140); round++) {
        const unsigned bits = prime_bits[round % 7];
        const tc_factor factor = {.bits = test_between(&random, 1, 900),
                                  .columns = 1,
                                  .primes = {bits, 2, test_between(&random, 1, 8)},
                                  .is_signed = round % 2};
        known truth = {.passes_over = bits >= TC_LONG_PRIME_BITS && round % 3 == 0};
        make_up(&truth, &factor, &random);
        const tc_factoring factoring = {WIDTH, 1, &factor, answer, &truth, .concurrent = 2};
        const tc_run run = {.machine = test_machine(TC_SIMD_NONE, 1 + (round % 5 == 0))};
        tc_integers found;
        ck_assert_int_eq(tc_integers_init(&found, WIDTH, NULL), TC_OK);
        ck_assert_int_eq(tc_count_by_residues(found.values, &factoring, &run), TC_OK);
        for (size_t k = 0; k < WIDTH; k++)
            ck_assert_int_eq(mpz_cmp(found.values + k, truth.values.values + k), 0);
        truth.spoiled = truth.some_prime;
        ck_assert_int_eq(tc_count_by_residues(found.values, &factoring, &run), TC_MISMATCH);
        tc_integers_clear(&found);
        tc_integers_clear(&truth.values);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("residues");
    TCase *cases = tcase_create("driver");
    tcase_add_test(cases, right_residues_give_the_integers_and_a_wrong_one_is_caught);
    suite_add_tcase(suite, cases);
    return suite;
}
