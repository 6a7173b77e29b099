/* The vocabulary of lanes.h on four doubles. */
#ifndef TC_ARITH_LANES_AVX2_H
#define TC_ARITH_LANES_AVX2_H

#include <immintrin.h>

#define LANES 4
#define LANES_NAME(name) name##_avx2
#define LANES_FUSED _mm256_fmadd_pd

typedef __m256d lanes;

#include "arith/lanes_vector.h"

static inline lanes lanes_reverse(lanes x)
{
    return _mm256_permute4x64_pd(x, 0x1b);
}

static inline void lanes_transpose(lanes out[LANES], const lanes in[LANES])
{
    const lanes even01 = _mm256_unpacklo_pd(in[0], in[1]), odd01 = _mm256_unpackhi_pd(in[0], in[1]);
    const lanes even23 = _mm256_unpacklo_pd(in[2], in[3]), odd23 = _mm256_unpackhi_pd(in[2], in[3]);
    out[0] = _mm256_permute2f128_pd(even01, even23, 0x20);
    out[1] = _mm256_permute2f128_pd(odd01, odd23, 0x20);
    out[2] = _mm256_permute2f128_pd(even01, even23, 0x31);
    out[3] = _mm256_permute2f128_pd(odd01, odd23, 0x31);
}

#endif
