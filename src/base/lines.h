/* The one reader of text files. A file is UTF-16 if it has that byte-order mark, and otherwise
 * UTF-8, in which a stray byte stands for the character of that number, as it does in Latin-1. */
#ifndef TC_BASE_LINES_H
#define TC_BASE_LINES_H

#include "tilecount.h"

typedef struct tc_lines tc_lines;

/* "-" is standard input. TC_IO if the file cannot be opened. */
tc_status tc_lines_open(tc_lines **lines, const char *path, tc_error *error);

/* Reads from memory, which must outlive the reader. `name` is for messages. */
tc_status tc_lines_from_bytes(tc_lines **lines, const char *name, const void *bytes, size_t length,
                              tc_error *error);

/* Gives the next line in UTF-8, writable and valid until the next call, or NULL at the end. It
 * never waits for input past that line. The second form drops the blanks at the line's end. */
tc_status tc_lines_next_whole(tc_lines *lines, char **line, tc_error *error);
tc_status tc_lines_next(tc_lines *lines, char **line, tc_error *error);

/* Whether those would return without waiting on a pipe or terminal. */
bool tc_lines_ready(tc_lines *lines);

/* The place of the line last given, for messages: "jobs.txt" or "standard input", and from 1. */
const char *tc_lines_name(const tc_lines *lines);
uint64_t tc_lines_number(const tc_lines *lines);

void tc_lines_free(tc_lines *lines);

static inline void tc_lines_free_at(tc_lines **lines)
{
    tc_lines_free(*lines);
}

#endif
