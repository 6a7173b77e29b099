/* Letters and numbers as text, the same in every locale. The C library's own functions follow the
 * caller's: in Turkish "I" is not the capital of "i", and a half prints as "0,5". */
#ifndef TC_BASE_ASCII_H
#define TC_BASE_ASCII_H

#include <stdarg.h>

#include "tilecount.h"

static inline char tc_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool tc_is_letter(uint32_t c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Whether two strings agree, in either case, up to their ends or for `length` characters. */
static inline bool tc_same_start(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length && (a[i] || b[i]); i++)
        if (tc_lower(a[i]) != tc_lower(b[i]))
            return false;
    return true;
}

static inline bool tc_same_word(const char *a, const char *b)
{
    return tc_same_start(a, b, SIZE_MAX);
}

/* vsnprintf() and snprintf() with a decimal point. */
int tc_vformat(char *text, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
int tc_format_text(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
