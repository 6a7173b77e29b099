/* Cyclic convolutions whose length n is a power of 2, by number-theoretic transforms modulo up to
 * three primes. There are only vector kernels: portable code leaves products to GMP. */
#ifndef TC_ARITH_CYCLIC_H
#define TC_ARITH_CYCLIC_H

#include "base/machine.h"

/* A coefficient of a product of limbs is below n 2^128 <= 2^149, and so below the primes' product.
 */
enum { TC_CYCLIC_SHORTEST = 512, TC_CYCLIC_LONGEST = 1 << 21 };

typedef struct tc_limbs {
    const mp_limb_t *limbs;
    size_t size;
} tc_limbs;

/* Sets the n limbs of `product`, which overlaps neither factor, to a b modulo 2^(64 n) - 1; all
 * ones may stand for 0. The factors have at most n limbs. False, with nothing done, if the level
 * has no kernel or memory runs out. */
bool tc_cyclic_product(mp_limb_t *product, size_t n, tc_limbs a, tc_limbs b, tc_simd simd);

enum { TC_CYCLIC_PRIMES = 3, TC_CYCLIC_ROOT_BITS = 28 };

typedef struct tc_cyclic_prime {
    uint64_t prime;
    uint64_t root;                           /* of order 2^TC_CYCLIC_ROOT_BITS */
    uint64_t inverses[TC_CYCLIC_PRIMES - 1]; /* of the primes before it */
} tc_cyclic_prime;

/* The product of the first k is above 2^(50 k - 1). */
extern const tc_cyclic_prime tc_cyclic_primes[TC_CYCLIC_PRIMES];

/* A kernel leaves the digits of the coefficients, in the mixed radix of the primes, in the first
 * `primes` n words of its scratch: those of coefficient -i modulo n at i, n + i and 2n + i.
 *
 * Palindromes are sums of c(i) z^i with c(-i) = c(i), given from c(0) on. Their product has degree
 * under n <= 2^(TC_CYCLIC_ROOT_BITS - 2), and its coefficient i is left at i. */
typedef struct tc_cyclic_job {
    size_t n, primes;
    bool palindromes;
    tc_limbs a, b;
    void *scratch; /* aligned */
} tc_cyclic_job;

static inline size_t tc_cyclic_scratch_words(const tc_cyclic_job *job)
{
    return (job->primes + 1) * job->n + (job->palindromes ? 3 : 1) * job->n / 2;
}

void tc_cyclic_avx2(const tc_cyclic_job *job);
void tc_cyclic_avx512(const tc_cyclic_job *job);

typedef void (*tc_cyclic_fn)(const tc_cyclic_job *job);

/* NULL for portable code. */
tc_cyclic_fn tc_cyclic_kernel(tc_simd simd);

#endif
