/* Reads the lines of a batch as text: titles, a header, a case count, and then jobs. It opens no
 * file that a line names. */
#ifndef TC_TEXT_READ_JOB_LINES_H
#define TC_TEXT_READ_JOB_LINES_H

#include "base/buffer.h"

#define TC_MAX_COLUMNS 64

typedef enum tc_line_kind {
    TC_LINE_BLANK, /* or a comment */
    TC_LINE_TITLE,
    TC_LINE_HEADER,
    TC_LINE_CASE_COUNT,
    TC_LINE_JOB
} tc_line_kind;

/* Starts zeroed. */
typedef struct tc_job_lines {
    const char *columns[TC_MAX_COLUMNS]; /* "m", "n", "board", "options", an option, or NULL */
    size_t column_count;
    bool columns_fixed;  /* by --columns, which a header does not override */
    bool of_family;      /* a line gives n, or m and n, and no board */
    char separator;      /* of the header, or 0 */
    char last_separator; /* of the last job */
    bool has_case_count;
    uint64_t case_count, jobs;
    tc_buffer board, options; /* of the last job; the options are a command line */
    tc_buffer ignored;        /* the last header's names that mean nothing here */
    tc_buffer scratch;
} tc_job_lines;

/* Takes names such as "m,n,mod". */
tc_status tc_job_lines_set_columns(tc_job_lines *reader, const char *names, tc_error *error);

/* Sets `kind` even on failure, which is TC_INVALID for a bad job. */
tc_status tc_job_lines_read(tc_job_lines *reader, const char *line, tc_line_kind *kind,
                            tc_error *error);

void tc_job_lines_clear(tc_job_lines *reader);

#endif
