/* Works on the polynomials' values at a large X = 2^bits, where their common factors are those of
 * integers. That may fail by chance, but the check at the end cannot pass wrongly. */
#include "arith/arith.h"

/* Sets the values at X and -X. */
static void evaluate(mpz_t values[2], const tc_integers *polynomial, size_t bits)
{
    for (size_t k = polynomial->length; k-- > 0;)
        for (unsigned side = 0; side < 2; side++) {
            mpz_mul_2exp(values[side], values[side], bits);
            (side && k % 2 ? mpz_sub : mpz_add)(values[side], values[side], polynomial->values + k);
        }
}

/* Moves what `whole` shares with `other` into `factor`. A true factor is 1 modulo X, so the lowest
 * digit of the integers' divisor is what they share by chance. */
static void take_common(mpz_t factor, mpz_t whole, mpz_srcptr other, size_t bits)
{
    TC_INTEGER(chance);
    mpz_gcd(factor, whole, other);
    (mpz_tstbit(factor, bits - 1) ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(chance, factor, bits);
    if (mpz_divisible_p(factor, chance))
        mpz_divexact(factor, factor, chance);
    mpz_divexact(whole, whole, factor);
}

/* With Q(x) = G(x^2) R(x), the function is N(x) R(-x) over a polynomial in x^2. So the even and odd
 * parts of that numerator give the even and odd terms, and what they cancel those do not need. */
static void split(mpz_ptr factors, const tc_integers *numerator, const tc_integers *denominator,
                  size_t bits)
{
    mpz_t top[2], bottom[2], part;
    mpz_inits(top[0], top[1], bottom[0], bottom[1], part, NULL);
    evaluate(top, numerator, bits);
    evaluate(bottom, denominator, bits);
    take_common(factors + 2, bottom[0], bottom[1], bits);
    mpz_tdiv_q(bottom[1], bottom[1], factors + 2);
    mpz_set(factors + 3, bottom[0]);
    for (unsigned side = 0; side < 2; side++) {
        mpz_mul(part, top[0], bottom[1]);
        (side ? mpz_addmul : mpz_submul)(part, top[1], bottom[0]);
        take_common(factors + side, factors + 2, part, bits);
    }
    mpz_clears(top[0], top[1], bottom[0], bottom[1], part, NULL);
}

/* The sizes of its coefficients add up to less than 2^this. */
static size_t norm_bits(const tc_integers *polynomial)
{
    return tc_most_bits(polynomial) + tc_bit_length(polynomial->length | 1);
}

/* The values multiply to the denominator's. If the product's coefficients are below X / 2 as well,
 * the polynomials do too. */
tc_status tc_parity_factors(tc_integers factors[TC_PARITY_FACTORS], size_t *count,
                            const tc_integers *numerator, const tc_integers *denominator,
                            tc_error *error)
{
    const size_t bits =
        128 + 2 * (norm_bits(denominator) + norm_bits(numerator)) + denominator->length;
    size_t product_bits = 0;
    *count = 0;
    TC_TRY_INTEGERS(values, TC_PARITY_FACTORS, error);
    split(values.values, numerator, denominator, bits);
    for (mpz_ptr value = values.values; value < values.values + values.length; value++) {
        if (mpz_cmp_ui(value, 1) == 0)
            continue;
        tc_integers *factor = &factors[(*count)++];
        TC_TRY(tc_integers_init(factor, mpz_sizeinbase(value, 2) / bits + 1, error));
        tc_unpack_polynomial(factor->values, value, factor->length, bits);
        product_bits += norm_bits(factor);
    }
    if (*count < 2 || product_bits >= bits)
        *count = 0;
    return TC_OK;
}
