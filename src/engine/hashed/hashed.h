/* What the files of the hashed sweep share. hashed.c has the idea. */
#ifndef TC_ENGINE_HASHED_HASHED_H
#define TC_ENGINE_HASHED_HASHED_H

#include "arith/modular.h"
#include "base/budget.h"
#include "base/machine.h"
#include "cover/cover.h"
#include "engine/engine.h"

/* How a sweep's state is packed into a key of one or more words.
 *
 * A state belongs to the first stop that it leaves open, and bit i of its key's window tells
 * whether the i-th stop from there is covered. Above the window lie the cover's counters and, when
 * the count is split, the score. The top bit of the last word is always set, so that no key looks
 * like an empty slot. */

/* It starts at 2^bits - 1 - most, so that one too many sets the guard bit above it. One that has
 * no `most` is a single bit, set by the first placement to cover it. */
typedef struct tc_counter {
    uint64_t least, most;
    size_t word;
    unsigned shift, bits;
} tc_counter;

typedef struct tc_keys {
    const tc_cover *cover;
    size_t stops;
    size_t window; /* in bits */
    size_t words;
    size_t most_moves;    /* placements anchored at one stop */
    tc_counter *counters; /* the cover's, and then the score if there is one */
    size_t counter_count;
    uint64_t *start, *guards; /* keys: the first state, and the guard bits */
} tc_keys;

/* Needs clearing even after a failure. */
tc_status tc_keys_init(tc_keys *keys, const tc_cover *cover, tc_budget *budget);
void tc_keys_clear(tc_keys *keys, tc_budget *budget);

/* A move is three keys: the bits that must be clear, those that it sets, and what it adds. */
enum { TC_MOVE_NEEDS, TC_MOVE_SETS, TC_MOVE_ADDS, TC_MOVE_KEYS };

/* Writes the move that lays a placement at its anchor. False if it alone passes a limit. */
bool tc_keys_move(uint64_t *move, const tc_keys *keys, const tc_cover_placement *placement);

/* Whether a state has an empty window, and every counter at its least or more. */
bool tc_keys_accept(const tc_keys *keys, const uint64_t *key);

size_t tc_keys_score(const tc_keys *keys, const uint64_t *key);

/* ---- The kinds of number that a sweep can add up, each a row of words called lanes ---- */

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a lane serves as one of GMP's limbs");

typedef enum tc_number_kind {
    TC_NUMBER_EXACT,   /* limbs, more of them as the sweep needs */
    TC_NUMBER_RESIDUE, /* one lane, modulo a modulus below 2^63 */
    TC_NUMBER_MODULAR  /* limbs, modulo one modulus of as many limbs */
} tc_number_kind;

typedef struct tc_numbers {
    tc_number_kind kind;
    size_t lanes;
    const uint64_t *modulus;
} tc_numbers;

/* Exact if `modulus` is NULL. The modulus must outlive the result. */
tc_numbers tc_numbers_modulo(mpz_srcptr modulus);

/* Makes a number that is all zeros 1. */
void tc_numbers_set_one(const tc_numbers *numbers, uint64_t *number);

/* Adds weight * term to a number that is modular or one residue. */
void tc_numbers_add_product(const tc_numbers *numbers, uint64_t *sum, const uint64_t *term,
                            mpz_srcptr weight);

/* Adds a number to an integer. */
void tc_numbers_total(const tc_numbers *numbers, mpz_t total, const uint64_t *number);

static inline bool tc_add_limbs(uint64_t *sum, const uint64_t *term, size_t lanes)
{
    enum { FEW = 4 };
    if (lanes > FEW)
        return mpn_add_n((mp_ptr)sum, (mp_srcptr)sum, (mp_srcptr)term, (mp_size_t)lanes);
    tc_uint128 carry = 0;
    for (size_t i = 0; i < lanes; i++, carry >>= 64) {
        carry += (tc_uint128)sum[i] + term[i];
        sum[i] = (uint64_t)carry;
    }
    return carry != 0;
}

/* Returns whether an exact sum carried out of its last lane. */
static inline __attribute__((always_inline)) bool
tc_numbers_add(const tc_numbers *numbers, uint64_t *sum, const uint64_t *term)
{
    const size_t lanes = numbers->lanes;
    switch (numbers->kind) {
    case TC_NUMBER_EXACT:
        return tc_add_limbs(sum, term, lanes);
    case TC_NUMBER_RESIDUE: {
        const uint64_t whole = *sum + *term, less = whole - *numbers->modulus;
        *sum = less < whole ? less : whole;
        break;
    }
    case TC_NUMBER_MODULAR:
        if (tc_add_limbs(sum, term, lanes) ||
            mpn_cmp((mp_srcptr)sum, (mp_srcptr)numbers->modulus, (mp_size_t)lanes) >= 0)
            mpn_sub_n((mp_ptr)sum, (mp_srcptr)sum, (mp_srcptr)numbers->modulus, (mp_size_t)lanes);
        break;
    }
    return false;
}

/* A hash table of the states at one stop. An entry is a key and then its payload, which starts as
 * zeros. A slot is empty when the last word of its key is 0. */

/* Starts zeroed. The caller keeps the number of words in a key and in an entry (the stride). */
typedef struct tc_states {
    _Alignas(64) uint64_t *entries; /* neighbouring tables belong to different threads */
    size_t slots;                   /* 0 or a power of two */
    size_t count;
    unsigned shift; /* from a hash to a slot */
} tc_states;

/* How many look-ups ahead of itself a loop should prefetch. */
enum { TC_STATES_LOOKAHEAD = 24 };

/* Doubles the slots. */
tc_status tc_states_grow(tc_states *states, size_t words, size_t stride, tc_budget *budget);

/* Lengthens every payload with zeros. */
tc_status tc_states_widen(tc_states *states, size_t stride, size_t wider, tc_budget *budget);

void tc_states_clear(tc_states *states, tc_budget *budget);

static inline size_t tc_states_home(const tc_states *states, const uint64_t *key, size_t words)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        hash = (hash ^ key[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash * 0xbf58476d1ce4e5b9U >> states->shift;
}

static inline void tc_states_prefetch(const tc_states *states, const uint64_t *key, size_t words,
                                      size_t stride)
{
    if (states->entries) {
        const uint64_t *entry = states->entries + tc_states_home(states, key, words) * stride;
        __builtin_prefetch(entry);
        __builtin_prefetch(entry + 2 * stride - 1);
    }
}

/* The key's entry, or else the empty slot where it belongs. The table must have slots. */
static inline uint64_t *tc_states_probe(const tc_states *states, const uint64_t *key, size_t words,
                                        size_t stride)
{
    for (size_t slot = tc_states_home(states, key, words);;
         slot = (slot + 1) & (states->slots - 1)) {
        uint64_t *entry = states->entries + slot * stride;
        size_t same = 0;
        while (same < words && entry[same] == key[same])
            same++;
        if (same == words || !entry[words - 1])
            return entry;
    }
}

/* The key's payload, entered if it is new. NULL stands for TC_LIMIT. */
static inline __attribute__((always_inline)) uint64_t *tc_states_enter(tc_states *states,
                                                                       const uint64_t *key,
                                                                       size_t words, size_t stride,
                                                                       tc_budget *budget)
{
    if (8 * states->count >= 5 * states->slots &&
        tc_states_grow(states, words, stride, budget) != TC_OK)
        return NULL;
    uint64_t *entry = tc_states_probe(states, key, words, stride);
    states->count += !entry[words - 1];
    for (size_t i = 0; i < words; i++)
        entry[i] = key[i];
    return entry + words;
}

/* Moves the entries to the front, after which the table can only be read in order or cleared. */
void tc_states_pack(tc_states *states, size_t words, size_t stride);

/* ---- The two inner loops that have vector forms ---- */

enum { TC_STENCIL_CELLS = 8, TC_SIEVE_BLOCK = 32, TC_GATHER_AHEAD = 24 };

/* Pieces that look alike in a one-word key: the cells after the first, and the bits of the window
 * at which one starts. */
typedef struct tc_stencil {
    uint64_t starts;
    unsigned size;
    uint8_t offsets[TC_STENCIL_CELLS];
} tc_stencil;

typedef struct tc_sieve {
    uint64_t window;  /* the bits of the window */
    uint64_t wanted;  /* those that only the stencils can cover */
    uint64_t offsets; /* every offset in a stencil, as bits */
    size_t count;
    tc_stencil *stencils;
} tc_sieve;

/* Sets stranded[i] to the open, wanted bits of keys[i] that no stencil can still cover. Both
 * arrays extend to a whole number of TC_SIEVE_BLOCK. */
typedef void (*tc_sieve_fn)(uint64_t *stranded, const uint64_t *keys, size_t count,
                            const tc_sieve *sieve);

/* One number for each node, `stride` words apart, of which `lanes` are in use. */
typedef struct tc_node_numbers {
    uint64_t *words;
    size_t stride, lanes;
    unsigned radix;          /* for exact sums: lane i weighs 2^(radix * i) */
    const uint64_t *modulus; /* or else, of one lane: below 2^63 */
} tc_node_numbers;

/* Writes `count` rows at `out`, each the sum of the `degree` rows that `edges` names next. An exact
 * sum passes each lane's excess on to the next lane, once. Returns the OR of their top lanes.
 * It prefetches the rows of TC_GATHER_AHEAD more edges, which must be there. */
typedef uint64_t (*tc_gather_fn)(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                                 size_t count, size_t degree);

void tc_hashed_sieve_portable(uint64_t *stranded, const uint64_t *keys, size_t count,
                              const tc_sieve *sieve);
void tc_hashed_sieve_avx2(uint64_t *stranded, const uint64_t *keys, size_t count,
                          const tc_sieve *sieve);
void tc_hashed_sieve_avx512(uint64_t *stranded, const uint64_t *keys, size_t count,
                            const tc_sieve *sieve);

/* These need a multiple of 1, 4 and 8 lanes. */
uint64_t tc_hashed_gather_portable(uint64_t *out, const tc_node_numbers *rows,
                                   const uint32_t *edges, size_t count, size_t degree);
uint64_t tc_hashed_gather_avx2(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                               size_t count, size_t degree);
uint64_t tc_hashed_gather_avx512(uint64_t *out, const tc_node_numbers *rows, const uint32_t *edges,
                                 size_t count, size_t degree);

tc_sieve_fn tc_hashed_sieve_for(tc_simd simd);
tc_gather_fn tc_hashed_gather_for(tc_simd simd, size_t lanes);

/* One step of a sweep: from a batch of states at one stop to their children at later stops. */

/* Where a child came from: a state of the batch, and a move of the stop. */
typedef struct tc_origin {
    uint32_t parent, move;
} tc_origin;

/* Which of 64 moves each value of one nibble of a key rules out. */
typedef struct tc_obstacles {
    uint64_t moves[16];
} tc_obstacles;

typedef struct tc_stepper {
    const tc_keys *keys;
    size_t batch;   /* the most parents in one step */
    size_t longest; /* no jump is longer. A child cut short has its first stop covered already */

    size_t sieve_from; /* the fewest states at a stop that are worth sieving */

    size_t move_count;
    uint64_t *moves;
    uint32_t *placements; /* of each move */

    /* For keys of one word. */
    size_t nibble_count;
    uint8_t nibbles[16];     /* the lowest bit of each nibble that some move needs */
    tc_obstacles *obstacles; /* for each of those, for every 64 moves */
    tc_sieve sieve;
    const tc_counter
        *spares; /* a limited monomino's, which can fill a few stranded cells; or NULL */
    tc_sieve_fn run_sieve;
} tc_stepper;

/* The children of one step, by parent and then by move. */
typedef struct tc_successors {
    size_t count;
    uint64_t *keys;
    uint64_t *notes; /* a word for each child, free for any use between steps */
    tc_origin *origins;
    uint32_t *jumps; /* how many stops after its parent each lies */
    uint32_t *order; /* room to sort them */
} tc_successors;

/* Needs clearing even after a failure. */
tc_status tc_stepper_init(tc_stepper *stepper, const tc_keys *keys, tc_budget *budget);
void tc_stepper_clear(tc_stepper *stepper, tc_budget *budget);

/* Prepares for `states` states at a stop, with only those pieces that end within `room` stops.
 * Where the states are many, steps also drop children that leave a cell which nothing can cover. */
void tc_stepper_visit(tc_stepper *stepper, size_t stop, uint64_t room, size_t states);

tc_status tc_successors_init(tc_successors *successors, const tc_stepper *stepper,
                             tc_budget *budget);
void tc_successors_clear(tc_successors *successors, tc_budget *budget);

/* Finds the children of `count` keys that lie `stride` words apart. */
void tc_stepper_step(const tc_stepper *stepper, tc_successors *successors, const uint64_t *parents,
                     size_t count, size_t stride);

/* A round of steps that threads share. First each steps its own batches of parents. Then each takes
 * a share of all the children, which are shared out by jump so that no two threads use one table.
 * A table thus gets its children in the same order however many threads there are. */

enum { TC_ROUND_BATCHES = 32, TC_ROUND_SHARES = 5 };

typedef struct tc_step_batch {
    tc_successors successors;
    size_t first_parent, first_child;   /* within the round */
    size_t shares[TC_ROUND_SHARES + 1]; /* where each starts in the successors' `order` */
} tc_step_batch;

/* Starts zeroed, but for the stepper. */
typedef struct tc_round {
    tc_stepper stepper;
    size_t parent_count, child_count, batch_count;
    tc_step_batch batches[TC_ROUND_BATCHES];
} tc_round;

/* Steps the first `parent_count` of `count` keys that lie `stride` words apart. */
tc_status tc_round_step(tc_round *round, const uint64_t *parents, size_t count, size_t stride,
                        tc_budget *budget);

void tc_round_clear(tc_round *round, tc_budget *budget);

/* The compiled sweep of a full strip, whose slices all have the same moves.
 *
 * The stops of a few slices, folded into a ring, are the layers of a graph. A node is a state, and
 * its number is how many ways lead from it to the end: the sum of its children's. No edge goes all
 * the way round, unless there is only one layer. */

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

void tc_state_graph_clear(tc_state_graph *graph, tc_budget *budget);

/* ---- Runs a strip's reduced graph from the far end back to the start, with no hashing ---- */

typedef struct tc_replay {
    const tc_state_graph *graph;
    tc_numbers numbers;
    tc_budget *budget;
    tc_node_numbers rows;
    size_t layer;         /* the last that it has found */
    uint64_t done, total; /* slices */
} tc_replay;

/* Stands at the far end of `total` slices. Needs clearing even after a failure. */
tc_status tc_replay_init(tc_replay *replay, const tc_state_graph *graph, uint64_t total,
                         tc_numbers numbers, tc_budget *budget);
void tc_replay_clear(tc_replay *replay);

/* Goes on until `length` slices are tiled, which must bring it to the start's layer. Then adds
 * their count to `total`. */
tc_status tc_replay_to(tc_replay *replay, uint64_t length, mpz_ptr total);

/* ---- The streaming sweep: any task, holding only the states of the present frontier ---- */

typedef enum tc_sieving { TC_SIEVE_WHERE_IT_PAYS, TC_SIEVE_ALWAYS, TC_SIEVE_NEVER } tc_sieving;

typedef struct tc_stream {
    const tc_keys *keys;
    tc_numbers numbers;
    tc_budget *budget;
    tc_round round;
    size_t first; /* the round's first parent */
    bool carried[TC_ROUND_SHARES];
    tc_states *ring; /* stop s has ring[s & last], as no jump is longer than the window */
    size_t last, stop;
    double seconds; /* so far, reckoned from its work */
} tc_stream;

/* The budget owns all that it holds. A cover with weights needs numbers that
 * tc_numbers_add_product() takes. */
tc_status tc_stream_begin(tc_stream *sweep, const tc_keys *keys, tc_numbers numbers,
                          tc_sieving sieving, tc_budget *budget);

/* Passes stops until the end, or until it has taken `seconds` in all. */
tc_status tc_stream_go_on(tc_stream *sweep, double seconds);

/* All that it holds. */
size_t tc_stream_states(const tc_stream *sweep);

/* Sweeps to the end, and adds the solutions of score j to totals[j]. */
tc_status tc_stream_finish(mpz_ptr totals, tc_stream *sweep);

/* ---- Which route a query takes, and roughly what that costs ---- */

/* TC_UNSUPPORTED for the few tasks that no sweep counts. */
tc_status tc_hashed_accept(const tc_task *task, tc_error *error);

/* The strip that serves every length up to `length` along an axis, or TC_UNSUPPORTED. */
tc_status tc_hashed_any_length(tc_ring *strip, const tc_task *task, unsigned axis, uint64_t length,
                               tc_error *error);

/* Whether to count one board through a compiled strip; that depends on the query alone. */
bool tc_hashed_choose_strip(tc_ring *strip, const tc_query *query);

/* As tc_engine's estimate(). */
tc_status tc_hashed_estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                             tc_error *error);

/* ---- Single tilings, picked by rank from the counts of every state ---- */

/* As tc_engine's unrank(). */
tc_status tc_hashed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                           tc_placements_fn receive, void *context);

#endif
