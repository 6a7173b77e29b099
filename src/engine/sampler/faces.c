/* Drops the edges that no tiling uses, and traces the faces that remain. */
#include "engine/sampler/sampler.h"

#include <string.h>

#include "base/memory.h"

enum { ALL_SIDES = (1 << TC_SIDES) - 1 };

typedef struct tracer {
    const tc_domino_graph *graph;
    const uint8_t *partner;
    uint8_t *open;              /* for each cell, the sides that the present pass has yet to take */
    uint32_t *stack, *finished; /* cells */
    uint32_t *part;             /* for each cell; 0 until it is known */
} tracer;

/* Dominoes point from colour 1 to colour 0, and other edges the other way, or all are reversed.
 * An edge that is no domino is in some other tiling just when it lies on a directed cycle. */
static uint8_t arrows_from(const tracer *t, size_t cell, bool reversed)
{
    const unsigned own = 1U << t->partner[cell];
    const bool by_domino = tc_domino_graph_colour(t->graph, cell) != reversed;
    return (uint8_t)(t->graph->sides[cell] & ALL_SIDES & (by_domino ? own : ~own));
}

/* A depth-first search of the cells whose part is `from`, which become part `to`. It appends them
 * to `finished`, unless that is NULL. */
static size_t search(const tracer *t, size_t start, bool reversed, uint32_t from, uint32_t to,
                     uint32_t *finished)
{
    size_t depth = 0, count = 0;
    for (size_t next = start;;) {
        if (t->part[next] == from) {
            t->part[next] = to;
            t->open[next] = arrows_from(t, next, reversed);
            t->stack[depth++] = (uint32_t)next;
        }
        for (; depth && !t->open[t->stack[depth - 1]]; depth--)
            if (finished)
                finished[count++] = t->stack[depth - 1];
        if (!depth)
            return count;
        const size_t cell = t->stack[depth - 1];
        next = tc_domino_graph_next(t->graph, cell, (unsigned)__builtin_ctz(t->open[cell]));
        t->open[cell] &= (uint8_t)(t->open[cell] - 1);
    }
}

/* Kosaraju's strongly connected components, numbered from 2. */
static void find_parts(const tracer *t)
{
    size_t count = 0;
    for (size_t cell = 0; cell < tc_domino_graph_volume(t->graph); cell++)
        if (t->graph->sides[cell])
            count += search(t, cell, false, 0, 1, t->finished + count);
    for (uint32_t part = 2; count-- > 0; part++)
        search(t, t->finished[count], true, 1, part, NULL);
}

static bool stays_in_part(const tracer *t, size_t cell, unsigned side)
{
    return tc_domino_graph_has_edge(t->graph, cell, side) &&
           t->part[tc_domino_graph_next(t->graph, cell, side)] == t->part[cell];
}

/* Keeps to the left; true if the face is bounded, so that the walk turns left once in all. */
static bool trace(tc_face_ring *ring, const tracer *t, size_t cell, unsigned side)
{
    ptrdiff_t left_turns = 0;
    for (ring->length = 0; t->open[cell] >> side & 1; ring->length++) {
        t->open[cell] &= (uint8_t) ~(1U << side);
        const size_t next = tc_domino_graph_next(t->graph, cell, side);
        if (ring->length < TC_LONGEST_RING)
            ring->edges[ring->length] = 2 * (side < 2 ? cell : next) + (side & 1);
        cell = next;
        side = (side + 1) % TC_SIDES, left_turns++;
        while (!stays_in_part(t, cell, side))
            side = (side + TC_SIDES - 1) % TC_SIDES, left_turns--;
    }
    return left_turns > 0;
}

static tc_status trace_all(tc_rings *rings, const tracer *t, tc_error *error)
{
    const size_t volume = tc_domino_graph_volume(t->graph);
    memset(t->open, ALL_SIDES, volume);
    for (size_t cell = 0; cell < volume && !rings->too_long; cell++)
        for (unsigned side = 0; side < TC_SIDES && !tc_domino_graph_colour(t->graph, cell);
             side++) {
            tc_face_ring ring = {0};
            if (!stays_in_part(t, cell, side) || !trace(&ring, t, cell, side) || ring.length == 4)
                continue;
            rings->too_long |= ring.length > TC_LONGEST_RING;
            tc_face_ring *items =
                tc_grow(rings->items, &rings->capacity, rings->count + 1, sizeof ring);
            if (!items)
                return tc_out_of_memory(error);
            rings->items = items;
            items[rings->count++] = ring;
        }
    return TC_OK;
}

tc_status tc_find_rings(tc_rings *rings, const tc_domino_graph *graph, const uint8_t *partner,
                        tc_error *error)
{
    const size_t volume = tc_domino_graph_volume(graph);
    *rings = (tc_rings){0};
    const tracer t = {graph,
                      partner,
                      tc_alloc(volume, 1),
                      tc_alloc(volume, sizeof *t.stack),
                      tc_alloc(volume, sizeof *t.finished),
                      tc_alloc_zero(volume, sizeof *t.part)};
    tc_status status = t.open && t.stack && t.finished && t.part ? TC_OK : tc_out_of_memory(error);
    if (status == TC_OK) {
        find_parts(&t);
        status = trace_all(rings, &t, error);
    }
    tc_free(t.open);
    tc_free(t.stack);
    tc_free(t.finished);
    tc_free(t.part);
    return status;
}
