/* What the readers of a file of jobs share. */
#ifndef TC_TEXT_READ_BATCHES_H
#define TC_TEXT_READ_BATCHES_H

#include "plan/plan.h"
#include "text/read/record_reader.h"
#include "text/read/settings.h"

enum { TC_MAX_COLUMNS = 64 };

/* Starts zeroed but for the reader's lines, and the group after it. */
typedef struct tc_job_file {
    tc_record_reader reader;
    const tc_options *options; /* of the whole batch */
    bool of_family;            /* that has the board, and a line gives only its n, or m and n */
    bool keeps_rows, is_standard_input;

    const tc_option *columns[TC_MAX_COLUMNS]; /* NULL for one that is not read */
    size_t width;
    bool fixed;     /* by --columns, which a header does not override */
    char separator; /* of the header, or 0 */
    bool has_title, has_count;
    uint64_t jobs, count; /* so far, and as the file claims */

    /* The last job: its board and options as they would be typed; and the cell of each column that
     * is an option, or NULL. */
    tc_buffer command;
    const char *cells[TC_MAX_COLUMNS];
} tc_job_file;

typedef enum tc_line_kind { TC_LINE_SKIPPED, TC_LINE_HEADER, TC_LINE_JOB } tc_line_kind;

/* Takes names such as "m,n,mod". */
tc_status tc_job_file_fix(tc_job_file *file, const char *names, tc_error *error);

/* Reads the record that starts with the line just read. It opens no file that the line names. If
 * `kind` is a job, TC_INVALID is only that job's, and its message has no place. */
tc_status tc_job_file_read(tc_job_file *file, const char *line, tc_line_kind *kind,
                           tc_error *error);

/* The option may be NULL. */
static inline bool tc_names_board_file(const tc_option *option)
{
    return option == &tc_option_table[TC_KEY_REGION] || option == &tc_option_table[TC_KEY_GRAPH] ||
           option == &tc_option_table[TC_KEY_EXACT_COVER];
}

/* What one job owns. */
typedef struct tc_job_entry {
    tc_problem *problem;
    tc_options options;
    bool has_options; /* of its own */
    char *label, *message, *row;
    uint64_t line;
} tc_job_entry;

/* Sets the problem, the options and, if the problem's will not do, the label of the last job. */
tc_status tc_define_job(tc_job_entry *job, const tc_job_file *file, const tc_setting *defaults,
                        size_t count, tc_error *error);

#endif
