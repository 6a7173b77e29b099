/* Sets of states as multi-valued decision diagrams, and the actions that change them.
 *
 * A state is one symbol for each level. A node stands for a set of endings: each of its edges is a
 * symbol for its own level, and the node for what may follow. Equal sets are one node. A state's
 * rank, its place in the set in order, is a sum of one offset for each level. */
#ifndef TC_INDEXED_DIAGRAM_H
#define TC_INDEXED_DIAGRAM_H

#include "engine/indexed/memo.h"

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

/* Needs clearing even after a failure. */
tc_status tc_diagrams_init(tc_diagrams *store, tc_budget *budget);
void tc_diagrams_clear(tc_diagrams *store);

/* Frees what only speeds up later operations. */
void tc_diagrams_forget(tc_diagrams *store);

uint32_t tc_diagram_change(tc_diagrams *store, const tc_change *change);

/* Push edges, in order, and make a node of those from `bottom` on. */
void tc_diagram_push(tc_diagrams *store, uint64_t symbol, uint32_t child);
uint32_t tc_diagram_pop(tc_diagrams *store, size_t bottom);

uint32_t tc_diagram_union(tc_diagrams *store, uint32_t a, uint32_t b);

/* The states that an action makes from a set. */
uint32_t tc_diagram_image(tc_diagrams *store, uint32_t action, uint32_t set);

/* The states of a set from which an action can reach `goal`. */
uint32_t tc_diagram_prune(tc_diagrams *store, uint32_t action, uint32_t set, uint32_t goal);

/* The child for a symbol, or TC_EMPTY. It adds the states before that child to `rank`. */
uint32_t tc_diagram_follow(const tc_diagrams *store, uint32_t node, uint64_t symbol,
                           uint64_t *rank);

static inline uint64_t tc_diagram_size(const tc_diagrams *store, uint32_t node)
{
    return store->nodes[node].size;
}

#endif
