/* A set of tiles: what it has, and who holds it. */
#include "problem/private.h"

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

bool tc_tiles_have_negative_weights(const tc_tiles *tiles)
{
    for (size_t t = 0; t < tiles->count; t++)
        for (size_t s = 0; s < tiles->tiles[t].shape_count; s++) {
            const tc_shape *shape = &tiles->tiles[t].shapes[s];
            if (shape->by_place ? shape->by_place->may_be_negative
                                : mpz_sgn(tc_weight_or_one(shape)) < 0)
                return true;
        }
    return false;
}

/* Gives a shape its own copies of what it points to. False if memory ran out. */
static bool adopt(tc_shape *shape, size_t area, tc_arena *arena)
{
    const tc_by_place *varying = shape->by_place;
    if (shape->weight && !(shape->weight = tc_arena_integer(arena, shape->weight)))
        return false;
    if (varying && !(shape->by_place =
                         tc_arena_copy(arena, varying, 1, tc_by_place_size(varying->factor_count))))
        return false;
    shape->cells = tc_arena_copy(arena, shape->cells, area, sizeof(tc_point));
    return shape->cells;
}

tc_status tc_tiles_copy(tc_tiles *copy, const tc_tiles *tiles, tc_error *error)
{
    *copy = (tc_tiles){.count = tiles->count, .every = tiles->every, .unlisted = tiles->unlisted};
    copy->tiles = tc_arena_copy(&copy->arena, tiles->tiles, tiles->count, sizeof(tc_tile));
    bool copied = copy->tiles;
    for (size_t t = 0; copied && t < tiles->count; t++) {
        tc_tile *tile = &copy->tiles[t];
        tile->shapes =
            tc_arena_copy(&copy->arena, tile->shapes, tile->shape_count, sizeof(tc_shape));
        copied = tile->shapes;
        for (size_t s = 0; copied && s < tile->shape_count; s++)
            copied = adopt(&tile->shapes[s], tile->area, &copy->arena);
    }
    return copied ? TC_OK : tc_out_of_memory(error);
}

void tc_tiles_clear(tc_tiles *tiles)
{
    tc_arena_clear(&tiles->arena);
    *tiles = (tc_tiles){0};
}

/* NOLINTNEXTLINE(performance-no-int-to-ptr): it only drops the const. */
#define SHARED(constant) ((void *)(uintptr_t)(constant))

tc_tiles tc_plain_dominoes(void)
{
    static const tc_point cells[2][2] = {{{{0, 0, 0}}, {{0, 1, 0}}}, {{{0, 0, 0}}, {{1, 0, 0}}}};
    static const tc_shape shapes[] = {{SHARED(cells[0]), {1, 2, 1}}, {SHARED(cells[1]), {2, 1, 1}}};
    static const tc_tile domino = {"domino", .area = 2, .shape_count = 2, .shapes = SHARED(shapes),
                                   .max_copies = TC_UNLIMITED};
    return (tc_tiles){1, SHARED(&domino)};
}

mpz_srcptr tc_weight_or_one(const tc_shape *shape)
{
    static const mp_limb_t limb = 1;
    static const mpz_t one = MPZ_ROINIT_N(SHARED(&limb), 1);
    return shape->weight ? shape->weight : one;
}
