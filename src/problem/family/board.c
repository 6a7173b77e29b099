/* The board that a problem has at one n, or at one entry of a table. */
#include "problem/private.h"

tc_status tc_problem_sizes(uint64_t size[TC_AXES], const tc_problem *problem, const tc_bindings *at,
                           tc_error *error)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t factor =
            problem->board.outline == TC_OUTLINE_AZTEC && axis <= TC_COL ? 2 : 1;
        tc_signed_wide value;
        TC_TRY(tc_quantity_at(&value, &problem->size[axis], at, error));
        if (value < 0)
            return tc_fail(error, TC_INVALID, "%s has a negative size", problem->label);
        if (value > UINT64_MAX / factor)
            return tc_fail(error, TC_INVALID, "%s has a side past the limit of 2^64-1",
                           problem->label);
        size[axis] = factor * (uint64_t)value;
    }
    return TC_OK;
}

static tc_status locate_hole(tc_point *cell, const tc_board *board, const tc_moving_point *hole,
                             const tc_bindings *at, tc_error *error)
{
    bool inside = true;
    tc_signed_wide written[TC_AXES];
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        TC_TRY(tc_quantity_at(&written[axis], &hole->at[axis], at, error));
        inside &= written[axis] >= 1 && written[axis] <= board->size[axis];
        cell->at[axis] = (uint64_t)(written[axis] - 1);
    }
    if (inside && tc_board_cell(board, *cell))
        return TC_OK;
    char layer[40] = "";
    if (board->solid)
        snprintf(layer, sizeof layer, ",%.0Lf", (long double)written[TC_LAYER]);
    return tc_fail(error, TC_INVALID,
                   "the hole %.0Lf,%.0Lf%s is not a cell of %s; rows and columns count from 1 at "
                   "the top left",
                   (long double)written[TC_ROW], (long double)written[TC_COL], layer,
                   tc_task_name(&(tc_task){.board = *board}).text);
}

static tc_status cut_holes(tc_board *board, const tc_problem *problem, const tc_bindings *at,
                           tc_error *error)
{
    board->holes = tc_alloc(problem->hole_count, sizeof(tc_point));
    if (!board->holes)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < problem->hole_count; i++)
        TC_TRY(locate_hole(&board->holes[i], board, &problem->holes[i], at, error));
    qsort(board->holes, problem->hole_count, sizeof(tc_point), tc_point_compare);
    for (size_t i = 0; i < problem->hole_count; i++)
        if (!i || tc_point_compare(&board->holes[i], &board->holes[board->hole_count - 1]))
            board->holes[board->hole_count++] = board->holes[i];
    return TC_OK;
}

/* A side past 2^64 reads UINT64_MAX. No other side may be mistaken for it, and no hole for one at
 * its far end. */
static tc_status check_endless(const tc_board *board, tc_error *error)
{
    size_t large = 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        large += board->size[axis] > INT64_MAX;
        for (size_t i = 0; i < board->hole_count; i++)
            large += board->holes[i].at[axis] >= INT64_MAX;
    }
    if (large == 1)
        return TC_OK;
    return tc_fail(error, TC_LIMIT,
                   "with a side past 2^64, other sides and the places of holes must be below 2^63");
}

tc_status tc_problem_outline(tc_board *board, const tc_problem *problem, const tc_bindings *at,
                             tc_error *error)
{
    uint64_t size[TC_AXES];
    *board = (tc_board){0};
    TC_TRY(tc_problem_sizes(size, problem, at, error));
    TC_TRY(tc_board_copy(board, &problem->board, error));
    if (tc_lattice_is_staggered(board->lattice) && board->outline != TC_OUTLINE_PICTURE)
        TC_TRY(tc_board_set_figure(board, size, error));
    else
        memcpy(board->size, size, sizeof size);
    TC_TRY(problem->hole_count ? cut_holes(board, problem, at, error) : TC_OK);
    return mpz_sgn(problem->length) ? check_endless(board, error) : TC_OK;
}

static tc_status apply_conditions(tc_board *board, const tc_problem *problem, tc_bindings at,
                                  tc_budget *budget)
{
    TC_INTEGER(passes);
    for (size_t i = 0, volume = tc_board_volume(board); i < volume; i++) {
        const tc_point cell = tc_board_point(board, i);
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            at.value[TC_VAR_R + axis] = cell.at[axis] + 1;
        for (size_t k = 0; k < problem->condition_count && board->picture[i]; k++) {
            TC_TRY(tc_expression_value(passes, problem->conditions[k], &at, budget));
            board->picture[i] = mpz_sgn(passes) ? board->picture[i] : 0;
        }
    }
    return TC_OK;
}

/* Holes stay a list, at any size of board, unless something needs them drawn. */
static bool needs_drawing(const tc_board *board, const tc_problem *problem, bool cropped)
{
    if (problem->condition_count)
        return true;
    if (board->outline == TC_OUTLINE_PICTURE)
        return board->hole_count > 0;
    if (board->outline == TC_OUTLINE_FIGURE)
        return cropped && board->hole_count;
    /* A diamond has two cells on each side of its bounding box. */
    return board->outline == TC_OUTLINE_AZTEC &&
           (tc_board_is_wrapped(board) || (cropped && board->hole_count >= 2));
}

tc_status tc_problem_board(tc_board *board, const tc_problem *problem, tc_bindings *at,
                           tc_budget *budget)
{
    const tc_run *run = budget->run;
    /* Symmetry is about the cells' own centre. But a slice that would be cropped may have a fault
     * line, which must stay. */
    const tc_task *rules = &problem->rules;
    const bool cropped =
        (rules->up_to_symmetry || rules->invariant) && rules->fault_free != TC_ALL_AXES;
    TC_TRY(tc_problem_outline(board, problem, at, run->error));
    if (needs_drawing(board, problem, cropped)) {
        TC_TRY(tc_board_check_drawable(board, run->error));
        if (tc_board_volume(board) > run->machine.memory)
            return tc_fail(run->error, TC_LIMIT, "drawing %.100s needs %s and the limit is %s",
                           problem->label, tc_show_bytes((double)tc_board_volume(board)).text,
                           tc_show_bytes((double)run->machine.memory).text);
        TC_TRY(tc_board_redraw(board, run->error));
        TC_TRY(problem->condition_count ? apply_conditions(board, problem, *at, budget) : TC_OK);
        tc_board_settle_walls(board);
        if (problem->condition_count)
            tc_board_undraw(board);
    }
    const tc_point origin = cropped ? tc_board_crop(board, rules->fault_free) : (tc_point){{0}};
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        at->value[TC_VAR_R + axis] = origin.at[axis] + 1;
    return TC_OK;
}
