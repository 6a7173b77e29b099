/* The orientations of a tile. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "problem/tiles.h"

size_t tc_block_turns(tc_orient orient, bool solid)
{
    return orient == TC_ORIENT_FIXED ? 1 : solid ? TC_AXIS_ORDERS : 2;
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
    qsort(shape->cells, area, sizeof(tc_point), tc_point_compare);
}

static tc_point as_point(tc_spot spot)
{
    return (tc_point){{(uint64_t)spot.at[0], (uint64_t)spot.at[1], (uint64_t)spot.at[2]}};
}

void tc_shape_settle(tc_shape *shape, const tc_spot *spots, size_t area, tc_lattice lattice)
{
    for (size_t i = 0; i < area; i++)
        shape->cells[i] = as_point(spots[i]);
    slide_home(shape, area, lattice);
}

void tc_shape_move(tc_shape *shape, size_t area, tc_lattice lattice, const tc_symmetry *motion)
{
    for (size_t i = 0; i < area; i++)
        shape->cells[i] = as_point(tc_lattice_move(lattice, motion, tc_shape_spot(shape, i)));
    slide_home(shape, area, lattice);
}

int tc_shape_compare(const tc_shape *a, const tc_shape *b, size_t area)
{
    static const unsigned priority[TC_AXES] = {TC_ROW, TC_LAYER, TC_COL};
    for (size_t i = 0; i < area; i++) {
        for (unsigned k = 0; k < TC_AXES; k++) {
            const uint64_t x = a->cells[i].at[priority[k]], y = b->cells[i].at[priority[k]];
            if (x != y)
                return x < y ? -1 : 1;
        }
    }
    return (a->footing > b->footing) - (a->footing < b->footing);
}

const tc_shape *tc_tile_find_shape(const tc_tile *tile, const tc_shape *shape)
{
    for (size_t s = 0; s < tile->shape_count; s++)
        if (tc_shape_compare(&tile->shapes[s], shape, tile->area) == 0)
            return &tile->shapes[s];
    return NULL;
}

/* Takes the shape's cells, and keeps the list in order and free of repeats. */
static void insert_shape(tc_tile *tile, tc_shape shape)
{
    size_t place = 0;
    for (; place < tile->shape_count; place++) {
        const int order = tc_shape_compare(&shape, &tile->shapes[place], tile->area);
        if (order == 0) {
            tc_free(shape.cells);
            return;
        }
        if (order < 0)
            break;
    }
    for (size_t i = tile->shape_count++; i > place; i--)
        tile->shapes[i] = tile->shapes[i - 1];
    tile->shapes[place] = shape;
}

static void fill_block(tc_shape *shape)
{
    tc_point *cell = shape->cells;
    for (uint64_t layer = 0; layer < shape->extent[TC_LAYER]; layer++)
        for (uint64_t col = 0; col < shape->extent[TC_COL]; col++)
            for (uint64_t row = 0; row < shape->extent[TC_ROW]; row++)
                *cell++ = (tc_point){{row, col, layer}};
}

tc_status tc_tile_orient_block(tc_tile *tile, const uint64_t extent[TC_AXES], tc_freedom freedom,
                               tc_error *error)
{
    const size_t turns = tc_block_turns(freedom.orient, freedom.solid);
    tile->area = tc_box_volume(extent);
    tile->shape_count = 0;
    tile->shapes = tc_alloc(turns, sizeof(tc_shape));
    if (!tile->shapes)
        return tc_out_of_memory(error);
    for (size_t turn = 0; turn < turns; turn++) {
        tc_shape shape = {.cells = tc_alloc(tile->area, sizeof(tc_point))};
        if (!shape.cells)
            return tc_out_of_memory(error);
        tc_turn_block(shape.extent, extent, turn);
        fill_block(&shape);
        insert_shape(tile, shape);
    }
    return TC_OK;
}

tc_status tc_tile_orient_shape(tc_tile *tile, const tc_shape *shape, size_t area,
                               tc_lattice lattice, const tc_symmetry *motions, size_t count,
                               tc_error *error)
{
    tile->area = area;
    tile->shape_count = 0;
    tile->shapes = tc_alloc(count, sizeof(tc_shape));
    if (!tile->shapes)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        tc_shape moved = *shape;
        moved.cells = tc_duplicate(shape->cells, area, sizeof(tc_point));
        if (!moved.cells)
            return tc_out_of_memory(error);
        tc_shape_move(&moved, area, lattice, &motions[i]);
        insert_shape(tile, moved);
    }
    return TC_OK;
}
