/* The search's inner loops, for a file that has defined KERNELS as the name of their table. */
#include <string.h>

#include "engine/puzzle/puzzle.h"

#define SPECIALISED static inline __attribute__((always_inline))

/* In the functions of the top, `length` is that of every set, or else 0. */
SPECIALISED size_t count_live(const tc_search_node *node, uint32_t item, size_t length)
{
    const tc_item_set *set = &node->numbering->items[item];
    const uint64_t *words = node->numbering->words + (length ? item * length : set->start);
    const uint64_t *live = node->live + (length ? 0 : set->first);
    const size_t end = length ? length : set->count;
    size_t count = 0;
    _Pragma("GCC unroll 4") for (size_t i = 0; i < end; i++) count +=
        (size_t)__builtin_popcountll(live[i] & words[i]);
    return count;
}

/* Covers the items, and drops the placements on those that are full. False if one is then covered
 * too often. */
SPECIALISED bool cover_items(const tc_searcher *searcher, const tc_search_node *node,
                             const uint32_t *items, size_t size, size_t length)
{
    const tc_cover_item *limits = searcher->puzzle->cover->items;
    bool allowed = true;
    for (size_t k = 0; k < size; k++) {
        const uint64_t times = ++searcher->times[items[k]], most = limits[items[k]].most;
        allowed &= times <= most;
        if (times != most)
            continue;
        const tc_item_set *set = &node->numbering->items[items[k]];
        const uint64_t *restrict words =
            node->numbering->words + (length ? items[k] * length : set->start);
        uint64_t *restrict live = node->live + (length ? 0 : set->first);
        const size_t end = length ? length : set->count;
        _Pragma("GCC unroll 4") for (size_t i = 0; i < end; i++) live[i] &= ~words[i];
    }
    return allowed;
}

/* Chooses the open item with the fewest live placements, and returns how many. Each solution must
 * have just one of them, so but for the first stop it is an item that is covered once. */
SPECIALISED size_t choose_item(const tc_searcher *searcher, tc_search_node *node, size_t length)
{
    const tc_puzzle *puzzle = searcher->puzzle;
    const tc_cover_item *items = puzzle->cover->items;
    const tc_search_node *parent = node - 1;
    size_t kept = 0, fewest = SIZE_MAX;
    for (size_t i = 0; i < parent->open_count; i++) {
        const uint32_t item = node->open[kept] = parent->open[i];
        kept += searcher->times[item] < items[item].least;
    }
    node->open_count = kept;
    if (!kept || node->open[0] >= puzzle->cover->stops)
        return !kept;
    const bool is_free = !puzzle->in_order && searcher->depth < puzzle->leaf_depth;
    uint32_t best = 0;
    for (size_t i = 0; i < kept && fewest > 1; i++) {
        const uint32_t item = node->open[i];
        const size_t count = count_live(node, item, length);
        if (!count)
            return 0;
        const bool better = count < fewest && (i == 0 || (is_free && items[item].most == 1));
        best = better ? item : best;
        fewest = better ? count : fewest;
    }
    node->item = best;
    return fewest;
}

SPECIALISED void lay_as(tc_searcher *searcher, const uint32_t *items, size_t size, size_t length)
{
    tc_search_node *node = searcher->nodes + searcher->depth;
    memcpy(node->live, node[-1].live,
           (length ? length : node->numbering->length) * sizeof(uint64_t));
    node->choices =
        cover_items(searcher, node, items, size, length) ? choose_item(searcher, node, length) : 0;
}

static void lay(tc_searcher *searcher, const uint32_t *items, size_t size)
{
    const size_t length = searcher->nodes[searcher->depth].numbering->length;
    if (length == TC_SHORTEST_SET)
        lay_as(searcher, items, size, TC_SHORTEST_SET);
    else if (length == (size_t)2 * TC_SHORTEST_SET)
        lay_as(searcher, items, size, (size_t)2 * TC_SHORTEST_SET);
    else
        lay_as(searcher, items, size, 0);
}

/* Each round takes one placement from each list of choices, and closes up the lists that have more.
 * So the processor never has to guess how many children a leaf has. */
SPECIALISED void expand_as(tc_searcher *searcher, size_t level, size_t words, size_t lookups)
{
    const tc_leaf_tables *restrict tables = &searcher->puzzle->tables;
    tc_leaf_batch from = searcher->batches[level],
                  to = {searcher->batches[level + 1].leaves, searcher->batches[level + 1].choices};
    while (from.choice_count && to.leaf_count < TC_LEAF_BATCH) {
        const size_t end = from.choice_count;
        from.choice_count -= end < TC_LEAF_BATCH ? end : TC_LEAF_BATCH;
        for (size_t i = from.choice_count; i < end; i++) {
            tc_leaf_choices choices = from.choices[i];
            tc_leaf *restrict child = to.leaves + to.leaf_count++;
            const uint32_t placement = choices.first + (uint32_t)__builtin_ctzll(choices.untried);
            for (size_t k = 0; k < words; k++)
                child->state.words[k] =
                    from.leaves[choices.leaf].state.words[k] + tables->covers[placement].words[k];
            child->parent = choices.leaf;
            child->placement = placement;
            choices.untried &= choices.untried - 1;
            from.choices[from.choice_count] = choices;
            from.choice_count += choices.untried != 0;
        }
    }
    for (size_t leaf = 0; leaf < to.leaf_count; leaf++)
        if (!tc_leaf_list_choices(&to, leaf, tables, words, lookups))
            tc_leaves_add_solution(searcher, level + 1, to.leaves + leaf);
    searcher->work += to.leaf_count * (tables->most_groups > 1 ? 40 + lookups * tables->most_groups
                                                               : 16 + 2 * lookups);
    searcher->batches[level] = from;
    searcher->batches[level + 1] = to;
}

static void expand(tc_searcher *searcher, size_t level)
{
    const tc_leaf_tables *tables = &searcher->puzzle->tables;
    if (tables->words > 2)
        expand_as(searcher, level, TC_STATE_WORDS, tables->lookups);
    else if (tables->lookups == TC_FEWEST_LOOKUPS)
        expand_as(searcher, level, 2, TC_FEWEST_LOOKUPS);
    else
        expand_as(searcher, level, 2, tables->lookups);
}

const tc_search_kernels KERNELS = {lay, expand};
