/* An order of elimination that keeps the matrix sparse. A matched pair moves as one node, named by
 * the first end of its edge. Taking a node away joins all its neighbours, so the next to go is the
 * one that adds the fewest new edges, by the estimate of Rothberg and Eisenstat.
 *
 * Those edges are never listed. The node stays as a clique: the list of the nodes that it joined.
 * A node's own list holds its neighbours and its cliques, and never grows.
 *
 * A clique is the front that the node leaves behind, and its first member to go is the node's
 * parent. The turns follow that tree, children first, so that the fronts can be kept on a stack. */
#include "engine/determinant/determinant.h"

#define NONE UINT32_MAX

typedef enum node_kind { WAITING, CLIQUE, ABSORBED } node_kind;

typedef struct node {
    size_t first; /* of its list */
    uint32_t length;
    node_kind kind;
    uint32_t seen;    /* the last turn that met it */
    uint32_t outside; /* of a clique: its members that are not in that turn's */
    uint32_t bucket, before, after;

    uint32_t rank;           /* in the greedy order */
    uint32_t parent, eldest; /* the child with the most descendants hands its front on */
    uint32_t family;         /* the node and its descendants */
    uint32_t next_turn;      /* that is free for a child's family, counted in pairs */
} node;

typedef struct ordering {
    node *nodes;
    uint32_t *lists, *buckets; /* a bucket's first node */
    size_t used;
    uint32_t turn, lowest, highest;
} ordering;

/* To take the node away would add about half so many edges. */
static void enter_bucket(ordering *o, uint32_t v, double fill)
{
    const uint32_t bucket = (uint32_t)fmin(o->highest, sqrt(fmax(fill, 0)));
    node *own = &o->nodes[v];
    own->bucket = bucket;
    own->before = NONE;
    own->after = o->buckets[bucket];
    if (own->after != NONE)
        o->nodes[own->after].before = v;
    o->buckets[bucket] = v;
    o->lowest = bucket < o->lowest ? bucket : o->lowest;
}

static void leave_bucket(ordering *o, uint32_t v)
{
    const node *own = &o->nodes[v];
    if (own->before == NONE)
        o->buckets[own->bucket] = own->after;
    else
        o->nodes[own->before].after = own->after;
    if (own->after != NONE)
        o->nodes[own->after].before = own->before;
}

static void list_once(ordering *o, uint32_t v)
{
    if (o->nodes[v].seen != o->turn)
        o->lists[o->used++] = v;
    o->nodes[v].seen = o->turn;
}

/* The new clique takes in the node's old ones. */
static void make_clique(ordering *o, node *pivot)
{
    const size_t first = o->used;
    pivot->seen = ++o->turn;
    for (size_t i = pivot->first; i < pivot->first + pivot->length; i++) {
        node *other = &o->nodes[o->lists[i]];
        if (other->kind == WAITING)
            list_once(o, o->lists[i]);
        for (uint32_t k = 0; other->kind == CLIQUE && k < other->length; k++)
            list_once(o, o->lists[other->first + k]);
        other->kind = other->kind == WAITING ? WAITING : ABSORBED;
    }
    pivot->kind = CLIQUE;
    pivot->first = first;
    pivot->length = (uint32_t)(o->used - first);
}

static void measure_cliques(ordering *o, const node *member)
{
    for (size_t i = member->first; i < member->first + member->length; i++) {
        node *other = &o->nodes[o->lists[i]];
        if (other->kind != CLIQUE)
            continue;
        other->outside = (other->seen == o->turn ? other->outside : other->length) - 1;
        other->seen = o->turn;
    }
}

/* It loses the pivot or an absorbed clique from its list, which leaves room for the new one. Its
 * neighbours that share a clique are joined already. */
static void update_member(ordering *o, uint32_t v, uint32_t pivot)
{
    node *own = &o->nodes[v];
    uint32_t *list = o->lists + own->first, kept = 0;
    double degree = o->nodes[pivot].length - 1, joined = degree * degree;
    for (uint32_t i = 0; i < own->length; i++) {
        const node *other = &o->nodes[list[i]];
        uint32_t more = other->kind == WAITING && other->seen != o->turn;
        if (other->kind == CLIQUE && list[i] != pivot) {
            more = other->outside;
            joined += more * (2.0 * (other->length - 1) - more);
        }
        degree += more;
        if (more)
            list[kept++] = list[i];
    }
    list[kept] = pivot;
    own->length = kept + 1;
    leave_bucket(o, v);
    enter_bucket(o, v, degree * degree - joined);
}

static void list_neighbours(ordering *o, const tc_pair_graph *graph, uint32_t v)
{
    node *own = &o->nodes[v];
    own->first = o->used;
    own->seen = ++o->turn;
    for (uint32_t end = v, i = 0; i < 2; end = tc_vertex_partner(graph, v), i++)
        for (uint32_t k = graph->first[end]; k < graph->first[end + 1]; k++) {
            const uint32_t w = tc_dart_head(graph, graph->darts[k]);
            list_once(o, graph->edges[graph->mates[w] / 2].ends[0]);
        }
    own->length = (uint32_t)(o->used - own->first);
    enter_bucket(o, v, (double)own->length * own->length);
}

static tc_status order_pairs(uint32_t *order, ordering *o, const tc_pair_graph *graph,
                             tc_budget *scratch)
{
    const size_t size = graph->vertices;
    for (size_t i = 0; i <= size; i++)
        o->buckets[i] = NONE;
    for (uint32_t v = 0; v < size; v++)
        if (graph->mates[v] % 2 == 0)
            list_neighbours(o, graph, v);
    for (uint32_t rank = 0; rank < size / 2; rank++) {
        while (o->buckets[o->lowest] == NONE)
            o->lowest++;
        const uint32_t v = order[rank] = o->buckets[o->lowest];
        o->nodes[v].rank = rank;
        o->nodes[v].parent = o->nodes[v].eldest = NONE;
        leave_bucket(o, v);
        TC_TRY_RESERVE(scratch, o->lists, o->used + size / 2);
        node *pivot = &o->nodes[v];
        make_clique(o, pivot);
        for (uint32_t i = 0; i < pivot->length; i++)
            measure_cliques(o, &o->nodes[o->lists[pivot->first + i]]);
        for (uint32_t i = 0; i < pivot->length; i++)
            update_member(o, o->lists[pivot->first + i], v);
        TC_TRY(tc_budget_tick(graph->budget, 16 + 16 * (uint64_t)pivot->length, -1));
    }
    return TC_OK;
}

/* All the node's children have been here. */
static void join_parent(const ordering *o, uint32_t v)
{
    node *own = &o->nodes[v];
    own->family++;
    for (const uint32_t *w = o->lists + own->first; w < o->lists + own->first + own->length; w++)
        if (own->parent == NONE || o->nodes[*w].rank < o->nodes[own->parent].rank)
            own->parent = *w;
    if (own->parent == NONE)
        return;
    node *parent = &o->nodes[own->parent];
    parent->family += own->family;
    if (parent->eldest == NONE || o->nodes[parent->eldest].family < own->family)
        parent->eldest = v;
}

/* On a bipartite graph, three products in four have a factor that is zero. The fronts on the stack
 * shrink quickly, but each has room to grow. */
static tc_pass_cost price_pair(double front, bool is_bipartite)
{
    const double products = front * front * (is_bipartite ? 0.15 : 0.35) + 10 * front;
    return (tc_pass_cost){TC_INVERSION_SECONDS + TC_PRODUCT_SECONDS * products,
                          front * (3 * front + 64)};
}

tc_pass_cost tc_guess_fronts(double vertices, double across, bool is_bipartite)
{
    return (tc_pass_cost){vertices / 2 * price_pair(6 * sqrt(across), is_bipartite).seconds,
                          price_pair(2 * across, is_bipartite).vectors};
}

/* The node's parent has been here. Its eldest child's family comes first, and it comes last. */
static void give_turns(tc_front_plan *plan, const ordering *o, const tc_pair_graph *graph,
                       uint32_t v, node *root)
{
    node *own = &o->nodes[v], *parent = own->parent == NONE ? root : &o->nodes[own->parent];
    const bool is_eldest = parent->eldest == v;
    const uint32_t start =
        is_eldest ? plan->turn_of[own->parent] / 2 + 1 - parent->family : parent->next_turn;
    parent->next_turn += is_eldest ? 0 : own->family;
    own->next_turn = start + (own->eldest == NONE ? 0 : o->nodes[own->eldest].family);
    const uint32_t partner = tc_vertex_partner(graph, v), held = 2 * own->length + 2;
    const uint32_t turn = plan->turn_of[v] = 2 * (start + own->family - 1);
    plan->turn_of[partner] = turn + 1;
    plan->turns[turn] = (tc_turn){v, held, .opens = own->eldest == NONE};
    plan->turns[turn + 1] = (tc_turn){partner, held, 2 * parent->length + 2, .closes = !is_eldest};
    plan->filled += 2 * held;
}

tc_status tc_plan_fronts(tc_front_plan *plan, tc_pass_cost *cost, const tc_pair_graph *graph)
{
    tc_budget *budget = graph->budget;
    TC_SCOPED(tc_budget_clear) tc_budget scratch = tc_scratch_of(budget);
    const size_t vertices = graph->vertices, pairs = vertices / 2;
    ordering o = {.highest = (uint32_t)vertices};
    uint32_t *order = NULL;
    TC_TRY_RESERVE(&scratch, order, pairs);
    TC_TRY_RESERVE(&scratch, o.nodes, vertices);
    TC_TRY_RESERVE(&scratch, o.buckets, vertices + 1);
    TC_TRY_RESERVE(&scratch, o.lists, 2 * graph->edge_count);
    TC_TRY_RESERVE(budget, plan->turns, vertices);
    TC_TRY_RESERVE(budget, plan->turn_of, vertices);
    TC_TRY(order_pairs(order, &o, graph, &scratch));
    for (size_t rank = 0; rank < pairs; rank++)
        join_parent(&o, order[rank]);
    node root = {.eldest = NONE};
    *cost = (tc_pass_cost){0};
    for (size_t rank = pairs; rank-- > 0;) {
        give_turns(plan, &o, graph, order[rank], &root);
        const tc_pass_cost own = price_pair(2.0 * o.nodes[order[rank]].length, graph->is_bipartite);
        *cost = (tc_pass_cost){cost->seconds + own.seconds, fmax(cost->vectors, own.vectors)};
    }
    return TC_OK;
}
