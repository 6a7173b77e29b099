/* Makes a pass. A thread takes a block, and for each step walks the block's diagram with the links
 * that lead into each node, down to the leaves. */
#include <math.h>
#include <string.h>

#include "engine/indexed/sweep/sweep.h"

enum { BYTES_BETWEEN_TICKS = 1 << 28 };

typedef struct tc_sweep_worker {
    tc_leaf_room room;
    tc_leaf leaf;
    uint64_t (*write_leaf)(const tc_leaf *leaf);
    uint64_t length; /* as long as the longest top limb of the step in hand */
    tc_inflow *inflows;

    tc_page_pool pool;
    tc_vector blocks[2]; /* between the steps */
    uint64_t capacity;   /* of those */

    size_t most_limbs; /* of the blocks that it has finished, */
    unsigned top_bits; /* and their longest top limb */
} worker;

/* With a counter, no two slices have the same links. */
static bool links_repeat(const tc_index *index)
{
    return index->counters == 0;
}

/* Past this many bytes, the links are forgotten. Those that repeat may have more, if memory is
 * ample.
 */
static double link_allowance(const tc_index *index, double memory)
{
    const double least = fmin(3e6 + 0.15 * (double)index->most_held, 1e8);
    return links_repeat(index) ? fmax(least, fmin(memory / 32, 4e7)) : least;
}

static bool is_paged(const tc_index *index)
{
    return index->most_held >= tc_threshold(TC_PAGED_STATES);
}

/* The threads' blocks together stay small beside the vector. */
static uint64_t block_bytes_for(double vector_bytes, unsigned threads)
{
    const double share = fmax(1 << 18, vector_bytes / 16 / threads);
    return (uint64_t)fmin(share, (double)tc_threshold(TC_BLOCK_BYTES));
}

/* While a step is made, the pages written run ahead of those given back. */
double tc_sweep_bytes(const tc_index *index, double number_bytes, unsigned threads)
{
    const double peak = (double)index->most_held, vector = peak * number_bytes;
    return (is_paged(index) ? 1.25 : 2) * vector +
           fmin(1.5 * link_allowance(index, 0), 2e5 + 100 * peak) +
           threads * (sizeof(worker) +
                      2.5 * fmin(vector / threads, (double)block_bytes_for(vector, threads)));
}

/* Larger leaves cost less to reach and more to write out, so their size follows how often links are
 * replayed: for each slice, and for each limb. */
static uint64_t leaf_size_for(const tc_index *index, const tc_number_format *format)
{
    const double slices =
        links_repeat(index) ? (double)index->step_count / (double)(index->levels + 1) : 1;
    const double limbs = format->kind == TC_LIMBS ? 1 + (double)index->step_count / 200 : 1;
    const double most = fmin(TC_MOST_LEAF, (double)tc_threshold(TC_LEAF_STATES));
    return (uint64_t)fmin(most, fmax(64, sqrt((double)index->most_held * slices * limbs) / 6));
}

tc_status tc_sweep_init(tc_sweep *sweep, tc_index *index, const tc_number_format *format,
                        mpz_srcptr modulus)
{
    const tc_budget *planning = index->store.budget;
    const tc_machine *machine = &planning->run->machine;
    const tc_leaf_kernel *kernel = tc_indexed_kernel_for(machine->simd);
    const size_t word = tc_word_bytes(format->kind);
    *sweep =
        (tc_sweep){.index = index,
                   .budget = {.run = planning->run, .used = planning->used},
                   .kernel = kernel,
                   .vector.pool = &sweep->pool,
                   .spare.pool = &sweep->pool,
                   .pass = {index,
                            {&index->store, &sweep->budget, false, leaf_size_for(index, format),
                             kernel->vector_bytes / word, kernel->window_bytes / word}},
                   .least_limbs = format->limbs};
    mpz_init(sweep->modulus);
    if (modulus && format->kind == TC_LIMBS)
        mpz_mul_ui(sweep->modulus, modulus, format->guard);
    tc_pool_init(&sweep->pool, &sweep->budget, format->kind, index->most_held, is_paged(index));
    for (size_t i = 0; i <= index->step_count; i++)
        sweep->total += (double)tc_index_size(index, i) + 1;
    sweep->workers = tc_budget_alloc(&sweep->budget, machine->threads, sizeof(worker));
    return sweep->workers ? TC_OK : TC_LIMIT;
}

void tc_sweep_clear(tc_sweep *sweep)
{
    if (sweep->index)
        mpz_clear(sweep->modulus);
    tc_budget_clear(&sweep->budget);
}

tc_status tc_sweep_start(tc_sweep *sweep, const tc_number_format *format, bool backward)
{
    const tc_index *index = sweep->index;
    const size_t boundary = backward ? index->step_count : 0;
    tc_links_forget(&sweep->pass.links);
    sweep->pass.links.backward = backward;
    sweep->station = (tc_station){boundary, index->steps[boundary].division};
    return tc_vector_start(&sweep->vector, format,
                           tc_diagram_size(&index->store, tc_index_held(index, sweep->station)));
}

/* ---- One step on one block ---- */

static void write_leaf(worker *own, uint64_t rank, uint64_t size, tc_inflow *inflows, size_t count)
{
    own->leaf.rank = rank;
    own->leaf.size = size;
    own->leaf.inflows = inflows;
    own->leaf.count = count;
    own->length |= own->write_leaf(&own->leaf);
}

/* Where every inflow is whole, the diagram has no more to say: the ranks are cut only where some
 * page ends. */
static void write_runs(worker *own, uint64_t rank, uint64_t size, tc_inflow *inflows, size_t count)
{
    for (uint64_t part; size; rank += part, size -= part) {
        part = tc_within_page(own->leaf.written, rank, size < TC_MOST_LEAF ? size : TC_MOST_LEAF);
        for (size_t i = 0; i < count; i++)
            part = tc_within_page(own->leaf.read, inflows[i].rank, part);
        write_leaf(own, rank, part, inflows, count);
        for (size_t i = 0; i < count; i++)
            inflows[i].rank += part;
    }
}

static void descend(worker *own, uint32_t number, uint64_t rank, tc_inflow *inflows, size_t count)
{
    const tc_links *links = own->leaf.links;
    const tc_diagrams *store = links->store;
    const tc_node node = store->nodes[number];
    bool whole = true;
    for (size_t i = 0; i < count; i++)
        whole &= links->links[inflows[i].link].whole;
    if (whole) {
        write_runs(own, rank, node.size, inflows, count);
    } else if (node.size <= links->leaf_size) {
        write_leaf(own, rank, node.size, inflows, count);
    } else {
        uint64_t within = 0;
        for (const tc_edge *edge = store->edges + node.first, *end = edge + node.count; edge < end;
             edge++) {
            descend(own, edge->child, rank + within, inflows + count,
                    tc_links_follow(links, inflows, count, within));
            within += tc_diagram_size(store, edge->child);
        }
    }
}

static size_t list_inflows(tc_inflow *inflows, const tc_pass *pass, size_t block, size_t taken)
{
    if (taken == 0) {
        const tc_block *made = &pass->blocks[block];
        memcpy(inflows, pass->inflows + made->first_inflow, made->inflow_count * sizeof *inflows);
        return made->inflow_count;
    }
    const tc_indexed_step *step = tc_pass_step(pass, taken);
    const uint32_t *links = tc_pass_route(pass, block, taken) + 1;
    size_t count = 0;
    for (uint32_t effect = 0; effect < step[1].first_effect - step->first_effect; effect++)
        if (links[effect])
            inflows[count++] = (tc_inflow){0, links[effect], effect};
    return count;
}

/* Whether the top limbs might overflow in a step. With the growth below 2^b and the limbs at most
 * 2^(63 - b) in size, a sum stays that far below 2^63, and a carry is less. */
static bool needs_room(const tc_vector *vector, const tc_pass *pass)
{
    return vector->format.kind == TC_LIMBS && vector->format.limbs &&
           (int)vector->top_bits + ilogb(fmax(1, pass->growth)) + 1 > 63;
}

typedef struct round_of_blocks {
    tc_sweep *sweep;
    size_t first_block;
} round_of_blocks;

/* What a block has read may be gone at once, so a pass cannot be made again with longer numbers.
 * Instead each block takes a limb more when it needs one. */
static tc_status run_block(void *context, size_t share)
{
    const round_of_blocks *round = context;
    tc_sweep *sweep = round->sweep;
    const tc_pass *pass = &sweep->pass;
    const size_t number = round->first_block + share;
    const tc_block *block = &pass->blocks[number];
    worker *own = &sweep->workers[tc_budget_worker(&sweep->budget)];
    tc_vector *read = &sweep->vector;
    for (size_t taken = 0; taken < pass->length; taken++) {
        if (taken && needs_room(read, pass)) {
            tc_vector_drop_planes(read, tc_format_planes(&read->format));
            TC_TRY(tc_vector_widen(read, read->format.limbs + 1));
        }
        const bool last = taken + 1 == pass->length;
        const uint32_t node = tc_pass_route(pass, number, taken)[0];
        const uint64_t size = tc_diagram_size(&pass->index->store, node),
                       rank = last ? block->rank : 0;
        const size_t planes = tc_format_planes(&read->format);
        tc_vector *written = last ? &sweep->spare : &own->blocks[taken % 2];
        if (!last) {
            written->format = read->format;
            written->size = size;
            TC_TRY(tc_vector_allow_planes(written, planes));
        }
        TC_TRY(tc_vector_claim(written, rank, size, planes));

        own->leaf.effects = pass->index->effects + tc_pass_step(pass, taken)->first_effect;
        own->leaf.read = read;
        own->leaf.written = written;
        own->length = 1;
        descend(own, node, rank, own->inflows, list_inflows(own->inflows, pass, number, taken));
        for (size_t i = 0; taken == 0 && i < block->inflow_count; i++) {
            const tc_inflow *in = &pass->inflows[block->first_inflow + i];
            tc_vector_has_read(read, in->rank, pass->links.links[in->link].source_size);
        }

        const unsigned top_bits = 64 - (unsigned)__builtin_clzll(own->length);
        if (last) {
            own->top_bits = top_bits > own->top_bits ? top_bits : own->top_bits;
            if (read->format.limbs > own->most_limbs)
                own->most_limbs = read->format.limbs;
        } else {
            written->top_bits = top_bits;
            read = written;
        }
    }
    return TC_OK;
}

/* ---- The whole pass ---- */

static tc_status equip(worker *own, tc_sweep *sweep)
{
    const tc_pass *pass = &sweep->pass;
    const tc_number_format *format = &sweep->vector.format;
    const tc_tally tally = sweep->index->cover->tally;
    own->leaf = (tc_leaf){.links = &pass->links, .score_scale = 1, .room = &own->room};
    if (tc_tally_is_extreme(tally))
        own->leaf.score_scale = tc_tally_seeks_most(tally) ? TC_GUARD : -TC_GUARD;
    own->write_leaf = sweep->kernel->write_leaf[format->kind];
    own->most_limbs = own->top_bits = 0;
    if (!TC_BUDGET_RESERVE(&sweep->budget, own->inflows, pass->fan * (sweep->index->levels + 1)))
        return TC_LIMIT;
    const bool too_small =
        !own->pool.budget ||
        own->capacity<pass->largest_block, too_large = own->capacity> 2 * pass->largest_block &&
            own->capacity * tc_format_bytes(format) > 2 * pass->block_bytes;
    if (pass->length == 1 || (!too_small && !too_large))
        return TC_OK;
    tc_vector_drop_planes(&own->blocks[0], 0);
    tc_vector_drop_planes(&own->blocks[1], 0);
    tc_pool_clear(&own->pool);
    own->capacity = pass->largest_block + pass->largest_block / 4;
    tc_pool_init(&own->pool, &sweep->budget, format->kind, own->capacity, false);
    own->blocks[0].pool = own->blocks[1].pool = &own->pool;
    TC_TRY(tc_vector_reset(&own->blocks[0], format, 0));
    return tc_vector_reset(&own->blocks[1], format, 0);
}

static tc_status run_blocks(tc_sweep *sweep)
{
    const tc_pass *pass = &sweep->pass;
    double states = 0, held = 0;
    for (size_t taken = 1; taken <= pass->length; taken++) {
        const tc_station station = {tc_pass_boundary(pass, taken), pass->from.division};
        states += (double)tc_index_size(sweep->index, station.boundary) + 1;
        held += (double)tc_diagram_size(&sweep->index->store, tc_index_held(sweep->index, station));
    }
    const double block_bytes = (64 * (double)pass->length + held / (double)pass->block_count) *
                               (double)tc_format_bytes(&sweep->vector.format);
    const size_t most =
        sweep->budget.run->machine.threads * (size_t)fmax(1, BYTES_BETWEEN_TICKS / block_bytes);
    round_of_blocks round = {sweep, 0};
    for (size_t count; round.first_block < pass->block_count; round.first_block += count) {
        const size_t left = pass->block_count - round.first_block;
        count = left < most ? left : most;
        const uint64_t work = (uint64_t)(block_bytes * (double)count / 32);
        TC_TRY(tc_budget_share(&sweep->budget, count, work, run_block, &round));
        sweep->done += states * (double)count / (double)pass->block_count;
        TC_TRY(tc_budget_tick(&sweep->budget, work, fmin(1, sweep->done / sweep->total)));
    }
    return TC_OK;
}

void tc_sweep_take_spare(tc_sweep *sweep)
{
    const tc_vector old = sweep->vector;
    sweep->vector = sweep->spare;
    sweep->spare = old;
    tc_vector_drop_planes(&sweep->spare, 0);
}

/* Makes the numbers all as long as the longest. */
static tc_status match_blocks(tc_sweep *sweep)
{
    tc_vector *vector = &sweep->vector;
    size_t limbs = vector->format.limbs;
    vector->top_bits = 0;
    for (const worker *own = sweep->workers;
         own < sweep->workers + sweep->budget.run->machine.threads; own++) {
        limbs = own->most_limbs > limbs ? own->most_limbs : limbs;
        vector->top_bits = own->top_bits > vector->top_bits ? own->top_bits : vector->top_bits;
    }
    return limbs > vector->format.limbs ? tc_vector_widen(vector, limbs) : TC_OK;
}

tc_status tc_sweep_pass(tc_sweep *sweep, size_t limit)
{
    tc_pass *pass = &sweep->pass;
    tc_vector *vector = &sweep->vector;
    if (tc_links_bytes(&pass->links) >
        link_allowance(sweep->index, (double)sweep->budget.run->machine.memory))
        tc_links_forget(&pass->links);
    pass->block_bytes =
        block_bytes_for((double)sweep->index->most_held * (double)tc_format_bytes(&vector->format),
                        sweep->budget.run->machine.threads);
    TC_TRY(tc_pass_plan(pass, sweep->station, limit, &vector->format));
    if (mpz_sgn(sweep->modulus) &&
        (vector->format.limbs > sweep->least_limbs || needs_room(vector, pass)))
        TC_TRY(tc_vector_reduce(vector, sweep->modulus, sweep->least_limbs));
    if (needs_room(vector, pass))
        TC_TRY(tc_vector_widen(vector, vector->format.limbs + 1));
    for (const tc_inflow *in = pass->inflows; in < pass->inflows + pass->inflow_count; in++)
        tc_vector_will_read(vector, in->rank, pass->links.links[in->link].source_size);

    sweep->station.boundary = tc_pass_boundary(pass, pass->length);
    const uint32_t held = tc_index_held(sweep->index, sweep->station);
    TC_TRY(tc_vector_reset(&sweep->spare, &vector->format,
                           tc_diagram_size(&sweep->index->store, held)));
    const size_t most_limbs =
        vector->format.limbs + (vector->format.kind == TC_LIMBS ? pass->length - 1 : 0);
    TC_TRY(
        tc_vector_allow_planes(&sweep->spare, tc_format_plane(&vector->format, most_limbs, false)));
    for (unsigned i = 0; i < sweep->budget.run->machine.threads; i++)
        TC_TRY(equip(&sweep->workers[i], sweep));
    TC_TRY(run_blocks(sweep));
    tc_sweep_take_spare(sweep);
    return match_blocks(sweep);
}
