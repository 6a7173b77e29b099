/* The leaf kernel on AVX2. A gather is a permutation of one vector. */
#include <immintrin.h>

#define KERNEL tc_indexed_kernel_avx2
enum { VECTOR_BYTES = 32, WINDOW_BYTES = 32 };
#include "engine/indexed/sweep/kernel_body.h"

/* Bytes can be shuffled only within half a vector, so each half of the window is tried. */
TC_EXPANDED vector pick_shorts(const char *window, const uint8_t *picks)
{
    const __m256i lanes = _mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)picks));
    const __m256i bytes = (__m256i)(((vector16)lanes & 15) * 0x0202 + 0x0100);
    const __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)window));
    const __m256i high = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(window + 16)));
    const __m256i words =
        _mm256_blendv_epi8(_mm256_shuffle_epi8(low, bytes), _mm256_shuffle_epi8(high, bytes),
                           _mm256_slli_epi16(bytes, 3));
    return (vector)(words & _mm256_srai_epi16(lanes, 15));
}

TC_EXPANDED vector pick(const char *window, const uint8_t *picks, tc_word_kind kind)
{
    if (kind == TC_RESIDUES_16)
        return pick_shorts(window, picks);
    __m128i bytes =
        kind == TC_RESIDUES_32 ? _mm_loadl_epi64((const void *)picks) : _mm_loadu_si32(picks);
    if (kind != TC_RESIDUES_32)
        bytes = _mm_unpacklo_epi8(bytes, bytes);
    vector32 lanes = (vector32)_mm256_cvtepi8_epi32(bytes);
    if (kind != TC_RESIDUES_32)
        lanes += lanes + (vector32){0, 1, 0, 1, 0, 1, 0, 1};
    return (vector)(_mm256_permutevar8x32_epi32((__m256i)load(window), (__m256i)lanes) &
                    _mm256_srai_epi32((__m256i)lanes, 31));
}

TC_EXPANDED vector reduce(vector sum, vector modulus, tc_word_kind kind)
{
    const __m256i a = (__m256i)sum, m = (__m256i)modulus;
    if (kind == TC_RESIDUES_16)
        return (vector)_mm256_min_epu16(a, _mm256_sub_epi16(a, m));
    if (kind == TC_RESIDUES_32)
        return (vector)_mm256_min_epu32(a, _mm256_sub_epi32(a, m));
    const __m256d less = (__m256d)(sum - modulus);
    return (vector)_mm256_blendv_pd(less, (__m256d)sum, less);
}
