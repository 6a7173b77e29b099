/* What the readers of graphs share. A file of graph6 is read a line at a time. Any other is cut
 * into a table of fields, from which the grammar of a format makes a draft of the graph. */
#ifndef TC_TEXT_READ_GRAPHS_H
#define TC_TEXT_READ_GRAPHS_H

#include "text/read/graphs/graph_file.h"
#include "text/read/record_reader.h"

typedef enum tc_graph_format {
    TC_GRAPH_ANY,
    TC_GRAPH6,
    TC_SPARSE6,
    TC_DIMACS,
    TC_EDGES,
    TC_PAIRS,
    TC_ADJACENCY,
    TC_MATRIX,
    TC_BIADJACENCY
} tc_graph_format;

#define TC_TOO_MANY_VERTICES "the graph claims %" PRIu64 " vertices, and the limit is 2^24"

/* ---- graph_file.c ---- */

typedef struct tc_graph_file {
    tc_lines *lines;
    tc_graph_format named, format; /* on the command line; and by that, an extension or a mark */
    bool from_networkx;
    char *line; /* the next that holds something, or NULL at the end */
} tc_graph_file;

/* The source must outlive the file, whose lines need freeing even after a failure. */
tc_status tc_graph_file_open(tc_graph_file *file, const char *source, const char *format,
                             tc_error *error);

/* Moves on to the next line that holds something. */
tc_status tc_graph_file_advance(tc_graph_file *file, tc_error *error);

/* ---- graph6.c ---- */

bool tc_is_graph6(const char *line);

/* Reads the file's line of graph6 or sparse6 into a graph that has no edges. */
tc_status tc_read_graph6(tc_graph *graph, const tc_graph_file *file, tc_error *error);

/* ---- table.c ---- */

/* So many rows may stand above a header. */
enum { TC_MOST_TITLES = 20 };

typedef struct tc_graph_row {
    uint64_t line;
    size_t first, width; /* its fields, up to the last that is not empty */
    const char *fault;   /* why it cannot be read; or NULL */
} tc_graph_row;

/* An edge as it was written, from one end. */
typedef struct tc_graph_arc {
    uint32_t from, to;
    int64_t weight;
    size_t row;
} tc_graph_arc;

/* A graph as one format reads a table. The drafts of one file share its first group. */
typedef struct tc_graph_draft {
    const tc_graph_file *file;
    tc_graph_row *rows;
    size_t count, field_count;
    size_t *fields; /* where each starts in the text, after a byte that is '"' if it was quoted */
    tc_buffer text;
    bool from_listg, has_colons, had_empty_rows;
    bool starts_with_list; /* the first row has its colon, so it is no number of vertices */
    int64_t order;         /* the number of vertices, if line `order_line` gives it */
    uint64_t order_line;

    tc_graph graph;
    tc_graph_arc *arcs;
    uint32_t *slots; /* a hash table of the vertices' names, each slot a vertex plus 1, or 0 */
    size_t arc_count, arc_capacity, slot_count, name_capacity;
    bool fits; /* the file has this format's shape, even if it is refused */
    tc_error error, note;
} tc_graph_draft;

/* Takes the rest of a file that is not graph6. `notes` may be NULL. */
tc_status tc_read_graph_table(tc_graph *graph, tc_graph_file *file, tc_buffer *notes,
                              tc_error *error);

/* Empty past the row's width. */
static inline const char *tc_graph_field(const tc_graph_draft *draft, size_t row, size_t column)
{
    const tc_graph_row *at = &draft->rows[row];
    return column < at->width ? draft->text.text + draft->fields[at->first + column] : "";
}

static inline bool tc_is_whole(const char *field)
{
    return tc_read_whole(&(int64_t){0}, field);
}

/* Neither empty nor a number. */
static inline bool tc_is_word(const char *field)
{
    return *field && tc_read_number(field).kind == TC_NOT_A_NUMBER;
}

/* ---- draft.c ---- */

#define TC_NO_VERTEX UINT32_MAX

#define tc_draft_refuse(draft, row, ...)                                                           \
    tc_refuse_line(tc_lines_name((draft)->file->lines), (draft)->rows[row].line, &(draft)->error,  \
                   __VA_ARGS__)

/* Frees the second group. */
void tc_graph_draft_clear(tc_graph_draft *draft);

/* TC_NO_VERTEX for a new name, which the second makes the next vertex. */
uint32_t tc_draft_look_up(const tc_graph_draft *draft, tc_span name);
tc_status tc_draft_vertex(tc_graph_draft *draft, uint32_t *vertex, tc_span name);

/* An empty weight is 1. */
tc_status tc_draft_add_arc(tc_graph_draft *draft, size_t row, uint32_t from, uint32_t to,
                           const char *weight);

/* What it means that an edge is given from both ends. */
typedef enum tc_ends {
    TC_REPEATS_ADD, /* two edges, unless every edge is given just once in each direction */
    TC_ONE_OR_BOTH, /* one edge, and then all must be given so */
    TC_ALWAYS_BOTH
} tc_ends;

/* Makes the arcs the graph's edges, in rising order. Loops are left out. */
tc_status tc_draft_finish(tc_graph_draft *draft, tc_ends ends);

/* Reads the table in the file's format, or else in the only one that accepts it. */
tc_status tc_draft_read(tc_graph_draft *draft);

/* ---- The grammars ---- */

#define TC_MULTILINE                                                                               \
    "this looks like a multiline adjacency list, which is not read; export a list of edges, as "   \
    "networkx's write_edgelist does"

tc_status tc_read_edges(tc_graph_draft *draft);
tc_status tc_read_adjacency(tc_graph_draft *draft);
tc_status tc_read_matrix(tc_graph_draft *draft);
tc_status tc_read_biadjacency(tc_graph_draft *draft);
tc_status tc_read_dimacs(tc_graph_draft *draft);
tc_status tc_read_pairs(tc_graph_draft *draft);
tc_status tc_read_matrix_market(tc_graph_draft *draft);

/* Whether a row has a pair of titles for the ends of an edge, and their columns. */
bool tc_find_end_titles(size_t ends[2], const tc_graph_draft *draft, size_t row);
bool tc_has_edge_header(const tc_graph_draft *draft);

/* Names the rows r1, r2, ... and then the columns c1, c2, ... */
tc_status tc_name_sides(tc_graph_draft *draft, size_t rows, size_t columns);

#endif
