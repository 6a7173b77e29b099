/* Carries out a plan. */
#include "base/memory.h"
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

/* An engine that is ready to start, and what it is asked. */
typedef struct launch {
    tc_settled settled;
    tc_storage storage;
    tc_query asked;
} launch;

/* Needs tc_settled_clear() even on failure. */
static tc_status prepare(launch *ready, const tc_plan *given, const tc_query *query, tc_work *work)
{
    tc_settled *settled = &ready->settled;
    const tc_plan *plan = &settled->plan;
    const tc_status status = tc_settle(settled, given, query, work);
    if (status == TC_UNSUPPORTED)
        return tc_refuse_unsupported(query, work);
    TC_TRY(status);
    /* The time limit is for each term of a series. */
    tc_work limits = *work;
    limits.time_limit *= query->series ? (double)query->series->terms : 1;
    if (given->contenders && tc_plan_check_limits(plan, query, &limits) != TC_OK)
        return tc_refuse_with_advice(TC_LIMIT, query, work);
    if (!plan->engine)
        return TC_OK;
    ready->asked = tc_plan_query(plan, query, work);
    ready->asked.survey = settled->survey;
    if (plan->cost.residues && plan->cost.seconds < WORTH_THREADS_SECONDS)
        settled->run.machine.threads = 1;
    note_start(plan, query, work);
    return tc_storage_attach(&ready->storage, &settled->run, plan, &ready->asked, work);
}

static void reduce_values(mpz_ptr values, const tc_task *task, mpz_srcptr modulus)
{
    for (size_t k = tc_tally_is_extreme(task->tally) ? 1 : tc_task_width(task); k-- > 0;)
        mpz_mod(values + k, values + k, modulus);
}

static tc_status count_by_engine(mpz_ptr values, const tc_plan *given, const tc_query *query,
                                 tc_work *work)
{
    launch ready;
    const tc_plan *plan = &ready.settled.plan;
    tc_status status = prepare(&ready, given, query, work);
    if (status == TC_OK)
        status = plan->engine ? plan->engine->count(values, &ready.asked, &ready.settled.run)
                              : tc_plan_count(values, plan, query, work);
    if (status == TC_OK && query->modulus && plan->exact_first)
        reduce_values(values, query->task, query->modulus);
    tc_settled_clear(&ready.settled);
    return status;
}

/* Any one tiling has no pieces, so every statistic is 0. */
static void set_obvious(mpz_ptr values, tc_tally tally, unsigned tilings)
{
    mpz_set_ui(values, tally == TC_TALLY_TOTAL || tally == TC_TALLY_MIN || tally == TC_TALLY_MAX
                           ? 0
                           : tilings);
    if (tc_tally_is_extreme(tally))
        mpz_set_ui(values + TC_EXTREME_EXISTS, tilings);
}

tc_status tc_plan_count(mpz_ptr values, const tc_plan *plan, const tc_query *query, tc_work *work)
{
    unsigned value;
    if (plan->engine)
        return count_by_engine(values, plan, query, work);
    note_start(plan, query, work);
    if (plan->reduction)
        TC_TRY(plan->reduction->count(values, query, work));
    else if (tc_is_obvious(query->task, &value))
        set_obvious(values, query->task->tally, value);
    if (query->modulus)
        reduce_values(values, query->task, query->modulus);
    return TC_OK;
}

typedef struct reducer {
    const tc_query *query;
    tc_integers remainders;
    tc_term_fn receive;
    void *context;
} reducer;

static tc_status reduce_term(void *context, mpz_srcptr term)
{
    reducer *state = context;
    for (size_t k = 0; k < state->remainders.length; k++)
        mpz_set(state->remainders.values + k, term + k);
    reduce_values(state->remainders.values, state->query->task, state->query->modulus);
    return state->receive(state->context, state->remainders.values);
}

tc_status tc_plan_series(const tc_plan *plan, const tc_query *query, tc_work *work,
                         tc_term_fn receive, void *context)
{
    launch ready;
    const tc_plan *own = &ready.settled.plan;
    const tc_run *run = &ready.settled.run;
    reducer state = {.query = query, .receive = receive, .context = context};
    tc_status status = prepare(&ready, plan, query, work);
    if (status == TC_OK && own->exact_first)
        status = tc_integers_init(&state.remainders, tc_task_width(query->task), work->error);
    if (status == TC_OK)
        status = own->exact_first ? own->engine->series(&ready.asked, run, reduce_term, &state)
                                  : own->engine->series(&ready.asked, run, receive, context);
    tc_integers_clear(&state.remainders);
    tc_settled_clear(&ready.settled);
    return status;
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
