/* One board with its tiles and restrictions: what an engine counts. */
#ifndef TC_PROBLEM_TASK_H
#define TC_PROBLEM_TASK_H

#include "base/buffer.h"
#include "problem/tiles.h"

/* What is asked of the tilings. Each counts as the product of its pieces' weights, and its
 * statistic is the sum of their scores. */
typedef enum tc_tally {
    TC_TALLY_COUNT,
    TC_TALLY_SPLIT, /* a count for each value of the statistics; see tc_task_range() */
    TC_TALLY_TOTAL, /* the sum of the statistic over the tilings */
    TC_TALLY_MIN,   /* these four are the extremes */
    TC_TALLY_MAX,
    TC_TALLY_AT_MIN,
    TC_TALLY_AT_MAX
} tc_tally;

/* The values of any extreme: the count of the tilings that attain it, which alone is reduced by a
 * modulus; the extreme itself; and 1 if there is a tiling. Without one, all are 0.
 * So is the count, where only the extreme itself is asked. */
enum { TC_EXTREME_COUNT, TC_EXTREME_BEST, TC_EXTREME_EXISTS, TC_EXTREME_VALUES };

static inline bool tc_tally_is_extreme(tc_tally tally)
{
    return tally >= TC_TALLY_MIN;
}

static inline bool tc_tally_seeks_most(tc_tally tally)
{
    return tally == TC_TALLY_MAX || tally == TC_TALLY_AT_MAX;
}

enum { TC_ALL_AXES = (1 << TC_AXES) - 1, TC_MAX_GENERATORS = 2 };

/* Owns its memory. Clearing is safe on a zeroed or already cleared task. */
typedef struct tc_task {
    tc_board board;
    tc_tiles tiles;
    mpz_srcptr length; /* NULL, or the true size of the side that reads UINT64_MAX; not owned */

    tc_tally tally;
    size_t statistics;                 /* 0 for a count; above 1 only when split */
    bool crossings[TC_MAX_STATISTICS]; /* this one counts the points where four pieces meet */

    /* Never wrapped. For each bit 1 << axis, pieces must cut every line of the bounding box that
     * lies between two slices of that axis: TC_COL stands for the vertical lines. */
    uint8_t fault_free;
    bool tatami;  /* no four pieces meet at a point */
    bool maximal; /* cells may stay empty, but no further piece fits */

    bool up_to_symmetry; /* never wrapped, and cells touch every side of the bounding box */
    bool rotations_only; /* with that: mirror images differ */
    bool keeps_axes;     /* with that: rows stay rows, as on a rectangle that is not square */

    /* Only the tilings count that each of the first `invariant` symmetries maps to themselves. */
    size_t invariant;
    tc_symmetry symmetry[TC_MAX_GENERATORS];
} tc_task;

tc_status tc_task_copy(tc_task *copy, const tc_task *task, tc_error *error);
void tc_task_clear(tc_task *task);

/* Whether it is a count with no weight, rule or symmetry. */
bool tc_task_is_unrestricted(const tc_task *task);

/* Whether the board is flat, and the one tile is the unlimited domino in both orientations. */
bool tc_task_has_plain_dominoes(const tc_task *task);

/* Plain dominoes, unrestricted, on a full and unwrapped rectangle. */
bool tc_task_is_domino_rectangle(const tc_task *task);

/* The area left once every required copy is down; negative if they do not fit. */
void tc_task_spare_area(mpz_t spare, const tc_task *task);

/* The values that area and copies allow a statistic: `count` of them, from `least`. No score is
 * below -shift for each cell of its piece, and `least` is -shift times the board's area. */
typedef struct tc_statistic_range {
    int64_t least;
    uint64_t count, shift;
} tc_statistic_range;
tc_statistic_range tc_task_range(const tc_task *task, size_t statistic);

/* How many values a count has. A split one has a value for each choice from the ranges of its
 * statistics, of which the last runs fastest. Saturates at UINT64_MAX. */
uint64_t tc_task_width(const tc_task *task);

/* Tells a result the ranges of a split task's statistics. */
void tc_task_set_ranges(tc_result *result, const tc_task *task);

/* A few words for messages, such as "44x44", "aztec:9" or "the 12x30 region". */
typedef struct tc_name {
    char text[96];
} tc_name;
tc_name tc_task_name(const tc_task *task);

/* Whether area, copies or colouring prove at once, at any size, that there is no tiling. */
bool tc_task_is_impossible(const tc_task *task);

/* The same, and if so says why, as in "the pieces cover 28 of the 32 cells". */
bool tc_task_explain_zero(tc_error *words, const tc_task *task);

/* How many ways there are to put one piece on the board, over every tile and orientation.
 * Rectangles, boxes and diamonds may be of any size. */
tc_status tc_task_count_positions(mpz_t count, const tc_task *task, tc_error *error);

/* Makes every weight but 0 a 1, so that each tiling counts once. Up to symmetry the weights decide
 * the group, so there it is TC_UNSUPPORTED unless that changes nothing. */
tc_status tc_task_level_weights(tc_task *task, const tc_run *run);

/* Whether a statistic is the number of points where four pieces meet. */
bool tc_task_counts_crossings(const tc_task *task);

/* Whether the pieces are every bar or every rectangle, and nothing depends on their sizes. */
bool tc_task_is_local(const tc_task *task);

/* A motion that takes a board's box, or on a staggered lattice its cells, to the same place. */
typedef struct tc_mover {
    const tc_board *board;
    tc_symmetry motion;
    int64_t slide[2];
} tc_mover;
tc_mover tc_board_mover(const tc_board *board, const tc_symmetry *motion);

/* False if the cell leaves the box, or the motion does not fit the board. */
bool tc_move_cell(const tc_mover *mover, tc_point *cell);

/* The group that preserves an unwrapped task, the identity first: its cells, its rules, its tiles
 * whether or not they fit, and the worth of each real placement. It may exchange tiles that have
 * equal limits and no names. */
tc_status tc_task_symmetries(tc_symmetry group[TC_MAX_SYMMETRIES], size_t *order,
                             const tc_task *task, const tc_run *run);

/* Whether exchanging rows and columns preserves the tiles and the rules, on every board. */
bool tc_task_allows_transposing(const tc_task *task);

#endif
