/* Shrinks a strip's graph without changing the number at its start. */
#include <stdatomic.h>

#include "engine/hashed/hashed.h"

/* Nodes are sorted by degree only within a chunk, so that neighbours stay near in memory. */
enum { CHUNK = 2048, GROUP = 512, SORTED_DEGREES = 64 };

/* A node's mark only rises. A kept node stays in the graph. */
enum { DEAD, LIVE, KEPT };

typedef struct reducer {
    tc_state_graph *graph;
    tc_budget *budget;
    atomic_uchar *marks;
    uint32_t *links; /* a node's only child, or itself; in the end, its new number */
    tc_layer *reduced;
    atomic_bool changed;
} reducer;

static unsigned char mark_of(const reducer *work, size_t node)
{
    return atomic_load_explicit(&work->marks[node], memory_order_relaxed);
}

static void set_mark(const reducer *work, size_t node, unsigned char mark)
{
    atomic_store_explicit(&work->marks[node], mark, memory_order_relaxed);
}

static tc_status for_each_layer(reducer *work, tc_share_fn job)
{
    const tc_state_graph *graph = work->graph;
    TC_TRY(tc_budget_share(work->budget, graph->layer_count, graph->nodes, job, work));
    return tc_budget_tick(work->budget, graph->nodes, 0);
}

/* Takes the layers from the last, since life spreads backwards. */
static tc_status spread_life(void *context, size_t job)
{
    reducer *shared = context;
    const reducer work = {.marks = shared->marks};
    const tc_layer layer = shared->graph->layers[shared->graph->layer_count - 1 - job];
    bool changed = false;
    for (size_t i = 0, edge = 0; i < layer.count; edge += layer.degrees[i++])
        for (uint32_t j = 0; j < layer.degrees[i] && mark_of(&work, layer.base + i) == DEAD; j++)
            if (mark_of(&work, layer.edges[edge + j]) != DEAD) {
                set_mark(&work, layer.base + i, LIVE);
                changed = true;
            }
    if (changed)
        shared->changed = true;
    return TC_OK;
}

/* Drops the edges to dead nodes, and links each node that is then free to be bypassed. */
static tc_status prune(void *context, size_t which)
{
    const reducer *work = context;
    const tc_layer layer = work->graph->layers[which];
    size_t read = 0, written = 0;
    for (size_t i = 0; i < layer.count; i++) {
        const size_t first = written, node = layer.base + i;
        for (const size_t end = read + layer.degrees[i]; read < end; read++) {
            layer.edges[written] = layer.edges[read];
            written += mark_of(work, layer.edges[read]) != DEAD;
        }
        layer.degrees[i] = (uint32_t)(written - first);
        const bool passes = written == first + 1 && mark_of(work, node) == LIVE;
        work->links[node] = passes ? layer.edges[first] : (uint32_t)node;
    }
    work->graph->layers[which].edge_count = written;
    return TC_OK;
}

/* Sends each edge on along the links, as far as it can go without coming round to its own layer.
 * Every live node without a link is reached in this way, and so is kept. */
static tc_status bypass(void *context, size_t which)
{
    const reducer *work = context;
    const tc_layer layer = work->graph->layers[which];
    const size_t nodes = work->graph->nodes, after = layer.base + layer.count;
    const uint32_t *links = work->links;
    for (size_t i = 0; i < layer.edge_count; i++) {
        if (i + TC_GATHER_AHEAD < layer.edge_count)
            __builtin_prefetch(links + layer.edges[i + TC_GATHER_AHEAD]);
        uint32_t child = layer.edges[i];
        for (uint32_t next = links[child]; next != child; child = next, next = links[child]) {
            const size_t at = child < after ? child + nodes : child;
            const size_t next_at = next < after ? next + nodes : next;
            if (next_at <= at || next_at >= layer.base + nodes) {
                set_mark(work, child, KEPT);
                break;
            }
        }
        layer.edges[i] = child;
    }
    return TC_OK;
}

static bool stays(const reducer *work, size_t node)
{
    const unsigned char mark = mark_of(work, node);
    return (mark == KEPT) | ((mark == LIVE) & (work->links[node] == node));
}

/* Those that go are sorted last. */
static size_t rank_of(const reducer *work, const tc_layer *layer, size_t i)
{
    const size_t rank = layer->degrees[i] < SORTED_DEGREES ? layer->degrees[i] : SORTED_DEGREES - 1;
    return stays(work, layer->base + i) ? rank : SORTED_DEGREES;
}

typedef struct chunk {
    size_t from, to;      /* within the layer */
    size_t read;          /* the edges so far */
    size_t starts[CHUNK]; /* each node's first edge */
    uint32_t order[CHUNK];
    uint8_t ranks[CHUNK];
} chunk;

/* Returns how many of the nodes stay. */
static size_t sort_chunk(chunk *part, const reducer *work, const tc_layer *layer)
{
    size_t places[SORTED_DEGREES + 2] = {0};
    for (size_t i = part->from; i < part->to; part->read += layer->degrees[i++]) {
        part->starts[i - part->from] = part->read;
        part->ranks[i - part->from] = (uint8_t)rank_of(work, layer, i);
        places[part->ranks[i - part->from] + 1]++;
    }
    for (size_t rank = 0; rank < SORTED_DEGREES; rank++)
        places[rank + 1] += places[rank];
    const size_t staying = places[SORTED_DEGREES];
    for (size_t i = part->from; i < part->to; i++)
        part->order[places[part->ranks[i - part->from]]++] = (uint32_t)i;
    return staying;
}

static tc_status start_group(tc_layer *reduced, uint32_t degree, tc_budget *budget)
{
    tc_group *groups =
        tc_budget_grow(budget, reduced->groups, reduced->group_count + 1, sizeof *groups);
    if (!groups)
        return TC_LIMIT;
    reduced->groups = groups;
    groups[reduced->group_count++] =
        (tc_group){(uint32_t)(reduced->base + reduced->count), 0, degree, reduced->edge_count};
    return TC_OK;
}

static tc_status group_chunk(tc_layer *reduced, chunk *part, const reducer *work,
                             const tc_layer *layer)
{
    const size_t staying = sort_chunk(part, work, layer);
    for (size_t at = 0; at < staying; at++) {
        const uint32_t i = part->order[at], degree = layer->degrees[i];
        if (at % GROUP == 0 || degree != reduced->groups[reduced->group_count - 1].degree)
            TC_TRY(start_group(reduced, degree, work->budget));
        reduced->groups[reduced->group_count - 1].count++;
        work->links[layer->base + i] = (uint32_t)(reduced->base + reduced->count++);
        const uint32_t *edges = layer->edges + part->starts[i - part->from];
        for (uint32_t j = 0; j < degree; j++)
            reduced->edges[reduced->edge_count + j] = edges[j];
        reduced->edge_count += degree;
    }
    return TC_OK;
}

static tc_status count_staying(void *context, size_t which)
{
    const reducer *work = context;
    const tc_layer *layer = &work->graph->layers[which];
    size_t count = 0, edge_count = 0;
    for (size_t i = 0; i < layer->count; i++) {
        const size_t staying = stays(work, layer->base + i);
        count += staying;
        edge_count += staying * layer->degrees[i];
    }
    work->reduced[which] = (tc_layer){.count = count, .edge_count = edge_count};
    return TC_OK;
}

/* Replaces a layer by its staying nodes, whose edges still have the old numbers. */
static tc_status regroup(void *context, size_t which)
{
    const reducer *work = context;
    tc_layer *layer = &work->graph->layers[which];
    const size_t room = work->reduced[which].edge_count + TC_GATHER_AHEAD;
    tc_layer reduced = {.base = work->reduced[which].base,
                        .edges = tc_budget_alloc(work->budget, room, sizeof(uint32_t))};
    tc_status status = reduced.edges ? TC_OK : TC_LIMIT;
    chunk part;
    for (part.from = part.read = 0; part.from < layer->count && status == TC_OK;
         part.from = part.to) {
        part.to = layer->count - part.from < CHUNK ? layer->count : part.from + CHUNK;
        status = group_chunk(&reduced, &part, work, layer);
    }
    tc_budget_free(work->budget, layer->edges);
    tc_budget_free(work->budget, layer->degrees);
    *layer = reduced;
    return status;
}

static tc_status renumber(void *context, size_t which)
{
    const reducer *work = context;
    const tc_layer layer = work->graph->layers[which];
    for (size_t i = 0; i < layer.edge_count; i++)
        layer.edges[i] = work->links[layer.edges[i]];
    return TC_OK;
}

static tc_status reduce(reducer *work)
{
    tc_state_graph *graph = work->graph;
    set_mark(work, graph->start, KEPT);
    for (size_t i = 0; i < graph->end_count; i++)
        set_mark(work, graph->ends[i], KEPT);
    do {
        work->changed = false;
        TC_TRY(for_each_layer(work, spread_life));
    } while (work->changed);
    TC_TRY(for_each_layer(work, prune));
    TC_TRY(for_each_layer(work, bypass));
    TC_TRY(for_each_layer(work, count_staying));
    size_t nodes = 0;
    for (size_t i = 0; i < graph->layer_count; nodes += work->reduced[i++].count)
        work->reduced[i].base = nodes;
    TC_TRY(for_each_layer(work, regroup));
    TC_TRY(for_each_layer(work, renumber));
    for (size_t i = 0; i < graph->end_count; i++)
        graph->ends[i] = work->links[graph->ends[i]];
    graph->start = work->links[graph->start];
    graph->nodes = nodes;
    return TC_OK;
}

tc_status tc_state_graph_reduce(tc_state_graph *graph, tc_budget *budget)
{
    void *marks = tc_budget_alloc(budget, graph->nodes, sizeof(atomic_uchar));
    reducer work = {.graph = graph,
                    .budget = budget,
                    .marks = marks,
                    .links = tc_budget_alloc(budget, graph->nodes, sizeof(uint32_t)),
                    .reduced = tc_budget_alloc(budget, graph->layer_count, sizeof(tc_layer))};
    const tc_status status = work.marks && work.links && work.reduced ? reduce(&work) : TC_LIMIT;
    tc_budget_free(budget, marks);
    tc_budget_free(budget, work.links);
    tc_budget_free(budget, work.reduced);
    return status;
}
