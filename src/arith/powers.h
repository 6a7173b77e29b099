/* Many modular powers at once, each with its own modulus. */
#ifndef TC_ARITH_POWERS_H
#define TC_ARITH_POWERS_H

#include "base/machine.h"

enum { TC_POWERS_BATCH = 64 };

/* Entries from `count` on are scratch. */
typedef struct tc_powers {
    size_t count;
    uint64_t values[TC_POWERS_BATCH]; /* reduced */
    uint64_t exponents[TC_POWERS_BATCH];
    uint64_t moduli[TC_POWERS_BATCH]; /* odd, and at least 5 */
} tc_powers;

static inline void tc_powers_add(tc_powers *batch, uint64_t base, uint64_t exponent,
                                 uint64_t modulus)
{
    batch->values[batch->count] = base;
    batch->exponents[batch->count] = exponent;
    batch->moduli[batch->count++] = modulus;
}

/* Raises each value to its exponent. */
void tc_powers_raise(tc_powers *batch, tc_simd simd);

/* Its kernels, for a batch padded to whole vectors, and exponents whose union is `bits`. */
void tc_powers_portable(tc_powers *batch, uint64_t bits);
void tc_powers_avx2(tc_powers *batch, uint64_t bits);
void tc_powers_avx512(tc_powers *batch, uint64_t bits);

#endif
