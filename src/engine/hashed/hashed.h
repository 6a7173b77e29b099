/* What the files of the hashed sweep share; hashed.c has the idea. A strip's transfer matrix finds
 * its states through the same trellis. */
#ifndef TC_ENGINE_HASHED_HASHED_H
#define TC_ENGINE_HASHED_HASHED_H

#include "engine/engine.h"

/* ---- keys.c: how a state is packed into a key of one or more words ----
 *
 * A state belongs to the first stop that it leaves open, and bit i of its key's window tells
 * whether the i-th stop from there is covered. Above the window lie the cover's counters and, when
 * the count is split, the score. The top bit of the last word is always set, so that no key looks
 * like an empty slot. */

/* It starts at `zero`, 2^bits - 1 - most, so that one too many sets the guard bit above it. One
 * that has no `most` is a single bit, set by the first placement to cover it. */
typedef struct tc_counter {
    uint64_t least, most, zero;
    size_t word;
    unsigned shift, bits;
} tc_counter;

typedef struct tc_keys {
    const tc_cover *cover;
    size_t window; /* in bits */
    size_t words;
    size_t most_moves;    /* placements anchored at one stop */
    tc_counter *counters; /* the cover's, and then the score if there is one */
    size_t counter_count;
    uint64_t *start, *guards; /* keys: the first state, and the guard bits */
} tc_keys;

tc_status tc_keys_init(tc_keys *keys, const tc_cover *cover, tc_budget *budget);

/* A move is three keys: the bits that must be clear, those that it sets, and what it adds. */
enum { TC_MOVE_NEEDS, TC_MOVE_SETS, TC_MOVE_ADDS, TC_MOVE_KEYS };

/* Writes the move that lays a placement at its anchor. False if it alone passes a limit. */
bool tc_keys_move(uint64_t *move, const tc_keys *keys, const tc_cover_placement *placement);

/* Whether a state has an empty window, and every counter at its least or more. */
bool tc_keys_accept(const tc_keys *keys, const uint64_t *key);

static inline uint64_t tc_counter_value(const tc_counter *counter, const uint64_t *key)
{
    const uint64_t field = ((uint64_t)1 << counter->bits) - 1;
    return (key[counter->word] >> counter->shift & field) - counter->zero;
}

/* ---- tables.c: a hash table of the states at one stop ----
 *
 * An entry is a key of `words` words and then its payload, which starts as zeros: `stride` words in
 * all. The caller keeps both numbers. A slot is empty when the last word of its key is 0. */

/* Starts zeroed. */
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

/* Moves the entries to the front, after which the table can only be read in order or cleared. */
void tc_states_pack(tc_states *states, size_t words, size_t stride);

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
TC_EXPANDED uint64_t *tc_states_enter(tc_states *states, const uint64_t *key, size_t words,
                                      size_t stride, tc_budget *budget)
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

/* ---- sieve_body.h: finds the cells that a one-word key has left no way to cover ---- */

enum { TC_STENCIL_CELLS = 8, TC_SIEVE_BLOCK = 32 };

/* Pieces that look alike: their cells as bits from the first, and the bits of the window at which
 * one starts. */
typedef struct tc_stencil {
    uint64_t cells, starts;
} tc_stencil;

typedef struct tc_sieve {
    uint64_t window;          /* the bits of the window */
    uint64_t wanted;          /* those that only the stencils can cover */
    const tc_counter *spares; /* of a limited monomino, which can fill a few cells; or NULL */
    size_t count;
    tc_stencil *stencils;
} tc_sieve;

/* Sets stranded[i] to the open, wanted bits of keys[i] that no stencil can still cover. Both
 * arrays extend to a whole number of TC_SIEVE_BLOCK. */
typedef void tc_sieve_fn(uint64_t *stranded, const uint64_t *keys, size_t count,
                         const tc_sieve *sieve);
tc_sieve_fn tc_sieve_keys_portable, tc_sieve_keys_avx2, tc_sieve_keys_avx512;

/* ---- step.c: from a batch of states at one stop to their children at later stops ---- */

/* Where a child came from: a state of the batch, and a move of the stop. */
typedef struct tc_origin {
    uint32_t parent, move;
} tc_origin;

typedef struct tc_stepper {
    const tc_keys *keys;
    size_t batch; /* the most parents in one step */

    /* No jump is longer. A child that is cut short has its first stop covered already. Its own only
     * child is then itself, further on, by no move. */
    size_t longest;

    size_t move_count;
    uint64_t *moves;
    uint32_t *placements; /* of each move */

    /* For keys of one word. */
    size_t sieve_from; /* more states than this at a stop are worth sieving */
    tc_sieve sieve;
    tc_sieve_fn *run_sieve;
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

tc_status tc_stepper_init(tc_stepper *stepper, const tc_keys *keys, tc_budget *budget);
tc_status tc_successors_init(tc_successors *successors, const tc_stepper *stepper,
                             tc_budget *budget);

/* Prepares for `states` states at a stop. Where they are many, steps also drop children that leave
 * a cell which nothing can cover; with 0 they never do. */
void tc_stepper_visit(tc_stepper *stepper, size_t stop, size_t states);

/* Finds the children of `count` keys that lie `stride` words apart. */
void tc_stepper_step(const tc_stepper *stepper, tc_successors *successors, const uint64_t *parents,
                     size_t count, size_t stride);

/* ---- sweep.c: the sweep that counts, holding only the states of its frontier ---- */

typedef struct tc_hashed_sweep tc_hashed_sweep;

/* Stands at the first stop. The budget owns all of it. The modulus may be NULL. */
tc_status tc_hashed_begin(tc_hashed_sweep **made, const tc_cover *cover, mpz_srcptr modulus,
                          tc_budget *budget);

/* How far a sweep has come. */
typedef struct tc_hashed_progress {
    size_t stop, states;
    double seconds; /* reckoned from its work */
} tc_hashed_progress;

/* Passes stops until the end, or until it has taken `seconds` in all. */
tc_status tc_hashed_go_on(tc_hashed_progress *progress, tc_hashed_sweep *sweep, double seconds);

/* Sets the cover's values, which start as 0, from a sweep that has reached the end. */
void tc_hashed_finish(mpz_ptr values, tc_hashed_sweep *sweep);

/* ---- trellis.c: every state of a sweep, as the nodes of a layered graph ---- */

/* Lays a placement; or none, to pass stops that are covered already. */
typedef struct tc_trellis_edge {
    uint32_t child, placement;
} tc_trellis_edge;

/* Its edges are in the order of their placements. */
typedef struct tc_trellis_node {
    uint32_t stop, first_edge, degree;
    uint32_t turn; /* the graph's, when the node was found */
} tc_trellis_node;

/* The nodes of one stop. An entry is a key and then its node's number. */
typedef struct tc_trellis_layer {
    tc_states table;
    uint64_t *entries; /* again, in the order in which they were found */
    size_t expanded;   /* so many of those have their edges */
} tc_trellis_layer;

/* Node 0 is none. */
enum { TC_ROOT = 1 };

typedef struct tc_trellis {
    tc_budget *budget;
    tc_keys keys;
    tc_stepper stepper;
    tc_successors children;
    tc_trellis_layer *layers;
    tc_trellis_node *nodes;
    tc_trellis_edge *edges;
    uint32_t *order;
    uint32_t node_count, edge_count;

    /* For the caller to change. A child that reaches `loop_end`, unless that is 0, is put back to
     * the stop that loop_back() gives, which may also change its key. */
    uint32_t most_edges, turn, loop_end;
    bool may_sieve;
    uint32_t (*loop_back)(const struct tc_trellis *graph, uint64_t *key);
} tc_trellis;

/* It has just the root. The budget owns all of it. */
tc_status tc_trellis_init(tc_trellis *graph, const tc_cover *cover, tc_budget *budget);

static inline uint64_t *tc_trellis_entry(const tc_trellis *graph, uint32_t stop, size_t index)
{
    return graph->layers[stop].entries + index * (graph->keys.words + 1);
}

/* The node that has the key at this stop, which is added if it is new. */
tc_status tc_trellis_find_node(uint32_t *number, tc_trellis *graph, uint32_t stop,
                               const uint64_t *key);

/* Finds the edges of a stop's nodes that have none yet. No edge goes past the stop `end`. */
tc_status tc_trellis_pass_stop(tc_trellis *graph, uint32_t stop, uint32_t end);

/* Frees the layer of a stop that has been passed for good. */
void tc_trellis_forget_keys(const tc_trellis *graph, uint32_t stop);

/* Sets `order` to the nodes, by falling stop. */
tc_status tc_trellis_sort(tc_trellis *graph);

/* ---- pick.c: single tilings, picked by rank from the counts of every state ---- */

/* As tc_engine's unrank(). */
tc_status tc_hashed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                           tc_placements_fn receive, void *context);

#endif
