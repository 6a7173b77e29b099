/* Word-sized primes, proved, and the same on every machine. */
#ifndef TC_ARITH_PRIMES_H
#define TC_ARITH_PRIMES_H

#include "arith/lanes.h"

/* Deterministic for every 64-bit number. */
bool tc_is_prime(uint64_t n);

/* Primes just under 2^bits that are 1 modulo `step`, in disjoint windows, so that a thread or a
 * shard finds its own primes without finding anyone else's. Stored checkpoints and shards rely
 * on this rule: with top = floor((2^bits - 2) / step) and span = ceil(bits / 2) * per_window +
 * 2048, window w holds the `per_window` largest primes k * step + 1 with top - (w + 1) * span < k
 * <= top - w * span. A span can expect at least 1.44 * per_window + 93 primes.
 *
 * Primes of fewer than TC_LONG_PRIME_BITS are too few to leave such gaps, so their windows take
 * them in turn from the largest. */
enum { TC_LONG_PRIME_BITS = 26 };
typedef struct tc_prime_family {
    unsigned bits;     /* 14 to 63 */
    uint64_t step;     /* even */
    size_t per_window; /* at least 1 */
} tc_prime_family;

/* Every prime of a family exceeds 2^bits * 15/16, so it carries over bits - 0.1 bits. A sparse
 * family would soon run out, and goes down to 2^(bits - 1). */
static inline bool tc_primes_are_sparse(const tc_prime_family *family)
{
    return family->step > 1 << 15;
}

static inline uint64_t tc_primes_for_bits(const tc_prime_family *family, uint64_t bits)
{
    return bits * 10 / (family->bits * 10 - (tc_primes_are_sparse(family) ? 10 : 1)) + 1;
}

/* How many whole windows lie above that floor. */
uint64_t tc_prime_windows(const tc_prime_family *family);

/* The first `count` primes of a window, descending. Only a window of long primes has more than
 * per_window. TC_LIMIT if it has too few, or they are too small. */
tc_status tc_primes_in_window(const tc_prime_family *family, uint64_t window, size_t count,
                              uint64_t *primes, tc_simd simd, tc_error *error);

/* ---- Many modular powers at once, each with its own modulus ---- */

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
TC_DECLARE_KERNEL(tc_powers, tc_powers *batch, uint64_t bits);

/* Moves the primes among at most TC_POWERS_BATCH odd numbers >= 5 to the front, in order, and
 * returns how many they are. It proves only the first `wanted`, and may drop those after them. */
size_t tc_keep_primes(uint64_t *numbers, size_t count, size_t wanted, tc_simd simd);

#endif
