/* What the files of the puzzle engine share. search.c has the top of the search, leaves.c its lower
 * levels, and divide.c what works on lists of subtrees: the probe, threads and shards. */
#ifndef TC_ENGINE_PUZZLE_PUZZLE_H
#define TC_ENGINE_PUZZLE_PUZZLE_H

#include "cover/cover.h"

/* Work is counted in these, and never by the clock. */
#define TC_SEARCH_SECONDS 1.6e-10

/* ---- The top: sets of placements ---- */

/* Sets come in whole blocks of words. */
enum { TC_SET_BLOCK = 4 };

/* The placements on one item: `count` words, which stand for those of a set from `first` on. */
typedef struct tc_item_set {
    uint64_t *words;
    uint32_t first, count;
} tc_item_set;

typedef struct tc_search_node {
    uint64_t *live; /* the placements that still fit */
    uint32_t *open; /* the items that need more, in order; none at a solution */
    size_t open_count;
    uint32_t item;  /* to branch on */
    size_t choices; /* its live placements: 0 at a dead end, and 1 at a solution */
    size_t word;    /* of its set: the next to be tried after those in `untried` */
    uint64_t untried;
} tc_search_node;

/* ---- The leaves: sets of items ---- */

enum { TC_STATE_WORDS = 4, TC_STATE_BYTES = 8 * TC_STATE_WORDS, TC_LEAF_BATCH = 512 };

/* Lookups come in multiples of this, since a loop of a known length runs quicker. */
#define TC_LOOKUP_STEP ((size_t)3)

/* A bit for each stop, and then a bit or a byte for each counter. A byte starts at 128 less the
 * counter's least, so its top bit tells that it has enough. Laying a piece is an addition. */
typedef union tc_item_state {
    uint64_t words[TC_STATE_WORDS];
    uint8_t bytes[TC_STATE_BYTES];
} tc_item_state;

/* Up to 64 placements with one anchor, and the bytes of a state that they depend on. A stop's first
 * group has the stop's number. */
typedef struct tc_leaf_group {
    uint32_t first, next; /* its first placement; and the anchor's next group, or 0 */
    uint8_t bytes[TC_STATE_BYTES + TC_LOOKUP_STEP];
} tc_leaf_group;

typedef struct tc_leaf_tables {
    size_t words, lookups; /* that a state has, and that each group takes */
    size_t most_groups;    /* at one anchor */
    size_t stops;
    tc_item_state start, required;
    tc_leaf_group *groups;
    tc_item_state *covers;    /* by placement */
    uint64_t (*fitting)[256]; /* by group, lookup and the byte's value: the placements it allows */

    /* By word, byte and its value: the word's stops that are stranded, as far as that byte can
     * tell. NULL where none can be found so. */
    uint64_t (*stranded[TC_STATE_WORDS])[256];
} tc_leaf_tables;

typedef struct tc_leaf {
    tc_item_state state;
    uint32_t parent, placement;
} tc_leaf;

/* The placements of a group that fit a leaf, and are yet to be tried. */
typedef struct tc_leaf_choices {
    uint64_t untried;
    uint32_t leaf, first;
} tc_leaf_choices;

/* Nodes of one depth. A batch is full at TC_LEAF_BATCH leaves, and has room for twice as many. */
typedef struct tc_leaf_batch {
    tc_leaf *leaves;
    tc_leaf_choices *choices;
    size_t leaf_count, choice_count;
} tc_leaf_batch;

/* ---- The search ---- */

typedef struct tc_searcher tc_searcher;

typedef struct tc_search_kernels {
    /* Makes the node after the searcher's own, by laying some items. */
    void (*lay)(tc_searcher *searcher, const uint32_t *items, size_t size);

    /* Fills a batch, but for the first, with children from the choices of the one before, until it
     * is full or none is left. Then lists the choices of its leaves. */
    void (*expand)(tc_searcher *searcher, size_t level);
} tc_search_kernels;
extern const tc_search_kernels tc_search_kernels_portable, tc_search_kernels_avx2;

enum { TC_FIRST_POPULATION = 4 };

/* What all the threads share. */
typedef struct tc_puzzle {
    const tc_cover *cover;
    tc_budget *budget;
    const tc_search_kernels *kernels;
    tc_item_set *sets;
    size_t length, mean_length; /* in words: of a whole set of placements, and of an item's */
    uint32_t *required;         /* the items that are open at the root */
    size_t required_count;
    bool in_order; /* a stop may be covered twice, so only the cover's own walk is right */
    bool is_plain; /* every solution counts as 1 */

    /* From this depth on it takes the first open item, by the tables; SIZE_MAX for never. */
    size_t leaf_depth;
    tc_leaf_tables tables;

    /* The probe's guess at the seconds of the whole search; those that it has spent; and how many
     * nodes of each depth it will keep next, or 0 once it has done enough. */
    double seconds, spent;
    size_t population;

    const tc_run *run; /* for ticks */
    _Atomic double progress;
    atomic_bool ticking;
    atomic_int failure;
} tc_puzzle;

/* To make one child of a node that has so many open items. */
static inline uint64_t tc_node_work(const tc_puzzle *puzzle, size_t open)
{
    return 400 + puzzle->length + (open + 8) * (puzzle->mean_length + 8);
}

/* One thread's place in the search. */
struct tc_searcher {
    tc_puzzle *puzzle;
    tc_budget budget;
    uint64_t *times; /* that each item is covered */
    tc_search_node *nodes;
    uint32_t *path; /* path[k] leads from nodes[k] to the next */
    size_t depth;

    /* The first batch holds nodes of the top, whose paths have `seed_depth` placements each. */
    tc_leaf_batch batches[64 * TC_STATE_WORDS + 2];
    uint32_t *seed_paths;
    size_t seed_depth;

    tc_integers values; /* of the solutions so far */
    mpz_t weight;
    uint64_t work, next_tick;

    mpz_srcptr rank;    /* if not NULL, it stops at the solution that takes the count past this */
    uint64_t most_work; /* if not 0, it gives TC_LIMIT past that */
    bool found;
};

/* Its memory is the budget's. */
tc_status tc_puzzle_init(tc_puzzle *puzzle, const tc_cover *cover, tc_budget *budget);

/* The most that one searcher takes, with its batches. */
double tc_searcher_bytes(const tc_puzzle *puzzle);

/* Starts at the root. It may not be moved, and needs clearing even after a failure. */
tc_status tc_searcher_init(tc_searcher *searcher, tc_puzzle *puzzle);
void tc_searcher_clear(tc_searcher *searcher);

/* Goes to the node at the end of a path. */
tc_status tc_searcher_go(tc_searcher *searcher, const uint32_t *path, size_t depth);

/* Takes the next choice at the searcher's node; false if there is none. */
bool tc_searcher_choose(uint32_t *placement, tc_searcher *searcher);
tc_status tc_searcher_enter(tc_searcher *searcher, uint32_t placement);
void tc_searcher_leave(tc_searcher *searcher);

/* Adds the solutions below the searcher's node to its values, but for those that tc_leaves_finish()
 * will add. It ends at that node, unless it has found what it sought. */
tc_status tc_searcher_explore(tc_searcher *searcher);

/* Reports progress now and then, and learns of any thread's failure. */
tc_status tc_searcher_tick(tc_searcher *searcher);

void tc_searcher_add_solution(tc_searcher *searcher, const uint32_t *path, size_t length);

/* Adds some solutions that have one score to the values of a cover. */
void tc_tally_solutions(mpz_ptr values, const tc_cover *cover, mpz_srcptr weight, int64_t score);

/* The memory of the tables; 0 if the cover does not suit them. */
double tc_leaves_bytes(const tc_puzzle *puzzle);
tc_status tc_leaves_make_tables(tc_puzzle *puzzle);

/* Adds the searcher's node to its first batch. */
tc_status tc_leaves_seed(tc_searcher *searcher);

/* Searches below the seeds that wait. */
tc_status tc_leaves_finish(tc_searcher *searcher);

/* Instead, adds a guess at that work, made by keeping one batch at each depth. */
tc_status tc_leaves_probe(double *work, tc_searcher *searcher, tc_random *random);

/* Counts a leaf of this batch as a solution, where they are not all plain. */
void tc_leaves_add_solution(tc_searcher *searcher, size_t level, const tc_leaf *leaf);

/* Goes on guessing the seconds by Knuth's method, and sets the leaf depth, until it has spent the
 * allowance or done enough. Where it ends depends on the cover alone. */
tc_status tc_puzzle_probe(tc_puzzle *puzzle, double allowance);

/* What the subtrees of the search may need. */
double tc_subtrees_bytes(const tc_puzzle *puzzle);

/* Counts on the run's threads; or does a shard's part. */
tc_status tc_puzzle_count(mpz_ptr values, tc_puzzle *puzzle, const tc_run *run);

#endif
