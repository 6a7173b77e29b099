/* Carries a vector, one number for each live state, through the steps of an index. */
#ifndef TC_INDEXED_SWEEP_H
#define TC_INDEXED_SWEEP_H

#include <pthread.h>

#include "engine/indexed/index/index.h"

/* ---- The format of a number ----
 *
 * A number is one residue, or a few signed limbs of which limb i weighs 2^(radix * i). A state has
 * a count, then for a total that total, and for an extreme its best score. Each of these words has
 * its own array, a plane, so that one instruction serves neighbouring states.
 *
 * A sweep starts from its guard instead of 1, so every count and total is the guard times its true
 * value. A flipped bit spoils that in every number that it reaches. */

/* A residue leaves the top bit of its word clear. Limbs have 64 bits. A ceiling only bounds a
 * count: it is the high 16 bits of a float, rounded up, in which TC_CEILING_ONE stands for 1. */
typedef enum tc_word_kind {
    TC_RESIDUES_16,
    TC_RESIDUES_32,
    TC_RESIDUES_64,
    TC_LIMBS,
    TC_CEILINGS
} tc_word_kind;

enum { TC_GUARD = 251, TC_CEILING_ONE = 1 << 7, TC_CEILING_BITS = 253 };

/* Scores are stored times TC_GUARD, from this. They stay below 2^52 in size, so none falls to 0. */
#define TC_ZERO_SCORE ((int64_t)TC_GUARD << 53)

typedef struct tc_number_format {
    tc_word_kind kind;
    unsigned radix;
    size_t limbs;     /* 1 for a residue; 0 if only the best score is wanted */
    bool total, best; /* the greatest score is the best */
    uint64_t guard;   /* 1 where there is no room for more */
    uint64_t modulus; /* of residues, times the guard */
} tc_number_format;

static inline size_t tc_word_bytes(tc_word_kind kind)
{
    return kind == TC_RESIDUES_16 || kind == TC_CEILINGS ? 2 : kind == TC_RESIDUES_32 ? 4 : 8;
}

static inline size_t tc_format_planes(const tc_number_format *format)
{
    return format->limbs * (1 + format->total) + format->best;
}

static inline size_t tc_format_bytes(const tc_number_format *format)
{
    return tc_format_planes(format) * tc_word_bytes(format->kind);
}

/* Planes go limb by limb, after the best score's, so that a new limb is added at the end. */
static inline size_t tc_format_plane(const tc_number_format *format, size_t limb, bool of_total)
{
    return format->best + limb * (1 + format->total) + of_total;
}

/* ---- vector.c: planes in pages ----
 *
 * A page is given back as soon as it has been read for the last time, and is the next to be
 * written. So a step needs little more than one vector's memory, and writes where the cache is
 * warm. */

/* A page can be read and written this many bytes past its end. */
enum { TC_PAGE_MARGIN = 192 };

typedef struct tc_page_pool {
    tc_budget *budget;  /* owns the pages */
    unsigned page_bits; /* a page holds the ranks that differ only in so many low bits */
    size_t page_bytes, least_slab;
    char **free;
    size_t free_count, page_count;
    pthread_mutex_t lock;
} tc_page_pool;

/* For vectors of up to `capacity` states. Unless `paged`, a plane is one page. */
void tc_pool_init(tc_page_pool *pool, tc_budget *budget, tc_word_kind kind, uint64_t capacity,
                  bool paged);

/* Starts zeroed but for its pool. Every limb but the top one is at most 2^(radix + 1) in size. */
typedef struct tc_vector {
    tc_page_pool *pool;
    tc_number_format format;
    uint64_t size;
    unsigned top_bits; /* the length of its longest top limb */
    size_t page_count, plane_room;
    char **pages;     /* plane by plane; NULL where there is none */
    uint64_t *unread; /* for each page of ranks: how many words of a plane are still to be read */
} tc_vector;

/* How many of `count` ranks from `rank` on lie in its page. */
static inline uint64_t tc_within_page(const tc_vector *vector, uint64_t rank, uint64_t count)
{
    const uint64_t page = (uint64_t)1 << vector->pool->page_bits;
    return tc_least(count, page - rank % page);
}

static inline char *tc_vector_at(const tc_vector *vector, size_t plane, uint64_t rank)
{
    const unsigned bits = vector->pool->page_bits;
    return vector->pages[plane * vector->page_count + (rank >> bits)] +
           rank % ((uint64_t)1 << bits) * tc_word_bytes(vector->format.kind);
}

/* Gives back all its pages, and makes it a vector of `size` states that has none yet. */
tc_status tc_vector_reset(tc_vector *vector, const tc_number_format *format, uint64_t size);

/* Lets it take pages for so many planes. */
tc_status tc_vector_allow_planes(tc_vector *vector, size_t planes);

/* Gives back the pages of the planes from `first` on. */
void tc_vector_drop_planes(tc_vector *vector, size_t first);

/* Takes the pages that some ranks lack in the first `planes` planes. Those beyond the vector's own
 * format are zeroed. Threads may call it at once. */
tc_status tc_vector_claim(tc_vector *vector, uint64_t rank, uint64_t count, size_t planes);

/* Announces one reading of some ranks, and reports it done. Threads may do the latter at once. */
void tc_vector_will_read(tc_vector *vector, uint64_t rank, uint64_t count);
void tc_vector_has_read(tc_vector *vector, uint64_t rank, uint64_t count);

/* Copy words out of and into pages that it has. */
void tc_vector_read(char *words, const tc_vector *vector, size_t plane, uint64_t rank,
                    uint64_t count);
void tc_vector_write(const tc_vector *vector, size_t plane, uint64_t rank, const char *words,
                     uint64_t count);

/* ---- numbers.c: arithmetic outside the kernels ---- */

/* The formats in which a sweep starts: limbs, and the narrowest. The modulus may be NULL. */
tc_number_format tc_format_of_limbs(const tc_index *index, mpz_srcptr modulus);
tc_number_format tc_format_for(const tc_index *index, mpz_srcptr modulus);

/* Makes it `size` states, each with a count of 1 and a score of 0. */
tc_status tc_vector_start(tc_vector *vector, const tc_number_format *format, uint64_t size);

/* Gives every number at least so many limbs, and carries into them. A new limb starts as 0, unless
 * its page is there already. */
tc_status tc_vector_widen(tc_vector *vector, size_t limbs);

/* Makes every number its remainder modulo the guard times this, in so many limbs as that fits. */
tc_status tc_vector_reduce(tc_vector *vector, mpz_srcptr modulus, size_t limbs);

/* What a sweep has added up so far. */
typedef struct tc_sum {
    mpz_ptr value; /* the count, or the total */
    int64_t best;  /* 0 if there is none; otherwise as stored */
} tc_sum;

/* These add one state, or each pair of states of one rank in two vectors of limbs. Both check the
 * guards and take them off the value, or else give TC_MISMATCH. */
tc_status tc_sum_add_state(tc_sum *sum, const tc_vector *vector, uint64_t rank);
tc_status tc_sum_add_products(tc_sum *sum, const tc_vector *left, const tc_vector *right);

/* ---- links.c: which ranks an action adds to which ----
 *
 * A link joins a node of the states before a step to a node of those after it, through what is left
 * of the action. Its branches are the links between their children. Where the nodes are small, a
 * leaf, the link is written out as gathers, and every prefix that leads there replays them. */

/* One link joins nothing. The other joins any node to itself, and so adds a whole run. */
enum { TC_NO_LINK, TC_WHOLE };

/* In states: a leaf that is written out at once, the largest, and the largest source for one. */
enum { TC_SMALL_LEAF = 64, TC_MOST_LEAF = 2048, TC_MOST_SOURCE = 4 * TC_MOST_LEAF };

enum { TC_MOST_LANES = 32, TC_PICKED = 0x80 };

/* Adds to each lane of one machine vector at most one word from a short window of the source. */
typedef struct tc_gather {
    uint16_t source; /* where the window starts */
    uint16_t target; /* a multiple of the lanes, plus 1 if the next gather has it too */
    uint8_t picks[]; /* for each lane: TC_PICKED plus a place in the window, or else 0 */
} tc_gather;

/* After those that pick come those that do not: one for each target that has no other. */
typedef struct tc_gathers {
    size_t picking_bytes, all_bytes;
    char bytes[];
} tc_gathers;

typedef struct tc_branch {
    uint64_t source, target; /* where the two children start within their nodes */
    uint64_t size;           /* of the source */
    uint32_t link;
} tc_branch;

typedef struct tc_link {
    uint32_t fan;                      /* no target state has more sources */
    uint32_t first, count;             /* its branches, in the order of their targets */
    _Atomic uint32_t visits;           /* about how often it was met before it was written out */
    const tc_gathers *_Atomic gathers; /* NULL until a thread needs them */
} tc_link;

/* Starts zeroed but for the first group of fields. */
typedef struct tc_links {
    const tc_diagrams *store;
    tc_budget budget;     /* has a parent */
    size_t lanes, window; /* of a gather, in words */
    bool backward;        /* the targets are the states before the step */

    tc_link *links;
    tc_branch *branches, *stack;
    size_t link_count, branch_count, stack_top;
    tc_memo known;
    atomic_size_t bytes;
} tc_links;

tc_status tc_links_find(uint32_t *link, tc_links *links, uint32_t action, uint32_t before,
                        uint32_t after);

static inline uint32_t tc_link_fan(const tc_links *links, uint32_t link)
{
    return link > TC_WHOLE ? links->links[link].fan : link == TC_WHOLE;
}

/* Writes out the link into a leaf of `size` states. Threads may call it at once, each with its own
 * drafts, which start as NULL. */
typedef struct tc_gather_draft tc_gather_draft;
tc_status tc_links_write_out(tc_links *links, uint32_t link, uint64_t size,
                             tc_gather_draft **drafts);

/* A link into the node in hand. */
typedef struct tc_inflow {
    uint64_t rank, size; /* of its source */
    uint32_t link, effect;
    uint32_t followed; /* how many of its branches */
} tc_inflow;

/* Lists the inflows into a child of `size` states that starts at `within`, and returns how many.
 * Each child of the node must have its turn, in order. */
static inline size_t tc_links_follow(tc_inflow *below, const tc_links *links, tc_inflow *inflows,
                                     size_t count, uint64_t within, uint64_t size)
{
    size_t found = 0;
    for (tc_inflow *in = inflows; in < inflows + count; in++) {
        if (in->link == TC_WHOLE) {
            below[found++] = (tc_inflow){in->rank + within, size, TC_WHOLE, in->effect};
            continue;
        }
        const tc_link *link = &links->links[in->link];
        const tc_branch *branch = links->branches + link->first + in->followed;
        for (; in->followed < link->count && branch->target == within; in->followed++, branch++)
            below[found++] =
                (tc_inflow){in->rank + branch->source, branch->size, branch->link, in->effect};
    }
    return found;
}

/* ---- kernel*.c: the inner loop, which makes the numbers of one leaf ---- */

/* Starts zeroed. */
typedef struct tc_leaf_scratch {
    _Alignas(64) char part[8 * TC_MOST_LEAF];
    char sums[2][8 * TC_MOST_LEAF], carries[2][8 * TC_MOST_LEAF]; /* of a count, and a total */
    char best[8 * TC_MOST_LEAF], winners[8 * TC_MOST_LEAF];
    char copies[2][8 * TC_MOST_SOURCE + TC_PAGE_MARGIN]; /* of a count or total, and a score */
} tc_leaf_scratch;

typedef struct tc_leaf {
    const tc_link *links;
    const tc_effect *effects;
    int64_t score_scale; /* makes an effect's score a stored one */
    tc_leaf_scratch *scratch;
    const tc_vector *read, *written; /* both have pages for the format of the first */
    uint64_t end;                    /* the ranks from the leaf's end up to this may be spoiled */
    uint64_t rank, size;
    tc_inflow *inflows; /* in the order of their effects */
    size_t count;
} tc_leaf;

typedef struct tc_leaf_kernel {
    size_t vector_bytes, window_bytes;
    /* Passes each limb's excess on once, and returns a word as long as the longest top limb. */
    uint64_t (*write_leaf)(const tc_leaf *leaf);
} tc_leaf_kernel;

extern const tc_leaf_kernel tc_indexed_kernel_portable, tc_indexed_kernel_avx2,
    tc_indexed_kernel_avx512;

/* ---- blocks.c and pass.c: the sweep ----
 *
 * The states that share their first symbols are a block of ranks. Steps that do not change those
 * symbols keep each block to itself. So a pass makes a block by one step of any kind, and then
 * takes it through all such steps that follow, while it is in the cache. */

/* What one step makes of a prefix. */
typedef struct tc_block_step {
    uint64_t rank;
    uint32_t node;
    size_t first_inflow, inflow_count;
} tc_block_step;

typedef struct tc_block {
    uint64_t source; /* the first rank that it reads */
    size_t first_step;
} tc_block;

typedef struct tc_pass {
    tc_block *blocks;
    tc_block_step *steps; /* `length` of them for each prefix */
    tc_inflow *inflows;
    size_t length; /* in steps */
    size_t block_count, step_count, inflow_count;
    uint64_t largest_block; /* between two steps */
    uint64_t size;          /* of the vector that it makes */
    double states;          /* that all its steps make */
    size_t fan;             /* the most inflows that a node has */
    double growth;          /* the most that a step multiplies the size of a limb by */
} tc_pass;

/* It must not be moved. */
typedef struct tc_sweep {
    tc_index *index;
    tc_budget budget; /* goes on from the index's; its meter is in states */
    const tc_leaf_kernel *kernel;
    uint64_t leaf_size; /* the most */
    mpz_srcptr modulus; /* of limbs, or NULL */
    size_t least_limbs; /* that hold its remainders */
    uint32_t keep[2];   /* actions that leave the states which this process holds */
    size_t boundary;    /* where the vector belongs */
    tc_page_pool pool;
    tc_vector vector, spare;
    tc_links links;
    tc_pass pass;
    struct tc_sweep_worker *workers;
} tc_sweep;

/* The modulus may be NULL. The sweep stands at boundary 0, and its vector has no states yet. */
void tc_sweep_init(tc_sweep *sweep, tc_index *index, const tc_number_format *format,
                   mpz_srcptr modulus);
void tc_sweep_clear(tc_sweep *sweep);

/* The live states that this process holds. A failure is left in the store. */
static inline uint32_t tc_sweep_held(const tc_sweep *sweep, size_t boundary)
{
    return tc_diagram_keep(&sweep->index->store, sweep->keep, sweep->index->steps[boundary].live);
}

/* Makes one pass towards a boundary. */
tc_status tc_sweep_pass(tc_sweep *sweep, size_t goal);

/* Makes a pass that takes no step. The vector holds some sets of states one after another, and
 * comes to hold the same states as other sets. */
tc_status tc_sweep_regroup(tc_sweep *sweep, const uint32_t *from, size_t from_count,
                           const uint32_t *to, size_t to_count);

/* Makes the pass that those two have planned, which moves the meter by `progress`. */
tc_status tc_sweep_run_blocks(tc_sweep *sweep, double progress);

/* Makes the spare vector the sweep's own, and gives back what is left of that. */
void tc_sweep_take_spare(tc_sweep *sweep);

/* About the most memory that a sweep holds, with so many bytes in a state's numbers. */
double tc_sweep_bytes(const tc_index *index, double number_bytes, unsigned threads);

#endif
