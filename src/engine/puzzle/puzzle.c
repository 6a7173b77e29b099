/* The puzzle engine: a search that visits every solution of a cover. It suits covers with few
 * solutions and too many states to sweep, such as pentominoes in a box.
 *
 * Near the root it branches on the item with the fewest placements left, as Knuth's Algorithm X
 * does, which keeps the tree small. Near the leaves it just fills the first open item, which makes
 * a node a hundred times cheaper. A random sample of the tree tells where to change over, and what
 * the whole will cost. */
#include <math.h>

#include "cover/guess.h"
#include "engine/engine.h"
#include "engine/puzzle/puzzle.h"

/* To lower a placement and make its sets; and for a node, in the first guess. */
#define PLACEMENT_SECONDS 4e-7
#define NODE_SECONDS 4e-9

/* The price is firm once its probe has had this part of it. A count probes again if it can afford
 * much more than it had, but no longer than the last figure. */
#define SURVEY_SHARE 0.04
#define SHORTEST_PROBE_SECONDS 1e-3
#define LONGEST_PROBE_SECONDS 1.0

/* A short probe's answer may be this many times too high. */
#define PROBE_ERROR 4

#define BRIEF_SECONDS 0.15
enum { MOST_BRIEF_STOPS = 10000 };

static bool is_exact_cover(const tc_task *task)
{
    return task->board.lattice == TC_LATTICE_NONE && task->board.size[TC_COL] == 1 &&
           (task->board.secondary || tc_tiles_largest_area(&task->tiles) > 2);
}

/* The nodes are guessed to be as many as the tilings, but at most four for each node before where
 * the pieces are counted out. Of an exact cover nothing is known but what it takes to look. */
static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)machine;
    const tc_task *task = query->task;
    if (query->series || query->modulus)
        return tc_fail(error, TC_UNSUPPORTED, "it counts one board at a time");
    const tc_sweep_guess view = tc_guess_sweep(task, tc_sweep_axis(task));
    const double pieces = view.cells / (double)tc_tiles_largest_area(&task->tiles);
    const double bits = is_exact_cover(task) ? 0
                        : view.irregular     ? fmin(view.bits, 2 * pieces)
                                             : view.bits;
    *cost = (tc_cost){.seconds = 1e-4 + PLACEMENT_SECONDS * view.cells * view.shapes +
                                 NODE_SECONDS * exp2(bits),
                      .bytes = 100 * view.cells * view.shapes,
                      .bits = view.bits,
                      .first_look = SHORTEST_PROBE_SECONDS + 2 * view.lowering +
                                    NODE_SECONDS * view.cells * view.cells * view.shapes,
                      .rough = true};
    /* A vast tree is slow to probe too. */
    cost->first_look += fmin(cost->seconds / 100, LONGEST_PROBE_SECONDS / 4);
    return TC_OK;
}

typedef struct search {
    tc_puzzle puzzle;
    double seconds, patience; /* the price, and what its probe was allowed */
} search;

/* A board's symmetry can spare most of a search. */
static tc_status prepare(tc_survey *survey, const tc_task *task)
{
    search *own = survey->prepared = tc_budget_alloc(&survey->budget, 1, sizeof *own);
    if (!own)
        return TC_LIMIT;
    TC_TRY(tc_survey_lower(survey, task->board.lattice != TC_LATTICE_NONE && !task->invariant &&
                                       !tc_board_is_wrapped(&task->board)));
    survey->spent = PLACEMENT_SECONDS * (double)survey->cover->placement_count;
    return tc_puzzle_init(&own->puzzle, survey->cover, &survey->budget);
}

static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    tc_error *error = survey->budget.run->error;
    if (!survey->prepared)
        TC_TRY(prepare(survey, query->task));
    search *own = survey->prepared;
    /* A probe starts afresh, and so is repeated only with much more time. */
    if (survey->allowance >= 4 * own->patience) {
        own->patience = fmax(survey->allowance, SHORTEST_PROBE_SECONDS);
        TC_TRY(tc_puzzle_probe(&own->seconds, &own->puzzle, own->patience));
    }
    const double seconds = own->seconds;
    const bool rough = own->patience < fmin(SURVEY_SHARE * seconds, LONGEST_PROBE_SECONDS) / 8;
    if (seconds > TC_LONGEST_SECONDS)
        return tc_fail(error, TC_UNSUPPORTED, "the board is too large to search");
    const tc_puzzle *puzzle = &own->puzzle;
    *cost = (tc_cost){.seconds = rough ? seconds / PROBE_ERROR : seconds,
                      .rough = rough,
                      .bytes = (double)survey->budget.used + tc_searcher_bytes(puzzle) +
                               tc_subtrees_bytes(seconds) +
                               (puzzle->tables.fitting ? tc_leaves_bytes(puzzle) : 0),
                      .bits = log2(2 + seconds / NODE_SECONDS),
                      .residues = !tc_tally_is_extreme(query->task->tally),
                      .parallel = 1};
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    search *own = query->survey->prepared;
    if (SURVEY_SHARE * own->seconds > 4 * own->patience)
        TC_TRY(tc_puzzle_probe(&own->seconds, &own->puzzle, LONGEST_PROBE_SECONDS));
    return tc_puzzle_count(values, &own->puzzle, own->seconds, run);
}

/* ---- Single solutions, by the top of the search alone ---- */

/* Searches from the root for the solution of the searcher's rank, and gives it. */
static tc_status give_solution(tc_searcher *searcher, const tc_task *task, tc_placements_fn receive,
                               void *context)
{
    mpz_set_ui(searcher->values.values, 0);
    searcher->found = false;
    TC_TRY(tc_searcher_go(searcher, NULL, 0));
    TC_TRY(tc_searcher_explore(searcher));
    if (!searcher->found)
        return tc_fail(searcher->budget.run->error, TC_INVALID, "it has no tiling");
    tc_placement *pieces =
        tc_budget_alloc(&searcher->budget, tc_board_volume(&task->board), sizeof *pieces);
    if (!pieces)
        return TC_LIMIT;
    const size_t count = tc_cover_pieces(pieces, searcher->puzzle->cover, &task->board,
                                         searcher->path, searcher->depth);
    const tc_status status = receive(context, pieces, count);
    tc_budget_free(&searcher->budget, pieces);
    return status;
}

/* Each rank takes a search. Without ranks, weights are no matter and the first solution is wanted.
 */
static tc_status give_solutions(tc_searcher *searcher, const tc_task *task, const tc_ranks *ranks,
                                tc_placements_fn receive, void *context)
{
    mpz_t total, rank;
    mpz_inits(total, rank, NULL);
    searcher->puzzle->is_plain |= !ranks;
    tc_status status = ranks ? tc_searcher_explore(searcher) : TC_OK;
    mpz_set(total, searcher->values.values);
    searcher->rank = rank;
    for (uint64_t i = 0; i < (ranks ? ranks->count : 1) && status == TC_OK; i++) {
        if (ranks)
            status = ranks->next(ranks->context, rank, total);
        if (status == TC_OK)
            status = give_solution(searcher, task, receive, context);
    }
    searcher->rank = NULL;
    mpz_clears(total, rank, NULL);
    return status;
}

static tc_status draw(const tc_task *task, const tc_ranks *ranks, bool briefly, const tc_run *run,
                      tc_placements_fn receive, void *context)
{
    tc_budget budget = {.run = run};
    tc_cover cover;
    tc_puzzle puzzle = {0};
    const tc_lowering how = {ranks ? TC_SWEEP_BEST : TC_SWEEP_LISTING, .whole_pieces = true};
    tc_status status = tc_cover_lower(&cover, task, how, &budget);
    if (status == TC_OK)
        status = tc_puzzle_init(&puzzle, &cover, &budget);
    /* A brief search has time for one straight descent, if that is not long. */
    const double descent =
        (double)cover.stops * (double)tc_node_work(cover.stops, puzzle.all.length);
    if (status == TC_OK && briefly && cover.stops > MOST_BRIEF_STOPS)
        status = TC_LIMIT;
    if (status == TC_OK) {
        tc_searcher searcher;
        status = tc_searcher_init(&searcher, &puzzle, 1);
        searcher.most_work = briefly ? (uint64_t)(BRIEF_SECONDS / TC_SEARCH_SECONDS + descent) : 0;
        if (status == TC_OK)
            status = give_solutions(&searcher, task, ranks, receive, context);
        tc_searcher_clear(&searcher);
    }
    tc_cover_clear(&cover, &budget);
    tc_budget_clear(&budget);
    return briefly && status == TC_LIMIT ? TC_UNSUPPORTED : status;
}

static tc_status find(const tc_task *task, bool briefly, const tc_run *run,
                      tc_placements_fn receive, void *context)
{
    return draw(task, NULL, briefly, run, receive, context);
}

/* On a board, a sweep's reason for declining stands: a search would only take longer. */
static tc_status unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                        tc_placements_fn receive, void *context)
{
    if (!is_exact_cover(task) || ranks->listed)
        return TC_UNSUPPORTED;
    return draw(task, ranks, false, run, receive, context);
}

const tc_engine tc_puzzle_engine = {.method = "puzzle",
                                    .name = "puzzle",
                                    .kin = "puzzle",
                                    .supports = TC_COVERED | TC_WEIGHTS | TC_TALLIES,
                                    .draws = TC_COVERED | TC_WEIGHTS,
                                    .estimate = estimate,
                                    .survey_cover = survey_cover,
                                    .count = count,
                                    .unrank = unrank,
                                    .find = find};
