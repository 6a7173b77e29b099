/* The table of reductions, and what they share. */
#include "reduce/reductions.h"

const tc_reduction *const tc_reductions[] = {
    &tc_simplify_reduction,   &tc_components_reduction,
    &tc_burnside_reduction,   &tc_fault_free_reduction,
    &tc_few_pieces_reduction, &tc_strip_reduction,
    &tc_one_piece_reduction,  NULL,
};

tc_work tc_work_without(const tc_work *work, const tc_reduction *reduction)
{
    tc_work part = tc_work_part(work, 0, 1);
    part.barred.reductions |= tc_reduction_row(work, reduction);
    return part;
}

tc_work tc_work_turn(const tc_work *work, size_t turn, size_t turns)
{
    return tc_work_part(work, (double)turn / (double)turns, (double)(turn + 1) / (double)turns);
}

tc_status tc_price_part(tc_cost *cost, const tc_task *task, mpz_srcptr modulus, const tc_work *work)
{
    tc_plan plan;
    TC_TRY(tc_plan_best(&plan, &(tc_query){.task = task, .modulus = modulus}, work));
    tc_cost_add(cost, &plan.cost);
    return TC_OK;
}
