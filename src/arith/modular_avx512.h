/* Montgomery arithmetic modulo eight odd numbers p < 2^50 at once, by AVX-512 IFMA. The form of x
 * is congruent to x 2^52, and may be any value below 2^52, which is over 4p. For files built with
 * the AVX-512 flags. */
#ifndef TC_ARITH_MODULAR_AVX512_H
#define TC_ARITH_MODULAR_AVX512_H

#include <immintrin.h>
#include <stdint.h>

typedef struct tc_avx512_moduli {
    __m512i p;
    __m512i inverse; /* of p, modulo 2^52 */
    __m512i one;     /* the form of 1, below p */
    __m512i square;  /* the form of 2^52, below p */
} tc_avx512_moduli;

/* The low and high 52 bits of the product of the arguments' low 52 bits. */
static inline __m512i tc_avx512_low(__m512i a, __m512i b)
{
    return _mm512_madd52lo_epu64(_mm512_setzero_si512(), a, b);
}

static inline __m512i tc_avx512_high(__m512i a, __m512i b)
{
    return _mm512_madd52hi_epu64(_mm512_setzero_si512(), a, b);
}

/* Takes x < 2 bound to below the bound: a difference that wraps round loses the comparison. */
static inline __m512i tc_avx512_fold(__m512i x, __m512i bound)
{
    return _mm512_min_epu64(x, _mm512_sub_epi64(x, bound));
}

/* Congruent to a b / 2^52 + c, and in (c - p, c + a b / 2^52], for a, b < 2^52 and c >= p. The
 * multiple of p that is subtracted has the low half of a b, so the high halves differ exactly. */
static inline __m512i tc_avx512_mul_add(__m512i a, __m512i b, __m512i c, const tc_avx512_moduli *m)
{
    const __m512i multiplier = tc_avx512_low(tc_avx512_low(a, b), m->inverse);
    return _mm512_sub_epi64(_mm512_madd52hi_epu64(c, a, b), tc_avx512_high(multiplier, m->p));
}

/* In (0, p + a b / 2^52]: below 2p when a b <= 4 p^2, as when both are below 2p. */
static inline __m512i tc_avx512_mul(__m512i a, __m512i b, const tc_avx512_moduli *m)
{
    return tc_avx512_mul_add(a, b, m->p, m);
}

/* The form, below 2p, of an x < 2^52. */
static inline __m512i tc_avx512_enter(__m512i x, const tc_avx512_moduli *m)
{
    return tc_avx512_mul(x, m->square, m);
}

/* The residue in [0, p) that a form stands for. */
static inline __m512i tc_avx512_leave(__m512i form, const tc_avx512_moduli *m)
{
    return tc_avx512_fold(tc_avx512_mul(form, _mm512_set1_epi64(1), m), m->p);
}

/* x y modulo p, in [0, p), for p >= 3 and integers x, y with x y / p < 2^52 that doubles hold, y a
 * power of 2. The rounded quotient is within 1 of the true one, so the remainder is exact. */
static inline __m512d tc_avx512_shift_mod(__m512d x, double y, __m512d p)
{
    const __m512d wide = _mm512_mul_pd(x, _mm512_set1_pd(y));
    const __m512d quotient = _mm512_roundscale_pd(_mm512_div_pd(wide, p), _MM_FROUND_TO_NEG_INF);
    const __m512d rest = _mm512_fnmadd_pd(quotient, p, wide);
    return _mm512_mask_add_pd(rest, _mm512_cmp_pd_mask(rest, _mm512_setzero_pd(), _CMP_LT_OQ), rest,
                              p);
}

static inline tc_avx512_moduli tc_avx512_moduli_of(__m512i p)
{
    /* The start has 5 right bits, and each step doubles them. */
    const __m512i two = _mm512_set1_epi64(2);
    __m512i inverse = _mm512_xor_si512(_mm512_add_epi64(p, _mm512_add_epi64(p, p)), two);
    for (int i = 0; i < 4; i++)
        inverse = tc_avx512_low(inverse, _mm512_sub_epi64(two, tc_avx512_low(p, inverse)));
    const __m512d real = _mm512_cvtepu64_pd(p);
    const __m512d one = tc_avx512_shift_mod(_mm512_set1_pd(1), 0x1p52, real);
    const __m512d square = tc_avx512_shift_mod(one, 0x1p52, real);
    return (tc_avx512_moduli){p, inverse, _mm512_cvtpd_epu64(one), _mm512_cvtpd_epu64(square)};
}

#endif
