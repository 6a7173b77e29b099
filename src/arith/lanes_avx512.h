/* The vocabulary of lanes.h on eight doubles, by the operations proved in modular_avx2.h. */
#ifndef TC_ARITH_LANES_AVX512_H
#define TC_ARITH_LANES_AVX512_H

#include <immintrin.h>

#include "arith/lanes.h"

#define LANES 8
#define LANES_NAME(name) name##_avx512

typedef __m512d lanes;
typedef struct lanes_moduli {
    lanes p, reciprocal;
} lanes_moduli;

static inline lanes_moduli lanes_moduli_of(const uint64_t *words)
{
    const lanes p = _mm512_cvtepu64_pd(_mm512_loadu_si512(words));
    return (lanes_moduli){p, _mm512_div_pd(_mm512_set1_pd(1), p)};
}

static inline lanes lanes_small(uint64_t word, const lanes_moduli *m)
{
    (void)m;
    return _mm512_set1_pd((double)(int64_t)word);
}

static inline lanes lanes_load(const uint64_t *words, const lanes_moduli *m)
{
    (void)m;
    return _mm512_cvtepu64_pd(_mm512_loadu_si512(words));
}

static inline lanes lanes_reduce(lanes x, const lanes_moduli *m)
{
    const lanes rounder = _mm512_set1_pd(0x1.8p52);
    const lanes quotient = _mm512_sub_pd(_mm512_fmadd_pd(x, m->reciprocal, rounder), rounder);
    return _mm512_fnmadd_pd(quotient, m->p, x);
}

static inline void lanes_store(uint64_t *words, lanes x, const lanes_moduli *m)
{
    const lanes rest = lanes_reduce(x, m);
    const __mmask8 negative = _mm512_cmp_pd_mask(rest, _mm512_setzero_pd(), _CMP_LT_OQ);
    _mm512_storeu_si512(words, _mm512_cvtpd_epu64(_mm512_mask_add_pd(rest, negative, rest, m->p)));
}

static inline lanes lanes_add(lanes a, lanes b, const lanes_moduli *m)
{
    (void)m;
    return _mm512_add_pd(a, b);
}

static inline lanes lanes_sub(lanes a, lanes b, const lanes_moduli *m)
{
    (void)m;
    return _mm512_sub_pd(a, b);
}

static inline lanes lanes_mul(lanes a, lanes b, const lanes_moduli *m)
{
    const lanes high = _mm512_mul_pd(a, b);
    return _mm512_add_pd(lanes_reduce(high, m), _mm512_fmsub_pd(a, b, high));
}

static inline lanes lanes_pick(const uint64_t *words, uint64_t mask, lanes set, lanes clear)
{
    const __mmask8 chosen =
        _mm512_test_epi64_mask(_mm512_loadu_si512(words), _mm512_set1_epi64((int64_t)mask));
    return _mm512_mask_blend_pd(chosen, clear, set);
}

static inline lanes lanes_spread(double x)
{
    return _mm512_set1_pd(x);
}

static inline lanes lanes_load_any(const uint64_t *words, const lanes_moduli *m)
{
    const __m512i all = _mm512_loadu_si512(words), mask = _mm512_set1_epi64(UINT32_MAX);
    return _mm512_add_pd(lanes_reduce(_mm512_cvtepu64_pd(_mm512_andnot_si512(mask, all)), m),
                         _mm512_cvtepu64_pd(_mm512_and_si512(mask, all)));
}

static inline lanes lanes_reverse(lanes x)
{
    return _mm512_permutexvar_pd(_mm512_set_epi64(0, 1, 2, 3, 4, 5, 6, 7), x);
}

static inline void lanes_transpose(lanes out[LANES], const lanes in[LANES])
{
    lanes pairs[LANES], fours[LANES];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        pairs[i] = _mm512_unpacklo_pd(in[2 * i], in[2 * i + 1]);
        pairs[i + 4] = _mm512_unpackhi_pd(in[2 * i], in[2 * i + 1]);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        fours[i] = _mm512_shuffle_f64x2(pairs[2 * i], pairs[2 * i + 1], 0x88);
        fours[i + 4] = _mm512_shuffle_f64x2(pairs[2 * i], pairs[2 * i + 1], 0xdd);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        out[i] = _mm512_shuffle_f64x2(fours[2 * i], fours[2 * i + 1], 0x88);
        out[i + 4] = _mm512_shuffle_f64x2(fours[2 * i], fours[2 * i + 1], 0xdd);
    }
}

#endif
