/* Opens the checkpoint and the shard of a request. */
#include "request/request.h"

/* A checkpoint serves one shard, and names it; the shards of one job have one description. */
static tc_status describe(tc_buffer *text, const tc_agenda *agenda, const tc_work *work,
                          const tc_shard *shard)
{
    TC_TRY(tc_agenda_describe(text, agenda, work->error));
    tc_buffer_format(text, "; by %s%s", work->method ? work->method : "auto",
                     work->alternate ? ", alternate" : "");
    if (shard)
        tc_buffer_format(text, "; shard %" PRIu64 "/%" PRIu64, shard->part + 1, shard->parts);
    return text->failed ? tc_out_of_memory(work->error) : TC_OK;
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
static tc_status judge_old(tc_heading *theirs, request *ours, const char *text)
{
    const bool is_same = theirs->verdict == TC_SOUND;
    tc_error *error = ours->work->error;
    tc_old_fault fault = {TC_MISREAD};
    TC_TRY(is_same ? tc_find_old_fault(&fault, theirs->problem, error)
                   : tc_find_misreading(&fault.cause, theirs->problem, text, ours->agenda->problem,
                                        error));
    if (!fault.cause || (is_same && fault.kind == TC_MISREAD))
        return TC_OK;
    theirs->verdict = fault.kind == TC_SHORT_ROWS ? TC_RESULTS_SPOILED : TC_SPOILED;
    ours->fault = fault;
    return TC_OK;
}

/* A heading is ours if our problem, over its ranges, is described in the same way. */
static tc_status judge(void *context, tc_heading *heading)
{
    request *ours = context;
    tc_agenda moved = *ours->agenda;
    moved.rows = heading->layout.rows;
    moved.cols = heading->layout.cols;
    heading->verdict = TC_FOREIGN;
    if (tc_agenda_prepare(&moved, NULL) != TC_OK)
        return TC_OK;
    TC_SCOPED(tc_buffer_clear) tc_buffer text = {0};
    TC_TRY(describe(&text, &moved, ours->work, ours->shard));
    if (strcmp(text.text, heading->problem) == 0)
        heading->verdict = TC_SOUND;
    return heading->is_old ? judge_old(heading, ours, text.text) : TC_OK;
}

static tc_status open_checkpoint(tc_checkpoint *checkpoint, const tc_agenda *agenda, tc_work *work,
                                 const tc_shard *shard)
{
    const char *directory = work->options->checkpoint;
    if (agenda->request == TC_BATCH)
        return tc_fail(work->error, TC_INVALID, "a batch cannot keep a checkpoint");
    TC_SCOPED(tc_buffer_clear) tc_buffer problem = {0}, words = {0};
    TC_TRY(describe(&problem, agenda, work, shard));
    recite(&words, agenda, work, shard);
    if (words.failed)
        return tc_out_of_memory(work->error);
    request ours = {agenda, work, shard};
    const tc_heading heading = {problem.text, words.text, {agenda->request}};
    work->checkpoint = checkpoint;
    TC_TRY(tc_checkpoint_open(checkpoint, directory, heading, judge, &ours, work->error));
    const size_t damaged = checkpoint->damaged;
    if (damaged)
        tc_note(work->options, "%s/%s: %zu damaged record%s will be recomputed", directory,
                TC_CHECKPOINT_FILE, damaged, damaged == 1 ? "" : "s");
    if (ours.fault.cause && (ours.fault.kind != TC_SHORT_ROWS || checkpoint->old.lost_results))
        tc_note(work->options, "%s: its work will be recounted, since the release that saved it %s",
                directory, ours.fault.cause);
    return TC_OK;
}

tc_status tc_open_stores(tc_checkpoint *checkpoint, const tc_agenda *agenda, tc_work *work,
                         tc_shard *shard)
{
    if (work->options->checkpoint && !work->options->explain)
        TC_TRY(open_checkpoint(checkpoint, agenda, work, shard));
    if (!shard || agenda->request == TC_BATCH)
        return TC_OK;
    TC_SCOPED(tc_buffer_clear) tc_buffer problem = {0};
    TC_TRY(describe(&problem, agenda, work, NULL));
    return tc_shard_add_problem(shard, problem.text, work->error);
}
