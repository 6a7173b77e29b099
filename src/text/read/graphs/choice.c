/* Reads a table in its format. If nothing has told that, each format reads it by its own grammar,
 * and all whose shape it has must find the same graph. */
#include "text/read/graphs/graphs.h"

/* Whether the first row is a lone number, and not a row of a matrix's digits. */
static bool read_order(int64_t *order, const tc_graph_draft *draft)
{
    const char *first = tc_graph_field(draft, 0, 0);
    return draft->count > 1 && draft->rows->width == 1 && *first != '0' && !draft->from_listg &&
           !draft->starts_with_list && tc_read_whole(order, first) && *order > 0 &&
           (!first[1] || draft->rows[1].width > 1 ||
            strlen(first) != strlen(tc_graph_field(draft, 1, 0)));
}

/* Among lists without colons, a lone number is a vertex unless that has a list further on. */
static bool is_lone_vertex(const tc_graph_draft *draft)
{
    for (size_t row = 1; row < draft->count; row++)
        if (!strcmp(tc_graph_field(draft, 0, 0), tc_graph_field(draft, row, 0)))
            return false;
    return !draft->has_colons;
}

/* The number of vertices may come first, and is then checked. */
static tc_status read_as(tc_graph_draft *draft, tc_graph_format format)
{
    static tc_status (*const grammars[])(tc_graph_draft *) = {
        [TC_DIMACS] = tc_read_dimacs, [TC_EDGES] = tc_read_edges,
        [TC_PAIRS] = tc_read_pairs,   [TC_ADJACENCY] = tc_read_adjacency,
        [TC_MATRIX] = tc_read_matrix, [TC_BIADJACENCY] = tc_read_biadjacency};
    const bool has_number = format != TC_DIMACS && read_order(&draft->order, draft);
    const bool is_vertex = has_number && format == TC_ADJACENCY && is_lone_vertex(draft);
    const bool is_order = has_number && !is_vertex;
    draft->order_line = is_order ? draft->rows->line : draft->order_line;
    draft->rows += is_order;
    draft->count -= is_order;
    const tc_status status = grammars[format](draft);
    draft->rows -= is_order;
    TC_TRY(status);
    draft->fits = true;
    if (is_vertex && draft->order == (int64_t)draft->count - 1 && !draft->file->from_networkx)
        return tc_draft_refuse(draft, 0,
                               "this could be the number of vertices, or a vertex; remove the "
                               "number, or move the vertex to the last line");
    const size_t vertices = draft->graph.vertices / (format == TC_BIADJACENCY ? 2 : 1);
    if (draft->order_line && draft->order != (int64_t)vertices)
        return tc_refuse_line(tc_lines_name(draft->file->lines), draft->order_line, &draft->error,
                              "this line reads as %" PRId64 " vertices, and the rest name %zu; "
                              "give any vertex that has no edges a loop",
                              draft->order, vertices);
    return TC_OK;
}

static bool are_equal(const tc_graph *a, const tc_graph *b)
{
    bool equal = a->vertices == b->vertices && a->set_count == b->set_count;
    for (size_t i = 0; equal && i < a->set_count; i++)
        equal = a->sets[i].weight == b->sets[i].weight &&
                !memcmp(a->members + 2 * i, b->members + 2 * i, 2 * sizeof *a->members);
    return equal;
}

static bool is_nearly_square(const tc_graph_draft *draft)
{
    const size_t width = draft->rows[draft->count - 1].width;
    return width > 3 && draft->count > 2 && draft->count <= width + 1 &&
           !tc_is_word(tc_graph_field(draft, draft->count - 1, 1)) &&
           !tc_is_title(tc_graph_field(draft, 0, width - 1), "weight");
}

/* Keeps the first draft that fits. If none does, the error is that of the likeliest format. */
static tc_status choose(tc_graph_draft *chosen)
{
    static const char *const meanings[] = {
        [TC_EDGES] = "edges, if every line is an edge",
        [TC_PAIRS] = "pairs, if the numbers of vertices and edges come first, and then the edges",
        [TC_ADJACENCY] = "adjacency, if each line is a vertex and its neighbours",
        [TC_MATRIX] = "matrix, if it is one"};
    const tc_graph_draft blank = *chosen;
    const tc_graph_format likeliest = is_nearly_square(&blank) ? TC_MATRIX : TC_EDGES;
    tc_graph_format first = TC_GRAPH_ANY;
    tc_status verdict = TC_INVALID;
    for (tc_graph_format format = TC_EDGES; format <= TC_MATRIX; format++) {
        TC_SCOPED(tc_graph_draft_clear) tc_graph_draft draft = blank;
        const tc_status status = read_as(&draft, format);
        if (status == TC_LIMIT)
            return tc_fail(&chosen->error, status, "%s", draft.error.message);
        if (draft.fits && first && status != TC_OK)
            return tc_fail(&chosen->error, status, "%s. Or give --graph-format %s",
                           draft.error.message, meanings[first]);
        if (draft.fits && first && (verdict != TC_OK || !are_equal(&chosen->graph, &draft.graph)))
            return tc_draft_refuse(chosen, 0,
                                   "the file reads two ways; give --graph-format %s; or %s",
                                   meanings[first], meanings[format]);
        if (!first && (draft.fits || format == likeliest)) {
            const tc_graph_draft earlier = *chosen;
            *chosen = draft;
            draft = earlier;
            first = chosen->fits ? format : TC_GRAPH_ANY;
            verdict = status;
        }
    }
    return verdict;
}

tc_status tc_draft_read(tc_graph_draft *draft)
{
    const char *corner = tc_graph_field(draft, 0, 0);
    tc_graph_format format = draft->file->format;
    int64_t first;
    if (tc_same_word(corner, "%%MatrixMarket"))
        return tc_read_matrix_market(draft);
    if (draft->has_colons)
        format = TC_ADJACENCY;
    else if (draft->from_listg && format != TC_BIADJACENCY)
        format = draft->rows->width == 2 && tc_read_whole(&first, corner) && first == draft->order
                     ? TC_PAIRS
                     : TC_MATRIX;
    else if (!format && tc_has_edge_header(draft))
        format = TC_EDGES;
    return format ? read_as(draft, format) : choose(draft);
}
