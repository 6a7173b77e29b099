/* The terms of a strip without its matrix: from one sweep of an engine, or one by one. */
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

static tc_series series_of(const tc_strip *strip, tc_range range)
{
    const uint64_t growth = (uint64_t)strip->growth;
    return (tc_series){strip->axis, (uint64_t)strip->length + range.first * growth,
                       range.step * growth, (range.last - range.first) / range.step + 1};
}

/* Whether an engine can sweep the whole series, whose last board the query has. */
static bool plan_sweep(tc_plan *plan, const tc_strip *strip, const tc_query *query,
                       const tc_work *work)
{
    return tc_task_is_within(query->task, TC_SERIES_FEATURES) && !strip->has_gaps &&
           tc_plan_best(plan, query, work) == TC_OK && tc_plan_is_feasible(plan, work);
}

/* A board costs about a third of the last, on average. */
tc_status tc_strip_plan_by_engines(tc_plan *plan, const tc_strip *strip, tc_range range,
                                   mpz_srcptr modulus, const tc_work *work)
{
    const tc_series series = series_of(strip, range);
    TC_SCOPED(tc_task_clear) tc_task last = {0};
    TC_TRY(tc_strip_board(&last, strip, range.last, &(tc_run){work->machine, work->error}));
    if (plan_sweep(plan, strip, &(tc_query){&last, modulus, &series}, work))
        return TC_OK;
    TC_TRY(tc_plan_by_method(plan, &(tc_query){&last, modulus}, work));
    plan->cost.seconds *= 1 + (double)series.terms / 3;
    return TC_OK;
}

tc_status tc_strip_count_by_engines(mpz_ptr terms, const tc_strip *strip, tc_range range,
                                    mpz_srcptr modulus, const tc_work *work)
{
    const tc_series series = series_of(strip, range);
    tc_work whole = tc_work_part(work, 0, 1);
    const tc_run run = tc_work_run(&whole);
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    const tc_query query = {&task, modulus, &series};
    tc_plan plan;
    TC_TRY(tc_strip_board(&task, strip, range.last, &run));
    if (plan_sweep(&plan, strip, &query, work))
        return tc_plan_series(&plan, &query, &whole, tc_store_term, &terms);
    for (uint64_t k = 0; k < series.terms; k++) {
        tc_work part = tc_work_turn(work, k, series.terms);
        TC_TRY(tc_work_tick(&part, 0));
        tc_task_clear(&task);
        TC_TRY(tc_strip_board(&task, strip, range.first + k * range.step, &run));
        TC_TRY(tc_evaluate(terms + k, &task, modulus, &part));
    }
    return TC_OK;
}
