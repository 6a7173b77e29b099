/* Products of large integers, quicker than GMP's where there are vector instructions. Each turns
 * to GMP for short factors, and when memory for a transform cannot be had. */
#ifndef TC_ARITH_MULTIPLY_H
#define TC_ARITH_MULTIPLY_H

#include "arith/cyclic.h"

/* Makes a call, with a team standing by for its tasks if there are several threads. */
#define TC_WITH_TEAM(threads, call)                                                                \
    do {                                                                                           \
        if ((threads) > 1) {                                                                       \
            TC_OMP(parallel num_threads(threads))                                                  \
            TC_OMP(single)                                                                         \
            (call);                                                                                \
        } else {                                                                                   \
            (call);                                                                                \
        }                                                                                          \
    } while (0)

/* As mpz_mul(). */
void tc_multiply(mpz_ptr product, mpz_srcptr a, mpz_srcptr b, tc_simd simd);

/* Sets the n limbs of `product`, which overlaps neither factor, to a b modulo 2^(64 n) - 1; all
 * ones may stand for 0. The factors have at most n limbs, the length of a transform. False, with
 * nothing done, if the level has no kernel or memory runs out. */
bool tc_cyclic_product(mp_limb_t *product, size_t n, tc_limbs a, tc_limbs b, tc_simd simd);

/* The limbs of a b from `low` up to `high`, perhaps plus 1 modulo their range, for 0 <= a < B^high
 * and 0 <= b < B^low. This takes a shorter transform than the whole product. */
void tc_multiply_middle(mpz_ptr middle, mpz_srcptr a, mpz_srcptr b, size_t low, size_t high,
                        tc_simd simd);

/* The product of `count` integers, which it spoils; 1 if there are none. */
void tc_multiply_all(mpz_ptr product, mpz_ptr factors, size_t count, const tc_machine *machine);

/* Within 2 of 2^(length + bits) / divisor, for a positive divisor of `length` bits. */
void tc_reciprocal(mpz_ptr reciprocal, mpz_srcptr divisor, size_t bits, tc_simd simd);

/* Predictions for one product of this many bits, and for a balanced tree of them. */
double tc_multiply_seconds(double bits, tc_simd simd);
double tc_multiply_all_seconds(double bits, double count, tc_simd simd);

#endif
