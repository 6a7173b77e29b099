/* The tiling of a given rank is one walk from the start, if each state's number of completions is
 * known. A backward sweep gives those. Only every stride-th array of it is kept, and the ones
 * between are made again as a whole batch of walks comes by. */
#include "cover/guess.h"
#include "engine/indexed/indexed.h"

/* With fewer states, a table of all of them is quicker, and gives the same tilings. */
enum { FEWEST_STATES = 20000, BATCH_WORDS = 1 << 24 };

#define PLANNING_WORK UINT64_C(400000000)

typedef struct picker {
    const tc_task *task;
    tc_budget budget;
    tc_cover cover;
    tc_index index;
    tc_sweep sweep;
    tc_vector *kept; /* by boundary */
    size_t stride, batch;
    tc_integers ranks;
    uint64_t *states; /* each walk's symbols, and room for one more */
    uint32_t *laid;   /* each walk's placement at each step */
    tc_placement *pieces;
} picker;

static tc_status plan(picker *work, tc_sweep_order order, size_t walks, uint64_t most_work)
{
    tc_budget *budget = &work->budget;
    TC_TRY(tc_cover_lower(&work->cover, work->task, (tc_lowering){order, .whole_pieces = true},
                          budget));
    TC_TRY(tc_index_plan(&work->index, &work->cover, most_work, budget));
    if (!tc_index_suits_limbs(&work->index))
        return tc_fail(budget->run->error, TC_UNSUPPORTED,
                       "its weights are too large for an array");
    if (work->index.steps[0].live == TC_EMPTY)
        return tc_fail(budget->run->error, TC_INVALID, "%s has no tilings",
                       tc_task_name(work->task).text);
    const size_t steps = work->index.step_count;
    work->batch = tc_least(walks, 1 + BATCH_WORDS / (steps + work->index.levels + 1));
    work->stride = 1 + (size_t)sqrt((double)steps);
    TC_TRY_RESERVE(budget, work->states, (work->batch + 1) * work->index.levels);
    TC_TRY_RESERVE(budget, work->laid, work->batch * steps);
    TC_TRY_RESERVE(budget, work->kept, steps + 1);
    TC_TRY_RESERVE(budget, work->pieces, tc_board_volume(&work->task->board));
    return tc_integers_init(&work->ranks, work->batch, budget->run->error);
}

static void clear(picker *work)
{
    tc_integers_clear(&work->ranks);
    tc_sweep_clear(&work->sweep);
    tc_budget_clear(&work->budget);
}

static tc_status copy_vector(tc_vector *copy, const tc_vector *vector)
{
    const size_t planes = tc_format_planes(&vector->format);
    copy->pool = vector->pool;
    copy->top_bits = vector->top_bits;
    TC_TRY(tc_vector_reset(copy, &vector->format, vector->size));
    TC_TRY(tc_vector_claim(copy, 0, vector->size, planes));
    for (size_t page = 0; page < planes * vector->page_count; page++)
        if (copy->pages[page])
            memcpy(copy->pages[page], vector->pages[page], vector->pool->page_bytes);
    return TC_OK;
}

/* Sweeps back to a boundary, keeping the arrays at the multiples of `stride`. */
static tc_status sweep_back(picker *work, size_t goal, size_t stride)
{
    for (tc_sweep *sweep = &work->sweep; sweep->boundary > goal;) {
        TC_TRY(tc_sweep_pass(sweep, (sweep->boundary - 1) / stride * stride));
        if (sweep->boundary % stride == 0)
            TC_TRY(copy_vector(&work->kept[sweep->boundary], &sweep->vector));
    }
    return TC_OK;
}

static tc_status count_all(mpz_t total, picker *work)
{
    const tc_run *run = work->budget.run;
    const double bytes = 16.0 * (double)work->stride * (double)work->index.peak;
    if (bytes > (double)run->machine.memory)
        return tc_fail(run->error, TC_LIMIT,
                       "drawing a tiling of %s needs at least %s and the limit is %s",
                       tc_task_name(work->task).text, tc_show_bytes(bytes).text,
                       tc_show_bytes((double)run->machine.memory).text);
    const tc_number_format format = tc_format_for(&work->index, NULL);
    tc_index_weigh(&work->index, 0);
    tc_sweep_init(&work->sweep, &work->index, &format, NULL);
    work->sweep.boundary = work->index.step_count;
    work->sweep.budget.meter.expected *= 2;
    TC_TRY(tc_vector_start(&work->sweep.vector, &format,
                           tc_index_size(&work->index, work->index.step_count)));
    TC_TRY(copy_vector(&work->kept[work->index.step_count], &work->sweep.vector));
    TC_TRY(sweep_back(work, 0, work->stride));
    return tc_sum_add_state(&(tc_sum){total}, work->kept, 0);
}

/* Takes a walk through one step: by its rank or, if that is NULL, by the first move that lives. */
static tc_status take_step(picker *work, size_t walk, size_t step, mpz_ptr rank)
{
    const tc_index *index = &work->index;
    uint64_t *state = work->states + walk * index->levels,
             *trial = work->states + work->batch * index->levels;
    for (uint32_t m = index->steps[step].first_move; m < index->steps[step + 1].first_move; m++) {
        const uint32_t placement = index->moves[m].placement;
        uint64_t place;
        if (!tc_index_try(index, step, m, state, trial, &place))
            continue;
        if (rank && placement != TC_NO_PLACEMENT) {
            TC_INTEGER(completions);
            TC_TRY(tc_sum_add_state(&(tc_sum){completions}, &work->kept[step + 1], place));
            if (!tc_rank_enters(rank, completions,
                                work->cover.weights + work->cover.placements[placement].weight))
                continue;
        }
        work->laid[walk * index->step_count + step] = placement;
        memcpy(state, trial, index->levels * sizeof *state);
        return tc_budget_tick(&work->budget, 16 * index->levels, -1);
    }
    return tc_fail(work->budget.run->error, TC_MISMATCH,
                   "a walk through the live states came to a dead end");
}

static tc_status deliver(picker *work, size_t walk, tc_placements_fn receive, void *context)
{
    uint32_t *laid = work->laid + walk * work->index.step_count;
    size_t count = 0;
    for (size_t step = 0; step < work->index.step_count; step++)
        if (laid[step] != TC_NO_PLACEMENT)
            laid[count++] = laid[step];
    return receive(context, work->pieces,
                   tc_cover_pieces(work->pieces, &work->cover, &work->task->board, laid, count));
}

static tc_status walk_batch(picker *work, size_t walks, tc_placements_fn receive, void *context)
{
    const size_t steps = work->index.step_count;
    memset(work->states, 0, walks * work->index.levels * sizeof *work->states);
    for (size_t from = 0, to; from < steps; from = to) {
        to = tc_least(from + work->stride, steps);
        work->sweep.boundary = to;
        TC_TRY(copy_vector(&work->sweep.vector, &work->kept[to]));
        TC_TRY(sweep_back(work, from + 1, 1));
        for (size_t step = from; step < to; step++) {
            for (size_t walk = 0; walk < walks; walk++)
                TC_TRY(take_step(work, walk, step, work->ranks.values + walk));
            if (step + 1 < to)
                tc_vector_drop_planes(&work->kept[step + 1], 0);
        }
    }
    for (size_t walk = 0; walk < walks; walk++)
        TC_TRY(deliver(work, walk, receive, context));
    return TC_OK;
}

tc_status tc_indexed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                            tc_placements_fn receive, void *context)
{
    const tc_sweep_guess view = tc_guess_sweep(task, tc_sweep_axis(task));
    if (view.states < FEWEST_STATES || view.irregular)
        return tc_fail(run->error, TC_UNSUPPORTED, "a table of states suits it better");
    TC_SCOPED(clear) picker work = {.task = task, .budget.run = run};
    TC_INTEGER(total);
    TC_TRY(
        plan(&work, ranks->listed ? TC_SWEEP_LISTING : TC_SWEEP_BEST, ranks->count, PLANNING_WORK));
    TC_TRY(count_all(total, &work));
    for (uint64_t done = 0; done < ranks->count; done += work.batch) {
        const size_t walks = tc_least(work.batch, ranks->count - done);
        for (size_t i = 0; i < walks; i++)
            TC_TRY(ranks->next(ranks->context, work.ranks.values + i, total));
        TC_TRY(walk_batch(&work, walks, receive, context));
    }
    return TC_OK;
}

tc_status tc_indexed_find(const tc_task *task, bool briefly, const tc_run *run,
                          tc_placements_fn receive, void *context)
{
    if (briefly || tc_guess_sweep(task, tc_sweep_axis(task)).irregular)
        return tc_fail(run->error, TC_UNSUPPORTED, "a search suits it better");
    TC_SCOPED(clear) picker work = {.task = task, .budget.run = run};
    TC_TRY(plan(&work, TC_SWEEP_BEST, 1, 4 * PLANNING_WORK));
    for (size_t step = 0; step < work.index.step_count; step++)
        TC_TRY(take_step(&work, 0, step, NULL));
    return deliver(&work, 0, receive, context);
}
