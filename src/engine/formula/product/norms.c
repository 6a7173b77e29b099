/* Norms modulo primes: finding the roots of unity, the choice of kernel, and the portable one. */
#include "arith/lanes_portable.h"

#include "arith/powers.h"
#include "base/memory.h"
#include "engine/formula/product/norms_kernel.h"

/* Raises every root of a batch to one exponent. */
static void raise_roots(tc_powers *raised, const tc_powers *roots, uint64_t exponent, tc_simd simd)
{
    raised->count = 0;
    for (size_t i = 0; i < roots->count; i++)
        tc_powers_add(raised, roots->values[i], exponent, roots->moduli[i]);
    tc_powers_raise(raised, simd);
}

/* Sets cosines[i] to z + 1/z for some z of exactly this order modulo primes[i]. */
static void find_cosines(uint64_t *cosines, const uint64_t *primes, size_t count, uint32_t order,
                         tc_simd simd)
{
    uint32_t divisors[TC_PRODUCT_MAX_PRIME_DIVISORS];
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
}

size_t tc_norms_bytes(const tc_part *part, tc_simd simd)
{
    const size_t vectors = part->degree + part->order / 2 + 2;
    const size_t places = part->order / 2 + 2 * TC_MAX_LANES;
    return vectors * tc_lane_count(simd) * sizeof(uint64_t) + places * sizeof(int32_t);
}

bool tc_norms_modulo(uint64_t *out, const tc_part *part, const uint64_t *primes, size_t count,
                     tc_simd simd)
{
    tc_norms_job job = {.part = part};
    job.scratch = tc_alloc_aligned(tc_norms_bytes(part, simd), 1);
    if (!job.scratch)
        return false;
    for (size_t first = 0; first < count; first += TC_POWERS_BATCH) {
        const size_t length = count - first < TC_POWERS_BATCH ? count - first : TC_POWERS_BATCH;
        uint64_t padded[TC_POWERS_BATCH], cosines[TC_POWERS_BATCH] = {0};
        for (size_t i = 0; i < TC_POWERS_BATCH; i++)
            padded[i] = primes[first + (i < length ? i : 0)];
        find_cosines(cosines, padded, length, part->order, simd);
        for (size_t i = 0; i < length; i += tc_lane_count(simd)) {
            job.primes = padded + i, job.cosines = cosines + i, job.live = length - i;
            job.out = out + (first + i) * tc_part_columns(part);
            TC_KERNEL(simd, tc_norms)(&job);
        }
    }
    tc_free(job.scratch);
    return true;
}
