/* Stands in for <immintrin.h>, and does the AVX-512 intrinsics lane by lane, so that their kernels
 * can be tested on any processor with AVX2. system/avx512.sh builds with it.
 *
 * To add an intrinsic, give the value of its lane i, and then its real name. Until then the
 * compiler names it in a "target specific option mismatch". */
#ifndef TESTS_EMULATED_IMMINTRIN_H
#define TESTS_EMULATED_IMMINTRIN_H

#include_next <immintrin.h>

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Defines emulated_NAME, which takes the parameters and gives a vector whose lane i is `value`. */
#define EMULATE(type, name, parameters, value)                                                     \
    static inline type emulated_##name parameters                                                  \
    {                                                                                              \
        type lanes = {0};                                                                          \
        for (unsigned i = 0; i < 8; i++)                                                           \
            lanes[i] = (value);                                                                    \
        return lanes;                                                                              \
    }

/* Likewise for a mask, whose bit i is `truth`. */
#define EMULATE_MASK(name, parameters, truth)                                                      \
    static inline __mmask8 emulated_##name parameters                                              \
    {                                                                                              \
        unsigned mask = 0;                                                                         \
        for (unsigned i = 0; i < 8; i++)                                                           \
            mask |= (unsigned)(truth) << i;                                                        \
        return (__mmask8)mask;                                                                     \
    }

/* Lane i of a vector of integers, without its sign; and bit i of the mask k. */
#define LANE(vector) ((uint64_t)(vector)[i])
#define CHOSEN (k >> i & 1)

/* IFMA multiplies the low 52 bits of each lane, and adds the low or the high half. */
static inline uint64_t emulated_product(uint64_t a, uint64_t b, unsigned shift)
{
    const uint64_t low = ((uint64_t)1 << 52) - 1;
    return (uint64_t)((unsigned __int128)(a & low) * (b & low) >> shift) & low;
}

/* All ones stand for a value that does not fit. */
static inline uint64_t emulated_to_word(double whole)
{
    return whole >= 0 && whole < 0x1p64 ? (uint64_t)whole : UINT64_MAX;
}

static inline double emulated_round(double x, int mode)
{
    double (*const roundings[])(double) = {nearbyint, floor, ceil, trunc};
    if (mode >> 4)
        abort(); /* No kernel keeps bits of the fraction. */
    return roundings[mode & _MM_FROUND_CUR_DIRECTION ? 0 : mode & 3](x);
}

static inline int emulated_compare(double a, double b, int predicate)
{
    switch (predicate) {
    case _CMP_EQ_OQ:
        return a == b;
    case _CMP_NEQ_UQ:
        return a != b;
    case _CMP_LT_OQ:
        return a < b;
    case _CMP_LE_OQ:
        return a <= b;
    case _CMP_GT_OQ:
        return a > b;
    case _CMP_GE_OQ:
        return a >= b;
    default:
        abort();
    }
}

static inline uint64_t emulated_load(const void *memory, unsigned lane)
{
    uint64_t word;
    memcpy(&word, (const char *)memory + 8 * lane, 8);
    return word;
}

static inline void emulated_mask_storeu_epi64(void *memory, __mmask8 k, __m512i a)
{
    for (unsigned i = 0; i < 8; i++)
        if (CHOSEN)
            memcpy((char *)memory + 8 * i, &(uint64_t){LANE(a)}, 8);
}

/* Lanes of `bytes` each. Every lane of the result is made by copying its bytes. */
static inline __m512i emulated_permute(uint64_t k, __m512i places, __m512i a, size_t bytes)
{
    __m512i lanes = {0};
    for (size_t i = 0; i < 64 / bytes; i++) {
        const size_t place = ((const uint8_t *)&places)[i * bytes] % (64 / bytes);
        if (CHOSEN)
            memcpy((char *)&lanes + i * bytes, (const char *)&a + place * bytes, bytes);
    }
    return lanes;
}

static inline __m512i emulated_widen(__m256i narrow, size_t bytes)
{
    __m512i lanes = {0};
    for (size_t i = 0; i < 64 / bytes; i++)
        ((uint8_t *)&lanes)[i * bytes] = ((const uint8_t *)&narrow)[i];
    return lanes;
}

static inline __m512i emulated_min(__m512i a, __m512i b, size_t bytes)
{
    for (size_t at = 0; at < 64; at += bytes) {
        uint64_t x = 0, y = 0;
        memcpy(&x, (char *)&a + at, bytes);
        memcpy(&y, (char *)&b + at, bytes);
        memcpy((char *)&a + at, x < y ? &x : &y, bytes);
    }
    return a;
}

static inline void emulated_mask_storeu_epi8(void *memory, uint64_t k, __m512i a)
{
    for (unsigned i = 0; i < 64; i++)
        if (CHOSEN)
            ((char *)memory)[i] = ((const char *)&a)[i];
}

/* clang-format off */
#define _mm512_maskz_permutexvar_epi16(k, places, a) emulated_permute(k, places, a, 2)
#define _mm512_maskz_permutexvar_epi32(k, places, a) emulated_permute(k, places, a, 4)
#define _mm512_maskz_permutexvar_epi64(k, places, a) emulated_permute(k, places, a, 8)
#define _mm512_cvtepu8_epi16(a) emulated_widen(a, 2)
#define _mm512_cvtepu8_epi32(a) emulated_widen(_mm256_castsi128_si256(a), 4)
#define _mm512_cvtepu8_epi64(a) emulated_widen(_mm256_castsi128_si256(a), 8)
#define _mm512_min_epu16(a, b) emulated_min(a, b, 2)
#define _mm512_min_epu32(a, b) emulated_min(a, b, 4)
#define _mm256_movepi8_mask(a) ((__mmask32)_mm256_movemask_epi8(a))
#define _mm_movepi8_mask(a) ((__mmask16)_mm_movemask_epi8(a))
#define _mm512_mask_storeu_epi8 emulated_mask_storeu_epi8
#define _mm512_mask_storeu_epi64 emulated_mask_storeu_epi64
#define _mm512_storeu_si512(memory, a) emulated_mask_storeu_epi64(memory, 0xff, a)
#define _mm512_storeu_pd(memory, a) _mm512_storeu_si512(memory, (__m512i)(a))
#define _mm512_loadu_si512(memory) emulated_maskz_loadu_epi64(0xff, memory)
#define _mm512_loadu_pd(memory) ((__m512d)_mm512_loadu_si512(memory))
#define _mm512_castsi512_pd(a) ((__m512d)(a))
#define _mm512_castpd_si512(a) ((__m512i)(a))
#define _mm512_set_epi64(h, g, f, e, d, c, b, a) ((__m512i){a, b, c, d, e, f, g, h})

EMULATE(__m512i, add_epi64, (__m512i a, __m512i b), LANE(a) + LANE(b))
#define _mm512_add_epi64 emulated_add_epi64
EMULATE(__m512i, sub_epi64, (__m512i a, __m512i b), LANE(a) - LANE(b))
#define _mm512_sub_epi64 emulated_sub_epi64
EMULATE(__m512i, mullo_epi64, (__m512i a, __m512i b), LANE(a) * LANE(b))
#define _mm512_mullo_epi64 emulated_mullo_epi64
EMULATE(__m512i, mul_epu32, (__m512i a, __m512i b),
        (LANE(a) & UINT32_MAX) * (LANE(b) & UINT32_MAX))
#define _mm512_mul_epu32 emulated_mul_epu32
EMULATE(__m512i, and_si512, (__m512i a, __m512i b), LANE(a) & LANE(b))
#define _mm512_and_si512 emulated_and_si512
EMULATE(__m512i, andnot_si512, (__m512i a, __m512i b), ~LANE(a) & LANE(b))
#define _mm512_andnot_si512 emulated_andnot_si512
EMULATE(__m512i, or_si512, (__m512i a, __m512i b), LANE(a) | LANE(b))
#define _mm512_or_si512 emulated_or_si512
EMULATE(__m512i, xor_si512, (__m512i a, __m512i b), LANE(a) ^ LANE(b))
#define _mm512_xor_si512 emulated_xor_si512
EMULATE(__m512i, min_epu64, (__m512i a, __m512i b), LANE(a) < LANE(b) ? LANE(a) : LANE(b))
#define _mm512_min_epu64 emulated_min_epu64
EMULATE(__m512i, max_epu64, (__m512i a, __m512i b), LANE(a) > LANE(b) ? LANE(a) : LANE(b))
#define _mm512_max_epu64 emulated_max_epu64
EMULATE(__m512i, sllv_epi64, (__m512i a, __m512i b), LANE(b) < 64 ? LANE(a) << LANE(b) : 0)
#define _mm512_sllv_epi64 emulated_sllv_epi64
EMULATE(__m512i, srlv_epi64, (__m512i a, __m512i b), LANE(b) < 64 ? LANE(a) >> LANE(b) : 0)
#define _mm512_srlv_epi64 emulated_srlv_epi64
EMULATE(__m512i, unpacklo_epi64, (__m512i a, __m512i b), (i & 1 ? b : a)[i & 6])
#define _mm512_unpacklo_epi64 emulated_unpacklo_epi64
EMULATE(__m512i, unpackhi_epi64, (__m512i a, __m512i b), (i & 1 ? b : a)[i | 1])
#define _mm512_unpackhi_epi64 emulated_unpackhi_epi64
EMULATE(__m512i, permutexvar_epi64, (__m512i a, __m512i b), b[LANE(a) & 7])
#define _mm512_permutexvar_epi64 emulated_permutexvar_epi64
EMULATE(__m512i, slli_epi64, (__m512i a, unsigned n), n < 64 ? LANE(a) << n : 0)
#define _mm512_slli_epi64 emulated_slli_epi64
EMULATE(__m512i, srli_epi64, (__m512i a, unsigned n), n < 64 ? LANE(a) >> n : 0)
#define _mm512_srli_epi64 emulated_srli_epi64
EMULATE(__m512i, srai_epi64, (__m512i a, unsigned n), a[i] >> (n < 64 ? n : 63))
#define _mm512_srai_epi64 emulated_srai_epi64
EMULATE(__m512i, setzero_si512, (void), 0)
#define _mm512_setzero_si512 emulated_setzero_si512
EMULATE(__m512i, set1_epi64, (long long n), n)
#define _mm512_set1_epi64 emulated_set1_epi64
EMULATE(__m512i, maskz_loadu_epi64, (__mmask8 k, const void *memory),
        CHOSEN ? emulated_load(memory, i) : 0)
#define _mm512_maskz_loadu_epi64 emulated_maskz_loadu_epi64
EMULATE(__m512i, madd52lo_epu64, (__m512i a, __m512i b, __m512i c),
        LANE(a) + emulated_product(LANE(b), LANE(c), 0))
#define _mm512_madd52lo_epu64 emulated_madd52lo_epu64
EMULATE(__m512i, madd52hi_epu64, (__m512i a, __m512i b, __m512i c),
        LANE(a) + emulated_product(LANE(b), LANE(c), 52))
#define _mm512_madd52hi_epu64 emulated_madd52hi_epu64
EMULATE(__m512i, mask_add_epi64, (__m512i a, __mmask8 k, __m512i b, __m512i c),
        CHOSEN ? LANE(b) + LANE(c) : LANE(a))
#define _mm512_mask_add_epi64 emulated_mask_add_epi64
EMULATE(__m512i, mask_sub_epi64, (__m512i a, __mmask8 k, __m512i b, __m512i c),
        CHOSEN ? LANE(b) - LANE(c) : LANE(a))
#define _mm512_mask_sub_epi64 emulated_mask_sub_epi64
EMULATE(__m512i, mask_blend_epi64, (__mmask8 k, __m512i a, __m512i b), CHOSEN ? LANE(b) : LANE(a))
#define _mm512_mask_blend_epi64 emulated_mask_blend_epi64
EMULATE(__m512i, maskz_mov_epi64, (__mmask8 k, __m512i a), CHOSEN ? LANE(a) : 0)
#define _mm512_maskz_mov_epi64 emulated_maskz_mov_epi64
EMULATE(__m512i, alignr_epi64, (__m512i a, __m512i b, unsigned n),
        (i + n % 8 < 8 ? b : a)[(i + n) % 8])
#define _mm512_alignr_epi64 emulated_alignr_epi64
EMULATE(__m512i, shuffle_i64x2, (__m512i a, __m512i b, unsigned n),
        (i < 4 ? a : b)[2 * (n >> (i & 6) & 3) + (i & 1)])
#define _mm512_shuffle_i64x2 emulated_shuffle_i64x2
EMULATE(__m512i, permutex2var_epi64, (__m512i a, __m512i b, __m512i c),
        (LANE(b) & 8 ? c : a)[LANE(b) & 7])
#define _mm512_permutex2var_epi64 emulated_permutex2var_epi64
EMULATE(__m512i, cvtpd_epu64, (__m512d a), emulated_to_word(nearbyint(a[i])))
#define _mm512_cvtpd_epu64 emulated_cvtpd_epu64

EMULATE(__m512d, setzero_pd, (void), 0)
#define _mm512_setzero_pd emulated_setzero_pd
EMULATE(__m512d, set1_pd, (double x), x)
#define _mm512_set1_pd emulated_set1_pd
EMULATE(__m512d, add_pd, (__m512d a, __m512d b), a[i] + b[i])
#define _mm512_add_pd emulated_add_pd
EMULATE(__m512d, sub_pd, (__m512d a, __m512d b), a[i] - b[i])
#define _mm512_sub_pd emulated_sub_pd
EMULATE(__m512d, mul_pd, (__m512d a, __m512d b), a[i] * b[i])
#define _mm512_mul_pd emulated_mul_pd
EMULATE(__m512d, div_pd, (__m512d a, __m512d b), a[i] / b[i])
#define _mm512_div_pd emulated_div_pd
EMULATE(__m512d, fmadd_pd, (__m512d a, __m512d b, __m512d c), fma(a[i], b[i], c[i]))
#define _mm512_fmadd_pd emulated_fmadd_pd
EMULATE(__m512d, fmsub_pd, (__m512d a, __m512d b, __m512d c), fma(a[i], b[i], -c[i]))
#define _mm512_fmsub_pd emulated_fmsub_pd
EMULATE(__m512d, fnmadd_pd, (__m512d a, __m512d b, __m512d c), fma(-a[i], b[i], c[i]))
#define _mm512_fnmadd_pd emulated_fnmadd_pd
EMULATE(__m512d, roundscale_pd, (__m512d a, int mode), emulated_round(a[i], mode))
#define _mm512_roundscale_pd emulated_roundscale_pd
EMULATE(__m512d, cvtepu64_pd, (__m512i a), (double)LANE(a))
#define _mm512_cvtepu64_pd emulated_cvtepu64_pd
EMULATE(__m512d, mask_add_pd, (__m512d a, __mmask8 k, __m512d b, __m512d c),
        CHOSEN ? b[i] + c[i] : a[i])
#define _mm512_mask_add_pd emulated_mask_add_pd
EMULATE(__m512d, mask_sub_pd, (__m512d a, __mmask8 k, __m512d b, __m512d c),
        CHOSEN ? b[i] - c[i] : a[i])
#define _mm512_mask_sub_pd emulated_mask_sub_pd
EMULATE(__m512d, mask_blend_pd, (__mmask8 k, __m512d a, __m512d b), CHOSEN ? b[i] : a[i])
#define _mm512_mask_blend_pd emulated_mask_blend_pd
EMULATE(__m512d, permutexvar_pd, (__m512i a, __m512d b), b[LANE(a) & 7])
#define _mm512_permutexvar_pd emulated_permutexvar_pd
EMULATE(__m512d, mask_permutexvar_pd, (__m512d a, __mmask8 k, __m512i b, __m512d c),
        CHOSEN ? c[LANE(b) & 7] : a[i])
#define _mm512_mask_permutexvar_pd emulated_mask_permutexvar_pd
EMULATE(__m512d, permutex2var_pd, (__m512d a, __m512i b, __m512d c),
        (LANE(b) & 8 ? c : a)[LANE(b) & 7])
#define _mm512_permutex2var_pd emulated_permutex2var_pd
EMULATE(__m512d, shuffle_f64x2, (__m512d a, __m512d b, unsigned n),
        (i < 4 ? a : b)[2 * (n >> (i & 6) & 3) + (i & 1)])
#define _mm512_shuffle_f64x2 emulated_shuffle_f64x2
EMULATE(__m512d, unpacklo_pd, (__m512d a, __m512d b), (i & 1 ? b : a)[i & 6])
#define _mm512_unpacklo_pd emulated_unpacklo_pd
EMULATE(__m512d, unpackhi_pd, (__m512d a, __m512d b), (i & 1 ? b : a)[i | 1])
#define _mm512_unpackhi_pd emulated_unpackhi_pd

EMULATE_MASK(cmpeq_epi64_mask, (__m512i a, __m512i b), LANE(a) == LANE(b))
#define _mm512_cmpeq_epi64_mask emulated_cmpeq_epi64_mask
EMULATE_MASK(cmplt_epu64_mask, (__m512i a, __m512i b), LANE(a) < LANE(b))
#define _mm512_cmplt_epu64_mask emulated_cmplt_epu64_mask
EMULATE_MASK(cmpge_epu64_mask, (__m512i a, __m512i b), LANE(a) >= LANE(b))
#define _mm512_cmpge_epu64_mask emulated_cmpge_epu64_mask
EMULATE_MASK(test_epi64_mask, (__m512i a, __m512i b), (LANE(a) & LANE(b)) != 0)
#define _mm512_test_epi64_mask emulated_test_epi64_mask
EMULATE_MASK(cmp_pd_mask, (__m512d a, __m512d b, int predicate),
        emulated_compare(a[i], b[i], predicate))
#define _mm512_cmp_pd_mask emulated_cmp_pd_mask
/* clang-format on */

#undef LANE
#undef CHOSEN

#endif
