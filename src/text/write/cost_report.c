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

/* Adds a name to a list joined by ", ", once. */
static void add_name(tc_buffer *list, const char *name)
{
    const size_t length = strlen(name);
    for (const char *item = text_of(list); *item; item += strspn(item, ", ")) {
        const size_t item_length = strcspn(item, ",");
        if (item_length == length && memcmp(item, name, length) == 0)
            return;
        item += item_length;
    }
    if (length)
        tc_buffer_format(list, "%s%s", list->length ? ", " : "", name);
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
    if (is_past_limit && !costs->limit.length)
        tc_buffer_add_text(&costs->limit, result->message);
    if (costs->jobs++ == 0)
        tc_buffer_add_text(&costs->label, result->label);
    if (!is_past_limit && (costs->jobs == 1 || result->bytes > costs->bytes)) {
        tc_buffer_truncate(&costs->ranks, 0);
        tc_buffer_add_text(&costs->ranks, result->message);
    }
    add_name(&costs->methods, result->method);
    add_name(&costs->kernels, result->kernel);
    const double seconds = costs->seconds, bytes = costs->bytes, digits = costs->digits;
    costs->seconds = combine(seconds, result->seconds, seconds + result->seconds);
    costs->bytes = combine(bytes, result->bytes, fmax(bytes, result->bytes));
    costs->digits = combine(digits, result->digits, digits + ceil(result->digits));
}

static void add_json_figure(tc_records *records, const char *name, double figure, int decimals)
{
    tc_records_cell(records, name);
    if (figure < 0)
        tc_buffer_add_text(&records->buffer, "null");
    else if (decimals && figure < 1e6)
        tc_buffer_format(&records->buffer, "%.*f", decimals, figure);
    else
        tc_buffer_format(&records->buffer, "%.0f", ceil(figure));
}

static void print_json(tc_records *records, const tc_cost_report *costs, bool single,
                       const char *tiles)
{
    if (single) {
        tc_records_text(records, "board", text_of(&costs->label));
    } else {
        tc_records_index(records, "jobs", costs->jobs);
        tc_records_index(records, "refused", costs->refused);
    }
    tc_records_text(records, "method", text_of(&costs->methods));
    tc_records_text(records, "kernel", text_of(&costs->kernels));
    add_json_figure(records, "seconds", costs->seconds, 6);
    add_json_figure(records, "bytes", costs->bytes, 0);
    add_json_figure(records, "digits", costs->digits, 0);
    if (costs->ranks.length)
        tc_records_text(records, "ranks", costs->ranks.text);
    if (costs->limit.length)
        tc_records_text(records, "limit", costs->limit.text);
    if (tiles)
        tc_records_text(records, "tiles", tiles);
    tc_records_end(records);
}

static void add_figure(tc_buffer *buffer, const char *name, double figure, const char *shown,
                       const char *qualifier)
{
    if (figure < 0)
        tc_buffer_format(buffer, "%s cannot predict\n", name);
    else
        tc_buffer_format(buffer, "%s about %s%s\n", name, shown, qualifier);
}

static void print_plain(tc_records *records, const tc_cost_report *costs, bool single,
                        const char *tiles)
{
    tc_buffer *buffer = &records->buffer;
    if (single) {
        tc_buffer_add_text(buffer, "board:  ");
        tc_records_text(records, "", text_of(&costs->label));
        tc_records_end(records);
    } else {
        tc_buffer_format(buffer, "jobs:   %" PRIu64, costs->jobs);
        if (costs->refused)
            tc_buffer_format(buffer, ", leaving out %" PRIu64 " refused", costs->refused);
        tc_buffer_add_text(buffer, "\n");
    }
    tc_buffer_format(buffer, "method: %s\nkernel: %s\n", text_of(&costs->methods),
                     text_of(&costs->kernels));
    char digits[32];
    tc_format_text(digits, sizeof digits, "%.15g", costs->digits);
    add_figure(buffer, "time:  ", costs->seconds, tc_show_seconds(costs->seconds).text,
               single ? "" : " in all");
    add_figure(buffer, "memory:", costs->bytes, tc_show_bytes(costs->bytes).text,
               single ? "" : " at the peak");
    add_figure(buffer, "digits:", costs->digits, digits, single ? "" : " in all");
    if (costs->ranks.length)
        tc_buffer_format(buffer, "ranks:  %s\n", costs->ranks.text);
    if (costs->limit.length)
        tc_buffer_format(buffer, "limit:  %s\n", costs->limit.text);
    if (tiles)
        tc_buffer_format(buffer, "tiles:\n%s", tiles);
}

void tc_cost_report_print(tc_records *records, const tc_cost_report *costs, bool single,
                          const char *tiles)
{
    if (costs->label.failed || costs->methods.failed || costs->kernels.failed ||
        costs->ranks.failed || costs->limit.failed)
        records->buffer.failed = true;
    else if (costs->jobs && records->format == TC_FORMAT_JSON)
        print_json(records, costs, single, tiles);
    else if (costs->jobs)
        print_plain(records, costs, single, tiles);
}

void tc_cost_report_clear(tc_cost_report *costs)
{
    tc_buffer_clear(&costs->label);
    tc_buffer_clear(&costs->methods);
    tc_buffer_clear(&costs->kernels);
    tc_buffer_clear(&costs->ranks);
    tc_buffer_clear(&costs->limit);
}
