/* The vocabulary of lanes.h on signed integers held exactly in doubles, for moduli p < 2^50. It
 * needs rounding to nearest. A file defines LANES, the type `lanes` and LANES_FUSED(a, b, c), which
 * is a b + c with one rounding, and includes this. */

#include "arith/lanes.h"

typedef uint64_t lanes_bits __attribute__((vector_size(sizeof(lanes))));

typedef struct lanes_moduli {
    lanes p, reciprocal;
} lanes_moduli;

static inline lanes_bits lanes_read(const uint64_t *words)
{
    lanes_bits bits;
    memcpy(&bits, words, sizeof bits);
    return bits;
}

static inline lanes lanes_spread(double x)
{
    return x - (lanes){0};
}

/* Words below 2^52, put into the mantissa of a power of 2, and so counted in its last bit. */
static inline lanes lanes_in_mantissa(lanes_bits words, double power)
{
    return (lanes)(words | (lanes_bits)lanes_spread(power)) - power;
}

static inline lanes_moduli lanes_moduli_of(const uint64_t *words)
{
    const lanes p = lanes_in_mantissa(lanes_read(words), 0x1p52);
    return (lanes_moduli){p, 1.0 / p};
}

static inline lanes lanes_small(uint64_t word, const lanes_moduli *m)
{
    (void)m;
    return lanes_spread((double)(int64_t)word);
}

static inline lanes lanes_load(const uint64_t *words, const lanes_moduli *m)
{
    (void)m;
    return lanes_in_mantissa(lanes_read(words), 0x1p52);
}

/* For |x| <= (2^51 - 1) p, the first fused sum lies in [2^52, 2^53], where doubles are 1 apart. So
 * the quotient is an integer within 1/2 + 2^-53 |x / p| of x / p. The remainder is then an integer
 * of size at most p / 2 + 2^-53 |x| < 2^53, and the fused operation that forms it is exact. */
static inline lanes lanes_reduce(lanes x, const lanes_moduli *m)
{
    const lanes quotient = LANES_FUSED(x, m->reciprocal, lanes_spread(0x1.8p52)) - 0x1.8p52;
    return LANES_FUSED(-quotient, m->p, x);
}

/* a b = high + low exactly, with |low| <= 2^-53 |a b|. So for |a b| <= 2 p^2 the result has size at
 * most p / 2 + 2^-52 |a b| (1 + 2^-53). With |a b| = c p^2 that is under (1/2 + c/4) p. */
static inline lanes lanes_mul(lanes a, lanes b, const lanes_moduli *m)
{
    const lanes high = a * b;
    return lanes_reduce(high, m) + LANES_FUSED(a, b, -high);
}

static inline lanes lanes_add(lanes a, lanes b, const lanes_moduli *m)
{
    (void)m;
    return a + b;
}

static inline lanes lanes_sub(lanes a, lanes b, const lanes_moduli *m)
{
    (void)m;
    return a - b;
}

static inline void lanes_store(uint64_t *words, lanes x, const lanes_moduli *m)
{
    const lanes rest = lanes_reduce(x, m), offset = lanes_spread(0x1p52);
    const lanes least = rest + (lanes)((lanes_bits)(rest < 0) & (lanes_bits)m->p);
    const lanes_bits bits = (lanes_bits)(least + offset) ^ (lanes_bits)offset;
    memcpy(words, &bits, sizeof bits);
}

static inline lanes lanes_pick(const uint64_t *words, uint64_t mask, lanes set, lanes clear)
{
    const lanes_bits unset = (lanes_bits)((lanes_read(words) & mask) == 0);
    return (lanes)(((lanes_bits)clear & unset) | ((lanes_bits)set & ~unset));
}

/* The high halves go through the mantissa of 2^84, whose last bit is worth 2^32. */
static inline lanes lanes_load_any(const uint64_t *words, const lanes_moduli *m)
{
    const lanes_bits all = lanes_read(words);
    return lanes_reduce(lanes_in_mantissa(all >> 32, 0x1p84), m) +
           lanes_in_mantissa(all & UINT32_MAX, 0x1p52);
}
