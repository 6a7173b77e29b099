/* The terms of a strip. */
#include "reduce/strip.h"

#include <stdlib.h>

#include "base/memory.h"

/* Borrows the base's tiles. Its board needs clearing only on success. */
static tc_status term_task(tc_task *task, const tc_strip *strip, uint64_t k, tc_error *error)
{
    tc_task model = *strip->base;
    tc_board *board = &task->board;
    model.board = strip->motif ? *strip->motif : model.board;
    TC_TRY(tc_task_stretch(task, &model, strip->axis,
                           strip->base->board.size[strip->axis] + k * strip->growth, error));
    if (board->hole_count == 0)
        return TC_OK;
    for (size_t i = 0; i < board->hole_count; i++)
        board->holes[i].at[strip->axis] += k * strip->speeds[i];
    qsort(board->holes, board->hole_count, sizeof *board->holes, tc_point_compare);
    size_t distinct = 1;
    for (size_t i = 1; i < board->hole_count; i++)
        if (tc_point_compare(&board->holes[i], &board->holes[distinct - 1]) != 0)
            board->holes[distinct++] = board->holes[i];
    board->hole_count = distinct;
    return TC_OK;
}

/* One count for each term: about a third of the dearest, times their number. */
static tc_status plan_each(tc_plan *plan, const tc_strip *strip, uint64_t terms, mpz_srcptr modulus,
                           const tc_work *work)
{
    *plan = (tc_plan){0};
    /* Areas that cannot be tiled come round in turn. */
    const uint64_t samples = terms < 4 ? terms : 4;
    for (uint64_t k = terms - samples; k < terms; k++) {
        tc_task task;
        TC_TRY(term_task(&task, strip, k, work->error));
        tc_plan one;
        const tc_status status =
            tc_plan_best(&one, &(tc_query){.task = &task, .modulus = modulus}, work);
        tc_board_clear(&task.board);
        TC_TRY(status);
        tc_cost_add(&plan->cost, &one.cost);
    }
    plan->cost.seconds *= (1 + (double)terms / 3) / (double)samples;
    return TC_OK;
}

static tc_series series_of(const tc_strip *strip, uint64_t terms)
{
    return (tc_series){strip->axis, strip->base->board.size[strip->axis], strip->growth, terms};
}

/* The plan has an engine if it is one sweep. */
tc_status tc_strip_plan(tc_plan *plan, const tc_strip *strip, uint64_t terms, mpz_srcptr modulus,
                        const tc_work *work)
{
    TC_TRY(plan_each(plan, strip, terms, modulus, work));
    tc_task longest;
    TC_TRY(term_task(&longest, strip, terms - 1, work->error));
    const tc_series series = series_of(strip, terms);
    const tc_query query = {.task = &longest, .modulus = modulus, .series = &series};
    tc_plan sweep;
    if (tc_task_is_within(&longest, TC_SERIES_FEATURES | (strip->motif ? TC_HOLES : 0)) &&
        tc_plan_best(&sweep, &query, work) == TC_OK && tc_plan_is_feasible(&sweep, work) &&
        sweep.cost.seconds < plan->cost.seconds)
        *plan = sweep;
    tc_board_clear(&longest.board);
    return TC_OK;
}

static tc_status store_term(void *context, mpz_srcptr term)
{
    mpz_ptr *next = context;
    mpz_set((*next)++, term);
    return TC_OK;
}

tc_status tc_strip_terms(tc_integers *terms, const tc_strip *strip, mpz_srcptr modulus,
                         const tc_work *work)
{
    tc_work whole = tc_work_part(work, 0, 1);
    tc_plan plan;
    if (tc_strip_plan(&plan, strip, terms->length, modulus, &whole) == TC_OK && plan.engine) {
        tc_task longest;
        TC_TRY(term_task(&longest, strip, terms->length - 1, work->error));
        const tc_series series = series_of(strip, terms->length);
        const tc_query query = {.task = &longest, .modulus = modulus, .series = &series};
        mpz_ptr next = terms->values;
        const tc_status status = tc_plan_series(&plan, &query, &whole, store_term, &next);
        tc_board_clear(&longest.board);
        if (status != TC_UNSUPPORTED)
            return status;
    }
    const double share = 1 / (double)terms->length;
    for (size_t k = 0; k < terms->length; k++) {
        tc_work part = tc_work_part(work, (double)k * share, (double)(k + 1) * share);
        TC_TRY(tc_work_tick(&part, 0));
        tc_task task;
        TC_TRY(term_task(&task, strip, k, work->error));
        const tc_status status = tc_evaluate(terms->values + k, &task, modulus, &part);
        tc_board_clear(&task.board);
        TC_TRY(status);
    }
    return TC_OK;
}
