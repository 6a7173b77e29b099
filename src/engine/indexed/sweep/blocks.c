/* Sizes a sweep, and plans its passes: how many steps each takes, its blocks, and their links. */
#include "arith/lanes.h"
#include "engine/indexed/sweep/sweep.h"

/* A vector of so many bytes is worth cutting up for threads. Where they can be, blocks are cut to a
 * part of their limit, to fit a nearer cache. */
enum { SHARED_BYTES = 1 << 15, BLOCKS_FOR_A_THREAD = 4, PARTS_OF_A_BLOCK = 4, LONGEST_PASS = 32 };

/* The threads' blocks together stay small beside the vector. */
static double block_bytes(double vector_bytes, unsigned threads)
{
    return fmin(fmax(1 << 18, vector_bytes / 16 / threads), (double)tc_threshold(TC_BLOCK_BYTES));
}

/* Past this many bytes the links are forgotten. They may have more of ample memory, unless there is
 * a counter: then no two slices have the same. */
static double link_allowance(const tc_index *index, double memory)
{
    const double least = fmin(3e6 + 0.15 * tc_index_most_held(index), 1e8);
    return index->cover->item_count > index->cover->stops ? least
                                                          : fmax(least, fmin(memory / 32, 4e7));
}

static bool is_paged(const tc_index *index)
{
    return index->peak >= tc_threshold(TC_PAGED_STATES);
}

/* While a step is made, the pages written run ahead of those given back. Its own links follow the
 * work that it took to plan. */
double tc_sweep_bytes(const tc_index *index, double number_bytes, unsigned threads)
{
    const double peak = tc_index_most_held(index), vector = peak * number_bytes;
    const double step_links = 200 * (double)index->store.work / (double)(index->step_count + 1);
    return (is_paged(index) ? 1.25 * vector : 2 * (double)index->peak * number_bytes) +
           fmin(1.5 * link_allowance(index, 0), 2e5 + 100 * peak) + step_links +
           threads * (sizeof(tc_leaf_scratch) +
                      2.5 * fmin(vector / threads, block_bytes(vector, threads)));
}

void tc_sweep_init(tc_sweep *sweep, tc_index *index, const tc_number_format *format,
                   mpz_srcptr modulus)
{
    const tc_budget *planning = index->store.budget;
    *sweep = (tc_sweep){
        .index = index,
        .budget = {.run = planning->run, .used = planning->used, .meter = planning->meter},
        .kernel = TC_KERNEL(planning->run->machine.simd, &tc_indexed_kernel),
        .leaf_size = tc_least(TC_MOST_LEAF, tc_threshold(TC_LEAF_STATES)),
        .modulus = format->kind == TC_LIMBS ? modulus : NULL,
        .least_limbs = format->limbs,
        .keep = {TC_END, TC_END},
        .vector = {&sweep->pool, *format},
        .spare = {&sweep->pool}};
    sweep->budget.meter.expected = tc_index_states(index) / fmax(1, index->processes);
    const size_t word = tc_word_bytes(format->kind);
    sweep->links = (tc_links){&index->store,
                              {.run = planning->run, .parent = &sweep->budget},
                              sweep->kernel->vector_bytes / word,
                              sweep->kernel->window_bytes / word};
    tc_pool_init(&sweep->pool, &sweep->budget, format->kind, index->peak, is_paged(index));
}

/* The most states that a block may have between two steps. */
static uint64_t block_limit(const tc_sweep *sweep)
{
    const uint64_t size = sweep->vector.size;
    const unsigned threads = sweep->budget.run->machine.threads;
    const double bytes = (double)tc_format_bytes(&sweep->vector.format),
                 most = block_bytes(tc_index_most_held(sweep->index) * bytes, threads) / bytes + 1;
    const bool shared = threads > 1 && (double)size * bytes >= SHARED_BYTES;
    return tc_least((uint64_t)most, shared ? size / threads / BLOCKS_FOR_A_THREAD : UINT64_MAX);
}

/* Adds a step that makes a whole set, from some sets that lie one after another. */
static tc_status add_step(tc_sweep *sweep, uint32_t target, uint64_t rank, const uint32_t *sources,
                          size_t source_count, uint32_t first_effect, uint32_t effect_end)
{
    const tc_index *index = sweep->index;
    const bool backward = sweep->links.backward, total = sweep->vector.format.total;
    tc_pass *pass = &sweep->pass;
    TC_TRY_RESERVE(&sweep->budget, pass->steps, pass->step_count + 1);
    TC_TRY_RESERVE(&sweep->budget, pass->inflows,
                   pass->inflow_count + source_count * (effect_end - first_effect));
    const size_t first = pass->inflow_count;
    double growth = 0;
    size_t fan = 0;
    for (uint32_t number = first_effect; number < effect_end; number++) {
        const tc_effect *effect = &index->effects[number];
        tc_inflow in = {.effect = number};
        for (size_t i = 0; i < source_count; i++, in.rank += in.size) {
            in.size = tc_diagram_size(&index->store, sources[i]);
            TC_TRY(tc_links_find(&in.link, &sweep->links, effect->action,
                                 backward ? target : sources[i], backward ? sources[i] : target));
            const uint32_t own = tc_link_fan(&sweep->links, in.link);
            fan += own;
            growth +=
                own * fabs((double)effect->weight) * (1 + total * fabs((double)effect->score));
            if (own)
                pass->inflows[pass->inflow_count++] = in;
        }
    }
    pass->steps[pass->step_count++] =
        (tc_block_step){rank, target, first, pass->inflow_count - first};
    pass->fan = tc_greatest(pass->fan, fan);
    pass->growth = fmax(pass->growth, source_count > 1 ? 1 : growth); /* they share no state */
    pass->states += (double)tc_diagram_size(&index->store, target);
    return TC_OK;
}

/* Makes blocks of the prefix whose steps were added last. It cuts that up while it has over `limit`
 * states, but by at most `depth` more symbols. A live state leads to another and comes from
 * another, so after the first step all boundaries have the same prefixes. */
static tc_status find_blocks(tc_sweep *sweep, uint32_t depth, uint64_t limit)
{
    const tc_diagrams *store = &sweep->index->store;
    tc_pass *pass = &sweep->pass;
    const size_t first = pass->step_count - pass->length;
    const tc_node node = store->nodes[pass->steps[first].node];
    if (node.size && (node.size <= tc_greatest(limit, tc_least(TC_SMALL_LEAF, sweep->leaf_size)) ||
                      depth == 0)) {
        TC_TRY_RESERVE(&sweep->budget, pass->blocks, pass->block_count + 1);
        pass->blocks[pass->block_count++] =
            (tc_block){pass->inflows[pass->steps[first].first_inflow].rank, first};
        for (size_t i = first; i + 1 < first + pass->length; i++)
            pass->largest_block =
                tc_greatest(pass->largest_block, tc_diagram_size(store, pass->steps[i].node));
        return TC_OK;
    }
    for (uint32_t e = node.first; e < node.first + node.count; e++) {
        TC_TRY_RESERVE(&sweep->budget, pass->steps, pass->step_count + pass->length);
        TC_TRY_RESERVE(&sweep->budget, pass->inflows,
                       pass->inflow_count + pass->length * pass->fan);
        for (size_t i = first; i < first + pass->length; i++) {
            const tc_block_step step = pass->steps[i];
            uint64_t within = 0;
            const uint32_t child =
                tc_diagram_follow(store, step.node, store->edges[e].symbol, &within);
            const size_t count =
                tc_links_follow(pass->inflows + pass->inflow_count, &sweep->links,
                                pass->inflows + step.first_inflow, step.inflow_count, within,
                                tc_diagram_size(store, child));
            pass->steps[pass->step_count++] =
                (tc_block_step){step.rank + within, child, pass->inflow_count, count};
            pass->inflow_count += count;
        }
        TC_TRY(find_blocks(sweep, depth - 1, limit));
    }
    return TC_OK;
}

/* Whether no block at some depth has over `limit` states. */
static bool blocks_fit(const tc_diagrams *store, uint32_t number, uint32_t depth, uint64_t limit)
{
    const tc_node node = store->nodes[number];
    bool fit = node.size <= limit || depth > 0;
    for (uint32_t i = 0; fit && node.size > limit && i < node.count; i++)
        fit = blocks_fit(store, store->edges[node.first + i].child, depth - 1, limit);
    return fit;
}

/* Whether memory is too short for more links, whose arrays may double and then gain gathers. */
static bool is_cramped(const tc_sweep *sweep)
{
    return sweep->budget.used + 4 * sweep->links.bytes > sweep->budget.run->machine.memory;
}

tc_status tc_sweep_pass(tc_sweep *sweep, size_t goal)
{
    const tc_diagrams *store = &sweep->index->store;
    const bool backward = goal < sweep->boundary;
    tc_links *links = &sweep->links;
    const double allowed = link_allowance(sweep->index, (double)sweep->budget.run->machine.memory);
    if (backward != links->backward || (double)links->bytes > allowed || is_cramped(sweep)) {
        tc_budget_clear(&links->budget);
        *links = (tc_links){store, links->budget, links->lanes, links->window, backward};
    }
    const uint64_t limit = block_limit(sweep);
    tc_pass *pass = &sweep->pass;
    *pass = (tc_pass){pass->blocks, pass->steps, pass->inflows};
    uint32_t held = tc_sweep_held(sweep, sweep->boundary), depth = UINT32_MAX;
    while (sweep->boundary != goal && pass->step_count < LONGEST_PASS) {
        /* A further step may change no symbol of a block, and the blocks must still be small. */
        const tc_indexed_step *step = &sweep->index->steps[sweep->boundary - backward];
        const uint32_t shallower = pass->step_count && step->top < depth ? step->top : depth;
        bool fit = !pass->step_count || !is_cramped(sweep);
        for (size_t i = shallower < depth ? 0 : pass->step_count - 1; fit && i < pass->step_count;
             i++)
            fit = blocks_fit(store, pass->steps[i].node, shallower, limit);
        if (!fit)
            break;
        depth = shallower;
        sweep->boundary = backward ? sweep->boundary - 1 : sweep->boundary + 1;
        const uint32_t source = held;
        held = tc_sweep_held(sweep, sweep->boundary);
        TC_TRY(store->status);
        TC_TRY(add_step(sweep, held, 0, &source, 1, step->first_effect, step[1].first_effect));
    }
    pass->length = pass->step_count;
    pass->size = tc_diagram_size(store, held);
    TC_TRY(find_blocks(sweep, depth, limit / PARTS_OF_A_BLOCK));
    return tc_sweep_run_blocks(sweep, pass->states);
}

tc_status tc_sweep_regroup(tc_sweep *sweep, const uint32_t *from, size_t from_count,
                           const uint32_t *to, size_t to_count)
{
    tc_pass *pass = &sweep->pass;
    *pass = (tc_pass){pass->blocks, pass->steps, pass->inflows, .length = 1};
    for (size_t i = 0; i < to_count; i++) {
        TC_TRY(add_step(sweep, to[i], pass->size, from, from_count, 0, 1));
        TC_TRY(find_blocks(sweep, UINT32_MAX, block_limit(sweep) / PARTS_OF_A_BLOCK / to_count));
        pass->size += tc_diagram_size(&sweep->index->store, to[i]);
    }
    return tc_sweep_run_blocks(sweep, 0);
}
