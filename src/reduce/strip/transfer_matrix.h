/* The transfer matrix T of a cover that repeats, with a start vector u and an end vector v: the
 * board that has k more periods counts u T^k v. See doc/algorithms/transfer-matrix.md. */
#ifndef TC_REDUCE_STRIP_TRANSFER_MATRIX_H
#define TC_REDUCE_STRIP_TRANSFER_MATRIX_H

#include "cover/cover.h"

/* A cover in which the `period` stops from `start` on come twice, and might come any number of
 * times, or not at all. The stops before them are its head, and those after them its tail. */
typedef struct tc_model {
    tc_cover cover;
    uint32_t start, period;
    bool stops_short;      /* the tail is no part of the board, which ends where a period does */
    unsigned multiplicity; /* each solution counts this many times */

    /* A split score has a digit for each statistic: in the cover, and as it is wanted. */
    size_t statistics;
    uint64_t own_strides[TC_MAX_STATISTICS], strides[TC_MAX_STATISTICS];
} tc_model;

/* A limit on copies is counted in the states up to here. */
enum { TC_MAX_COUNTED_COPIES = 1 << 24 };

/* ---- states.c ---- */

/* Lays a placement. Each edge of the head belongs to the node that it enters, and every other edge
 * to the node that it leaves, so that all of them point away from the period's start. */
typedef struct tc_state_edge {
    uint32_t other, next; /* the node at its far end; the owner's next edge, or 0 */
    uint32_t weight;      /* the cover's */
    int64_t factor;       /* of that weight */
    int64_t score;        /* negated where the least is sought */
} tc_state_edge;

/* A stop, with all that earlier placements have covered from there on. */
typedef struct tc_state_node {
    uint32_t stop, edges;
    bool live; /* it leads to a solution; not kept in the head */
} tc_state_node;

/* A state between two periods: where it is reached, and where it goes on. */
typedef struct tc_state {
    uint32_t arrival, into_period, into_tail;
} tc_state;

/* The start; a dead end; and every solution. */
enum { TC_SOURCE_NODE, TC_NO_NODE, TC_SINK_NODE };

/* A total marks one piece of each tiling, so that it is a plain count of twice as many states. */
typedef struct tc_state_graph {
    tc_state_node *nodes;
    tc_state_edge *edges; /* from 1 */
    tc_state *states;     /* all live */
    uint32_t *order;      /* the nodes by rising stop */
    size_t node_count, edge_count, state_count;
    size_t acted_on; /* the states that differ in more than what they hold for the tail */
} tc_state_graph;

/* TC_LIMIT past `most_edges`, and TC_UNSUPPORTED if the model does not repeat after all. */
tc_status tc_state_graph_find(tc_state_graph *graph, const tc_model *model, double most_edges,
                              tc_budget *budget);

/* ---- transfer_matrix.c ---- */

/* weight * y^score * the value of a node. The weight is read-only, and owns no memory. */
typedef struct tc_arc {
    uint32_t node;
    int64_t score;
    mpz_t weight;
} tc_arc;

/* The sum of some arcs. */
typedef struct tc_linear_form {
    const tc_arc *arcs;
    size_t count;
} tc_linear_form;

/* Node 0 is the constant 1. A state has its entry of v as its form, and takes the value of node
 * `next` after each step. The form of any other node is in the states and in earlier nodes. */
typedef struct tc_matrix_node {
    tc_linear_form form;
    uint32_t next; /* 0 unless it is a state */
} tc_matrix_node;

/* Starts zeroed but for the tally, and is freed by clearing its budget. */
typedef struct tc_transfer_matrix {
    tc_tally tally;
    tc_budget budget;
    tc_matrix_node *nodes;
    tc_arc *start; /* u */
    size_t node_count, start_count;
    uint64_t arcs;  /* that a step follows */
    uint64_t order; /* proved: the counts obey a recurrence of at most this order from k = 0 */
    unsigned radix; /* from tc_digit_radix(), or 0 */
    double bits;    /* that a count gains in a step, roughly */
} tc_transfer_matrix;

/* Adds a model's counts to the matrix's. TC_LIMIT if that would pass `seconds`, from which it
 * takes what it spends. The clock has no say: they are reckoned from the work done. */
tc_status tc_transfer_matrix_add(tc_transfer_matrix *matrix, const tc_model *model, double *seconds,
                                 const tc_run *run);

/* ---- powers.c, for any matrix, and digits.c, for a plain count with small weights ---- */

enum { TC_BLOCK_DIGITS = 16 };
typedef struct tc_digit_block {
    _Alignas(64) double digit[TC_BLOCK_DIGITS];
} tc_digit_block;

typedef struct tc_small_arc {
    uint32_t node;
    float weight;
} tc_small_arc;

typedef struct tc_digits {
    tc_budget budget;
    unsigned radix; /* 0 until the rest is set */
    size_t states, step_arcs;
    uint32_t count_node, *sizes, *next;
    tc_small_arc *arcs;
    tc_digit_block **blocks; /* [b][s] is block b of state s */
    size_t length, room;     /* in blocks */
    tc_digit_block *values;  /* one block of every node */
    double *carries;         /* of each state */
    uint64_t *words;         /* room for the digits of one number */
} tc_digits;

/* Takes one block of every state through a step, with their carries in and out; or else writes that
 * block of the count after them. */
typedef void tc_step_digits_fn(tc_digits *work, tc_digit_block *block, bool steps);
tc_step_digits_fn tc_step_digits_portable, tc_step_digits_avx2, tc_step_digits_avx512;

/* The counts by score, from 0. Only a split count has more than one. An extreme has one, for its
 * best score, or none if there is no tiling. */
typedef struct tc_score_counts {
    mpz_ptr counts;
    size_t length, capacity;
    int64_t best;
} tc_score_counts;

/* T^k v, for one k after another. Clearing is safe when it is zeroed. */
typedef struct tc_matrix_powers {
    const tc_transfer_matrix *matrix;
    mpz_srcptr modulus;
    uint64_t k;
    tc_score_counts *values; /* of each node, and then of u T^k v */
    size_t count;
    tc_digits digits; /* in place of the nodes' values */
} tc_matrix_powers;

/* Goes on to a k that is no less than the last, and gives u T^k v, which is not fully reduced. The
 * first two fields must be set. */
tc_status tc_matrix_power(const tc_score_counts **value, tc_matrix_powers *powers, uint64_t k,
                          const tc_run *run);
void tc_matrix_powers_clear(tc_matrix_powers *powers);

/* The bits of a digit, or 0 if the weights are too large. */
unsigned tc_digit_radix(const tc_transfer_matrix *matrix);
tc_status tc_digits_power(mpz_t count, tc_matrix_powers *powers, uint64_t k, const tc_run *run);

#endif
