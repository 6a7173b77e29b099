/* Chebyshev polynomials at many points, and the product of their values, modulo a vector of primes
 * below 2^49. It is in the vocabulary of arith/lanes.h, and sizes are in units of the prime. */
#ifndef TC_ENGINE_FORMULA_LADDER_KERNEL_H
#define TC_ENGINE_FORMULA_LADDER_KERNEL_H

#include "engine/formula/formula.h"

/* A ladder runs on a block of points, and a product in strands, to hide latency. */
enum { BLOCK = 32, STRANDS = 8 };

/* P(a), -P(a - b) and V(b), where b is a power of 2 and a < b. */
typedef struct rung {
    lanes upper, lower, step;
} rung;

/* Doubles b by P(k + b) + P(k - b) = V(b) P(k), adding b to a if `rises`. The step keeps size 0.54,
 * so a term of size x becomes at most 1/2 + 1.068 x: from 1/2, eight rungs reach only 6.1. */
static inline void climb(rung *restrict rungs, size_t count, bool rises,
                         const lanes_moduli *restrict m)
{
    const lanes two = lanes_small(2, m);
    for (rung *r = rungs; r < rungs + count; r++) {
        const lanes step = r->step, square = lanes_mul(step, step, m);
        if (rises)
            r->upper = lanes_add(lanes_mul(r->upper, step, m), r->lower, m);
        else
            r->lower = lanes_add(lanes_mul(r->lower, step, m), r->upper, m);
        r->step = lanes_sub(square, two, m);
    }
}

/* The polynomial's values at up to BLOCK points y. Both have size 1/2. */
TC_EXPANDED void evaluate(lanes *restrict values, const lanes *restrict y, size_t count,
                          tc_chebyshev polynomial, const lanes_moduli *restrict m)
{
    const lanes zero = lanes_small(0, m), one = lanes_small(1, m);
    const lanes lowers[] = {[TC_CHEBYSHEV_SECOND] = zero,
                            [TC_CHEBYSHEV_THIRD] = lanes_sub(zero, one, m),
                            [TC_CHEBYSHEV_FOURTH] = one};
    rung rungs[BLOCK];
    for (size_t i = 0; i < count; i++)
        if (polynomial.kind == TC_CHEBYSHEV_FIRST)
            rungs[i] = (rung){lanes_small(2, m), lanes_sub(zero, y[i], m), y[i]};
        else
            rungs[i] = (rung){one, lowers[polynomial.kind], y[i]};
    for (uint64_t index = polynomial.degree, climbed = 1; index > 1; index >>= 1, climbed++) {
        if (index & 1)
            climb(rungs, count, true, m);
        else
            climb(rungs, count, false, m);
        if (climbed % 8 == 0 && index > 3)
            for (rung *r = rungs; r < rungs + count; r++)
                r->upper = lanes_reduce(r->upper, m), r->lower = lanes_reduce(r->lower, m);
    }
    /* After eight rungs, this last half rung reaches 7.1. */
    for (size_t i = 0; i < count; i++) {
        const lanes last =
            lanes_add(lanes_mul(rungs[i].upper, rungs[i].step, m), rungs[i].lower, m);
        values[i] = polynomial.degree ? lanes_reduce(last, m) : rungs[i].upper;
    }
}

/* Factor i is values[i], plus or minus shifts[places[units[i]]] unless `sign` is 0. */
typedef struct factors {
    const lanes *values, *shifts;
    const uint32_t *units;
    const int32_t *places;
} factors;

static inline lanes factor_at(const factors *from, size_t i, int sign, const lanes_moduli *m)
{
    if (sign == 0)
        return from->values[i];
    const lanes shift = from->shifts[from->places[from->units[i]]];
    return sign > 0 ? lanes_add(from->values[i], shift, m) : lanes_sub(from->values[i], shift, m);
}

/* Factors of size 1.6 give products of size 1/2 + 1.6^2 / 8 < 1. */
TC_EXPANDED lanes product_of(const factors *from, size_t count, int sign, const lanes_moduli *m)
{
    lanes strands[STRANDS];
    TC_UNROLLED
    for (size_t s = 0; s < STRANDS; s++)
        strands[s] = s < count ? factor_at(from, s, sign, m) : lanes_small(1, m);
    for (size_t i = STRANDS; i < count; i += STRANDS) {
        TC_UNROLLED
        for (size_t s = 0; s < STRANDS; s++)
            if (i + s < count)
                strands[s] = lanes_mul(strands[s], factor_at(from, i + s, sign, m), m);
    }
    TC_UNROLLED
    for (size_t s = STRANDS - 1; s > 0; s--)
        strands[(s - 1) / 2] = lanes_mul(strands[(s - 1) / 2], strands[s], m);
    return strands[0];
}

/* Writes a value of each of the first `live` primes, `width` words apart. */
static void store_column(uint64_t *out, size_t width, size_t live, lanes value,
                         const lanes_moduli *m)
{
    uint64_t residues[LANES];
    lanes_store(residues, value, m);
    for (size_t lane = 0; lane < LANES && lane < live; lane++)
        out[lane * width] = residues[lane];
}

#endif
