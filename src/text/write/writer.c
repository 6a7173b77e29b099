/* Prints the results of a count, sequence, table or batch in the layout asked for. */
#include <inttypes.h>
#include <string.h>

#include "arith/decimal.h"
#include "base/error.h"
#include "base/memory.h"
#include "plan/options.h"
#include "text/write/cost_report.h"
#include "text/write/grid.h"

#define OEIS_MAX_DIGITS 1000
#define MAX_GRID_SIDE ((uint64_t)1 << 20)
#define MAX_EXPLAINED_JOBS 1e7
#define CORNER "m\\n"

typedef enum shape {
    RECORDS,       /* a row a count, named by its board, n, or m and n */
    TERMS,         /* counts in order, numbered or joined, as OEIS takes them */
    ANTIDIAGONALS, /* a table, kept until it can be read as terms */
    GRID,          /* a table, a row at a time */
    ALIGNED_GRID,  /* a table, kept until its columns' widths are known */
    COSTS
} shape;

struct tc_writer {
    tc_layout layout;
    const tc_options *options;
    tc_write_fn write;
    void *context;
    shape shape;
    unsigned threads;
    tc_records records;
    tc_grid grid;
    tc_cost_report costs;
    char *tiles;
    uint64_t results; /* taken so far */
    uint64_t index;   /* of the next term */
    bool warned;      /* that terms are too long for OEIS */
};

/* One less than the number of values, so that it cannot overflow. */
static uint64_t range_steps(tc_range range)
{
    return (range.last - range.first) / range.step;
}

static uint64_t range_at(tc_range range, uint64_t position)
{
    return range.first + position * range.step;
}

static bool has_values(const tc_result *result)
{
    return result->status == TC_OK || result->status == TC_UNCHECKED;
}

/* ---- Choosing a shape ---- */

static shape shape_of(const tc_layout *layout)
{
    const tc_format format = layout->format;
    if (format == TC_FORMAT_BFILE || format == TC_FORMAT_OEIS)
        return layout->request == TC_TABLE ? ANTIDIAGONALS : TERMS;
    if (layout->request == TC_SEQUENCE && format == TC_FORMAT_PLAIN)
        return TERMS;
    if (layout->request != TC_TABLE || layout->split)
        return RECORDS;
    if (format == TC_FORMAT_PLAIN)
        return ALIGNED_GRID;
    return format == TC_FORMAT_MARKDOWN || format == TC_FORMAT_LATEX ? GRID : RECORDS;
}

static bool is_range(tc_range range)
{
    return range.step >= 1 && range.first <= range.last;
}

static double job_count(const tc_layout *layout)
{
    const double columns = layout->request == TC_TABLE ? (double)range_steps(layout->cols) + 1 : 1;
    return ((double)range_steps(layout->rows) + 1) * columns;
}

static tc_status check_layout(const tc_layout *layout, bool explain, tc_error *error)
{
    const tc_format format = layout->format;
    const bool table = layout->request == TC_TABLE;
    const bool ranged = table || layout->request == TC_SEQUENCE;
    const char *name = tc_format_name(format);
    if ((ranged && !is_range(layout->rows)) || (table && !is_range(layout->cols)))
        return tc_fail(error, TC_INVALID, "a range is empty");
    if (explain && format != TC_FORMAT_PLAIN && format != TC_FORMAT_JSON)
        return tc_fail(error, TC_INVALID, "--explain prints plain or json, not %s", name);
    if (explain && ranged && job_count(layout) > MAX_EXPLAINED_JOBS)
        return tc_fail(error, TC_LIMIT,
                       "--explain weighs at most 10^7 jobs, and this has %.3g; try a :STEP",
                       job_count(layout));
    if (format == TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID, "--format svg draws tilings; use it with list or sample");
    if (format == TC_FORMAT_BFILE && !ranged && (layout->request == TC_BATCH || !layout->split))
        return tc_fail(error, TC_INVALID, "a b-file needs numbered terms; use seq or table");
    if (format == TC_FORMAT_BFILE && ranged &&
        (layout->rows.step > 1 || (table && layout->cols.step > 1)))
        return tc_fail(error, TC_INVALID,
                       "a b-file allows no :STEP; put the step in the family, as in 3x2n");
    if (layout->split && shape_of(layout) == ANTIDIAGONALS)
        return tc_fail(error, TC_INVALID, "a table split with --by has no %s form; use csv", name);
    if (table && range_steps(layout->cols) >= MAX_GRID_SIDE)
        return tc_fail(error, TC_LIMIT, "a table has at most %" PRIu64 " columns; use seq",
                       MAX_GRID_SIDE);
    return TC_OK;
}

tc_status tc_writer_open(tc_writer **writer, const tc_layout *layout, const tc_problem *problem,
                         const tc_options *options, tc_write_fn write, void *context,
                         tc_error *error)
{
    const bool explain = tc_options_or_default(options)->explain;
    TC_TRY(check_layout(layout, explain, error));
    char *tiles = NULL;
    if (explain && problem)
        TC_TRY(tc_problem_draw_tiles(&tiles, problem, error));
    tc_writer *fresh = tc_alloc(1, sizeof *fresh);
    if (!fresh) {
        tc_free(tiles);
        return tc_out_of_memory(error);
    }
    *fresh = (tc_writer){.layout = *layout,
                         .options = options,
                         .write = write,
                         .context = context,
                         .shape = explain ? COSTS : shape_of(layout),
                         .threads = tc_options_threads(options),
                         .records.format = layout->format,
                         .tiles = tiles,
                         .index = layout->from};
    if (layout->request == TC_TABLE)
        fresh->grid.columns = range_steps(layout->cols) + (fresh->shape == ALIGNED_GRID ? 2 : 1);
    *writer = fresh;
    return TC_OK;
}

/* ---- Records ---- */

static void add_records_header(tc_writer *writer)
{
    const tc_request request = writer->layout.request;
    const char *names[4];
    size_t columns = 0;
    if (request == TC_TABLE)
        names[columns++] = "m";
    names[columns++] = request == TC_TABLE || request == TC_SEQUENCE ? "n" : "board";
    if (writer->layout.split)
        names[columns++] = "k";
    names[columns++] = "count";
    tc_records_header(&writer->records, names, columns, 'r');
}

static void add_key(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_records *records = &writer->records;
    if (layout->request == TC_TABLE) {
        const uint64_t columns = range_steps(layout->cols) + 1;
        tc_records_index(records, "m", range_at(layout->rows, writer->results / columns));
        tc_records_index(records, "n", range_at(layout->cols, writer->results % columns));
    } else if (layout->request == TC_SEQUENCE) {
        tc_records_index(records, "n", range_at(layout->rows, writer->results));
    } else if (layout->format != TC_FORMAT_PLAIN) {
        tc_records_text(records, "board", result->label);
    }
}

/* The one cell that holds all of a result. */
static void add_count(tc_writer *writer, const tc_result *result)
{
    tc_records *records = &writer->records;
    if (!has_values(result)) {
        tc_records_text(records, "count", "error");
        if (records->format == TC_FORMAT_JSON)
            tc_records_text(records, "message", result->message);
    } else if (result->length == 1) {
        tc_records_integer(records, "count", result->values, writer->threads);
    } else {
        tc_records_integers(records, "counts", result->values, result->length, writer->threads);
    }
}

static void add_records(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_records *records = &writer->records;
    const bool line_a_job = layout->request == TC_BATCH && layout->format == TC_FORMAT_PLAIN;
    const bool split = layout->split && !line_a_job;
    if (writer->results == 0)
        add_records_header(writer);
    if (!split || !has_values(result)) {
        add_key(writer, result);
        if (split)
            tc_records_text(records, "k", "error");
        add_count(writer, result);
        tc_records_end(records);
        return;
    }
    for (size_t k = 0; k < result->length; k++) {
        if (mpz_sgn(result->values + k) == 0 && layout->request != TC_SEQUENCE)
            continue;
        add_key(writer, result);
        tc_records_index(records, "k", k);
        tc_records_integer(records, "count", result->values + k, writer->threads);
        tc_records_end(records);
    }
}

/* ---- Terms ---- */

/* Returns where the term's digits start in the buffer. */
static size_t begin_term(tc_writer *writer)
{
    if (writer->layout.format != TC_FORMAT_OEIS)
        tc_records_index(&writer->records, "", writer->index);
    tc_records_cell(&writer->records, "");
    return writer->records.buffer.length;
}

static void end_term(tc_writer *writer, size_t start)
{
    const size_t digits = writer->records.buffer.length - start;
    if (digits > OEIS_MAX_DIGITS && !writer->warned) {
        tc_note(writer->options,
                "warning: a(%" PRIu64 ") has %zu digits, and OEIS takes terms of up to %d",
                writer->index, digits, OEIS_MAX_DIGITS);
        writer->warned = true;
    }
    if (writer->layout.format != TC_FORMAT_OEIS)
        tc_records_end(&writer->records);
    writer->index++;
}

static void add_terms(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    if (layout->request == TC_SEQUENCE && !layout->split)
        writer->index = range_at(layout->rows, writer->results);
    if (!has_values(result)) {
        const size_t start = begin_term(writer);
        tc_buffer_add_text(&writer->records.buffer, "error");
        end_term(writer, start);
        return;
    }
    for (size_t k = 0; k < result->length; k++) {
        const size_t start = begin_term(writer);
        tc_buffer_add_integer(&writer->records.buffer, result->values + k, writer->threads);
        end_term(writer, start);
    }
}

/* ---- Tables ---- */

static void keep_cell(tc_writer *writer, const tc_result *result)
{
    tc_buffer *cell = tc_grid_add(&writer->grid);
    if (has_values(result))
        tc_buffer_add_integer(cell, result->values, writer->threads);
    else
        tc_buffer_add_text(cell, "error");
}

static void add_to_aligned_grid(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_grid *grid = &writer->grid;
    const uint64_t columns = grid->columns - 1;
    const uint64_t row = writer->results / columns, place = writer->results % columns;
    if (writer->results == 0) {
        tc_buffer_add_text(tc_grid_add(grid), CORNER);
        for (uint64_t column = 0; column < columns; column++)
            tc_buffer_format(tc_grid_add(grid), "%" PRIu64, range_at(layout->cols, column));
    }
    if (place == 0)
        tc_buffer_format(tc_grid_add(grid), "%" PRIu64, range_at(layout->rows, row));
    keep_cell(writer, result);
}

static void add_to_grid(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_records *records = &writer->records;
    const uint64_t columns = writer->grid.columns;
    const uint64_t row = writer->results / columns, place = writer->results % columns;
    if (writer->results == 0) {
        tc_records_begin_header(records, columns + 1, 'r');
        tc_records_text(records, "", CORNER);
        for (uint64_t column = 0; column < columns; column++)
            tc_records_index(records, "", range_at(layout->cols, column));
        tc_records_end_header(records, 'r');
    }
    if (place == 0)
        tc_records_index(records, "", range_at(layout->rows, row));
    add_count(writer, result);
    if (place == columns - 1)
        tc_records_end(records);
}

/* Writes what is held, unless it ends in the middle of a line. */
static tc_status flush_lines(tc_writer *writer, tc_error *error)
{
    tc_buffer *buffer = &writer->records.buffer;
    if (buffer->failed || writer->grid.text.failed)
        return tc_out_of_memory(error);
    if (writer->records.cells)
        return TC_OK;
    return tc_buffer_flush(buffer, writer->write, writer->context, error);
}

/* Stops before a failed cell, so that what is written is a true start of the sequence. */
static tc_status write_antidiagonals(tc_writer *writer, tc_error *error)
{
    const tc_grid *grid = &writer->grid;
    const size_t rows = grid->cells / grid->columns;
    for (size_t sum = 0; sum < rows && sum < grid->columns; sum++)
        for (size_t row = 0; row <= sum; row++) {
            const char *cell = tc_grid_cell(grid, row, sum - row);
            if (strcmp(cell, "error") == 0)
                return TC_OK;
            const size_t start = begin_term(writer);
            tc_buffer_add_text(&writer->records.buffer, cell);
            end_term(writer, start);
            TC_TRY(flush_lines(writer, error));
        }
    return TC_OK;
}

/* ---- The writer ---- */

tc_status tc_writer_add(tc_writer *writer, const tc_result *result, tc_error *error)
{
    switch (writer->shape) {
    case RECORDS:
        add_records(writer, result);
        break;
    case TERMS:
        add_terms(writer, result);
        break;
    case ANTIDIAGONALS:
        keep_cell(writer, result);
        break;
    case GRID:
        add_to_grid(writer, result);
        break;
    case ALIGNED_GRID:
        add_to_aligned_grid(writer, result);
        break;
    case COSTS:
        tc_cost_report_add(&writer->costs, result);
        break;
    }
    writer->results++;
    return flush_lines(writer, error);
}

tc_status tc_writer_finish(tc_writer *writer, tc_error *error)
{
    tc_records *records = &writer->records;
    if (writer->shape == ALIGNED_GRID)
        return tc_grid_write(&writer->grid, 'r', writer->write, writer->context, error);
    if (writer->shape == ANTIDIAGONALS)
        TC_TRY(write_antidiagonals(writer, error));
    if (writer->shape == COSTS)
        tc_cost_report_print(records, &writer->costs, writer->layout.request == TC_COUNT,
                             writer->tiles);
    if (records->cells)
        tc_records_end(records);
    if (writer->shape == RECORDS && writer->results == 0)
        add_records_header(writer);
    if (writer->shape == RECORDS || writer->results)
        tc_records_footer(records);
    return flush_lines(writer, error);
}

void tc_writer_free(tc_writer *writer)
{
    if (!writer)
        return;
    tc_buffer_clear(&writer->records.buffer);
    tc_grid_clear(&writer->grid);
    tc_cost_report_clear(&writer->costs);
    tc_free(writer->tiles);
    tc_free(writer);
}
