/* The streaming sweep. Each state carries its number of partial tilings, and hands it on to its
 * children when the sweep reaches its stop. */
#include "engine/hashed/hashed.h"

#include <math.h>

/* To set up the moves of a stop, for each of them, and for each word of a state that is handled. */
#define STOP_SECONDS 4e-7
#define MOVE_SECONDS 2e-8
#define STATE_SECONDS 1.4e-8
#define WORD_SECONDS 1e-9

static size_t stride_of(const tc_stream *sweep)
{
    return sweep->keys->words + sweep->numbers.lanes;
}

static tc_states *states_at(const tc_stream *sweep, size_t jump)
{
    return &sweep->ring[(sweep->stop + jump) & sweep->last];
}

/* Adds their parents' numbers to the children of one share of a batch. Their notes, in sorted
 * order, tell which sums carried out. */
static inline __attribute__((always_inline)) tc_status hand_on_batch(tc_stream *sweep,
                                                                     const tc_step_batch *batch,
                                                                     size_t share, size_t words,
                                                                     tc_numbers numbers)
{
    const tc_successors successors = batch->successors;
    const size_t stride = words + numbers.lanes, end = batch->shares[share + 1];
    const uint64_t *terms =
        states_at(sweep, 0)->entries + (sweep->first + batch->first_parent) * stride + words;
    tc_states *const ring = sweep->ring;
    const size_t stop = sweep->stop, last = sweep->last;
    for (size_t at = batch->shares[share], fetched = at; at < end; at++) {
        for (; fetched < end && fetched < at + TC_STATES_LOOKAHEAD; fetched++) {
            const size_t ahead = successors.order[fetched];
            tc_states_prefetch(&ring[(stop + successors.jumps[ahead]) & last],
                               successors.keys + ahead * words, words, stride);
        }
        const size_t i = successors.order[at];
        uint64_t *sum = tc_states_enter(&ring[(stop + successors.jumps[i]) & last],
                                        successors.keys + i * words, words, stride, sweep->budget);
        if (!sum)
            return TC_LIMIT;
        const bool carry =
            tc_numbers_add(&numbers, sum, terms + successors.origins[i].parent * stride);
        successors.notes[at] = carry;
        if (carry)
            sweep->carried[share] = true;
    }
    return TC_OK;
}

static tc_status hand_on_weighted(const tc_stream *sweep, const tc_step_batch *batch, size_t share)
{
    const tc_cover *cover = sweep->keys->cover;
    const tc_successors *successors = &batch->successors;
    const size_t words = sweep->keys->words, stride = stride_of(sweep);
    const uint64_t *terms =
        states_at(sweep, 0)->entries + (sweep->first + batch->first_parent) * stride + words;
    for (size_t at = batch->shares[share]; at < batch->shares[share + 1]; at++) {
        const size_t i = successors->order[at];
        const uint64_t *term = terms + successors->origins[i].parent * stride;
        const uint32_t weight =
            cover->placements[sweep->round.stepper.placements[successors->origins[i].move]].weight;
        uint64_t *sum = tc_states_enter(states_at(sweep, successors->jumps[i]),
                                        successors->keys + i * words, words, stride, sweep->budget);
        if (!sum)
            return TC_LIMIT;
        if (weight)
            tc_numbers_add_product(&sweep->numbers, sum, term, cover->weights + weight);
        else
            tc_numbers_add(&sweep->numbers, sum, term);
    }
    return TC_OK;
}

/* The commonest sizes become constants. */
static tc_status hand_on(void *context, size_t share)
{
    tc_stream *sweep = context;
    const size_t words = sweep->keys->words;
    const tc_numbers numbers = sweep->numbers;
    for (size_t i = 0; i < sweep->round.batch_count; i++) {
        const tc_step_batch *batch = &sweep->round.batches[i];
        if (sweep->keys->cover->weight_count > 1)
            TC_TRY(hand_on_weighted(sweep, batch, share));
        else if (words == 1 && numbers.lanes == 1)
            TC_TRY(hand_on_batch(sweep, batch, share, 1,
                                 (tc_numbers){numbers.kind, 1, numbers.modulus}));
        else if (words == 1)
            TC_TRY(hand_on_batch(sweep, batch, share, 1, numbers));
        else
            TC_TRY(hand_on_batch(sweep, batch, share, words, numbers));
    }
    return TC_OK;
}

/* If any sum of the round carried out, gives every number more limbs and puts the carries there. */
static tc_status settle_carries(tc_stream *sweep)
{
    bool carried = false;
    for (size_t share = 0; share < TC_ROUND_SHARES; share++) {
        carried |= sweep->carried[share];
        sweep->carried[share] = false;
    }
    if (!carried)
        return TC_OK;
    const size_t words = sweep->keys->words, stride = stride_of(sweep);
    const size_t more = 1 + sweep->numbers.lanes / 8;
    for (size_t i = 0; i <= sweep->last; i++)
        TC_TRY(tc_states_widen(&sweep->ring[i], stride, stride + more, sweep->budget));
    sweep->numbers.lanes += more;
    for (size_t b = 0; b < sweep->round.batch_count; b++) {
        const tc_successors *successors = &sweep->round.batches[b].successors;
        for (size_t at = 0; at < successors->count; at++) {
            const size_t i = successors->order[at];
            tc_states_probe(states_at(sweep, successors->jumps[i]), successors->keys + i * words,
                            words, stride + more)[stride] += successors->notes[at];
        }
    }
    return TC_OK;
}

/* Wide keys try each move in turn, and weights go through GMP. */
static double state_seconds(const tc_stream *sweep)
{
    const tc_keys *keys = sweep->keys;
    const size_t words = stride_of(sweep) +
                         (keys->words > 1 ? 4 * keys->words + keys->most_moves / 2 : 0) +
                         (keys->cover->weight_count > 1 ? 10 + 4 * sweep->numbers.lanes : 0);
    return STATE_SECONDS + WORD_SECONDS * (double)words;
}

static tc_status pass_stop(tc_stream *sweep)
{
    const tc_keys *keys = sweep->keys;
    tc_round *round = &sweep->round;
    tc_states *here = states_at(sweep, 0);
    if (!here->count)
        return TC_OK;
    tc_states_pack(here, keys->words, stride_of(sweep));
    tc_stepper_visit(&round->stepper, sweep->stop, keys->stops - sweep->stop, here->count);
    sweep->seconds += STOP_SECONDS + MOVE_SECONDS * (double)round->stepper.move_count;
    for (sweep->first = 0; sweep->first < here->count; sweep->first += round->parent_count) {
        const size_t stride = stride_of(sweep);
        TC_TRY(tc_round_step(round, here->entries + sweep->first * stride,
                             here->count - sweep->first, stride, sweep->budget));
        const uint64_t work = (round->parent_count + round->child_count) * stride;
        TC_TRY(tc_budget_share(sweep->budget, TC_ROUND_SHARES, work, hand_on, sweep));
        TC_TRY(settle_carries(sweep));
        sweep->seconds += (double)(round->parent_count + round->child_count) * state_seconds(sweep);
        TC_TRY(tc_budget_tick(sweep->budget, work, (double)sweep->stop / (double)keys->stops));
    }
    tc_states_clear(here, sweep->budget);
    return TC_OK;
}

tc_status tc_stream_begin(tc_stream *sweep, const tc_keys *keys, tc_numbers numbers,
                          tc_sieving sieving, tc_budget *budget)
{
    *sweep = (tc_stream){.keys = keys, .numbers = numbers, .budget = budget, .last = 1};
    while (sweep->last < keys->window)
        sweep->last = 2 * sweep->last + 1;
    sweep->ring = tc_budget_alloc(budget, sweep->last + 1, sizeof(tc_states));
    TC_TRY(sweep->ring ? tc_stepper_init(&sweep->round.stepper, keys, budget) : TC_LIMIT);
    if (sieving != TC_SIEVE_WHERE_IT_PAYS)
        sweep->round.stepper.sieve_from = sieving == TC_SIEVE_ALWAYS ? 0 : SIZE_MAX;
    uint64_t *one =
        tc_states_enter(sweep->ring, keys->start, keys->words, stride_of(sweep), budget);
    if (!one)
        return TC_LIMIT;
    tc_numbers_set_one(&sweep->numbers, one);
    return TC_OK;
}

tc_status tc_stream_go_on(tc_stream *sweep, double seconds)
{
    const size_t stops = sweep->keys->stops;
    for (; sweep->stop < stops && sweep->seconds < seconds; sweep->stop++)
        TC_TRY(tc_budget_stop(sweep->budget, pass_stop(sweep), sweep->stop, stops));
    return TC_OK;
}

size_t tc_stream_states(const tc_stream *sweep)
{
    size_t states = 0;
    for (size_t i = 0; i <= sweep->last; i++)
        states += sweep->ring[i].count;
    return states;
}

tc_status tc_stream_finish(mpz_ptr totals, tc_stream *sweep)
{
    const tc_keys *keys = sweep->keys;
    TC_TRY(tc_stream_go_on(sweep, INFINITY));
    tc_states *ends = states_at(sweep, 0);
    tc_states_pack(ends, keys->words, stride_of(sweep));
    for (size_t i = 0; i < ends->count; i++) {
        const uint64_t *entry = ends->entries + i * stride_of(sweep);
        if (tc_keys_accept(keys, entry))
            tc_numbers_total(&sweep->numbers, totals + tc_keys_score(keys, entry),
                             entry + keys->words);
    }
    return TC_OK;
}
