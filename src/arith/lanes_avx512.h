/* The vocabulary of lanes.h on eight doubles. */
#ifndef TC_ARITH_LANES_AVX512_H
#define TC_ARITH_LANES_AVX512_H

#include <immintrin.h>

#define LANES 8
#define LANES_NAME(name) name##_avx512
#define LANES_FUSED _mm512_fmadd_pd

typedef __m512d lanes;

#include "arith/lanes_vector.h"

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
