/* A board as a graph, and one tiling of it: a greedy start, mended by shortest augmenting paths. */
#include <string.h>

#include "base/memory.h"
#include "engine/sampler/sampler.h"

enum { UNREACHED = TC_SIDES, CELLS_PER_TICK = 1 << 20 };

/* Going back, each cell's walls are read before its edges take their place. */
tc_status tc_domino_graph_init(tc_domino_graph *graph, const tc_board *board, tc_error *error)
{
    *graph = (tc_domino_graph){{board->size[TC_ROW], board->size[TC_COL]}};
    TC_TRY(tc_board_draw(&graph->sides, board, error));
    for (size_t cell = tc_domino_graph_volume(graph); cell-- > 0;) {
        const tc_point at = tc_board_point(board, cell);
        const uint8_t flags = graph->sides[cell];
        graph->sides[cell] &= TC_CELL_PRESENT;
        for (unsigned axis = 0; flags && axis < 2; axis++) {
            const size_t next = tc_domino_graph_next(graph, cell, axis);
            if (at.at[axis] + 1 < board->size[axis] && graph->sides[next] &&
                !(flags & tc_side(axis, true))) {
                graph->sides[cell] |= (uint8_t)(1U << axis);
                graph->sides[next] |= (uint8_t)(1U << (axis ^ 2));
            }
        }
    }
    return TC_OK;
}

typedef struct search {
    const tc_domino_graph *graph;
    uint8_t *partner;
    uint8_t *reached_from; /* for cells of the other colour than the start: a side, or UNREACHED */
    uint32_t *reached;     /* those cells, in the order found */
    size_t length;
} search;

static void pair(const search *s, size_t cell, unsigned side)
{
    s->partner[cell] = (uint8_t)side;
    s->partner[tc_domino_graph_next(s->graph, cell, side)] = (uint8_t)(side ^ 2);
}

static void pair_greedily(const search *s, size_t cell)
{
    for (unsigned side = 0; side < TC_SIDES && s->partner[cell] == TC_SIDES; side++)
        if (tc_domino_graph_has_edge(s->graph, cell, side) &&
            s->partner[tc_domino_graph_next(s->graph, cell, side)] == TC_SIDES)
            pair(s, cell, side);
}

static void reach_neighbours(search *s, size_t cell)
{
    for (unsigned side = 0; side < TC_SIDES; side++) {
        if (!tc_domino_graph_has_edge(s->graph, cell, side))
            continue;
        const size_t next = tc_domino_graph_next(s->graph, cell, side);
        if (s->reached_from[next] == UNREACHED) {
            s->reached_from[next] = (uint8_t)(side ^ 2);
            s->reached[s->length++] = (uint32_t)next;
        }
    }
}

/* Shifts every domino on the path that led to the unpaired cell `end`. */
static void shift_path(const search *s, size_t end)
{
    for (;;) {
        const size_t before = tc_domino_graph_next(s->graph, end, s->reached_from[end]);
        const unsigned old_side = s->partner[before];
        pair(s, end, s->reached_from[end]);
        if (old_side == TC_SIDES)
            return;
        end = tc_domino_graph_next(s->graph, before, old_side);
    }
}

/* Were there a tiling, its difference from the present pairs would hold a path from `start`. */
static bool augment(search *s, size_t start)
{
    bool found = false;
    s->length = 0;
    reach_neighbours(s, start);
    for (size_t i = 0; i < s->length && !found; i++) {
        const size_t cell = s->reached[i];
        found = s->partner[cell] == TC_SIDES;
        if (found)
            shift_path(s, cell);
        else
            reach_neighbours(s, tc_domino_graph_next(s->graph, cell, s->partner[cell]));
    }
    for (size_t i = 0; i < s->length; i++)
        s->reached_from[s->reached[i]] = UNREACHED;
    return found;
}

static tc_status match(bool *found, search *s, const tc_run *run)
{
    const size_t volume = tc_domino_graph_volume(s->graph);
    memset(s->partner, TC_SIDES, volume);
    memset(s->reached_from, UNREACHED, volume);
    for (size_t cell = 0; cell < volume; cell++)
        pair_greedily(s, cell);
    *found = true;
    size_t work = 0;
    for (size_t cell = 0; cell < volume && *found; cell++) {
        if (!s->graph->sides[cell] || s->partner[cell] != TC_SIDES)
            continue;
        *found = augment(s, cell);
        work += s->length;
        if (work > CELLS_PER_TICK) {
            work = 0;
            TC_TRY(tc_run_tick(run, 0));
        }
    }
    return TC_OK;
}

tc_status tc_find_matching(bool *found, uint8_t *partner, const tc_domino_graph *graph,
                           const tc_run *run)
{
    const size_t volume = tc_domino_graph_volume(graph);
    search s = {graph, partner, tc_alloc(volume, 1), tc_alloc(volume, sizeof *s.reached), 0};
    tc_status status = s.reached_from && s.reached ? TC_OK : tc_out_of_memory(run->error);
    if (status == TC_OK)
        status = match(found, &s, run);
    tc_free(s.reached_from);
    tc_free(s.reached);
    return status;
}
