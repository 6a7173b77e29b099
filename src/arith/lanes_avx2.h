/* The vocabulary of lanes.h on four doubles. */
#ifndef TC_ARITH_LANES_AVX2_H
#define TC_ARITH_LANES_AVX2_H

#include "arith/lanes.h"
#include "arith/modular_avx2.h"

#define LANES 4
#define LANES_NAME(name) name##_avx2

typedef __m256d lanes;
typedef tc_avx2_moduli lanes_moduli;

static inline __m256i lanes_words(const uint64_t *words)
{
    return _mm256_loadu_si256((const __m256i *)words);
}

static inline lanes_moduli lanes_moduli_of(const uint64_t *words)
{
    return tc_avx2_moduli_of(lanes_words(words));
}

static inline lanes lanes_small(uint64_t word, const lanes_moduli *m)
{
    (void)m;
    return _mm256_set1_pd((double)(int64_t)word);
}

static inline lanes lanes_load(const uint64_t *words, const lanes_moduli *m)
{
    (void)m;
    return tc_avx2_from_words(lanes_words(words));
}

static inline lanes lanes_reduce(lanes x, const lanes_moduli *m)
{
    return tc_avx2_reduce(x, m);
}

static inline void lanes_store(uint64_t *words, lanes x, const lanes_moduli *m)
{
    _mm256_storeu_si256((__m256i *)words,
                        tc_avx2_to_words(tc_avx2_canonical(lanes_reduce(x, m), m)));
}

static inline lanes lanes_add(lanes a, lanes b, const lanes_moduli *m)
{
    (void)m;
    return _mm256_add_pd(a, b);
}

static inline lanes lanes_sub(lanes a, lanes b, const lanes_moduli *m)
{
    (void)m;
    return _mm256_sub_pd(a, b);
}

static inline lanes lanes_mul(lanes a, lanes b, const lanes_moduli *m)
{
    return tc_avx2_mul(a, b, m);
}

static inline lanes lanes_pick(const uint64_t *words, uint64_t mask, lanes set, lanes clear)
{
    const __m256i bits = _mm256_and_si256(lanes_words(words), _mm256_set1_epi64x((int64_t)mask));
    return _mm256_blendv_pd(set, clear,
                            _mm256_castsi256_pd(_mm256_cmpeq_epi64(bits, _mm256_setzero_si256())));
}

static inline lanes lanes_spread(double x)
{
    return _mm256_set1_pd(x);
}

/* The high halves go through the mantissa of 2^84, whose last bit is worth 2^32. */
static inline lanes lanes_load_any(const uint64_t *words, const lanes_moduli *m)
{
    const lanes offset = _mm256_set1_pd(0x1p84);
    const __m256i all = lanes_words(words);
    const lanes high = _mm256_sub_pd(
        _mm256_or_pd(_mm256_castsi256_pd(_mm256_srli_epi64(all, 32)), offset), offset);
    const lanes low = tc_avx2_from_words(_mm256_and_si256(all, _mm256_set1_epi64x(UINT32_MAX)));
    return _mm256_add_pd(lanes_reduce(high, m), low);
}

static inline lanes lanes_reverse(lanes x)
{
    return _mm256_permute4x64_pd(x, 0x1b);
}

static inline void lanes_transpose(lanes out[LANES], const lanes in[LANES])
{
    const lanes even01 = _mm256_unpacklo_pd(in[0], in[1]), odd01 = _mm256_unpackhi_pd(in[0], in[1]);
    const lanes even23 = _mm256_unpacklo_pd(in[2], in[3]), odd23 = _mm256_unpackhi_pd(in[2], in[3]);
    out[0] = _mm256_permute2f128_pd(even01, even23, 0x20);
    out[1] = _mm256_permute2f128_pd(odd01, odd23, 0x20);
    out[2] = _mm256_permute2f128_pd(even01, even23, 0x31);
    out[3] = _mm256_permute2f128_pd(odd01, odd23, 0x31);
}

#endif
