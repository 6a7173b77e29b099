/* Which scores the perfect matchings can have, and which edges serve the best of them.
 *
 * A perfect matching assigns each vertex to its partner, at twice its own score. The Hungarian
 * method finds the cheapest of all assignments, by shortest augmenting paths, and with it a price
 * for each vertex as a tail and as a head. No dart costs less than its two prices, so their sum
 * bounds every matching, and just those reach the bound whose darts all cost exactly their prices.
 * Some matching does, unless every cheapest assignment goes round an odd cycle. */
#include <stdlib.h>

#include "arith/modular.h"
#include "engine/determinant/pair_graph.h"

/* Prices and distances are a few sums of one cost for each vertex, so then they fit a word. */
#define LARGEST_SUM 0x1p58

typedef struct head {
    int64_t price, distance;
    uint32_t tail, reached_from; /* the vertex assigned to it; and on the path in hand */
    uint32_t search;             /* the last that reached it, from 1 */
} head;

typedef struct tail {
    int64_t price;
    uint32_t head;
} tail;

/* Of equal distances the earlier leaves first, which keeps a search near its start. */
typedef struct queued {
    int64_t distance;
    uint32_t arrival, head;
} queued;

typedef struct assignment {
    const tc_pair_graph *graph;
    int64_t sign;
    head *heads;
    tail *tails;
    queued *heap;
    uint32_t *settled;
    uint32_t length, arrivals;
} assignment;

/* What a dart costs beyond its prices. */
static int64_t excess(const assignment *a, uint32_t dart)
{
    const uint32_t from = tc_dart_tail(a->graph, dart), to = tc_dart_head(a->graph, dart);
    return a->sign * tc_dart_kind(a->graph, dart)->score * (from == to ? 2 : 1) -
           a->tails[from].price - a->heads[to].price;
}

static bool precedes(const queued *one, const queued *other)
{
    return one->distance != other->distance ? one->distance < other->distance
                                            : one->arrival < other->arrival;
}

static void push(assignment *a, queued item)
{
    size_t at = a->length++;
    for (; at && precedes(&item, &a->heap[(at - 1) / 2]); at = (at - 1) / 2)
        a->heap[at] = a->heap[(at - 1) / 2];
    a->heap[at] = item;
}

static queued pop(assignment *a)
{
    const queued top = a->heap[0], last = a->heap[--a->length];
    size_t at = 0;
    for (size_t child = 1; child < a->length; at = child, child = 2 * at + 1) {
        child += child + 1 < a->length && precedes(&a->heap[child + 1], &a->heap[child]);
        if (!precedes(&a->heap[child], &last))
            break;
        a->heap[at] = a->heap[child];
    }
    a->heap[at] = last;
    return top;
}

static void reach_heads(assignment *a, uint32_t from, int64_t distance, uint32_t search)
{
    for (uint32_t i = a->graph->first[from]; i < a->graph->first[from + 1]; i++) {
        const uint32_t dart = a->graph->darts[i], to = tc_dart_head(a->graph, dart);
        const int64_t further = distance + excess(a, dart);
        head *own = &a->heads[to];
        if (own->search == search && own->distance <= further)
            continue;
        *own = (head){own->price, further, own->tail, from, search};
        push(a, (queued){further, own->tail == TC_NO_VERTEX ? 0 : ++a->arrivals, to});
    }
}

/* Assigns one more vertex, by Dijkstra's search. Only its own darts may cost less than their
 * prices. False if no assignment has room for it. */
static bool augment(assignment *a, uint32_t root)
{
    size_t settled = 0;
    queued end;
    a->length = a->arrivals = 0;
    reach_heads(a, root, 0, root + 1);
    for (;;) {
        if (!a->length)
            return false;
        end = pop(a);
        const head *own = &a->heads[end.head];
        if (own->tail == TC_NO_VERTEX)
            break;
        if (own->distance == end.distance) {
            a->settled[settled++] = end.head;
            reach_heads(a, own->tail, end.distance, root + 1);
        }
    }
    a->tails[root].price += end.distance;
    for (size_t i = 0; i < settled; i++) {
        head *own = &a->heads[a->settled[i]];
        own->price -= end.distance - own->distance;
        a->tails[own->tail].price += end.distance - own->distance;
    }
    for (uint32_t to = end.head, freed; to != TC_NO_VERTEX; to = freed) {
        a->heads[to].tail = a->heads[to].reached_from;
        freed = a->tails[a->heads[to].tail].head;
        a->tails[a->heads[to].tail].head = to;
    }
    return true;
}

/* No matching's score, times the sign, is below half of `cost`. */
static tc_status assign(bool *possible, int64_t *cost, assignment *a)
{
    const tc_pair_graph *graph = a->graph;
    tc_budget *budget = graph->budget;
    for (size_t k = 0; k < graph->kind_count; k++)
        if ((double)llabs(graph->kinds[k].score) * (double)graph->vertices > LARGEST_SUM)
            return tc_fail(budget->run->error, TC_UNSUPPORTED, "its statistic is too large");
    if (!TC_BUDGET_RESERVE(budget, a->heads, graph->vertices) ||
        !TC_BUDGET_RESERVE(budget, a->tails, graph->vertices) ||
        !TC_BUDGET_RESERVE(budget, a->settled, graph->vertices) ||
        !TC_BUDGET_RESERVE(budget, a->heap, 2 * graph->edge_count))
        return TC_LIMIT;
    for (size_t v = 0; v < graph->vertices; v++) {
        a->heads[v] = (head){.tail = TC_NO_VERTEX};
        a->tails[v] = (tail){.head = TC_NO_VERTEX};
    }
    *possible = true;
    for (uint32_t v = 0; *possible && v < graph->vertices; v++) {
        *possible = augment(a, v);
        TC_TRY(tc_budget_tick(budget, 16 + 16 * (uint64_t)a->arrivals, -1));
    }
    *cost = 0;
    for (size_t v = 0; *possible && v < graph->vertices; v++)
        *cost += a->tails[v].price + a->heads[a->tails[v].head].price;
    return TC_OK;
}

tc_status tc_keep_best_edges(bool *possible, int64_t *best, tc_pair_graph *graph, bool greatest)
{
    assignment a = {.graph = graph, .sign = greatest ? -1 : 1};
    TC_TRY(assign(possible, best, &a));
    *best = *best / 2 * a.sign;
    size_t kept = 0;
    for (uint32_t e = 0; e < graph->edge_count; e++)
        if (excess(&a, 2 * e) == 0 && excess(&a, 2 * e + 1) == 0)
            graph->edges[kept++] = graph->edges[e];
    graph->edge_count = kept;
    return tc_index_darts(graph);
}

/* Give each vertex a share, so that an edge of the forest scores the shares of its ends. A matching
 * then scores all the shares, and what its edges have beyond them. */
tc_status tc_find_score_range(tc_score_range *range, const tc_pair_graph *graph, int64_t limit)
{
    bool possible = false;
    int64_t low = 0, minus_high = 0, all = 0, *shares = NULL;
    assignment a = {.graph = graph, .sign = 1};
    TC_TRY(assign(&possible, &low, &a));
    a.sign = -1;
    TC_TRY(assign(&possible, &minus_high, &a));
    if (!TC_BUDGET_RESERVE(graph->budget, shares, graph->vertices))
        return TC_LIMIT;
    for (const uint32_t *dart = graph->forest; dart < graph->forest + graph->forest_size; dart++)
        shares[tc_dart_head(graph, *dart)] =
            tc_dart_kind(graph, *dart)->score - shares[tc_dart_tail(graph, *dart)];
    uint64_t divisor = 0;
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        const uint32_t *ends = graph->edges[e].ends;
        const int64_t own = shares[ends[0]] + (ends[0] == ends[1] ? 0 : shares[ends[1]]);
        divisor = tc_gcd(divisor, (uint64_t)llabs(tc_dart_kind(graph, 2 * e)->score - own));
    }
    const int64_t step = divisor ? (int64_t)divisor : 1;
    const int64_t most = -minus_high / 2 < limit ? -minus_high / 2 : limit - 1;
    for (size_t v = 0; v < graph->vertices; v++)
        all = (all + shares[v]) % step;
    int64_t least = (low + 1) / 2;
    least += ((all - least) % step + step) % step;
    const uint64_t count = possible && least <= most ? (uint64_t)((most - least) / step) + 1 : 0;
    *range = (tc_score_range){least, count > 1 ? (uint64_t)step : 1, count};
    return TC_OK;
}
