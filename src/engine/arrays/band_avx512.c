/* The band kernel for AVX-512. */
#include <immintrin.h>

#define KERNEL tc_band_run_avx512
enum { WIDTH = 8 };
#include "engine/arrays/band_body.h"

/* The last two rounds deal the even quarters to the first vector, and the odd to the second. */
TC_EXPANDED void interleave(vector *first, vector *second, size_t gap)
{
    const __m512i a = (__m512i)*first, b = (__m512i)*second;
    *first = (vector)(gap == 1 ? _mm512_unpacklo_epi64(a, b) : _mm512_shuffle_i64x2(a, b, 0x88));
    *second = (vector)(gap == 1 ? _mm512_unpackhi_epi64(a, b) : _mm512_shuffle_i64x2(a, b, 0xdd));
}
