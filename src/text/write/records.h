/* What the writers share: records of named cells, in which text stays text; layouts; and costs. */
#ifndef TC_TEXT_WRITE_RECORDS_H
#define TC_TEXT_WRITE_RECORDS_H

#include "arith/arith.h"
#include "text/span.h"

/* Starts zeroed but for the first group, and perhaps the second. */
typedef struct tc_records {
    tc_format format;
    tc_write_fn write;
    void *context;
    tc_error *error;

    bool aligned;         /* plain cells wait for tc_records_align(); else one space parts them */
    uint64_t significant; /* digits of an integer; 0 for all */
    unsigned threads;     /* that may print one */

    tc_buffer buffer;
    size_t cells; /* in the record under way */
} tc_records;

static inline void tc_records_clear(tc_records *records)
{
    tc_buffer_clear(&records->buffer);
}

/* Refuses a format that `names`, such as "plain or json", lacks. `what` starts the message. */
tc_status tc_format_check(tc_format format, const char *what, const char *names, tc_error *error);

/* Quotes and escapes a user's text as the format needs. */
void tc_add_as_text(tc_buffer *buffer, tc_format format, const char *text);

/* The digits of a count alone, rounded as the records ask, into any buffer. */
void tc_add_count(tc_buffer *buffer, const tc_records *records, mpz_srcptr value);

/* Starts a cell, and returns the buffer to append it to. Only JSON shows `name`. */
tc_buffer *tc_records_cell(tc_records *records, const char *name);

/* Whole cells. In JSON, an index is a number where a double holds it and otherwise a string; an
 * integer is always a string; and several make an array, where otherwise spaces join them. */
void tc_records_text(tc_records *records, const char *name, const char *text);
void tc_records_index(tc_records *records, const char *name, uint64_t index);
void tc_records_signed(tc_records *records, const char *name, int64_t index);
void tc_records_integer(tc_records *records, const char *name, mpz_srcptr value);
void tc_records_integers(tc_records *records, const char *name, mpz_srcptr values, size_t length);
void tc_records_end(tc_records *records);

/* A header is a record between these two. `alignment` is 'l' or 'r'. */
void tc_records_begin_header(tc_records *records, size_t columns, char alignment);
void tc_records_end_header(tc_records *records, char alignment);

/* A whole header, where the format has one. Spaces part the names. */
void tc_records_header(tc_records *records, const char *names, char alignment);

/* Closes what the header opened. */
void tc_records_footer(tc_records *records);

/* Writes what is held, unless that is aligned or ends in the middle of a line. */
tc_status tc_records_flush(tc_records *records);

/* Writes the complete records, of so many cells each, in columns. */
tc_status tc_records_align(tc_records *records, size_t columns, char alignment);

/* ---- Layouts ---- */

enum { TC_MAX_GRID_COLUMNS = 1 << 20 };
#define TC_NEEDS_ONE_STATISTIC "the rows that --k and --grid lay out come from exactly one --by"

/* One less than the number of values, so that it cannot overflow. */
static inline uint64_t tc_range_steps(tc_range range)
{
    return (range.last - range.first) / range.step;
}

tc_status tc_layout_check(const tc_layout *layout, bool explain, tc_error *error);

/* ---- What a request would cost: the sum of its jobs' predictions ---- */

/* Starts zeroed. A figure is negative once any job cannot predict it. */
typedef struct tc_cost_report {
    uint64_t jobs, refused;
    tc_error methods, engines, kernels; /* lists of names */
    tc_error label, limit;              /* of the first job; and the first limit that one passes */
    tc_error ranks;                     /* how a cluster would share the largest job */
    double least_seconds, least_bytes;
    double seconds, bytes, digits; /* the sum, the peak and the sum */
} tc_cost_report;

void tc_cost_report_add(tc_cost_report *costs, const tc_result *result);

/* As plain text or JSON. `tiles` may be NULL. A single count is named by its board. */
void tc_cost_report_print(tc_records *records, const tc_cost_report *costs, bool single,
                          const char *tiles);

#endif
