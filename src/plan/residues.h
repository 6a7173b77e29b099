/* The driver that all multi-modular engines share: primes, threads, checkpoints, shards, CRT. */
#ifndef TC_PLAN_RESIDUES_H
#define TC_PLAN_RESIDUES_H

#include "plan/plan.h"

/* With work->shard it writes that part's windows there, and leaves the values alone. */
tc_status tc_count_by_residues(mpz_ptr values, const tc_plan *plan, const tc_query *query,
                               tc_work *work);

#endif
