/* Records of named cells, in each format that has rows. Text always stays text. */
#ifndef TC_TEXT_WRITE_RECORDS_H
#define TC_TEXT_WRITE_RECORDS_H

#include "base/buffer.h"

/* Starts zeroed but for `format`. In plain text, one space separates cells. */
typedef struct tc_records {
    tc_format format;
    tc_buffer buffer;
    size_t cells; /* in the record under way */
} tc_records;

const char *tc_format_name(tc_format format);

/* Quotes and escapes a user's text as the format needs. */
void tc_add_as_text(tc_buffer *buffer, tc_format format, const char *text);

/* A header is a record between these two. `alignment` is 'l' or 'r'. */
void tc_records_begin_header(tc_records *records, size_t columns, char alignment);
void tc_records_end_header(tc_records *records, char alignment);

/* A whole header, where the format has one. */
void tc_records_header(tc_records *records, const char *const *names, size_t columns,
                       char alignment);

/* Starts a cell whose contents the caller appends to the buffer. Only JSON shows `name`. */
void tc_records_cell(tc_records *records, const char *name);

void tc_records_text(tc_records *records, const char *name, const char *text);

/* In JSON, a number where a double holds it and otherwise a string. */
void tc_records_index(tc_records *records, const char *name, uint64_t index);

/* In JSON, always a string. */
void tc_records_integer(tc_records *records, const char *name, mpz_srcptr value, unsigned threads);

/* In JSON, an array of strings; otherwise joined by spaces. */
void tc_records_integers(tc_records *records, const char *name, mpz_srcptr values, size_t length,
                         unsigned threads);

void tc_records_end(tc_records *records);

/* Closes what the header opened. */
void tc_records_footer(tc_records *records);

#endif
