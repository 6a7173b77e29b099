/* Packs and unpacks by halves, so that the cost is little more than the length. */
#include "arith/arith.h"

void tc_pack_polynomial(mpz_t packed, mpz_srcptr coefficients, size_t count, size_t bits)
{
    if (count == 1) {
        mpz_set(packed, coefficients);
        return;
    }
    TC_INTEGER(low);
    tc_pack_polynomial(low, coefficients, count / 2, bits);
    tc_pack_polynomial(packed, coefficients + count / 2, count - count / 2, bits);
    mpz_mul_2exp(packed, packed, count / 2 * bits);
    mpz_add(packed, packed, low);
}

/* With such small coefficients, a low part is negative just when its top bit is set. */
void tc_unpack_polynomial(mpz_ptr coefficients, mpz_t packed, size_t count, size_t bits)
{
    if (count == 1) {
        mpz_swap(coefficients, packed);
        return;
    }
    const size_t cut = count / 2 * bits;
    const bool negative = mpz_tstbit(packed, cut - 1);
    TC_INTEGER(low);
    (negative ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(low, packed, cut);
    (negative ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(packed, packed, cut);
    tc_unpack_polynomial(coefficients, low, count / 2, bits);
    tc_unpack_polynomial(coefficients + count / 2, packed, count - count / 2, bits);
}
