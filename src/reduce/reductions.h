/* The table of reductions. A new one is one file in this folder and one row here. */
#ifndef TC_REDUCE_REDUCTIONS_H
#define TC_REDUCE_REDUCTIONS_H

#include "plan/plan.h"

/* Ends in NULL. The planner is handed it by tc_work_start(). */
extern const tc_reduction *const tc_reductions[];

extern const tc_reduction tc_burnside_reduction;
extern const tc_reduction tc_fault_free_reduction;
extern const tc_reduction tc_long_strip_reduction;
extern const tc_reduction tc_simplify_reduction;
extern const tc_reduction tc_from_split_reduction;
extern const tc_reduction tc_one_piece_reduction;

#endif
