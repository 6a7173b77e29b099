/* Prints the results of a count, sequence, table or batch in the layout asked for. */
#include <inttypes.h>
#include <string.h>

#include "arith/decimal.h"
#include "base/error.h"
#include "base/memory.h"
#include "plan/options.h"
#include "problem/definition.h"
#include "request/row_terms.h"
#include "store/layout.h"
#include "text/read/settings.h"
#include "text/write/records.h"

#define OEIS_MAX_DIGITS 1000

typedef enum shape {
    RECORDS,       /* a row a count, named by its board, n, or m and n */
    TERMS,         /* counts in order, numbered or joined, as OEIS takes them */
    ANTIDIAGONALS, /* a table, kept until it can be read as terms */
    GRID,          /* a table, a row to a line */
    SPLIT_GRID,    /* a triangle made with --by, kept until its columns are known */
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
    tc_grid kept, aligned; /* counts that wait; and the cells of a plain grid */
    tc_k_range k;
    tc_k_row *rows; /* of a SPLIT_GRID */
    size_t row_capacity;
    tc_cost_report costs;
    char *tiles;
    size_t statistics; /* of a split */
    uint64_t results;  /* taken so far */
    uint64_t index;    /* of the next term */
    bool broken;       /* a triangle's terms have stopped before a failed one */
    bool noted;        /* that --k leaves a count out */
    bool warned;       /* that terms are too long for OEIS */
};

static uint64_t range_at(tc_range range, uint64_t position)
{
    return range.first + position * range.step;
}

static shape shape_of(const tc_layout *layout)
{
    const tc_format format = layout->format;
    if (format == TC_FORMAT_BFILE || format == TC_FORMAT_OEIS)
        return layout->request == TC_TABLE ? ANTIDIAGONALS : TERMS;
    if (layout->request == TC_SEQUENCE)
        return layout->grid ? SPLIT_GRID : format == TC_FORMAT_PLAIN ? TERMS : RECORDS;
    const bool is_grid = layout->grid || format == TC_FORMAT_PLAIN ||
                         format == TC_FORMAT_MARKDOWN || format == TC_FORMAT_LATEX;
    return tc_request_has_columns(layout->request) && !layout->split && is_grid ? GRID : RECORDS;
}

tc_status tc_writer_open(tc_writer **writer, const tc_layout *layout, const tc_problem *problem,
                         const tc_options *options, tc_write_fn write, void *context,
                         tc_error *error)
{
    const bool explain = tc_options_or_default(options)->explain;
    TC_TRY(tc_layout_check(layout, explain, error));
    tc_writer *fresh = tc_alloc(1, sizeof *fresh);
    if (!fresh)
        return tc_out_of_memory(error);
    *fresh = (tc_writer){.layout = *layout,
                         .options = options,
                         .write = write,
                         .context = context,
                         .shape = explain ? COSTS : shape_of(layout),
                         .threads = tc_options_threads(options),
                         .records = {.format = layout->format, .significant = layout->significant},
                         .kept.columns = 1,
                         .statistics =
                             problem && problem->rules.statistics ? problem->rules.statistics : 1,
                         .index = layout->from};
    tc_status status = *layout->k ? tc_read_k_range(&fresh->k, layout->k, error) : TC_OK;
    if (status == TC_OK && fresh->statistics > 1 && (*layout->k || layout->grid))
        status = tc_fail(error, TC_INVALID, TC_NEEDS_ONE_STATISTIC);
    if (status == TC_OK && explain && problem)
        status = tc_problem_draw_tiles(&fresh->tiles, problem, error);
    if (status == TC_OK)
        *writer = fresh;
    else
        tc_writer_free(fresh);
    return status;
}

/* ---- One result ---- */

static void add_outcome(const tc_writer *writer, tc_buffer *cell, const tc_result *result)
{
    if (tc_was_counted(result->status) && result->length)
        tc_add_count(cell, &writer->records, result->values, writer->threads);
    else
        tc_buffer_add_text(cell, tc_was_counted(result->status) ? "none" : "error");
}

static tc_status count_term(void *length, mpz_srcptr term)
{
    (void)term;
    ++*(int64_t *)length;
    return TC_OK;
}

/* The values of k that the row of a counted result has: those of --k, or else those of a b-file. */
static tc_status find_row(tc_k_row *row, tc_writer *writer, const tc_result *result,
                          tc_error *error)
{
    if (result->statistics > 1)
        return tc_fail(error, TC_INVALID, TC_NEEDS_ONE_STATISTIC);
    if (!writer->k.first) {
        *row = (tc_k_row){.step = 1};
        TC_TRY(tc_row_terms(result, count_term, &row->length));
        row->first = result->least[0] + (int64_t)result->length - row->length;
        return TC_OK;
    }
    return tc_k_row_of(row, &writer->k, range_at(writer->layout.rows, writer->results), result,
                       &writer->noted, writer->options, error);
}

/* ---- Records ---- */

static void add_records_header(tc_writer *writer)
{
    const tc_request request = writer->layout.request;
    const char *names[3 + TC_MAX_STATISTICS];
    size_t columns = 0;
    if (tc_request_has_columns(request))
        names[columns++] = "m";
    names[columns++] = tc_request_has_columns(request) || request == TC_SEQUENCE ? "n" : "board";
    for (size_t i = 0; writer->layout.split && i < writer->statistics; i++)
        names[columns++] = tc_statistic_name(i, writer->statistics);
    names[columns++] = "count";
    tc_records_header(&writer->records, names, columns, 'r');
}

static void add_key(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_records *records = &writer->records;
    if (tc_request_has_columns(layout->request)) {
        uint64_t m, n;
        tc_layout_place(layout, writer->results, &m, &n);
        tc_records_index(records, "m", m);
        tc_records_index(records, "n", n);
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
    if (!tc_was_counted(result->status)) {
        tc_records_text(records, "count", "error");
        if (records->format == TC_FORMAT_JSON)
            tc_records_text(records, "message", result->message);
    } else if (result->length == 0) {
        tc_records_text(records, "count", "none");
    } else if (result->length == 1) {
        tc_records_integer(records, "count", result->values, writer->threads);
    } else {
        tc_records_integers(records, "counts", result->values, result->length, writer->threads);
    }
}

/* One cell, such as "0,2:5 1,0:3", for counts whose positions do not tell their statistics. */
static void add_sparse_counts(tc_writer *writer, const tc_result *result)
{
    tc_buffer text = {0};
    for (size_t k = 0; k < result->length; k++) {
        int64_t statistics[TC_MAX_STATISTICS];
        const size_t count =
            mpz_sgn(result->values + k) ? tc_result_statistics(result, k, statistics) : 0;
        for (size_t i = 0; i < count; i++)
            tc_buffer_format(&text, "%s%" PRId64 "%s",
                             i             ? ","
                             : text.length ? " "
                                           : "",
                             statistics[i], i + 1 < count ? "" : ":");
        if (count)
            tc_add_count(&text, &writer->records, result->values + k, writer->threads);
    }
    tc_records_text(&writer->records, "counts", text.text && !text.failed ? text.text : "0");
    writer->records.buffer.failed |= text.failed;
    tc_buffer_clear(&text);
}

static void add_split_record(tc_writer *writer, const tc_result *result, const int64_t *statistics,
                             size_t count, mpz_srcptr value)
{
    add_key(writer, result);
    for (size_t i = 0; i < count; i++) {
        tc_records_cell(&writer->records, tc_statistic_name(i, count));
        tc_buffer_format(&writer->records.buffer, "%" PRId64, statistics[i]);
    }
    tc_records_integer(&writer->records, "count", value, writer->threads);
    tc_records_end(&writer->records);
}

static void add_records(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_records *records = &writer->records;
    int64_t statistics[TC_MAX_STATISTICS];
    const bool by_position = result->statistics <= 1 && result->least[0] == 0;
    const bool line_a_job = layout->request == TC_BATCH && layout->format == TC_FORMAT_PLAIN;
    const bool split = layout->split && !line_a_job;
    if (!split || !tc_was_counted(result->status)) {
        add_key(writer, result);
        for (size_t i = 0; split && i < writer->statistics; i++)
            tc_records_text(records, tc_statistic_name(i, writer->statistics), "error");
        if (by_position)
            add_count(writer, result);
        else
            add_sparse_counts(writer, result);
        tc_records_end(records);
        return;
    }
    for (size_t k = 0; k < result->length; k++)
        if (mpz_sgn(result->values + k) || (layout->request == TC_SEQUENCE && by_position))
            add_split_record(writer, result, statistics,
                             tc_result_statistics(result, k, statistics), result->values + k);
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

static tc_status add_term(void *context, mpz_srcptr term)
{
    tc_writer *writer = context;
    const size_t start = begin_term(writer);
    tc_add_count(&writer->records.buffer, &writer->records, term, writer->threads);
    end_term(writer, start);
    return TC_OK;
}

static void add_terms(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    if (layout->request == TC_SEQUENCE && !layout->split)
        writer->index = range_at(layout->rows, writer->results);
    writer->broken |= !tc_was_counted(result->status) && layout->request == TC_TRIANGLE;
    if (writer->broken)
        return;
    if (!tc_was_counted(result->status) || !result->length) {
        const size_t start = begin_term(writer);
        add_outcome(writer, &writer->records.buffer, result);
        end_term(writer, start);
        return;
    }
    (void)tc_row_terms(result, add_term, writer);
}

/* ---- Grids ---- */

/* A plain grid waits for the widths of its columns, and the others are written as they come. */
static tc_buffer *next_cell(tc_writer *writer)
{
    if (writer->layout.format == TC_FORMAT_PLAIN)
        return tc_grid_add(&writer->aligned);
    tc_records_cell(&writer->records, "");
    return &writer->records.buffer;
}

static void begin_grid(tc_writer *writer, const char *corner, size_t columns)
{
    writer->aligned.columns = columns + 1;
    tc_records_begin_header(&writer->records, columns + 1, 'r');
    tc_add_as_text(next_cell(writer), writer->layout.format, corner);
}

static void end_grid_row(tc_writer *writer, bool is_header)
{
    if (writer->records.cells && is_header)
        tc_records_end_header(&writer->records, 'r');
    else if (writer->records.cells)
        tc_records_end(&writer->records);
}

static void add_to_table(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    const uint64_t columns = tc_range_steps(layout->cols) + 1;
    const uint64_t row = tc_layout_row_of(layout, writer->results);
    uint64_t place = writer->results - tc_layout_row_start(layout, row);
    if (writer->results == 0) {
        begin_grid(writer, "m\\n", columns);
        for (uint64_t column = 0; column < columns; column++)
            tc_buffer_format(next_cell(writer), "%" PRIu64, range_at(layout->cols, column));
        end_grid_row(writer, true);
    }
    if (place == 0)
        tc_buffer_format(next_cell(writer), "%" PRIu64, range_at(layout->rows, row));
    add_outcome(writer, next_cell(writer), result);
    if (writer->results + 1 < tc_layout_row_start(layout, row + 1))
        return;
    while (++place < columns)
        next_cell(writer);
    end_grid_row(writer, false);
}

/* The columns of a split grid hold every row, and keep the rows' step if they all share it. */
static tc_k_row span_of_rows(const tc_k_row *rows, size_t count)
{
    int64_t first = INT64_MAX, last = INT64_MIN, step = 0;
    for (const tc_k_row *row = rows; row != TC_END(rows, count); row++) {
        if (!row->length)
            continue;
        const int64_t end = row->first + (row->length - 1) * row->step;
        step = !step ? row->step : (row->first - first) % step ? 1 : step;
        first = row->first < first ? row->first : first;
        last = end > last ? end : last;
    }
    return step ? (tc_k_row){first, step, (last - first) / step + 1} : (tc_k_row){0};
}

static tc_status write_split_grid(tc_writer *writer, tc_error *error)
{
    const tc_k_row all = span_of_rows(writer->rows, writer->results);
    if (all.length > TC_MAX_GRID_COLUMNS)
        return tc_fail(error, TC_LIMIT, "a grid has at most 2^20 columns");
    begin_grid(writer, "n\\k", (size_t)all.length);
    for (int64_t column = 0; column < all.length; column++)
        tc_buffer_format(next_cell(writer), "%" PRId64, all.first + column * all.step);
    end_grid_row(writer, true);
    for (size_t i = 0, taken = 0; i < writer->results; i++) {
        const tc_k_row *row = &writer->rows[i];
        tc_buffer_format(next_cell(writer), "%" PRIu64, range_at(writer->layout.rows, i));
        for (int64_t column = 0; column < all.length; column++) {
            const int64_t offset = all.first + column * all.step - row->first;
            tc_buffer *cell = next_cell(writer);
            if (row->length && offset >= 0 && offset % row->step == 0 &&
                offset / row->step < row->length)
                tc_buffer_add_text(cell, tc_grid_cell(&writer->kept, taken++, 0));
        }
        end_grid_row(writer, false);
    }
    return TC_OK;
}

/* A row of a sequence under --k or --grid. That of a job that failed is empty. */
static tc_status add_row(tc_writer *writer, const tc_result *result, tc_error *error)
{
    tc_k_row row = {0};
    if (tc_was_counted(result->status))
        TC_TRY(find_row(&row, writer, result, error));
    if (writer->shape == SPLIT_GRID) {
        tc_k_row *rows =
            tc_grow(writer->rows, &writer->row_capacity, writer->results + 1, sizeof row);
        if (!rows)
            return tc_out_of_memory(error);
        writer->rows = rows;
        rows[writer->results] = row;
    }
    for (int64_t i = 0; i < row.length; i++) {
        const int64_t k = row.first + i * row.step;
        mpz_srcptr count = tc_count_at_k(result, k);
        if (writer->shape == SPLIT_GRID)
            tc_add_count(tc_grid_add(&writer->kept), &writer->records, count, writer->threads);
        else if (writer->shape == TERMS)
            add_term(writer, count);
        else
            add_split_record(writer, result, &k, 1, count);
    }
    return TC_OK;
}

/* Writes what is held, unless it ends in the middle of a line. */
static tc_status flush_lines(tc_writer *writer, tc_error *error)
{
    tc_buffer *buffer = &writer->records.buffer;
    if (buffer->failed || writer->kept.text.failed)
        return tc_out_of_memory(error);
    if (writer->records.cells)
        return TC_OK;
    return tc_buffer_flush(buffer, writer->write, writer->context, error);
}

/* Stops before a failed cell, so that what is written is a true start of the sequence. */
static tc_status write_antidiagonals(tc_writer *writer, tc_error *error)
{
    tc_grid *grid = &writer->kept;
    grid->columns = tc_range_steps(writer->layout.cols) + 1;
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
    if (writer->results == 0 && result->statistics)
        writer->statistics = result->statistics;
    if (writer->results == 0 && writer->shape == RECORDS)
        add_records_header(writer);
    if (writer->shape == SPLIT_GRID || (writer->k.first && tc_was_counted(result->status)))
        TC_TRY(add_row(writer, result, error));
    else if (writer->shape == RECORDS)
        add_records(writer, result);
    else if (writer->shape == TERMS)
        add_terms(writer, result);
    else if (writer->shape == ANTIDIAGONALS)
        add_outcome(writer, tc_grid_add(&writer->kept), result);
    else if (writer->shape == GRID)
        add_to_table(writer, result);
    else
        tc_cost_report_add(&writer->costs, result);
    writer->results++;
    return flush_lines(writer, error);
}

tc_status tc_writer_finish(tc_writer *writer, tc_error *error)
{
    tc_records *records = &writer->records;
    if (writer->shape == SPLIT_GRID && writer->results && !writer->kept.text.failed)
        TC_TRY(write_split_grid(writer, error));
    if (writer->aligned.columns && writer->layout.format == TC_FORMAT_PLAIN)
        return tc_grid_write(&writer->aligned, 'r', writer->write, writer->context, error);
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
    tc_grid_clear(&writer->kept);
    tc_grid_clear(&writer->aligned);
    tc_k_range_clear(&writer->k);
    tc_free(writer->rows);
    tc_cost_report_clear(&writer->costs);
    tc_free(writer->tiles);
    tc_free(writer);
}
