/* The items of --tiles as they were written, and which shapes each of them stands for. */
#include <string.h>

#include "base/memory.h"
#include "base/thresholds.h"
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

void tc_tile_item_clear(tc_tile_item *item)
{
    tc_expression_free(item->least.expression);
    tc_expression_free(item->most.expression);
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        tc_expression_free(item->size[axis].expression);
    tc_free(item->shape.cells);
    *item = (tc_tile_item){0};
}

tc_status tc_tile_list_add(tc_tile_list *list, tc_tile_item *item, tc_error *error)
{
    tc_tile_item *items = tc_grow(list->items, &list->capacity, list->count + 1, sizeof *items);
    if (!items) {
        tc_tile_item_clear(item);
        return tc_out_of_memory(error);
    }
    list->items = items;
    items[list->count++] = *item;
    *item = (tc_tile_item){0};
    return TC_OK;
}

void tc_tile_list_clear(tc_tile_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        tc_tile_item_clear(&list->items[i]);
    tc_free(list->items);
    *list = (tc_tile_list){0};
}

unsigned tc_tile_list_uses(const tc_tile_list *list)
{
    unsigned uses = 0;
    for (size_t i = 0; i < list->count; i++) {
        const tc_tile_item *item = &list->items[i];
        uses |=
            tc_expression_uses(item->least.expression) | tc_expression_uses(item->most.expression);
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            uses |= tc_expression_uses(item->size[axis].expression);
    }
    return uses;
}

bool tc_tile_list_is_elastic(const tc_tile_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const tc_tile_item *item = &list->items[i];
        const uint64_t extent[] = {(uint64_t)item->size[0].constant,
                                   (uint64_t)item->size[1].constant,
                                   (uint64_t)item->size[2].constant};
        const uint64_t area = item->kind == TC_TILES_DRAWN ? item->area : tc_box_volume(extent);
        if (item->kind >= TC_TILES_POLYFORMS ||
            (list->lattice == TC_LATTICE_SQUARE && area > tc_threshold(TC_HUGE_BLOCK) &&
             (item->kind != TC_TILES_DRAWN || area == tc_box_volume(item->shape.extent))))
            return true;
    }
    return false;
}

/* A bar or a triangle on a staggered lattice. */
static tc_status draw_model(tc_model *model, uint64_t side, tc_error *error)
{
    const bool bar = model->item->kind == TC_TILES_BAR;
    if (side > (bar ? TC_MAX_TILE_CELLS : 2048))
        return tc_too_many_cells(model->item, error);
    tc_spot *spots = tc_alloc(bar ? side : side * side, sizeof *spots);
    const int64_t step = model->freedom.lattice == TC_LATTICE_HEXAGONAL ? 2 : 1;
    model->area = 0;
    for (int64_t row = 0; spots && row < (bar ? 1 : (int64_t)side); row++)
        for (int64_t col = -row; col <= (bar ? step * ((int64_t)side - 1) : row); col += step)
            spots[model->area++] = (tc_spot){{row, col, 0}};
    model->shape.cells = spots ? tc_alloc(model->area, sizeof(tc_point)) : NULL;
    if (model->shape.cells)
        tc_shape_settle(&model->shape, spots, model->area, model->freedom.lattice);
    tc_free(spots);
    return model->shape.cells ? TC_OK : tc_out_of_memory(error);
}

static tc_status orient_model(tc_model *model, tc_error *error)
{
    const tc_freedom freedom = model->freedom;
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    size_t count = tc_motions(motions, freedom.lattice, freedom.orient, freedom.solid);
    /* Both ways in which triangles can lie in a row belong to one bar: add its mirror image. */
    if (count == 1 && model->item->kind == TC_TILES_BAR && freedom.lattice == TC_LATTICE_TRIANGULAR)
        motions[count++] = (tc_symmetry){{0, 2, 1}, {true, true, true}};
    if (model->area > TC_MAX_TILE_CELLS / count)
        return tc_too_many_cells(model->item, error);
    return tc_tile_orient_shape(&model->tile, &model->shape, model->area, freedom.lattice, motions,
                                count, error);
}

tc_status tc_model_init(tc_model *model, const tc_tile_item *item, tc_freedom freedom,
                        const tc_bindings *at, tc_error *error)
{
    *model = (tc_model){.item = item, .kind = item->kind, .freedom = freedom};
    uint64_t *extent = model->shape.extent;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        tc_signed_wide side;
        TC_TRY(tc_quantity_at(&side, &item->size[axis], at, error));
        extent[axis] = side < 0 ? 0 : side > UINT64_MAX ? UINT64_MAX : (uint64_t)side;
    }
    model->area = tc_box_volume(extent);
    if (item->kind == TC_TILES_BLOCK || item->kind > TC_TILES_TRIANGLE)
        return TC_OK;

    const bool staggered = tc_lattice_is_staggered(freedom.lattice);
    model->kind = TC_TILES_BLOCK;
    if (item->kind == TC_TILES_DRAWN) {
        model->area = item->area;
        TC_TRY(tc_shape_copy(&model->shape, &item->shape, item->area, error));
    } else if (staggered && model->area) {
        TC_TRY(draw_model(model, extent[0], error));
    } else {
        extent[TC_ROW] = 1;
        extent[TC_COL] = model->area;
    }
    if (!model->area || (!staggered && model->area == tc_box_volume(extent)))
        return TC_OK;
    model->kind = TC_TILES_DRAWN;
    return orient_model(model, error);
}

void tc_model_clear(tc_model *model)
{
    tc_shape_clear(&model->shape);
    tc_tile_clear(&model->tile);
}

/* Whether a block of this extent, as it lies, is one that the model was written as. */
static bool is_written_block(const tc_model *model, const uint64_t extent[TC_AXES])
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

static bool is_connected(const tc_shape *shape, size_t area, tc_freedom freedom)
{
    bool reached[TC_MAX_POLYFORM] = {true};
    size_t queue[TC_MAX_POLYFORM] = {0}, length = 1;
    for (size_t head = 0; head < length; head++) {
        tc_spot around[TC_MAX_NEIGHBOURS];
        const size_t count = tc_lattice_neighbours(around, freedom.lattice, freedom.solid,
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

bool tc_model_has(const tc_model *model, const tc_shape *shape, size_t area)
{
    const tc_freedom freedom = model->freedom;
    const bool is_block =
        !tc_lattice_is_staggered(freedom.lattice) && area == tc_box_volume(shape->extent);
    if (model->kind <= TC_TILES_POLYFORMS && area != model->area)
        return false;
    /* A graph has one tile of each area. */
    if (freedom.lattice == TC_LATTICE_NONE)
        return true;
    if (model->kind == TC_TILES_POLYFORMS)
        return is_block || (area <= TC_MAX_POLYFORM && is_connected(shape, area, freedom));
    if (model->kind == TC_TILES_DRAWN)
        return !is_block && tc_tile_find_shape(&model->tile, shape);
    for (size_t turn = 0; is_block && turn < tc_block_turns(freedom.orient, freedom.solid);
         turn++) {
        uint64_t extent[TC_AXES];
        tc_turn_block(extent, shape->extent, turn);
        if (is_written_block(model, extent))
            return true;
    }
    return false;
}
