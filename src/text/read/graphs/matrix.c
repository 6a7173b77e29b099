/* A matrix of weights, perhaps with titles above it and labels down its side. Its rows and columns
 * are the same vertices, or in a biadjacency matrix those of the two sides. */
#include "text/read/graphs/graphs.h"

typedef struct matrix {
    tc_graph_draft *draft;
    bool square; /* it is no biadjacency matrix */
    size_t rows, columns;
    bool packed; /* a row is one word of digits */
    bool titled, labelled;
} matrix;

/* Whether the first row, or the first column, is rising numbers from some place on. */
static bool rises(const tc_graph_draft *draft, bool down, size_t from)
{
    int64_t last = INT64_MIN, next;
    for (size_t i = from; i < (down ? draft->count : draft->rows->width); i++, last = next)
        if (!tc_read_whole(&next, tc_graph_field(draft, down ? i : 0, down ? 0 : i)) ||
            next <= last)
            return false;
    return true;
}

/* Titles and labels are words, or stand beside a corner that is empty or a word. A square matrix
 * also has titles if it has a row of rising numbers to spare. */
static matrix lay_out(tc_graph_draft *draft, bool square)
{
    const size_t count = draft->count, width = draft->rows->width;
    const char *corner = tc_graph_field(draft, 0, 0);
    matrix m = {draft, square, count, square ? count : strlen(corner), .packed = count > 1};
    for (size_t row = 0; row < count && m.packed; row++) {
        const char *word = tc_graph_field(draft, row, 0);
        m.packed = draft->rows[row].width == 1 && !word[strspn(word, TC_DIGITS)];
    }
    if (m.packed)
        return m;
    /* An empty corner may as well start an empty diagonal. */
    const bool has_corner =
        count > 1 &&
        (square ? width == count &&
                      (*corner ? tc_is_word(corner) : *tc_graph_field(draft, 1, 1) != '\0')
                : !*corner || (tc_is_word(corner) && width > 1 && rises(draft, false, 1)));
    m.titled = count > 1 && (tc_is_word(tc_graph_field(draft, 0, width - 1)) ||
                             (has_corner && (square || width > 2)) ||
                             (square && width + 1 == count && rises(draft, false, 0)));
    const bool lacks_corner = m.titled && draft->rows[1].width == width + 1;
    m.labelled = (count > 1 && tc_is_word(tc_graph_field(draft, count - 1, 0))) || lacks_corner ||
                 (m.titled && (square ? width == count : has_corner));
    m.rows -= m.titled;
    m.columns = square ? m.rows : width + lacks_corner - m.labelled;
    return m;
}

/* The entries of a row, up to the last that is not empty. */
static size_t length_of(const matrix *m, size_t i)
{
    return m->packed ? strlen(tc_graph_field(m->draft, i, 0))
                     : m->draft->rows[m->titled + i].width - m->labelled;
}

static const char *entry_at(const matrix *m, size_t i, size_t j)
{
    static const char digits[][2] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    return m->packed ? digits[tc_graph_field(m->draft, i, 0)[j] - '0']
                     : tc_graph_field(m->draft, m->titled + i, m->labelled + j);
}

/* An empty entry is 0 wherever that cannot hide a vertex: on the diagonal, or within a frame of
 * titles and labels. */
static tc_status check_shape(const matrix *m)
{
    tc_graph_draft *draft = m->draft;
    const size_t width = draft->rows->width;
    const bool framed = m->titled && m->labelled;
    const bool open = m->square && !*entry_at(m, 0, 0) && (framed || !draft->had_empty_rows);
    if (m->titled && width != m->columns && width != m->columns + m->labelled)
        return tc_draft_refuse(draft, 0, "the matrix has %zu columns, and %zu titles", m->columns,
                               width - (m->labelled && width > m->columns));
    for (size_t i = 0; i < m->rows; i++) {
        const size_t row = m->titled + i, entries = length_of(m, i);
        const size_t least =
            framed && (open || !m->square) ? 0 : m->columns - (open && i + 1 == m->rows);
        if (entries > m->columns || entries < least)
            return tc_draft_refuse(draft, row,
                                   "the matrix has %zu %s, and this row has %zu entries",
                                   m->columns, m->square ? "rows" : "columns", entries);
        for (size_t j = 0; j < entries; j++) {
            const char *entry = entry_at(m, i, j);
            if (!*entry && !framed && !(open && i == j))
                return tc_draft_refuse(draft, row, "entry %zu is empty; write 0", j + 1);
            if (tc_is_word(entry))
                return tc_draft_refuse(draft, row, "%s is not a whole number",
                                       tc_quote(entry).text);
        }
    }
    return TC_OK;
}

/* Workers down the side and jobs along the top are not the same vertices. pandas and R number the
 * rows of any table, and R prints such a number as [1,]. */
static tc_status check_titles(const matrix *m, bool loopless)
{
    tc_graph_draft *draft = m->draft;
    const size_t first = draft->rows->width - m->rows;
    if (!m->titled && m->rows > 2 && !*tc_graph_field(draft, 0, 0) && rises(draft, false, 1))
        return tc_draft_refuse(draft, 0,
                               "this line could be titles or weights; write 0 on the diagonal");
    for (size_t i = 0; i < m->rows && m->titled; i++) {
        const char *title = tc_graph_field(draft, 0, first + i),
                   *label = tc_graph_field(draft, i + 1, 0);
        /* One bad entry in a corner makes a first row look like titles, but those do not repeat. */
        if (!i && !tc_is_word(title) && !rises(draft, false, first))
            return tc_draft_refuse(draft, 0,
                                   "this line is neither whole numbers nor different titles");
        if (m->labelled && strcmp(label, title) != 0 &&
            !(loopless && tc_is_word(title) && (*label == '[' || tc_is_whole(label))))
            return tc_draft_refuse(draft, i + 1,
                                   "row %s is column %s; list the same vertices in one order, or "
                                   "give --graph-format biadjacency if they are two sides",
                                   tc_quote(label).text, tc_quote(title).text);
    }
    return TC_OK;
}

static tc_status add_entries(const matrix *m)
{
    for (size_t i = 0; i < m->rows; i++)
        for (size_t j = 0, length = length_of(m, i); j < length; j++) {
            const char *entry = entry_at(m, i, j);
            int64_t weight;
            if (*entry && !(tc_read_whole(&weight, entry) && !weight))
                TC_TRY(tc_draft_add_arc(m->draft, m->titled + i, (uint32_t)i,
                                        (uint32_t)(m->square ? j : m->rows + j), entry));
        }
    return TC_OK;
}

tc_status tc_read_matrix(tc_graph_draft *draft)
{
    static const char advice[] = "for the permanent, give --graph-format biadjacency";
    const matrix m = lay_out(draft, true);
    draft->fits = m.packed && length_of(&m, 0) > 1;
    TC_TRY(check_shape(&m));
    bool loopless = true, binary = true;
    for (size_t i = 0; i < m.rows; i++) {
        loopless &= !strpbrk(entry_at(&m, i, i), "123456789");
        for (size_t j = 0, length = length_of(&m, i); j < length && binary; j++)
            binary = !strpbrk(entry_at(&m, i, j), "23456789");
    }
    /* Unless it is announced, "a 1" under titles is an edge, "a b c" over "b" a list, and a few
     * numbers with a diagonal are edges under a header. */
    if (m.titled && !draft->file->format &&
        (m.rows == 1 || draft->field_count < 2 * m.rows + 2 ||
         (m.rows < 4 && !m.labelled && !loopless)))
        return tc_draft_refuse(draft, 0, "this is no matrix");
    draft->fits = loopless || binary;
    draft->graph = (tc_graph){.vertices = m.rows, .first_number = 1};
    TC_TRY(check_titles(&m, loopless));
    TC_TRY(add_entries(&m));
    if (!loopless)
        tc_set_message(&draft->note, "the diagonal is ignored; %s", advice);
    const tc_status status = tc_draft_finish(draft, TC_ALWAYS_BOTH);
    if (status == TC_INVALID)
        tc_set_message(&draft->error, "%s; %s", draft->error.message, advice);
    return status;
}

tc_status tc_name_sides(tc_graph_draft *draft, size_t rows, size_t columns)
{
    for (size_t v = 0; v < rows + columns; v++) {
        char name[24];
        tc_format_text(name, sizeof name, v < rows ? "r%zu" : "c%zu",
                       v + 1 - (v < rows ? 0 : rows));
        TC_TRY(tc_draft_vertex(draft, &(uint32_t){0}, tc_span_of(name)));
    }
    if (rows != columns)
        tc_set_message(&draft->note,
                       "the matrix has %zu rows and %zu columns, so no matching is perfect", rows,
                       columns);
    return TC_OK;
}

tc_status tc_read_biadjacency(tc_graph_draft *draft)
{
    const matrix m = lay_out(draft, false);
    TC_TRY(check_shape(&m));
    const bool extra_row = !m.titled && m.rows == m.columns + 1 && rises(draft, false, 0);
    const bool extra_column =
        !m.labelled && m.columns == m.rows + 1 && rises(draft, true, m.titled);
    if (!m.packed && (extra_row || extra_column) && m.rows + m.columns > (m.titled ? 3 : 5))
        return tc_draft_refuse(draft, 0,
                               "the first %s could be labels or weights; give the matrix titles "
                               "and labels, with an empty corner",
                               extra_row ? "row" : "column");
    TC_TRY(tc_name_sides(draft, m.rows, m.columns));
    TC_TRY(add_entries(&m));
    return tc_draft_finish(draft, TC_ONE_OR_BOTH);
}
