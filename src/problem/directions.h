/* Tiles that are just dominoes, or just lozenges, told apart by their direction. */
#ifndef TC_PROBLEM_DIRECTIONS_H
#define TC_PROBLEM_DIRECTIONS_H

#include "problem/task.h"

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

#endif
