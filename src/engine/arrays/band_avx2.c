/* The band kernel for AVX2. */
#include <immintrin.h>

#define KERNEL tc_band_run_avx2
enum { WIDTH = 4 };
#include "engine/arrays/band_body.h"

TC_EXPANDED void interleave(vector *first, vector *second, size_t gap)
{
    const __m256i a = (__m256i)*first, b = (__m256i)*second;
    *first =
        (vector)(gap == 1 ? _mm256_unpacklo_epi64(a, b) : _mm256_permute2x128_si256(a, b, 0x20));
    *second =
        (vector)(gap == 1 ? _mm256_unpackhi_epi64(a, b) : _mm256_permute2x128_si256(a, b, 0x31));
}
