/* Lists of neighbours: a vertex and its neighbours a line. */
#include "text/read/graphs/graphs.h"

static tc_status enter_heads(tc_graph_draft *draft)
{
    for (size_t row = 0; row < draft->table->count; row++) {
        const tc_span name = tc_span_of(tc_graph_field(draft->table, row, 0));
        uint32_t vertex;
        if (!tc_span_length(name))
            return tc_draft_refuse(draft, row, "field 1 is empty, and must name a vertex");
        if (name.start[-1] != '"' &&
            (name.end[-1] == ':' || *tc_graph_field(draft->table, row, 1) == ':'))
            return tc_draft_refuse(draft, row, "this line has a colon, and the first has none");
        TC_TRY(tc_draft_vertex(draft, &vertex, name));
        if (vertex != row)
            return tc_draft_refuse(draft, row, "%s has a list of neighbours already",
                                   tc_span_quote(name).text);
    }
    return TC_OK;
}

/* Rows of up to two names and a weight are lists too, if some have a third and it is a vertex. */
static bool may_be_weighted_edges(const tc_graph_draft *draft)
{
    const tc_graph_table *table = draft->table;
    size_t triples = 0, known = 0;
    for (size_t row = 0; row < table->count; row++) {
        if (table->rows[row].width > 3 || table->rows[row].width < 2)
            return false;
        triples += table->rows[row].width == 3;
        known += tc_draft_look_up(draft, tc_span_of(tc_graph_field(table, row, 2))) < table->count;
    }
    return known && triples < table->count;
}

/* Lists that nothing announces must be as programs write them: each vertex has a row, none is its
 * own neighbour, and an edge that is given once is in the earlier row. */
tc_status tc_read_adjacency(tc_graph_draft *draft)
{
    const tc_graph_table *table = draft->table;
    const bool has_loops = table->format || table->order_line;
    const bool announced = table->format || table->has_colons;
    bool backward = false, all_pairs = true, any_edge = false, rowless = false;
    TC_TRY(enter_heads(draft));
    for (size_t row = 0; row < table->count; row++) {
        const char *head = tc_graph_field(table, row, 0);
        all_pairs &= table->rows[row].width == 2;
        any_edge |= table->rows[row].width > 1;
        for (size_t column = 1; column < table->rows[row].width; column++) {
            const char *name = tc_graph_field(table, row, column);
            uint32_t vertex;
            TC_TRY(tc_draft_vertex(draft, &vertex, tc_span_of(name)));
            rowless |= vertex >= table->count;
            if (*name == '{')
                return tc_draft_refuse(draft, row, "%s", TC_MULTILINE);
            if (!*name || (vertex == row && !has_loops))
                return tc_draft_refuse(draft, row, "%s is not another vertex",
                                       tc_span_quote(tc_span_of(name)).text);
            if (vertex >= table->count && tc_is_digit(*head) && head[-1] != '"' &&
                strchr(head, ' '))
                return tc_draft_refuse(draft, row,
                                       "%s could be one name or several fields; give each vertex "
                                       "a line, with one kind of separator",
                                       tc_span_quote(tc_span_of(head)).text);
            TC_TRY(tc_draft_add_arc(draft, row, (uint32_t)row, vertex, ""));
            backward |= vertex < row;
        }
    }
    if (!any_edge && !table->has_colons && !table->from_networkx)
        return tc_draft_refuse(draft, 0, "no vertex has a neighbour; write each list as 1: 2 4");
    if (!announced && (all_pairs || (rowless && !may_be_weighted_edges(draft))))
        return tc_draft_refuse(draft, 0, "these are not lists of neighbours");
    return tc_draft_finish(draft, !announced && backward ? TC_ALWAYS_BOTH : TC_ONE_OR_BOTH);
}
