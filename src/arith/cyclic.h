/* Products modulo B^n - 1, for B = 2^64 and n a power of 2, by number-theoretic transforms modulo
 * three primes. There are only vector kernels: portable code leaves products to GMP. */
#ifndef TC_ARITH_CYCLIC_H
#define TC_ARITH_CYCLIC_H

#include "base/machine.h"

/* A coefficient is below n 2^128 <= 2^149, and the primes' product is above that. */
enum { TC_CYCLIC_SHORTEST = 512, TC_CYCLIC_LONGEST = 1 << 21 };

typedef struct tc_limbs {
    const mp_limb_t *limbs;
    size_t size;
} tc_limbs;

/* Sets the n limbs of `product`, which overlaps neither factor, to a b modulo B^n - 1; all ones
 * may stand for 0. The factors have at most n limbs. False, with nothing done, if the level has no
 * kernel or memory runs out. */
bool tc_cyclic_product(mp_limb_t *product, size_t n, tc_limbs a, tc_limbs b, tc_simd simd);

enum { TC_CYCLIC_PRIMES = 3, TC_CYCLIC_ROOT_BITS = 24 };

typedef struct tc_cyclic_prime {
    uint64_t prime;
    uint64_t root;                           /* of order 2^TC_CYCLIC_ROOT_BITS */
    uint64_t inverses[TC_CYCLIC_PRIMES - 1]; /* of the primes before it */
} tc_cyclic_prime;

/* The kernels' `scratch` is aligned, and has 4n + n/2 words. In its first 3n they leave the digits
 * of the coefficients in the mixed radix of the primes: coefficient -i modulo n at i, n + i and
 * 2n + i. */
typedef struct tc_cyclic_job {
    size_t n;
    tc_limbs a, b;
    const tc_cyclic_prime *primes;
    void *scratch;
} tc_cyclic_job;

void tc_cyclic_avx2(const tc_cyclic_job *job);
void tc_cyclic_avx512(const tc_cyclic_job *job);

#endif
