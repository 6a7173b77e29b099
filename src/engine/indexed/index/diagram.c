/* Operations on decision diagrams. Each recurses level by level, and remembers its results, so its
 * cost follows the number of nodes and not the number of states. */
#include "engine/indexed/index/index.h"

#define HAS_ROOM(store, list, needed)                                                              \
    (tc_budget_reserve((store)->budget, &(store)->list, (needed), sizeof *(store)->list) == TC_OK)

/* In a memo's key, where an action would be. */
#define UNION UINT32_MAX
enum { OF_NODES = 1, OF_CHANGES };

tc_status tc_memo_put(tc_memo *memo, tc_memo_entry entry, tc_budget *budget)
{
    if (2 * memo->count >= memo->slots) {
        tc_memo grown = {.slots = memo->slots ? 2 * memo->slots : 256, .count = memo->count};
        TC_TRY_RESERVE(budget, grown.entries, grown.slots);
        for (size_t slot = 0; slot < memo->slots; slot++) {
            const tc_memo_entry old = memo->entries[slot];
            if (old.a)
                *tc_memo_probe(&grown, old.a, old.b, old.c) = old;
        }
        tc_budget_free(budget, memo->entries);
        *memo = grown;
    }
    tc_memo_entry *slot = tc_memo_probe(memo, entry.a, entry.b, entry.c);
    memo->count += !slot->a;
    *slot = entry;
    return TC_OK;
}

tc_status tc_diagrams_init(tc_diagrams *store, tc_budget *budget)
{
    *store =
        (tc_diagrams){.budget = budget, .most_work = UINT64_MAX, .node_count = 2, .edge_count = 1};
    TC_TRY_RESERVE(budget, store->nodes, 2);
    TC_TRY_RESERVE(budget, store->edges, 1);
    /* As an action, the end has an edge that changes nothing and leads back to it. */
    store->edges[0] = (tc_edge){0, TC_END};
    store->nodes[TC_END] = (tc_node){.size = 1, .count = 1};
    tc_diagram_change(store, &(tc_change){.most = UINT64_MAX});
    return store->status;
}

void tc_diagrams_forget(tc_diagrams *store)
{
    tc_budget_free(store->budget, store->known.entries);
    store->known = (tc_memo){0};
}

static uint32_t fail(tc_diagrams *store, tc_status status)
{
    if (store->status == TC_OK)
        store->status = status;
    return TC_EMPTY;
}

static uint32_t remember(tc_diagrams *store, tc_memo *memo, tc_memo_entry entry)
{
    const tc_status status =
        store->status == TC_OK ? tc_memo_put(memo, entry, store->budget) : store->status;
    return status == TC_OK ? entry.value : fail(store, status);
}

/* Notes some work, and tells whether to go on. */
static bool spend(tc_diagrams *store, uint64_t work)
{
    work += 8;
    if ((store->work += work) > store->most_work)
        fail(store, TC_UNSUPPORTED);
    if (store->status == TC_OK)
        store->status = tc_budget_tick(store->budget, work, -1);
    return store->status == TC_OK;
}

/* Two things with one hash are told apart by trying the next hash. */
uint32_t tc_diagram_change(tc_diagrams *store, const tc_change *change)
{
    const uint64_t words[] = {change->needs, change->sets, change->adds,
                              change->least, change->most, change->shift};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = tc_scramble(hash + words[i]);
    for (uint32_t found;
         tc_memo_get(&store->unique, OF_CHANGES, (uint32_t)hash, (uint32_t)(hash >> 32), &found);
         hash++)
        if (memcmp(&store->changes[found], change, sizeof *change) == 0)
            return found;
    if (!HAS_ROOM(store, changes, store->change_count + 1))
        return fail(store, TC_LIMIT);
    store->changes[store->change_count] = *change;
    return remember(store, &store->unique,
                    (tc_memo_entry){OF_CHANGES, (uint32_t)hash, (uint32_t)(hash >> 32),
                                    (uint32_t)store->change_count++});
}

void tc_diagram_push(tc_diagrams *store, uint64_t symbol, uint32_t child)
{
    if (child == TC_EMPTY)
        return;
    if (store->stack_top % 256 == 0 && !HAS_ROOM(store, stack, store->stack_top + 256))
        fail(store, TC_LIMIT);
    else
        store->stack[store->stack_top++] = (tc_edge){symbol, child};
}

static bool has_edges(const tc_diagrams *store, uint32_t node, const tc_edge *edges, size_t count)
{
    const tc_edge *own = tc_diagram_edges(store, node);
    bool same = store->nodes[node].count == count;
    for (size_t i = 0; same && i < count; i++)
        same = own[i].symbol == edges[i].symbol && own[i].child == edges[i].child;
    return same;
}

uint32_t tc_diagram_pop(tc_diagrams *store, size_t bottom)
{
    const size_t count = store->stack_top - bottom;
    store->stack_top = bottom;
    if (!count || store->status != TC_OK)
        return TC_EMPTY;
    const tc_edge *edges = store->stack + bottom;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash + edges[i].symbol) * 0x9e3779b97f4a7c15U +
               edges[i].child * 0xd6e8feb86659fd93U + (hash >> 29);
    for (uint32_t found;
         tc_memo_get(&store->unique, OF_NODES, (uint32_t)hash, (uint32_t)(hash >> 32), &found);
         hash++)
        if (has_edges(store, found, edges, count))
            return found;
    if (store->edge_count + count >= UINT32_MAX / 2)
        return fail(store, TC_UNSUPPORTED);
    if (!HAS_ROOM(store, nodes, store->node_count + 1) ||
        !HAS_ROOM(store, edges, store->edge_count + count))
        return fail(store, TC_LIMIT);
    tc_node node = {0, (uint32_t)store->edge_count, (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        store->edges[store->edge_count++] = (tc_edge){edges[i].symbol, edges[i].child, node.size};
        node.size += store->nodes[edges[i].child].size;
        node.size = node.size < TC_COUNTLESS ? node.size : TC_COUNTLESS;
    }
    store->nodes[store->node_count] = node;
    return remember(store, &store->unique,
                    (tc_memo_entry){OF_NODES, (uint32_t)hash, (uint32_t)(hash >> 32),
                                    (uint32_t)store->node_count++});
}

uint32_t tc_diagram_union(tc_diagrams *store, uint32_t a, uint32_t b)
{
    const uint32_t low = a < b ? a : b, high = a < b ? b : a;
    uint32_t found = high;
    if (low == TC_EMPTY || low == high || tc_memo_get(&store->known, UNION, low, high, &found))
        return found;
    const tc_node left = store->nodes[a], right = store->nodes[b];
    const size_t bottom = store->stack_top;
    if (!spend(store, left.count + right.count))
        return TC_EMPTY;
    for (uint32_t i = 0, j = 0; i < left.count || j < right.count;) {
        const tc_edge x = store->edges[i < left.count ? left.first + i : 0];
        const tc_edge y = store->edges[j < right.count ? right.first + j : 0];
        const bool from_left = j == right.count || (i < left.count && x.symbol <= y.symbol);
        const bool from_right = i == left.count || (j < right.count && y.symbol <= x.symbol);
        tc_diagram_push(store, from_left ? x.symbol : y.symbol,
                        tc_diagram_union(store, from_left ? x.child : TC_EMPTY,
                                         from_right ? y.child : TC_EMPTY));
        i += from_left;
        j += from_right;
    }
    return remember(store, &store->known,
                    (tc_memo_entry){UNION, low, high, tc_diagram_pop(store, bottom)});
}

/* Adds an edge to those from `bottom` on, keeping their symbols distinct and in order. */
static void merge_edge(tc_diagrams *store, size_t bottom, uint64_t symbol, uint32_t child)
{
    size_t at = store->stack_top;
    while (at > bottom && store->stack[at - 1].symbol > symbol)
        at--;
    if (at > bottom && store->stack[at - 1].symbol == symbol) {
        const uint32_t both = tc_diagram_union(store, store->stack[at - 1].child, child);
        store->stack[at - 1].child = both;
        return;
    }
    tc_diagram_push(store, symbol, child);
    if (store->status != TC_OK)
        return;
    memmove(store->stack + at + 1, store->stack + at,
            (store->stack_top - at - 1) * sizeof(tc_edge));
    store->stack[at] = (tc_edge){symbol, child};
}

uint32_t tc_diagram_image(tc_diagrams *store, uint32_t action, uint32_t set)
{
    uint32_t found = action == TC_EMPTY ? TC_EMPTY : set;
    if (action <= TC_END || set == TC_EMPTY ||
        tc_memo_get(&store->known, action, set, TC_EMPTY, &found))
        return found;
    const tc_node moves = store->nodes[action], node = store->nodes[set];
    const size_t bottom = store->stack_top;
    if (!spend(store, (uint64_t)moves.count * node.count))
        return TC_EMPTY;
    for (uint32_t e = node.first; e < node.first + node.count; e++)
        for (uint32_t m = moves.first; m < moves.first + moves.count; m++) {
            uint64_t symbol = store->edges[e].symbol;
            if (!tc_change_apply(&store->changes[store->edges[m].symbol], &symbol))
                continue;
            const uint32_t child =
                tc_diagram_image(store, store->edges[m].child, store->edges[e].child);
            if (child != TC_EMPTY)
                merge_edge(store, bottom, symbol, child);
        }
    return remember(store, &store->known,
                    (tc_memo_entry){action, set, TC_EMPTY, tc_diagram_pop(store, bottom)});
}

uint32_t tc_diagram_prune(tc_diagrams *store, uint32_t action, uint32_t set, uint32_t goal)
{
    if (action == TC_EMPTY || set == TC_EMPTY || goal == TC_EMPTY)
        return TC_EMPTY;
    uint32_t found = set;
    if ((action == TC_END && set == goal) || tc_memo_get(&store->known, action, set, goal, &found))
        return found;
    const tc_node moves = store->nodes[action], node = store->nodes[set];
    const size_t bottom = store->stack_top;
    if (!spend(store, (uint64_t)moves.count * node.count))
        return TC_EMPTY;
    for (uint32_t e = node.first; e < node.first + node.count; e++) {
        const tc_edge edge = store->edges[e];
        uint32_t kept = TC_EMPTY;
        for (uint32_t m = moves.first; m < moves.first + moves.count && kept != edge.child; m++) {
            uint64_t symbol = edge.symbol, rank = 0;
            if (!tc_change_apply(&store->changes[store->edges[m].symbol], &symbol))
                continue;
            const uint32_t ahead = tc_diagram_follow(store, goal, symbol, &rank);
            kept = tc_diagram_union(
                store, kept, tc_diagram_prune(store, store->edges[m].child, edge.child, ahead));
        }
        tc_diagram_push(store, edge.symbol, kept);
    }
    return remember(store, &store->known,
                    (tc_memo_entry){action, set, goal, tc_diagram_pop(store, bottom)});
}

/* By bisection, since a counter's node may have thousands of edges. */
uint32_t tc_diagram_follow(const tc_diagrams *store, uint32_t node, uint64_t symbol, uint64_t *rank)
{
    const tc_edge *edge = tc_diagram_edges(store, node);
    for (uint32_t count = store->nodes[node].count; count > 1; count -= count / 2)
        edge += edge[count / 2].symbol <= symbol ? count / 2 : 0;
    *rank += edge->offset;
    return node != TC_EMPTY && edge->symbol == symbol ? edge->child : TC_EMPTY;
}
