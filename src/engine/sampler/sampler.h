/* Exactly uniform tilings of whole boards, without counting. doc/algorithms/sampling.md says why
 * each way is uniform. */
#ifndef TC_ENGINE_SAMPLER_SAMPLER_H
#define TC_ENGINE_SAMPLER_SAMPLER_H

#include "engine/engine.h"

/* Writes a tiling over zeros, as the TC_LINK_* side of each cell. The board has tilings. */
typedef tc_status (*tc_sampler_fn)(uint8_t *links, const tc_board *board, tc_random *random,
                                   const tc_run *run);

typedef struct tc_sampler {
    tc_sampler_fn draw; /* NULL if none suits the task */
    const char *name;
    tc_cost cost; /* of one tiling, with its picture */
} tc_sampler;

tc_sampler tc_choose_sampler(const tc_task *task);

tc_status tc_sample_rectangle(uint8_t *links, const tc_board *board, tc_random *random,
                              const tc_run *run);
tc_status tc_shuffle_aztec(uint8_t *links, const tc_board *board, tc_random *random,
                           const tc_run *run);
tc_status tc_shuffle_hexagon(uint8_t *links, const tc_board *board, tc_random *random,
                             const tc_run *run);

#endif
