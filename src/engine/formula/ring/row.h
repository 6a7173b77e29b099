/* Exact counts of one strip at many lengths, modulo primes that hold its roots. */
#ifndef TC_ENGINE_FORMULA_RING_ROW_H
#define TC_ENGINE_FORMULA_RING_ROW_H

#include "engine/engine.h"

/* The boards width x (first + i step) for i < terms, each of even area. */
typedef struct tc_row {
    uint64_t width, first, step, terms;
} tc_row;

static inline uint64_t tc_row_length(const tc_row *row, uint64_t i)
{
    return row->first + i * row->step;
}

/* The likely size of a count: G / (pi ln 2) bits a cell, G being Catalan's constant, less what the
 * edges cost. */
static inline double tc_row_bits(double width, double length)
{
    const double bits = 0.4206 * width * length - 0.2151 * (width + length);
    return width < 2 || length < 2 ? 1 : 1 + bits + 0.1 * (length / width + width / length);
}

/* Infinite where the row is too wide or too long for this route. */
tc_cost tc_row_cost(const tc_row *row, const tc_machine *machine);

tc_status tc_row_count(const tc_row *row, const tc_run *run, tc_term_fn receive, void *context);

enum { TC_ROW_PRIME_BITS = 50, TC_ROW_MAX_LANES = 8, TC_ROW_MAX_TERMS = 256 };

/* For each of `lanes` primes, sets residues[lane * row->terms + i] to the count of board i, for at
 * most TC_ROW_MAX_TERMS boards. roots[lane] stands for 2 cos(pi / (width + 1)). */
typedef struct tc_row_kernel {
    size_t lanes;
    void (*residues)(uint64_t *residues, const tc_row *row, const uint64_t *primes,
                     const uint64_t *roots);
} tc_row_kernel;

extern const tc_row_kernel tc_row_portable, tc_row_avx2, tc_row_avx512;

#endif
