/* The tiles as the user named them, and their expansion for a board. */
#include "problem/tile_set.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static tc_tile bare_tile(tc_tile_terms terms)
{
    tc_tile tile = {.area = 1, .min_copies = terms.min_copies, .max_copies = terms.max_copies};
    size_t length = strlen(terms.name);
    if (length >= sizeof tile.name) {
        length = sizeof tile.name - 1;
        while (length && (terms.name[length] & 0xc0) == 0x80)
            length--;
    }
    memcpy(tile.name, terms.name, length);
    return tile;
}

static bool is_limited(const tc_tile *tile)
{
    return tile->min_copies || tile->max_copies != TC_UNLIMITED;
}

static tc_status allow_repeat(const tc_tile *old, const tc_tile *again, tc_error *error)
{
    if (!is_limited(old) && !is_limited(again))
        return TC_OK;
    return tc_fail(error, TC_INVALID,
                   "%s and %s name one shape twice, with a number of copies; name it once",
                   old->name, again->name);
}

static tc_status too_many_cells(const char *name, tc_error *error)
{
    return tc_fail(error, TC_LIMIT,
                   "with %s the tiles pass the limit of 2^22 cells over all their orientations",
                   name);
}

static bool is_square(const uint64_t extent[TC_AXES], const tc_tile_set *set)
{
    for (size_t turn = 0; turn < tc_block_turns(set->orient, set->solid); turn++) {
        const uint8_t *order = tc_axis_orders[turn];
        if (extent[order[TC_ROW]] == extent[order[TC_COL]] && extent[order[TC_LAYER]] == 1)
            return true;
    }
    return false;
}

static bool is_square_tile(const tc_tile *tile, const tc_tile_set *set)
{
    return tile->area == tc_box_volume(tile->shapes[0].extent) &&
           is_square(tile->shapes[0].extent, set);
}

static tc_tile *find_tile(const tc_tiles *tiles, const tc_tile *wanted)
{
    for (size_t i = 0; i < tiles->count; i++) {
        tc_tile *tile = &tiles->tiles[i];
        if (tile->area == wanted->area && tile->shape_count &&
            !tc_shape_compare(tile->shapes, wanted->shapes, tile->area))
            return tile;
    }
    return NULL;
}

static tc_huge_block *find_block(const tc_tile_set *set, const uint64_t extent[TC_AXES])
{
    for (size_t i = 0; i < set->block_count; i++) {
        for (size_t turn = 0; turn < tc_block_turns(set->orient, set->solid); turn++) {
            bool same = true;
            for (unsigned axis = 0; axis < TC_AXES; axis++)
                same &= set->blocks[i].extent[axis] == extent[tc_axis_orders[turn][axis]];
            if (same)
                return &set->blocks[i];
        }
    }
    return NULL;
}

static tc_status check_count(const tc_tile_set *set, tc_error *error)
{
    if (set->tiles.count + set->block_count < TC_MAX_TILES)
        return TC_OK;
    return tc_fail(error, TC_LIMIT, "there are more than %d tiles, which is the limit",
                   TC_MAX_TILES);
}

/* Moves the tile into the set, leaving it zeroed, unless that fails. */
static tc_status append(tc_tile_set *set, tc_tile *tile, tc_error *error)
{
    TC_TRY(check_count(set, error));
    if (set->cells + tile->area * tile->shape_count > TC_MAX_TILE_CELLS)
        return too_many_cells(tile->name, error);
    tc_tile *tiles =
        tc_grow(set->tiles.tiles, &set->tile_capacity, set->tiles.count + 1, sizeof *tiles);
    if (!tiles)
        return tc_out_of_memory(error);
    set->tiles.tiles = tiles;
    set->cells += tile->area * tile->shape_count;
    tiles[set->tiles.count++] = *tile;
    *tile = (tc_tile){0};
    return TC_OK;
}

static tc_tile squares_tile(const tc_tile_set *set)
{
    return bare_tile((tc_tile_terms){"squares", 0, set->square_copies});
}

static tc_status add_tile(tc_tile_set *set, tc_tile *tile, tc_error *error)
{
    const tc_tile *old = find_tile(&set->tiles, tile);
    if (old)
        return allow_repeat(old, tile, error);
    if (set->squares && is_square_tile(tile, set)) {
        const tc_tile squares = squares_tile(set);
        return allow_repeat(&squares, tile, error);
    }
    return append(set, tile, error);
}

static tc_status append_huge(tc_tile_set *set, const tc_huge_block *block, tc_error *error)
{
    TC_TRY(check_count(set, error));
    tc_huge_block *blocks =
        tc_grow(set->blocks, &set->block_capacity, set->block_count + 1, sizeof *blocks);
    if (!blocks)
        return tc_out_of_memory(error);
    set->blocks = blocks;
    blocks[set->block_count++] = *block;
    return TC_OK;
}

static tc_status add_huge(tc_tile_set *set, const tc_huge_block *block, tc_error *error)
{
    const tc_huge_block *old = find_block(set, block->extent);
    if (old)
        return allow_repeat(&old->tile, &block->tile, error);
    if (set->squares && is_square(block->extent, set)) {
        const tc_tile squares = squares_tile(set);
        return allow_repeat(&squares, &block->tile, error);
    }
    return append_huge(set, block, error);
}

tc_status tc_tile_set_add_block(tc_tile_set *set, const uint64_t extent[TC_AXES],
                                tc_tile_terms terms, tc_error *error)
{
    tc_tile tile = bare_tile(terms);
    if (tc_box_volume(extent) > TC_SMALL_SIDE * TC_SMALL_SIDE)
        return add_huge(set, &(tc_huge_block){tile, {extent[0], extent[1], extent[2]}, false},
                        error);
    tc_status status =
        tc_tile_orient_block(&tile, extent, (tc_freedom){0, set->solid, set->orient}, error);
    if (status == TC_OK)
        status = add_tile(set, &tile, error);
    tc_tile_clear(&tile);
    return status;
}

tc_status tc_tile_set_add_shape(tc_tile_set *set, const tc_shape *shape, size_t area,
                                tc_tile_terms terms, tc_error *error)
{
    if (area == tc_box_volume(shape->extent))
        return tc_tile_set_add_block(set, shape->extent, terms, error);
    tc_symmetry motions[TC_MAX_SYMMETRIES];
    if (area > TC_MAX_TILE_CELLS / tc_motions(motions, 0, set->orient, set->solid))
        return too_many_cells(terms.name, error);
    tc_tile tile = bare_tile(terms);
    tc_status status =
        tc_tile_orient_shape(&tile, shape, area, (tc_freedom){0, set->solid, set->orient}, error);
    if (status == TC_OK)
        status = add_tile(set, &tile, error);
    tc_tile_clear(&tile);
    return status;
}

tc_status tc_tile_set_add_squares(tc_tile_set *set, uint64_t max_copies, tc_error *error)
{
    const tc_tile old = squares_tile(set);
    set->square_copies = max_copies;
    const tc_tile squares = squares_tile(set);
    if (set->squares)
        return allow_repeat(&old, &squares, error);
    set->squares = true;
    for (size_t i = 0; i < set->tiles.count; i++)
        if (is_square_tile(&set->tiles.tiles[i], set))
            TC_TRY(allow_repeat(&set->tiles.tiles[i], &squares, error));
    for (size_t i = 0; i < set->block_count; i++)
        if (is_square(set->blocks[i].extent, set))
            TC_TRY(allow_repeat(&set->blocks[i].tile, &squares, error));
    return TC_OK;
}

static void mark_shapes(tc_tile *tile, bool marked)
{
    for (size_t s = 0; s < tile->shape_count; s++)
        tile->shapes[s].score[0] |= marked;
}

static tc_status not_a_tile(const char *name, tc_error *error)
{
    return tc_fail(error, TC_INVALID, "%s is not among the tiles; add it to --tiles", name);
}

/* One size of `squares` becomes a tile of its own, to carry the mark. */
static tc_status mark_tile(tc_tile_set *set, const tc_tile *chosen, tc_error *error)
{
    tc_tile *found = find_tile(&set->tiles, chosen), square;
    if (found) {
        mark_shapes(found, true);
        return TC_OK;
    }
    if (!set->squares || !is_square_tile(chosen, set))
        return not_a_tile(chosen->name, error);
    TC_TRY(tc_tile_copy(&square, chosen, error));
    square.max_copies = set->square_copies;
    mark_shapes(&square, true);
    const tc_status status = append(set, &square, error);
    tc_tile_clear(&square);
    return status;
}

static tc_status mark_huge(tc_tile_set *set, tc_huge_block chosen, tc_error *error)
{
    tc_huge_block *found = find_block(set, chosen.extent);
    if (found) {
        found->marked = true;
        return TC_OK;
    }
    if (!set->squares || !is_square(chosen.extent, set))
        return not_a_tile(chosen.tile.name, error);
    chosen.tile.max_copies = set->square_copies;
    chosen.marked = true;
    return append_huge(set, &chosen, error);
}

tc_status tc_tile_set_mark(tc_tile_set *set, const tc_tile_set *chosen, tc_error *error)
{
    for (size_t i = 0; i < chosen->tiles.count; i++)
        TC_TRY(mark_tile(set, &chosen->tiles.tiles[i], error));
    for (size_t i = 0; i < chosen->block_count; i++)
        TC_TRY(mark_huge(set, chosen->blocks[i], error));
    if (!chosen->squares)
        return TC_OK;
    if (!set->squares)
        return not_a_tile("squares", error);
    set->squares_marked = true;
    for (size_t i = 0; i < set->tiles.count; i++)
        mark_shapes(&set->tiles.tiles[i], is_square_tile(&set->tiles.tiles[i], set));
    for (size_t i = 0; i < set->block_count; i++)
        set->blocks[i].marked |= is_square(set->blocks[i].extent, set);
    return TC_OK;
}

bool tc_tile_set_mark_domino(tc_tile_set *set, unsigned axis)
{
    for (size_t t = 0; t < set->tiles.count; t++) {
        const tc_tile *tile = &set->tiles.tiles[t];
        for (size_t s = 0; s < tile->shape_count; s++) {
            tc_shape *shape = &tile->shapes[s];
            if (shape->extent[axis] == 2 && tc_box_volume(shape->extent) == 2) {
                shape->score[0] = 1;
                return true;
            }
        }
    }
    return false;
}

static bool has_room(const tc_tile_set *set, const uint64_t extent[TC_AXES],
                     const uint64_t room[TC_AXES])
{
    for (size_t turn = 0; turn < tc_block_turns(set->orient, set->solid); turn++) {
        bool fits = true;
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            fits &= extent[tc_axis_orders[turn][axis]] <= room[axis];
        if (fits)
            return true;
    }
    return false;
}

uint64_t tc_tile_set_largest_square(const tc_tile_set *set, const uint64_t room[TC_AXES])
{
    uint64_t largest = 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (room[axis] > largest && has_room(set, (uint64_t[]){room[axis], room[axis], 1}, room))
            largest = room[axis];
    return largest;
}

/* Gives a block its cells, and appends it unless the set has it. */
static tc_status expand_block(tc_tile_set *set, tc_huge_block block, tc_error *error)
{
    if (tc_box_volume(block.extent) > TC_MAX_TILE_CELLS)
        return too_many_cells(block.tile.name, error);
    tc_tile *tile = &block.tile;
    tc_status status =
        tc_tile_orient_block(tile, block.extent, (tc_freedom){0, set->solid, set->orient}, error);
    mark_shapes(tile, block.marked);
    if (status == TC_OK && !find_tile(&set->tiles, tile))
        status = append(set, tile, error);
    tc_tile_clear(tile);
    return status;
}

static tc_status expand_squares(tc_tile_set *expanded, const tc_tile_set *set, uint64_t largest,
                                tc_error *error)
{
    const double side = (double)largest;
    if (side * side * side / 3 > TC_MAX_TILE_CELLS)
        return too_many_cells("squares of every size that fits", error);
    for (uint64_t k = 1; k <= largest; k++) {
        tc_huge_block square = {squares_tile(set), {k, k, 1}, set->squares_marked};
        snprintf(square.tile.name, sizeof square.tile.name, "%ux%u", (unsigned)k, (unsigned)k);
        TC_TRY(expand_block(expanded, square, error));
    }
    return TC_OK;
}

tc_status tc_tile_set_expand(tc_tiles *tiles, const tc_tile_set *set, const uint64_t room[TC_AXES],
                             bool for_symmetry, tc_error *error)
{
    tc_tile_set expanded = {.orient = set->orient,
                            .solid = set->solid,
                            .tile_capacity = set->tiles.count,
                            .cells = set->cells};
    tc_status status = tc_tiles_copy(&expanded.tiles, &set->tiles, error);
    for (size_t i = 0; i < set->block_count && status == TC_OK; i++) {
        tc_huge_block block = set->blocks[i];
        /* A block that may not turn narrows the group, whether or not it fits. */
        if (has_room(set, block.extent, room) || (for_symmetry && set->orient == TC_ORIENT_FIXED))
            status = expand_block(&expanded, block, error);
        else if (block.tile.min_copies)
            status = append(&expanded, &block.tile, error);
    }
    if (status == TC_OK && set->squares)
        status = expand_squares(&expanded, set, tc_tile_set_largest_square(set, room), error);
    if (status != TC_OK)
        tc_tiles_clear(&expanded.tiles);
    *tiles = expanded.tiles;
    return status;
}

void tc_tile_set_clear(tc_tile_set *set)
{
    tc_tiles_clear(&set->tiles);
    tc_free(set->blocks);
    *set = (tc_tile_set){0};
}
