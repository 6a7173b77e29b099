/* The fields of a line, as people and spreadsheets write them. */
#ifndef TC_TEXT_READ_FIELDS_H
#define TC_TEXT_READ_FIELDS_H

#include "text/span.h"

typedef struct tc_line_cutter {
    char *rest;     /* NULL after the last field */
    char separator; /* a tab, ';' or ',', the first of these that the line has; or else ' ' */
    bool quoted;    /* the field last given */
} tc_line_cutter;

/* Where a job's options start, at "--" and a letter outside double quotes; or the text's end. */
char *tc_find_options(char *text);

/* The line is cut up in place. Separators within options do not choose the separator. */
tc_line_cutter tc_cut_line(char *line);

/* The same, but by `preferred` wherever the line has that outside quotes. */
tc_line_cutter tc_cut_line_by(char *line, char preferred);

/* Whether the line ends inside a quoted field, which RFC 4180 lets run on to the next line. */
bool tc_ends_in_quotes(const char *line, char separator);

/* The next field, trimmed and unquoted, or NULL. With `greedy`, options that start in an unquoted
 * field run on to the end of the line. */
char *tc_next_field(tc_line_cutter *fields, bool greedy);

/* Rewrites "8.0", "8,00" and "1.2E+01", which show every digit of a whole number, as digits alone.
 * False for "1.000" and "1,000", where the mark may as well separate thousands. */
bool tc_drop_decimal_mark(char *number);

#endif
