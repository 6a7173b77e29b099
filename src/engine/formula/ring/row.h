/* Exact counts of one strip at many lengths, modulo primes that hold its roots. */
#ifndef TC_ENGINE_FORMULA_RING_ROW_H
#define TC_ENGINE_FORMULA_RING_ROW_H

#include "engine/formula/formula.h"

/* Infinite where the row is too wide or too long for this route. */
tc_cost tc_row_cost(const tc_row *row, bool moment, const tc_machine *machine);

/* With `moment`, the row's one count is followed by its moment, as in tc_rectangle_count(). `name`
 * is as in a factoring, for one count alone. */
tc_status tc_row_count(const tc_row *row, bool moment, const char *name, const tc_run *run,
                       tc_term_fn receive, void *context);

enum { TC_ROW_MAX_TERMS = 256 };

/* The kernels take one vector of primes, each with 2 cos(pi / (width + 1)) and the weight across
 * over the weight along. They set out[i * lanes + lane] to the count of board i, as if the weight
 * along were 1. For a moment they set three such values: the count and its moment, both times the
 * third. */
typedef struct tc_row_job {
    const tc_row *row;
    bool moment;
    const uint64_t *primes, *cosines, *ratios;
    uint64_t *out;
} tc_row_job;

void tc_row_portable(const tc_row_job *job);
void tc_row_avx2(const tc_row_job *job);
void tc_row_avx512(const tc_row_job *job);

#endif
