/* Moves the enumerator straight to a tiling, by counting what it skips. */
#ifndef TC_TILINGS_SEEK_H
#define TC_TILINGS_SEEK_H

#include "engine/backtrack/search.h"
#include "engine/engine.h"
#include "plan/plan.h"

/* Afterwards the walk gives the tiling that has `rank` others before it, or ends if there is
 * none. The task is unrestricted. After a failure the walk stands anywhere. */
tc_status tc_seek(tc_search *search, mpz_srcptr rank, const tc_work *work);

/* Of a graph or an exact cover: the engine that any machine would count it with, unless that is a
 * sweep or a reduction. Otherwise NULL. Sweeps draw quickest, but only what they can count. */
const tc_engine *tc_favourite_engine(const tc_task *task, const tc_work *work);

#endif
