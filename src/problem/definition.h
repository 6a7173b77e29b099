/* The inside of a tc_problem, for the readers that build one. */
#ifndef TC_PROBLEM_DEFINITION_H
#define TC_PROBLEM_DEFINITION_H

#include "options/table.h"
#include "problem/family.h"
#include "problem/graph.h"
#include "problem/tile_list.h"

/* From 1, as written. */
typedef struct tc_moving_point {
    tc_quantity at[TC_AXES];
} tc_moving_point;

typedef enum tc_chosen {
    TC_CHOSEN_ALL,
    TC_CHOSEN_TILES,
    TC_CHOSEN_HORIZONTAL,
    TC_CHOSEN_VERTICAL,
    TC_CHOSEN_CROSSINGS
} tc_chosen;

/* A weight or a statistic: a value for some of the pieces. */
typedef struct tc_measure {
    tc_chosen chosen;
    tc_tile_list tiles;
    tc_expression *value; /* NULL for 1 */
} tc_measure;

struct tc_problem {
    char *label;
    uint64_t keys;   /* the settings that were given, for tc_keys_check() */
    char *text;      /* the settings, if a few boards would not tell this family from every other */
    tc_buffer words; /* the settings as on a command line, each after a blank; may be empty */
    tc_buffer notes; /* lines that tell how its files were read */
    tc_board board;  /* outline, lattice, figure, joins and picture */
    tc_quantity size[TC_AXES]; /* a diamond has its order in both flat sizes */
    mpz_t length;              /* of the one side that is past 2^64; or 0 */
    tc_moving_point *holes;
    tc_expression **conditions;
    size_t hole_count, condition_count;
    tc_graph graph; /* on no lattice */

    tc_tile_list tiles;
    tc_tiles settled; /* the tiles of every board, if `is_settled` */
    tc_measure *weights, *statistics;
    size_t weight_count;
    tc_task rules; /* the tally, the rules and the symmetries; it has no board or tiles */

    mpz_t modulus;         /* 0 for an exact count */
    const tc_entry *entry; /* of the catalogue, if the board was an OEIS id */
    unsigned uses;         /* the variables of a family */
    unsigned given;        /* those that have been given a value, */
    tc_bindings at;        /* here */
    uint64_t first_board;  /* the least n at which no size is negative and every hole is a cell */

    bool has_board; /* without one, its sizes are m and n */
    bool has_layers, is_settled;
};

/* The long side of a parallelogram that may be counted as layers of a graph; otherwise TC_AXES. */
unsigned tc_straightened_side(const tc_problem *problem);

/* TC_INVALID if a measure is of tiles that the problem never has. */
tc_status tc_problem_check_measure(const tc_problem *problem, const tc_measure *measure,
                                   tc_error *error);

/* Once all else is set: finds the first board, and fails if there is none. */
tc_status tc_problem_finish(tc_problem *problem, tc_error *error);

#endif
