/* The terms of a strip without its matrix: from one sweep of an engine, or one by one. */
#include "reduce/strip/strip.h"

/* Areas that cannot be tiled come round in turn, so a few boards are priced. */
enum { SAMPLES = 4 };

static uint64_t length_of(tc_range range)
{
    return (range.last - range.first) / range.step + 1;
}

/* Plans the board at n; with a series, as the last of that. */
static tc_status plan_board(tc_plan *plan, const tc_strip *strip, uint64_t n, mpz_srcptr modulus,
                            const tc_series *series, const tc_work *work)
{
    tc_work own = *work;
    const tc_run run = tc_work_run(&own);
    tc_task task;
    TC_TRY(tc_strip_board(&task, strip, n, &run));
    const tc_query query = {.task = &task, .modulus = modulus, .series = series};
    const tc_status status =
        series && (!tc_task_is_within(&task, TC_SERIES_FEATURES) || strip->has_gaps)
            ? TC_UNSUPPORTED
            : tc_plan_best(plan, &query, work);
    tc_task_clear(&task);
    return status;
}

static tc_series series_of(const tc_strip *strip, tc_range range)
{
    const uint64_t growth = (uint64_t)strip->growth;
    return (tc_series){strip->axis, (uint64_t)strip->length + range.first * growth,
                       range.step * growth, length_of(range)};
}

/* The plan has an engine if it is one sweep. A board costs about a third of the last, on average.
 */
tc_status tc_strip_plan_by_engines(tc_plan *plan, const tc_strip *strip, tc_range range,
                                   mpz_srcptr modulus, const tc_work *work)
{
    const tc_series series = series_of(strip, range);
    const uint64_t samples = series.terms < SAMPLES ? series.terms : SAMPLES;
    tc_plan one;
    *plan = (tc_plan){0};
    for (uint64_t i = 0; i < samples; i++) {
        TC_TRY(plan_board(&one, strip, range.last - i * range.step, modulus, NULL, work));
        tc_cost_add(&plan->cost, &one.cost);
    }
    plan->cost.seconds *= (1 + (double)series.terms / 3) / (double)samples;
    if (plan_board(&one, strip, range.last, modulus, &series, work) == TC_OK &&
        tc_plan_is_feasible(&one, work) && one.cost.seconds < plan->cost.seconds)
        *plan = one;
    return TC_OK;
}

static tc_status store_term(void *context, mpz_srcptr term)
{
    mpz_ptr *next = context;
    mpz_set((*next)++, term);
    return TC_OK;
}

tc_status tc_strip_count_by_engines(mpz_ptr terms, const tc_strip *strip, tc_range range,
                                    mpz_srcptr modulus, const tc_work *work)
{
    const tc_series series = series_of(strip, range);
    tc_plan plan;
    const bool swept =
        tc_strip_plan_by_engines(&plan, strip, range, modulus, work) == TC_OK && plan.engine;
    const uint64_t parts = swept ? 1 : series.terms;
    for (uint64_t k = 0; k < parts; k++) {
        tc_work part =
            tc_work_part(work, (double)k / (double)parts, (double)(k + 1) / (double)parts);
        const tc_run run = tc_work_run(&part);
        tc_task task;
        TC_TRY(tc_run_tick(&run, 0));
        TC_TRY(
            tc_strip_board(&task, strip, swept ? range.last : range.first + k * range.step, &run));
        const tc_query query = {.task = &task, .modulus = modulus, .series = &series};
        const tc_status status = swept ? tc_plan_series(&plan, &query, &part, store_term, &terms)
                                       : tc_evaluate(terms + k, &task, modulus, &part);
        tc_task_clear(&task);
        TC_TRY(status);
    }
    return TC_OK;
}
