/* What the writers share: records of named cells, in which text stays text; grids; and costs. */
#ifndef TC_TEXT_WRITE_RECORDS_H
#define TC_TEXT_WRITE_RECORDS_H

#include "base/buffer.h"

/* Starts zeroed but for `format`. In plain text, one space separates cells. */
typedef struct tc_records {
    tc_format format;
    tc_buffer buffer;
    size_t cells;         /* in the record under way */
    uint64_t significant; /* digits of an integer; 0 for all */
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

/* The digits alone, rounded as the records ask, into any buffer. */
void tc_add_count(tc_buffer *buffer, const tc_records *records, mpz_srcptr value, unsigned threads);

/* In JSON, always a string. */
void tc_records_integer(tc_records *records, const char *name, mpz_srcptr value, unsigned threads);

/* In JSON, an array of strings; otherwise joined by spaces. */
void tc_records_integers(tc_records *records, const char *name, mpz_srcptr values, size_t length,
                         unsigned threads);

void tc_records_end(tc_records *records);

/* Closes what the header opened. */
void tc_records_footer(tc_records *records);

/* ---- Layouts ---- */

enum { TC_MAX_GRID_COLUMNS = 1 << 20 };
#define TC_NEEDS_ONE_STATISTIC "the rows that --k and --grid lay out come from exactly one --by"

/* One less than the number of values, so that it cannot overflow. */
static inline uint64_t tc_range_steps(tc_range range)
{
    return (range.last - range.first) / range.step;
}

tc_status tc_layout_check(const tc_layout *layout, bool explain, tc_error *error);

/* ---- Cells kept row by row, for layouts that need them all before the first is printed ---- */

/* Starts zeroed but for `columns`. A failed allocation sticks in `text`. */
typedef struct tc_grid {
    size_t columns;
    tc_buffer text; /* the cells, a NUL before each */
    size_t *starts;
    size_t cells, capacity;
} tc_grid;

/* Starts a cell, and returns the buffer to append its text to. */
tc_buffer *tc_grid_add(tc_grid *grid);

const char *tc_grid_cell(const tc_grid *grid, size_t row, size_t column);

/* Writes the complete rows in columns, aligned to the left ('l') or right ('r'). */
tc_status tc_grid_write(const tc_grid *grid, char alignment, tc_write_fn write, void *context,
                        tc_error *error);

void tc_grid_clear(tc_grid *grid);

/* ---- What a request would cost: the sum of its jobs' predictions ---- */

/* Starts zeroed. A figure is negative once any job cannot predict it. */
typedef struct tc_cost_report {
    uint64_t jobs, refused;
    tc_buffer methods, engines, kernels;
    tc_error label, limit;         /* of the first job; and the first limit that one passes */
    tc_error ranks;                /* how a cluster would share the largest job */
    double seconds, bytes, digits; /* the sum, the peak and the sum */
} tc_cost_report;

void tc_cost_report_add(tc_cost_report *costs, const tc_result *result);

/* As plain text or JSON. `tiles` may be NULL. A single count is named by its board. */
void tc_cost_report_print(tc_records *records, const tc_cost_report *costs, bool single,
                          const char *tiles);

void tc_cost_report_clear(tc_cost_report *costs);

#endif
