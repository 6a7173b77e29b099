/* Prints the results of a count, sequence, table or batch in the layout asked for. */
#include "problem/problem.h"
#include "request/request.h"
#include "text/read/settings.h"
#include "text/write/records.h"

#define OEIS_MAX_DIGITS 1000

typedef enum shape {
    RECORDS,       /* a row a count, named by its board, n, or m and n */
    TERMS,         /* counts in order, numbered or joined, as OEIS takes them */
    ANTIDIAGONALS, /* a table, read as terms */
    GRID,          /* a table, a row to a line */
    SPLIT_GRID,    /* a triangle made with --by, kept until its columns are known */
    COSTS
} shape;

/* A row of a table or triangle whose counts wait. */
typedef struct kept_row {
    size_t next; /* where the first that is not printed starts */
    tc_k_row k;
} kept_row;

struct tc_writer {
    tc_layout layout;
    const tc_options *options;
    shape shape;
    tc_records records;
    tc_k_range k;
    tc_buffer kept; /* the counts that wait, each with a NUL after it */
    kept_row *rows;
    size_t row_capacity, columns; /* of a grid, with that of its labels */
    tc_cost_report costs;
    char *tiles;
    size_t statistics; /* of a split */
    uint64_t results;  /* taken so far */
    uint64_t index;    /* of the next term */
    bool broken;       /* the terms have stopped before a failed one, so they are a true start */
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
    const size_t statistics = problem && problem->rules.statistics ? problem->rules.statistics : 1;
    TC_TRY(tc_layout_check(layout, explain, error));
    if (statistics > 1 && (*layout->k || layout->grid))
        return tc_fail(error, TC_INVALID, TC_NEEDS_ONE_STATISTIC);
    tc_writer *fresh = tc_alloc(1, sizeof *fresh);
    if (!fresh)
        return tc_out_of_memory(error);
    *fresh = (tc_writer){*layout,
                         options,
                         explain ? COSTS : shape_of(layout),
                         .records = {layout->format, write, context, NULL, false,
                                     layout->significant, tc_options_threads(options)},
                         .statistics = statistics,
                         .index = layout->from};
    tc_status status = *layout->k ? tc_read_k_range(&fresh->k, layout->k, error) : TC_OK;
    if (status == TC_OK && explain && problem)
        status = tc_problem_draw_tiles(&fresh->tiles, problem, error);
    if (status == TC_OK)
        *writer = fresh;
    else
        tc_writer_free(fresh);
    return status;
}

static void add_outcome(tc_buffer *cell, const tc_writer *writer, const tc_result *result)
{
    if (tc_was_counted(result->status) && result->length)
        tc_add_count(cell, &writer->records, result->values);
    else
        tc_buffer_add_text(cell, tc_was_counted(result->status) ? "none" : "error");
}

/* ---- Records ---- */

static void add_records_header(tc_writer *writer)
{
    static const char *const keys[] = {[TC_COUNT] = "board",
                                       [TC_SEQUENCE] = "n",
                                       [TC_TABLE] = "m n",
                                       [TC_BATCH] = "board",
                                       [TC_TRIANGLE] = "m n"};
    static const char *const statistics[] = {"", "k", "k1 k2", "k1 k2 k3", "k1 k2 k3 k4"};
    char names[32];
    tc_format_text(names, sizeof names, "%s %s count", keys[writer->layout.request],
                   statistics[writer->layout.split ? writer->statistics : 0]);
    tc_records_header(&writer->records, names, 'r');
}

static void add_key(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    if (tc_request_has_columns(layout->request)) {
        uint64_t m, n;
        tc_layout_place(layout, writer->results, &m, &n);
        tc_records_index(&writer->records, "m", m);
        tc_records_index(&writer->records, "n", n);
    } else if (layout->request == TC_SEQUENCE) {
        tc_records_index(&writer->records, "n", range_at(layout->rows, writer->results));
    } else if (layout->format != TC_FORMAT_PLAIN) {
        tc_records_text(&writer->records, "board", result->label);
    }
}

/* One cell, such as "0,2:5 1,0:3", for counts whose positions do not tell their statistics. */
static void add_sparse_counts(tc_records *records, const tc_result *result)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer text = {0};
    for (size_t position = 0; position < result->length; position++) {
        int64_t k[TC_MAX_STATISTICS];
        if (!mpz_sgn(result->values + position))
            continue;
        tc_buffer_add(&text, " ", text.length > 0);
        for (size_t i = 0, count = tc_result_statistics(result, position, k); i < count; i++)
            tc_buffer_format(&text, "%" PRId64 "%c", k[i], i + 1 < count ? ',' : ':');
        tc_add_count(&text, records, result->values + position);
    }
    tc_records_text(records, "counts", text.text ? text.text : "0");
    records->buffer.failed |= text.failed;
}

static void add_split_record(tc_writer *writer, const tc_result *result, const int64_t *k,
                             size_t count, mpz_srcptr value)
{
    add_key(writer, result);
    for (size_t i = 0; i < count; i++)
        tc_records_signed(&writer->records, tc_statistic_name(i, count), k[i]);
    tc_records_integer(&writer->records, "count", value);
    tc_records_end(&writer->records);
}

/* A split result has a record for each count, but in a plain batch, which keeps to a line a job. */
static void add_records(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_records *records = &writer->records;
    const bool counted = tc_was_counted(result->status);
    const bool by_position = result->statistics <= 1 && result->least[0] == 0;
    const bool split =
        layout->split && !(layout->request == TC_BATCH && layout->format == TC_FORMAT_PLAIN);
    if (split && counted) {
        int64_t k[TC_MAX_STATISTICS];
        for (size_t i = 0; i < result->length; i++)
            if (mpz_sgn(result->values + i) || (layout->request == TC_SEQUENCE && by_position))
                add_split_record(writer, result, k, tc_result_statistics(result, i, k),
                                 result->values + i);
        return;
    }
    add_key(writer, result);
    for (size_t i = 0; split && i < writer->statistics; i++)
        tc_records_text(records, tc_statistic_name(i, writer->statistics), "error");
    if (counted && !by_position)
        add_sparse_counts(records, result);
    else if (!counted || !result->length)
        tc_records_text(records, "count", counted ? "none" : "error");
    else if (result->length == 1)
        tc_records_integer(records, "count", result->values);
    else
        tc_records_integers(records, "counts", result->values, result->length);
    if (!counted && records->format == TC_FORMAT_JSON)
        tc_records_text(records, "message", result->message);
    tc_records_end(records);
}

/* ---- Terms ---- */

/* A term is a count, or without one some text. */
static void add_term(tc_writer *writer, mpz_srcptr count, const char *text)
{
    const bool numbered = writer->layout.format != TC_FORMAT_OEIS;
    if (numbered)
        tc_records_index(&writer->records, "", writer->index);
    tc_buffer *cell = tc_records_cell(&writer->records, "");
    const size_t start = cell->length;
    if (count)
        tc_add_count(cell, &writer->records, count);
    else
        tc_buffer_add_text(cell, text);
    if (cell->length - start > OEIS_MAX_DIGITS && !writer->warned) {
        tc_note(writer->options,
                "warning: a(%" PRIu64 ") has %zu digits, and OEIS takes terms of up to %d",
                writer->index, cell->length - start, OEIS_MAX_DIGITS);
        writer->warned = true;
    }
    if (numbered)
        tc_records_end(&writer->records);
    writer->index++;
}

static tc_status take_term(void *writer, mpz_srcptr term)
{
    add_term(writer, term, NULL);
    return TC_OK;
}

static void add_terms(tc_writer *writer, const tc_result *result)
{
    const bool counted = tc_was_counted(result->status);
    if (writer->layout.request == TC_SEQUENCE && !writer->layout.split)
        writer->index = range_at(writer->layout.rows, writer->results);
    writer->broken |= !counted && writer->layout.request == TC_TRIANGLE;
    if (!writer->broken && counted && result->length)
        (void)tc_row_terms(result, take_term, writer);
    else if (!writer->broken)
        add_term(writer, NULL, counted ? "none" : "error");
}

static bool keep_row(tc_writer *writer, uint64_t row, tc_k_row k)
{
    writer->kept.failed |= !TC_RESERVE(writer->rows, writer->row_capacity, row + 1);
    if (!writer->kept.failed)
        writer->rows[row] = (kept_row){writer->kept.length, k};
    return !writer->kept.failed;
}

static const char *take_kept(tc_writer *writer, uint64_t row)
{
    const char *count = writer->kept.text + writer->rows[row].next;
    writer->rows[row].next += strlen(count) + 1;
    return count;
}

/* The first entry of a row completes an antidiagonal, to which each row gives its next count. */
static void add_to_antidiagonals(tc_writer *writer, const tc_result *result)
{
    const uint64_t columns = tc_range_steps(writer->layout.cols) + 1,
                   row = writer->results / columns;
    const bool is_first = writer->results % columns == 0;
    if (row >= columns || (is_first && !keep_row(writer, row, (tc_k_row){0})))
        return;
    add_outcome(&writer->kept, writer, result);
    tc_buffer_add(&writer->kept, "", 1);
    for (uint64_t i = 0; is_first && i <= row && !writer->broken && !writer->kept.failed; i++) {
        const char *count = take_kept(writer, i);
        if (!(writer->broken = !strcmp(count, "error")))
            add_term(writer, NULL, count);
    }
}

/* ---- Grids ---- */

/* A plain grid waits for the widths of its columns, and the others are written as they come. */
static void begin_grid(tc_writer *writer, const char *corner, size_t columns)
{
    writer->columns = columns + 1;
    writer->records.aligned = writer->layout.format == TC_FORMAT_PLAIN;
    tc_records_begin_header(&writer->records, writer->columns, 'r');
    tc_records_text(&writer->records, "", corner);
}

static void add_to_table(tc_writer *writer, const tc_result *result)
{
    const tc_layout *layout = &writer->layout;
    tc_records *records = &writer->records;
    const uint64_t row = tc_layout_row_of(layout, writer->results);
    if (writer->results == 0) {
        begin_grid(writer, "m\\n", tc_range_steps(layout->cols) + 1);
        while (records->cells < writer->columns)
            tc_records_index(records, "", range_at(layout->cols, records->cells - 1));
        tc_records_end_header(records, 'r');
    }
    if (!records->cells)
        tc_records_index(records, "", range_at(layout->rows, row));
    add_outcome(tc_records_cell(records, ""), writer, result);
    if (writer->results + 1 < tc_layout_row_start(layout, row + 1))
        return;
    while (records->cells < writer->columns)
        tc_records_cell(records, "");
    tc_records_end(records);
}

/* The columns of a split grid hold every row, and keep the rows' step if they all share it. */
static tc_k_row span_of_rows(const tc_writer *writer)
{
    int64_t first = INT64_MAX, last = INT64_MIN, step = 0;
    for (size_t i = 0; i < writer->results; i++) {
        const tc_k_row row = writer->rows[i].k;
        if (!row.length)
            continue;
        const int64_t end = row.first + (row.length - 1) * row.step;
        step = !step ? row.step : (row.first - first) % step ? 1 : step;
        first = row.first < first ? row.first : first;
        last = end > last ? end : last;
    }
    return step ? (tc_k_row){first, step, (last - first) / step + 1} : (tc_k_row){0};
}

static tc_status write_split_grid(tc_writer *writer)
{
    tc_records *records = &writer->records;
    const tc_k_row all = span_of_rows(writer);
    if (all.length > TC_MAX_GRID_COLUMNS)
        return tc_fail(records->error, TC_LIMIT, "a grid has at most 2^20 columns");
    begin_grid(writer, "n\\k", (size_t)all.length);
    for (int64_t column = 0; column < all.length; column++)
        tc_records_signed(records, "", all.first + column * all.step);
    tc_records_end_header(records, 'r');
    for (size_t i = 0; i < writer->results; i++) {
        const tc_k_row *row = &writer->rows[i].k;
        tc_records_index(records, "", range_at(writer->layout.rows, i));
        for (int64_t column = 0; column < all.length; column++) {
            const bool has = row->length && tc_k_row_has(row, all.first + column * all.step);
            tc_buffer_add_text(tc_records_cell(records, ""), has ? take_kept(writer, i) : "");
        }
        tc_records_end(records);
    }
    return TC_OK;
}

static tc_status count_term(void *length, mpz_srcptr term)
{
    (void)term;
    ++*(int64_t *)length;
    return TC_OK;
}

/* A row of a sequence under --k or --grid. It has the k of --k, or else those of a b-file, and none
 * if its job failed. */
static tc_status add_row(tc_writer *writer, const tc_result *result, tc_error *error)
{
    tc_k_row row = {.step = 1};
    if (result->statistics > 1)
        return tc_fail(error, TC_INVALID, TC_NEEDS_ONE_STATISTIC);
    if (tc_was_counted(result->status) && writer->k.first) {
        TC_TRY(tc_k_row_of(&row, &writer->k, range_at(writer->layout.rows, writer->results), result,
                           &writer->noted, writer->options, error));
    } else if (tc_was_counted(result->status)) {
        TC_TRY(tc_row_terms(result, count_term, &row.length));
        row.first = result->least[0] + (int64_t)result->length - row.length;
    }
    if (writer->shape == SPLIT_GRID)
        keep_row(writer, writer->results, row);
    for (int64_t i = 0, k = row.first; i < row.length; i++, k += row.step) {
        if (writer->shape == SPLIT_GRID) {
            tc_add_count(&writer->kept, &writer->records, tc_count_at_k(result, k));
            tc_buffer_add(&writer->kept, "", 1);
        } else if (writer->shape == TERMS) {
            add_term(writer, tc_count_at_k(result, k), NULL);
        } else {
            add_split_record(writer, result, &k, 1, tc_count_at_k(result, k));
        }
    }
    return TC_OK;
}

/* ---- The writer ---- */

tc_status tc_writer_add(tc_writer *writer, const tc_result *result, tc_error *error)
{
    writer->records.error = error;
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
        add_to_antidiagonals(writer, result);
    else if (writer->shape == GRID)
        add_to_table(writer, result);
    else
        tc_cost_report_add(&writer->costs, result);
    writer->results++;
    return writer->kept.failed ? tc_out_of_memory(error) : tc_records_flush(&writer->records);
}

tc_status tc_writer_finish(tc_writer *writer, tc_error *error)
{
    tc_records *records = &writer->records;
    records->error = error;
    if (writer->kept.failed)
        return tc_out_of_memory(error);
    if (writer->shape == SPLIT_GRID && writer->results)
        TC_TRY(write_split_grid(writer));
    if (records->aligned)
        return tc_records_align(records, writer->columns, 'r');
    if (writer->shape == COSTS)
        tc_cost_report_print(records, &writer->costs, writer->layout.request == TC_COUNT,
                             writer->tiles);
    if (records->cells)
        tc_records_end(records);
    if (writer->shape == RECORDS && writer->results == 0)
        add_records_header(writer);
    if (writer->shape == RECORDS || writer->results)
        tc_records_footer(records);
    return tc_records_flush(records);
}

void tc_writer_free(tc_writer *writer)
{
    if (!writer)
        return;
    tc_records_clear(&writer->records);
    tc_buffer_clear(&writer->kept);
    tc_k_range_clear(&writer->k);
    tc_free(writer->rows);
    tc_free(writer->tiles);
    tc_free(writer);
}
