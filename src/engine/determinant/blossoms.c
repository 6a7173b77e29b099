/* One perfect matching of any graph, by Edmonds's method: grow a tree of alternating paths from an
 * unmatched vertex, shrink each odd cycle to its base, and flip the path to another unmatched one.
 */
#include "engine/determinant/pair_graph.h"

enum { UNSEEN, OUTER, INNER };

typedef struct node {
    uint64_t visit;
    uint32_t base, parent;
    uint8_t kind;
} node;

typedef struct forest {
    const tc_pair_graph *graph;
    uint32_t *partner, *queue; /* the queue holds every outer vertex */
    node *nodes;
    size_t queued;
    uint64_t visit;
} forest;

static uint32_t base_of(const forest *f, uint32_t v)
{
    while (f->nodes[v].base != v)
        v = f->nodes[v].base = f->nodes[f->nodes[v].base].base;
    return v;
}

static void make_outer(forest *f, uint32_t v)
{
    f->nodes[v].kind = OUTER;
    f->queue[f->queued++] = v;
}

static uint32_t common_base(forest *f, uint32_t a, uint32_t b)
{
    for (f->visit++;;) {
        if (a != TC_NO_VERTEX) {
            a = base_of(f, a);
            if (f->nodes[a].visit == f->visit)
                return a;
            f->nodes[a].visit = f->visit;
            a = f->partner[a] == TC_NO_VERTEX ? TC_NO_VERTEX : f->nodes[f->partner[a]].parent;
        }
        const uint32_t other = a;
        a = b;
        b = other;
    }
}

static void shrink(forest *f, uint32_t v, uint32_t across, uint32_t base)
{
    while (base_of(f, v) != base) {
        f->nodes[v].parent = across;
        across = f->partner[v];
        if (f->nodes[across].kind == INNER)
            make_outer(f, across);
        if (f->nodes[v].base == v)
            f->nodes[v].base = base;
        if (f->nodes[across].base == across)
            f->nodes[across].base = base;
        v = f->nodes[across].parent;
    }
}

/* The unmatched vertex that a path from the root reaches, or TC_NO_VERTEX. */
static uint32_t grow(forest *f)
{
    for (size_t done = 0; done < f->queued; done++) {
        const uint32_t v = f->queue[done];
        for (uint32_t i = f->graph->first[v]; i < f->graph->first[v + 1]; i++) {
            const uint32_t w = tc_dart_head(f->graph, f->graph->darts[i]);
            if (f->nodes[w].kind == UNSEEN) {
                f->nodes[w].parent = v;
                if (f->partner[w] == TC_NO_VERTEX)
                    return w;
                f->nodes[w].kind = INNER;
                make_outer(f, f->partner[w]);
            } else if (f->nodes[w].kind == OUTER && base_of(f, v) != base_of(f, w)) {
                const uint32_t base = common_base(f, v, w);
                shrink(f, v, w, base);
                shrink(f, w, v, base);
            }
        }
    }
    return TC_NO_VERTEX;
}

static bool augment(forest *f, uint32_t root)
{
    f->queued = 0;
    make_outer(f, root);
    const uint32_t end = grow(f);
    for (size_t i = 0; i < 2 * f->queued; i++) {
        const uint32_t v = i % 2 ? f->partner[f->queue[i / 2]] : f->queue[i / 2];
        if (v != TC_NO_VERTEX)
            f->nodes[v] = (node){.base = v, .parent = f->nodes[v].parent};
    }
    for (uint32_t v = end, next; v != TC_NO_VERTEX; v = next) {
        const uint32_t parent = f->nodes[v].parent;
        next = f->partner[parent];
        f->partner[v] = parent;
        f->partner[parent] = v;
    }
    return end != TC_NO_VERTEX;
}

static void match_greedily(const tc_pair_graph *graph, uint32_t v)
{
    uint32_t *partner = graph->partner;
    for (uint32_t i = graph->first[v]; i < graph->first[v + 1] && partner[v] == TC_NO_VERTEX; i++) {
        const uint32_t w = tc_dart_head(graph, graph->darts[i]);
        if (w != v && partner[w] == TC_NO_VERTEX)
            partner[v] = w, partner[w] = v;
    }
}

tc_status tc_match_vertices(bool *found, tc_pair_graph *graph)
{
    tc_budget *budget = graph->budget;
    forest f = {.graph = graph};
    if (!TC_BUDGET_RESERVE(budget, graph->partner, graph->vertices) ||
        !TC_BUDGET_RESERVE(budget, f.queue, graph->vertices) ||
        !TC_BUDGET_RESERVE(budget, f.nodes, graph->vertices))
        return TC_LIMIT;
    f.partner = graph->partner;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        f.partner[v] = TC_NO_VERTEX;
        f.nodes[v].base = v;
    }
    for (uint32_t v = 0; v < graph->vertices; v++)
        match_greedily(graph, v);
    *found = graph->vertices % 2 == 0;
    for (uint32_t v = 0; *found && v < graph->vertices; v++)
        if (f.partner[v] == TC_NO_VERTEX) {
            *found = augment(&f, v);
            TC_TRY(tc_budget_tick(budget, 10 * f.queued, -1));
        }
    tc_budget_free(budget, f.queue);
    tc_budget_free(budget, f.nodes);
    return TC_OK;
}
