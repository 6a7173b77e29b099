/* Rotations and reflections, and the orientations that they give a tile. */
#ifndef TC_PROBLEM_ORIENT_H
#define TC_PROBLEM_ORIENT_H

#include "problem/task.h"

typedef enum tc_orient { TC_ORIENT_ALL, TC_ORIENT_ROTATE, TC_ORIENT_FIXED } tc_orient;

/* The motions that `orient` allows in the plane or in space, the identity first. */
size_t tc_motions(tc_symmetry motions[TC_MAX_SYMMETRIES], tc_orient orient, bool solid);

/* Every order of the axes; the first two stay in the plane. */
enum { TC_AXIS_ORDERS = 6 };
extern const uint8_t tc_axis_orders[TC_AXIS_ORDERS][TC_AXES];

/* How many of those, from the first, a block may take. */
size_t tc_block_turns(tc_orient orient, bool solid);

/* Moves a shape in place. */
void tc_shape_move(tc_shape *shape, size_t area, const tc_symmetry *motion);

/* Orders shapes of one area as tilings are listed; 0 if they have the same cells. */
int tc_shape_compare(const tc_shape *a, const tc_shape *b, size_t area);

/* These give a tile its area and shapes. Equal tiles get equal lists. Clear it on failure too. */
tc_status tc_tile_orient_block(tc_tile *tile, const uint64_t extent[TC_AXES], tc_orient orient,
                               bool solid, tc_error *error);
tc_status tc_tile_orient_shape(tc_tile *tile, const tc_shape *shape, size_t area, tc_orient orient,
                               bool solid, tc_error *error);

#endif
