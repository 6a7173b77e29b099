/* Proving many words prime at once. */
#ifndef TC_ARITH_PRIMALITY_H
#define TC_ARITH_PRIMALITY_H

#include "arith/powers.h"

/* Moves the primes among at most TC_POWERS_BATCH odd numbers >= 5 to the front, in order, and
 * returns how many they are. It proves only the first `wanted`, and may drop those after them. */
size_t tc_keep_primes(uint64_t *numbers, size_t count, size_t wanted, tc_simd simd);

#endif
