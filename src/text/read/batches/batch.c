/* Turns the lines of a batch into jobs, a bounded number at a time. */
#include "text/read/batches/batches.h"

enum { CHUNK_JOBS = 1024, CHUNK_BYTES = 16 << 20, LABEL_BYTES = 80 };

struct tc_batch {
    tc_job_file file;
    const tc_setting *defaults;
    size_t default_count, count;
    char *header;
    bool ended;
    tc_status held; /* a failure that waits until the jobs before it are done */
    tc_error failure, place;
    tc_job jobs[CHUNK_JOBS];
    tc_job_entry entries[CHUNK_JOBS];
};

tc_status tc_batch_open(tc_batch **batch, const char *path, const char *columns,
                        const tc_setting *settings, size_t length, const tc_options *options,
                        tc_error *error)
{
    tc_batch *fresh = tc_alloc_zero(1, sizeof *fresh);
    if (!fresh)
        return tc_out_of_memory(error);
    fresh->defaults = settings;
    fresh->default_count = length;
    fresh->file.options = tc_options_or_default(options);
    fresh->file.is_standard_input = !strcmp(path, "-");
    for (size_t i = 0; i < length; i++)
        fresh->file.of_family |=
            !strcmp(settings[i].name, "board") ||
            tc_names_board_file(tc_option_find(settings[i].name, strlen(settings[i].name)));
    tc_status status = columns ? tc_job_file_fix(&fresh->file, columns, error) : TC_OK;
    if (status == TC_OK)
        status = tc_lines_open(&fresh->file.reader.lines, path, error);
    if (status == TC_OK)
        *batch = fresh;
    else
        tc_batch_free(fresh);
    return status;
}

static void release(tc_job_entry *job)
{
    tc_problem_free(job->problem);
    tc_free(job->label);
    tc_free(job->message);
    tc_free(job->row);
}

/* The last record as it was written, with the separators that lead to one more column. */
static tc_status open_row(char **text, const tc_job_file *file, tc_error *error)
{
    const tc_record_reader *r = &file->reader;
    const char separator = (char)(file->separator ? file->separator : r->separator);
    size_t cells = separator == '\t' ? r->count : r->written;
    tc_buffer row = {0};
    tc_buffer_add(&row, r->text.text,
                  (size_t)(tc_span_trim(tc_span_of(r->text.text)).end - r->text.text));
    do
        tc_buffer_add(&row, &separator, 1);
    while (separator != ' ' && cells++ < file->width);
    return tc_buffer_take(&row, text, error);
}

/* A bad line keeps its place among the results. Running out of memory is no fault of the line. */
static tc_status add_job(tc_batch *batch, tc_status status, tc_error *error)
{
    const tc_job_file *file = &batch->file;
    const char *line = file->reader.text.text;
    tc_job_entry *job = &batch->entries[batch->count];
    *job = (tc_job_entry){.line = file->reader.line};
    TC_TRY(file->keeps_rows ? open_row(&job->row, file, error) : TC_OK);
    if (status == TC_OK)
        status = tc_define_job(job, file, batch->defaults, batch->default_count, error);
    if (status == TC_OK && file->keeps_rows && tc_problem_is_split(job->problem))
        status = tc_fail(error, TC_INVALID,
                         "--keep-columns has one column for the count, and --by gives several");
    if (status == TC_OK) {
        const char *notes = file->of_family ? "" : tc_problem_notes(job->problem);
        if (*notes)
            tc_note(file->options, "%.*s", (int)strlen(notes) - 1, notes);
        batch->jobs[batch->count++] =
            (tc_job){job->problem, job->has_options ? &job->options : NULL,
                     job->label ? job->label : tc_problem_label(job->problem), ""};
        return TC_OK;
    }
    if (status != TC_LIMIT || !tc_ran_out_of_memory(error)) {
        tc_set_line_message(tc_lines_name(file->reader.lines), job->line, error, "%s",
                            error->message);
        tc_free(job->label);
        job->label =
            tc_span_duplicate(tc_span_trim((tc_span){line, line + strnlen(line, LABEL_BYTES)}));
        job->message = tc_duplicate_text(error->message);
    }
    if (!job->message || !job->label) {
        release(job);
        return tc_out_of_memory(error);
    }
    batch->jobs[batch->count++] = (tc_job){.label = job->label, .message = job->message};
    return TC_OK;
}

static tc_status check_end(const tc_job_file *file, tc_error *error)
{
    const char *name = tc_lines_name(file->reader.lines);
    if (file->has_title && !file->jobs && !file->separator && !file->has_count)
        return tc_fail(error, TC_INVALID, "%s has no jobs, such as 8x8; a graph needs --graph",
                       name);
    if (!file->has_count || file->count == file->jobs)
        return TC_OK;
    return tc_fail(error, TC_INVALID, "%s: the case count is %" PRIu64 ", but %" PRIu64 " %s", name,
                   file->count, file->jobs, file->jobs == 1 ? "job follows" : "jobs follow");
}

static tc_status gather(tc_batch *batch, tc_error *error)
{
    tc_job_file *file = &batch->file;
    for (size_t bytes = 0; batch->count < CHUNK_JOBS && bytes < CHUNK_BYTES;) {
        if (batch->count && !file->options->shard && !tc_lines_ready(file->reader.lines))
            break;
        char *line;
        tc_line_kind kind;
        TC_TRY(tc_lines_next_whole(file->reader.lines, &line, error));
        if ((batch->ended = !line))
            return check_end(file, error);
        const tc_status status = tc_job_file_read(file, line, &kind, error);
        TC_TRY(kind == TC_LINE_JOB ? add_job(batch, status, error) : status);
        if (kind == TC_LINE_HEADER && file->keeps_rows)
            TC_TRY(open_row(&batch->header, file, error));
        bytes += batch->count ? file->reader.text.length : 0;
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
    tc_set_message(&batch->place, "%.400s:%" PRIu64, tc_lines_name(batch->file.reader.lines),
                   job < batch->count ? batch->entries[job].line : 0);
    return batch->place.message;
}

void tc_batch_keep_rows(tc_batch *batch)
{
    batch->file.keeps_rows = true;
}

const char *tc_batch_header(const tc_batch *batch)
{
    return batch->header;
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
    tc_lines_free(batch->file.reader.lines);
    tc_record_reader_clear(&batch->file.reader);
    tc_buffer_clear(&batch->file.command);
    tc_free(batch->header);
    tc_free(batch);
}
