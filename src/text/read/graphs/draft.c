/* A graph as it is being read: its vertices by name, and its edges as they were written. */
#include "text/read/graphs/graphs.h"

void tc_graph_draft_clear(tc_graph_draft *draft)
{
    tc_graph_clear(&draft->graph);
    tc_free(draft->arcs);
    tc_free(draft->slots);
}

/* ---- Names ---- */

/* The slot of a name, or the empty one that it would take. */
static uint32_t *find_slot(const tc_graph_draft *draft, tc_span name)
{
    uint64_t hash = 0;
    for (const char *at = name.start; at < name.end; at++)
        hash = hash * 131 + (unsigned char)*at;
    for (size_t place = tc_scramble(hash);; place++) {
        uint32_t *slot = &draft->slots[place & (draft->slot_count - 1)];
        const char *known =
            *slot ? draft->graph.names.text + draft->graph.name_starts[*slot - 1] : NULL;
        if (!known ||
            (!strncmp(known, name.start, tc_span_length(name)) && !known[tc_span_length(name)]))
            return slot;
    }
}

uint32_t tc_draft_look_up(const tc_graph_draft *draft, tc_span name)
{
    return draft->slots ? *find_slot(draft, name) - 1 : TC_NO_VERTEX;
}

tc_status tc_draft_vertex(tc_graph_draft *draft, uint32_t *vertex, tc_span name)
{
    tc_graph *graph = &draft->graph;
    if (2 * graph->vertices >= draft->slot_count) {
        tc_free(draft->slots);
        draft->slot_count = draft->slot_count ? 4 * draft->slot_count : 64;
        if (!(draft->slots = tc_alloc_zero(draft->slot_count, sizeof *draft->slots)))
            return tc_out_of_memory(&draft->error);
        for (uint32_t v = 0; v < graph->vertices; v++)
            *find_slot(draft, tc_span_of(graph->names.text + graph->name_starts[v])) = v + 1;
    }
    uint32_t *slot = find_slot(draft, name);
    *vertex = *slot ? *slot - 1 : (uint32_t)graph->vertices;
    if (*slot)
        return TC_OK;
    if (graph->vertices == TC_MAX_VERTICES)
        return tc_fail(&draft->error, TC_LIMIT, "there are more names than the limit of 2^24");
    if (!TC_RESERVE(graph->name_starts, draft->name_capacity, graph->vertices + 1))
        return tc_out_of_memory(&draft->error);
    graph->name_starts[graph->vertices] = graph->names.length;
    tc_buffer_add(&graph->names, name.start, tc_span_length(name));
    tc_buffer_add(&graph->names, "", 1);
    *slot = (uint32_t)++graph->vertices;
    return graph->names.failed ? tc_out_of_memory(&draft->error) : TC_OK;
}

/* ---- Edges ---- */

tc_status tc_draft_add_arc(tc_graph_draft *draft, size_t row, uint32_t from, uint32_t to,
                           const char *weight)
{
    tc_graph_arc arc = {from, to, 1, row};
    if (*weight && !tc_read_whole(&arc.weight, weight))
        return tc_draft_refuse(draft, row, "the weight %s %s", tc_quote(weight).text,
                               tc_read_number(weight).kind == TC_AMBIGUOUS
                                   ? "is ambiguous; write it with no point or comma"
                                   : "is not a whole number of up to 18 digits");
    if (!TC_RESERVE(draft->arcs, draft->arc_capacity, draft->arc_count + 1))
        return tc_out_of_memory(&draft->error);
    draft->arcs[draft->arc_count] = arc;
    draft->arc_count += from != to;
    return TC_OK;
}

static uint64_t edge_of(const tc_graph_arc *arc)
{
    return arc->from < arc->to ? (uint64_t)arc->from << 32 | arc->to
                               : (uint64_t)arc->to << 32 | arc->from;
}

static int compare_arcs(const void *left, const void *right)
{
    const tc_graph_arc *a = left, *b = right;
    if (edge_of(a) != edge_of(b))
        return edge_of(a) < edge_of(b) ? -1 : 1;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return TC_COMPARE(a->weight, b->weight);
}

static tc_status refuse_one_way(tc_graph_draft *draft, const tc_graph_arc *arc)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer ends = {0};
    tc_graph_add_name(&ends, &draft->graph, arc->from);
    tc_buffer_add_text(&ends, " to ");
    tc_graph_add_name(&ends, &draft->graph, arc->to);
    if (ends.failed)
        return tc_out_of_memory(&draft->error);
    return tc_draft_refuse(
        draft, arc->row,
        "the edge from %.200s is not the same the other way, so the graph is not symmetric",
        ends.text);
}

tc_status tc_draft_finish(tc_graph_draft *draft, tc_ends ends)
{
    const tc_graph_arc *arcs = draft->arcs, *unmatched = NULL;
    const size_t count = draft->arc_count;
    bool any_both = false, any_repeat = false;
    if (count)
        qsort(draft->arcs, count, sizeof *arcs, compare_arcs);
    /* The arcs of one edge are those from its lower end, up to `turn`, and then those back. */
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t turn = start;
        for (; end < count && edge_of(&arcs[end]) == edge_of(&arcs[start]); end++)
            turn += arcs[end].from < arcs[end].to;
        bool matched = turn - start == end - turn;
        for (size_t i = 0; matched && turn + i < end; i++)
            matched = arcs[start + i].weight == arcs[turn + i].weight;
        unmatched = unmatched || matched ? unmatched : &arcs[start];
        any_both |= start < turn && turn < end;
        any_repeat |= end - start > 2;
    }
    const bool halved = ends == TC_REPEATS_ADD ? any_both && !unmatched && !any_repeat
                                               : any_both || ends == TC_ALWAYS_BOTH;
    if (halved && unmatched)
        return refuse_one_way(draft, unmatched);
    if (halved && ends == TC_REPEATS_ADD)
        tc_set_message(&draft->note, "every edge is listed from both ends, and counts once");
    for (size_t i = 0; i < count; i++)
        if (!halved || arcs[i].from < arcs[i].to)
            TC_TRY(tc_graph_add_edge(&draft->graph, arcs[i].from, arcs[i].to, arcs[i].weight,
                                     &draft->error));
    return TC_OK;
}
