/* A growing string. A failed allocation sticks, so a run of appends needs one check at its end. */
#ifndef TC_BASE_BUFFER_H
#define TC_BASE_BUFFER_H

#include "tilecount.h"

/* Starts zeroed. `text` is NULL or ends in a NUL. */
typedef struct tc_buffer {
    char *text;
    size_t length, capacity;
    bool failed;
} tc_buffer;

/* Lengthens the text by `length` bytes and returns them to be filled in; NULL once failed. */
char *tc_buffer_extend(tc_buffer *buffer, size_t length);

void tc_buffer_add(tc_buffer *buffer, const char *bytes, size_t length);
void tc_buffer_add_text(tc_buffer *buffer, const char *text);
void tc_buffer_format(tc_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Keeps the first `length` bytes. */
void tc_buffer_truncate(tc_buffer *buffer, size_t length);

/* Writes the text out and empties the buffer. */
tc_status tc_buffer_flush(tc_buffer *buffer, tc_write_fn write, void *context, tc_error *error);

/* Hands the text, for tc_free(), to the caller, and clears the buffer even on failure. */
tc_status tc_buffer_take(tc_buffer *buffer, char **text, tc_error *error);

void tc_buffer_clear(tc_buffer *buffer);

#endif
