/* Norms modulo a vector of primes below 2^49, in the vocabulary of arith/lanes.h. Comments give
 * sizes in units of the prime. */
#include <string.h>

#include "engine/formula/product/product.h"

/* A ladder runs on a block of angles, and a product in strands, to hide latency. */
enum { BLOCK = 32, STRANDS = 8 };

/* The terms s(a) and -s(a - b) of a sequence with s(k + 1) = y s(k) - s(k - 1), and V_b(y), where
 * b is a power of 2 and a < b. */
typedef struct rung {
    lanes upper, lower, step;
} rung;

/* cosines[j] = z^j + z^-j for j <= order / 2. Even entries have size 0.66 and odd ones 1.1, as
 * 1/2 + 1.1^2 / 8 < 0.66 and 1 + 0.66 * 1.1 / 8 < 1.1. */
static void fill_cosines(lanes *restrict cosines, uint32_t order, lanes first,
                         const lanes_moduli *restrict m)
{
    const lanes two = lanes_small(2, m);
    cosines[0] = two, cosines[1] = first;
    for (size_t j = 1; 2 * j <= order / 2; j++) {
        cosines[2 * j] = lanes_sub(lanes_mul(cosines[j], cosines[j], m), two, m);
        cosines[2 * j + 1] = lanes_sub(lanes_mul(cosines[j], cosines[j + 1], m), first, m);
    }
}

/* Doubles b by s(k + b) + s(k - b) = V_b s(k), adding b to a if `rises`. The step keeps size 0.54,
 * so a term of size x becomes at most 1/2 + 1.068 x: from 1/2, eight rungs reach only 6.1. */
static inline void climb(rung *restrict rungs, size_t count, bool rises,
                         const lanes_moduli *restrict m)
{
    const lanes two = lanes_small(2, m);
    for (rung *r = rungs; r < rungs + count; r++) {
        const lanes step = r->step;
        if (rises)
            r->upper = lanes_add(lanes_mul(r->upper, step, m), r->lower, m);
        else
            r->lower = lanes_add(lanes_mul(r->lower, step, m), r->upper, m);
        r->step = lanes_sub(lanes_mul(step, step, m), two, m);
    }
}

/* Sets terms[i], of size 1/2, to s(index) for index >= 1, from rungs with a = 0 and b = 1. */
static void run_ladder(lanes *restrict terms, rung *restrict rungs, size_t count, uint64_t index,
                       const lanes_moduli *restrict m)
{
    for (unsigned climbed = 1; index > 1; index >>= 1, climbed++) {
        if (index & 1)
            climb(rungs, count, true, m);
        else
            climb(rungs, count, false, m);
        if (climbed % 8 == 0 && index > 3)
            for (rung *r = rungs; r < rungs + count; r++)
                r->upper = lanes_reduce(r->upper, m), r->lower = lanes_reduce(r->lower, m);
    }
    /* After eight rungs, this last half rung reaches 7.1. */
    for (size_t i = 0; i < count; i++)
        terms[i] = lanes_reduce(
            lanes_add(lanes_mul(rungs[i].upper, rungs[i].step, m), rungs[i].lower, m), m);
}

/* For each angle, F(y) in the zero class, and otherwise V_q(y). As sequences in h, F starts with
 * s(-1) = s(0) = 1 for q = 2h + 1, and with s(-1) = -1 and s(0) = 0 for q = 2h. */
static void fill_terms(lanes *restrict terms, const lanes *restrict cosines,
                       const tc_product_part *part, const lanes_moduli *restrict m)
{
    const lanes zero = lanes_small(0, m), one = lanes_small(1, m), four = lanes_small(4, m);
    const bool is_odd = part->length % 2;
    for (size_t first = 0; first < part->degree; first += BLOCK) {
        const size_t count = part->degree - first < BLOCK ? part->degree - first : BLOCK;
        rung rungs[BLOCK];
        for (size_t i = 0; i < count; i++) {
            const lanes y = lanes_reduce(lanes_add(cosines[part->units[first + i]], four, m), m);
            if (part->length == 1)
                terms[first + i] = y;
            else if (!part->is_zero_class)
                rungs[i] = (rung){cosines[0], lanes_sub(zero, y, m), y};
            else
                rungs[i] = is_odd ? (rung){one, lanes_sub(zero, one, m), y} : (rung){zero, one, y};
        }
        if (part->length > 1)
            run_ladder(terms + first, rungs, count, part->length >> part->is_zero_class, m);
    }
}

enum { PLACES = LANES == 1 ? 4 : 2 * LANES };
typedef int32_t place_vector __attribute__((vector_size(PLACES * sizeof(int32_t))));

/* Sets places[j], for j <= order / 2, to the distance from j * multiplier to the nearest multiple
 * of the order: where to find that angle's cosine. */
static void fill_places(int32_t *places, int32_t order, int32_t multiplier)
{
    place_vector angles = {0};
    int32_t stride = 0;
    for (size_t j = 0; j < PLACES; j++) {
        angles[j] = stride;
        stride += multiplier - (stride + multiplier > order / 2 ? order : 0);
    }
    stride += stride < 0 ? order : 0;
    for (int32_t j = 0; j <= order / 2; j += PLACES) {
        const place_vector signs = angles >> 31, distances = (angles ^ signs) - signs;
        memcpy(places + j, &distances, sizeof distances);
        angles += stride;
        angles -= order & (angles > order / 2);
    }
}

typedef enum cosine_use { IGNORED, ADDED, SUBTRACTED } cosine_use;

typedef struct norm_input {
    const lanes *terms, *cosines;
    const uint32_t *units;
    const int32_t *places;
    size_t degree;
} norm_input;

/* Of size 1.6. */
static inline lanes conjugate(const norm_input *in, size_t i, cosine_use use, const lanes_moduli *m)
{
    if (use == IGNORED)
        return in->terms[i];
    const lanes cosine = in->cosines[in->places[in->units[i]]];
    return use == ADDED ? lanes_add(in->terms[i], cosine, m) : lanes_sub(in->terms[i], cosine, m);
}

/* Products keep size 0.63. */
__attribute__((always_inline)) static inline lanes norm(const norm_input *in, cosine_use use,
                                                        const lanes_moduli *m)
{
    lanes strands[STRANDS];
#pragma GCC unroll 8
    for (size_t s = 0; s < STRANDS; s++)
        strands[s] = lanes_small(1, m);
    size_t i = 0;
    for (; i + STRANDS <= in->degree; i += STRANDS) {
#pragma GCC unroll 8
        for (size_t s = 0; s < STRANDS; s++)
            strands[s] = lanes_mul(strands[s], conjugate(in, i + s, use, m), m);
    }
#pragma GCC unroll 8
    for (size_t s = 0; s < STRANDS; s++)
        if (i + s < in->degree)
            strands[s] = lanes_mul(strands[s], conjugate(in, i + s, use, m), m);
#pragma GCC unroll 8
    for (size_t s = STRANDS - 1; s > 0; s--)
        strands[(s - 1) / 2] = lanes_mul(strands[(s - 1) / 2], strands[s], m);
    return strands[0];
}

static void store_column(const tc_norms_job *job, size_t column, lanes value, const lanes_moduli *m)
{
    uint64_t residues[LANES];
    lanes_store(residues, value, m);
    for (size_t lane = 0; lane < LANES && lane < job->live; lane++)
        job->out[lane * tc_part_columns(job->part) + column] = residues[lane];
}

/* With b(i) the product over coset i, e(i) the periods and c = (l - 1) / f, the sum over i of b(i)
 * (e(i + k) - c) is l times coordinate k. Sums reach size 7.1. */
static void store_coordinates(const tc_norms_job *job, norm_input in, const lanes_moduli *m)
{
    const tc_product_part *part = job->part;
    const size_t cosets = part->cosets, summands = part->conductor / 2 / cosets;
    lanes products[TC_MAX_COSETS], periods[TC_MAX_COSETS];
    in.degree /= cosets;
    for (size_t i = 0; i < cosets; i++, in.terms += in.degree) {
        products[i] = norm(&in, IGNORED, m);
        lanes sum = lanes_sub(lanes_small(0, m), lanes_small(2 * summands, m), m);
        for (size_t k = 0; k < summands; k++)
            sum = lanes_add(k % 6 ? sum : lanes_reduce(sum, m),
                            in.cosines[part->periods[i * summands + k]], m);
        periods[i] = lanes_reduce(sum, m);
    }
    for (size_t k = 0; k < cosets; k++) {
        lanes sum = lanes_small(0, m);
        for (size_t i = 0; i < cosets; i++) {
            const lanes period = periods[i + k < cosets ? i + k : i + k - cosets];
            sum =
                lanes_add(i % 6 ? sum : lanes_reduce(sum, m), lanes_mul(products[i], period, m), m);
        }
        store_column(job, k, sum, m);
    }
}

void LANES_NAME(tc_norms)(const tc_norms_job *job)
{
    const tc_product_part *part = job->part;
    const lanes_moduli m = lanes_moduli_of(job->primes);
    lanes *terms = job->scratch, *cosines = terms + part->degree;
    int32_t *places = (int32_t *)(cosines + part->order / 2 + 2);
    fill_cosines(cosines, part->order, lanes_reduce(lanes_load(job->cosines, &m), &m), &m);
    fill_terms(terms, cosines, part, &m);
    const norm_input in = {terms, cosines, part->units, places, part->degree};
    if (part->cosets) {
        store_coordinates(job, in, &m);
    } else if (part->is_zero_class) {
        store_column(job, 0, norm(&in, IGNORED, &m), &m);
    } else {
        for (size_t j = 0; j < part->norms; j++) {
            fill_places(places, (int32_t)part->order, (int32_t)part->multipliers[j]);
            store_column(job, j,
                         part->length % 2 ? norm(&in, ADDED, &m) : norm(&in, SUBTRACTED, &m), &m);
        }
    }
}
