/* Carries out a plan. */
#include "base/memory.h"
#include "plan/plan.h"

/* Below this, waking the threads costs more than they save. */
#define WORTH_THREADS_SECONDS 5e-4

static tc_status start_run(tc_run *run, tc_storage *storage, const tc_plan *plan,
                           const tc_query *asked, tc_work *work)
{
    *run = tc_work_run(work);
    if (plan->cost.residues && plan->cost.seconds < WORTH_THREADS_SECONDS)
        run->machine.threads = 1;
    return tc_storage_attach(storage, run, plan, asked, work);
}

static void note_start(const tc_plan *plan, const tc_query *query, const tc_work *work)
{
    enum { LONG_SECONDS = 5 };
    if (work->used)
        atomic_fetch_or(work->used, plan->means);
    if (!work->checkpoint || plan->cost.saves || plan->cost.residues || work->silent ||
        plan->cost.seconds < LONG_SECONDS)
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

/* The work that is left once an engine has found that the task does not suit it. */
static tc_status turn_elsewhere(tc_plan *next, tc_work *other, const tc_plan *plan,
                                const tc_query *query, const tc_work *work)
{
    const tc_error reason = *work->error;
    *other = *work;
    other->barred |= plan->means;
    if (tc_plan_best(next, query, other) != TC_OK)
        return tc_fail(work->error, TC_LIMIT, "%s cannot count %s: %s", plan->method,
                       tc_task_name(query->task).text, reason.message);
    if (!work->silent && next->cost.seconds > 1)
        tc_note(work->options, "%s: %s, so the cost of counting it is not known",
                tc_task_name(query->task).text, reason.message);
    return tc_plan_choose(next, query, other);
}

static void reduce_values(mpz_ptr values, const tc_task *task, mpz_srcptr modulus)
{
    for (size_t k = tc_tally_is_extreme(task->tally) ? 1 : tc_task_width(task); k-- > 0;)
        mpz_mod(values + k, values + k, modulus);
}

static tc_status count_by_engine(mpz_ptr values, const tc_plan *plan, const tc_query *query,
                                 tc_work *work)
{
    const tc_query asked = tc_plan_query(plan, query, work);
    tc_run run;
    tc_storage storage;
    TC_TRY(start_run(&run, &storage, plan, &asked, work));
    const tc_status status = plan->engine->count(values, &asked, &run);
    if (status != TC_UNSUPPORTED)
        return status;
    tc_plan next;
    tc_work other;
    TC_TRY(turn_elsewhere(&next, &other, plan, query, work));
    for (size_t k = tc_task_width(query->task); k-- > 0;)
        mpz_set_ui(values + k, 0);
    return tc_plan_count(values, &next, query, &other);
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
    tc_work by_one_method = *work;
    by_one_method.method = plan->method;
    unsigned value;
    note_start(plan, query, work);
    if (plan->reduction)
        TC_TRY(plan->reduction->count(values, query, &by_one_method));
    else if (plan->engine)
        TC_TRY(count_by_engine(values, plan, query, work));
    else if (tc_is_obvious(query->task, &value))
        set_obvious(values, query->task->tally, value);
    if (query->modulus && (!plan->engine || plan->exact_first))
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
    const tc_query asked = tc_plan_query(plan, query, work);
    tc_run run;
    tc_storage storage;
    TC_TRY(start_run(&run, &storage, plan, &asked, work));
    note_start(plan, query, work);
    if (!plan->exact_first)
        return plan->engine->series(&asked, &run, receive, context);
    reducer state = {.query = query, .receive = receive, .context = context};
    TC_TRY(tc_integers_init(&state.remainders, tc_task_width(query->task), work->error));
    const tc_status status = plan->engine->series(&asked, &run, reduce_term, &state);
    tc_integers_clear(&state.remainders);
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
