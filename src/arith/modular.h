/* Arithmetic modulo one word. Arguments are already reduced. */
#ifndef TC_ARITH_MODULAR_H
#define TC_ARITH_MODULAR_H

#include "tilecount.h"

__extension__ typedef unsigned __int128 tc_uint128;
__extension__ typedef __int128 tc_int128;

/* A prime that checks long products and their digits: 10^18 is 11 modulo it. */
#define TC_SPARE_MODULUS UINT64_C(999999999999999989)

/* For x > 0. */
static inline unsigned tc_bit_length(uint64_t x)
{
    return 64 - (unsigned)__builtin_clzll(x);
}

/* By a mask, since a branch on residues is a guess. */
static inline uint64_t tc_sub_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return a - b + (modulus & (0 - (uint64_t)(a < b)));
}

static inline uint64_t tc_add_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return tc_sub_mod(a, modulus - b, modulus);
}

static inline uint64_t tc_mul_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((tc_uint128)a * b % modulus);
}

static inline uint64_t tc_pow_mod(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t power = 1 % modulus;
    for (; exponent; exponent >>= 1, base = tc_mul_mod(base, base, modulus))
        if (exponent & 1)
            power = tc_mul_mod(power, base, modulus);
    return power;
}

/* A factor that is used many times, with Shoup's quotient. The modulus is below 2^63. */
typedef struct tc_multiplier {
    uint64_t value, quotient;
} tc_multiplier;

static inline tc_multiplier tc_multiplier_of(uint64_t value, uint64_t modulus)
{
    return (tc_multiplier){value, (uint64_t)(((tc_uint128)value << 64) / modulus)};
}

/* For any word x. The estimate of x value / modulus is short by at most 1. */
static inline uint64_t tc_mul_by(uint64_t x, tc_multiplier by, uint64_t modulus)
{
    const uint64_t rest = x * by.value - (uint64_t)((tc_uint128)x * by.quotient >> 64) * modulus;
    return rest < rest - modulus ? rest : rest - modulus;
}

/* 0 when `a` has no inverse. */
uint64_t tc_inverse_mod(uint64_t a, uint64_t modulus);

uint64_t tc_gcd(uint64_t a, uint64_t b);

#endif
