/* A search for the order of a sweep on a graph or an exact cover, which has no directions.
 *
 * The frontier is the sites ahead that share a piece with a site behind, and an order costs the sum
 * of 2^frontier over its steps. Two methods try to beat the order in hand: one finishes each branch
 * of a tree-like graph before the next, and simulated annealing suits the rest. Work is counted and
 * never timed, so the order depends on the task alone. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "cover/lowering/draft.h"

enum { MOST_SET_SITES = 8192, THICKEST_BRANCH = 24 };
enum { MOST_ANNEALED_SITES = 1024, FIRST_MOVES_PER_SITE = 64, MOST_MOVES = 1 << 20 };

/* At first a move may raise the cost by this many times that of an average step. */
#define FIRST_HEAT 25

/* A move of the annealing is worth making for each so much of the cost. And no order will bring a
 * sweep within reach that costs more than the second. */
#define COST_PER_MOVE 300
#define HOPELESS_COST 0x1p52

typedef struct order_search {
    tc_draft *draft;
    const uint32_t *holders, *held;
    uint32_t *place; /* of each site, in the order that is being made */
    int32_t *change; /* in the frontier, at each place */
    double least;
    size_t words;   /* of a set of sites */
    uint64_t *near; /* for each site, the set of it and its neighbours */
} order_search;

/* Far past any sweep's reach, it need only keep rising. */
static double states_of(uint32_t frontier)
{
    return frontier < 62 ? (double)((int64_t)1 << frontier) : 0x1p61 * (frontier - 60);
}

/* Keeps the order that was made if it is cheaper by more than the cost can be trusted. */
static bool offer(order_search *work, double margin)
{
    const tc_draft *draft = work->draft;
    memset(work->change, 0, draft->sites * sizeof *work->change);
    for (uint32_t site = 0; site < draft->sites; site++) {
        uint32_t joins = work->place[site];
        for (uint32_t i = work->holders[site]; i < work->holders[site + 1]; i++) {
            const tc_cover_placement *piece = &draft->cover->placements[work->held[i]];
            for (uint32_t j = 0; j < piece->size; j++) {
                const uint32_t other = work->place[tc_cover_items_of(draft->cover, piece)[j]];
                joins = other < joins ? other : joins;
            }
        }
        work->change[joins]++;
        work->change[work->place[site]]--;
    }
    double cost = 0;
    int32_t frontier = 0;
    for (size_t place = 0; place < draft->sites; place++)
        cost += states_of((uint32_t)(frontier += work->change[place]));
    if (cost * margin >= work->least)
        return false;
    work->least = cost;
    memcpy(draft->place, work->place, draft->sites * sizeof *work->place);
    return true;
}

/* ---- Branch by branch ---- */

typedef struct tree_node {
    uint32_t parent, ancestor; /* itself at a root; the second is a shortcut up the tree */
    uint32_t size, largest;    /* of its subtree; and the child with the largest, or itself */
    uint32_t next_place;       /* for its other children */
} tree_node;

static uint32_t find_root(tree_node *tree, uint32_t site)
{
    for (; tree[site].ancestor != site; site = tree[site].ancestor)
        tree[site].ancestor = tree[tree[site].ancestor].ancestor;
    return site;
}

/* In the elimination tree of some sites, each is the parent of the connected sets of earlier ones
 * that it touches. No piece joins two branches. So they are swept one at a time, the largest first,
 * and then only about log2(sites) of them wait on the frontier at once. */
static tc_status order_by_branches(const order_search *work, const uint32_t *sites)
{
    const tc_draft *draft = work->draft;
    tree_node *tree = tc_budget_alloc(&work->draft->step, draft->sites, sizeof *tree);
    if (!tree)
        return TC_LIMIT;
    for (const uint32_t *site = sites; site < sites + draft->sites; site++) {
        tree_node *own = tree + *site;
        *own = (tree_node){*site, *site, 1, *site};
        for (uint32_t i = work->holders[*site]; i < work->holders[*site + 1]; i++) {
            const tc_cover_placement *piece = &draft->cover->placements[work->held[i]];
            for (uint32_t j = 0; j < piece->size; j++) {
                const uint32_t other = tc_cover_items_of(draft->cover, piece)[j];
                const uint32_t child = tree[other].size ? find_root(tree, other) : *site;
                if (child == *site)
                    continue;
                tree[child].parent = tree[child].ancestor = *site;
                own->size += tree[child].size;
                if (own->largest == *site || tree[child].size > tree[own->largest].size)
                    own->largest = child;
            }
        }
    }
    for (uint32_t left = (uint32_t)draft->sites, roots_end = 0; left-- > 0;) {
        const uint32_t site = sites[left];
        tree_node *own = tree + site, *parent = tree + own->parent;
        if (own == parent)
            work->place[site] = (roots_end += own->size) - 1;
        else if (parent->largest == site)
            work->place[site] = work->place[own->parent] - parent->size + own->size;
        else
            work->place[site] = (parent->next_place += own->size) - 1;
        own->next_place = work->place[site] + 1 - own->size + tree[own->largest].size;
    }
    return TC_OK;
}

static void find_neighbours(const order_search *work)
{
    const tc_cover *cover = work->draft->cover;
    memset(work->near, 0, work->draft->sites * work->words * sizeof *work->near);
    for (size_t site = 0; site < work->draft->sites; site++) {
        uint64_t *near = work->near + site * work->words;
        near[site / 64] |= (uint64_t)1 << site % 64;
        for (uint32_t i = work->holders[site]; i < work->holders[site + 1]; i++) {
            const tc_cover_placement *piece = &cover->placements[work->held[i]];
            for (const uint32_t *other = tc_cover_items_of(cover, piece),
                                *end = other + piece->size;
                 other < end; other++)
                near[*other / 64] |= (uint64_t)1 << *other % 64;
        }
    }
}

static uint32_t size_of(const uint64_t *set, size_t words)
{
    uint32_t size = 0;
    for (size_t i = 0; i < words; i++)
        size += set[i] ? (uint32_t)__builtin_popcountll(set[i]) : 0;
    return size;
}

/* Sorts the sites by taking one with the fewest neighbours, and joining those to each other. That
 * finds the branches where each is several sites thick. It gives up on a graph that has none. */
static void sort_by_least_degree(uint32_t *sites, const order_search *work)
{
    const size_t count = work->draft->sites, words = work->words;
    uint32_t *degrees = work->place;
    find_neighbours(work);
    for (size_t site = 0; site < count; site++)
        degrees[site] = size_of(work->near + site * words, words);
    for (size_t done = 0; done < count; done++) {
        size_t best = done;
        for (size_t i = done + 1; i < count; i++)
            best = degrees[sites[i]] < degrees[sites[best]] ? i : best;
        const uint32_t site = sites[best];
        if (degrees[site] > THICKEST_BRANCH)
            return;
        sites[best] = sites[done];
        sites[done] = site;
        uint64_t *own = work->near + site * words;
        own[site / 64] ^= (uint64_t)1 << site % 64;
        for (size_t word = 0; word < words; word++)
            for (uint64_t left = own[word]; left; left &= left - 1) {
                const size_t other = 64 * word + (size_t)__builtin_ctzll(left);
                uint64_t *near = work->near + other * words;
                for (size_t i = 0; i < words; i++)
                    near[i] |= own[i];
                near[site / 64] ^= (uint64_t)1 << site % 64;
                degrees[other] = size_of(near, words);
            }
    }
}

/* ---- Annealing ---- */

/* An order; and after each number of its sites, the set of those and their frontier, and the cost
 * of that step. */
typedef struct steps {
    uint32_t *sites;
    uint64_t *seen;
    double *costs;
} steps;

/* Works out the steps that add the sites at the places `from` to `to`, and sums their costs. */
static double take_steps(const steps *order, const order_search *work, size_t from, size_t to)
{
    const size_t words = work->words;
    double cost = 0;
    for (size_t place = from; place <= to; place++) {
        uint64_t *seen = order->seen + (place + 1) * words;
        for (size_t i = 0; i < words; i++)
            seen[i] = (seen - words)[i] | work->near[order->sites[place] * words + i];
        cost += order->costs[place] = states_of((uint32_t)(size_of(seen, words) - place - 1));
    }
    return cost;
}

static void copy_steps(const steps *to, const steps *from, size_t words, size_t low, size_t high)
{
    const size_t count = high - low + 1;
    memcpy(to->sites + low, from->sites + low, count * sizeof *to->sites);
    memcpy(to->costs + low, from->costs + low, count * sizeof *to->costs);
    memcpy(to->seen + (low + 1) * words, from->seen + (low + 1) * words,
           count * words * sizeof *to->seen);
}

/* A place next to that of a random neighbour. */
static size_t place_nearby(const order_search *work, uint32_t site, uint64_t random)
{
    const uint32_t pieces = work->holders[site + 1] - work->holders[site];
    if (!pieces)
        return work->place[site];
    const tc_cover_placement *piece =
        &work->draft->cover
             ->placements[work->held[work->holders[site] + (uint32_t)random % pieces]];
    const uint32_t *items = tc_cover_items_of(work->draft->cover, piece),
                   pick = (uint32_t)(random >> 32) % piece->size;
    return work->place[items[items[pick] == site ? (pick + 1) % piece->size : pick]];
}

/* Moves one site at a time, and keeps the move unless it raises the cost by more than a random
 * part. That part shrinks to nothing, so the order first wanders and then settles. */
static tc_status anneal(order_search *work, const steps *now, const steps *trial, uint64_t moves)
{
    const size_t count = work->draft->sites;
    tc_random random = tc_random_seeded(2 * moves + (work->draft->how.order == TC_SWEEP_ALTERNATE));
    for (uint32_t site = 0; site < count; site++)
        now->sites[work->place[site] = work->draft->place[site]] = site;
    double cost = take_steps(now, work, 0, count - 1);
    copy_steps(trial, now, work->words, 0, count - 1);
    for (uint64_t move = 0; move < moves; move++) {
        const uint64_t word = tc_random_word(&random);
        const size_t from = (uint32_t)word % count;
        const uint32_t site = now->sites[from];
        const size_t to = place_nearby(work, site, tc_random_word(&random));
        const size_t low = from < to ? from : to, high = from + to - low;
        memmove(trial->sites + low + (from > to), now->sites + low + (from < to),
                (high - low) * sizeof site);
        trial->sites[to] = site;
        double rise = take_steps(trial, work, low, high);
        for (size_t place = low; place <= high; place++)
            rise -= now->costs[place];
        const double heat = FIRST_HEAT / (double)count * (double)(moves - move) / (double)moves;
        if (rise > cost * heat * (double)(word >> 32) * 0x1p-32) {
            copy_steps(trial, now, work->words, low, high);
            continue;
        }
        copy_steps(now, trial, work->words, low, high);
        cost += rise;
        for (uint32_t place = (uint32_t)low; place <= high; place++)
            work->place[now->sites[place]] = place;
        TC_TRY(tc_budget_tick(work->draft->budget, 500, 0));
    }
    return TC_OK;
}

/* Each round is longer, while it is cheap beside the sweep and the rounds still gain. */
static tc_status try_annealing(order_search *work)
{
    tc_budget *budget = &work->draft->step;
    const size_t count = work->draft->sites;
    steps both[2] = {{0}};
    for (size_t i = 0; i < 2; i++)
        if (!TC_BUDGET_RESERVE(budget, both[i].sites, count) ||
            !TC_BUDGET_RESERVE(budget, both[i].costs, count) ||
            !TC_BUDGET_RESERVE(budget, both[i].seen, (count + 1) * work->words))
            return TC_LIMIT;
    find_neighbours(work);
    for (uint64_t moves = FIRST_MOVES_PER_SITE * count, failures = 0;
         failures < 2 && moves <= MOST_MOVES && work->least < HOPELESS_COST &&
         COST_PER_MOVE * (double)moves < work->least;
         moves *= 4) {
        TC_TRY(anneal(work, both, both + 1, moves));
        failures += !offer(work, 1.1);
    }
    return TC_OK;
}

tc_status tc_draft_search_order(tc_draft *draft, const uint32_t *holders, const uint32_t *held,
                                uint32_t *farthest_first)
{
    order_search work = {draft, holders, held, .least = INFINITY};
    if (!TC_BUDGET_RESERVE(&draft->step, work.place, draft->sites) ||
        !TC_BUDGET_RESERVE(&draft->step, work.change, draft->sites))
        return TC_LIMIT;
    memcpy(work.place, draft->place, draft->sites * sizeof *work.place);
    offer(&work, 1);
    const double first = work.least;
    for (uint32_t place = 0; place < draft->sites; place++)
        work.place[farthest_first[place]] = place;
    offer(&work, 2);
    TC_TRY(order_by_branches(&work, farthest_first));
    offer(&work, 2);
    work.words = (draft->sites + 63) / 64;
    if (draft->sites <= MOST_SET_SITES &&
        work.least > (double)draft->sites * fmax(COST_PER_MOVE, (double)draft->sites)) {
        if (!TC_BUDGET_RESERVE(&draft->step, work.near, draft->sites * work.words))
            return TC_LIMIT;
        sort_by_least_degree(farthest_first, &work);
        TC_TRY(order_by_branches(&work, farthest_first));
        offer(&work, 2);
    }
    if (work.near && draft->sites <= MOST_ANNEALED_SITES)
        TC_TRY(try_annealing(&work));
    for (size_t site = 0; site < draft->sites && work.least < first; site++)
        draft->lane[site] = TC_ANY_LANE;
    return TC_OK;
}
