/* The leaf kernel on AVX-512. A gather permutes one vector: a wider window would need fewer of
 * them, but costs more in loads. */
#include <immintrin.h>

#define KERNEL tc_indexed_kernel_avx512
enum { VECTOR_BYTES = 64, WINDOW_BYTES = 64 };
#include "engine/indexed/sweep/kernel_body.h"

TC_EXPANDED vector pick(const char *window, const uint8_t *picks, tc_word_kind kind)
{
    const __m512i words = (__m512i)load(window);
    if (kind == TC_RESIDUES_16) {
        const __m256i bytes = _mm256_loadu_si256((const void *)picks);
        return (vector)_mm512_maskz_permutexvar_epi16(_mm256_movepi8_mask(bytes),
                                                      _mm512_cvtepu8_epi16(bytes), words);
    }
    if (kind == TC_RESIDUES_32) {
        const __m128i bytes = _mm_loadu_si128((const void *)picks);
        return (vector)_mm512_maskz_permutexvar_epi32(_mm_movepi8_mask(bytes),
                                                      _mm512_cvtepu8_epi32(bytes), words);
    }
    const __m128i bytes = _mm_loadl_epi64((const void *)picks);
    return (vector)_mm512_maskz_permutexvar_epi64((__mmask8)_mm_movepi8_mask(bytes),
                                                  _mm512_cvtepu8_epi64(bytes), words);
}

TC_EXPANDED vector reduce(vector sum, vector modulus, tc_word_kind kind)
{
    if (kind == TC_RESIDUES_16)
        return (vector)_mm512_min_epu16((__m512i)sum, (__m512i)((vector16)sum - (vector16)modulus));
    if (kind == TC_RESIDUES_32)
        return (vector)_mm512_min_epu32((__m512i)sum, (__m512i)((vector32)sum - (vector32)modulus));
    return (vector)_mm512_min_epu64((__m512i)sum, (__m512i)(sum - modulus));
}
