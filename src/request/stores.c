/* Opens the checkpoint and the shard of a request, and counts a shard's part of a single count. */
#include "request/request.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "problem/definition.h"
#include "store/old_faults.h"
#include "store/shard.h"

/* A checkpoint serves one shard, and names it; the shards of one job have one description. */
static void describe(tc_buffer *text, const tc_agenda *agenda, const tc_work *work,
                     const tc_shard *shard)
{
    tc_agenda_describe(text, agenda);
    tc_buffer_format(text, "; by %s%s", work->method ? work->method : "auto",
                     work->alternate ? ", alternate" : "");
    if (shard)
        tc_buffer_format(text, "; shard %" PRIu64 "/%" PRIu64, shard->part + 1, shard->parts);
}

/* The command line, near enough for its user to know it again. */
static void recite(tc_buffer *words, const tc_agenda *agenda, const tc_work *work,
                   const tc_shard *shard)
{
    static const char *const commands[] = {"count", "seq", "table", "batch", "table --triangle"};
    const tc_problem *problem = agenda->problem;
    tc_buffer_add_text(words, commands[agenda->request]);
    if (problem->words.length)
        tc_buffer_add_text(words, problem->words.text);
    else if (*problem->label)
        tc_buffer_format(words, " %s", problem->label);
    if (work->method)
        tc_buffer_format(words, " --method %s", work->method);
    if (work->alternate)
        tc_buffer_add_text(words, " --alternate-sweep");
    if (shard)
        tc_buffer_format(words, " --shard %" PRIu64 "/%" PRIu64, shard->part + 1, shard->parts);
}

typedef struct request {
    const tc_agenda *agenda;
    const tc_work *work;
    const tc_shard *shard;
    tc_old_fault fault; /* that has spoiled some of the checkpoint */
} request;

/* Work of an earlier release that is described as ours is of our problem, so it was not misread. */
static tc_status judge_old(tc_verdict *verdict, request *ours, const char *theirs, const char *text)
{
    tc_old_fault fault = {TC_MISREAD};
    if (*verdict == TC_SOUND)
        TC_TRY(tc_find_old_fault(&fault, theirs, ours->work->error));
    else
        TC_TRY(tc_find_misreading(&fault.cause, theirs, text, ours->agenda->problem,
                                  ours->work->error));
    if (!fault.cause || (*verdict == TC_SOUND && fault.kind == TC_MISREAD))
        return TC_OK;
    *verdict = fault.kind == TC_SHORT_ROWS ? TC_RESULTS_SPOILED : TC_SPOILED;
    ours->fault = fault;
    return TC_OK;
}

/* A heading is ours if our problem, over its ranges, is described in the same way. */
static tc_status judge(void *context, const tc_heading *heading, tc_verdict *verdict)
{
    request *ours = context;
    tc_agenda moved = *ours->agenda;
    moved.rows = heading->layout.rows;
    moved.cols = heading->layout.cols;
    *verdict = TC_FOREIGN;
    if (tc_agenda_prepare(&moved, NULL) != TC_OK)
        return TC_OK;
    TC_SCOPED(tc_buffer_clear) tc_buffer text = {0};
    describe(&text, &moved, ours->work, ours->shard);
    if (text.failed)
        return tc_out_of_memory(ours->work->error);
    if (strcmp(text.text, heading->problem) == 0)
        *verdict = TC_SOUND;
    return heading->is_old ? judge_old(verdict, ours, heading->problem, text.text) : TC_OK;
}

static tc_status open_checkpoint(const tc_agenda *agenda, tc_work *work, const tc_shard *shard)
{
    const char *directory = work->options->checkpoint;
    if (agenda->request == TC_BATCH)
        return tc_fail(work->error, TC_INVALID, "a batch cannot keep a checkpoint");
    TC_SCOPED(tc_buffer_clear) tc_buffer problem = {0}, words = {0};
    describe(&problem, agenda, work, shard);
    recite(&words, agenda, work, shard);
    if (problem.failed || words.failed)
        return tc_out_of_memory(work->error);
    size_t damaged = 0;
    request ours = {agenda, work, shard};
    const tc_heading heading = {problem.text, words.text, {agenda->request}};
    TC_TRY(tc_checkpoint_open(&work->checkpoint, directory, heading, judge, &ours, &damaged,
                              work->error));
    if (damaged)
        tc_note(work->options, "%s/%s: %zu damaged record%s will be recomputed", directory,
                TC_CHECKPOINT_FILE, damaged, damaged == 1 ? "" : "s");
    if (ours.fault.cause &&
        (ours.fault.kind != TC_SHORT_ROWS || tc_checkpoint_old_work(work->checkpoint).lost_results))
        tc_note(work->options, "%s: its work will be recounted, since the release that saved it %s",
                directory, ours.fault.cause);
    return TC_OK;
}

tc_status tc_open_stores(const tc_agenda *agenda, tc_work *work, tc_shard *shard)
{
    if (work->options->checkpoint && !work->options->explain)
        TC_TRY(open_checkpoint(agenda, work, shard));
    if (!shard || agenda->request == TC_BATCH)
        return TC_OK;
    TC_SCOPED(tc_buffer_clear) tc_buffer problem = {0};
    describe(&problem, agenda, work, NULL);
    return problem.failed ? tc_out_of_memory(work->error)
                          : tc_shard_add_problem(shard, problem.text, work->error);
}

static tc_status count_windows(bool *split, const tc_query *query, tc_work *work)
{
    tc_plan plan;
    const tc_status planned = tc_plan_forecast(&plan, query, work);
    *split = planned == TC_OK && plan.cost.residues && tc_plan_is_feasible(&plan, work);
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

tc_status tc_split_count(bool *split, const tc_agenda *agenda, const tc_work *work, tc_shard *shard)
{
    /* What an earlier run counted whole, or began to, is not split now. */
    if (tc_checkpoint_has_result(work->checkpoint, 0) ||
        tc_checkpoint_old_work(work->checkpoint).has_snapshots)
        return TC_OK;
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
