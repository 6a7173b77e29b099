/* The lists of a draft, which every step shares. */
#include "cover/lowering/draft.h"

#include <string.h>

static tc_status too_many(const tc_draft *draft)
{
    return tc_fail(draft->budget->run->error, TC_LIMIT,
                   "the board has too many placements to sweep");
}

uint32_t *tc_draft_add_placement(tc_draft *draft, tc_cover_placement placement)
{
    tc_cover *cover = draft->cover;
    if (draft->covered_count + placement.size >= UINT32_MAX / 2) {
        (void)too_many(draft);
        return NULL;
    }
    if (!TC_BUDGET_RESERVE(draft->budget, cover->covered, draft->covered_count + placement.size) ||
        !TC_BUDGET_RESERVE(draft->budget, cover->placements, cover->placement_count + 1))
        return NULL;
    placement.start = (uint32_t)draft->covered_count;
    cover->placements[cover->placement_count++] = placement;
    draft->covered_count += placement.size;
    return cover->covered + placement.start;
}

tc_cover tc_draft_start_again(tc_draft *draft)
{
    tc_cover *cover = draft->cover;
    const tc_cover old = *cover;
    draft->old_blocks[0] = cover->placements;
    draft->old_blocks[1] = cover->covered;
    cover->placements = NULL;
    cover->covered = NULL;
    cover->placement_count = draft->covered_count = 0;
    return old;
}

tc_status tc_draft_add_label(tc_draft *draft, tc_cover_label label)
{
    if (!TC_BUDGET_RESERVE(draft->budget, draft->cover->labels, draft->label_count + 1))
        return TC_LIMIT;
    draft->cover->labels[draft->label_count++] = label;
    return TC_OK;
}

tc_status tc_draft_add_rule(tc_draft *draft, tc_rule_item rule)
{
    if (!TC_BUDGET_RESERVE(&draft->lists, draft->rules, draft->rule_count + 1))
        return TC_LIMIT;
    draft->rules[draft->rule_count++] = rule;
    return TC_OK;
}

tc_status tc_draft_touch(tc_draft *draft, size_t placement, size_t rule)
{
    if (draft->touch_count >= UINT32_MAX / 4)
        return too_many(draft);
    if (!TC_BUDGET_RESERVE(&draft->lists, draft->touches, draft->touch_count + 1))
        return TC_LIMIT;
    draft->touches[draft->touch_count++] = (tc_touch){(uint32_t)placement, (uint32_t)rule};
    return tc_budget_tick(draft->budget, 2, 0);
}

tc_status tc_draft_weight(uint32_t *index, tc_draft *draft, mpz_srcptr weight)
{
    /* Most problems have a few weights. One that has many may list some twice. */
    enum { SEARCHED = 64 };
    tc_cover *cover = draft->cover;
    for (*index = 0; *index < cover->weight_count && *index < SEARCHED; ++*index)
        if (mpz_cmp(cover->weights + *index, weight) == 0)
            return TC_OK;
    if (!TC_BUDGET_RESERVE(draft->budget, cover->weights, cover->weight_count + 1))
        return TC_LIMIT;
    TC_TRY(tc_budget_charge(draft->budget, (double)tc_weight_bytes(weight)));
    *index = (uint32_t)cover->weight_count++;
    mpz_init_set(cover->weights + *index, weight);
    return TC_OK;
}

/* Which of a placement's sites the sweep meets first. */
static uint32_t anchor(const tc_draft *draft, const tc_cover_placement *placement)
{
    const uint32_t *sites = tc_cover_items_of(draft->cover, placement);
    uint32_t best = 0;
    for (uint32_t i = 1; i < placement->size; i++)
        if (draft->place[sites[i]] < draft->place[sites[best]])
            best = i;
    return best;
}

static uint32_t first_place(const tc_draft *draft, size_t number)
{
    const tc_cover_placement *placement = &draft->cover->placements[number];
    return draft->place[tc_cover_items_of(draft->cover, placement)[anchor(draft, placement)]];
}

/* Pieces were found by tile and shape, so only placements of one shape can be out of order. */
static bool is_listed_before(const tc_draft *draft, uint32_t a, uint32_t b)
{
    const tc_cover *cover = draft->cover;
    const tc_cover_placement *left = &cover->placements[a], *right = &cover->placements[b];
    if (!left->pieces || !right->pieces)
        return false;
    const tc_cover_label *one = &cover->labels[left->first_piece],
                         *other = &cover->labels[right->first_piece];
    return one->tile == other->tile && one->shape == other->shape &&
           anchor(draft, left) < anchor(draft, right);
}

tc_status tc_draft_arrange(tc_draft *draft)
{
    const size_t count = draft->cover->placement_count;
    if (!TC_BUDGET_RESERVE(&draft->lists, draft->first, draft->sites + 2) ||
        !TC_BUDGET_RESERVE(&draft->lists, draft->listed, count))
        return TC_LIMIT;
    uint32_t *first = draft->first, *listed = draft->listed;
    memset(first, 0, (draft->sites + 2) * sizeof *first);
    for (size_t i = 0; i < count; i++)
        first[first_place(draft, i) + 2]++;
    for (size_t place = 0; place < draft->sites; place++)
        first[place + 2] += first[place + 1];
    for (uint32_t i = 0; i < count; i++)
        listed[first[first_place(draft, i) + 1]++] = i;
    for (size_t place = 0; place < draft->sites; place++)
        for (uint32_t i = first[place] + 1; i < first[place + 1]; i++) {
            const uint32_t moved = listed[i];
            uint32_t at = i;
            for (; at > first[place] && is_listed_before(draft, moved, listed[at - 1]); at--)
                listed[at] = listed[at - 1];
            listed[at] = moved;
        }
    return tc_budget_tick(draft->budget, 4 * draft->covered_count, 0);
}

int64_t tc_draft_score(const tc_draft *draft, const int32_t *scores, size_t area)
{
    int64_t score = 0;
    for (size_t i = 0; i < draft->task->statistics; i++)
        score += draft->strides[i] * ((scores ? scores[i] : 0) + draft->shifts[i] * (int64_t)area);
    return score;
}

size_t tc_draft_cells(const tc_draft *draft, const tc_cover_label *label)
{
    const tc_task *task = draft->task;
    draft->cells[0] = label->offset;
    if (label->tile == TC_GAP)
        return 1;
    const tc_placement piece = {label->tile, label->shape,
                                tc_board_point(&task->board, label->offset)};
    return tc_place(draft->cells, &task->board, draft->flags, &task->tiles, &piece)
               ? task->tiles.tiles[label->tile].area
               : 0;
}
