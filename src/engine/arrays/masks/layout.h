/* Where a vector indexed by bit masks keeps each entry.
 *
 * A mask has three parts, from the low end: side 0, a few shared bits, and side 1. The masks with
 * one shared part and one grade on each side form a block: a matrix indexed by the two sides,
 * padded with zeros and stored as 8 x 8 patches. Work on one side and the shared bits treats all
 * values of the other side alike, so those fill the vector lanes. */
#ifndef TC_ENGINE_ARRAYS_MASKS_LAYOUT_H
#define TC_ENGINE_ARRAYS_MASKS_LAYOUT_H

#include "base/error.h"

enum {
    TC_LANES = 8,
    TC_PATCH_WORDS = TC_LANES * TC_LANES,
    TC_MAX_PASS_BITS = 24, /* a side with the shared bits */
    TC_GRADES = TC_MAX_PASS_BITS + 1
};

typedef struct tc_mask_shape {
    unsigned side[2], shared;
    bool graded; /* a mask's grade is its popcount, and a vector holds one grade; else it is 0 */
} tc_mask_shape;

typedef struct tc_mask_block {
    size_t start, stride[2]; /* in words: to the first patch, and to the next along each side */
} tc_mask_block;

typedef struct tc_mask_layout {
    tc_mask_shape shape;
    int grade; /* of every mask; no mask need have it */
    size_t words;
    size_t patches[2][TC_GRADES]; /* along each side, by that side's grade */
    uint32_t *rank;               /* of a side's part, among the parts of its grade */
    tc_mask_block *blocks;
} tc_mask_layout;

static inline uint64_t tc_low_bits(unsigned count)
{
    return ((uint64_t)1 << count) - 1;
}

static inline int tc_mask_grade(const tc_mask_shape *shape, uint64_t mask)
{
    return shape->graded ? __builtin_popcountll(mask) : 0;
}

static inline uint64_t tc_mask_side(const tc_mask_shape *shape, unsigned side, uint64_t mask)
{
    return side ? mask >> (shape->side[0] + shape->shared) : mask & tc_low_bits(shape->side[0]);
}

static inline uint64_t tc_mask_shared(const tc_mask_shape *shape, uint64_t mask)
{
    return mask >> shape->side[0] & tc_low_bits(shape->shared);
}

static inline size_t tc_mask_patches(const tc_mask_layout *layout, unsigned side, int grade)
{
    return grade >= 0 && grade < TC_GRADES ? layout->patches[side][grade] : 0;
}

/* Clearing is safe on a zeroed or already cleared layout. */
tc_status tc_mask_layout_init(tc_mask_layout *layout, const tc_mask_shape *shape, int grade,
                              tc_error *error);
void tc_mask_layout_clear(tc_mask_layout *layout);

/* The block with this shared part and this grade on one side; NULL if it has no masks. */
const tc_mask_block *tc_mask_block_of(const tc_mask_layout *layout, uint64_t shared, unsigned side,
                                      int grade);

/* What one side's part adds to an entry's place, when patches have their rows along `row_side`. */
static inline size_t tc_mask_offset(const tc_mask_layout *layout, const tc_mask_block *block,
                                    unsigned side, uint64_t part, unsigned row_side)
{
    const size_t rank = layout->rank[part];
    return rank / TC_LANES * block->stride[side] +
           rank % TC_LANES * (side == row_side ? TC_LANES : 1);
}

#endif
