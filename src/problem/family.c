/* A problem as the user gave it: what kind it is. */
#include "base/memory.h"
#include "problem/definition.h"

static bool is_table(const tc_problem *problem)
{
    return problem->entry && problem->entry->is_table;
}

void tc_problem_free(tc_problem *problem)
{
    if (!problem)
        return;
    tc_free(problem->label);
    tc_board_clear(&problem->board);
    tc_free(problem->holes);
    tc_tile_set_clear(&problem->tiles);
    mpz_clear(problem->modulus);
    tc_free(problem);
}

bool tc_problem_is_family(const tc_problem *problem)
{
    bool moves = is_table(problem);
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        moves |= problem->size[axis].slope != 0;
        for (size_t i = 0; i < problem->hole_count; i++)
            moves |= problem->holes[i].at[axis].slope != 0;
    }
    return moves;
}

bool tc_problem_is_split(const tc_problem *problem)
{
    return problem->split;
}

uint64_t tc_problem_first_index(const tc_problem *problem)
{
    return problem->entry ? problem->entry->offset : problem->first_board;
}

const char *tc_problem_label(const tc_problem *problem)
{
    return problem->label;
}

bool tc_problem_has_board(const tc_problem *problem)
{
    return problem->has_board;
}

mpz_srcptr tc_problem_modulus(const tc_problem *problem)
{
    return mpz_sgn(problem->modulus) ? problem->modulus : NULL;
}

const tc_catalogue_entry *tc_problem_entry(const tc_problem *problem)
{
    return problem->entry;
}

uint64_t tc_problem_first_board(const tc_problem *problem)
{
    return problem->first_board;
}

size_t tc_problem_hole_count(const tc_problem *problem)
{
    return problem->hole_count;
}

int64_t tc_problem_hole_speed(const tc_problem *problem, size_t hole, unsigned axis)
{
    return problem->holes[hole].at[axis].slope;
}
