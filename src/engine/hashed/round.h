/* A round of steps that threads share. First each steps its own batches of parents. Then each takes
 * a share of all the children, which are shared out by jump so that no two threads use one table.
 * A table thus gets its children in the same order however many threads there are. */
#ifndef TC_HASHED_ROUND_H
#define TC_HASHED_ROUND_H

#include "engine/hashed/step.h"

enum { TC_ROUND_BATCHES = 32, TC_ROUND_SHARES = 5 };

typedef struct tc_batch {
    tc_brood brood;
    size_t first_parent, first_child;   /* within the round */
    size_t shares[TC_ROUND_SHARES + 1]; /* where each starts in the brood's `order` */
} tc_batch;

/* Starts zeroed, but for the stepper. */
typedef struct tc_round {
    tc_stepper stepper;
    size_t parent_count, child_count, batch_count;
    tc_batch batches[TC_ROUND_BATCHES];
} tc_round;

/* Steps the first `parent_count` of `count` keys that lie `stride` words apart. */
tc_status tc_round_step(tc_round *round, const uint64_t *parents, size_t count, size_t stride,
                        tc_budget *budget);

void tc_round_clear(tc_round *round, tc_budget *budget);

#endif
