/* The lattices: which cells touch, and how they turn. To add one, start here.
 *
 * Every board is kept as a picture in rows and columns, just as it is drawn. On the staggered
 * lattices, a spot whose row and column have an even sum is a hexagon, or a triangle with its apex
 * up. The odd spots are the gaps between hexagons, or the triangles with their apex down. */
#ifndef TC_PROBLEM_LATTICE_H
#define TC_PROBLEM_LATTICE_H

#include "tilecount.h"

enum { TC_ROW, TC_COL, TC_LAYER, TC_AXES };

static inline bool tc_lattice_is_staggered(tc_lattice lattice)
{
    return lattice == TC_LATTICE_TRIANGULAR || lattice == TC_LATTICE_HEXAGONAL;
}

/* A cell of the endless lattice. */
typedef struct tc_spot {
    int64_t at[TC_AXES];
} tc_spot;

/* A rotation or reflection: axis i of the image is axis from[i] of the original, reversed where
 * flip[i]. On a staggered lattice the axes are its three directions, and all flip or none does. */
typedef struct tc_symmetry {
    uint8_t from[TC_AXES];
    bool flip[TC_AXES];
} tc_symmetry;

enum { TC_MAX_SYMMETRIES = 48, TC_MAX_NEIGHBOURS = 6 };

typedef enum tc_orient { TC_ORIENT_ALL, TC_ORIENT_ROTATE, TC_ORIENT_FIXED } tc_orient;

/* Every order of the axes; the first two stay in the plane. */
enum { TC_AXIS_ORDERS = 6 };
extern const uint8_t tc_axis_orders[TC_AXIS_ORDERS][TC_AXES];

/* The motions that `orient` allows, the identity first. */
size_t tc_motions(tc_symmetry motions[TC_MAX_SYMMETRIES], tc_lattice lattice, tc_orient orient,
                  bool solid);

/* `inner`, then `outer`. */
tc_symmetry tc_symmetry_compose(const tc_symmetry *outer, const tc_symmetry *inner);

/* Moves a spot about a fixed point near the origin. */
tc_spot tc_lattice_move(tc_lattice lattice, const tc_symmetry *motion, tc_spot spot);

size_t tc_lattice_neighbours(tc_spot found[TC_MAX_NEIGHBOURS], tc_lattice lattice, bool solid,
                             tc_spot spot);

#endif
