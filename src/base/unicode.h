/* UTF-8, one character at a time. */
#ifndef TC_BASE_UNICODE_H
#define TC_BASE_UNICODE_H

#include "tilecount.h"

#define TC_NOT_UTF8 UINT32_MAX

/* Reads a character of a NUL-terminated string and steps past it, or past one bad byte. */
uint32_t tc_utf8_next(const char **at);

typedef struct tc_utf8 {
    char text[5];
} tc_utf8;
tc_utf8 tc_utf8_of(uint32_t character);

#endif
