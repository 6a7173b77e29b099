/* The tiling of a given rank. At the first empty cell, pass over each piece whose tilings all come
 * before that rank: of the 3 tilings of 2x3, one starts with a flat domino, so ranks 1 and 2 start
 * with an upright one. A sweep has those numbers in its table of states. Where a sweep is too wide
 * but a count is quick, the rest of the board is recounted after each piece. */
#include "tilings/ranks.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* A table of every state in listing order is huge on a tall board, however narrow. */
#define LISTED_TABLE_BYTES ((uint64_t)1 << 30)
enum { MOST_LISTED_DOMINO_ROWS = 12 };

/* A sweep that keeps its states for a walk costs about so many plain ones. */
enum { SWEEPS_PER_WALK = 10 };

/* One table serves any number of samples, so a sweep this quick is taken whatever recounts cost. */
#define QUICK_WALK_SECONDS 0.2

/* The same task on a picture, from which cells can be taken. It needs clearing even on failure. */
static tc_status copy_as_picture(tc_task *rest, const tc_task *task, tc_error *error)
{
    TC_TRY(tc_task_copy(rest, task, error));
    return tc_board_redraw(&rest->board, error);
}

/* False unless the Pfaffian takes the task. Most pieces take one count, and the boards shrink. */
static bool price_recounts(tc_plan *plan, const tc_query *query, tc_work work)
{
    work.method = "determinant";
    if (!tc_task_is_within(query->task, TC_RECOUNTABLE) ||
        tc_plan_forecast(plan, query, &work) != TC_OK)
        return false;
    plan->cost.seconds *= (double)tc_board_volume(&query->task->board) / 8;
    return true;
}

tc_status tc_plan_ranking(tc_ranking_plan *plan, const tc_task *task, bool surveys,
                          const tc_work *work)
{
    tc_work anywhere = *work;
    anywhere.machine.threads = 1;
    anywhere.machine.simd = TC_SIMD_NONE;
    anywhere.reductions = NULL;
    tc_task rest = {0};
    const tc_query query = {.task = &rest};
    tc_plan walks = {0}, recounts;
    tc_status status = copy_as_picture(&rest, task, work->error);
    const bool can_recount = status == TC_OK && price_recounts(&recounts, &query, anywhere);
    anywhere.method = can_recount ? "transfer" : NULL;
    if (status == TC_OK)
        status = tc_plan_by_method(&walks, &query, &anywhere);
    plan->recounts =
        can_recount && (status != TC_OK || SWEEPS_PER_WALK * walks.cost.seconds >
                                               fmax(QUICK_WALK_SECONDS, recounts.cost.seconds));
    if (surveys && status == TC_OK && !plan->recounts)
        status = tc_plan_forecast(&walks, &query, &anywhere);
    tc_task_clear(&rest);
    walks.cost.seconds *= SWEEPS_PER_WALK;
    walks.cost.rough |= !surveys; /* the engine that walks finds out for itself */
    plan->count = plan->recounts ? recounts : walks;
    /* Without an engine to go first, each is asked in turn. */
    return status == TC_UNSUPPORTED ? TC_OK : status;
}

/* ---- By recounting ---- */

typedef struct recounter {
    tc_search search;
    tc_placement *pieces;
    tc_task rest;        /* the cells and copies that the path leaves */
    mpz_t total;         /* of the whole board */
    mpz_t tilings, rank; /* of the rest before the last piece, less those passed over */
    mpz_t completions;   /* of the rest after it */
    mpz_t colours;       /* its weight */
    tc_budget budget;
    const tc_work *work;
} recounter;

static tc_status count_completions(recounter *state, const tc_search *search)
{
    tc_board *board = &state->rest.board;
    const size_t volume = search->moves.volume;
    size_t filled = 0;
    for (size_t cell = 0; cell < volume; cell++) {
        board->picture[cell] = tc_search_is_filled(search, cell) ? 0 : search->moves.flags[cell];
        filled += board->picture[cell] == 0;
    }
    if (!board->solid)
        tc_board_settle_walls(board);
    for (size_t i = 0; i < state->rest.tiles.count; i++) {
        const tc_tile *whole = &search->task->tiles.tiles[i];
        tc_tile *left = &state->rest.tiles.tiles[i];
        const uint64_t used = search->used[i];
        left->min_copies = whole->min_copies > used ? whole->min_copies - used : 0;
        if (whole->max_copies != TC_UNLIMITED)
            left->max_copies = whole->max_copies - used;
    }
    const double done = (double)filled / (double)volume;
    tc_work part = tc_work_part(state->work, done, done);
    TC_TRY(tc_work_tick(&part, 0));
    return tc_evaluate(state->completions, &state->rest, NULL, &part);
}

/* The last piece that fits has all the tilings that are left, and needs no count. */
static tc_status follow_counts(void *context, const tc_search *search, bool last, bool *keep)
{
    recounter *state = context;
    const tc_placement piece = tc_search_piece(search, search->depth - 1);
    const tc_shape *shape = &search->task->tiles.tiles[piece.tile].shapes[piece.shape];
    mpz_ptr colours = state->colours;
    TC_TRY(tc_shape_weight(colours, shape, piece.offset, &state->budget));
    if (last)
        mpz_divexact(state->completions, state->tilings, colours);
    else
        TC_TRY(count_completions(state, search));
    *keep = tc_rank_enters(state->rank, state->completions, colours);
    if (*keep)
        mpz_swap(state->tilings, state->completions);
    else
        mpz_submul(state->tilings, state->completions, colours);
    state->pieces[search->depth - 1] = piece;
    return TC_OK;
}

static tc_status recount_all(recounter *state, const tc_task *task, const tc_ranks *ranks,
                             tc_work *work, tc_placements_fn receive, void *context)
{
    TC_TRY(tc_evaluate(state->total, task, NULL, work));
    TC_TRY(tc_search_init(&state->search, task, state->budget.run));
    TC_TRY(copy_as_picture(&state->rest, task, work->error));
    state->pieces = tc_alloc(state->search.moves.volume, sizeof *state->pieces);
    if (!state->pieces)
        return tc_out_of_memory(work->error);
    for (uint64_t i = 0; i < ranks->count; i++) {
        TC_TRY(ranks->next(ranks->context, state->rank, state->total));
        mpz_set(state->tilings, state->total);
        TC_TRY(tc_search_descend(&state->search, follow_counts, state));
        TC_TRY(receive(context, state->pieces, state->search.depth));
    }
    return TC_OK;
}

static tc_status recount(const tc_task *task, const tc_ranks *ranks, tc_work *work,
                         tc_placements_fn receive, void *context)
{
    const tc_run run = tc_work_run(work);
    recounter state = {.budget.run = &run, .work = work};
    mpz_inits(state.total, state.tilings, state.rank, state.completions, state.colours, NULL);
    const tc_status status = recount_all(&state, task, ranks, work, receive, context);
    mpz_clears(state.total, state.tilings, state.rank, state.completions, state.colours, NULL);
    tc_budget_clear(&state.budget);
    tc_free(state.pieces);
    tc_task_clear(&state.rest);
    tc_search_clear(&state.search);
    return status;
}

/* ---- By an engine's walk ---- */

static tc_status walk(const tc_engine *engine, const tc_task *task, const tc_ranks *ranks,
                      tc_work *work, tc_placements_fn receive, void *context)
{
    if (!engine || !engine->unrank)
        return TC_UNSUPPORTED;
    const tc_run run = tc_work_run(work);
    TC_TRY(tc_require_features(task, engine->draws, "sample", work->error));
    return engine->unrank(task, ranks, &run, receive, context);
}

/* The engine that would count goes first, and the others serve where it has no walk. */
tc_status tc_unrank(const tc_ranking_plan *plan, const tc_task *task, const tc_ranks *ranks,
                    tc_work *work, tc_placements_fn receive, void *context)
{
    if (plan->recounts)
        return recount(task, ranks, work, receive, context);
    tc_status status = walk(plan->count.engine, task, ranks, work, receive, context);
    for (const tc_engine *const *row = tc_engines; *row && status == TC_UNSUPPORTED; row++)
        if (*row != plan->count.engine)
            status = walk(*row, task, ranks, work, receive, context);
    return status;
}

/* ---- Moving the enumerator ---- */

typedef struct destination {
    tc_search *search;
    mpz_srcptr rank;
    const tc_placement *pieces;
    size_t count;
} destination;

static tc_status give_rank(void *context, mpz_t rank, mpz_srcptr tilings)
{
    const destination *goal = context;
    mpz_set(rank, goal->rank);
    return mpz_cmp(rank, tilings) < 0 ? TC_OK : TC_INVALID;
}

static tc_status follow_pieces(void *context, const tc_search *search, bool last, bool *keep)
{
    (void)last;
    const destination *goal = context;
    const size_t depth = search->depth - 1;
    const tc_placement placed = tc_search_piece(search, depth);
    *keep = depth < goal->count && memcmp(&placed, &goal->pieces[depth], sizeof placed) == 0;
    return TC_OK;
}

static tc_status move_to(void *context, const tc_placement *pieces, size_t count)
{
    destination *goal = context;
    goal->pieces = pieces;
    goal->count = count;
    TC_TRY(tc_search_descend(goal->search, follow_pieces, goal));
    return goal->search->fresh ? TC_OK : TC_UNSUPPORTED;
}

tc_status tc_seek(tc_search *search, mpz_srcptr rank, const tc_work *work)
{
    const tc_task *task = search->task;
    destination goal = {search, rank};
    const tc_ranks ranks = {1, true, give_rank, &goal};
    tc_work lean = *work, whole = *work;
    if (lean.machine.memory > LISTED_TABLE_BYTES)
        lean.machine.memory = LISTED_TABLE_BYTES;
    tc_ranking_plan plan;
    tc_status status = tc_plan_ranking(&plan, task, false, work);
    const bool tall =
        tc_task_has_plain_dominoes(task) && task->board.size[TC_ROW] > MOST_LISTED_DOMINO_ROWS;
    if (status == TC_OK)
        status = plan.recounts || tall ? TC_UNSUPPORTED
                                       : tc_unrank(&plan, task, &ranks, &lean, move_to, &goal);
    if (status == TC_UNSUPPORTED || status == TC_LIMIT)
        status = recount(task, &ranks, &whole, move_to, &goal);
    /* With no pieces to follow, the walk passes every tiling. */
    goal.count = 0;
    return status == TC_INVALID ? tc_search_descend(search, follow_pieces, &goal) : status;
}
