/* Builds links, and writes out their leaves. */
#include "engine/indexed/links.h"

#include <string.h>

static tc_status push_branch(tc_links *links, size_t bottom, tc_branch branch)
{
    if (!TC_BUDGET_RESERVE(links->store->budget, links->stack, links->stack_top + 1))
        return TC_LIMIT;
    size_t at = links->stack_top++;
    for (; at > bottom && links->stack[at - 1].target > branch.target; at--)
        links->stack[at] = links->stack[at - 1];
    links->stack[at] = branch;
    return TC_OK;
}

static tc_status add_link(uint32_t *number, tc_links *links, tc_link link, size_t bottom)
{
    tc_budget *budget = links->store->budget;
    link.first = (uint32_t)links->branch_count;
    link.count = (uint32_t)(links->stack_top - bottom);
    links->stack_top = bottom;
    *number = 0;
    if (!link.count && !link.whole)
        return TC_OK;
    links->link_count += !links->link_count;
    if (!TC_BUDGET_RESERVE(budget, links->links, links->link_count + 1) ||
        !TC_BUDGET_RESERVE(budget, links->branches, links->branch_count + link.count))
        return TC_LIMIT;
    uint64_t fan = 0;
    for (size_t i = bottom; i < bottom + link.count; i++) {
        const bool same_target = i > bottom && links->stack[i].target == links->stack[i - 1].target;
        fan = (same_target ? fan : 0) + links->links[links->stack[i].link].fan;
        link.fan = fan > UINT32_MAX ? UINT32_MAX : fan > link.fan ? (uint32_t)fan : link.fan;
        links->branches[links->branch_count++] = links->stack[i];
    }
    *number = (uint32_t)links->link_count;
    links->links[links->link_count++] = link;
    return tc_budget_tick(budget, 16 + 4 * link.count, -1);
}

static tc_status find_link(uint32_t *number, tc_links *links, uint32_t action, uint32_t before,
                           uint32_t after)
{
    const tc_diagrams *store = links->store;
    *number = 0;
    if (!action || !before || !after || tc_memo_get(&links->known, action, before, after, number))
        return TC_OK;
    const tc_node moves = store->nodes[action], node = store->nodes[before];
    const tc_link link = {.target = links->backward ? before : after,
                          .fan = 1,
                          .whole = action == TC_END && before == after};
    const size_t bottom = links->stack_top;
    const bool is_leaf = link.whole && node.size <= links->leaf_size;
    uint64_t from = 0;
    for (const tc_edge *edge = store->edges + node.first, *end = edge + node.count;
         edge < end && !is_leaf; edge++) {
        for (const tc_edge *move = store->edges + moves.first, *last = move + moves.count;
             move < last; move++) {
            uint64_t symbol = edge->symbol, to = 0;
            uint32_t child = 0;
            if (tc_change_apply(&store->changes[move->symbol], &symbol))
                TC_TRY(find_link(&child, links, move->child, edge->child,
                                 tc_diagram_follow(store, after, symbol, &to)));
            if (child)
                TC_TRY(push_branch(links, bottom,
                                   links->backward ? (tc_branch){to, from, child}
                                                   : (tc_branch){from, to, child}));
        }
        from += tc_diagram_size(store, edge->child);
    }
    TC_TRY(add_link(number, links, link, bottom));
    return tc_memo_put(&links->known, (tc_memo_entry){action, before, after, *number},
                       store->budget);
}

/* While a leaf is written: for each quad of its target, the last few that were made for it. */
typedef struct leaf_draft {
    tc_links *links;
    uint32_t latest[TC_MOST_LEAF / TC_QUAD];
    size_t first;
} leaf_draft;

static tc_status write_run(leaf_draft *draft, uint64_t source, uint64_t target, uint64_t length)
{
    tc_links *links = draft->links;
    if (source + length > INT32_MAX)
        return tc_fail(links->store->budget->run->error, TC_UNSUPPORTED,
                       "its states are too uneven for an array");
    if (!TC_BUDGET_RESERVE(links->store->budget, links->quads,
                           links->quad_count + length / TC_QUAD + 2))
        return TC_LIMIT;
    for (uint64_t at = target - target % TC_QUAD, end = target + length; at < end; at += TC_QUAD) {
        const unsigned low = at < target ? (unsigned)(target - at) : 0;
        const unsigned high = end - at < TC_QUAD ? (unsigned)(end - at) : TC_QUAD;
        const tc_quad quad = {(int32_t)(source + at - target), (uint16_t)at,
                              (uint16_t)(((1U << high) - (1U << low)) * TC_QUAD)};
        uint32_t *latest = &draft->latest[at / TC_QUAD];
        tc_quad *old = &links->quads[draft->first + (*latest ? *latest - 1 : 0)];
        if (*latest && old->source == quad.source && !(old->lanes & quad.lanes)) {
            old->lanes |= quad.lanes;
        } else {
            links->quads[links->quad_count++] = quad;
            *latest = (uint32_t)(links->quad_count - draft->first);
        }
    }
    return TC_OK;
}

static tc_status write_runs(leaf_draft *draft, uint32_t number, uint64_t source, uint64_t target)
{
    const tc_links *links = draft->links;
    const tc_link *link = &links->links[number];
    if (link->whole)
        return write_run(draft, source, target, tc_diagram_size(links->store, link->target));
    for (const tc_branch *branch = links->branches + link->first, *end = branch + link->count;
         branch < end; branch++)
        TC_TRY(write_runs(draft, branch->link, source + branch->source, target + branch->target));
    return TC_OK;
}

/* Two quads in a row with one target would wait on each other, so they are dealt out in rounds,
 * each of which has a target once. */
static tc_status deal_quads(tc_links *links, size_t first)
{
    enum { ROUNDS = 64 };
    const size_t count = links->quad_count - first;
    if (!TC_BUDGET_RESERVE(links->store->budget, links->quads, links->quad_count + count))
        return TC_LIMIT;
    tc_quad *quads = links->quads + first, *dealt = quads + count;
    size_t starts[ROUNDS + 1] = {0};
    for (int pass = 0; pass < 2; pass++) {
        uint8_t rounds[TC_MOST_LEAF / TC_QUAD] = {0};
        for (size_t i = 0; i < count; i++) {
            const size_t round = rounds[quads[i].target / TC_QUAD]++ % ROUNDS;
            if (pass)
                dealt[starts[round]++] = quads[i];
            else
                starts[round + 1]++;
        }
        for (size_t round = 0; !pass && round < ROUNDS; round++)
            starts[round + 1] += starts[round];
    }
    memcpy(quads, dealt, count * sizeof *quads);
    return TC_OK;
}

static tc_status write_leaf(tc_links *links, uint32_t number)
{
    leaf_draft draft = {.links = links, .first = links->quad_count};
    TC_TRY(write_runs(&draft, number, 0, 0));
    TC_TRY(deal_quads(links, draft.first));
    links->links[number].first_quad = (uint32_t)draft.first;
    links->links[number].quad_count = (uint32_t)(links->quad_count - draft.first);
    return tc_budget_tick(links->store->budget, 4 * (links->quad_count - draft.first), -1);
}

static tc_status make_ready(tc_links *links, uint32_t number)
{
    tc_link *link = &links->links[number];
    if (link->ready)
        return TC_OK;
    link->ready = true;
    if (tc_diagram_size(links->store, link->target) <= links->leaf_size)
        return write_leaf(links, number);
    for (uint32_t i = link->first; i < link->first + link->count; i++)
        TC_TRY(make_ready(links, links->branches[i].link));
    return TC_OK;
}

tc_status tc_links_prepare(uint32_t *link, tc_links *links, uint32_t action, uint32_t before,
                           uint32_t after)
{
    TC_TRY(find_link(link, links, action, before, after));
    return *link ? make_ready(links, *link) : TC_OK;
}

double tc_links_bytes(const tc_links *links)
{
    return (double)(links->link_count * sizeof(tc_link) + links->branch_count * sizeof(tc_branch) +
                    links->quad_count * sizeof(tc_quad) +
                    links->known.slots * sizeof(tc_memo_entry));
}

void tc_links_clear(tc_links *links)
{
    tc_budget *budget = links->store->budget;
    void *const blocks[] = {links->links, links->branches, links->stack, links->quads};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tc_budget_free(budget, blocks[i]);
    tc_memo_clear(&links->known, budget);
    *links = (tc_links){links->store, links->backward, links->leaf_size};
}
