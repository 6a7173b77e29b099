/* The vector kernel of a pass. A band is one line of patches along the side being worked on: it is
 * copied to scratch rows, added there, and written back with each patch transposed. */
#ifndef TC_ENGINE_ARRAYS_MASKS_BAND_H
#define TC_ENGINE_ARRAYS_MASKS_BAND_H

#include "engine/arrays/masks/layout.h"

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

#endif
