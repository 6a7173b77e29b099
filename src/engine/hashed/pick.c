/* Keeps every state of a sweep with its number of completions. The tiling of a given rank is then
 * one walk from the start, and a uniform rank gives a uniform tiling. */
#include "engine/hashed/hashed.h"

/* What malloc adds to the limbs of an integer. */
enum { HEAP_OVERHEAD = 32 };

typedef struct picker {
    tc_budget budget;
    tc_cover cover;
    tc_trellis graph;
    tc_integers counts; /* by node */
} picker;

static void clear(picker *work)
{
    tc_integers_clear(&work->counts);
    tc_budget_clear(&work->budget);
}

static mpz_srcptr weight_of(const picker *work, const tc_trellis_edge *edge)
{
    return work->cover.weights + work->cover.placements[edge->placement].weight;
}

static tc_status count_completions(picker *work)
{
    tc_trellis *graph = &work->graph;
    tc_budget *budget = &work->budget;
    const uint32_t stops = (uint32_t)work->cover.stops;
    TC_TRY(tc_trellis_init(graph, &work->cover, budget));
    for (uint32_t stop = 0; stop < stops; stop++) {
        TC_TRY(tc_budget_tick(budget, 1, 0.5 * stop / stops));
        TC_TRY(tc_budget_stop(budget, tc_trellis_pass_stop(graph, stop, stops), stop, stops));
        tc_trellis_forget_keys(graph, stop);
    }
    TC_TRY(tc_trellis_sort(graph));
    TC_TRY(tc_budget_charge(budget, (double)graph->node_count * sizeof(mpz_t)));
    TC_TRY(tc_integers_init(&work->counts, (size_t)graph->node_count + 1, budget->run->error));
    mpz_ptr counts = work->counts.values;
    for (size_t i = 0; i < graph->layers[stops].table.count; i++) {
        const uint64_t *entry = tc_trellis_entry(graph, stops, i);
        mpz_set_ui(counts + entry[graph->keys.words], tc_keys_accept(&graph->keys, entry));
    }
    for (size_t i = 0; i < graph->node_count; i++) {
        const tc_trellis_node *node = &graph->nodes[graph->order[i]];
        mpz_ptr count = counts + graph->order[i];
        for (uint32_t e = node->first_edge; e < node->first_edge + node->degree; e++)
            mpz_addmul(count, counts + graph->edges[e].child, weight_of(work, &graph->edges[e]));
        TC_TRY(tc_budget_charge(budget,
                                (double)(HEAP_OVERHEAD + mpz_size(count) * sizeof(mp_limb_t))));
        TC_TRY(tc_budget_tick(budget, 16 * (node->degree + 1),
                              0.5 + 0.5 * (double)i / graph->node_count));
    }
    return TC_OK;
}

/* Uses up a rank below the number of tilings, and returns how many placements it laid. */
static size_t walk(uint32_t *laid, const picker *work, mpz_t rank)
{
    const tc_trellis *graph = &work->graph;
    size_t count = 0;
    for (const tc_trellis_node *node = &graph->nodes[TC_ROOT]; node->degree;) {
        const tc_trellis_edge *edge = &graph->edges[node->first_edge];
        while (!tc_rank_enters(rank, work->counts.values + edge->child, weight_of(work, edge)))
            edge++;
        laid[count++] = edge->placement;
        node = &graph->nodes[edge->child];
    }
    return count;
}

tc_status tc_hashed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                           tc_placements_fn receive, void *context)
{
    TC_SCOPED(clear) picker work = {.budget.run = run};
    const tc_lowering how = {ranks->listed ? TC_SWEEP_LISTING : TC_SWEEP_BEST,
                             .whole_pieces = true};
    TC_TRY(tc_cover_lower(&work.cover, task, how, &work.budget));
    TC_TRY_ARRAY(&work.budget, tc_placement, tiling, tc_board_volume(&task->board));
    TC_TRY_ARRAY(&work.budget, uint32_t, laid, work.cover.stops);
    TC_TRY(count_completions(&work));
    TC_INTEGER(rank);
    for (uint64_t i = 0; i < ranks->count; i++) {
        TC_TRY(ranks->next(ranks->context, rank, work.counts.values + TC_ROOT));
        const size_t count = walk(laid, &work, rank);
        TC_TRY(receive(context, tiling,
                       tc_cover_pieces(tiling, &work.cover, &task->board, laid, count)));
        TC_TRY(tc_budget_tick(&work.budget, 16 * work.cover.stops, 1));
    }
    return TC_OK;
}
