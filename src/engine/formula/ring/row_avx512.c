/* The row kernel by AVX-512 IFMA. Every form is below 2p. */
#include "arith/modular_avx512.h"

typedef __m512i lanes;
typedef tc_avx512_moduli moduli;

static inline moduli moduli_of(const uint64_t *primes)
{
    return tc_avx512_moduli_of(_mm512_loadu_si512(primes));
}

static inline lanes enter(const uint64_t *words, const moduli *m)
{
    return tc_avx512_enter(_mm512_loadu_si512(words), m);
}

static inline void leave(uint64_t *words, lanes x, const moduli *m)
{
    _mm512_storeu_si512(words, tc_avx512_leave(x, m));
}

static inline lanes one(const moduli *m)
{
    return m->one;
}

static inline lanes add(lanes a, lanes b, const moduli *m)
{
    return tc_avx512_fold(_mm512_add_epi64(a, b), _mm512_add_epi64(m->p, m->p));
}

static inline lanes sub(lanes a, lanes b, const moduli *m)
{
    return add(a, _mm512_sub_epi64(_mm512_add_epi64(m->p, m->p), b), m);
}

static inline lanes mul(lanes a, lanes b, const moduli *m)
{
    return tc_avx512_mul(a, b, m);
}

#define LANES 8
#define KERNEL tc_row_avx512
#include "engine/formula/ring/row_kernel.h"
