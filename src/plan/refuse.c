/* The limits on a plan, and refusals that give the figure and a way out. */
#include "plan/planner.h"

/* GMP's own limit is 2^37 bits, and products on the way to a count are longer than it. */
#define MAX_BITS 6e10

#define MAX_WIDTH ((uint64_t)1 << 24)

/* TC_LIMIT with the limit that a plan passes. The task serves only the message. */
static tc_status check_cost(const tc_plan *plan, const tc_task *task, const tc_work *work,
                            tc_error *error)
{
    const tc_cost *cost = &plan->cost;
    const double memory = (double)work->machine.memory;
    /* A guess is believed only about the count's length. Printing takes nearly two bytes for a bit,
     * so this allows the guess to be twice too high. */
    const bool is_too_large = (cost->rough ? cost->bits : cost->bytes) > memory;
    const bool is_too_long =
        cost->bits > (cost->rough ? 1e3 : 1) * MAX_BITS && (cost->rough || !is_too_large);
    /* A time is good to a factor of two, so only a clear case is refused untried. */
    const bool is_too_slow = !cost->rough && cost->seconds > 2 * tc_work_time_allowed(work);
    if (!is_too_large && !is_too_long && !is_too_slow)
        return TC_OK;
    if (!error)
        return TC_LIMIT;
    const tc_name name = tc_task_name(task);
    if (is_too_long)
        return tc_fail(error, TC_LIMIT, "the count of %s takes about %s and the limit is %s",
                       name.text, tc_show_bytes(cost->bits / 8).text,
                       tc_show_bytes(MAX_BITS / 8).text);
    if (is_too_large)
        return tc_fail(error, TC_LIMIT, "%s by %s needs %s and the limit is %s", name.text,
                       plan->method, tc_show_bytes(cost->bytes).text, tc_show_bytes(memory).text);
    return tc_fail(error, TC_LIMIT, "%s by %s would take %s and the limit is %s", name.text,
                   plan->method, tc_show_seconds(cost->seconds).text,
                   tc_show_seconds(tc_work_time_allowed(work)).text);
}

bool tc_plan_is_feasible(const tc_plan *plan, const tc_work *work)
{
    return check_cost(plan, NULL, work, NULL) == TC_OK;
}

tc_status tc_plan_check_limits(const tc_plan *plan, const tc_query *query, const tc_work *work)
{
    const tc_task *task = query->task;
    if (task->tally == TC_TALLY_SPLIT && tc_task_width(task) > MAX_WIDTH)
        return tc_fail(work->error, TC_LIMIT, "--by would split %s into more than 2^24 counts",
                       tc_task_name(task).text);
    return check_cost(plan, task, work, work->error);
}

/* Advice rests on no guess that is itself past a limit. */
static bool can_count(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    return tc_plan_best(plan, query, work) == TC_OK &&
           tc_plan_check_limits(plan, query, work) == TC_OK &&
           plan->cost.bytes <= (double)work->machine.memory &&
           plan->cost.seconds < tc_work_time_allowed(work);
}

tc_status tc_refuse_with_advice(tc_status status, const tc_query *query, const tc_work *work)
{
    tc_error *error = work->error, scratch;
    tc_work freer = *work;
    freer.method = NULL;
    freer.alternate = false;
    freer.shard = NULL;
    freer.forecasting = work->method != NULL; /* a method that is advised must really apply */
    freer.error = &scratch;
    tc_plan plan;
    if (work->method && can_count(&plan, query, &freer) && strcmp(plan.method, work->method) != 0)
        return tc_fail(error, status, "%s; --method %s can count it", error->message, plan.method);
    if (status != TC_LIMIT)
        return status;

    TC_INTEGER(prime);
    mpz_set_ui(prime, 1000000007);
    const tc_query reduced = {.task = query->task, .modulus = prime, .series = query->series};
    const bool modular = !query->modulus && can_count(&plan, &reduced, &freer) && !plan.cost.rough;
    return tc_fail(error, status, "%s; %s", error->message,
                   modular ? "--mod M gives its remainder"
                           : "try a smaller board, or raise the limit");
}

/* Gives the reason of the engine that comes nearest. Of equals, that is the most general: the one
 * that supports the most. */
tc_status tc_refuse_unsupported(const tc_query *query, const tc_work *work)
{
    const tc_features features = tc_features_asked(query, work);
    const tc_engine *nearest = NULL;
    int best = 0;
    for (const tc_engine *const *row = tc_engines; *row; row++) {
        const int nearness = __builtin_popcount((*row)->supports) -
                             64 * __builtin_popcount(features & ~(*row)->supports);
        if (tc_engine_serves(*row, work->method) && (!nearest || nearness > best)) {
            nearest = *row;
            best = nearness;
        }
    }
    const tc_features lacking = nearest ? features & ~nearest->supports : features;
    tc_error reason = {"it takes no such board"};
    tc_plan plan;
    if (nearest && !lacking && tc_plan_by_engine(&plan, nearest, query, work, &reason) == TC_OK &&
        *work->error->message)
        reason = *work->error;
    tc_set_message(work->error, "%s %s count %s%s%s", work->method ? work->method : "no method",
                   work->method ? "cannot" : "can", tc_task_name(query->task).text,
                   lacking ? " with " : ": ",
                   lacking ? tc_name_features(lacking).text : reason.message);
    return tc_refuse_with_advice(TC_UNSUPPORTED, query, work);
}
