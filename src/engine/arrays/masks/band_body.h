/* The band kernel, written once for every instruction set. The file that includes it defines
 * WIDTH, a `vector` of that many words, add_modulo(), and transpose() of WIDTH vectors. */
#ifndef TC_ENGINE_ARRAYS_MASKS_BAND_BODY_H
#define TC_ENGINE_ARRAYS_MASKS_BAND_BODY_H

#define UNROLLED _Pragma("GCC unroll 8")
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    PARTS = TC_LANES / WIDTH,
    PATCH_VECTORS = TC_LANES * PARTS,
    PATCHES_AHEAD = 4,
    ADDITIONS_PER_FETCH = 5
};

static inline vector *vectors_at(uint64_t *words, size_t place)
{
    return (vector *)(words + place);
}

static inline bool is_nonzero(vector x)
{
    uint64_t any = 0;
    for (int lane = 0; lane < WIDTH; lane++)
        any |= x[lane];
    return any != 0;
}

SPECIALISED void prefetch_patch_ahead(const uint64_t *plane, const tc_band_segment *segment,
                                      size_t patch)
{
    const size_t ahead = patch + PATCHES_AHEAD < segment->patches ? patch + PATCHES_AHEAD : patch;
    UNROLLED
    for (size_t line = 0; line < TC_LANES; line++)
        __builtin_prefetch(plane + segment->start + ahead * segment->stride + line * TC_LANES);
}

/* Returns whether any entry is not 0. */
static bool load_rows(const tc_band *band, uint64_t *plane)
{
    uint64_t *const rows = band->rows;
    vector any = {0};
    size_t row = 0;
    for (size_t s = 0; s < band->segment_count; s++) {
        const tc_band_segment segment = band->segments[s];
        for (size_t t = 0; t < segment.patches; t++, row += TC_LANES) {
            prefetch_patch_ahead(plane, &segment, t);
            const vector *patch = vectors_at(plane, segment.start + t * segment.stride);
            vector *copy = vectors_at(rows, tc_scratch_place(row));
            UNROLLED
            for (size_t i = 0; i < PATCH_VECTORS; i++)
                any |= copy[i] = patch[i];
        }
    }
    return is_nonzero(any);
}

SPECIALISED void add_some_rows(uint64_t *rows, const tc_band_addition *additions, size_t count,
                               vector modulus, bool modular)
{
    UNROLLED
    for (size_t a = 0; a < count; a++) {
        vector *to = vectors_at(rows, additions[a].to);
        const vector *from = vectors_at(rows, additions[a].from);
        UNROLLED
        for (size_t i = 0; i < PARTS; i++)
            to[i] = modular ? add_modulo(to[i], from[i], modulus) : to[i] + from[i];
    }
}

/* A walk over the patches that will be loaded next. */
typedef struct lookahead {
    const uint64_t *plane;
    bool next_band;
    const tc_band_segment *segment, *end;
    size_t patch;
} lookahead;

SPECIALISED const uint64_t *next_patch(lookahead *ahead)
{
    const tc_band_segment *segment = ahead->segment;
    const size_t start = ahead->next_band ? segment->next_start : segment->start;
    const uint64_t *patch = ahead->plane + start + ahead->patch * segment->stride;
    if (ahead->patch + 1 < segment->patches) {
        ahead->patch++;
    } else if (segment + 1 < ahead->end) {
        ahead->segment++;
        ahead->patch = 0;
    }
    return patch;
}

/* The additions leave main memory idle, so the next limb or band is fetched between them. */
SPECIALISED void add_rows(const tc_band *band, size_t limb, bool modular)
{
    uint64_t *const rows = band->rows;
    const vector modulus = (vector){0} + band->modulus;
    const bool last = limb + 1 == band->limbs;
    lookahead ahead = {band->planes[last ? 0 : limb + 1], last, band->segments,
                       band->segments + band->segment_count, 0};
    for (size_t l = 0; l < band->list_count; l++) {
        const tc_band_additions list = band->lists[l];
        size_t done = 0;
        while (list.count - done >= TC_LANES * ADDITIONS_PER_FETCH) {
            const uint64_t *patch = next_patch(&ahead);
            for (size_t line = 0; line < TC_LANES; line++, done += ADDITIONS_PER_FETCH) {
                __builtin_prefetch(patch + line * TC_LANES, 0, 2);
                add_some_rows(rows, list.items + done, ADDITIONS_PER_FETCH, modulus, modular);
            }
        }
        add_some_rows(rows, list.items + done, list.count - done, modulus, modular);
    }
}

/* What a store sums, and whether it splits off carries. */
enum { READS_ROWS = 1, READS_CARRIES = 2, LEAVES_CARRIES = 4 };

/* Two rows' carries share a vector, 32 bits each. Returns the carries that it leaves. */
SPECIALISED vector finish_pair(vector pair[2], const vector *rows, vector *carries,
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

SPECIALISED vector store_patch(vector *patch, const vector *rows, vector *carries,
                               unsigned limb_bits, int mode)
{
    vector any = {0};
    UNROLLED
    for (size_t corner = 0; corner < (size_t)PARTS * PARTS; corner++) {
        const size_t down = corner % PARTS, across = corner / PARTS;
        vector square[WIDTH];
        UNROLLED
        for (size_t i = 0; i < WIDTH; i += 2)
            any |= finish_pair(square + i, rows + (down * WIDTH + i) * PARTS + across,
                               carries + (corner * WIDTH + i) / 2, limb_bits, mode);
        transpose(square);
        UNROLLED
        for (size_t i = 0; i < WIDTH; i++)
            patch[(across * WIDTH + i) * PARTS + down] = square[i];
    }
    return any;
}

/* Returns whether it leaves a carry. */
SPECIALISED bool store_rows(const tc_band *band, uint64_t *plane, int mode)
{
    uint64_t *const rows = band->rows, *const carries = band->carries;
    const unsigned limb_bits = band->limb_bits;
    vector any = {0};
    size_t row = 0;
    for (size_t s = 0; s < band->segment_count; s++) {
        const tc_band_segment segment = band->segments[s];
        for (size_t t = 0; t < segment.patches; t++, row += TC_LANES) {
            prefetch_patch_ahead(plane, &segment, t);
            any |= store_patch(vectors_at(plane, segment.start + t * segment.stride),
                               vectors_at(rows, tc_scratch_place(row)),
                               vectors_at(carries, row / 2 * TC_LANES), limb_bits, mode);
        }
    }
    return is_nonzero(any);
}

/* Zeros need no work, and they fill the first columns and most of a new limb. */
static inline bool run_band(const tc_band *band)
{
    if (band->modulus) {
        if (load_rows(band, band->planes[0])) {
            add_rows(band, 0, true);
            store_rows(band, band->planes[0], READS_ROWS);
        }
        return false;
    }
    bool carry = false;
    for (size_t limb = 0; limb < band->limbs; limb++) {
        uint64_t *plane = band->planes[limb];
        const bool nonzero = load_rows(band, plane);
        if (nonzero)
            add_rows(band, limb, false);
        if (carry)
            carry = store_rows(band, plane, READS_ROWS | READS_CARRIES | LEAVES_CARRIES);
        else if (nonzero)
            carry = store_rows(band, plane, READS_ROWS | LEAVES_CARRIES);
    }
    if (carry)
        store_rows(band, band->planes[band->limbs], READS_CARRIES);
    return carry;
}

#endif
