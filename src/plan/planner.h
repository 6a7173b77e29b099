/* What the files of the planner share. */
#ifndef TC_PLAN_PLANNER_H
#define TC_PLAN_PLANNER_H

#include "plan/plan.h"

tc_features tc_features_asked(const tc_query *query, const tc_work *work);

/* What the plan's engine is asked, both to estimate and to count. */
tc_query tc_plan_query(const tc_plan *plan, const tc_query *query, const tc_work *work);

/* The engine's own plan on the reference machine, or its reason for having none. */
tc_status tc_plan_by_engine(tc_plan *plan, const tc_engine *engine, const tc_query *query,
                            const tc_work *work, tc_error *error);

/* The plan of a reduction that does an engine's work once for many slices, if it needs no more than
 * `stake` seconds to find its price. */
tc_status tc_plan_by_kin(tc_plan *plan, const tc_engine *engine, double stake,
                         const tc_query *query, const tc_work *work);

/* Completes an engine's figures with what any count costs. */
void tc_plan_complete_cost(tc_plan *plan, const tc_query *query);

/* The way to count is chosen. Prices it for the real machine, where an engine may take another
 * route to suit the threads or the shards. */
tc_status tc_plan_price(tc_plan *plan, const tc_query *query, const tc_work *work);

bool tc_plan_beats(const tc_plan *plan, const tc_plan *other, const tc_work *work);

/* These set the work's message, with a way out, and return the status. */
tc_status tc_refuse_unsupported(const tc_query *query, const tc_work *work);
tc_status tc_refuse_with_advice(tc_status status, const tc_query *query, const tc_work *work);

typedef struct tc_contender {
    tc_plan plan;
    tc_survey survey;
    double spent, progress; /* of an earlier look */
    double growth;          /* the power of its progress by which its work has grown since */
    bool is_irregular, is_out;
} tc_contender;

/* A plan whose way is certain, with what its survey prepared. It starts zeroed, and must
 * not be moved. */
typedef struct tc_settled {
    tc_plan plan;
    tc_survey *survey; /* the winner's; NULL without a contest */
    tc_plan too_large; /* the leanest that is known to need more memory, if any */
    double stake;      /* the most that a reduction has been given */
    tc_run run;
    tc_shared_cover shared;
    size_t count;
    tc_contender *contenders;
} tc_settled;

/* Needs tc_settled_clear() even on failure. The run points to `work`. */
tc_status tc_settle(tc_settled *settled, const tc_plan *plan, const tc_query *query, tc_work *work);
void tc_settled_clear(tc_settled *settled);

/* Finishes a count whose residues a sweep of an earlier release began, by counting modulo each of
 * the other primes in whatever way is quickest. */
extern const tc_reduction tc_old_residues_reduction;

#endif
