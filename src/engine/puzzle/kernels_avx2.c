/* The search's inner loops, with AVX2. */
#include <immintrin.h>
#include <stdint.h>

/* A table gives the bits of each half of a byte. */
static inline size_t count_common(const uint64_t *one, const uint64_t *other, size_t length)
{
    const __m256i half = _mm256_set1_epi8(15), zero = _mm256_setzero_si256();
    const __m256i table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i counts = zero;
    for (size_t i = 0; i < length; i += 4) {
        const __m256i both = _mm256_loadu_si256((const void *)(one + i)) &
                             _mm256_loadu_si256((const void *)(other + i));
        const __m256i low = _mm256_shuffle_epi8(table, both & half);
        const __m256i high = _mm256_shuffle_epi8(table, _mm256_srli_epi16(both, 4) & half);
        counts += _mm256_sad_epu8(low + high, zero);
    }
    const __m128i pairs = _mm256_castsi256_si128(counts) + _mm256_extracti128_si256(counts, 1);
    return (size_t)(pairs[0] + pairs[1]);
}

#define KERNELS tc_search_kernels_avx2
#include "engine/puzzle/kernels_body.h"
