/* The band kernel for AVX-512. */
#include "engine/arrays/masks/masks.h"

#include <immintrin.h>

enum { WIDTH = 8 };
typedef uint64_t vector __attribute__((vector_size(64)));

static inline vector add_modulo(vector a, vector b, vector modulus)
{
    const vector sum = a + b;
    return (vector)_mm512_min_epu64((__m512i)sum, (__m512i)(sum - modulus));
}

/* Deals the quarters of two vectors: the even ones to the first, the odd ones to the second. */
static inline void deal_quarters(vector *first, vector *second)
{
    const __m512i a = (__m512i)*first, b = (__m512i)*second;
    *first = (vector)_mm512_shuffle_i64x2(a, b, 0x88);
    *second = (vector)_mm512_shuffle_i64x2(a, b, 0xdd);
}

static inline void interleave_words(vector *first, vector *second)
{
    const __m512i a = (__m512i)*first, b = (__m512i)*second;
    *first = (vector)_mm512_unpacklo_epi64(a, b);
    *second = (vector)_mm512_unpackhi_epi64(a, b);
}

static inline __attribute__((always_inline)) void transpose(vector square[WIDTH])
{
    interleave_words(square + 0, square + 1);
    interleave_words(square + 2, square + 3);
    interleave_words(square + 4, square + 5);
    interleave_words(square + 6, square + 7);
    deal_quarters(square + 0, square + 2);
    deal_quarters(square + 1, square + 3);
    deal_quarters(square + 4, square + 6);
    deal_quarters(square + 5, square + 7);
    deal_quarters(square + 0, square + 4);
    deal_quarters(square + 1, square + 5);
    deal_quarters(square + 2, square + 6);
    deal_quarters(square + 3, square + 7);
}

#include "engine/arrays/masks/band_body.h"

bool tc_band_run_avx512(const tc_band *band)
{
    return run_band(band);
}
