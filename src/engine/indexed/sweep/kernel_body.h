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

enum { MOST_RUNS = 4, PREFETCH_BYTES = 3072 };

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

EXPANDED vector gather_from(const char *words, const tc_gather *gather, tc_word_kind kind)
{
    return pick(words + gather->source * tc_word_bytes(kind), gather->picks,
                kind == TC_CEILINGS ? TC_RESIDUES_16 : kind);
}

/* ---- The loops. Each writes whole vectors, and so may spoil a few words past the leaf. ---- */

/* One plane of a leaf, as a sum that has not been made yet. Adding many terms at once saves stores.
 */
typedef struct lazy_sum {
    char *buffer; /* for when it must be made early */
    size_t count;
    const char *runs[MOST_RUNS];
    const tc_gathers *gathers; /* or NULL. With them there is just one run */
    const char *gathered;
} lazy_sum;

/* Where a sum goes, and in which form. */
typedef struct output {
    char *words;
    char *carries;        /* of one among several limbs; otherwise NULL */
    bool lowest, highest; /* limb */
    size_t bytes;
    unsigned radix;
    vector modulus, lengths;
} output;

EXPANDED void put(output *out, size_t at, vector sum, bool carrying, tc_word_kind kind)
{
    static const int64_t first_lanes[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    if (carrying) {
        const uint64_t sign = (uint64_t)1 << 63, kept = ((uint64_t)!out->highest << out->radix) - 1;
        const vector carry = load(out->carries + at) & -(uint64_t)!out->lowest;
        store(out->carries + at, ((sum ^ sign) >> out->radix) - (sign >> out->radix));
        sum = (sum & kept) + carry;
    }
    __builtin_prefetch(out->words + at + PREFETCH_BYTES, 1);
    store(out->words + at, sum);
    if (kind == TC_LIMBS && out->highest)
        out->lengths |= (sum ^ (vector)((signed_vector)sum < 0)) &
                        load((const char *)(first_lanes + 8) - tc_least(64, out->bytes - at));
}

EXPANDED void add_runs(output *out, const lazy_sum sum, size_t count, bool carrying,
                       tc_word_kind kind)
{
    for (size_t at = 0; at < out->bytes; at += VECTOR_BYTES) {
        vector total = load(sum.runs[0] + at);
        UNROLLED
        for (size_t k = 0; k < count; k++) {
            __builtin_prefetch(sum.runs[k] + at + PREFETCH_BYTES);
            total = k ? add(total, load(sum.runs[k] + at), out->modulus, kind) : total;
        }
        put(out, at, total, carrying, kind);
    }
}

/* Where it adds in place, the targets that get nothing can be left out. */
EXPANDED void add_gathers(output *out, const lazy_sum sum, bool carrying, tc_word_kind kind)
{
    const size_t each = sizeof(tc_gather) + VECTOR_BYTES / tc_word_bytes(kind);
    const char *next = sum.gathers->bytes,
               *end = next + (sum.runs[0] == out->words ? sum.gathers->picking_bytes
                                                        : sum.gathers->all_bytes);
    while (next < end) {
        const tc_gather *gather = (const void *)next;
        const size_t at = (gather->target & ~1U) * tc_word_bytes(kind);
        vector total = gather_from(sum.gathered, gather, kind);
        for (next += each; gather->target & 1; next += each) {
            gather = (const void *)next;
            total = add(total, gather_from(sum.gathered, gather, kind), out->modulus, kind);
        }
        if (sum.count)
            total = add(total, load(sum.runs[0] + at), out->modulus, kind);
        put(out, at, total, carrying, kind);
    }
}

/* Each number of runs gets a loop of its own. */
EXPANDED vector add_terms(output out, const lazy_sum *sum, bool carrying, tc_word_kind kind)
{
    if (sum->gathers)
        add_gathers(&out, *sum, carrying, kind);
    else if (sum->count <= 1)
        add_runs(&out, *sum, 1, carrying, kind);
    else if (sum->count == 2)
        add_runs(&out, *sum, 2, carrying, kind);
    else if (sum->count == 3)
        add_runs(&out, *sum, 3, carrying, kind);
    else
        add_runs(&out, *sum, MOST_RUNS, carrying, kind);
    return out.lengths;
}

/* And so does each kind of word. Returns the lengths of a highest limb. */
static vector make_sum(const lazy_sum *sum, const output *out, tc_word_kind kind)
{
    if (kind == TC_LIMBS)
        return out->carries ? add_terms(*out, sum, true, TC_LIMBS)
                            : add_terms(*out, sum, false, TC_LIMBS);
    if (kind == TC_RESIDUES_32)
        return add_terms(*out, sum, false, TC_RESIDUES_32);
    if (kind == TC_RESIDUES_16)
        return add_terms(*out, sum, false, TC_RESIDUES_16);
    if (kind == TC_RESIDUES_64)
        return add_terms(*out, sum, false, TC_RESIDUES_64);
    return add_terms(*out, sum, false, TC_CEILINGS);
}

/* ---- Collecting the terms ---- */

EXPANDED output output_to(char *words, const tc_leaf *leaf)
{
    const tc_number_format *format = &leaf->read->format;
    return (output){words, .bytes = leaf->size * tc_word_bytes(format->kind),
                    .radix = format->radix, .modulus = spread(format->modulus, format->kind)};
}

/* With no runs, the first stands at zeros. */
EXPANDED void begin(lazy_sum *sum, char *buffer, const char *run, const tc_leaf *leaf)
{
    sum->buffer = buffer;
    sum->count = run != NULL;
    sum->runs[0] = run ? run : leaf->scratch->zeros;
    sum->gathers = NULL;
}

/* Makes the sum so far, which becomes its only run, and returns that. */
static const char *settle(lazy_sum *sum, const tc_leaf *leaf)
{
    if (sum->count > 1 || sum->gathers) {
        const output out = output_to(sum->buffer, leaf);
        make_sum(sum, &out, leaf->read->format.kind);
        begin(sum, sum->buffer, sum->buffer, leaf);
    }
    return sum->runs[0];
}

/* One plane of an inflow's source. One that lies astride two pages is copied. */
EXPANDED const char *source_of(const tc_leaf *leaf, const tc_inflow *in, size_t plane, char *copy)
{
    if (tc_within_page(leaf->read, in->rank, in->size) == in->size)
        return tc_vector_at(leaf->read, plane, in->rank);
    tc_vector_read(copy, leaf->read, plane, in->rank, in->size);
    return copy;
}

/* For an extreme, an inflow first raises the best scores to what it offers. Then, with `counts`, it
 * gives those that have the best score. A stored score is positive, so a lane that picks nothing
 * has none. Only one pick of a target can be compared at a time. */
static const char *compete(const tc_leaf *leaf, const tc_inflow *in, const char *counts)
{
    tc_leaf_scratch *scratch = leaf->scratch;
    const tc_number_format *format = &leaf->read->format;
    const char *scores = source_of(leaf, in, 0, scratch->copies[1]);
    const tc_gathers *gathers = in->link == TC_WHOLE ? NULL : leaf->links[in->link].gathers;
    const uint64_t score = (uint64_t)(leaf->effects[in->effect].score * leaf->score_scale);
    if (counts)
        memset(scratch->winners, 0, 8 * leaf->size);
    for (size_t next = 0; next < (gathers ? gathers->picking_bytes : 8 * leaf->size);
         next += gathers ? sizeof(tc_gather) + VECTOR_BYTES / 8 : VECTOR_BYTES) {
        const tc_gather *gather = gathers ? (const void *)(gathers->bytes + next) : NULL;
        const size_t at = gather ? (size_t)8 * (gather->target & ~1U) : next;
        const vector before = gather ? gather_from(scores, gather, TC_LIMBS) : load(scores + at);
        const vector offer = (before + score) & (vector)(before != 0),
                     old = load(scratch->best + at);
        if (counts) {
            const vector words = gather ? gather_from(counts, gather, TC_LIMBS) : load(counts + at);
            const vector sum = load(scratch->winners + at) + (words & (vector)(offer == old));
            store(scratch->winners + at, reduce(sum, spread(format->modulus, TC_LIMBS), TC_LIMBS));
        } else {
            const vector wins = (vector)((signed_vector)offer > (signed_vector)old);
            store(scratch->best + at, (offer & wins) | (old & ~wins));
        }
    }
    return scratch->winners;
}

/* The scratch that a source was copied to is wanted again, so such a term cannot wait. */
EXPANDED void add_inflow(lazy_sum *sum, const tc_leaf *leaf, const tc_inflow *in, size_t plane)
{
    const bool extreme = leaf->read->format.best, whole = extreme || in->link == TC_WHOLE;
    const char *source = source_of(leaf, in, plane, leaf->scratch->copies[0]);
    const char *words = extreme ? compete(leaf, in, source) : source;
    if (sum->gathers ? sum->count || !whole : sum->count >= (whole ? MOST_RUNS : 2))
        settle(sum, leaf);
    if (whole) {
        sum->runs[sum->count++] = words;
    } else {
        sum->gathers = leaf->links[in->link].gathers;
        sum->gathered = words;
    }
    if (!extreme && source != leaf->scratch->copies[0])
        return;
    if (settle(sum, leaf) == words)
        sum->runs[0] = memcpy(sum->buffer, words, output_to(NULL, leaf).bytes);
}

EXPANDED void add_products(const output out, const char *run, const char *part, uint64_t factor,
                           uint64_t quotient, tc_word_kind kind)
{
    for (size_t at = 0; at < out.bytes; at += VECTOR_BYTES) {
        const vector product = multiply(load(part + at), factor, quotient, out.modulus, kind);
        store(out.words + at, add(load(run + at), product, out.modulus, kind));
    }
}

/* Adds a run times a weight and a score. */
static void add_multiple(lazy_sum *sum, const tc_leaf *leaf, const char *part, int64_t weight,
                         int64_t score)
{
    const tc_word_kind kind = leaf->read->format.kind;
    const uint64_t m = leaf->read->format.modulus;
    uint64_t factor = (uint64_t)weight * (uint64_t)score, quotient = 0;
    if (kind != TC_LIMBS) {
        if (score != 1)
            factor = tc_mul_mod((uint64_t)weight, (uint64_t)(score % (int64_t)m) + m, m);
        quotient = (uint64_t)(((tc_uint128)factor << 8 * tc_word_bytes(kind)) / m);
    }
    const output out = output_to(sum->buffer, leaf);
    const char *run = settle(sum, leaf);
    if (kind == TC_LIMBS)
        add_products(out, run, part, factor, quotient, TC_LIMBS);
    else if (kind == TC_RESIDUES_16)
        add_products(out, run, part, factor, quotient, TC_RESIDUES_16);
    else if (kind == TC_RESIDUES_32)
        add_products(out, run, part, factor, quotient, TC_RESIDUES_32);
    else
        add_products(out, run, part, factor, quotient, TC_RESIDUES_64);
    begin(sum, sum->buffer, sum->buffer, leaf);
}

/* Collects one limb of the count, or of the total. The sources of one effect are added before they
 * are multiplied. A count also adds its score times itself to the total. */
EXPANDED void collect(lazy_sum sums[2], const tc_leaf *leaf, size_t plane, bool of_total)
{
    lazy_sum part;
    begin(&part, leaf->scratch->part, NULL, leaf);
    for (const tc_inflow *in = leaf->inflows, *end = in + leaf->count; in < end; in++) {
        const tc_effect *effect = &leaf->effects[in->effect];
        const bool scored = leaf->read->format.total && !of_total && effect->score,
                   apart = scored || effect->weight != 1;
        add_inflow(apart ? &part : &sums[of_total], leaf, in, plane);
        if (!apart || (in + 1 < end && in[1].effect == in->effect))
            continue;
        add_multiple(&sums[of_total], leaf, settle(&part, leaf), effect->weight, 1);
        if (scored)
            add_multiple(&sums[1], leaf, part.runs[0], effect->weight, effect->score);
        begin(&part, part.buffer, NULL, leaf);
    }
}

static uint64_t write_leaf(const tc_leaf *leaf)
{
    const tc_number_format *format = &leaf->read->format;
    tc_leaf_scratch *scratch = leaf->scratch;
    if (format->best) {
        memset(scratch->best, 0, 8 * leaf->size);
        for (const tc_inflow *in = leaf->inflows; in < leaf->inflows + leaf->count; in++)
            compete(leaf, in, NULL);
        tc_vector_write(leaf->written, 0, leaf->rank, scratch->best, leaf->size);
    }
    /* A leaf that lies astride two pages, or may spoil no more ranks, is written by way of a copy.
     */
    const bool copied = tc_within_page(leaf->written, leaf->rank, leaf->size) < leaf->size ||
                        leaf->rank + leaf->size + TC_MOST_LANES > leaf->end;
    vector lengths = {0};
    for (size_t limb = 0; limb < format->limbs; limb++) {
        lazy_sum sums[2];
        begin(&sums[0], scratch->sums[0], NULL, leaf);
        begin(&sums[1], scratch->sums[1], NULL, leaf);
        for (unsigned part = 0; part <= format->total; part++) {
            const size_t plane = tc_format_plane(format, limb, part);
            collect(sums, leaf, plane, part);
            output out = output_to(
                copied ? scratch->part : tc_vector_at(leaf->written, plane, leaf->rank), leaf);
            out.carries = format->limbs > 1 ? scratch->carries[part] : NULL;
            out.lowest = limb == 0;
            out.highest = limb + 1 == format->limbs;
            lengths |= make_sum(&sums[part], &out, format->kind);
            if (copied)
                tc_vector_write(leaf->written, plane, leaf->rank, out.words, leaf->size);
        }
    }
    uint64_t length = 0;
    for (size_t lane = 0; lane < VECTOR_BYTES / 8; lane++)
        length |= lengths[lane];
    return length;
}

const tc_leaf_kernel KERNEL = {VECTOR_BYTES, WINDOW_BYTES, write_leaf};
