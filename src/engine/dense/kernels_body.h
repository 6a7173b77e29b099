/* The two sums over signs, in the vocabulary of lanes.h. All lanes have one modulus p, and differ
 * in their signs. The including file adds `number`, which a lane holds, and exact_mul_add(), which
 * like the plain operators is right while its result is at most 2^53 in size.
 *
 * Beyond the rules of lanes.h, lanes_mul() is given factors of sizes up to p and 2^50. The proof in
 * lanes_vector.h needs only |a b| <= 2^50 p to give a result below 3p/4. */

#include "arith/arith.h"
#include "engine/dense/dense.h"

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

/* The signs of the last rows, the inner ones, come from a table. After its patterns is
 * one vector of zeros, which makes up numbers. */
enum { INNER_ROWS = 10, PATTERNS = 1 << INNER_ROWS };
enum { AT_ONCE = 8, SIEVED_SUMS = 32, MOST = TC_DENSE_MOST_ORDER };

typedef struct glynn {
    const tc_sign_sum *sum;
    lanes_moduli moduli[TC_DENSE_MOST_MODULI];
    lanes totals[TC_DENSE_MOST_MODULI];
    number rows[MOST][MOST];
    number signs[PATTERNS + LANES]; /* the product of each pattern */
    size_t group_ends[MOST];        /* the product of a group of columns is at most 2^50 */
    struct glynn_column {
        /* Its sum over the inner rows is a vector's figure, plus a lane's. */
        _Alignas(lanes) number by_lane[LANES];
        number by_vector[PATTERNS / LANES + 1];

        /* By SIEVED_SUMS more than its sum over the rest: the patterns that bring it to 0. */
        uint64_t zeros[2 * SIEVED_SUMS][PATTERNS / 64];
    } columns[];
} glynn;

/* Adds the terms of a few vectors of patterns, given each column's sum over the other rows. */
static inline void add_terms(glynn *g, const number *sums, number sign, const size_t *vectors)
{
    const size_t moduli = g->sum->modulus_count;
    lanes products[AT_ONCE], terms[TC_DENSE_MOST_MODULI][AT_ONCE];
    TC_UNROLLED
    for (size_t v = 0; v < AT_ONCE; v++)
        products[v] = sign * load(g->signs + vectors[v] * LANES);
    for (size_t group = 0, column = 0; column < g->sum->order; group++) {
        for (; column < g->group_ends[group]; column++) {
            const lanes rest = sums[column] + load(g->columns[column].by_lane);
            TC_UNROLLED
            for (size_t v = 0; v < AT_ONCE; v++)
                products[v] *= rest + g->columns[column].by_vector[vectors[v]];
        }
        TC_UNROLLED
        for (size_t v = 0; v < AT_ONCE; v++) {
            for (size_t i = 0; i < moduli; i++)
                terms[i][v] = group ? lanes_mul(terms[i][v], products[v], g->moduli + i)
                                    : lanes_reduce(products[v], g->moduli + i);
            products[v] = lanes_spread(1);
        }
    }
    for (size_t i = 0; i < moduli; i++) {
        lanes total = g->totals[i];
        TC_UNROLLED
        for (size_t v = 0; v < AT_ONCE; v++)
            total += terms[i][v];
        g->totals[i] = lanes_reduce(total, g->moduli + i);
    }
}

/* A column that comes to 0 spoils a term, and among small weights that is most terms. So a sieve
 * finds the vectors of patterns that have any term left. */
static void add_patterns(glynn *g, const number *sums, number sign)
{
    uint64_t spoiled[PATTERNS / 64] = {0};
    for (size_t j = 0; j < g->sum->order; j++) {
        const uint64_t sum = (uint64_t)((int64_t)sums[j] + SIEVED_SUMS);
        for (size_t k = 0; sum < (uint64_t)2 * SIEVED_SUMS && k < PATTERNS / 64; k++)
            spoiled[k] |= g->columns[j].zeros[sum][k];
    }
    size_t vectors[PATTERNS / LANES + AT_ONCE], count = 0;
    TC_UNROLLED
    for (size_t first = 0; first < PATTERNS; first += LANES) {
        vectors[count] = first / LANES;
        count += (~spoiled[first / 64] >> first % 64 & ((1U << LANES) - 1)) != 0;
    }
    for (size_t v = 0; v < AT_ONCE; v++)
        vectors[count + v] = PATTERNS / LANES;
    for (size_t v = 0; v < count; v += AT_ONCE)
        add_terms(g, sums, sign, vectors + v);
}

/* Gives a row each sign that the share allows. That of the first row is always 1. */
static void choose_sign(glynn *g, uint64_t share, size_t row, const number *sums, number sign)
{
    const bool is_fixed = row <= g->sum->shared_signs;
    for (uint64_t turn = 0; turn < (is_fixed ? 1 : 2); turn++) {
        const number own = is_fixed ? sign_of(share << 1, row) : sign_of(turn, 0);
        number next[MOST];
        for (size_t j = 0; j < g->sum->order; j += LANES) {
            const lanes all = load(sums + j) + own * load(g->rows[row] + j);
            memcpy(next + j, &all, sizeof all);
        }
        if (row + 1 + INNER_ROWS < g->sum->order)
            choose_sign(g, share, row + 1, next, sign * own);
        else
            add_patterns(g, next, sign * own);
    }
}

/* A pattern has one more minus sign than that without its lowest bit. */
static void tabulate_column(struct glynn_column *column, const tc_sign_sum *sum, size_t j)
{
    const size_t first_row = sum->order - INNER_ROWS;
    int64_t inner[PATTERNS] = {0};
    for (size_t i = first_row; i < sum->order; i++)
        inner[0] += sum->entries[i][j];
    for (size_t k = 0; k < PATTERNS; k++) {
        if (k > 0)
            inner[k] =
                inner[k & (k - 1)] - 2 * sum->entries[first_row + (size_t)__builtin_ctzll(k)][j];
        column->by_lane[k % LANES] = (number)(inner[k % LANES] - inner[0]);
        column->by_vector[k / LANES] = (number)inner[k - k % LANES];
        if (llabs(inner[k]) < SIEVED_SUMS)
            column->zeros[SIEVED_SUMS - inner[k]][k / 64] |= (uint64_t)1 << k % 64;
    }
}

static void start_permanent(glynn *g, const tc_sign_sum *sum)
{
    g->sum = sum;
    for (size_t i = 0; i < sum->modulus_count; i++)
        g->moduli[i] = spread_modulus(sum->moduli[i]);
    for (size_t pattern = 0; pattern < PATTERNS; pattern++)
        g->signs[pattern] = __builtin_parityll(pattern) ? -1 : 1;
    tc_uint128 group_bound = 1;
    for (size_t j = 0, group = 0; j < sum->order; j++) {
        uint64_t bound = 0; /* at most 64 times 2^43 */
        for (size_t i = 0; i < sum->order; i++) {
            g->rows[i][j] = (number)sum->entries[i][j];
            bound += (uint64_t)llabs(sum->entries[i][j]);
        }
        tabulate_column(&g->columns[j], sum, j);
        if ((group_bound *= bound) > (uint64_t)1 << 50) {
            group_bound = bound;
            group++;
        }
        g->group_ends[group] = j + 1;
    }
}

static void permanent(uint64_t *totals, const tc_sign_sum *sum, uint64_t share, glynn *g)
{
    if (!g->sum)
        start_permanent(g, sum);
    memset(g->totals, 0, sizeof g->totals);
    choose_sign(g, share, 0, (const number[MOST]){0}, 1);
    for (size_t i = 0; i < sum->modulus_count; i++)
        add_lanes_to(totals + i, g->totals[i], sum->moduli[i]);
}

/* ---- Hafnians ---- */

/* A level is a graph whose weights are polynomials. Its vertices count from 1, and a loop is an
 * edge to vertex 0. The common factor comes first, and then the edges by their later ends. */
static inline size_t edge_at(size_t later, size_t earlier)
{
    return 1 + later * (later - 1) / 2 + earlier;
}

/* The coefficients of each polynomial once so many pairs of vertices are gone: its degree is
 * rounded up to whole blocks. */
enum { BLOCK = 4 };
static inline size_t terms_after(size_t gone)
{
    return (gone / BLOCK + 1) * BLOCK + 1;
}

static inline size_t level_size(size_t order, size_t gone)
{
    return edge_at(order - 2 * gone + 1, 0) * terms_after(gone);
}

typedef struct bjorklund {
    lanes signs[MOST / 2]; /* of each pair of vertices, where the share fixes them; else 1 */
    lanes_moduli modulus;
    const tc_sign_sum *sum;
    bool is_wide;
} bjorklund;

/* Small residues are at most 2^23 + 1 in size, so 64 products and a residue stay below 2^53. */
TC_EXPANDED lanes mul_add(lanes a, lanes b, lanes total, const lanes_moduli *m, bool is_wide)
{
    return is_wide ? (lanes)(total + lanes_mul(a, b, m)) : exact_mul_add(a, b, total);
}

/* Adds the block of coefficients of a b that starts at `first`. */
TC_EXPANDED void multiply_block(lanes block[BLOCK], const lanes *a, const lanes *b, size_t first,
                                const lanes_moduli *m, bool is_wide)
{
    for (size_t i = 0; i < first; i++) {
        TC_UNROLLED
        for (size_t t = 0; t < BLOCK; t++)
            block[t] = mul_add(a[i], b[first + t - i], block[t], m, is_wide);
    }
    TC_UNROLLED
    for (size_t step = 0; step < BLOCK; step++) {
        TC_UNROLLED
        for (size_t t = step; t < BLOCK; t++)
            block[t] = mul_add(a[first + step], b[t - step], block[t], m, is_wide);
    }
}

/* Sets both[0] and both[apart] to old + sign x (a b + c d) and old - sign x (a b + c d). Without c,
 * the second product is left out. */
TC_EXPANDED void update(lanes *both, size_t apart, const lanes *old, const lanes *const factors[4],
                        size_t terms, lanes sign, const lanes_moduli *m, bool is_wide)
{
    both[0] = both[apart] = old[0];
    for (size_t first = 0; first + 1 < terms; first += BLOCK) {
        lanes ab[BLOCK] = {0}, cd[BLOCK] = {0};
        multiply_block(ab, factors[0], factors[1], first, m, is_wide);
        if (factors[2])
            multiply_block(cd, factors[2], factors[3], first, m, is_wide);
        TC_UNROLLED
        for (size_t t = 0; t < BLOCK; t++) {
            const size_t k = first + t + 1;
            both[k] = lanes_reduce(exact_mul_add(sign, ab[t] + cd[t], old[k]), m);
            both[apart + k] = lanes_reduce(exact_mul_add(-sign, ab[t] + cd[t], old[k]), m);
        }
    }
}

static lanes remove_pair(const bjorklund *h, size_t gone, const lanes *level, lanes *scratch);

/* Removes the last two vertices, u and v. The two next levels go at the start of the scratch. */
TC_EXPANDED lanes remove_pair_as(const bjorklund *h, size_t gone, const lanes *level,
                                 lanes *scratch, bool is_wide)
{
    const lanes_moduli modulus = h->modulus, *m = &modulus;
    const size_t u = h->sum->order - 2 * gone, v = u - 1, terms = terms_after(gone);
    const lanes *at_u = level + edge_at(u, 0) * terms, *at_v = level + edge_at(v, 0) * terms;
    const lanes *alone = level + edge_at(u, v) * terms; /* u and v, matched with no others */
    lanes with_loops[MOST / 2];
    for (size_t first = 0; h->sum->has_loops && first + 1 < terms; first += BLOCK) {
        memcpy(with_loops + first, alone + first, BLOCK * sizeof *alone);
        multiply_block(with_loops + first, at_u, at_v, first, m, is_wide);
        for (size_t k = first; k < first + BLOCK; k++)
            with_loops[k] = lanes_reduce(with_loops[k], m);
    }
    alone = h->sum->has_loops ? with_loops : alone;
    if (v == 1) {
        lanes total = lanes_spread(0);
        for (size_t k = 0; k <= gone; k++)
            total = mul_add(level[k], alone[gone - k], total, m, is_wide);
        return lanes_reduce(total, m);
    }
    const size_t apart = level_size(h->sum->order, gone + 1);
    const size_t next_terms = terms_after(gone + 1);
    const lanes sign = h->signs[gone];
    update(scratch, apart, level, (const lanes *[4]){level, alone}, terms, sign, m, is_wide);
    for (size_t i = 1; i < v; i++)
        for (size_t j = !h->sum->has_loops; j < i; j++) {
            const lanes *const factors[4] = {at_u + i * terms, at_v + j * terms, at_v + i * terms,
                                             at_u + j * terms};
            update(scratch + edge_at(i, j) * next_terms, apart, level + edge_at(i, j) * terms,
                   factors, terms, sign, m, is_wide);
        }
    const lanes plus = remove_pair(h, gone + 1, scratch, scratch + 2 * apart);
    if (gone <= h->sum->shared_signs)
        return sign * plus;
    const lanes minus = remove_pair(h, gone + 1, scratch + apart, scratch + 2 * apart);
    return lanes_reduce(plus - minus, m);
}

static lanes remove_pair(const bjorklund *h, size_t gone, const lanes *level, lanes *scratch)
{
    return h->is_wide ? remove_pair_as(h, gone, level, scratch, true)
                      : remove_pair_as(h, gone, level, scratch, false);
}

static void hafnian(uint64_t *totals, const tc_sign_sum *sum, uint64_t share, void *scratch)
{
    const size_t order = sum->order, terms = terms_after(0);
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
                lanes_spread((number)sum->entries[i][j]);
    add_lanes_to(totals, remove_pair(&h, 0, level, level + level_size(order, 0)), *sum->moduli);
}

static size_t scratch_bytes(const tc_sign_sum *sum)
{
    if (sum->is_bipartite)
        return sizeof(glynn) + sum->order * sizeof(struct glynn_column);
    size_t size = 0;
    for (size_t gone = 0; 2 * gone < sum->order; gone++)
        size += 2 * level_size(sum->order, gone);
    return size * sizeof(lanes);
}

static void add_share(uint64_t *totals, const tc_sign_sum *sum, uint64_t share, void *scratch)
{
    if (sum->is_bipartite)
        permanent(totals, sum, share, scratch);
    else
        hafnian(totals, sum, share, scratch);
}

const tc_dense_kernel LANES_NAME(tc_dense_kernel) = {scratch_bytes, add_share};
