/* From one command line to the text of its count. */
#include <string.h>

#include "base/error.h"
#include "plan/options.h"
#include "text/read/settings.h"

typedef struct answer {
    tc_writer *writer;
    tc_buffer text;
    tc_status status;
    tc_error cause;
} answer;

static tc_status keep_text(void *context, const char *bytes, size_t length)
{
    tc_buffer_add(context, bytes, length);
    return TC_OK;
}

static tc_status keep_result(void *context, const tc_result *result)
{
    answer *found = context;
    found->status = result->status == TC_OK
                        ? tc_writer_add(found->writer, result, &found->cause)
                        : tc_fail(&found->cause, result->status, "%s", result->message);
    return TC_OK;
}

static tc_status configure(tc_options *options, tc_layout *layout, const tc_arguments *line,
                           tc_error *error)
{
    for (const tc_setting *given = line->others; given < line->others + line->other_count;
         given++) {
        const tc_option *option = tc_option_find(given->name, strlen(given->name));
        TC_TRY(tc_option_check(option, "count", error));
        if (option->group == TC_OF_COMMAND)
            return tc_fail(error, TC_INVALID, "--%s is for the command alone", given->name);
        TC_TRY(option->group == TC_OF_OUTPUT
                   ? tc_layout_set(layout, given->name, given->value, error)
                   : tc_options_set(options, given->name, given->value, error));
    }
    return TC_OK;
}

static tc_status count_line(answer *found, tc_problem **problem, tc_options *options,
                            tc_arguments *line, tc_error *error)
{
    tc_layout layout = {.request = TC_COUNT};
    const size_t first = line->operand_count && !strcmp(line->operands[0], "count");
    TC_TRY(configure(options, &layout, line, error));
    TC_TRY(tc_arguments_add_board(line, first, line->operand_count - first, error));
    TC_TRY(tc_problem_new(problem, line->settings, line->setting_count, error));
    layout.split = tc_problem_is_split(*problem);
    TC_TRY(
        tc_writer_open(&found->writer, &layout, *problem, options, keep_text, &found->text, error));
    TC_TRY(tc_solve(*problem, options, keep_result, found, error));
    if (found->status != TC_OK)
        return tc_fail(error, found->status, "%s", found->cause.message);
    return tc_writer_finish(found->writer, error);
}

tc_status tc_count_text(char **digits, const char *problem, tc_error *error)
{
    *digits = NULL;
    tc_arguments *line;
    TC_TRY(tc_arguments_split(&line, problem, error));
    answer found = {0};
    tc_problem *made = NULL;
    tc_options options = *tc_options_or_default(NULL);
    tc_status status = count_line(&found, &made, &options, line, error);
    if (status == TC_OK && found.text.length)
        tc_buffer_truncate(&found.text, found.text.length - 1);
    if (status == TC_OK)
        status = tc_buffer_take(&found.text, digits, error);
    tc_buffer_clear(&found.text);
    tc_writer_free(found.writer);
    tc_problem_free(made);
    tc_free(line);
    return status;
}
