/* The tiles as the user named them. Squares and huge blocks get cells only once a board is known.
 */
#ifndef TC_PROBLEM_TILE_SET_H
#define TC_PROBLEM_TILE_SET_H

#include "problem/orient.h"

enum {
    TC_MAX_TILES = 10000,
    TC_MAX_TILE_CELLS = 1 << 22, /* over all orientations of all tiles */
    TC_SMALL_SIDE = 64           /* a block of more cells than this square is huge */
};

/* What a tile is called and how often it may be used. */
typedef struct tc_tile_terms {
    const char *name;
    uint64_t min_copies, max_copies;
} tc_tile_terms;

typedef struct tc_huge_block {
    tc_tile tile; /* with no shapes */
    uint64_t extent[TC_AXES];
    bool marked;
} tc_huge_block;

/* Starts zeroed but for `orient` and `solid`. */
typedef struct tc_tile_set {
    tc_orient orient;
    bool solid;
    tc_tiles tiles;
    size_t tile_capacity, cells;
    tc_huge_block *blocks;
    size_t block_count, block_capacity;
    bool squares, squares_marked;
    uint64_t square_copies; /* the most of each size */
} tc_tile_set;

/* A shape that is there already counts once, and is TC_INVALID if either has a number of copies. */
tc_status tc_tile_set_add_block(tc_tile_set *set, const uint64_t extent[TC_AXES],
                                tc_tile_terms terms, tc_error *error);
tc_status tc_tile_set_add_shape(tc_tile_set *set, const tc_shape *shape, size_t area,
                                tc_tile_terms terms, tc_error *error);
tc_status tc_tile_set_add_squares(tc_tile_set *set, uint64_t max_copies, tc_error *error);

/* Marks the tiles of `chosen`; TC_INVALID unless the set has them all. */
tc_status tc_tile_set_mark(tc_tile_set *set, const tc_tile_set *chosen, tc_error *error);

/* Marks the domino that lies along an axis; false if there is none. */
bool tc_tile_set_mark_domino(tc_tile_set *set, unsigned axis);

/* The tiles for boards whose blocks can be as long as `room` on each axis. */
tc_status tc_tile_set_expand(tc_tiles *tiles, const tc_tile_set *set, const uint64_t room[TC_AXES],
                             bool for_symmetry, tc_error *error);

/* The side of the largest square that has room. */
uint64_t tc_tile_set_largest_square(const tc_tile_set *set, const uint64_t room[TC_AXES]);

void tc_tile_set_clear(tc_tile_set *set);

#endif
