/* The last rung of the ladder: the engines that work on a cover price the cover itself.
 *
 * A survey is the first part of an engine's work, such as finding the states. It is done in looks,
 * each about half as long as all before it, and each ends in a forecast of the rest. The next look
 * always goes to the engine whose forecast is least. Forecasts err low and rise, so an engine is
 * left as soon as another is seen to be quicker, and the winner has lost none of its work. */
#include "plan/planner.h"

/* A first look is worth it only where the best price is this many times what the look costs. */
#define LOOK_MARGIN 3

/* No engine looks for longer. */
#define LONGEST_SURVEY_SECONDS 0.6

/* A forecast is taken to be this many times too low. The second figure is for one that is to stay
 * rough, and for states that multiply without warning: irregular ones, or ones that fill these
 * bytes. */
#define FORECAST_MARGIN 1.5
#define ROUGH_MARGIN 4
#define LARGE_SURVEY_BYTES 6e6

#define SHORTEST_LOOK_SECONDS 3e-5
#define LOOK_GROWTH 1.5

/* Once a sweep has come this far, a part of its forecast may be staked on its strip's matrix. */
#define SETTLED_PROGRESS 0.15
#define STAKED_SHARE 0.3
#define LEAST_STAKE_SECONDS 5e-3
#define MOST_STAKE_SECONDS 1

static void drop(tc_contender *contender)
{
    tc_budget_clear(&contender->survey.trial);
    tc_budget_clear(&contender->survey.budget);
    contender->survey = (tc_survey){0};
    contender->is_out = true;
}

void tc_settled_clear(tc_settled *settled)
{
    if (!settled->contenders)
        return;
    for (size_t i = 0; i < settled->count; i++)
        drop(&settled->contenders[i]);
    tc_budget_clear(&settled->shared.budget);
    tc_free(settled->contenders);
}

static bool needs_survey(const tc_plan *plan)
{
    return plan->engine && plan->engine->survey_cover && plan->cost.rough;
}

/* The surveys are held at once, so none may take much of the memory. */
static bool is_crowded(const tc_contender *contender, const tc_work *work)
{
    return needs_survey(&contender->plan) &&
           contender->survey.budget.used > work->machine.memory / 2;
}

static double longest_survey(const tc_work *work)
{
    const double longest = work->stake > 0 ? work->stake : LONGEST_SURVEY_SECONDS;
    return work->leeway && *work->leeway <= 0 ? fmin(longest, TC_GLANCE_SECONDS) : longest;
}

static bool may_look(const tc_contender *contender, const tc_work *work)
{
    return needs_survey(&contender->plan) && contender->survey.allowance < longest_survey(work) &&
           !is_crowded(contender, work);
}

/* Its plan, with the price by which it is ranked. */
static tc_plan standing(const tc_contender *contender, const tc_work *work)
{
    tc_plan plan = contender->plan;
    const bool is_steady =
        !contender->is_irregular && (double)contender->survey.budget.used < LARGE_SURVEY_BYTES;
    if (needs_survey(&plan) && contender->survey.allowance == 0)
        plan.cost = (tc_cost){.seconds = LOOK_MARGIN * plan.cost.first_look, .rough = true};
    else if (needs_survey(&plan))
        plan.cost.seconds *=
            may_look(contender, work) && is_steady ? FORECAST_MARGIN : ROUGH_MARGIN;
    return plan;
}

static tc_contender *leader_of(tc_settled *settled, const tc_work *work)
{
    tc_contender *leader = NULL;
    tc_plan best = {0};
    for (size_t i = 0; i < settled->count; i++) {
        tc_contender *contender = &settled->contenders[i];
        const tc_plan plan = standing(contender, work);
        if (!contender->is_out && (!leader || tc_plan_beats(&plan, &best, work))) {
            leader = contender;
            best = plan;
        }
    }
    return leader;
}

/* States that multiply from step to step are likely to go on so for a while, whatever the frontier,
 * but not past the middle. */
static double floor_from_growth(tc_contender *contender)
{
    const double further = 1.7, interval = 3;
    const tc_survey *survey = &contender->survey;
    if (survey->progress > contender->progress && survey->spent > interval * contender->spent) {
        if (contender->spent > 0 && contender->progress > 0)
            contender->growth =
                log(survey->spent / contender->spent) / log(survey->progress / contender->progress);
        contender->spent = survey->spent;
        contender->progress = survey->progress;
    }
    const double stretch = fmax(1, fmin(further, 0.5 / survey->progress));
    return survey->spent * (pow(stretch, contender->growth) - 1);
}

static tc_status look(tc_contender *contender, const tc_query *query, const tc_work *work)
{
    tc_plan *plan = &contender->plan;
    tc_survey *survey = &contender->survey;
    const tc_query asked = tc_plan_query(plan, query, work);
    survey->allowance =
        fmin(longest_survey(work),
             LOOK_GROWTH * fmax(survey->allowance, survey->spent) + SHORTEST_LOOK_SECONDS);
    const double spent = survey->spent;
    TC_TRY(plan->engine->survey_cover(&plan->cost, survey, &asked));
    if (work->leeway)
        *work->leeway -= survey->spent - spent;
    if (plan->cost.rough && survey->progress > 0)
        plan->cost.seconds = fmax(plan->cost.seconds, floor_from_growth(contender));
    tc_plan_complete_cost(plan, query);
    return TC_OK;
}

static void enter(tc_settled *settled, const tc_plan *plan)
{
    settled->contenders[settled->count++] =
        (tc_contender){.plan = *plan,
                       .is_irregular = plan->cost.irregular,
                       .survey = {.shared = &settled->shared, .budget.run = &settled->run}};
}

/* A sweep that hashes its states finds them anew in every slice, which their matrix would spare. */
static tc_status try_kin(tc_settled *settled, const tc_contender *sweep, const tc_query *query,
                         const tc_work *work)
{
    const double stake = fmin(MOST_STAKE_SECONDS, STAKED_SHARE * sweep->plan.cost.seconds);
    if (!needs_survey(&sweep->plan) || stake < fmax(LEAST_STAKE_SECONDS, 3 * settled->stake) ||
        sweep->survey.progress < SETTLED_PROGRESS)
        return TC_OK;
    tc_plan plan;
    const tc_status status = tc_plan_by_kin(&plan, sweep->plan.engine, stake, query, work);
    if (status == TC_OK)
        enter(settled, &plan);
    if (sweep->plan.engine == &tc_transfer_hashed_engine)
        settled->stake = status == TC_OK ? INFINITY : stake;
    return status == TC_CANCELLED ? status : TC_OK;
}

/* An engine that refuses the cover, or runs out of memory, leaves it to the others. If none is
 * left, a limit is a better reason to give than a refusal. */
static tc_status find_winner(tc_settled *settled, const tc_query *query, const tc_work *work)
{
    tc_status failure = TC_UNSUPPORTED;
    tc_error cause = {""};
    tc_contender *leader;
    while ((leader = leader_of(settled, work)) && may_look(leader, work)) {
        const tc_status status = look(leader, query, work);
        if (status == TC_OK) {
            TC_TRY(try_kin(settled, leader, query, work));
            continue;
        }
        if (status != TC_UNSUPPORTED && status != TC_LIMIT)
            return status;
        drop(leader);
        if (failure != TC_LIMIT) {
            failure = status;
            cause = *work->error;
        }
    }
    *work->error = cause;
    if (!leader)
        return failure;
    for (size_t i = 0; i < settled->count; i++) {
        const tc_plan *other = &settled->contenders[i].plan;
        if (!other->cost.rough && other->cost.bytes > (double)work->machine.memory &&
            (!settled->too_large.method || tc_plan_beats(other, &settled->too_large, work)))
            settled->too_large = *other;
        if (&settled->contenders[i] != leader)
            drop(&settled->contenders[i]);
    }
    settled->plan = leader->plan;
    settled->survey = &leader->survey;
    return TC_OK;
}

static void enter_contenders(tc_settled *settled, const tc_plan *first, const tc_query *query,
                             const tc_work *work)
{
    for (size_t i = 0; first->contenders >> i; i++) {
        tc_plan plan;
        if (!(first->contenders >> i & 1) ||
            tc_plan_by_engine(&plan, tc_engines[i], query, work, NULL) != TC_OK)
            continue;
        plan.shards = first->shards;
        enter(settled, &plan);
    }
    if (first->rival)
        enter(settled, &(tc_plan){.reduction = first->rival, .cost.seconds = first->rival_seconds});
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
    settled->plan = *plan;
    settled->run = tc_work_run(work);
    if (!plan->contenders)
        return TC_OK;
    settled->shared = (tc_shared_cover){
        .task = query->task, .how = lowering_for(query, work), .budget.run = &settled->run};
    settled->contenders =
        tc_alloc((size_t)__builtin_popcount(plan->contenders) + 2, sizeof(tc_contender));
    if (!settled->contenders)
        return tc_out_of_memory(work->error);
    enter_contenders(settled, plan, query, work);
    settled->run.machine.threads = 1;
    const tc_status status = find_winner(settled, query, work);
    settled->run.machine.threads = work->machine.threads;
    TC_TRY(status);
    tc_cost *cost = &settled->plan.cost;
    if (settled->survey->allowance == 0)
        return cost->reductions ? TC_OK : tc_plan_price(&settled->plan, query, work);
    cost->seconds *= 1 - cost->parallel + cost->parallel / work->machine.threads;
    cost->seconds += settled->survey->spent;
    settled->plan.is_surveyed = true;
    /* Whoever counts by this plan surveys again, since what was prepared is not kept. */
    settled->plan.contenders = cost->engines;
    return TC_OK;
}
