/* The compiled sweep of a full strip, whose slices all have the same moves.
 *
 * The stops of a few slices, folded into a ring, are the layers of a graph. A node is a state, and
 * its number is how many ways lead from it to the end: the sum of its children's. No edge goes all
 * the way round, unless there is only one layer. Nodes are numbered from the last layer back to
 * the first, which is the order in which their numbers are found. */
#ifndef TC_FRONTIER_GRAPH_H
#define TC_FRONTIER_GRAPH_H

#include "engine/transfer/frontier/frontier_keys.h"

typedef struct tc_strip {
    unsigned axis;
    uint64_t length; /* in slices; TC_UNLIMITED for no end */
    uint64_t period; /* slices in the ring */
    bool any_length; /* serve every multiple of the period up to `length`, not `length` alone */
} tc_strip;

/* Consecutive nodes of one layer that have equally many edges. */
typedef struct tc_group {
    uint32_t node, count, degree;
    size_t edge;
} tc_group;

typedef struct tc_graph {
    size_t slice, layers; /* stops in a slice, and in the ring */
    size_t nodes, edge_count;
    uint32_t *edges; /* each node's children, node by node */
    uint32_t start;  /* in layer 0 */
    uint32_t *ends;  /* the nodes at which a tiling is complete, all in one layer */
    size_t end_count;

    /* Layer `layers` - 1 - i has the nodes from bounds[i] up to bounds[i + 1]. */
    size_t *bounds;
    uint32_t *degrees; /* until the graph is reduced */

    /* Once reduced, `bounds` counts groups instead of nodes. */
    tc_group *groups;
    size_t most_degree;
    size_t carried; /* nodes whose numbers one turn of the ring hands to the next, with `start` */
} tc_graph;

/* The length along `axis` of the longest shape. */
uint64_t tc_frontier_longest_shape(const tc_tiles *tiles, unsigned axis);

/* Finds every state that the strip can reach. Needs clearing even after a failure. */
tc_status tc_graph_explore(tc_graph *graph, const tc_task *task, const tc_strip *strip,
                           tc_budget *budget);

/* Drops the nodes that lead to no end, merges those with the same future, and forms the groups. */
tc_status tc_graph_reduce(tc_graph *graph, tc_budget *budget);

void tc_graph_clear(tc_graph *graph, tc_budget *budget);

#endif
