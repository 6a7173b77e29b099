/* The search taken a depth at a time. All the nodes of one depth are the subtrees that threads and
 * shards divide, and a sample of those of each depth prices the search. */
#include <stdio.h>

#include "arith/residues.h"
#include "engine/puzzle/puzzle.h"

/* A probe takes at most this part of the search's own time, and at most these seconds. */
#define PROBE_SHARE 0.04
#define LONGEST_PROBE_SECONDS 1.0

/* A cover on which one path takes longer is taken to be beyond any search. */
#define LONGEST_DESCENT_SECONDS 0.01

/* To make a byte of the leaves' tables. */
#define TABLE_SECONDS 3e-10

#define SUBTREES_PER_SECOND 400
enum { MOST_SUBTREES = 1 << 16, WORDS_PER_SUBTREE = 64, MOST_PARTS = 256 };
enum { FEWEST_TRUSTED = 16, LARGEST_POPULATION = 1 << 14 };

/* Nodes of one depth that are neither dead ends nor solutions. */
typedef struct generation {
    size_t depth, count;
    uint64_t choices; /* at all of them together */
    uint32_t *paths;
} generation;

static generation root_of(const tc_searcher *searcher)
{
    const tc_search_node *root = searcher->nodes;
    return (generation){.count = root->choices && root->open_count, .choices = root->choices};
}

static tc_status go_to(tc_searcher *searcher, const generation *nodes, size_t i)
{
    return tc_searcher_go(searcher, nodes->depth ? nodes->paths + i * nodes->depth : NULL,
                          nodes->depth);
}

/* Replaces the nodes by every `stride`-th of their children, from number `skip`. The solutions
 * among those go to the searcher's values. Adds what a search would spend on all the children to
 * `work`. */
static tc_status descend(generation *nodes, double *work, tc_searcher *searcher, uint64_t stride,
                         uint64_t skip)
{
    generation next = {.depth = nodes->depth + 1};
    for (size_t i = 0; i < nodes->count; i++) {
        TC_TRY(go_to(searcher, nodes, i));
        const tc_search_node *node = searcher->nodes + nodes->depth, *child = node + 1;
        *work += (double)node->choices * (double)tc_node_work(searcher->puzzle, node->open_count);
        for (uint32_t placement; tc_searcher_choose(&placement, searcher);
             skip = (skip ? skip : stride) - 1) {
            if (skip)
                continue;
            TC_TRY(tc_searcher_enter(searcher, placement));
            if (child->choices && child->open_count) {
                TC_TRY_RESERVE(&searcher->budget, next.paths, (next.count + 1) * next.depth);
                memcpy(next.paths + next.count++ * next.depth, searcher->path,
                       next.depth * sizeof *next.paths);
                next.choices += child->choices;
            } else if (child->choices) {
                tc_searcher_add_solution(searcher, searcher->path, next.depth);
            }
            tc_searcher_leave(searcher);
        }
    }
    tc_budget_free(&searcher->budget, nodes->paths);
    *nodes = next;
    return TC_OK;
}

/* ---- The probe ---- */

/* Where the nodes are fewer than the population, each is probed several times. */
static tc_status probe_leaves(double *work, tc_searcher *searcher, const generation *nodes,
                              size_t population, tc_random *random)
{
    enum { SEEDS_AT_ONCE = 16 };
    const size_t repeats = (population - 1) / nodes->count + 1, seeds = repeats * nodes->count;
    *work = 0;
    for (size_t i = 0; i < seeds; i++) {
        TC_TRY(go_to(searcher, nodes, i / repeats));
        TC_TRY(tc_leaves_seed(searcher));
        if ((i + 1) % SEEDS_AT_ONCE == 0 || i + 1 == seeds)
            TC_TRY(tc_leaves_probe(work, searcher, random));
    }
    *work /= (double)repeats;
    return TC_OK;
}

/* Keeps about `population` nodes of each depth, and lets each stand for those that were dropped.
 * Finds the least work over the depths at which the leaves could start. A sample that dies out
 * before half the items are covered may have missed the living branches, so its growth is then
 * taken to go on. */
static tc_status probe_once(bool *is_whole, tc_searcher *searcher)
{
    tc_puzzle *puzzle = searcher->puzzle;
    const size_t population = puzzle->population;
    tc_random random = tc_random_seeded(population);
    generation nodes = root_of(searcher);
    double top = 0, alike = 1, least = INFINITY;
    size_t leaf_depth = puzzle->leaf_depth = SIZE_MAX;
    const uint64_t too_deep =
        (uint64_t)((double)population * LONGEST_DESCENT_SECONDS / TC_SEARCH_SECONDS);
    while (nodes.count && !isinf(top)) {
        double work = INFINITY;
        if (puzzle->tables.fitting && top < least)
            TC_TRY(probe_leaves(&work, searcher, &nodes, population, &random));
        if (top + alike * work < least) {
            least = top + alike * work;
            leaf_depth = nodes.depth;
        }
        const uint64_t stride = (nodes.choices - 1) / population + 1;
        work = 0;
        TC_TRY(descend(&nodes, &work, searcher, stride, tc_random_below(&random, stride)));
        top += alike * work;
        if (searcher->work > too_deep || top * TC_SEARCH_SECONDS > TC_LONGEST_SECONDS)
            top = INFINITY;
        alike *= (double)stride;
    }
    puzzle->leaf_depth = top < least ? SIZE_MAX : leaf_depth;
    const double covered =
        (double)(puzzle->required_count - searcher->nodes[searcher->depth].open_count);
    puzzle->seconds = TC_SEARCH_SECONDS * fmin(top, least) *
                      pow(fmax(1, alike / (double)population),
                          fmax(0, (double)puzzle->required_count / (2 * covered + 2) - 1));
    *is_whole = alike == 1;
    return TC_OK;
}

/* Each sample is four times the last. The first, which is too small to trust, tells whether the
 * leaves are worth their tables. */
tc_status tc_puzzle_probe(tc_puzzle *puzzle, double allowance)
{
    const double bytes = tc_leaves_bytes(puzzle), table_seconds = bytes * TABLE_SECONDS;
    const bool has_room = bytes > 0 && 8 * bytes < (double)puzzle->run->machine.memory;
    const uint64_t forced_depth = has_room ? tc_threshold(TC_LEAF_DEPTH) : UINT64_MAX;
    while (puzzle->population &&
           (puzzle->population <= FEWEST_TRUSTED || puzzle->spent <= allowance)) {
        TC_SCOPED(tc_searcher_clear) tc_searcher searcher = {0};
        TC_TRY(tc_searcher_init(&searcher, puzzle));
        bool is_whole;
        TC_TRY(probe_once(&is_whole, &searcher));
        const double spent = TC_SEARCH_SECONDS * (double)searcher.work;
        const double worth = fmin(PROBE_SHARE * puzzle->seconds, LONGEST_PROBE_SECONDS);
        const bool wants_tables = puzzle->seconds > 2 * table_seconds || forced_depth != UINT64_MAX;
        puzzle->spent += spent;
        puzzle->population *= 4;
        if (has_room && !puzzle->tables.fitting && wants_tables && !isinf(puzzle->seconds))
            TC_TRY(tc_leaves_make_tables(puzzle));
        else if (is_whole || isinf(puzzle->seconds) || puzzle->population > LARGEST_POPULATION ||
                 (puzzle->population > FEWEST_TRUSTED && 4 * spent > worth))
            puzzle->population = 0;
    }
    if (forced_depth != UINT64_MAX && puzzle->tables.fitting)
        puzzle->leaf_depth = forced_depth;
    return TC_OK;
}

/* ---- Threads and shards ---- */

/* A part has every `parts`-th subtree. The first also has the solutions above them. */
typedef struct division {
    tc_puzzle *puzzle;
    tc_searcher *searchers;
    size_t threads, parts;
    generation subtrees;
    tc_integers above;
} division;

static void division_clear(division *work)
{
    while (work->threads)
        tc_searcher_clear(work->searchers + --work->threads);
    tc_integers_clear(&work->above);
}

static size_t subtrees_wanted(const tc_puzzle *puzzle)
{
    const double fewest = (double)tc_threshold(TC_FEWEST_SUBTREES);
    return (size_t)fmin(MOST_SUBTREES, SUBTREES_PER_SECOND * puzzle->seconds + fewest);
}

double tc_subtrees_bytes(const tc_puzzle *puzzle)
{
    return 4.0 * WORDS_PER_SUBTREE * sizeof(uint32_t) * (double)subtrees_wanted(puzzle);
}

/* Adds a searcher's values to others, and leaves them 0. */
static void collect(mpz_ptr values, tc_integers *own, const tc_cover *cover)
{
    if (tc_tally_is_extreme(cover->tally) && mpz_sgn(own->values + TC_EXTREME_EXISTS))
        tc_tally_solutions(values, cover, own->values + TC_EXTREME_COUNT,
                           mpz_get_si(own->values + TC_EXTREME_BEST));
    for (size_t k = 0; k < own->length; k++) {
        if (!tc_tally_is_extreme(cover->tally))
            mpz_add(values + k, values + k, own->values + k);
        mpz_set_ui(own->values + k, 0);
    }
}

/* It depends on the cover and its price, and never on the threads. */
static tc_status divide(division *work)
{
    tc_searcher *searcher = work->searchers;
    generation *nodes = &work->subtrees;
    const size_t wanted = subtrees_wanted(work->puzzle);
    *nodes = root_of(searcher);
    if (!nodes->count)
        TC_TRY(tc_searcher_explore(searcher));
    for (double unused = 0; nodes->count && nodes->count < wanted &&
                            nodes->choices * (nodes->depth + 1) <= WORDS_PER_SUBTREE * wanted;)
        TC_TRY(descend(nodes, &unused, searcher, 1, 0));
    collect(work->above.values, &searcher->values, work->puzzle->cover);
    return TC_OK;
}

static tc_status search_subtrees(const division *work, tc_searcher *searcher, atomic_size_t *next)
{
    for (size_t i; (i = atomic_fetch_add(next, work->parts)) < work->subtrees.count;) {
        work->puzzle->progress = (double)i / (double)work->subtrees.count;
        TC_TRY(go_to(searcher, &work->subtrees, i));
        TC_TRY(tc_searcher_explore(searcher));
    }
    return tc_leaves_finish(searcher);
}

static tc_status count_part(mpz_ptr values, division *work, size_t part, const tc_run *run)
{
    tc_puzzle *puzzle = work->puzzle;
    atomic_size_t next = part;
    puzzle->run = run;
    TC_OMP(parallel num_threads((int)work->threads))
    {
        const tc_status status = search_subtrees(work, work->searchers + tc_thread_number(), &next);
        int none = TC_OK;
        atomic_compare_exchange_strong(&puzzle->failure, &none, (int)status);
    }
    if (puzzle->failure == TC_LIMIT && run->error != puzzle->budget->run->error)
        *run->error = *puzzle->budget->run->error;
    for (size_t i = 0; i < work->threads; i++)
        collect(values, &work->searchers[i].values, puzzle->cover);
    if (part == 0)
        collect(values, &work->above, puzzle->cover);
    return (tc_status)puzzle->failure;
}

static tc_status part_residues(uint64_t *out, void *context, size_t part, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    division *work = context;
    TC_TRY_INTEGERS(sum, work->above.length, run->error);
    TC_TRY(count_part(sum.values, work, part, run));
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < sum.length; k++)
            out[i * sum.length + k] = mpz_fdiv_ui(sum.values + k, primes[i]);
    return TC_OK;
}

/* Parts that were saved under another division must not be added to these, so its name is a hash of
 * the pieces on every path, and of their weights. */
static uint64_t hash_division(const division *work)
{
    const tc_cover *cover = work->puzzle->cover;
    uint64_t hash = work->subtrees.count;
    for (size_t i = 0; i < work->subtrees.count * work->subtrees.depth; i++)
        hash = tc_mix(hash + work->subtrees.paths[i]);
    for (const tc_cover_placement *p = cover->placements;
         p != TC_END(cover->placements, cover->placement_count); p++) {
        hash = tc_mix(hash + mpz_get_ui(cover->weights + p->weight));
        for (uint32_t k = 0; k < p->size; k++)
            hash = tc_mix(hash + cover->items[tc_cover_items_of(cover, p)[k]].cell);
    }
    return hash;
}

/* Each part is a term of a sum, with one window of all its primes. A score is below 2^62. */
static tc_status count_stored_parts(mpz_ptr values, division *work, const tc_run *run)
{
    const tc_cover *cover = work->puzzle->cover;
    tc_factor factors[MOST_PARTS] = {{.columns = 1, .primes = {62, 2, 1}, .is_signed = true}};
    TC_TRY(tc_cover_bound(&factors->bits, cover, work->puzzle->budget));
    factors->bits +=
        (uint64_t)log2(cover->multiplier) + 1 + (cover->tally == TC_TALLY_TOTAL ? 62 : 0);
    factors->primes.per_window = tc_factor_primes(factors);
    work->parts = (size_t)fmin(MOST_PARTS, 16 + (double)work->subtrees.count / 256);
    for (size_t i = 1; i < work->parts; i++)
        factors[i] = factors[0];
    char name[32];
    snprintf(name, sizeof name, "puzzle-%016" PRIx64, hash_division(work));
    const tc_factoring sum = {cover->width, work->parts,  factors,       part_residues,
                              work,         .name = name, .is_sum = true};
    return tc_count_by_residues(values, &sum, run);
}

/* Memory that is short costs threads, and not the count. */
tc_status tc_puzzle_count(mpz_ptr values, tc_puzzle *puzzle, const tc_run *run)
{
    const double room =
        (double)(run->machine.memory - puzzle->budget->used) - tc_subtrees_bytes(puzzle);
    const double fitting = fmin(room / tc_searcher_bytes(puzzle), (double)subtrees_wanted(puzzle));
    const size_t threads = (size_t)fmax(1, fmin(run->machine.threads, fitting));
    TC_SCOPED(division_clear) division work = {puzzle, .parts = 1};
    TC_TRY_RESERVE(puzzle->budget, work.searchers, threads);
    TC_TRY(tc_integers_init(&work.above, puzzle->cover->width, run->error));
    while (work.threads < threads)
        TC_TRY(tc_searcher_init(work.searchers + work.threads++, puzzle));
    TC_TRY(divide(&work));
    if (run->residue_store && !tc_tally_is_extreme(puzzle->cover->tally))
        return count_stored_parts(values, &work, run);
    return count_part(values, &work, 0, run);
}
