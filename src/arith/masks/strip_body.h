/* The strip kernel, written once for every instruction set. The file that includes it defines
 * WIDTH, a `vector` of that many words, add_modulo(), and transpose() of WIDTH vectors. */
#ifndef TC_ARITH_MASKS_STRIP_BODY_H
#define TC_ARITH_MASKS_STRIP_BODY_H

#define UNROLLED _Pragma("GCC unroll 8")
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    PARTS = TC_LANES / WIDTH,
    TILE_VECTORS = TC_LANES * PARTS,
    TILES_AHEAD = 4,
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

SPECIALISED void prefetch_tile_ahead(const uint64_t *plane, const tc_strip_segment *segment,
                                     size_t tile)
{
    const size_t ahead = tile + TILES_AHEAD < segment->tiles ? tile + TILES_AHEAD : tile;
    UNROLLED
    for (size_t line = 0; line < TC_LANES; line++)
        __builtin_prefetch(plane + segment->start + ahead * segment->stride + line * TC_LANES);
}

/* Returns whether any entry is not 0. */
static bool load_rows(const tc_strip *strip, uint64_t *plane)
{
    uint64_t *const rows = strip->rows;
    vector any = {0};
    size_t row = 0;
    for (size_t s = 0; s < strip->segment_count; s++) {
        const tc_strip_segment segment = strip->segments[s];
        for (size_t t = 0; t < segment.tiles; t++, row += TC_LANES) {
            prefetch_tile_ahead(plane, &segment, t);
            const vector *tile = vectors_at(plane, segment.start + t * segment.stride);
            vector *copy = vectors_at(rows, tc_scratch_place(row));
            UNROLLED
            for (size_t i = 0; i < TILE_VECTORS; i++)
                any |= copy[i] = tile[i];
        }
    }
    return is_nonzero(any);
}

SPECIALISED void add_some_rows(uint64_t *rows, const tc_row_addition *additions, size_t count,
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

/* A walk over the tiles that will be loaded next. */
typedef struct lookahead {
    const uint64_t *plane;
    bool next_strip;
    const tc_strip_segment *segment, *end;
    size_t tile;
} lookahead;

SPECIALISED const uint64_t *next_tile(lookahead *ahead)
{
    const tc_strip_segment *segment = ahead->segment;
    const size_t start = ahead->next_strip ? segment->next_start : segment->start;
    const uint64_t *tile = ahead->plane + start + ahead->tile * segment->stride;
    if (ahead->tile + 1 < segment->tiles) {
        ahead->tile++;
    } else if (segment + 1 < ahead->end) {
        ahead->segment++;
        ahead->tile = 0;
    }
    return tile;
}

/* The additions leave main memory idle, so the next limb or strip is fetched between them. */
SPECIALISED void add_rows(const tc_strip *strip, size_t limb, bool modular)
{
    uint64_t *const rows = strip->rows;
    const vector modulus = (vector){0} + strip->modulus;
    const bool last = limb + 1 == strip->limbs;
    lookahead ahead = {strip->planes[last ? 0 : limb + 1], last, strip->segments,
                       strip->segments + strip->segment_count, 0};
    for (size_t l = 0; l < strip->list_count; l++) {
        const tc_row_additions list = strip->lists[l];
        size_t done = 0;
        while (list.count - done >= TC_LANES * ADDITIONS_PER_FETCH) {
            const uint64_t *tile = next_tile(&ahead);
            for (size_t line = 0; line < TC_LANES; line++, done += ADDITIONS_PER_FETCH) {
                __builtin_prefetch(tile + line * TC_LANES, 0, 2);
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

SPECIALISED vector store_tile(vector *tile, const vector *rows, vector *carries, unsigned limb_bits,
                              int mode)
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
            tile[(across * WIDTH + i) * PARTS + down] = square[i];
    }
    return any;
}

/* Returns whether it leaves a carry. */
SPECIALISED bool store_rows(const tc_strip *strip, uint64_t *plane, int mode)
{
    uint64_t *const rows = strip->rows, *const carries = strip->carries;
    const unsigned limb_bits = strip->limb_bits;
    vector any = {0};
    size_t row = 0;
    for (size_t s = 0; s < strip->segment_count; s++) {
        const tc_strip_segment segment = strip->segments[s];
        for (size_t t = 0; t < segment.tiles; t++, row += TC_LANES) {
            prefetch_tile_ahead(plane, &segment, t);
            any |= store_tile(vectors_at(plane, segment.start + t * segment.stride),
                              vectors_at(rows, tc_scratch_place(row)),
                              vectors_at(carries, row / 2 * TC_LANES), limb_bits, mode);
        }
    }
    return is_nonzero(any);
}

/* Zeros need no work, and they fill the first columns and most of a new limb. */
static inline bool run_strip(const tc_strip *strip)
{
    if (strip->modulus) {
        if (load_rows(strip, strip->planes[0])) {
            add_rows(strip, 0, true);
            store_rows(strip, strip->planes[0], READS_ROWS);
        }
        return false;
    }
    bool carry = false;
    for (size_t limb = 0; limb < strip->limbs; limb++) {
        uint64_t *plane = strip->planes[limb];
        const bool nonzero = load_rows(strip, plane);
        if (nonzero)
            add_rows(strip, limb, false);
        if (carry)
            carry = store_rows(strip, plane, READS_ROWS | READS_CARRIES | LEAVES_CARRIES);
        else if (nonzero)
            carry = store_rows(strip, plane, READS_ROWS | LEAVES_CARRIES);
    }
    if (carry)
        store_rows(strip, strip->planes[strip->limbs], READS_CARRIES);
    return carry;
}

#endif
