/* From one command line to the text of its count. */
#include "plan/plan.h"
#include "text/read/settings.h"
#include "text/write/records.h"

typedef struct answer {
    tc_arguments *line;
    tc_problem *problem;
    tc_writer *writer;
    tc_buffer text;
    tc_status status;
    tc_error cause;
} answer;

static void clear_answer(answer *found)
{
    tc_buffer_clear(&found->text);
    tc_writer_free(found->writer);
    tc_problem_free(found->problem);
    tc_free(found->line);
}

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

tc_status tc_count_text(char **digits, const char *problem, tc_error *error)
{
    TC_SCOPED(clear_answer) answer found = {0};
    tc_options options = *tc_options_or_default(NULL);
    tc_layout layout = {.request = TC_COUNT};
    *digits = NULL;
    TC_TRY(tc_arguments_split(&found.line, problem, error));
    tc_arguments *line = found.line;
    for (const tc_setting *given = line->others; given < line->others + line->other_count;
         given++) {
        const tc_option *option = tc_option_find(given->name, strlen(given->name));
        TC_TRY(tc_option_check(option, "count", error));
        if (option->group == TC_OF_COMMAND)
            return tc_fail(error, TC_INVALID, "--%s is for the command alone", given->name);
        TC_TRY(option->group == TC_OF_OUTPUT
                   ? tc_layout_set(&layout, given->name, given->value, error)
                   : tc_options_set(&options, given->name, given->value, error));
    }
    const size_t first = line->operand_count && !strcmp(line->operands[0], "count");
    TC_TRY(tc_arguments_add_board(line, first, line->operand_count - first, error));
    TC_TRY(tc_problem_new(&found.problem, line->settings, line->setting_count, error));
    layout.split = tc_problem_is_split(found.problem);
    TC_TRY(tc_writer_open(&found.writer, &layout, found.problem, &options, keep_text, &found.text,
                          error));
    TC_TRY(tc_solve(found.problem, &options, keep_result, &found, error));
    if (found.status != TC_OK)
        return tc_fail(error, found.status, "%s", found.cause.message);
    TC_TRY(tc_writer_finish(found.writer, error));
    tc_buffer_truncate(&found.text, found.text.length - 1);
    return tc_buffer_take(&found.text, digits, error);
}
