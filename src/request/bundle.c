/* Makes bundles of jobs, and plans them. */
#include "request/request.h"

#include <math.h>

#include "base/memory.h"
#include "problem/definition.h"
#include "reduce/reductions.h"

/* Making, planning and reporting a job, apart from counting it. */
#define JOB_SECONDS 3e-6

/* The least that an engine takes over a job. */
#define QUICK_JOB_SECONDS 1e-5

/* Every bundle of a page is planned before the first runs. A matrix that takes longer than this to
 * make waits until its bundle does, so that it holds back no cheap term. */
#define PROBE_SECONDS 0.05
#define FORECAST_SECONDS 1.0

/* Jobs that are quicker than this lose by being bundled, as they could run side by side. */
#define SMALL_JOB_SECONDS 0.1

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

static void plan(tc_bundle *bundle, const tc_work *work)
{
    const tc_work own = tc_bundle_work(bundle, work);
    const tc_query query = tc_bundle_query(bundle);
    bundle->status = tc_plan_choose(&bundle->plan, &query, &own);
    bundle->planned_threads = work->machine.threads;
}

void tc_bundle_single(tc_bundle *bundle, const tc_agenda *agenda, uint64_t index,
                      const tc_work *work)
{
    *bundle = (tc_bundle){.first = index, .stride = 1, .count = 1, .plan.method = ""};
    bundle->status = tc_agenda_job_at(&bundle->job, agenda, index, work->error);
    if (bundle->job.convention || bundle->job.is_left_out)
        bundle->plan.method = "convention";
    else if (bundle->status == TC_OK)
        plan(bundle, work);
    /* A job past the limits has a forecast all the same. */
    if (work->options->explain && bundle->status == TC_LIMIT && bundle->plan.cost.seconds > 0)
        bundle->status = TC_OK;
}

/* The mean of a few jobs up to `last`, since areas that cannot be tiled come round in turn. */
static double mean_seconds(const tc_agenda *agenda, uint64_t first, uint64_t last,
                           const tc_work *work)
{
    const uint64_t samples = last - first < 4 ? last - first + 1 : 4;
    double sum = 0;
    for (uint64_t i = 0; i < samples; i++) {
        tc_bundle one;
        tc_bundle_single(&one, agenda, last - i, work);
        sum += one.status == TC_OK ? JOB_SECONDS + one.plan.cost.seconds : HUGE_VAL;
        tc_bundle_clear(&one);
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
    /* The time limit is for each term, and is kept as they arrive. */
    tc_work unhurried = *work;
    unhurried.time_limit = work->time_limit * (double)count;
    plan(bundle, &unhurried);
    return bundle->status == TC_OK;
}

/* Gives the bundle a counter if its strip repeats, and most of its jobs are past the short boards.
 * A sweep that an earlier release began is finished as a sweep.
 */
static void find_strip(tc_bundle *bundle, const tc_problem *problem, tc_task_choice choice,
                       const tc_work *work)
{
    tc_work own = *work;
    const tc_run run = tc_work_run(&own);
    bundle->counter = tc_alloc_zero(1, sizeof *bundle->counter);
    if (!bundle->counter)
        return;
    bundle->counter->modulus = tc_problem_modulus(problem);
    tc_strip *strip = &bundle->counter->strip;
    if ((work->barred.reductions & tc_reduction_row(work, &tc_strip_reduction)) ||
        tc_checkpoint_old_work(work->checkpoint).has_snapshots || !tc_matrix_may_count(work) ||
        tc_strip_of_family(strip, problem, choice, &run) != TC_OK ||
        bundle->n + bundle->count / 2 * bundle->step < strip->from)
        tc_bundle_drop_matrix(bundle);
}

void tc_bundle_drop_matrix(tc_bundle *bundle)
{
    if (bundle->counter)
        tc_strip_counter_clear(bundle->counter);
    tc_free(bundle->counter);
    bundle->counter = NULL;
}

tc_status tc_bundle_try_matrix(tc_bundle *bundle, double seconds, const tc_work *work)
{
    const uint64_t from = bundle->counter->strip.from;
    const uint64_t early = bundle->n < from ? (from - bundle->n - 1) / bundle->step + 1 : 0;
    tc_plan plan = {.method = tc_strip_reduction.method, .reduction = &tc_strip_reduction};
    mpz_t first;
    mpz_init_set_ui(first, bundle->n + early * bundle->step);
    const tc_status status = tc_strip_prepare(
        &plan.cost, bundle->counter, (tc_strip_terms){first, bundle->step, bundle->count - early},
        seconds, work);
    mpz_clear(first);
    TC_TRY(status);
    plan.cost.reductions |= tc_reduction_row(work, &tc_strip_reduction);
    if (bundle->plan.reduction || (tc_matrix_beats(&plan.cost, &bundle->plan.cost) &&
                                   plan.cost.bytes <= (double)work->machine.memory))
        bundle->plan = plan;
    else
        tc_bundle_drop_matrix(bundle);
    return TC_OK;
}

/* Without a sweep, the bundle's job is a short board that stands for all. */
static tc_status stand_in(tc_bundle *bundle, const tc_work *work)
{
    const tc_strip *strip = &bundle->counter->strip;
    tc_work own = *work;
    const tc_run run = tc_work_run(&own);
    tc_task_clear(&bundle->job.task);
    bundle->job =
        (tc_agenda_job){.modulus = bundle->counter->modulus, .options = bundle->job.options};
    bundle->series = (tc_series){strip->axis, bundle->n, bundle->step, bundle->count};
    return bundle->status = tc_strip_board(&bundle->job.task, strip, strip->from, &run);
}

bool tc_bundle_series(tc_bundle *bundle, const tc_agenda *agenda, uint64_t first, uint64_t count,
                      const tc_work *work)
{
    *bundle = (tc_bundle){.first = first, .stride = 1, .count = count, .is_series = true};
    tc_task_choice choice;
    tc_agenda_run(agenda, first, &choice, &bundle->step);
    bundle->n = choice.n;
    find_strip(bundle, agenda->problem, choice, work);
    bool swept = plan_sweep(bundle, agenda, choice.m, work);
    if (!swept && !bundle->counter) {
        tc_bundle_clear(bundle);
        return false;
    }
    /* A matrix that takes no longer than making the jobs would needs no further comparison. */
    if (swept && bundle->counter && bundle->plan.cost.rough) {
        const tc_plan sweep = bundle->plan;
        const double floor = (double)count * QUICK_JOB_SECONDS;
        if (tc_bundle_try_matrix(bundle, fmin(floor, sweep.cost.seconds), work) == TC_OK &&
            bundle->counter && bundle->plan.cost.seconds < floor)
            return true;
        bundle->plan = sweep;
    }
    /* Simpson's rule, taking the first job as free. */
    tc_work singly = *work;
    singly.barred.reductions |= bundle->counter ? tc_reduction_row(work, &tc_strip_reduction) : 0;
    const double each = (4 * mean_seconds(agenda, first, first + count / 2, &singly) +
                         mean_seconds(agenda, first, first + count - 1, &singly)) /
                        6;
    swept = swept && bundle->plan.cost.seconds < each * (double)count;
    if (!swept)
        bundle->plan = (tc_plan){.method = tc_strip_reduction.method,
                                 .cost = {.seconds = each * (double)count, .rough = true}};
    if (bundle->counter) {
        const tc_strip *strip = &bundle->counter->strip;
        const double cells = (double)(bundle->n + (count - 1) * bundle->step) *
                             (double)strip->growth * (double)strip->slice;
        const double risked = bundle->allowance =
            tc_matrix_allowance((double)count, cells, &bundle->plan.cost);
        const double probe = work->options->explain ? FORECAST_SECONDS : PROBE_SECONDS;
        const bool waits =
            risked > probe && !work->options->explain && (swept || each > SMALL_JOB_SECONDS);
        const double now = waits ? (double)count * QUICK_JOB_SECONDS : risked;
        if (tc_bundle_try_matrix(bundle, fmin(now, probe), work) != TC_OK && !waits)
            tc_bundle_drop_matrix(bundle);
    }
    if (bundle->plan.engine || (bundle->counter && stand_in(bundle, work) == TC_OK))
        return true;
    tc_bundle_clear(bundle);
    return false;
}

bool tc_bundle_long(tc_bundle *bundle, const tc_agenda *agenda, uint64_t index, const tc_work *work)
{
    const tc_job *given = agenda->request == TC_BATCH ? &agenda->jobs[index] : NULL;
    const tc_problem *problem = given ? given->problem : agenda->problem;
    tc_task_choice choice = {0};
    *bundle = (tc_bundle){.first = index, .stride = 1, .count = 1, .is_series = true, .step = 1};
    bundle->job.options = given ? given->options : NULL;
    if (agenda->request == TC_SEQUENCE)
        tc_agenda_run(agenda, index, &choice, &(uint64_t){0});
    if (!problem || (agenda->request != TC_SEQUENCE && tc_problem_is_family(problem)) ||
        tc_request_has_columns(agenda->request) ||
        !tc_is_too_long_to_draw(&bundle->n, problem, choice.n))
        return false;
    const tc_work own = tc_bundle_work(bundle, work);
    bundle->plan.cost.seconds = HUGE_VAL;
    find_strip(bundle, problem, choice, &own);
    const double seconds = tc_matrix_allowance(1, (double)bundle->n, &bundle->plan.cost);
    if (bundle->counter && tc_bundle_try_matrix(bundle, seconds, &own) == TC_OK &&
        bundle->counter && stand_in(bundle, &own) == TC_OK)
        return true;
    tc_bundle_clear(bundle);
    return false;
}

bool tc_bundle_thin(tc_bundle *bundle, uint64_t skipped, uint64_t stride)
{
    if (skipped >= bundle->count)
        return false;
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
