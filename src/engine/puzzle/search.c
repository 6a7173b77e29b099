/* The top of the search, which branches on the item with the fewest placements left.
 *
 * Sets of placements are bits, so laying a piece takes a few words for each of its items. */
#include "arith/lanes.h"

#define KERNELS tc_search_kernels_portable
#include "engine/puzzle/kernels_body.h"

enum { WORK_PER_TICK = 1 << 25, BLOCK_BITS = 64 * TC_SET_BLOCK };

/* Placements are in the order of their anchors, so an item's lie close together. */
static tc_status make_sets(tc_puzzle *puzzle)
{
    const tc_cover *cover = puzzle->cover;
    puzzle->length = (cover->placement_count / BLOCK_BITS + 1) * TC_SET_BLOCK;
    TC_TRY_RESERVE(puzzle->budget, puzzle->sets, cover->item_count);
    for (uint32_t p = 0; p < cover->placement_count; p++)
        for (uint32_t k = 0; k < cover->placements[p].size; k++) {
            tc_item_set *set = &puzzle->sets[tc_cover_items_of(cover, &cover->placements[p])[k]];
            set->first = set->count ? set->first : p / BLOCK_BITS * TC_SET_BLOCK;
            set->count = (p / BLOCK_BITS + 1) * TC_SET_BLOCK - set->first;
        }
    size_t total = 0;
    for (size_t item = 0; item < cover->item_count; item++)
        total += puzzle->sets[item].count;
    puzzle->mean_length = total / (cover->item_count + 1) + 1;
    TC_TRY_ARRAY(puzzle->budget, uint64_t, words, total);
    for (size_t item = 0; item < cover->item_count; words += puzzle->sets[item++].count)
        puzzle->sets[item].words = words;
    for (uint32_t p = 0; p < cover->placement_count; p++)
        for (uint32_t k = 0; k < cover->placements[p].size; k++) {
            tc_item_set *set = &puzzle->sets[tc_cover_items_of(cover, &cover->placements[p])[k]];
            set->words[p / 64 - set->first] |= (uint64_t)1 << p % 64;
        }
    return TC_OK;
}

/* A stop whose own placement only leaves it bare, as a secondary item's does, needs no search. */
static bool is_optional(const tc_cover *cover, size_t item)
{
    if (!tc_cover_is_exclusive(cover, item) || cover->first[item + 1] != cover->first[item] + 1)
        return false;
    const tc_cover_placement *own = &cover->placements[cover->first[item]];
    return own->size == 1 && !own->pieces && !own->weight && !own->score;
}

tc_status tc_puzzle_init(tc_puzzle *puzzle, const tc_cover *cover, tc_budget *budget)
{
    const tc_simd simd = budget->run->machine.simd ? TC_SIMD_AVX2 : TC_SIMD_NONE;
    *puzzle = (tc_puzzle){.cover = cover,
                          .budget = budget,
                          .kernels = TC_AVX2_OR(simd, &tc_search_kernels, &KERNELS),
                          .is_plain = cover->tally == TC_TALLY_COUNT && cover->weight_count <= 1,
                          .leaf_depth = SIZE_MAX,
                          .population = TC_FIRST_POPULATION,
                          .run = budget->run};
    TC_TRY_RESERVE(budget, puzzle->required, cover->item_count);
    for (uint32_t item = 0; item < cover->item_count; item++) {
        puzzle->in_order |= item < cover->stops && !tc_cover_is_exclusive(cover, item);
        if (cover->items[item].least && !is_optional(cover, item))
            puzzle->required[puzzle->required_count++] = item;
    }
    return make_sets(puzzle);
}

/* Each depth closes an item. */
double tc_searcher_bytes(const tc_puzzle *puzzle)
{
    const size_t batch = (size_t)2 * TC_LEAF_BATCH * puzzle->tables.most_groups *
                         (sizeof(tc_leaf) + sizeof(tc_leaf_choices));
    const size_t node = 512 + 8 * puzzle->length + 2 * puzzle->cover->item_count + batch;
    return (double)(puzzle->required_count + 2) * (double)node + 64 * (double)puzzle->cover->width +
           sizeof(tc_searcher);
}

static tc_status make_room(tc_searcher *searcher, tc_search_node *node, size_t open)
{
    TC_TRY_RESERVE(&searcher->budget, node->live, searcher->puzzle->length);
    TC_TRY_RESERVE(&searcher->budget, node->open, open + 1);
    return TC_OK;
}

/* The root is made like any node, from one before it at which every required item is open. */
tc_status tc_searcher_init(tc_searcher *searcher, tc_puzzle *puzzle)
{
    *searcher = (tc_searcher){.puzzle = puzzle,
                              .budget = {.run = puzzle->budget->run, .parent = puzzle->budget}};
    mpz_init(searcher->weight);
    TC_TRY(tc_integers_init(&searcher->values, puzzle->cover->width, puzzle->run->error));
    const size_t open = puzzle->required_count;
    TC_TRY_ARRAY(&searcher->budget, tc_search_node, before, open + 3);
    TC_TRY_RESERVE(&searcher->budget, searcher->times, puzzle->cover->item_count);
    TC_TRY_RESERVE(&searcher->budget, searcher->path, open + 1);
    TC_TRY(make_room(searcher, before, 0));
    TC_TRY(make_room(searcher, before + 1, open));
    before->open = puzzle->required;
    before->open_count = open;
    memset(before->live, 0xff, puzzle->length * sizeof *before->live);
    searcher->nodes = before + 1;
    puzzle->kernels->lay(searcher, NULL, 0);
    return TC_OK;
}

void tc_searcher_clear(tc_searcher *searcher)
{
    mpz_clear(searcher->weight);
    tc_integers_clear(&searcher->values);
    tc_budget_clear(&searcher->budget);
}

bool tc_searcher_choose(uint32_t *placement, tc_searcher *searcher)
{
    tc_search_node *node = searcher->nodes + searcher->depth;
    const tc_cover *cover = searcher->puzzle->cover;
    const tc_item_set *set = &searcher->puzzle->sets[node->item];
    do {
        for (; !node->untried; node->word++) {
            if (node->word >= set->count)
                return false;
            node->untried = node->live[set->first + node->word] & set->words[node->word];
        }
        *placement =
            64 * (set->first + (uint32_t)node->word - 1) + (uint32_t)__builtin_ctzll(node->untried);
        node->untried &= node->untried - 1;
    } while (searcher->puzzle->in_order && *placement < cover->first[node->item]);
    return true;
}

tc_status tc_searcher_enter(tc_searcher *searcher, uint32_t placement)
{
    const tc_puzzle *puzzle = searcher->puzzle;
    tc_search_node *node = searcher->nodes + searcher->depth + 1;
    if (!node->open)
        TC_TRY(make_room(searcher, node, puzzle->required_count - searcher->depth));
    searcher->path[searcher->depth++] = placement;
    node->word = node->untried = 0;
    const tc_cover_placement *laid = &puzzle->cover->placements[placement];
    puzzle->kernels->lay(searcher, tc_cover_items_of(puzzle->cover, laid), laid->size);
    searcher->work += tc_node_work(puzzle, node[-1].open_count);
    return TC_OK;
}

void tc_searcher_leave(tc_searcher *searcher)
{
    const tc_cover *cover = searcher->puzzle->cover;
    const tc_cover_placement *laid = &cover->placements[searcher->path[--searcher->depth]];
    for (uint32_t k = 0; k < laid->size; k++)
        searcher->times[tc_cover_items_of(cover, laid)[k]]--;
}

tc_status tc_searcher_go(tc_searcher *searcher, const uint32_t *path, size_t depth)
{
    size_t common = 0;
    while (common < depth && common < searcher->depth && path[common] == searcher->path[common])
        common++;
    while (searcher->depth > common)
        tc_searcher_leave(searcher);
    while (searcher->depth < depth)
        TC_TRY(tc_searcher_enter(searcher, path[searcher->depth]));
    searcher->nodes[depth].word = searcher->nodes[depth].untried = 0;
    return tc_searcher_tick(searcher);
}

tc_status tc_searcher_tick(tc_searcher *searcher)
{
    tc_puzzle *puzzle = searcher->puzzle;
    if (searcher->work < searcher->next_tick)
        return TC_OK;
    searcher->next_tick = searcher->work + WORK_PER_TICK;
    if (searcher->most_work && searcher->work > searcher->most_work)
        return tc_fail(puzzle->run->error, TC_LIMIT, "a brief search found nothing");
    if (puzzle->failure == TC_OK && !atomic_exchange(&puzzle->ticking, true)) {
        if (tc_run_tick(puzzle->run, puzzle->progress) != TC_OK)
            puzzle->failure = TC_CANCELLED;
        puzzle->ticking = false;
    }
    return (tc_status)puzzle->failure;
}

void tc_tally_solutions(mpz_ptr values, const tc_cover *cover, mpz_srcptr weight, int64_t score)
{
    if (tc_tally_is_extreme(cover->tally)) {
        const int order = mpz_cmp_si(values + TC_EXTREME_BEST, score);
        if (!mpz_sgn(values + TC_EXTREME_EXISTS) ||
            (tc_tally_seeks_most(cover->tally) ? order < 0 : order > 0)) {
            mpz_set_ui(values + TC_EXTREME_COUNT, 0);
            mpz_set_si(values + TC_EXTREME_BEST, score);
            mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
        }
        if (cover->tally >= TC_TALLY_AT_MIN && mpz_cmp_si(values + TC_EXTREME_BEST, score) == 0)
            mpz_add(values + TC_EXTREME_COUNT, values + TC_EXTREME_COUNT, weight);
    } else if (cover->tally == TC_TALLY_TOTAL) {
        (score < 0 ? mpz_submul_ui : mpz_addmul_ui)(values, weight, (uint64_t)llabs(score));
    } else if ((uint64_t)score < cover->width) {
        mpz_add(values + score, values + score, weight);
    }
}

void tc_searcher_add_solution(tc_searcher *searcher, const uint32_t *path, size_t length)
{
    const tc_cover *cover = searcher->puzzle->cover;
    int64_t score = 0;
    mpz_set_ui(searcher->weight, cover->multiplier);
    for (size_t i = 0; i < length && !searcher->puzzle->is_plain; i++) {
        const tc_cover_placement *laid = &cover->placements[path[i]];
        score += laid->score;
        if (laid->weight)
            mpz_mul(searcher->weight, searcher->weight, cover->weights + laid->weight);
    }
    tc_tally_solutions(searcher->values.values, cover, searcher->weight, score);
    searcher->found = searcher->rank && mpz_cmp(searcher->values.values, searcher->rank) > 0;
}

/* Does what a new node needs, and says whether the top of the search goes on below it. */
static tc_status arrive(bool *branches, tc_searcher *searcher)
{
    tc_search_node *node = searcher->nodes + searcher->depth;
    *branches = node->choices && node->open_count && searcher->depth < searcher->puzzle->leaf_depth;
    if (!node->choices)
        return TC_OK;
    if (!node->open_count)
        tc_searcher_add_solution(searcher, searcher->path, searcher->depth);
    else if (!*branches)
        TC_TRY(tc_leaves_seed(searcher));
    if (searcher->batches->leaf_count >= TC_LEAF_BATCH)
        TC_TRY(tc_leaves_finish(searcher));
    return tc_searcher_tick(searcher);
}

tc_status tc_searcher_explore(tc_searcher *searcher)
{
    const size_t top = searcher->depth;
    bool branches;
    TC_TRY(arrive(&branches, searcher));
    while (!searcher->found) {
        uint32_t placement;
        if (branches && tc_searcher_choose(&placement, searcher)) {
            TC_TRY(tc_searcher_enter(searcher, placement));
            TC_TRY(arrive(&branches, searcher));
        } else if (searcher->depth > top) {
            tc_searcher_leave(searcher);
            branches = true;
        } else {
            break;
        }
    }
    return TC_OK;
}
