/* The planes of a mask vector: their memory, and single entries. */
#include "engine/arrays/masks/masks.h"

enum { PAGE_WORDS = 512 };

tc_status tc_mask_vector_init(tc_mask_vector *vector, tc_mask_space *space, int grade)
{
    *vector = (tc_mask_vector){.space = space};
    return tc_mask_layout_init(&vector->layout, &space->shape, grade, &space->budget);
}

void tc_mask_vector_clear(tc_mask_vector *vector)
{
    tc_budget *budget = &vector->space->budget;
    for (size_t i = 0; i < vector->plane_count; i++)
        tc_budget_free(budget, vector->planes[i]);
    tc_budget_free(budget, vector->planes);
    tc_budget_free(budget, vector->scratch);
    tc_budget_free(budget, vector->layout.rank);
    tc_budget_free(budget, vector->layout.blocks);
    *vector = (tc_mask_vector){0};
}

tc_status tc_mask_vector_reserve_limb(tc_mask_vector *vector)
{
    if (vector->plane_count > vector->limbs)
        return TC_OK;
    tc_budget *budget = &vector->space->budget;
    uint64_t *plane = tc_budget_alloc(budget, vector->layout.words, sizeof *plane);
    if (!plane || !TC_BUDGET_RESERVE(budget, vector->planes, vector->limbs + 1))
        return TC_LIMIT;
    vector->planes[vector->plane_count++] = plane;
    return TC_OK;
}

/* A page that is read before it is written loses its huge page, so each is written first, by an
 * exchange: that keeps its contents without a read. */
static void touch_pages(uint64_t *words, size_t count, const tc_mask_space *space)
{
    (void)space; /* without OpenMP */
    TC_OMP(parallel for num_threads(tc_mask_threads(space, count)))
    for (size_t i = 0; i < count; i += PAGE_WORDS)
        words[i] = __atomic_exchange_n(words + i, 0, __ATOMIC_RELAXED);
}

tc_status tc_mask_vector_add_limb(tc_mask_vector *vector)
{
    TC_TRY(tc_mask_vector_reserve_limb(vector));
    uint64_t *plane = vector->planes[vector->limbs++];
    for (size_t start = 0; start < vector->layout.words; start += TC_MASK_TICK_WORDS) {
        const size_t left = vector->layout.words - start;
        touch_pages(plane + start, left < TC_MASK_TICK_WORDS ? left : TC_MASK_TICK_WORDS,
                    vector->space);
        TC_TRY(tc_mask_tick(vector->space, 0));
    }
    return TC_OK;
}

/* The mask has the vector's grade. */
static size_t place_of(const tc_mask_vector *vector, uint64_t mask)
{
    const tc_mask_layout *layout = &vector->layout;
    const tc_mask_shape *shape = &layout->shape;
    const uint64_t low = tc_mask_side(shape, 0, mask), high = tc_mask_side(shape, 1, mask);
    const tc_mask_block *block =
        tc_mask_block_of(layout, tc_mask_shared(shape, mask), 0, tc_mask_grade(shape, low));
    return block->start + tc_mask_offset(layout, block, 0, low, vector->side) +
           tc_mask_offset(layout, block, 1, high, vector->side);
}

tc_status tc_mask_vector_init_unit(tc_mask_vector *vector, tc_mask_space *space, uint64_t mask)
{
    TC_TRY(tc_mask_vector_init(vector, space, tc_mask_grade(&space->shape, mask)));
    TC_TRY(tc_mask_vector_add_limb(vector));
    vector->planes[0][place_of(vector, mask)] = space->modulus != 1;
    return TC_OK;
}

void tc_mask_vector_get(mpz_t entry, const tc_mask_vector *vector, uint64_t mask)
{
    mpz_set_ui(entry, 0);
    if (!vector->limbs || tc_mask_grade(&vector->layout.shape, mask) != vector->layout.grade)
        return;
    const size_t place = place_of(vector, mask), bits = vector->space->limb_bits;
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
