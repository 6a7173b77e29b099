/* Uses up a board's symmetry on a tile that occurs exactly once. */
#include "engine/hashed/anchor.h"

#include <string.h>

#include "base/memory.h"

/* The tile with most orientations among those that occur once, or the number of tiles. */
static size_t choose_anchor(const tc_tiles *tiles)
{
    size_t best = tiles->count, shapes = 1;
    for (size_t t = 0; t < tiles->count; t++) {
        const tc_tile *tile = &tiles->tiles[t];
        if (tile->min_copies == 1 && tile->max_copies == 1 && tile->shape_count > shapes) {
            best = t;
            shapes = tile->shape_count;
        }
    }
    return shapes <= TC_MAX_SYMMETRIES ? best : tiles->count;
}

/* Adds to each shape's orbit, a set of bits, the shape of the same tile that is its image. */
static void add_images(uint64_t *orbits, const tc_tile *tile, const tc_tile *image)
{
    for (size_t s = 0; s < tile->shape_count; s++)
        for (size_t other = 0; other < tile->shape_count; other++)
            if (memcmp(image->shapes[s].cells, tile->shapes[other].cells,
                       tile->area * sizeof(tc_point)) == 0)
                orbits[s] |= (uint64_t)1 << other;
}

static tc_status find_orbits(uint64_t *orbits, const tc_task *task, size_t anchor, tc_error *error)
{
    tc_symmetry group[TC_MAX_SYMMETRIES];
    size_t order;
    TC_TRY(tc_task_symmetries(group, &order, task, error));
    for (size_t i = 0; i < order; i++) {
        tc_task image;
        TC_TRY(tc_task_transform(&image, task, &group[i], error));
        add_images(orbits, &task->tiles.tiles[anchor], &image.tiles.tiles[anchor]);
        tc_task_clear(&image);
    }
    return TC_OK;
}

tc_status tc_hashed_anchor(tc_task *anchored, unsigned *weight, const tc_task *task,
                           tc_error *error)
{
    *weight = 1;
    const size_t anchor = choose_anchor(&task->tiles);
    if (anchor == task->tiles.count || task->invariant || tc_board_is_wrapped(&task->board))
        return TC_OK;
    uint64_t orbits[TC_MAX_SYMMETRIES] = {0};
    TC_TRY(find_orbits(orbits, task, anchor, error));
    const size_t shapes = task->tiles.tiles[anchor].shape_count;
    const int size = __builtin_popcountll(orbits[0]);
    for (size_t s = 0; s < shapes; s++)
        if (size == 1 || __builtin_popcountll(orbits[s]) != size)
            return TC_OK;

    TC_TRY(tc_task_copy(anchored, task, error));
    tc_tile *tile = &anchored->tiles.tiles[anchor];
    tile->shape_count = 0;
    for (size_t s = 0; s < shapes; s++)
        if ((size_t)__builtin_ctzll(orbits[s]) == s)
            tile->shapes[tile->shape_count++] = tile->shapes[s];
        else
            tc_free(tile->shapes[s].cells);
    *weight = (unsigned)size;
    return TC_OK;
}
