/* The last rung of the ladder: the engines that work on a cover price the cover itself. */
#include <math.h>
#include <string.h>

#include "plan/planner.h"

/* A first guess may be this many times too low. But beside a plan that takes longer than the second
 * figure, any rough one is worth a try. */
#define ROUGH_MARGIN 8
#define WORTH_A_TRY_SECONDS 86400

#define LONG_SECONDS 0.25

static void drop_survey(tc_settled *settled, unsigned place)
{
    tc_survey *survey = &settled->survey[place];
    if (survey->prepared && settled->surveyor[place]->release)
        settled->surveyor[place]->release(survey->prepared);
    tc_budget_clear(&survey->budget);
    *survey = (tc_survey){0};
}

void tc_settled_clear(tc_settled *settled)
{
    drop_survey(settled, 0);
    drop_survey(settled, 1);
    tc_cover_clear(&settled->cover.cover, &settled->cover.budget);
}

static bool needs_survey(const tc_plan *plan)
{
    return plan->cost.rough && plan->engine->survey_cover;
}

/* Keeps the plan, and the survey in hand with it, if it beats the best so far. A survey that gave
 * up has found only a floor under its price. So against another method it counts for no less than
 * its first guess, with a margin. */
static void consider(tc_settled *settled, const tc_plan *plan, double guess, const tc_work *work)
{
    tc_plan own = *plan, other = settled->plan;
    const double likely =
        own.cost.rough ? fmax(own.cost.seconds, fmin(ROUGH_MARGIN * guess, WORTH_A_TRY_SECONDS))
                       : own.cost.seconds;
    const bool is_akin = other.engine && strcmp(own.method, other.method) == 0;
    if (!is_akin) {
        own.cost.seconds = likely;
        other.cost.seconds = settled->likely_seconds;
    }
    const bool wins =
        !other.engine || other.engine == own.engine || tc_plan_beats(&own, &other, work);
    if (is_akin && other.cost.bytes <= (double)work->machine.memory &&
        own.cost.bytes <= (double)work->machine.memory)
        settled->likely_seconds = fmin(settled->likely_seconds, likely);
    else if (wins)
        settled->likely_seconds = likely;
    if (wins) {
        settled->plan = *plan;
        settled->best = !settled->best;
    }
    drop_survey(settled, !settled->best);
}

static tc_status survey_by(tc_settled *settled, tc_plan *plan, const tc_query *query,
                           const tc_work *work)
{
    const tc_plan *rival = &settled->plan;
    const bool has_rival = rival->engine && rival->engine != plan->engine &&
                           rival->cost.bytes <= (double)work->machine.memory;
    tc_survey *survey = &settled->survey[!settled->best];
    *survey = (tc_survey){.shared = &settled->cover,
                          .budget.run = &settled->run,
                          .rival_seconds = has_rival ? settled->likely_seconds : INFINITY,
                          .rival_is_rough = has_rival && rival->cost.rough};
    settled->surveyor[!settled->best] = plan->engine;
    const tc_query asked = tc_plan_query(plan, query, work);
    /* Without a geometry the guess is looser still. */
    const double guess =
        plan->cost.seconds * (query->task->board.lattice == TC_LATTICE_NONE ? ROUGH_MARGIN : 1);
    const tc_status status = plan->engine->survey_cover(&plan->cost, survey, &asked);
    tc_plan_complete_cost(plan, query);
    if (status == TC_OK)
        consider(settled, plan, guess, work);
    else
        drop_survey(settled, !settled->best);
    return status;
}

/* These two find their exact price at little cost. */
static bool surveys_first(const tc_engine *engine)
{
    return engine == &tc_planar_engine || engine == &tc_dense_engine;
}

/* Then the method with the least guess goes first, since its price is what the others have to beat.
 * A long sweep is slow to survey, so every other method goes before it. The engines of one method
 * keep their order. */
static void move_ahead(tc_plan *plans, size_t last)
{
    const tc_plan plan = plans[last];
    const double seconds =
        strcmp(plan.method, tc_transfer_indexed_engine.method) == 0 || isinf(plan.cost.seconds)
            ? plan.cost.seconds
            : fmin(plan.cost.seconds, LONG_SECONDS);
    for (;
         last && !surveys_first(plans[last - 1].engine) &&
         strcmp(plans[last - 1].method, plan.method) != 0 && plans[last - 1].cost.seconds > seconds;
         last--)
        plans[last] = plans[last - 1];
    plans[last] = plan;
}

/* Beside a Pfaffian that fits, a sweep is surveyed only if its guess is anywhere near. */
static bool is_hopeless(const tc_plan *plan, const tc_settled *settled, const tc_work *work)
{
    enum { MARGIN = 64 };
    const tc_plan *best = &settled->plan;
    return best->engine == &tc_planar_engine && best->cost.bytes <= (double)work->machine.memory &&
           plan->cost.seconds > MARGIN * best->cost.seconds;
}

/* The search is not probed beside a sweep if it would visit the matchings of a graph one by one, or
 * if the sweep is guessed to be short and the search vastly longer. */
static bool is_needless_search(const tc_plan *plan, const tc_plan *plans, size_t count,
                               const tc_task *task)
{
    const double short_sweep = 100, vastly = 1e9;
    const bool is_matching = task->board.lattice == TC_LATTICE_NONE && !task->board.secondary &&
                             tc_tiles_largest_area(&task->tiles) <= 2;
    for (size_t i = 0; i < count && plan->engine == &tc_puzzle_engine; i++)
        if (plans[i].engine == &tc_transfer_indexed_engine)
            return is_matching || (plans[i].cost.seconds < short_sweep &&
                                   plan->cost.seconds > vastly * plans[i].cost.seconds);
    return false;
}

/* An engine that runs out of memory in its survey leaves the job to the others, if there are any.
 */
static tc_status survey_all(tc_settled *settled, const tc_plan *first, const tc_query *query,
                            const tc_work *work)
{
    tc_plan plans[TC_MAX_ROWS];
    size_t count = 0;
    for (size_t i = 0; first->contenders >> i; i++) {
        tc_plan *plan = &plans[count];
        if (!(first->contenders >> i & 1) ||
            tc_plan_by_engine(plan, tc_engines[i], query, work, NULL) != TC_OK)
            continue;
        plan->shards = first->shards;
        if (needs_survey(plan))
            move_ahead(plans, count++);
        else
            consider(settled, plan, 0, work);
    }
    tc_status failure = TC_UNSUPPORTED;
    tc_error cause = {""};
    for (size_t i = 0; i < count; i++) {
        if (is_hopeless(&plans[i], settled, work) ||
            is_needless_search(&plans[i], plans, count, query->task))
            continue;
        const tc_status status = survey_by(settled, &plans[i], query, work);
        if (status != TC_OK && status != TC_UNSUPPORTED && status != TC_LIMIT)
            return status;
        if (status != TC_OK && failure != TC_LIMIT) {
            failure = status;
            cause = *work->error;
        }
    }
    *work->error = cause;
    return settled->plan.engine ? TC_OK : failure;
}

static tc_lowering lowering_for(const tc_query *query, const tc_work *work)
{
    if (query->series)
        return (tc_lowering){TC_SWEEP_ALONG, query->series->axis, .any_length = true};
    return (tc_lowering){work->alternate ? TC_SWEEP_ALTERNATE : TC_SWEEP_BEST,
                         .unsearched = tc_checkpoint_old_work(work->checkpoint).has_snapshots};
}

tc_status tc_settle(tc_settled *settled, const tc_plan *plan, const tc_query *query, tc_work *work)
{
    *settled = (tc_settled){.run = tc_work_run(work),
                            .cover = {.task = query->task,
                                      .how = lowering_for(query, work),
                                      .budget.run = &settled->run}};
    if (!plan->contenders) {
        settled->plan = *plan;
        return TC_OK;
    }
    settled->run.machine.threads = 1;
    const tc_status status = survey_all(settled, plan, query, work);
    settled->run.machine.threads = work->machine.threads;
    TC_TRY(status);
    if (!settled->survey[settled->best].shared)
        return tc_plan_fit_to_work(&settled->plan, query, work);
    tc_cost *cost = &settled->plan.cost;
    cost->seconds *= 1 - cost->parallel + cost->parallel / work->machine.threads;
    /* Whoever counts by this plan surveys again, since what was prepared is not kept. */
    settled->plan.contenders = cost->engines;
    return TC_OK;
}
