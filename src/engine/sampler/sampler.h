/* Exactly uniform tilings by dominoes or lozenges, without counting. doc/algorithms/sampling.md
 * says why each way is uniform. */
#ifndef TC_ENGINE_SAMPLER_SAMPLER_H
#define TC_ENGINE_SAMPLER_SAMPLER_H

#include "engine/engine.h"

/* Receives a tiling as the TC_LINK_* side of each cell, or 0 where there is no cell. */
typedef tc_status (*tc_links_fn)(void *context, const uint8_t *links);

/* As an engine's sample(), but for any task. */
tc_status tc_sample_pairs(const tc_task *task, tc_random *random, uint64_t count, const tc_run *run,
                          tc_links_fn receive, void *context);

/* The name of its way, and the cost of one tiling, for a task that it takes. */
const char *tc_sampler_cost(tc_cost *cost, const tc_task *task);

/* ---- Shuffles, which add a tiling's links to zeros ---- */

tc_status tc_shuffle_aztec(uint8_t *links, size_t order, tc_random *random, const tc_run *run);

/* The sides go clockwise from the top. */
tc_status tc_shuffle_hexagon(uint8_t *links, const int64_t sides[3], tc_random *random,
                             const tc_run *run);

/* ---- An unwrapped board of squares as a graph ---- */

/* The first two are the steps forward along TC_ROW and TC_COL, and side ^ 2 is the opposite. */
enum { TC_SIDE_DOWN, TC_SIDE_RIGHT, TC_SIDE_UP, TC_SIDE_LEFT, TC_SIDES };

typedef struct tc_domino_graph {
    size_t size[2];
    uint8_t *sides; /* for tc_free(): each cell's TC_CELL_PRESENT, and 1 << side for each edge */
} tc_domino_graph;

tc_status tc_domino_graph_init(tc_domino_graph *graph, const tc_board *board, tc_error *error);

static inline size_t tc_domino_graph_volume(const tc_domino_graph *graph)
{
    return graph->size[TC_ROW] * graph->size[TC_COL];
}

static inline bool tc_domino_graph_has_edge(const tc_domino_graph *graph, size_t cell,
                                            unsigned side)
{
    return graph->sides[cell] >> side & 1;
}

static inline size_t tc_domino_graph_next(const tc_domino_graph *graph, size_t cell, unsigned side)
{
    const size_t stride = side % 2 == TC_ROW ? 1 : graph->size[TC_ROW];
    return side < TC_SIDE_UP ? cell + stride : cell - stride;
}

/* 0 or 1, as on a chessboard. */
static inline unsigned tc_domino_graph_colour(const tc_domino_graph *graph, size_t cell)
{
    return (cell % graph->size[TC_ROW] + cell / graph->size[TC_ROW]) & 1;
}

/* Finds one tiling: for each cell, the side on which its partner lies, or else TC_SIDES. */
tc_status tc_find_matching(bool *found, uint8_t *partner, const tc_domino_graph *graph,
                           const tc_run *run);

/* ---- Ways that write a tiling as tc_find_matching() does ---- */

/* A rectangle of even area, from a random spanning tree. */
tc_status tc_sample_rectangle(uint8_t *partner, size_t rows, size_t cols, tc_random *random,
                              const tc_run *run);

/* Coupling from the past, on an unwrapped graph. Gives no coupling if the graph does not suit it.
 * `partner` is any one tiling. */
typedef struct tc_coupling tc_coupling;
tc_status tc_coupling_new(tc_coupling **coupling, const tc_domino_graph *graph,
                          const uint8_t *partner, const tc_run *run);
tc_status tc_coupling_sample(uint8_t *partner, tc_coupling *coupling, tc_random *random,
                             const tc_run *run);
void tc_coupling_free(tc_coupling *coupling);

/* ---- The faces round which dominoes can turn, other than squares of 2x2 cells ---- */

enum { TC_LONGEST_RING = 16 };

/* The edges round a hole or wall, as 2 * cell + axis: anticlockwise, from a cell of colour 0. */
typedef struct tc_face_ring {
    size_t length, edges[TC_LONGEST_RING];
} tc_face_ring;

typedef struct tc_rings {
    size_t count, capacity;
    tc_face_ring *items; /* for tc_free(), even after a failure */
    bool too_long;       /* some face has more edges than a ring holds */
} tc_rings;

/* For an unwrapped graph, with any one of its tilings. The faces are those of each connected part
 * that is left without the edges that no tiling uses. They are simple cycles, and turning dominoes
 * round them leads from any tiling to any other. */
tc_status tc_find_rings(tc_rings *rings, const tc_domino_graph *graph, const uint8_t *partner,
                        tc_error *error);

#endif
