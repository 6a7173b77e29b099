/* Norms modulo primes: the choice of kernel, and the portable one. */
#include "arith/lanes_portable.h"

#include "base/memory.h"
#include "engine/formula/product/norms_kernel.h"

size_t tc_norms_bytes(const tc_product_part *part, tc_simd simd)
{
    const size_t vectors = part->degree + part->order / 2 + 2;
    const size_t places = part->order / 2 + 2 * TC_MAX_LANES;
    return vectors * tc_lane_count(simd) * sizeof(uint64_t) + places * sizeof(int32_t);
}

bool tc_norms_modulo(uint64_t *out, const tc_product_part *part, const uint64_t *primes,
                     size_t count, tc_simd simd)
{
    tc_norms_job job = {.part = part};
    job.scratch = tc_alloc_aligned(tc_norms_bytes(part, simd), 1);
    if (!job.scratch)
        return false;
    for (size_t first = 0; first < count; first += TC_POWERS_BATCH) {
        tc_cosines batch;
        tc_find_cosines(&batch, primes + first, count - first, part->order, simd);
        for (size_t i = 0; i < batch.count; i += tc_lane_count(simd)) {
            job.primes = batch.primes + i, job.cosines = batch.cosines + i;
            job.live = batch.count - i;
            job.out = out + (first + i) * tc_part_columns(part);
            TC_KERNEL(simd, tc_norms)(&job);
        }
    }
    tc_free(job.scratch);
    return true;
}
