/* What a request would cost: the sum of its jobs' predictions. */
#include "text/write/records.h"

/* Adds to a list joined by ", " those items of another that it lacks. */
static void add_names(tc_error *list, const char *names)
{
    for (tc_span name, rest = tc_span_of(names); rest.start < rest.end;) {
        tc_span_cut(&name, &rest, ", ");
        const size_t length = tc_span_length(name);
        bool is_new = true;
        for (tc_span item, known = tc_span_of(list->message); is_new && known.start < known.end;) {
            tc_span_cut(&item, &known, ", ");
            is_new = tc_span_length(item) != length || memcmp(item.start, name.start, length) != 0;
        }
        if (is_new)
            tc_set_message(list, "%s%s%.*s", list->message, *list->message ? ", " : "", (int)length,
                           name.start);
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
    costs->least_seconds += fmax(result->seconds, result->least_seconds);
    costs->least_bytes = fmax(costs->least_bytes, fmax(result->bytes, result->least_bytes));
    costs->seconds = combine(costs->seconds, result->seconds, costs->seconds + result->seconds);
    costs->bytes = combine(costs->bytes, result->bytes, fmax(costs->bytes, result->bytes));
    costs->digits = combine(costs->digits, result->digits, costs->digits + ceil(result->digits));
}

/* In plain text each field has a line, with its name aligned. An empty one is left out. */
static void add_field(tc_records *records, const char *name, const char *text)
{
    const bool plain = records->format == TC_FORMAT_PLAIN;
    if (!*text)
        return;
    if (plain)
        tc_buffer_format(&records->buffer, "%s:%*s", name, 7 - (int)strlen(name), "");
    tc_records_text(records, name, text);
    if (plain)
        tc_records_end(records);
}

static void add_json_figures(tc_records *records, const tc_cost_report *costs)
{
    static const char *const names[] = {"seconds", "bytes", "digits"};
    const double figures[] = {costs->seconds, ceil(costs->bytes), costs->digits};
    for (size_t i = 0; i < 3; i++)
        tc_buffer_format(tc_records_cell(records, names[i]), figures[i] < 0 ? "null" : "%.*f",
                         i || figures[i] >= 1e6 ? 0 : 6, figures[i]);
}

static void add_figure(tc_buffer *text, const char *name, tc_figure (*show)(double figure),
                       double figure, double least, const char *scope)
{
    if (figure >= 0)
        tc_buffer_format(text, "%s about %s%s\n", name, show(figure).text, scope);
    else if (least > 0)
        tc_buffer_format(text, "%s probably over %s%s\n", name, show(least).text, scope);
    else
        tc_buffer_format(text, "%s cannot predict\n", name);
}

static void add_plain_figures(tc_buffer *text, const tc_cost_report *costs, bool single)
{
    const char *sum = single ? "" : " in all", *peak = single ? "" : " at the peak";
    add_figure(text, "time:  ", tc_show_seconds, costs->seconds, costs->least_seconds, sum);
    add_figure(text, "memory:", tc_show_bytes, costs->bytes, costs->least_bytes, peak);
    if (costs->digits >= 0)
        tc_buffer_format(text, "digits: about %.15g%s\n", costs->digits, sum);
}

void tc_cost_report_print(tc_records *records, const tc_cost_report *costs, bool single,
                          const char *tiles)
{
    const bool json = records->format == TC_FORMAT_JSON;
    if (!costs->jobs)
        return;
    if (single) {
        add_field(records, "board", costs->label.message);
    } else if (json) {
        tc_records_index(records, "jobs", costs->jobs);
        tc_records_index(records, "refused", costs->refused);
    } else {
        tc_buffer_format(&records->buffer, "jobs:   %" PRIu64, costs->jobs);
        tc_buffer_format(&records->buffer,
                         costs->refused ? ", leaving out %" PRIu64 " refused\n" : "\n",
                         costs->refused);
    }
    add_field(records, "method", costs->methods.message);
    add_field(records, "engine", *costs->engines.message ? costs->engines.message : "none");
    add_field(records, "kernel", *costs->kernels.message ? costs->kernels.message : "none");
    if (json)
        add_json_figures(records, costs);
    else
        add_plain_figures(&records->buffer, costs, single);
    add_field(records, "ranks", costs->ranks.message);
    add_field(records, "limit", costs->limit.message);
    if (tiles && json)
        tc_records_text(records, "tiles", tiles);
    else if (tiles)
        tc_buffer_format(&records->buffer, "tiles:\n%s", tiles);
}
