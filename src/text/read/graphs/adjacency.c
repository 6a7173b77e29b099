/* Lists of neighbours: a vertex and its neighbours a line. */
#include "text/read/graphs/graphs.h"

/* Makes the vertex of each row the one of that number. */
static tc_status enter_heads(tc_graph_draft *draft)
{
    for (size_t row = 0; row < draft->count; row++) {
        const tc_span name = tc_span_of(tc_graph_field(draft, row, 0));
        uint32_t vertex;
        if (!tc_span_length(name))
            return tc_draft_refuse(draft, row, "field 1 is empty, and must name a vertex");
        if (name.start[-1] != '"' && (name.end[-1] == ':' || *tc_graph_field(draft, row, 1) == ':'))
            return tc_draft_refuse(draft, row, "this line has a colon, and the first has none");
        TC_TRY(tc_draft_vertex(draft, &vertex, name));
        if (vertex != row)
            return tc_draft_refuse(draft, row, "%s has a list of neighbours already",
                                   tc_span_quote(name).text);
    }
    return TC_OK;
}

/* Lists that nothing announces must be as programs write them: each vertex has a row, none is its
 * own neighbour, and an edge that is given once is in the earlier row. But rows of two or three
 * names, of which some third has a row, may be lists even so, and must not pass as weighted edges.
 */
tc_status tc_read_adjacency(tc_graph_draft *draft)
{
    const bool has_loops = draft->file->format || draft->order_line;
    const bool announced = draft->file->format || draft->has_colons;
    size_t of_width[5] = {0}; /* rows; the last is of any more */
    bool backward = false, third_has_row = false;
    TC_TRY(enter_heads(draft));
    for (size_t row = 0; row < draft->count; row++) {
        const char *head = tc_graph_field(draft, row, 0);
        of_width[draft->rows[row].width < 4 ? draft->rows[row].width : 4]++;
        for (size_t column = 1; column < draft->rows[row].width; column++) {
            const char *name = tc_graph_field(draft, row, column);
            uint32_t vertex;
            TC_TRY(tc_draft_vertex(draft, &vertex, tc_span_of(name)));
            if (*name == '{')
                return tc_draft_refuse(draft, row, TC_MULTILINE);
            if (!*name || (vertex == row && !has_loops))
                return tc_draft_refuse(draft, row, "%s is not another vertex", tc_quote(name).text);
            if (vertex >= draft->count && tc_is_digit(*head) && head[-1] != '"' &&
                strchr(head, ' '))
                return tc_draft_refuse(draft, row,
                                       "%s could be one name or several fields; give each vertex "
                                       "a line, with one kind of separator",
                                       tc_quote(head).text);
            TC_TRY(tc_draft_add_arc(draft, row, (uint32_t)row, vertex, ""));
            backward |= vertex < row;
            third_has_row |= column == 2 && vertex < draft->count;
        }
    }
    const bool like_edges = third_has_row && of_width[2] && !of_width[1] && !of_width[4];
    if (of_width[1] == draft->count && !draft->has_colons && !draft->file->from_networkx)
        return tc_draft_refuse(draft, 0, "no vertex has a neighbour; write each list as 1: 2 4");
    if (!announced &&
        (of_width[2] == draft->count || (draft->graph.vertices > draft->count && !like_edges)))
        return tc_draft_refuse(draft, 0, "these are not lists of neighbours");
    return tc_draft_finish(draft, !announced && backward ? TC_ALWAYS_BOTH : TC_ONE_OR_BOTH);
}
