/* Sorts dominoes and lozenges by direction. */
#include "problem/private.h"

/* TC_DIRECTIONS unless the shape's two cells share a side. */
static unsigned direction_of(const tc_shape *shape)
{
    if (tc_box_volume(shape->extent) != 2 || shape->extent[TC_LAYER] != 1)
        return TC_DIRECTIONS;
    if (shape->extent[TC_COL] == 2)
        return shape->footing == TC_FOOTING_ODD ? TC_APEX_DOWN : TC_COL;
    return shape->footing == TC_FOOTING_ODD ? TC_DIRECTIONS : TC_ROW;
}

unsigned tc_task_directions(const tc_shape *shapes[TC_DIRECTIONS], const tc_task *task)
{
    const tc_tiles *tiles = &task->tiles;
    const tc_lattice lattice = task->board.lattice;
    unsigned found = 0;
    shapes[TC_ROW] = shapes[TC_COL] = shapes[TC_APEX_DOWN] = NULL;
    for (size_t t = 0; t < tiles->count; t++) {
        const tc_tile *tile = &tiles->tiles[t];
        if (tile->area != 2 || tc_tile_is_limited(tile))
            return 0;
        for (size_t s = 0; s < tile->shape_count; s++, found++) {
            const tc_shape *shape = &tile->shapes[s];
            const unsigned direction = direction_of(shape);
            if (direction == TC_DIRECTIONS || shapes[direction] || tc_shape_is_forbidden(shape))
                return 0;
            shapes[direction] = shape;
        }
    }
    const bool all = lattice == TC_LATTICE_SQUARE ? found == 2 && !task->board.solid
                                                  : found == 3 && lattice == TC_LATTICE_TRIANGULAR;
    return all ? found : 0;
}

/* A triangle lies in one strip of each of three directions, and a hexagon with sides a, b and c is
 * b + c, a + c and a + b strips wide. Three bands of those widths share that hexagon's area only
 * when they are concentric, and less otherwise. So cells with those widths and that area are it. */
static bool find_sides(int64_t sides[3], const tc_board *board)
{
    const int64_t rows = (int64_t)board->size[TC_ROW], cols = (int64_t)board->size[TC_COL];
    int64_t least[3] = {INT64_MAX, INT64_MAX, INT64_MAX}, most[3] = {0}, area = 0, round = 0;
    for (int64_t col = 0; col < cols; col++)
        for (int64_t row = 0; row < rows; row++) {
            const uint8_t flags = board->picture[col * rows + row];
            if (flags && flags != TC_CELL_PRESENT)
                return false;
            const int64_t strips[3] = {row, (col - row + board->odd + 1 + 2 * rows) / 2,
                                       (col + row + board->odd) / 2};
            for (unsigned i = 0; flags && i < 3; i++) {
                least[i] = strips[i] < least[i] ? strips[i] : least[i];
                most[i] = strips[i] > most[i] ? strips[i] : most[i];
            }
            area += flags != 0;
        }
    for (unsigned i = 0; area && i < 3; i++)
        round += most[i] - least[i] + 1;
    bool fits = area && round % 2 == 0;
    for (unsigned i = 0; fits && i < 3; i++)
        fits = (sides[i] = round / 2 - (most[i] - least[i] + 1)) >= 0;
    return fits && area == 2 * (sides[0] * sides[1] + sides[1] * sides[2] + sides[2] * sides[0]);
}

bool tc_board_is_hexagon(int64_t sides[3], const tc_board *board)
{
    if (board->lattice != TC_LATTICE_TRIANGULAR || board->hole_count || tc_board_is_wrapped(board))
        return false;
    if (board->outline == TC_OUTLINE_PICTURE)
        return find_sides(sides, board);
    memcpy(sides, board->sides, sizeof board->sides);
    return board->outline == TC_OUTLINE_FIGURE && board->figure == TC_FIGURE_HEXAGON;
}
