/* Formatting in the C locale, whatever the caller has set. */
#include "base/base.h"

#include <locale.h>
#include <stdio.h>

int tc_vformat(char *text, size_t size, const char *format, va_list arguments)
{
    /* uselocale() changes this thread alone, and given no locale it changes nothing. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
    const int length = vsnprintf(text, size, format, arguments);
    uselocale(callers);
    if (plain)
        freelocale(plain);
    return length;
}

int tc_format_text(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = tc_vformat(text, size, format, arguments);
    va_end(arguments);
    return length;
}
