/* Which route a query takes, and roughly what that costs. */
#ifndef TC_HASHED_PLAN_H
#define TC_HASHED_PLAN_H

#include "engine/engine.h"
#include "engine/hashed/graph.h"

/* TC_UNSUPPORTED for the few tasks that no sweep counts. */
tc_status tc_hashed_accept(const tc_task *task, tc_error *error);

/* The strip that serves every length up to `length` along an axis, or TC_UNSUPPORTED. */
tc_status tc_hashed_any_length(tc_ring *strip, const tc_task *task, unsigned axis, uint64_t length,
                               tc_error *error);

/* Whether to count one board through a compiled strip; that depends on the query alone. */
bool tc_hashed_choose_strip(tc_ring *strip, const tc_query *query);

/* As tc_engine's estimate() and survey_cover(). */
tc_status tc_hashed_estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                             tc_error *error);
tc_status tc_hashed_survey(tc_cost *cost, tc_survey *survey, const tc_query *query);

#endif
