/* A board of fixed size: its lattice, which cells it has and how its edges join.
 *
 * Every board is kept in rows and columns, just as it is drawn. On the staggered lattices, a spot
 * whose row and column have an even sum is a hexagon, or a triangle with its apex up. The odd spots
 * are the gaps between hexagons, or the triangles with their apex down. */
#ifndef TC_PROBLEM_BOARD_H
#define TC_PROBLEM_BOARD_H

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

/* A cell, or an offset, from 0. */
typedef struct tc_point {
    uint64_t at[TC_AXES];
} tc_point;

static inline tc_point tc_point_add(tc_point a, tc_point b)
{
    return (tc_point){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

/* What lies past the end of an axis. A twisted join also reverses the other flat axis. */
typedef enum tc_join { TC_JOIN_NONE, TC_JOIN_PLAIN, TC_JOIN_TWISTED } tc_join;

typedef enum tc_outline {
    TC_OUTLINE_BOX,
    TC_OUTLINE_AZTEC,
    TC_OUTLINE_PICTURE,
    TC_OUTLINE_FIGURE
} tc_outline;

/* A figure of triangles or hexagons. Its box is a parallelogram. */
typedef enum tc_figure_kind { TC_FIGURE_BOX, TC_FIGURE_TRIANGLE, TC_FIGURE_HEXAGON } tc_figure_kind;

/* A wall is marked on both its cells, and no piece may hold both. The bits match TC_LINK_*. */
enum {
    TC_WALL_UP = 1,
    TC_WALL_DOWN = 2,
    TC_WALL_LEFT = 4,
    TC_WALL_RIGHT = 8,
    TC_CELL_PRESENT = 128
};

typedef struct tc_board {
    tc_outline outline;
    uint64_t size[TC_AXES]; /* the bounding box: 1 layer when flat, 2N x 2N for aztec:N */
    bool solid;             /* written AxBxC; never joined */
    tc_join join[TC_AXES];  /* a cylinder joins TC_COL; at most one axis is twisted */
    uint8_t *picture;       /* for TC_OUTLINE_PICTURE, each cell's flags at tc_board_index() */
    size_t hole_count;      /* a picture has none: they are drawn into it */
    tc_point *holes;        /* distinct cells of the outline, in index order */

    /* A staggered board is a figure or a picture. On no lattice, the rows are the vertices of a
     * graph or the items of an exact cover, the columns are its layers, and the shapes hold its
     * edges. */
    tc_lattice lattice;
    bool odd; /* staggered: the top left corner is an odd spot */
    tc_figure_kind figure;
    int64_t sides[TC_AXES]; /* of the figure, as they were written; each is below 2^30 */
    uint64_t secondary;     /* this many last rows need not be covered */
} tc_board;

/* Down each column, from the left, layer by layer: the order in which tilings are listed. */
static inline size_t tc_board_index(const tc_board *board, tc_point cell)
{
    return (cell.at[TC_LAYER] * board->size[TC_COL] + cell.at[TC_COL]) * board->size[TC_ROW] +
           cell.at[TC_ROW];
}

static inline tc_point tc_board_point(const tc_board *board, size_t index)
{
    const size_t column = index / board->size[TC_ROW];
    return (tc_point){
        {index % board->size[TC_ROW], column % board->size[TC_COL], column / board->size[TC_COL]}};
}

/* Index order, for qsort() and bsearch() on points. */
static inline int tc_point_compare(const void *first, const void *second)
{
    const tc_point *a = first, *b = second;
    for (unsigned axis = TC_AXES; axis-- > 0;)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] < b->at[axis] ? -1 : 1;
    return 0;
}

/* The TC_LINK_* bit of the side that faces along an axis, or back along it. */
static inline uint8_t tc_side(unsigned axis, bool forward)
{
    return (uint8_t)(1U << (2 * axis + forward));
}

/* The product of the sizes, or UINT64_MAX if it is that or more. */
uint64_t tc_box_volume(const uint64_t size[TC_AXES]);

/* The bounding box's number of cells, or UINT64_MAX if it has that many or more. */
uint64_t tc_board_volume(const tc_board *board);

/* The exact number of cells, at any size. */
void tc_board_area(mpz_t area, const tc_board *board);

/* The flags of a cell of the bounding box; 0 where there is no cell. */
uint8_t tc_board_cell(const tc_board *board, tc_point cell);

/* Every cell's flags, for tc_free(). TC_LIMIT past TC_MAX_DRAWN_CELLS. */
#define TC_MAX_DRAWN_CELLS ((uint64_t)1 << 28)
tc_status tc_board_draw(uint8_t **flags, const tc_board *board, tc_error *error);

/* Its two halves, for a caller that has its own memory. */
tc_status tc_board_check_drawable(const tc_board *board, tc_error *error);
void tc_board_paint(uint8_t *flags, const tc_board *board);

/* Of equals, the columns and then the rows. */
unsigned tc_board_longest_axis(const tc_board *board);

/* Carries a point that lies past joined edges back into the bounding box; false if it stays out. */
bool tc_board_locate(const tc_board *board, tc_point *point);

/* The sides of a point that is yet to be located, as they face once it is: a twist turns them. */
uint8_t tc_board_carry_sides(const tc_board *board, tc_point point, uint8_t sides);

bool tc_board_is_wrapped(const tc_board *board);

/* A whole rectangle or box, with no holes; it may be wrapped. */
bool tc_board_is_full(const tc_board *board);

/* Makes the board a picture of itself. */
tc_status tc_board_redraw(tc_board *board, tc_error *error);

/* Marks each wall of a flat picture on both its cells, and drops those that part no two cells. */
void tc_board_settle_walls(tc_board *board);

/* Makes a picture a box, if that says the same. */
void tc_board_undraw(tc_board *board);

/* Shrinks the bounding box of a box or a picture to the cells, but not along an axis whose bit is
 * in `kept`. Returns the old place of the new top left corner. */
tc_point tc_board_crop(tc_board *board, unsigned kept);

/* The copy needs clearing even on failure. */
tc_status tc_board_copy(tc_board *copy, const tc_board *board, tc_error *error);
void tc_board_clear(tc_board *board);

#endif
