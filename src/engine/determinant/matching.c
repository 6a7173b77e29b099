/* Perfect matchings: any one, the scores that they can have, and the edges that serve the best.
 *
 * Edmonds's weighted method finds the least score, with a proof. It puts a price on each vertex,
 * and a positive one on some odd sets of vertices, the blossoms, so that no edge costs less than
 * the prices of the vertices and blossoms that it leaves. A matching leaves every one of them, so
 * it costs at least all the prices. It costs just that if its edges are tight, and it leaves each
 * blossom once. An edge costs twice its score, which keeps the prices whole.
 *
 * The method grows a tree of tight alternating paths from an unmatched vertex. As time passes, the
 * prices of its outer nodes rise and those of its inner ones fall, so more edges become tight. An
 * edge between two outer nodes closes an odd cycle, which becomes a blossom. Where scores are
 * no matter, every edge is tight at once, and no time passes. A loop matches its vertex alone. */
#include "engine/determinant/determinant.h"

#define NONE UINT32_MAX

enum { INNER = -1, UNREACHED, OUTER }; /* each is also the rate at which the price changes */

/* A vertex, or a blossom, which has a greater number than all that it holds. */
typedef struct node {
    int64_t price, total; /* at time 0; a vertex's total has the prices of its blossoms too */
    int8_t label, total_rate;
    uint32_t mate, entry;       /* the darts by which it leaves for its partner, and if inner for
                                   the root */
    uint32_t first, last, next; /* its vertices, as a list */
    uint32_t blossom, child; /* the least that holds it; and one that it holds, until it expands */
    uint32_t sibling, link;  /* the next round its blossom, and the dart to that */
    uint32_t shortcut, valid_for; /* a greater blossom, until there are more expansions than this */
    uint32_t visit;
} node;

/* A dart becomes tight, or an inner blossom's price 0. The latter must be last at any one time. */
typedef struct event {
    int64_t time;
    uint32_t subject;
    bool is_blossom;
} event;

/* Starts zeroed but for its first three fields. */
typedef struct search {
    const tc_pair_graph *graph;
    tc_budget scratch;
    int64_t sign;                /* of the scores: 1, -1, or 0 where they are no matter */
    int64_t now, bound, ceiling; /* the time; all the prices; and what no matching costs */
    node *nodes;
    event *heap;
    uint32_t *reached, *queue; /* the tree's nodes; and its outer vertices, or spent blossoms */
    uint32_t node_count, events, reached_count, queued, expansions, visits;
} search;

static void search_clear(search *s)
{
    tc_budget_clear(&s->scratch);
}

static bool precedes(const event *one, const event *other)
{
    return one->time != other->time ? one->time < other->time : one->is_blossom < other->is_blossom;
}

static void push(search *s, event item)
{
    size_t at = s->events++;
    for (; at && precedes(&item, &s->heap[(at - 1) / 2]); at = (at - 1) / 2)
        s->heap[at] = s->heap[(at - 1) / 2];
    s->heap[at] = item;
}

static event pop(search *s)
{
    const event first = s->heap[0], last = s->heap[--s->events];
    size_t at = 0;
    for (size_t child = 1; child < s->events; at = child, child = 2 * at + 1) {
        child += child + 1 < s->events && precedes(&s->heap[child + 1], &s->heap[child]);
        if (!precedes(&s->heap[child], &last))
            break;
        s->heap[at] = s->heap[child];
    }
    s->heap[at] = last;
    return first;
}

/* The greatest node that holds a dart's tail. Each step makes a shortcut over the next. */
static inline uint32_t node_at(const search *s, uint32_t dart)
{
    uint32_t x = tc_dart_tail(s->graph, dart);
    for (node *below = NULL; s->nodes[x].blossom != NONE;) {
        node *own = &s->nodes[x];
        x = own->valid_for == s->expansions ? own->shortcut : own->blossom;
        if (below) {
            below->shortcut = x;
            below->valid_for = s->expansions;
        }
        below = own;
    }
    return x;
}

static bool is_loop(const search *s, uint32_t dart)
{
    return tc_dart_tail(s->graph, dart) == tc_dart_head(s->graph, dart);
}

/* What a loop, or a dart between two greatest nodes, costs beyond their prices. */
static int64_t slack(const search *s, uint32_t dart)
{
    int64_t rest = 2 * s->sign * tc_dart_kind(s->graph, dart)->score;
    for (uint32_t side = is_loop(s, dart); side < 2; side++) {
        const node *end = &s->nodes[tc_dart_tail(s->graph, dart ^ side)];
        rest -= end->total + end->total_rate * s->now;
    }
    return rest;
}

static void set_label(search *s, node *x, int8_t label)
{
    x->price += (x->label - label) * s->now;
    x->label = label;
}

static void set_total_rates(search *s, const node *x, int8_t rate)
{
    for (uint32_t v = x->first, previous = NONE; previous != x->last;
         previous = v, v = s->nodes[v].next) {
        s->nodes[v].total += (s->nodes[v].total_rate - rate) * s->now;
        s->nodes[v].total_rate = rate;
        if (rate == OUTER)
            s->queue[s->queued++] = v;
    }
}

static void reach(search *s, uint32_t x, int8_t label)
{
    s->reached[s->reached_count++] = x;
    set_label(s, &s->nodes[x], label);
    set_total_rates(s, &s->nodes[x], label);
    if (label == INNER && x >= s->graph->vertices)
        push(s, (event){s->nodes[x].price, x, .is_blossom = true});
}

/* The dart by which a node of the tree leaves for the root. */
static uint32_t rootward(const node *x)
{
    return x->label == INNER ? x->entry : x->mate;
}

static uint32_t common_ancestor(search *s, uint32_t one, uint32_t other)
{
    for (s->visits++;;) {
        if (one != NONE) {
            node *x = &s->nodes[one];
            if (x->visit == s->visits)
                return one;
            x->visit = s->visits;
            one = rootward(x) == NONE ? NONE : node_at(s, rootward(x) ^ 1);
        }
        const uint32_t swapped = one;
        one = other;
        other = swapped;
    }
}

static void link_siblings(const search *s, uint32_t dart)
{
    node *from = &s->nodes[node_at(s, dart)];
    from->sibling = node_at(s, dart ^ 1);
    from->link = dart;
}

/* Makes a blossom of the cycle that a dart closes. */
static void shrink(search *s, uint32_t dart)
{
    node *nodes = s->nodes;
    const uint32_t base = common_ancestor(s, node_at(s, dart), node_at(s, dart ^ 1));
    link_siblings(s, dart);
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t x = node_at(s, dart ^ side); x != base;
             x = node_at(s, rootward(&nodes[x]) ^ 1))
            link_siblings(s, rootward(&nodes[x]) ^ !side);
    const uint32_t blossom = s->reached[s->reached_count++] = s->node_count++;
    nodes[blossom] = (node){
        .mate = nodes[base].mate, .first = nodes[base].first, .blossom = NONE, .child = base};
    set_label(s, &nodes[blossom], OUTER);
    for (node *x = &nodes[base]; x->blossom == NONE; x = &nodes[x->sibling]) {
        x->blossom = x->shortcut = blossom;
        nodes[x->last].next = nodes[x->sibling].first;
        nodes[blossom].last = x->last;
    }
    for (node *x = &nodes[base]; x->label != UNREACHED; x = &nodes[x->sibling]) {
        if (x->label == INNER)
            set_total_rates(s, x, OUTER);
        set_label(s, x, UNREACHED);
    }
}

/* Matches the two ends of a dart, and all the blossoms that hold them. */
static void match(const search *s, uint32_t dart)
{
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t x = tc_dart_tail(s->graph, dart ^ side); x != NONE; x = s->nodes[x].blossom)
            s->nodes[x].mate = dart ^ side;
}

static void queue_if_spent(search *s, uint32_t x)
{
    if (x >= s->graph->vertices && s->nodes[x].blossom == NONE && s->nodes[x].price == 0)
        s->queue[s->queued++] = x;
}

/* Frees the nodes of a blossom, and matches them in pairs from the one that leaves it. */
static void expand(search *s, node *blossom)
{
    node *nodes = s->nodes, *base = &nodes[blossom->child];
    s->expansions++;
    for (node *x = base; x->blossom != NONE; x = &nodes[x->sibling]) {
        x->blossom = NONE;
        base = x->mate == blossom->mate ? x : base;
        queue_if_spent(s, (uint32_t)(x - nodes));
    }
    for (node *x = &nodes[base->sibling]; x != base; x = &nodes[nodes[x->sibling].sibling])
        match(s, x->link);
    blossom->child = NONE;
}

/* Flips the path from the root through a dart. */
static void augment(const search *s, uint32_t dart)
{
    for (uint32_t old; (old = s->nodes[node_at(s, dart)].mate) != NONE;) {
        match(s, dart);
        dart = s->nodes[node_at(s, old ^ 1)].entry ^ 1;
    }
    match(s, dart);
}

/* Takes a dart from an outer vertex, or puts it off until it will be tight. Between two outer nodes
 * the slack falls twice as fast. Tight edges join them, so their totals have one parity, and the
 * halving is exact. Returns whether the root is now matched. */
static inline bool follow(search *s, uint32_t dart)
{
    const uint32_t far = node_at(s, dart ^ 1);
    node *other = &s->nodes[far];
    const bool closes_cycle = other->label == OUTER && !is_loop(s, dart);
    if (other->label == INNER || (closes_cycle && far == node_at(s, dart)))
        return false;
    const int64_t wait = s->sign ? slack(s, dart) >> closes_cycle : 0;
    if (wait) {
        push(s, (event){s->now + wait, dart});
    } else if (closes_cycle) {
        shrink(s, dart);
    } else if (is_loop(s, dart) || other->mate == NONE || is_loop(s, other->mate)) {
        augment(s, dart);
        return true;
    } else {
        other->entry = dart ^ 1;
        reach(s, far, INNER);
        reach(s, node_at(s, other->mate ^ 1), OUTER);
    }
    return false;
}

/* Grows a tree from the vertex that a dart leaves, until it is matched or an inner blossom's price
 * is spent. The events that are due go before the queue, which keeps the search broad. */
static tc_status grow_tree(bool *exists, search *s, uint32_t dart)
{
    const tc_pair_graph *graph = s->graph;
    s->now = s->events = s->reached_count = s->queued = 0;
    reach(s, node_at(s, dart), OUTER);
    bool ended = false;
    for (uint32_t done = 0; !ended;) {
        const bool is_due = s->events && s->heap->time == s->now && !s->heap->is_blossom;
        if (done < s->queued && !is_due) {
            const uint32_t v = s->queue[done++];
            for (uint32_t i = graph->first[v]; i < graph->first[v + 1] && !ended; i++)
                ended = follow(s, graph->darts[i]);
        } else if (!s->events || s->bound + s->heap->time > s->ceiling) {
            *exists = false;
            break;
        } else {
            const event next = pop(s);
            s->now = next.time;
            ended =
                next.is_blossom ? s->nodes[next.subject].label == INNER : follow(s, next.subject);
        }
    }
    return tc_budget_tick(graph->budget, 16 * (uint64_t)s->queued, -1);
}

/* Fixes the prices, and expands every blossom that has none. If the root is still unmatched, its
 * tree is then simply grown again. */
static void fell_tree(search *s)
{
    s->queued = 0;
    s->bound += s->now;
    for (uint32_t i = 0; i < s->reached_count; i++) {
        node *x = &s->nodes[s->reached[i]];
        if (x->label != UNREACHED)
            set_total_rates(s, x, UNREACHED);
        set_label(s, x, UNREACHED);
        queue_if_spent(s, s->reached[i]);
    }
    while (s->queued)
        expand(s, &s->nodes[s->queue[--s->queued]]);
    while (s->node_count > s->graph->vertices && s->nodes[s->node_count - 1].child == NONE)
        s->node_count--;
}

/* Each vertex starts at the price that its cheapest edge allows. No price moves by more than the
 * bound does, and that stays between the ceiling and its negative; so all fit a word. */
static tc_status start_search(search *s)
{
    const tc_pair_graph *graph = s->graph;
    const size_t vertices = graph->vertices;
    int64_t most = 0;
    for (size_t k = 0; s->sign && k < graph->kind_count; k++)
        most = llabs(graph->kinds[k].score) > most ? llabs(graph->kinds[k].score) : most;
    if ((double)most * (double)vertices > 0x1p58)
        return tc_fail(graph->budget->run->error, TC_UNSUPPORTED, "its statistic is too large");
    s->ceiling = 2 * most * (int64_t)vertices;
    TC_TRY_RESERVE(&s->scratch, s->nodes, vertices * (graph->is_bipartite ? 1 : 2));
    TC_TRY_RESERVE(&s->scratch, s->reached, 2 * vertices);
    TC_TRY_RESERVE(&s->scratch, s->queue, vertices);
    TC_TRY_RESERVE(&s->scratch, s->heap, s->sign ? 2 * graph->edge_count + vertices : 0);
    for (uint32_t v = 0; v < vertices; v++) {
        int64_t price = most;
        for (uint32_t i = graph->first[v]; most && i < graph->first[v + 1]; i++) {
            const int64_t allowed = s->sign * tc_dart_kind(graph, graph->darts[i])->score *
                                    (is_loop(s, graph->darts[i]) ? 2 : 1);
            price = allowed < price ? allowed : price;
        }
        s->nodes[s->node_count++] =
            (node){price, price, .mate = NONE, .first = v, .last = v, .blossom = NONE};
        s->bound += price;
    }
    return TC_OK;
}

/* Most vertices are matched greedily. Afterwards the best score is sign * bound / 2. */
static tc_status find_best(bool *exists, search *s)
{
    const tc_pair_graph *graph = s->graph;
    TC_TRY(start_search(s));
    for (uint32_t v = 0; v < graph->vertices; v++)
        for (uint32_t i = graph->first[v]; i < graph->first[v + 1] && s->nodes[v].mate == NONE; i++)
            if (s->nodes[tc_dart_head(graph, graph->darts[i])].mate == NONE &&
                (!s->sign || !slack(s, graph->darts[i])))
                match(s, graph->darts[i]);
    *exists = true;
    for (uint32_t v = 0; *exists && v < graph->vertices; v++) {
        *exists = tc_vertex_degree(graph, v) > 0;
        while (*exists && s->nodes[node_at(s, graph->darts[graph->first[v]])].mate == NONE) {
            if (!graph->is_bipartite)
                TC_TRY_RESERVE(&s->scratch, s->nodes, s->node_count + graph->vertices / 2);
            TC_TRY(grow_tree(exists, s, graph->darts[graph->first[v]]));
            if (*exists)
                fell_tree(s);
        }
    }
    return TC_OK;
}

tc_status tc_match_vertices(bool *exists, tc_pair_graph *graph)
{
    TC_SCOPED(search_clear) search s = {graph, tc_scratch_of(graph->budget), .sign = 0};
    TC_TRY(find_best(exists, &s));
    TC_TRY_RESERVE(graph->budget, graph->mates, graph->vertices);
    for (size_t v = 0; v < graph->vertices; v++)
        graph->mates[v] = s.nodes[v].mate;
    return TC_OK;
}

/* The number of blossoms that an edge leaves, or -1 if it is not tight. */
static int64_t blossoms_left(const search *s, uint32_t dart)
{
    int64_t rest = 2 * s->sign * tc_dart_kind(s->graph, dart)->score, count = 0;
    uint32_t ends[2] = {tc_dart_tail(s->graph, dart),
                        is_loop(s, dart) ? NONE : tc_dart_head(s->graph, dart)};
    while (ends[0] != ends[1]) {
        const unsigned lesser = ends[1] < ends[0];
        rest -= s->nodes[ends[lesser]].price;
        count += ends[lesser] >= s->graph->vertices;
        ends[lesser] = s->nodes[ends[lesser]].blossom;
    }
    return rest == 0 ? count : -1;
}

tc_status tc_keep_best_edges(bool *exists, int64_t *best, tc_pair_graph *graph, bool greatest)
{
    const tc_pair_graph whole = *graph;
    TC_SCOPED(search_clear) search s = {&whole, tc_scratch_of(graph->budget), greatest ? -1 : 1};
    TC_TRY(find_best(exists, &s));
    *best = s.sign * s.bound / 2;
    if (!*exists)
        return TC_OK;
    /* A blossom without a price binds no matching. */
    for (node *x = s.nodes + s.node_count; x-- > s.nodes;)
        if (x->blossom != NONE && s.nodes[x->blossom].price == 0)
            x->blossom = s.nodes[x->blossom].blossom;
    TC_TRY(tc_start_pair_edges(graph, whole.edge_count));
    for (uint32_t e = 0; e < whole.edge_count; e++) {
        tc_pair_edge edge = whole.edges[e];
        tc_edge_kind kind = whole.kinds[edge.entry / 2];
        kind.score = blossoms_left(&s, 2 * e);
        edge.entry %= 2;
        if (kind.score >= 0)
            TC_TRY(tc_add_pair_edge(graph, edge, kind));
    }
    return tc_index_darts(graph);
}

/* Give each vertex a share, so that an edge of the forest scores the shares of its ends. A matching
 * then scores all the shares, and what its edges have beyond them. */
tc_status tc_find_score_range(tc_score_range *range, const tc_pair_graph *graph)
{
    bool exists = false;
    int64_t least = 0, greatest = 0, *shares = NULL;
    for (int sign = -1; sign <= 1; sign += 2) {
        TC_SCOPED(search_clear) search s = {graph, tc_scratch_of(graph->budget), sign};
        TC_TRY(find_best(&exists, &s));
        if (sign < 0)
            greatest = -s.bound / 2;
        else
            least = s.bound / 2;
    }
    *range = (tc_score_range){least, 1, exists};
    if (!exists || least == greatest)
        return TC_OK;
    TC_TRY_RESERVE(graph->budget, shares, graph->vertices);
    for (const uint32_t *dart = graph->forest; dart < graph->forest + graph->forest_size; dart++)
        shares[tc_dart_head(graph, *dart)] =
            tc_dart_kind(graph, *dart)->score - shares[tc_dart_tail(graph, *dart)];
    range->step = (uint64_t)(greatest - least);
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        const uint32_t *ends = graph->edges[e].ends;
        const int64_t own = shares[ends[0]] + (ends[0] == ends[1] ? 0 : shares[ends[1]]);
        range->step = tc_gcd(range->step, (uint64_t)llabs(tc_dart_kind(graph, 2 * e)->score - own));
    }
    range->count = (uint64_t)(greatest - least) / range->step + 1;
    return TC_OK;
}
