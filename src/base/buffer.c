/* A growing string. */
#include "base/base.h"

#include <stdarg.h>

char *tc_buffer_extend(tc_buffer *buffer, size_t length)
{
    buffer->failed = buffer->failed || length >= SIZE_MAX - buffer->length ||
                     !TC_RESERVE(buffer->text, buffer->capacity, buffer->length + length + 1);
    if (buffer->failed)
        return NULL;
    buffer->length += length;
    buffer->text[buffer->length] = '\0';
    return buffer->text + buffer->length - length;
}

void tc_buffer_add(tc_buffer *buffer, const char *bytes, size_t length)
{
    char *room = tc_buffer_extend(buffer, length);
    if (room && length)
        memcpy(room, bytes, length);
}

void tc_buffer_add_text(tc_buffer *buffer, const char *text)
{
    tc_buffer_add(buffer, text, strlen(text));
}

void tc_buffer_format(tc_buffer *buffer, const char *format, ...)
{
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    const int length = tc_vformat(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length < 0) {
        buffer->failed = true;
    } else if ((size_t)length < sizeof brief) {
        tc_buffer_add(buffer, brief, (size_t)length);
    } else {
        char *room = tc_buffer_extend(buffer, (size_t)length);
        va_start(arguments, format);
        if (room)
            tc_vformat(room, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

void tc_buffer_truncate(tc_buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->text[length] = '\0';
    }
}

tc_status tc_buffer_flush(tc_buffer *buffer, tc_write_fn write, void *context, tc_error *error)
{
    if (buffer->failed)
        return tc_out_of_memory(error);
    const tc_status status = buffer->length ? write(context, buffer->text, buffer->length) : TC_OK;
    tc_buffer_truncate(buffer, 0);
    return status == TC_OK ? TC_OK : tc_fail(error, status, "the output could not be written");
}

tc_status tc_buffer_take(tc_buffer *buffer, char **text, tc_error *error)
{
    if (!tc_buffer_extend(buffer, 0)) {
        tc_buffer_clear(buffer);
        return tc_out_of_memory(error);
    }
    *text = buffer->text;
    *buffer = (tc_buffer){0};
    return TC_OK;
}

void tc_buffer_clear(tc_buffer *buffer)
{
    tc_free(buffer->text);
    *buffer = (tc_buffer){0};
}
