/* The compiled sweep of a full strip, whose slices all have the same moves.
 *
 * The stops of a few slices, folded into a ring, are the layers of a graph. A node is a state, and
 * its number is how many ways lead from it to the end: the sum of its children's. No edge goes all
 * the way round, unless there is only one layer. */
#ifndef TC_HASHED_GRAPH_H
#define TC_HASHED_GRAPH_H

#include "engine/hashed/keys.h"

typedef struct tc_ring {
    unsigned axis;
    uint64_t length; /* in slices; TC_UNLIMITED for no end */
    uint64_t period; /* slices in the ring */
    bool any_length; /* serve every multiple of the period up to `length`, not `length` alone */
} tc_ring;

/* Consecutive nodes of one layer that have equally many edges. */
typedef struct tc_group {
    uint32_t node, count, degree;
    size_t edge; /* their first, within the layer */
} tc_group;

typedef struct tc_layer {
    size_t base, count; /* its nodes */
    size_t edge_count;
    uint32_t *edges;   /* each node's children, node by node */
    uint32_t *degrees; /* until the graph is reduced */
    tc_group *groups;  /* from then on */
    size_t group_count;
} tc_layer;

typedef struct tc_state_graph {
    size_t slice, layer_count; /* stops in a slice, and in the ring */
    tc_layer *layers;
    size_t nodes;
    uint32_t start; /* in layer 0 */
    uint32_t *ends; /* the nodes at which a tiling is complete */
    size_t end_count, end_layer;
} tc_state_graph;

/* Finds every state that the strip can reach. Needs clearing even after a failure. */
tc_status tc_state_graph_explore(tc_state_graph *graph, const tc_task *task, const tc_ring *strip,
                                 tc_budget *budget);

/* Drops the nodes that lead to no end, bypasses those with one child, and forms the groups. */
tc_status tc_state_graph_reduce(tc_state_graph *graph, tc_budget *budget);

/* How many nodes of a reduced graph hand their numbers from one turn of the ring to the next,
 * counting the start. */
tc_status tc_state_graph_count_carried(size_t *count, const tc_state_graph *graph,
                                       tc_budget *budget);

void tc_state_graph_clear(tc_state_graph *graph, tc_budget *budget);

#endif
