/* Runs a bundle: counts or recalls each job, checks it, saves it and hands it on. */
#include "cover/guess.h"
#include "reduce/reductions.h"
#include "request/request.h"

/* A plan this quick is not worth making again for more threads. */
#define REPLAN_SECONDS 2e-4

/* A slow series gives its first few terms one by one, while they take a small share of its time. */
#define EARLY_SHARE 0.05
#define MOST_EARLY_SECONDS 2.0
#define MOST_REPEATED_SECONDS 0.02
enum { MOST_EARLY_TERMS = 32 };

typedef struct runner {
    tc_bundle *bundle;
    const tc_agenda *agenda;
    tc_work work;
    tc_point *too_large; /* see tc_bundle_run() */
    bool check;
    double time_limit; /* the user's, where the work's is shorter */
    tc_result_fn emit;
    void *context;
    tc_status stop; /* what ends the whole request */
    uint64_t done;  /* jobs handed on */
    tc_ways used;   /* by the count in hand */
    double started; /* when the job in hand began, if it is to be checked */
} runner;

static tc_result predicted_result(const runner *run)
{
    return tc_bundle_predict(run->bundle, run->done, run->work.machine.simd);
}

static tc_status hand_on(runner *run, tc_result *result, bool save)
{
    tc_name room;
    result->label = tc_agenda_label(&room, run->agenda, result->index);
    if (save && run->work.checkpoint)
        run->stop = tc_checkpoint_save_result(run->work.checkpoint, result, run->work.error);
    if (run->stop == TC_OK)
        run->stop = run->emit(run->context, result);
    run->done++;
    return run->stop;
}

/* Whether a cost that can only be guessed is that of a board which holds one that failed. */
static bool is_too_large(const runner *run)
{
    bool holds = run->bundle->plan.cost.rough && !run->bundle->plan.reduction &&
                 tc_box_volume(run->too_large->at);
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        holds = holds && run->bundle->job.task.board.size[axis] >= run->too_large->at[axis];
    return holds;
}

/* A full disk or a cancellation ends the request; anything else is this job's result. */
static tc_status hand_on_failure(runner *run, tc_status status)
{
    if (status == TC_CANCELLED || status == TC_IO)
        return run->stop = status;
    const tc_bundle *bundle = run->bundle;
    if (status == TC_LIMIT && !bundle->is_series && bundle->plan.cost.rough && !is_too_large(run))
        memcpy(run->too_large->at, bundle->job.task.board.size, sizeof run->too_large->at);
    const tc_error cause = *run->work.error;
    tc_result result = predicted_result(run);
    result.status = status;
    result.message = cause.message;
    return hand_on(run, &result, false);
}

/* Hands on the next job if an earlier run finished it. */
static bool recall(runner *run)
{
    if (!run->work.checkpoint)
        return false;
    tc_result result = predicted_result(run);
    TC_SCOPED(tc_saved_result_clear) tc_saved_result saved = {0};
    bool found;
    run->stop = tc_checkpoint_load_result(run->work.checkpoint, result.index, &saved, &found,
                                          run->work.error);
    const tc_result *old = &saved.result;
    if (!found || (run->check && old->status != TC_UNCHECKED && !*old->agreed))
        return false;
    result.length = old->length;
    result.values = old->values;
    result.method = old->method;
    result.statistics = old->statistics;
    result.is_whole_row = old->is_whole_row;
    memcpy(result.least, old->least, sizeof result.least);
    memcpy(result.span, old->span, sizeof result.span);
    if (run->check) {
        result.status = old->status;
        result.message = old->message;
        result.agreed = old->agreed;
    }
    hand_on(run, &result, false);
    return true;
}

static tc_status check(tc_witnesses *agreed, runner *run, const tc_task *task, mpz_srcptr values)
{
    const tc_bundle *bundle = run->bundle;
    const tc_claim claim = {.task = task,
                            .modulus = tc_bundle_query(bundle).modulus,
                            .values = values,
                            .used = run->used,
                            .seconds = tc_clock() - run->started,
                            .one_of_many = run->agenda->request != TC_COUNT};
    const double reached = bundle->is_series ? (double)run->done / (double)bundle->count : 0.5;
    tc_work checking = tc_work_part(&run->work, reached, reached);
    checking.time_limit = run->time_limit;
    /* The other processes are still within the sweep of a series. */
    if (bundle->is_series)
        checking.machine.cluster = NULL;
    const tc_status status = tc_check(agreed, &claim, &checking);
    run->started = tc_clock();
    return status;
}

/* Checks a count, makes it the term that was asked for, and hands that on. */
static tc_status hand_on_count(runner *run, const tc_task *task, mpz_srcptr values)
{
    const tc_agenda_job *job = &run->bundle->job;
    tc_result result = predicted_result(run);
    tc_ways_name engines;
    tc_witnesses agreed;
    tc_error doubt, reason;
    tc_name_ways(&engines, run->used, &run->work);
    agreed.text[0] = '\0';
    result.engine = engines.text;
    result.method = tc_method_of(run->used, &run->work);
    result.agreed = agreed.text;
    result.status = run->check ? check(&agreed, run, task, values) : TC_OK;
    if (!tc_was_counted(result.status))
        return hand_on_failure(run, result.status);
    if (result.status == TC_UNCHECKED) {
        doubt = *run->work.error;
        result.message = doubt.message;
    }
    tc_answer(&result, task, values);
    if (run->agenda->request == TC_COUNT && tc_task_explain_zero(&reason, task))
        tc_note(run->work.options, "there is no tiling: %s", reason.message);
    TC_SCOPED(tc_integers_clear) tc_integers row = {0};
    TC_INTEGER(root);
    tc_status status = TC_OK;
    if (task->tally == TC_TALLY_SPLIT && job->modulus) {
        status = tc_complete_row(&result, &row, task, job->modulus, &run->work);
    } else if (job->is_root) {
        status = tc_entry_root(root, values, job->n, job->modulus, run->work.error);
        result.values = root;
    }
    return status == TC_OK ? hand_on(run, &result, true)
                           : hand_on_failure(run, tc_work_verdict(&run->work, status, task));
}

static tc_status hand_on_convention(runner *run)
{
    const tc_agenda_job *job = &run->bundle->job;
    tc_result result = predicted_result(run);
    TC_INTEGER(term);
    if (job->convention)
        tc_convention_value(term, job->convention, job->modulus);
    result.values = term;
    result.length = job->convention && !run->work.options->explain;
    return hand_on(run, &result, false);
}

static tc_status take_term(void *context, mpz_srcptr term)
{
    runner *run = context;
    const tc_series *series = &run->bundle->series;
    tc_task task = run->bundle->job.task;
    task.board.size[series->axis] = series->first + run->done * series->step;
    if (!recall(run) && run->stop == TC_OK)
        hand_on_count(run, &task, term);
    tc_work_begin(&run->work);
    return run->stop;
}

/* The next job. Only a split count or a check needs the job's own task. */
static tc_status count_by_matrix(runner *run)
{
    tc_bundle *bundle = run->bundle;
    tc_work_begin(&run->work);
    tc_work part = tc_work_turn(&run->work, run->done, bundle->count);
    TC_TRY(tc_work_tick(&part, 0));
    TC_SCOPED(tc_agenda_job_clear) tc_agenda_job job = {0};
    const bool needs_task = run->check || bundle->job.task.tally == TC_TALLY_SPLIT;
    if (needs_task)
        TC_TRY(tc_agenda_job_at(&job, run->agenda, bundle->first + run->done * bundle->stride,
                                part.error));
    const tc_task *task = needs_task ? &job.task : &bundle->job.task;
    TC_TRY_INTEGERS(values, tc_task_width(task), part.error);
    TC_INTEGER(n);
    mpz_set_ui(n, bundle->n + run->done * bundle->step);
    TC_TRY(tc_strip_count(values.values, bundle->counter, n, task, &part));
    return hand_on_count(run, task, values.values);
}

static tc_status count_by_plan(runner *run)
{
    tc_bundle *bundle = run->bundle;
    if (is_too_large(run))
        return tc_fail(run->work.error, TC_LIMIT,
                       "%s was not tried: a smaller board was past the limit",
                       tc_task_name(&bundle->job.task).text);
    if (bundle->status != TC_OK) {
        /* Again, for the message. */
        tc_bundle_clear(bundle);
        tc_bundle_single(bundle, run->agenda, bundle->first, &run->work);
        TC_TRY(bundle->status);
    } else if (bundle->planned_threads != run->work.machine.threads &&
               (bundle->planned_threads == 0 || bundle->plan.cost.seconds > REPLAN_SECONDS)) {
        TC_TRY(tc_bundle_plan(bundle, &run->work));
    }
    tc_work_begin(&run->work);
    const tc_query query = tc_bundle_query(bundle);
    if (query.series)
        return tc_plan_series(&bundle->plan, &query, &run->work, take_term, run);
    TC_TRY_INTEGERS(values, tc_task_width(query.task), run->work.error);
    tc_work counting = tc_work_part(&run->work, 0, run->check ? 0.5 : 1);
    counting.shard = run->work.shard;
    TC_TRY(tc_plan_count(values.values, &bundle->plan, &query, &counting));
    return hand_on_count(run, query.task, values.values);
}

static tc_status forecast(runner *run)
{
    tc_plan *plan = &run->bundle->plan;
    const tc_query query = tc_bundle_query(run->bundle);
    tc_work unhurried = run->work;
    unhurried.time_limit *= (double)run->bundle->count;
    if (!run->bundle->counter)
        TC_TRY(tc_plan_forecast(plan, &query, &unhurried));
    tc_error limit = {""};
    unhurried.error = &limit;
    const tc_status status = tc_plan_check_limits(plan, &query, &unhurried);
    tc_ways_name engines;
    tc_name_ways(&engines, (tc_ways){plan->cost.engines, plan->cost.reductions}, &run->work);
    const tc_error spread = tc_bundle_describe_spread(run->bundle, &run->work.machine);
    while (run->done < run->bundle->count) {
        tc_result result = predicted_result(run);
        result.status = status;
        result.message = status == TC_OK ? spread.message : limit.message;
        result.engine = engines.text;
        TC_TRY(hand_on(run, &result, false));
    }
    return TC_OK;
}

/* Gives the status of the count, and leaves in `stop` what ends the request. */
static tc_status attempt(runner *run)
{
    tc_bundle *bundle = run->bundle;
    if (bundle->job.convention || bundle->job.is_left_out)
        return hand_on_convention(run);
    while (run->stop == TC_OK && run->done < bundle->count && recall(run))
        continue;
    if (run->stop != TC_OK || run->done == bundle->count)
        return run->stop;
    if (run->done > 0)
        tc_bundle_thin(bundle, run->done, 1);
    run->done = 0;
    /* An engine takes a board without cells only among the lengths of a longer one. */
    if (bundle->is_series && bundle->plan.engine && tc_board_volume(&bundle->job.task.board) == 0)
        bundle->is_series = false;
    if (run->work.options->explain && bundle->status == TC_OK)
        return forecast(run);
    run->started = run->check ? tc_clock() : 0;
    run->work.used = &run->used;
    if (!bundle->counter)
        return bundle->is_series && !bundle->plan.engine ? TC_UNSUPPORTED : count_by_plan(run);
    run->used.reductions = bundle->plan.cost.reductions;
    while (run->done < bundle->count)
        TC_TRY(count_by_matrix(run));
    return TC_OK;
}

/* Runs a bundle, given a runner that has just the request's fields, and sets how many of its jobs
 * have been handed on. Those that reach a limit are left, if it is a series or there is some
 * `patience`: the most seconds that a job may take. */
static tc_status run_bundle(uint64_t *done, tc_bundle *bundle, double patience,
                            const runner *request)
{
    runner run = *request;
    run.bundle = bundle;
    run.work = tc_bundle_work(bundle, &request->work);
    run.check = (bundle->job.options ? bundle->job.options : request->work.options)->check;
    run.time_limit = run.work.time_limit;
    if (patience > 0 && (run.time_limit == 0 || patience < run.time_limit))
        run.work.time_limit = patience;
    const bool is_slow =
        patience > 0 && !bundle->plan.cost.rough && bundle->plan.cost.seconds > patience;
    const tc_status status =
        is_slow ? TC_LIMIT : tc_work_verdict(&run.work, attempt(&run), &bundle->job.task);
    const bool is_left =
        (bundle->is_series || patience > 0) && (status == TC_LIMIT || status == TC_UNSUPPORTED);
    while (status != TC_OK && !is_left && run.stop == TC_OK && run.done < bundle->count)
        hand_on_failure(&run, status);
    *done = run.done;
    return run.stop;
}

/* Counts the first job of a series by itself, and takes it out unless it is left. */
static tc_status count_first_alone(tc_bundle *series, double patience, const runner *request)
{
    TC_SCOPED(tc_bundle_clear) tc_bundle one = {0};
    uint64_t done;
    tc_bundle_single(&one, request->agenda, series->first, &request->work);
    TC_TRY(run_bundle(&done, &one, patience, request));
    if (done)
        tc_bundle_thin(series, 1, 1);
    return TC_OK;
}

/* The boards that are quick come first, and so do those that are too short for the matrix. But a
 * board that is longer than it is wide only repeats the start of the series' own sweep. */
static tc_status count_early_terms(tc_bundle *series, const runner *request)
{
    const double start = tc_clock();
    const tc_cost *cost = &series->plan.cost;
    bool is_surveyed = false;
    const double across = tc_slice_cells(&series->job.task.board, series->series.axis);
    const uint64_t count = series->count;
    for (uint64_t i = 0; !series->plan.reduction && cost->seconds > TC_SLOW_SERIES_SECONDS &&
                         i < MOST_EARLY_TERMS && series->count && series->count + i == count;
         i++) {
        /* Once the cheapest are out, see whether the series is as slow as was guessed. */
        if (!is_surveyed && tc_clock() > start + MOST_REPEATED_SECONDS) {
            const tc_query query = tc_bundle_query(series);
            tc_plan_confirm(&series->plan,
                            fmin(EARLY_SHARE * cost->seconds, TC_SLOW_SERIES_SECONDS), &query,
                            &request->work);
            is_surveyed = true;
        }
        const double most =
            (double)series->series.first > across ? MOST_REPEATED_SECONDS : MOST_EARLY_SECONDS;
        const double left = start + fmin(EARLY_SHARE * cost->seconds, most) - tc_clock();
        if (left <= 0)
            break;
        TC_TRY(count_first_alone(series, left, request));
    }
    if (series->count && series->counter && !series->plan.reduction)
        tc_bundle_try_matrix(series, HUGE_VAL, &request->work);
    while (series->count && series->counter && series->n < series->counter->strip.from)
        TC_TRY(count_first_alone(series, 0, request));
    return TC_OK;
}

tc_status tc_bundle_run(tc_bundle *bundle, const tc_agenda *agenda, const tc_work *work,
                        tc_point *too_large, tc_result_fn emit, void *context)
{
    const runner request = {.agenda = agenda,
                            .work = *work,
                            .too_large = too_large ? too_large : &(tc_point){{0}},
                            .emit = emit,
                            .context = context};
    if (bundle->is_series && !work->options->explain &&
        !tc_checkpoint_old_work(work->checkpoint).has_snapshots)
        TC_TRY(count_early_terms(bundle, &request));
    uint64_t done;
    TC_TRY(run_bundle(&done, bundle, 0, &request));
    /* Where a series could not finish, each board may still be counted its own way. */
    for (tc_bundle_thin(bundle, done, 1); bundle->count;)
        TC_TRY(count_first_alone(bundle, 0, &request));
    return TC_OK;
}
