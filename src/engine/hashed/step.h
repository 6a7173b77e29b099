/* One step of a sweep: from a batch of states at one stop to their children at later stops. */
#ifndef TC_HASHED_STEP_H
#define TC_HASHED_STEP_H

#include "engine/hashed/kernels.h"
#include "engine/hashed/keys.h"

/* Where a child came from: a state of the batch, and a move of the stop. */
typedef struct tc_origin {
    uint32_t parent, move;
} tc_origin;

/* Which of 64 moves each value of one nibble of a key rules out. */
typedef struct tc_obstacles {
    uint64_t moves[16];
} tc_obstacles;

typedef struct tc_stepper {
    const tc_keys *keys;
    size_t batch;   /* the most parents in one step */
    size_t longest; /* no jump is longer. A child cut short has its first stop covered already */

    size_t sieve_from; /* the fewest states at a stop that are worth sieving */

    size_t move_count;
    uint64_t *moves;
    uint32_t *placements; /* of each move */

    /* For keys of one word. */
    size_t nibble_count;
    uint8_t nibbles[16];     /* the lowest bit of each nibble that some move needs */
    tc_obstacles *obstacles; /* for each of those, for every 64 moves */
    tc_sieve sieve;
    const tc_counter
        *spares; /* a limited monomino's, which can fill a few stranded cells; or NULL */
    tc_sieve_fn run_sieve;
} tc_stepper;

/* The children of one step, by parent and then by move. */
typedef struct tc_brood {
    size_t count;
    uint64_t *keys;
    uint64_t *notes; /* a word for each child, free for any use between steps */
    tc_origin *origins;
    uint32_t *jumps; /* how many stops after its parent each lies */
    uint32_t *order; /* room to sort them */
} tc_brood;

/* Needs clearing even after a failure. */
tc_status tc_stepper_init(tc_stepper *stepper, const tc_keys *keys, tc_budget *budget);
void tc_stepper_clear(tc_stepper *stepper, tc_budget *budget);

/* Prepares for `states` states at a stop, with only those pieces that end within `room` stops.
 * Where the states are many, steps also drop children that leave a cell which nothing can cover. */
void tc_stepper_visit(tc_stepper *stepper, size_t stop, uint64_t room, size_t states);

tc_status tc_brood_init(tc_brood *brood, const tc_stepper *stepper, tc_budget *budget);
void tc_brood_clear(tc_brood *brood, tc_budget *budget);

/* Finds the children of `count` keys that lie `stride` words apart. */
void tc_stepper_step(const tc_stepper *stepper, tc_brood *brood, const uint64_t *parents,
                     size_t count, size_t stride);

#endif
