/* Modular powers in batches, and proving words prime by the strong test on them. */
#include "arith/lanes_portable.h"

#include "arith/powers_kernel.h"

void tc_powers_raise(tc_powers *batch, tc_simd simd)
{
    uint64_t exponent_bits = 0, modulus_bits = 0;
    for (size_t i = 0; i < batch->count; i++) {
        exponent_bits |= batch->exponents[i];
        modulus_bits |= batch->moduli[i];
    }
    if (modulus_bits >> TC_LANE_BITS || batch->count == 1)
        simd = TC_SIMD_NONE;
    for (size_t i = batch->count; i % TC_MAX_LANES; i++) {
        batch->values[i] = batch->exponents[i] = 0;
        batch->moduli[i] = 5;
    }
    TC_KERNEL(simd, tc_powers)(batch, exponent_bits);
}

/* Sinclair's bases, found by search against Feitsma and Galway's complete list of the pseudoprimes
 * to base 2 below 2^64, admit no composite word. A number passes for a base that it divides. */
static const uint64_t bases[] = {2, 325, 9375, 28178, 450775, 9780504, 1795265022};

/* Whether n passes, given the base raised to the odd part of n - 1. */
static bool squares_to_minus_one(uint64_t power, uint64_t n)
{
    if (power == 1)
        return true;
    for (int twos = __builtin_ctzll(n - 1); twos > 1 && power != n - 1; twos--)
        power = tc_mul_mod(power, power, n);
    return power == n - 1;
}

static size_t keep_passing(uint64_t *numbers, size_t count, uint64_t base, tc_simd simd)
{
    tc_powers batch;
    batch.count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t n = numbers[i], reduced = base < n ? base : base % n;
        tc_powers_add(&batch, reduced ? reduced : 1, n >> __builtin_ctzll(n - 1), n);
    }
    tc_powers_raise(&batch, simd);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        numbers[kept] = numbers[i];
        kept += squares_to_minus_one(batch.values[i], numbers[i]);
    }
    return kept;
}

size_t tc_keep_primes(uint64_t *numbers, size_t count, tc_simd simd)
{
    for (size_t i = 0; count && i < sizeof bases / sizeof *bases; i++)
        count = keep_passing(numbers, count, bases[i], simd);
    return count;
}

bool tc_is_prime(uint64_t n)
{
    static const uint8_t small[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (size_t i = 0; i < sizeof small; i++)
        if (n % small[i] == 0)
            return n == small[i];
    return n > 1 && tc_keep_primes(&n, 1, TC_SIMD_NONE) == 1;
}
