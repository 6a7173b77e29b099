/* Uniform perfect matchings of a planar bipartite graph. */
#ifndef TC_ENGINE_PLANAR_TWISTS_H
#define TC_ENGINE_PLANAR_TWISTS_H

#include "base/random.h"
#include "engine/planar/pair_graph.h"

typedef struct tc_twists {
    const tc_pair_graph *graph;
    uint32_t *first, *edges; /* of each face that can be twisted, in order round it */
    size_t faces;
    uint8_t *extremes, *state; /* by placement: bit 0 for the upper matching, bit 1 for the lower */
} tc_twists;

/* TC_UNSUPPORTED unless the graph is planar and bipartite. It needs clearing even then. */
tc_status tc_twists_init(tc_twists *twists, const tc_pair_graph *graph, const uint32_t *partner,
                         tc_budget *budget);
void tc_twists_clear(tc_twists *twists, tc_budget *budget);

/* Lists the placements of an exactly uniform perfect matching. */
tc_status tc_twists_draw(uint32_t *placements, const tc_twists *twists, tc_random *random,
                         tc_budget *budget);

#endif
