/* Tiles, and placing one on a board. */
#include "problem/tiles.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

bool tc_shape_has(const tc_shape *shape, size_t area, tc_point cell)
{
    return bsearch(&cell, shape->cells, area, sizeof cell, tc_point_compare) != NULL;
}

uint8_t tc_shape_links(const tc_shape *shape, size_t area, tc_point cell)
{
    uint8_t links = 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        tc_point before = cell, after = cell;
        before.at[axis]--;
        after.at[axis]++;
        if (cell.at[axis] && tc_shape_has(shape, area, before))
            links |= tc_side(axis, false);
        if (tc_shape_has(shape, area, after))
            links |= tc_side(axis, true);
    }
    return links;
}

uint64_t tc_tiles_reach(const tc_tiles *tiles, unsigned axis)
{
    uint64_t reach = 1;
    for (const tc_tile *tile = tiles->tiles; tile < tiles->tiles + tiles->count; tile++)
        for (size_t i = 0; i < tile->shape_count; i++)
            reach = tile->shapes[i].extent[axis] > reach ? tile->shapes[i].extent[axis] : reach;
    return reach;
}

bool tc_tiles_are_limited(const tc_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++)
        if (tiles->tiles[i].min_copies || tiles->tiles[i].max_copies != TC_UNLIMITED)
            return true;
    return false;
}

static bool has_repeat(const size_t *cells, size_t count)
{
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (cells[i] == cells[j])
                return true;
    return false;
}

bool tc_place(size_t *cells, const tc_board *board, const uint8_t *flags, const tc_tiles *tiles,
              const tc_placement *placement)
{
    const tc_tile *tile = &tiles->tiles[placement->tile];
    const tc_shape *shape = &tile->shapes[placement->shape];
    bool inside = true, may_overlap = false;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        inside &= placement->offset.at[axis] + shape->extent[axis] <= board->size[axis];
        may_overlap |= shape->extent[axis] > board->size[axis];
    }
    for (size_t i = 0; i < tile->area; i++) {
        tc_point unrolled = shape->cells[i];
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            unrolled.at[axis] += placement->offset.at[axis];
        tc_point cell = unrolled;
        if (!inside && !tc_board_locate(board, &cell))
            return false;
        cells[i] = tc_board_index(board, cell);
        const uint8_t found = flags[cells[i]];
        if (!(found & TC_CELL_PRESENT))
            return false;
        if (found != TC_CELL_PRESENT &&
            (found & tc_board_carry_sides(board, unrolled,
                                          tc_shape_links(shape, tile->area, shape->cells[i]))))
            return false;
    }
    return !may_overlap || !has_repeat(cells, tile->area);
}

tc_status tc_tile_copy(tc_tile *copy, const tc_tile *tile, tc_error *error)
{
    *copy = *tile;
    copy->shape_count = 0;
    copy->shapes = tc_duplicate(tile->shapes, tile->shape_count, sizeof(tc_shape));
    if (!copy->shapes)
        return tc_out_of_memory(error);
    for (; copy->shape_count < tile->shape_count; copy->shape_count++) {
        tc_shape *shape = &copy->shapes[copy->shape_count];
        shape->cells = tc_duplicate(shape->cells, tile->area, sizeof(tc_point));
        if (!shape->cells) {
            tc_tile_clear(copy);
            return tc_out_of_memory(error);
        }
    }
    return TC_OK;
}

void tc_tile_clear(tc_tile *tile)
{
    for (size_t i = 0; i < tile->shape_count; i++)
        tc_free(tile->shapes[i].cells);
    tc_free(tile->shapes);
    *tile = (tc_tile){0};
}

tc_status tc_tiles_copy(tc_tiles *copy, const tc_tiles *tiles, tc_error *error)
{
    *copy = (tc_tiles){.tiles = tc_alloc(tiles->count, sizeof(tc_tile))};
    if (!copy->tiles)
        return tc_out_of_memory(error);
    for (; copy->count < tiles->count; copy->count++) {
        const tc_status status =
            tc_tile_copy(&copy->tiles[copy->count], &tiles->tiles[copy->count], error);
        if (status != TC_OK) {
            tc_tiles_clear(copy);
            return status;
        }
    }
    return TC_OK;
}

void tc_tiles_clear(tc_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++)
        tc_tile_clear(&tiles->tiles[i]);
    tc_free(tiles->tiles);
    *tiles = (tc_tiles){0};
}
