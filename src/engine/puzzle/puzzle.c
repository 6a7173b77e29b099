/* The puzzle engine: a search that visits every solution of a cover. It suits covers with few
 * solutions and too many states to sweep, such as pentominoes in a box.
 *
 * Near the root it branches on the item with the fewest placements left, as Knuth's Algorithm X
 * does, which keeps the tree small. Near the leaves it just fills the first open item, which makes
 * a node a hundred times cheaper. A random sample of the tree tells where to change over, and what
 * the whole will cost. */
#include "engine/puzzle/puzzle.h"
#include "cover/guess.h"
#include "engine/engine.h"

/* To lower a placement and make its sets; and for a node, in the first guess. */
#define PLACEMENT_SECONDS 4e-7
#define NODE_SECONDS 4e-9

#define FIRST_PROBE_SECONDS 2e-4

/* The price is firm once its probe has had this part of it, or these seconds. Until then it may be
 * so many times too high. */
#define FIRM_SHARE 0.005
#define FIRM_SECONDS 0.1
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
                      .first_look = FIRST_PROBE_SECONDS + view.lowering +
                                    NODE_SECONDS / 2 * view.cells * view.cells * view.shapes,
                      .rough = true};
    /* A vast tree is slow to probe too, and a search seldom beats a short and regular sweep. */
    cost->first_look += fmin(cost->seconds / 1000, FIRM_SECONDS) + (view.irregular ? 0 : 0.2);
    return TC_OK;
}

/* A board's symmetry can spare most of a search. */
static tc_status prepare(tc_survey *survey, const tc_task *task)
{
    TC_TRY_ARRAY(&survey->budget, tc_puzzle, puzzle, 1);
    survey->prepared = puzzle;
    TC_TRY(tc_survey_lower(survey, task->board.lattice != TC_LATTICE_NONE && !task->invariant &&
                                       !tc_board_is_wrapped(&task->board)));
    return tc_puzzle_init(puzzle, survey->cover, &survey->budget);
}

static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    if (!survey->prepared)
        TC_TRY(prepare(survey, query->task));
    tc_puzzle *puzzle = survey->prepared;
    TC_TRY(tc_puzzle_probe(puzzle, survey->allowance));
    survey->spent = puzzle->spent + PLACEMENT_SECONDS * (double)survey->cover->placement_count;
    const double seconds = puzzle->seconds;
    if (seconds > TC_LONGEST_SECONDS)
        return tc_fail(puzzle->run->error, TC_UNSUPPORTED, "the board is too large to search");
    const bool rough =
        puzzle->population && puzzle->spent < fmin(FIRM_SHARE * seconds, FIRM_SECONDS);
    *cost = (tc_cost){.seconds = rough ? seconds / PROBE_ERROR : seconds,
                      .rough = rough,
                      .bytes = (double)survey->budget.used + tc_searcher_bytes(puzzle) +
                               tc_subtrees_bytes(puzzle),
                      .bits = log2(2 + seconds / NODE_SECONDS),
                      .residues = !tc_tally_is_extreme(query->task->tally),
                      .parallel = 1};
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    TC_TRY(tc_puzzle_probe(query->survey->prepared, INFINITY));
    return tc_puzzle_count(values, query->survey->prepared, run);
}

/* ---- Single solutions, by the top of the search alone ---- */

/* Each rank takes a search from the root. Without ranks, weights are no matter and the first
 * solution is wanted. A brief search has time for one straight descent, if that is not long. */
static tc_status give_solutions(const tc_task *task, const tc_ranks *ranks, bool briefly,
                                tc_puzzle *puzzle, tc_placements_fn receive, void *context)
{
    const tc_cover *cover = puzzle->cover;
    if (briefly && cover->stops > MOST_BRIEF_STOPS)
        return TC_LIMIT;
    TC_TRY_ARRAY(puzzle->budget, tc_placement, pieces, tc_board_volume(&task->board));
    puzzle->is_plain |= !ranks;
    TC_INTEGER(total);
    TC_INTEGER(rank);
    TC_SCOPED(tc_searcher_clear) tc_searcher searcher = {0};
    TC_TRY(tc_searcher_init(&searcher, puzzle));
    if (briefly)
        searcher.most_work = (uint64_t)(BRIEF_SECONDS / TC_SEARCH_SECONDS) +
                             cover->stops * tc_node_work(puzzle, cover->stops);
    if (ranks)
        TC_TRY(tc_searcher_explore(&searcher));
    mpz_set(total, searcher.values.values);
    searcher.rank = rank;
    for (uint64_t i = 0; i < (ranks ? ranks->count : 1); i++) {
        if (ranks)
            TC_TRY(ranks->next(ranks->context, rank, total));
        mpz_set_ui(searcher.values.values, 0);
        searcher.found = false;
        TC_TRY(tc_searcher_go(&searcher, NULL, 0));
        TC_TRY(tc_searcher_explore(&searcher));
        if (!searcher.found)
            return tc_fail(puzzle->run->error, TC_INVALID, "it has no tiling");
        TC_TRY(
            receive(context, pieces,
                    tc_cover_pieces(pieces, cover, &task->board, searcher.path, searcher.depth)));
    }
    return TC_OK;
}

static tc_status draw(const tc_task *task, const tc_ranks *ranks, bool briefly, const tc_run *run,
                      tc_placements_fn receive, void *context)
{
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = run};
    tc_cover cover;
    tc_puzzle puzzle;
    const tc_lowering how = {ranks ? TC_SWEEP_BEST : TC_SWEEP_LISTING, .whole_pieces = true};
    tc_status status = tc_cover_lower(&cover, task, how, &budget);
    if (status == TC_OK)
        status = tc_puzzle_init(&puzzle, &cover, &budget);
    if (status == TC_OK)
        status = give_solutions(task, ranks, briefly, &puzzle, receive, context);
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
                                    .supports =
                                        (TC_COVERED & ~TC_UNLISTED) | TC_WEIGHTS | TC_TALLIES,
                                    .draws = TC_COVERED | TC_WEIGHTS,
                                    .estimate = estimate,
                                    .survey_cover = survey_cover,
                                    .count = count,
                                    .unrank = unrank,
                                    .find = find};
