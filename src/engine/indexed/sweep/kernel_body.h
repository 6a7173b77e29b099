/* The leaf kernel, written once for every kind of word and every instruction set. The file that
 * includes it has defined KERNEL, VECTOR_BYTES and WINDOW_BYTES, and goes on to define the two
 * functions that are declared here. Offsets and sizes are in bytes. */
#include <math.h>
#include <string.h>

#include "arith/modular.h"
#include "engine/indexed/sweep/sweep.h"

/* The kind of word is a constant wherever these are expanded. */
#define EXPANDED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t signed_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vector32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vector16 __attribute__((vector_size(VECTOR_BYTES)));

/* The words that a gather picks from its window, with 0 in its other lanes. */
EXPANDED vector pick(const char *window, const uint8_t *picks, tc_word_kind kind);

/* Takes the modulus off each word that is not below it. None is as much as twice the modulus. */
EXPANDED vector reduce(vector sum, vector modulus, tc_word_kind kind);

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
            v[i] = v[i] * factor - (uint64_t)((tc_uint128)v[i] * quotient >> 64) * modulus[0];
    }
    return reduce(v, modulus, kind);
}

/* ---- Reading the sources ---- */

EXPANDED void clear(char *bytes, const tc_leaf *leaf, tc_word_kind kind)
{
    memset(bytes, 0, (leaf->size * tc_word_bytes(kind) + VECTOR_BYTES - 1) & -(size_t)VECTOR_BYTES);
}

/* One plane of an inflow's source, as a list of terms: vectors to be added at some offset. */
typedef struct source {
    const char *words;
    const char *gathers; /* NULL if it is whole */
    size_t terms;
} source;

/* A source that lies astride two pages is copied. */
EXPANDED source open_source(const tc_leaf *leaf, const tc_inflow *in, size_t plane, char *copy,
                            tc_word_kind kind)
{
    source from = {tc_vector_at(leaf->read, plane, in->rank), NULL,
                   (leaf->size * tc_word_bytes(kind) + VECTOR_BYTES - 1) / VECTOR_BYTES};
    if (tc_within_page(leaf->read, in->rank, in->size) < in->size) {
        tc_vector_read(copy, leaf->read, plane, in->rank, in->size);
        from.words = copy;
    }
    if (in->link != TC_WHOLE) {
        const tc_gathers *gathers = leaf->links[in->link].gathers;
        from.gathers = gathers->bytes;
        from.terms = gathers->count;
    }
    return from;
}

EXPANDED vector read_term(size_t *offset, source from, size_t term, tc_word_kind kind)
{
    const size_t word = tc_word_bytes(kind);
    if (!from.gathers) {
        *offset = term * VECTOR_BYTES;
        return load(from.words + *offset);
    }
    const tc_gather *gather =
        (const void *)(from.gathers + term * (sizeof *gather + VECTOR_BYTES / word));
    *offset = gather->target * word;
    return pick(from.words + gather->source * word, gather->picks,
                kind == TC_CEILINGS ? TC_RESIDUES_16 : kind);
}

/* Where a processor does not speculate past stores, a load waits for the addresses of all before
 * it. So several gathers are read before any is added. */
EXPANDED void add_source(char *sums, source from, size_t abreast, vector modulus, tc_word_kind kind)
{
    for (size_t term = 0; term < from.terms; term += abreast) {
        size_t at[TC_GATHERS_ABREAST];
        vector words[TC_GATHERS_ABREAST];
        UNROLLED
        for (size_t i = 0; i < abreast; i++)
            words[i] = read_term(&at[i], from, term + i, kind);
        UNROLLED
        for (size_t i = 0; i < abreast; i++)
            store(sums + at[i], add(load(sums + at[i]), words[i], modulus, kind));
    }
}

/* ---- Extremes. A stored score is positive, so a lane that picks nothing has none. ---- */

/* Finds the best scores or, given `sums`, adds to those the counts that have them. */
EXPANDED void compete(char *sums, const tc_leaf *leaf, const tc_inflow *in, source counts,
                      vector modulus, tc_word_kind kind)
{
    char *best = leaf->scratch->best;
    const source scores = open_source(leaf, in, 0, leaf->scratch->copies[1], kind);
    const uint64_t score = (uint64_t)(leaf->effects[in->effect].score * leaf->score_scale);
    for (size_t term = 0, at; term < scores.terms; term++) {
        const vector before = read_term(&at, scores, term, kind), old = load(best + at);
        const vector offer = (before + score) & (vector)(before != 0);
        if (sums) {
            const vector words = read_term(&at, counts, term, kind) & (vector)(offer == old);
            store(sums + at, add(load(sums + at), words, modulus, kind));
        } else {
            const vector wins = (vector)((signed_vector)offer > (signed_vector)old);
            store(best + at, (offer & wins) | (old & ~wins));
        }
    }
}

/* ---- Adding up a leaf ---- */

/* Adds the scratch's `part`, times a weight and a score. */
EXPANDED void add_multiple(char *sums, const tc_leaf *leaf, int64_t weight, int64_t score,
                           tc_word_kind kind)
{
    const uint64_t m = leaf->read->format.modulus;
    uint64_t factor = (uint64_t)weight * (uint64_t)score, quotient = 0;
    if (kind != TC_LIMBS) {
        if (score != 1)
            factor = tc_mul_mod((uint64_t)weight, (uint64_t)(score % (int64_t)m) + m, m);
        quotient = (uint64_t)(((tc_uint128)factor << 8 * tc_word_bytes(kind)) / m);
    }
    const vector modulus = spread(m, kind);
    const char *part = leaf->scratch->part;
    for (size_t at = 0, end = leaf->size * tc_word_bytes(kind); at < end; at += VECTOR_BYTES) {
        vector words = load(part + at);
        if (factor != 1)
            words = multiply(words, factor, quotient, modulus, kind);
        store(sums + at, add(load(sums + at), words, modulus, kind));
    }
}

/* Adds the inflows that are not direct to one limb of the count, or of the total. The sources of
 * one effect are added before they are multiplied. A count also adds its score times itself to the
 * total. */
EXPANDED void add_limb(const tc_leaf *leaf, size_t limb, bool of_total, tc_word_kind kind)
{
    const tc_number_format *format = &leaf->read->format;
    const vector modulus = spread(format->modulus, kind);
    tc_leaf_scratch *scratch = leaf->scratch;
    for (const tc_inflow *in = leaf->inflows, *end = in + leaf->count; in < end; in++) {
        if (in->is_direct)
            continue;
        const tc_effect *effect = &leaf->effects[in->effect];
        const bool scored = format->total && !of_total && effect->score,
                   apart = kind != TC_CEILINGS && (scored || effect->weight != 1);
        char *sums = apart ? scratch->part : scratch->sums[of_total];
        const source from = open_source(leaf, in, tc_format_plane(format, limb, of_total),
                                        scratch->copies[0], kind);
        if (tc_word_bytes(kind) == 8 && format->best)
            compete(sums, leaf, in, from, modulus, kind);
        else if (from.gathers)
            add_source(sums, from, TC_GATHERS_ABREAST, modulus, kind);
        else
            add_source(sums, from, 1, modulus, kind);
        if (!apart || (in + 1 < end && in[1].effect == in->effect))
            continue;
        add_multiple(scratch->sums[of_total], leaf, effect->weight, 1, kind);
        if (scored)
            add_multiple(scratch->sums[1], leaf, effect->weight, effect->score, kind);
        clear(scratch->part, leaf, kind);
    }
}

/* One limb of a leaf, as a sum of runs of words. */
typedef struct limb_sum {
    const char *terms[MOST_DIRECT + 1];
    size_t count, bytes;
    char *target, *carries;
    unsigned radix;
    bool lowest, highest;
    vector modulus;
} limb_sum;

/* Writes whole vectors, and returns the lengths of a top limb. */
EXPANDED vector write_sum(const limb_sum limb, size_t count, bool carrying, tc_word_kind kind)
{
    const vector zero = {0}, sign = zero + ((uint64_t)1 << 63), taken = zero - !limb.lowest,
                 kept = limb.highest ? ~zero : zero + ((uint64_t)1 << limb.radix) - 1;
    vector lengths = zero, last = zero;
    for (size_t at = 0; at < limb.bytes; at += VECTOR_BYTES) {
        vector sum = load(limb.terms[0] + at);
        UNROLLED
        for (size_t k = 0; k < count; k++) {
            __builtin_prefetch(limb.terms[k] + at + PREFETCH_BYTES);
            sum = k ? add(sum, load(limb.terms[k] + at), limb.modulus, kind) : sum;
        }
        if (carrying) {
            const vector carry = load(limb.carries + at) & taken;
            store(limb.carries + at, ((sum ^ sign) >> limb.radix) - (sign >> limb.radix));
            sum = (sum & kept) + carry;
        }
        __builtin_prefetch(limb.target + at + PREFETCH_BYTES, 1);
        store(limb.target + at, sum);
        lengths |= last;
        last = sum ^ (vector)((signed_vector)sum < 0);
    }
    if (kind != TC_LIMBS || !limb.highest)
        return zero;
    /* The lanes past the leaf's end hold anything. */
    static const int64_t first_lanes[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return lengths |
           (last & load((const char *)(first_lanes + 7) - (limb.bytes - 8) % VECTOR_BYTES));
}

/* Each number of terms gets a loop of its own. */
EXPANDED vector write_terms(const limb_sum *limb, bool carrying, tc_word_kind kind)
{
    switch (limb->count) {
    case 1:
        return write_sum(*limb, 1, carrying, kind);
    case 2:
        return write_sum(*limb, 2, carrying, kind);
    case 3:
        return write_sum(*limb, 3, carrying, kind);
    default:
        return write_sum(*limb, MOST_DIRECT + 1, carrying, kind);
    }
}

/* Writes a limb from the direct sources and, unless they are all, from the sums. A leaf that lies
 * astride two pages, or may spoil no more ranks, is written by way of a copy. */
EXPANDED vector write_limb(const tc_leaf *leaf, const uint64_t *direct, size_t count, size_t limb,
                           bool of_total, tc_word_kind kind)
{
    const tc_number_format *format = &leaf->read->format;
    const size_t plane = tc_format_plane(format, limb, of_total);
    const bool copied = tc_within_page(leaf->written, leaf->rank, leaf->size) < leaf->size ||
                        leaf->rank + leaf->size + TC_MOST_LANES > leaf->end;
    limb_sum sum = {.count = count + (count < leaf->count),
                    .bytes = leaf->size * tc_word_bytes(kind),
                    .target = copied ? leaf->scratch->copies[0]
                                     : tc_vector_at(leaf->written, plane, leaf->rank),
                    .carries = leaf->scratch->carries[of_total],
                    .radix = format->radix,
                    .lowest = limb == 0,
                    .highest = limb + 1 == format->limbs,
                    .modulus = spread(format->modulus, kind)};
    for (size_t k = 0; k <= MOST_DIRECT; k++)
        sum.terms[k] =
            k < count ? tc_vector_at(leaf->read, plane, direct[k]) : leaf->scratch->sums[of_total];
    const vector lengths = kind == TC_LIMBS && format->limbs > 1 ? write_terms(&sum, true, kind)
                                                                 : write_terms(&sum, false, kind);
    if (copied)
        tc_vector_write(leaf->written, plane, leaf->rank, sum.target, leaf->size);
    return lengths;
}

EXPANDED uint64_t write_numbers(const tc_leaf *leaf, tc_word_kind kind)
{
    const tc_number_format *format = &leaf->read->format;
    if (tc_word_bytes(kind) == 8 && format->best) {
        clear(leaf->scratch->best, leaf, kind);
        for (const tc_inflow *in = leaf->inflows; in < leaf->inflows + leaf->count; in++)
            compete(NULL, leaf, in, (source){0}, (vector){0}, kind);
        tc_vector_write(leaf->written, 0, leaf->rank, leaf->scratch->best, leaf->size);
    }
    /* A few whole sources that need no product are direct: they are added as the leaf is written.
     */
    uint64_t direct[MOST_DIRECT];
    size_t count = 0;
    for (tc_inflow *in = leaf->inflows; in < leaf->inflows + leaf->count; in++) {
        const tc_effect *effect = &leaf->effects[in->effect];
        in->is_direct = in->link == TC_WHOLE && effect->weight == 1 && !effect->score &&
                        !format->best && count < MOST_DIRECT &&
                        tc_within_page(leaf->read, in->rank, leaf->size) == leaf->size;
        if (in->is_direct)
            direct[count++] = in->rank;
    }
    vector lengths = {0};
    for (size_t limb = 0; limb < (kind == TC_LIMBS ? format->limbs : 1); limb++) {
        for (unsigned part = 0; count < leaf->count && part <= format->total; part++)
            clear(leaf->scratch->sums[part], leaf, kind);
        for (unsigned part = 0; part <= format->total; part++) {
            if (count < leaf->count)
                add_limb(leaf, limb, part, kind);
            lengths |= write_limb(leaf, direct, count, limb, part, kind);
        }
    }
    uint64_t length = 0;
    for (size_t lane = 0; lane < VECTOR_BYTES / 8; lane++)
        length |= lengths[lane];
    return length;
}

static uint64_t write_leaf(const tc_leaf *leaf)
{
    switch (leaf->read->format.kind) {
    case TC_RESIDUES_16:
        return write_numbers(leaf, TC_RESIDUES_16);
    case TC_RESIDUES_32:
        return write_numbers(leaf, TC_RESIDUES_32);
    case TC_RESIDUES_64:
        return write_numbers(leaf, TC_RESIDUES_64);
    case TC_LIMBS:
        return write_numbers(leaf, TC_LIMBS);
    default:
        return write_numbers(leaf, TC_CEILINGS);
    }
}

const tc_leaf_kernel KERNEL = {VECTOR_BYTES, WINDOW_BYTES, write_leaf};
