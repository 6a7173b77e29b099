/* A very long strip under a modulus: prove its recurrence on short ones, and jump ahead. */
#include "arith/linear_recurrence.h"
#include "base/memory.h"
#include "plan/engines.h"
#include "reduce/reductions.h"
#include "reduce/strip.h"

/* Shorter strips are swept. A hole must lie within NEAR of an end. */
enum { MIN_LENGTH = 20000, NEAR = 1000, TYPICAL_TERMS = 2000 };

static bool applies(const tc_query *query)
{
    const tc_task *task = query->task;
    const tc_board *board = &task->board;
    const unsigned axis = tc_board_longest_axis(board);
    bool fits = query->modulus && board->outline == TC_OUTLINE_BOX &&
                !(task->up_to_symmetry && board->hole_count) && board->size[axis] >= MIN_LENGTH;
    for (size_t i = 0; fits && i < board->hole_count; i++)
        fits =
            board->holes[i].at[axis] < NEAR || board->size[axis] - board->holes[i].at[axis] <= NEAR;
    return fits;
}

/* The same strip at its shortest. Borrows the task's tiles. */
typedef struct stub {
    tc_task task;
    tc_strip strip;
    uint64_t *speeds;
    uint64_t removed; /* length */
} stub;

/* Needs clear_stub() even on failure. */
static tc_status shorten(stub *cut, const tc_task *task, tc_error *error)
{
    const tc_board *whole = &task->board;
    const unsigned axis = tc_board_longest_axis(whole);
    cut->task = *task;
    tc_point *holes = tc_duplicate(whole->holes, whole->hole_count, sizeof *holes);
    cut->task.board.holes = holes;
    cut->speeds = tc_alloc(whole->hole_count, sizeof *cut->speeds);
    if (!holes || !cut->speeds)
        return tc_out_of_memory(error);
    uint64_t head = 0, tail = whole->size[axis];
    for (size_t i = 0; i < whole->hole_count; i++) {
        const uint64_t at = holes[i].at[axis];
        cut->speeds[i] = at >= NEAR;
        head = at < NEAR && at >= head ? at + 1 : head;
        tail = at >= NEAR && at < tail ? at : tail;
    }
    cut->removed = tail - head - 1;
    cut->task.board.size[axis] -= cut->removed;
    for (size_t i = 0; i < whole->hole_count; i++)
        holes[i].at[axis] -= cut->speeds[i] * cut->removed;
    cut->strip = (tc_strip){&cut->task, axis, 1, cut->speeds};
    return TC_OK;
}

static void clear_stub(stub *cut)
{
    tc_free(cut->task.board.holes);
    tc_free(cut->speeds);
}

/* Modulo a prime the recurrence is found directly; otherwise it is found over the integers. */
static mpz_srcptr as_prime(mpz_srcptr modulus)
{
    return mpz_sizeinbase(modulus, 2) <= 62 && tc_is_prime(mpz_get_ui(modulus)) ? modulus : NULL;
}

static uint64_t likely_terms(const tc_strip *strip)
{
    tc_order_bound bound;
    if (tc_strip_crude_bound(&bound, strip, NULL) != TC_OK)
        return TYPICAL_TERMS;
    const uint64_t terms = bound.from + 2 * bound.order + 2;
    return terms < TYPICAL_TERMS ? terms : TYPICAL_TERMS;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    /* The formula and the 3 x N recurrence jump by themselves, at a cost that is known. */
    if (tc_task_is_domino_rectangle(query->task) &&
        (tc_engine_serves(&tc_formula_ring_engine, work->method) ||
         tc_engine_serves(&tc_recurrence_engine, work->method)))
        return TC_UNSUPPORTED;
    tc_work direct = tc_work_part(work, 0, 1);
    direct.barred |= tc_means_of_reduction(work, &tc_long_strip_reduction);
    stub cut;
    tc_plan terms;
    tc_status status = shorten(&cut, query->task, work->error);
    if (status == TC_OK)
        status = tc_strip_plan(&terms, &cut.strip, likely_terms(&cut.strip),
                               as_prime(query->modulus), &direct);
    clear_stub(&cut);
    TC_TRY(status);
    tc_cost_add(cost, &terms.cost);
    /* The order is unknown until the states have been found. */
    cost->seconds += 0.002;
    cost->bits = (double)mpz_sizeinbase(query->modulus, 2);
    cost->rough = true;
    return TC_OK;
}

static tc_status jump(mpz_t count, const stub *cut, const tc_order_bound *bound, mpz_srcptr modulus,
                      const tc_work *work)
{
    tc_integers signature, terms;
    tc_status status =
        tc_strip_recurrence(&signature, &terms, &cut->strip, bound, as_prime(modulus), work);
    if (status == TC_OK)
        status = tc_recurrence_term(count, &signature, terms.values + bound->from,
                                    cut->removed - bound->from, modulus, work->error);
    tc_integers_clear(&signature);
    tc_integers_clear(&terms);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    /* Where the recurrence is no gain, a strip shorter than this is swept after all. */
    const uint64_t sweepable = (uint64_t)1 << 28;
    tc_work direct = tc_work_part(work, 0, 1);
    direct.barred |= tc_means_of_reduction(work, &tc_long_strip_reduction);
    stub cut;
    tc_order_bound bound = {0};
    tc_status status = shorten(&cut, query->task, work->error);
    if (status == TC_OK)
        status = tc_strip_order_bound(&bound, &cut.strip, &direct);
    const bool unbounded = status == TC_LIMIT || status == TC_UNSUPPORTED;
    const bool sweep =
        query->task->board.size[tc_board_longest_axis(&query->task->board)] < sweepable &&
        (unbounded || (status == TC_OK && bound.order > cut.removed / 4));
    if (sweep)
        status = tc_evaluate(values, query->task, query->modulus, &direct);
    else if (status == TC_OK)
        status = jump(values, &cut, &bound, query->modulus, &direct);
    clear_stub(&cut);
    return status;
}

const tc_reduction tc_long_strip_reduction = {.name = "the strip's recurrence",
                                              .supports = TC_GRID_TILINGS | TC_FAULT_FREE |
                                                          TC_UP_TO_SYMMETRY,
                                              .applies = applies,
                                              .estimate = estimate,
                                              .count = count};
