/* A piece of a string, which need not end in a NUL. */
#ifndef TC_TEXT_SPAN_H
#define TC_TEXT_SPAN_H

#include "base/base.h"

typedef struct tc_span {
    const char *start, *end;
} tc_span;

static inline tc_span tc_span_of(const char *text)
{
    return (tc_span){text, text + strlen(text)};
}

static inline size_t tc_span_length(tc_span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool tc_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool tc_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline tc_span tc_span_trim(tc_span span)
{
    while (span.start < span.end && tc_is_blank(*span.start))
        span.start++;
    while (span.start < span.end && tc_is_blank(span.end[-1]))
        span.end--;
    return span;
}

/* In either case. */
static inline bool tc_span_is(tc_span span, const char *word)
{
    return tc_span_length(span) == strlen(word) && tc_same_start(span.start, word, strlen(word));
}

/* A string for tc_free(), or NULL if memory ran out. */
char *tc_span_duplicate(tc_span span);

/* Moves what precedes the first `separator` out of `rest`; all of it, and false, without one. */
bool tc_span_cut(tc_span *head, tc_span *rest, const char *separator);

/* The same for one character, but not inside brackets or braces. */
bool tc_span_cut_outside(tc_span *head, tc_span *rest, char separator);

/* Moves the next word out of `rest`. Blanks and `separators` part words. False if there is none. */
bool tc_span_next_word(tc_span *word, tc_span *rest, const char *separators);

/* Splits AxB or AxBxC at x, X or the multiplication sign, but not inside brackets or "max(".
 * Returns the number of parts, of which only the first three are kept. */
size_t tc_span_split_sizes(tc_span parts[3], tc_span text);

/* The user's text in quotes for a message, shortened if it is long. */
typedef struct tc_quoted {
    char text[72];
} tc_quoted;
tc_quoted tc_span_quote(tc_span span);

static inline tc_quoted tc_quote(const char *text)
{
    return tc_span_quote(tc_span_of(text));
}

/* A number in decimal, several times as fast as by printf(). The first returns the digits' end. */
char *tc_put_number(char *out, uint64_t number);
void tc_add_number(tc_buffer *text, uint64_t number);

#endif
