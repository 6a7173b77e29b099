/* Files of graphs, and of exact covers. */
#ifndef TC_TEXT_READ_GRAPH_FILE_H
#define TC_TEXT_READ_GRAPH_FILE_H

#include "base/lines.h"
#include "problem/graph.h"
#include "text/span.h"

typedef enum tc_graph_format {
    TC_GRAPH_ANY,
    TC_GRAPH6,
    TC_SPARSE6,
    TC_DIMACS,
    TC_MATRIX,
    TC_EDGES
} tc_graph_format;

/* Only graph6 and sparse6 hold more than one graph, a line each. */
typedef struct tc_graph_file {
    tc_lines *lines;
    tc_graph_format format;
    char *line; /* the next that holds something; NULL at the end */
} tc_graph_file;

/* `source` is a path, or "graph6:" and the graph itself. `format` may be NULL. The source must
 * outlive the file, which needs closing even after a failure. */
tc_status tc_graph_file_open(tc_graph_file *file, const char *source, const char *format,
                             tc_error *error);
void tc_graph_file_close(tc_graph_file *file);

/* Reads the graph that starts at `line` into one that is zeroed, or emptied of its edges. */
tc_status tc_graph_file_read(tc_graph_file *file, tc_graph *graph, tc_error *error);

/* Moves on from a graph, good or bad. */
tc_status tc_graph_file_advance(tc_graph_file *file, tc_error *error);

/* One line of graph6 or sparse6. The message has no place. */
tc_status tc_read_graph6(tc_graph *graph, const char *line, tc_error *error);

/* Knuth's DLX1 format. The secondary items are the last vertices. */
tc_status tc_read_exact_cover(tc_graph *graph, uint64_t *secondary, const char *path,
                              tc_error *error);

/* Finds a graph's vertices by name. Starts zeroed but for the graph. */
typedef struct tc_name_index {
    tc_graph *graph;
    uint32_t *slots;
    size_t slot_count, capacity;
} tc_name_index;

/* A new name becomes the next vertex. */
tc_status tc_name_index_find(uint32_t *vertex, tc_name_index *index, tc_span name, tc_error *error);

#endif
