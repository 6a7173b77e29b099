/* The kernel of digits.c, built for each instruction set by a file that defines VECTOR_BYTES and
 * KERNEL. */
#include "reduce/strip/transfer_matrix.h"

typedef double vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
enum { VECTORS = sizeof(tc_digit_block) / sizeof(vector) };

static inline void sum_arcs(tc_digit_block *sum, const tc_digit_block *values,
                            const tc_small_arc *arcs, uint32_t count)
{
    vector sums[VECTORS] = {0};
    for (const tc_small_arc *arc = arcs; arc < arcs + count; arc++) {
        const vector *term = (const vector *)values[arc->node].digit;
#pragma GCC unroll 8
        for (size_t i = 0; i < VECTORS; i++)
            sums[i] += (double)arc->weight * term[i];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < VECTORS; i++)
        ((vector *)sum->digit)[i] = sums[i];
}

/* A digit is left below the base in size, and gains a carry of at most 2 G. Gives the last carry.
 */
static inline double settle(tc_digit_block *restrict settled, const tc_digit_block *restrict sums,
                            double carry, double base, double unit)
{
    double carries[TC_BLOCK_DIGITS + 1];
    carries[0] = carry;
    for (size_t i = 0; i < TC_BLOCK_DIGITS; i++)
        carries[i + 1] = (int32_t)(sums->digit[i] * unit);
    for (size_t i = 0; i < TC_BLOCK_DIGITS; i++)
        settled->digit[i] = sums->digit[i] - carries[i + 1] * base + carries[i];
    return carries[TC_BLOCK_DIGITS];
}

void KERNEL(tc_digits *work, tc_digit_block *block, bool steps)
{
    const double base = (double)((uint64_t)1 << work->radix), unit = 1 / base;
    const tc_small_arc *arcs = work->arcs;
    if (!steps) {
        sum_arcs(&block[work->states], block, arcs + work->step_arcs,
                 work->sizes[work->count_node]);
        return;
    }
    for (size_t s = 0; s < work->states; s++)
        work->values[s] = block[s];
    for (size_t node = work->states; node < work->count_node; arcs += work->sizes[node++])
        sum_arcs(&work->values[node], work->values, arcs, work->sizes[node]);
    for (size_t s = 0; s < work->states; s++)
        work->carries[s] =
            settle(&block[s], &work->values[work->next[s]], work->carries[s], base, unit);
}
