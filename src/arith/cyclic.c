/* Products modulo B^n - 1: the primes, the choice of kernel, and the carries. */
#include "arith/cyclic.h"

#include "arith/lanes.h"
#include "arith/modular.h"
#include "base/memory.h"

/* The three largest primes below 2^50 that are 1 modulo 2^28. */
const tc_cyclic_prime tc_cyclic_primes[TC_CYCLIC_PRIMES] = {
    {0x3fff990000001, 0x3474040f6fe11, {0, 0}},
    {0x3fff960000001, 0x2d5da90e64e00, {0x3fff95feaaacf, 0}},
    {0x3fff6d0000001, 0x3ccdf4821b0e7, {0x2fff91bfe8ba7, 0x25764c4ad44b3}}};

tc_cyclic_fn tc_cyclic_kernel(tc_simd simd)
{
    return TC_KERNEL_OR(simd, tc_cyclic, (tc_cyclic_fn)0);
}

static void add_up(mp_limb_t *product, size_t n, const uint64_t *digits)
{
    const tc_cyclic_prime *primes = tc_cyclic_primes;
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
    const tc_cyclic_fn kernel = tc_cyclic_kernel(simd);
    if (!kernel || n < TC_CYCLIC_SHORTEST || n > TC_CYCLIC_LONGEST)
        return false;
    tc_cyclic_job job = {.n = n, .primes = TC_CYCLIC_PRIMES, .a = a, .b = b};
    job.scratch = tc_alloc_aligned(tc_cyclic_scratch_words(&job), sizeof(uint64_t));
    if (!job.scratch)
        return false;
    kernel(&job);
    add_up(product, n, job.scratch);
    tc_free(job.scratch);
    return true;
}
