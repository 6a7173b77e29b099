/* Files of graphs, and of exact covers. */
#ifndef TC_TEXT_READ_GRAPH_FILE_H
#define TC_TEXT_READ_GRAPH_FILE_H

#include "problem/problem.h"

/* The one graph of a file. `source` is a path, or "graph6:" or "text:" and the file itself.
 * `format` is --graph-format; it and `notes` may be NULL. Clear the graph on failure too. */
tc_status tc_read_graph(tc_graph *graph, const char *source, const char *format, tc_buffer *notes,
                        tc_error *error);

/* Knuth's DLX1 format. The secondary items are the last vertices. */
tc_status tc_read_exact_cover(tc_graph *graph, uint64_t *secondary, const char *path,
                              tc_error *error);

#endif
