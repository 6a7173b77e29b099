/* Tiles and their orientations. */
#ifndef TC_PROBLEM_TILES_H
#define TC_PROBLEM_TILES_H

#include "problem/board.h"

/* One orientation. It touches 0 on every axis, and need not be connected. */
typedef struct tc_shape {
    tc_point *cells; /* the tile's `area` of them, by layer, then column, then row */
    uint64_t extent[TC_AXES];
    bool marked; /* counted by "by" */
} tc_shape;

#define TC_UNLIMITED UINT64_MAX

typedef struct tc_tile {
    char name[32];
    size_t area;
    size_t shape_count;
    tc_shape *shapes; /* in listing order; a domino has the horizontal one first */
    uint64_t min_copies, max_copies;
} tc_tile;

/* No shape occurs twice in a set. A huge block that cannot fit the board is left out, or has no
 * shapes if copies of it are required. */
typedef struct tc_tiles {
    size_t count;
    tc_tile *tiles;
} tc_tiles;

/* A piece on a board: a shape moved by an offset that lies inside the bounding box. */
typedef struct tc_placement {
    uint32_t tile, shape;
    tc_point offset;
} tc_placement;

bool tc_shape_has(const tc_shape *shape, size_t area, tc_point cell);

/* The TC_LINK_* sides of one of its cells across which a shape goes on. */
uint8_t tc_shape_links(const tc_shape *shape, size_t area, tc_point cell);

/* The longest extent of any shape along an axis, and at least 1. */
uint64_t tc_tiles_reach(const tc_tiles *tiles, unsigned axis);

/* Whether any tile has a least or a greatest number of copies. */
bool tc_tiles_are_limited(const tc_tiles *tiles);

/* Writes the index of each cell that a placement covers, in the shape's order. False if it leaves
 * the board, meets a missing cell, crosses a wall or overlaps itself. `flags` is from
 * tc_board_draw(). */
bool tc_place(size_t *cells, const tc_board *board, const uint8_t *flags, const tc_tiles *tiles,
              const tc_placement *placement);

tc_status tc_tile_copy(tc_tile *copy, const tc_tile *tile, tc_error *error);
void tc_tile_clear(tc_tile *tile);

tc_status tc_tiles_copy(tc_tiles *copy, const tc_tiles *tiles, tc_error *error);
void tc_tiles_clear(tc_tiles *tiles);

#endif
