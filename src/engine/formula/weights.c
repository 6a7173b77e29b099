/* Powers and sizes of weights. */
#include <math.h>

#include "engine/formula/formula.h"

void tc_times_power(mpz_t value, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus)
{
    if (!base)
        return;
    mpz_t power;
    mpz_init(power);
    if (modulus)
        mpz_powm(power, base, exponent, modulus);
    else /* only 1 and -1 have an exponent past a word, and its last word has its parity */
        mpz_pow_ui(power, base, mpz_get_ui(exponent));
    mpz_mul(value, value, power);
    if (modulus)
        mpz_mod(value, value, modulus);
    mpz_clear(power);
}

double tc_weight_bits(mpz_srcptr weight)
{
    long exponent = 0;
    const double fraction = weight ? mpz_get_d_2exp(&exponent, weight) : 1;
    return (double)exponent + log2(fabs(fraction));
}
