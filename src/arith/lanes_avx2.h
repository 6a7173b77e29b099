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

#endif
