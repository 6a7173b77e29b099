/* Finds the states of a sweep over a model, with its two periods taken as one loop.
 *
 * A node is a stop with a key of the hashed sweep: what earlier placements have covered from there
 * on. A state is a node at the period's start. Most of a key lies just ahead, and moves along with
 * the sweep. But a piece that goes round a joined edge covers stops at the far end of the tail, and
 * those stay where they are. So joined ends need no trace of their own. */
#include "engine/hashed/hashed.h"
#include "reduce/strip/matrix.h"

/* To find an edge, and in the end to make it an arc. */
#define EDGE_SECONDS 6e-8

enum { MOST_EDGES = 1 << 26 };

typedef struct explorer {
    tc_trellis graph; /* first, so that loop_back() can find the rest */
    const tc_model *model;
    tc_cover cover;                /* the model's, as the keys are to see it */
    uint32_t start, arrival, tail; /* the stops before the periods, between and after them */
    uint32_t far;                  /* the stops from here on keep their places */
    uint64_t *key;                 /* room for one */

    /* By node. A state's end is the node at which the tail takes it on, or 0. */
    uint32_t *ends;
    bool *is_live;
} explorer;

static bool is_state(const explorer *sweep, uint32_t number)
{
    return sweep->graph.nodes[number].stop == sweep->start;
}

/* ---- The layout of the model ---- */

/* The far stops begin with the first that the head covers, and that the first period does not
 * reach. */
static uint32_t first_far_stop(const explorer *sweep)
{
    const tc_cover *cover = &sweep->cover;
    const uint32_t head = cover->first[sweep->start];
    uint32_t reach = sweep->arrival - 1, far = (uint32_t)cover->stops;
    for (uint32_t p = head; p < cover->first[sweep->arrival]; p++)
        if (tc_cover_last_stop(cover, &cover->placements[p]) > reach)
            reach = tc_cover_last_stop(cover, &cover->placements[p]);
    for (uint32_t p = 0; p < head; p++) {
        const uint32_t *items = tc_cover_items_of(cover, &cover->placements[p]);
        for (uint32_t i = 0; i < cover->placements[p].size; i++)
            if (items[i] > reach && items[i] < far)
                far = items[i];
    }
    return far;
}

/* The strip's margins are chosen so that this holds. It is checked all the same. */
static bool periods_are_alike(const explorer *sweep)
{
    const tc_cover *cover = &sweep->cover;
    const uint32_t start = sweep->start, period = sweep->model->period;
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

/* Such a counter has only a least, and any number from there on is as good as another. */
static bool has_no_most(const tc_cover_item *counter)
{
    return counter->most > TC_MAX_COUNTED_COPIES && counter->most != TC_UNLIMITED;
}

/* The scores go on the arcs, not in the keys. A counter that has no most is put back to its least
 * after each period, so it needs room only for what the placements add in between. The sieve must
 * see every placement that could cover a cell, so it serves only where the tail has no others. */
static tc_status begin_graph(explorer *sweep, tc_budget *budget)
{
    tc_cover *cover = &sweep->cover;
    size_t covered = 0;
    for (size_t p = 0; p < cover->placement_count; p++)
        covered += cover->placements[p].size;
    cover->tally = TC_TALLY_COUNT;
    cover->items = NULL;
    TC_TRY_RESERVE(budget, cover->items, cover->item_count);
    bool is_loose = false;
    for (size_t i = 0; i < cover->item_count; i++) {
        tc_cover_item *item = &cover->items[i];
        *item = sweep->model->cover.items[i];
        item->most = has_no_most(item) ? item->least + covered : item->most;
        is_loose |= item->loose;
    }
    TC_TRY(tc_trellis_init(&sweep->graph, cover, budget));
    const tc_keys *keys = &sweep->graph.keys;
    sweep->graph.may_sieve =
        sweep->model->stops_short && !is_loose && sweep->arrival + 2 * keys->window <= cover->stops;
    return tc_budget_reserve(budget, &sweep->key, keys->words, sizeof *sweep->key);
}

/* ---- The search ---- */

/* The node of the `index`-th state that was found. */
static uint32_t state_number(const explorer *sweep, size_t index)
{
    return (uint32_t)tc_trellis_entry(&sweep->graph, sweep->start, index)[sweep->graph.keys.words];
}

/* A copy of the key of a state, which lasts until the next. */
static uint64_t *copy_state(const explorer *sweep, size_t index)
{
    return memcpy(sweep->key, tc_trellis_entry(&sweep->graph, sweep->start, index),
                  sweep->graph.keys.words * sizeof *sweep->key);
}

/* Returns whether it was set. */
static bool clear_bit(uint64_t *key, size_t bit)
{
    const bool was_set = key[bit / 64] >> bit % 64 & 1;
    key[bit / 64] &= ~((uint64_t)1 << bit % 64);
    return was_set;
}

/* The far stops that a key at this stop has bits for are those before the result. */
static size_t far_end(const explorer *sweep, uint32_t stop)
{
    const size_t end = stop + sweep->graph.keys.window;
    return end < sweep->cover.stops ? end : sweep->cover.stops;
}

/* Moves a key to where another period, or the tail, begins. The bits of the far stops are taken in
 * the order in which none is moved twice. */
static void carry_over(uint64_t *key, const explorer *sweep, uint32_t from, uint32_t to)
{
    const tc_cover *cover = &sweep->model->cover;
    const size_t end = far_end(sweep, from);
    for (size_t i = sweep->far; i < end; i++) {
        const size_t stop = from < to ? i : end - 1 - (i - sweep->far);
        if (clear_bit(key, stop - from))
            key[(stop - to) / 64] |= (uint64_t)1 << (stop - to) % 64;
    }
    for (size_t i = 0; i < sweep->graph.keys.counter_count; i++) {
        const tc_counter *counter = &sweep->graph.keys.counters[i];
        const uint64_t count = tc_counter_value(counter, key);
        if (has_no_most(&cover->items[cover->stops + i]) && count > counter->least)
            key[counter->word] -= (count - counter->least) << counter->shift;
    }
}

static uint32_t loop_back(const tc_trellis *graph, uint64_t *key)
{
    const explorer *sweep = (const explorer *)graph;
    carry_over(key, sweep, sweep->arrival, sweep->start);
    return sweep->start;
}

static tc_status pass_stops(explorer *sweep, uint32_t first, uint32_t end)
{
    for (uint32_t stop = first; stop < end; stop++)
        TC_TRY(tc_trellis_pass_stop(&sweep->graph, stop, end));
    return TC_OK;
}

/* Where the board stops short, a state goes straight to the last stop. Only a loose stop ahead of
 * it may then be covered. */
static tc_status find_end(explorer *sweep, size_t index)
{
    tc_trellis *graph = &sweep->graph;
    const tc_cover *cover = &sweep->cover;
    uint32_t *end = &sweep->ends[state_number(sweep, index)];
    uint64_t *key = copy_state(sweep, index);
    if (!sweep->model->stops_short) {
        carry_over(key, sweep, sweep->start, sweep->tail);
        return tc_trellis_find_node(end, graph, sweep->tail, key);
    }
    for (size_t stop = sweep->start; !graph->may_sieve && stop < far_end(sweep, sweep->start);
         stop++)
        if (cover->items[stop].loose)
            clear_bit(key, stop - sweep->start);
    return tc_keys_accept(&graph->keys, key)
               ? tc_trellis_find_node(end, graph, (uint32_t)cover->stops, key)
               : TC_OK;
}

/* Sweeps the head, goes round the period until no state is new, and sweeps the tail. */
static tc_status search(explorer *sweep)
{
    tc_trellis *graph = &sweep->graph;
    const tc_trellis_layer *states = &graph->layers[sweep->start];
    graph->loop_end = sweep->arrival;
    graph->loop_back = loop_back;
    TC_TRY(pass_stops(sweep, 0, sweep->start));
    for (graph->turn = 1; states->expanded < states->table.count; graph->turn++)
        TC_TRY(pass_stops(sweep, sweep->start, sweep->arrival));
    for (uint32_t stop = sweep->start + 1; stop < sweep->arrival; stop++)
        tc_trellis_forget_keys(graph, stop);
    TC_TRY_RESERVE(graph->budget, sweep->ends, graph->node_count + 1);
    for (size_t i = 0; i < states->table.count; i++)
        TC_TRY(find_end(sweep, i));
    return pass_stops(sweep, sweep->tail, (uint32_t)sweep->cover.stops);
}

/* ---- The nodes that lead to a solution ---- */

/* The edges into each node, as lists. A state's way into the tail is one more, after the others. */
typedef struct inflow {
    uint32_t parent, next;
} inflow;

/* Searches backwards from the solutions. */
static tc_status find_live_nodes(explorer *sweep)
{
    tc_trellis *graph = &sweep->graph;
    const size_t words = graph->keys.words, nodes = graph->node_count + 1;
    const uint32_t last = (uint32_t)sweep->cover.stops;
    TC_SCOPED(tc_budget_clear) tc_budget scratch = {graph->budget->run, graph->budget};
    uint32_t *first = NULL, *queue = NULL, count = 0, found = 0;
    inflow *inflows = NULL;
    TC_TRY_RESERVE(graph->budget, sweep->is_live, nodes);
    TC_TRY_RESERVE(&scratch, first, nodes);
    TC_TRY_RESERVE(&scratch, queue, nodes);
    TC_TRY_RESERVE(&scratch, inflows,
                   1 + graph->edge_count + graph->layers[sweep->start].table.count);
    for (uint32_t number = 1; number < nodes; number++) {
        const tc_trellis_node *own = &graph->nodes[number];
        for (uint32_t e = 0; e < own->degree + is_state(sweep, number); e++) {
            const uint32_t child =
                e < own->degree ? graph->edges[own->first_edge + e].child : sweep->ends[number];
            inflows[++count] = (inflow){number, first[child]};
            first[child] = count;
        }
    }
    for (size_t i = 0; i < graph->layers[last].table.count; i++) {
        const uint64_t *entry = tc_trellis_entry(graph, last, i);
        if (tc_keys_accept(&graph->keys, entry))
            sweep->is_live[queue[found++] = (uint32_t)entry[words]] = true;
    }
    for (uint32_t head = 0; head < found; head++) {
        for (uint32_t in = first[queue[head]]; in; in = inflows[in].next)
            if (!sweep->is_live[inflows[in].parent])
                sweep->is_live[queue[found++] = inflows[in].parent] = true;
        TC_TRY(tc_budget_tick(graph->budget, 16, 0));
    }
    return TC_OK;
}

static void drop_dead_edges(const explorer *sweep)
{
    const tc_trellis *graph = &sweep->graph;
    for (tc_trellis_node *own = graph->nodes + 1; own <= graph->nodes + graph->node_count; own++) {
        const uint32_t degree = own->degree;
        own->degree = 0;
        for (uint32_t e = own->first_edge; e < own->first_edge + degree; e++) {
            graph->edges[own->first_edge + own->degree] = graph->edges[e];
            own->degree += sweep->is_live[graph->edges[e].child];
        }
    }
}

/* A period neither reads nor changes the far stops, so it is one matrix on the rest of the key,
 * applied to a vector for each look of those. */
static tc_status count_acted_on(size_t *count, const explorer *sweep)
{
    const size_t words = sweep->graph.keys.words;
    tc_states near = {0};
    for (size_t i = 0; i < sweep->graph.layers[sweep->start].table.count; i++) {
        uint64_t *key = copy_state(sweep, i);
        for (size_t stop = sweep->far; stop < far_end(sweep, sweep->start); stop++)
            clear_bit(key, stop - sweep->start);
        if (sweep->is_live[state_number(sweep, i)] &&
            !tc_states_enter(&near, key, words, words, sweep->graph.budget))
            return TC_LIMIT;
    }
    *count = near.count;
    return TC_OK;
}

/* The turn round the loop in which a node's edges were found, from 1. */
static uint32_t turn_of(const explorer *sweep, uint32_t number)
{
    return sweep->graph.nodes[number].turn + is_state(sweep, number);
}

/* The greatest divisor of a modulus under which two turns are congruent. */
static uint64_t refine_cycle(uint64_t modulus, uint32_t turn, uint32_t other)
{
    return turn == other ? modulus : tc_gcd(turn < other ? other - turn : turn - other, modulus);
}

/* The number of stages is the greatest modulus in which every path to a node takes as many turns
 * as the first that was found, and every state that has an end has the same turn, `end_turn`. */
static size_t count_stages(uint32_t *end_turn, const explorer *sweep)
{
    uint64_t stages = 0;
    for (uint32_t number = 1; number <= sweep->graph.node_count && stages != 1; number++) {
        const tc_trellis_node *own = &sweep->graph.nodes[number];
        if (own->stop < sweep->start || own->stop >= sweep->arrival)
            continue;
        for (uint32_t e = own->first_edge; e < own->first_edge + own->degree; e++) {
            const uint32_t child = sweep->graph.edges[e].child;
            stages = refine_cycle(stages, turn_of(sweep, number) + is_state(sweep, child),
                                  turn_of(sweep, child));
        }
        if (is_state(sweep, number) && sweep->is_live[sweep->ends[number]]) {
            *end_turn = *end_turn ? *end_turn : turn_of(sweep, number);
            stages = refine_cycle(stages, turn_of(sweep, number), *end_turn);
        }
    }
    return stages && stages <= TC_MOST_STAGES ? stages : 1;
}

/* ---- From the graph to a circuit ---- */

/* The value of a node is its number of completions: the sum over its edges. For a total a node has
 * a second value, the sum of their statistics, and so a state is two. */
typedef struct compiler {
    const explorer *sweep;
    tc_circuit *circuit;
    tc_budget *budget;
    size_t parts;    /* the values of a node */
    uint32_t *slots; /* of value j of node i, at i * parts + j */
    uint32_t zero;   /* the slot of an empty sum */
    tc_arc *arcs;    /* of the sum in hand */
    size_t arc_count;
    mpz_ptr weight;
} compiler;

static int64_t wanted_score(const tc_model *model, int64_t score)
{
    const tc_tally tally = model->cover.tally;
    if (tc_tally_is_extreme(tally))
        return tc_tally_seeks_most(tally) ? score : -score;
    uint64_t rest = (uint64_t)score, packed = 0;
    for (size_t i = 0; i < model->statistics; i++) {
        packed += rest / model->own_strides[i] * model->strides[i];
        rest %= model->own_strides[i];
    }
    return (int64_t)packed;
}

/* Adds an arc for `factor` times a placement. A weight that is too long for an arc gets sums of its
 * own, by Horner's rule on its half limbs. */
static tc_status add_arc(compiler *work, uint32_t slot, const tc_cover_placement *placement,
                         int64_t factor)
{
    const tc_model *model = work->sweep->model;
    const int64_t score = wanted_score(model, placement->score);
    tc_arc arc = {slot, (int32_t)score, 1};
    if (slot == work->zero || factor == 0)
        return TC_OK;
    if (arc.score != score)
        return tc_fail(work->budget->run->error, TC_UNSUPPORTED, "its scores are too large");
    if (placement->weight || factor != 1) {
        mpz_mul_si(work->weight, model->cover.weights + placement->weight, factor);
        arc.weight = mpz_get_d(work->weight);
    }
    if (fabs(arc.weight) >= 0x1p53) {
        arc = (tc_arc){work->zero, arc.score, mpz_sgn(work->weight)};
        for (size_t half = 2 * mpz_size(work->weight); half-- > 0;) {
            const mp_limb_t limb = mpz_getlimbn(work->weight, (mp_size_t)half / 2);
            const tc_arc terms[] = {{arc.slot, 0, 0x1p32},
                                    {slot, 0, (uint32_t)(limb >> half % 2 * 32)}};
            TC_TRY(tc_circuit_add_row(&arc.slot, work->circuit, terms, 2, work->budget));
        }
    }
    work->arcs[work->arc_count++] = arc;
    return TC_OK;
}

/* Sets the slot of one value of a node. Most have just one child, and then need no sum. */
static tc_status add_sum(uint32_t *slot, compiler *work, const tc_trellis_node *own, size_t part)
{
    static const tc_cover_placement nothing;
    const explorer *sweep = work->sweep;
    work->arc_count = 0;
    for (uint32_t e = own->first_edge; e < own->first_edge + own->degree; e++) {
        const tc_trellis_edge *way = &sweep->graph.edges[e];
        const tc_cover_placement *placement =
            way->placement == TC_NO_PLACEMENT ? &nothing : &sweep->cover.placements[way->placement];
        const uint32_t *child = work->slots + way->child * work->parts;
        TC_TRY(add_arc(work, child[part], placement, 1));
        if (part == 1)
            TC_TRY(add_arc(work, child[0], placement, placement->score));
    }
    if (work->arc_count > 1 || (work->arc_count && (work->arcs->weight != 1 || work->arcs->score)))
        return tc_circuit_add_row(slot, work->circuit, work->arcs, work->arc_count, work->budget);
    *slot = work->arc_count ? work->arcs->slot : work->zero;
    return TC_OK;
}

/* Makes the live states the inputs, in the order in which they were found. */
static tc_status add_inputs(tc_model_circuit *found, compiler *work)
{
    const explorer *sweep = work->sweep;
    uint32_t end_turn = 0;
    const size_t stages = count_stages(&end_turn, sweep);
    found->stages = (tc_stages){stages, (end_turn + stages - 1) % stages};
    TC_TRY_RESERVE(work->budget, found->stage,
                   1 + work->parts * sweep->graph.layers[sweep->start].table.count);
    for (uint32_t number = 1; number <= sweep->graph.node_count; number++) {
        if (!is_state(sweep, number) || !sweep->is_live[number])
            continue;
        for (size_t part = 0; part < work->parts; part++) {
            work->slots[number * work->parts + part] = (uint32_t)++found->states;
            found->stage[found->states] =
                (uint32_t)((end_turn + stages - turn_of(sweep, number) % stages) % stages);
        }
    }
    tc_circuit *circuit = work->circuit;
    circuit->inputs = circuit->slots = 1 + found->states;
    circuit->output_count = 1 + 2 * found->states;
    TC_TRY_RESERVE(work->budget, circuit->outputs, circuit->output_count);
    TC_TRY_RESERVE(work->budget, circuit->arcs, sweep->graph.edge_count);
    return tc_circuit_add_row(&work->zero, circuit, NULL, 0, work->budget);
}

static tc_status compile(tc_model_circuit *found, const explorer *sweep, tc_budget *budget)
{
    const tc_trellis *graph = &sweep->graph;
    TC_INTEGER(weight);
    const size_t parts = sweep->model->cover.tally == TC_TALLY_TOTAL ? 2 : 1;
    compiler work = {sweep, &found->circuit, budget, parts, .weight = weight};
    TC_TRY_RESERVE(graph->budget, work.slots, parts * (graph->node_count + 1));
    TC_TRY_RESERVE(graph->budget, work.arcs, parts * graph->keys.most_moves);
    TC_TRY(add_inputs(found, &work));
    found->acted_on *= parts;
    uint32_t *outputs = found->circuit.outputs;
    for (size_t i = 0; i < graph->node_count; i++) {
        const uint32_t number = graph->order[i],
                       end = is_state(sweep, number) ? sweep->ends[number] : 0;
        const tc_trellis_node *own = &graph->nodes[number];
        for (size_t part = 0; part < parts && sweep->is_live[number]; part++) {
            uint32_t *slot = &work.slots[number * parts + part];
            if (is_state(sweep, number)) {
                outputs[found->states + *slot] =
                    sweep->is_live[end] ? work.slots[end * parts + part] : work.zero;
                slot = &outputs[*slot];
            }
            /* A solution has one completion, whose statistic is 0. */
            if (own->stop == sweep->cover.stops)
                *slot = part ? work.zero : 0;
            else
                TC_TRY(add_sum(slot, &work, own, part));
        }
        TC_TRY(tc_budget_tick(graph->budget, 8, 0));
    }
    outputs[0] = sweep->is_live[TC_ROOT] ? work.slots[TC_ROOT * parts + parts - 1] : work.zero;
    return TC_OK;
}

tc_status tc_model_explore(tc_model_circuit *found, const tc_model *model, double *seconds,
                           tc_budget *budget)
{
    TC_SCOPED(tc_budget_clear) tc_budget scratch = {.run = budget->run, .parent = budget->parent};
    explorer sweep = {.model = model,
                      .cover = model->cover,
                      .start = model->start,
                      .arrival = model->start + model->period,
                      .tail = model->start + 2 * model->period};
    const bool has_cells = model->start && model->period;
    sweep.far = has_cells ? first_far_stop(&sweep) : 0;
    if (!has_cells || sweep.far < sweep.tail || !periods_are_alike(&sweep))
        return tc_fail(budget->run->error, TC_UNSUPPORTED, "its pieces do not repeat");
    TC_TRY(begin_graph(&sweep, &scratch));
    const double edge_seconds = EDGE_SECONDS * (double)sweep.graph.keys.words;
    sweep.graph.most_edges = (uint32_t)fmin(fmax(0, *seconds) / edge_seconds, MOST_EDGES);
    TC_TRY(search(&sweep));
    *seconds -= edge_seconds * sweep.graph.edge_count;
    *found = (tc_model_circuit){0};
    TC_TRY(find_live_nodes(&sweep));
    TC_TRY(count_acted_on(&found->acted_on, &sweep));
    drop_dead_edges(&sweep);
    TC_TRY(tc_trellis_sort(&sweep.graph));
    return compile(found, &sweep, budget);
}
