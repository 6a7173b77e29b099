/* The items of --tiles as they were written. */
#include "problem/tile_list.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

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
        if (item->kind >= TC_TILES_POLYFORMS ||
            (item->kind == TC_TILES_BLOCK && tc_box_volume(extent) > TC_SMALL_SIDE * TC_SMALL_SIDE))
            return true;
    }
    return false;
}
