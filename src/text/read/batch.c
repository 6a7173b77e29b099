/* Turns the lines of a batch into jobs, a bounded number at a time. */
#include <inttypes.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/memory.h"
#include "text/read/fields.h"
#include "text/read/job_lines.h"
#include "text/read/job_options.h"
#include "text/read/settings.h"
#include "text/span.h"

#define CHUNK_JOBS 1024
/* With no threads or shards to balance, fewer jobs stay in the cache. */
#define LONE_CHUNK_JOBS 256
#define CHUNK_BYTES ((size_t)16 << 20)
#define LABEL_BYTES 80
#define FIELD_LINES 1000

/* What one job owns. */
typedef struct entry {
    tc_problem *problem;
    tc_options options;
    char *label, *message, *row;
    uint64_t line;
} entry;

struct tc_batch {
    tc_lines *lines;
    bool reads_stdin, ended, keeps_rows, has_title;
    tc_buffer record, header;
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

static const char *value_of(const tc_setting *settings, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (*settings[i].name == *name && strcmp(settings[i].name, name) == 0)
            return settings[i].value ? settings[i].value : "";
    return NULL;
}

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
    fresh->reader.of_family = value_of(settings, length, "board") != NULL;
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

/* Gives a family the line's sizes as its m and n, or its one size as n. */
static tc_status choose_member(tc_problem **problem, tc_setting *all, size_t count,
                               const char *sizes, tc_error *error)
{
    tc_span parts[3];
    const size_t given = tc_span_split_sizes(parts, tc_span_of(sizes));
    if (given != 1 && given != 2)
        return tc_fail(error, TC_INVALID, "%s should be n, or m and n",
                       tc_span_quote(tc_span_of(sizes)).text);
    char *m = tc_span_duplicate(parts[0]), *n = tc_span_duplicate(parts[given - 1]);
    all[count] = (tc_setting){"n", n};
    all[count + 1] = (tc_setting){"m", m};
    const tc_status status =
        m && n ? tc_problem_new(problem, all, count + given, error) : tc_out_of_memory(error);
    tc_free(m);
    tc_free(n);
    return status;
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
    tc_setting *all = tc_alloc(own_count + batch->setting_count + 3, sizeof *all);
    if (!all)
        return tc_out_of_memory(error);
    memcpy(all, own, own_count * sizeof *all);
    size_t count = own_count;
    for (size_t i = 0; i < batch->setting_count; i++) {
        const char *name = batch->settings[i].name;
        if (strcmp(name, "hole") == 0 || !value_of(own, own_count, name))
            all[count++] = batch->settings[i];
    }
    const bool of_family = batch->reader.of_family;
    if (*board && !of_family)
        all[count++] = (tc_setting){"board", board};
    tc_status status = of_family ? choose_member(problem, all, count, board, error)
                                 : tc_problem_new(problem, all, count, error);
    if (status == TC_OK && !of_family && tc_problem_is_family(*problem) && *board &&
        !strpbrk(board, "mnN:")) {
        tc_problem_free(*problem);
        *problem = NULL;
        status = choose_member(problem, all, count, board, error);
    }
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
    if (batch->reader.of_family &&
        !(label = owned->label = tc_duplicate_text(batch->reader.board.text)))
        return tc_out_of_memory(error);
    *job = (tc_job){owned->problem, changed ? &owned->options : NULL, label, ""};
    return TC_OK;
}

static void release(entry *owned)
{
    tc_problem_free(owned->problem);
    tc_free(owned->label);
    tc_free(owned->message);
    tc_free(owned->row);
}

/* Running out of memory is no fault of the line. */
static tc_status drop_last_job(tc_batch *batch, tc_error *error)
{
    release(&batch->entries[--batch->count]);
    return tc_out_of_memory(error);
}

/* The line, with the separators that lead to one more column. Reading dropped any last tabs. */
static char *open_row(const tc_job_lines *reader, const char *line)
{
    const char separator = (char)(reader->separator        ? reader->separator
                                  : reader->last_separator ? reader->last_separator
                                                           : ' ');
    size_t cells = 1;
    bool quoted = false;
    for (const char *at = line; *at; at++) {
        quoted ^= *at == '"';
        cells += !quoted && *at == separator;
    }
    tc_buffer row = {0};
    tc_buffer_add_text(&row, line);
    do
        tc_buffer_add(&row, &separator, 1);
    while (separator != ' ' && cells++ < reader->column_count);
    if (row.failed)
        tc_buffer_clear(&row);
    return row.text;
}

/* A line that is no job keeps its place among the results. */
static tc_status add_job(tc_batch *batch, const char *line, tc_status status, tc_error *error)
{
    const size_t position = batch->count++;
    entry *owned = &batch->entries[position];
    *owned = (entry){.line = tc_lines_number(batch->lines)};
    if (batch->keeps_rows && !(owned->row = open_row(&batch->reader, line)))
        return drop_last_job(batch, error);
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
    batch->has_title |= kind == TC_LINE_TITLE;
    if (kind == TC_LINE_HEADER && batch->keeps_rows) {
        tc_buffer_truncate(&batch->header, 0);
        tc_buffer_format(&batch->header, "%s%c", line, batch->reader.separator);
        return batch->header.failed ? tc_out_of_memory(error) : status;
    }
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
    if (batch->has_title && !reader->jobs && !reader->separator && !reader->has_case_count)
        return tc_fail(error, TC_INVALID,
                       "%s has no jobs: each line reads as a title. For a graph, use --graph",
                       tc_lines_name(batch->lines));
    if (!reader->has_case_count || reader->case_count == reader->jobs)
        return TC_OK;
    return tc_fail(error, TC_INVALID, "%s: the case count is %" PRIu64 ", but %" PRIu64 " %s",
                   tc_lines_name(batch->lines), reader->case_count, reader->jobs,
                   reader->jobs == 1 ? "job follows" : "jobs follow");
}

/* A line, or under a header as many as one quoted field runs over. */
static tc_status next_record(tc_batch *batch, char **line, tc_error *error)
{
    const char separator = batch->reader.separator;
    TC_TRY(tc_lines_next(batch->lines, line, error));
    if (!*line || !separator || separator == ' ' || **line == '#' ||
        !tc_ends_in_quotes(*line, separator))
        return TC_OK;
    const uint64_t first = tc_lines_number(batch->lines);
    tc_buffer *record = &batch->record;
    tc_buffer_truncate(record, 0);
    tc_buffer_add_text(record, *line);
    while (!record->failed && tc_ends_in_quotes(record->text, separator)) {
        TC_TRY(tc_lines_next(batch->lines, line, error));
        if (!*line || tc_lines_number(batch->lines) - first > FIELD_LINES)
            return tc_fail(error, TC_INVALID, "%s:%" PRIu64 ": a quoted field is never closed",
                           tc_lines_name(batch->lines), first);
        tc_buffer_format(record, "\n%s", *line);
    }
    *line = record->text;
    return record->failed ? tc_out_of_memory(error) : TC_OK;
}

static tc_status gather(tc_batch *batch, tc_error *error)
{
    const bool lone = batch->options->threads == 1 && !batch->options->shard;
    const size_t most = lone ? LONE_CHUNK_JOBS : CHUNK_JOBS;
    for (size_t bytes = 0; batch->count < most && bytes < CHUNK_BYTES;) {
        if (batch->count && !batch->options->shard && !tc_lines_ready(batch->lines))
            break;
        char *line;
        TC_TRY(next_record(batch, &line, error));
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

void tc_batch_keep_rows(tc_batch *batch)
{
    batch->keeps_rows = true;
}

const char *tc_batch_header(const tc_batch *batch)
{
    return batch->header.text;
}

const char *tc_batch_row(const tc_batch *batch, size_t job)
{
    return job < batch->count ? batch->entries[job].row : NULL;
}

void tc_batch_free(tc_batch *batch)
{
    if (!batch)
        return;
    release_jobs(batch);
    tc_job_lines_clear(&batch->reader);
    tc_buffer_clear(&batch->record);
    tc_buffer_clear(&batch->header);
    tc_lines_free(batch->lines);
    tc_free(batch);
}
