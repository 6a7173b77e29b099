/* Runs a bundle: counts or recalls each job, checks it, saves it and hands it on. */
#include <string.h>

#include "base/memory.h"
#include "plan/plan.h"
#include "problem/catalogue.h"
#include "request/answer.h"
#include "request/bundle.h"

/* A plan this quick is not worth making again for more threads. */
#define REPLAN_SECONDS 2e-4

typedef struct runner {
    tc_bundle *bundle;
    const tc_agenda *agenda;
    tc_work work;
    bool check;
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

/* A full disk or a cancellation ends the request; anything else is this job's result. */
static tc_status hand_on_failure(runner *run, tc_status status)
{
    if (status == TC_CANCELLED || status == TC_IO)
        return run->stop = status;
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

static tc_status forecast(runner *run)
{
    tc_plan *plan = &run->bundle->plan;
    const tc_query query = tc_bundle_query(run->bundle);
    tc_work unhurried = run->work;
    unhurried.time_limit *= (double)run->bundle->count;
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
    TC_TRY(replan(run));
    run->started = run->check ? tc_clock() : 0;
    run->work.used = &run->used;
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
    if (bundle->is_series && tc_board_volume(&bundle->job.task.board) == 0)
        bundle->is_series = false;
    return count(run);
}

static runner start(tc_bundle *bundle, const tc_agenda *agenda, const tc_work *work,
                    tc_result_fn emit, void *context)
{
    const tc_options *own = bundle->job.options ? bundle->job.options : work->options;
    return (runner){.bundle = bundle,
                    .agenda = agenda,
                    .work = tc_bundle_work(bundle, work),
                    .check = own->check,
                    .emit = emit,
                    .context = context};
}

/* Where a sweep could not finish, each board may still be counted its own way. Once one of those
 * has run into a limit, the longer ones that can only be guessed at would too. */
static tc_status finish_one_by_one(const runner *series, const tc_work *work)
{
    const tc_bundle *bundle = series->bundle;
    tc_status stop = TC_OK;
    bool given_up = false;
    for (uint64_t i = series->done; stop == TC_OK && i < bundle->count; i++) {
        tc_bundle one;
        tc_bundle_single(&one, series->agenda, bundle->first + i * bundle->stride, work);
        runner run = start(&one, series->agenda, work, series->emit, series->context);
        const tc_status status =
            given_up && one.plan.cost.rough
                ? tc_fail(work->error, TC_LIMIT,
                          "%s was not tried: a shorter board was past the limit",
                          tc_task_name(&one.job.task).text)
                : attempt(&run);
        given_up = given_up || status == TC_LIMIT;
        stop = run.stop == TC_OK && status != TC_OK ? hand_on_failure(&run, status) : run.stop;
        tc_bundle_clear(&one);
    }
    return stop;
}

tc_status tc_bundle_run(tc_bundle *bundle, const tc_agenda *agenda, const tc_work *work,
                        tc_result_fn emit, void *context)
{
    runner run = start(bundle, agenda, work, emit, context);
    const tc_status status = attempt(&run);
    if (run.stop != TC_OK || status == TC_OK)
        return run.stop;
    if (bundle->is_series && (status == TC_LIMIT || status == TC_UNSUPPORTED))
        return finish_one_by_one(&run, work);
    while (run.done < bundle->count)
        TC_TRY(hand_on_failure(&run, status));
    return TC_OK;
}
