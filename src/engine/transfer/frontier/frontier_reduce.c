/* Shrinks a strip's graph without changing the number at its start. */
#include <string.h>

#include "base/random.h"
#include "engine/transfer/frontier/frontier_graph.h"

/* Nodes are sorted by degree only within a chunk, so that neighbours stay near in memory. */
enum { CHUNK = 4096, GROUP = 512, SORTED_DEGREES = 64 };
enum { LIVE = 1, PINNED = 2, NEEDED = 4, SEARCHED = 8, CARRIED = 16 };

/* A node of the layer in hand, under the hash of its children. */
typedef struct future {
    uint32_t hash, node; /* the node is counted from 1 */
    size_t edge;
} future;

typedef struct reducer {
    tc_graph *graph;
    tc_budget *budget;
    uint8_t *marks;
    uint32_t *links; /* a node that has the same number: a twin, an only child, or itself */
    future *futures;
    uint32_t *edges; /* in their final order */
    size_t *starts;  /* where the edges of each node of a chunk start */
    uint32_t *order; /* the chunk's needed nodes, by degree */
    size_t group_count, nodes, edge_count;
} reducer;

static tc_status mark_live(const reducer *work)
{
    const tc_graph *graph = work->graph;
    uint8_t *marks = work->marks;
    for (size_t i = 0; i < graph->end_count; i++)
        marks[graph->ends[i]] = LIVE | PINNED;
    for (bool changed = true; changed;) {
        changed = false;
        const uint32_t *edge = graph->edges;
        for (size_t node = 0; node < graph->nodes; edge += graph->degrees[node++])
            for (uint32_t i = 0; !marks[node] && i < graph->degrees[node]; i++)
                if (marks[edge[i]]) {
                    marks[node] = LIVE;
                    changed = true;
                }
        TC_TRY(tc_budget_tick(work->budget, graph->nodes, 0));
    }
    marks[graph->start] |= PINNED;
    return TC_OK;
}

/* Follows links from a child of the layer [from, to), as far as an edge can go without coming
 * round to that layer again. Going forwards lowers a node's number, cyclically. */
static uint32_t follow(const reducer *work, uint32_t child, size_t from, size_t to)
{
    const size_t nodes = work->graph->nodes;
    for (;;) {
        const uint32_t next = work->links[child];
        const size_t at = child < from ? child + nodes : child;
        const size_t next_at = next < from ? next + nodes : next;
        if (next_at >= at || next_at < to)
            return child;
        child = next;
    }
}

static void insert_sorted(uint32_t *edges, size_t count, uint32_t child)
{
    for (; count > 0 && edges[count - 1] > child; count--)
        edges[count] = edges[count - 1];
    edges[count] = child;
}

/* The first node of the layer that has the same children. */
static uint32_t find_twin(const reducer *work, size_t slots, uint32_t node, size_t edge)
{
    const uint32_t *edges = work->graph->edges, *degrees = work->graph->degrees;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < degrees[node]; i++)
        hash = (hash + edges[edge + i]) * 0x9e3779b97f4a7c15U;
    hash = tc_mix(hash);
    for (size_t slot = (hash >> 32) & (slots - 1);; slot = (slot + 1) & (slots - 1)) {
        future *twin = &work->futures[slot];
        if (!twin->node)
            *twin = (future){(uint32_t)hash, node + 1, edge};
        if (twin->node == node + 1 ||
            (twin->hash == (uint32_t)hash && degrees[twin->node - 1] == degrees[node] &&
             !memcmp(edges + twin->edge, edges + edge, degrees[node] * sizeof *edges)))
            return twin->node - 1;
    }
}

/* Rewrites one layer's edges from *read to *written, which is never ahead. */
static tc_status merge_layer(reducer *work, size_t from, size_t to, size_t *read, size_t *written)
{
    uint32_t *edges = work->graph->edges, *degrees = work->graph->degrees;
    size_t slots = 2, live = 0;
    for (size_t node = from; node < to; node++)
        live += work->marks[node] && degrees[node] > 1;
    while (slots < live + live / 2 + 1)
        slots *= 2;
    future *futures = tc_budget_grow(work->budget, work->futures, slots, sizeof *futures);
    if (!futures)
        return TC_LIMIT;
    work->futures = memset(futures, 0, slots * sizeof *futures);

    for (uint32_t node = (uint32_t)from; node < to; node++) {
        uint32_t degree = 0;
        for (uint32_t i = 0; work->marks[node] && i < degrees[node]; i++) {
            const uint32_t child = edges[*read + i];
            if (work->marks[child] & LIVE)
                insert_sorted(edges + *written, degree++, follow(work, child, from, to));
        }
        *read += degrees[node];
        degrees[node] = degree;
        if (work->marks[node] == LIVE)
            work->links[node] =
                degree == 1 ? edges[*written] : find_twin(work, slots, node, *written);
        *written += degree;
    }
    return tc_budget_tick(work->budget, 4 * (to - from), 0);
}

static tc_status merge(reducer *work)
{
    tc_graph *graph = work->graph;
    size_t read = 0, written = 0;
    for (size_t i = 0; i < graph->layers; i++)
        TC_TRY(merge_layer(work, graph->bounds[i], graph->bounds[i + 1], &read, &written));
    graph->edge_count = written;
    return TC_OK;
}

/* Marks what the start can reach, and counts the edges that remain. */
static tc_status mark_needed(reducer *work, size_t *edge_count)
{
    const tc_graph *graph = work->graph;
    uint8_t *marks = work->marks;
    marks[graph->start] |= NEEDED;
    for (size_t i = 0; i < graph->end_count; i++)
        marks[graph->ends[i]] |= NEEDED;
    for (bool changed = true; changed;) {
        changed = false;
        const uint32_t *edge = graph->edges + graph->edge_count;
        for (size_t node = graph->nodes; node-- > 0;) {
            edge -= graph->degrees[node];
            if ((marks[node] & (NEEDED | SEARCHED)) != NEEDED)
                continue;
            changed = true;
            marks[node] |= SEARCHED;
            *edge_count += graph->degrees[node];
            for (uint32_t i = 0; i < graph->degrees[node]; i++)
                marks[edge[i]] |= NEEDED;
        }
        TC_TRY(tc_budget_tick(work->budget, graph->nodes, 0));
    }
    return TC_OK;
}

static size_t degree_rank(uint32_t degree)
{
    return degree < SORTED_DEGREES ? degree : SORTED_DEGREES;
}

/* Fills `order` and `starts` for the nodes [from, to), and returns how many are needed. */
static size_t sort_chunk(const reducer *work, size_t from, size_t to, size_t *read)
{
    const uint32_t *degrees = work->graph->degrees;
    size_t places[SORTED_DEGREES + 2] = {0};
    for (size_t node = from; node < to; *read += degrees[node++]) {
        work->starts[node - from] = *read;
        places[degree_rank(degrees[node]) + 1] += (work->marks[node] & NEEDED) != 0;
    }
    for (size_t rank = 0; rank <= SORTED_DEGREES; rank++)
        places[rank + 1] += places[rank];
    for (size_t node = from; node < to; node++)
        if (work->marks[node] & NEEDED)
            work->order[places[degree_rank(degrees[node])]++] = (uint32_t)node;
    return places[SORTED_DEGREES + 1];
}

static tc_status start_group(reducer *work, uint32_t degree)
{
    tc_graph *graph = work->graph;
    tc_group *groups =
        tc_budget_grow(work->budget, graph->groups, work->group_count + 1, sizeof *groups);
    if (!groups)
        return TC_LIMIT;
    graph->groups = groups;
    groups[work->group_count++] = (tc_group){(uint32_t)work->nodes, 0, degree, work->edge_count};
    if (degree > graph->most_degree)
        graph->most_degree = degree;
    return TC_OK;
}

/* Gives the chunk's needed nodes their new numbers, in `links`, and copies their edges. */
static tc_status group_chunk(reducer *work, size_t layer_start, size_t from, size_t to,
                             size_t *read)
{
    const tc_graph *graph = work->graph;
    const size_t count = sort_chunk(work, from, to, read);
    for (size_t i = 0; i < count; i++) {
        const uint32_t node = work->order[i], degree = graph->degrees[node];
        if (i % GROUP == 0 || degree != graph->groups[work->group_count - 1].degree)
            TC_TRY(start_group(work, degree));
        graph->groups[work->group_count - 1].count++;
        work->links[node] = (uint32_t)work->nodes++;
        for (uint32_t j = 0; j < degree; j++) {
            const uint32_t child = graph->edges[work->starts[node - from] + j];
            work->edges[work->edge_count++] = child;
            if (child >= layer_start)
                work->marks[child] |= CARRIED;
        }
    }
    return tc_budget_tick(work->budget, to - from, 0);
}

static tc_status renumber(reducer *work)
{
    tc_graph *graph = work->graph;
    size_t read = 0, from = 0;
    for (size_t i = 0; i < graph->layers; i++) {
        const size_t to = graph->bounds[i + 1];
        for (size_t at = from; at < to; at += CHUNK)
            TC_TRY(group_chunk(work, from, at, to - at < CHUNK ? to : at + CHUNK, &read));
        graph->bounds[i + 1] = work->group_count;
        from = to;
    }
    work->marks[graph->start] |= CARRIED;
    for (size_t node = 0; node < graph->nodes; node++)
        graph->carried += (work->marks[node] & CARRIED) != 0;
    for (size_t i = 0; i < work->edge_count; i++)
        work->edges[i] = work->links[work->edges[i]];
    for (size_t i = 0; i < graph->end_count; i++)
        graph->ends[i] = work->links[graph->ends[i]];
    graph->start = work->links[graph->start];
    graph->nodes = work->nodes;
    graph->edge_count = work->edge_count;
    uint32_t *old_edges = graph->edges;
    graph->edges = work->edges;
    work->edges = old_edges;
    return TC_OK;
}

static tc_status reduce(reducer *work)
{
    TC_TRY(mark_live(work));
    for (uint32_t node = 0; node < work->graph->nodes; node++)
        work->links[node] = node;
    /* The second pass serves the edges that go round to layers which the first had not reached. */
    TC_TRY(merge(work));
    TC_TRY(merge(work));
    size_t edge_count = 0;
    TC_TRY(mark_needed(work, &edge_count));
    work->edges = tc_budget_alloc(work->budget, edge_count, sizeof(uint32_t));
    return work->edges ? renumber(work) : TC_LIMIT;
}

tc_status tc_graph_reduce(tc_graph *graph, tc_budget *budget)
{
    const size_t chunk = graph->nodes < CHUNK ? graph->nodes : CHUNK;
    reducer work = {.graph = graph,
                    .budget = budget,
                    .marks = tc_budget_alloc(budget, graph->nodes, 1),
                    .links = tc_budget_alloc(budget, graph->nodes, sizeof(uint32_t)),
                    .starts = tc_budget_alloc(budget, chunk, sizeof(size_t)),
                    .order = tc_budget_alloc(budget, chunk, sizeof(uint32_t))};
    const tc_status status =
        work.marks && work.links && work.starts && work.order ? reduce(&work) : TC_LIMIT;
    void *const blocks[] = {work.marks,  work.links, work.futures,  work.edges,
                            work.starts, work.order, graph->degrees};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tc_budget_free(budget, blocks[i]);
    graph->degrees = NULL;
    return status;
}
