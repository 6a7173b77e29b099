/* Exactly uniform integers from the seeded stream. */
#include "base/base.h"

uint64_t tc_random_below(tc_random *random, uint64_t bound)
{
    /* Dropping the lowest 2^64 mod bound words leaves a whole number of periods. */
    const uint64_t excess = (0 - bound) % bound;
    uint64_t word;
    do
        word = tc_random_word(random);
    while (word < excess);
    return word % bound;
}

void tc_random_integer_below(tc_random *random, mpz_t value, const mpz_t bound)
{
    const size_t bits = mpz_sizeinbase(bound, 2), words = (bits + 63) / 64;
    do {
        mp_limb_t *limbs = mpz_limbs_write(value, (mp_size_t)words);
        for (size_t i = 0; i < words; i++)
            limbs[i] = tc_random_word(random);
        mpz_limbs_finish(value, (mp_size_t)words);
        mpz_fdiv_r_2exp(value, value, bits);
    } while (mpz_cmp(value, bound) >= 0);
}
