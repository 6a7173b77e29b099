/* Single tilings, picked by rank from the counts of every state. */
#ifndef TC_HASHED_PICK_H
#define TC_HASHED_PICK_H

#include "engine/engine.h"

/* As tc_engine's unrank(). */
tc_status tc_hashed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                           tc_placements_fn receive, void *context);

#endif
