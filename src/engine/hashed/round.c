/* A round of steps that threads share. */
#include "engine/hashed/hashed.h"

#include <string.h>

typedef struct parents_in_hand {
    tc_round *round;
    const uint64_t *keys;
    size_t stride;
} parents_in_hand;

/* Short jumps are the commonest, and the last share takes all the long ones. */
static size_t share_of(uint32_t jump)
{
    return (jump < TC_ROUND_SHARES ? jump : TC_ROUND_SHARES) - 1;
}

static void sort_by_share(tc_step_batch *batch)
{
    const tc_successors successors = batch->successors;
    size_t places[TC_ROUND_SHARES + 1] = {0};
    for (size_t i = 0; i < successors.count; i++)
        places[share_of(successors.jumps[i]) + 1]++;
    for (size_t share = 0; share < TC_ROUND_SHARES; share++)
        places[share + 1] += places[share];
    memcpy(batch->shares, places, sizeof places);
    for (uint32_t i = 0; i < successors.count; i++)
        successors.order[places[share_of(successors.jumps[i])]++] = i;
}

static tc_status step_batch(void *context, size_t which)
{
    const parents_in_hand *parents = context;
    tc_round *round = parents->round;
    tc_step_batch *batch = &round->batches[which];
    batch->first_parent = which * round->stepper.batch;
    const size_t left = round->parent_count - batch->first_parent;
    tc_stepper_step(&round->stepper, &batch->successors,
                    parents->keys + batch->first_parent * parents->stride,
                    left < round->stepper.batch ? left : round->stepper.batch, parents->stride);
    sort_by_share(batch);
    return TC_OK;
}

tc_status tc_round_step(tc_round *round, const uint64_t *parents, size_t count, size_t stride,
                        tc_budget *budget)
{
    const size_t batch = round->stepper.batch;
    const size_t most = (budget->run->machine.threads > 1 ? TC_ROUND_BATCHES : 1) * batch;
    round->parent_count = count < most ? count : most;
    round->batch_count = (round->parent_count + batch - 1) / batch;
    for (size_t i = 0; i < round->batch_count; i++)
        if (!round->batches[i].successors.keys)
            TC_TRY(tc_successors_init(&round->batches[i].successors, &round->stepper, budget));
    parents_in_hand in_hand = {round, parents, stride};
    TC_TRY(tc_budget_share(budget, round->batch_count,
                           round->parent_count * round->stepper.move_count, step_batch, &in_hand));
    round->child_count = 0;
    for (size_t i = 0; i < round->batch_count; i++) {
        round->batches[i].first_child = round->child_count;
        round->child_count += round->batches[i].successors.count;
    }
    return TC_OK;
}

void tc_round_clear(tc_round *round, tc_budget *budget)
{
    for (size_t i = 0; i < TC_ROUND_BATCHES; i++)
        tc_successors_clear(&round->batches[i].successors, budget);
    tc_stepper_clear(&round->stepper, budget);
}
