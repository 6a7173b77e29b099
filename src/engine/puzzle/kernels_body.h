/* The search's inner loops, for a file that has defined KERNELS as the name of their table. */
#include "engine/puzzle/puzzle.h"

/* Sets start on such a boundary. */
typedef uint64_t block __attribute__((vector_size(8 * TC_SET_BLOCK), may_alias));

static inline size_t count_common(const uint64_t *one, const uint64_t *other, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i += TC_SET_BLOCK) {
        TC_UNROLLED
        for (size_t k = 0; k < TC_SET_BLOCK; k++)
            count += (size_t)__builtin_popcountll(one[i + k] & other[i + k]);
    }
    return count;
}

/* Covers the items, and drops the placements on those that are full. False if one is then covered
 * too often. */
static bool cover_items(const tc_searcher *searcher, const tc_search_node *node,
                        const uint32_t *items, size_t size)
{
    const tc_cover_item *limits = searcher->puzzle->cover->items;
    bool allowed = true;
    for (size_t k = 0; k < size; k++) {
        const uint64_t times = ++searcher->times[items[k]], most = limits[items[k]].most;
        allowed &= times <= most;
        if (times != most)
            continue;
        const tc_item_set set = searcher->puzzle->sets[items[k]];
        for (size_t i = 0; i < set.count; i += TC_SET_BLOCK)
            *(block *)(node->live + set.first + i) &= ~*(const block *)(set.words + i);
    }
    return allowed;
}

/* Chooses the open item with the fewest live placements, and returns how many. Each solution must
 * have just one of them, so but for the first stop it is an item that is covered once. */
static size_t choose_item(const tc_searcher *searcher, tc_search_node *node)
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
        const tc_item_set *set = &puzzle->sets[item];
        const size_t count = count_common(node->live + set->first, set->words, set->count);
        if (!count)
            return 0;
        const bool better = count < fewest && (i == 0 || (is_free && items[item].most == 1));
        best = better ? item : best;
        fewest = better ? count : fewest;
    }
    node->item = best;
    return fewest;
}

static void lay(tc_searcher *searcher, const uint32_t *items, size_t size)
{
    tc_search_node *node = searcher->nodes + searcher->depth;
    memcpy(node->live, node[-1].live, searcher->puzzle->length * sizeof *node->live);
    node->choices = cover_items(searcher, node, items, size) ? choose_item(searcher, node) : 0;
}

/* The first open item; SIZE_MAX at a solution. */
TC_EXPANDED size_t find_anchor(const tc_item_state *state, const tc_leaf_tables *tables,
                               size_t words)
{
    for (size_t i = 0; i < words; i++) {
        const uint64_t open = tables->required.words[i] & ~state->words[i];
        if (open)
            return 64 * i + (size_t)__builtin_ctzll(open);
    }
    return SIZE_MAX;
}

/* Each round takes one placement from each list of choices, and closes up the lists that have more.
 * So the processor never has to guess how many children a leaf has. */
TC_EXPANDED void make_children(tc_leaf_batch *to, const tc_item_state *covers, size_t words)
{
    tc_leaf_batch from = to[-1];
    tc_leaf *restrict child = to->leaves;
    while (from.choice_count && child < to->leaves + TC_LEAF_BATCH) {
        const size_t end = from.choice_count;
        from.choice_count -= end < TC_LEAF_BATCH ? end : TC_LEAF_BATCH;
        for (size_t i = from.choice_count; i < end; i++, child++) {
            tc_leaf_choices choices = from.choices[i];
            const uint32_t placement = choices.first + (uint32_t)__builtin_ctzll(choices.untried);
            for (size_t k = 0; k < words; k++)
                child->state.words[k] =
                    from.leaves[choices.leaf].state.words[k] + covers[placement].words[k];
            child->parent = choices.leaf;
            child->placement = placement;
            choices.untried &= choices.untried - 1;
            from.choices[from.choice_count] = choices;
            from.choice_count += choices.untried != 0;
        }
    }
    to[-1].choice_count = from.choice_count;
    to->leaf_count = (size_t)(child - to->leaves);
}

/* Lists the leaves that strand no stop, in the word that the first of them is filling. */
TC_EXPANDED size_t list_living(uint32_t *living, const tc_leaf_batch *batch,
                               const tc_leaf_tables *tables, size_t words)
{
    const size_t word = find_anchor(&batch->leaves->state, tables, words) / 64 % TC_STATE_WORDS;
    uint64_t(*rows)[256] = tables->stranded[word];
    size_t count = 0;
    for (uint32_t i = 0; i < batch->leaf_count; i++) {
        const uint8_t *bytes = batch->leaves[i].state.bytes + 8 * word;
        uint64_t stranded = rows ? UINT64_MAX : 0;
        TC_UNROLLED
        for (size_t k = 0; rows && k < 8; k++)
            stranded &= rows[k][bytes[k]];
        living[count] = i;
        count += !stranded;
    }
    return count;
}

/* No branch depends on whether a leaf has choices. */
TC_EXPANDED void expand_as(tc_searcher *searcher, size_t level, size_t words, size_t lookups)
{
    const tc_leaf_tables tables = searcher->puzzle->tables;
    tc_leaf_batch *batch = searcher->batches + level;
    if (level)
        make_children(batch, tables.covers, words);
    uint32_t living[2 * TC_LEAF_BATCH];
    const size_t count = list_living(living, batch, &tables, words);
    tc_leaf_choices *choices = batch->choices;
    size_t plain_solutions = 0;
    for (size_t i = 0; i < count; i++) {
        const tc_leaf *leaf = batch->leaves + living[i];
        size_t g = find_anchor(&leaf->state, &tables, words);
        if (g == SIZE_MAX && searcher->puzzle->is_plain)
            plain_solutions++;
        else if (g == SIZE_MAX)
            tc_leaves_add_solution(searcher, level, leaf);
        for (bool more = g < tables.stops; more; more = g != 0) {
            const tc_leaf_group *group = &tables.groups[g];
            uint64_t fitting = UINT64_MAX, (*rows)[256] = tables.fitting + g * lookups;
            TC_UNROLLED
            for (size_t k = 0; k < lookups; k++)
                fitting &= rows[k][leaf->state.bytes[group->bytes[k]]];
            *choices = (tc_leaf_choices){fitting, living[i], group->first};
            choices += fitting != 0;
            g = group->next;
        }
    }
    batch->choice_count = (size_t)(choices - batch->choices);
    mpz_add_ui(searcher->values.values, searcher->values.values,
               plain_solutions * searcher->puzzle->cover->multiplier);
    searcher->work += 20 * batch->leaf_count +
                      count * lookups * (tables.most_groups > 1 ? 3 + tables.most_groups : 2);
}

static void expand(tc_searcher *searcher, size_t level)
{
    const tc_leaf_tables *tables = &searcher->puzzle->tables;
    if (tables->words > 2)
        expand_as(searcher, level, TC_STATE_WORDS, tables->lookups);
    else if (tables->lookups == 2 * TC_LOOKUP_STEP)
        expand_as(searcher, level, 2, 2 * TC_LOOKUP_STEP);
    else if (tables->lookups == 3 * TC_LOOKUP_STEP)
        expand_as(searcher, level, 2, 3 * TC_LOOKUP_STEP);
    else
        expand_as(searcher, level, 2, tables->lookups);
}

const tc_search_kernels KERNELS = {lay, expand};
