/* Tilings by rank, which serve both samples and `list --start`. */
#ifndef TC_TILINGS_RANKS_H
#define TC_TILINGS_RANKS_H

#include "engine/backtrack/search.h"
#include "plan/plan.h"

/* Where the rest of a board is a problem of the same kind, so that it can be recounted. */
enum {
    TC_RECOUNTABLE = TC_GRID_TILINGS | TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_WEIGHTS | TC_BY_PLACE
};

/* How ranks become tilings. It depends on the task alone, so that a seed gives the same tilings on
 * every machine. */
typedef struct tc_ranking_plan {
    bool recounts; /* the rest of the board after each piece; if not, an engine walks to the rank */
    tc_plan count; /* whose cost is that of one tiling */
} tc_ranking_plan;

/* The cost of a walk is only rough, unless it `surveys`. */
tc_status tc_plan_ranking(tc_ranking_plan *plan, const tc_task *task, bool surveys,
                          const tc_work *work);

/* As an engine's unrank(), by such a plan. */
tc_status tc_unrank(const tc_ranking_plan *plan, const tc_task *task, const tc_ranks *ranks,
                    tc_work *work, tc_placements_fn receive, void *context);

/* Afterwards the walk gives the tiling that has `rank` others before it, or ends if there is
 * none. The task is recountable, and has no weights. After a failure the walk stands anywhere. */
tc_status tc_seek(tc_search *search, mpz_srcptr rank, const tc_work *work);

#endif
