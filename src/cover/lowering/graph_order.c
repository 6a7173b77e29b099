/* Orders for a sweep on a graph or an exact cover, which has no directions.
 *
 * The frontier is the sites ahead that share a piece with a site behind, and a sweep has up to
 * 2^frontier states. One method finishes each branch of a tree-like graph before the next, and
 * annealing suits the rest. Neither looks at the clock, so an order depends on the task alone. */
#include "cover/lowering/draft.h"

/* ---- Sets of sites, as bits ---- */

static size_t words_of(const tc_draft *draft)
{
    return (draft->sites + 63) / 64;
}

/* For each site, the set of it and its neighbours. */
static tc_status find_neighbours(uint64_t **sets, tc_draft *draft)
{
    const size_t words = words_of(draft);
    TC_TRY_RESERVE(&draft->step, *sets, draft->sites * words);
    uint64_t *near = *sets;
    for (size_t site = 0; site < draft->sites; site++)
        near[site * words + site / 64] |= (uint64_t)1 << site % 64;
    for (size_t p = 0; p < draft->placement_count; p++)
        for (tc_numbers site = tc_draft_items(draft, p); site.at < site.end; site.at++)
            for (tc_numbers other = tc_draft_items(draft, p); other.at < other.end; other.at++)
                near[*site.at * words + *other.at / 64] |= (uint64_t)1 << *other.at % 64;
    return TC_OK;
}

/* How many sites one set has that another lacks. A word seldom has two. */
static uint32_t count_beyond(const uint64_t *set, const uint64_t *other, size_t words)
{
    uint32_t count = 0;
    for (size_t i = 0; i < words; i++) {
        const uint64_t left = set[i] & ~other[i];
        count += left & (left - 1) ? (uint32_t)__builtin_popcountll(left) : left != 0;
    }
    return count;
}

/* ---- Branch by branch ---- */

/* It takes a site with the fewest neighbours, and joins those to each other. That finds the
 * branches even where each is several sites thick, and it gives up on a graph that has none. */
tc_status tc_sort_by_least_degree(uint32_t *sites, tc_draft *draft)
{
    enum { THICKEST_BRANCH = 24 };
    const size_t words = words_of(draft);
    uint64_t *near = NULL;
    TC_TRY(find_neighbours(&near, draft));
    TC_TRY_ARRAY(&draft->step, uint64_t, taken, words);
    TC_TRY_ARRAY(&draft->step, uint32_t, degrees, draft->sites);
    for (size_t site = 0; site < draft->sites; site++)
        degrees[site] = count_beyond(near + site * words, taken, words);
    for (size_t left = draft->sites; left-- > 0;) {
        size_t best = left;
        for (size_t i = left; i-- > 0;)
            best = degrees[sites[i]] < degrees[sites[best]] ? i : best;
        const uint32_t site = sites[best];
        if (degrees[site] > THICKEST_BRANCH)
            break;
        sites[best] = sites[left];
        sites[left] = site;
        taken[site / 64] |= (uint64_t)1 << site % 64;
        for (size_t word = 0; word < words; word++)
            for (uint64_t bits = near[site * words + word] & ~taken[word]; bits; bits &= bits - 1) {
                const size_t other = 64 * word + (size_t)__builtin_ctzll(bits);
                for (size_t i = 0; i < words; i++)
                    near[other * words + i] |= near[site * words + i];
                degrees[other] = count_beyond(near + other * words, taken, words);
            }
    }
    return TC_OK;
}

typedef struct tree_node {
    uint32_t parent, ancestor; /* itself at a root; the second is a shortcut up the tree */
    uint32_t size, largest;    /* of its subtree; and the child with the largest, or itself */
    uint32_t next_turn;        /* for its other children */
} tree_node;

/* Makes a site the parent of the tree that holds another, if that has been reached. */
static void adopt(tree_node *tree, uint32_t site, uint32_t child)
{
    for (; tree[child].size && tree[child].ancestor != child; child = tree[child].ancestor)
        tree[child].ancestor = tree[tree[child].ancestor].ancestor;
    if (!tree[child].size || child == site)
        return;
    tree[child].parent = tree[child].ancestor = site;
    tree[site].size += tree[child].size;
    if (tree[site].largest == site || tree[child].size > tree[tree[site].largest].size)
        tree[site].largest = child;
}

/* In the elimination tree, each site is the parent of the connected sets of later ones that it
 * touches. No piece joins two branches. So they are swept one at a time, the largest first, and
 * then only about log2(sites) of them wait on the frontier at once. */
tc_status tc_order_by_branches(uint32_t *turns, tc_draft *draft, tc_holders holders,
                               const uint32_t *sites)
{
    TC_TRY_ARRAY(&draft->step, tree_node, tree, draft->sites);
    for (size_t i = draft->sites; i-- > 0;) {
        const uint32_t site = sites[i];
        tree[site] = (tree_node){site, site, 1, site};
        for (tc_numbers piece = tc_holders_of(holders, site); piece.at < piece.end; piece.at++)
            for (tc_numbers near = tc_draft_items(draft, *piece.at); near.at < near.end; near.at++)
                adopt(tree, site, *near.at);
    }
    for (uint32_t i = 0, roots_end = 0; i < draft->sites; i++) {
        const uint32_t site = sites[i];
        tree_node *own = tree + site, *parent = tree + own->parent;
        if (own == parent)
            turns[site] = (roots_end += own->size) - 1;
        else if (parent->largest == site)
            turns[site] = turns[own->parent] - parent->size + own->size;
        else
            turns[site] = (parent->next_turn += own->size) - 1;
        own->next_turn = turns[site] + 1 - own->size + tree[own->largest].size;
    }
    return TC_OK;
}

/* ---- Annealing ---- */

typedef struct annealer {
    size_t words;
    uint64_t *near;
    uint32_t *turns, *sites; /* each site's turn, and each turn's site */

    /* Before each turn: the set of the earlier sites and their frontier, and its size. */
    uint64_t *seen;
    uint32_t *reached;
    uint64_t *trial; /* room for one set */
} annealer;

/* Far past any sweep's reach, it need only keep rising. */
static double states_of(size_t frontier)
{
    return frontier < 62 ? (double)((int64_t)1 << frontier) : 0x1p61 * (double)(frontier - 60);
}

/* Returns how far the states after the turns from `low` to `high` have risen, but stops once that
 * passes `most`. Without such a limit, it keeps what it finds. */
static double take_turns(const annealer *work, uint32_t low, uint32_t high, double most)
{
    const size_t words = work->words;
    const uint64_t *seen = work->seen + low * words;
    const bool keep = isinf(most);
    double rise = 0;
    for (uint32_t turn = low, reached = work->reached[low]; turn <= high && rise <= most; turn++) {
        const uint64_t *near = work->near + work->sites[turn] * words;
        uint64_t *next = keep ? work->seen + (turn + 1) * words : work->trial;
        reached += count_beyond(near, seen, words);
        for (size_t i = 0; i < words; i++)
            next[i] = seen[i] | near[i];
        seen = next;
        rise += states_of(reached - turn - 1) - states_of(work->reached[turn + 1] - turn - 1);
        if (keep) {
            work->reached[turn + 1] = reached;
            work->turns[work->sites[turn]] = turn;
        }
    }
    return rise;
}

static void move_site(uint32_t *sites, uint32_t from, uint32_t to)
{
    const uint32_t site = sites[from];
    if (from < to)
        memmove(sites + from, sites + from + 1, (to - from) * sizeof site);
    else
        memmove(sites + to + 1, sites + to, (from - to) * sizeof site);
    sites[to] = site;
}

/* It is the site itself only where that has a piece to itself, or has none. */
static uint32_t pick_neighbour(const tc_draft *draft, tc_holders holders, uint32_t site,
                               uint64_t random)
{
    const tc_numbers pieces = tc_holders_of(holders, site);
    if (pieces.at == pieces.end)
        return site;
    const tc_numbers near =
        tc_draft_items(draft, pieces.at[(uint32_t)random % (uint32_t)(pieces.end - pieces.at)]);
    const uint32_t size = (uint32_t)(near.end - near.at), pick = (uint32_t)(random >> 32) % size;
    return near.at[near.at[pick] == site ? (pick + 1) % size : pick];
}

/* Moves one site at a time next to a neighbour, and keeps the move unless it raises the cost by
 * more than a random part. That part shrinks to nothing, so the order wanders and then settles. */
tc_status tc_order_by_annealing(uint32_t *turns, tc_draft *draft, tc_holders holders,
                                uint64_t moves)
{
    enum { FIRST_HEAT = 60 }; /* times the cost of an average turn */
    const uint32_t count = (uint32_t)draft->sites;
    tc_random random = tc_random_seeded(2 * moves + (draft->how.order == TC_SWEEP_ALTERNATE));
    annealer work = {words_of(draft), .turns = turns};
    TC_TRY(find_neighbours(&work.near, draft));
    TC_TRY_RESERVE(&draft->step, work.sites, count);
    TC_TRY_RESERVE(&draft->step, work.seen, (count + 1) * work.words);
    TC_TRY_RESERVE(&draft->step, work.reached, count + 1);
    TC_TRY_RESERVE(&draft->step, work.trial, work.words);
    for (uint32_t site = 0; site < count; site++) {
        work.sites[turns[site]] = site;
        work.reached[site + 1] = site + 1;
    }
    double cost = count + take_turns(&work, 0, count - 1, INFINITY);
    for (uint64_t move = 0; count && move < moves; move++) {
        const uint64_t word = tc_random_word(&random);
        const uint32_t from = (uint32_t)word % count;
        const uint32_t to =
            turns[pick_neighbour(draft, holders, work.sites[from], tc_random_word(&random))];
        const uint32_t low = from < to ? from : to, high = from + to - low;
        const double heat = FIRST_HEAT / (double)count * (double)(moves - move) / (double)moves;
        const double most = cost * heat * (double)(word >> 32) * 0x1p-32;
        move_site(work.sites, from, to);
        if (take_turns(&work, low, high, most) <= most)
            cost += take_turns(&work, low, high, INFINITY);
        else
            move_site(work.sites, to, from);
        TC_TRY(tc_budget_tick(draft->budget, 500, 0));
    }
    return TC_OK;
}
