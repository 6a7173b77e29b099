/* A graph whose perfect matchings are the tilings, and the signs that make it a skew matrix. */
#ifndef TC_ENGINE_DETERMINANT_PAIR_GRAPH_H
#define TC_ENGINE_DETERMINANT_PAIR_GRAPH_H

#include "base/random.h"
#include "cover/cover.h"

#define TC_NO_VERTEX UINT32_MAX

/* The major seam joins the last line of a board to the first. It is the twisted one, if any is.
 * The minor seam joins the two ends of each line. */
enum { TC_MAJOR_SEAM = 1, TC_MINOR_SEAM = 2 };

/* Edges of one kind have one value in the matrix, but for its sign. Kind 0 is all zeros. */
typedef struct tc_edge_kind {
    int64_t score;
    uint32_t weight; /* is weights[this] of the graph, and weights[0] is 1 */
    uint32_t seams;  /* that it crosses */
} tc_edge_kind;

/* Edges may repeat. A loop stands for a placement of one item, which it covers once. */
typedef struct tc_pair_edge {
    uint32_t ends[2];
    uint32_t entry;     /* in row ends[0]: twice its kind, and 1 more if it is negated */
    uint32_t placement; /* of the cover */
} tc_pair_edge;

enum { TC_REMEMBERED_KINDS = 256 };

/* Its memory belongs to its budget. Dart 2 e + i is edge e, as it leaves ends[i]. */
typedef struct tc_pair_graph {
    tc_budget *budget;
    size_t vertices, edge_count, kind_count, weight_count;
    tc_pair_edge *edges;
    tc_edge_kind *kinds;
    mpz_srcptr weights; /* a cover's, or `one` */
    mpz_t one;
    uint32_t recent_kinds[TC_REMEMBERED_KINDS]; /* by a hash */
    bool is_drawn;                              /* its edges took their signs from a board */
    tc_join major_join, minor_join;

    /* From tc_index_darts(). */
    uint32_t *first, *darts; /* darts[first[v]] to darts[first[v + 1] - 1] leave v */
    uint32_t *forest;        /* darts that span each component, each after that to its tail */
    size_t forest_size;
    bool *is_white; /* along the forest, every second vertex */
    bool is_bipartite;

    uint32_t *partner; /* from tc_match_vertices() */
} tc_pair_graph;

static inline uint32_t tc_dart_tail(const tc_pair_graph *graph, uint32_t dart)
{
    return graph->edges[dart / 2].ends[dart % 2];
}

static inline uint32_t tc_dart_head(const tc_pair_graph *graph, uint32_t dart)
{
    return tc_dart_tail(graph, dart ^ 1);
}

/* In the row of its tail. */
static inline uint32_t tc_dart_entry(const tc_pair_graph *graph, uint32_t dart)
{
    return graph->edges[dart / 2].entry ^ (dart % 2);
}

static inline const tc_edge_kind *tc_dart_kind(const tc_pair_graph *graph, uint32_t dart)
{
    return &graph->kinds[graph->edges[dart / 2].entry / 2];
}

/* ---- pair_graph.c ---- */

/* Starts a graph without edges, whose one weight is 1, with room for so many. */
tc_status tc_pair_graph_init(tc_pair_graph *graph, size_t vertices, size_t edges,
                             tc_budget *budget);

/* Leaves room for so many new edges. A copy of the graph keeps the old ones. */
tc_status tc_remove_pair_edges(tc_pair_graph *graph, size_t room);

/* There must be room for it. Its `entry` is 1 if it is negated, and otherwise 0. */
tc_status tc_add_pair_edge(tc_pair_graph *graph, tc_pair_edge edge, tc_edge_kind kind);

/* Must follow any change to the edges' ends. */
tc_status tc_index_darts(tc_pair_graph *graph);

/* Whether the board itself shows the graph without a crossing. */
bool tc_can_draw_edges(const tc_task *task);

/* The indexed graph of a cover, which must outlive it. TC_UNSUPPORTED unless every item is covered
 * exactly once, by placements of one or two items. */
tc_status tc_pair_graph_of_cover(tc_pair_graph *graph, const tc_cover *cover, const tc_task *task,
                                 tc_budget *budget);

/* A dart from a vertex to its partner. */
uint32_t tc_matched_dart(const tc_pair_graph *graph, uint32_t vertex);

/* Whether a permutation is odd. It is sorted on the way. */
bool tc_sort_permutation(uint32_t *image, size_t length);

/* ---- blossoms.c ---- */

/* Sets each vertex's partner in some perfect matching, if there is one. Loops take no part. */
tc_status tc_match_vertices(bool *found, tc_pair_graph *graph);

/* ---- drawing.c ---- */

/* A flat board, which signs the edges between its neighbouring cells. */
typedef struct tc_board_drawing {
    tc_pair_graph *graph;
    const tc_board *board;
    const uint32_t *vertex_at; /* for each cell, 1 more than its vertex, or 0 */
    unsigned major;
    bool *odd_after;  /* for each cell: the number of vertices after it in its line is odd */
    bool *odd_before; /* for each line: that of the vertices in earlier lines is */
} tc_board_drawing;

/* The cell at `place` in the line that is `line` steps along `axis`. */
static inline size_t tc_cell_in_line(const tc_board *board, unsigned axis, size_t line,
                                     size_t place)
{
    return axis == TC_COL ? line * board->size[TC_ROW] + place : place * board->size[TC_ROW] + line;
}

tc_status tc_board_drawing_init(tc_board_drawing *drawing, tc_pair_graph *graph,
                                const tc_board *board, const uint32_t *vertex_at);

/* Adds the edge from a cell to a neighbour that lies ahead along an axis. Only a board of squares
 * has seams. */
tc_status tc_draw_edge(const tc_board_drawing *drawing, size_t from, size_t to, unsigned axis,
                       bool over_seam, tc_edge_kind kind, uint32_t placement);

/* The count is the sum, over some terms, of the coefficient times the Pfaffian in which the edges
 * over the two seams are multiplied by x and y. */
typedef struct tc_pfaffian_term {
    uint64_t coefficient, x, y;
} tc_pfaffian_term;

enum { TC_MAX_PFAFFIANS = 4 };

unsigned tc_pfaffians_needed(tc_join one, tc_join other);

/* Several terms need an odd prime, and a twisted join one that is 1 modulo 4. */
void tc_pfaffian_terms(tc_pfaffian_term terms[TC_MAX_PFAFFIANS], const tc_pair_graph *graph,
                       uint64_t prime);

/* Whether that sum gives the partners' matching, and so every other, a minus sign. */
tc_status tc_find_common_sign(bool *negative, const tc_pair_graph *graph);

/* ---- embedding.c: each is TC_UNSUPPORTED if the graph is not planar ---- */

/* Sets the dart that follows each round its face. The graph has no loops. */
tc_status tc_embed(uint32_t **next, const tc_pair_graph *graph);

/* Replaces the loops by more vertices and edges, with the same matchings. */
tc_status tc_replace_loops(tc_pair_graph *graph);

/* Signs the edges, so that all perfect matchings have one sign in the Pfaffian. */
tc_status tc_orient_edges(tc_pair_graph *graph);

/* ---- scores.c: loops take part ---- */

/* Every perfect matching scores least + k step, for some k < count. */
typedef struct tc_score_range {
    int64_t least;
    uint64_t step, count;
} tc_score_range;

tc_status tc_find_score_range(tc_score_range *range, const tc_pair_graph *graph);

/* Sets the least score of a perfect matching, or the greatest, if one exists. It then removes edges
 * and gives the others new scores, none negative, so that just those matchings have the least new
 * score. Without odd cycles the new scores are all 0. */
tc_status tc_keep_best_edges(bool *exists, int64_t *best, tc_pair_graph *graph, bool greatest);

/* ---- twists.c ---- */

typedef struct tc_twists {
    const tc_pair_graph *graph;
    uint64_t *bit_of; /* for each edge, the first of its two in a state */
    size_t faces;     /* that can be twisted, but for those in `squares` */
    uint32_t *first;  /* for each, its place in `bits` */
    uint64_t *bits;   /* of their edges, in order round them */
    size_t words, plane,
        depth; /* in a state; and, on a board of squares, in a plane and a column */
    uint64_t *extremes, *state, *squares;
} tc_twists;

/* The graph is matched. `grid` is its task if that is plain dominoes on an unwrapped board of
 * squares, or else NULL. TC_UNSUPPORTED unless it is planar and bipartite, with small faces. */
tc_status tc_twists_init(tc_twists *twists, const tc_pair_graph *graph, const tc_cover *cover,
                         const tc_task *grid);

/* Lists the placements of an exactly uniform perfect matching. */
tc_status tc_twists_draw(uint32_t *placements, const tc_twists *twists, tc_random *random);

#endif
