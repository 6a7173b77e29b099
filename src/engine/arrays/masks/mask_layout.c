/* Ranks the parts of masks, and places the blocks of a vector. */
#include "engine/arrays/masks/masks.h"

/* Rows of patches this long get an odd stride, so that a column of patches uses every cache set. */
enum { LONG_ROW = 32 };

static void rank_parts(tc_mask_layout *layout, unsigned side)
{
    uint32_t seen[TC_GRADES] = {0};
    for (uint64_t part = 0; part <= tc_low_bits(layout->shape.side[side]); part++)
        layout->rank[part] = seen[tc_mask_grade(&layout->shape, part)]++;
    for (int grade = 0; grade < TC_GRADES; grade++)
        layout->patches[side][grade] = (seen[grade] + TC_LANES - 1) / TC_LANES;
}

static int other_grade(const tc_mask_layout *layout, uint64_t shared, int grade)
{
    return layout->grade - tc_mask_grade(&layout->shape, shared) - grade;
}

static void place_blocks(tc_mask_layout *layout)
{
    tc_mask_block *block = layout->blocks;
    for (uint64_t shared = 0; shared <= tc_low_bits(layout->shape.shared); shared++)
        for (int grade = 0; grade < TC_GRADES; grade++) {
            const size_t across = tc_mask_patches(layout, 1, other_grade(layout, shared, grade));
            const size_t stride = (across < LONG_ROW ? across : across | 1) * TC_PATCH_WORDS;
            *block++ = (tc_mask_block){layout->words, {stride, TC_PATCH_WORDS}};
            layout->words += layout->patches[0][grade] * stride;
        }
}

tc_status tc_mask_layout_init(tc_mask_layout *layout, const tc_mask_shape *shape, int grade,
                              tc_budget *budget)
{
    const unsigned widest = shape->side[shape->side[1] > shape->side[0]];
    *layout =
        (tc_mask_layout){.shape = *shape,
                         .grade = grade,
                         .rank = tc_budget_alloc(budget, (size_t)1 << widest, sizeof(uint32_t)),
                         .blocks = tc_budget_alloc(budget, (size_t)TC_GRADES << shape->shared,
                                                   sizeof(tc_mask_block))};
    if (!layout->rank || !layout->blocks)
        return TC_LIMIT;
    /* A rank counts only smaller parts, so the two sides agree on it. */
    rank_parts(layout, 0);
    rank_parts(layout, 1);
    place_blocks(layout);
    return TC_OK;
}

const tc_mask_block *tc_mask_block_of(const tc_mask_layout *layout, uint64_t shared, unsigned side,
                                      int grade)
{
    const int other = other_grade(layout, shared, grade);
    if (!tc_mask_patches(layout, side, grade) || !tc_mask_patches(layout, !side, other))
        return NULL;
    return layout->blocks + shared * TC_GRADES + (side ? other : grade);
}
