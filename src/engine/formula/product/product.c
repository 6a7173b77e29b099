/* Dominoes on a rectangle, exactly, by Kasteleyn's product of 4 cos^2(j pi / (m + 1)) +
 * 4 cos^2(k pi / (n + 1)). For 2x4 that is (1 + 2.618...) (1 + 0.381...) = 5. The factors fall into
 * groups whose products are integers, each far shorter than the count. Modulo a suitable prime the
 * cosines are whole numbers, so each of those integers comes from residues, and nothing is rounded.
 */
#include "engine/formula/product/product.h"

/* Beyond this no integer holds the count, and the board is not split. */
#define MOST_CELLS 0x1p39

/* Such a board has no tiling, or one. */
static bool is_trivial(uint64_t rows, uint64_t columns)
{
    return rows & columns & 1 || rows == 1 || columns == 1;
}

/* False if the part's progression has too few primes. */
static bool add_part_cost(tc_cost *cost, const tc_product_part *part, const tc_machine *machine)
{
    const double columns = tc_part_likely_columns(part), bits = tc_part_likely_bits(part);
    const double products = tc_part_products(part, columns);
    const tc_prime_family family = tc_cosine_family(part->order, (uint64_t)bits, products);
    const double primes = (double)tc_primes_for_bits(&family, (uint64_t)bits) + 1;
    const tc_cost pass = tc_cosine_primes_cost(primes, products, columns, machine);
    const double tower =
        tc_period_norm_products(part->cosets) * tc_multiply_seconds(columns * bits, machine->simd);
    const double scratch = (double)(machine->threads * tc_norms_bytes(part, machine->simd));
    cost->seconds += pass.seconds + tower / machine->threads;
    cost->bytes = fmax(cost->bytes, pass.bytes + scratch + 1.5 * part->cosets * bits);
    return 1.01 * primes < (double)(tc_prime_windows(&family) * family.per_window);
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    if (!tc_task_is_domino_rectangle(query->task))
        return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes on a whole rectangle");
    if (query->modulus || query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it gives only single exact counts");
    const uint64_t *size = query->task->board.size;
    *cost = (tc_cost){.seconds = 1e-6, .bits = 1, .vectorised = machine->simd != TC_SIMD_NONE};
    if (is_trivial(size[TC_ROW], size[TC_COL]))
        return TC_OK;
    /* Catalan / (pi ln 2) bits a cell, less what the edges lose. */
    const double m = (double)size[TC_ROW], n = (double)size[TC_COL];
    const double bits = fmax(1, 0.42063 * (m + 1) * (n + 1) - 0.6358 * (m + n));
    if (m * n >= MOST_CELLS) {
        *cost = tc_cosine_primes_cost(bits / TC_COSINE_PRIME_BITS, fmin(m, n) * log2(m + n), 1,
                                      machine);
        cost->bits = bits;
        return TC_OK;
    }
    tc_product_part parts[TC_MAX_PARTS];
    double norms = 0;
    for (size_t i = tc_parts_outline(parts, size[TC_ROW], size[TC_COL]); i-- > 0;) {
        norms += parts[i].cosets ? 1 : tc_part_likely_columns(parts + i);
        if (!add_part_cost(cost, parts + i, machine))
            return tc_fail(error, TC_UNSUPPORTED,
                           "its supply of primes is too small for this board");
    }
    cost->seconds += tc_multiply_all_seconds(bits, norms, machine->simd);
    cost->bits = bits;
    cost->residues = true;
    return TC_OK;
}

static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    const tc_product_part *part = (const tc_product_part *)context + factor;
    const tc_simd simd = run->machine.simd;
    TC_SCOPED(tc_free_at) void *scratch = tc_alloc_aligned(tc_norms_bytes(part, simd), 1);
    if (!scratch)
        return tc_out_of_memory(run->error);
    for (size_t first = 0; first < count; first += TC_POWERS_BATCH) {
        tc_cosines batch;
        tc_find_cosines(&batch, primes + first, count - first, part->order, simd);
        TC_KERNEL(simd, tc_norms)(out + first * tc_part_columns(part), part, &batch, scratch);
    }
    return TC_OK;
}

/* Each part is one factor, whose columns share their primes, cosines, ladders and CRT tree. */
static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const uint64_t rows = query->task->board.size[TC_ROW],
                   columns = query->task->board.size[TC_COL];
    if (is_trivial(rows, columns)) {
        mpz_set_ui(values, !(rows & columns & 1));
        return TC_OK;
    }
    tc_product_part parts[TC_MAX_PARTS];
    const size_t part_count = tc_parts_outline(parts, rows, columns);
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = run};
    TC_TRY_ARRAY(&budget, tc_factor, factors, part_count);
    for (tc_product_part *part = parts; part < parts + part_count; part++) {
        TC_TRY(tc_part_complete(part, &budget));
        const double products = tc_part_products(part, (double)tc_part_columns(part));
        factors[part - parts] =
            (tc_factor){.bits = part->bits,
                        .columns = tc_part_columns(part),
                        .squared = part->squared,
                        .conductor = part->conductor,
                        .primes = tc_cosine_family(part->order, part->bits, products)};
    }
    const tc_factoring factoring = {.width = 1,
                                    .count = part_count,
                                    .factors = factors,
                                    .residues = find_residues,
                                    .context = parts,
                                    .concurrent = run->machine.threads,
                                    .name = tc_formula_product_engine.name};
    return tc_count_by_residues(values, &factoring, run);
}

const tc_engine tc_formula_product_engine = {.method = "formula",
                                             .name = "formula-product",
                                             .kin = "formula",
                                             .estimate = estimate,
                                             .count = count};
