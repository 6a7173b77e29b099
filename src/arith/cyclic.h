/* Cyclic convolutions whose length n is a power of 2, by number-theoretic transforms modulo up to
 * three primes. There are only vector kernels: portable code leaves products to GMP. */
#ifndef TC_ARITH_CYCLIC_H
#define TC_ARITH_CYCLIC_H

#include "arith/lanes.h"

/* A coefficient of a product of limbs is below n 2^128 <= 2^149, and so below the primes' product.
 */
enum { TC_CYCLIC_SHORTEST = 512, TC_CYCLIC_LONGEST = 1 << 21 };

/* From this length on, idle threads of a team take parts of a product. That shares out the lone
 * products at the top of a CRT or of a conversion to decimal, the serial part of a count. */
enum { TC_CYCLIC_SHARED = 1 << 14 };

typedef struct tc_limbs {
    const mp_limb_t *limbs;
    size_t size;
} tc_limbs;

static inline size_t tc_cyclic_length(size_t terms)
{
    size_t n = TC_CYCLIC_SHORTEST;
    while (n < terms)
        n *= 2;
    return n;
}

enum { TC_CYCLIC_PRIMES = 3, TC_CYCLIC_ROOT_BITS = 28 };

typedef struct tc_cyclic_prime {
    uint64_t prime;
    uint64_t root;                           /* of order 2^TC_CYCLIC_ROOT_BITS */
    uint64_t inverses[TC_CYCLIC_PRIMES - 1]; /* of the primes before it */
} tc_cyclic_prime;

/* The three largest primes below 2^50 that are 1 modulo 2^28. The product of the first k is above
 * 2^(50 k - 1). */
static const tc_cyclic_prime tc_cyclic_primes[TC_CYCLIC_PRIMES] = {
    {0x3fff990000001, 0x3474040f6fe11, {0, 0}},
    {0x3fff960000001, 0x2d5da90e64e00, {0x3fff95feaaacf, 0}},
    {0x3fff6d0000001, 0x3ccdf4821b0e7, {0x2fff91bfe8ba7, 0x25764c4ad44b3}}};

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

typedef void tc_cyclic_fn(const tc_cyclic_job *job);
tc_cyclic_fn tc_cyclic_avx2, tc_cyclic_avx512;

/* NULL for portable code. */
static inline tc_cyclic_fn *tc_cyclic_kernel(tc_simd simd)
{
    return TC_KERNEL_OR(simd, tc_cyclic, (tc_cyclic_fn *)0);
}

#endif
