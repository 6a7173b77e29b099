/* Failing with a status and a message. */
#include "base/base.h"

#include <stdarg.h>

void tc_set_message(tc_error *error, const char *format, ...)
{
    if (!error)
        return;
    tc_error fresh;
    va_list arguments;
    va_start(arguments, format);
    tc_vformat(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    /* A message quotes the user's text, and must stay one harmless line. */
    size_t i = 0;
    for (; fresh.message[i]; i++) {
        const unsigned char byte = (unsigned char)fresh.message[i];
        error->message[i] = (char)(byte < ' ' || byte == 0x7f ? ' ' : byte);
    }
    error->message[i] = '\0';
}

bool tc_ran_out_of_memory(const tc_error *error)
{
    return strcmp(error->message, TC_OUT_OF_MEMORY) == 0;
}

static tc_figure show(double value, const char *unit)
{
    tc_figure figure;
    if (!isfinite(value))
        tc_format_text(figure.text, sizeof figure.text, "over 10^300 %s", unit);
    else if (value >= 999.5 && value < 1e6)
        tc_format_text(figure.text, sizeof figure.text, "%.0f %s", value, unit);
    else
        tc_format_text(figure.text, sizeof figure.text, "%.3g %s", value, unit);
    return figure;
}

tc_figure tc_show_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1024;
    return show(bytes, units[unit]);
}

tc_figure tc_show_seconds(double seconds)
{
    const double hour = 3600, day = 24 * hour, year = 365.25 * day;
    if (seconds < 1)
        return show(seconds * 1e3, "ms");
    if (seconds < 120)
        return show(seconds, "s");
    if (seconds < 2 * hour)
        return show(seconds / 60, "minutes");
    if (seconds < 2 * day)
        return show(seconds / hour, "hours");
    return seconds < 2 * year ? show(seconds / day, "days") : show(seconds / year, "years");
}
