/* The engine for dominoes on a rectangle by the Kasteleyn product, and its two routes. */
#include "base/memory.h"
#include "engine/formula/product/norms.h"
#include "engine/formula/product/product_cost.h"
#include "engine/formula/product/together.h"

/* Beyond this no integer holds the count, and the board is not examined. */
#define MOST_CELLS 0x1p39

/* Shards and checkpoints cannot use a tower, and must cost little more than the whole job. So
 * towers serve only boards that take under about a second without one. */
#define MOST_TOWER_CELLS 0x1p23

/* Below this, the driver's own set-up is a large share of the time. */
#define BRIEF_SECONDS 1e-3

static bool has_odd_area(const tc_task *task)
{
    return task->board.size[TC_ROW] & task->board.size[TC_COL] & 1;
}

static tc_rectangle rectangle_of(const tc_task *task, bool by_residues)
{
    const uint64_t rows = task->board.size[TC_ROW], columns = task->board.size[TC_COL];
    return (tc_rectangle){rows, columns,
                          !by_residues && (double)rows * (double)columns <= MOST_TOWER_CELLS};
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
    const tc_rectangle board = rectangle_of(task, false);
    *cost = (tc_cost){.seconds = 1e-6, .bits = 1, .vectorised = machine->simd != TC_SIMD_NONE};
    if (has_odd_area(task) || board.rows == 1 || board.columns == 1)
        return TC_OK;
    if (is_too_large(board)) {
        tc_product_rough_cost(cost, board, machine);
        return TC_OK;
    }
    tc_product_outlook outlook = {0};
    if (!query->wants_residues)
        outlook = tc_product_cost(cost, board, machine);
    if (query->wants_residues || (!outlook.shares_work && cost->seconds > BRIEF_SECONDS)) {
        cost->residues = true;
        outlook = tc_product_cost(cost, rectangle_of(task, true), machine);
    }
    if (outlook.lacks_primes)
        return tc_fail(error, TC_UNSUPPORTED, "its supply of primes is too small for this board");
    return TC_OK;
}

static tc_status split_board(tc_parts **parts, tc_rectangle board, tc_error *error)
{
    if (is_too_large(board))
        return tc_fail(error, TC_LIMIT, "the count is too long to hold; --mod can reduce it");
    return tc_parts_new(parts, board, error);
}

static tc_status count_board(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    if (has_odd_area(query->task))
        return TC_OK;
    tc_parts *parts = NULL;
    TC_TRY(split_board(&parts, rectangle_of(query->task, false), run->error));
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
    tc_status status = split_board(&opened->parts, rectangle_of(query->task, true), run->error);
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
