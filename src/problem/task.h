/* One board with its tiles and restrictions: what an engine counts. */
#ifndef TC_PROBLEM_TASK_H
#define TC_PROBLEM_TASK_H

#include "base/buffer.h"
#include "problem/tiles.h"

/* A rotation or reflection of a box: axis i of the image is axis from[i] of the original,
 * reversed where flip[i]. */
typedef struct tc_symmetry {
    uint8_t from[TC_AXES];
    bool flip[TC_AXES];
} tc_symmetry;

enum { TC_MAX_SYMMETRIES = 48 };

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
 * modulus; the extreme itself; and 1 if there is a tiling. Without one, all are 0. */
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

/* A full set of conditions as one line of ASCII, equal for equal tasks. It identifies the problem
 * in stored checkpoints and shards, so its form never changes. */
void tc_task_describe(tc_buffer *text, const tc_task *task);

/* A few words for messages, such as "44x44", "aztec:9" or "the 12x30 region". */
typedef struct tc_name {
    char text[96];
} tc_name;
tc_name tc_task_name(const tc_task *task);

/* Whether area, copies or colouring prove at once, at any size, that there is no tiling. */
bool tc_task_is_impossible(const tc_task *task);

/* Where `symmetry` takes a cell of a box that has `size` before it moves. */
tc_point tc_symmetry_apply(const tc_symmetry *symmetry, const uint64_t size[TC_AXES],
                           tc_point cell);

/* The same problem turned or reflected, with tiles and shapes in their old order. */
tc_status tc_task_transform(tc_task *image, const tc_task *task, const tc_symmetry *symmetry,
                            tc_error *error);

/* The group that preserves the board, walls, tiles, copies and marks of an unwrapped task, the
 * identity first. It may exchange tiles that have equal limits. */
tc_status tc_task_symmetries(tc_symmetry group[TC_MAX_SYMMETRIES], size_t *order,
                             const tc_task *task, tc_error *error);

/* Whether exchanging rows and columns maps the tiles, with their copies and marks, to themselves.
 */
bool tc_tiles_allow_transposing(const tc_tiles *tiles);

#endif
