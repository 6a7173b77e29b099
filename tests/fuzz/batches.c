/* Fuzzes the lines of a batch, as far as their settings. No file that a line names is opened. */
#include "fuzz/problem_checks.h"
#include "text/read/batches/job_file.h"
#include "text/read/batches/job_options.h"
#include "text/read/settings.h"

static void read_options(char *line)
{
    tc_error error = {""};
    tc_options options = *tc_options_or_default(NULL);
    bool changed = false;
    tc_arguments *settings;
    if (succeeded(tc_take_job_options(&options, &changed, line, &error), &error) &&
        succeeded(tc_arguments_of_problem(&settings, line, &error), &error))
        tc_free(settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_error error = {""};
    tc_job_file file = {0};
    tc_job_state *state = &file.reader.state;
    if (!succeeded(tc_lines_from_bytes(&file.lines, "jobs", data, size, &error), &error))
        return 0;
    /* A first line such as "=m,n,mod" stands for --columns. */
    char *names = NULL;
    bool readable = true;
    if (size && *data == '=')
        readable = succeeded(tc_lines_next(file.lines, &names, &error), &error) && names &&
                   succeeded(tc_columns_fix(&state->columns, names + 1, &error), &error);
    for (uint64_t jobs = 0, line = 0; readable; jobs = state->jobs) {
        tc_job_record record;
        if (!succeeded(tc_job_file_next(&file, &record, &error), &error) || !record.text)
            break;
        require(record.line > line);
        line = record.line;
        require(state->jobs == jobs + (record.kind == TC_LINE_JOB));
        require(record.kind != TC_LINE_TITLE || (!jobs && !tc_is_digit(*record.text)));
        if (succeeded(record.status, &error) && record.kind == TC_LINE_JOB)
            read_options(file.reader.options.text);
    }
    tc_job_file_close(&file);
    return 0;
}
