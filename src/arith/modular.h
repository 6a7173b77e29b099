/* Arithmetic modulo one word. Arguments are already reduced. */
#ifndef TC_ARITH_MODULAR_H
#define TC_ARITH_MODULAR_H

#include "tilecount.h"

__extension__ typedef unsigned __int128 tc_uint128;
__extension__ typedef __int128 tc_int128;

/* A prime that checks long products and their digits: 10^18 is 11 modulo it. */
#define TC_SPARE_MODULUS UINT64_C(999999999999999989)

static inline uint64_t tc_add_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return a >= modulus - b ? a - (modulus - b) : a + b;
}

static inline uint64_t tc_sub_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return a >= b ? a - b : a + (modulus - b);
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

/* 0 when `a` has no inverse. */
uint64_t tc_inverse_mod(uint64_t a, uint64_t modulus);

uint64_t tc_gcd(uint64_t a, uint64_t b);

#endif
