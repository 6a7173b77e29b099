/* The inside of a tc_problem, for the readers that build one. */
#ifndef TC_PROBLEM_DEFINITION_H
#define TC_PROBLEM_DEFINITION_H

#include "problem/family.h"
#include "problem/tile_set.h"

__extension__ typedef __int128 tc_signed_wide;

/* constant + slope * n. With |constant| < 2^64, its value at any 64-bit n fits the wide type. */
typedef struct tc_linear {
    tc_signed_wide constant;
    int64_t slope;
} tc_linear;

/* From 1, as written. */
typedef struct tc_moving_point {
    tc_linear at[TC_AXES];
} tc_moving_point;

/* How a catalogued table lays out its boards. */
typedef struct tc_table_order {
    uint64_t scale;    /* entry (m, n) is the board of scale * m by scale * n */
    bool rows_falling; /* along each antidiagonal */
} tc_table_order;

struct tc_problem {
    char *label;
    bool has_board;
    tc_board board;          /* outline, joins and picture; `size` has the sizes */
    tc_linear size[TC_AXES]; /* a diamond has its order in both flat sizes */
    tc_moving_point *holes;
    size_t hole_count;
    tc_tile_set tiles;
    bool split, fault_free, up_to_symmetry;
    mpz_t modulus; /* 0 for an exact count */
    const tc_catalogue_entry *entry;
    tc_table_order table;
    uint64_t first_board;
};

/* The board of tc_problem_task(), without the tiles. */
tc_status tc_problem_board(tc_board *board, const tc_problem *problem, uint64_t n, tc_error *error);

/* Once all else is set: finds the first board, and fails if there is none. */
tc_status tc_problem_finish(tc_problem *problem, tc_error *error);

#endif
