/* The least n at which a family has a board. */
#include "base/error.h"
#include "problem/definition.h"

/* The n that meet every condition so far. */
typedef struct interval {
    tc_signed_wide low, high;
} interval;

/* Requires a * row + b * col + c * size + d >= 0. */
static void require(interval *range, const int weight[4], tc_linear row, tc_linear col,
                    tc_linear size)
{
    const tc_signed_wide constant =
        weight[0] * row.constant + weight[1] * col.constant + weight[2] * size.constant + weight[3];
    const tc_signed_wide slope = weight[0] * (tc_signed_wide)row.slope +
                                 weight[1] * (tc_signed_wide)col.slope +
                                 weight[2] * (tc_signed_wide)size.slope;
    if (constant < 0 && slope <= 0) {
        range->high = -1;
    } else if (constant < 0) {
        const tc_signed_wide least = (slope - 1 - constant) / slope;
        range->low = least > range->low ? least : range->low;
    } else if (slope < 0) {
        const tc_signed_wide most = constant / -slope;
        range->high = most < range->high ? most : range->high;
    }
}

static void require_on_board(interval *range, const tc_problem *problem, const tc_linear *at)
{
    static const int between[2][4] = {{1, 0, 0, -1}, {-1, 0, 1, 0}};
    static const int diamond[4][4] = {{1, 1, -1, -1}, {-1, -1, 3, 1}, {-1, 1, 1, 0}, {1, -1, 1, 0}};
    if (problem->board.outline == TC_OUTLINE_AZTEC) {
        for (unsigned side = 0; side < 4; side++)
            require(range, diamond[side], at[TC_ROW], at[TC_COL], problem->size[TC_ROW]);
        return;
    }
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        for (unsigned side = 0; side < 2; side++)
            require(range, between[side], at[axis], at[axis], problem->size[axis]);
}

static tc_status try_board(const tc_problem *problem, uint64_t n, tc_error *error)
{
    tc_board board;
    TC_TRY(tc_problem_board(&board, problem, n, error));
    tc_board_clear(&board);
    return TC_OK;
}

static tc_status find_first_board(tc_problem *problem, tc_error *error)
{
    static const int non_negative[4] = {0, 0, 1, 0};
    interval range = {tc_problem_first_index(problem), UINT64_MAX};
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        require(&range, non_negative, problem->size[axis], problem->size[axis],
                problem->size[axis]);
    for (size_t i = 0; i < problem->hole_count; i++)
        require_on_board(&range, problem, problem->holes[i].at);
    /* In a picture, a hole may be within the bounds and yet on no cell. */
    for (; range.low <= range.high; range.low++) {
        problem->first_board = (uint64_t)range.low;
        if (problem->board.outline != TC_OUTLINE_PICTURE)
            return TC_OK;
        const tc_status status = try_board(problem, problem->first_board, error);
        if (status != TC_INVALID)
            return status;
    }
    return tc_fail(error, TC_INVALID,
                   "%s has no board at any n >= 0: a size is negative or a hole is off the board",
                   problem->label);
}

tc_status tc_problem_finish(tc_problem *problem, tc_error *error)
{
    if (!problem->has_board && tc_problem_is_family(problem))
        return tc_fail(error, TC_INVALID, "a hole that moves with n needs a family, such as nxn");
    if (!problem->has_board)
        return TC_OK;
    return tc_problem_is_family(problem) ? find_first_board(problem, error)
                                         : try_board(problem, 0, error);
}
