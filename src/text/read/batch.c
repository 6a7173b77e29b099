/* Turns the lines of a batch into jobs, a bounded number at a time. */
#include <inttypes.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/memory.h"
#include "text/read/job_lines.h"
#include "text/read/job_options.h"
#include "text/read/settings.h"
#include "text/span.h"

#define CHUNK_JOBS 1024
/* With no threads or shards to balance, fewer jobs stay in the cache. */
#define LONE_CHUNK_JOBS 256
#define CHUNK_BYTES ((size_t)16 << 20)
#define LABEL_BYTES 80

/* What one job owns. */
typedef struct entry {
    tc_problem *problem;
    tc_options options;
    char *label, *message;
    uint64_t line;
} entry;

struct tc_batch {
    tc_lines *lines;
    bool reads_stdin, ended;
    tc_job_lines reader;
    const tc_setting *settings;
    size_t setting_count;
    const tc_options *options;
    tc_status held; /* a failure that waits until the jobs before it are done */
    tc_error failure, place;
    size_t count;
    tc_job jobs[CHUNK_JOBS];
    entry entries[CHUNK_JOBS];
};

tc_status tc_batch_open(tc_batch **batch, const char *path, const char *columns,
                        const tc_setting *settings, size_t length, const tc_options *options,
                        tc_error *error)
{
    tc_batch *fresh = tc_alloc_zero(1, sizeof *fresh);
    if (!fresh)
        return tc_out_of_memory(error);
    fresh->reads_stdin = strcmp(path, "-") == 0;
    fresh->settings = settings;
    fresh->setting_count = length;
    fresh->options = tc_options_or_default(options);
    tc_status status = columns ? tc_job_lines_set_columns(&fresh->reader, columns, error) : TC_OK;
    if (status == TC_OK)
        status = tc_lines_open(&fresh->lines, path, error);
    if (status == TC_OK)
        *batch = fresh;
    else
        tc_batch_free(fresh);
    return status;
}

/* ---- One job ---- */

static const char *value_of(const tc_setting *settings, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (*settings[i].name == *name && strcmp(settings[i].name, name) == 0)
            return settings[i].value ? settings[i].value : "";
    return NULL;
}

/* A line's settings replace those of the whole batch, but holes add up. */
static tc_status build_problem(tc_problem **problem, const tc_batch *batch, const tc_setting *own,
                               size_t own_count, tc_error *error)
{
    const char *region = value_of(own, own_count, "region"), *board = batch->reader.board.text;
    if (value_of(own, own_count, "board"))
        return tc_fail(error, TC_INVALID, "unexpected %s among the options; the board comes first",
                       tc_span_quote(tc_span_of(value_of(own, own_count, "board"))).text);
    if (!region && !*board)
        return tc_fail(error, TC_INVALID, "a board is missing, such as 8x8");
    if (region && batch->reads_stdin && strcmp(region, "-") == 0)
        return tc_fail(error, TC_INVALID, "standard input holds the jobs; give --region a file");
    tc_setting *all = tc_alloc(own_count + batch->setting_count + 1, sizeof *all);
    if (!all)
        return tc_out_of_memory(error);
    memcpy(all, own, own_count * sizeof *all);
    size_t count = own_count;
    for (size_t i = 0; i < batch->setting_count; i++) {
        const char *name = batch->settings[i].name;
        if (strcmp(name, "hole") == 0 || !value_of(own, own_count, name))
            all[count++] = batch->settings[i];
    }
    if (*board)
        all[count++] = (tc_setting){"board", board};
    const tc_status status = tc_problem_new(problem, all, count, error);
    tc_free(all);
    return status;
}

static tc_status define_job(const tc_batch *batch, tc_job *job, entry *owned, tc_error *error)
{
    char *line = batch->reader.options.text;
    bool changed = false;
    owned->options = *batch->options;
    TC_TRY(tc_take_job_options(&owned->options, &changed, line, error));
    tc_setting *own;
    size_t own_count;
    TC_TRY(tc_settings_split(&own, &own_count, line, error));
    const tc_status status = build_problem(&owned->problem, batch, own, own_count, error);
    tc_free(own);
    TC_TRY(status);
    const char *label = tc_problem_label(owned->problem);
    if (tc_problem_is_family(owned->problem))
        return tc_fail(error, TC_INVALID, "%s depends on n; give sizes, or use seq",
                       tc_span_quote(tc_span_of(label)).text);
    *job = (tc_job){owned->problem, changed ? &owned->options : NULL, label, ""};
    return TC_OK;
}

static void release(entry *owned)
{
    tc_problem_free(owned->problem);
    tc_free(owned->label);
    tc_free(owned->message);
}

/* Running out of memory is no fault of the line. */
static tc_status drop_last_job(tc_batch *batch, tc_error *error)
{
    release(&batch->entries[--batch->count]);
    return tc_out_of_memory(error);
}

/* A line that is no job keeps its place among the results. */
static tc_status add_job(tc_batch *batch, const char *line, tc_status status, tc_error *error)
{
    const size_t position = batch->count++;
    entry *owned = &batch->entries[position];
    *owned = (entry){.line = tc_lines_number(batch->lines)};
    if (status == TC_OK)
        status = define_job(batch, &batch->jobs[position], owned, error);
    if (status == TC_OK)
        return TC_OK;
    if (status == TC_LIMIT && tc_ran_out_of_memory(error))
        return drop_last_job(batch, error);
    tc_set_message(error, "%s: %s", tc_batch_place(batch, position), error->message);
    owned->message = tc_duplicate_text(error->message);
    owned->label = tc_span_duplicate((tc_span){line, line + strnlen(line, LABEL_BYTES)});
    batch->jobs[position] = (tc_job){.label = owned->label, .message = owned->message};
    return owned->message && owned->label ? TC_OK : drop_last_job(batch, error);
}

/* ---- Lines ---- */

static tc_status take_line(tc_batch *batch, const char *line, tc_error *error)
{
    const char *name = tc_lines_name(batch->lines);
    const uint64_t number = tc_lines_number(batch->lines);
    tc_line_kind kind;
    const tc_status status = tc_job_lines_read(&batch->reader, line, &kind, error);
    if (status == TC_LIMIT)
        return status;
    if (kind == TC_LINE_TITLE)
        tc_note(batch->options, "%s:%" PRIu64 ": skipping the title %s", name, number,
                tc_span_quote(tc_span_of(line)).text);
    if (kind == TC_LINE_HEADER && batch->reader.ignored.length && !batch->reader.columns_fixed)
        tc_note(batch->options, "%s:%" PRIu64 ": ignoring the column %.500s", name, number,
                batch->reader.ignored.text);
    return kind == TC_LINE_JOB ? add_job(batch, line, status, error) : status;
}

static tc_status check_case_count(const tc_batch *batch, tc_error *error)
{
    const tc_job_lines *reader = &batch->reader;
    if (!reader->has_case_count || reader->case_count == reader->jobs)
        return TC_OK;
    return tc_fail(error, TC_INVALID, "%s: the case count is %" PRIu64 ", but %" PRIu64 " %s",
                   tc_lines_name(batch->lines), reader->case_count, reader->jobs,
                   reader->jobs == 1 ? "job follows" : "jobs follow");
}

static tc_status gather(tc_batch *batch, tc_error *error)
{
    const bool lone = batch->options->threads == 1 && !batch->options->shard;
    const size_t most = lone ? LONE_CHUNK_JOBS : CHUNK_JOBS;
    for (size_t bytes = 0; batch->count < most && bytes < CHUNK_BYTES;) {
        if (batch->count && !batch->options->shard && !tc_lines_ready(batch->lines))
            break;
        char *line;
        TC_TRY(tc_lines_next(batch->lines, &line, error));
        if (!line) {
            batch->ended = true;
            return check_case_count(batch, error);
        }
        TC_TRY(take_line(batch, line, error));
        bytes += batch->count ? strlen(line) : 0;
    }
    return TC_OK;
}

static void release_jobs(tc_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        release(&batch->entries[i]);
    batch->count = 0;
}

tc_status tc_batch_read(tc_batch *batch, const tc_job **jobs, size_t *count, tc_error *error)
{
    release_jobs(batch);
    if (batch->held == TC_OK && !batch->ended)
        batch->held = gather(batch, &batch->failure);
    *jobs = batch->jobs;
    *count = batch->count;
    if (batch->count || batch->held == TC_OK)
        return TC_OK;
    return tc_fail(error, batch->held, "%s", batch->failure.message);
}

const char *tc_batch_place(tc_batch *batch, size_t job)
{
    tc_set_message(&batch->place, "%.400s:%" PRIu64, tc_lines_name(batch->lines),
                   job < batch->count ? batch->entries[job].line : 0);
    return batch->place.message;
}

void tc_batch_free(tc_batch *batch)
{
    if (!batch)
        return;
    release_jobs(batch);
    tc_job_lines_clear(&batch->reader);
    tc_lines_free(batch->lines);
    tc_free(batch);
}
