/* The two sums over signs, in the vocabulary of lanes.h. All lanes have one modulus p, and differ
 * in their signs. The including file adds `number`, which a lane holds, and exact_mul_add(), which
 * is right while its result is at most 2^53 in size.
 *
 * Beyond the rules of lanes.h, lanes_mul() is given factors of sizes up to p and 2^50. The proof in
 * lanes_vector.h needs only |a b| <= 2^50 p to give a result below 3p/4. */
#include <stdlib.h>
#include <string.h>

#include "arith/modular.h"
#include "engine/dense/dense.h"

#define UNROLLED _Pragma("GCC unroll 4")

static inline lanes load(const number *numbers)
{
    lanes all;
    memcpy(&all, numbers, sizeof all);
    return all;
}

static lanes_moduli spread_modulus(uint64_t modulus)
{
    uint64_t words[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        words[lane] = modulus;
    return lanes_moduli_of(words);
}

/* The lanes are below the modulus in size. */
static void add_lanes_to(uint64_t *total, lanes all, uint64_t modulus)
{
    number each[LANES];
    memcpy(each, &all, sizeof each);
    for (size_t lane = 0; lane < LANES; lane++)
        *total = (*total + (uint64_t)((int64_t)each[lane] + (int64_t)modulus)) % modulus;
}

static number sign_of(uint64_t signs, size_t bit)
{
    return signs >> bit & 1 ? -1 : 1;
}

/* ---- Permanents ---- */

enum { PATTERNS = 1 << TC_DENSE_INNER_ROWS, VECTORS = 4, MOST = TC_DENSE_MOST_ORDER };

typedef struct glynn {
    const tc_sign_sum *sum;
    uint64_t share;
    size_t order, outer_rows;
    lanes_moduli moduli[TC_DENSE_MOST_MODULI];
    lanes totals[TC_DENSE_MOST_MODULI];
    number rows[MOST][MOST];
    uint64_t ending[MOST];        /* the columns whose last entry is in each row */
    number inner[MOST][PATTERNS]; /* each column's sum over the inner rows, by their signs */
    number inner_signs[PATTERNS]; /* the products of those signs */
    size_t group_ends[MOST];      /* the product of a group of columns is at most 2^50 */
} glynn;

/* Adds the terms for some patterns of the inner signs, given each column's sum over the rest. */
static inline void add_terms(glynn *g, const number *sums, number sign, size_t pattern)
{
    const size_t moduli = g->sum->modulus_count;
    const lanes zero = lanes_spread(0);
    lanes products[VECTORS], terms[TC_DENSE_MOST_MODULI][VECTORS];
    UNROLLED for (size_t v = 0; v < VECTORS; v++) products[v] =
        exact_mul_add(lanes_spread(sign), load(g->inner_signs + pattern + v * LANES), zero);
    for (size_t group = 0, column = 0; column < g->order; group++) {
        for (; column < g->group_ends[group]; column++) {
            const lanes outer = lanes_spread(sums[column]);
            const number *inner = g->inner[column] + pattern;
            UNROLLED for (size_t v = 0; v < VECTORS; v++) products[v] = exact_mul_add(
                products[v], lanes_add(outer, load(inner + v * LANES), g->moduli), zero);
        }
        for (size_t i = 0; i < moduli; i++) {
            UNROLLED for (size_t v = 0; v < VECTORS; v++) terms[i][v] =
                group ? lanes_mul(terms[i][v], products[v], g->moduli + i)
                      : lanes_reduce(products[v], g->moduli + i);
        }
        UNROLLED for (size_t v = 0; v < VECTORS; v++) products[v] = lanes_spread(1);
    }
    for (size_t i = 0; i < moduli; i++) {
        lanes total = g->totals[i];
        UNROLLED for (size_t v = 0; v < VECTORS; v++) total =
            lanes_add(total, terms[i][v], g->moduli + i);
        g->totals[i] = lanes_reduce(total, g->moduli + i);
    }
}

/* Gives a row each sign that the share allows. A column that ends at 0 spoils every term below. */
static void choose_sign(glynn *g, size_t row, const number *sums, number sign)
{
    const bool is_fixed = row <= g->sum->shared_signs;
    for (uint64_t turn = 0; turn < (is_fixed ? 1 : 2); turn++) {
        const number own = is_fixed ? sign_of(g->share << 1, row) : sign_of(turn, 0);
        number next[MOST];
        for (size_t j = 0; j < g->order; j += LANES) {
            const lanes all =
                exact_mul_add(lanes_spread(own), load(g->rows[row] + j), load(sums + j));
            memcpy(next + j, &all, sizeof all);
        }
        bool vanishes = false;
        for (uint64_t left = g->ending[row]; left; left &= left - 1)
            vanishes |= next[__builtin_ctzll(left)] == 0;
        if (vanishes)
            continue;
        if (row + 1 < g->outer_rows)
            choose_sign(g, row + 1, next, sign * own);
        else
            for (size_t pattern = 0; pattern < PATTERNS; pattern += (size_t)VECTORS * LANES)
                add_terms(g, next, sign * own, pattern);
    }
}

static void permanent(uint64_t *totals, const tc_sign_sum *sum, uint64_t share)
{
    const size_t order = sum->matrix->order;
    glynn g = {
        .sum = sum, .share = share, .order = order, .outer_rows = order - TC_DENSE_INNER_ROWS};
    for (size_t i = 0; i < sum->modulus_count; i++)
        g.moduli[i] = spread_modulus(sum->moduli[i]);
    for (size_t pattern = 0; pattern < PATTERNS; pattern++)
        g.inner_signs[pattern] = __builtin_parityll(pattern) ? -1 : 1;
    tc_uint128 group_bound = 1;
    for (size_t j = 0, group = 0; j < order; j++) {
        uint64_t bound = 0; /* at most 64 times 2^43 */
        size_t last = 0;
        for (size_t i = 0; i < order; i++) {
            const int64_t entry = sum->entries[i * order + j];
            g.rows[i][j] = (number)entry;
            bound += (uint64_t)llabs(entry);
            last = entry ? i : last;
            for (size_t pattern = 0; i >= g.outer_rows && pattern < PATTERNS; pattern++)
                g.inner[j][pattern] += sign_of(pattern, i - g.outer_rows) * (number)entry;
        }
        if (!bound)
            return;
        g.ending[last] |= (uint64_t)1 << j;
        if ((group_bound *= bound) > (uint64_t)1 << 50) {
            group_bound = bound;
            group++;
        }
        g.group_ends[group] = j + 1;
    }
    choose_sign(&g, 0, (const number[MOST]){0}, 1);
    for (size_t i = 0; i < sum->modulus_count; i++)
        add_lanes_to(totals + i, g.totals[i], sum->moduli[i]);
}

/* ---- Hafnians ---- */

/* A level is a graph whose weights are polynomials. Its vertices count from 1, and a loop is an
 * edge to vertex 0. The common factor comes first, and then the edges by their later ends. */
static inline size_t edge_at(size_t later, size_t earlier)
{
    return 1 + later * (later - 1) / 2 + earlier;
}

typedef struct bjorklund {
    lanes signs[MOST / 2]; /* of each pair of vertices, where the share fixes them; else 1 */
    lanes_moduli modulus;
    const tc_sign_sum *sum;
    bool is_wide;
} bjorklund;

/* Small residues are at most 2^23 + 1 in size, so 64 products and a residue stay below 2^53. */
static inline __attribute__((always_inline)) lanes mul_add(lanes a, lanes b, lanes total,
                                                           const lanes_moduli *m, bool is_wide)
{
    return is_wide ? lanes_add(total, lanes_mul(a, b, m), m) : exact_mul_add(a, b, total);
}

/* Sets the block of coefficients of a b that starts at `first`. Those of b slide through
 * registers, so that four products take two loads. */
static inline __attribute__((always_inline)) void
multiply_block(lanes block[TC_DENSE_BLOCK], const lanes *a, const lanes *b, size_t first,
               const lanes_moduli *m, bool is_wide)
{
    lanes window[TC_DENSE_BLOCK];
    UNROLLED for (size_t t = 0; t < TC_DENSE_BLOCK; t++)
    {
        block[t] = lanes_spread(0);
        window[t] = b[first + t];
    }
    for (size_t i = 0; i < first; i += TC_DENSE_BLOCK) {
        UNROLLED for (size_t step = 0; step < TC_DENSE_BLOCK; step++)
        {
            UNROLLED for (size_t t = 0; t < TC_DENSE_BLOCK; t++) block[t] =
                mul_add(a[i + step], window[(t - step) % TC_DENSE_BLOCK], block[t], m, is_wide);
            window[TC_DENSE_BLOCK - 1 - step] = b[first - 1 - i - step];
        }
    }
    UNROLLED for (size_t step = 0; step < TC_DENSE_BLOCK; step++)
    {
        UNROLLED for (size_t t = step; t < TC_DENSE_BLOCK; t++) block[t] =
            mul_add(a[first + step], window[t - step], block[t], m, is_wide);
    }
}

/* Sets both[0] and both[apart] to old + sign x (a b + c d) and old - sign x (a b + c d). Without c,
 * the second product is left out. */
static inline __attribute__((always_inline)) void
update(lanes *both, size_t apart, const lanes *old, const lanes *const factors[4], size_t terms,
       lanes sign, const lanes_moduli *m, bool is_wide)
{
    const lanes opposite = exact_mul_add(sign, lanes_spread(-1), lanes_spread(0));
    both[0] = both[apart] = old[0];
    for (size_t first = 0; first + 1 < terms; first += TC_DENSE_BLOCK) {
        lanes block[TC_DENSE_BLOCK], other[TC_DENSE_BLOCK];
        multiply_block(block, factors[0], factors[1], first, m, is_wide);
        if (factors[2]) {
            multiply_block(other, factors[2], factors[3], first, m, is_wide);
            UNROLLED for (size_t t = 0; t < TC_DENSE_BLOCK; t++) block[t] =
                lanes_add(block[t], other[t], m);
        }
        UNROLLED for (size_t t = 0; t < TC_DENSE_BLOCK; t++)
        {
            const size_t k = first + t + 1;
            both[k] = lanes_reduce(exact_mul_add(sign, block[t], old[k]), m);
            both[apart + k] = lanes_reduce(exact_mul_add(opposite, block[t], old[k]), m);
        }
    }
}

static lanes remove_pair(const bjorklund *h, size_t gone, const lanes *level, lanes *scratch);

/* Removes the last two vertices, u and v. The two next levels go at the start of the scratch. */
static inline __attribute__((always_inline)) lanes
remove_pair_as(const bjorklund *h, size_t gone, const lanes *level, lanes *scratch, bool is_wide)
{
    const lanes_moduli modulus = h->modulus, *m = &modulus;
    const tc_dense_matrix *matrix = h->sum->matrix;
    const size_t u = matrix->order - 2 * gone, v = u - 1, terms = tc_hafnian_terms(gone);
    const lanes *at_u = level + edge_at(u, 0) * terms, *at_v = level + edge_at(v, 0) * terms;
    const lanes *alone = level + edge_at(u, v) * terms; /* u and v, matched with no others */
    lanes with_loops[MOST / 2];
    for (size_t first = 0; matrix->has_loops && first + 1 < terms; first += TC_DENSE_BLOCK) {
        multiply_block(with_loops + first, at_u, at_v, first, m, is_wide);
        for (size_t k = first; k < first + TC_DENSE_BLOCK; k++)
            with_loops[k] = lanes_reduce(lanes_add(with_loops[k], alone[k], m), m);
    }
    alone = matrix->has_loops ? with_loops : alone;
    if (v == 1) {
        lanes total = lanes_spread(0);
        for (size_t k = 0; k <= gone; k++)
            total = mul_add(level[k], alone[gone - k], total, m, is_wide);
        return lanes_reduce(total, m);
    }
    const size_t apart = tc_hafnian_level_size(matrix->order, gone + 1);
    const size_t next_terms = tc_hafnian_terms(gone + 1);
    const lanes sign = h->signs[gone];
    update(scratch, apart, level, (const lanes *[4]){level, alone}, terms, sign, m, is_wide);
    for (size_t i = 1; i < v; i++)
        for (size_t j = !matrix->has_loops; j < i; j++) {
            const lanes *const factors[4] = {at_u + i * terms, at_v + j * terms, at_v + i * terms,
                                             at_u + j * terms};
            update(scratch + edge_at(i, j) * next_terms, apart, level + edge_at(i, j) * terms,
                   factors, terms, sign, m, is_wide);
        }
    const lanes plus = remove_pair(h, gone + 1, scratch, scratch + 2 * apart);
    if (gone <= h->sum->shared_signs)
        return exact_mul_add(sign, plus, lanes_spread(0));
    const lanes minus = remove_pair(h, gone + 1, scratch + apart, scratch + 2 * apart);
    return lanes_reduce(exact_mul_add(minus, lanes_spread(-1), plus), m);
}

static lanes remove_pair(const bjorklund *h, size_t gone, const lanes *level, lanes *scratch)
{
    return h->is_wide ? remove_pair_as(h, gone, level, scratch, true)
                      : remove_pair_as(h, gone, level, scratch, false);
}

static void hafnian(uint64_t *totals, const tc_sign_sum *sum, uint64_t share, void *scratch)
{
    const size_t order = sum->matrix->order, terms = tc_hafnian_terms(0);
    bjorklund h = {.sum = sum,
                   .modulus = spread_modulus(*sum->moduli),
                   .is_wide = *sum->moduli >> TC_DENSE_SMALL_BITS != 0};
    for (size_t pair = 0; pair < order / 2; pair++) {
        number signs[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            signs[lane] = sign_of((share * LANES + lane) << 1, pair);
        h.signs[pair] = load(signs);
    }
    lanes *level = scratch;
    level[0] = lanes_spread(1);
    for (size_t i = 0; i < order; i++)
        for (size_t j = 0; j <= i; j++)
            level[edge_at(i + 1, j == i ? 0 : j + 1) * terms] =
                lanes_spread((number)sum->entries[i * order + j]);
    add_lanes_to(totals, remove_pair(&h, 0, level, level + tc_hafnian_level_size(order, 0)),
                 *sum->moduli);
}

const tc_dense_kernels LANES_NAME(tc_dense_kernels) = {permanent, hafnian};
