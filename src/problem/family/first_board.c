/* The last steps in defining a problem: what it depends on, and the least n that has a board. */
#include "problem/private.h"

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

/* Tries the first n one by one. Past those, a family that has begun is taken to go on, so its start
 * is found by doubling and halving. */
static tc_status find_first_board(tc_problem *problem, tc_error *error)
{
    enum { TRIED = 2048 };
    uint64_t n = tc_problem_first_index(problem);
    for (; n < TRIED; n++) {
        problem->first_board = n;
        const tc_status status = try_board(problem, (tc_bindings){{n}}, error);
        if (status != TC_INVALID)
            return status;
    }
    while (n && try_board(problem, (tc_bindings){{n}}, NULL) != TC_OK)
        n = n >> 63 ? 0 : 2 * n;
    if (!n)
        return tc_fail(error, TC_INVALID,
                       "%s has no board at any n that was tried: a size is negative or a hole is "
                       "off the board",
                       problem->label);
    for (uint64_t step = n / 4; step > 0; step /= 2)
        n -= try_board(problem, (tc_bindings){{n - step}}, NULL) == TC_OK ? step : 0;
    problem->first_board = n;
    return TC_OK;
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
