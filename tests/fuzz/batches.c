/* Fuzzes the lines of a batch, as far as their settings. No file that a line names is opened. */
#include "text/read/batches/batches.h"
#include "fuzz/problem_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_error error = {""};
    tc_job_file file = {.options = tc_options_or_default(NULL), .of_family = size % 3 == 0};
    require(tc_lines_from_bytes(&file.reader.lines, "jobs", data, size, NULL) == TC_OK);
    for (char *line;
         succeeded(tc_lines_next_whole(file.reader.lines, &line, &error), &error) && line;) {
        /* A first line such as "=m,n,mod" stands for --columns. */
        if (*line == '=' && tc_lines_number(file.reader.lines) == 1) {
            if (!succeeded(tc_job_file_fix(&file, line + 1, &error), &error))
                break;
            continue;
        }
        const uint64_t jobs = file.jobs;
        tc_line_kind kind;
        tc_arguments *own;
        const bool read = succeeded(tc_job_file_read(&file, line, &kind, &error), &error);
        require(file.jobs == jobs + (kind == TC_LINE_JOB));
        require(kind != TC_LINE_HEADER || !jobs);
        if (!read && kind != TC_LINE_JOB)
            break;
        if (read && kind == TC_LINE_JOB &&
            succeeded(tc_arguments_split(&own, file.command.text, &error), &error))
            tc_free(own);
    }
    tc_lines_free(file.reader.lines);
    tc_record_reader_clear(&file.reader);
    tc_buffer_clear(&file.command);
    return 0;
}
