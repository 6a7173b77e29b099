/* A matrix of weights, perhaps with titles above it and labels down its side. Its rows and columns
 * are the same vertices, or in a biadjacency matrix those of the two sides. */
#include "text/read/graphs/graphs.h"

typedef struct matrix {
    const tc_graph_table *table;
    size_t rows, columns;
    bool titled, labelled;
    bool packed; /* a row is one word of digits */
} matrix;

/* Whether the first row from a column on, or the first column from row 1 on, is rising numbers. */
static bool rises(const tc_graph_table *table, bool down, size_t from)
{
    int64_t last = INT64_MIN, next;
    for (size_t i = from; i < (down ? table->count : table->rows->width); i++, last = next)
        if (!tc_read_whole(&next, tc_graph_field(table, down ? i : 0, down ? 0 : i)) ||
            next <= last)
            return false;
    return true;
}

/* Titles and labels are words, or stand beside an empty corner. A square matrix has them too if it
 * has a row or a column to spare. */
static matrix lay_out(const tc_graph_table *table, bool square)
{
    const size_t count = table->count, width = table->rows->width;
    const char *corner = tc_graph_field(table, 0, 0);
    matrix m = {table, count, strlen(corner), .packed = count > 1};
    for (size_t row = 0; row < count && m.packed; row++) {
        const char *word = tc_graph_field(table, row, 0);
        m.packed = table->rows[row].width == 1 && !word[strspn(word, TC_DIGITS)];
    }
    if (m.packed)
        return m;
    if (count > 1) {
        const bool has_corner =
            (!square || width == count) &&
            (*corner ? tc_is_word(corner) && (square || (width > 1 && rises(table, false, 1)))
                     : !square || *tc_graph_field(table, 1, 1));
        m.titled = tc_is_word(tc_graph_field(table, 0, width - 1)) ||
                   (has_corner && (square || width > 2)) ||
                   (square && width + 1 == count && rises(table, false, 0));
        m.labelled = tc_is_word(tc_graph_field(table, count - 1, 0)) ||
                     (m.titled && (square ? width == count : has_corner)) ||
                     (m.titled && table->rows[1].width == width + 1);
    }
    m.rows -= m.titled;
    m.columns = square ? m.rows
                       : (m.titled && table->rows[1].width > width ? width + m.labelled : width) -
                             m.labelled;
    return m;
}

static const char *entry_at(char digit[static 2], const matrix *m, size_t i, size_t j)
{
    const char *field = tc_graph_field(m->table, m->titled + i, m->packed ? 0 : m->labelled + j);
    digit[0] = field[m->packed ? j : 0];
    digit[1] = '\0';
    return m->packed ? digit : field;
}

/* An empty entry is 0 wherever that cannot hide a vertex: on the diagonal, or within a frame of
 * titles and labels. */
static tc_status check_shape(tc_graph_draft *draft, const matrix *m, bool square)
{
    const tc_graph_table *table = m->table;
    const size_t width = table->rows->width;
    char digit[2];
    if (m->titled && width != m->columns && width != m->columns + m->labelled)
        return tc_draft_refuse(draft, 0, "the matrix has %zu columns, and %zu titles", m->columns,
                               width - (m->labelled && width > m->columns));
    for (size_t i = 0; i < m->rows; i++) {
        const size_t row = m->titled + i, entries = m->packed
                                                        ? strlen(tc_graph_field(table, row, 0))
                                                        : table->rows[row].width - m->labelled;
        const bool framed = m->titled && m->labelled,
                   open = !*entry_at(digit, m, 0, 0) && (framed || !table->had_empty_rows);
        const size_t least = framed && (open || !square)          ? 0
                             : open && square && i + 1 == m->rows ? m->columns - 1
                                                                  : m->columns;
        if (entries > m->columns || entries < least)
            return tc_draft_refuse(draft, row,
                                   "the matrix has %zu %s, and this row has %zu entries",
                                   m->columns, square ? "rows" : "columns", entries);
        for (size_t j = 0; j < entries; j++) {
            const char *entry = entry_at(digit, m, i, j);
            if (!*entry && !framed && !(square && open && i == j))
                return tc_draft_refuse(draft, row, "entry %zu is empty; write 0", j + 1);
            if (tc_is_word(entry))
                return tc_draft_refuse(draft, row, "%s is not a whole number",
                                       tc_span_quote(tc_span_of(entry)).text);
        }
    }
    return TC_OK;
}

/* Workers down the side and jobs along the top are not the same vertices. pandas and R number the
 * rows of any table, and R prints such a number as [1,]. */
static tc_status check_titles(tc_graph_draft *draft, const matrix *m, bool loopless)
{
    const tc_graph_table *table = m->table;
    const size_t first = table->rows->width - m->rows;
    if (!m->titled && m->rows > 2 && !*tc_graph_field(table, 0, 0) && rises(table, false, 1))
        return tc_draft_refuse(draft, 0,
                               "this line could be titles or weights; write 0 on the diagonal");
    for (size_t i = 0; i < m->rows && m->titled; i++) {
        const char *title = tc_graph_field(table, 0, first + i),
                   *label = tc_graph_field(table, i + 1, 0);
        /* One bad entry in a corner makes a first row look like titles, but those do not repeat. */
        if (!tc_is_word(title) && !rises(table, false, i ? table->rows->width : first))
            return tc_draft_refuse(draft, 0,
                                   "this line is neither whole numbers nor different titles");
        if (m->labelled && strcmp(label, title) != 0 &&
            !(loopless && tc_is_word(title) && (*label == '[' || tc_is_whole(label))))
            return tc_draft_refuse(draft, i + 1,
                                   "row %s is column %s; list the same vertices in one order, or "
                                   "give --graph-format biadjacency if they are two sides",
                                   tc_span_quote(tc_span_of(label)).text,
                                   tc_span_quote(tc_span_of(title)).text);
    }
    return TC_OK;
}

/* Column j is the vertex `offset` + j. */
static tc_status add_entries(tc_graph_draft *draft, const matrix *m, size_t offset)
{
    char digit[2];
    for (size_t i = 0; i < m->rows; i++)
        for (size_t j = 0; j < (m->packed ? m->columns : m->table->rows[m->titled + i].width);
             j++) {
            const char *entry = entry_at(digit, m, i, j);
            int64_t weight;
            if (*entry && !(tc_read_whole(&weight, entry) && !weight))
                TC_TRY(tc_draft_add_arc(draft, m->titled + i, (uint32_t)i, (uint32_t)(offset + j),
                                        entry));
        }
    return TC_OK;
}

tc_status tc_read_matrix(tc_graph_draft *draft)
{
    const matrix m = lay_out(draft->table, true);
    draft->fits = m.packed && strlen(tc_graph_field(m.table, 0, 0)) > 1;
    TC_TRY(check_shape(draft, &m, true));
    bool loopless = true, binary = true;
    char digit[2];
    for (size_t i = 0; i < m.rows; i++) {
        loopless &= !strpbrk(entry_at(digit, &m, i, i), "123456789");
        for (size_t j = 0; j < m.rows && j < m.table->rows[i].width && binary; j++)
            binary = !strpbrk(entry_at(digit, &m, i, j), "23456789");
    }
    /* Unless it is announced, "a 1" under titles is an edge, "a b c" over "b" a list, and a few
     * numbers with a diagonal are edges under a header. */
    if (m.titled && !m.table->format &&
        (m.rows == 1 || m.table->field_count < 2 * m.rows + 2 ||
         (m.rows < 4 && !m.labelled && !loopless)))
        return tc_draft_refuse(draft, 0, "this is no matrix");
    draft->fits = loopless || binary;
    draft->graph = (tc_graph){.vertices = m.rows, .first_number = 1};
    TC_TRY(check_titles(draft, &m, loopless));
    TC_TRY(add_entries(draft, &m, 0));
    if (!loopless)
        tc_note_line(&draft->notes, m.table->name, m.table->rows->line,
                     "the diagonal is ignored; for the permanent, give --graph-format biadjacency");
    const tc_status status = tc_draft_finish(draft, TC_ALWAYS_BOTH);
    return status != TC_INVALID ? status
                                : tc_fail(&draft->error, status,
                                          "%s; for the permanent, give --graph-format biadjacency",
                                          draft->error.message);
}

tc_status tc_name_sides(tc_graph_draft *draft, size_t rows, size_t columns)
{
    for (size_t v = 0; v < rows + columns; v++) {
        char name[24];
        tc_format_text(name, sizeof name, "%c%zu", v < rows ? 'r' : 'c',
                       v < rows ? v + 1 : v + 1 - rows);
        TC_TRY(tc_draft_vertex(draft, &(uint32_t){0}, tc_span_of(name)));
    }
    if (rows != columns)
        tc_note_line(&draft->notes, draft->table->name, draft->table->rows->line,
                     "the matrix has %zu rows and %zu columns, so no matching is perfect", rows,
                     columns);
    return TC_OK;
}

tc_status tc_read_biadjacency(tc_graph_draft *draft)
{
    const matrix m = lay_out(draft->table, false);
    TC_TRY(check_shape(draft, &m, false));
    const bool extra_row = !m.titled && m.rows == m.columns + 1 && rises(m.table, false, 0),
               extra_column =
                   !m.labelled && m.columns == m.rows + 1 && rises(m.table, true, m.titled);
    if (!m.packed && m.rows + m.columns > 3 && (extra_row || extra_column) &&
        (m.titled || m.rows + m.columns > 5))
        return tc_draft_refuse(draft, 0,
                               "the first %s could be labels or weights; give the matrix titles "
                               "and labels, with an empty corner",
                               extra_row ? "row" : "column");
    TC_TRY(tc_name_sides(draft, m.rows, m.columns));
    TC_TRY(add_entries(draft, &m, m.rows));
    return tc_draft_finish(draft, TC_ONE_OR_BOTH);
}
