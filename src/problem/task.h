/* One board with its tiles and restrictions: what an engine counts. */
#ifndef TC_PROBLEM_TASK_H
#define TC_PROBLEM_TASK_H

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

/* Whether only the extreme itself is wanted, and no count of tilings. */
static inline bool tc_tally_is_value(tc_tally tally)
{
    return tally == TC_TALLY_MIN || tally == TC_TALLY_MAX;
}

/* Whether each value is a plain sum over the tilings, and so linear in their weights. */
static inline bool tc_tally_is_linear(tc_tally tally)
{
    return tally == TC_TALLY_COUNT || tally == TC_TALLY_TOTAL;
}

static inline bool tc_tally_seeks_most(tc_tally tally)
{
    return tally == TC_TALLY_MAX || tally == TC_TALLY_AT_MAX;
}

enum { TC_ALL_AXES = (1 << TC_AXES) - 1, TC_MAX_GENERATORS = 2 };

/* Clearing is safe on a zeroed or already cleared task. */
typedef struct tc_task {
    tc_board board;
    tc_tiles tiles;
    mpz_srcptr length; /* borrowed: a side past 2^64, which reads UINT64_MAX until cropped */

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

/* Whether the board is flat, and the one tile is the unlimited domino in both orientations. */
bool tc_task_has_plain_dominoes(const tc_task *task);

/* Plain dominoes, unrestricted, on a full and unwrapped rectangle. */
bool tc_task_is_domino_rectangle(const tc_task *task);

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

/* ---- Symmetry ---- */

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

/* ---- Features ---- */

/* What a task asks for beyond the domino tilings of a whole rectangle, as a set of the bits below.
 *
 * Every engine, reduction and shortcut lists the features that it supports, and is given no task
 * that has another. So a new feature is refused everywhere until some code takes it on, and is
 * never ignored. To add one, give it a line here, and in task/features.c a name and a line in
 * tc_task_features(). */
typedef uint32_t tc_features;

enum {
    TC_HOLES = 1 << 0, /* or a figure, or a picture, which may have walls */
    TC_DIAMOND = 1 << 1,
    TC_WRAP = 1 << 2,
    TC_SOLID = 1 << 3,
    TC_OTHER_TILES = 1 << 4, /* anything but the domino in both flat directions */
    TC_COPIES = 1 << 5,
    TC_SPLIT = 1 << 6,
    TC_FAULT_FREE = 1 << 7,
    TC_UP_TO_SYMMETRY = 1 << 8,
    TC_INVARIANT = 1 << 9,
    TC_WEIGHTS = 1 << 10,
    TC_BY_PLACE = 1 << 11, /* a weight or score depends on where a piece lies */
    TC_SCORES = 1 << 12,   /* the statistic is not just one count of some shapes */
    TC_TOTAL = 1 << 13,
    TC_EXTREME = 1 << 14,
    TC_CROSSINGS = 1 << 15,
    TC_TATAMI = 1 << 16,
    TC_MAXIMAL = 1 << 17,
    TC_ONE_WAY_FAULTS = 1 << 18, /* with TC_FAULT_FREE */
    TC_NAMES = 1 << 19,          /* so two tiles may have one shape */
    TC_UNLISTED = 1 << 20,
    TC_STAGGERED = 1 << 21,
    TC_GRAPH = 1 << 22,
    TC_SECONDARY = 1 << 23,
    TC_ENDLESS = 1 << 24, /* a side past 2^64 */

    /* Asked of the method, and never set by a task. */
    TC_DRAWN_SERIES = 1 << 29, /* a series whose boards are the first slices of a picture */
    TC_ALTERNATE_SWEEP = 1 << 30,

    /* Shorthands. They never grow, since that would declare support on behalf of their users. */
    TC_FLAT_REGIONS = TC_HOLES | TC_DIAMOND | TC_WRAP,
    TC_GRID_TILINGS = TC_FLAT_REGIONS | TC_SOLID | TC_OTHER_TILES | TC_COPIES,
    TC_GRID_RULES = TC_FAULT_FREE | TC_UP_TO_SYMMETRY | TC_INVARIANT,
    TC_TALLIES = TC_SPLIT | TC_SCORES | TC_TOTAL | TC_EXTREME,
    TC_LOCAL_RULES = TC_FAULT_FREE | TC_ONE_WAY_FAULTS | TC_TATAMI | TC_MAXIMAL,

    /* What lowering turns into items, and so any engine that works on a cover obeys. This one
     * does grow, as src/cover learns more. */
    TC_COVERED = TC_GRID_TILINGS | TC_LOCAL_RULES | TC_INVARIANT | TC_BY_PLACE | TC_CROSSINGS |
                 TC_NAMES | TC_UNLISTED | TC_STAGGERED | TC_GRAPH | TC_SECONDARY
};

tc_features tc_task_features(const tc_task *task);

static inline bool tc_task_is_within(const tc_task *task, tc_features supported)
{
    return (tc_task_features(task) & ~supported) == 0;
}

/* As the user knows them: "holes", or "a wrap, --by and --fault-free". */
typedef struct tc_feature_names {
    char text[256];
} tc_feature_names;
tc_feature_names tc_name_features(tc_features features);

/* TC_UNSUPPORTED, as "<who> cannot take <features>", unless the task is within `supported`. */
tc_status tc_require_features(const tc_task *task, tc_features supported, const char *who,
                              tc_error *error);

/* ---- Tiles that are just dominoes, or just lozenges, told apart by their direction ---- */

/* A piece has the direction TC_ROW if it spans two rows, and TC_COL if it spans two columns. But a
 * lozenge whose left triangle has its apex down has the third. */
enum { TC_APEX_DOWN = 2, TC_DIRECTIONS };

/* If each direction of the lattice has one shape, unlimited and allowed, and there are no others,
 * sets them and returns their number: 2 for squares or 3 for triangles. Otherwise 0. */
unsigned tc_task_directions(const tc_shape *shapes[TC_DIRECTIONS], const tc_task *task);

/* Whether the cells are a whole hexagon of triangles. If so, sets its sides, clockwise from the
 * top. */
bool tc_board_is_hexagon(int64_t sides[3], const tc_board *board);

mpz_srcptr tc_weight_or_one(const tc_shape *shape);

/* ---- The cell-by-cell picture of a tiling, which callers receive ---- */

typedef struct tc_canvas tc_canvas;

/* The task must outlive the canvas. */
tc_status tc_canvas_new(tc_canvas **made, const tc_task *task, tc_error *error);
void tc_canvas_free(tc_canvas *canvas);

/* Valid until the next call. Pieces are numbered by their first cell, whatever the order of the
 * placements. NULL unless they cover each cell once or, in a packing, at most once; and NULL if the
 * run is cancelled. */
const tc_tiling *tc_canvas_paint(tc_canvas *canvas, const tc_placement *placements, size_t count,
                                 const tc_run *run);

/* The same for pieces of two cells that cross no join, all of the first tile, from the TC_LINK_*
 * side of each cell. The tiling borrows the links. */
const tc_tiling *tc_canvas_paint_pairs(tc_canvas *canvas, const uint8_t *links);

#endif
