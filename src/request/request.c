/* The calls that count: each makes an agenda, opens what stores its work, and runs it. */
#include <inttypes.h>

#include "base/memory.h"
#include "problem/definition.h"
#include "reduce/reductions.h"
#include "request/bundle.h"
#include "request/schedule.h"
#include "request/split_entry.h"
#include "store/shard.h"

/* Starts the shard's file or the checkpoint on the request's description. */
static tc_status open_stores(const tc_agenda *agenda, tc_work *work, tc_shard *shard)
{
    const char *directory = work->options->explain ? NULL : work->options->checkpoint;
    if (directory && agenda->request == TC_BATCH)
        return tc_fail(work->error, TC_INVALID, "a batch cannot keep a checkpoint");
    if (!directory && (!shard || agenda->request == TC_BATCH))
        return TC_OK;
    tc_buffer problem = {0};
    tc_agenda_describe(&problem, agenda);
    tc_buffer_format(&problem, "; by %s%s", work->method ? work->method : "auto",
                     work->alternate ? ", alternate" : "");
    const size_t shared_length = problem.length;
    if (shard)
        tc_buffer_format(&problem, "; shard %" PRIu64 "/%" PRIu64, shard->part + 1, shard->parts);

    tc_status status = problem.failed ? tc_out_of_memory(work->error) : TC_OK;
    size_t damaged = 0;
    if (status == TC_OK && directory)
        status =
            tc_checkpoint_open(&work->checkpoint, directory, problem.text, &damaged, work->error);
    if (status == TC_OK && damaged)
        tc_note(work->options, "%s/%s: %zu damaged record%s will be recomputed", directory,
                TC_CHECKPOINT_FILE, damaged, damaged == 1 ? "" : "s");
    tc_buffer_truncate(&problem, shared_length);
    if (status == TC_OK && shard)
        status = tc_shard_add_problem(shard, problem.text, work->error);
    tc_buffer_clear(&problem);
    return status;
}

/* Does the shard's part of one count, if that count can be split by moduli. */
static tc_status count_windows(bool *split, const tc_query *query, tc_work *work)
{
    tc_plan plan;
    const tc_status planned = tc_plan_forecast(&plan, query, work);
    *split =
        planned == TC_OK && plan.engine && plan.cost.residues && tc_plan_is_feasible(&plan, work);
    /* The other shards would have planned otherwise. */
    if (planned == TC_CANCELLED || (planned == TC_LIMIT && tc_ran_out_of_memory(work->error)))
        return planned;
    if (!*split)
        return TC_OK;
    if (work->options->check)
        return tc_fail(work->error, TC_INVALID,
                       "--check cannot recount one shard of a count; merge checks a spare modulus");
    tc_integers unset;
    TC_TRY(tc_integers_init(&unset, tc_task_width(query->task), work->error));
    tc_work_begin(work);
    const tc_status status = tc_plan_count(unset.values, &plan, query, work);
    tc_integers_clear(&unset);
    return tc_work_verdict(work, status, query->task);
}

static tc_status split_count(bool *split, const tc_agenda *agenda, const tc_work *work,
                             tc_shard *shard)
{
    tc_work own = *work;
    own.shard = shard;
    own.label = tc_problem_label(agenda->problem);
    tc_agenda_job job;
    tc_status status = tc_agenda_job_at(&job, agenda, 0, work->error);
    if (status == TC_OK && !job.modulus && !job.is_root && !job.convention)
        status = count_windows(split, &(tc_query){.task = &job.task}, &own);
    else if (status != TC_LIMIT || !tc_ran_out_of_memory(work->error))
        status = TC_OK; /* the job's own result will say what is wrong */
    tc_task_clear(&job.task);
    return status;
}

/* If so, the agenda's rows are the indices. */
static bool asks_for_split_entry(tc_agenda *agenda)
{
    const tc_entry *entry = agenda->problem ? tc_problem_entry(agenda->problem) : NULL;
    uint64_t n;
    if (!entry || entry->order != TC_ORDER_SPLIT)
        return false;
    if (agenda->request != TC_COUNT || !tc_problem_given_index(agenda->problem, &n))
        return agenda->request == TC_SEQUENCE;
    agenda->rows = (tc_range){n, n, 1};
    return true;
}

/* As a table, the id of a table is its family in m and n, which is put in `view`. */
static const tc_problem *as_table(tc_problem *view, const tc_problem *problem)
{
    tc_problem_without_entry(view, problem);
    return tc_problem_is_table(view) ? view : problem;
}

static tc_status run(tc_agenda *agenda, const tc_options *options, tc_result_fn receive,
                     void *context, tc_error *error)
{
    tc_error scratch;
    error = error ? error : &scratch;
    TC_TRY(tc_agenda_prepare(agenda, error));
    if (asks_for_split_entry(agenda))
        return tc_split_entry_terms(agenda->problem, agenda->rows, options, receive, context,
                                    error);
    atomic_bool cancelled;
    tc_work work = tc_work_start(options, tc_reductions, &cancelled, error);
    tc_shard *shard = work.options->explain ? NULL : work.options->shard;
    tc_outbox outbox = {agenda, shard, receive, context, error, NULL};

    bool split = false;
    tc_status status = open_stores(agenda, &work, shard);
    if (status == TC_OK && shard && agenda->request == TC_COUNT)
        status = split_count(&split, agenda, &work, shard);
    if (status == TC_OK && !split)
        status = tc_schedule(agenda, &work, &outbox);
    if (shard)
        shard->jobs += agenda->count;
    tc_outbox_clear(&outbox);
    const tc_status closed = tc_checkpoint_close(work.checkpoint, status == TC_OK ? error : NULL);
    return status == TC_OK ? closed : status;
}

tc_status tc_solve(const tc_problem *problem, const tc_options *options, tc_result_fn receive,
                   void *context, tc_error *error)
{
    tc_agenda agenda = {.request = TC_COUNT, .count = 1, .problem = problem};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_sequence(const tc_problem *family, tc_range range, const tc_options *options,
                      tc_result_fn receive, void *context, tc_error *error)
{
    tc_agenda agenda = {.request = TC_SEQUENCE, .problem = family, .rows = range};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_table(const tc_problem *problem, tc_range rows, tc_range cols,
                   const tc_options *options, tc_result_fn receive, void *context, tc_error *error)
{
    /* Stored work numbers every entry of a table. */
    const bool antidiagonals =
        options && options->antidiagonals && !options->shard && !options->checkpoint;
    tc_problem view;
    tc_agenda agenda = {.request = TC_TABLE,
                        .problem = as_table(&view, problem),
                        .rows = rows,
                        .cols = cols,
                        .antidiagonals = antidiagonals};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_triangle(const tc_problem *problem, tc_range rows, tc_range cols,
                      const tc_options *options, tc_result_fn receive, void *context,
                      tc_error *error)
{
    tc_problem view;
    tc_agenda agenda = {
        .request = TC_TRIANGLE, .problem = as_table(&view, problem), .rows = rows, .cols = cols};
    return run(&agenda, options, receive, context, error);
}

tc_status tc_solve_all(const tc_job *jobs, size_t count, const tc_options *options,
                       tc_result_fn receive, void *context, tc_error *error)
{
    tc_agenda agenda = {.request = TC_BATCH, .count = count, .jobs = jobs};
    return run(&agenda, options, receive, context, error);
}

typedef struct answer {
    mpz_ptr count;
    tc_status status;
    tc_error cause;
} answer;

static tc_status take_answer(void *context, const tc_result *result)
{
    answer *taken = context;
    taken->status = result->status;
    if (result->status != TC_OK)
        tc_set_message(&taken->cause, "%s", result->message);
    if (result->length)
        mpz_set(taken->count, result->values);
    else if (result->status == TC_OK)
        taken->status = tc_fail(&taken->cause, TC_INVALID,
                                "there is no tiling, and so no least or greatest value");
    return TC_OK;
}

tc_status tc_count(mpz_t count, const tc_problem *problem, const tc_options *options,
                   tc_error *error)
{
    if (tc_problem_is_split(problem) || (options && (options->explain || options->shard)))
        return tc_fail(error, TC_INVALID,
                       "a split, explained or sharded count is not one number; use tc_solve");
    answer taken = {.count = count};
    TC_TRY(tc_solve(problem, options, take_answer, &taken, error));
    return taken.status == TC_OK ? TC_OK : tc_fail(error, taken.status, "%s", taken.cause.message);
}
