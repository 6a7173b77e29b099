/* The vector kernel of a pass. A strip is one line of tiles along the side being worked on: it is
 * copied to scratch rows, added there, and written back with each tile transposed. */
#ifndef TC_ARITH_MASKS_STRIP_H
#define TC_ARITH_MASKS_STRIP_H

#include "arith/masks/layout.h"

/* Where a strip's row lies in scratch, in words. The gaps keep rows that are a power of two apart
 * out of each other's cache sets. */
static inline size_t tc_scratch_place(size_t row)
{
    return (row + row / 64) * TC_LANES;
}

typedef struct tc_row_addition {
    uint32_t to, from; /* places in scratch */
} tc_row_addition;

typedef struct tc_row_additions {
    const tc_row_addition *items;
    size_t count;
} tc_row_additions;

/* The part of a strip that lies in one block. */
typedef struct tc_strip_segment {
    size_t start, stride, tiles;
    size_t next_start; /* of the next strip, if it lies in this block too */
} tc_strip_segment;

enum { TC_MAX_PASS_PROGRAMS = 2, TC_MAX_SHARED_BITS = 6 };

typedef struct tc_strip {
    uint64_t *const *planes; /* `limbs` of them; without a modulus, then a zeroed one */
    size_t limbs;
    unsigned limb_bits;
    uint64_t modulus; /* at most 2^63, or 0 for limbs */
    tc_strip_segment segments[1 << TC_MAX_SHARED_BITS];
    size_t segment_count;
    tc_row_additions lists[TC_MAX_PASS_PROGRAMS];
    size_t list_count;
    uint64_t *rows, *carries; /* scratch */
} tc_strip;

/* Each returns whether it carried into the plane past the limbs. */
bool tc_strip_run_portable(const tc_strip *strip);
bool tc_strip_run_avx2(const tc_strip *strip);
bool tc_strip_run_avx512(const tc_strip *strip);

#endif
