/* The formats that state their numbers of vertices and edges: DIMACS, pairs and Matrix Market. */
#include <inttypes.h>

#include "text/read/graphs/graphs.h"

/* Whether a row ends, from a column on, in just so many numbers that are not negative. */
static bool read_sizes(int64_t *sizes, size_t count, const tc_graph_table *table, size_t row,
                       size_t column)
{
    bool read = row < table->count && table->rows[row].width == column + count;
    for (size_t i = 0; i < count && read; i++)
        read = tc_read_whole(&sizes[i], tc_graph_field(table, row, column + i)) && sizes[i] >= 0;
    return read;
}

static tc_status check_order(tc_graph_draft *draft, int64_t vertices, size_t row)
{
    if (vertices <= TC_MAX_VERTICES)
        return TC_OK;
    (void)tc_draft_refuse(draft, row,
                          "the graph claims %" PRId64 " vertices, and the limit is 2^24", vertices);
    return TC_LIMIT;
}

/* One of `count` vertices, which are numbered from the graph's first number. */
static tc_status read_end(tc_graph_draft *draft, uint32_t *vertex, int64_t count, size_t row,
                          size_t column)
{
    const int64_t first = (int64_t)draft->graph.first_number;
    const char *field = tc_graph_field(draft->table, row, column);
    int64_t number;
    if (!tc_read_whole(&number, field) || number < first || number - first >= count)
        return tc_draft_refuse(draft, row,
                               "the vertices are numbered from %" PRId64 " to %" PRId64 ", not %s",
                               first, first + count - 1, tc_span_quote(tc_span_of(field)).text);
    *vertex = (uint32_t)(number - first);
    return TC_OK;
}

static tc_status read_edge(tc_graph_draft *draft, size_t row, size_t column, bool weighted)
{
    uint32_t ends[2];
    for (unsigned i = 0; i < 2; i++)
        TC_TRY(read_end(draft, &ends[i], (int64_t)draft->graph.vertices, row, column + i));
    return tc_draft_add_arc(draft, row, ends[0], ends[1],
                            weighted ? tc_graph_field(draft->table, row, column + 2) : "");
}

static tc_status check_edges(tc_graph_draft *draft, int64_t claimed, size_t found, size_t row)
{
    return claimed == (int64_t)found
               ? TC_OK
               : tc_draft_refuse(draft, row,
                                 "this line claims %" PRId64 " edges, and the file has %zu",
                                 claimed, found);
}

/* The files of the PACE challenges leave out the e. */
tc_status tc_read_dimacs(tc_graph_draft *draft)
{
    const tc_graph_table *table = draft->table;
    int64_t sizes[2];
    size_t found = 0;
    if (!tc_same_word(tc_graph_field(table, 0, 0), "p") || !read_sizes(sizes, 2, table, 0, 2) ||
        tc_is_title(tc_graph_field(table, 0, 1), "cnf wcnf"))
        return tc_draft_refuse(draft, 0, "a DIMACS graph starts with a line such as p edge 4 5");
    TC_TRY(check_order(draft, sizes[0], 0));
    draft->graph = (tc_graph){.vertices = (size_t)sizes[0], .first_number = 1};
    for (size_t row = 1; row < table->count; row++) {
        const char *kind = tc_graph_field(table, row, 0);
        const size_t width = table->rows[row].width;
        const bool bare = width == 2 && tc_is_digit(*kind);
        if (tc_same_word(kind, "n"))
            continue;
        if (!bare && (!tc_same_word(kind, "e") || width < 3 || width > 4))
            return tc_draft_refuse(draft, row, "an edge is written e 1 2");
        TC_TRY(read_edge(draft, row, !bare, true));
        found++;
    }
    TC_TRY(tc_draft_finish(draft, TC_REPEATS_ADD));
    /* An edge that is listed from both ends may have been counted once. */
    const bool halved = draft->notes.length && 2 * (uint64_t)sizes[1] == found;
    return halved ? TC_OK : check_edges(draft, sizes[1], found, 0);
}

/* A line is any number of pairs, as listg -e prints them, or one pair and its weight. */
tc_status tc_read_pairs(tc_graph_draft *draft)
{
    const tc_graph_table *table = draft->table;
    const bool announced = table->format || table->from_listg;
    int64_t sizes[2], number;
    size_t found = 0;
    if (!read_sizes(sizes, 2, table, 0, 0) || (!announced && sizes[0] > TC_MAX_VERTICES))
        return tc_draft_refuse(draft, 0, "the numbers of vertices and edges belong here");
    /* METIS has the same first line, over a row of neighbours for each vertex. */
    draft->fits = !announced && sizes[0] == (int64_t)table->count - 1 &&
                  2 * (uint64_t)sizes[1] == table->field_count - 2;
    for (size_t row = 1; row < table->count && draft->fits; row++)
        if (table->rows[row].width != 2)
            return tc_draft_refuse(draft, 0,
                                   "this could be the numbers of vertices and edges in METIS's "
                                   "format, which is not read; write each list as 1: 2 4");
    TC_TRY(check_order(draft, sizes[0], 0));
    draft->graph.vertices = (size_t)sizes[0];
    /* They are numbered from 0, unless one has the number of them all. */
    for (size_t row = 1; row < table->count; row++) {
        const size_t width = table->rows[row].width;
        for (size_t column = 0; column < (width == 3 ? 2 : width); column++)
            draft->graph.first_number |=
                tc_read_whole(&number, tc_graph_field(table, row, column)) && number == sizes[0];
    }
    for (size_t row = 1; row < table->count; row++) {
        const size_t width = table->rows[row].width;
        for (size_t column = 0; column < (width == 3 ? 2 : width); column += 2, found++)
            TC_TRY(read_edge(draft, row, column, width == 3));
    }
    TC_TRY(check_edges(draft, sizes[1], found, 0));
    return tc_draft_finish(draft, TC_REPEATS_ADD);
}

tc_status tc_read_matrix_market(tc_graph_draft *draft)
{
    const tc_graph_table *table = draft->table;
    const bool two_sides = table->named == TC_BIADJACENCY,
               pattern = tc_same_word(tc_graph_field(table, 0, 3), "pattern"),
               symmetric = tc_same_word(tc_graph_field(table, 0, 4), "symmetric");
    int64_t sizes[3], weight;
    if (table->named && table->named != TC_MATRIX && !two_sides)
        return tc_draft_refuse(draft, 0,
                               "this is a Matrix Market file; leave out --graph-format %s",
                               tc_graph_format_name(table->named));
    if (!tc_same_word(tc_graph_field(table, 0, 2), "coordinate") ||
        !(symmetric || tc_same_word(tc_graph_field(table, 0, 4), "general")))
        return tc_draft_refuse(draft, 0,
                               "of Matrix Market files, only coordinate ones are read, symmetric "
                               "or general; save a sparse matrix, or plain rows of numbers");
    if (!read_sizes(sizes, 3, table, 1, 0) || (sizes[0] != sizes[1] && (symmetric || !two_sides)))
        return tc_draft_refuse(draft, table->count > 1,
                               "a square matrix starts with its rows, columns and entries, as in "
                               "4 4 5; any other needs --graph-format biadjacency");
    TC_TRY(check_order(draft, sizes[0] > sizes[1] ? sizes[0] : sizes[1], 1));
    TC_TRY(check_edges(draft, sizes[2], table->count - 2, 1));
    draft->graph = (tc_graph){.vertices = two_sides ? 0 : (size_t)sizes[0], .first_number = 1};
    TC_TRY(two_sides ? tc_name_sides(draft, (size_t)sizes[0], (size_t)sizes[1]) : TC_OK);
    const uint32_t offset = two_sides ? (uint32_t)sizes[0] : 0;
    for (size_t row = 2; row < table->count; row++) {
        const char *value = tc_graph_field(table, row, 2);
        uint32_t i, j;
        if (table->rows[row].width != 3U - pattern)
            return tc_draft_refuse(draft, row, "an entry is a row%s",
                                   pattern ? " and a column" : ", a column and a value");
        TC_TRY(read_end(draft, &i, sizes[0], row, 0));
        TC_TRY(read_end(draft, &j, sizes[1], row, 1));
        if (tc_read_whole(&weight, value) && !weight)
            continue;
        TC_TRY(tc_draft_add_arc(draft, row, i, offset + j, value));
        TC_TRY(two_sides && symmetric && i != j ? tc_draft_add_arc(draft, row, j, offset + i, value)
                                                : TC_OK);
    }
    return tc_draft_finish(draft, symmetric || two_sides ? TC_ONE_OR_BOTH : TC_ALWAYS_BOTH);
}
