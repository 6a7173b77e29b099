/* A mask vector: where its entries lie, its planes, and the maps that relabel its masks. */
#include "engine/arrays/arrays.h"

/* Rows of patches this long get an odd stride, so that a column of patches uses every cache set. */
enum { LONG_ROW = 32 };

/* Threads take so many words of a new plane at a time, and so many rows of a map. */
enum { SHARE_WORDS = 1 << 18, SHARE_ROWS = 256, PAGE_WORDS = 512 };

tc_status tc_mask_vector_init(tc_mask_vector *vector, const tc_mask_format *format, int grade,
                              tc_budget *budget)
{
    *vector = (tc_mask_vector){format, budget, grade};
    const size_t parts = (size_t)1 << format->side[tc_mask_wider_side(format)];
    TC_TRY_RESERVE(budget, vector->rank, parts);
    TC_TRY_RESERVE(budget, vector->blocks, (size_t)TC_GRADES << format->shared);
    /* A rank counts only smaller parts, so the two sides agree on it. */
    for (unsigned side = 0; side < 2; side++) {
        uint32_t seen[TC_GRADES] = {0};
        for (uint64_t part = 0; part <= tc_low_bits(format->side[side]); part++)
            vector->rank[part] = seen[tc_mask_grade(format, part)]++;
        for (int own = 0; own < TC_GRADES; own++)
            vector->patches[side][own] = (seen[own] + TC_LANES - 1) / TC_LANES;
    }
    tc_mask_block *block = vector->blocks;
    for (uint64_t shared = 0; shared <= tc_low_bits(format->shared); shared++)
        for (int low = 0; low < TC_GRADES; low++) {
            const size_t across =
                tc_mask_patches(vector, 1, grade - tc_mask_grade(format, shared) - low);
            const size_t stride = (across < LONG_ROW ? across : across | 1) * TC_PATCH_WORDS;
            *block++ = (tc_mask_block){vector->words, {stride, TC_PATCH_WORDS}};
            vector->words += vector->patches[0][low] * stride;
        }
    return TC_OK;
}

tc_status tc_mask_vector_reserve_limb(tc_mask_vector *vector)
{
    TC_TRY_RESERVE(vector->budget, vector->planes, vector->limbs + 2);
    TC_TRY_RESERVE(vector->budget, vector->planes[vector->limbs], vector->words);
    return TC_OK;
}

/* A page that is read before it is written loses its huge page, so each is written first, by an
 * exchange: that keeps its contents without a read. */
static tc_status touch_top_limb(void *context, size_t share)
{
    const tc_mask_vector *vector = context;
    uint64_t *plane = vector->planes[vector->limbs - 1];
    for (size_t i = share * SHARE_WORDS; i < vector->words && i / SHARE_WORDS == share;
         i += PAGE_WORDS)
        plane[i] = __atomic_exchange_n(plane + i, 0, __ATOMIC_RELAXED);
    return TC_OK;
}

tc_status tc_mask_vector_add_limb(tc_mask_vector *vector)
{
    TC_TRY(tc_mask_vector_reserve_limb(vector));
    vector->limbs++;
    return tc_budget_share_ticking(vector->budget, vector->words / SHARE_WORDS + 1, vector->words,
                                   0, touch_top_limb, vector);
}

/* An entry's place is a sum: of this for side 0 with the shared bits, */
static size_t row_place(const tc_mask_vector *vector, uint64_t mask)
{
    const tc_mask_format *format = vector->format;
    const uint64_t part = tc_mask_side(format, 0, mask);
    const tc_mask_block *block =
        vector->blocks + tc_mask_shared(format, mask) * TC_GRADES + tc_mask_grade(format, part);
    const size_t rank = vector->rank[part];
    return block->start + rank / TC_LANES * block->stride[0] +
           rank % TC_LANES * (vector->side == 0 ? TC_LANES : 1);
}

/* and of this for side 1. */
static size_t column_place(const tc_mask_vector *vector, uint64_t mask)
{
    const size_t rank = vector->rank[tc_mask_side(vector->format, 1, mask)];
    return rank / TC_LANES * TC_PATCH_WORDS + rank % TC_LANES * (vector->side == 1 ? TC_LANES : 1);
}

size_t tc_mask_place(const tc_mask_vector *vector, uint64_t mask)
{
    return row_place(vector, mask) + column_place(vector, mask);
}

void tc_mask_vector_get(mpz_t entry, const tc_mask_vector *vector, uint64_t mask)
{
    mpz_set_ui(entry, 0);
    if (!vector->limbs || tc_mask_grade(vector->format, mask) != vector->grade)
        return;
    const size_t place = tc_mask_place(vector, mask), bits = vector->format->limb_bits;
    const mp_size_t size = (mp_size_t)((vector->limbs - 1) * bits / 64 + 2);
    mp_limb_t *digits = mpz_limbs_write(entry, size);
    mpn_zero(digits, size);
    for (size_t limb = 0; limb < vector->limbs; limb++) {
        const uint64_t value = vector->planes[limb][place];
        const size_t digit = limb * bits / 64, shift = limb * bits % 64;
        digits[digit] |= value << shift;
        digits[digit + 1] = value >> 1 >> (63 - shift);
    }
    mpz_limbs_finish(entry, size);
}

/* ---- Maps. They act on rows and columns apart, so the columns are listed once for all rows. ----
 */

typedef struct mapping {
    tc_mask_map map;
    tc_mask_vector source, *image;
    unsigned row_bits;
    struct {
        size_t to, from;
    } * columns[TC_GRADES]; /* that are kept, by their grade */
    size_t kept[TC_GRADES];
} mapping;

static tc_status list_columns(mapping *work)
{
    const tc_mask_vector *source = &work->source;
    const tc_mask_map map = work->map;
    for (uint64_t part = 0; part <= tc_low_bits(source->format->side[1]); part++) {
        const uint64_t mask = part << work->row_bits;
        const int grade = tc_mask_grade(source->format, part);
        if (((mask & map.tested) ^ map.value) >> work->row_bits)
            continue;
        TC_TRY_RESERVE(source->budget, work->columns[grade], work->kept[grade] + 1);
        work->columns[grade][work->kept[grade]].to = column_place(work->image, mask ^ map.flipped);
        work->columns[grade][work->kept[grade]++].from = column_place(source, mask);
    }
    return TC_OK;
}

/* Fills some rows of the image's top limb. */
static tc_status map_rows(void *context, size_t share)
{
    const mapping *work = context;
    const tc_mask_vector *source = &work->source, *image = work->image;
    const tc_mask_map map = work->map;
    const uint64_t last = tc_low_bits(work->row_bits);
    for (uint64_t row = share * SHARE_ROWS; row <= last && row / SHARE_ROWS == share; row++) {
        const int grade = source->grade - tc_mask_grade(source->format, row);
        if ((row & map.tested) != (map.value & last) || !tc_mask_patches(source, 1, grade))
            continue;
        uint64_t *to = image->planes[image->limbs - 1];
        const uint64_t *from = source->planes[image->limbs - 1] + row_place(source, row);
        const size_t place = row_place(image, row ^ map.flipped), count = work->kept[grade];
        for (size_t i = 0; i < count; i++)
            to[place + work->columns[grade][i].to] = from[work->columns[grade][i].from];
    }
    return TC_OK;
}

tc_status tc_mask_vector_map(tc_mask_vector *image, const tc_mask_vector *vector, tc_mask_map map)
{
    const tc_mask_format *format = vector->format;
    tc_budget *budget = vector->budget;
    mapping work = {map, *vector, image, format->side[0] + format->shared};
    const tc_mask_vector *source = &work.source;
    const int grade = map.tested ? source->grade + tc_mask_grade(format, map.value ^ map.flipped) -
                                       tc_mask_grade(format, map.value)
                                 : tc_mask_grade(format, map.flipped) - source->grade;
    const bool in_place = image == vector;
    TC_TRY(tc_mask_vector_init(image, format, grade, budget));
    image->side = source->side;
    TC_TRY(list_columns(&work));
    if (in_place) {
        image->scratch = source->scratch;
        tc_budget_free(budget, source->planes[source->limbs]);
    }
    for (size_t limb = 0; limb < source->limbs; limb++) {
        TC_TRY(tc_mask_vector_add_limb(image));
        TC_TRY(tc_budget_share_ticking(budget, tc_low_bits(work.row_bits) / SHARE_ROWS + 1,
                                       source->words, 0, map_rows, &work));
        if (in_place)
            tc_budget_free(budget, source->planes[limb]);
    }
    for (int own = 0; own < TC_GRADES; own++)
        tc_budget_free(budget, work.columns[own]);
    if (in_place) {
        tc_budget_free(budget, source->planes);
        tc_budget_free(budget, source->rank);
        tc_budget_free(budget, source->blocks);
    }
    return TC_OK;
}
