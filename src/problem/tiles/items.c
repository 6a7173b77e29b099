/* The items of --tiles as they were written, and which shapes each of them stands for. */
#include "problem/private.h"

void tc_copy_tile_name(char name[32], const char *text, size_t length)
{
    if (length >= 32) {
        length = 31;
        while (length && (text[length] & 0xc0) == 0x80)
            length--;
    }
    memcpy(name, text, length);
    name[length] = '\0';
}

tc_status tc_tile_list_add(tc_tile_list *list, const tc_tile_item *item, tc_error *error)
{
    list->items = tc_arena_extend(list->arena, list->items, list->count, sizeof *item);
    if (!list->items)
        return tc_out_of_memory(error);
    list->items[list->count++] = *item;
    return TC_OK;
}

unsigned tc_tile_list_uses(const tc_tile_list *list)
{
    unsigned uses = 0;
    for (const tc_tile_item *item = list->items; item != TC_END(list->items, list->count); item++) {
        uses |=
            tc_expression_uses(item->least.expression) | tc_expression_uses(item->most.expression);
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            uses |= tc_expression_uses(item->size[axis].expression);
    }
    return uses;
}

tc_status tc_too_many_cells(const tc_tile_model *model, tc_error *error)
{
    return tc_fail(error, TC_LIMIT,
                   "with %s the tiles pass the limit of 2^22 cells over all their orientations",
                   model->kind == TC_TILES_SQUARES ? "squares of every size that fits"
                                                   : model->item->name);
}

/* Keeps the tile's shapes in order. False if it has this one already. */
static bool insert_shape(tc_tile *tile, const tc_shape *shape)
{
    size_t place = 0;
    int order = 1;
    while (place < tile->shape_count &&
           (order = tc_shape_compare(shape, &tile->shapes[place], tile->area)) > 0)
        place++;
    if (order == 0)
        return false;
    memmove(tile->shapes + place + 1, tile->shapes + place,
            (tile->shape_count++ - place) * sizeof *shape);
    tile->shapes[place] = *shape;
    return true;
}

static tc_shape filled_block(tc_shape block, tc_point *cells)
{
    block.cells = cells;
    for (uint64_t layer = 0; layer < block.extent[TC_LAYER]; layer++)
        for (uint64_t col = 0; col < block.extent[TC_COL]; col++)
            for (uint64_t row = 0; row < block.extent[TC_ROW]; row++)
                *cells++ = (tc_point){{row, col, layer}};
    return block;
}

tc_status tc_model_orient(tc_tile *tile, const tc_tile_model *model, const tc_shape *shape,
                          tc_arena *arena, tc_error *error)
{
    const tc_lattice lattice = model->list->lattice;
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    size_t count = shape->cells ? tc_motions(motions, lattice, model->orient, model->list->solid)
                                : model->turns;
    /* Both ways in which triangles can lie in a row belong to one bar: add its mirror image. */
    if (count == 1 && model->item->kind == TC_TILES_BAR && lattice == TC_LATTICE_TRIANGULAR)
        motions[count++] = (tc_symmetry){{0, 2, 1}, {true, true, true}};
    if (tile->area > TC_MAX_TILE_CELLS / (shape->cells ? count : 1))
        return tc_too_many_cells(model, error);
    tile->shapes = tc_arena_alloc(arena, count, sizeof *shape);
    tc_point *cells = NULL; /* a repeat leaves its cells to the next */
    for (size_t i = 0; i < count; i++) {
        cells = cells ? cells : tc_arena_alloc(arena, tile->area, sizeof *cells);
        if (!tile->shapes || !cells)
            return tc_out_of_memory(error);
        tc_shape moved = *shape;
        if (shape->cells) {
            moved.cells = memcpy(cells, shape->cells, tile->area * sizeof *cells);
            tc_shape_move(&moved, tile->area, lattice, &motions[i]);
        } else {
            moved = filled_block(tc_turned_block(shape->extent, i), cells);
        }
        cells = insert_shape(tile, &moved) ? NULL : cells;
    }
    return TC_OK;
}

/* A bar or a triangle on a staggered lattice. */
static tc_status draw_model(tc_tile_model *model, uint64_t side, tc_arena *arena, tc_error *error)
{
    const bool bar = model->item->kind == TC_TILES_BAR;
    if (side > (bar ? TC_MAX_TILE_CELLS : 2048))
        return tc_too_many_cells(model, error);
    TC_SCOPED(tc_free_at) tc_spot *spots = tc_alloc(bar ? side : side * side, sizeof *spots);
    const int64_t step = model->list->lattice == TC_LATTICE_HEXAGONAL ? 2 : 1;
    model->area = 0;
    for (int64_t row = 0; spots && row < (bar ? 1 : (int64_t)side); row++)
        for (int64_t col = -row; col <= (bar ? step * ((int64_t)side - 1) : row); col += step)
            spots[model->area++] = (tc_spot){{row, col, 0}};
    if (!spots || !tc_shape_make(&model->shape, spots, model->area, model->list->lattice, arena))
        return tc_out_of_memory(error);
    return TC_OK;
}

tc_status tc_model_make(tc_tile_model *model, const tc_bindings *at, tc_arena *arena,
                        tc_error *error)
{
    const tc_tile_item *item = model->item;
    uint64_t *extent = model->shape.extent;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        tc_signed_wide side;
        TC_TRY(tc_quantity_at(&side, &item->size[axis], at, error));
        side = side > UINT64_MAX ? UINT64_MAX : side;
        extent[axis] = side < 0 ? 0 : (uint64_t)side;
    }
    model->kind = item->kind;
    model->turns = tc_block_turns(model->orient, model->list->solid);
    model->area = tc_box_volume(extent);
    if (item->kind == TC_TILES_BLOCK || item->kind > TC_TILES_TRIANGLE)
        return TC_OK;

    const bool staggered = tc_lattice_is_staggered(model->list->lattice);
    if (item->kind == TC_TILES_DRAWN) {
        model->area = item->area;
        model->shape = item->shape;
    } else if (staggered && model->area) {
        TC_TRY(draw_model(model, extent[0], arena, error));
    } else {
        model->shape = (tc_shape){.extent = {1, model->area, 1}};
    }
    if (!model->area || (!staggered && model->area == tc_box_volume(extent))) {
        model->kind = TC_TILES_BLOCK;
        return TC_OK;
    }
    model->kind = TC_TILES_DRAWN;
    model->tile = (tc_tile){.area = model->area};
    return tc_model_orient(&model->tile, model, &model->shape, arena, error);
}

tc_status tc_list_models(tc_tile_model **models, const tc_tile_list *list, const tc_bindings *at,
                         tc_arena *arena, tc_error *error)
{
    *models = tc_arena_alloc(arena, list->count, sizeof **models);
    for (size_t i = 0; *models && i < list->count; i++) {
        (*models)[i] = (tc_tile_model){list, &list->items[i], list->items[i].orient};
        TC_TRY(tc_model_make(&(*models)[i], at, arena, error));
    }
    return *models ? TC_OK : tc_out_of_memory(error);
}

/* Whether a block of this extent, as it lies, is one that the model was written as. */
static bool is_written_block(const tc_tile_model *model, const uint64_t extent[TC_AXES])
{
    const uint64_t rows = extent[TC_ROW], cols = extent[TC_COL], layers = extent[TC_LAYER];
    switch (model->kind) {
    case TC_TILES_BLOCK:
        return memcmp(extent, model->shape.extent, sizeof model->shape.extent) == 0;
    case TC_TILES_SQUARES:
        return rows == cols && layers == 1;
    case TC_TILES_CUBES:
        return rows == cols && cols == layers;
    case TC_TILES_BARS:
        return rows == 1 && layers == 1;
    default:
        return model->kind == TC_TILES_RECTANGLES;
    }
}

static bool is_connected(const tc_shape *shape, size_t area, const tc_tile_list *list)
{
    bool reached[TC_MAX_POLYFORM] = {true};
    size_t queue[TC_MAX_POLYFORM] = {0}, length = 1;
    for (size_t head = 0; head < length; head++) {
        tc_spot around[TC_MAX_NEIGHBOURS];
        const size_t count = tc_lattice_neighbours(around, list->lattice, list->solid,
                                                   tc_shape_spot(shape, queue[head]));
        for (size_t cell = 0; cell < area; cell++)
            for (size_t i = 0; i < count && !reached[cell]; i++) {
                const tc_spot spot = tc_shape_spot(shape, cell);
                reached[cell] = memcmp(&spot, &around[i], sizeof spot) == 0;
                if (reached[cell])
                    queue[length++] = cell;
            }
    }
    return length == area;
}

bool tc_model_has(const tc_tile_model *model, const tc_shape *shape, size_t area)
{
    const tc_lattice lattice = model->list->lattice;
    const bool is_block = !tc_lattice_is_staggered(lattice) && area == tc_box_volume(shape->extent);
    if (model->kind <= TC_TILES_POLYFORMS && area != model->area)
        return false;
    /* A graph has one tile of each area. */
    if (lattice == TC_LATTICE_NONE)
        return true;
    if (model->kind == TC_TILES_POLYFORMS)
        return is_block || (area <= TC_MAX_POLYFORM && is_connected(shape, area, model->list));
    if (model->kind == TC_TILES_DRAWN)
        return !is_block && tc_tile_find_shape(&model->tile, shape);
    for (size_t turn = 0; is_block && turn < model->turns; turn++)
        if (is_written_block(model, tc_turned_block(shape->extent, turn).extent))
            return true;
    return false;
}
