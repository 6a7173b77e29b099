/* Makes bundles of jobs, and plans them. */
#include "request/bundle.h"

#include <math.h>

/* Making, planning and reporting a job, apart from counting it. */
#define JOB_SECONDS 3e-6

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

bool tc_bundle_series(tc_bundle *bundle, const tc_agenda *agenda, uint64_t first, uint64_t count,
                      const tc_work *work)
{
    const uint64_t last = first + count - 1;
    *bundle = (tc_bundle){.first = first, .stride = 1, .count = count, .is_series = true};
    tc_series *series = &bundle->series;
    tc_agenda_run(agenda, first, &series->axis, &series->step);
    const tc_task *task = &bundle->job.task;
    bundle->status = tc_agenda_job_at(&bundle->job, agenda, last, work->error);
    /* A picture can be cut short, in place, only along its slowest axis. A row of a table may start
     * before its sizes do. */
    const tc_features drawn =
        series->axis == (task->board.solid ? TC_LAYER : TC_COL) && !task->board.hole_count
            ? TC_HOLES
            : 0;
    bool worthwhile = bundle->status == TC_OK &&
                      tc_task_is_within(task, TC_SERIES_FEATURES | drawn) &&
                      task->board.size[series->axis] / (count - 1) >= series->step &&
                      !bundle->job.is_root && tc_board_volume(&task->board) > 0;
    if (worthwhile) {
        series->terms = count;
        series->first = task->board.size[series->axis] - (count - 1) * series->step;
        /* The time limit is for each term, and is kept as they arrive. */
        tc_work unhurried = *work;
        unhurried.time_limit = work->time_limit * (double)count;
        plan(bundle, &unhurried);
        /* Simpson's rule, taking the first job as free. */
        const double each = (4 * mean_seconds(agenda, first, first + count / 2, work) +
                             mean_seconds(agenda, first, last, work)) /
                            6;
        worthwhile = bundle->status == TC_OK && bundle->plan.cost.seconds < each * (double)count;
    }
    if (!worthwhile)
        tc_bundle_clear(bundle);
    return worthwhile;
}

bool tc_bundle_thin(tc_bundle *bundle, uint64_t skipped, uint64_t stride)
{
    if (skipped >= bundle->count)
        return false;
    tc_series *series = &bundle->series;
    bundle->first += skipped * bundle->stride;
    series->first += skipped * series->step;
    series->terms = bundle->count = (bundle->count - skipped - 1) / stride + 1;
    if (bundle->count > 1) {
        bundle->stride *= stride;
        series->step *= stride;
    }
    bundle->job.task.board.size[series->axis] = series->first + (series->terms - 1) * series->step;
    bundle->planned_threads = 0;
    return true;
}

void tc_bundle_clear(tc_bundle *bundle)
{
    tc_task_clear(&bundle->job.task);
}
