/* Products modulo B^n - 1: the primes, the choice of kernel, and the carries. */
#include "arith/cyclic.h"

#include "arith/lanes.h"
#include "arith/modular.h"
#include "base/memory.h"

/* The three largest primes below 2^50 that are 1 modulo 2^24. */
static const tc_cyclic_prime primes[TC_CYCLIC_PRIMES] = {
    {0x3ffffe4000001, 0x12ee7a8096cc1, {0, 0}},
    {0x3ffffdc000001, 0x213c60dbab186, {0x1ffffed800005, 0}},
    {0x3ffffdb000001, 0x234f63ec9d170, {0x15555488e38e8, 0x3ffffd7000026}}};

static void add_up(mp_limb_t *product, size_t n, const uint64_t *digits)
{
    tc_uint128 carry = 0; /* below 2^87 */
    for (size_t i = 0; i < n; i++) {
        const uint64_t *digit = digits + ((n - i) & (n - 1));
        const tc_uint128 upper = (tc_uint128)digit[2 * n] * primes[1].prime + digit[n];
        const tc_uint128 low = (tc_uint128)(uint64_t)upper * primes[0].prime + digit[0] + carry;
        product[i] = (uint64_t)low;
        carry = (tc_uint128)(uint64_t)(upper >> 64) * primes[0].prime + (uint64_t)(low >> 64);
    }
    const mp_limb_t wrapped[] = {(uint64_t)carry, (uint64_t)(carry >> 64)};
    if (mpn_add(product, product, (mp_size_t)n, wrapped, 2))
        mpn_add_1(product, product, (mp_size_t)n, 1);
}

bool tc_cyclic_product(mp_limb_t *product, size_t n, tc_limbs a, tc_limbs b, tc_simd simd)
{
    void (*const kernel)(const tc_cyclic_job *) =
        TC_KERNEL_OR(simd, tc_cyclic, (void (*)(const tc_cyclic_job *))0);
    if (!kernel || n < TC_CYCLIC_SHORTEST || n > TC_CYCLIC_LONGEST)
        return false;
    const tc_cyclic_job job = {n, a, b, primes, tc_alloc_aligned(4 * n + n / 2, sizeof(uint64_t))};
    if (!job.scratch)
        return false;
    kernel(&job);
    add_up(product, n, job.scratch);
    tc_free(job.scratch);
    return true;
}
