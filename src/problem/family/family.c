/* A problem as the user gave it: what kind it is, and the least n that has a board. */
#include "problem/private.h"

void tc_problem_free(tc_problem *problem)
{
    if (!problem)
        return;
    tc_free(problem->text);
    tc_buffer_clear(&problem->words);
    tc_buffer_clear(&problem->notes);
    tc_board_clear(&problem->board);
    tc_graph_clear(&problem->graph);
    tc_tiles_clear(&problem->settled);
    mpz_clear(problem->modulus);
    mpz_clear(problem->length);
    /* The problem is in its own arena, so that must leave it first. */
    tc_arena arena = problem->arena;
    tc_arena_clear(&arena);
}

bool tc_problem_is_family(const tc_problem *problem)
{
    return problem->has_board && (problem->uses & ~problem->given);
}

bool tc_problem_is_split(const tc_problem *problem)
{
    return problem->rules.tally == TC_TALLY_SPLIT && !problem->entry;
}

uint64_t tc_problem_first_index(const tc_problem *problem)
{
    return problem->entry ? problem->entry->offset : problem->first_board;
}

const char *tc_problem_label(const tc_problem *problem)
{
    return problem->label;
}

const char *tc_problem_notes(const tc_problem *problem)
{
    return problem->notes.text ? problem->notes.text : "";
}

tc_lattice tc_problem_lattice(const tc_problem *problem)
{
    return problem->board.lattice;
}

mpz_srcptr tc_problem_modulus(const tc_problem *problem)
{
    return mpz_sgn(problem->modulus) ? problem->modulus : NULL;
}

bool tc_problem_given_index(const tc_problem *problem, uint64_t *n)
{
    *n = problem->at.value[TC_VAR_N];
    return problem->given >> TC_VAR_N & 1;
}

bool tc_problem_is_table(const tc_problem *problem)
{
    return problem->entry ? problem->entry->order != TC_ORDER_SEQUENCE
                          : (problem->uses & ~problem->given) >> TC_VAR_M & 1;
}

bool tc_problem_is_strip(const tc_problem *problem, uint64_t m, unsigned *axis, uint64_t *growth)
{
    const bool straightened = tc_straightened_side(problem) < TC_AXES;
    /* Cropping would make one board unlike the next. */
    const bool is_cropped = (problem->rules.up_to_symmetry || problem->rules.invariant) &&
                            (problem->hole_count || problem->condition_count);
    if (problem->board.outline != TC_OUTLINE_BOX || is_cropped ||
        (tc_lattice_is_staggered(problem->board.lattice) && !straightened) ||
        (problem->entry && tc_problem_is_table(problem)) ||
        (problem->given | problem->rules_use) >> TC_VAR_N & 1)
        return false;
    unsigned moving = 0;
    for (unsigned i = 0; i < TC_AXES; i++) {
        tc_linear side;
        if (!tc_quantity_is_linear(&side, &problem->size[i], m) || side.slope < 0)
            return false;
        if (side.slope) {
            moving++;
            *axis = straightened ? TC_COL : i;
            *growth = (uint64_t)side.slope;
        }
    }
    return moving == 1;
}

/* Only the sizes and holes decide whether there is a board. */
static tc_status try_board(const tc_problem *problem, tc_bindings at, tc_error *error)
{
    if (tc_straightened_side(problem) < TC_AXES)
        return tc_problem_sizes((uint64_t[TC_AXES]){0}, problem, &at, error);
    TC_SCOPED(tc_board_clear) tc_board board = {0};
    return tc_problem_outline(&board, problem, &at, error);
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
    tc_status status = TC_INVALID;
    while (n && (status = try_board(problem, (tc_bindings){{n}}, error)) == TC_INVALID)
        n = n >> 63 ? 0 : 2 * n;
    if (!n)
        return tc_fail(error, TC_INVALID,
                       "%s has no board at any n that was tried: a size is negative or a hole is "
                       "off the board",
                       problem->label);
    for (uint64_t step = n / 4; step > 0 && status != TC_LIMIT; step /= 2) {
        status = try_board(problem, (tc_bindings){{n - step}}, error);
        n -= status == TC_OK ? step : 0;
    }
    problem->first_board = n;
    return status == TC_LIMIT ? status : TC_OK;
}

tc_status tc_problem_finish(tc_problem *problem, tc_error *error)
{
    problem->uses |= (problem->rules_use & TC_OF_FAMILY) | (problem->entry ? 1U << TC_VAR_N : 0);
    problem->given |= problem->entry ? 1U << TC_VAR_M : 0;
    /* Tiles that are the same on every board are made once. Others are tried on a board with no
     * room, so that a mistake in them shows at once. */
    if (!problem->is_settled && !tc_tile_list_uses(&problem->tiles) &&
        !(problem->rules.statistics && tc_tile_list_uses(&problem->statistics->tiles))) {
        TC_TRY(tc_problem_tiles(&problem->settled, problem, (tc_tile_room){{0, 0, 1}}, error));
        problem->is_settled = !tc_tile_list_is_elastic(&problem->tiles);
    }
    if (problem->entry && tc_problem_is_table(problem))
        problem->first_board = problem->entry->offset;
    else if (problem->has_board && !(problem->uses >> TC_VAR_M & 1))
        return tc_problem_is_family(problem) || problem->entry
                   ? find_first_board(problem, error)
                   : try_board(problem, problem->at, error);
    return TC_OK;
}
