/* Dominoes on a rectangle, exactly, by Kasteleyn's product of 4 cos^2(j pi / (m + 1)) +
 * 4 cos^2(k pi / (n + 1)). For 2x4 that is (1 + 2.618...) (1 + 0.381...) = 5. The factors fall into
 * groups whose products are integers, each far shorter than the count. Modulo a suitable prime the
 * cosines are whole numbers, so each of those integers comes from residues, and nothing is rounded.
 */
#include "engine/formula/product/product.h"
#include "base/memory.h"

/* Beyond this no integer holds the count, and the board is not examined. */
#define MOST_CELLS 0x1p39

static bool has_odd_area(const tc_task *task)
{
    return task->board.size[TC_ROW] & task->board.size[TC_COL] & 1;
}

static tc_rectangle rectangle_of(const tc_task *task)
{
    return (tc_rectangle){task->board.size[TC_ROW], task->board.size[TC_COL]};
}

static bool is_too_large(tc_rectangle board)
{
    return board.rows > 1 && board.columns > 1 &&
           (double)board.rows * (double)board.columns >= MOST_CELLS;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const tc_task *task = query->task;
    if (!tc_task_is_domino_rectangle(task))
        return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes on a whole rectangle");
    if (query->modulus || query->series)
        return tc_fail(error, TC_UNSUPPORTED, "it gives only single exact counts");
    const tc_rectangle board = rectangle_of(task);
    *cost = (tc_cost){.seconds = 1e-6, .bits = 1, .vectorised = machine->simd != TC_SIMD_NONE};
    if (has_odd_area(task) || board.rows == 1 || board.columns == 1)
        return TC_OK;
    if (is_too_large(board)) {
        tc_product_rough_cost(cost, board, machine);
        return TC_OK;
    }
    cost->residues = true;
    if (!tc_product_cost(cost, board, machine))
        return tc_fail(error, TC_UNSUPPORTED, "its supply of primes is too small for this board");
    return TC_OK;
}

static tc_status residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                          size_t count, const tc_run *run)
{
    const tc_parts *parts = context;
    if (!tc_norms_modulo(out, &parts->items[factor], primes, count, run->machine.simd))
        return tc_out_of_memory(run->error);
    return TC_OK;
}

/* Each part is one factor, whose columns share their primes, cosines, ladders and CRT tree. */
static tc_status multiply_parts(mpz_t count, tc_parts *parts, const tc_run *run)
{
    tc_factor *factors = tc_alloc(parts->count, sizeof *factors);
    if (!factors)
        return tc_out_of_memory(run->error);
    for (size_t i = 0; i < parts->count; i++) {
        const tc_product_part *part = &parts->items[i];
        const size_t columns = tc_part_columns(part);
        factors[i] =
            (tc_factor){.bits = part->bits,
                        .columns = columns,
                        .squared = part->squared,
                        .conductor = part->cosets ? part->conductor : 0,
                        .primes = tc_cosine_family(part->order, part->bits,
                                                   tc_part_products(part, (double)columns))};
    }
    const tc_factoring factoring = {.width = 1,
                                    .count = parts->count,
                                    .factors = factors,
                                    .residues = residues,
                                    .context = parts,
                                    .concurrent = run->machine.threads,
                                    .name = tc_formula_product_engine.name};
    const tc_status status = tc_count_by_residues(count, &factoring, run);
    tc_free(factors);
    return status;
}

static tc_status count_board(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const tc_rectangle board = rectangle_of(query->task);
    if (has_odd_area(query->task) || board.rows == 1 || board.columns == 1) {
        mpz_set_ui(values, !has_odd_area(query->task));
        return TC_OK;
    }
    tc_parts *parts = NULL;
    tc_status status = tc_parts_new(&parts, board, run->error);
    if (status == TC_OK)
        status = multiply_parts(values, parts, run);
    tc_parts_free(parts);
    return status;
}

const tc_engine tc_formula_product_engine = {.method = "formula",
                                             .name = "formula-product",
                                             .kin = "formula",
                                             .estimate = estimate,
                                             .count = count_board};
