/* Single tilings from the index. These are as in tc_engine. */
#ifndef TC_INDEXED_PICK_H
#define TC_INDEXED_PICK_H

#include "engine/engine.h"

tc_status tc_indexed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                            tc_placements_fn receive, void *context);
tc_status tc_indexed_find(const tc_task *task, bool briefly, const tc_run *run,
                          tc_placements_fn receive, void *context);

#endif
