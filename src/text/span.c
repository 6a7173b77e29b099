/* Pieces of strings. */
#include "text/span.h"

#include <stdio.h>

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

bool tc_span_cut_outside(tc_span *head, tc_span *rest, char separator)
{
    *head = *rest;
    for (int depth = 0; rest->start < rest->end;) {
        const char c = *rest->start++;
        depth += (c == '(' || c == '{') - (c == ')' || c == '}');
        if (c == separator && depth <= 0) {
            head->end = rest->start - 1;
            return true;
        }
    }
    return false;
}

bool tc_span_next_word(tc_span *word, tc_span *rest, const char *separators)
{
    while (rest->start < rest->end &&
           (tc_is_blank(*rest->start) || strchr(separators, *rest->start)))
        rest->start++;
    word->start = rest->start;
    while (rest->start < rest->end && !tc_is_blank(*rest->start) &&
           !strchr(separators, *rest->start))
        rest->start++;
    word->end = rest->start;
    return word->start < word->end;
}

size_t tc_span_split_sizes(tc_span parts[3], tc_span text)
{
    size_t count = 0;
    const char *start = text.start;
    int depth = 0;
    for (const char *at = start;; at++) {
        while (at < text.end && tc_is_digit(*at))
            at++;
        const bool sign = text.end - at >= 2 && !memcmp(at, "\xc3\x97", 2);
        depth += at < text.end ? (*at == '(') - (*at == ')') : 0;
        const bool of_max = at - start >= 2 && at < text.end && !memcmp(at - 2, "max", 3);
        if (at < text.end && (depth > 0 || of_max || (*at != 'x' && *at != 'X' && !sign)))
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

char *tc_put_number(char *out, uint64_t number)
{
    char *end = out + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > out; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

void tc_add_number(tc_buffer *text, uint64_t number)
{
    char digits[20];
    tc_buffer_add(text, digits, (size_t)(tc_put_number(digits, number) - digits));
}
