/* What the commands that show tilings share: their task, and tilings by rank. */
#ifndef TC_TILINGS_TILINGS_H
#define TC_TILINGS_TILINGS_H

#include "engine/backtrack/search.h"
#include "plan/plan.h"

/* The one task of a command, and where its tilings go. */
typedef struct tc_viewer {
    const char *command;
    void *request; /* the command's own arguments */
    tc_tiling_fn receive;
    void *context;

    /* Set by tc_view(). */
    const tc_problem *problem;
    tc_task task;
    tc_work work;
    tc_run run;
    tc_canvas *canvas; /* NULL until there is a tiling */
} tc_viewer;

/* Makes the task, runs the action on it within the time limit, and clears up. */
tc_status tc_view(tc_viewer view, tc_status (*action)(tc_viewer *view), const tc_problem *problem,
                  const tc_options *options, tc_error *error);

/* ---- ranks.c ---- */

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

/* As the `next` of some ranks, which are then uniform. */
tc_status tc_draw_rank(void *random, mpz_t rank, mpz_srcptr tilings);

/* Gives one uniform tiling by plain dominoes, or TC_INVALID if there is none. It cuts the board
 * along its joins, and then in halves until coupling can take the parts. Only the dominoes over the
 * cuts need counts. */
tc_status tc_draw_by_cuts(const tc_task *task, tc_random *random, const tc_work *work,
                          tc_placements_fn receive, void *context);

/* Afterwards the walk gives the tiling that has `rank` others before it, or ends if there is
 * none. The task is recountable, and has no weights. After a failure the walk stands anywhere. */
tc_status tc_seek(tc_search *search, mpz_srcptr rank, const tc_work *work);

#endif
