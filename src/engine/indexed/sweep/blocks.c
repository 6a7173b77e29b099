/* Plans a pass: how many steps it takes, its blocks, and the links that each block follows. */
#include <math.h>
#include <string.h>

#include "engine/indexed/sweep/sweep.h"

/* Blocks are cut down to the first size where they can be, to fit a nearer cache. A vector is worth
 * cutting up for threads from the second. */
enum { SMALL_BLOCK_BYTES = 1 << 19, SHARED_BYTES = 1 << 15, BLOCKS_FOR_A_THREAD = 4 };

/* The size of the largest block at some depth, or at least one above `limit` if there is one. */
static uint64_t largest_block(const tc_diagrams *store, uint32_t node, uint32_t depth,
                              uint64_t limit)
{
    const tc_node top = store->nodes[node];
    if (depth == 0 || top.size <= limit)
        return top.size;
    uint64_t largest = 0;
    for (uint32_t i = 0; i < top.count && largest <= limit; i++) {
        const uint64_t size =
            largest_block(store, store->edges[top.first + i].child, depth - 1, limit);
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* What is left of an action below levels that it leaves alone. */
static uint32_t action_below(const tc_diagrams *store, uint32_t action, uint32_t depth)
{
    for (; depth; depth--)
        action = store->edges[store->nodes[action].first].child;
    return action;
}

/* One prefix of the states: its node at each boundary of the pass, and its rank at the last. */
typedef struct prefix {
    uint32_t depth, nodes[TC_LONGEST_PASS + 1];
    uint64_t rank;
} prefix;

/* Sets a link for each effect of a step. */
static tc_status link_step(uint32_t *links, tc_pass *pass, const prefix *at, size_t taken)
{
    const tc_index *index = pass->index;
    const tc_indexed_step *step = tc_pass_step(pass, taken);
    const bool backward = pass->links.backward, total = index->cover->tally == TC_TALLY_TOTAL;
    double growth = 0;
    size_t fan = 0;
    for (const tc_effect *effect = index->effects + step->first_effect;
         effect < index->effects + step[1].first_effect; effect++, links++) {
        TC_TRY(tc_links_prepare(links, &pass->links,
                                action_below(&index->store, effect->action, at->depth),
                                at->nodes[taken + backward], at->nodes[taken + !backward]));
        const uint32_t own = *links ? pass->links.links[*links].fan : 0;
        fan += own;
        growth += own * fabs((double)effect->weight) * (1 + total * fabs((double)effect->score));
    }
    pass->fan = fan > pass->fan ? fan : pass->fan;
    pass->growth = fmax(pass->growth, growth);
    return TC_OK;
}

static tc_status add_block(tc_pass *pass, const prefix *at, const tc_inflow *inflows, size_t count)
{
    tc_budget *budget = pass->links.budget;
    const size_t block = pass->block_count++;
    if (!TC_BUDGET_RESERVE(budget, pass->blocks, pass->block_count) ||
        !TC_BUDGET_RESERVE(budget, pass->inflows, pass->inflow_count + count) ||
        !TC_BUDGET_RESERVE(budget, pass->routes,
                           pass->block_count * pass->length * (1 + pass->index->most_effects)))
        return TC_LIMIT;
    pass->blocks[block] = (tc_block){at->rank, pass->inflow_count, count};
    memcpy(pass->inflows + pass->inflow_count, inflows, count * sizeof *inflows);
    pass->inflow_count += count;
    for (size_t taken = 0; taken < pass->length; taken++) {
        uint32_t *route = tc_pass_route(pass, block, taken);
        route[0] = at->nodes[taken + 1];
        if (taken == 0)
            continue;
        const uint64_t size = tc_diagram_size(&pass->index->store, at->nodes[taken]);
        pass->largest_block = size > pass->largest_block ? size : pass->largest_block;
        TC_TRY(link_step(route + 1, pass, at, taken));
    }
    return TC_OK;
}

/* Cuts a prefix up while it has over `limit` states, but no deeper than `deepest`. A live state
 * leads to another and comes from another, so after the first step all boundaries have the same
 * prefixes. */
static tc_status find_blocks(tc_pass *pass, const prefix *at, uint32_t deepest, uint64_t limit,
                             tc_inflow *inflows, size_t count)
{
    const tc_diagrams *store = &pass->index->store;
    const tc_node node = store->nodes[at->nodes[1]];
    if (node.size <= limit || node.size <= pass->links.leaf_size || at->depth == deepest)
        return add_block(pass, at, inflows, count);
    uint64_t within = 0;
    for (const tc_edge *edge = store->edges + node.first, *end = edge + node.count; edge < end;
         edge++) {
        prefix longer = {at->depth + 1};
        for (size_t i = 1; i <= pass->length; i++) {
            longer.rank = at->rank;
            longer.nodes[i] = tc_diagram_follow(store, at->nodes[i], edge->symbol, &longer.rank);
        }
        const size_t below = tc_links_follow(&pass->links, inflows, count, within);
        TC_TRY(find_blocks(pass, &longer, deepest, limit, inflows + count, below));
        within += tc_diagram_size(store, edge->child);
    }
    return TC_OK;
}

/* Takes steps while their blocks have at most `limit` states. Returns the blocks' depth. */
static uint32_t choose_length(tc_pass *pass, prefix *all, size_t end, uint64_t limit)
{
    uint32_t depth = UINT32_MAX;
    for (pass->length = 1;
         pass->length < TC_LONGEST_PASS && tc_pass_boundary(pass, pass->length) != end;
         pass->length++) {
        const uint32_t top = tc_pass_step(pass, pass->length)->top;
        const uint32_t shallower = top < depth ? top : depth;
        for (size_t i = shallower < depth ? 1 : pass->length; i <= pass->length; i++)
            if (largest_block(&pass->index->store, all->nodes[i], shallower, limit) > limit)
                return depth;
        depth = shallower;
        all->nodes[pass->length + 1] =
            tc_index_held(pass->index, (tc_station){tc_pass_boundary(pass, pass->length + 1),
                                                    pass->from.division});
    }
    return depth;
}

tc_status tc_pass_plan(tc_pass *pass, tc_station from, size_t limit, const tc_number_format *format)
{
    const tc_index *index = pass->index;
    tc_budget *budget = pass->links.budget;
    pass->from = from;
    pass->block_count = pass->inflow_count = pass->largest_block = pass->fan = 0;
    pass->growth = 0;
    prefix all = {0,
                  {tc_index_held(index, from),
                   tc_index_held(index, (tc_station){tc_pass_boundary(pass, 1), from.division})}};

    const uint64_t number_bytes = tc_format_bytes(format), threads = budget->run->machine.threads,
                   size = tc_diagram_size(&index->store, all.nodes[1]);
    uint64_t most = pass->block_bytes / number_bytes + 1, small = SMALL_BLOCK_BYTES / number_bytes;
    small = most < small ? most : small;
    if (threads > 1 && size >= SHARED_BYTES / number_bytes) {
        const uint64_t share = size / (threads * BLOCKS_FOR_A_THREAD);
        most = share < most ? share : most;
        small = share < small ? share : small;
    }
    const uint32_t depth = choose_length(pass, &all, limit, most);

    const tc_indexed_step *step = tc_pass_step(pass, 0);
    const uint32_t effects = step[1].first_effect - step->first_effect;
    if (!TC_BUDGET_RESERVE(budget, pass->routes, effects))
        return TC_LIMIT;
    TC_TRY(link_step(pass->routes, pass, &all, 0));
    if (!TC_BUDGET_RESERVE(budget, pass->stack, pass->fan * (index->levels + 1)))
        return TC_LIMIT;
    size_t count = 0;
    for (uint32_t effect = 0; effect < effects; effect++)
        if (pass->routes[effect])
            pass->stack[count++] = (tc_inflow){0, pass->routes[effect], effect};
    TC_TRY(find_blocks(pass, &all, depth, small, pass->stack, count));

    /* No sum may overflow, so the guess on which the radix rests is checked here. */
    if (format->kind == TC_LIMBS && format->limbs &&
        pass->growth > ldexp(1, 61 - (int)format->radix))
        return tc_fail(budget->run->error, TC_UNSUPPORTED,
                       "too many of its states merge for an array");
    return TC_OK;
}
