/* Keeps every state of a sweep with its number of completions. The tiling of a given rank is then
 * one walk from the start, and a uniform rank gives a uniform tiling. */
#include "engine/hashed/hashed.h"

#include <string.h>

#include "base/memory.h"

typedef struct picker {
    tc_budget budget;
    tc_cover cover;
    tc_keys keys;
    tc_stepper stepper;
    tc_successors successors;
    tc_states *states; /* by stop; the payload is an index of `counts`, where 0 stands for none */
    tc_integers counts;
    uint64_t *key;
    uint32_t *laid;
    const tc_board *board;
    tc_placement *tiling;
} picker;

/* Returns how many children the key has. */
static size_t step(picker *work, const uint64_t *key)
{
    tc_stepper_step(&work->stepper, &work->successors, key, 1, work->keys.words);
    return work->successors.count;
}

static tc_status enter_children(picker *work, size_t stop, const uint64_t *key)
{
    const size_t words = work->keys.words, count = step(work, key);
    for (size_t i = 0; i < count; i++)
        if (!tc_states_enter(&work->states[stop + work->successors.jumps[i]],
                             work->successors.keys + i * words, words, words + 1, &work->budget))
            return TC_LIMIT;
    return tc_budget_tick(&work->budget, 16 * (count + 1),
                          0.5 * (double)stop / (double)work->cover.stops);
}

static tc_status find_states(picker *work)
{
    const size_t words = work->keys.words, stops = work->cover.stops;
    if (!tc_states_enter(work->states, work->keys.start, words, words + 1, &work->budget))
        return TC_LIMIT;
    for (size_t stop = 0; stop < stops; stop++) {
        const tc_states *here = &work->states[stop];
        tc_stepper_visit(&work->stepper, stop, here->count);
        for (size_t slot = 0; slot < here->slots; slot++) {
            const uint64_t *entry = here->entries + slot * (words + 1);
            if (entry[words - 1])
                TC_TRY(
                    tc_budget_stop(&work->budget, enter_children(work, stop, entry), stop, stops));
        }
    }
    return TC_OK;
}

/* The completions of child `which` of the last step; none if the sieve had dropped it. */
static mpz_srcptr completions(const picker *work, size_t stop, size_t which)
{
    const size_t words = work->keys.words;
    const tc_states *there = &work->states[stop + work->successors.jumps[which]];
    if (!there->slots)
        return work->counts.values;
    const uint64_t *child = work->successors.keys + which * words;
    return work->counts.values + tc_states_probe(there, child, words, words + 1)[words];
}

static uint32_t placement_of(const picker *work, size_t which)
{
    return work->stepper.placements[work->successors.origins[which].move];
}

static mpz_srcptr weight_of(const picker *work, size_t which)
{
    return work->cover.weights + work->cover.placements[placement_of(work, which)].weight;
}

static tc_status count_state(picker *work, size_t stop, const uint64_t *key, mpz_ptr count)
{
    enum { HEAP_OVERHEAD = 32 };
    const size_t stops = work->cover.stops;
    const size_t children = stop < stops ? step(work, key) : 0;
    if (stop == stops && tc_keys_accept(&work->keys, key))
        mpz_set_ui(count, 1);
    for (size_t i = 0; i < children; i++)
        mpz_addmul(count, completions(work, stop, i), weight_of(work, i));
    TC_TRY(tc_budget_charge(&work->budget,
                            (double)(HEAP_OVERHEAD + mpz_size(count) * sizeof(mp_limb_t))));
    return tc_budget_tick(&work->budget, 32 * (children + 1),
                          1 - 0.5 * (double)stop / (double)stops);
}

static tc_status count_states(picker *work)
{
    const size_t words = work->keys.words, stops = work->cover.stops;
    size_t total = 1, next = 1;
    for (size_t stop = 0; stop <= stops; stop++)
        total += work->states[stop].count;
    TC_TRY(tc_budget_charge(&work->budget, (double)total * sizeof(mpz_t)));
    TC_TRY(tc_integers_init(&work->counts, total, work->budget.run->error));
    for (size_t stop = stops + 1; stop-- > 0;) {
        const tc_states *here = &work->states[stop];
        if (stop < stops)
            tc_stepper_visit(&work->stepper, stop, 0);
        for (size_t slot = 0; slot < here->slots; slot++) {
            uint64_t *entry = here->entries + slot * (words + 1);
            if (!entry[words - 1])
                continue;
            entry[words] = next++;
            TC_TRY(count_state(work, stop, entry, work->counts.values + entry[words]));
        }
    }
    return TC_OK;
}

static tc_status prepare(picker *work, const tc_task *task, bool in_listing_order)
{
    tc_budget *budget = &work->budget;
    const tc_lowering how = {in_listing_order ? TC_SWEEP_LISTING : TC_SWEEP_BEST,
                             .whole_pieces = true};
    work->board = &task->board;
    TC_TRY(tc_cover_lower(&work->cover, task, how, budget));
    TC_TRY(tc_keys_init(&work->keys, &work->cover, budget));
    TC_TRY(tc_stepper_init(&work->stepper, &work->keys, budget));
    TC_TRY(tc_successors_init(&work->successors, &work->stepper, budget));
    work->states = tc_budget_alloc(budget, work->cover.stops + 1, sizeof(tc_states));
    work->key = tc_budget_alloc(budget, work->keys.words, sizeof(uint64_t));
    work->tiling = tc_budget_alloc(budget, tc_board_volume(&task->board), sizeof(tc_placement));
    work->laid = tc_budget_alloc(budget, work->cover.stops, sizeof(uint32_t));
    if (!work->laid || !work->states || !work->key || !work->tiling)
        return TC_LIMIT;
    TC_TRY(find_states(work));
    return count_states(work);
}

static void clear(picker *work)
{
    tc_integers_clear(&work->counts);
    tc_cover_clear(&work->cover, &work->budget);
    tc_budget_clear(&work->budget);
}

/* Uses up a rank below the number of tilings, and returns how many placements it wrote. */
static size_t walk(picker *work, mpz_t rank)
{
    tc_stepper *stepper = &work->stepper;
    const size_t words = work->keys.words, stops = work->cover.stops;
    size_t placed = 0;
    memcpy(work->key, work->keys.start, words * sizeof(uint64_t));
    for (size_t stop = 0; stop < stops;) {
        tc_stepper_visit(stepper, stop, 0);
        step(work, work->key);
        size_t which = 0;
        while (!tc_rank_enters(rank, completions(work, stop, which), weight_of(work, which)))
            which++;
        work->laid[placed++] = placement_of(work, which);
        memcpy(work->key, work->successors.keys + which * words, words * sizeof(uint64_t));
        stop += work->successors.jumps[which];
    }
    return tc_cover_pieces(work->tiling, &work->cover, work->board, work->laid, placed);
}

tc_status tc_hashed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                           tc_placements_fn receive, void *context)
{
    TC_SCOPED(clear) picker work = {.budget.run = run};
    TC_TRY(prepare(&work, task, ranks->listed));
    TC_INTEGER(rank);
    for (uint64_t i = 0; i < ranks->count; i++) {
        /* The start was counted last. */
        TC_TRY(ranks->next(ranks->context, rank, work.counts.values + work.counts.length - 1));
        TC_TRY(receive(context, work.tiling, walk(&work, rank)));
        TC_TRY(tc_budget_tick(&work.budget, 64 * work.cover.stops, 1));
    }
    return TC_OK;
}
