/* The formats that state their numbers of vertices and edges: DIMACS, pairs and Matrix Market. */
#include "text/read/graphs/graphs.h"

/* Whether a row ends, from a column on, in just so many numbers that are not negative. */
static bool read_sizes(int64_t *sizes, size_t count, const tc_graph_draft *draft, size_t row,
                       size_t column)
{
    bool read = row < draft->count && draft->rows[row].width == column + count;
    for (size_t i = 0; i < count && read; i++)
        read = tc_read_whole(&sizes[i], tc_graph_field(draft, row, column + i)) && sizes[i] >= 0;
    return read;
}

/* Checks what a row claims. */
static tc_status check_sizes(tc_graph_draft *draft, size_t row, int64_t vertices, int64_t edges,
                             size_t found)
{
    if (vertices > TC_MAX_VERTICES) {
        (void)tc_draft_refuse(draft, row, TC_TOO_MANY_VERTICES, (uint64_t)vertices);
        return TC_LIMIT;
    }
    if (edges != (int64_t)found)
        return tc_draft_refuse(
            draft, row, "this line claims %" PRId64 " edges, and the file has %zu", edges, found);
    return TC_OK;
}

/* Reads two fields as the numbers of vertices, of which there are `counts` for each end. */
static tc_status read_ends(tc_graph_draft *draft, uint32_t ends[2], const int64_t counts[2],
                           size_t row, size_t column)
{
    const int64_t first = (int64_t)draft->graph.first_number;
    for (unsigned i = 0; i < 2; i++) {
        const char *field = tc_graph_field(draft, row, column + i);
        int64_t number;
        if (!tc_read_whole(&number, field) || number < first || number - first >= counts[i])
            return tc_draft_refuse(
                draft, row, "the vertices are numbered from %" PRId64 " to %" PRId64 ", not %s",
                first, first + counts[i] - 1, tc_quote(field).text);
        ends[i] = (uint32_t)(number - first);
    }
    return TC_OK;
}

/* From a column on, a row is any number of pairs, or one pair and its weight. */
static tc_status read_edges(tc_graph_draft *draft, size_t row, size_t column, size_t *found)
{
    const int64_t vertices = (int64_t)draft->graph.vertices;
    const bool weighted = draft->rows[row].width == column + 3;
    for (uint32_t ends[2]; column + weighted < draft->rows[row].width; column += 2, ++*found) {
        TC_TRY(read_ends(draft, ends, (int64_t[]){vertices, vertices}, row, column));
        TC_TRY(tc_draft_add_arc(draft, row, ends[0], ends[1],
                                weighted ? tc_graph_field(draft, row, column + 2) : ""));
    }
    return TC_OK;
}

/* The files of the PACE challenges leave out the e. */
tc_status tc_read_dimacs(tc_graph_draft *draft)
{
    int64_t sizes[2];
    size_t found = 0;
    if (!tc_same_word(tc_graph_field(draft, 0, 0), "p") || !read_sizes(sizes, 2, draft, 0, 2) ||
        tc_is_title(tc_graph_field(draft, 0, 1), "cnf wcnf"))
        return tc_draft_refuse(draft, 0, "a DIMACS graph starts with a line such as p edge 4 5");
    draft->graph = (tc_graph){.vertices = (size_t)sizes[0], .first_number = 1};
    for (size_t row = 1; row < draft->count; row++) {
        const char *kind = tc_graph_field(draft, row, 0);
        const size_t width = draft->rows[row].width;
        const bool bare = width == 2 && tc_is_digit(*kind);
        if (bare || (tc_same_word(kind, "e") && width >= 3 && width <= 4))
            TC_TRY(read_edges(draft, row, !bare, &found));
        else if (!tc_same_word(kind, "n"))
            return tc_draft_refuse(draft, row, "an edge is written e 1 2");
    }
    TC_TRY(tc_draft_finish(draft, TC_REPEATS_ADD));
    /* An edge that is listed from both ends may have been counted once. */
    const bool halved = *draft->note.message && 2 * (uint64_t)sizes[1] == found;
    return check_sizes(draft, 0, sizes[0], sizes[1], halved ? found / 2 : found);
}

tc_status tc_read_pairs(tc_graph_draft *draft)
{
    const bool announced = draft->file->format || draft->from_listg;
    int64_t sizes[2], number;
    size_t found = 0;
    if (!read_sizes(sizes, 2, draft, 0, 0) || (!announced && sizes[0] > TC_MAX_VERTICES))
        return tc_draft_refuse(draft, 0, "the numbers of vertices and edges belong here");
    draft->graph.vertices = (size_t)sizes[0];
    /* METIS has the same first line, over a row of neighbours for each vertex. */
    draft->fits = !announced && sizes[0] == (int64_t)draft->count - 1 &&
                  2 * (uint64_t)sizes[1] == draft->field_count - 2;
    for (size_t row = 1; row < draft->count; row++) {
        const size_t width = draft->rows[row].width;
        if (draft->fits && width != 2)
            return tc_draft_refuse(draft, 0,
                                   "this could be the numbers of vertices and edges in METIS's "
                                   "format, which is not read; write each list as 1: 2 4");
        /* The vertices are numbered from 0, unless one has the number of them all. */
        for (size_t column = 0; column < (width == 3 ? 2 : width); column++)
            draft->graph.first_number |=
                tc_read_whole(&number, tc_graph_field(draft, row, column)) && number == sizes[0];
    }
    for (size_t row = 1; row < draft->count; row++)
        TC_TRY(read_edges(draft, row, 0, &found));
    TC_TRY(check_sizes(draft, 0, sizes[0], sizes[1], found));
    return tc_draft_finish(draft, TC_REPEATS_ADD);
}

tc_status tc_read_matrix_market(tc_graph_draft *draft)
{
    const bool two_sides = draft->file->named == TC_BIADJACENCY,
               pattern = tc_same_word(tc_graph_field(draft, 0, 3), "pattern"),
               symmetric = tc_same_word(tc_graph_field(draft, 0, 4), "symmetric");
    int64_t sizes[3], weight;
    if (draft->file->named && draft->file->named != TC_MATRIX && !two_sides)
        return tc_draft_refuse(draft, 0, "this is a Matrix Market file; leave out --graph-format");
    if (!tc_same_word(tc_graph_field(draft, 0, 2), "coordinate") ||
        !(symmetric || tc_same_word(tc_graph_field(draft, 0, 4), "general")))
        return tc_draft_refuse(draft, 0,
                               "of Matrix Market files, only coordinate ones are read, symmetric "
                               "or general; save a sparse matrix, or plain rows of numbers");
    if (!read_sizes(sizes, 3, draft, 1, 0) || (sizes[0] != sizes[1] && (symmetric || !two_sides)))
        return tc_draft_refuse(draft, draft->count > 1,
                               "a square matrix starts with its rows, columns and entries, as in "
                               "4 4 5; any other needs --graph-format biadjacency");
    TC_TRY(check_sizes(draft, 1, sizes[sizes[1] > sizes[0]], sizes[2], draft->count - 2));
    draft->graph = (tc_graph){.vertices = two_sides ? 0 : (size_t)sizes[0], .first_number = 1};
    TC_TRY(two_sides ? tc_name_sides(draft, (size_t)sizes[0], (size_t)sizes[1]) : TC_OK);
    const uint32_t offset = two_sides ? (uint32_t)sizes[0] : 0;
    for (size_t row = 2; row < draft->count; row++) {
        const char *value = tc_graph_field(draft, row, 2);
        uint32_t at[2];
        if (draft->rows[row].width != 3U - pattern)
            return tc_draft_refuse(draft, row, "an entry is a row%s",
                                   pattern ? " and a column" : ", a column and a value");
        TC_TRY(read_ends(draft, at, sizes, row, 0));
        if (tc_read_whole(&weight, value) && !weight)
            continue;
        TC_TRY(tc_draft_add_arc(draft, row, at[0], offset + at[1], value));
        if (two_sides && symmetric && at[0] != at[1])
            TC_TRY(tc_draft_add_arc(draft, row, at[1], offset + at[0], value));
    }
    return tc_draft_finish(draft, symmetric || two_sides ? TC_ONE_OR_BOTH : TC_ALWAYS_BOTH);
}
