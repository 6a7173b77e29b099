/* The band kernel for AVX2. */
#include "engine/arrays/masks/masks.h"

#include <immintrin.h>

enum { WIDTH = 4 };
typedef uint64_t vector __attribute__((vector_size(32)));

/* The modulus is at most 2^63, so the top bit of the excess is its sign. */
static inline vector add_modulo(vector a, vector b, vector modulus)
{
    const vector sum = a + b, excess = sum - modulus;
    return (vector)_mm256_blendv_pd((__m256d)excess, (__m256d)sum, (__m256d)excess);
}

static inline void transpose(vector square[WIDTH])
{
    const __m256i even_top = _mm256_unpacklo_epi64((__m256i)square[0], (__m256i)square[1]);
    const __m256i odd_top = _mm256_unpackhi_epi64((__m256i)square[0], (__m256i)square[1]);
    const __m256i even_bottom = _mm256_unpacklo_epi64((__m256i)square[2], (__m256i)square[3]);
    const __m256i odd_bottom = _mm256_unpackhi_epi64((__m256i)square[2], (__m256i)square[3]);
    square[0] = (vector)_mm256_permute2x128_si256(even_top, even_bottom, 0x20);
    square[1] = (vector)_mm256_permute2x128_si256(odd_top, odd_bottom, 0x20);
    square[2] = (vector)_mm256_permute2x128_si256(even_top, even_bottom, 0x31);
    square[3] = (vector)_mm256_permute2x128_si256(odd_top, odd_bottom, 0x31);
}

#include "engine/arrays/masks/band_body.h"

bool tc_band_run_avx2(const tc_band *band)
{
    return run_band(band);
}
