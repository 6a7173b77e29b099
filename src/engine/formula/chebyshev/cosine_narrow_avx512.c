/* The narrow cosine ring, by AVX-512. Its ladder keeps small elements in registers, and shifts them
 * by permutations. */
#include <immintrin.h>

#include "engine/formula/chebyshev/cosine.h"

static void climb_by_size(tc_narrow_state *narrow, double *const u[2], uint64_t k);

#define LANES 8
#define MULTIPLY_ADD(a, b, c) _mm512_fmadd_pd(a, b, c)
#define REVERSE(x) _mm512_permutexvar_pd(_mm512_set_epi64(0, 1, 2, 3, 4, 5, 6, 7), x)
#define METHODS tc_narrow_avx512
#define CLIMB climb_by_size
#include "engine/formula/chebyshev/cosine_narrow_kernel.h"

#define SPECIALISED static inline __attribute__((always_inline))

enum { MOST_VECTORS = TC_NARROW_HELD_VECTORS, MOST_PLACES = MOST_VECTORS * LANES };

/* Lanes past c(h) hold small integers that no result depends on. */
typedef struct held {
    lanes part[MOST_VECTORS];
} held;

/* Sets place[i] to where c(i) is held, for -MOST_PLACES <= i < 2 MOST_PLACES. */
static void find_places(int64_t *place, uint32_t order)
{
    __m512i i = _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0);
    const __m512i period = _mm512_set1_epi64(order), step = _mm512_set1_epi64(LANES % order);
    for (uint32_t passed = order; passed < LANES; passed += order)
        i = _mm512_min_epu64(i, i - period);
    for (int at = 0; at < 2 * MOST_PLACES; at += LANES) {
        const __m512i folded = _mm512_min_epu64(i, period - i);
        _mm512_storeu_si512(place + at, folded);
        if (at < MOST_PLACES)
            store((double *)place - at - (LANES - 1), REVERSE(_mm512_castsi512_pd(folded)));
        i = _mm512_min_epu64(i + step, i + step - period);
    }
}

/* A vector of the coefficients at consecutive entries of `place`. */
SPECIALISED lanes pick(const held *x, const int64_t *place, unsigned vectors)
{
    const __m512i index = _mm512_loadu_si512(place);
    if (vectors == 1)
        return _mm512_permutexvar_pd(index, x->part[0]);
    const lanes early = _mm512_permutex2var_pd(x->part[0], index, x->part[1]);
    if (vectors == 2)
        return early;
    const __mmask8 late = _mm512_test_epi64_mask(index, _mm512_set1_epi64((int64_t)2 * LANES));
    return _mm512_mask_permutexvar_pd(early, late, index, x->part[2]);
}

/* As find_trace() in climb(). `odd` has all its bits alike. Unreduced, the trace is at most 9 times
 * a coefficient; up to M = 2^30, a sum of 47 products with it stays under 424 * 2^44 < 2^53. */
SPECIALISED held trace_of(const tc_narrow_state *narrow, const held u[2], __mmask8 odd, lanes sign,
                          const int64_t *place, unsigned vectors)
{
    held a, trace;
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        a.part[v] = _mm512_mask_blend_pd(odd, u[0].part[v], u[1].part[v]);
    UNROLLED
    for (size_t v = 0; v < vectors; v++) {
        const int64_t *at = place + v * LANES;
        const lanes b = _mm512_mask_blend_pd(odd, u[1].part[v], u[0].part[v]);
        const lanes beside = pick(&a, at - 1, vectors) + pick(&a, at + 1, vectors);
        const lanes rest = MULTIPLY_ADD(a.part[v], sign * narrow->ring.centre, b * (sign * -2.0));
        trace.part[v] = MULTIPLY_ADD(beside, sign * narrow->ring.sign, rest);
    }
    if (narrow->modulus <= 0x1p30)
        return trace;
    UNROLLED
    for (size_t v = 0; v < vectors; v++)
        trace.part[v] = reduce(narrow, trace.part[v]);
    return trace;
}

/* Congruent to high + low, where `high` is a multiple of 2^16 that may pass 2^53. The quotient is
 * under 2^38 and is off by at most 1/2 + 2^-13, so the result has size at most M (1/2 + 2^-13), and
 * the fused difference is an integer under 2^53. */
static inline lanes reduce_halves(const tc_narrow_state *narrow, lanes high, lanes low)
{
    const lanes quotient = round_product(high + low, narrow->reciprocal);
    return MULTIPLY_ADD(quotient, spread(-narrow->modulus), high) + low;
}

/* As multiply(), but the high half keeps its factor 2^16. Orders here are under 48, which leaves
 * room for the larger results of reduce_halves(). */
SPECIALISED void multiply_held(const tc_narrow_state *narrow, held u[2], const held *factor,
                               const held *weight, const int64_t *place, unsigned vectors)
{
    cut_factors cut;
    /* With three vectors a pick takes two permutations, and loads are cheaper. */
    _Alignas(64) double periodic[3 * MOST_PLACES];
    const size_t laid_out = vectors == 3 ? 3 * MOST_PLACES : 0;
    UNROLLED
    for (size_t at = 0; at < laid_out; at += LANES)
        store(periodic + at, pick(factor, place - MOST_PLACES + at, vectors));
    lanes highs[2 * MOST_VECTORS], lows[2 * MOST_VECTORS];
    UNROLLED
    for (size_t j = 0; j < 2 * (size_t)vectors; j++) {
        const lanes whole = u[j % 2].part[j / 2], top = whole + 0x1.8p68 - 0x1.8p68;
        store(cut.high[j % 2] + j / 2 * LANES, top * weight->part[j / 2]);
        store(cut.low[j % 2] + j / 2 * LANES, (whole - top) * weight->part[j / 2]);
    }
    UNROLLED
    for (size_t j = 0; j < 2 * (size_t)vectors; j++) {
        highs[j] = factor->part[j / 2] * cut.high[j % 2][0];
        lows[j] = factor->part[j / 2] * cut.low[j % 2][0];
    }
    for (size_t i = 1; i <= narrow->ring.order / 2; i++) {
        UNROLLED
        for (size_t j = 0; j < 2 * (size_t)vectors; j++) {
            const int64_t *at = place + j / 2 * LANES;
            const double *centre = periodic + MOST_PLACES + j / 2 * LANES;
            const lanes pair = vectors == 3
                                   ? load(centre - i) + load(centre + i)
                                   : pick(factor, at - i, vectors) + pick(factor, at + i, vectors);
            highs[j] = MULTIPLY_ADD(pair, spread(cut.high[j % 2][i]), highs[j]);
            lows[j] = MULTIPLY_ADD(pair, spread(cut.low[j % 2][i]), lows[j]);
        }
    }
    UNROLLED
    for (size_t j = 0; j < 2 * (size_t)vectors; j++)
        u[j % 2].part[j / 2] = reduce_halves(narrow, highs[j], lows[j]);
}

SPECIALISED void climb_held(const tc_narrow_state *narrow, double *const pair[2], uint64_t k,
                            unsigned vectors)
{
    const uint32_t order = narrow->ring.order;
    _Alignas(64) int64_t room[3 * MOST_PLACES];
    int64_t *place = room + MOST_PLACES;
    find_places(place, order);
    const uint32_t middle = order % 2 ? 0 : 1U << order / 2; /* as a mask of places */
    held u[2], weight;
    UNROLLED
    for (size_t v = 0; v < vectors; v++) {
        u[0].part[v] = load(pair[0] + v * LANES);
        u[1].part[v] = load(pair[1] + v * LANES);
        weight.part[v] =
            _mm512_mask_blend_pd((__mmask8)(middle >> v * LANES), spread(1), spread(0.5));
    }
    for (int bit = 63 - __builtin_clzll(k); bit >= 0; bit--) {
        const __mmask8 odd = (__mmask8)(0 - (k >> bit & 1));
        const lanes sign = _mm512_mask_blend_pd(odd, spread(-1), spread(1));
        const held trace = trace_of(narrow, u, odd, sign, place, vectors);
        multiply_held(narrow, u, &trace, &weight, place, vectors);
        u[0].part[0] = _mm512_mask_add_pd(u[0].part[0], odd & 1, u[0].part[0], sign);
        u[1].part[0] = _mm512_mask_add_pd(u[1].part[0], ~odd & 1, u[1].part[0], sign);
    }
    UNROLLED
    for (size_t j = 0; j < 2 * (size_t)vectors; j++)
        store(pair[j % 2] + j / 2 * LANES, u[j % 2].part[j / 2]);
}

static void climb_by_size(tc_narrow_state *narrow, double *const u[2], uint64_t k)
{
    const uint32_t vectors = narrow->ring.order / 2 / LANES + 1;
    if (vectors == 1)
        climb_held(narrow, u, k, 1);
    else if (vectors == 2)
        climb_held(narrow, u, k, 2);
    else if (vectors == 3)
        climb_held(narrow, u, k, 3);
    else
        climb(narrow, u, k);
}
