/* Reads a table in its format. If nothing has told that, each format reads it by its own grammar,
 * and all whose shape it has must find the same graph. */
#include <inttypes.h>

#include "text/read/graphs/graphs.h"

/* Whether the first row is a lone number, and not a row of a matrix's digits. */
static bool read_order(int64_t *order, const tc_graph_table *table)
{
    const char *first = tc_graph_field(table, 0, 0);
    return table->count > 1 && table->rows->width == 1 && *first != '0' && !table->from_listg &&
           !table->starts_with_list && tc_read_whole(order, first) && *order > 0 &&
           (!first[1] || table->rows[1].width > 1 ||
            strlen(first) != strlen(tc_graph_field(table, 1, 0)));
}

/* Among lists without colons, a lone number is a vertex unless that has a list of its own. */
static bool is_lone_vertex(const tc_graph_table *table)
{
    for (size_t row = 1; row < table->count; row++)
        if (!strcmp(tc_graph_field(table, 0, 0), tc_graph_field(table, row, 0)))
            return false;
    return !table->has_colons;
}

static tc_status read_as(tc_graph_draft *draft, tc_graph_format format, const tc_graph_table *whole)
{
    static tc_status (*const grammars[])(tc_graph_draft *) = {
        [TC_DIMACS] = tc_read_dimacs, [TC_EDGES] = tc_read_edges,
        [TC_PAIRS] = tc_read_pairs,   [TC_ADJACENCY] = tc_read_adjacency,
        [TC_MATRIX] = tc_read_matrix, [TC_BIADJACENCY] = tc_read_biadjacency};
    tc_graph_table table = *whole;
    int64_t number;
    const bool has_number = format != TC_DIMACS && read_order(&number, whole);
    const bool is_vertex = has_number && format == TC_ADJACENCY && is_lone_vertex(whole);
    if (has_number && !is_vertex) {
        table.order = number;
        table.order_line = table.rows++->line;
        table.count--;
    }
    draft->table = &table;
    const tc_status status = grammars[format](draft);
    draft->table = whole;
    draft->fits |= status == TC_OK;
    TC_TRY(status);
    if (is_vertex && number == (int64_t)table.count - 1 && !table.from_networkx)
        return tc_draft_refuse(draft, 0,
                               "this could be the number of vertices, or a vertex; remove the "
                               "number, or move the vertex to the last line");
    const size_t vertices = draft->graph.vertices / (format == TC_BIADJACENCY ? 2 : 1);
    if (table.order_line && table.order != (int64_t)vertices)
        return tc_refuse_line(table.name, table.order_line, &draft->error,
                              "this line reads as %" PRId64 " vertices, and the rest name %zu; "
                              "give any vertex that has no edges a loop",
                              table.order, vertices);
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

/* The drafts are those of TC_EDGES to TC_MATRIX. */
static tc_status choose(tc_graph_draft **chosen, tc_graph_draft *drafts,
                        const tc_graph_table *table)
{
    static const char *const meanings[] = {
        "edges, if every line is an edge",
        "pairs, if the numbers of vertices and edges come first, and then the edges",
        "adjacency, if each line is a vertex and its neighbours", "matrix, if it is one"};
    tc_status statuses[4];
    tc_graph_draft *first = NULL;
    for (unsigned i = 0; i < 4; i++) {
        *chosen = &drafts[i];
        statuses[i] = read_as(*chosen, TC_EDGES + i, table);
        TC_TRY(statuses[i] == TC_INVALID ? TC_OK : statuses[i]);
        if (!drafts[i].fits)
            continue;
        if (first && statuses[i] != TC_OK)
            return tc_fail(&drafts[i].error, TC_INVALID, "%s. Or give --graph-format %s",
                           drafts[i].error.message, meanings[first - drafts]);
        if (first && (statuses[first - drafts] || !are_equal(&first->graph, &drafts[i].graph)))
            return tc_draft_refuse(*chosen, 0,
                                   "the file reads two ways; give --graph-format %s; or %s",
                                   meanings[first - drafts], meanings[i]);
        first = first ? first : &drafts[i];
    }
    /* If none fits, the error is that of a matrix for a wide table that is nearly square. */
    const size_t width = table->rows[table->count - 1].width;
    const bool square = !tc_is_word(tc_graph_field(table, table->count - 1, 1)) &&
                        !tc_is_title(tc_graph_field(table, 0, width - 1), "weight") && width > 3 &&
                        table->count > 2 && table->count <= width + 1;
    *chosen = first ? first : &drafts[square ? TC_MATRIX - TC_EDGES : 0];
    return statuses[*chosen - drafts];
}

static tc_graph_format format_of(const tc_graph_table *table)
{
    int64_t first;
    if (table->has_colons)
        return TC_ADJACENCY;
    if (table->from_listg && table->format != TC_BIADJACENCY)
        return table->rows->width == 2 && tc_read_whole(&first, tc_graph_field(table, 0, 0)) &&
                       first == table->order
                   ? TC_PAIRS
                   : TC_MATRIX;
    return !table->format && tc_has_edge_header(table) ? TC_EDGES : table->format;
}

tc_status tc_read_graph_table(tc_graph *graph, const tc_graph_table *table, tc_buffer *notes,
                              tc_error *error)
{
    tc_graph_draft drafts[4] = {{.table = table}}, *chosen = drafts;
    const tc_graph_format format = format_of(table);
    tc_status status = tc_same_word(tc_graph_field(table, 0, 0), "%%MatrixMarket")
                           ? tc_read_matrix_market(chosen)
                       : format ? read_as(chosen, format, table)
                                : choose(&chosen, drafts, table);
    if (status == TC_OK && notes && chosen->notes.length)
        tc_buffer_add_text(notes, chosen->notes.text);
    if (status != TC_OK) {
        tc_set_message(error, "%s", chosen->error.message);
    } else if (chosen->notes.failed) {
        status = tc_out_of_memory(error);
    } else {
        *graph = chosen->graph;
        chosen->graph = (tc_graph){0};
    }
    for (size_t i = 0; i < sizeof drafts / sizeof *drafts; i++)
        tc_graph_draft_clear(&drafts[i]);
    return status;
}
