/* The first three rungs of the ladder: the quickest way to a count that can be priced at once. */
#include "cover/guess.h"
#include "plan/planner.h"

/* Asking the other engines would take about as long as they could save. */
#define QUICK_ENOUGH_SECONDS 2e-5

/* A plan this quick is not worth pricing again for the real machine. */
#define WORTH_REPRICING_SECONDS 2e-4

/* A forecast rests on the guess where lowering the task alone would take longer. */
#define LONGEST_LOWERING_SECONDS 0.2

/* A reduction may have many parts, and the user of --explain is waiting. */
#define FORECAST_SECONDS 1.2

static bool is_empty(const tc_board *board)
{
    if (tc_board_is_full(board))
        return tc_board_volume(board) == 0;
    TC_INTEGER(area);
    tc_board_area(area, board);
    return mpz_sgn(area) == 0;
}

bool tc_is_obvious(const tc_task *task, unsigned *value)
{
    const uint64_t *size = task->board.size;
    const tc_features empty_counts_once =
        TC_COVERED | TC_GRID_RULES | TC_TALLIES | TC_WEIGHTS | TC_ENDLESS;
    *value = !tc_task_is_impossible(task);
    for (size_t t = 0; t < task->tiles.count && *value; t++)
        *value = !task->tiles.tiles[t].min_copies || task->tiles.tiles[t].shape_count;
    return *value == 0 || (is_empty(&task->board) && tc_task_is_within(task, empty_counts_once)) ||
           ((size[TC_ROW] == 1 || size[TC_COL] == 1) && tc_task_is_domino_rectangle(task));
}

/* One thread of the reference processor, with the work's memory and cluster. */
static tc_machine reference_machine(const tc_work *work)
{
    return (tc_machine){1, work->machine.memory, TC_SIMD_AVX2, work->machine.cluster};
}

/* All of some work, as a part that is priced on that machine. */
static tc_work on_reference(const tc_work *work)
{
    tc_work part = tc_work_part(work, 0, 1);
    part.machine = reference_machine(work);
    return part;
}

void tc_cost_add(tc_cost *total, const tc_cost *part)
{
    total->seconds += part->seconds;
    total->bytes = fmax(total->bytes, part->bytes);
    total->bits = fmax(total->bits, part->bits);
    total->rough = total->rough || part->rough;
    total->vectorised = total->vectorised || part->vectorised;
    total->engines |= part->engines;
    total->reductions |= part->reductions;
}

tc_query tc_plan_query(const tc_plan *plan, const tc_query *query, const tc_work *work)
{
    return (tc_query){.task = query->task,
                      .modulus = plan->exact_first ? NULL : query->modulus,
                      .series = query->series,
                      .shards = plan->shards,
                      .alternate = work->alternate,
                      .route = plan->cost.route};
}

tc_features tc_features_asked(const tc_query *query, const tc_work *work)
{
    return tc_task_features(query->task) | (work->alternate ? TC_ALTERNATE_SWEEP : 0) |
           (query->series && !tc_board_is_full(&query->task->board) ? TC_DRAWN_SERIES : 0);
}

void tc_plan_complete_cost(tc_plan *plan, const tc_query *query)
{
    plan->cost.engines = tc_engine_row(plan->engine);
    if (query->modulus && !plan->exact_first)
        plan->cost.bits = (double)mpz_sizeinbase(query->modulus, 2);
    /* Printing peaks at 12 to 17 times the size of the number. */
    if (!query->modulus)
        plan->cost.bytes = fmax(plan->cost.bytes, 14.5 / 8 * plan->cost.bits);
}

static tc_status price(tc_plan *plan, const tc_query *query, const tc_work *work,
                       const tc_machine *machine, tc_error *error)
{
    const tc_query asked = tc_plan_query(plan, query, work);
    plan->cost = (tc_cost){0};
    TC_TRY(plan->engine->estimate(&plan->cost, &asked, machine, error));
    tc_plan_complete_cost(plan, query);
    return TC_OK;
}

static bool fits(const tc_plan *plan, const tc_work *work)
{
    return plan->cost.bytes <= (double)work->machine.memory;
}

bool tc_plan_beats(const tc_plan *plan, const tc_plan *other, const tc_work *work)
{
    if (fits(plan, work) == fits(other, work) &&
        (fits(plan, work) || (plan->cost.rough && other->cost.rough)))
        return plan->cost.seconds < other->cost.seconds;
    /* Of two that do not fit, the leaner is quoted, unless both are guesses. */
    if (!fits(plan, work) && !fits(other, work))
        return plan->cost.bytes < other->cost.bytes;
    /* A guess that does not fit is still worth a try beside a plan that would take for ever. */
    const tc_plan *fitting = fits(plan, work) ? plan : other;
    const tc_plan *large = fits(plan, work) ? other : plan;
    const bool hopeless = !tc_plan_is_feasible(fitting, work) || isinf(fitting->cost.seconds);
    const bool promises = large->cost.rough && large->cost.seconds < fitting->cost.seconds;
    return plan == (hopeless && promises ? large : fitting);
}

static bool is_quick_enough(const tc_plan *plan, const tc_work *work)
{
    return !plan->cost.rough && plan->cost.seconds < QUICK_ENOUGH_SECONDS && fits(plan, work);
}

tc_status tc_plan_by_engine(tc_plan *plan, const tc_engine *engine, const tc_query *query,
                            const tc_work *work, tc_error *error)
{
    const tc_machine machine = reference_machine(work);
    *plan = (tc_plan){.method = engine->method, .engine = engine};
    tc_plan exact = *plan;
    exact.exact_first = true;
    const tc_status status = price(plan, query, work, &machine, error);
    if (!query->modulus || (status == TC_OK && (plan->cost.rough || is_quick_enough(plan, work))))
        return status;
    if (price(&exact, query, work, &machine, status == TC_OK ? NULL : error) != TC_OK)
        return status;
    if (status != TC_OK || tc_plan_beats(&exact, plan, work))
        *plan = exact;
    return TC_OK;
}

/* The best plans so far: of those that are priced for good, and of those that need a survey. */
typedef struct shortlist {
    const tc_query *query;
    const tc_work *work;
    tc_features features;    /* as tc_features_asked() gives them */
    bool is_empty;           /* the one board has no cells */
    tc_plan priced, guessed; /* each has a method once it is found */
    tc_rows contenders;      /* every engine that could count it */
} shortlist;

static void keep_better(tc_plan *best, const tc_plan *plan, const tc_work *work)
{
    if (!best->method || tc_plan_beats(plan, best, work))
        *best = *plan;
}

static bool is_decided(const shortlist *list)
{
    return list->priced.method && is_quick_enough(&list->priced, list->work);
}

/* Whether an earlier release may have left this plan's work in the checkpoint. */
static bool may_resume(const tc_plan *plan, const tc_old_work *old)
{
    return (old->has_snapshots && plan->cost.saves) ||
           (old->has_windows && plan->cost.residues && !plan->cost.rough);
}

/* A snapshot may come from a run with more memory or more processes, where the indexed sweep won.
 * The hashed one must not take its place now. */
static tc_rows barred_engines(const tc_work *work)
{
    const bool resuming = work->checkpoint && work->checkpoint->folder.inherited;
    return work->barred.engines | (resuming ? tc_engine_row(&tc_transfer_hashed_engine) : 0);
}

/* All of them; or, with `old`, those that may resume it. */
static void consider_engines(shortlist *list, const tc_old_work *old)
{
    const tc_query *query = list->query;
    const tc_work *work = list->work;
    const tc_rows barred = barred_engines(work);
    if (list->is_empty && tc_board_volume(&query->task->board) > TC_MAX_DRAWN_CELLS)
        return;
    for (size_t i = 0; tc_engines[i] && !is_decided(list); i++) {
        const tc_engine *engine = tc_engines[i];
        tc_plan plan;
        if ((list->features & ~engine->supports) || (barred >> i & 1) ||
            !tc_engine_serves(engine, work->method) || (query->series && !engine->series) ||
            (list->is_empty && engine->role != TC_ROLE_ENUMERATOR) ||
            tc_plan_by_engine(&plan, engine, query, work, NULL) != TC_OK ||
            (old && !(may_resume(&plan, old) && tc_plan_is_feasible(&plan, work))))
            continue;
        list->contenders |= 1U << i;
        keep_better(plan.cost.rough && engine->survey_cover ? &list->guessed : &list->priced, &plan,
                    work);
    }
}

static bool may_reduce(size_t row, const tc_query *query, const tc_work *work)
{
    const tc_reduction *reduction = work->reductions[row];
    return !(work->barred.reductions >> row & 1) &&
           !(tc_task_features(query->task) & ~reduction->supports) && reduction->applies(query);
}

static tc_status price_reduction(tc_plan *plan, const tc_query *query, const tc_work *part)
{
    plan->cost = (tc_cost){0};
    TC_TRY(plan->reduction->estimate(&plan->cost, query, part));
    plan->cost.reductions |= tc_reduction_row(part, plan->reduction);
    plan->method = tc_method_of((tc_ways){plan->cost.engines, plan->cost.reductions}, part);
    return TC_OK;
}

tc_status tc_plan_by_kin(tc_plan *plan, const tc_engine *engine, double stake,
                         const tc_query *query, const tc_work *work)
{
    tc_work part = on_reference(work);
    part.stake = stake;
    for (size_t i = 0; work->reductions && work->reductions[i] && !query->series; i++) {
        *plan = (tc_plan){.reduction = work->reductions[i]};
        if (plan->reduction->kin == engine && !work->method && may_reduce(i, query, work))
            return price_reduction(plan, query, &part);
    }
    return TC_UNSUPPORTED;
}

/* Either the steps, of which the first that applies is taken, or all the others. */
static tc_status consider_reductions(shortlist *list, bool steps)
{
    const tc_work *work = list->work;
    tc_work part = on_reference(work);
    part.forecasting = false;
    for (size_t i = 0; work->reductions[i] && !(steps && list->priced.method); i++) {
        const tc_reduction *reduction = work->reductions[i];
        if (reduction->is_step != steps || !may_reduce(i, list->query, work))
            continue;
        tc_plan plan = {.reduction = reduction};
        const tc_status status = price_reduction(&plan, list->query, &part);
        if (status == TC_UNSUPPORTED)
            continue;
        TC_TRY(status);
        keep_better(&list->priced, &plan, work);
    }
    return TC_OK;
}

/* A price that is itself rough must clearly beat the guess at the cover, to spare the survey. */
static bool is_worth_a_survey(const shortlist *list)
{
    const double guess_error = 8;
    const tc_plan *priced = &list->priced;
    if (!list->guessed.method || !priced->method)
        return list->guessed.method != NULL;
    /* A count that is known to be too long to print is so by any engine. */
    if (!list->query->modulus && !priced->cost.rough &&
        priced->cost.bits > (double)list->work->machine.memory)
        return false;
    tc_plan hoped = list->guessed;
    hoped.cost.seconds /= priced->engine && priced->cost.rough ? guess_error : 1;
    return tc_plan_beats(&hoped, priced, list->work);
}

/* Stored work resumes on the engine that wrote it, which an earlier release chose otherwise. */
static tc_status consider_old_work(shortlist *list)
{
    const tc_old_work old = tc_checkpoint_old_work(list->work->checkpoint);
    tc_plan plan = {.reduction = &tc_old_residues_reduction};
    const tc_status status =
        old.has_windows ? price_reduction(&plan, list->query, list->work) : TC_UNSUPPORTED;
    if (status == TC_OK)
        list->priced = plan;
    else if (status == TC_UNSUPPORTED && (old.has_windows || old.has_snapshots))
        consider_engines(list, &old);
    /* Those releases chose by the estimates alone, so no survey may overrule them. */
    if (list->priced.method && list->guessed.method) {
        if (tc_plan_beats(&list->guessed, &list->priced, list->work)) {
            list->contenders = tc_engine_row(list->guessed.engine);
            list->priced = (tc_plan){0};
        } else {
            list->guessed = (tc_plan){0};
        }
    }
    return status == TC_UNSUPPORTED ? TC_OK : status;
}

static tc_status draw_up(shortlist *list)
{
    const tc_work *work = list->work;
    if (work->checkpoint)
        TC_TRY(consider_old_work(list));
    if (list->priced.method || list->guessed.method)
        return TC_OK;
    /* The enumerator applies every restriction itself, so that it can check the reductions. */
    const bool reducible = work->reductions && !list->query->series && !list->is_empty &&
                           !tc_engine_serves(&tc_backtrack_engine, work->method);
    if (reducible)
        TC_TRY(consider_reductions(list, true));
    if (list->priced.method)
        return TC_OK;
    consider_engines(list, NULL);
    return reducible && !is_decided(list) ? consider_reductions(list, false) : TC_OK;
}

tc_status tc_plan_price(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    const tc_machine reference = reference_machine(work);
    const tc_work part = tc_work_part(work, 0, 1);
    if (plan->reduction)
        return price_reduction(plan, query, &part);
    plan->cost.route = 0;
    /* Every shard must go the same way, whatever its machine. */
    if (plan->shards)
        TC_TRY(price(plan, query, work, &reference, work->error));
    return price(plan, query, work, &work->machine, work->error);
}

static bool is_worth_repricing(const tc_plan *plan, const tc_work *work)
{
    if (plan->reduction)
        return work->forecasting || (!plan->cost.rough && work->machine.threads > 1 &&
                                     plan->cost.seconds >= WORTH_REPRICING_SECONDS);
    return work->forecasting || plan->shards || plan->cost.seconds >= WORTH_REPRICING_SECONDS;
}

tc_status tc_plan_by_method(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    shortlist list = {query, work, tc_features_asked(query, work),
                      !query->series && is_empty(&query->task->board)};
    TC_TRY(draw_up(&list));
    const bool surveyed = is_worth_a_survey(&list);
    const tc_plan *priced = &list.priced;
    *plan = surveyed ? list.guessed : *priced;
    if (!plan->method)
        return TC_UNSUPPORTED;
    plan->shards = work->shard ? work->shard->parts : 0;
    if (is_worth_repricing(plan, work))
        TC_TRY(tc_plan_price(plan, query, work));
    if (!surveyed)
        return TC_OK;
    plan->contenders = list.contenders;
    /* The survey will take nothing slower than the plan that is priced already. */
    if (priced->method && fits(priced, work) && (priced->engine || !priced->cost.rough)) {
        plan->cost.seconds = fmin(plan->cost.seconds, priced->cost.seconds);
        plan->rival = priced->reduction;
        plan->rival_seconds = priced->cost.seconds;
    }
    if (!work->forecasting || !tc_plan_is_feasible(plan, work))
        return TC_OK;
    const double lowering = tc_guess_sweep(query->task, TC_COL).lowering;
    if (lowering > LONGEST_LOWERING_SECONDS) {
        plan->cost.seconds = fmin(plan->cost.seconds, lowering);
        plan->cost.bytes = tc_task_is_local(query->task) ? 0 : tc_least_cover_bytes(query->task);
        plan->is_surveyed = true;
        return TC_OK;
    }
    tc_work own = *work;
    TC_SCOPED(tc_settled_clear) tc_settled settled = {0};
    TC_TRY(tc_settle(&settled, plan, query, &own));
    *plan = settled.plan;
    return TC_OK;
}

tc_status tc_plan_best(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    unsigned value;
    if (query->series || work->uninspected || !tc_is_obvious(query->task, &value))
        return tc_plan_by_method(plan, query, work);
    *plan =
        (tc_plan){.method = "inspection", .cost = {.seconds = 1e-7, .bits = 1}, .tilings = value};
    return TC_OK;
}

tc_status tc_plan_choose(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    const tc_status status = tc_plan_best(plan, query, work);
    if (status == TC_UNSUPPORTED)
        return tc_refuse_unsupported(query, work);
    if (status != TC_OK || tc_plan_check_limits(plan, query, work) == TC_OK)
        return status;
    return tc_refuse_with_advice(TC_LIMIT, query, work);
}

tc_status tc_plan_forecast(tc_plan *plan, const tc_query *query, const tc_work *work)
{
    tc_work thorough = *work;
    double leeway = FORECAST_SECONDS;
    thorough.forecasting = true;
    thorough.leeway = &leeway;
    const tc_status status = tc_plan_best(plan, query, &thorough);
    return status == TC_UNSUPPORTED ? tc_refuse_unsupported(query, work) : status;
}

void tc_plan_confirm(tc_plan *plan, double stake, const tc_query *query, const tc_work *work)
{
    if (!plan->contenders || !plan->cost.rough ||
        tc_guess_sweep(query->task, TC_COL).lowering > stake / 4)
        return;
    tc_work brief = on_reference(work);
    brief.span = 0;
    brief.stake = stake;
    TC_SCOPED(tc_settled_clear) tc_settled settled = {0};
    if (tc_settle(&settled, plan, query, &brief) == TC_OK && !settled.plan.cost.rough &&
        fits(&settled.plan, work)) {
        plan->cost.seconds = settled.plan.cost.seconds;
        plan->cost.bytes = settled.plan.cost.bytes;
        plan->cost.rough = false;
        plan->is_surveyed = true;
    }
}
