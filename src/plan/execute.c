/* Carries out a plan. */
#include "plan/plan.h"
#include "plan/residues.h"

tc_status tc_plan_count(mpz_ptr values, const tc_plan *plan, const tc_query *query, tc_work *work)
{
    const tc_query asked = tc_plan_query(plan, query, work);
    const tc_run run = tc_work_run(work);
    tc_work by_one_method = *work;
    by_one_method.method = plan->method;
    unsigned value;
    if (plan->reduction)
        TC_TRY(plan->reduction->count(values, query, &by_one_method));
    else if (plan->engine && plan->cost.residues)
        TC_TRY(tc_count_by_residues(values, plan, &asked, work));
    else if (plan->engine)
        TC_TRY(plan->engine->count(values, &asked, &run));
    else if (tc_is_obvious(query->task, &value))
        mpz_set_ui(values, value);
    const bool reduced = !query->modulus || (plan->engine && !plan->exact_first);
    const size_t width = reduced ? 0 : tc_task_width(query->task);
    for (size_t k = 0; k < width; k++)
        mpz_mod(values + k, values + k, query->modulus);
    return TC_OK;
}

typedef struct reducer {
    mpz_srcptr modulus;
    mpz_t remainder;
    tc_term_fn receive;
    void *context;
} reducer;

static tc_status reduce_term(void *context, mpz_srcptr term)
{
    reducer *state = context;
    mpz_mod(state->remainder, term, state->modulus);
    return state->receive(state->context, state->remainder);
}

tc_status tc_plan_series(const tc_plan *plan, const tc_query *query, tc_work *work,
                         tc_term_fn receive, void *context)
{
    const tc_query asked = tc_plan_query(plan, query, work);
    const tc_run run = tc_work_run(work);
    if (!plan->exact_first)
        return plan->engine->series(&asked, &run, receive, context);
    reducer state = {.modulus = query->modulus, .receive = receive, .context = context};
    mpz_init(state.remainder);
    const tc_status status = plan->engine->series(&asked, &run, reduce_term, &state);
    mpz_clear(state.remainder);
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
