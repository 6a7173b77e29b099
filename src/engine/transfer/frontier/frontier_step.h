/* One step of a sweep: from a batch of states at one stop to their children at later stops. */
#ifndef TC_FRONTIER_STEP_H
#define TC_FRONTIER_STEP_H

#include "engine/transfer/frontier/frontier_kernels.h"
#include "engine/transfer/frontier/frontier_keys.h"

/* Where a child came from: a state of the batch, and a move of the stop. */
typedef struct tc_origin {
    uint32_t parent, move;
} tc_origin;

typedef struct tc_stepper {
    const tc_keys *keys;
    size_t batch;   /* the most parents in one step */
    size_t longest; /* no jump is longer. A child cut short has its first stop covered already */

    size_t move_count;
    uint64_t *moves;
    uint32_t *pieces; /* each move's piece */
    tc_sieve sieve;
    tc_sieve_fn run_sieve;

    /* The children, by parent and then by move. Each lies `jumps` stops after its parent. */
    uint64_t *children;
    uint32_t *jumps;
    tc_origin *origins;
    uint64_t *stranded;
} tc_stepper;

/* Needs clearing even after a failure. */
tc_status tc_stepper_init(tc_stepper *stepper, const tc_keys *keys, tc_budget *budget);
void tc_stepper_clear(tc_stepper *stepper, tc_budget *budget);

/* Prepares for `states` states at a stop, with only those pieces that end within `room` stops.
 * Where the states are many, steps also drop children that leave a cell which nothing can cover. */
void tc_stepper_visit(tc_stepper *stepper, size_t stop, uint64_t room, size_t states);

/* Returns the number of children of `count` keys that lie `stride` words apart. */
size_t tc_stepper_step(const tc_stepper *stepper, const uint64_t *parents, size_t count,
                       size_t stride);

#endif
