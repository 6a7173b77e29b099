/* Nested dissection: a separator is eliminated after the parts that it cuts apart, which keeps the
 * matrix sparse. A matched pair moves as one node, named by its lesser vertex. */
#include <string.h>

#include "engine/planar/pair_graph.h"

#define OPEN UINT32_MAX

typedef struct dissection {
    const tc_pair_graph *graph;
    const uint32_t *partner;
    uint32_t *level; /* from 1, of each node that a search has reached */
    uint32_t *scratch;
} dissection;

/* Lists the open nodes that `start` reaches, nearest first. */
static size_t spread(const dissection *d, uint32_t *reached, uint32_t start)
{
    size_t count = 1;
    reached[0] = start;
    d->level[start] = 1;
    for (size_t i = 0; i < 2 * count; i++) {
        const uint32_t node = reached[i / 2], v = i % 2 ? d->partner[node] : node;
        for (uint32_t dart = d->graph->first[v]; dart < d->graph->first[v + 1]; dart++) {
            const uint32_t w = d->graph->darts[dart].head,
                           other = w < d->partner[w] ? w : d->partner[w];
            if (d->level[other] == OPEN) {
                d->level[other] = d->level[node] + 1;
                reached[count++] = other;
            }
        }
    }
    return count;
}

static void set_levels(const dissection *d, const uint32_t *nodes, size_t count, uint32_t level)
{
    for (size_t i = 0; i < count; i++)
        d->level[nodes[i]] = level;
}

/* The middle level of a search from a far node separates, and leaves no part over half. */
static void dissect(const dissection *d, uint32_t *nodes, size_t count)
{
    set_levels(d, nodes, count, OPEN);
    memcpy(d->scratch, nodes, count * sizeof *nodes);
    for (size_t i = 0, placed = 0; i < count; i++)
        if (d->level[d->scratch[i]] == OPEN)
            placed += spread(d, nodes + placed, d->scratch[i]);
    for (size_t size; count; nodes += size, count -= size) {
        for (size = 1; size < count && d->level[nodes[size]] != 1;)
            size++;
        set_levels(d, nodes, size, OPEN);
        spread(d, d->scratch, nodes[size - 1]);
        const uint32_t middle = d->level[d->scratch[size / 2]];
        size_t front = 0, back = size;
        for (size_t i = 0; i < size; i++)
            nodes[d->level[d->scratch[i]] == middle ? --back : front++] = d->scratch[i];
        dissect(d, nodes, front);
    }
}

tc_status tc_dissect(uint32_t *order, const tc_pair_graph *graph, const uint32_t *partner,
                     tc_budget *budget)
{
    uint32_t *room = tc_budget_alloc(budget, 2 * graph->vertices, sizeof *room);
    if (!room)
        return TC_LIMIT;
    size_t pairs = 0;
    for (uint32_t v = 0; v < graph->vertices; v++)
        if (v < partner[v])
            order[pairs++] = v;
    dissect(&(dissection){graph, partner, room, room + graph->vertices}, order, pairs);
    for (size_t i = pairs; i-- > 0;) {
        order[2 * i + 1] = partner[order[i]];
        order[2 * i] = order[i];
    }
    tc_budget_free(budget, room);
    return TC_OK;
}
