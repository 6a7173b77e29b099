/* Finds the states of a sweep and keeps them all, with the placements that lead from one to
 * another.
 */
#include "engine/hashed/hashed.h"

enum { SORTED_DEGREES = 8 };

tc_status tc_trellis_init(tc_trellis *graph, const tc_cover *cover, tc_budget *budget)
{
    *graph = (tc_trellis){.budget = budget, .most_edges = INT32_MAX, .may_sieve = true};
    TC_TRY(tc_keys_init(&graph->keys, cover, budget));
    TC_TRY(tc_stepper_init(&graph->stepper, &graph->keys, budget));
    TC_TRY(tc_successors_init(&graph->children, &graph->stepper, budget));
    TC_TRY_RESERVE(budget, graph->layers, cover->stops + 1);
    return tc_trellis_find_node(&(uint32_t){0}, graph, 0, graph->keys.start);
}

tc_status tc_trellis_find_node(uint32_t *number, tc_trellis *graph, uint32_t stop,
                               const uint64_t *key)
{
    const size_t words = graph->keys.words, stride = words + 1;
    tc_trellis_layer *layer = &graph->layers[stop];
    uint64_t *known = tc_states_enter(&layer->table, key, words, stride, graph->budget);
    if (!known)
        return TC_LIMIT;
    if (!*known) {
        *known = ++graph->node_count;
        TC_TRY_RESERVE(graph->budget, graph->nodes, *known + 1);
        TC_TRY_RESERVE(graph->budget, layer->entries, layer->table.count * stride);
        graph->nodes[*known] = (tc_trellis_node){.stop = stop, .turn = graph->turn};
        memcpy(tc_trellis_entry(graph, stop, layer->table.count - 1), known - words,
               stride * sizeof *known);
    }
    *number = (uint32_t)*known;
    return TC_OK;
}

/* Finds the edges of the next few nodes at a stop. */
static tc_status add_edges(tc_trellis *graph, uint32_t stop, size_t count)
{
    const size_t words = graph->keys.words, first = graph->layers[stop].expanded;
    const tc_successors *children = &graph->children;
    graph->layers[stop].expanded += count;
    tc_stepper_step(&graph->stepper, &graph->children, tc_trellis_entry(graph, stop, first), count,
                    words + 1);
    if (graph->edge_count + children->count > graph->most_edges)
        return tc_fail(graph->budget->run->error, TC_LIMIT,
                       "the transfer matrix passes the limit of %u entries",
                       (unsigned)graph->most_edges);
    TC_TRY_RESERVE(graph->budget, graph->edges, graph->edge_count + children->count);
    uint32_t *stops = children->order;
    for (size_t i = 0; i < children->count; i++) {
        stops[i] = stop + children->jumps[i];
        if (stops[i] == graph->loop_end)
            stops[i] = graph->loop_back(graph, children->keys + i * words);
    }
    for (size_t i = 0; i < children->count; i++) {
        const size_t ahead = i + TC_STATES_LOOKAHEAD;
        if (ahead < children->count)
            tc_states_prefetch(&graph->layers[stops[ahead]].table, children->keys + ahead * words,
                               words, words + 1);
        tc_trellis_edge *edge = &graph->edges[graph->edge_count];
        TC_TRY(tc_trellis_find_node(&edge->child, graph, stops[i], children->keys + i * words));
        const uint64_t *entry = tc_trellis_entry(graph, stop, first + children->origins[i].parent);
        edge->placement =
            entry[0] & 1 ? TC_NO_PLACEMENT : graph->stepper.placements[children->origins[i].move];
        tc_trellis_node *parent = &graph->nodes[entry[words]];
        if (parent->degree++ == 0)
            parent->first_edge = graph->edge_count;
        graph->edge_count++;
    }
    return tc_budget_tick(graph->budget, 16 * (count + children->count), -1);
}

tc_status tc_trellis_pass_stop(tc_trellis *graph, uint32_t stop, uint32_t end)
{
    const size_t batch = graph->stepper.batch;
    const size_t waiting = graph->layers[stop].table.count - graph->layers[stop].expanded;
    if (waiting)
        tc_stepper_visit(&graph->stepper, stop, graph->may_sieve ? waiting : 0);
    graph->stepper.longest = end - stop;
    for (size_t i = 0; i < waiting; i += batch)
        TC_TRY(add_edges(graph, stop, waiting - i < batch ? waiting - i : batch));
    return TC_OK;
}

void tc_trellis_forget_keys(const tc_trellis *graph, uint32_t stop)
{
    tc_states_clear(&graph->layers[stop].table, graph->budget);
    tc_budget_free(graph->budget, graph->layers[stop].entries);
}

/* Within a stop the nodes go by degree, so that loops over their edges are easy for the processor
 * to predict. */
static size_t rank_of(const tc_trellis *graph, uint32_t number)
{
    const tc_trellis_node *node = &graph->nodes[number];
    return (graph->keys.cover->stops - node->stop) * SORTED_DEGREES +
           (node->degree < SORTED_DEGREES ? node->degree : SORTED_DEGREES - 1);
}

tc_status tc_trellis_sort(tc_trellis *graph)
{
    const size_t ranks = (graph->keys.cover->stops + 1) * SORTED_DEGREES;
    TC_TRY_ARRAY(graph->budget, uint32_t, before, ranks + 1);
    TC_TRY_RESERVE(graph->budget, graph->order, graph->node_count);
    for (uint32_t number = 1; number <= graph->node_count; number++)
        before[rank_of(graph, number) + 1]++;
    for (size_t rank = 0; rank < ranks; rank++)
        before[rank + 1] += before[rank];
    for (uint32_t number = 1; number <= graph->node_count; number++)
        graph->order[before[rank_of(graph, number)]++] = number;
    return TC_OK;
}
