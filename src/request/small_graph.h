/* The matchings of a graph so small that planning would take longer than counting. */
#ifndef TC_REQUEST_SMALL_GRAPH_H
#define TC_REQUEST_SMALL_GRAPH_H

#include "problem/problem.h"

/* Perfect ones or, with `monomers`, all. False if the graph is too large, or has weights or
 * repeated edges. */
bool tc_count_small_graph(uint64_t *count, const tc_graph *graph, bool monomers);

#endif
