/* Runs a strip's reduced graph from the far end back to the start, with no hashing.
 *
 * Exact numbers have lanes of R = 63 - b bits, where every degree is below 2^b. A stored lane is
 * below 2^R + 2^(b + 1) <= 2^(R + 1), so a sum of lanes is below 2^64, and passing its excess on
 * once restores the bound. Every top lane is kept below 2^(R - b - 1), so none has any excess. */
#include "engine/hashed/hashed.h"

#include <stdatomic.h>
#include <string.h>

enum { MOST_DEGREE_BITS = 30, WIDEST_VECTOR = 8 };

/* A lone layer reads itself, so it is written beside itself and copied. One more row is scratch. */
static size_t row_count(const tc_state_graph *graph)
{
    return (graph->layer_count == 1 ? 2 : 1) * graph->nodes + 1;
}

static unsigned count_degree_bits(const tc_state_graph *graph)
{
    uint64_t degrees = 1;
    for (size_t i = 0; i < graph->layer_count; i++)
        for (size_t j = 0; j < graph->layers[i].group_count; j++)
            degrees |= graph->layers[i].groups[j].degree;
    return 64 - (unsigned)__builtin_clzll(degrees);
}

tc_status tc_replay_init(tc_replay *replay, const tc_state_graph *graph, uint64_t total,
                         tc_numbers numbers, tc_budget *budget)
{
    const unsigned degree_bits = count_degree_bits(graph);
    *replay =
        (tc_replay){.graph = graph,
                    .numbers = numbers,
                    .budget = budget,
                    .rows = {NULL, numbers.lanes, numbers.lanes, 63 - degree_bits, numbers.modulus},
                    .layer = graph->end_layer,
                    .total = total};
    if (degree_bits > MOST_DEGREE_BITS)
        return tc_fail(budget->run->error, TC_LIMIT, "the tiles have too many orientations");
    replay->rows.words =
        tc_budget_alloc(budget, row_count(graph), numbers.lanes * sizeof(uint64_t));
    if (!replay->rows.words)
        return tc_budget_stop(budget, TC_LIMIT, 0, total * graph->slice);
    for (size_t i = 0; i < graph->end_count; i++)
        tc_numbers_set_one(&numbers, replay->rows.words + graph->ends[i] * numbers.lanes);
    return TC_OK;
}

void tc_replay_clear(tc_replay *replay)
{
    if (replay->budget)
        tc_budget_free(replay->budget, replay->rows.words);
    *replay = (tc_replay){0};
}

static tc_status widen(tc_replay *replay)
{
    tc_node_numbers *rows = &replay->rows;
    const size_t lanes = rows->lanes + (rows->lanes < WIDEST_VECTOR ? rows->lanes : WIDEST_VECTOR);
    if (lanes > rows->stride) {
        const size_t stride = lanes + lanes / WIDEST_VECTOR / 8 * WIDEST_VECTOR;
        uint64_t *words =
            tc_budget_alloc(replay->budget, row_count(replay->graph), stride * sizeof *words);
        if (!words)
            return TC_LIMIT;
        for (size_t node = 0; node < replay->graph->nodes; node++)
            memcpy(words + node * stride, rows->words + node * rows->stride,
                   rows->lanes * sizeof *words);
        tc_budget_free(replay->budget, rows->words);
        rows->words = words;
        rows->stride = stride;
    }
    rows->lanes = lanes;
    return TC_OK;
}

/* A modulus of several limbs has no kernel. */
static void gather_plainly(uint64_t *out, const tc_replay *replay, const uint32_t *edge,
                           const tc_group *group)
{
    const size_t stride = replay->rows.stride;
    memset(out, 0, group->count * stride * sizeof *out);
    for (uint32_t row = 0; row < group->count; row++, out += stride)
        for (uint32_t i = 0; i < group->degree; i++)
            tc_numbers_add(&replay->numbers, out, replay->rows.words + *edge++ * stride);
}

typedef struct layer_in_hand {
    const tc_replay *replay;
    const tc_layer *layer;
    tc_gather_fn gather;
    atomic_bool outgrown; /* whether a top lane has passed its bound */
} layer_in_hand;

static tc_status gather_group(void *context, size_t which)
{
    layer_in_hand *work = context;
    const tc_replay *replay = work->replay;
    const tc_node_numbers *rows = &replay->rows;
    const tc_group *group = &work->layer->groups[which];
    const size_t row = group->node + (replay->graph->layer_count == 1 ? replay->graph->nodes : 0);
    uint64_t *out = rows->words + row * rows->stride;
    const uint32_t *edges = work->layer->edges + group->edge;
    const unsigned degree_bits = 63 - rows->radix;
    if (replay->numbers.kind == TC_NUMBER_MODULAR)
        gather_plainly(out, replay, edges, group);
    else if (work->gather(out, rows, edges, group->count, group->degree) >>
             (rows->radix - degree_bits - 1))
        work->outgrown = true;
    return TC_OK;
}

static tc_status find_layer(tc_replay *replay)
{
    const tc_state_graph *graph = replay->graph;
    const tc_node_numbers *rows = &replay->rows;
    replay->layer = (replay->layer ? replay->layer : graph->layer_count) - 1;
    layer_in_hand work = {replay, &graph->layers[replay->layer],
                          tc_hashed_gather_for(replay->budget->run->machine.simd, rows->lanes),
                          false};
    const uint64_t load = 4 + work.layer->edge_count * (2 + rows->lanes) / 4;
    TC_TRY(tc_budget_share(replay->budget, work.layer->group_count, load, gather_group, &work));
    if (graph->layer_count == 1)
        memcpy(rows->words, rows->words + graph->nodes * rows->stride,
               graph->nodes * rows->stride * sizeof(uint64_t));
    if (work.outgrown)
        TC_TRY(widen(replay));
    return tc_budget_tick(replay->budget, load, (double)replay->done / (double)replay->total);
}

static void total_exact(const tc_replay *replay, mpz_t total, const uint64_t *number)
{
    const tc_node_numbers *rows = &replay->rows;
    uint64_t *digits = rows->words + (row_count(replay->graph) - 1) * rows->stride, carry = 0;
    for (size_t i = 0; i < rows->lanes; i++, carry >>= rows->radix) {
        carry += number[i];
        digits[i] = carry & (((uint64_t)1 << rows->radix) - 1);
    }
    mpz_t value;
    mpz_init(value);
    mpz_import(value, rows->lanes, -1, sizeof *digits, 0, 64 - rows->radix, digits);
    mpz_add(total, total, value);
    mpz_clear(value);
}

tc_status tc_replay_to(tc_replay *replay, uint64_t length, mpz_ptr total)
{
    const tc_state_graph *graph = replay->graph;
    for (; replay->done < length; replay->done++)
        for (size_t i = 0; i < graph->slice; i++)
            TC_TRY(tc_budget_stop(replay->budget, find_layer(replay), replay->done * graph->slice,
                                  replay->total * graph->slice));
    const uint64_t *number = replay->rows.words + graph->start * replay->rows.stride;
    if (replay->numbers.kind == TC_NUMBER_EXACT)
        total_exact(replay, total, number);
    else
        tc_numbers_total(&replay->numbers, total, number);
    return TC_OK;
}
