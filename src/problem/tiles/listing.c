/* Lists the tiles of --tiles for one board.
 *
 * Every tile that was written out is listed, whether or not it fits. But a set such as `squares`
 * has no end, and polyforms(30) or a huge block would fill the memory. Of those, a shape is left
 * out only if it has no room, and only together with all that a symmetry could take it to.
 *
 * The order is stored in checkpoints and shown in tilings: first the tiles that are written out,
 * then the huge blocks, and then the blocks of every size. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/thresholds.h"
#include "problem/private.h"

typedef enum stage { WRITTEN_TILES, HUGE_BLOCKS, SETS_OF_BLOCKS, STAGES } stage;

typedef struct listing {
    const tc_tile_list *list;
    const tc_tile_room *room;
    tc_error *error;
    tc_model *models; /* of the items */
    tc_tiles tiles;
    size_t capacity, shapes, cells;
    uint32_t *slots; /* a hash table that finds a shape's tile, from 1 */
    size_t slot_count;

    /* The item in hand. */
    tc_model *model;
    tc_tile blank;    /* its name and copies */
    size_t first_own; /* a shape that a tile from here on has is the item's own, and no repeat */
    size_t apart[2];  /* nor is one that the tiles between these have */
    uint64_t counted; /* cells, before any is listed */
} listing;

tc_status tc_too_many_cells(const tc_tile_item *item, tc_error *error)
{
    return tc_fail(error, TC_LIMIT,
                   "with %s the tiles pass the limit of 2^22 cells over all their orientations",
                   item->kind == TC_TILES_SQUARES ? "squares of every size that fits" : item->name);
}

static tc_status allow_repeat(const listing *work, const tc_tile *old, const tc_tile *again)
{
    if (!tc_tile_is_limited(old) && !tc_tile_is_limited(again))
        return TC_OK;
    return tc_fail(work->error, TC_INVALID,
                   "%s and %s%s name one shape twice, with a number of copies; name it once",
                   old->name, work->model->kind >= TC_TILES_POLYFORMS ? "one of the " : "",
                   work->model->item->name);
}

/* The slot of the tile without a name that has this shape, or else a free one. */
static uint32_t *find_slot(const listing *work, const tc_shape *shape, size_t area)
{
    uint64_t hash = tc_scramble(area + (shape->extent[0] << 32));
    for (size_t i = 0; i < area && i < 64; i++)
        hash = tc_scramble(hash + shape->cells[i].at[0] + (shape->cells[i].at[1] << 20) +
                           (shape->cells[i].at[2] << 40));
    for (;; hash++) {
        uint32_t *slot = &work->slots[hash & (work->slot_count - 1)];
        const tc_tile *tile = *slot ? &work->tiles.tiles[*slot - 1] : NULL;
        if (!tile || (tile->area == area && tc_tile_find_shape(tile, shape)))
            return slot;
    }
}

/* Enters the tiles from `first` on in the table, which stays at most half full. */
static tc_status index_tiles(listing *work, size_t first)
{
    if (work->slot_count <= 2 * work->shapes) {
        while (work->slot_count <= 2 * work->shapes)
            work->slot_count = work->slot_count ? 4 * work->slot_count : 64;
        tc_free(work->slots);
        work->slots = tc_alloc_zero(work->slot_count, sizeof *work->slots);
        first = 0;
    }
    for (size_t t = first; work->slots && t < work->tiles.count; t++) {
        const tc_tile *tile = &work->tiles.tiles[t];
        for (size_t s = 0; !tile->named && s < tile->shape_count; s++)
            *find_slot(work, &tile->shapes[s], tile->area) = (uint32_t)t + 1;
    }
    return work->slots ? TC_OK : tc_out_of_memory(work->error);
}

/* Moves the tile into the list, less the shapes that the list has. */
static tc_status append(listing *work, tc_tile *tile)
{
    const size_t shapes = tile->shape_count;
    for (size_t s = shapes; !tile->named && s-- > 0;) {
        const uint32_t holder = *find_slot(work, &tile->shapes[s], tile->area);
        if (!holder)
            continue;
        if (holder <= work->first_own && (holder <= work->apart[0] || holder > work->apart[1]))
            TC_TRY(allow_repeat(work, &work->tiles.tiles[holder - 1], tile));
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
        return tc_too_many_cells(work->model->item, work->error);
    if (work->room->memory && work->cells * sizeof(tc_point) > work->room->memory)
        return tc_fail(work->error, TC_LIMIT, "with %s the tiles pass the memory limit of %s",
                       work->model->item->name, tc_show_bytes((double)work->room->memory).text);
    tc_tile *tiles =
        tc_grow(work->tiles.tiles, &work->capacity, work->tiles.count + 1, sizeof *tiles);
    if (!tiles)
        return tc_out_of_memory(work->error);
    work->tiles.tiles = tiles;
    work->shapes += tile->shape_count;
    tiles[work->tiles.count++] = *tile;
    *tile = (tc_tile){0};
    return index_tiles(work, work->tiles.count - 1);
}

/* Takes over the shapes of a tile, which were made with this status, as one of the item's. */
static tc_status add_tile(listing *work, tc_tile *shapes, tc_status status)
{
    tc_tile tile = work->blank;
    tile.area = shapes->area;
    tile.shape_count = shapes->shape_count;
    tile.shapes = shapes->shapes;
    *shapes = (tc_tile){0};
    if (status == TC_OK)
        status = append(work, &tile);
    tc_tile_clear(&tile);
    return status;
}

static tc_status take_item(listing *work, tc_model *model)
{
    const tc_tile_item *item = model->item;
    tc_signed_wide least, most;
    TC_TRY(tc_quantity_at(&least, &item->least, &work->room->at, work->error));
    TC_TRY(tc_quantity_at(&most, &item->most, &work->room->at, work->error));
    if (least < 0 || most < least || (item->most.expression && most >= TC_UNLIMITED))
        return tc_fail(work->error, TC_INVALID, "%s has %s", item->name,
                       least < 0 || most < 0 ? "a negative number of copies"
                       : most < least        ? "a falling range of copies"
                                             : "copies past the limit of 2^64-2");
    work->model = model;
    work->first_own = work->tiles.count;
    work->blank = (tc_tile){
        .min_copies = (uint64_t)least, .max_copies = (uint64_t)most, .named = item->named};
    memcpy(work->blank.name, item->name, sizeof item->name);
    return TC_OK;
}

static bool has_room(const listing *work, const uint64_t block[TC_AXES])
{
    const tc_freedom freedom = work->model->freedom;
    const uint64_t *room = work->room->room;
    for (size_t turn = 0; turn < tc_block_turns(freedom.orient, freedom.solid); turn++) {
        uint64_t extent[TC_AXES];
        tc_turn_block(extent, block, turn);
        if (extent[0] <= room[0] && extent[1] <= room[1] && extent[2] <= room[2])
            return tc_box_volume(block) <= work->room->cells;
    }
    return false;
}

static tc_status add_block(listing *work, const uint64_t extent[TC_AXES])
{
    if (tc_box_volume(extent) > TC_MAX_TILE_CELLS)
        return tc_too_many_cells(work->model->item, work->error);
    tc_tile tile = {0};
    return add_tile(work, &tile,
                    tc_tile_orient_block(&tile, extent, work->model->freedom, work->error));
}

static tc_status add_huge_block(listing *work)
{
    const tc_model *block = work->model;
    /* A block that may not turn narrows the group, whether or not it fits. */
    if (has_room(work, block->shape.extent) ||
        (work->room->for_symmetry && block->freedom.orient == TC_ORIENT_FIXED))
        return add_block(work, block->shape.extent);
    return work->blank.min_copies ? add_tile(work, &(tc_tile){.area = 1}, TC_OK) : TC_OK;
}

static tc_status count_polyform(void *context, const tc_spot *spots)
{
    listing *work = context;
    (void)spots;
    work->counted += work->model->area;
    return work->counted > TC_MAX_TILE_CELLS ? tc_too_many_cells(work->model->item, work->error)
                                             : TC_OK;
}

static tc_status add_polyform(void *context, const tc_spot *spots)
{
    listing *work = context;
    const tc_freedom freedom = work->model->freedom;
    tc_point cells[TC_MAX_POLYFORM];
    tc_shape shape = {.cells = cells};
    tc_shape_settle(&shape, spots, work->model->area, freedom.lattice);
    if (*find_slot(work, &shape, work->model->area) > work->first_own)
        return TC_OK;
    snprintf(work->blank.name, sizeof work->blank.name, "polyform %zu",
             work->tiles.count - work->first_own + 1);
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    const size_t count = tc_motions(motions, freedom.lattice, freedom.orient, freedom.solid);
    tc_tile tile = {0};
    return add_tile(work, &tile,
                    tc_tile_orient_shape(&tile, &shape, work->model->area, freedom.lattice, motions,
                                         count, work->error));
}

static tc_status add_images(void *context, const tc_spot *spots)
{
    const tc_model *model = ((listing *)context)->model;
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    tc_spot image[TC_MAX_POLYFORM];
    for (size_t g = tc_motions(motions, model->freedom.lattice, TC_ORIENT_ALL, false); g-- > 0;) {
        for (size_t i = 0; i < model->area; i++)
            image[i] = tc_lattice_move(model->freedom.lattice, &motions[g], spots[i]);
        TC_TRY(add_polyform(context, image));
    }
    return TC_OK;
}

static tc_status add_polyforms_within(listing *work, const uint64_t room[TC_AXES],
                                      tc_polyform_fn add)
{
    const tc_tile_list *list = work->list;
    const size_t area = work->model->area;
    work->counted = 0;
    TC_TRY(tc_each_polyform(area, list->lattice, list->solid, room, count_polyform, work,
                            work->error));
    return tc_each_polyform(area, list->lattice, list->solid, room, add, work, work->error);
}

static tc_status add_polyforms(listing *work)
{
    const tc_tile_room *room = work->room;
    uint64_t reach[TC_AXES] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    /* A shape that is required counts even if it has no room. */
    if (work->blank.min_copies)
        return add_polyforms_within(work, reach, add_polyform);
    if (work->model->area > room->cells)
        return TC_OK;
    TC_TRY(add_polyforms_within(work, room->room, add_polyform));
    /* Unlike a block, a polyform can wind round a join any number of times. */
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        reach[axis] = room->joined[axis] ? reach[axis] : room->room[axis];
    if (room->joined[TC_ROW] || room->joined[TC_COL])
        TC_TRY(add_polyforms_within(work, reach, add_polyform));
    /* A symmetry of squares keeps the bounding box, and so the room. Others need not. */
    if (room->for_symmetry && tc_lattice_is_staggered(work->list->lattice))
        TC_TRY(add_polyforms_within(work, room->room, add_images));
    return TC_OK;
}

/* Calls back with each block of the item that has room, in each orientation. */
static tc_status each_block(listing *work,
                            tc_status (*receive)(listing *work, const uint64_t extent[TC_AXES]))
{
    const tc_tile_kind kind = work->model->kind;
    /* A set that may not turn narrows the group, which shows in its second block. */
    const bool narrows = work->room->for_symmetry && work->list->solid &&
                         work->model->freedom.orient == TC_ORIENT_FIXED;
    for (uint64_t k = 1; kind != TC_TILES_RECTANGLES; k++) {
        const uint64_t extent[] = {kind == TC_TILES_BARS ? 1 : k, k,
                                   kind == TC_TILES_CUBES ? k : 1};
        if (!has_room(work, extent) && !(narrows && k == 2))
            return TC_OK;
        TC_TRY(receive(work, extent));
    }
    const uint64_t *room = work->room->room, cells = tc_box_volume(room) ? work->room->cells : 0;
    for (uint64_t layers = 1; layers <= room[TC_LAYER] && layers <= cells; layers++)
        for (uint64_t rows = 1; rows <= room[TC_ROW] && rows * layers <= cells; rows++)
            for (uint64_t cols = 1; cols <= room[TC_COL] && cols * rows * layers <= cells; cols++)
                TC_TRY(receive(work, (uint64_t[]){rows, cols, layers}));
    return TC_OK;
}

static tc_status count_block(listing *work, const uint64_t extent[TC_AXES])
{
    const tc_freedom freedom = work->model->freedom;
    const size_t turns =
        work->model->kind < TC_TILES_BARS ? 1 : tc_block_turns(freedom.orient, freedom.solid);
    work->counted += turns * tc_box_volume(extent);
    return work->counted > TC_MAX_TILE_CELLS ? tc_too_many_cells(work->model->item, work->error)
                                             : TC_OK;
}

static tc_status add_sized_block(listing *work, const uint64_t extent[TC_AXES])
{
    char name[72];
    const int length = snprintf(name, sizeof name, "%" PRIu64 "x%" PRIu64, extent[0], extent[1]);
    if (extent[TC_LAYER] > 1)
        snprintf(name + length, sizeof name - (size_t)length, "x%" PRIu64, extent[TC_LAYER]);
    tc_copy_tile_name(work->blank.name, name, strlen(name));
    return add_block(work, extent);
}

static tc_status add_every_block(listing *work)
{
    const tc_model *model = work->model;
    if (work->list->count == 1 && !tc_tile_is_limited(&work->blank)) {
        if (model->kind == TC_TILES_RECTANGLES)
            work->tiles.every = TC_EVERY_RECTANGLE;
        if (model->kind == TC_TILES_BARS && model->freedom.orient != TC_ORIENT_FIXED)
            work->tiles.every = TC_EVERY_BAR;
    }
    work->counted = 0;
    const tc_status status = each_block(work, count_block);
    work->tiles.unlisted = work->tiles.every && work->room->may_leave_unlisted &&
                           work->counted > tc_threshold(TC_LISTED_CELLS);
    if (work->tiles.unlisted)
        return add_sized_block(work, (uint64_t[]){1, 1, 1});
    return status == TC_OK ? each_block(work, add_sized_block) : status;
}

/* The set is listed apart and without its name, so that its own repeats merge. */
static tc_status add_named_set(listing *work)
{
    tc_tile_item item = *work->model->item;
    tc_tile_room room = *work->room;
    const tc_tile_list alone = {work->list->lattice, work->list->solid, &item, 1};
    item.named = room.may_leave_unlisted = false;
    room.apart = NULL;
    tc_tiles set;
    tc_status status = tc_tile_list_expand(&set, &alone, &room, work->error);
    for (size_t t = 0; t < set.count && status == TC_OK; t++)
        status = add_tile(work, &set.tiles[t], TC_OK);
    tc_tiles_clear(&set);
    return status;
}

static stage stage_of(const tc_model *model)
{
    if (model->kind >= TC_TILES_SQUARES)
        return SETS_OF_BLOCKS;
    const bool is_huge = model->kind == TC_TILES_BLOCK &&
                         model->freedom.lattice == TC_LATTICE_SQUARE &&
                         model->area > tc_threshold(TC_HUGE_BLOCK);
    return is_huge ? HUGE_BLOCKS : WRITTEN_TILES;
}

static tc_status add_item(listing *work, tc_model *model)
{
    TC_TRY(take_item(work, model));
    if (!model->area)
        return TC_OK;
    if (model->kind == TC_TILES_BLOCK)
        return stage_of(model) == HUGE_BLOCKS ? add_huge_block(work)
                                              : add_block(work, model->shape.extent);
    if (model->kind == TC_TILES_DRAWN)
        return add_tile(work, &model->tile, TC_OK);
    if (model->item->named)
        return add_named_set(work);
    return model->kind == TC_TILES_POLYFORMS ? add_polyforms(work) : add_every_block(work);
}

/* One of `squares` that --by names is listed as if it were written out. */
static tc_status add_square_apart(listing *work, tc_model *squares, const tc_tile_item *item)
{
    tc_model block;
    tc_status status = tc_model_init(&block, item, squares->freedom, &work->room->at, work->error);
    if (status == TC_OK && block.kind == TC_TILES_BLOCK && block.area &&
        stage_of(&block) == WRITTEN_TILES && tc_model_has(squares, &block.shape, block.area)) {
        work->apart[0] = work->apart[1] ? work->apart[0] : work->tiles.count;
        status = take_item(work, squares);
        status = status == TC_OK ? add_sized_block(work, block.shape.extent) : status;
        work->apart[1] = work->tiles.count;
    }
    tc_model_clear(&block);
    return status;
}

static tc_status list_all(listing *work)
{
    const tc_tile_list *list = work->list, *apart = work->room->apart;
    TC_TRY(index_tiles(work, 0));
    for (size_t i = 0; i < list->count; i++)
        TC_TRY(tc_model_init(&work->models[i], &list->items[i],
                             tc_item_freedom(list, &list->items[i]), &work->room->at, work->error));
    for (stage now = WRITTEN_TILES; now < STAGES; now++)
        for (tc_model *model = work->models; model < work->models + list->count; model++) {
            const bool has_squares = model->kind == TC_TILES_SQUARES && !model->item->named;
            for (size_t i = 0; apart && now == HUGE_BLOCKS && has_squares && i < apart->count; i++)
                TC_TRY(add_square_apart(work, model, &apart->items[i]));
            if (stage_of(model) == now)
                TC_TRY(add_item(work, model));
        }
    return TC_OK;
}

tc_status tc_tile_list_expand(tc_tiles *tiles, const tc_tile_list *list, const tc_tile_room *room,
                              tc_error *error)
{
    listing work = {list, room, error, tc_alloc_zero(list->count, sizeof(tc_model))};
    const tc_status status = work.models ? list_all(&work) : tc_out_of_memory(error);
    for (size_t i = 0; work.models && i < list->count; i++)
        tc_model_clear(&work.models[i]);
    tc_free(work.models);
    tc_free(work.slots);
    if (status != TC_OK)
        tc_tiles_clear(&work.tiles);
    *tiles = work.tiles;
    return status;
}
