/* From residues back to a count, confirmed by the spare prime of each factor. */
#ifndef TC_PLAN_REBUILD_H
#define TC_PLAN_REBUILD_H

#include "engine/engine.h"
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

/* The factors so far. Needs tc_assembly_clear() even on failure. */
typedef struct tc_assembly {
    size_t width, count;
    tc_integers once, twice; /* what each factor puts into the count once, and squared */
    uint64_t spare;          /* what the count must be, modulo TC_SPARE_MODULUS */
    tc_machine machine;
} tc_assembly;

/* A count of more than one value has one factor. */
tc_status tc_assembly_init(tc_assembly *assembly, size_t width, size_t factors,
                           const tc_machine *machine, tc_error *error);
void tc_assembly_clear(tc_assembly *assembly);

/* TC_MISMATCH if a residue is wrong. */
tc_status tc_assembly_add(tc_assembly *assembly, const tc_factor *factor, const tc_residues *table,
                          tc_error *error);

/* Sets the count's values, using the factors up. TC_MISMATCH if a product is wrong. */
tc_status tc_assembly_finish(mpz_ptr values, tc_assembly *assembly, tc_error *error);

/* How many values of a count are reported: up to the last that is not 0, and at least one. */
size_t tc_trimmed_length(mpz_srcptr values, size_t width);

#endif
