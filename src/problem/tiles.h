/* Tiles and their orientations. */
#ifndef TC_PROBLEM_TILES_H
#define TC_PROBLEM_TILES_H

#include "problem/board.h"
#include "problem/expression.h"

/* How many statistics a table may join, and the greatest size of one piece's part of one. */
enum { TC_MAX_STATISTICS = 4, TC_MAX_SCORE = INT32_MAX };

/* The offsets at which a shape may stand. On a staggered lattice its own top left corner is an even
 * or an odd spot, and must lie on one of that kind. An edge of a graph belongs to one row. */
typedef enum tc_footing {
    TC_FOOTING_ANY,
    TC_FOOTING_EVEN,
    TC_FOOTING_ODD,
    TC_FOOTING_ROW
} tc_footing;

/* The parts of a shape's weight and scores that go by its place. It borrows the expressions. */
typedef struct tc_by_place {
    tc_bindings at;           /* at the offset 0 */
    uint64_t period[TC_AXES]; /* of them all, on a board of any length; 0 if none is proved */
    const tc_expression *scores[TC_MAX_STATISTICS];            /* NULL where `score` stands */
    int32_t least[TC_MAX_STATISTICS], most[TC_MAX_STATISTICS]; /* bounds on those, and on 0 */
    bool may_be_negative;                                      /* the whole weight */
    bool is_levelled;                                          /* any weight but 0 is 1 */
    size_t factor_count;
    const tc_expression *factors[]; /* of the weight */
} tc_by_place;

/* One orientation. It touches 0 on every axis, and need not be connected. */
typedef struct tc_shape {
    tc_point *cells; /* the tile's `area` of them, by layer, then column, then row */
    uint64_t extent[TC_AXES];
    tc_footing footing;
    uint32_t row; /* for TC_FOOTING_ROW */

    /* A piece's score is its part of a statistic. Without `by_place`, these two say all. */
    mpz_srcptr weight; /* NULL for 1. A piece of weight 0 does not exist */
    int32_t score[TC_MAX_STATISTICS];
    tc_by_place *by_place;
} tc_shape;

#define TC_UNLIMITED UINT64_MAX

typedef struct tc_tile {
    char name[32];
    size_t area;
    size_t shape_count;
    tc_shape *shapes; /* in listing order; a domino has the horizontal one first */
    uint64_t min_copies, max_copies;
    bool named; /* it differs from every other tile, so no symmetry exchanges it for one */
} tc_tile;

/* A set that is just every bar, or every rectangle, each in every way and without limit. */
typedef enum tc_every { TC_EVERY_NONE, TC_EVERY_BAR, TC_EVERY_RECTANGLE } tc_every;

/* Where tiles came from, so that the enumerator can start again from there. It speaks only for the
 * list as it was made, and not for a copy or a part of that. */
typedef struct tc_tile_source {
    const tc_problem *problem;
    tc_bindings at; /* m, n, and the place of the board's top left corner */
    const tc_tile *tiles;
    size_t count;
} tc_tile_source;

/* No shape occurs twice in a set, but in named tiles. A huge block that cannot fit the board is
 * left out, or has no shapes if copies of it are required. */
typedef struct tc_tiles {
    size_t count;
    tc_tile *tiles;
    tc_every every;
    bool unlisted; /* `every` has too many to list, and the single cell stands for all */
    tc_tile_source source;
    tc_arena arena; /* holds them; borrowed tiles have none, and must not be changed */
} tc_tiles;

/* The default tiles of a flat board of squares. They are borrowed, and cost nothing to make. */
tc_tiles tc_plain_dominoes(void);

/* A piece on a board: a shape moved by an offset that lies inside the bounding box. */
typedef struct tc_placement {
    uint32_t tile, shape;
    tc_point offset;
} tc_placement;

/* Receives the pieces of one tiling. */
typedef tc_status (*tc_placements_fn)(void *context, const tc_placement *placements, size_t count);

/* What one piece is worth. */
typedef struct tc_worth {
    mpz_t weight;
    int32_t score[TC_MAX_STATISTICS]; /* 0 if the weight is */
} tc_worth;

void tc_worth_clear(tc_worth *worth);

/* These evaluate the user's expressions, and fail only for a shape that has `by_place`. */
tc_status tc_shape_weight(mpz_t weight, const tc_shape *shape, tc_point offset, tc_budget *budget);
tc_status tc_shape_score(int32_t *score, const tc_shape *shape, size_t statistic, tc_point offset,
                         tc_budget *budget);
tc_status tc_shape_worth(tc_worth *worth, const tc_shape *shape, size_t statistics, tc_point offset,
                         tc_budget *budget);

static inline bool tc_shape_is_forbidden(const tc_shape *shape)
{
    return shape->weight && !mpz_sgn(shape->weight) && !shape->by_place;
}

/* The offsets at which a product of expressions takes all its values: along each axis, one period
 * or else the board's whole side. Stored keys list the values there, so the rule never changes. */
typedef struct tc_domain {
    tc_board box;
    bool repeats[TC_AXES];
} tc_domain;
tc_domain tc_domain_of(const tc_expression *const *factors, size_t count, const tc_board *board);

/* False for an offset of that box at which the shape is sure to leave the board. */
bool tc_domain_has(const tc_domain *domain, const tc_board *board, const tc_shape *shape,
                   tc_point offset);

bool tc_shape_has(const tc_shape *shape, size_t area, tc_point cell);

/* The longest extent of any shape along an axis, and at least 1. */
uint64_t tc_tiles_reach(const tc_tiles *tiles, unsigned axis);

/* At least 1. */
size_t tc_tiles_largest_area(const tc_tiles *tiles);

/* Whether a tile's limits can bind within `area` cells. */
bool tc_tile_needs_counting(const tc_tile *tile, uint64_t area);

static inline bool tc_tile_is_limited(const tc_tile *tile)
{
    return tile->min_copies || tile->max_copies != TC_UNLIMITED;
}

/* Whether any tile has a least or a greatest number of copies. */
bool tc_tiles_are_limited(const tc_tiles *tiles);

/* False only if none is negative. */
bool tc_tiles_have_negative_weights(const tc_tiles *tiles);

/* Writes the index of each cell that a placement covers, in the shape's order. False if it leaves
 * the board, meets a missing cell, crosses a wall, or overlaps itself. `flags` is from
 * tc_board_draw(), or NULL. */
bool tc_place(size_t *cells, const tc_board *board, const uint8_t *flags, const tc_tiles *tiles,
              const tc_placement *placement);

/* The copy borrows only expressions, and needs clearing even on failure. */
tc_status tc_tiles_copy(tc_tiles *copy, const tc_tiles *tiles, tc_error *error);
void tc_tiles_clear(tc_tiles *tiles);

/* How many of tc_axis_orders, from the first, a block may take. */
size_t tc_block_turns(tc_orient orient, bool solid);

/* Gives a shape the cells at these spots. False if memory ran out. */
bool tc_shape_make(tc_shape *shape, const tc_spot *spots, size_t area, tc_lattice lattice,
                   tc_arena *arena);

/* Moves a shape's cells in place. */
void tc_shape_move(tc_shape *shape, size_t area, tc_lattice lattice, const tc_symmetry *motion);

/* Orders shapes of one area as tilings are listed; 0 if they are the same. */
int tc_shape_compare(const tc_shape *a, const tc_shape *b, size_t area);

/* The tile's own shape that is the same as one of its area, or NULL. */
const tc_shape *tc_tile_find_shape(const tc_tile *tile, const tc_shape *shape);

#endif
