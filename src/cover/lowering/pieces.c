/* Lists a task's cells, and every piece that fits with its weight and score. */
#include "cover/guess.h"
#include "cover/lowering/draft.h"

/* When split, a score is an index into the table of values, and no part of it may be negative. */
static void choose_packing(tc_draft *draft)
{
    const tc_task *task = draft->task;
    int64_t stride = 1;
    for (size_t i = task->statistics; i-- > 0;) {
        draft->strides[i] = stride;
        if (task->tally != TC_TALLY_SPLIT)
            continue;
        const tc_statistic_range range = tc_task_range(task, i);
        draft->shifts[i] = (int64_t)range.shift;
        stride *= (int64_t)range.count;
    }
}

int64_t tc_draft_score(const tc_draft *draft, const int32_t *scores, size_t area)
{
    int64_t score = 0;
    for (size_t i = 0; i < draft->task->statistics; i++)
        score += draft->strides[i] * ((scores ? scores[i] : 0) + draft->shifts[i] * (int64_t)area);
    return score;
}

/* A secondary item is no site, but a rule. */
static tc_status find_sites(tc_draft *draft)
{
    const tc_board *board = &draft->task->board;
    tc_budget *budget = &draft->lists;
    TC_TRY(tc_board_check_drawable(board, budget->run->error));
    /* Filling the memory would take minutes, so a list that cannot fit is not begun. */
    const double least = draft->by_edges ? 0 : tc_least_cover_bytes(draft->task);
    const double memory = (double)budget->run->machine.memory;
    if (least > memory)
        return tc_fail(budget->run->error, TC_LIMIT,
                       "listing the pieces of %s needs over %s and the limit is %s",
                       tc_task_name(draft->task).text, tc_show_bytes(least).text,
                       tc_show_bytes(memory).text);
    const size_t volume = draft->volume = tc_board_volume(board);
    TC_TRY_RESERVE(budget, draft->site_of, volume);
    TC_TRY_RESERVE(budget, draft->cell_of, volume);
    TC_TRY_RESERVE(budget, draft->flags, volume);
    TC_TRY_RESERVE(budget, draft->cells, tc_tiles_largest_area(&draft->task->tiles));
    tc_board_paint(draft->flags, board);
    const uint64_t required_rows = board->size[TC_ROW] - board->secondary;
    for (size_t cell = 0; cell < volume; cell++) {
        const bool is_site =
            draft->flags[cell] && (!board->secondary || cell % board->size[TC_ROW] < required_rows);
        draft->site_of[cell] = is_site ? (uint32_t)draft->sites : TC_NO_SITE;
        if (is_site)
            draft->cell_of[draft->sites++] = (uint32_t)cell;
    }
    draft->area = draft->sites;
    return TC_OK;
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

/* A gap has no shape. */
static tc_status try_piece(tc_draft *draft, tc_cover_label label, const tc_shape *shape,
                           tc_worth *worth)
{
    const tc_task *task = draft->task;
    const size_t area = tc_draft_cells(draft, &label);
    tc_cover_placement placement = {(uint32_t)draft->covered_count,
                                    .first_piece = (uint32_t)draft->label_count, .pieces = 1};
    for (size_t i = 0; i < area; i++)
        if (draft->site_of[draft->cells[i]] != TC_NO_SITE)
            TC_TRY(tc_draft_cover(draft, draft->site_of[draft->cells[i]]));
    if (draft->covered_count == placement.start)
        return TC_OK;
    const int32_t *scores = shape ? shape->score : NULL;
    if (shape && (shape->weight || shape->by_place)) {
        TC_TRY(tc_shape_worth(worth, shape, task->statistics,
                              tc_board_point(&task->board, label.offset), draft->budget));
        if (!mpz_sgn(worth->weight)) {
            draft->covered_count = placement.start;
            return TC_OK;
        }
        TC_TRY(tc_draft_weight(&placement.weight, draft, worth->weight));
        scores = worth->score;
    }
    placement.score = tc_draft_score(draft, scores, area);
    TC_TRY(tc_draft_add_placement(draft, placement));
    return tc_draft_add_label(draft, label);
}

tc_status tc_draft_find_pieces(tc_draft *draft)
{
    const tc_task *task = draft->task;
    TC_SCOPED(tc_worth_clear) tc_worth worth = {0};
    mpz_init_set_ui(worth.weight, 1);
    choose_packing(draft);
    TC_TRY(find_sites(draft));
    TC_TRY(tc_draft_weight(&(uint32_t){0}, draft, worth.weight));
    for (uint32_t t = 0; t < task->tiles.count && !draft->by_edges; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        for (uint32_t s = 0; tile->max_copies > 0 && s < tile->shape_count; s++) {
            const tc_shape *shape = &tile->shapes[s];
            const size_t step = shape->footing == TC_FOOTING_ROW ? task->board.size[TC_ROW] : 1;
            for (size_t offset = shape->row; offset < draft->volume; offset += step) {
                TC_TRY(try_piece(draft, (tc_cover_label){t, s, (uint32_t)offset}, shape, &worth));
                /* A long piece that goes round a join may fail only at its last cell. */
                TC_TRY(tc_budget_tick(draft->budget, 8 + tile->area, 0));
            }
        }
    }
    draft->fitting = draft->label_count;
    for (size_t site = 0; task->maximal && site < draft->sites; site++)
        TC_TRY(try_piece(draft, (tc_cover_label){TC_GAP, 0, draft->cell_of[site]}, NULL, NULL));
    return TC_OK;
}
