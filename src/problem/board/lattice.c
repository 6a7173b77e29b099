/* The lattices: which cells touch, and how they turn. */
#include "problem/board.h"

/* Even and odd permutations alternate. */
const uint8_t tc_axis_orders[TC_AXIS_ORDERS][TC_AXES] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 0},
                                                         {0, 2, 1}, {2, 0, 1}, {2, 1, 0}};

size_t tc_motions(tc_symmetry motions[TC_MAX_SYMMETRIES], tc_lattice lattice, tc_orient orient,
                  bool solid)
{
    const bool staggered = tc_lattice_is_staggered(lattice);
    unsigned orders = solid || staggered ? TC_AXIS_ORDERS : 2,
             flip_sets = solid || staggered ? 8 : 4;
    if (orient == TC_ORIENT_FIXED || lattice == TC_LATTICE_NONE)
        orders = flip_sets = 1;
    size_t count = 0;
    for (unsigned order = 0; order < orders; order++)
        for (unsigned flips = 0; flips < flip_sets; flips += staggered ? 7 : 1) {
            /* Reversing all three directions of a plane is a half turn. */
            const bool reflects =
                (order + (staggered ? 0 : (unsigned)__builtin_popcount(flips))) % 2;
            if (reflects && orient == TC_ORIENT_ROTATE)
                continue;
            for (unsigned axis = 0; axis < TC_AXES; axis++) {
                motions[count].from[axis] = tc_axis_orders[order][axis];
                motions[count].flip[axis] = flips >> axis & 1;
            }
            count++;
        }
    return count;
}

tc_symmetry tc_symmetry_compose(const tc_symmetry *outer, const tc_symmetry *inner)
{
    tc_symmetry both;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        both.from[axis] = inner->from[outer->from[axis]];
        both.flip[axis] = outer->flip[axis] != inner->flip[outer->from[axis]];
    }
    return both;
}

static tc_spot permute(const tc_symmetry *motion, tc_spot spot)
{
    tc_spot image;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        image.at[axis] = spot.at[motion->from[axis]] * (motion->flip[axis] ? -1 : 1);
    return image;
}

/* A staggered cell lies in one band of each direction. The three bands' numbers add up to 0 at an
 * even spot and to 1 at an odd one, and the column is the second less the third. */
tc_spot tc_lattice_move(tc_lattice lattice, const tc_symmetry *motion, tc_spot spot)
{
    if (!tc_lattice_is_staggered(lattice))
        return permute(motion, spot);
    const int64_t row = spot.at[TC_ROW], col = spot.at[TC_COL], odd = (row + col) & 1;
    const int64_t second = (col - row + odd) / 2;
    tc_spot bands = permute(motion, (tc_spot){{row, second, second - col}});
    /* A half turn takes each kind of triangle to the other. */
    bands.at[0] += motion->flip[0] && lattice == TC_LATTICE_TRIANGULAR;
    return (tc_spot){{bands.at[0], bands.at[1] - bands.at[2], 0}};
}

size_t tc_lattice_neighbours(tc_spot found[TC_MAX_NEIGHBOURS], tc_lattice lattice, bool solid,
                             tc_spot spot)
{
    static const int8_t steps[][TC_MAX_NEIGHBOURS][TC_AXES] = {
        [TC_LATTICE_SQUARE] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}},
        [TC_LATTICE_TRIANGULAR] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}},
        [TC_LATTICE_HEXAGONAL] = {
            {0, 2, 0}, {0, -2, 0}, {1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}}};
    static const size_t in_plane[] = {[TC_LATTICE_SQUARE] = 4,
                                      [TC_LATTICE_TRIANGULAR] = 3,
                                      [TC_LATTICE_HEXAGONAL] = 6,
                                      [TC_LATTICE_NONE] = 0};
    const size_t count = in_plane[lattice] + (solid ? 2 : 0);
    const bool apex_down = lattice == TC_LATTICE_TRIANGULAR && ((spot.at[0] + spot.at[1]) & 1);
    for (size_t i = 0; i < count; i++)
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            found[i].at[axis] = spot.at[axis] + steps[lattice][i][axis] * (apex_down ? -1 : 1);
    return count;
}
