/* The leaf kernel, written once for every kind of word and every instruction set. The file that
 * includes it has defined KERNEL, VECTOR_BYTES and WINDOW_BYTES, and goes on to define the three
 * functions that are declared here. Offsets and sizes are in bytes. */
#include <math.h>
#include <string.h>

#include "arith/modular.h"
#include "engine/indexed/sweep/sweep.h"

/* The kind of word is a constant wherever these are expanded. */
#define EXPANDED static inline __attribute__((always_inline))

__extension__ typedef unsigned __int128 wide;
typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t signed_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vector32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vector16 __attribute__((vector_size(VECTOR_BYTES)));

/* The words that a gather picks from its window, with 0 in its other lanes. */
EXPANDED vector pick(const char *window, const uint8_t *picks, tc_word_kind kind);

/* Takes the modulus off each word that is not below it. None is as much as twice the modulus. */
EXPANDED vector reduce(vector sum, vector modulus, tc_word_kind kind);

/* Stores fewer bytes than a vector has. */
EXPANDED void store_part(char *bytes, vector v, size_t count);

enum { MOST_DIRECT = 3, PREFETCH_BYTES = 3072 };

EXPANDED vector load(const char *bytes)
{
    vector v;
    memcpy(&v, bytes, sizeof v);
    return v;
}

EXPANDED void store(char *bytes, vector v)
{
    memcpy(bytes, &v, sizeof v);
}

/* The same value in every word. */
EXPANDED vector spread(uint64_t value, tc_word_kind kind)
{
    const uint64_t ones = kind == TC_RESIDUES_16   ? 0x0001000100010001U
                          : kind == TC_RESIDUES_32 ? 0x0000000100000001U
                                                   : 1;
    return (vector){0} + value * ones;
}

/* Adds the floats in the high halves of the lanes, and rounds up to that length. The sum of floats
 * is off by less than a unit in its last place, and is exact if a term is 0. */
EXPANDED vector32 add_ceilings(vector32 a, vector32 b)
{
    typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
    const floats x = (floats)(a & 0xffff0000U), y = (floats)(b & 0xffff0000U), sum = x + y;
    const vector32 inexact = (vector32)((x != 0) & (y != 0) & (sum < INFINITY));
    return (vector32)sum + (inexact & 0x10000);
}

EXPANDED vector add(vector a, vector b, vector modulus, tc_word_kind kind)
{
    if (kind == TC_CEILINGS)
        return (vector)((add_ceilings((vector32)a, (vector32)b) & 0xffff0000U) |
                        add_ceilings((vector32)a << 16, (vector32)b << 16) >> 16);
    const vector sum = kind == TC_RESIDUES_16   ? (vector)((vector16)a + (vector16)b)
                       : kind == TC_RESIDUES_32 ? (vector)((vector32)a + (vector32)b)
                                                : a + b;
    return kind == TC_LIMBS ? sum : reduce(sum, modulus, kind);
}

/* Shoup's product. With words of w bits and quotient = floor(factor * 2^w / modulus), the high half
 * of a word times the quotient is the whole part of word * factor / modulus, or one less. */
EXPANDED vector multiply(vector v, uint64_t factor, uint64_t quotient, vector modulus,
                         tc_word_kind kind)
{
    if (kind == TC_LIMBS)
        return v * factor;
    if (kind == TC_RESIDUES_16) {
        const vector32 pairs = (vector32)v, by = (vector32){0} + (uint32_t)quotient;
        const vector32 high = (pairs & 0xffff) * by >> 16 | ((pairs >> 16) * by & 0xffff0000U);
        v = (vector)((vector16)v * (uint16_t)factor - (vector16)high * (vector16)modulus);
    } else if (kind == TC_RESIDUES_32) {
        const vector by = (vector){0} + (uint32_t)quotient;
        const vector high = (v & UINT32_MAX) * by >> 32 | (v >> 32) * by >> 32 << 32;
        v = (vector)((vector32)v * (uint32_t)factor - (vector32)high * (vector32)modulus);
    } else {
        for (size_t i = 0; i < VECTOR_BYTES / 8; i++)
            v[i] = v[i] * factor - (uint64_t)((wide)v[i] * quotient >> 64) * modulus[0];
    }
    return reduce(v, modulus, kind);
}

/* ---- Reading the sources ---- */

/* One plane of an inflow's source, as a list of terms: vectors to be added at some offset. */
typedef struct source {
    const tc_vector *vector;
    size_t plane;
    uint64_t rank, size;
    const char *words;   /* NULL if it lies astride pages */
    const char *gathers; /* NULL if it is whole */
    size_t terms;
} source;

EXPANDED source open_source(const tc_leaf *leaf, const tc_inflow *in, size_t plane,
                            tc_word_kind kind)
{
    const tc_link *link = &leaf->links->links[in->link];
    const size_t lanes = VECTOR_BYTES / tc_word_bytes(kind);
    const uint64_t size = link->whole ? leaf->size : link->source_size;
    const bool astride = tc_within_page(leaf->read, in->rank, size) < size;
    return (source){leaf->read,
                    plane,
                    in->rank,
                    size,
                    astride ? NULL : tc_vector_at(leaf->read, plane, in->rank),
                    link->gathers,
                    link->whole ? (size + lanes - 1) / lanes : link->gather_count};
}

/* A window that lies astride two pages is copied. */
EXPANDED const char *window_at(const source *from, uint64_t start, char *copy, tc_word_kind kind)
{
    if (from->words)
        return from->words + start * tc_word_bytes(kind);
    const uint64_t rank = from->rank + start, most = WINDOW_BYTES / tc_word_bytes(kind),
                   count = from->size - start < most ? from->size - start : most;
    if (tc_within_page(from->vector, rank, count) == count)
        return tc_vector_at(from->vector, from->plane, rank);
    memset(copy, 0, WINDOW_BYTES);
    tc_vector_read(copy, from->vector, from->plane, rank, count);
    return copy;
}

EXPANDED vector read_term(size_t *offset, const source *from, size_t term, tc_word_kind kind)
{
    const size_t word = tc_word_bytes(kind), lanes = VECTOR_BYTES / word;
    char copy[WINDOW_BYTES];
    if (!from->gathers) {
        *offset = term * VECTOR_BYTES;
        return load(window_at(from, term * lanes, copy, kind));
    }
    const tc_gather *gather = (const void *)(from->gathers + term * tc_gather_bytes(lanes));
    *offset = gather->target * word;
    return pick(window_at(from, gather->source, copy, kind), gather->picks,
                kind == TC_CEILINGS ? TC_RESIDUES_16 : kind);
}

/* Where a processor does not speculate past stores, a load waits for the addresses of all before
 * it. So several gathers are read before any is added. */
EXPANDED void add_gathers(char *sums, source from, vector modulus, tc_word_kind kind)
{
    for (size_t term = 0; term < from.terms; term += TC_GATHERS_ABREAST) {
        size_t at[TC_GATHERS_ABREAST];
        vector words[TC_GATHERS_ABREAST];
#pragma GCC unroll 8
        for (size_t i = 0; i < TC_GATHERS_ABREAST; i++)
            words[i] = read_term(&at[i], &from, term + i, kind);
#pragma GCC unroll 8
        for (size_t i = 0; i < TC_GATHERS_ABREAST; i++)
            store(sums + at[i], add(load(sums + at[i]), words[i], modulus, kind));
    }
}

EXPANDED void add_source(char *sums, source from, vector modulus, tc_word_kind kind)
{
    if (from.words && from.gathers) {
        add_gathers(sums, from, modulus, kind);
        return;
    }
    for (size_t term = 0, at; term < from.terms; term++) {
        const vector words = read_term(&at, &from, term, kind);
        store(sums + at, add(load(sums + at), words, modulus, kind));
    }
}

/* ---- Extremes. A stored score is positive, so a lane that picks nothing has none. ---- */

EXPANDED vector read_offer(size_t *offset, const tc_leaf *leaf, const tc_inflow *in,
                           const source *scores, size_t term)
{
    const vector before = read_term(offset, scores, term, TC_LIMBS);
    const int64_t score = leaf->effects[in->effect].score * leaf->score_scale;
    return (before + (uint64_t)score) & (vector)(before != 0);
}

static void find_best(const tc_leaf *leaf)
{
    char *best = leaf->room->best;
    for (size_t at = 0; at < leaf->size * 8; at += VECTOR_BYTES)
        store(best + at, (vector){0});
    for (const tc_inflow *in = leaf->inflows; in < leaf->inflows + leaf->count; in++) {
        const source scores = open_source(leaf, in, 0, TC_LIMBS);
        for (size_t term = 0, at; term < scores.terms; term++) {
            const vector offer = read_offer(&at, leaf, in, &scores, term), old = load(best + at);
            const vector wins = (vector)((signed_vector)offer > (signed_vector)old);
            store(best + at, (offer & wins) | (old & ~wins));
        }
    }
    tc_vector_write(leaf->written, 0, leaf->rank, best, leaf->size);
}

EXPANDED void add_where_best(char *sums, const tc_leaf *leaf, const tc_inflow *in, source from,
                             vector modulus, tc_word_kind kind)
{
    const source scores = open_source(leaf, in, 0, TC_LIMBS);
    for (size_t term = 0, at; term < from.terms; term++) {
        const vector offer = read_offer(&at, leaf, in, &scores, term);
        const vector wins = (vector)(offer == load(leaf->room->best + at));
        const vector words = read_term(&at, &from, term, kind) & wins;
        store(sums + at, add(load(sums + at), words, modulus, kind));
    }
}

/* ---- Adding up a leaf ---- */

/* Adds the room's `part`, times a weight and a score. */
EXPANDED void add_multiple(char *sums, const tc_leaf *leaf, int64_t weight, int64_t score,
                           tc_word_kind kind)
{
    const uint64_t m = leaf->read->format.modulus;
    uint64_t factor = (uint64_t)weight * (uint64_t)score, quotient = 0;
    if (kind != TC_LIMBS) {
        if (score != 1)
            factor = tc_mul_mod((uint64_t)weight, (uint64_t)(score % (int64_t)m) + m, m);
        quotient = (uint64_t)(((wide)factor << 8 * tc_word_bytes(kind)) / m);
    }
    const vector modulus = spread(m, kind);
    for (size_t at = 0, end = leaf->size * tc_word_bytes(kind); at < end; at += VECTOR_BYTES) {
        vector words = load(leaf->room->part + at);
        if (factor != 1)
            words = multiply(words, factor, quotient, modulus, kind);
        store(sums + at, add(load(sums + at), words, modulus, kind));
    }
}

/* One limb of the count, or of the total. The sources of one effect are added before they are
 * multiplied. A count also adds its score times itself to the total. */
EXPANDED void add_limb(const tc_leaf *leaf, size_t limb, bool of_total, tc_word_kind kind)
{
    const tc_number_format *format = &leaf->read->format;
    const vector modulus = spread(format->modulus, kind);
    tc_leaf_room *room = leaf->room;
    for (const tc_inflow *in = leaf->inflows, *end = in + leaf->count; in < end; in++) {
        if (in->is_direct)
            continue;
        const tc_effect *effect = &leaf->effects[in->effect];
        const bool scored = format->total && !of_total && effect->score,
                   apart = kind != TC_CEILINGS && (scored || effect->weight != 1);
        char *sums = apart ? room->part : room->sums[of_total];
        const source from = open_source(leaf, in, tc_format_plane(format, limb, of_total), kind);
        if (tc_word_bytes(kind) == 8 && format->best)
            add_where_best(sums, leaf, in, from, modulus, kind);
        else
            add_source(sums, from, modulus, kind);
        if (!apart || (in + 1 < end && in[1].effect == in->effect))
            continue;
        add_multiple(room->sums[of_total], leaf, effect->weight, 1, kind);
        if (scored)
            add_multiple(room->sums[1], leaf, effect->weight, effect->score, kind);
        for (size_t at = 0; at < leaf->size * tc_word_bytes(kind); at += VECTOR_BYTES)
            store(room->part + at, (vector){0});
    }
}

/* Whole sources that need no product are added as the leaf is written, with no pass of their own.
 */
typedef struct direct_sources {
    uint64_t ranks[MOST_DIRECT];
    size_t count;
    bool is_all;
} direct_sources;

/* Writes a limb from the direct sources and, unless they are all, from the sums, which it leaves at
 * zero. Returns the lengths of a top limb. */
EXPANDED vector write_limb(const tc_leaf *leaf, direct_sources direct, size_t limb, bool of_total,
                           bool lowest, bool highest, tc_word_kind kind)
{
    const tc_number_format *format = &leaf->read->format;
    const unsigned radix = format->radix;
    const uint64_t sign = (uint64_t)1 << 63, low_bits = ((uint64_t)1 << radix) - 1;
    const size_t plane = tc_format_plane(format, limb, of_total),
                 bytes = leaf->size * tc_word_bytes(kind);
    const vector modulus = spread(format->modulus, kind);
    const bool astride = tc_within_page(leaf->written, leaf->rank, leaf->size) < leaf->size;
    char *sums = leaf->room->sums[of_total], *carries = leaf->room->carries[of_total],
         *target = astride ? leaf->room->astride : tc_vector_at(leaf->written, plane, leaf->rank);
    const char *terms[MOST_DIRECT];
    for (size_t k = 0; k < direct.count; k++)
        terms[k] = tc_vector_at(leaf->read, plane, direct.ranks[k]);
    vector length = {0};
    for (size_t at = 0; at < bytes; at += VECTOR_BYTES) {
#pragma GCC unroll 3
        for (size_t k = 0; k < direct.count; k++)
            __builtin_prefetch(terms[k] + at + PREFETCH_BYTES);
        __builtin_prefetch(target + at + PREFETCH_BYTES, 1);
        vector sum = load(direct.is_all ? terms[0] + at : sums + at);
        if (!direct.is_all)
            store(sums + at, (vector){0});
        _Pragma("GCC unroll 3") for (size_t k = direct.is_all; k < direct.count; k++) sum =
            add(sum, load(terms[k] + at), modulus, kind);
        vector kept = highest ? sum : sum & low_bits;
        if (!lowest)
            kept += load(carries + at);
        if (!highest)
            store(carries + at, ((sum ^ sign) >> radix) - (sign >> radix));
        if (__builtin_expect(at + VECTOR_BYTES <= bytes, 1)) {
            store(target + at, kept);
        } else {
            static const int64_t first_lanes[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
            store_part(target + at, kept, bytes - at);
            kept &= load((const char *)(first_lanes + 8) - (bytes - at));
        }
        if (highest && kind == TC_LIMBS)
            length |= kept ^ (vector)((signed_vector)kept < 0);
    }
    if (astride)
        tc_vector_write(leaf->written, plane, leaf->rank, target, leaf->size);
    return length;
}

/* Each way of carrying gets a loop of its own. */
EXPANDED vector write_any_limb(const tc_leaf *leaf, direct_sources direct, size_t count,
                               bool is_all, size_t limb, bool of_total, tc_word_kind kind)
{
    const size_t limbs = leaf->read->format.limbs;
    direct.count = count;
    direct.is_all = is_all;
    if (kind != TC_LIMBS || limbs == 1)
        return write_limb(leaf, direct, limb, of_total, true, true, kind);
    if (limb == 0)
        return write_limb(leaf, direct, limb, of_total, true, false, kind);
    if (limb + 1 < limbs)
        return write_limb(leaf, direct, limb, of_total, false, false, kind);
    return write_limb(leaf, direct, limb, of_total, false, true, kind);
}

/* And so does each number of direct sources. */
EXPANDED vector write_from(const tc_leaf *leaf, direct_sources direct, size_t limb, bool of_total,
                           tc_word_kind kind)
{
    if (direct.count == 0)
        return write_any_limb(leaf, direct, 0, false, limb, of_total, kind);
    if (direct.count == 1)
        return direct.is_all ? write_any_limb(leaf, direct, 1, true, limb, of_total, kind)
                             : write_any_limb(leaf, direct, 1, false, limb, of_total, kind);
    if (direct.count == 2)
        return direct.is_all ? write_any_limb(leaf, direct, 2, true, limb, of_total, kind)
                             : write_any_limb(leaf, direct, 2, false, limb, of_total, kind);
    return direct.is_all ? write_any_limb(leaf, direct, 3, true, limb, of_total, kind)
                         : write_any_limb(leaf, direct, 3, false, limb, of_total, kind);
}

EXPANDED uint64_t write_leaf(const tc_leaf *leaf, tc_word_kind kind)
{
    const tc_number_format *format = &leaf->read->format;
    if (tc_word_bytes(kind) == 8 && format->best)
        find_best(leaf);
    direct_sources direct = {.count = 0};
    for (tc_inflow *in = leaf->inflows; in < leaf->inflows + leaf->count; in++) {
        const tc_effect *effect = &leaf->effects[in->effect];
        in->is_direct = leaf->links->links[in->link].whole && effect->weight == 1 &&
                        !effect->score && !format->best && direct.count < MOST_DIRECT &&
                        tc_within_page(leaf->read, in->rank, leaf->size) == leaf->size;
        if (in->is_direct)
            direct.ranks[direct.count++] = in->rank;
    }
    direct.is_all = direct.count == leaf->count;
    vector lengths = {0};
    for (size_t limb = 0; limb < (kind == TC_LIMBS ? format->limbs : 1); limb++) {
        for (unsigned part = 0; !direct.is_all && part <= format->total; part++)
            add_limb(leaf, limb, part, kind);
        for (unsigned part = 0; part <= format->total; part++)
            lengths |= write_from(leaf, direct, limb, part, kind);
    }
    uint64_t length = 0;
    for (size_t lane = 0; lane < VECTOR_BYTES / 8; lane++)
        length |= lengths[lane];
    return length;
}

static uint64_t write_residues_16(const tc_leaf *leaf)
{
    return write_leaf(leaf, TC_RESIDUES_16);
}

static uint64_t write_residues_32(const tc_leaf *leaf)
{
    return write_leaf(leaf, TC_RESIDUES_32);
}

static uint64_t write_residues_64(const tc_leaf *leaf)
{
    return write_leaf(leaf, TC_RESIDUES_64);
}

static uint64_t write_limbs(const tc_leaf *leaf)
{
    return write_leaf(leaf, TC_LIMBS);
}

static uint64_t write_ceilings(const tc_leaf *leaf)
{
    return write_leaf(leaf, TC_CEILINGS);
}

const tc_leaf_kernel KERNEL = {
    VECTOR_BYTES,
    WINDOW_BYTES,
    {write_residues_16, write_residues_32, write_residues_64, write_limbs, write_ceilings}};
