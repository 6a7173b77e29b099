/* Arithmetic modulo four odd numbers p < 2^50 at once, on signed integers held exactly in doubles.
 * It needs rounding to nearest, and is for files built with the AVX2 flags. */
#ifndef TC_ARITH_MODULAR_AVX2_H
#define TC_ARITH_MODULAR_AVX2_H

#include <immintrin.h>
#include <stdint.h>

typedef struct tc_avx2_moduli {
    __m256d p, reciprocal;
} tc_avx2_moduli;

/* Words below 2^52, through the mantissa of 2^52. */
static inline __m256d tc_avx2_from_words(__m256i words)
{
    const __m256d offset = _mm256_set1_pd(0x1p52);
    return _mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(words), offset), offset);
}

/* Integers in [0, 2^52). */
static inline __m256i tc_avx2_to_words(__m256d x)
{
    const __m256d offset = _mm256_set1_pd(0x1p52);
    return _mm256_castpd_si256(_mm256_xor_pd(_mm256_add_pd(x, offset), offset));
}

static inline tc_avx2_moduli tc_avx2_moduli_of(__m256i words)
{
    const __m256d p = tc_avx2_from_words(words);
    return (tc_avx2_moduli){p, _mm256_div_pd(_mm256_set1_pd(1), p)};
}

/* The integer nearest to x times the rounded reciprocal, for |x| <= (2^51 - 1) p: the fused sum
 * lies in [2^52, 2^53], where doubles are 1 apart. It is within 1/2 + 2^-53 |x / p| of x / p. */
static inline __m256d tc_avx2_quotient(__m256d x, const tc_avx2_moduli *m)
{
    const __m256d rounder = _mm256_set1_pd(0x1.8p52);
    return _mm256_sub_pd(_mm256_fmadd_pd(x, m->reciprocal, rounder), rounder);
}

/* For |x| <= 2^53 and p >= 5, a congruent value of size at most p / 2 + 1. */
static inline __m256d tc_avx2_reduce(__m256d x, const tc_avx2_moduli *m)
{
    return _mm256_fnmadd_pd(tc_avx2_quotient(x, m), m->p, x);
}

/* For |a b| <= 2 p^2, a value congruent to a b, of size at most p / 2 + 2^-52 |a b| (1 + 2^-53).
 * With |a b| = c p^2 that is under (1/2 + c/4) p: sizes up to p give under 3p/4, and no product
 * reaches p.
 *
 * a b = high + low exactly, with |low| <= 2^-53 |a b|. high - q p is an integer of size at most
 * p / 2 + 2^-53 |high| < 2^53, so the fused operation that forms it is exact, as is the sum. */
static inline __m256d tc_avx2_mul(__m256d a, __m256d b, const tc_avx2_moduli *m)
{
    const __m256d high = _mm256_mul_pd(a, b), low = _mm256_fmsub_pd(a, b, high);
    return _mm256_add_pd(_mm256_fnmadd_pd(tc_avx2_quotient(high, m), m->p, high), low);
}

/* The residue in [0, p) of an x with |x| < p. */
static inline __m256d tc_avx2_canonical(__m256d x, const tc_avx2_moduli *m)
{
    const __m256d negative = _mm256_cmp_pd(x, _mm256_setzero_pd(), _CMP_LT_OQ);
    return _mm256_add_pd(x, _mm256_and_pd(negative, m->p));
}

#endif
