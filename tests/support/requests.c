/* Makes problems and records their results. */
#include <stdarg.h>
#include <string.h>

#include "arith/arith.h"
#include "support/requests.h"

tc_problem *make_problem(const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tc_problem *problem = NULL;
    tc_error error;
    ck_assert_msg(tc_problem_parse(&problem, line, &error) == TC_OK, "%s: %s", line, error.message);
    return problem;
}

tc_status record_result(void *buffer, const tc_result *result)
{
    tc_buffer_format(buffer, "%d:", result->status);
    for (size_t k = 0; k < result->length; k++) {
        tc_buffer_add_text(buffer, " ");
        tc_buffer_add_integer(buffer, result->values + k, 1);
    }
    tc_buffer_add_text(buffer, "\n");
    return TC_OK;
}

tc_status record_bytes(void *buffer, const char *bytes, size_t length)
{
    tc_buffer_add(buffer, bytes, length);
    return TC_OK;
}

static tc_status record_success(void *buffer, const tc_result *result)
{
    ck_assert_msg(result->status == TC_OK, "%s: %s", result->label, result->message);
    return record_result(buffer, result);
}

void record_count(tc_buffer *buffer, const char *method, tc_problem *problem)
{
    const tc_options options = {.method = method, .threads = 1, .memory = 1 << 30};
    ck_assert_int_eq(tc_solve(problem, &options, record_success, buffer, NULL), TC_OK);
    tc_problem_free(problem);
}

void assert_same_record(tc_buffer *found, tc_buffer *expected, const char *subject)
{
    ck_assert_msg(found->text && expected->text && strcmp(found->text, expected->text) == 0,
                  "%s gives %.300s, not %.300s", subject, found->text, expected->text);
    tc_buffer_clear(found);
    tc_buffer_clear(expected);
}
