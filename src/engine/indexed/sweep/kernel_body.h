/* The leaf kernel, written once for every kind of word and every instruction set. The file that
 * includes it has defined KERNEL, VECTOR_BYTES and WINDOW_BYTES, and goes on to define the two
 * functions that are declared here. Offsets and sizes are in bytes. */

#include "arith/arith.h"
#include "engine/indexed/sweep/sweep.h"

/* The kind of word is a constant wherever these are expanded. */

typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t signed_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vector32 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vector16 __attribute__((vector_size(VECTOR_BYTES)));

/* The words that a gather picks from its window, with 0 in its other lanes. */
TC_EXPANDED vector pick(const char *window, const uint8_t *picks, tc_word_kind kind);

/* Takes the modulus off each word that is not below it. None is as much as twice the modulus. */
TC_EXPANDED vector reduce(vector sum, vector modulus, tc_word_kind kind);

enum { PREFETCH_BYTES = 3072 };

TC_EXPANDED vector load(const char *bytes)
{
    vector v;
    memcpy(&v, bytes, sizeof v);
    return v;
}

TC_EXPANDED void store(char *bytes, vector v)
{
    memcpy(bytes, &v, sizeof v);
}

/* The same value in every word. */
TC_EXPANDED vector spread(uint64_t value, tc_word_kind kind)
{
    const uint64_t ones = kind == TC_RESIDUES_16   ? 0x0001000100010001U
                          : kind == TC_RESIDUES_32 ? 0x0000000100000001U
                                                   : 1;
    return (vector){0} + value * ones;
}

/* Adds the floats in the high halves of the lanes, and rounds up to that length. The sum of floats
 * is off by less than a unit in its last place, and is exact if a term is 0. */
TC_EXPANDED vector32 add_ceilings(vector32 a, vector32 b)
{
    typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
    const floats x = (floats)(a & 0xffff0000U), y = (floats)(b & 0xffff0000U), sum = x + y;
    const vector32 inexact = (vector32)((x != 0) & (y != 0) & (sum < INFINITY));
    return (vector32)sum + (inexact & 0x10000);
}

TC_EXPANDED vector add(vector a, vector b, vector modulus, tc_word_kind kind)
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
TC_EXPANDED vector multiply(vector v, uint64_t factor, uint64_t quotient, vector modulus,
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

TC_EXPANDED vector gather_from(const char *words, const tc_gather *gather, tc_word_kind kind)
{
    return pick(words + gather->source * tc_word_bytes(kind), gather->picks,
                kind == TC_CEILINGS ? TC_RESIDUES_16 : kind);
}

/* ---- The loops. Each writes whole vectors, and so may spoil a few words past the leaf. ---- */

/* One plane of a leaf, as a sum whose last term has not been added yet. So the last of all is added
 * as the leaf is written, and a first term that is a plain run is never copied. */
typedef struct lazy_sum {
    char *buffer;              /* for when it must be made early */
    const char *before;        /* the sum of the other terms, or NULL */
    const char *words;         /* the source of the last, or NULL if there is none yet */
    const tc_gathers *gathers; /* of that source, or NULL if it is whole */
    bool is_product;           /* a whole source may be multiplied */
    uint64_t factor, quotient;
} lazy_sum;

/* Where a sum goes, and in which form. */
typedef struct output {
    vector modulus, lengths;
    char *words;
    char *carries; /* of one among several limbs; otherwise NULL */
    size_t bytes;
    unsigned radix;
    bool lowest, highest; /* limb */
} output;

/* Adds one vector of the last term to the others, and stores that. */
TC_EXPANDED void put(output *out, const char *before, size_t at, vector sum, bool carrying,
                     tc_word_kind kind)
{
    static const int64_t first_lanes[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    if (before) {
        __builtin_prefetch(before + at + PREFETCH_BYTES);
        sum = add(sum, load(before + at), out->modulus, kind);
    }
    if (carrying) {
        const uint64_t sign = (uint64_t)1 << 63, kept = ((uint64_t)!out->highest << out->radix) - 1;
        const vector carry = load(out->carries + at) & -(uint64_t)!out->lowest;
        store(out->carries + at, ((sum ^ sign) >> out->radix) - (sign >> out->radix));
        sum = (sum & kept) + carry;
    }
    __builtin_prefetch(out->words + at + PREFETCH_BYTES, 1);
    store(out->words + at, sum);
    /* The lanes past the leaf's end hold anything, and must not count. */
    if (kind == TC_LIMBS && out->highest)
        out->lengths |= (sum ^ (vector)((signed_vector)sum < 0)) &
                        load((const char *)(first_lanes + 8) - tc_least(64, out->bytes - at));
}

TC_EXPANDED vector add_last_term(output out, const lazy_sum sum, bool carrying, tc_word_kind kind)
{
    if (!sum.gathers) {
        for (size_t at = 0; at < out.bytes; at += VECTOR_BYTES) {
            vector term = load(sum.words + at);
            __builtin_prefetch(sum.words + at + PREFETCH_BYTES);
            if (kind != TC_CEILINGS && sum.is_product)
                term = multiply(term, sum.factor, sum.quotient, out.modulus, kind);
            put(&out, sum.before, at, term, carrying, kind);
        }
        return out.lengths;
    }
    /* Where it adds in place, the targets that get nothing can be left out. */
    const size_t each = sizeof(tc_gather) + VECTOR_BYTES / tc_word_bytes(kind),
                 bytes =
                     sum.before == out.words ? sum.gathers->picking_bytes : sum.gathers->all_bytes;
    for (const char *next = sum.gathers->bytes, *end = next + bytes; next < end; next += each) {
        const tc_gather *gather = (const void *)next;
        vector term = gather_from(sum.words, gather, kind);
        while (gather->target & 1) {
            next += each;
            gather = (const void *)next;
            term = add(term, gather_from(sum.words, gather, kind), out.modulus, kind);
        }
        put(&out, sum.before, gather->target * tc_word_bytes(kind), term, carrying, kind);
    }
    return out.lengths;
}

/* Each kind of word gets loops of its own. Returns the lengths of a highest limb. */
static vector make_sum(const lazy_sum *sum, const output *out, tc_word_kind kind)
{
    if (kind == TC_LIMBS)
        return out->carries ? add_last_term(*out, *sum, true, TC_LIMBS)
                            : add_last_term(*out, *sum, false, TC_LIMBS);
    if (kind == TC_RESIDUES_32)
        return add_last_term(*out, *sum, false, TC_RESIDUES_32);
    if (kind == TC_RESIDUES_16)
        return add_last_term(*out, *sum, false, TC_RESIDUES_16);
    if (kind == TC_RESIDUES_64)
        return add_last_term(*out, *sum, false, TC_RESIDUES_64);
    return add_last_term(*out, *sum, false, TC_CEILINGS);
}

/* ---- Collecting the terms ---- */

TC_EXPANDED output output_to(char *words, const tc_leaf *leaf)
{
    const tc_number_format *format = &leaf->read->format;
    return (output){.words = words,
                    .bytes = leaf->size * tc_word_bytes(format->kind),
                    .radix = format->radix,
                    .modulus = spread(format->modulus, format->kind)};
}

/* Makes the sum in its buffer, which becomes its only term. */
static void settle(lazy_sum *sum, const tc_leaf *leaf)
{
    const output out = output_to(sum->buffer, leaf);
    make_sum(sum, &out, leaf->read->format.kind);
    *sum = (lazy_sum){sum->buffer, .words = sum->buffer};
}

/* The sum so far as a plain run, or NULL. */
TC_EXPANDED const char *as_run(lazy_sum *sum, const tc_leaf *leaf)
{
    if (sum->before || sum->gathers)
        settle(sum, leaf);
    return sum->words;
}

/* One plane of an inflow's source. One that lies astride two pages is copied. */
TC_EXPANDED const char *source_of(const tc_leaf *leaf, const tc_inflow *in, size_t plane,
                                  char *copy)
{
    if (tc_within_page(leaf->read, in->rank, in->size) == in->size)
        return tc_vector_at(leaf->read, plane, in->rank);
    tc_vector_read(copy, leaf->read, plane, in->rank, in->size);
    return copy;
}

TC_EXPANDED const tc_gathers *gathers_of(const tc_leaf *leaf, const tc_inflow *in)
{
    return in->link == TC_WHOLE ? NULL : leaf->links[in->link].gathers;
}

/* For an extreme, an inflow first raises the best scores to what it offers. Then, with `counts`, it
 * gives those that have the best score. A stored score is positive, so a lane that picks nothing
 * has none. */
static const char *compete(const tc_leaf *leaf, const tc_inflow *in, const char *counts)
{
    tc_leaf_scratch *scratch = leaf->scratch;
    const char *scores = source_of(leaf, in, 0, scratch->copies[1]);
    const tc_gathers *gathers = gathers_of(leaf, in);
    const uint64_t score = (uint64_t)(leaf->effects[in->effect].score * leaf->score_scale);
    const vector modulus = spread(leaf->read->format.modulus, TC_LIMBS);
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
            store(scratch->winners + at, reduce(sum, modulus, TC_LIMBS));
        } else {
            const vector wins = (vector)((signed_vector)offer > (signed_vector)old);
            store(scratch->best + at, (offer & wins) | (old & ~wins));
        }
    }
    return scratch->winners;
}

/* The next term may want the scratch, so one that lies there cannot wait. */
TC_EXPANDED void add_inflow(lazy_sum *sum, const tc_leaf *leaf, const tc_inflow *in, size_t plane)
{
    const bool extreme = leaf->read->format.best;
    const char *source = source_of(leaf, in, plane, leaf->scratch->copies[0]);
    sum->before = as_run(sum, leaf);
    sum->words = extreme ? compete(leaf, in, source) : source;
    sum->gathers = extreme ? NULL : gathers_of(leaf, in);
    if (extreme || source == leaf->scratch->copies[0])
        settle(sum, leaf);
}

/* Adds a run times a weight and a score. */
static void add_multiple(lazy_sum *sum, const tc_leaf *leaf, const char *run, int64_t weight,
                         int64_t score)
{
    const tc_number_format *format = &leaf->read->format;
    const uint64_t m = format->modulus;
    const char *before = as_run(sum, leaf);
    *sum = (lazy_sum){sum->buffer, before, run, .factor = (uint64_t)weight * (uint64_t)score};
    if (m && score != 1)
        sum->factor = tc_mul_mod((uint64_t)weight, (uint64_t)(score % (int64_t)m) + m, m);
    if (m)
        sum->quotient =
            (uint64_t)(((tc_uint128)sum->factor << 8 * tc_word_bytes(format->kind)) / m);
    sum->is_product = sum->factor != 1;
    settle(sum, leaf);
}

/* Collects one limb of the count, or of the total. The sources of one effect are added before they
 * are multiplied. A count also adds its score times itself to the total. */
TC_EXPANDED void collect(lazy_sum sums[2], const tc_leaf *leaf, size_t plane, bool of_total)
{
    lazy_sum part = {leaf->scratch->part};
    for (const tc_inflow *in = leaf->inflows, *end = in + leaf->count; in < end; in++) {
        const tc_effect *effect = &leaf->effects[in->effect];
        const bool scored = leaf->read->format.total && !of_total && effect->score,
                   apart = scored || effect->weight != 1;
        add_inflow(apart ? &part : &sums[of_total], leaf, in, plane);
        if (!apart || (in + 1 < end && in[1].effect == in->effect))
            continue;
        add_multiple(&sums[of_total], leaf, as_run(&part, leaf), effect->weight, 1);
        if (scored)
            add_multiple(&sums[1], leaf, part.words, effect->weight, effect->score);
        part.words = NULL;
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
    /* A leaf that lies astride two pages, or may spoil no more ranks, goes by way of a copy. */
    const bool copied = tc_within_page(leaf->written, leaf->rank, leaf->size) < leaf->size ||
                        leaf->rank + leaf->size + TC_MOST_LANES > leaf->end;
    vector lengths = {0};
    for (size_t limb = 0; limb < format->limbs; limb++) {
        lazy_sum sums[2] = {{scratch->sums[0]}, {scratch->sums[1]}};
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
