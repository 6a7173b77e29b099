/* The last steps in defining a problem: what it depends on, and the least n that has a board. */
#include "problem/private.h"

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

/* False unless every size and hole is linear in n. */
static bool narrow(interval *range, const tc_problem *problem)
{
    static const int non_negative[4] = {0, 0, 1, 0}, between[2][4] = {{1, 0, 0, -1}, {-1, 0, 1, 0}};
    static const int diamond[4][4] = {{1, 1, -1, -1}, {-1, -1, 3, 1}, {-1, 1, 1, 0}, {1, -1, 1, 0}};
    const bool aztec = problem->board.outline == TC_OUTLINE_AZTEC,
               boxed = !aztec && !tc_lattice_is_staggered(problem->board.lattice);
    tc_linear size[TC_AXES], at[TC_AXES];
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        if (!tc_quantity_is_linear(&size[axis], &problem->size[axis], 0))
            return false;
        require(range, non_negative, size[axis], size[axis], size[axis]);
    }
    for (size_t i = 0; i < problem->hole_count; i++) {
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            if (!tc_quantity_is_linear(&at[axis], &problem->holes[i].at[axis], 0))
                return false;
            for (unsigned side = 0; side < 2 && boxed; side++)
                require(range, between[side], at[axis], at[axis], size[axis]);
        }
        for (unsigned side = 0; side < 4 && aztec; side++)
            require(range, diamond[side], at[TC_ROW], at[TC_COL], size[TC_ROW]);
    }
    return true;
}

/* Only the sizes and holes decide whether there is a board. */
static tc_status try_board(const tc_problem *problem, tc_bindings at, tc_error *error)
{
    if (tc_straightened_side(problem) < TC_AXES)
        return tc_problem_sizes((uint64_t[TC_AXES]){0}, problem, &at, error);
    tc_board board;
    const tc_status status = tc_problem_outline(&board, problem, &at, error);
    tc_board_clear(&board);
    return status;
}

static tc_status find_first_board(tc_problem *problem, tc_error *error)
{
    enum { TRIED = 2000 };
    interval range = {tc_problem_first_index(problem), UINT64_MAX};
    const bool linear = narrow(&range, problem);
    /* In a picture, a hole may be within the bounds and yet on no cell. */
    const bool certain =
        linear && (!problem->hole_count || (problem->board.outline != TC_OUTLINE_PICTURE &&
                                            !tc_lattice_is_staggered(problem->board.lattice)));
    if (!certain && problem->board.outline != TC_OUTLINE_PICTURE && range.high > range.low + TRIED)
        range.high = range.low + TRIED;
    for (; range.low <= range.high; range.low++) {
        problem->first_board = (uint64_t)range.low;
        const tc_status status =
            certain ? TC_OK : try_board(problem, (tc_bindings){{problem->first_board}}, error);
        if (status != TC_INVALID)
            return status;
    }
    return tc_fail(error, TC_INVALID,
                   "%s has no board at any n %s: a size is negative or a hole is off the board",
                   problem->label, linear ? ">= 0" : "up to 2000");
}

static unsigned find_uses(const tc_problem *problem)
{
    unsigned uses = tc_problem_rules_use(problem);
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        uses |= problem->has_board ? tc_expression_uses(problem->size[axis].expression) : 0;
        for (size_t i = 0; i < problem->hole_count; i++)
            uses |= tc_expression_uses(problem->holes[i].at[axis].expression);
    }
    return uses & TC_OF_FAMILY;
}

/* Tiles that are the same on every board are made once. Others are tried on a board with no room,
 * so that a mistake in them shows at once. */
static tc_status settle_tiles(tc_problem *problem, tc_error *error)
{
    if (problem->is_settled || tc_tile_list_uses(&problem->tiles) ||
        (problem->rules.statistics && tc_tile_list_uses(&problem->statistics->tiles)))
        return TC_OK;
    TC_TRY(tc_problem_tiles(&problem->settled, problem, &(tc_tile_room){.room = {0, 0, 1}}, error));
    problem->is_settled = !tc_tile_list_is_elastic(&problem->tiles);
    return TC_OK;
}

tc_status tc_problem_finish(tc_problem *problem, tc_error *error)
{
    problem->uses = find_uses(problem) | (problem->entry ? 1U << TC_VAR_N : 0);
    problem->given |= problem->entry ? 1U << TC_VAR_M : 0;
    TC_TRY(settle_tiles(problem, error));
    if (problem->entry && problem->entry->order != TC_ORDER_SEQUENCE)
        problem->first_board = problem->entry->offset;
    if (!problem->has_board || problem->uses >> TC_VAR_M & 1 ||
        (problem->entry && problem->entry->order != TC_ORDER_SEQUENCE))
        return TC_OK;
    return tc_problem_is_family(problem) || problem->entry ? find_first_board(problem, error)
                                                           : try_board(problem, problem->at, error);
}
