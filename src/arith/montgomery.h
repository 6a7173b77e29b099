/* Montgomery arithmetic modulo one odd word. The form of x is x 2^64 modulo the modulus, fully
 * reduced, so forms add and subtract with tc_add_mod() and tc_sub_mod(). */
#ifndef TC_ARITH_MONTGOMERY_H
#define TC_ARITH_MONTGOMERY_H

#include "arith/modular.h"

typedef struct tc_montgomery {
    uint64_t modulus;
    uint64_t inverse; /* of the modulus, modulo 2^64 */
    uint64_t one;     /* the form of 1 */
    uint64_t square;  /* the form of 2^64 */
} tc_montgomery;

/* The inverse of an odd number modulo 2^64: the start has 5 right bits, and each step doubles
 * them. */
static inline uint64_t tc_word_inverse(uint64_t odd)
{
    uint64_t inverse = (3 * odd) ^ 2;
    for (int i = 0; i < 4; i++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static inline tc_montgomery tc_montgomery_of(uint64_t odd_modulus)
{
    const uint64_t one = (0 - odd_modulus) % odd_modulus;
    return (tc_montgomery){odd_modulus, tc_word_inverse(odd_modulus), one,
                           tc_mul_mod(one, one, odd_modulus)};
}

/* wide / 2^64, for wide < modulus 2^64. Subtracting the multiple of the modulus that has the same
 * low word leaves a difference of two high words, each below the modulus. */
static inline uint64_t tc_montgomery_reduce(tc_uint128 wide, const tc_montgomery *ring)
{
    const uint64_t multiplier = (uint64_t)wide * ring->inverse;
    const uint64_t high = (uint64_t)(wide >> 64);
    const uint64_t excess = (uint64_t)((tc_uint128)multiplier * ring->modulus >> 64);
    return high - excess + (ring->modulus & (0 - (uint64_t)(high < excess)));
}

/* One argument may be any word. */
static inline uint64_t tc_montgomery_mul(uint64_t a, uint64_t b, const tc_montgomery *ring)
{
    return tc_montgomery_reduce((tc_uint128)a * b, ring);
}

/* The form of any word. */
static inline uint64_t tc_montgomery_enter(uint64_t x, const tc_montgomery *ring)
{
    return tc_montgomery_mul(x, ring->square, ring);
}

static inline uint64_t tc_montgomery_leave(uint64_t form, const tc_montgomery *ring)
{
    return tc_montgomery_reduce(form, ring);
}

static inline uint64_t tc_montgomery_pow(uint64_t form, uint64_t exponent,
                                         const tc_montgomery *ring)
{
    uint64_t power = ring->one;
    for (; exponent; exponent >>= 1, form = tc_montgomery_mul(form, form, ring))
        if (exponent & 1)
            power = tc_montgomery_mul(power, form, ring);
    return power;
}

#endif
