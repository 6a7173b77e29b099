/* The Pfaffian of a sparse skew matrix, modulo several primes at a time.
 *
 * Rows 2k and 2k + 1 are a matched pair (p, q). Taking it away multiplies the Pfaffian by a(p,q),
 * and adds (a(q,i) a(p,j) - a(p,i) a(q,j)) / a(p,q) to a(i,j). The first k pivots multiply to the
 * matchings of the first k pairs, all of one sign since the other pairs complete each of them. So
 * under positive weights no pivot is 0 but by chance of the prime, and one pattern serves all. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "arith/modular.h"
#include "arith/primes.h"
#include "engine/planar/pair_graph.h"

/* A residue and 255 products of two stay below 2^64. */
enum {
    LANES = 8,
    PRIME_BITS = 28,
    PRODUCTS_A_SUM = 255,
    MOST_LOST_PRIMES = 64,
    BATCHES_A_ROUND = 16
};

/* Of the upper triangle, when its row is eliminated. Entries count from 1, so that 0 ends a list.
 */
typedef struct entry {
    uint32_t row;
    uint32_t next;   /* in its column, leaving out the pivots */
    uint32_t beyond; /* the first entry of the pair's other row that lies in a later column */
} entry;

typedef struct matrix {
    const tc_pair_graph *graph;
    const bool *forward;
    const uint32_t *order;
    uint32_t *place, *start, *top; /* of a vertex; a row's first entry; a column's list */
    uint32_t *columns;
    entry *entries;
    uint64_t products;
    uint32_t primes[BATCHES_A_ROUND][LANES],
        values[BATCHES_A_ROUND][LANES]; /* a lost prime becomes 0 */
    tc_budget *budget;
} matrix;

static int compare_columns(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

static tc_status add_row(matrix *a, uint32_t row, uint32_t *seen)
{
    const size_t size = a->graph->vertices;
    uint32_t end = a->start[row];
    if (end > UINT32_MAX - size || !TC_BUDGET_RESERVE(a->budget, a->columns, end + size) ||
        !TC_BUDGET_RESERVE(a->budget, a->entries, end + size))
        return end > UINT32_MAX - size
                   ? tc_fail(a->budget->run->error, TC_LIMIT, "its matrix has over 2^32 entries")
                   : TC_LIMIT;
    for (uint32_t d = a->graph->first[a->order[row]]; d < a->graph->first[a->order[row] + 1]; d++)
        if (a->place[a->graph->darts[d].head] > row)
            seen[a->columns[end++] = a->place[a->graph->darts[d].head]] = row + 1;
    const uint64_t before = a->products;
    for (uint32_t e = a->top[row]; e; e = a->entries[e].next) {
        const uint32_t other = a->entries[e].row ^ 1;
        uint32_t *beyond = &a->entries[e].beyond;
        for (*beyond = a->start[other + 1];
             *beyond > a->start[other] && a->columns[*beyond - 1] > row;)
            if (seen[a->columns[--*beyond]] <= row)
                seen[a->columns[end++] = a->columns[*beyond]] = row + 1;
        a->products += a->start[other + 1] - *beyond + 8;
    }
    qsort(a->columns + a->start[row], end - a->start[row], sizeof *a->columns, compare_columns);
    for (uint32_t e = a->start[row]; e < end; e++)
        if (a->columns[e] > (row | 1)) {
            a->entries[e] = (entry){.row = row, .next = a->top[a->columns[e]]};
            a->top[a->columns[e]] = e;
        }
    a->start[row + 1] = end;
    return tc_budget_tick(a->budget, a->products - before + 1, -1);
}

typedef struct batch {
    const uint32_t *primes;
    uint64_t (*sums)[LANES]; /* of the row in hand, by column */
    uint32_t (*entries)[LANES], (*inverses)[LANES];
} batch;

static void add_multiple(uint64_t (*restrict sums)[LANES], const uint32_t *restrict factor,
                         const uint32_t *restrict values, const uint32_t *restrict columns,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (unsigned lane = 0; lane < LANES; lane++)
            sums[columns[i]][lane] += (uint64_t)factor[lane] * values[i * LANES + lane];
}

static void reduce_row(const matrix *a, const batch *b, uint32_t row)
{
    for (uint32_t e = a->start[row]; e < a->start[row + 1]; e++)
        for (unsigned lane = 0; lane < LANES; lane++)
            b->entries[e][lane] = (uint32_t)(b->sums[a->columns[e]][lane] %= b->primes[lane]);
}

static void eliminate_row(const matrix *a, const batch *b, uint32_t row, mpz_t weight)
{
    for (uint32_t e = a->start[row]; e < a->start[row + 1]; e++)
        memset(b->sums[a->columns[e]], 0, sizeof *b->sums);
    for (uint32_t d = a->graph->first[a->order[row]]; d < a->graph->first[a->order[row] + 1]; d++) {
        const uint32_t column = a->place[a->graph->darts[d].head];
        tc_dart_weight(weight, a->graph, d);
        if (!a->forward[d])
            mpz_neg(weight, weight);
        for (unsigned lane = 0; column > row && lane < LANES; lane++)
            b->sums[column][lane] = mpz_fdiv_ui(weight, b->primes[lane]);
    }
    unsigned products = 0;
    for (uint32_t e = a->top[row]; e; e = a->entries[e].next) {
        const entry from = a->entries[e];
        uint32_t factor[LANES];
        for (unsigned lane = 0; lane < LANES; lane++) {
            const uint32_t value =
                from.row % 2 ? b->entries[e][lane] : b->primes[lane] - b->entries[e][lane];
            factor[lane] =
                (uint32_t)((uint64_t)value * b->inverses[from.row / 2][lane] % b->primes[lane]);
        }
        add_multiple(b->sums, factor, b->entries[from.beyond], a->columns + from.beyond,
                     a->start[(from.row ^ 1) + 1] - from.beyond);
        if (++products % PRODUCTS_A_SUM == 0)
            reduce_row(a, b, row);
    }
    reduce_row(a, b, row);
}

static tc_status eliminate(void *context, size_t share)
{
    matrix *a = context;
    const size_t size = a->graph->vertices;
    uint32_t primes[LANES], *value = a->values[share];
    memcpy(primes, a->primes[share], sizeof primes);
    const batch b = {primes, tc_budget_alloc(a->budget, size, sizeof *b.sums),
                     tc_budget_alloc(a->budget, (size_t)a->start[size] + 1, sizeof *b.entries),
                     tc_budget_alloc(a->budget, size, sizeof *b.inverses)};
    const bool ready = b.sums && b.entries && b.inverses;
    mpz_t weight;
    mpz_init(weight);
    for (uint32_t row = 0; ready && row < size; row += 2) {
        eliminate_row(a, &b, row, weight);
        eliminate_row(a, &b, row + 1, weight);
        /* The matching that gave the pairs must count as positive. */
        const bool forward =
            a->forward[tc_dart_between(a->graph, a->order[row], a->order[row + 1])];
        for (unsigned lane = 0; lane < LANES; lane++) {
            const uint32_t pivot = b.entries[a->start[row]][lane], prime = primes[lane];
            b.inverses[row / 2][lane] = (uint32_t)tc_inverse_mod(pivot, prime);
            value[lane] = (uint32_t)((uint64_t)(row ? value[lane] : 1) *
                                     (forward ? pivot : prime - pivot) % prime);
            if (!pivot && row + 2 < size)
                a->primes[share][lane] = 0;
        }
    }
    mpz_clear(weight);
    tc_budget_free(a->budget, b.sums);
    tc_budget_free(a->budget, b.entries);
    tc_budget_free(a->budget, b.inverses);
    return ready ? TC_OK : TC_LIMIT;
}

/* The Pfaffian's square is the determinant, which Hadamard bounds by the lengths of the rows. The
 * margin is far above any rounding. */
static uint64_t bound_bits(const tc_pair_graph *graph)
{
    mpz_t weight, squares;
    mpz_inits(weight, squares, NULL);
    double bits = 0;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        mpz_set_ui(squares, 0);
        for (uint32_t d = graph->first[v]; d < graph->first[v + 1]; d++) {
            tc_dart_weight(weight, graph, d);
            mpz_addmul(squares, weight, weight);
        }
        long exponent;
        const double fraction = mpz_get_d_2exp(&exponent, squares);
        bits += mpz_sgn(squares) ? (log2(fraction) + (double)exponent) / 4 : 0;
    }
    mpz_clears(weight, squares, NULL);
    return (uint64_t)(bits * (1 + 1e-6)) + 2;
}

/* One prime is spare: a wrong residue would leave the sum far outside its bound. */
static tc_status rebuild(mpz_t sum, mpz_t product, matrix *a)
{
    const uint64_t bits = bound_bits(a->graph), wanted = bits + 2 + PRIME_BITS;
    tc_error *error = a->budget->run->error;
    uint32_t prime = ((uint32_t)1 << PRIME_BITS) + 1;
    if (bits > 1 << 24)
        return tc_fail(error, TC_LIMIT, "its count may have over 2^24 bits");
    for (size_t have, lost = 0; (have = mpz_sizeinbase(product, 2)) < wanted;) {
        const size_t needed = (wanted - have) / ((size_t)LANES * (PRIME_BITS - 1)) + 1,
                     most = a->products > 100000000 ? a->budget->run->machine.threads
                                                    : BATCHES_A_ROUND;
        const size_t batches = (size_t)fmin(fmin((double)needed, (double)most), BATCHES_A_ROUND);
        for (size_t i = 0; i < batches * LANES; i++) {
            do
                prime -= 2;
            while (!tc_is_prime(prime));
            a->primes[i / LANES][i % LANES] = prime;
        }
        TC_TRY(tc_budget_share(a->budget, batches, batches * a->products, eliminate, a));
        for (size_t i = 0; i < batches * LANES; i++) {
            const uint64_t p = a->primes[i / LANES][i % LANES];
            lost = p ? 0 : lost + 1;
            if (lost > MOST_LOST_PRIMES)
                return tc_fail(error, TC_UNSUPPORTED, "its negative weights cancel a pivot");
            if (!p)
                continue;
            const uint64_t gap =
                tc_sub_mod(a->values[i / LANES][i % LANES], mpz_fdiv_ui(sum, p), p);
            mpz_addmul_ui(sum, product,
                          tc_mul_mod(gap, tc_inverse_mod(mpz_fdiv_ui(product, p), p), p));
            mpz_mul_ui(product, product, p);
        }
        TC_TRY(tc_budget_tick(a->budget, batches * a->products,
                              fmin(1, (double)mpz_sizeinbase(product, 2) / (double)wanted)));
    }
    if (mpz_sizeinbase(sum, 2) > bits)
        mpz_sub(sum, sum, product);
    return mpz_sizeinbase(sum, 2) > bits
               ? tc_fail(error, TC_MISMATCH, "the spare prime disagrees with the Pfaffian")
               : TC_OK;
}

tc_status tc_sum_matchings(mpz_t sum, const tc_pair_graph *graph, const bool *forward,
                           const uint32_t *order, tc_budget *budget)
{
    const size_t size = graph->vertices;
    uint32_t *room = tc_budget_alloc(budget, 4 * size + 1, sizeof *room);
    if (!room)
        return TC_LIMIT;
    matrix a = {.graph = graph,
                .forward = forward,
                .order = order,
                .place = room,
                .top = room + size,
                .start = room + 3 * size,
                .budget = budget};
    for (uint32_t row = 0; row < size; row++)
        a.place[order[row]] = row;
    a.start[0] = 1;
    tc_status status = TC_OK;
    for (uint32_t row = 0; status == TC_OK && row < size; row++)
        status = add_row(&a, row, room + 2 * size);
    mpz_t product;
    mpz_init_set_ui(product, 1);
    if (status == TC_OK)
        status = rebuild(sum, product, &a);
    if (status != TC_OK)
        mpz_set_ui(sum, 0);
    mpz_clear(product);
    tc_budget_free(budget, a.columns);
    tc_budget_free(budget, a.entries);
    tc_budget_free(budget, room);
    return status;
}
