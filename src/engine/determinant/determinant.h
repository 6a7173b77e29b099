/* What the files of the determinant engines share. A task becomes a graph whose perfect matchings
 * are its tilings; signs make that a skew matrix; an elimination is planned once, and a kernel runs
 * it modulo each prime. */
#ifndef TC_ENGINE_DETERMINANT_DETERMINANT_H
#define TC_ENGINE_DETERMINANT_DETERMINANT_H

#include "arith/lanes.h"
#include "engine/engine.h"

/* ---- graph.c ---- */

/* The major seam joins the last line of a board to the first. It is the twisted one, if any is.
 * The minor seam joins the two ends of each line. */
enum { TC_MAJOR_SEAM = 1, TC_MINOR_SEAM = 2 };

/* Edges of one kind have one value in the matrix, but for its sign. Kind 0 is all zeros. */
typedef struct tc_edge_kind {
    int64_t score;
    uint32_t weight; /* is weights[this] of the graph, and weights[0] is 1 */
    uint32_t seam;   /* that it crosses, if any */
} tc_edge_kind;

/* Edges may repeat. A loop stands for a placement of one item, which it covers once. */
typedef struct tc_pair_edge {
    uint32_t ends[2];
    uint32_t entry;     /* in row ends[0]: twice its kind, and 1 more if it is negated */
    uint32_t placement; /* of the cover; without one, twice the cell of ends[0], plus the axis */
} tc_pair_edge;

enum { TC_REMEMBERED_KINDS = 256 };

/* Starts zeroed but for its task, and the budget that owns its memory. Dart 2 e + i is edge e, as
 * it leaves ends[i]. */
typedef struct tc_pair_graph {
    const tc_task *task;
    tc_budget *budget;
    const tc_cover *cover; /* NULL for plain dominoes on squares, which need none */
    size_t vertices, edge_count, kind_count, weight_count;
    tc_pair_edge *edges;
    tc_edge_kind *kinds;
    mpz_srcptr weights; /* the cover's, or `one` */
    mpz_t one;
    uint32_t recent_kinds[TC_REMEMBERED_KINDS]; /* by a hash */
    tc_join major_join, minor_join;             /* where some edge crosses that seam */

    /* From tc_index_darts(). */
    uint32_t *first, *darts; /* darts[first[v]] to darts[first[v + 1] - 1] leave v */
    uint32_t *forest;        /* darts that span each component, each after that to its tail */
    size_t forest_size;
    bool *is_white; /* along the forest, every second vertex */
    bool is_bipartite;

    uint32_t *mates; /* from tc_match_vertices(): the dart from each vertex to its partner */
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

static inline uint32_t tc_vertex_degree(const tc_pair_graph *graph, uint32_t vertex)
{
    return graph->first[vertex + 1] - graph->first[vertex];
}

static inline uint32_t tc_vertex_partner(const tc_pair_graph *graph, uint32_t vertex)
{
    return tc_dart_head(graph, graph->mates[vertex]);
}

/* For blocks that last no longer than a function. */
static inline tc_budget tc_scratch_of(tc_budget *budget)
{
    return (tc_budget){.run = budget->run, .parent = budget};
}

/* Leaves the graph with no edges, and room for so many. A copy of it keeps the old ones. */
tc_status tc_start_pair_edges(tc_pair_graph *graph, size_t room);

/* There must be room for it. Its `entry` is 1 if it is negated, and otherwise 0. */
tc_status tc_add_pair_edge(tc_pair_graph *graph, tc_pair_edge edge, tc_edge_kind kind);

/* Must follow any change to the edges' ends. */
tc_status tc_index_darts(tc_pair_graph *graph);

/* The indexed graph of a cover, which must outlive it. TC_UNSUPPORTED unless every item is covered
 * exactly once, by placements of one or two items. */
tc_status tc_pair_graph_of_cover(tc_pair_graph *graph, const tc_cover *cover);

/* Of a task without a symmetry. */
tc_placement tc_edge_piece(const tc_pair_graph *graph, uint32_t edge);

/* Whether a permutation is odd. It is sorted on the way. */
bool tc_sort_permutation(uint32_t *image, size_t length);

/* ---- squares.c ---- */

/* The indexed graph of plain dominoes, straight from the board. Its count is below 2^bits. */
tc_status tc_pair_graph_of_squares(tc_pair_graph *graph, uint64_t *bits);

/* ---- drawing.c ---- */

/* Whether the board itself shows the graph without a crossing. */
bool tc_can_draw_edges(const tc_task *task);

/* A flat board, which signs the edges between its neighbouring cells. */
typedef struct tc_board_drawing {
    tc_pair_graph *graph;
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
                                const uint32_t *vertex_at);

/* Adds the edge from a cell to a neighbour that lies ahead of it, if need be over a join. */
tc_status tc_draw_edge(const tc_board_drawing *drawing, const tc_point *from, const tc_point *to,
                       tc_edge_kind kind, uint32_t placement);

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

/* Whether that sum gives the graph's matching, and so every other, a minus sign. */
tc_status tc_find_common_sign(bool *negative, const tc_pair_graph *graph);

/* ---- embedding.c: each is TC_UNSUPPORTED if the graph is not planar ---- */

/* Sets the dart that follows each round its face. The graph has no loops, and no seams. */
tc_status tc_embed(uint32_t *next, const tc_pair_graph *graph);

/* Replaces the loops by more vertices and edges, with the same matchings. */
tc_status tc_replace_loops(tc_pair_graph *graph);

/* Signs the edges, so that all perfect matchings have one sign in the Pfaffian. */
tc_status tc_orient_edges(tc_pair_graph *graph);

/* ---- matching.c ---- */

/* Sets the mates of some perfect matching, if there is one. */
tc_status tc_match_vertices(bool *exists, tc_pair_graph *graph);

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

/* Gives so many exactly uniform perfect matchings, each as the mates of the matched graph.
 * TC_UNSUPPORTED unless that is planar and bipartite, with small faces. */
tc_status tc_sample_by_twists(tc_pair_graph *graph, tc_random *random, uint64_t samples,
                              tc_status (*receive)(void *context), void *context);

/* ---- propagation.c and ordering.c: the plans of the two eliminations, on a matched graph ---- */

/* What one pass of an elimination takes, and how many vectors it holds. */
typedef struct tc_pass_cost {
    double seconds, vectors;
} tc_pass_cost;

/* Measured, for an operation on one vector of any kernel. */
#define TC_SUM_SECONDS 1e-9
#define TC_PRODUCT_SECONDS 1.2e-9
#define TC_INVERSION_SECONDS 3e-7

/* Propagation takes the black vertices as equations and the white ones as unknowns. It keeps each
 * unknown that is still needed in a slot, as a row of coefficients over some free parameters. */
typedef enum tc_step_kind {
    TC_STEP_SUM,      /* the target is the signed sum of the first three sources */
    TC_STEP_WEIGHTED, /* the same, with any entries, divided by the last entry */
    TC_STEP_FREE,     /* the target is a new parameter */
    TC_STEP_CONSTRAIN /* the weighted sum of the sources is zero, which settles one parameter */
} tc_step_kind;

/* An unused source is the row of zeros. */
enum { TC_SLOT_ZERO, TC_SLOT_CONSTRAINT, TC_SLOTS_RESERVED };
enum { TC_STEP_SOURCES = 4 };

typedef struct tc_step {
    uint32_t source[TC_STEP_SOURCES], entry[TC_STEP_SOURCES], target;
    uint8_t kind;
    uint8_t last_use; /* a bit for each source that is never read again; the target may be one */
} tc_step;

typedef struct tc_propagation {
    tc_step *steps;
    size_t length, slots, parameters; /* the last two are the most at once */
    bool negative;                    /* the sign that the Pfaffian has beyond the pivots */
} tc_propagation;

/* Takes the vertices in the order of their numbers. The graph is bipartite, and no vertex has more
 * than TC_STEP_SOURCES edges. */
tc_status tc_plan_propagation(tc_propagation *plan, tc_pass_cost *cost, const tc_pair_graph *graph);

/* A vertex's turn in the elimination by fronts, which are kept on a stack. */
typedef struct tc_turn {
    uint32_t vertex;
    uint32_t size, merged; /* the most that its front holds, and then the one beneath, besides
                              vertices that were waiting */
    bool opens;            /* it starts a new front */
    bool closes;           /* its front is then added to the one beneath */
} tc_turn;

typedef struct tc_front_plan {
    tc_turn *turns;
    uint32_t *turn_of; /* each vertex */
    size_t filled;     /* entries of the pivots' columns */
} tc_front_plan;

tc_status tc_plan_fronts(tc_front_plan *plan, tc_pass_cost *cost, const tc_pair_graph *graph);

/* The likely cost, on a graph that a cut through `across` vertices halves. */
tc_pass_cost tc_guess_fronts(double vertices, double across, bool is_bipartite);

/* ---- pfaffian.c ---- */

/* As a query's route, for tests: never propagate. */
enum { TC_ROUTE_FRONTS = 1 };

typedef struct tc_pfaffian {
    /* Set by the caller. */
    tc_pair_graph graph;
    tc_query query;
    bool finds_uses;  /* after the count come the parts of it that use each edge */
    tc_factor factor; /* just its bits, and only where the graph has no cover */

    /* Set by tc_plan_pfaffian(). */
    size_t width;         /* the values that come from residues: of an extreme, at most its count */
    bool needs_gradient;  /* for uses, or a total */
    bool exists;          /* there is a perfect matching */
    bool negative;        /* each has a minus sign in the sum of Pfaffians */
    tc_score_range range; /* the points to evaluate */
    int64_t best;         /* of an extreme */
    tc_propagation propagation; /* if it has steps, there are no fronts */
    tc_front_plan fronts;
    tc_pass_cost pass;
} tc_pfaffian;

/* TC_UNSUPPORTED unless the query's modulus is none, or a prime that one elimination can serve. */
tc_status tc_accept_pfaffian_query(const tc_query *query, tc_error *error);

/* TC_UNSUPPORTED if no signs can be found for the graph. */
tc_status tc_plan_pfaffian(tc_pfaffian *pfaffian);

/* ---- evaluation.c ---- */

/* The size of a job, as planned or as guessed. */
typedef struct tc_pfaffian_size {
    tc_pass_cost pass;
    double terms, points, width, bits, per_window, shared_bytes;
} tc_pfaffian_size;

/* Both return how many passes may run at once. */
unsigned tc_price_pfaffian(tc_cost *cost, const tc_pfaffian *pfaffian);
unsigned tc_price_size(tc_cost *cost, const tc_pfaffian_size *size, mpz_srcptr modulus,
                       const tc_machine *machine);

/* Sets the values, which start as 0. Stored work knows their residues by `name`, unless NULL. */
tc_status tc_evaluate_pfaffian(mpz_ptr values, const tc_pfaffian *pfaffian, const char *name);

/* ---- interpolation.c ---- */

/* A number whose `step`th power has an order above `length`. The prime exceeds step length + 1. */
uint64_t tc_interpolation_ratio(uint64_t step, size_t length, uint64_t prime);

/* Replaces the n values at q, q^2, ... by the coefficients. The order of q is above n. */
tc_status tc_interpolate(uint64_t *values, size_t n, uint64_t q, uint64_t prime, tc_budget *budget);

/* ---- The kernels ---- */

/* One elimination, with a prime and a point in each lane of a vector. */
typedef struct tc_pass {
    const tc_pfaffian *pfaffian;
    tc_budget *budget;
    void **room; /* what this kernel keeps in the budget for its next pass; NULL at first */
    uint64_t primes[TC_MAX_LANES];
    const uint64_t *weights[TC_MAX_LANES];                      /* the graph's, reduced */
    uint64_t x[TC_MAX_LANES], y[TC_MAX_LANES], z[TC_MAX_LANES]; /* a score s gives z^s */
    uint64_t scale[TC_MAX_LANES];                               /* multiplies every result */

    /* Where each lane adds its Pfaffian, and then the terms that use each edge if that is asked. */
    uint64_t *sums[TC_MAX_LANES];
    bool diverged; /* no pivot suited every lane, so nothing was added: try them one by one */
} tc_pass;

/* The portable kernel has one lane and takes any prime; the others take primes from 5 to 2^50. */
tc_status tc_run_pass_portable(tc_pass *pass);
tc_status tc_run_pass_avx2(tc_pass *pass);
tc_status tc_run_pass_avx512(tc_pass *pass);

#endif
