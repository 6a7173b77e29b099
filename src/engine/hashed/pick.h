/* Single tilings, picked by rank from the counts of every state. */
#ifndef TC_HASHED_PICK_H
#define TC_HASHED_PICK_H

#include "engine/engine.h"

/* As tc_engine's sample() and unrank(). */
tc_status tc_hashed_sample(const tc_task *task, tc_random *random, uint64_t count,
                           const tc_run *run, tc_placements_fn receive, void *context);
tc_status tc_hashed_unrank(const tc_task *task, mpz_srcptr rank, const tc_run *run,
                           tc_placements_fn receive, void *context);

#endif
