/* The streaming sweep. Each state carries its number of partial tilings, and hands it on to its
 * children when the sweep reaches its stop. */
#include "engine/transfer/frontier/frontier_stream.h"

#include "engine/transfer/frontier/frontier_states.h"
#include "engine/transfer/frontier/frontier_step.h"

typedef struct stream {
    const tc_keys *keys;
    tc_numbers numbers;
    tc_budget *budget;
    tc_stepper stepper;
    tc_states *ring; /* stop s has ring[s & last], as no jump is longer than the window */
    size_t last, stop;
} stream;

static size_t stride_of(const stream *sweep)
{
    return sweep->keys->words + sweep->numbers.lanes;
}

static tc_states *states_at(const stream *sweep, size_t jump)
{
    return &sweep->ring[(sweep->stop + jump) & sweep->last];
}

/* Gives every number more limbs, and puts the carry that needed them into child `which`. */
static tc_status carry_out(stream *sweep, size_t which)
{
    const size_t words = sweep->keys->words, stride = stride_of(sweep);
    const size_t more = 1 + sweep->numbers.lanes / 8;
    for (size_t i = 0; i <= sweep->last; i++)
        TC_TRY(tc_states_widen(&sweep->ring[i], stride, stride + more, sweep->budget));
    sweep->numbers.lanes += more;
    tc_states_probe(states_at(sweep, sweep->stepper.jumps[which]),
                    sweep->stepper.children + which * words, words, stride + more)[stride] = 1;
    return TC_OK;
}

/* Adds their parents' numbers to the children of the batch that starts at state `first`. */
static inline __attribute__((always_inline)) tc_status hand_on(stream *sweep, size_t first,
                                                               size_t count, size_t words)
{
    const uint64_t *children = sweep->stepper.children;
    const uint32_t *jumps = sweep->stepper.jumps;
    const tc_origin *origins = sweep->stepper.origins;
    const tc_states *here = states_at(sweep, 0);
    size_t stride = stride_of(sweep), fetched = 0;
    for (size_t i = 0; i < count; i++) {
        for (; fetched < count && fetched < i + TC_STATES_LOOKAHEAD; fetched++)
            tc_states_prefetch(states_at(sweep, jumps[fetched]), children + fetched * words, words,
                               stride);
        uint64_t *sum = tc_states_enter(states_at(sweep, jumps[i]), children + i * words, words,
                                        stride, sweep->budget);
        if (!sum)
            return TC_LIMIT;
        const uint64_t *term = here->entries + (first + origins[i].parent) * stride + words;
        if (tc_numbers_add(&sweep->numbers, sum, term)) {
            TC_TRY(carry_out(sweep, i));
            stride = stride_of(sweep);
        }
    }
    return TC_OK;
}

static tc_status pass_stop(stream *sweep)
{
    const tc_keys *keys = sweep->keys;
    tc_states *here = states_at(sweep, 0);
    if (!here->count)
        return TC_OK;
    tc_states_pack(here, keys->words, stride_of(sweep));
    tc_stepper_visit(&sweep->stepper, sweep->stop, keys->stops - sweep->stop, here->count);
    for (size_t first = 0; first < here->count; first += sweep->stepper.batch) {
        const size_t left = here->count - first, stride = stride_of(sweep);
        const size_t parents = left < sweep->stepper.batch ? left : sweep->stepper.batch;
        const size_t count =
            tc_stepper_step(&sweep->stepper, here->entries + first * stride, parents, stride);
        TC_TRY(keys->words == 1 ? hand_on(sweep, first, count, 1)
                                : hand_on(sweep, first, count, keys->words));
        TC_TRY(tc_budget_tick(sweep->budget, (parents + count) * stride,
                              (double)sweep->stop / (double)keys->stops));
    }
    tc_states_clear(here, sweep->budget);
    return TC_OK;
}

static tc_status run_sweep(stream *sweep, mpz_ptr totals)
{
    const tc_keys *keys = sweep->keys;
    TC_TRY(tc_stepper_init(&sweep->stepper, keys, sweep->budget));
    uint64_t *one =
        tc_states_enter(sweep->ring, keys->start, keys->words, stride_of(sweep), sweep->budget);
    if (!one)
        return TC_LIMIT;
    tc_numbers_set_one(&sweep->numbers, one);
    for (; sweep->stop < keys->stops; sweep->stop++)
        TC_TRY(pass_stop(sweep));

    const size_t width = tc_task_width(keys->cover->task);
    tc_states *ends = states_at(sweep, 0);
    tc_states_pack(ends, keys->words, stride_of(sweep));
    for (size_t i = 0; i < ends->count; i++) {
        const uint64_t *entry = ends->entries + i * stride_of(sweep);
        if (tc_keys_accept(keys, entry))
            tc_numbers_total(&sweep->numbers, totals + tc_keys_marks(keys, entry), width,
                             entry + keys->words);
    }
    return TC_OK;
}

tc_status tc_frontier_stream(mpz_ptr totals, const tc_keys *keys, tc_numbers numbers,
                             tc_budget *budget)
{
    stream sweep = {.keys = keys, .numbers = numbers, .budget = budget, .last = 1};
    while (sweep.last < keys->window)
        sweep.last = 2 * sweep.last + 1;
    sweep.ring = tc_budget_alloc(budget, sweep.last + 1, sizeof(tc_states));
    if (!sweep.ring)
        return TC_LIMIT;
    const tc_status status = run_sweep(&sweep, totals);
    for (size_t i = 0; i <= sweep.last; i++)
        tc_states_clear(&sweep.ring[i], budget);
    tc_budget_free(budget, sweep.ring);
    tc_stepper_clear(&sweep.stepper, budget);
    return tc_budget_stop(budget, status, sweep.stop, keys->stops);
}
