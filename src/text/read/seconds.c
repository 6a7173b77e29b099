/* Reads a number of seconds, the same in every locale. */
#include "base/error.h"
#include "text/span.h"

tc_status tc_parse_seconds(double *seconds, const char *text, tc_error *error)
{
    double value = 0, unit = 1;
    const char *at = text;
    for (; tc_is_digit(*at); at++)
        value = 10 * value + (*at - '0');
    if (*at == '.')
        while (tc_is_digit(*++at))
            value += (unit /= 10) * (*at - '0');
    if (*at || !strpbrk(text, "0123456789"))
        return tc_fail(error, TC_INVALID, "%s is not a number of seconds, such as 60 or 0.5",
                       tc_span_quote(tc_span_of(text)).text);
    *seconds = value;
    return TC_OK;
}
