/* Choosing how to answer a query, and answering it. */
#ifndef TC_PLAN_PLAN_H
#define TC_PLAN_PLAN_H

#include "plan/work.h"

/* With neither an engine nor a reduction, the answer is plain from the board. */
typedef struct tc_plan {
    const char *method;
    const tc_engine *engine;
    const tc_reduction *reduction;
    tc_means means;   /* that one engine or reduction */
    bool exact_first; /* count exactly, then apply the modulus */
    uint64_t shards;  /* as the engine was asked */
    uint64_t cells;   /* that an engine is given: a floor under a rough cost */
    tc_cost cost;
} tc_plan;

/* A way to a count through other counts, all by the work's method. The cost starts zeroed. */
struct tc_reduction {
    const char *name;
    tc_features supports;
    bool (*applies)(const tc_query *query);
    tc_status (*estimate)(tc_cost *cost, const tc_query *query, const tc_work *work);
    tc_status (*count)(mpz_ptr values, const tc_query *query, tc_work *work);
};

/* A task with only these is the same problem at every length, so it may be asked as a series. */
enum {
    TC_SERIES_FEATURES = TC_WRAP | TC_SOLID | TC_OTHER_TILES | TC_COPIES | TC_LOCAL_RULES |
                         TC_WEIGHTS | TC_BY_PLACE | TC_SCORES | TC_TOTAL | TC_EXTREME |
                         TC_CROSSINGS | TC_NAMES | TC_UNLISTED | TC_GRAPH
};

/* For a work's `barred`. */
tc_means tc_means_of_reduction(const tc_work *work, const tc_reduction *reduction);

/* The machine that portable work is planned for. */
extern const tc_machine tc_reference_machine;

/* The quickest plan within the limits, or a refusal that gives the figure and a way out. Only the
 * query's task, modulus and series count. */
tc_status tc_plan_choose(tc_plan *plan, const tc_query *query, const tc_work *work);

/* The same, but a plan past the limits is given all the same, and there is no message. */
tc_status tc_plan_best(tc_plan *plan, const tc_query *query, const tc_work *work);

/* As tc_plan_best(), but by a method even where the answer is plain from the board. */
tc_status tc_plan_by_method(tc_plan *plan, const tc_query *query, const tc_work *work);

/* Replaces a rough cost by true figures, where an engine can find them. It may change the plan. */
tc_status tc_plan_survey(tc_plan *plan, const tc_query *query, tc_work *work);

/* Whether the plan is within the limits, or too rough to tell. */
bool tc_plan_is_feasible(const tc_plan *plan, const tc_work *work);

/* The cost of two counts done in turn. */
void tc_cost_add(tc_cost *total, const tc_cost *part);

/* What the plan's engine is asked, both to estimate and to count. */
tc_query tc_plan_query(const tc_plan *plan, const tc_query *query, const tc_work *work);

/* Sets tc_task_width() values, which start as 0. */
tc_status tc_plan_count(mpz_ptr values, const tc_plan *plan, const tc_query *query, tc_work *work);

tc_status tc_plan_series(const tc_plan *plan, const tc_query *query, tc_work *work,
                         tc_term_fn receive, void *context);

/* What an engine's run keeps its work through. */
typedef struct tc_storage {
    const tc_plan *plan;
    const tc_work *work;
    tc_count_name name;
    tc_residue_store residues;
} tc_storage;

/* Gives the run the work's checkpoint and shard, if it has any. The storage must outlive it. */
tc_status tc_storage_attach(tc_storage *storage, tc_run *run, const tc_plan *plan,
                            const tc_query *asked, const tc_work *work);

/* Chooses and counts. */
tc_status tc_evaluate(mpz_ptr values, const tc_task *task, mpz_srcptr modulus, tc_work *work);

/* Whether the answer is plain from the board, at any size; if so it is `value`, at k = 0. */
bool tc_is_obvious(const tc_task *task, unsigned *value);

/* Shards that were begun with one release may be finished with the next, and so may a checkpoint of
 * residues. Such work is planned as it always was, unless it is too large to have been done so. */
bool tc_keeps_old_plans(const tc_work *work);

#endif
