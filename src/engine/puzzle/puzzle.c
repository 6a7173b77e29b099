/* The puzzle engine: a search that always fills the item with the fewest placements left. It suits
 * covers with few solutions and too many states to sweep, such as pentominoes in a box. */
#include <math.h>
#include <string.h>

#include "cover/outlook.h"
#include "engine/engine.h"
#include "engine/puzzle/search.h"

enum { BRIEF_WORK = 1 << 26 };

/* The times that put the search before every sweep, and after. */
#define FIRST_SECONDS 1e-3
#define LAST_SECONDS 1e9

/* Past this, even a sweep that seems too large is the better hope. */
#define HOPELESS_SECONDS 3600

static tc_status prepare(tc_puzzle *z, const tc_task *task, tc_lowering how)
{
    TC_TRY(tc_cover_lower(&z->cover, task, how, &z->budget));
    return tc_puzzle_prepare(z);
}

static tc_status solve(tc_puzzle *z, const tc_task *task)
{
    TC_TRY(prepare(z, task,
                   z->sum ? (tc_lowering){TC_COURSE_BEST, .anchored = true}
                          : (tc_lowering){TC_COURSE_LISTING, .whole_pieces = true}));
    return tc_puzzle_search(z);
}

static tc_status finish(tc_puzzle *z, tc_status status)
{
    tc_puzzle_clear(z);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    tc_puzzle z = {.budget.run = run, .sum = values};
    return finish(&z, solve(&z, query->task));
}

static tc_status show(tc_puzzle *z, const tc_task *task, tc_placements_fn receive, void *context)
{
    if (!z->found)
        return tc_fail(z->budget.run->error, TC_INVALID, "it has no tiling");
    tc_placement *pieces =
        tc_budget_alloc(&z->budget, tc_board_volume(&task->board), sizeof *pieces);
    const tc_status status =
        pieces ? receive(context, pieces,
                         tc_cover_pieces(pieces, &z->cover, &task->board, z->path, z->depth))
               : TC_LIMIT;
    tc_budget_free(&z->budget, pieces);
    return status;
}

static tc_status find(const tc_task *task, bool briefly, const tc_run *run,
                      tc_placements_fn receive, void *context)
{
    tc_puzzle z = {.budget.run = run, .most_work = briefly ? BRIEF_WORK : 0};
    const tc_status status = solve(&z, task);
    if (briefly && status == TC_LIMIT)
        return finish(&z, TC_UNSUPPORTED);
    return finish(&z, status == TC_OK ? show(&z, task, receive, context) : status);
}

static bool is_exact_cover(const tc_task *task)
{
    return task->board.lattice == TC_LATTICE_NONE && task->board.size[TC_COL] == 1 &&
           (task->board.secondary || tc_tiles_largest_area(&task->tiles) > 2);
}

/* The most stops ahead that the placements behind can have covered. */
static size_t widest_frontier(const tc_puzzle *z)
{
    const tc_cover *cover = &z->cover;
    uint64_t *reached = memset(z->times, 0, cover->item_count * sizeof *z->times);
    size_t frontier = 0, widest = 0;
    for (size_t stop = 0; stop < cover->stops; stop++) {
        for (size_t p = cover->first[stop]; p < cover->first[stop + 1]; p++)
            for (size_t k = 1; k < cover->placements[p].size; k++)
                frontier += !reached[tc_cover_items_of(cover, cover->placements + p)[k]]++;
        frontier -= reached[stop] > 0;
        widest = frontier > widest ? frontier : widest;
    }
    return widest;
}

/* An exact cover has no geometry from which to guess a sweep's cost. So the search is probed, and
 * goes first if it is short for the width of the frontier: a second at 28 items, doubling with each
 * up to half a minute. */
static double time_exact_cover(const tc_task *task, const tc_machine *machine)
{
    const tc_run run = {.machine = *machine};
    tc_puzzle z = {.budget.run = &run};
    const size_t frontier =
        prepare(&z, task, (tc_lowering){TC_COURSE_BEST}) == TC_OK ? widest_frontier(&z) : 0;
    const double seconds = frontier > 20 ? tc_puzzle_probe(&z) : INFINITY;
    tc_puzzle_clear(&z);
    if (seconds < ldexp(1, (frontier < 33 ? (int)frontier : 33) - 28))
        return FIRST_SECONDS;
    return seconds < HOPELESS_SECONDS ? seconds : INFINITY;
}

/* On a board it goes first only where a sweep has little to share: in a thick box, when every
 * piece is unique. */
static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const tc_task *task = query->task;
    if (query->series || query->modulus)
        return tc_fail(error, TC_UNSUPPORTED, "it counts one board at a time, exactly");
    /* Every part of a count up to symmetry goes by one method, so the whole board decides. */
    tc_task whole = *task;
    whole.invariant = 0;
    const tc_outlook view = tc_look_ahead(&whole, tc_sweep_axis(&whole));
    bool unique = true;
    for (size_t i = 0; i < task->tiles.count; i++)
        unique &= task->tiles.tiles[i].max_copies == 1;
    if (!is_exact_cover(task) && !(view.irregular && unique))
        return tc_fail(error, TC_UNSUPPORTED,
                       "it counts only with five or more unique pieces, or an exact cover");
    const bool thick = task->board.solid && view.across > 9;
    const double on_board = thick ? FIRST_SECONDS : LAST_SECONDS;
    *cost = (tc_cost){.seconds = is_exact_cover(task) ? time_exact_cover(task, machine) : on_board,
                      .bytes = 100 * view.cells * view.shapes,
                      .bits = 32,
                      .rough = true};
    return TC_OK;
}

/* Each rank takes a search. */
static tc_status search_to_ranks(tc_puzzle *z, const tc_task *task, const tc_ranks *ranks,
                                 tc_placements_fn receive, void *context)
{
    mpz_t sum, total, rank;
    mpz_inits(sum, total, rank, NULL);
    z->sum = total;
    tc_status status = tc_puzzle_search(z);
    z->sum = sum;
    z->rank = rank;
    for (uint64_t i = 0; i < ranks->count && status == TC_OK; i++) {
        mpz_set_ui(sum, 0);
        status = ranks->next(ranks->context, rank, total);
        status = status == TC_OK ? tc_puzzle_search(z) : status;
        status = status == TC_OK ? show(z, task, receive, context) : status;
    }
    z->sum = NULL;
    z->rank = NULL;
    mpz_clears(sum, total, rank, NULL);
    return status;
}

static tc_status unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                        tc_placements_fn receive, void *context)
{
    /* On a board, a sweep's reason for declining stands: a search would only take longer. */
    if (!is_exact_cover(task) || ranks->listed)
        return TC_UNSUPPORTED;
    tc_puzzle z = {.budget.run = run};
    const tc_status status = prepare(&z, task, (tc_lowering){TC_COURSE_BEST, .whole_pieces = true});
    return finish(&z,
                  status == TC_OK ? search_to_ranks(&z, task, ranks, receive, context) : status);
}

const tc_engine tc_puzzle_engine = {.method = "puzzle",
                                    .name = "puzzle",
                                    .kin = "puzzle",
                                    .supports = TC_COVERED | TC_WEIGHTS,
                                    .draws = TC_COVERED | TC_WEIGHTS,
                                    .estimate = estimate,
                                    .count = count,
                                    .unrank = unrank,
                                    .find = find};
