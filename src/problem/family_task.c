/* The board and tiles that a problem has at one n, or at one entry of a table. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "problem/definition.h"

static tc_signed_wide evaluate(tc_linear linear, uint64_t n)
{
    return linear.constant + (tc_signed_wide)linear.slope * n;
}

/* Opens a message about a family with its n. */
static tc_status fail_at(const tc_problem *problem, uint64_t n, tc_status status, tc_error *error)
{
    if (error && status == TC_INVALID && tc_problem_is_family(problem))
        tc_set_message(error, "at n = %" PRIu64 ", %s", n, error->message);
    return status;
}

/* The entry of a catalogued table at `position`, from 0, along the antidiagonals. */
static void table_sizes(uint64_t size[TC_AXES], const tc_problem *problem, uint64_t position)
{
    tc_signed_wide diagonal = (tc_signed_wide)sqrt(2 * (double)position) + 2;
    while (diagonal * (diagonal + 1) / 2 > position)
        diagonal--;
    const uint64_t along = (uint64_t)(position - diagonal * (diagonal + 1) / 2);
    const uint64_t row = problem->table.rows_falling ? (uint64_t)diagonal - along : along;
    size[TC_ROW] = problem->table.scale * (problem->entry->offset + row);
    size[TC_COL] = problem->table.scale * (problem->entry->offset + (uint64_t)diagonal - row);
    size[TC_LAYER] = 1;
}

static tc_status find_sizes(uint64_t size[TC_AXES], const tc_problem *problem, uint64_t n,
                            tc_error *error)
{
    if (!problem->has_board)
        return tc_fail(error, TC_INVALID, "a board is needed, such as 8x8 or --region FILE");
    if (problem->entry && n < problem->entry->offset)
        return tc_fail(error, TC_INVALID, "%s has not begun; its first index is %" PRIu64,
                       problem->label, problem->entry->offset);
    if (problem->entry && problem->entry->is_table) {
        table_sizes(size, problem, n - problem->entry->offset);
        return TC_OK;
    }
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t factor =
            problem->board.outline == TC_OUTLINE_AZTEC && axis <= TC_COL ? 2 : 1;
        const tc_signed_wide value = evaluate(problem->size[axis], n);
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
                             uint64_t n, tc_error *error)
{
    bool inside = true;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const tc_signed_wide at = evaluate(hole->at[axis], n);
        inside &= at >= 1 && at <= board->size[axis];
        cell->at[axis] = (uint64_t)(at - 1);
    }
    if (inside && tc_board_cell(board, *cell))
        return TC_OK;
    char place[128];
    int length = 0;
    for (unsigned axis = 0; axis < (board->solid ? 3U : 2U); axis++)
        length += snprintf(place + length, sizeof place - (size_t)length, "%s%.0Lf",
                           axis ? "," : "", (long double)evaluate(hole->at[axis], n));
    return tc_fail(error, TC_INVALID,
                   "the hole %s is not a cell of %s; rows and columns count from 1 at the top left",
                   place, tc_task_name(&(tc_task){.board = *board}).text);
}

static tc_status cut_holes(tc_board *board, const tc_problem *problem, uint64_t n, tc_error *error)
{
    board->holes = tc_alloc(problem->hole_count, sizeof(tc_point));
    if (!board->holes)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < problem->hole_count; i++)
        TC_TRY(locate_hole(&board->holes[i], board, &problem->holes[i], n, error));
    qsort(board->holes, problem->hole_count, sizeof(tc_point), tc_point_compare);
    for (size_t i = 0; i < problem->hole_count; i++)
        if (!i || tc_point_compare(&board->holes[i], &board->holes[board->hole_count - 1]))
            board->holes[board->hole_count++] = board->holes[i];
    return TC_OK;
}

static tc_status build_board(tc_board *board, const tc_problem *problem,
                             const uint64_t size[TC_AXES], uint64_t n, tc_error *error)
{
    TC_TRY(tc_board_copy(board, &problem->board, error));
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        board->size[axis] = size[axis];
    tc_status status = problem->hole_count ? cut_holes(board, problem, n, error) : TC_OK;
    const bool redraw = board->outline == TC_OUTLINE_PICTURE
                            ? board->hole_count > 0
                            : board->outline == TC_OUTLINE_AZTEC && tc_board_is_wrapped(board);
    if (status == TC_OK && redraw)
        status = tc_board_redraw(board, error);
    if (status == TC_OK && redraw)
        tc_board_settle_walls(board);
    if (status == TC_OK && problem->up_to_symmetry)
        status = tc_board_crop(board, error);
    if (status != TC_OK)
        tc_board_clear(board);
    return status;
}

tc_status tc_problem_board(tc_board *board, const tc_problem *problem, uint64_t n, tc_error *error)
{
    uint64_t size[TC_AXES];
    *board = (tc_board){0};
    tc_status status = find_sizes(size, problem, n, error);
    if (status == TC_OK)
        status = build_board(board, problem, size, n, error);
    return fail_at(problem, n, status, error);
}

/* The longest block along each axis. On a twisted axis it may go round twice. */
static void find_room(uint64_t room[TC_AXES], const tc_board *board)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        room[axis] = board->size[axis];
        if (board->join[axis] == TC_JOIN_TWISTED && room[axis] <= UINT64_MAX / 2)
            room[axis] *= 2;
    }
}

/* A strip has the same tiles at every n, so they are chosen for an endless one. */
static void find_strip_room(uint64_t room[TC_AXES], const tc_problem *problem, unsigned growing)
{
    tc_board endless = problem->board;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        endless.size[axis] = axis == growing ? UINT64_MAX : (uint64_t)problem->size[axis].constant;
    find_room(room, &endless);
}

bool tc_problem_is_strip(const tc_problem *problem, unsigned *axis, uint64_t *growth)
{
    unsigned moving = 0, growing = 0;
    for (unsigned i = 0; i < TC_AXES; i++) {
        moving += problem->size[i].slope != 0;
        growing = problem->size[i].slope ? i : growing;
    }
    /* Cropping, huge blocks and wide squares would make one board unlike the next. */
    if (moving != 1 || problem->size[growing].slope < 0 ||
        problem->board.outline != TC_OUTLINE_BOX || problem->tiles.block_count ||
        (problem->up_to_symmetry && problem->hole_count))
        return false;
    uint64_t room[TC_AXES];
    find_strip_room(room, problem, growing);
    if (problem->tiles.squares && tc_tile_set_largest_square(&problem->tiles, room) > TC_SMALL_SIDE)
        return false;
    *axis = growing;
    *growth = (uint64_t)problem->size[growing].slope;
    return true;
}

/* Completes a task that has only its board. */
static tc_status add_tiles(tc_task *task, const tc_problem *problem, tc_error *error)
{
    uint64_t room[TC_AXES], growth;
    unsigned axis;
    if (tc_problem_is_strip(problem, &axis, &growth))
        find_strip_room(room, problem, axis);
    else
        find_room(room, &task->board);
    task->tally = problem->split ? TC_TALLY_SPLIT : TC_TALLY_COUNT;
    task->statistics = problem->split;
    task->fault_free = problem->fault_free ? TC_ALL_AXES : 0;
    task->up_to_symmetry = problem->up_to_symmetry;
    const tc_status status =
        tc_tile_set_expand(&task->tiles, &problem->tiles, room, task->up_to_symmetry, error);
    if (status != TC_OK)
        tc_task_clear(task);
    return status;
}

tc_status tc_problem_task(tc_task *task, const tc_problem *problem, uint64_t n, tc_error *error)
{
    *task = (tc_task){0};
    TC_TRY(tc_problem_board(&task->board, problem, n, error));
    return add_tiles(task, problem, error);
}

tc_status tc_problem_task_on(tc_task *task, const tc_problem *problem, uint64_t rows, uint64_t cols,
                             tc_error *error)
{
    *task = (tc_task){0};
    if (problem->has_board)
        return tc_fail(error, TC_INVALID, "a table supplies its own boards; leave out %s",
                       problem->label);
    TC_TRY(build_board(&task->board, problem, (uint64_t[]){rows, cols, 1}, 0, error));
    return add_tiles(task, problem, error);
}

tc_status tc_only_task(tc_task *task, const tc_problem *problem, tc_error *error)
{
    *task = (tc_task){0};
    if (tc_problem_is_family(problem))
        return tc_fail(error, TC_INVALID,
                       "%.100s depends on n; give fixed sizes, or use seq with a range of n",
                       tc_problem_label(problem));
    return tc_problem_task(task, problem, 0, error);
}
