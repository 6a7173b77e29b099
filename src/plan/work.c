/* The circumstances of one piece of counting. */
#include "plan/plan.h"

tc_work tc_work_start(const tc_options *options, const tc_reduction *const *reductions,
                      atomic_bool *cancelled, tc_error *error)
{
    options = tc_options_or_default(options);
    atomic_init(cancelled, false);
    return (tc_work){.options = options,
                     .reductions = reductions,
                     .method = options->method,
                     .alternate = options->alternate,
                     .machine = tc_options_run(options, NULL).machine,
                     .time_limit = options->time_limit,
                     .span = 1,
                     .cancelled = cancelled,
                     .error = error};
}

tc_work tc_work_part(const tc_work *work, double from, double to)
{
    tc_work part = *work;
    part.shard = NULL;
    part.from = work->from + work->span * from;
    part.span = work->span * (to - from);
    return part;
}

void tc_work_begin(tc_work *work)
{
    work->deadline = work->time_limit > 0 ? tc_clock() + work->time_limit : 0;
}

static bool go_on(void *context, double fraction)
{
    const tc_work *work = context;
    const tc_options *options = work->options;
    /* A failure is reported with the next record, or at the close. */
    if (work->checkpoint)
        (void)tc_checkpoint_tend(work->checkpoint, NULL);
    if (options->progress && !work->silent && !atomic_load(work->cancelled) &&
        !options->progress(options->progress_context,
                           fmin(1, fmax(0, work->from + work->span * fraction))))
        atomic_store(work->cancelled, true);
    return !atomic_load(work->cancelled) && (work->deadline == 0 || tc_clock() < work->deadline);
}

tc_run tc_work_run(tc_work *work)
{
    return (tc_run){work->machine, work->error, go_on, work, work->time_limit, work->deadline};
}

tc_status tc_work_tick(tc_work *work, double fraction)
{
    const tc_run run = tc_work_run(work);
    return tc_run_tick(&run, fraction);
}

tc_status tc_work_verdict(const tc_work *work, tc_status status, const tc_task *task)
{
    if (status != TC_CANCELLED || atomic_load(work->cancelled) || work->deadline == 0 ||
        tc_clock() < work->deadline)
        return status;
    return tc_fail(work->error, TC_LIMIT, "%s takes longer than the limit of %s",
                   tc_task_name(task).text, tc_show_seconds(work->time_limit).text);
}
