/* Builds links, and writes out their leaves. */
#include <string.h>

#include "engine/indexed/sweep/sweep.h"

static tc_status push_branch(tc_links *links, size_t bottom, tc_branch branch)
{
    if (!TC_BUDGET_RESERVE(links->budget, links->stack, links->stack_top + 1))
        return TC_LIMIT;
    size_t at = links->stack_top++;
    for (; at > bottom && links->stack[at - 1].target > branch.target; at--)
        links->stack[at] = links->stack[at - 1];
    links->stack[at] = branch;
    return TC_OK;
}

static tc_status add_link(uint32_t *number, tc_links *links, tc_link link, size_t bottom)
{
    tc_budget *budget = links->budget;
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
    const tc_link link = {.source_size = tc_diagram_size(store, links->backward ? after : before),
                          .target = links->backward ? before : after,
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
                       links->budget);
}

/* A gather that may still take more lanes. */
typedef struct tc_gather_draft {
    uint32_t lowest, highest;       /* of its sources */
    uint32_t lanes;                 /* as bits */
    uint32_t next;                  /* draft with the same target, or 0 */
    uint8_t sources[TC_MOST_LANES]; /* their low bits */
} draft;

typedef struct leaf_writer {
    tc_links *links;
    uint32_t count;                   /* of drafts, which are numbered from 1 */
    uint32_t first[TC_MOST_LEAF / 2]; /* for each machine vector of the target */
} leaf_writer;

/* Gives a run of lanes to the first gather that has them free and can reach their sources. */
static tc_status add_lanes(leaf_writer *writer, uint32_t source, size_t vector, unsigned lane,
                           unsigned count)
{
    tc_links *links = writer->links;
    const uint32_t lanes = (uint32_t)((((uint64_t)1 << count) - 1) << lane),
                   last = source + count - 1;
    if (writer->count % 64 == 0 &&
        !TC_BUDGET_RESERVE(links->budget, links->drafts, writer->count + 65))
        return TC_LIMIT;
    uint32_t *number = &writer->first[vector];
    for (; *number; number = &links->drafts[*number].next) {
        const draft *old = &links->drafts[*number];
        if (!(old->lanes & lanes) && last < old->lowest + links->window &&
            old->highest < source + links->window)
            break;
    }
    if (!*number) {
        *number = ++writer->count;
        links->drafts[*number] = (draft){source, last};
    }
    draft *taker = &links->drafts[*number];
    taker->lowest = source < taker->lowest ? source : taker->lowest;
    taker->highest = last > taker->highest ? last : taker->highest;
    taker->lanes |= lanes;
    for (unsigned i = 0; i < count; i++)
        taker->sources[lane + i] = (uint8_t)(source + i);
    return TC_OK;
}

static tc_status add_runs(leaf_writer *writer, uint32_t number, uint32_t source, uint32_t target)
{
    const tc_links *links = writer->links;
    const tc_link *link = &links->links[number];
    const unsigned lanes = (unsigned)links->lanes, lane_bits = (unsigned)__builtin_ctz(lanes);
    for (uint32_t left = link->whole ? (uint32_t)link->source_size : 0, count; left;
         left -= count) {
        const unsigned lane = target & (lanes - 1);
        count = left < lanes - lane ? left : lanes - lane;
        TC_TRY(add_lanes(writer, source, target >> lane_bits, lane, count));
        source += count;
        target += count;
    }
    for (uint32_t i = link->first; !link->whole && i < link->first + link->count; i++) {
        const tc_branch *branch = &links->branches[i];
        TC_TRY(add_runs(writer, branch->link, source + (uint32_t)branch->source,
                        target + (uint32_t)branch->target));
    }
    return TC_OK;
}

/* Gathers are kept in blocks that never move. */
static char *room_for_gathers(tc_links *links, size_t bytes)
{
    if (links->shelf_used + bytes > links->shelf_bytes) {
        if (!TC_BUDGET_RESERVE(links->budget, links->shelves, links->shelf_count + 1))
            return NULL;
        links->shelf_used = 0;
        links->shelf_bytes = bytes + 4096 + links->gather_bytes / 4;
        links->gather_bytes += links->shelf_bytes;
        links->shelves[links->shelf_count++] =
            tc_budget_alloc(links->budget, links->shelf_bytes, 1);
    }
    char *shelf = links->shelves[links->shelf_count - 1];
    links->shelf_used += bytes;
    return shelf ? shelf + links->shelf_used - bytes : NULL;
}

static void write_gather(tc_gather *gather, const draft *made, size_t target)
{
    gather->source = made->lowest;
    gather->target = (uint16_t)target;
    for (uint32_t left = made->lanes; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        gather->picks[lane] = (uint8_t)(made->sources[lane] - made->lowest + TC_PICKED);
    }
}

static tc_status write_leaf(tc_links *links, uint32_t number)
{
    tc_link *link = &links->links[number];
    if (link->source_size > INT32_MAX)
        return tc_fail(links->budget->run->error, TC_UNSUPPORTED,
                       "its states are too uneven for an array");
    const size_t lanes = links->lanes, bytes = tc_gather_bytes(lanes),
                 vectors = (tc_diagram_size(links->store, link->target) + lanes - 1) / lanes;
    leaf_writer writer;
    writer.links = links;
    writer.count = 0;
    memset(writer.first, 0, vectors * sizeof *writer.first);
    TC_TRY(add_runs(&writer, number, 0, 0));
    link->gather_count =
        (writer.count + TC_GATHERS_ABREAST - 1) / TC_GATHERS_ABREAST * TC_GATHERS_ABREAST;
    char *next = room_for_gathers(links, link->gather_count * bytes);
    if (!next)
        return TC_LIMIT;
    link->gathers = next;
    /* Two gathers in a row with one target would wait on each other, so the targets take turns. */
    for (uint32_t left = writer.count; left;)
        for (size_t vector = 0; vector < vectors; vector++) {
            if (!writer.first[vector])
                continue;
            const draft *made = &links->drafts[writer.first[vector]];
            write_gather((void *)next, made, vector * lanes);
            writer.first[vector] = made->next;
            next += bytes;
            left--;
        }
    return tc_budget_tick(links->budget, writer.count * lanes, -1);
}

static tc_status make_ready(tc_links *links, uint32_t number)
{
    tc_link *link = &links->links[number];
    if (link->ready)
        return TC_OK;
    link->ready = true;
    if (tc_diagram_size(links->store, link->target) <= links->leaf_size)
        return link->whole ? TC_OK : write_leaf(links, number);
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
                    links->gather_bytes + links->known.slots * sizeof(tc_memo_entry));
}

void tc_links_forget(tc_links *links)
{
    while (links->shelf_count)
        tc_budget_free(links->budget, links->shelves[--links->shelf_count]);
    tc_memo_clear(&links->known, links->budget);
    links->link_count = links->branch_count = 0;
    links->shelf_used = links->shelf_bytes = links->gather_bytes = 0;
}
