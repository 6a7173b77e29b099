/* Whole parallelograms, triangles and hexagons of the staggered lattices, from their sides. */
#include "problem/private.h"

tc_status tc_board_set_figure(tc_board *board, const uint64_t sides[TC_AXES], tc_error *error)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        if (sides[axis] >> 30)
            return tc_fail(error, TC_LIMIT, "on this lattice a side must be below 2^30");
        board->sides[axis] = (int64_t)sides[axis];
    }
    const int64_t a = board->sides[0], b = board->sides[1], c = board->sides[2];
    const int64_t hexagons = board->lattice == TC_LATTICE_HEXAGONAL;
    int64_t rows = a, cols = 2 * a - 1;
    bool empty = !a;
    if (board->figure == TC_FIGURE_BOX) {
        cols = a + 2 * b - 1 - hexagons;
        empty = !a || !b;
    } else if (board->figure == TC_FIGURE_HEXAGON) {
        rows = b + c - hexagons;
        cols = 2 * a + b + c - 1 - 2 * hexagons;
        /* A hexagon of triangles with one side of 0 is a parallelogram. */
        empty = !a + !b + !c + hexagons > 1;
    }
    board->outline = TC_OUTLINE_FIGURE;
    board->size[TC_ROW] = empty ? 0 : (uint64_t)rows;
    board->size[TC_COL] = empty ? 0 : (uint64_t)cols;
    board->size[TC_LAYER] = 1;
    board->odd = (board->figure == TC_FIGURE_HEXAGON ? c : a) % 2 == 0;
    return TC_OK;
}

tc_row_span tc_figure_row(const tc_board *board, uint64_t number)
{
    const int64_t a = board->sides[0], b = board->sides[1], c = board->sides[2];
    const int64_t row = (int64_t)number, hexagons = board->lattice == TC_LATTICE_HEXAGONAL;
    int64_t first = a - 1 - row, last = a - 1 + row;
    if (board->figure == TC_FIGURE_BOX) {
        last = first + 2 * b - 1 - hexagons;
    } else if (board->figure == TC_FIGURE_HEXAGON) {
        first = row < c ? c - 1 - row : row - c + hexagons;
        last = c - 1 + 2 * (a - hexagons) + (row < b ? row : 2 * b - 1 - hexagons - row);
    }
    return (tc_row_span){(uint64_t)first, (uint64_t)last, (uint64_t)(1 + hexagons)};
}

uint64_t tc_figure_area(const tc_board *board)
{
    const int64_t a = board->sides[0], b = board->sides[1], c = board->sides[2];
    const bool hexagons = board->lattice == TC_LATTICE_HEXAGONAL;
    if (!tc_board_volume(board))
        return 0;
    if (board->figure == TC_FIGURE_TRIANGLE)
        return (uint64_t)(hexagons ? a * (a + 1) / 2 : a * a);
    if (board->figure == TC_FIGURE_BOX)
        return (uint64_t)(hexagons ? a * b : 2 * a * b);
    const int64_t rhombi = a * b + b * c + c * a;
    return (uint64_t)(hexagons ? rhombi - a - b - c + 1 : 2 * rhombi);
}
