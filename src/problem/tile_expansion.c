/* Makes the tiles of a list for one board.
 *
 * Their order is stored in checkpoints and shown in tilings: first the tiles that are written out,
 * then the huge blocks that have room, and then the blocks of every size. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "problem/polyforms.h"
#include "problem/tile_list.h"

typedef struct expansion {
    const tc_tile_list *list;
    const tc_tile_room *board;
    tc_error *error;
    tc_tiles tiles;
    size_t capacity, cells;
    uint32_t *slots; /* a hash table of the tiles, from 1, once they are many */
    size_t slot_count;

    /* The item in hand. */
    const tc_tile_item *item;
    tc_tile blank; /* its name and copies */
    size_t area, made;
} expansion;

enum { FEW_TILES = 64 };

static tc_freedom freedom_of(const expansion *work)
{
    return (tc_freedom){work->list->lattice, work->list->solid, work->item->orient};
}

static tc_status too_many_cells(const expansion *work)
{
    return tc_fail(work->error, TC_LIMIT,
                   "with %s the tiles pass the limit of 2^22 cells over all their orientations",
                   work->item->kind == TC_TILES_SQUARES ? "squares of every size that fits"
                                                        : work->item->name);
}

static bool is_limited(const tc_tile *tile)
{
    return tile->min_copies || tile->max_copies != TC_UNLIMITED;
}

static tc_status allow_repeat(const expansion *work, const tc_tile *old, const tc_tile *again)
{
    if (!is_limited(old) && !is_limited(again))
        return TC_OK;
    return tc_fail(work->error, TC_INVALID,
                   "%s and %s name one shape twice, with a number of copies; name it once",
                   old->name, again->name);
}

static size_t home_of(const expansion *work, const tc_shape *shape, size_t area)
{
    uint64_t hash = area;
    for (size_t i = 0; i < area && i < 64; i++)
        hash = tc_scramble(hash + shape->cells[i].at[0] + (shape->cells[i].at[1] << 20) +
                           (shape->cells[i].at[2] << 40));
    return (hash + tc_scramble(shape->extent[0] + (shape->extent[1] << 32))) &
           (work->slot_count - 1);
}

static bool holds(const tc_tile *tile, const tc_shape *shape, size_t area)
{
    for (size_t s = 0; !tile->named && tile->area == area && s < tile->shape_count; s++)
        if (tc_shape_compare(&tile->shapes[s], shape, area) == 0)
            return true;
    return false;
}

/* The tile without a name that has this shape, or NULL. */
static const tc_tile *find_shape(const expansion *work, const tc_shape *shape, size_t area)
{
    for (size_t t = 0; !work->slots && t < work->tiles.count; t++)
        if (holds(&work->tiles.tiles[t], shape, area))
            return &work->tiles.tiles[t];
    for (size_t slot = work->slots ? home_of(work, shape, area) : 0;
         work->slots && work->slots[slot]; slot = (slot + 1) & (work->slot_count - 1))
        if (holds(&work->tiles.tiles[work->slots[slot] - 1], shape, area))
            return &work->tiles.tiles[work->slots[slot] - 1];
    return NULL;
}

static tc_status index_last_tile(expansion *work)
{
    size_t first = work->tiles.count - 1;
    if (work->tiles.count < FEW_TILES)
        return TC_OK;
    if (work->slot_count < (size_t)2 * TC_MAX_SYMMETRIES * work->tiles.count) {
        work->slot_count = work->slot_count ? 4 * work->slot_count : (size_t)256 * FEW_TILES;
        tc_free(work->slots);
        work->slots = tc_alloc_zero(work->slot_count, sizeof *work->slots);
        first = 0;
    }
    for (size_t t = first; work->slots && t < work->tiles.count; t++)
        for (size_t s = 0; s < work->tiles.tiles[t].shape_count; s++) {
            size_t slot = home_of(work, &work->tiles.tiles[t].shapes[s], work->tiles.tiles[t].area);
            while (work->slots[slot])
                slot = (slot + 1) & (work->slot_count - 1);
            work->slots[slot] = (uint32_t)t + 1;
        }
    return work->slots ? TC_OK : tc_out_of_memory(work->error);
}

/* Moves the tile into the set, less the shapes that the set has. Those are no repeat if they came
 * from tile `own` or later. */
static tc_status append(expansion *work, tc_tile *tile, size_t own)
{
    const size_t shapes = tile->shape_count;
    for (size_t s = shapes; !tile->named && s-- > 0;) {
        const tc_tile *old = find_shape(work, &tile->shapes[s], tile->area);
        if (!old)
            continue;
        if (old < work->tiles.tiles + own)
            TC_TRY(allow_repeat(work, old, tile));
        tc_free(tile->shapes[s].cells);
        memmove(tile->shapes + s, tile->shapes + s + 1,
                (--tile->shape_count - s) * sizeof(tc_shape));
    }
    if (shapes && !tile->shape_count)
        return TC_OK;
    if (work->tiles.count == TC_MAX_TILES)
        return tc_fail(work->error, TC_LIMIT, "there are more than %d tiles, which is the limit",
                       TC_MAX_TILES);
    if ((work->cells += tile->area * tile->shape_count) > TC_MAX_TILE_CELLS)
        return too_many_cells(work);
    tc_tile *tiles =
        tc_grow(work->tiles.tiles, &work->capacity, work->tiles.count + 1, sizeof *tiles);
    if (!tiles)
        return tc_out_of_memory(work->error);
    work->tiles.tiles = tiles;
    tiles[work->tiles.count++] = *tile;
    *tile = (tc_tile){0};
    return index_last_tile(work);
}

static tc_status finish_tile(expansion *work, tc_tile *tile, size_t own, tc_status status)
{
    if (status == TC_OK)
        status = append(work, tile, own);
    tc_tile_clear(tile);
    return status;
}

static tc_status take_item(expansion *work, const tc_tile_item *item)
{
    tc_signed_wide least, most;
    work->item = item;
    TC_TRY(tc_quantity_at(&least, &item->least, &work->board->at, work->error));
    TC_TRY(tc_quantity_at(&most, &item->most, &work->board->at, work->error));
    if (least < 0 || most < least || (item->most.expression && most >= TC_UNLIMITED))
        return tc_fail(work->error, TC_INVALID, "%s has %s", item->name,
                       least < 0 || most < 0 ? "a negative number of copies"
                       : most < least        ? "a falling range of copies"
                                             : "copies past the limit of 2^64-2");
    work->blank = (tc_tile){.area = 1,
                            .min_copies = (uint64_t)least,
                            .max_copies = (uint64_t)most,
                            .named = item->named};
    memcpy(work->blank.name, item->name, sizeof item->name);
    return TC_OK;
}

/* A side of 0 or less becomes 0, and the tile is absent. */
static tc_status find_extent(uint64_t extent[TC_AXES], const expansion *work)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        tc_signed_wide side;
        TC_TRY(tc_quantity_at(&side, &work->item->size[axis], &work->board->at, work->error));
        extent[axis] = side < 0 ? 0 : side > UINT64_MAX ? UINT64_MAX : (uint64_t)side;
    }
    return TC_OK;
}

static bool has_room(const expansion *work, const uint64_t extent[TC_AXES])
{
    for (size_t turn = 0; turn < tc_block_turns(work->item->orient, work->list->solid); turn++) {
        bool fits = true;
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            fits &= extent[tc_axis_orders[turn][axis]] <= work->board->room[axis];
        if (fits)
            return true;
    }
    return false;
}

static bool is_square(const uint64_t extent[TC_AXES], tc_orient orient, bool solid)
{
    for (size_t turn = 0; turn < tc_block_turns(orient, solid); turn++) {
        const uint8_t *order = tc_axis_orders[turn];
        if (extent[order[TC_ROW]] == extent[order[TC_COL]] && extent[order[TC_LAYER]] == 1)
            return true;
    }
    return false;
}

/* The item `squares`, if it has this block; or NULL. */
static const tc_tile_item *squares_with(const expansion *work, const uint64_t extent[TC_AXES],
                                        tc_orient orient)
{
    for (const tc_tile_item *item = work->list->items;
         item != TC_END(work->list->items, work->list->count); item++)
        if (item->kind == TC_TILES_SQUARES && !item->named && item->orient == orient &&
            is_square(extent, orient, work->list->solid))
            return item;
    return NULL;
}

static tc_status add_block(expansion *work, const uint64_t extent[TC_AXES], size_t own)
{
    if (tc_box_volume(extent) > TC_MAX_TILE_CELLS)
        return too_many_cells(work);
    tc_tile tile = work->blank;
    return finish_tile(work, &tile, own,
                       tc_tile_orient_block(&tile, extent, freedom_of(work), work->error));
}

static tc_status add_written_block(expansion *work, const uint64_t extent[TC_AXES], bool huge_ones)
{
    const tc_tile_item *item = work->item,
                       *squares = item->named ? NULL : squares_with(work, extent, item->orient);
    if (!tc_box_volume(extent) ||
        (tc_box_volume(extent) > TC_SMALL_SIDE * TC_SMALL_SIDE) != huge_ones)
        return TC_OK;
    if (squares)
        TC_TRY(allow_repeat(work,
                            &(tc_tile){"squares", .max_copies = (uint64_t)squares->most.constant},
                            &work->blank));
    if (squares && squares < item)
        return TC_OK;
    /* A block that may not turn narrows the group, whether or not it fits. */
    if (!huge_ones || has_room(work, extent) ||
        (work->board->for_symmetry && item->orient == TC_ORIENT_FIXED))
        return add_block(work, extent, work->tiles.count);
    tc_tile shapeless = work->blank;
    return shapeless.min_copies ? append(work, &shapeless, 0) : TC_OK;
}

static tc_status add_shape(expansion *work, const tc_shape *shape, size_t area, size_t own)
{
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    if (area > TC_MAX_TILE_CELLS /
                   tc_motions(motions, work->list->lattice, work->item->orient, work->list->solid))
        return too_many_cells(work);
    tc_tile tile = work->blank;
    return finish_tile(work, &tile, own,
                       tc_tile_orient_shape(&tile, shape, area, freedom_of(work), work->error));
}

/* Both ways in which triangles can lie in a row belong to one bar. */
static tc_status add_fixed_bar(expansion *work, const tc_shape *shape, size_t area)
{
    tc_tile tile = work->blank;
    tc_shape both[2] = {*shape, *shape};
    both[1].footing = TC_FOOTING_ODD;
    tile.area = area;
    tile.shapes = both;
    tile.shape_count = 2;
    tc_tile copy;
    TC_TRY(tc_tile_copy(&copy, &tile, work->error));
    return finish_tile(work, &copy, work->tiles.count, TC_OK);
}

static tc_status add_bar_or_triangle(expansion *work, uint64_t side)
{
    const tc_lattice lattice = work->list->lattice;
    const bool bar = work->item->kind == TC_TILES_BAR;
    if (side > (bar ? TC_MAX_TILE_CELLS : 2048))
        return too_many_cells(work);
    const size_t most = bar ? side : side * side;
    tc_spot *spots = tc_alloc(most, sizeof *spots);
    tc_shape shape = {.cells = tc_alloc(most, sizeof(tc_point))};
    const int64_t step = lattice == TC_LATTICE_HEXAGONAL ? 2 : 1;
    size_t area = 0;
    for (int64_t row = 0; spots && row < (bar ? 1 : (int64_t)side); row++)
        for (int64_t col = -row; col <= (bar ? step * ((int64_t)side - 1) : row); col += step)
            spots[area++] = (tc_spot){{row, col, 0}};
    tc_status status = spots && shape.cells ? TC_OK : tc_out_of_memory(work->error);
    if (status == TC_OK) {
        tc_shape_settle(&shape, spots, area, lattice);
        status = bar && lattice == TC_LATTICE_TRIANGULAR && work->item->orient == TC_ORIENT_FIXED
                     ? add_fixed_bar(work, &shape, area)
                     : add_shape(work, &shape, area, work->tiles.count);
    }
    tc_free(spots);
    tc_free(shape.cells);
    return status;
}

static tc_status count_polyform(void *context, const tc_spot *spots)
{
    expansion *work = context;
    (void)spots;
    return ++work->made * work->area > TC_MAX_TILE_CELLS ? too_many_cells(work) : TC_OK;
}

/* `made` is the first tile of this item. */
static tc_status add_polyform(void *context, const tc_spot *spots)
{
    expansion *work = context;
    tc_shape shape = {.cells = tc_alloc(work->area, sizeof(tc_point))};
    if (!shape.cells)
        return tc_out_of_memory(work->error);
    tc_shape_settle(&shape, spots, work->area, work->list->lattice);
    const tc_tile *old = find_shape(work, &shape, work->area);
    tc_status status = TC_OK;
    if (!work->item->named)
        snprintf(work->blank.name, sizeof work->blank.name, "polyform %zu",
                 work->tiles.count - work->made + 1);
    if (!old || old < work->tiles.tiles + work->made)
        status = add_shape(work, &shape, work->area, work->made);
    tc_free(shape.cells);
    return status;
}

/* A shape that is required counts even if it has no room. */
static tc_status add_polyforms(expansion *work, size_t area)
{
    static const uint64_t endless[TC_AXES] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    const tc_tile_list *list = work->list;
    const uint64_t *room = work->blank.min_copies ? endless : work->board->room;
    work->area = area;
    work->made = 0;
    TC_TRY(tc_each_polyform(area, list->lattice, list->solid, room, count_polyform, work,
                            work->error));
    work->made = work->tiles.count;
    return tc_each_polyform(area, list->lattice, list->solid, room, add_polyform, work,
                            work->error);
}

/* Calls back with each block of the item that has room, in each orientation. */
static tc_status each_block(expansion *work,
                            tc_status (*receive)(expansion *work, const uint64_t extent[TC_AXES]))
{
    const tc_tile_kind kind = work->item->kind;
    const uint64_t *room = work->board->room;
    for (uint64_t k = 1; kind != TC_TILES_RECTANGLES; k++) {
        const uint64_t extent[] = {kind == TC_TILES_BARS ? 1 : k, k,
                                   kind == TC_TILES_CUBES ? k : 1};
        if (!has_room(work, extent))
            return TC_OK;
        TC_TRY(receive(work, extent));
    }
    for (uint64_t layers = 1; layers <= room[TC_LAYER] && tc_box_volume(room); layers++)
        for (uint64_t rows = 1; rows <= room[TC_ROW]; rows++)
            for (uint64_t cols = 1; cols <= room[TC_COL]; cols++)
                TC_TRY(receive(work, (uint64_t[]){rows, cols, layers}));
    return TC_OK;
}

static tc_status count_block(expansion *work, const uint64_t extent[TC_AXES])
{
    const size_t turns = work->item->kind < TC_TILES_BARS
                             ? 1
                             : tc_block_turns(work->item->orient, work->list->solid);
    return (work->area += turns * tc_box_volume(extent)) > TC_MAX_TILE_CELLS ? too_many_cells(work)
                                                                             : TC_OK;
}

static tc_status add_sized_block(expansion *work, const uint64_t extent[TC_AXES])
{
    char name[72];
    const int length = snprintf(name, sizeof name, "%" PRIu64 "x%" PRIu64, extent[0], extent[1]);
    if (extent[TC_LAYER] > 1)
        snprintf(name + length, sizeof name - (size_t)length, "x%" PRIu64, extent[TC_LAYER]);
    tc_copy_tile_name(work->blank.name, name, strlen(name));
    return add_block(work, extent, work->made);
}

static tc_status add_every_block(expansion *work, size_t own)
{
    const tc_tile_item *item = work->item;
    if (work->list->count == 1 && !is_limited(&work->blank))
        work->tiles.every = item->kind == TC_TILES_RECTANGLES ? TC_EVERY_RECTANGLE
                            : item->kind == TC_TILES_BARS && item->orient != TC_ORIENT_FIXED
                                ? TC_EVERY_BAR
                                : TC_EVERY_NONE;
    work->area = 0;
    work->made = own;
    const tc_status status = each_block(work, count_block);
    work->tiles.unlisted = status == TC_LIMIT && work->tiles.every;
    if (work->tiles.unlisted)
        return add_sized_block(work, (uint64_t[]){1, 1, 1});
    return status == TC_OK ? each_block(work, add_sized_block) : status;
}

static tc_status list_squares_apart(expansion *work)
{
    const tc_tiles *apart = work->board->apart;
    for (size_t t = 0; apart && t < apart->count; t++) {
        const tc_tile *tile = &apart->tiles[t];
        const bool is_block = tile->shape_count &&
                              tile->area == tc_box_volume(tile->shapes->extent) &&
                              tile->area <= TC_SMALL_SIDE * TC_SMALL_SIDE;
        for (tc_orient orient = TC_ORIENT_ALL; is_block && orient <= TC_ORIENT_FIXED; orient++) {
            const tc_tile_item *squares = squares_with(work, tile->shapes->extent, orient);
            if (!squares)
                continue;
            TC_TRY(take_item(work, squares));
            memcpy(work->blank.name, tile->name, sizeof tile->name);
            TC_TRY(add_block(work, tile->shapes->extent, 0));
        }
    }
    return TC_OK;
}

/* The set is made apart and without its name, so that its own repeats merge. */
static tc_status add_named_set(expansion *work)
{
    tc_tile_item item = *work->item;
    item.named = false;
    tc_tiles set;
    TC_TRY(tc_tile_list_expand(&set,
                               &(tc_tile_list){work->list->lattice, work->list->solid, &item, 1, 1},
                               work->board, work->error));
    tc_status status = set.unlisted ? too_many_cells(work) : TC_OK;
    for (size_t t = 0; t < set.count && status == TC_OK; t++) {
        memcpy(set.tiles[t].name, item.name, sizeof item.name);
        set.tiles[t].named = true;
        status = append(work, &set.tiles[t], 0);
    }
    tc_tiles_clear(&set);
    return status;
}

static tc_status add_item(expansion *work, unsigned round, size_t written)
{
    const tc_tile_item *item = work->item;
    uint64_t extent[TC_AXES];
    TC_TRY(find_extent(extent, work));
    const bool block = item->kind == TC_TILES_BLOCK;
    if (block || (item->kind == TC_TILES_DRAWN && work->list->lattice == TC_LATTICE_SQUARE &&
                  item->area == tc_box_volume(item->shape.extent)))
        return round < 2 ? add_written_block(work, block ? extent : item->shape.extent, round)
                         : TC_OK;
    if (round != (item->kind >= TC_TILES_SQUARES ? 2 : 0))
        return TC_OK;
    if (item->kind == TC_TILES_DRAWN)
        return add_shape(work, &item->shape, item->area, work->tiles.count);

    if (item->kind < TC_TILES_POLYFORMS)
        return extent[0] ? add_bar_or_triangle(work, extent[0]) : TC_OK;
    if (item->named)
        return add_named_set(work);
    if (item->kind == TC_TILES_POLYFORMS)
        return extent[0] ? add_polyforms(work, extent[0]) : TC_OK;
    /* Squares that were written out have been checked against `squares` already. */
    return add_every_block(work, item->kind == TC_TILES_SQUARES && work->tiles.count == written
                                     ? 0
                                     : work->tiles.count);
}

static tc_status expand(expansion *work)
{
    for (unsigned round = 0; round < 3; round++) {
        const size_t written = work->tiles.count;
        for (size_t i = 0; i < work->list->count; i++) {
            TC_TRY(take_item(work, &work->list->items[i]));
            TC_TRY(add_item(work, round, written));
        }
        if (round == 0)
            TC_TRY(list_squares_apart(work));
    }
    return TC_OK;
}

tc_status tc_tile_list_expand(tc_tiles *tiles, const tc_tile_list *list, const tc_tile_room *room,
                              tc_error *error)
{
    expansion work = {.list = list, .board = room, .error = error};
    const tc_status status = expand(&work);
    tc_free(work.slots);
    if (status != TC_OK)
        tc_tiles_clear(&work.tiles);
    *tiles = work.tiles;
    return status;
}
