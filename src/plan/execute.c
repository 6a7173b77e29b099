/* Carries out a plan. */
#include "plan/planner.h"

/* Below this, waking the threads costs more than they save. */
#define WORTH_THREADS_SECONDS 5e-4

/* A plan that is quicker than this draws no note that its checkpoint will stay empty. */
#define WORTH_A_NOTE_SECONDS 5

static void note_start(const tc_plan *plan, const tc_query *query, const tc_work *work)
{
    if (work->used && plan->engine)
        __atomic_fetch_or(&work->used->engines, tc_engine_row(plan->engine), __ATOMIC_RELAXED);
    if (work->used && plan->reduction)
        __atomic_fetch_or(&work->used->reductions, tc_reduction_row(work, plan->reduction),
                          __ATOMIC_RELAXED);
    if (!work->checkpoint || plan->cost.saves || plan->cost.residues || work->silent ||
        plan->cost.seconds < WORTH_A_NOTE_SECONDS)
        return;
    if (plan->reduction)
        tc_note(work->options,
                "%s is made from other counts, and the checkpoint keeps only those that are long",
                tc_task_name(query->task).text);
    else if (query->series)
        tc_note(work->options, "the checkpoint keeps the terms of this sweep, but not its place");
    else
        tc_note(work->options, "the checkpoint can keep nothing of %s by %s until it is finished",
                tc_task_name(query->task).text, plan->method);
}

static void reduce_values(mpz_ptr values, const tc_task *task, mpz_srcptr modulus)
{
    for (size_t k = tc_tally_is_extreme(task->tally) ? 1 : tc_task_width(task); k-- > 0;)
        mpz_mod(values + k, values + k, modulus);
}

/* Any one tiling has no pieces, so every statistic is 0. */
static tc_status count_obvious(mpz_ptr values, const tc_task *task, unsigned tilings)
{
    const tc_tally tally = task->tally;
    if (tally != TC_TALLY_TOTAL && !tc_tally_is_value(tally))
        mpz_set_ui(values, tilings);
    if (tc_tally_is_extreme(tally))
        mpz_set_ui(values + TC_EXTREME_EXISTS, tilings);
    return TC_OK;
}

/* Passes the terms of an exact series on under a modulus. */
typedef struct reducer {
    const tc_query *query;
    tc_error *error;
    tc_term_fn receive;
    void *context;
} reducer;

static tc_status reduce_term(void *context, mpz_srcptr term)
{
    const reducer *state = context;
    TC_TRY_INTEGERS(copy, tc_task_width(state->query->task), state->error);
    for (size_t k = 0; k < copy.length; k++)
        mpz_set(copy.values + k, term + k);
    reduce_values(copy.values, state->query->task, state->query->modulus);
    return state->receive(state->context, copy.values);
}

/* Only now is the price of a plan known that needed a survey. */
static tc_status settle_within_limits(tc_settled *settled, const tc_plan *given,
                                      const tc_query *query, tc_work *work)
{
    const tc_status status = tc_settle(settled, given, query, work);
    if (status == TC_UNSUPPORTED)
        return tc_refuse_unsupported(query, work);
    if (status != TC_OK || !given->contenders)
        return status;
    /* The time limit is for each term of a series. */
    tc_work limits = *work;
    limits.time_limit *= query->series ? (double)query->series->terms : 1;
    const bool is_within = tc_plan_check_limits(&settled->plan, query, &limits) == TC_OK;
    return is_within ? TC_OK : tc_refuse_with_advice(TC_LIMIT, query, work);
}

/* Sets the values of one board, or else gives the terms of a series. */
static tc_status run_settled(mpz_ptr values, tc_settled *settled, const tc_query *query,
                             tc_work *work, tc_term_fn receive, void *context)
{
    const tc_plan *plan = &settled->plan;
    note_start(plan, query, work);
    if (plan->reduction)
        return plan->reduction->count(values, query, work);
    if (!plan->engine)
        return count_obvious(values, query->task, plan->tilings);
    tc_query asked = tc_plan_query(plan, query, work);
    asked.survey = settled->survey;
    if (plan->cost.residues && plan->cost.seconds < WORTH_THREADS_SECONDS)
        settled->run.machine.threads = 1;
    tc_storage storage = {work->checkpoint, work->shard, work->label, plan->method, &plan->cost};
    TC_TRY(tc_storage_attach(&storage, &settled->run, plan->engine->name, &asked));
    if (!query->series)
        return plan->engine->count(values, &asked, &settled->run);
    reducer exact = {query, work->error, receive, context};
    return plan->exact_first ? plan->engine->series(&asked, &settled->run, reduce_term, &exact)
                             : plan->engine->series(&asked, &settled->run, receive, context);
}

/* The shards divide a count that goes by residues. Any other is the first shard's. */
static tc_status run_as_shard(mpz_ptr values, tc_settled *settled, const tc_query *query,
                              tc_work *work)
{
    tc_work whole = tc_work_part(work, 0, 1);
    const bool is_split = settled->plan.cost.residues;
    if (!is_split && work->shard->part == 0)
        return run_settled(values, settled, query, &whole, NULL, NULL);
    if (is_split && work->options->check)
        return tc_fail(work->error, TC_INVALID,
                       "--check cannot recount one shard of a count; merge checks a spare modulus");
    TC_TRY(is_split ? run_settled(values, settled, query, work, NULL, NULL) : TC_OK);
    work->shard->has_done_its_part = true;
    return TC_CANCELLED;
}

tc_status tc_plan_count(mpz_ptr values, const tc_plan *plan, const tc_query *query, tc_work *work)
{
    TC_SCOPED(tc_settled_clear) tc_settled settled = {0};
    TC_TRY(settle_within_limits(&settled, plan, query, work));
    const tc_status status = work->shard ? run_as_shard(values, &settled, query, work)
                                         : run_settled(values, &settled, query, work, NULL, NULL);
    /* A guess was tried for want of memory, and ran out too. A known figure is the better help. */
    if (status == TC_LIMIT && settled.plan.cost.rough && settled.too_large.method)
        return tc_refuse_with_advice(tc_plan_check_limits(&settled.too_large, query, work), query,
                                     work);
    TC_TRY(status);
    if (query->modulus)
        reduce_values(values, query->task, query->modulus);
    return TC_OK;
}

tc_status tc_plan_series(const tc_plan *plan, const tc_query *query, tc_work *work,
                         tc_term_fn receive, void *context)
{
    TC_SCOPED(tc_settled_clear) tc_settled settled = {0};
    TC_TRY(settle_within_limits(&settled, plan, query, work));
    return run_settled(NULL, &settled, query, work, receive, context);
}

tc_status tc_evaluate(mpz_ptr values, const tc_task *task, mpz_srcptr modulus, tc_work *work)
{
    const tc_query query = {.task = task, .modulus = modulus};
    tc_plan plan;
    TC_TRY(tc_plan_choose(&plan, &query, work));
    for (size_t k = 0, width = tc_task_width(task); k < width; k++)
        mpz_set_ui(values + k, 0);
    return tc_plan_count(values, &plan, &query, work);
}
