/* What a request would cost: the sum of its jobs' predictions. */
#include "text/write/forecast.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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

void tc_forecast_add(tc_forecast *forecast, const tc_result *result)
{
    if (result->status != TC_OK && result->status != TC_UNCHECKED) {
        forecast->refused++;
        return;
    }
    if (forecast->jobs++ == 0)
        tc_buffer_add_text(&forecast->label, result->label);
    add_name(&forecast->methods, result->method);
    add_name(&forecast->kernels, result->kernel);
    const double seconds = forecast->seconds, bytes = forecast->bytes, digits = forecast->digits;
    forecast->seconds = combine(seconds, result->seconds, seconds + result->seconds);
    forecast->bytes = combine(bytes, result->bytes, fmax(bytes, result->bytes));
    forecast->digits = combine(digits, result->digits, digits + ceil(result->digits));
}

/* No radix character is printed, so that the caller's locale cannot break the JSON. */
static void add_json_figure(tc_records *records, const char *name, double figure, int decimals)
{
    tc_records_cell(records, name);
    if (figure < 0)
        tc_buffer_add_text(&records->buffer, "null");
    else if (decimals && figure < 1e6)
        tc_buffer_format(&records->buffer, "%.0f.%0*.0f", floor(figure), decimals,
                         floor((figure - floor(figure)) * pow(10, decimals)));
    else
        tc_buffer_format(&records->buffer, "%.0f", ceil(figure));
}

static void print_json(tc_records *records, const tc_forecast *forecast, bool single,
                       const char *tiles)
{
    if (single) {
        tc_records_text(records, "board", text_of(&forecast->label));
    } else {
        tc_records_index(records, "jobs", forecast->jobs);
        tc_records_index(records, "refused", forecast->refused);
    }
    tc_records_text(records, "method", text_of(&forecast->methods));
    tc_records_text(records, "kernel", text_of(&forecast->kernels));
    add_json_figure(records, "seconds", forecast->seconds, 6);
    add_json_figure(records, "bytes", forecast->bytes, 0);
    add_json_figure(records, "digits", forecast->digits, 0);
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

static void print_plain(tc_records *records, const tc_forecast *forecast, bool single,
                        const char *tiles)
{
    tc_buffer *buffer = &records->buffer;
    if (single) {
        tc_buffer_add_text(buffer, "board:  ");
        tc_records_text(records, "", text_of(&forecast->label));
        tc_records_end(records);
    } else {
        tc_buffer_format(buffer, "jobs:   %" PRIu64, forecast->jobs);
        if (forecast->refused)
            tc_buffer_format(buffer, ", leaving out %" PRIu64 " refused", forecast->refused);
        tc_buffer_add_text(buffer, "\n");
    }
    tc_buffer_format(buffer, "method: %s\nkernel: %s\n", text_of(&forecast->methods),
                     text_of(&forecast->kernels));
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", forecast->digits);
    add_figure(buffer, "time:  ", forecast->seconds, tc_show_seconds(forecast->seconds).text,
               single ? "" : " in all");
    add_figure(buffer, "memory:", forecast->bytes, tc_show_bytes(forecast->bytes).text,
               single ? "" : " at the peak");
    add_figure(buffer, "digits:", forecast->digits, digits, single ? "" : " in all");
    if (tiles)
        tc_buffer_format(buffer, "tiles:\n%s", tiles);
}

void tc_forecast_print(tc_records *records, const tc_forecast *forecast, bool single,
                       const char *tiles)
{
    if (forecast->label.failed || forecast->methods.failed || forecast->kernels.failed)
        records->buffer.failed = true;
    else if (forecast->jobs && records->format == TC_FORMAT_JSON)
        print_json(records, forecast, single, tiles);
    else if (forecast->jobs)
        print_plain(records, forecast, single, tiles);
}

void tc_forecast_clear(tc_forecast *forecast)
{
    tc_buffer_clear(&forecast->label);
    tc_buffer_clear(&forecast->methods);
    tc_buffer_clear(&forecast->kernels);
}
