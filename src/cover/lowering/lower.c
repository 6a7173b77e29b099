/* Lowers a task to a cover, step by step. */
#include "cover/lowering/draft.h"

static tc_status take_step(tc_draft *draft, tc_status (*step)(tc_draft *draft))
{
    const tc_status status = step(draft);
    tc_budget_clear(&draft->step);
    for (size_t i = 0; i < 2; i++) {
        tc_budget_free(draft->budget, draft->old_blocks[i]);
        draft->old_blocks[i] = NULL;
    }
    return status;
}

static tc_status take_steps(tc_draft *draft)
{
    const tc_task *task = draft->task;
    if (task->tiles.unlisted && !draft->by_edges)
        return tc_fail(draft->budget->run->error, TC_LIMIT,
                       "the tiles of %s are too many to list one by one", tc_task_name(task).text);
    TC_TRY(take_step(draft, tc_draft_find_sites));
    if (!draft->by_edges)
        TC_TRY(take_step(draft, tc_draft_find_pieces));
    if (task->invariant)
        TC_TRY(take_step(draft, tc_draft_quotient));
    TC_TRY(take_step(draft, tc_draft_order));
    if (draft->how.anchored && !task->invariant && !draft->by_edges)
        TC_TRY(take_step(draft, tc_draft_break_symmetry));
    TC_TRY(take_step(draft, draft->by_edges ? tc_draft_add_edges : tc_draft_add_rules));
    return take_step(draft, tc_draft_assemble);
}

tc_status tc_cover_lower(tc_cover *cover, const tc_task *task, tc_lowering how, tc_budget *budget)
{
    *cover = (tc_cover){.tally = task->tally, .width = tc_task_width(task), .multiplier = 1};
    tc_draft draft = {.task = task,
                      .how = how,
                      .by_edges = !how.whole_pieces && tc_task_is_local(task),
                      .budget = budget,
                      .lists = {.run = budget->run, .parent = budget},
                      .step = {.run = budget->run, .parent = budget},
                      .cover = cover};
    mpz_init(draft.worth.weight);
    const tc_status status = take_steps(&draft);
    mpz_clear(draft.worth.weight);
    tc_budget_clear(&draft.lists);
    return status;
}

void tc_cover_clear(tc_cover *cover, tc_budget *budget)
{
    for (size_t i = 0; i < cover->weight_count; i++) {
        tc_budget_refund(budget, tc_weight_bytes(cover->weights + i));
        mpz_clear(cover->weights + i);
    }
    void *const blocks[] = {cover->items,   cover->placements, cover->first, cover->covered,
                            cover->weights, cover->labels,     cover->ends};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tc_budget_free(budget, blocks[i]);
    *cover = (tc_cover){0};
}
