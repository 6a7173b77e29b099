/* Lists the tiles of --tiles for one board.
 *
 * Every tile that was written out is listed, whether or not it fits. But a set such as `squares`
 * has no end, and polyforms(30) or a huge block would fill the memory. Of those, a shape is left
 * out only if it has no room, and only together with all that a symmetry could take it to.
 *
 * The order is stored in checkpoints and shown in tilings: first the tiles that are written out,
 * then the huge blocks, and then the blocks of every size. */
#include "problem/private.h"

typedef enum stage { WRITTEN_TILES, HUGE_BLOCKS, SETS_OF_BLOCKS, STAGES } stage;

/* A shape that has been listed. Its hash leads to it through a tree, two bits at each node. */
typedef struct listed {
    struct listed *below[4];
    const tc_shape *shape;
    const tc_tile_model *model; /* that it came from */
    size_t area, tile;
} listed;

typedef struct tile_listing {
    tc_tiles *tiles;
    const tc_tile_room *room;
    tc_error *error;
    tc_arena *scratch;
    listed *unnamed; /* the shapes of all items without names */
    size_t cells;    /* of all shapes */

    /* The item in hand. */
    const tc_tile_model *model;
    tc_tile blank;    /* its name and copies */
    listed *named;    /* its shapes if it has a name, for then no other item can repeat them */
    size_t first_own; /* tile */
    uint64_t counted; /* cells, before any is listed */
    tc_symmetry motions[TC_MAX_SYMMETRIES]; /* that a polyform takes before it is listed */
    size_t motion_count;
} tile_listing;

/* The link that leads to a shape of the item in hand, or where one to it belongs. */
static listed **find_listed(tile_listing *work, const tc_shape *shape, size_t area)
{
    uint64_t hash = tc_scramble(area + (shape->extent[0] << 32));
    for (size_t i = 0; i < area && i < 64; i++)
        hash = tc_scramble(hash + shape->cells[i].at[0] + (shape->cells[i].at[1] << 20) +
                           (shape->cells[i].at[2] << 40));
    listed **link = work->blank.named ? &work->named : &work->unnamed;
    for (; *link; link = &(*link)->below[hash % 4], hash /= 4)
        if ((*link)->area == area && tc_shape_compare((*link)->shape, shape, area) == 0)
            break;
    return link;
}

static tc_status check_repeat(const tile_listing *work, const listed *old)
{
    if (old->model == work->model)
        return TC_OK;
    const tc_tile *holder = &work->tiles->tiles[old->tile];
    if (!tc_tile_is_limited(holder) && !tc_tile_is_limited(&work->blank))
        return TC_OK;
    return tc_fail(work->error, TC_INVALID,
                   "%s and %s%s name one shape twice, with a number of copies; name it once",
                   holder->name, work->model->kind >= TC_TILES_POLYFORMS ? "one of the " : "",
                   work->model->item->name);
}

static tc_status append(tile_listing *work, const tc_tile *tile)
{
    tc_tiles *tiles = work->tiles;
    const char *name = work->model->item->name;
    if (tiles->count == TC_MAX_TILES)
        return tc_fail(work->error, TC_LIMIT, "with %s there are more than %d tiles, the limit",
                       name, TC_MAX_TILES);
    if ((work->cells += tile->area * tile->shape_count) > TC_MAX_TILE_CELLS)
        return tc_too_many_cells(work->model, work->error);
    if (work->room->memory && work->cells * sizeof(tc_point) > work->room->memory)
        return tc_fail(work->error, TC_LIMIT, "with %s the tiles pass the memory limit of %s", name,
                       tc_show_bytes((double)work->room->memory).text);
    if (!(tiles->tiles = tc_arena_extend(&tiles->arena, tiles->tiles, tiles->count, sizeof *tile)))
        return tc_out_of_memory(work->error);
    tiles->tiles[tiles->count++] = *tile;
    return TC_OK;
}

/* Lists a tile of the item in hand, with those of these shapes that are new. */
static tc_status add_tile(tile_listing *work, const tc_tile *oriented)
{
    tc_tile tile = work->blank;
    tile.area = oriented->area;
    tile.shapes = oriented->shapes;
    for (size_t s = 0; s < oriented->shape_count; s++) {
        listed **link = find_listed(work, &oriented->shapes[s], tile.area);
        if (*link) {
            TC_TRY(check_repeat(work, *link));
            continue;
        }
        if (!(*link = tc_arena_alloc(work->scratch, 1, sizeof **link)))
            return tc_out_of_memory(work->error);
        tc_shape *kept = &tile.shapes[tile.shape_count++];
        *kept = oriented->shapes[s];
        **link = (listed){{NULL}, kept, work->model, tile.area, work->tiles->count};
    }
    return tile.shape_count || !oriented->shape_count ? append(work, &tile) : TC_OK;
}

/* The same for every orientation of a shape. */
static tc_status add_shape(tile_listing *work, const tc_shape *shape, size_t area)
{
    tc_tile tile = {.area = area};
    TC_TRY(tc_model_orient(&tile, work->model, shape, &work->tiles->arena, work->error));
    return add_tile(work, &tile);
}

static tc_status take_item(tile_listing *work, const tc_tile_model *model)
{
    const tc_tile_item *item = model->item;
    tc_signed_wide least, most;
    TC_TRY(tc_quantity_at(&least, &item->least, &work->room->at, work->error));
    TC_TRY(tc_quantity_at(&most, &item->most, &work->room->at, work->error));
    if (least < 0 || most < 0)
        return tc_fail(work->error, TC_INVALID, "%s has a negative number of copies", item->name);
    if (most < least || (item->most.expression && most >= TC_UNLIMITED))
        return tc_fail(work->error, TC_INVALID, "%s has %s", item->name,
                       most < least ? "a falling range of copies"
                                    : "copies past the limit of 2^64-2");
    work->model = model;
    work->named = NULL;
    work->first_own = work->tiles->count;
    work->blank = (tc_tile){
        .min_copies = (uint64_t)least, .max_copies = (uint64_t)most, .named = item->named};
    memcpy(work->blank.name, item->name, sizeof item->name);
    return TC_OK;
}

/* ---- Polyforms ---- */

static tc_status count_cells(tile_listing *work, uint64_t cells)
{
    work->counted += cells;
    return work->counted > TC_MAX_TILE_CELLS ? tc_too_many_cells(work->model, work->error) : TC_OK;
}

static tc_status count_polyform(void *context, const tc_spot *spots)
{
    (void)spots;
    return count_cells(context, ((tile_listing *)context)->model->area);
}

/* Adds the tile that each of the listing's motions makes of these spots. */
static tc_status add_polyform(void *context, const tc_spot *spots)
{
    tile_listing *work = context;
    const size_t area = work->model->area;
    tc_point cells[TC_MAX_POLYFORM];
    for (size_t g = work->motion_count; g-- > 0;) {
        tc_shape shape = {memcpy(cells, spots, area * sizeof *spots)};
        tc_shape_move(&shape, area, work->model->list->lattice, &work->motions[g]);
        const listed *old = *find_listed(work, &shape, area);
        if (old && old->model == work->model)
            continue;
        if (!work->blank.named)
            snprintf(work->blank.name, sizeof work->blank.name, "polyform %zu",
                     work->tiles->count - work->first_own + 1);
        TC_TRY(add_shape(work, &shape, area));
    }
    return TC_OK;
}

/* Adds those that fit `reach`, and their images under the motions of `orient`.
 * Counting them first refuses a set that is too large at once. */
static tc_status add_within(tile_listing *work, const uint64_t reach[TC_AXES], tc_orient orient)
{
    work->counted = 0;
    work->motion_count = tc_motions(work->motions, work->model->list->lattice, orient, false);
    TC_TRY(tc_each_polyform(work->model, reach, count_polyform, work, work->error));
    return tc_each_polyform(work->model, reach, add_polyform, work, work->error);
}

static tc_status add_polyforms(tile_listing *work)
{
    const tc_tile_model *model = work->model;
    const tc_tile_room *room = work->room;
    uint64_t reach[TC_AXES] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    /* A shape that is required counts even if it has no room. */
    if (work->blank.min_copies)
        return add_within(work, reach, TC_ORIENT_FIXED);
    if (model->area > room->cells)
        return TC_OK;
    TC_TRY(add_within(work, room->room, TC_ORIENT_FIXED));
    /* Unlike a block, a polyform can wind round a join any number of times. */
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        reach[axis] = room->joined[axis] ? reach[axis] : room->room[axis];
    if (room->joined[TC_ROW] || room->joined[TC_COL])
        TC_TRY(add_within(work, reach, TC_ORIENT_FIXED));
    /* A symmetry of squares keeps the bounding box, and so the room. Others need not. */
    if (room->for_symmetry && tc_lattice_is_staggered(model->list->lattice))
        TC_TRY(add_within(work, room->room, TC_ORIENT_ALL));
    return TC_OK;
}

/* ---- Blocks ---- */

static bool has_room(const tile_listing *work, const uint64_t block[TC_AXES])
{
    const uint64_t *room = work->room->room;
    for (size_t turn = 0; turn < work->model->turns; turn++) {
        const tc_shape turned = tc_turned_block(block, turn);
        if (turned.extent[0] <= room[0] && turned.extent[1] <= room[1] &&
            turned.extent[2] <= room[2])
            return tc_box_volume(block) <= work->room->cells;
    }
    return false;
}

/* One of a set is called by its size. */
static tc_status add_block(tile_listing *work, const uint64_t extent[TC_AXES])
{
    if (work->model->kind != TC_TILES_BLOCK && !work->blank.named) {
        char name[72];
        const int length = snprintf(name, sizeof name, "%" PRIu64 "x%" PRIu64 "x%" PRIu64,
                                    extent[0], extent[1], extent[2]);
        tc_copy_tile_name(work->blank.name, name, (size_t)length - (extent[TC_LAYER] > 1 ? 0 : 2));
    }
    const tc_shape block = tc_turned_block(extent, 0);
    return add_shape(work, &block, tc_box_volume(extent));
}

/* Calls back with each block of the item that has room, in each orientation. */
static tc_status each_block(tile_listing *work,
                            tc_status (*receive)(tile_listing *work,
                                                 const uint64_t extent[TC_AXES]))
{
    const tc_tile_kind kind = work->model->kind;
    /* A set that may not turn narrows the group, which shows in its second block. */
    const bool narrows =
        work->room->for_symmetry && work->model->list->solid && work->model->turns == 1;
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

static tc_status count_block(tile_listing *work, const uint64_t extent[TC_AXES])
{
    const tc_tile_model *model = work->model;
    return count_cells(work,
                       (model->kind < TC_TILES_BARS ? 1 : model->turns) * tc_box_volume(extent));
}

static tc_status add_every_block(tile_listing *work)
{
    const tc_tile_model *model = work->model;
    tc_tiles *tiles = work->tiles;
    if (model->list->count == 1 && !work->blank.named && !tc_tile_is_limited(&work->blank)) {
        if (model->kind == TC_TILES_RECTANGLES)
            tiles->every = TC_EVERY_RECTANGLE;
        if (model->kind == TC_TILES_BARS && model->orient != TC_ORIENT_FIXED)
            tiles->every = TC_EVERY_BAR;
    }
    work->counted = 0;
    const tc_status status = each_block(work, count_block);
    tiles->unlisted = tiles->every && work->room->may_leave_unlisted &&
                      work->counted > tc_threshold(TC_LISTED_CELLS);
    if (tiles->unlisted)
        return add_block(work, (uint64_t[]){1, 1, 1});
    return status == TC_OK ? each_block(work, add_block) : status;
}

/* ---- The items ---- */

static stage stage_of(tc_tile_kind kind, tc_lattice lattice, uint64_t area)
{
    if (kind >= TC_TILES_SQUARES)
        return SETS_OF_BLOCKS;
    const bool is_block = kind == TC_TILES_BLOCK && lattice == TC_LATTICE_SQUARE;
    return is_block && area > tc_threshold(TC_HUGE_BLOCK) ? HUGE_BLOCKS : WRITTEN_TILES;
}

bool tc_tile_list_is_elastic(const tc_tile_list *list)
{
    for (const tc_tile_item *item = list->items; item != TC_END(list->items, list->count); item++) {
        const tc_quantity *size = item->size;
        uint64_t block = tc_box_volume((uint64_t[]){
            (uint64_t)size[0].constant, (uint64_t)size[1].constant, (uint64_t)size[2].constant});
        if (item->kind == TC_TILES_DRAWN)
            block = item->area == tc_box_volume(item->shape.extent) ? item->area : 0;
        if (item->kind >= TC_TILES_POLYFORMS ||
            stage_of(TC_TILES_BLOCK, list->lattice, block) == HUGE_BLOCKS)
            return true;
    }
    return false;
}

static tc_status add_item(tile_listing *work, const tc_tile_model *model, stage now)
{
    TC_TRY(take_item(work, model));
    if (!model->area)
        return TC_OK;
    if (model->kind == TC_TILES_DRAWN)
        return add_tile(work, &model->tile);
    if (model->kind != TC_TILES_BLOCK)
        return model->kind == TC_TILES_POLYFORMS ? add_polyforms(work) : add_every_block(work);
    /* A block that may not turn narrows the group, whether or not it fits. */
    if (now == WRITTEN_TILES || has_room(work, model->shape.extent) ||
        (work->room->for_symmetry && model->turns == 1))
        return add_block(work, model->shape.extent);
    return work->blank.min_copies ? add_tile(work, &(tc_tile){.area = 1}) : TC_OK;
}

/* Those of `squares` that --by names are listed as if they were written out. */
static tc_status add_squares_apart(tile_listing *work, const tc_tile_model *squares)
{
    const tc_tile_list *apart = work->room->apart;
    tc_tile_model *blocks;
    TC_TRY(tc_list_models(&blocks, apart, &work->room->at, work->scratch, work->error));
    TC_TRY(take_item(work, squares));
    for (const tc_tile_model *block = blocks; block < blocks + apart->count; block++)
        if (block->kind == TC_TILES_BLOCK && block->area &&
            stage_of(block->kind, apart->lattice, block->area) == WRITTEN_TILES &&
            tc_model_has(squares, &block->shape, block->area))
            TC_TRY(add_block(work, block->shape.extent));
    return TC_OK;
}

tc_status tc_tile_list_expand(tc_tiles *tiles, const tc_tile_list *list, const tc_tile_room *room,
                              tc_error *error)
{
    TC_SCOPED(tc_arena_clear) tc_arena scratch = {0};
    tile_listing work = {tiles, room, error, &scratch};
    tc_tile_model *models;
    *tiles = (tc_tiles){0};
    TC_TRY(tc_list_models(&models, list, &room->at, &tiles->arena, error));
    for (stage now = WRITTEN_TILES; now < STAGES; now++)
        for (const tc_tile_model *model = models; model < models + list->count; model++) {
            if (now == HUGE_BLOCKS && room->apart && model->kind == TC_TILES_SQUARES &&
                !model->item->named)
                TC_TRY(add_squares_apart(&work, model));
            if (stage_of(model->kind, list->lattice, model->area) == now)
                TC_TRY(add_item(&work, model, now));
        }
    return TC_OK;
}
