/* The cosines of a side's angles: modulo primes that hold them, and in doubles for bounds. */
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

size_t tc_divisors(uint32_t divisors[TC_MAX_DIVISORS], uint32_t order)
{
    size_t count = 0;
    for (uint32_t small = 1; small * small <= order; small++) {
        if (order % small)
            continue;
        divisors[count++] = order / small;
        if (small * small < order)
            divisors[count++] = small;
    }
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

static tc_powers raised(tc_powers roots, uint64_t exponent, tc_simd simd)
{
    for (size_t i = 0; i < roots.count; i++)
        roots.exponents[i] = exponent;
    tc_powers_raise(&roots, simd);
    return roots;
}

/* Tries z = base^((p - 1) / order) for the bases 2, 3, ... on the primes that lack a root. */
void tc_find_cosines(tc_cosines *batch, const uint64_t *primes, size_t count, uint32_t order,
                     tc_simd simd)
{
    uint32_t divisors[TC_MAX_PRIME_DIVISORS];
    const size_t divisor_count = tc_prime_divisors(divisors, order);
    size_t lacking[TC_POWERS_BATCH] = {0};
    batch->count = count = count < TC_POWERS_BATCH ? count : TC_POWERS_BATCH;
    for (size_t i = 0; i < count; i++)
        lacking[i] = i;
    for (uint64_t base = 2; count; base++) {
        tc_powers roots = {0};
        for (size_t i = 0; i < count; i++)
            tc_powers_add(&roots, base, primes[lacking[i]] / order, primes[lacking[i]]);
        tc_powers_raise(&roots, simd);
        bool falls_short[TC_POWERS_BATCH] = {false};
        for (size_t d = 0; d < divisor_count; d++) {
            const tc_powers powers = raised(roots, order / divisors[d], simd);
            for (size_t i = 0; i < count; i++)
                falls_short[i] |= powers.values[i] == 1;
        }
        const tc_powers inverses = raised(roots, order - 1, simd);
        count = 0;
        for (size_t i = 0; i < roots.count; i++) {
            batch->cosines[lacking[i]] =
                tc_add_mod(roots.values[i], inverses.values[i], roots.moduli[i]);
            if (falls_short[i])
                lacking[count++] = lacking[i];
        }
    }
    for (size_t i = 0; i < TC_POWERS_BATCH; i++) {
        batch->primes[i] = primes[i < batch->count ? i : 0];
        batch->cosines[i] = batch->cosines[i < batch->count ? i : 0];
    }
}

tc_cost tc_cosine_primes_cost(double primes, double products, double integers,
                              const tc_machine *machine)
{
    static const double prime[] = {2.4e-6, 0.55e-6, 0.46e-6}, product[] = {2.2e-9, 0.36e-9, 0.2e-9};
    const double padded = primes + (double)tc_lane_count(machine->simd) / 2;
    const double kernel = padded * (prime[machine->simd] + products * product[machine->simd]);
    return (tc_cost){.seconds = 5e-6 + (kernel > 2e-3 ? kernel / machine->threads : kernel) +
                                tc_crt_seconds(primes, integers, machine),
                     .bytes = tc_crt_bytes(primes, integers),
                     .vectorised = machine->simd != TC_SIMD_NONE};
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
