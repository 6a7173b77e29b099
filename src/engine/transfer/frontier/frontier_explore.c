/* Finds the states of a strip, expanding each once, where the sweep first meets it. */
#include "engine/transfer/frontier/frontier_graph.h"
#include "engine/transfer/frontier/frontier_states.h"
#include "engine/transfer/frontier/frontier_step.h"

#include <string.h>

typedef struct layer {
    tc_states states;  /* the payload is the node's number within the layer, from 1 */
    uint64_t *waiting; /* the keys of the nodes from `expanded` on */
    size_t waiting_room, expanded;
    uint32_t *degrees;
    uint32_t *targets; /* each edge's node, within the layer that its jump leads to */
    uint8_t *jumps;
    size_t edge_count;
    size_t base; /* its first node in the whole graph */
} layer;

typedef struct explorer {
    tc_budget *budget;
    tc_task model; /* a stretch long enough that its first slice does not feel the far end */
    tc_cover cover;
    tc_keys keys;
    tc_stepper stepper;
    layer *layers;
    size_t layer_count, slice;
    size_t nodes, expanded;
    uint64_t stop, stops;
} explorer;

uint64_t tc_frontier_longest_shape(const tc_tiles *tiles, unsigned axis)
{
    uint64_t longest = 1;
    for (const tc_tile *tile = tiles->tiles; tile < tiles->tiles + tiles->count; tile++)
        for (size_t s = 0; s < tile->shape_count; s++)
            if (tile->shapes[s].extent[axis] > longest)
                longest = tile->shapes[s].extent[axis];
    return longest;
}

static layer *layer_after(const explorer *work, size_t from, size_t jump)
{
    const size_t to = from + jump;
    return &work->layers[to < work->layer_count ? to : to - work->layer_count];
}

static tc_status make_room_to_wait(explorer *work, layer *to)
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
find_node(uint32_t *node, explorer *work, layer *to, const uint64_t *key, size_t words)
{
    const size_t known = to->states.count;
    if (known - to->expanded == to->waiting_room)
        TC_TRY(make_room_to_wait(work, to));
    uint64_t *number = tc_states_enter(&to->states, key, words, words + 1, work->budget);
    if (!number)
        return TC_LIMIT;
    for (size_t i = 0; i < words; i++)
        to->waiting[(known - to->expanded) * words + i] = key[i];
    *number = *number ? *number : known + 1;
    *node = (uint32_t)(*number - 1);
    work->nodes += to->states.count - known;
    return TC_OK;
}

static inline __attribute__((always_inline)) tc_status
link_children(explorer *work, size_t from, uint32_t *degrees, size_t count, size_t words)
{
    const uint64_t *children = work->stepper.children;
    const uint32_t *jumps = work->stepper.jumps;
    layer *here = &work->layers[from];
    uint32_t *targets = here->targets + here->edge_count;
    for (size_t i = 0, fetched = 0; i < count; i++) {
        for (; fetched < count && fetched < i + TC_STATES_LOOKAHEAD; fetched++)
            tc_states_prefetch(&layer_after(work, from, jumps[fetched])->states,
                               children + fetched * words, words, words + 1);
        TC_TRY(find_node(&targets[i], work, layer_after(work, from, jumps[i]), children + i * words,
                         words));
    }
    uint8_t *kept_jumps = here->jumps + here->edge_count;
    const tc_origin *origins = work->stepper.origins;
    for (size_t i = 0; i < count; i++) {
        kept_jumps[i] = (uint8_t)jumps[i];
        degrees[origins[i].parent]++;
    }
    here->edge_count += count;
    return TC_OK;
}

static tc_status expand_batch(explorer *work, size_t from, const uint64_t *parents, size_t count,
                              uint32_t *degrees)
{
    layer *here = &work->layers[from];
    const size_t words = work->keys.words;
    const size_t made = tc_stepper_step(&work->stepper, parents, count, words);
    if (work->nodes + made >= UINT32_MAX)
        return tc_fail(work->budget->run->error, TC_LIMIT, "the sweep passed 2^32 states");
    uint32_t *targets =
        tc_budget_grow(work->budget, here->targets, here->edge_count + made, sizeof *targets);
    if (!targets)
        return TC_LIMIT;
    here->targets = targets;
    uint8_t *jumps = tc_budget_grow(work->budget, here->jumps, here->edge_count + made, 1);
    if (!jumps)
        return TC_LIMIT;
    here->jumps = jumps;
    TC_TRY(words == 1 ? link_children(work, from, degrees, made, 1)
                      : link_children(work, from, degrees, made, words));
    return tc_budget_tick(work->budget, 2 * (count + made), 0);
}

/* Later turns have less room before the end, so a piece that does not fit now never will. */
static tc_status expand_layer(explorer *work, size_t from)
{
    layer *here = &work->layers[from];
    const size_t first = here->expanded, count = here->states.count - first;
    if (!count)
        return TC_OK;
    uint32_t *degrees = tc_budget_grow(work->budget, here->degrees, first + count, sizeof *degrees);
    if (!degrees)
        return TC_LIMIT;
    here->degrees = degrees;
    uint64_t *parents = here->waiting;
    here->waiting = NULL;
    here->waiting_room = 0;
    here->expanded += count;
    work->expanded += count;

    tc_stepper_visit(&work->stepper, from % work->slice, work->stops - work->stop, count);
    const size_t batch = work->stepper.batch;
    tc_status status = TC_OK;
    for (size_t at = 0; at < count && status == TC_OK; at += batch)
        status = expand_batch(work, from, parents + at * work->keys.words,
                              count - at < batch ? count - at : batch, degrees + first + at);
    tc_budget_free(work->budget, parents);
    return status;
}

static tc_status find_ends(tc_graph *graph, const explorer *work, const layer *last)
{
    const size_t words = work->keys.words;
    for (size_t slot = 0; slot < last->states.slots; slot++) {
        const uint64_t *entry = last->states.entries + slot * (words + 1);
        if (!entry[words] || !tc_keys_accept(&work->keys, entry))
            continue;
        uint32_t *ends =
            tc_budget_grow(work->budget, graph->ends, graph->end_count + 1, sizeof *ends);
        if (!ends)
            return TC_LIMIT;
        graph->ends = ends;
        ends[graph->end_count++] = (uint32_t)(last->base + entry[words] - 1);
    }
    return TC_OK;
}

static void clear_layer(layer *done, tc_budget *budget)
{
    tc_states_clear(&done->states, budget);
    tc_budget_free(budget, done->waiting);
    tc_budget_free(budget, done->degrees);
    tc_budget_free(budget, done->targets);
    tc_budget_free(budget, done->jumps);
    *done = (layer){.base = done->base};
}

static tc_status join_layers(tc_graph *graph, const explorer *work, size_t end_layer)
{
    graph->bounds = tc_budget_alloc(work->budget, graph->layers + 1, sizeof(size_t));
    if (!graph->bounds)
        return TC_LIMIT;
    for (size_t i = 0; i < graph->layers; i++) {
        layer *next = &work->layers[graph->layers - 1 - i];
        next->base = graph->nodes;
        graph->bounds[i + 1] = graph->nodes += next->states.count;
        graph->edge_count += next->edge_count;
    }
    graph->start = (uint32_t)work->layers[0].base;
    TC_TRY(find_ends(graph, work, &work->layers[end_layer]));
    for (size_t i = 0; i < graph->layers; i++)
        tc_states_clear(&work->layers[i].states, work->budget);

    graph->degrees = tc_budget_alloc(work->budget, graph->nodes, sizeof(uint32_t));
    graph->edges = tc_budget_alloc(work->budget, graph->edge_count, sizeof(uint32_t));
    if (!graph->degrees || !graph->edges)
        return TC_LIMIT;
    uint32_t *edge = graph->edges;
    for (size_t from = graph->layers; from-- > 0;) {
        layer *here = &work->layers[from];
        if (here->expanded)
            memcpy(graph->degrees + here->base, here->degrees, here->expanded * sizeof(uint32_t));
        for (size_t i = 0; i < here->edge_count; i++)
            *edge++ = (uint32_t)layer_after(work, from, here->jumps[i])->base + here->targets[i];
        clear_layer(here, work->budget);
    }
    return TC_OK;
}

static tc_status prepare(explorer *work, const tc_task *task, const tc_strip *strip)
{
    work->model = *task;
    tc_board *board = &work->model.board;
    board->size[strip->axis] = 2 * tc_frontier_longest_shape(&task->tiles, strip->axis) + 1;
    TC_TRY(tc_cover_init(&work->cover, &work->model, work->budget));
    tc_cover_order_along(&work->cover, strip->axis);
    work->slice = work->cover.sites / board->size[strip->axis];
    if (__builtin_mul_overflow(work->slice, strip->length, &work->stops))
        work->stops = UINT64_MAX;
    const tc_areas areas = {work->stops, !strip->any_length};
    TC_TRY(tc_keys_init(&work->keys, &work->cover, areas, work->budget));
    TC_TRY(tc_stepper_init(&work->stepper, &work->keys, work->budget));
    work->layers = tc_budget_alloc(work->budget, strip->period, work->slice * sizeof(layer));
    if (!work->layers)
        return TC_LIMIT;
    work->layer_count = strip->period * work->slice;
    const size_t longest = work->layer_count > 1 ? work->layer_count - 1 : 1;
    work->stepper.longest = longest < UINT8_MAX ? longest : UINT8_MAX;
    return TC_OK;
}

static tc_status explore(tc_graph *graph, explorer *work, const tc_strip *strip)
{
    uint32_t start;
    TC_TRY(find_node(&start, work, work->layers, work->keys.start, work->keys.words));
    for (; work->stop < work->stops && work->expanded < work->nodes; work->stop++)
        TC_TRY(expand_layer(work, work->stop % work->layer_count));
    graph->slice = work->slice;
    graph->layers = work->layer_count;
    return join_layers(graph, work,
                       strip->any_length ? 0 : strip->length % strip->period * work->slice);
}

tc_status tc_graph_explore(tc_graph *graph, const tc_task *task, const tc_strip *strip,
                           tc_budget *budget)
{
    *graph = (tc_graph){0};
    explorer work = {.budget = budget, .stops = UINT64_MAX};
    tc_status status = prepare(&work, task, strip);
    if (status == TC_OK)
        status = explore(graph, &work, strip);
    for (size_t i = 0; i < work.layer_count; i++)
        clear_layer(&work.layers[i], budget);
    tc_budget_free(budget, work.layers);
    tc_stepper_clear(&work.stepper, budget);
    tc_keys_clear(&work.keys, budget);
    tc_cover_clear(&work.cover, budget);
    return tc_budget_stop(budget, status, work.stop, work.stops);
}

void tc_graph_clear(tc_graph *graph, tc_budget *budget)
{
    tc_budget_free(budget, graph->edges);
    tc_budget_free(budget, graph->ends);
    tc_budget_free(budget, graph->bounds);
    tc_budget_free(budget, graph->degrees);
    tc_budget_free(budget, graph->groups);
    *graph = (tc_graph){0};
}
