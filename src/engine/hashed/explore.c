/* Finds the states of a strip, expanding each once, where the sweep first meets it. */
#include "engine/hashed/hashed.h"

/* What a layer needs only while it is explored. Its edges name nodes within their own layers. */
typedef struct draft {
    tc_states states;  /* the payload is the node's number within the layer, from 1 */
    uint64_t *waiting; /* the keys of the nodes from `expanded` on */
    size_t waiting_room, expanded;
    uint8_t *jumps; /* for each edge */
} draft;

typedef struct explorer {
    tc_state_graph *graph;
    tc_budget *budget;
    tc_task model; /* a stretch long enough that its first slice does not feel the far end */
    tc_cover cover;
    tc_keys keys;
    tc_round round;
    draft *drafts;
    uint64_t stop, stops;
    size_t from;  /* the layer of that stop */
    size_t first; /* the round's first parent in it */
} explorer;

static size_t layer_after(const tc_state_graph *graph, size_t from, size_t jump)
{
    return from + jump < graph->layer_count ? from + jump : from + jump - graph->layer_count;
}

static tc_status make_room_to_wait(const explorer *work, draft *to)
{
    const size_t room = 2 * to->waiting_room + 16;
    uint64_t *waiting =
        tc_budget_grow(work->budget, to->waiting, room, work->keys.words * sizeof(uint64_t));
    if (!waiting)
        return TC_LIMIT;
    to->waiting = waiting;
    to->waiting_room = room;
    return TC_OK;
}

/* Finds a key's node in a layer. A new one waits for the sweep to come there. */
static inline __attribute__((always_inline)) tc_status
find_node(uint64_t *node, const explorer *work, draft *to, const uint64_t *key, size_t words)
{
    const size_t known = to->states.count, place = known - to->expanded;
    if (place == to->waiting_room)
        TC_TRY(make_room_to_wait(work, to));
    uint64_t *number = tc_states_enter(&to->states, key, words, words + 1, work->budget);
    if (!number)
        return TC_LIMIT;
    for (size_t i = 0; i < words; i++)
        to->waiting[place * words + i] = key[i];
    *number |= (known + 1) & -(uint64_t)(*number == 0);
    *node = *number - 1;
    return TC_OK;
}

/* Leaves the nodes of one share of a batch in its notes, in sorted order. */
static inline __attribute__((always_inline)) tc_status
find_batch(const explorer *work, const tc_step_batch *batch, size_t share, size_t words)
{
    const tc_successors successors = batch->successors;
    const tc_state_graph graph = *work->graph;
    const size_t from = work->from, end = batch->shares[share + 1];
    draft *const drafts = work->drafts;
    for (size_t at = batch->shares[share], fetched = at; at < end; at++) {
        for (; fetched < end && fetched < at + TC_STATES_LOOKAHEAD; fetched++) {
            const size_t ahead = successors.order[fetched];
            tc_states_prefetch(&drafts[layer_after(&graph, from, successors.jumps[ahead])].states,
                               successors.keys + ahead * words, words, words + 1);
        }
        const size_t i = successors.order[at];
        TC_TRY(find_node(&successors.notes[at], work,
                         &drafts[layer_after(&graph, from, successors.jumps[i])],
                         successors.keys + i * words, words));
    }
    return TC_OK;
}

static tc_status find_share(void *context, size_t share)
{
    const explorer *work = context;
    for (size_t i = 0; i < work->round.batch_count; i++)
        TC_TRY(work->keys.words == 1
                   ? find_batch(work, &work->round.batches[i], share, 1)
                   : find_batch(work, &work->round.batches[i], share, work->keys.words));
    return TC_OK;
}

static tc_status record_edges(void *context, size_t which)
{
    const explorer *work = context;
    const tc_step_batch *batch = &work->round.batches[which];
    const tc_successors successors = batch->successors;
    const tc_layer *layer = &work->graph->layers[work->from];
    uint32_t *edges = layer->edges + layer->edge_count + batch->first_child;
    uint32_t *degrees = layer->degrees + work->first + batch->first_parent;
    uint8_t *jumps = work->drafts[work->from].jumps + layer->edge_count + batch->first_child;
    for (size_t i = 0; i < successors.count; i++) {
        edges[successors.order[i]] = (uint32_t)successors.notes[i];
        jumps[i] = (uint8_t)successors.jumps[i];
        degrees[successors.origins[i].parent]++;
    }
    return TC_OK;
}

static tc_status expand_round(explorer *work, const uint64_t *parents, size_t count)
{
    tc_round *round = &work->round;
    tc_layer *layer = &work->graph->layers[work->from];
    draft *here = &work->drafts[work->from];
    TC_TRY(tc_round_step(round, parents, count, work->keys.words, work->budget));
    const size_t edge_count = layer->edge_count + round->child_count;
    uint32_t *edges = tc_budget_grow(work->budget, layer->edges, edge_count, sizeof *edges);
    if (!edges)
        return TC_LIMIT;
    layer->edges = edges;
    uint8_t *jumps = tc_budget_grow(work->budget, here->jumps, edge_count, 1);
    if (!jumps)
        return TC_LIMIT;
    here->jumps = jumps;
    const uint64_t load = 2 * (round->parent_count + round->child_count);
    TC_TRY(tc_budget_share(work->budget, TC_ROUND_SHARES, load, find_share, work));
    TC_TRY(tc_budget_share(work->budget, round->batch_count, load, record_edges, work));
    layer->edge_count = edge_count;
    /* Few new states appear after the first turns. */
    const double turns = (double)work->stop / (double)work->graph->layer_count;
    return tc_budget_tick(work->budget, load, turns / (turns + 1));
}

/* Later turns have less room before the end, so a piece that does not fit now never will. */
static tc_status expand_layer(explorer *work)
{
    tc_layer *layer = &work->graph->layers[work->from];
    draft *here = &work->drafts[work->from];
    const size_t first = here->expanded, end = here->states.count;
    uint32_t *degrees = tc_budget_grow(work->budget, layer->degrees, end, sizeof *degrees);
    if (!degrees)
        return TC_LIMIT;
    layer->degrees = degrees;
    uint64_t *parents = here->waiting;
    here->waiting = NULL;
    here->waiting_room = 0;
    here->expanded = end;

    tc_stepper_visit(&work->round.stepper, work->from % work->graph->slice,
                     work->stops - work->stop, end - first);
    tc_status status = TC_OK;
    for (work->first = first; work->first < end && status == TC_OK;
         work->first += work->round.parent_count)
        status = expand_round(work, parents + (work->first - first) * work->keys.words,
                              end - work->first);
    tc_budget_free(work->budget, parents);
    return status;
}

static tc_status find_ends(const explorer *work)
{
    tc_state_graph *graph = work->graph;
    const tc_states *states = &work->drafts[graph->end_layer].states;
    const size_t words = work->keys.words;
    for (size_t slot = 0; slot < states->slots; slot++) {
        const uint64_t *entry = states->entries + slot * (words + 1);
        if (!entry[words] || !tc_keys_accept(&work->keys, entry))
            continue;
        uint32_t *ends =
            tc_budget_grow(work->budget, graph->ends, graph->end_count + 1, sizeof *ends);
        if (!ends)
            return TC_LIMIT;
        graph->ends = ends;
        ends[graph->end_count++] =
            (uint32_t)(graph->layers[graph->end_layer].base + entry[words] - 1);
    }
    return TC_OK;
}

static void clear_draft(draft *done, tc_budget *budget)
{
    tc_states_clear(&done->states, budget);
    tc_budget_free(budget, done->waiting);
    tc_budget_free(budget, done->jumps);
    *done = (draft){0};
}

/* Nodes that the sweep met only at the end have no edges. */
static tc_status finish_layer(void *context, size_t from)
{
    const explorer *work = context;
    const tc_state_graph *graph = work->graph;
    tc_layer *layer = &graph->layers[from];
    const uint8_t *jumps = work->drafts[from].jumps;
    for (size_t i = 0; i < layer->edge_count; i++)
        layer->edges[i] += (uint32_t)graph->layers[layer_after(graph, from, jumps[i])].base;
    clear_draft(&work->drafts[from], work->budget);
    uint32_t *degrees = tc_budget_grow(work->budget, layer->degrees, layer->count, sizeof *degrees);
    if (!degrees)
        return TC_LIMIT;
    layer->degrees = degrees;
    return TC_OK;
}

static tc_status finish(explorer *work)
{
    tc_state_graph *graph = work->graph;
    for (size_t i = 0; i < graph->layer_count; i++) {
        graph->layers[i].base = graph->nodes;
        graph->nodes += graph->layers[i].count = work->drafts[i].states.count;
    }
    if (graph->nodes >= UINT32_MAX)
        return tc_fail(work->budget->run->error, TC_LIMIT, "the sweep passed 2^32 states");
    TC_TRY(find_ends(work));
    return tc_budget_share(work->budget, graph->layer_count, graph->nodes, finish_layer, work);
}

static tc_status prepare(explorer *work, const tc_task *task, const tc_ring *strip)
{
    tc_state_graph *graph = work->graph;
    work->model = *task;
    tc_board *board = &work->model.board;
    board->size[strip->axis] = 2 * tc_tiles_reach(&task->tiles, strip->axis) + 1;
    graph->slice = tc_board_volume(board) / board->size[strip->axis];
    graph->end_layer = strip->any_length ? 0 : strip->length % strip->period * graph->slice;
    if (__builtin_mul_overflow(graph->slice, strip->length, &work->stops))
        work->stops = UINT64_MAX;
    const tc_lowering how = {TC_SWEEP_ALONG, strip->axis, .whole_pieces = true, .area = work->stops,
                             .any_length = strip->any_length};
    TC_TRY(tc_cover_lower(&work->cover, &work->model, how, work->budget));
    TC_TRY(tc_keys_init(&work->keys, &work->cover, work->budget));
    TC_TRY(tc_stepper_init(&work->round.stepper, &work->keys, work->budget));
    work->drafts = tc_budget_alloc(work->budget, strip->period, graph->slice * sizeof(draft));
    graph->layers = tc_budget_alloc(work->budget, strip->period, graph->slice * sizeof(tc_layer));
    if (!work->drafts || !graph->layers)
        return TC_LIMIT;
    graph->layer_count = strip->period * graph->slice;
    const size_t longest = graph->layer_count > 1 ? graph->layer_count - 1 : 1;
    work->round.stepper.longest = longest < UINT8_MAX ? longest : UINT8_MAX;
    return TC_OK;
}

/* Stops at the end of the strip, or after a whole turn with nothing new. */
static tc_status explore(explorer *work)
{
    const size_t layer_count = work->graph->layer_count;
    uint64_t start;
    TC_TRY(find_node(&start, work, work->drafts, work->keys.start, work->keys.words));
    for (size_t idle = 0; work->stop < work->stops && idle < layer_count; work->stop++) {
        work->from = work->stop % layer_count;
        const draft *here = &work->drafts[work->from];
        idle = here->expanded == here->states.count ? idle + 1 : 0;
        if (!idle)
            TC_TRY(expand_layer(work));
    }
    return finish(work);
}

tc_status tc_state_graph_explore(tc_state_graph *graph, const tc_task *task, const tc_ring *strip,
                                 tc_budget *budget)
{
    *graph = (tc_state_graph){0};
    explorer work = {.graph = graph, .budget = budget, .stops = UINT64_MAX};
    tc_status status = prepare(&work, task, strip);
    if (status == TC_OK)
        status = explore(&work);
    for (size_t i = 0; work.drafts && i < graph->layer_count; i++)
        clear_draft(&work.drafts[i], budget);
    tc_budget_free(budget, work.drafts);
    tc_round_clear(&work.round, budget);
    tc_keys_clear(&work.keys, budget);
    tc_cover_clear(&work.cover, budget);
    return tc_budget_stop(budget, status, work.stop, work.stops);
}

void tc_state_graph_clear(tc_state_graph *graph, tc_budget *budget)
{
    for (size_t i = 0; i < graph->layer_count; i++) {
        tc_budget_free(budget, graph->layers[i].edges);
        tc_budget_free(budget, graph->layers[i].degrees);
        tc_budget_free(budget, graph->layers[i].groups);
    }
    tc_budget_free(budget, graph->layers);
    tc_budget_free(budget, graph->ends);
    *graph = (tc_state_graph){0};
}
