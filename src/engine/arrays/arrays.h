/* What the parts of the array sweep share. arrays.c gives the idea. */
#ifndef TC_ARRAYS_ARRAYS_H
#define TC_ARRAYS_ARRAYS_H

#include "base/snapshot.h"
#include "engine/arrays/masks/masks.h"
#include "engine/engine.h"

/* ---- columns.c: a board as a line of columns, each a few dozen sites ---- */

/* A column of a box is a slice: site i lies at (i % width, i / width). A flat board has width 1. */
typedef struct tc_board_columns {
    const tc_board *board;
    unsigned along, narrow, wide; /* the axes */
    uint64_t length, width;
    double sites; /* past 63, only estimates may use the columns */
    double cells;
    bool monomers, full;
} tc_board_columns;

/* Masks of sites. */
typedef struct tc_column {
    uint64_t present;
    uint64_t joins_next;   /* a domino may cover sites i and i + 1 */
    uint64_t joins_across; /* or sites i and i + width */
    uint64_t walled[2];    /* from the column before, and from the one after */
} tc_column;

/* TC_UNSUPPORTED unless the query is a plain count of dominoes, with monomers or without,
 * on a board with no joined edges. */
tc_status tc_columns_init(tc_board_columns *columns, const tc_query *query, tc_error *error);

tc_column tc_column_at(const tc_board_columns *columns, uint64_t index);

/* Whether the board is surely the same from either end; a very long one is not examined. */
bool tc_columns_are_mirrored(const tc_board_columns *columns);

/* About how many columns have a missing cell or a wall behind them. */
double tc_columns_irregular(const tc_board_columns *columns);

/* ---- column_sweep.c: carries a vector across the columns, from either end ---- */

typedef struct tc_compiled_column {
    tc_column column;
    tc_mask_program program;
} tc_compiled_column;

typedef struct tc_column_sweep {
    const tc_board_columns *columns;
    bool backward;
    unsigned depth;     /* columns in one pass */
    uint64_t first_cut; /* the mask of the first cut, which no domino crosses */
    uint64_t done[2];   /* columns, on each side */
    uint64_t entered;   /* columns whose holes and walls have been applied */
    tc_mask_vector vector;
    tc_compiled_column compiled[2][2]; /* by side, and the parity of the column */
} tc_column_sweep;

/* A bound on how many old entries one column's moves on one side sum into a new entry. */
double tc_column_sweep_growth(const tc_board_columns *columns, const tc_mask_shape *shape);

tc_status tc_column_sweep_init(tc_column_sweep *sweep, const tc_board_columns *columns,
                               tc_mask_space *space, bool backward, unsigned depth);

/* One pass towards `goal` columns. */
tc_status tc_column_sweep_pass(tc_column_sweep *sweep, uint64_t goal);

/* Goes on until `count` columns are done. */
tc_status tc_column_sweep_advance(tc_column_sweep *sweep, uint64_t count);

/* Drops the states in which a domino crosses a wall ahead. */
tc_status tc_column_sweep_heed_walls(tc_column_sweep *sweep);

/* The tilings of the columns done, with nothing sticking out. */
void tc_column_sweep_get_closed(mpz_t count, const tc_column_sweep *sweep);

/* ---- saved_sweeps.c: the two sweeps of a count, in a snapshot ---- */

/* Between passes. A sweep that has not started is zeroed. */
tc_status tc_sweeps_save_if_due(tc_snapshot *snapshot, const tc_column_sweep sweeps[2]);

/* Moves a new sweep to where the next one in the snapshot stood, unless that is past `latest`. */
tc_status tc_sweep_resume(tc_column_sweep *sweep, tc_snapshot *snapshot, uint64_t latest);

/* ---- array_route.c: the ways to run a query, and what each costs ---- */

typedef enum tc_array_scheme {
    TC_ARRAY_WHOLE,    /* from end to end */
    TC_ARRAY_MIRRORED, /* to the middle, which stands for both halves */
    TC_ARRAY_MEETING   /* from both ends to the middle */
} tc_array_scheme;

typedef struct tc_array_route {
    tc_board_columns columns;
    tc_mask_shape shape;
    bool too_wide; /* for any memory; then only the cost means anything */
    tc_array_scheme scheme;
    bool modular; /* on residues of one word, not on limbs */
    unsigned depth, limb_bits;
    double words; /* predicted, over all passes of one count */
    tc_cost cost;
} tc_array_route;

/* The route that the query names; or the quickest that fits, or else the leanest. */
tc_status tc_array_route_choose(tc_array_route *route, const tc_query *query,
                                const tc_machine *machine, tc_error *error);

/* The primes for the route by residues, and a proved bound on the count. */
tc_factor tc_array_factor(const tc_board_columns *columns);

#endif
