/* Lowers a task to a cover, step by step, and keeps the lists that the steps share. */
#include "cover/lowering/draft.h"

tc_status tc_draft_cover(tc_draft *draft, size_t item)
{
    /* Items come by the million, so room is made for many at once. */
    enum { BATCH = 256 };
    if (draft->covered_count >= UINT32_MAX / 2)
        return tc_fail(draft->budget->run->error, TC_LIMIT,
                       "the board has too many placements to sweep");
    if (draft->covered_count % BATCH == 0) {
        TC_TRY_RESERVE(&draft->lists, draft->covered, draft->covered_count + BATCH);
        TC_TRY(tc_budget_tick(draft->budget, 4 * BATCH, 0));
    }
    draft->covered[draft->covered_count++] = (uint32_t)item;
    return TC_OK;
}

tc_status tc_draft_add_placement(tc_draft *draft, tc_cover_placement placement)
{
    TC_TRY_RESERVE(&draft->lists, draft->placements, draft->placement_count + 1);
    placement.size = (uint32_t)draft->covered_count - placement.start;
    draft->placements[draft->placement_count++] = placement;
    return TC_OK;
}

tc_status tc_draft_add_label(tc_draft *draft, tc_cover_label label)
{
    TC_TRY_RESERVE(draft->budget, draft->cover->labels, draft->label_count + 1);
    draft->cover->labels[draft->label_count++] = label;
    return TC_OK;
}

tc_status tc_draft_add_rule(tc_draft *draft, tc_rule_item rule)
{
    TC_TRY_RESERVE(&draft->lists, draft->rules, draft->rule_count + 1);
    draft->rules[draft->rule_count++] = rule;
    return TC_OK;
}

tc_status tc_draft_weight(uint32_t *index, tc_draft *draft, mpz_srcptr weight)
{
    /* Most problems have a few weights. One that has many may list some twice. */
    enum { SEARCHED = 64 };
    tc_cover *cover = draft->cover;
    for (*index = 0; *index < cover->weight_count && *index < SEARCHED; ++*index)
        if (mpz_cmp(cover->weights + *index, weight) == 0)
            return TC_OK;
    TC_TRY_RESERVE(draft->budget, cover->weights, cover->weight_count + 1);
    TC_TRY_ARRAY(draft->budget, mp_limb_t, limbs, mpz_size(weight) + 1);
    memcpy(limbs, mpz_limbs_read(weight), mpz_size(weight) * sizeof *limbs);
    *index = (uint32_t)cover->weight_count++;
    mpz_roinit_n(cover->weights + *index, limbs, mpz_sgn(weight) * (mp_size_t)mpz_size(weight));
    return TC_OK;
}

static tc_status take_step(tc_draft *draft, tc_status (*step)(tc_draft *draft))
{
    const tc_status status = step(draft);
    tc_budget_clear(&draft->step);
    return status;
}

static void end_draft(tc_draft *draft)
{
    tc_budget_clear(&draft->lists);
}

tc_status tc_cover_lower(tc_cover *cover, const tc_task *task, tc_lowering how, tc_budget *budget)
{
    *cover = (tc_cover){.tally = task->tally, .width = tc_task_width(task), .multiplier = 1};
    TC_SCOPED(end_draft)
    tc_draft draft = {task,
                      how,
                      .by_edges = !how.whole_pieces &&
                                  (how.slices ? tc_model_has_edges(task) : tc_task_is_local(task)),
                      budget,
                      .lists = {budget->run, .parent = budget},
                      .step = {budget->run, .parent = budget},
                      .cover = cover};
    if (task->tiles.unlisted && !draft.by_edges)
        return tc_fail(budget->run->error, TC_LIMIT,
                       "the tiles of %s are too many to list one by one", tc_task_name(task).text);
    TC_TRY(take_step(&draft, tc_draft_find_pieces));
    if (task->invariant)
        TC_TRY(take_step(&draft, tc_draft_quotient));
    TC_TRY(take_step(&draft, tc_draft_order));
    if (how.anchored && !task->invariant && !draft.by_edges && !tc_board_is_wrapped(&task->board))
        TC_TRY(take_step(&draft, tc_draft_break_symmetry));
    TC_TRY(take_step(&draft, draft.by_edges ? tc_draft_add_edges : tc_draft_add_rules));
    return take_step(&draft, tc_draft_assemble);
}
