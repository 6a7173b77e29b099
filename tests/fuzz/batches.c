/* Fuzzes the lines of a batch, as far as their settings. No file that a line names is opened. */
#include "base/lines.h"
#include "fuzz/problem_checks.h"
#include "text/read/job_lines.h"
#include "text/read/job_options.h"
#include "text/read/settings.h"

static void read_options(char *line)
{
    tc_error error = {""};
    tc_options options = *tc_options_or_default(NULL);
    bool changed = false;
    tc_setting *settings;
    size_t count;
    if (succeeded(tc_take_job_options(&options, &changed, line, &error), &error) &&
        succeeded(tc_settings_split(&settings, &count, line, &error), &error))
        tc_free(settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_error error = {""};
    tc_job_lines reader = {0};
    tc_lines *lines;
    if (!succeeded(tc_lines_from_bytes(&lines, "jobs", data, size, &error), &error))
        return 0;
    for (char *line; succeeded(tc_lines_next(lines, &line, &error), &error) && line;) {
        const uint64_t jobs = reader.jobs;
        tc_line_kind kind;
        const bool read = succeeded(tc_job_lines_read(&reader, line, &kind, &error), &error);
        require(reader.jobs == jobs + (kind == TC_LINE_JOB));
        require(kind != TC_LINE_TITLE || (!jobs && !tc_is_digit(*line)));
        if (read && kind == TC_LINE_JOB)
            read_options(reader.options.text);
    }
    tc_job_lines_clear(&reader);
    tc_lines_free(lines);
    return 0;
}
