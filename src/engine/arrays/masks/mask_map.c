/* Filters and relabels the masks of a vector, which may change its grade and so its layout. */
#include "engine/arrays/masks/masks.h"

typedef struct transfer {
    size_t to, from;
} transfer;

/* A map acts on the two sides of a block apart, so two short lists describe the whole block. */
typedef struct mapping {
    const tc_mask_vector *source;
    const tc_mask_map *map;
    tc_mask_vector *image;
    transfer *lists[2];
    size_t lengths[2];
} mapping;

/* What a map, or its part on one side, makes of a grade. */
static int mapped_grade(const tc_mask_shape *shape, int grade, uint64_t tested, uint64_t value,
                        uint64_t flipped)
{
    if (flipped & ~tested)
        return tc_mask_grade(shape, flipped) - grade;
    return grade + tc_mask_grade(shape, value ^ flipped) - tc_mask_grade(shape, value);
}

static void list_side(mapping *m, unsigned side, int grade, const tc_mask_block *to,
                      const tc_mask_block *from)
{
    const tc_mask_layout *source = &m->source->layout;
    const tc_mask_shape *shape = &source->shape;
    const uint64_t tested = tc_mask_side(shape, side, m->map->tested);
    const uint64_t value = tc_mask_side(shape, side, m->map->value);
    const uint64_t flipped = tc_mask_side(shape, side, m->map->flipped);
    m->lengths[side] = 0;
    for (uint64_t part = 0; part <= tc_low_bits(shape->side[side]); part++)
        if ((part & tested) == value && tc_mask_grade(shape, part) == grade)
            m->lists[side][m->lengths[side]++] = (transfer){
                tc_mask_offset(&m->image->layout, to, side, part ^ flipped, m->image->side),
                tc_mask_offset(source, from, side, part, m->source->side)};
}

static void copy_entries(const mapping *m, uint64_t *to, const uint64_t *from)
{
    const transfer *rows = m->lists[0], *columns = m->lists[1];
    const size_t height = m->lengths[0], width = m->lengths[1];
    TC_OMP(parallel for num_threads(tc_mask_threads(m->image->space, height * width)))
    for (size_t i = 0; i < height; i++) {
        const transfer row = rows[i];
        for (size_t j = 0; j < width; j++)
            to[row.to + columns[j].to] = from[row.from + columns[j].from];
    }
}

static tc_status map_block(mapping *m, size_t limb, uint64_t shared, int grade)
{
    const tc_mask_layout *source = &m->source->layout;
    const tc_mask_shape *shape = &source->shape;
    const tc_mask_map *map = m->map;
    const tc_mask_block *from = tc_mask_block_of(source, shared, 0, grade);
    const tc_mask_block *to = tc_mask_block_of(
        &m->image->layout, shared ^ tc_mask_shared(shape, map->flipped), 0,
        mapped_grade(shape, grade, tc_mask_side(shape, 0, map->tested),
                     tc_mask_side(shape, 0, map->value), tc_mask_side(shape, 0, map->flipped)));
    if (!from || !to)
        return TC_OK;
    list_side(m, 0, grade, to, from);
    list_side(m, 1, source->grade - tc_mask_grade(shape, shared) - grade, to, from);
    copy_entries(m, m->image->planes[limb] + to->start, m->source->planes[limb] + from->start);
    return tc_mask_tick(m->image->space, 0);
}

static tc_status map_limb(mapping *m, size_t limb)
{
    const tc_mask_shape *shape = &m->source->layout.shape;
    const int most_grade = tc_mask_grade(shape, tc_low_bits(shape->side[0]));
    TC_TRY(tc_mask_vector_add_limb(m->image));
    for (uint64_t shared = 0; shared <= tc_low_bits(shape->shared); shared++)
        if ((shared & tc_mask_shared(shape, m->map->tested)) ==
            tc_mask_shared(shape, m->map->value))
            for (int grade = 0; grade <= most_grade; grade++)
                TC_TRY(map_block(m, limb, shared, grade));
    return TC_OK;
}

/* `spent` is NULL, or the source itself, whose planes then go as soon as they are read. */
static tc_status map_vector(tc_mask_vector *image, const tc_mask_vector *source,
                            const tc_mask_map *map, tc_mask_vector *spent)
{
    tc_mask_space *space = source->space;
    const tc_mask_shape *shape = &space->shape;
    TC_TRY(tc_mask_vector_init(
        image, space,
        mapped_grade(shape, source->layout.grade, map->tested, map->value, map->flipped)));
    image->side = source->side;
    mapping m = {source, map, image, {NULL, NULL}, {0, 0}};
    for (unsigned side = 0; side < 2; side++)
        m.lists[side] =
            tc_budget_alloc(&space->budget, (size_t)1 << shape->side[side], sizeof(transfer));
    if (!m.lists[0] || !m.lists[1])
        return TC_LIMIT;
    for (size_t limb = 0; limb < source->limbs; limb++) {
        TC_TRY(map_limb(&m, limb));
        if (spent) {
            tc_budget_free(&space->budget, spent->planes[limb]);
            spent->planes[limb] = NULL;
        }
    }
    tc_budget_free(&space->budget, m.lists[0]);
    tc_budget_free(&space->budget, m.lists[1]);
    return TC_OK;
}

tc_status tc_mask_vector_init_image(tc_mask_vector *image, const tc_mask_vector *vector,
                                    const tc_mask_map *map)
{
    return map_vector(image, vector, map, NULL);
}

tc_status tc_mask_vector_map(tc_mask_vector *vector, const tc_mask_map *map)
{
    if (vector->plane_count > vector->limbs)
        tc_budget_free(&vector->space->budget, vector->planes[--vector->plane_count]);
    tc_mask_vector image;
    const tc_status status = map_vector(&image, vector, map, vector);
    tc_mask_vector_clear(vector);
    *vector = image;
    return status;
}
