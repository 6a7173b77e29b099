/* What a request would cost: the sum of its jobs' predictions. */
#include "text/write/records.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"

static const char *text_of(const tc_buffer *buffer)
{
    return buffer->text ? buffer->text : "";
}

static const char *after_item(const char *list)
{
    list += strcspn(list, ",");
    return list + strspn(list, ", ");
}

/* Adds to a list joined by ", " those items of another that it lacks. */
static void add_names(tc_buffer *list, const char *names)
{
    for (const char *name = names; *name; name = after_item(name)) {
        const size_t length = strcspn(name, ",");
        const char *item = text_of(list);
        while (*item && (strcspn(item, ",") != length || memcmp(item, name, length) != 0))
            item = after_item(item);
        if (!*item)
            tc_buffer_format(list, "%s%.*s", list->length ? ", " : "", (int)length, name);
    }
}

static double combine(double so_far, double figure, double combined)
{
    return so_far >= 0 && figure >= 0 && isfinite(combined) ? combined : -1;
}

void tc_cost_report_add(tc_cost_report *costs, const tc_result *result)
{
    const bool is_past_limit = result->status == TC_LIMIT && *result->method;
    if (!tc_was_counted(result->status) && !is_past_limit) {
        costs->refused++;
        return;
    }
    if (is_past_limit && !*costs->limit.message)
        tc_set_message(&costs->limit, "%s", result->message);
    if (costs->jobs++ == 0)
        tc_set_message(&costs->label, "%s", result->label);
    if (!is_past_limit && (costs->jobs == 1 || result->bytes > costs->bytes))
        tc_set_message(&costs->ranks, "%s", result->message);
    add_names(&costs->methods, result->method);
    add_names(&costs->engines, result->engine);
    add_names(&costs->kernels, result->kernel);
    const double seconds = costs->seconds, bytes = costs->bytes, digits = costs->digits;
    costs->seconds = combine(seconds, result->seconds, seconds + result->seconds);
    costs->bytes = combine(bytes, result->bytes, fmax(bytes, result->bytes));
    costs->digits = combine(digits, result->digits, digits + ceil(result->digits));
}

/* In plain text each field has a line, with its name aligned. */
static void add_field(tc_records *records, const char *name, const char *text)
{
    if (records->format == TC_FORMAT_JSON) {
        tc_records_text(records, name, text);
        return;
    }
    tc_buffer_format(&records->buffer, "%s:%*s", name, 7 - (int)strlen(name), "");
    tc_records_text(records, name, text);
    tc_records_end(records);
}

static void add_json_figure(tc_records *records, const char *name, double figure, bool is_whole)
{
    tc_records_cell(records, name);
    if (figure < 0)
        tc_buffer_add_text(&records->buffer, "null");
    else
        tc_buffer_format(&records->buffer, "%.*f", is_whole || figure >= 1e6 ? 0 : 6,
                         is_whole ? ceil(figure) : figure);
}

static void add_plain_figure(tc_records *records, const char *name, double figure,
                             const char *shown, const char *scope)
{
    char text[96];
    tc_format_text(text, sizeof text, "about %s%s", shown, scope);
    add_field(records, name, figure < 0 ? "cannot predict" : text);
}

void tc_cost_report_print(tc_records *records, const tc_cost_report *costs, bool single,
                          const char *tiles)
{
    const bool json = records->format == TC_FORMAT_JSON;
    char text[64];
    records->buffer.failed |=
        costs->methods.failed || costs->engines.failed || costs->kernels.failed;
    if (!costs->jobs)
        return;
    if (single) {
        add_field(records, "board", costs->label.message);
    } else if (json) {
        tc_records_index(records, "jobs", costs->jobs);
        tc_records_index(records, "refused", costs->refused);
    } else {
        tc_format_text(text, sizeof text,
                       costs->refused ? "%" PRIu64 ", leaving out %" PRIu64 " refused" : "%" PRIu64,
                       costs->jobs, costs->refused);
        add_field(records, "jobs", text);
    }
    add_field(records, "method", text_of(&costs->methods));
    add_field(records, "engine", costs->engines.length ? costs->engines.text : "none");
    add_field(records, "kernel", text_of(&costs->kernels));
    if (json) {
        add_json_figure(records, "seconds", costs->seconds, false);
        add_json_figure(records, "bytes", costs->bytes, true);
        add_json_figure(records, "digits", costs->digits, true);
    } else {
        const char *sum = single ? "" : " in all", *peak = single ? "" : " at the peak";
        tc_format_text(text, sizeof text, "%.15g", costs->digits);
        add_plain_figure(records, "time", costs->seconds, tc_show_seconds(costs->seconds).text,
                         sum);
        add_plain_figure(records, "memory", costs->bytes, tc_show_bytes(costs->bytes).text, peak);
        if (costs->digits >= 0)
            add_plain_figure(records, "digits", costs->digits, text, sum);
    }
    if (*costs->ranks.message)
        add_field(records, "ranks", costs->ranks.message);
    if (*costs->limit.message)
        add_field(records, "limit", costs->limit.message);
    if (tiles && json)
        tc_records_text(records, "tiles", tiles);
    else if (tiles)
        tc_buffer_format(&records->buffer, "tiles:\n%s", tiles);
}

void tc_cost_report_clear(tc_cost_report *costs)
{
    tc_buffer_clear(&costs->methods);
    tc_buffer_clear(&costs->engines);
    tc_buffer_clear(&costs->kernels);
}
