/* The row kernel by AVX2. Every value has size under p. */
#include "arith/modular_avx2.h"

typedef __m256d lanes;
typedef tc_avx2_moduli moduli;

static inline moduli moduli_of(const uint64_t *primes)
{
    return tc_avx2_moduli_of(_mm256_loadu_si256((const __m256i *)primes));
}

static inline lanes enter(const uint64_t *words, const moduli *m)
{
    return tc_avx2_reduce(tc_avx2_from_words(_mm256_loadu_si256((const __m256i *)words)), m);
}

static inline void leave(uint64_t *words, lanes x, const moduli *m)
{
    _mm256_storeu_si256((__m256i *)words, tc_avx2_to_words(tc_avx2_canonical(x, m)));
}

static inline lanes one(const moduli *m)
{
    (void)m;
    return _mm256_set1_pd(1);
}

static inline lanes add(lanes a, lanes b, const moduli *m)
{
    return tc_avx2_reduce(_mm256_add_pd(a, b), m);
}

static inline lanes sub(lanes a, lanes b, const moduli *m)
{
    return tc_avx2_reduce(_mm256_sub_pd(a, b), m);
}

static inline lanes mul(lanes a, lanes b, const moduli *m)
{
    return tc_avx2_mul(a, b, m);
}

#define LANES 4
#define KERNEL tc_row_avx2
#include "engine/formula/ring/row_kernel.h"
