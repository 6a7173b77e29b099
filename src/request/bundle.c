/* Makes bundles of jobs, and plans them. */
#include "request/request.h"

#include "reduce/reductions.h"

/* Making, planning and reporting a job, apart from counting it. */
#define JOB_SECONDS 3e-6

/* To draw a cell of a board that has --where. */
#define CELL_SECONDS 1e-7

/* Every bundle of a page is planned before the first runs. A matrix that takes longer than this to
 * make waits until its bundle does, so that it holds back no cheap term. */
#define PROBE_SECONDS 0.05
#define FORECAST_SECONDS 1.0

/* Jobs that are quicker than this lose by being bundled, as they could run side by side. */
#define SMALL_JOB_SECONDS 0.1

/* A rough plan must be this many times quicker than a matrix to be believed. */
#define GUESS_MARGIN 4

tc_work tc_bundle_work(const tc_bundle *bundle, const tc_work *work)
{
    tc_work own = *work;
    const tc_options *options = bundle->job.options;
    if (options) {
        own.method = options->method;
        own.alternate = options->alternate;
        own.time_limit = options->time_limit;
        if (options->memory && options->memory < own.machine.memory)
            own.machine.memory = options->memory;
    }
    return own;
}

tc_query tc_bundle_query(const tc_bundle *bundle)
{
    /* A root is taken of the exact count. */
    return (tc_query){.task = &bundle->job.task,
                      .modulus = bundle->job.is_root ? NULL : bundle->job.modulus,
                      .series = bundle->is_series ? &bundle->series : NULL};
}

/* The time limit is for each term of a series, and is kept as they arrive. */
tc_status tc_bundle_plan(tc_bundle *bundle, const tc_work *work)
{
    tc_work own = tc_bundle_work(bundle, work);
    const tc_query query = tc_bundle_query(bundle);
    double none = 0; /* the forecast will plan it again */
    own.leeway = work->options->explain ? &none : NULL;
    own.time_limit *= (double)bundle->count;
    bundle->planned_threads = work->machine.threads;
    return bundle->status = tc_plan_choose(&bundle->plan, &query, &own);
}

void tc_bundle_single(tc_bundle *bundle, const tc_agenda *agenda, uint64_t index,
                      const tc_work *work)
{
    *bundle = (tc_bundle){.first = index, .stride = 1, .count = 1, .plan.method = ""};
    bundle->status = tc_agenda_job_at(&bundle->job, agenda, index, work->error);
    if (bundle->job.convention || bundle->job.is_left_out)
        bundle->plan.method = "convention";
    else if (bundle->status == TC_OK)
        tc_bundle_plan(bundle, work);
    /* A job past the limits has a forecast all the same. */
    if (work->options->explain && bundle->status == TC_LIMIT && bundle->plan.cost.seconds > 0)
        bundle->status = TC_OK;
}

/* The time of one of a series' jobs by itself, on average. That grows about as the square of the
 * length; and a few are priced, since areas that cannot be tiled come round in turn. */
static double mean_seconds(const tc_bundle *series, const tc_agenda *agenda, const tc_work *work)
{
    enum { SAMPLES = 4 };
    const tc_work singly = series->counter ? tc_work_without(work, &tc_strip_reduction) : *work;
    const uint64_t typical = series->count - 1 - (series->count - 1) / 5 * 2;
    const uint64_t samples = typical < SAMPLES ? typical + 1 : SAMPLES;
    double sum = 0;
    for (uint64_t i = 0; i < samples; i++) {
        TC_SCOPED(tc_bundle_clear) tc_bundle one = {0};
        tc_bundle_single(&one, agenda, series->first + typical - i, &singly);
        sum += one.status == TC_OK ? JOB_SECONDS + one.plan.cost.seconds : HUGE_VAL;
    }
    return sum / (double)samples;
}

/* Plans one sweep of an engine over the longest board, if that gives the shorter ones too. */
static bool plan_sweep(tc_bundle *bundle, const tc_agenda *agenda, uint64_t m, const tc_work *work)
{
    tc_series *series = &bundle->series;
    const tc_task *task = &bundle->job.task;
    const uint64_t count = bundle->count;
    if (agenda->problem->hole_count ||
        !tc_problem_is_strip(agenda->problem, m, &series->axis, &series->step) ||
        __builtin_mul_overflow(series->step, bundle->step, &series->step) ||
        tc_agenda_job_at(&bundle->job, agenda, bundle->first + count - 1, work->error) != TC_OK)
        return false;
    /* A picture can be cut short, in place, only along its slowest axis. A row of a table may start
     * before its sizes do. */
    const tc_features drawn =
        series->axis == (task->board.solid ? TC_LAYER : TC_COL) ? TC_HOLES : 0;
    if (!tc_task_is_within(task, TC_SERIES_FEATURES | drawn) || !tc_board_volume(&task->board) ||
        task->board.size[series->axis] / (count - 1) < series->step)
        return false;
    series->terms = count;
    series->first = task->board.size[series->axis] - (count - 1) * series->step;
    return tc_bundle_plan(bundle, work) == TC_OK;
}

/* Gives the bundle a counter if its strip repeats, and most of its jobs are past the short boards.
 * A sweep that an earlier release began is finished as a sweep. */
static void find_strip(tc_bundle *bundle, const tc_problem *problem, tc_task_choice choice,
                       const tc_work *work)
{
    if (tc_checkpoint_old_work(work->checkpoint).has_snapshots || !tc_matrix_may_count(work))
        return;
    tc_work own = *work;
    const tc_run run = tc_work_run(&own);
    tc_strip_counter *counter = bundle->counter = tc_alloc_zero(1, sizeof *counter);
    if (counter && tc_strip_of_family(&counter->strip, problem, choice, &run) == TC_OK &&
        bundle->n + bundle->count / 2 * bundle->step >= counter->strip.from)
        counter->modulus = tc_problem_modulus(problem);
    else
        tc_bundle_drop_matrix(bundle);
}

void tc_bundle_drop_matrix(tc_bundle *bundle)
{
    if (bundle->counter)
        tc_strip_counter_clear(bundle->counter);
    tc_free(bundle->counter);
    bundle->counter = NULL;
}

static tc_status plan_matrix(tc_plan *plan, const tc_bundle *bundle, double seconds,
                             const tc_work *work)
{
    const uint64_t from = bundle->counter->strip.from;
    const uint64_t early = bundle->n < from ? (from - bundle->n - 1) / bundle->step + 1 : 0;
    if (early >= bundle->count || seconds == 0)
        return TC_UNSUPPORTED;
    TC_INTEGER(first);
    mpz_set_ui(first, bundle->n + early * bundle->step);
    const tc_strip_terms terms = {first, bundle->step, bundle->count - early};
    *plan = (tc_plan){.method = tc_strip_reduction.method, .reduction = &tc_strip_reduction};
    TC_TRY(tc_strip_prepare(&plan->cost, bundle->counter, terms, seconds, work));
    plan->cost.reductions |= tc_reduction_row(work, &tc_strip_reduction);
    return plan->cost.bytes <= (double)work->machine.memory ? TC_OK : TC_UNSUPPORTED;
}

bool tc_bundle_try_matrix(tc_bundle *bundle, double most_seconds, const tc_work *work)
{
    const double last = (double)(bundle->n + (bundle->count - 1) * bundle->step);
    const double allowed =
        tc_matrix_allowance(&bundle->counter->strip, last, &bundle->job.task, &bundle->plan);
    const tc_cost *rival = &bundle->plan.cost;
    tc_plan plan;
    const tc_status status = plan_matrix(&plan, bundle, fmin(allowed, most_seconds), work);
    if (status == TC_LIMIT && allowed > most_seconds)
        return false;
    if (status == TC_OK && plan.cost.seconds < rival->seconds * (rival->rough ? GUESS_MARGIN : 1))
        bundle->plan = plan;
    else
        tc_bundle_drop_matrix(bundle);
    return true;
}

/* Whether the bundle has a sweep or a counter; if not it is cleared. With a counter alone, its job
 * becomes a short board that stands for all. */
static bool keep_series(tc_bundle *bundle, const tc_work *work)
{
    if (bundle->plan.engine)
        return true;
    tc_task_clear(&bundle->job.task);
    if (bundle->counter) {
        const tc_strip *strip = &bundle->counter->strip;
        bundle->job =
            (tc_agenda_job){.modulus = bundle->counter->modulus, .options = bundle->job.options};
        bundle->series = (tc_series){strip->axis, bundle->n, bundle->step, bundle->count};
        bundle->status = tc_strip_board(&bundle->job.task, strip, strip->from,
                                        &(tc_run){work->machine, work->error});
    }
    if (bundle->status != TC_OK)
        tc_bundle_drop_matrix(bundle);
    return bundle->counter != NULL;
}

bool tc_bundle_series(tc_bundle *bundle, const tc_agenda *agenda, uint64_t first, uint64_t count,
                      const tc_work *work)
{
    *bundle = (tc_bundle){.first = first, .stride = 1, .count = count, .is_series = true};
    tc_task_choice choice;
    tc_agenda_run(agenda, first, &choice, &bundle->step);
    bundle->n = choice.n;
    find_strip(bundle, agenda->problem, choice, work);
    /* A long board lists every bar or rectangle that fits, so even to price it would take longer
     * than a small matrix does. */
    if (bundle->counter && bundle->counter->strip.has_edges &&
        plan_matrix(&bundle->plan, bundle, PROBE_SECONDS / 10, work) == TC_OK)
        return keep_series(bundle, work);
    const bool can_sweep = plan_sweep(bundle, agenda, choice.m, work);
    const double each = can_sweep || bundle->counter ? mean_seconds(bundle, agenda, work) : 0;
    if (!can_sweep || bundle->plan.cost.seconds >= each * (double)count)
        bundle->plan = (tc_plan){.method = tc_strip_reduction.method,
                                 .cost = {.seconds = each * (double)count, .rough = true}};
    const bool explain = work->options->explain;
    const bool may_wait = !explain && (bundle->plan.engine || each > SMALL_JOB_SECONDS);
    const bool is_guess = bundle->plan.engine && bundle->plan.cost.rough;
    if (bundle->counter && is_guess && tc_bundle_try_matrix(bundle, TC_QUICK_MATRIX_SECONDS, work))
        return keep_series(bundle, work);
    if (is_guess && bundle->plan.cost.seconds > TC_SLOW_SERIES_SECONDS) {
        const tc_query query = tc_bundle_query(bundle);
        tc_plan_confirm(&bundle->plan, PROBE_SECONDS, &query, work);
    }
    if (bundle->counter && (explain || !is_guess) &&
        !tc_bundle_try_matrix(bundle, explain ? FORECAST_SECONDS : PROBE_SECONDS, work) &&
        !may_wait)
        tc_bundle_drop_matrix(bundle);
    return keep_series(bundle, work);
}

static bool is_obvious(const tc_agenda *agenda, uint64_t index)
{
    TC_SCOPED(tc_agenda_job_clear) tc_agenda_job job = {0};
    return tc_agenda_job_at(&job, agenda, index, NULL) == TC_OK && !job.convention &&
           tc_is_obvious(&job.task, &(unsigned){0});
}

bool tc_bundle_long(tc_bundle *bundle, const tc_agenda *agenda, uint64_t index, const tc_work *work)
{
    const tc_job *given = agenda->request == TC_BATCH ? &agenda->jobs[index] : NULL;
    const tc_problem *problem = given ? given->problem : agenda->problem;
    if (!problem || !problem->condition_count)
        return false;
    tc_task_choice choice = {0};
    *bundle = (tc_bundle){.first = index, .stride = 1, .count = 1, .is_series = true, .step = 1};
    bundle->job.options = given ? given->options : NULL;
    if (agenda->request == TC_SEQUENCE)
        tc_agenda_run(agenda, index, &choice, &(uint64_t){0});
    if ((agenda->request != TC_SEQUENCE && tc_problem_is_family(problem)) ||
        tc_request_has_columns(agenda->request) ||
        !tc_is_too_long_to_draw(&bundle->n, problem, choice.n))
        return false;
    const tc_work own = tc_bundle_work(bundle, work);
    bundle->plan.cost.seconds = HUGE_VAL;
    find_strip(bundle, problem, choice, &own);
    if (!bundle->counter)
        return false;
    /* Where the matrix costs more than drawing the board, a look at that may spare it. */
    const double drawing = CELL_SECONDS * (double)bundle->n * (double)bundle->counter->strip.slice;
    const bool is_settled = tc_bundle_try_matrix(bundle, drawing, &own);
    if (bundle->counter && bundle->plan.cost.seconds > drawing && is_obvious(agenda, index))
        tc_bundle_drop_matrix(bundle);
    else if (!is_settled)
        tc_bundle_try_matrix(bundle, HUGE_VAL, &own);
    return keep_series(bundle, &own);
}

bool tc_bundle_thin(tc_bundle *bundle, uint64_t skipped, uint64_t stride)
{
    if (skipped >= bundle->count) {
        bundle->count = 0;
        return false;
    }
    tc_series *series = &bundle->series;
    bundle->first += skipped * bundle->stride;
    bundle->n += skipped * bundle->step;
    series->first += skipped * series->step;
    series->terms = bundle->count = (bundle->count - skipped - 1) / stride + 1;
    if (bundle->count > 1) {
        bundle->stride *= stride;
        bundle->step *= stride;
        series->step *= stride;
    }
    if (bundle->plan.engine)
        bundle->job.task.board.size[series->axis] =
            series->first + (series->terms - 1) * series->step;
    bundle->planned_threads = 0;
    return true;
}

void tc_bundle_clear(tc_bundle *bundle)
{
    tc_task_clear(&bundle->job.task);
    tc_bundle_drop_matrix(bundle);
}
