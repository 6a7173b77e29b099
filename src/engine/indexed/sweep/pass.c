/* Makes a pass. A thread takes a block, and for each step walks the block's diagram with the links
 * that lead into each node, down to the leaves. */
#include "engine/indexed/sweep/sweep.h"

typedef struct tc_sweep_worker {
    tc_leaf_scratch scratch;
    tc_sweep *sweep;
    tc_leaf leaf;
    uint64_t length; /* as long as the longest top limb of the step in hand */
    tc_inflow *inflows;
    tc_gather_draft *drafts;

    tc_budget budget; /* of the pool */
    tc_page_pool pool;
    tc_vector blocks[2]; /* between the steps */
    uint64_t capacity;   /* of those */

    size_t most_limbs;    /* of the blocks that it has finished, */
    uint64_t most_length; /* and their longest top limb */
} worker;

void tc_sweep_clear(tc_sweep *sweep)
{
    for (unsigned i = 0; sweep->workers && i < sweep->budget.run->machine.threads; i++)
        tc_budget_clear(&sweep->workers[i].budget);
    tc_budget_clear(&sweep->links.budget);
    tc_budget_clear(&sweep->budget);
}

/* ---- One step on one block ---- */

static void write_leaf(worker *own, uint64_t rank, uint64_t size, tc_inflow *inflows, size_t count)
{
    own->leaf.rank = rank;
    own->leaf.size = size;
    own->leaf.inflows = inflows;
    own->leaf.count = count;
    own->length |= own->sweep->kernel->write_leaf(&own->leaf);
}

/* Where every inflow is whole, the diagram has no more to say: the ranks are cut only where some
 * page ends. */
static void write_runs(worker *own, uint64_t rank, uint64_t size, tc_inflow *inflows, size_t count)
{
    for (uint64_t part; size; rank += part, size -= part) {
        part = tc_within_page(own->leaf.written, rank, tc_least(size, TC_MOST_LEAF));
        for (size_t i = 0; i < count; i++)
            part = tc_within_page(own->leaf.read, inflows[i].rank, part);
        for (size_t i = 0; i < count; i++)
            inflows[i].size = part;
        write_leaf(own, rank, part, inflows, count);
        for (size_t i = 0; i < count; i++)
            inflows[i].rank += part;
    }
}

/* Writing a link out costs about as much as its size, and saves a little at each later visit. So it
 * waits until the visits, each of which counts for all its planes, would have paid for that. */
static bool may_be_leaf(const worker *own, const tc_inflow *in, uint64_t size)
{
    tc_link *link = &own->sweep->links.links[in->link];
    if (link->gathers)
        return true;
    link->visits += (uint32_t)tc_format_planes(&own->leaf.read->format);
    return size <= (uint64_t)TC_SMALL_LEAF * link->visits && in->size <= TC_MOST_SOURCE;
}

static tc_status descend(worker *own, uint32_t number, uint64_t rank, tc_inflow *inflows,
                         size_t count)
{
    tc_links *links = &own->sweep->links;
    const tc_node node = links->store->nodes[number];
    const bool small = node.size <= own->sweep->leaf_size;
    bool whole = true, is_leaf = small;
    for (const tc_inflow *in = inflows; in < inflows + count; in++)
        if (in->link != TC_WHOLE) {
            whole = false;
            is_leaf &= small && may_be_leaf(own, in, node.size);
        }
    if (whole) {
        write_runs(own, rank, node.size, inflows, count);
    } else if (is_leaf) {
        for (const tc_inflow *in = inflows; in < inflows + count; in++)
            if (in->link != TC_WHOLE && !links->links[in->link].gathers)
                TC_TRY(tc_links_write_out(links, in->link, node.size, &own->drafts));
        write_leaf(own, rank, node.size, inflows, count);
    } else {
        for (uint64_t e = node.first, within = 0; e < node.first + node.count; e++) {
            const uint32_t child = links->store->edges[e].child;
            const uint64_t size = tc_diagram_size(links->store, child);
            const size_t below =
                tc_links_follow(inflows + count, links, inflows, count, within, size);
            TC_TRY(descend(own, child, rank + within, inflows + count, below));
            within += size;
        }
    }
    return TC_OK;
}

/* Whether the top limbs might overflow in a step. With the growth below 2^b and the limbs at most
 * 2^(63 - b) in size, a sum stays that far below 2^63, and a carry is less. */
static bool needs_room(const tc_vector *vector, const tc_pass *pass)
{
    return vector->format.kind == TC_LIMBS && vector->format.limbs &&
           (int)vector->top_bits + ilogb(fmax(1, pass->growth)) + 1 > 63;
}

/* What a block has read may be gone at once, so a pass cannot be made again with longer numbers.
 * Instead each block takes a limb more when it needs one. */
static tc_status run_block(void *context, size_t number)
{
    tc_sweep *sweep = context;
    const tc_pass *pass = &sweep->pass;
    worker *own = &sweep->workers[tc_budget_worker(&sweep->budget)];
    tc_vector *read = &sweep->vector;
    for (size_t taken = 0; taken < pass->length; taken++) {
        const tc_block_step *step = &pass->steps[pass->blocks[number].first_step + taken];
        const bool last = taken + 1 == pass->length;
        const uint64_t size = tc_diagram_size(&sweep->index->store, step->node),
                       rank = last ? step->rank : 0;
        tc_vector *written = last ? &sweep->spare : &own->blocks[taken % 2];
        if (taken && needs_room(read, pass))
            TC_TRY(tc_vector_widen(read, read->format.limbs + 1));
        if (!last)
            TC_TRY(tc_vector_reset(written, &read->format, size));
        TC_TRY(tc_vector_claim(written, rank, size, tc_format_planes(&read->format)));

        /* After the first step, the block is all that there is to read. */
        const tc_inflow *inflows = pass->inflows + step->first_inflow;
        memcpy(own->inflows, inflows, step->inflow_count * sizeof *inflows);
        for (size_t i = 0; taken && i < step->inflow_count; i++)
            own->inflows[i].rank = 0;
        own->leaf.read = read;
        own->leaf.written = written;
        own->leaf.end = rank + size < written->size ? rank + size : UINT64_MAX;
        own->length = 1;
        TC_TRY(descend(own, step->node, rank, own->inflows, step->inflow_count));
        for (size_t i = 0; !taken && i < step->inflow_count; i++)
            tc_vector_has_read(read, inflows[i].rank, inflows[i].size);
        if (!last) {
            written->top_bits = tc_bit_length(own->length);
            read = written;
        }
    }
    own->most_length |= own->length;
    own->most_limbs = tc_greatest(own->most_limbs, read->format.limbs);
    return TC_OK;
}

/* ---- The whole pass ---- */

static tc_status equip(worker *own, tc_sweep *sweep)
{
    const tc_pass *pass = &sweep->pass;
    const tc_number_format *format = &sweep->vector.format;
    const int64_t scale = tc_tally_seeks_most(sweep->index->cover->tally) ? TC_GUARD : -TC_GUARD;
    own->sweep = sweep;
    own->leaf = (tc_leaf){sweep->links.links, sweep->index->effects, scale, &own->scratch};
    own->most_limbs = own->most_length = 0;
    /* Blocks shrink as their numbers grow, and room for the old ones must not grow with those. */
    const bool is_wasteful = pass->length > 1 && own->capacity > 2 * pass->largest_block &&
                             own->capacity * tc_format_bytes(format) > 1 << 20;
    if (own->capacity < pass->largest_block || is_wasteful) {
        tc_budget_clear(&own->budget);
        own->budget = (tc_budget){.run = sweep->budget.run, .parent = &sweep->budget};
        own->capacity = pass->largest_block + pass->largest_block / 4;
        tc_pool_init(&own->pool, &own->budget, format->kind, own->capacity, false);
        own->blocks[0] = own->blocks[1] = (tc_vector){&own->pool};
    }
    const size_t inflows = pass->fan * (sweep->index->levels + 1);
    return tc_budget_reserve(&sweep->budget, &own->inflows, inflows, sizeof *own->inflows);
}

void tc_sweep_take_spare(tc_sweep *sweep)
{
    const tc_vector old = sweep->vector;
    sweep->vector = sweep->spare;
    sweep->spare = old;
    tc_vector_drop_planes(&sweep->spare, 0);
}

static int compare_sources(const void *left, const void *right)
{
    const tc_block *a = left, *b = right;
    return TC_COMPARE(a->source, b->source);
}

tc_status tc_sweep_run_blocks(tc_sweep *sweep, double progress)
{
    const tc_pass *pass = &sweep->pass;
    const unsigned threads = sweep->budget.run->machine.threads;
    tc_vector *vector = &sweep->vector;
    const tc_number_format *format = &vector->format;
    TC_TRY_RESERVE(&sweep->budget, sweep->workers, threads);
    /* No sum may overflow, so the guess on which the radix rests is checked here. */
    if (format->kind == TC_LIMBS && format->limbs &&
        pass->growth > ldexp(1, 61 - (int)format->radix))
        return tc_fail(sweep->budget.run->error, TC_UNSUPPORTED,
                       "too many of its states merge for an array");
    if (sweep->modulus && (format->limbs > sweep->least_limbs || needs_room(vector, pass)))
        TC_TRY(tc_vector_reduce(vector, sweep->modulus, sweep->least_limbs));
    TC_TRY(tc_vector_widen(vector, format->limbs + needs_room(vector, pass)));

    /* In the order of their sources, blocks find those still in the cache, and free them soonest.
     */
    if (pass->block_count)
        qsort(pass->blocks, pass->block_count, sizeof *pass->blocks, compare_sources);
    for (size_t i = 0; i < pass->block_count; i++) {
        const tc_block_step *step = &pass->steps[pass->blocks[i].first_step];
        for (size_t k = step->first_inflow; k < step->first_inflow + step->inflow_count; k++)
            tc_vector_will_read(vector, pass->inflows[k].rank, pass->inflows[k].size);
    }
    const size_t most_limbs = format->limbs + (format->kind == TC_LIMBS ? pass->length - 1 : 0);
    TC_TRY(tc_vector_reset(&sweep->spare, format, pass->size));
    TC_TRY(tc_vector_allow_planes(&sweep->spare, tc_format_plane(format, most_limbs, false)));
    for (unsigned i = 0; i < threads; i++)
        TC_TRY(equip(&sweep->workers[i], sweep));
    const double work =
        (pass->states + 64 * (double)pass->step_count) * (double)tc_format_bytes(format);
    TC_TRY(tc_budget_share_ticking(&sweep->budget, pass->block_count, (uint64_t)(work / 32),
                                   progress, run_block, sweep));
    tc_sweep_take_spare(sweep);

    /* The numbers are made all as long as the longest. */
    uint64_t length = 1, limbs = 0;
    for (unsigned i = 0; i < threads; i++) {
        length |= sweep->workers[i].most_length;
        limbs = tc_greatest(limbs, sweep->workers[i].most_limbs);
    }
    vector->top_bits = tc_bit_length(length);
    return tc_vector_widen(vector, limbs);
}
