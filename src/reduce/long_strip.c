/* A very long strip: prove its recurrence on short ones, and jump ahead. */
#include <math.h>

#include "arith/linear_recurrence.h"
#include "base/memory.h"
#include "cover/cover.h"
#include "cover/outlook.h"
#include "plan/plan.h"
#include "reduce/reductions.h"
#include "reduce/strip.h"

/* Shorter strips are swept. A hole must lie within NEAR of an end. */
enum { MIN_LENGTH = 20000, NEAR = 1000, TYPICAL_TERMS = 2000 };

static bool applies(const tc_query *query)
{
    const tc_task *task = query->task;
    const tc_board *board = &task->board;
    const unsigned axis = tc_board_longest_axis(board);
    bool fits = !(task->length && board->hole_count &&
                  board->holes[board->hole_count - 1].at[axis] >= NEAR) &&
                board->outline == TC_OUTLINE_BOX && !(task->up_to_symmetry && board->hole_count) &&
                board->size[axis] >= MIN_LENGTH &&
                tc_slice_cells(board, axis) <= TC_MAX_DRAWN_CELLS;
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
    cut->task.length = NULL;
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
    return modulus && mpz_sizeinbase(modulus, 2) <= 62 && tc_is_prime(mpz_get_ui(modulus)) ? modulus
                                                                                           : NULL;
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
    const tc_board *board = &query->task->board;
    const unsigned axis = tc_board_longest_axis(board);
    /* For dominoes the formulas are quicker than any exact recurrence. */
    const bool has_formula = tc_ends_meet(board, axis) ? tc_task_has_plain_dominoes(query->task)
                                                       : tc_task_is_domino_rectangle(query->task) &&
                                                             !work->options->method;
    if (!query->modulus && has_formula)
        return TC_UNSUPPORTED;
    tc_work direct = tc_work_part(work, 0, 1);
    direct.barred.reductions |= tc_reduction_row(work, &tc_long_strip_reduction);
    stub cut;
    tc_plan terms;
    tc_status status = shorten(&cut, query->task, work->error);
    if (status == TC_OK)
        status = tc_strip_plan(&terms, &cut.strip, likely_terms(&cut.strip),
                               as_prime(query->modulus), &direct);
    const double likely = status == TC_OK ? (double)likely_terms(&cut.strip) : 1;
    clear_stub(&cut);
    TC_TRY(status);
    /* One length may be obvious, which says nothing of what this method can do with the others. */
    if (!terms.engine && !terms.reduction &&
        !tc_engine_serves(&tc_transfer_indexed_engine, work->method))
        return TC_UNSUPPORTED;
    tc_cost_add(cost, &terms.cost);
    /* The order is unknown until the states have been found. */
    cost->seconds += 0.002;
    cost->bits = query->modulus ? (double)mpz_sizeinbase(query->modulus, 2)
                                : terms.cost.bits * (double)board->size[axis] / likely;
    cost->seconds += 2e-10 * cost->bits * likely;
    if (!query->modulus && cost->bits / 8 > (double)work->machine.memory / 16)
        return TC_UNSUPPORTED;
    cost->rough = true;
    return TC_OK;
}

static tc_status jump(mpz_t count, const stub *cut, const tc_order_bound *bound,
                      const tc_query *query, const tc_work *work)
{
    tc_integers signature, terms;
    const tc_work proving = tc_work_part(work, 0, 0.5);
    tc_work jumping = tc_work_part(work, 0.5, 1);
    const tc_run run = tc_work_run(&jumping);
    tc_status status = tc_strip_recurrence(&signature, &terms, &cut->strip, bound,
                                           as_prime(query->modulus), &proving);
    mpz_t n;
    mpz_init_set_ui(n, cut->removed - bound->from);
    if (query->task->length) {
        mpz_add(n, n, query->task->length);
        mpz_sub_ui(n, n, UINT64_MAX);
    }
    /* The last squaring holds a few numbers for each coefficient, half as long as the count. */
    const double rate =
        status == TC_OK
            ? (double)mpz_sizeinbase(terms.values + terms.length - 1, 2) / (double)terms.length
            : 0;
    const double bytes =
        query->modulus ? 0 : rate * mpz_get_d(n) * (double)(signature.length + 2) / 2;
    if (bytes > (double)work->machine.memory)
        status = tc_fail(
            work->error, TC_LIMIT,
            "%s by its recurrence needs %s and the limit is %s; --mod M gives its remainder",
            tc_task_name(query->task).text, tc_show_bytes(bytes).text,
            tc_show_bytes((double)work->machine.memory).text);
    if (status == TC_OK)
        status = query->modulus
                     ? tc_recurrence_term(count, &signature, terms.values + bound->from, n,
                                          query->modulus, &run)
                     : tc_recurrence_exact_term(count, &signature, terms.values + bound->from,
                                                mpz_get_ui(n), &run);
    mpz_clear(n);
    tc_integers_clear(&signature);
    tc_integers_clear(&terms);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    /* Where the recurrence is no gain, a strip shorter than this is swept after all. */
    const uint64_t sweepable = (uint64_t)1 << 28;
    tc_work direct = tc_work_part(work, 0, 1);
    direct.barred.reductions |= tc_reduction_row(work, &tc_long_strip_reduction);
    stub cut;
    tc_order_bound bound = {0};
    tc_status status = shorten(&cut, query->task, work->error);
    if (status == TC_OK)
        status = tc_strip_order_bound(&bound, &cut.strip, &direct);
    /* Over the integers, finding a recurrence takes the cube of its order. */
    const double most_order =
        query->modulus ? (double)cut.removed / 4 : 2 * pow((double)cut.removed, 2.0 / 3);
    const bool unbounded = status == TC_LIMIT || status == TC_UNSUPPORTED;
    const bool sweep =
        query->task->board.size[tc_board_longest_axis(&query->task->board)] < sweepable &&
        (unbounded || (status == TC_OK && (double)bound.order > most_order));
    if (sweep)
        status = tc_evaluate(values, query->task, query->modulus, &direct);
    else if (status == TC_OK)
        status = jump(values, &cut, &bound, query, &direct);
    clear_stub(&cut);
    return status;
}

const tc_reduction tc_long_strip_reduction = {.name = "the strip's recurrence",
                                              .supports = TC_STRIP_FEATURES | TC_ENDLESS,
                                              .applies = applies,
                                              .estimate = estimate,
                                              .count = count};
