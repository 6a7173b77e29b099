/* From residues back to a count, confirmed by the spare prime of each factor. */
#ifndef TC_PLAN_REBUILD_H
#define TC_PLAN_REBUILD_H

#include "base/machine.h"
#include "store/record.h"

/* All the residues of one factor. */
typedef struct tc_residues {
    size_t count, width, per_window;
    uint64_t *primes, *residues;
} tc_residues;

/* Needs tc_residues_clear() even on failure. */
tc_status tc_residues_init(tc_residues *table, size_t count, size_t width, size_t per_window,
                           tc_error *error);
void tc_residues_clear(tc_residues *table);

size_t tc_residues_windows(const tc_residues *table);

/* A view of one window of the table. */
tc_window tc_residues_window(const tc_residues *table, uint64_t factor, uint64_t number);

/* Sets the table's `width` values, each below 2^bits, and raises them to `power`. TC_MISMATCH if
 * a residue is wrong. */
tc_status tc_rebuild_factor(mpz_ptr values, const tc_residues *table, uint64_t bits, uint64_t power,
                            const tc_machine *machine, tc_error *error);

/* `factors` holds `width` values for each factor, and is used up. */
void tc_multiply_factors(mpz_ptr values, size_t width, tc_integers *factors, uint64_t shift);

/* How many values of a count are reported: up to the last that is not 0, and at least one. */
size_t tc_trimmed_length(mpz_srcptr values, size_t width);

#endif
