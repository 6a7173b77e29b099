/* The vocabulary of lanes.h on one word, in Montgomery's form. The form of x is x 2^64 modulo the
 * modulus, fully reduced. */
#ifndef TC_ARITH_LANES_PORTABLE_H
#define TC_ARITH_LANES_PORTABLE_H

#include "arith/arith.h"
#include "arith/lanes.h"

#define LANES 1
#define LANES_NAME(name) name##_portable

typedef struct tc_montgomery {
    uint64_t modulus;
    uint64_t inverse; /* of the modulus, modulo 2^64 */
    uint64_t one;     /* the form of 1 */
    uint64_t square;  /* the form of 2^64 */
} tc_montgomery;

typedef uint64_t lanes;
typedef tc_montgomery lanes_moduli;

/* The inverse starts with 5 right bits, and each step doubles them. */
static inline lanes_moduli lanes_moduli_of(const uint64_t *words)
{
    const uint64_t modulus = *words, one = (0 - modulus) % modulus;
    uint64_t inverse = (3 * modulus) ^ 2;
    for (int i = 0; i < 4; i++)
        inverse *= 2 - modulus * inverse;
    return (lanes_moduli){modulus, inverse, one, tc_mul_mod(one, one, modulus)};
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

/* One factor may be any word. */
static inline lanes lanes_mul(lanes a, lanes b, const lanes_moduli *m)
{
    return tc_montgomery_reduce((tc_uint128)a * b, m);
}

static inline lanes lanes_small(uint64_t word, const lanes_moduli *m)
{
    return lanes_mul(word, m->square, m);
}

static inline lanes lanes_load(const uint64_t *words, const lanes_moduli *m)
{
    return lanes_small(*words, m);
}

static inline void lanes_store(uint64_t *words, lanes x, const lanes_moduli *m)
{
    *words = tc_montgomery_reduce(x, m);
}

static inline lanes lanes_sub(lanes a, lanes b, const lanes_moduli *m)
{
    return tc_sub_mod(a, b, m->modulus);
}

static inline lanes lanes_add(lanes a, lanes b, const lanes_moduli *m)
{
    return tc_add_mod(a, b, m->modulus);
}

static inline lanes lanes_reduce(lanes x, const lanes_moduli *m)
{
    (void)m;
    return x;
}

static inline lanes lanes_pick(const uint64_t *words, uint64_t mask, lanes set, lanes clear)
{
    return clear ^ ((set ^ clear) & (0 - (uint64_t)((*words & mask) != 0)));
}

#endif
