/* The norms of a part modulo primes in whose fields its angles' cosines exist. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_NORMS_H
#define TC_ENGINE_FORMULA_PRODUCT_NORMS_H

#include "engine/formula/product/parts.h"

/* Sets out[i * columns + j] to the part's column j modulo primes[i], for primes between 2^20 and
 * 2^TC_PRODUCT_PRIME_BITS that are 1 modulo the part's order. False if memory runs out. */
bool tc_norms_modulo(uint64_t *out, const tc_part *part, const uint64_t *primes, size_t count,
                     tc_simd simd);

/* The memory that it takes. */
size_t tc_norms_bytes(const tc_part *part, tc_simd simd);

/* Its kernels take one vector of primes, with z + 1/z for a z of the part's order modulo each, and
 * write the results of the first `live`. */
typedef struct tc_norms_job {
    const tc_part *part;
    const uint64_t *primes, *cosines;
    size_t live;
    uint64_t *out;
    void *scratch;
} tc_norms_job;

void tc_norms_portable(const tc_norms_job *job);
void tc_norms_avx2(const tc_norms_job *job);
void tc_norms_avx512(const tc_norms_job *job);

#endif
