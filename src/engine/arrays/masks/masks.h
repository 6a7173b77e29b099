/* A vector of natural numbers, or of residues, indexed by bit masks and changed in place. */
#ifndef TC_ARRAYS_MASKS_H
#define TC_ARRAYS_MASKS_H

#include "base/budget.h"

/* ---- mask_layout.c: where each entry lies ----
 *
 * A mask has three parts, from the low end: side 0, a few shared bits, and side 1. The masks with
 * one shared part and one grade on each side form a block: a matrix indexed by the two sides,
 * padded with zeros and stored as 8 x 8 patches. Work on one side and the shared bits treats all
 * values of the other side alike, so those fill the vector lanes. */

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

tc_status tc_mask_layout_init(tc_mask_layout *layout, const tc_mask_shape *shape, int grade,
                              tc_budget *budget);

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

/* ---- band_*.c: the vector kernel of a pass ----
 *
 * A band is one line of patches along the side being worked on: it is
 * copied to scratch rows, added there, and written back with each patch transposed. */

/* Where a band's row lies in scratch, in words. The gaps keep rows that are a power of two apart
 * out of each other's cache sets. */
static inline size_t tc_scratch_place(size_t row)
{
    return (row + row / 64) * TC_LANES;
}

typedef struct tc_band_addition {
    uint32_t to, from; /* places in scratch */
} tc_band_addition;

typedef struct tc_band_additions {
    const tc_band_addition *items;
    size_t count;
} tc_band_additions;

/* The part of a band that lies in one block. */
typedef struct tc_band_segment {
    size_t start, stride, patches;
    size_t next_start; /* of the next band, if it lies in this block too */
} tc_band_segment;

enum { TC_MAX_PASS_PROGRAMS = 2, TC_MAX_SHARED_BITS = 6 };

typedef struct tc_band {
    uint64_t *const *planes; /* `limbs` of them; without a modulus, then a zeroed one */
    size_t limbs;
    unsigned limb_bits;
    uint64_t modulus; /* at most 2^63, or 0 for limbs */
    tc_band_segment segments[1 << TC_MAX_SHARED_BITS];
    size_t segment_count;
    tc_band_additions lists[TC_MAX_PASS_PROGRAMS];
    size_t list_count;
    uint64_t *rows, *carries; /* scratch */
} tc_band;

/* Each returns whether it carried into the plane past the limbs. */
bool tc_band_run_portable(const tc_band *band);
bool tc_band_run_avx2(const tc_band *band);
bool tc_band_run_avx512(const tc_band *band);

/* ---- mask_program.c: commuting moves on one side, compiled to additions of rows ---- */

/* Adds the entry of each mask that has `from` at `bits` to that of the mask with `bits` flipped.
 * It keeps the grade. */
typedef struct tc_mask_move {
    uint64_t bits, from;
} tc_mask_move;

/* One list for each grade of the side with the shared bits. It suits a layout of any grade. */
typedef struct tc_mask_program {
    tc_band_addition *additions;
    size_t start[TC_GRADES + 1];
} tc_mask_program;

/* The moves touch only `side` and the shared bits, and neighbours in the list should touch nearby
 * bits. It replaces what the program held; a zeroed program holds nothing. */
tc_status tc_mask_program_compile(tc_mask_program *program, const tc_mask_layout *layout,
                                  unsigned side, const tc_mask_move *moves, size_t count,
                                  tc_budget *budget);

/* ---- The vector: limb i of every entry lies in plane i ---- */

/* What the vectors of one job share. */
typedef struct tc_mask_space {
    tc_mask_shape shape;
    uint64_t modulus;   /* from 1 to 2^63, or 0 for exact entries */
    unsigned limb_bits; /* of exact entries: from 32 to 63 */
    tc_budget budget;   /* owns their memory; its meter is in words */
} tc_mask_space;

/* After a pass over so many words, or with 0 after other work that was long. */
static inline tc_status tc_mask_tick(tc_mask_space *space, double words)
{
    enum { CALL_WORK = 256 };
    return tc_meter_spend(&space->budget.meter, space->budget.run,
                          words > 0 ? (uint64_t)words + CALL_WORK : TC_WORK_PER_TICK, words);
}

typedef struct tc_mask_vector {
    tc_mask_space *space;
    tc_mask_layout layout;
    unsigned side; /* patches have their rows along it, so the next pass works on it */
    uint64_t **planes;
    size_t limbs, plane_count; /* a plane past the limbs is zero */
    uint64_t *scratch;
} tc_mask_vector;

/* Work of this many words goes between two ticks, and less than the second gets no team. */
enum { TC_MASK_TICK_WORDS = 1 << 21, TC_MASK_TEAM_WORDS = 1 << 17 };

static inline unsigned tc_mask_threads(const tc_mask_space *space, size_t words)
{
    return words < TC_MASK_TEAM_WORDS ? 1 : space->budget.run->machine.threads;
}

/* With no limbs yet, which reads as zero. */
tc_status tc_mask_vector_init(tc_mask_vector *vector, tc_mask_space *space, int grade);

/* 1 at `mask`, and 0 elsewhere. */
tc_status tc_mask_vector_init_unit(tc_mask_vector *vector, tc_mask_space *space, uint64_t mask);

/* Frees it before the budget does, to make room. */
void tc_mask_vector_clear(tc_mask_vector *vector);

/* Makes sure of a plane past the limbs. It takes no real memory until it is written. */
tc_status tc_mask_vector_reserve_limb(tc_mask_vector *vector);

/* Makes that plane the top limb. */
tc_status tc_mask_vector_add_limb(tc_mask_vector *vector);

void tc_mask_vector_get(mpz_t entry, const tc_mask_vector *vector, uint64_t mask);

/* Runs up to TC_MAX_PASS_PROGRAMS programs for vector->side, and turns to the other side. Without a
 * modulus they may together sum at most 2^(64 - limb_bits) old entries into a new one. */
tc_status tc_mask_vector_pass(tc_mask_vector *vector, const tc_mask_program *const *programs,
                              size_t count);

/* Keeps the masks that have `value` at `tested`, and flips their bits at `flipped`: either some of
 * the tested bits, or else every bit with none tested. */
typedef struct tc_mask_map {
    uint64_t tested, value, flipped;
} tc_mask_map;

/* Needs one more plane meanwhile. */
tc_status tc_mask_vector_map(tc_mask_vector *vector, const tc_mask_map *map);
tc_status tc_mask_vector_init_image(tc_mask_vector *image, const tc_mask_vector *vector,
                                    const tc_mask_map *map);

/* The two may be one vector; if not, `left` may be turned to its other side. The product is not
 * reduced. */
tc_status tc_mask_vector_dot(mpz_t product, tc_mask_vector *left, const tc_mask_vector *right);

#endif
