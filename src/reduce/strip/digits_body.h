/* The kernel of digits.c, built for each instruction set by a file that defines VECTOR_BYTES,
 * KERNEL and SHIFT_IN(below, v): the lanes of v moved up by one, with the last of `below` first. */
#include "reduce/strip/matrix.h"

typedef double digit_vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int32_t carry_vector __attribute__((vector_size(VECTOR_BYTES / 2)));
enum { LANES = VECTOR_BYTES / sizeof(double), VECTORS = TC_BLOCK_DIGITS / LANES };

/* A digit is left below the base in size, and gains a carry of at most 2 G. Gives the last carry.
 */
static inline double settle(tc_digit_block *settled, const tc_digit_block *sums, double carry,
                            double base, double unit)
{
    digit_vector below = (digit_vector){0} + carry;
    TC_UNROLLED
    for (size_t i = 0; i < VECTORS; i++) {
        const digit_vector sum = ((const digit_vector *)sums->digit)[i];
        const digit_vector excess = __builtin_convertvector(
            __builtin_convertvector(sum * unit, carry_vector), digit_vector);
        ((digit_vector *)settled->digit)[i] =
            sum - excess * base + (digit_vector){SHIFT_IN(below, excess)};
        below = excess;
    }
    return below[LANES - 1];
}

void KERNEL(tc_digit_block *outputs, double *carries, const tc_circuit *circuit,
            tc_digit_block *slots, unsigned radix)
{
    const tc_arc *const arcs = circuit->arcs, *arc = arcs;
    for (const tc_circuit_row *row = circuit->rows, *last = row + circuit->row_count; row < last;
         row++) {
        digit_vector sums[VECTORS] = {0};
        for (const tc_arc *end = arcs + row->end; arc < end; arc++) {
            TC_UNROLLED
            for (size_t i = 0; i < VECTORS; i++)
                sums[i] += arc->weight * ((const digit_vector *)slots[arc->slot].digit)[i];
        }
        TC_UNROLLED
        for (size_t i = 0; i < VECTORS; i++)
            ((digit_vector *)slots[row->slot].digit)[i] = sums[i];
    }
    const double base = (double)((uint64_t)1 << radix), unit = 1 / base;
    for (size_t i = 0; i < circuit->output_count; i++)
        carries[i] = settle(&outputs[i], &slots[circuit->outputs[i]], carries[i], base, unit);
}
