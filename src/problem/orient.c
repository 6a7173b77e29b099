/* Rotations and reflections, and the orientations that they give a tile. */
#include "problem/orient.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* Even and odd permutations alternate. */
const uint8_t tc_axis_orders[TC_AXIS_ORDERS][TC_AXES] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 0},
                                                         {0, 2, 1}, {2, 0, 1}, {2, 1, 0}};

size_t tc_block_turns(tc_orient orient, bool solid)
{
    return orient == TC_ORIENT_FIXED ? 1 : solid ? TC_AXIS_ORDERS : 2;
}

size_t tc_motions(tc_symmetry motions[TC_MAX_SYMMETRIES], tc_orient orient, bool solid)
{
    const unsigned flip_sets = orient == TC_ORIENT_FIXED ? 1 : solid ? 8 : 4;
    size_t count = 0;
    for (size_t order = 0; order < tc_block_turns(orient, solid); order++) {
        for (unsigned flips = 0; flips < flip_sets; flips++) {
            const bool reflects = (order + (size_t)__builtin_popcount(flips)) % 2;
            if (reflects && orient == TC_ORIENT_ROTATE)
                continue;
            for (unsigned axis = 0; axis < TC_AXES; axis++) {
                motions[count].from[axis] = tc_axis_orders[order][axis];
                motions[count].flip[axis] = flips >> axis & 1;
            }
            count++;
        }
    }
    return count;
}

tc_point tc_symmetry_apply(const tc_symmetry *symmetry, const uint64_t size[TC_AXES], tc_point cell)
{
    tc_point image;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const unsigned from = symmetry->from[axis];
        image.at[axis] = symmetry->flip[axis] ? size[from] - 1 - cell.at[from] : cell.at[from];
    }
    return image;
}

void tc_shape_move(tc_shape *shape, size_t area, const tc_symmetry *motion)
{
    const tc_shape old = *shape;
    for (size_t i = 0; i < area; i++)
        shape->cells[i] = tc_symmetry_apply(motion, old.extent, shape->cells[i]);
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        shape->extent[axis] = old.extent[motion->from[axis]];
    qsort(shape->cells, area, sizeof(tc_point), tc_point_compare);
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
    return 0;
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

tc_status tc_tile_orient_block(tc_tile *tile, const uint64_t extent[TC_AXES], tc_orient orient,
                               bool solid, tc_error *error)
{
    const size_t turns = tc_block_turns(orient, solid);
    tile->area = tc_box_volume(extent);
    tile->shape_count = 0;
    tile->shapes = tc_alloc(turns, sizeof(tc_shape));
    if (!tile->shapes)
        return tc_out_of_memory(error);
    for (size_t turn = 0; turn < turns; turn++) {
        tc_shape shape = {.cells = tc_alloc(tile->area, sizeof(tc_point))};
        if (!shape.cells)
            return tc_out_of_memory(error);
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            shape.extent[axis] = extent[tc_axis_orders[turn][axis]];
        fill_block(&shape);
        insert_shape(tile, shape);
    }
    return TC_OK;
}

tc_status tc_tile_orient_shape(tc_tile *tile, const tc_shape *shape, size_t area, tc_orient orient,
                               bool solid, tc_error *error)
{
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    const size_t count = tc_motions(motions, orient, solid);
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
        tc_shape_move(&moved, area, &motions[i]);
        insert_shape(tile, moved);
    }
    return TC_OK;
}
