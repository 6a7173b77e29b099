/* A zero class's norm by way of a tower of subfields, after Bernstein's "Fast norm computation in
 * smooth-degree Abelian number fields".
 *
 * If a prime l divides the order and f divides (l - 1) / 2, the units modulo l fall into f cosets,
 * and the sums of the l-th roots of unity over them, the Gauss periods, are an integral basis of a
 * real field of degree f. The product over one coset of the angles lies in that field. Its f
 * coordinates are f times shorter than the norm, and so need f times fewer primes. */
#include "engine/formula/product/product.h"

#include "base/error.h"
#include "base/memory.h"

tc_status tc_tower_arrange(tc_product_part *part, tc_error *error)
{
    uint8_t *coset = tc_period_cosets(part->conductor, part->cosets);
    uint32_t *units = coset ? tc_duplicate(part->units, part->degree, sizeof *units) : NULL;
    if (!units) {
        tc_free(coset);
        return tc_out_of_memory(error);
    }
    const uint32_t prime = part->conductor;
    uint32_t next_unit[TC_MAX_COSETS], next_period[TC_MAX_COSETS];
    for (uint32_t i = 0; i < TC_MAX_COSETS; i++) {
        next_unit[i] = i * (part->degree / part->cosets);
        next_period[i] = i * (prime / 2 / part->cosets);
    }
    for (size_t i = 0; i < part->degree; i++)
        part->units[next_unit[coset[units[i] % prime]]++] = units[i];
    for (uint32_t k = 1; k <= prime / 2; k++)
        part->periods[next_period[coset[k]]++] = k * (part->order / prime);
    tc_free(units);
    tc_free(coset);
    return TC_OK;
}
