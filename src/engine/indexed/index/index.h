/* The index: the steps of a sweep, and the live states between them as decision diagrams.
 *
 * A state is one symbol for each level. Each lane of the cover is a level, whose symbol has a bit
 * for each of the lane's stops still to come, the next one lowest. Each counter is a level too, and
 * so is a split score.
 *
 * A node stands for a set of endings: each of its edges is a symbol for its own level, and the node
 * for what may follow. Equal sets are one node. A state's rank, its place in the set in order, is a
 * sum of one offset for each level. */
#ifndef TC_INDEXED_INDEX_H
#define TC_INDEXED_INDEX_H

#include "cover/cover.h"

/* ---- diagram.c: sets of states, and the actions that change them ---- */

/* A memo maps three numbers to one, for what a recursion has worked out. The first is never 0. */
typedef struct tc_memo_entry {
    uint32_t a, b, c, value;
} tc_memo_entry;

/* Starts zeroed. */
typedef struct tc_memo {
    tc_memo_entry *entries;
    size_t slots, count;
} tc_memo;

/* The key's entry, or else the empty one where it belongs. The map must have slots. */
static inline tc_memo_entry *tc_memo_probe(const tc_memo *memo, uint32_t a, uint32_t b, uint32_t c)
{
    const uint64_t hash = (((uint64_t)a << 32 | b) * 0x9e3779b97f4a7c15U + c) * 0xd6e8feb86659fd93U;
    for (size_t slot = (size_t)(hash >> 32);; slot++) {
        tc_memo_entry *entry = &memo->entries[slot & (memo->slots - 1)];
        if (!entry->a || (entry->a == a && entry->b == b && entry->c == c))
            return entry;
    }
}

static inline bool tc_memo_get(const tc_memo *memo, uint32_t a, uint32_t b, uint32_t c,
                               uint32_t *value)
{
    const tc_memo_entry *entry = memo->slots ? tc_memo_probe(memo, a, b, c) : NULL;
    if (!entry || !entry->a)
        return false;
    *value = entry->value;
    return true;
}

tc_status tc_memo_put(tc_memo *memo, tc_memo_entry entry, tc_budget *budget);

/* The empty set; and the end of every path. As an action, TC_END leaves all levels as they are. */
enum { TC_EMPTY, TC_END };

/* What a move does to one symbol. */
typedef struct tc_change {
    uint64_t needs;       /* these bits must be clear; */
    uint64_t sets, adds;  /* then it grows, */
    uint64_t least, most; /* must lie between these, */
    uint64_t shift;       /* and loses this many low bits, which must all be set */
} tc_change;

static inline bool tc_change_apply(const tc_change *change, uint64_t *symbol)
{
    const uint64_t grown = (*symbol | change->sets) + change->adds;
    const bool fits = !(*symbol & change->needs) && grown >= change->least &&
                      grown <= change->most && !(~grown & (((uint64_t)1 << change->shift) - 1));
    *symbol = grown >> change->shift;
    return fits;
}

/* An action is a diagram too: its paths are moves, and its symbols are the numbers of changes. Its
 * edges may repeat, and a path may end early. Change 0 changes nothing. */
typedef struct tc_edge {
    uint64_t symbol;
    uint32_t child;
    uint64_t offset; /* the paths through its node's earlier edges */
} tc_edge;

typedef struct tc_node {
    uint64_t size; /* its number of paths, or TC_COUNTLESS if that is more */
    uint32_t first, count;
} tc_node;

#define TC_COUNTLESS ((uint64_t)1 << 62)

/* After a failure every operation gives TC_EMPTY, so a run of them needs one check at its end. */
typedef struct tc_diagrams {
    tc_budget *budget;
    tc_status status;
    uint64_t work, most_work; /* in edges looked at; past the most, the status is TC_UNSUPPORTED */
    tc_node *nodes;
    tc_edge *edges, *stack; /* a node's edges gather on the stack */
    tc_change *changes;
    size_t node_count, edge_count, stack_top, change_count;
    tc_memo unique, known;
} tc_diagrams;

tc_status tc_diagrams_init(tc_diagrams *store, tc_budget *budget);

/* Frees what only speeds up later operations. */
void tc_diagrams_forget(tc_diagrams *store);

uint32_t tc_diagram_change(tc_diagrams *store, const tc_change *change);

/* Push edges, in order, and make a node of those from `bottom` on. */
void tc_diagram_push(tc_diagrams *store, uint64_t symbol, uint32_t child);
uint32_t tc_diagram_pop(tc_diagrams *store, size_t bottom);

uint32_t tc_diagram_union(tc_diagrams *store, uint32_t a, uint32_t b);

/* The states that an action makes from a set. */
uint32_t tc_diagram_image(tc_diagrams *store, uint32_t action, uint32_t set);

/* The states of a set that pass two actions which change nothing. */
static inline uint32_t tc_diagram_keep(tc_diagrams *store, const uint32_t keep[2], uint32_t set)
{
    return tc_diagram_image(store, keep[1], tc_diagram_image(store, keep[0], set));
}

/* The states of a set from which an action can reach `goal`. */
uint32_t tc_diagram_prune(tc_diagrams *store, uint32_t action, uint32_t set, uint32_t goal);

/* The child for a symbol, or TC_EMPTY. If there is one, `rank` gains the states before it. */
uint32_t tc_diagram_follow(const tc_diagrams *store, uint32_t node, uint64_t symbol,
                           uint64_t *rank);

static inline const tc_edge *tc_diagram_edges(const tc_diagrams *store, uint32_t node)
{
    return store->edges + store->nodes[node].first;
}

static inline uint64_t tc_diagram_size(const tc_diagrams *store, uint32_t node)
{
    return store->nodes[node].size;
}

/* ---- steps.c and index.c ---- */

/* Lays a placement, or passes a stop that is covered already. Its action has one path. */
typedef struct tc_indexed_move {
    uint32_t placement, action;
} tc_indexed_move;

/* The moves of a step that do the same to a number. Effect 0 is in no step, and changes nothing. */
typedef struct tc_effect {
    uint32_t action;
    uint32_t weight_number; /* in the cover */
    int64_t weight;         /* as tc_index_weigh() last set it */
    int64_t score;          /* 0 if the score is a level */
} tc_effect;

/* A step passes one stop, and those after it at which nothing is anchored. */
typedef struct tc_indexed_step {
    uint32_t first_move, first_effect; /* the next step's are its ends */
    uint32_t action;                   /* all its moves */
    uint32_t top;                      /* the first level that it changes */
    uint32_t reached, live;            /* the states before it: all, and those that can finish */
    uint32_t accept;                   /* if a strip may end before it, the action that keeps
                                          the states which do; or else TC_EMPTY */
} tc_indexed_step;

typedef struct tc_index {
    const tc_cover *cover;
    tc_diagrams store;
    size_t levels, score_level; /* the latter is `levels` if there is none */
    size_t step_count;
    size_t middle;          /* the boundary at which sweeps from both ends meet */
    tc_indexed_step *steps; /* and one more, for the end */
    uint32_t *step_of_end;  /* for each of the cover's `ends` */
    tc_indexed_move *moves;
    tc_effect *effects;
    unsigned growth_bits; /* a guess at the most that a step adds to a number's length */
    uint64_t peak;        /* the most live states */

    /* Planning finds the states that each step reaches, and then, from the end, those that live. */
    size_t steps_reached, boundaries_pruned;

    /* Over a cluster, or else 0: its processes, the states that they deal out in all, and the
     * likely part of the peak that the fullest of them holds, over an even share. */
    unsigned processes;
    double dealt, imbalance;
} tc_index;

/* TC_UNSUPPORTED if the cover does not suit diagrams, or planning takes more than `most_work`.
 * The budget owns all that it holds. */
tc_status tc_index_plan(tc_index *index, const tc_cover *cover, uint64_t most_work,
                        tc_budget *budget);

/* The same in parts. Planning goes on until it is finished, or its work has come to `most_work`. */
tc_status tc_index_begin(tc_index *index, const tc_cover *cover, tc_budget *budget);
tc_status tc_index_go_on(tc_index *index, uint64_t most_work);

static inline bool tc_index_is_planned(const tc_index *index)
{
    return index->boundaries_pruned > index->step_count;
}

/* The first half of planning: everything but the states, unless it is plain that none are live. */
tc_status tc_index_find_steps(tc_index *index);

/* Sets the effects' weights, as residues unless the modulus is 0. */
void tc_index_weigh(tc_index *index, uint64_t modulus);

/* Whether the weights are small enough for limbs. Residues take weights of any size. */
static inline bool tc_index_suits_limbs(const tc_index *index)
{
    enum { MOST_GROWTH_BITS = 30 };
    return index->growth_bits <= MOST_GROWTH_BITS;
}

static inline uint64_t tc_index_size(const tc_index *index, size_t step)
{
    return tc_diagram_size(&index->store, index->steps[step].live);
}

/* The live states before all the steps, and at the end. */
double tc_index_states(const tc_index *index);

/* About the most states that one process holds. */
static inline double tc_index_most_held(const tc_index *index)
{
    return (double)index->peak * (index->processes ? index->imbalance / index->processes : 1);
}

/* Makes a move of a step from the state `symbols`. If the result is live, gives it and its rank. */
bool tc_index_try(const tc_index *index, size_t step, uint32_t move, const uint64_t *symbols,
                  uint64_t *result, uint64_t *rank);

#endif
