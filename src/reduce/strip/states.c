/* Finds the states of a sweep over a model, with its two periods taken as one loop.
 *
 * A state is what the placements so far have covered further on. Most of that lies just ahead, and
 * moves along with the sweep. But a piece that goes round a joined edge covers stops at the far end
 * of the tail, and those stay where they are. So joined ends need no trace of their own. */
#include <string.h>

#include "base/random.h"
#include "reduce/strip/transfer_matrix.h"

/* The words of a key: its stop, whether a piece is marked, the counters, and then the bits. */
enum { STOP, MARKED, COUNTERS };

typedef struct explorer {
    const tc_model *model;
    const tc_cover *cover;
    tc_state_graph *graph;
    tc_budget *budget;
    uint32_t arrival, tail; /* the stops of the second period, which stands for both; and after */
    uint32_t far;           /* each stop from here on has a bit of its own */
    uint32_t ring;          /* the others share this many in turn */
    size_t near_word, far_word, words;
    uint32_t *keys;        /* of the nodes */
    uint32_t *key, *moved; /* room for two more */
    uint32_t *table;       /* nodes by the hash of their keys, or 0 */
    size_t table_size;
    uint32_t *needs; /* for each placement, the bits that it must find clear */
} explorer;

static size_t bit_of(const explorer *sweep, uint32_t stop)
{
    return stop < sweep->far ? 32 * sweep->near_word + (stop & (sweep->ring - 1))
                             : 32 * sweep->far_word + stop - sweep->far;
}

static bool is_covered(const explorer *sweep, const uint32_t *key, uint32_t stop)
{
    const size_t bit = bit_of(sweep, stop);
    return key[bit / 32] >> bit % 32 & 1;
}

static void toggle(const explorer *sweep, uint32_t *key, uint32_t stop)
{
    const size_t bit = bit_of(sweep, stop);
    key[bit / 32] ^= 1U << bit % 32;
}

/* Carries the key from one start of a period to another. */
static void translate(const explorer *sweep, uint32_t from, uint32_t to)
{
    memcpy(sweep->moved, sweep->key, sweep->words * sizeof *sweep->key);
    memset(sweep->key + sweep->near_word, 0, sweep->ring / 8);
    for (uint32_t word = 0; word < sweep->ring / 32; word++)
        for (uint32_t bits = sweep->moved[sweep->near_word + word]; bits; bits &= bits - 1)
            toggle(sweep, sweep->key,
                   to + ((32 * word + (uint32_t)__builtin_ctz(bits) - from) & (sweep->ring - 1)));
}

static uint32_t *slot_of(const explorer *sweep, const uint32_t *key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < sweep->words; i++)
        hash = tc_scramble(hash + key[i]);
    for (;; hash++) {
        uint32_t *slot = &sweep->table[hash & (sweep->table_size - 1)];
        if (!*slot || !memcmp(sweep->keys + *slot * sweep->words, key, sweep->words * sizeof *key))
            return slot;
    }
}

/* The node that has the key at this stop, which is added if it is new. */
static tc_status find_node(uint32_t *node, explorer *sweep, uint32_t stop)
{
    tc_state_graph *graph = sweep->graph;
    if (2 * graph->node_count >= sweep->table_size) {
        tc_budget_free(sweep->budget, sweep->table);
        sweep->table_size = sweep->table_size ? 4 * sweep->table_size : 256;
        sweep->table = tc_budget_alloc(sweep->budget, sweep->table_size, sizeof *sweep->table);
        if (!sweep->table)
            return TC_LIMIT;
        for (uint32_t old = 1; old < graph->node_count; old++)
            *slot_of(sweep, sweep->keys + old * sweep->words) = old;
    }
    sweep->key[STOP] = stop;
    uint32_t *slot = slot_of(sweep, sweep->key);
    *node = *slot;
    if (*node)
        return TC_OK;
    *node = *slot = (uint32_t)graph->node_count++;
    if (!TC_BUDGET_RESERVE(sweep->budget, graph->nodes, graph->node_count) ||
        !TC_BUDGET_RESERVE(sweep->budget, sweep->keys, graph->node_count * sweep->words))
        return TC_LIMIT;
    graph->nodes[*node] = (tc_state_node){.stop = stop};
    memcpy(sweep->keys + *node * sweep->words, sweep->key, sweep->words * sizeof *sweep->key);
    return TC_OK;
}

static void load_key(const explorer *sweep, uint32_t node)
{
    memcpy(sweep->key, sweep->keys + node * sweep->words, sweep->words * sizeof *sweep->key);
}

static bool fits(const explorer *sweep, const uint32_t *key, uint32_t placement)
{
    const size_t words = sweep->words - sweep->near_word;
    uint32_t clash = 0;
    for (size_t i = 0; i < words; i++)
        clash |= key[sweep->near_word + i] & sweep->needs[placement * words + i];
    return !clash;
}

/* Most dead ends show at once, and need no node. */
static bool can_go_on(const explorer *sweep, uint32_t stop)
{
    uint32_t p = sweep->cover->first[stop];
    while (p < sweep->cover->first[stop + 1] && !fits(sweep, sweep->key, p))
        p++;
    return p < sweep->cover->first[stop + 1];
}

/* Lays a placement that fits the key. False if it passes a counter's most. */
static bool lay(const explorer *sweep, const tc_cover_placement *placement)
{
    const tc_cover *cover = sweep->cover;
    const uint32_t *items = tc_cover_items_of(cover, placement);
    for (uint32_t i = 0; i < placement->size; i++) {
        const tc_cover_item *item = &cover->items[items[i]];
        if (items[i] >= cover->stops) {
            uint32_t *count = &sweep->key[COUNTERS + items[i] - cover->stops];
            if (*count == item->most)
                return false;
            /* Without a most, any number from the least on is as good as another. */
            *count += item->most <= TC_MAX_COUNTED_COPIES || *count < item->least;
        } else if (!is_covered(sweep, sweep->key, items[i])) {
            toggle(sweep, sweep->key, items[i]);
        }
    }
    return true;
}

static bool is_solution(const explorer *sweep)
{
    const tc_cover *cover = sweep->cover;
    for (size_t i = cover->stops; i < cover->item_count; i++)
        if (sweep->key[COUNTERS + i - cover->stops] < cover->items[i].least)
            return false;
    return sweep->key[MARKED] == (cover->tally == TC_TALLY_TOTAL);
}

/* Adds an edge from a node to the key, at its next bare stop or where the node's part ends. */
static tc_status add_edge(explorer *sweep, uint32_t from, tc_state_edge edge)
{
    const tc_cover *cover = sweep->cover;
    tc_state_graph *graph = sweep->graph;
    const uint32_t start = sweep->model->start;
    uint32_t stop = graph->nodes[from].stop, to = TC_SINK_NODE;
    const uint32_t end = stop < start            ? start
                         : stop < sweep->arrival ? sweep->arrival
                                                 : (uint32_t)cover->stops;
    for (; stop < end && is_covered(sweep, sweep->key, stop); stop++)
        toggle(sweep, sweep->key, stop);
    if (stop == cover->stops && end == stop) {
        if (!is_solution(sweep))
            return TC_OK;
    } else if (stop == end) {
        if (end != start)
            translate(sweep, end, start);
        TC_TRY(find_node(&to, sweep, sweep->arrival));
    } else if (!can_go_on(sweep, stop)) {
        return TC_OK;
    } else {
        TC_TRY(find_node(&to, sweep, stop));
    }
    if (!TC_BUDGET_RESERVE(sweep->budget, graph->edges, graph->edge_count + 2))
        return TC_LIMIT;
    tc_state_node *owner = &graph->nodes[end == start ? to : from];
    edge.other = end == start ? from : to;
    edge.next = owner->edges;
    owner->edges = (uint32_t)++graph->edge_count;
    graph->edges[owner->edges] = edge;
    return TC_OK;
}

static int64_t wanted_score(const tc_model *model, int64_t score)
{
    const tc_tally tally = model->cover.tally;
    if (tc_tally_is_extreme(tally))
        return tc_tally_seeks_most(tally) ? score : -score;
    uint64_t rest = (uint64_t)score, packed = 0;
    for (size_t i = 0; tally == TC_TALLY_SPLIT && i < model->statistics; i++) {
        packed += rest / model->own_strides[i] * model->strides[i];
        rest %= model->own_strides[i];
    }
    return (int64_t)packed;
}

static tc_status add_edges(explorer *sweep, uint32_t node)
{
    const tc_cover *cover = sweep->cover;
    const uint32_t stop = sweep->graph->nodes[node].stop;
    load_key(sweep, node);
    if (stop == cover->stops || is_covered(sweep, sweep->key, stop))
        return add_edge(sweep, node, (tc_state_edge){.factor = 1});
    const bool may_mark = cover->tally == TC_TALLY_TOTAL && !sweep->key[MARKED];
    for (uint32_t p = cover->first[stop]; p < cover->first[stop + 1]; p++) {
        const tc_cover_placement *placement = &cover->placements[p];
        if (!fits(sweep, sweep->keys + node * sweep->words, p))
            continue;
        for (int marks = 0; marks <= (may_mark && placement->score); marks++) {
            load_key(sweep, node);
            sweep->key[MARKED] |= (uint32_t)marks;
            if (lay(sweep, placement))
                TC_TRY(add_edge(
                    sweep, node,
                    (tc_state_edge){.weight = placement->weight,
                                    .factor = marks ? placement->score : 1,
                                    .score = wanted_score(sweep->model, placement->score)}));
        }
    }
    return TC_OK;
}

/* Whether the board may end at the start of a period. */
static bool is_clear(const explorer *sweep)
{
    const uint32_t start = sweep->model->start;
    for (uint32_t stop = start; stop < start + sweep->ring && stop < sweep->far; stop++)
        if (is_covered(sweep, sweep->key, stop) && !sweep->cover->items[stop].loose)
            return false;
    return true;
}

static tc_status add_state(explorer *sweep, uint32_t arrival)
{
    tc_state_graph *graph = sweep->graph;
    if (!TC_BUDGET_RESERVE(sweep->budget, graph->states, graph->state_count + 1))
        return TC_LIMIT;
    tc_state *state = &graph->states[graph->state_count++];
    state->arrival = arrival;
    load_key(sweep, arrival);
    TC_TRY(find_node(&state->into_period, sweep, sweep->model->start));
    if (sweep->model->stops_short) {
        state->into_tail = is_clear(sweep) && is_solution(sweep) ? TC_SINK_NODE : TC_NO_NODE;
        return TC_OK;
    }
    translate(sweep, sweep->model->start, sweep->tail);
    return find_node(&state->into_tail, sweep, sweep->tail);
}

static tc_status sort_nodes(const explorer *sweep)
{
    tc_state_graph *graph = sweep->graph;
    uint32_t *before = tc_budget_alloc(sweep->budget, sweep->cover->stops + 3, sizeof *before);
    if (!before || !TC_BUDGET_RESERVE(sweep->budget, graph->order, graph->node_count))
        return TC_LIMIT;
    for (size_t i = 0; i < graph->node_count; i++)
        before[graph->nodes[i].stop + 1]++;
    for (size_t stop = 0; stop <= sweep->cover->stops; stop++)
        before[stop + 1] += before[stop];
    for (uint32_t i = 0; i < graph->node_count; i++)
        graph->order[before[graph->nodes[i].stop]++] = i;
    return TC_OK;
}

/* Each pass finds the states that reach a solution in one more period. */
static tc_status keep_live_states(const explorer *sweep)
{
    tc_state_graph *graph = sweep->graph;
    tc_state_node *nodes = graph->nodes;
    nodes[TC_SINK_NODE].live = true;
    for (bool grew = true; grew;) {
        for (size_t i = graph->node_count; i-- > 0;) {
            tc_state_node *node = &nodes[graph->order[i]];
            if (node->stop >= sweep->model->start && node->stop != sweep->arrival)
                for (uint32_t e = node->edges; e && !node->live; e = graph->edges[e].next)
                    node->live = nodes[graph->edges[e].other].live;
        }
        grew = false;
        for (size_t i = 0; i < graph->state_count; i++) {
            const tc_state *state = &graph->states[i];
            const bool live = nodes[state->into_period].live || nodes[state->into_tail].live;
            grew = grew || live != nodes[state->arrival].live;
            nodes[state->arrival].live = live;
        }
        TC_TRY(tc_budget_tick(sweep->budget, graph->node_count, 0));
    }
    size_t kept = 0;
    for (size_t i = 0; i < graph->state_count; i++)
        if (nodes[graph->states[i].arrival].live)
            graph->states[kept++] = graph->states[i];
    graph->state_count = kept;
    return TC_OK;
}

/* A period neither reads nor changes the far stops, so it is one matrix on the rest of the key,
 * applied to a vector for each look of those. The keys are counted at a stop that no node has. */
static tc_status count_acted_on(explorer *sweep)
{
    tc_state_graph *graph = sweep->graph;
    const size_t nodes = graph->node_count;
    for (size_t i = 0; i < graph->state_count; i++) {
        uint32_t node;
        load_key(sweep, graph->states[i].arrival);
        memset(sweep->key + sweep->far_word, 0, (sweep->words - sweep->far_word) * sizeof node);
        TC_TRY(find_node(&node, sweep, UINT32_MAX));
    }
    graph->acted_on = graph->node_count - nodes;
    graph->node_count = nodes;
    return TC_OK;
}

/* The strip's margins are chosen so that this holds. It is checked all the same. */
static bool periods_are_alike(const explorer *sweep)
{
    const tc_cover *cover = sweep->cover;
    const uint32_t start = sweep->model->start, period = sweep->model->period;
    const uint32_t apart = cover->first[start + period] - cover->first[start];
    for (uint32_t stop = start; stop <= start + period; stop++)
        if (cover->first[stop + period] != cover->first[stop] + apart)
            return false;
    for (uint32_t p = cover->first[start]; p < cover->first[start + period]; p++) {
        const tc_cover_placement *one = &cover->placements[p], *other = one + apart;
        if (one->size != other->size || one->score != other->score ||
            mpz_cmp(cover->weights + one->weight, cover->weights + other->weight) != 0)
            return false;
        for (uint32_t i = 0; i < one->size; i++) {
            const uint32_t item = tc_cover_items_of(cover, one)[i];
            const bool moves = item < cover->stops;
            if (tc_cover_items_of(cover, other)[i] != (moves ? item + period : item) ||
                (moves && item + period >= sweep->far))
                return false;
        }
    }
    return true;
}

/* The far stops begin with the first that the head covers, and that the first period does not
 * reach. */
static void lay_out_keys(explorer *sweep)
{
    const tc_cover *cover = sweep->cover;
    const tc_cover_placement *period = cover->placements + cover->first[sweep->model->start];
    uint32_t reach = sweep->arrival - 1;
    for (const tc_cover_placement *p = period; p < cover->placements + cover->first[sweep->arrival];
         p++)
        reach = tc_cover_last_stop(cover, p) > reach ? tc_cover_last_stop(cover, p) : reach;
    sweep->far = (uint32_t)cover->stops;
    for (const tc_cover_placement *p = cover->placements; p < period; p++)
        for (const uint32_t *item = tc_cover_items_of(cover, p), *end = item + p->size; item < end;
             item++)
            sweep->far = *item > reach && *item < sweep->far ? *item : sweep->far;
    sweep->ring = 32;
    for (size_t p = 0; p < cover->placement_count; p++) {
        const uint32_t *items = tc_cover_items_of(cover, &cover->placements[p]);
        for (uint32_t i = 0; i < cover->placements[p].size && items[i] < sweep->far; i++)
            while (items[i] - items[0] >= sweep->ring)
                sweep->ring *= 2;
    }
    sweep->near_word = COUNTERS + cover->item_count - cover->stops;
    sweep->far_word = sweep->near_word + sweep->ring / 32;
    sweep->words = sweep->far_word + (cover->stops - sweep->far + 31) / 32;
}

static tc_status list_needs(explorer *sweep)
{
    const tc_cover *cover = sweep->cover;
    const size_t words = sweep->words - sweep->near_word;
    if (!TC_BUDGET_RESERVE(sweep->budget, sweep->needs, cover->placement_count * words))
        return TC_LIMIT;
    for (size_t p = 0; p < cover->placement_count; p++)
        for (uint32_t i = 0; i < cover->placements[p].size; i++) {
            const uint32_t item = tc_cover_items_of(cover, &cover->placements[p])[i];
            const size_t bit = bit_of(sweep, item) - 32 * sweep->near_word;
            if (tc_cover_is_exclusive(cover, item))
                sweep->needs[p * words + bit / 32] |= 1U << bit % 32;
        }
    return TC_OK;
}

tc_status tc_state_graph_find(tc_state_graph *graph, const tc_model *model, double most_edges,
                              tc_budget *budget)
{
    explorer sweep = {.model = model,
                      .cover = &model->cover,
                      .graph = graph,
                      .budget = budget,
                      .arrival = model->start + model->period,
                      .tail = model->start + 2 * model->period};
    const bool has_cells = model->start && model->period;
    if (has_cells)
        lay_out_keys(&sweep);
    if (!has_cells || !periods_are_alike(&sweep))
        return tc_fail(budget->run->error, TC_UNSUPPORTED, "its pieces do not repeat");
    TC_TRY(list_needs(&sweep));
    *graph = (tc_state_graph){.node_count = TC_SINK_NODE + 1};
    if (!TC_BUDGET_RESERVE(budget, graph->nodes, graph->node_count) ||
        !TC_BUDGET_RESERVE(budget, sweep.keys, graph->node_count * sweep.words) ||
        !TC_BUDGET_RESERVE(budget, sweep.key, sweep.words) ||
        !TC_BUDGET_RESERVE(budget, sweep.moved, sweep.words))
        return TC_LIMIT;
    for (uint32_t node = TC_NO_NODE; node <= TC_SINK_NODE; node++)
        graph->nodes[node].stop = sweep.keys[node * sweep.words] = (uint32_t)model->cover.stops + 1;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (node != TC_NO_NODE && node != TC_SINK_NODE)
            TC_TRY(graph->nodes[node].stop == sweep.arrival ? add_state(&sweep, node)
                                                            : add_edges(&sweep, node));
        if ((double)graph->edge_count > most_edges)
            return tc_fail(budget->run->error, TC_LIMIT,
                           "the strip's transfer matrix passes the limit of %.0f entries",
                           most_edges);
        TC_TRY(tc_budget_tick(budget, 64, 0));
    }
    TC_TRY(sort_nodes(&sweep));
    TC_TRY(keep_live_states(&sweep));
    TC_TRY(count_acted_on(&sweep));
    tc_budget_free(budget, sweep.table);
    tc_budget_free(budget, sweep.keys);
    return TC_OK;
}
