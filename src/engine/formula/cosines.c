/* The cosines of a side's angles: modulo primes whose fields hold them, and in doubles for bounds.
 */
#include <math.h>

#include "arith/lanes.h"
#include "arith/modular.h"
#include "engine/formula/formula.h"

size_t tc_prime_divisors(uint32_t primes[TC_MAX_PRIME_DIVISORS], uint32_t order)
{
    size_t count = 0;
    for (uint32_t prime = 2; prime * prime <= order; prime++) {
        if (order % prime == 0)
            primes[count++] = prime;
        while (order % prime == 0)
            order /= prime;
    }
    if (order > 1)
        primes[count++] = order;
    return count;
}

tc_prime_family tc_cosine_family(uint32_t order, uint64_t bits, double products)
{
    tc_prime_family family = {TC_COSINE_PRIME_BITS, order % 2 ? 2 * order : order, 1};
    const uint64_t needed = tc_primes_for_bits(&family, bits) + 1; /* with the spare */
    /* With many primes, the margins of small windows would use up the progression. */
    const uint64_t least = needed > 1 << 14 ? 128 : TC_MAX_LANES;
    const uint64_t timely = least + (uint64_t)(1.6e7 / (products + 3000));
    const uint64_t windows = (needed + timely - 1) / timely;
    const uint64_t even = (needed + windows - 1) / windows;
    family.per_window =
        windows == 1 ? needed : (even + TC_MAX_LANES - 1) / TC_MAX_LANES * TC_MAX_LANES;
    return family;
}

/* Raises every root of a batch to one exponent. */
static void raise_roots(tc_powers *raised, const tc_powers *roots, uint64_t exponent, tc_simd simd)
{
    raised->count = 0;
    for (size_t i = 0; i < roots->count; i++)
        tc_powers_add(raised, roots->values[i], exponent, roots->moduli[i]);
    tc_powers_raise(raised, simd);
}

void tc_find_cosines(tc_cosines *batch, const uint64_t *primes, size_t count, uint32_t order,
                     tc_simd simd)
{
    uint64_t *cosines = batch->cosines;
    batch->count = count = count < TC_POWERS_BATCH ? count : TC_POWERS_BATCH;
    uint32_t divisors[TC_MAX_PRIME_DIVISORS];
    const size_t divisor_count = tc_prime_divisors(divisors, order);
    size_t places[TC_POWERS_BATCH];
    for (size_t i = 0; i < count; i++)
        places[i] = i;
    for (uint64_t base = 2; count; base++) {
        tc_powers roots, raised;
        bool falls_short[TC_POWERS_BATCH] = {false};
        roots.count = 0;
        for (size_t i = 0; i < count; i++)
            tc_powers_add(&roots, base, primes[places[i]] / order, primes[places[i]]);
        tc_powers_raise(&roots, simd);
        for (size_t d = 0; d < divisor_count; d++) {
            raise_roots(&raised, &roots, order / divisors[d], simd);
            for (size_t i = 0; i < count; i++)
                falls_short[i] |= raised.values[i] == 1;
        }
        raise_roots(&raised, &roots, order - 1, simd);
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            cosines[places[i]] = tc_add_mod(roots.values[i], raised.values[i], roots.moduli[i]);
            if (falls_short[i])
                places[left++] = places[i];
        }
        count = left;
    }
    for (size_t i = 0; i < TC_POWERS_BATCH; i++) {
        batch->primes[i] = primes[i < batch->count ? i : 0];
        cosines[i] = cosines[i < batch->count ? i : 0];
    }
}

double tc_cosine_prime_seconds(double products, tc_simd simd)
{
    static const double prime[] = {2.4e-6, 0.55e-6, 0.46e-6}, product[] = {2.2e-9, 0.36e-9, 0.2e-9};
    return prime[simd] + products * product[simd];
}

/* As the sine of an x up to pi / 2. The first term left out is below 2^-44 of it. */
double tc_portable_cosine(uint32_t j, uint32_t order)
{
    const double half_pi = 0x1.921fb54442d18p0, x = half_pi * (order - 2 * j) / order;
    static const double ratios[] = {1.0 / 272, 1.0 / 210, 1.0 / 156, 1.0 / 110,
                                    1.0 / 72,  1.0 / 42,  1.0 / 20,  1.0 / 6};
    double sum = 1;
    for (size_t i = 0; i < sizeof ratios / sizeof *ratios; i++)
        sum = 1 - x * x * ratios[i] * sum;
    return x * sum;
}

/* A bit for each squaring. */
double tc_portable_log2(double x)
{
    int exponent = 0;
    x = 2 * frexp(x, &exponent);
    double logarithm = exponent - 1, bit = 1;
    for (int i = 0; i < 40; i++) {
        static const double scales[] = {1, 0.5};
        x *= x, bit /= 2;
        const bool carries = x >= 2;
        logarithm += carries * bit;
        x *= scales[carries];
    }
    return logarithm;
}
