/* Pieces of strings. */
#include "text/span.h"

#include <stdio.h>

#include "base/memory.h"

char *tc_span_duplicate(tc_span span)
{
    const size_t length = tc_span_length(span);
    char *text = tc_alloc(length + 1, 1);
    if (text) {
        memcpy(text, span.start, length);
        text[length] = '\0';
    }
    return text;
}

bool tc_span_cut(tc_span *head, tc_span *rest, const char *separator)
{
    const size_t length = strlen(separator);
    *head = *rest;
    for (const char *at = rest->start; (size_t)(rest->end - at) >= length; at++) {
        if (*at == *separator && (length == 1 || !memcmp(at, separator, length))) {
            head->end = at;
            rest->start = at + length;
            return true;
        }
    }
    rest->start = rest->end;
    return false;
}

size_t tc_span_split_sizes(tc_span parts[3], tc_span text)
{
    size_t count = 0;
    const char *start = text.start;
    for (const char *at = start;; at++) {
        while (at < text.end && tc_is_digit(*at))
            at++;
        const bool sign = text.end - at >= 2 && !memcmp(at, "\xc3\x97", 2);
        if (at < text.end && *at != 'x' && *at != 'X' && !sign)
            continue;
        if (count < 3)
            parts[count] = tc_span_trim((tc_span){start, at});
        count++;
        if (at == text.end)
            return count;
        at += sign;
        start = at + 1;
    }
}

tc_quoted tc_span_quote(tc_span span)
{
    enum { SHOWN = 60 };
    const bool cut = tc_span_length(span) > SHOWN;
    int length = cut ? SHOWN : (int)tc_span_length(span);
    while (cut && length && (span.start[length] & 0xc0) == 0x80)
        length--;
    tc_quoted quoted;
    snprintf(quoted.text, sizeof quoted.text, "\"%.*s%s\"", length, span.start, cut ? "..." : "");
    return quoted;
}
