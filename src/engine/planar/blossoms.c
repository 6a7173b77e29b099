/* One perfect matching of any graph, by Edmonds's method: grow a tree of alternating paths from an
 * unmatched vertex, shrink each odd cycle to its base, and flip the path to another unmatched one.
 */
#include "engine/planar/pair_graph.h"

enum { UNSEEN, OUTER, INNER };

typedef struct node {
    uint32_t base, parent;
    uint64_t visit;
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
        if (a != TC_UNMATCHED) {
            a = base_of(f, a);
            if (f->nodes[a].visit == f->visit)
                return a;
            f->nodes[a].visit = f->visit;
            a = f->partner[a] == TC_UNMATCHED ? TC_UNMATCHED : f->nodes[f->partner[a]].parent;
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

/* The unmatched vertex that a path from the root reaches, or TC_UNMATCHED. */
static uint32_t grow(forest *f)
{
    for (size_t done = 0; done < f->queued; done++) {
        const uint32_t v = f->queue[done];
        for (uint32_t dart = f->graph->first[v]; dart < f->graph->first[v + 1]; dart++) {
            const uint32_t w = f->graph->darts[dart].head;
            if (f->nodes[w].kind == UNSEEN) {
                f->nodes[w].parent = v;
                if (f->partner[w] == TC_UNMATCHED)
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
    return TC_UNMATCHED;
}

static bool augment(forest *f, uint32_t root)
{
    f->queued = 0;
    make_outer(f, root);
    const uint32_t end = grow(f);
    for (size_t i = 0; i < 2 * f->queued; i++) {
        const uint32_t v = i % 2 ? f->partner[f->queue[i / 2]] : f->queue[i / 2];
        if (v != TC_UNMATCHED)
            f->nodes[v] = (node){.base = v, .parent = f->nodes[v].parent};
    }
    for (uint32_t v = end, next; v != TC_UNMATCHED; v = next) {
        const uint32_t parent = f->nodes[v].parent;
        next = f->partner[parent];
        f->partner[v] = parent;
        f->partner[parent] = v;
    }
    return end != TC_UNMATCHED;
}

tc_status tc_match_vertices(bool *found, uint32_t *partner, const tc_pair_graph *graph,
                            tc_budget *budget)
{
    forest f = {.graph = graph,
                .partner = partner,
                .queue = tc_budget_alloc(budget, graph->vertices, sizeof *f.queue),
                .nodes = tc_budget_alloc(budget, graph->vertices, sizeof *f.nodes)};
    tc_status status = f.queue && f.nodes ? TC_OK : TC_LIMIT;
    for (uint32_t v = 0; status == TC_OK && v < graph->vertices; v++) {
        partner[v] = TC_UNMATCHED;
        f.nodes[v].base = v;
    }
    *found = true;
    for (uint32_t v = 0; status == TC_OK && *found && v < graph->vertices; v++)
        if (partner[v] == TC_UNMATCHED) {
            *found = augment(&f, v);
            status = tc_budget_tick(budget, 10 * f.queued, -1);
        }
    tc_budget_free(budget, f.queue);
    tc_budget_free(budget, f.nodes);
    return status;
}
