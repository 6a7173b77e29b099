/* Carries a vector of partial counts across the columns, from either end. */
#ifndef TC_ENGINE_ARRAYS_COLUMN_SWEEP_H
#define TC_ENGINE_ARRAYS_COLUMN_SWEEP_H

#include "engine/arrays/columns.h"
#include "engine/arrays/masks/vector.h"

typedef struct tc_compiled_column {
    tc_column column;
    tc_mask_program program;
} tc_compiled_column;

/* Clearing is safe on a zeroed sweep, and needed after a failure too. */
typedef struct tc_column_sweep {
    const tc_columns *columns;
    bool backward;
    unsigned depth;     /* columns in one pass */
    uint64_t first_cut; /* the mask of the first cut, which no domino crosses */
    uint64_t done[2];   /* columns, on each side */
    uint64_t entered;   /* columns whose holes and walls have been applied */
    tc_mask_vector vector;
    tc_compiled_column compiled[2][2]; /* by side, and the parity of the column */
} tc_column_sweep;

/* A bound on how many old entries one column's moves on one side sum into a new entry. */
double tc_column_sweep_growth(const tc_columns *columns, const tc_mask_shape *shape);

tc_status tc_column_sweep_init(tc_column_sweep *sweep, const tc_columns *columns,
                               tc_mask_space *space, bool backward, unsigned depth);
void tc_column_sweep_clear(tc_column_sweep *sweep);

/* One pass towards `goal` columns. */
tc_status tc_column_sweep_pass(tc_column_sweep *sweep, uint64_t goal);

/* Goes on until `count` columns are done. */
tc_status tc_column_sweep_advance(tc_column_sweep *sweep, uint64_t count);

/* Drops the states in which a domino crosses a wall ahead. */
tc_status tc_column_sweep_heed_walls(tc_column_sweep *sweep);

/* The tilings of the columns done, with nothing sticking out. */
void tc_column_sweep_get_closed(mpz_t count, const tc_column_sweep *sweep);

#endif
