/* The band kernel, written once for every instruction set. The file that includes it has defined
 * KERNEL and WIDTH, the words in a vector, and goes on to define interleave(). */
#include "engine/arrays/arrays.h"

typedef uint64_t vector __attribute__((vector_size(8 * WIDTH)));

/* For gap = 1, 2, ... in turn, on all the rows of a square that are so far apart, it transposes. */
TC_EXPANDED void interleave(vector *first, vector *second, size_t gap);

enum { PARTS = TC_LANES / WIDTH, PATCH_VECTORS = TC_LANES * PARTS, ADDITIONS_PER_FETCH = 5 };

TC_EXPANDED vector *vectors_at(uint64_t *words, size_t place)
{
    return (vector *)(words + place);
}

TC_EXPANDED bool is_nonzero(vector x)
{
    uint64_t any = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        any |= x[lane];
    return any != 0;
}

/* A patch of the band, while a later one is fetched. */
TC_EXPANDED vector *patch_at(uint64_t *plane, const uint64_t *patches, size_t patch)
{
    TC_UNROLLED
    for (size_t line = 0; line < TC_LANES; line++)
        __builtin_prefetch(plane + patches[patch + TC_PATCHES_AHEAD] + line * TC_LANES);
    return vectors_at(plane, patches[patch]);
}

/* Returns whether any entry is not 0. */
static bool load_rows(tc_band band, uint64_t *plane)
{
    vector any = {0};
    for (size_t p = 0; p < band.count; p++) {
        const vector *patch = patch_at(plane, band.patches, p);
        vector *copy = vectors_at(band.rows, tc_scratch_place(p * TC_LANES));
        TC_UNROLLED
        for (size_t i = 0; i < PATCH_VECTORS; i++)
            any |= copy[i] = patch[i];
    }
    return is_nonzero(any);
}

TC_EXPANDED void add_row(uint64_t *rows, tc_row_addition addition, vector modulus, bool modular)
{
    vector *to = vectors_at(rows, addition.to);
    TC_UNROLLED
    for (size_t i = 0; i < PARTS; i++) {
        /* The modulus is at most 2^63, so the top bit of the excess is its sign. */
        const vector sum = to[i] + vectors_at(rows, addition.from)[i], excess = sum - modulus;
        to[i] = modular ? excess + (modulus & -(excess >> 63)) : sum;
    }
}

/* The additions leave main memory idle, so the next limb or band is fetched between them. */
TC_EXPANDED void add_rows(tc_band band, size_t limb, bool modular)
{
    const vector modulus = (vector){0} + band.vector->format->modulus;
    const bool last = limb + 1 == band.vector->limbs;
    const uint64_t *next = band.vector->planes[last ? 0 : limb + 1],
                   *patch = band.patches + (last ? band.count : 0),
                   *patches_end = patch + band.count;
    for (; *band.programs; band.programs++) {
        const tc_mask_program *program = *band.programs;
        const tc_row_addition *at = program->additions + program->start[band.grade],
                              *end = program->additions + program->start[band.grade + 1];
        for (; patch < patches_end && end - at >= TC_LANES * ADDITIONS_PER_FETCH; patch++)
            for (size_t line = 0, place = *patch; line < TC_LANES; line++) {
                __builtin_prefetch(next + place + line * TC_LANES, 0, 2);
                TC_UNROLLED
                for (size_t i = 0; i < ADDITIONS_PER_FETCH; i++)
                    add_row(band.rows, *at++, modulus, modular);
            }
        TC_UNROLLED
        while (at < end)
            add_row(band.rows, *at++, modulus, modular);
    }
}

/* What a store sums, and whether it splits off carries. */
enum { READS_ROWS = 1, READS_CARRIES = 2, LEAVES_CARRIES = 4 };

/* Two rows' carries share a vector, 32 bits each. Returns the carries that it leaves. */
TC_EXPANDED vector finish_pair(vector pair[2], const vector *rows, vector *carries,
                               unsigned limb_bits, int mode)
{
    const vector zero = {0}, carried = mode & READS_CARRIES ? *carries : zero;
    pair[0] = (mode & READS_ROWS ? rows[0] : zero) + (carried & UINT32_MAX);
    pair[1] = (mode & READS_ROWS ? rows[PARTS] : zero) + (carried >> 32);
    if (!(mode & LEAVES_CARRIES))
        return zero;
    *carries = pair[0] >> limb_bits | pair[1] >> limb_bits << 32;
    pair[0] &= tc_low_bits(limb_bits);
    pair[1] &= tc_low_bits(limb_bits);
    return *carries;
}

TC_EXPANDED vector store_patch(vector *patch, const vector *rows, vector *carries,
                               unsigned limb_bits, int mode)
{
    vector any = {0};
    TC_UNROLLED
    for (size_t corner = 0; corner < (size_t)PARTS * PARTS; corner++) {
        const size_t down = corner % PARTS, across = corner / PARTS;
        vector square[WIDTH];
        TC_UNROLLED
        for (size_t i = 0; i < WIDTH; i += 2)
            any |= finish_pair(square + i, rows + (down * WIDTH + i) * PARTS + across,
                               carries + (corner * WIDTH + i) / 2, limb_bits, mode);
        TC_UNROLLED
        for (size_t gap = 1; gap < WIDTH; gap *= 2) {
            TC_UNROLLED
            for (size_t i = 0; i < WIDTH; i++)
                if (!(i & gap))
                    interleave(square + i, square + i + gap, gap);
        }
        TC_UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
            patch[(across * WIDTH + i) * PARTS + down] = square[i];
    }
    return any;
}

/* Returns whether it leaves a carry. */
TC_EXPANDED bool store_rows(tc_band band, uint64_t *plane, int mode)
{
    const unsigned limb_bits = band.vector->format->limb_bits;
    vector any = {0};
    for (size_t p = 0; p < band.count; p++)
        any |= store_patch(patch_at(plane, band.patches, p),
                           vectors_at(band.rows, tc_scratch_place(p * TC_LANES)),
                           vectors_at(band.carries, p * TC_PATCH_WORDS / 2), limb_bits, mode);
    return is_nonzero(any);
}

/* Zeros need no work, and they fill the first columns and most of a new limb. */
bool KERNEL(const tc_band *band)
{
    uint64_t *const *planes = band->vector->planes;
    if (band->vector->format->modulus) {
        if (load_rows(*band, planes[0])) {
            add_rows(*band, 0, true);
            store_rows(*band, planes[0], READS_ROWS);
        }
        return false;
    }
    bool carry = false;
    for (size_t limb = 0; limb < band->vector->limbs; limb++) {
        const bool nonzero = load_rows(*band, planes[limb]);
        if (nonzero)
            add_rows(*band, limb, false);
        if (carry)
            carry = store_rows(*band, planes[limb], READS_ROWS | READS_CARRIES | LEAVES_CARRIES);
        else if (nonzero)
            carry = store_rows(*band, planes[limb], READS_ROWS | LEAVES_CARRIES);
    }
    if (carry)
        store_rows(*band, planes[band->vector->limbs], READS_CARRIES);
    return carry;
}
