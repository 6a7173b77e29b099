/* The probability of each domino position: checks the request, and asks the determinant engine. */
#include "base/memory.h"
#include "engine/determinant/positions.h"
#include "engine/planar/positions.h"
#include "plan/options.h"
#include "problem/family.h"

#include <stdlib.h>
#include <string.h>

static tc_status check_request(const tc_problem *problem, const tc_options *options,
                               tc_error *error)
{
    if (!tc_problem_has_board(problem) || tc_problem_is_family(problem))
        return tc_fail(error, TC_INVALID, "probabilities need one board of fixed size, as in 8x8");
    if (tc_problem_modulus(problem))
        return tc_fail(error, TC_INVALID, "probabilities are exact fractions; leave out --mod");
    if (options->method && strcmp(options->method, tc_determinant_engine.method) != 0)
        return tc_fail(error, TC_UNSUPPORTED,
                       "--method %s gives no probabilities; --method determinant does",
                       options->method);
    return TC_OK;
}

static bool are_neighbours(const tc_tile *tile)
{
    bool all = tile->area == 2;
    for (size_t i = 0; i < tile->shape_count; i++)
        all &= tc_box_volume(tile->shapes[i].extent) == 2;
    return all;
}

static bool suits_planar_engine(const tc_task *task)
{
    const tc_features features = tc_task_features(task);
    return features & (TC_WEIGHTS | TC_STAGGERED) &&
           tc_task_is_within(task, TC_HOLES | TC_DIAMOND | TC_OTHER_TILES | TC_WEIGHTS |
                                       TC_BY_PLACE | TC_STAGGERED | TC_NAMES) &&
           task->board.lattice != TC_LATTICE_HEXAGONAL && task->tiles.count == 1 &&
           are_neighbours(&task->tiles.tiles[0]) && !tc_tiles_have_negative_weights(&task->tiles) &&
           tc_board_volume(&task->board);
}

static tc_status find_plain(tc_probabilities *found, const tc_task *task, const tc_run *run)
{
    if (!tc_task_has_plain_dominoes(task))
        return tc_fail(run->error, TC_INVALID, "probabilities are only for %s",
                       task->board.solid || task->board.lattice != TC_LATTICE_SQUARE
                           ? "a flat board of squares, or lozenges"
                           : "dominoes in any number, with no rule and no negative weight; leave "
                             "out --tiles and the like");
    if (!tc_task_is_unrestricted(task))
        return tc_fail(run->error, TC_INVALID,
                       "probabilities are over all tilings; leave out --by, --fault-free and "
                       "--up-to-symmetry");
    if (tc_board_volume(&task->board) == 0) {
        mpz_set_ui(found->tilings, 1);
        return TC_OK;
    }
    if (!tc_task_is_impossible(task)) {
        const double bytes = tc_count_positions_bytes(task, &run->machine);
        if (bytes > (double)run->machine.memory)
            return tc_fail(run->error, TC_LIMIT,
                           "the probabilities of %s need %s and the limit is %s; raise --memory, "
                           "or estimate them with the sample command",
                           tc_task_name(task).text, tc_show_bytes(bytes).text,
                           tc_show_bytes((double)run->machine.memory).text);
        TC_TRY(tc_count_positions(found, task, run));
    }
    return TC_OK;
}

static tc_status find(tc_probabilities *found, const tc_task *task, const tc_run *run)
{
    if (suits_planar_engine(task)) {
        found->rows = task->board.size[TC_ROW];
        found->cols = task->board.size[TC_COL];
        TC_TRY(tc_planar_positions(found, task, run));
        if (found->length)
            qsort(found->positions, found->length, sizeof *found->positions, tc_position_compare);
    } else {
        TC_TRY(find_plain(found, task, run));
    }
    if (mpz_sgn(found->tilings) == 0)
        return tc_fail(run->error, TC_INVALID, "%s has no tilings", tc_task_name(task).text);
    return TC_OK;
}

tc_status tc_probabilities_find(tc_probabilities **probabilities, const tc_problem *problem,
                                const tc_options *options, tc_error *error)
{
    *probabilities = NULL;
    options = tc_options_or_default(options);
    TC_TRY(check_request(problem, options, error));
    tc_probabilities *found = tc_alloc_zero(1, sizeof *found);
    if (!found)
        return tc_out_of_memory(error);
    mpz_init(found->tilings);
    const tc_run run = tc_options_run(options, error);
    tc_task task = {0};
    tc_status status = tc_problem_task(&task, problem, 0, error);
    if (status == TC_OK)
        status = find(found, &task, &run);
    tc_task_clear(&task);
    if (status == TC_OK)
        *probabilities = found;
    else
        tc_probabilities_free(found);
    return status;
}

void tc_probabilities_free(tc_probabilities *probabilities)
{
    if (!probabilities)
        return;
    for (size_t i = 0; i < probabilities->length; i++)
        mpz_clear(probabilities->positions[i].tilings);
    mpz_clear(probabilities->tilings);
    tc_free(probabilities->positions);
    tc_free(probabilities);
}
