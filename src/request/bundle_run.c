/* Runs a bundle: counts or recalls each job, checks it, saves it and hands it on. */
#include <string.h>

#include <math.h>

#include "base/memory.h"
#include "problem/catalogue.h"
#include "reduce/reductions.h"
#include "request/request.h"

/* A plan this quick is not worth making again for more threads. */
#define REPLAN_SECONDS 2e-4

/* A slow series gives its first few terms one by one, while they take a small share of its time. */
#define SLOW_SERIES_SECONDS 0.2
#define EARLY_SHARE 0.05
#define MOST_EARLY_SECONDS 2.0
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
    tc_result result = predicted_result(run);
    tc_saved_result saved;
    bool found;
    run->stop = tc_checkpoint_load_result(run->work.checkpoint, result.index, &saved, &found,
                                          run->work.error);
    const tc_result *old = &saved.result;
    found = found && (!run->check || old->status == TC_UNCHECKED || *old->agreed);
    if (found) {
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
    }
    tc_saved_result_clear(&saved);
    return found;
}

static tc_status hand_on_row(runner *run, tc_result *result, const tc_task *task)
{
    tc_integers row = {0};
    tc_status status = tc_complete_row(result, &row, task, run->bundle->job.modulus, &run->work);
    status = status == TC_OK ? hand_on(run, result, true)
                             : hand_on_failure(run, tc_work_verdict(&run->work, status, task));
    tc_integers_clear(&row);
    return status;
}

static tc_status hand_on_count(runner *run, const tc_task *task, mpz_srcptr values)
{
    const tc_bundle *bundle = run->bundle;
    tc_result result = predicted_result(run);
    tc_ways_name engines;
    tc_name_ways(&engines, run->used, &run->work);
    result.engine = engines.text;
    result.method = tc_method_of(run->used, &run->work);
    tc_witnesses agreed;
    agreed.text[0] = '\0';
    tc_error doubt;
    if (run->check) {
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
        result.status = tc_check(&agreed, &claim, &checking);
        if (!tc_was_counted(result.status))
            return hand_on_failure(run, result.status);
        if (result.status == TC_UNCHECKED) {
            doubt = *run->work.error;
            result.message = doubt.message;
        }
        run->started = tc_clock();
    }
    result.agreed = agreed.text;
    tc_answer(&result, task, values);
    tc_error reason;
    if (run->agenda->request == TC_COUNT && tc_task_explain_zero(&reason, task))
        tc_note(run->work.options, "there is no tiling: %s", reason.message);
    if (task->tally == TC_TALLY_SPLIT && bundle->job.modulus)
        return hand_on_row(run, &result, task);
    if (!bundle->job.is_root)
        return hand_on(run, &result, true);

    mpz_t term;
    mpz_init(term);
    result.values = term;
    tc_status status =
        tc_entry_root(term, values, bundle->job.n, bundle->job.modulus, run->work.error);
    status = status == TC_OK ? hand_on(run, &result, true) : hand_on_failure(run, status);
    mpz_clear(term);
    return status;
}

static tc_status hand_on_convention(runner *run)
{
    const tc_agenda_job *job = &run->bundle->job;
    tc_result result = predicted_result(run);
    mpz_t term;
    mpz_init(term);
    if (job->convention)
        tc_convention_value(term, job->convention, job->modulus);
    result.values = term;
    result.length = job->convention && !run->work.options->explain;
    hand_on(run, &result, false);
    mpz_clear(term);
    return run->stop;
}

static tc_status replan(runner *run)
{
    tc_bundle *bundle = run->bundle;
    const bool stale = bundle->planned_threads != run->work.machine.threads &&
                       (bundle->planned_threads == 0 || bundle->plan.cost.seconds > REPLAN_SECONDS);
    if (bundle->status == TC_OK && !stale)
        return TC_OK;
    if (bundle->status != TC_OK) {
        /* Again, for the message. */
        const uint64_t index = bundle->first;
        tc_bundle_clear(bundle);
        tc_bundle_single(bundle, run->agenda, index, &run->work);
        return bundle->status;
    }
    const tc_query query = tc_bundle_query(bundle);
    tc_work unhurried = run->work;
    unhurried.time_limit *= (double)bundle->count;
    return bundle->status = tc_plan_choose(&bundle->plan, &query, &unhurried);
}

static tc_status count_single(runner *run)
{
    const tc_query query = tc_bundle_query(run->bundle);
    tc_integers values;
    TC_TRY(tc_integers_init(&values, tc_task_width(query.task), run->work.error));
    tc_work counting = tc_work_part(&run->work, 0, run->check ? 0.5 : 1);
    const tc_status status = tc_plan_count(values.values, &run->bundle->plan, &query, &counting);
    if (status == TC_OK)
        hand_on_count(run, query.task, values.values);
    tc_integers_clear(&values);
    return status;
}

static tc_status take_term(void *context, mpz_srcptr term)
{
    runner *run = context;
    const tc_series *series = &run->bundle->series;
    tc_task task = run->bundle->job.task;
    task.board.size[series->axis] = series->first + run->done * series->step;
    if (!run->work.checkpoint || (!recall(run) && run->stop == TC_OK))
        hand_on_count(run, &task, term);
    TC_TRY(run->stop);
    tc_work_begin(&run->work);
    return TC_OK;
}

/* Only a split count or a check needs the job's own task. */
static tc_status count_by_matrix(runner *run)
{
    tc_bundle *bundle = run->bundle;
    const bool needs_task = run->check || bundle->job.task.tally == TC_TALLY_SPLIT;
    const double done = (double)run->done, count = (double)bundle->count;
    tc_work part = tc_work_part(&run->work, done / count, (done + 1) / count);
    tc_agenda_job own = {0};
    tc_integers values = {0};
    const tc_task *task = needs_task ? &own.task : &bundle->job.task;
    mpz_t n;
    mpz_init_set_ui(n, bundle->n + run->done * bundle->step);
    tc_status status = tc_work_tick(&part, 0);
    if (status == TC_OK && needs_task)
        status = tc_agenda_job_at(&own, run->agenda, bundle->first + run->done * bundle->stride,
                                  part.error);
    if (status == TC_OK)
        status = tc_integers_init(&values, tc_task_width(task), part.error);
    if (status == TC_OK)
        status = tc_strip_count(values.values, bundle->counter, n, task, &part);
    if (status == TC_OK)
        status = hand_on_count(run, task, values.values);
    mpz_clear(n);
    tc_integers_clear(&values);
    tc_task_clear(&own.task);
    tc_work_begin(&run->work);
    return status;
}

/* Leaves the bundle without a counter if the matrix turns out to be no gain. */
static tc_status follow_matrix(runner *run)
{
    tc_bundle *bundle = run->bundle;
    tc_status status = tc_bundle_try_matrix(bundle, bundle->allowance, &run->work);
    if (status != TC_OK || !bundle->counter) {
        tc_bundle_drop_matrix(bundle);
        return status == TC_CANCELLED ? status : TC_OK;
    }
    run->used.reductions |= bundle->plan.cost.reductions;
    while (status == TC_OK && run->done < bundle->count)
        status = count_by_matrix(run);
    return status;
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
    while (run->stop == TC_OK && run->done < run->bundle->count) {
        tc_result result = predicted_result(run);
        result.status = status;
        result.message = status == TC_OK ? spread.message : limit.message;
        result.engine = engines.text;
        hand_on(run, &result, false);
    }
    return TC_OK;
}

static tc_status count(runner *run)
{
    if (run->work.options->explain && run->bundle->status == TC_OK)
        return forecast(run);
    run->started = run->check ? tc_clock() : 0;
    run->work.used = &run->used;
    if (run->bundle->counter) {
        tc_work_begin(&run->work);
        TC_TRY(tc_work_verdict(&run->work, follow_matrix(run), &run->bundle->job.task));
        if (run->bundle->counter)
            return TC_OK;
    }
    if (run->bundle->is_series && !run->bundle->plan.engine)
        return TC_UNSUPPORTED;
    if (is_too_large(run))
        return tc_fail(run->work.error, TC_LIMIT,
                       "%s was not tried: a smaller board was past the limit",
                       tc_task_name(&run->bundle->job.task).text);
    TC_TRY(replan(run));
    tc_work_begin(&run->work);
    const tc_query query = tc_bundle_query(run->bundle);
    const tc_status status =
        query.series ? tc_plan_series(&run->bundle->plan, &query, &run->work, take_term, run)
                     : count_single(run);
    return tc_work_verdict(&run->work, status, query.task);
}

/* Gives the status of the count, and leaves in `stop` what ends the request. */
static tc_status attempt(runner *run)
{
    tc_bundle *bundle = run->bundle;
    if (bundle->job.convention || bundle->job.is_left_out)
        return hand_on_convention(run);
    while (run->work.checkpoint && run->stop == TC_OK && run->done < bundle->count && recall(run))
        ;
    TC_TRY(run->stop);
    if (run->done == bundle->count)
        return TC_OK;
    if (run->done > 0)
        tc_bundle_thin(bundle, run->done, 1);
    run->done = 0;
    /* An engine takes a board without cells only among the lengths of a longer one. */
    if (bundle->is_series && bundle->plan.engine && tc_board_volume(&bundle->job.task.board) == 0)
        bundle->is_series = false;
    return count(run);
}

/* The runner of a bundle, from one that has just the request's fields. */
static runner start(tc_bundle *bundle, const runner *request)
{
    runner run = *request;
    run.bundle = bundle;
    run.work = tc_bundle_work(bundle, &request->work);
    run.check = (bundle->job.options ? bundle->job.options : request->work.options)->check;
    run.time_limit = run.work.time_limit;
    return run;
}

/* Counts the first job of a series by itself, and takes it out; `left` tells if any is. With some
 * `patience`, in seconds, a job that fails is left to the series instead. */
static tc_status count_first_alone(bool *left, tc_bundle *series, double patience,
                                   const runner *request)
{
    tc_bundle one;
    tc_bundle_single(&one, request->agenda, series->first, &request->work);
    runner run = start(&one, request);
    if (patience > 0 && (run.time_limit == 0 || patience < run.time_limit))
        run.work.time_limit = patience;
    const bool is_slow = patience > 0 && !one.plan.cost.rough && one.plan.cost.seconds > patience;
    const tc_status status = is_slow ? TC_LIMIT : attempt(&run);
    const bool failed = run.stop == TC_OK && status != TC_OK;
    const bool is_left = failed && patience > 0 && status != TC_CANCELLED;
    if (failed && !is_left)
        hand_on_failure(&run, status);
    tc_bundle_clear(&one);
    *left = is_left || run.stop != TC_OK || tc_bundle_thin(series, 1, 1);
    return run.stop;
}

/* The boards that are quick come first, and so do those that are too short for the matrix. */
static tc_status count_early_terms(bool *left, tc_bundle *series, const runner *request)
{
    const double seconds = series->plan.reduction ? 0 : series->plan.cost.seconds;
    const double deadline = tc_clock() + fmin(EARLY_SHARE * seconds, MOST_EARLY_SECONDS);
    const uint64_t count = series->count;
    for (uint64_t i = 0; *left && seconds > SLOW_SERIES_SECONDS && i < MOST_EARLY_TERMS &&
                         series->count + i == count && tc_clock() < deadline;
         i++)
        TC_TRY(count_first_alone(left, series, fmax(1e-6, deadline - tc_clock()), request));
    /* A sweep gives the short boards too, so they wait until the matrix is known to win. */
    if (*left && series->counter && series->plan.engine &&
        tc_bundle_try_matrix(series, series->allowance, &request->work) != TC_OK)
        tc_bundle_drop_matrix(series);
    while (*left && series->counter && series->n < series->counter->strip.from)
        TC_TRY(count_first_alone(left, series, 0, request));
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
    bool left = true;
    if (bundle->is_series && !work->options->explain &&
        !tc_checkpoint_old_work(work->checkpoint).has_snapshots)
        TC_TRY(count_early_terms(&left, bundle, &request));
    runner run = start(bundle, &request);
    const tc_status status = left ? attempt(&run) : TC_OK;
    if (run.stop != TC_OK || status == TC_OK)
        return run.stop;
    /* Where a series could not finish, each board may still be counted its own way. */
    if (bundle->is_series && (status == TC_LIMIT || status == TC_UNSUPPORTED)) {
        for (left = tc_bundle_thin(bundle, run.done, 1); left;)
            TC_TRY(count_first_alone(&left, bundle, 0, &request));
        return TC_OK;
    }
    while (run.done < bundle->count)
        TC_TRY(hand_on_failure(&run, status));
    return TC_OK;
}
