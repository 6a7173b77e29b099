/* Tiles, and placing one on a board. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "problem/private.h"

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
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t i = 0; i < tile->shape_count; i++)
            reach = tile->shapes[i].extent[axis] > reach ? tile->shapes[i].extent[axis] : reach;
    return reach;
}

size_t tc_tiles_largest_area(const tc_tiles *tiles)
{
    size_t largest = 1;
    for (size_t t = 0; t < tiles->count; t++)
        largest = tiles->tiles[t].area > largest ? tiles->tiles[t].area : largest;
    return largest;
}

bool tc_tile_needs_counting(const tc_tile *tile, uint64_t area)
{
    return tile->min_copies > 0 ||
           (tile->max_copies != TC_UNLIMITED && tile->max_copies < area / tile->area);
}

bool tc_tiles_are_limited(const tc_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++)
        if (tc_tile_is_limited(&tiles->tiles[i]))
            return true;
    return false;
}

static bool any_shape(const tc_tiles *tiles, bool (*holds)(const tc_shape *shape))
{
    for (size_t t = 0; t < tiles->count; t++)
        for (size_t s = 0; s < tiles->tiles[t].shape_count; s++)
            if (holds(&tiles->tiles[t].shapes[s]))
                return true;
    return false;
}

static bool is_weighted(const tc_shape *shape)
{
    return shape->weight || (shape->by_place && shape->by_place->factor_count);
}

static bool may_be_negative(const tc_shape *shape)
{
    return shape->by_place ? shape->by_place->may_be_negative
                           : shape->weight && mpz_sgn(shape->weight) < 0;
}

static bool varies_by_place(const tc_shape *shape)
{
    return shape->by_place != NULL;
}

bool tc_tiles_are_weighted(const tc_tiles *tiles)
{
    return any_shape(tiles, is_weighted);
}

bool tc_tiles_have_negative_weights(const tc_tiles *tiles)
{
    return any_shape(tiles, may_be_negative);
}

bool tc_tiles_vary_by_place(const tc_tiles *tiles)
{
    return any_shape(tiles, varies_by_place);
}

static int compare_indices(const void *left, const void *right)
{
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* It sorts the cells. */
static bool has_repeat(size_t *cells, size_t count)
{
    qsort(cells, count, sizeof *cells, compare_indices);
    for (size_t i = 1; i < count; i++)
        if (cells[i] == cells[i - 1])
            return true;
    return false;
}

static bool find_cells(size_t *cells, const tc_board *board, const uint8_t *flags,
                       const tc_tile *tile, const tc_placement *placement)
{
    const tc_shape *shape = &tile->shapes[placement->shape];
    bool inside = true;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        inside &= placement->offset.at[axis] + shape->extent[axis] <= board->size[axis];
    for (size_t i = 0; i < tile->area; i++) {
        tc_point unrolled = shape->cells[i];
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            unrolled.at[axis] += placement->offset.at[axis];
        tc_point cell = unrolled;
        if (!inside && !tc_board_locate(board, &cell))
            return false;
        cells[i] = tc_board_index(board, cell);
        const uint8_t found = flags ? flags[cells[i]] : tc_board_cell(board, cell);
        if (!(found & TC_CELL_PRESENT))
            return false;
        if (found != TC_CELL_PRESENT &&
            (found & tc_board_carry_sides(board, unrolled,
                                          tc_shape_links(shape, tile->area, shape->cells[i]))))
            return false;
    }
    return true;
}

static bool may_stand(const tc_shape *shape, const tc_board *board, tc_point offset)
{
    if (shape->footing == TC_FOOTING_ANY || shape->footing == TC_FOOTING_ROW)
        return shape->footing == TC_FOOTING_ANY || offset.at[TC_ROW] == shape->row;
    return (offset.at[TC_ROW] + offset.at[TC_COL] + board->odd) % 2 ==
           (shape->footing == TC_FOOTING_ODD);
}

bool tc_place(size_t *cells, const tc_board *board, const uint8_t *flags, const tc_tiles *tiles,
              const tc_placement *placement)
{
    const tc_tile *tile = &tiles->tiles[placement->tile];
    const tc_shape *shape = &tile->shapes[placement->shape];
    if (!may_stand(shape, board, placement->offset) ||
        !find_cells(cells, board, flags, tile, placement))
        return false;
    bool may_overlap = false;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        may_overlap |= shape->extent[axis] > board->size[axis];
    return !may_overlap ||
           (!has_repeat(cells, tile->area) && find_cells(cells, board, flags, tile, placement));
}

static void drop_weight(tc_shape *shape)
{
    if (shape->weight)
        mpz_clear(shape->weight);
    tc_free(shape->weight);
    shape->weight = NULL;
}

tc_status tc_shape_scale(tc_shape *shape, mpz_srcptr factor, tc_error *error)
{
    if (!shape->weight) {
        shape->weight = tc_alloc(1, sizeof *shape->weight);
        if (!shape->weight)
            return tc_out_of_memory(error);
        mpz_init_set_ui(shape->weight, 1);
    }
    mpz_mul(shape->weight, shape->weight, factor);
    if (mpz_cmp_ui(shape->weight, 1) == 0)
        drop_weight(shape);
    return TC_OK;
}

tc_status tc_shape_copy(tc_shape *copy, const tc_shape *shape, size_t area, tc_error *error)
{
    const tc_by_place *varying = shape->by_place;
    *copy = *shape;
    copy->weight = NULL;
    copy->cells = tc_duplicate(shape->cells, area, sizeof(tc_point));
    copy->by_place =
        varying ? tc_duplicate(varying, 1, tc_by_place_size(varying->factor_count)) : NULL;
    if (!copy->cells || (varying && !copy->by_place))
        return tc_out_of_memory(error);
    return shape->weight ? tc_shape_scale(copy, shape->weight, error) : TC_OK;
}

void tc_shape_clear(tc_shape *shape)
{
    tc_free(shape->cells);
    tc_free(shape->by_place);
    drop_weight(shape);
}

void tc_tile_clear(tc_tile *tile)
{
    for (size_t s = 0; s < tile->shape_count; s++)
        tc_shape_clear(&tile->shapes[s]);
    tc_free(tile->shapes);
    *tile = (tc_tile){0};
}

static tc_status copy_tiles(tc_tiles *copy, const tc_tiles *tiles, tc_error *error)
{
    for (size_t t = 0; t < tiles->count; t++) {
        const tc_tile *tile = &tiles->tiles[t];
        tc_shape *shapes = tc_alloc_zero(tile->shape_count, sizeof *shapes);
        if (!shapes)
            return tc_out_of_memory(error);
        copy->tiles[copy->count++] = *tile;
        copy->tiles[t].shapes = shapes;
        for (size_t s = 0; s < tile->shape_count; s++)
            TC_TRY(tc_shape_copy(&shapes[s], &tile->shapes[s], tile->area, error));
    }
    return TC_OK;
}

tc_status tc_tiles_copy(tc_tiles *copy, const tc_tiles *tiles, tc_error *error)
{
    *copy = (tc_tiles){0, tc_alloc(tiles->count, sizeof(tc_tile)), tiles->every, tiles->unlisted};
    if (!copy->tiles)
        return tc_out_of_memory(error);
    const tc_status status = copy_tiles(copy, tiles, error);
    if (status != TC_OK)
        tc_tiles_clear(copy);
    return status;
}

/* NOLINTNEXTLINE(performance-no-int-to-ptr): it only drops the const. */
#define SHARED(constant) ((void *)(uintptr_t)(constant))

static const tc_point domino_cells[2][2] = {{{{0, 0, 0}}, {{0, 1, 0}}}, {{{0, 0, 0}}, {{1, 0, 0}}}};
static const tc_shape domino_shapes[] = {{SHARED(domino_cells[0]), {1, 2, 1}},
                                         {SHARED(domino_cells[1]), {2, 1, 1}}};
static const tc_tile domino = {"domino", .area = 2, .shape_count = 2,
                               .shapes = SHARED(domino_shapes), .max_copies = TC_UNLIMITED};

tc_tiles tc_plain_dominoes(void)
{
    return (tc_tiles){1, SHARED(&domino)};
}

void tc_tiles_clear(tc_tiles *tiles)
{
    if (tiles->tiles == &domino)
        *tiles = (tc_tiles){0};
    for (size_t i = 0; i < tiles->count; i++)
        tc_tile_clear(&tiles->tiles[i]);
    tc_free(tiles->tiles);
    *tiles = (tc_tiles){0};
}
