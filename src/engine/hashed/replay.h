/* Runs a strip's reduced graph from the far end back to the start, with no hashing. */
#ifndef TC_HASHED_REPLAY_H
#define TC_HASHED_REPLAY_H

#include "engine/hashed/graph.h"
#include "engine/hashed/kernels.h"
#include "engine/hashed/numbers.h"

typedef struct tc_replay {
    const tc_state_graph *graph;
    tc_numbers numbers;
    tc_budget *budget;
    tc_node_numbers rows;
    size_t layer;         /* the last that it has found */
    uint64_t done, total; /* slices */
} tc_replay;

/* Stands at the far end of `total` slices. Needs clearing even after a failure. */
tc_status tc_replay_init(tc_replay *replay, const tc_state_graph *graph, uint64_t total,
                         tc_numbers numbers, tc_budget *budget);
void tc_replay_clear(tc_replay *replay);

/* Goes on until `length` slices are tiled, which must bring it to the start's layer. Then adds
 * their count to `total`. */
tc_status tc_replay_to(tc_replay *replay, uint64_t length, mpz_ptr total);

#endif
