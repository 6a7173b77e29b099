/* The growth constant g is the greatest size of a root of the characteristic polynomial P. With no
 * negative term, g is itself a root, by Pringsheim's theorem. So r > g just when all coefficients
 * of P(x + r) are positive: they are if every root lies left of r, and then none is real and >= r.
 */
#include "arith/arith.h"

/* Whether `scaled` / scale is above g, in whole numbers. `shifted` has room for P, highest first.
 */
static bool is_above(mpz_srcptr scaled, const tc_integers *signature, uint64_t scale,
                     mpz_ptr shifted)
{
    const size_t order = signature->length;
    mpz_set_ui(shifted, 1);
    for (size_t i = 1; i <= order; i++) {
        mpz_ui_pow_ui(shifted + i, scale, i);
        mpz_mul(shifted + i, shifted + i, signature->values + i - 1);
        mpz_neg(shifted + i, shifted + i);
    }
    for (size_t last = order; last > 0; last--) {
        for (size_t i = 1; i <= last; i++)
            mpz_addmul(shifted + i, shifted + i - 1, scaled);
        if (mpz_sgn(shifted + last) <= 0)
            return false;
    }
    return true;
}

tc_status tc_growth_constant(mpz_t scaled, const tc_integers *signature, uint64_t scale,
                             tc_error *error)
{
    TC_TRY_INTEGERS(shifted, signature->length + 1, error);
    mpz_set_ui(scaled, scale);
    while (!is_above(scaled, signature, scale, shifted.values))
        mpz_mul_2exp(scaled, scaled, 1);
    size_t bit = mpz_sizeinbase(scaled, 2);
    for (mpz_set_ui(scaled, 0); bit-- > 0;) {
        mpz_setbit(scaled, bit);
        if (is_above(scaled, signature, scale, shifted.values))
            mpz_clrbit(scaled, bit);
    }
    return TC_OK;
}
