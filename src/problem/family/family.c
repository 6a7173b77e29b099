/* A problem as the user gave it: what kind it is. */
#include "base/memory.h"
#include "problem/private.h"

static void free_measures(tc_measure *measures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tc_tile_list_clear(&measures[i].tiles);
        tc_expression_free(measures[i].value);
    }
    tc_free(measures);
}

void tc_problem_free(tc_problem *problem)
{
    if (!problem)
        return;
    tc_free(problem->label);
    tc_free(problem->text);
    tc_buffer_clear(&problem->words);
    tc_buffer_clear(&problem->notes);
    tc_board_clear(&problem->board);
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        tc_expression_free(problem->size[axis].expression);
        for (size_t i = 0; i < problem->hole_count; i++)
            tc_expression_free(problem->holes[i].at[axis].expression);
    }
    tc_free(problem->holes);
    for (size_t i = 0; i < problem->condition_count; i++)
        tc_expression_free(problem->conditions[i]);
    tc_free((void *)problem->conditions);
    tc_graph_clear(&problem->graph);
    tc_tile_list_clear(&problem->tiles);
    tc_tiles_clear(&problem->settled);
    free_measures(problem->weights, problem->weight_count);
    free_measures(problem->statistics, problem->rules.statistics);
    mpz_clears(problem->modulus, problem->length, NULL);
    tc_free(problem);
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

const tc_entry *tc_problem_entry(const tc_problem *problem)
{
    return problem->entry;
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

unsigned tc_problem_measures_use(const tc_problem *problem)
{
    unsigned uses = 0;
    for (size_t i = 0; i < problem->weight_count; i++)
        uses |= tc_expression_uses(problem->weights[i].value) |
                tc_tile_list_uses(&problem->weights[i].tiles);
    for (size_t i = 0; i < problem->rules.statistics; i++)
        uses |= tc_expression_uses(problem->statistics[i].value) |
                tc_tile_list_uses(&problem->statistics[i].tiles);
    return uses;
}

unsigned tc_problem_rules_use(const tc_problem *problem)
{
    unsigned uses = tc_tile_list_uses(&problem->tiles) | tc_problem_measures_use(problem);
    for (size_t i = 0; i < problem->condition_count; i++)
        uses |= tc_expression_uses(problem->conditions[i]);
    return uses;
}

bool tc_problem_is_strip(const tc_problem *problem, uint64_t m, unsigned *axis, uint64_t *growth)
{
    const tc_task *rules = &problem->rules;
    const bool straightened = tc_straightened_side(problem) < TC_AXES;
    /* Cropping would make one board unlike the next. */
    if (problem->board.outline != TC_OUTLINE_BOX ||
        (tc_lattice_is_staggered(problem->board.lattice) && !straightened) ||
        (problem->entry && problem->entry->order != TC_ORDER_SEQUENCE) ||
        (problem->given >> TC_VAR_N & 1) ||
        ((rules->up_to_symmetry || rules->invariant) &&
         (problem->hole_count || problem->condition_count)))
        return false;
    unsigned moving = 0;
    for (unsigned i = 0; i < TC_AXES; i++) {
        tc_linear side;
        if (!tc_quantity_is_linear(&side, &problem->size[i], m) || side.slope < 0)
            return false;
        moving += side.slope != 0;
        *axis = side.slope ? (straightened ? TC_COL : i) : *axis;
        *growth = side.slope ? (uint64_t)side.slope : *growth;
    }
    return moving == 1 && !(tc_problem_rules_use(problem) >> TC_VAR_N & 1);
}
