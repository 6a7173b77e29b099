/* One orientation of a tile: making, moving and comparing shapes, and placing one on a board. */
#include "problem/private.h"

size_t tc_block_turns(tc_orient orient, bool solid)
{
    if (orient == TC_ORIENT_FIXED)
        return 1;
    return solid ? TC_AXIS_ORDERS : 2;
}

tc_shape tc_turned_block(const uint64_t extent[TC_AXES], size_t turn)
{
    const uint8_t *from = tc_axis_orders[turn];
    return (tc_shape){.extent = {extent[from[0]], extent[from[1]], extent[from[2]]}};
}

tc_spot tc_shape_spot(const tc_shape *shape, size_t cell)
{
    const uint64_t *at = shape->cells[cell].at;
    return (tc_spot){{(int64_t)at[TC_ROW], (int64_t)at[TC_COL] + (shape->footing == TC_FOOTING_ODD),
                      (int64_t)at[TC_LAYER]}};
}

/* The cells hold signed spots, which are slid until they touch 0 on every axis. */
static void slide_home(tc_shape *shape, size_t area, tc_lattice lattice)
{
    uint64_t slid = 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        int64_t least = INT64_MAX, most = INT64_MIN;
        for (size_t i = 0; i < area; i++) {
            const int64_t at = (int64_t)shape->cells[i].at[axis];
            least = at < least ? at : least;
            most = at > most ? at : most;
        }
        for (size_t i = 0; i < area; i++)
            shape->cells[i].at[axis] -= (uint64_t)least;
        shape->extent[axis] = (uint64_t)most - (uint64_t)least + 1;
        slid += (uint64_t)least;
    }
    if (tc_lattice_is_staggered(lattice))
        shape->footing = slid % 2 ? TC_FOOTING_ODD : TC_FOOTING_EVEN;
    qsort(shape->cells, area, sizeof *shape->cells, tc_point_compare);
}

bool tc_shape_make(tc_shape *shape, const tc_spot *spots, size_t area, tc_lattice lattice,
                   tc_arena *arena)
{
    shape->cells = tc_arena_copy(arena, spots, area, sizeof *spots);
    if (shape->cells)
        slide_home(shape, area, lattice);
    return shape->cells;
}

void tc_shape_move(tc_shape *shape, size_t area, tc_lattice lattice, const tc_symmetry *motion)
{
    for (size_t i = 0; i < area; i++) {
        const tc_spot image = tc_lattice_move(lattice, motion, tc_shape_spot(shape, i));
        memcpy(&shape->cells[i], &image, sizeof image);
    }
    slide_home(shape, area, lattice);
}

int tc_shape_compare(const tc_shape *a, const tc_shape *b, size_t area)
{
    static const unsigned priority[TC_AXES] = {TC_ROW, TC_LAYER, TC_COL};
    for (size_t i = 0; i < area; i++)
        for (unsigned k = 0; k < TC_AXES; k++) {
            const uint64_t x = a->cells[i].at[priority[k]], y = b->cells[i].at[priority[k]];
            if (x != y)
                return x < y ? -1 : 1;
        }
    return TC_COMPARE(a->footing, b->footing);
}

const tc_shape *tc_tile_find_shape(const tc_tile *tile, const tc_shape *shape)
{
    for (size_t s = 0; s < tile->shape_count; s++)
        if (tc_shape_compare(&tile->shapes[s], shape, tile->area) == 0)
            return &tile->shapes[s];
    return NULL;
}

bool tc_shape_has(const tc_shape *shape, size_t area, tc_point cell)
{
    return bsearch(&cell, shape->cells, area, sizeof cell, tc_point_compare) != NULL;
}

uint8_t tc_shape_links(const tc_shape *shape, size_t area, tc_point cell)
{
    uint8_t links = 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        for (unsigned forward = 0; forward < 2; forward++) {
            tc_point beside = cell;
            beside.at[axis] = forward ? cell.at[axis] + 1 : cell.at[axis] - 1;
            links |= tc_shape_has(shape, area, beside) ? tc_side(axis, forward) : 0;
        }
    return links;
}

/* ---- Placing ---- */

static bool may_stand(const tc_shape *shape, const tc_board *board, tc_point offset)
{
    if (shape->footing == TC_FOOTING_ANY || shape->footing == TC_FOOTING_ROW)
        return shape->footing == TC_FOOTING_ANY || offset.at[TC_ROW] == shape->row;
    return (offset.at[TC_ROW] + offset.at[TC_COL] + board->odd) % 2 ==
           (shape->footing == TC_FOOTING_ODD);
}

/* It sorts the cells. */
static bool has_repeat(size_t *cells, size_t count)
{
    qsort(cells, count, sizeof *cells, tc_compare_uint64);
    for (size_t i = 1; i < count; i++)
        if (cells[i] == cells[i - 1])
            return true;
    return false;
}

static bool find_cells(size_t *cells, const tc_board *board, const uint8_t *flags,
                       const tc_shape *shape, size_t area, tc_point offset)
{
    bool inside = true;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        inside &= offset.at[axis] + shape->extent[axis] <= board->size[axis];
    for (size_t i = 0; i < area; i++) {
        const tc_point unrolled = tc_point_add(shape->cells[i], offset);
        tc_point cell = unrolled;
        if (!inside && !tc_board_locate(board, &cell))
            return false;
        cells[i] = tc_board_index(board, cell);
        const uint8_t found = flags ? flags[cells[i]] : tc_board_cell(board, cell);
        if (!(found & TC_CELL_PRESENT))
            return false;
        if (found != TC_CELL_PRESENT &&
            found &
                tc_board_carry_sides(board, unrolled, tc_shape_links(shape, area, shape->cells[i])))
            return false;
    }
    return true;
}

static bool place(size_t *cells, const tc_board *board, const uint8_t *flags, const tc_shape *shape,
                  size_t area, tc_point offset)
{
    if (!may_stand(shape, board, offset) || !find_cells(cells, board, flags, shape, area, offset))
        return false;
    bool may_overlap = false;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        may_overlap |= shape->extent[axis] > board->size[axis];
    return !may_overlap ||
           (!has_repeat(cells, area) && find_cells(cells, board, flags, shape, area, offset));
}

bool tc_place(size_t *cells, const tc_board *board, const uint8_t *flags, const tc_tiles *tiles,
              const tc_placement *placement)
{
    const tc_tile *tile = &tiles->tiles[placement->tile];
    return place(cells, board, flags, &tile->shapes[placement->shape], tile->area,
                 placement->offset);
}

tc_status tc_each_offset(const tc_board *board, const tc_shape *shape, size_t area,
                         const uint64_t period[TC_AXES], tc_budget *budget, tc_offset_fn receive,
                         void *context)
{
    tc_board offsets = {.solid = board->solid};
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t size = board->size[axis];
        if (!size || (shape->extent[axis] > size && board->join[axis] == TC_JOIN_NONE))
            return TC_OK;
        const bool repeats = period[axis] && tc_board_is_full(board) &&
                             (axis != TC_ROW || shape->footing == TC_FOOTING_ANY);
        offsets.size[axis] = repeats && period[axis] < size ? period[axis] : size;
    }
    if (shape->by_place)
        TC_TRY(tc_board_check_drawable(&offsets, budget->run->error));
    TC_TRY_SCRATCH(size_t, cells, area, budget->run->error);
    const size_t step = shape->footing == TC_FOOTING_ROW ? board->size[TC_ROW] : 1;
    for (size_t i = shape->row, end = tc_board_volume(&offsets); i < end; i += step) {
        const tc_point offset = tc_board_point(&offsets, i);
        TC_TRY(tc_budget_tick(budget, 8 + area, -1));
        if (place(cells, board, NULL, shape, area, offset))
            TC_TRY(receive(context, offset));
    }
    return TC_OK;
}
