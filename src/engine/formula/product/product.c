/* The engine for dominoes on a rectangle by the Kasteleyn product: its costs and its two routes. */
#include <math.h>

#include "arith/crt.h"
#include "arith/lanes.h"
#include "arith/multiply.h"
#include "base/memory.h"
#include "engine/formula/product/norms.h"
#include "engine/formula/product/together.h"

/* Beyond this no integer holds the count, and the board is not examined. */
#define MOST_CELLS 0x1p39

/* Below this, the driver's own set-up is a large share of the time. */
#define BRIEF_SECONDS 1e-3

/* Measured seconds at each SIMD level. */
static const double product_seconds[] = {1.5e-9, 0.36e-9, 0.2e-9};
static const double prime_seconds[] = {1.6e-6, 0.6e-6, 0.45e-6};
static const double root_seconds[] = {0.3e-6, 0.1e-6, 0.08e-6};

static bool has_odd_area(const tc_task *task)
{
    return task->board.size[TC_ROW] & task->board.size[TC_COL] & 1;
}

/* One pass over the primes of a part, for `norms` of its norms. */
static double pass_seconds(const tc_part *part, double primes, double norms, tc_simd simd)
{
    const double lanes = (double)tc_lane_count(simd);
    return 2e-6 + primes * root_seconds[simd] +
           ceil(primes / lanes) * lanes * tc_part_products(part, norms) * product_seconds[simd];
}

/* Adds a part's cost by each route; false if its progression has too few primes. */
static bool add_part_cost(tc_cost *apart, tc_cost *together, const tc_part *part,
                          const tc_machine *machine)
{
    const double norms = tc_part_likely_norms(part), bits = tc_part_likely_bits(part);
    const double primes = floor(bits / (TC_PRODUCT_PRIME_BITS - 0.1)) + 2;
    const double search = 2e-6 + primes * prime_seconds[machine->simd];
    const double alone = norms * (search + pass_seconds(part, primes, 1, machine->simd));
    const double shared = pass_seconds(part, primes, norms, machine->simd);
    apart->seconds += alone / (alone > BRIEF_SECONDS ? machine->threads : 1) +
                      norms * (5e-6 + tc_crt_seconds(primes, 1, machine));
    together->seconds += search + shared / (shared > BRIEF_SECONDS ? machine->threads : 1) +
                         tc_crt_seconds(primes, norms, machine);
    const double scratch = (double)(machine->threads * tc_norms_bytes(part, machine->simd));
    apart->bytes = fmax(apart->bytes, scratch + tc_crt_bytes(primes, 1));
    together->bytes = fmax(together->bytes, scratch + tc_crt_bytes(primes, norms));
    const tc_prime_family family =
        tc_product_family(part->order, (uint64_t)bits, tc_part_products(part, 1));
    return 1.03 * primes < (double)(tc_prime_windows(&family) * family.per_window);
}

static tc_status estimate_parts(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                                tc_error *error)
{
    const uint64_t *size = query->task->board.size;
    tc_part items[2 * TC_PRODUCT_MAX_DIVISORS];
    const size_t count = tc_parts_outline(items, size[TC_ROW], size[TC_COL]);
    tc_cost apart = *cost, together = *cost;
    double norms = 0;
    for (size_t i = 0; i < count; i++) {
        norms += tc_part_likely_norms(items + i);
        if (!add_part_cost(&apart, &together, items + i, machine))
            return tc_fail(error, TC_UNSUPPORTED,
                           "its supply of primes is too small for this board");
    }
    apart.residues = count > 0;
    const bool shares = norms > (double)count || together.seconds < BRIEF_SECONDS;
    *cost = shares && !query->wants_residues ? together : apart;
    if (norms > 1) {
        cost->seconds += tc_multiply_all_seconds(cost->bits, norms, machine->simd);
        cost->bytes = fmax(cost->bytes, cost->bits / 8 * 12);
    }
    return TC_OK;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    if (!tc_task_is_domino_rectangle(query->task))
        return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes on a whole rectangle");
    if (query->modulus || query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it gives only single exact counts");
    *cost = (tc_cost){.seconds = 1e-6, .vectorised = machine->simd != TC_SIMD_NONE};
    if (has_odd_area(query->task))
        return TC_OK;
    const double rows = (double)query->task->board.size[TC_ROW];
    const double columns = (double)query->task->board.size[TC_COL], shorter = fmin(rows, columns);
    /* Catalan / (pi ln 2) bits a cell, less what the edges lose. */
    cost->bits = fmax(1, 0.42071 * (rows + 1) * (columns + 1) - 0.6358 * (rows + columns));
    if (shorter == 1) {
        cost->bits = 1;
        return TC_OK;
    }
    if (rows * columns < MOST_CELLS)
        return estimate_parts(cost, query, machine, error);
    const double primes = cost->bits / TC_PRODUCT_PRIME_BITS;
    cost->seconds = primes * shorter * log2(rows + columns) * product_seconds[machine->simd] /
                        machine->threads +
                    tc_crt_seconds(primes, 1, machine);
    cost->bytes = tc_crt_bytes(primes, 1);
    return TC_OK;
}

static tc_status split_board(tc_parts **parts, const tc_task *task, tc_error *error)
{
    const uint64_t rows = task->board.size[TC_ROW], columns = task->board.size[TC_COL];
    if (rows > 1 && columns > 1 && (double)rows * (double)columns >= MOST_CELLS)
        return tc_fail(error, TC_LIMIT, "the count is too long to hold; --mod can reduce it");
    return tc_parts_new(parts, rows, columns, error);
}

static tc_status count_board(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    if (has_odd_area(query->task))
        return TC_OK;
    tc_parts *parts = NULL;
    TC_TRY(split_board(&parts, query->task, run->error));
    const tc_status status = tc_count_together(values, parts, run);
    tc_parts_free(parts);
    return status;
}

/* The route by residues has one factor for each norm. */
typedef struct product_state {
    tc_parts *parts;
    tc_factor *factors;
    tc_norms *norms;
} product_state;

static void close_board(void *state)
{
    product_state *opened = state;
    if (opened) {
        tc_parts_free(opened->parts);
        tc_free(opened->factors);
        tc_free(opened->norms);
    }
    tc_free(opened);
}

static tc_status list_factors(product_state *opened, tc_factoring *factoring, const tc_run *run)
{
    const tc_part *items = opened->parts->items, *end = items + opened->parts->count;
    size_t count = 0;
    for (const tc_part *part = items; part < end; part++)
        count += part->norms;
    opened->factors = tc_alloc(count, sizeof *opened->factors);
    opened->norms = tc_alloc(count, sizeof *opened->norms);
    if (!opened->factors || !opened->norms)
        return tc_out_of_memory(run->error);
    *factoring = (tc_factoring){.factors = opened->factors, .concurrent = run->machine.threads};
    for (const tc_part *part = items; part < end; part++) {
        const tc_prime_family family =
            tc_product_family(part->order, part->bits, tc_part_products(part, 1));
        for (size_t j = 0; j < part->norms; j++) {
            opened->norms[factoring->count] = (tc_norms){part, j, 1};
            opened->factors[factoring->count++] =
                (tc_factor){part->bits, j < part->squared ? 2 : 1, family};
        }
    }
    return TC_OK;
}

static tc_status open_board(void **state, tc_factoring *factoring, const tc_query *query,
                            const tc_run *run)
{
    *state = NULL;
    if (has_odd_area(query->task))
        return tc_fail(run->error, TC_UNSUPPORTED, "a board of odd area has no factors");
    product_state *opened = tc_alloc_zero(1, sizeof *opened);
    if (!opened)
        return tc_out_of_memory(run->error);
    tc_status status = split_board(&opened->parts, query->task, run->error);
    if (status == TC_OK)
        status = list_factors(opened, factoring, run);
    if (status == TC_OK)
        *state = opened;
    else
        close_board(opened);
    return status;
}

static tc_status residues(uint64_t *out, void *state, size_t factor, const uint64_t *primes,
                          size_t count, const tc_run *run)
{
    const product_state *opened = state;
    if (!tc_norms_modulo(out, 1, opened->norms + factor, primes, count, run->machine.simd))
        return tc_out_of_memory(run->error);
    return TC_OK;
}

const tc_engine tc_formula_product_engine = {.method = "formula",
                                             .name = "formula-product",
                                             .estimate = estimate,
                                             .count = count_board,
                                             .open = open_board,
                                             .residues = residues,
                                             .close = close_board};
