/* Builds links, and writes out their leaves. */
#include "engine/indexed/sweep/sweep.h"

static tc_status push_branch(tc_links *links, size_t bottom, tc_branch branch)
{
    TC_TRY_RESERVE(&links->budget, links->stack, links->stack_top + 1);
    size_t at = links->stack_top++;
    for (; at > bottom && links->stack[at - 1].target > branch.target; at--)
        links->stack[at] = links->stack[at - 1];
    links->stack[at] = branch;
    return TC_OK;
}

/* Makes a link of the branches from `bottom` on. */
static tc_status pop_link(uint32_t *number, tc_links *links, size_t bottom)
{
    const size_t count = links->stack_top - bottom;
    links->stack_top = bottom;
    *number = count ? (uint32_t)(TC_WHOLE + ++links->link_count) : TC_NO_LINK;
    if (!count)
        return TC_OK;
    TC_TRY_RESERVE(&links->budget, links->links, *number + 1);
    TC_TRY_RESERVE(&links->budget, links->branches, links->branch_count + count);
    tc_link *link = &links->links[*number];
    link->first = (uint32_t)links->branch_count;
    link->count = (uint32_t)count;
    for (uint64_t i = bottom, fan = 0; i < bottom + count; i++) {
        const bool same_target = i > bottom && links->stack[i].target == links->stack[i - 1].target;
        fan = (same_target ? fan : 0) + tc_link_fan(links, links->stack[i].link);
        link->fan = (uint32_t)tc_least(tc_greatest(link->fan, fan), UINT32_MAX);
        links->branches[links->branch_count++] = links->stack[i];
    }
    links->bytes += sizeof *link + 3 * sizeof(tc_memo_entry) + count * sizeof(tc_branch);
    return tc_budget_tick(links->budget.parent, 16 + 4 * count, -1);
}

tc_status tc_links_find(uint32_t *link, tc_links *links, uint32_t action, uint32_t before,
                        uint32_t after)
{
    const tc_diagrams *store = links->store;
    const bool whole = action == TC_END && before == after && before;
    *link = whole ? TC_WHOLE : TC_NO_LINK;
    if (whole || !before || !after || tc_memo_get(&links->known, action, before, after, link))
        return TC_OK;
    const tc_node moves = store->nodes[action], node = store->nodes[before];
    const size_t bottom = links->stack_top;
    uint64_t from = 0;
    for (uint32_t e = node.first; e < node.first + node.count; e++) {
        const tc_edge edge = store->edges[e];
        const uint64_t size = tc_diagram_size(store, edge.child);
        for (uint32_t m = moves.first; m < moves.first + moves.count; m++) {
            uint64_t symbol = edge.symbol, to = 0;
            if (!tc_change_apply(&store->changes[store->edges[m].symbol], &symbol))
                continue;
            const uint32_t child = tc_diagram_follow(store, after, symbol, &to);
            tc_branch branch = links->backward
                                   ? (tc_branch){to, from, tc_diagram_size(store, child)}
                                   : (tc_branch){from, to, size};
            TC_TRY(tc_links_find(&branch.link, links, store->edges[m].child, edge.child, child));
            if (branch.link != TC_NO_LINK)
                TC_TRY(push_branch(links, bottom, branch));
        }
        from += size;
    }
    TC_TRY(pop_link(link, links, bottom));
    return tc_memo_put(&links->known, (tc_memo_entry){action, before, after, *link},
                       &links->budget);
}

/* A gather that may still take more lanes. */
struct tc_gather_draft {
    uint32_t lowest, highest;       /* of its sources */
    uint32_t lanes;                 /* as bits */
    uint32_t next;                  /* draft with the same target, or 0 */
    uint8_t sources[TC_MOST_LANES]; /* their low bits */
};

typedef struct leaf_writer {
    const tc_links *links;
    tc_gather_draft **drafts;
    uint32_t count;           /* of drafts, which are numbered from 1; draft 0 picks nothing */
    uint32_t *first, *counts; /* for each machine vector of the target */
} leaf_writer;

/* Gives a run of lanes to the first gather that has them free and can reach their sources. */
static tc_status add_lanes(leaf_writer *writer, uint32_t source, size_t vector, unsigned lane,
                           unsigned count)
{
    const size_t window = writer->links->window;
    const uint32_t lanes = (uint32_t)((((uint64_t)1 << count) - 1) << lane),
                   last = source + count - 1;
    if (writer->count % 64 == 0)
        TC_TRY_RESERVE(writer->links->budget.parent, *writer->drafts, writer->count + 65);
    tc_gather_draft *drafts = *writer->drafts;
    uint32_t *number = &writer->first[vector];
    for (; *number; number = &drafts[*number].next) {
        const tc_gather_draft *old = &drafts[*number];
        if (!(old->lanes & lanes) && last < old->lowest + window && old->highest < source + window)
            break;
    }
    if (!*number) {
        *number = ++writer->count;
        writer->counts[vector]++;
        drafts[*number] = (tc_gather_draft){source, last};
    }
    tc_gather_draft *taker = &drafts[*number];
    taker->lowest = source < taker->lowest ? source : taker->lowest;
    taker->highest = last > taker->highest ? last : taker->highest;
    taker->lanes |= lanes;
    for (unsigned i = 0; i < count; i++)
        taker->sources[lane + i] = (uint8_t)(source + i);
    return TC_OK;
}

static tc_status add_runs(leaf_writer *writer, uint32_t number, uint32_t source, uint32_t target)
{
    const tc_link *link = &writer->links->links[number];
    const unsigned lanes = (unsigned)writer->links->lanes,
                   lane_bits = (unsigned)__builtin_ctz(lanes);
    for (const tc_branch *branch = writer->links->branches + link->first,
                         *end = branch + link->count;
         branch < end; branch++) {
        const uint32_t from = source + (uint32_t)branch->source,
                       to = target + (uint32_t)branch->target;
        if (branch->link != TC_WHOLE)
            TC_TRY(add_runs(writer, branch->link, from, to));
        for (uint32_t done = 0, count; branch->link == TC_WHOLE && done < branch->size;
             done += count) {
            const unsigned lane = (to + done) & (lanes - 1);
            count = (uint32_t)tc_least(branch->size - done, lanes - lane);
            TC_TRY(add_lanes(writer, from + done, (to + done) >> lane_bits, lane, count));
        }
    }
    return TC_OK;
}

/* Two threads may write out one link. Either's gathers will do, and the budget owns both. */
tc_status tc_links_write_out(tc_links *links, uint32_t link, uint64_t size,
                             tc_gather_draft **drafts)
{
    const size_t lanes = links->lanes, vectors = (size + lanes - 1) / lanes;
    uint32_t heads[TC_MOST_LEAF];
    memset(heads, 0, 2 * vectors * sizeof *heads);
    leaf_writer writer = {links, drafts, 0, heads, heads + vectors};
    TC_TRY(add_runs(&writer, link, 0, 0));
    size_t most = 0, count = writer.count;
    for (size_t vector = 0; vector < vectors; vector++) {
        most = tc_greatest(most, writer.counts[vector]);
        count += !writer.counts[vector];
    }
    const size_t each = sizeof(tc_gather) + lanes;
    tc_gathers *gathers = tc_budget_alloc(&links->budget, sizeof *gathers + count * each, 1);
    if (!gathers)
        return TC_LIMIT;
    *gathers = (tc_gathers){writer.count * each, count * each};
    /* Targets with as many gathers go together, so that the kernel's branches are foreseen. */
    char *next = gathers->bytes;
    for (size_t wanted = most + 1; wanted-- > 0;)
        for (size_t vector = 0; vector < vectors; vector++)
            for (bool more = writer.counts[vector] == wanted; more; next += each) {
                const tc_gather_draft *made = *drafts + writer.first[vector];
                tc_gather *gather = (void *)next;
                writer.first[vector] = made->next;
                more = made->next != 0;
                *gather = (tc_gather){(uint16_t)made->lowest, (uint16_t)(vector * lanes + more)};
                for (uint32_t left = made->lanes; left; left &= left - 1) {
                    const int lane = __builtin_ctz(left);
                    gather->picks[lane] = (uint8_t)(made->sources[lane] - made->lowest + TC_PICKED);
                }
            }
    links->bytes += count * each + 128; /* with what the block itself takes */
    links->links[link].gathers = gathers;
    return TC_OK;
}
