/* The orientations of a tile. */
#ifndef TC_PROBLEM_ORIENT_H
#define TC_PROBLEM_ORIENT_H

#include "problem/task.h"

/* Where a tile lives, and how it may move there. */
typedef struct tc_freedom {
    tc_lattice lattice;
    bool solid;
    tc_orient orient;
} tc_freedom;

/* How many of tc_axis_orders, from the first, a block may take. */
size_t tc_block_turns(tc_orient orient, bool solid);

static inline void tc_turn_block(uint64_t turned[TC_AXES], const uint64_t extent[TC_AXES],
                                 size_t turn)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        turned[axis] = extent[tc_axis_orders[turn][axis]];
}

/* Gives a shape, which has room for them, the cells at these spots. */
void tc_shape_settle(tc_shape *shape, const tc_spot *spots, size_t area, tc_lattice lattice);

/* One of a shape's cells as a spot of its lattice. */
tc_spot tc_shape_spot(const tc_shape *shape, size_t cell);

/* Moves a shape's cells in place. */
void tc_shape_move(tc_shape *shape, size_t area, tc_lattice lattice, const tc_symmetry *motion);

/* Orders shapes of one area as tilings are listed; 0 if they are the same. */
int tc_shape_compare(const tc_shape *a, const tc_shape *b, size_t area);

/* The tile's own shape that is the same as one of its area, or NULL. */
const tc_shape *tc_tile_find_shape(const tc_tile *tile, const tc_shape *shape);

/* These give a tile its area and shapes. Equal tiles get equal lists. Clear it on failure too. */
tc_status tc_tile_orient_block(tc_tile *tile, const uint64_t extent[TC_AXES], tc_freedom freedom,
                               tc_error *error);
tc_status tc_tile_orient_shape(tc_tile *tile, const tc_shape *shape, size_t area,
                               tc_lattice lattice, const tc_symmetry *motions, size_t count,
                               tc_error *error);

#endif
