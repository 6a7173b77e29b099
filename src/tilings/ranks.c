/* The tiling of a given rank. At the first empty cell, pass over each piece whose tilings all come
 * before that rank: of the 3 tilings of 2x3, one starts with a flat domino, so ranks 1 and 2 start
 * with an upright one. A sweep has those numbers in its table of states. Where a sweep is too wide
 * but a count is quick, the rest of the board is recounted after each piece. */
#include "tilings/tilings.h"

/* A table of every state in listing order is huge on a tall board, however narrow. */
#define LISTED_TABLE_BYTES ((uint64_t)1 << 30)
enum { MOST_LISTED_DOMINO_ROWS = 12 };

/* A sweep that keeps its states for a walk costs about so many plain ones. */
enum { SWEEPS_PER_WALK = 10 };

/* One table serves any number of samples, so a sweep this quick is taken whatever recounts cost. */
#define QUICK_WALK_SECONDS 0.2

/* Walks are compared as if within this limit, whatever the true one is. */
#define REFERENCE_MEMORY ((uint64_t)1 << 34)

tc_status tc_draw_rank(void *random, mpz_t rank, mpz_srcptr tilings)
{
    if (mpz_sgn(tilings) == 0)
        return TC_INVALID;
    tc_random_integer_below(random, rank, tilings);
    return TC_OK;
}

/* The same task on a picture, from which cells can be taken. It needs clearing even on failure. */
static tc_status copy_as_picture(tc_task *rest, const tc_task *task, tc_error *error)
{
    TC_TRY(tc_task_copy(rest, task, error));
    return tc_board_redraw(&rest->board, error);
}

/* Recounts go to the Pfaffian. Most pieces take one, and the boards shrink. */
static tc_status price_recounts(tc_plan *plan, const tc_query *query, tc_work work)
{
    if (!tc_task_is_within(query->task, TC_RECOUNTABLE))
        return TC_UNSUPPORTED;
    work.method = "determinant";
    TC_TRY(tc_plan_forecast(plan, query, &work));
    plan->cost.seconds *= (double)tc_board_volume(&query->task->board) / 8;
    return TC_OK;
}

/* The ways are compared on one portable thread, and only then priced for the true machine. The
 * Pfaffian's survey heeds the limits, but they cannot change its price; and if they stop it, no
 * other way takes its place. */
tc_status tc_plan_ranking(tc_ranking_plan *plan, const tc_task *task, bool surveys,
                          const tc_work *work)
{
    TC_SCOPED(tc_task_clear) tc_task rest = {0};
    TC_TRY(copy_as_picture(&rest, task, work->error));
    const tc_query query = {.task = &rest};
    tc_work actual = *work;
    actual.reductions = NULL;
    tc_work reference = actual;
    reference.machine = (tc_machine){.threads = 1, .memory = work->machine.memory};
    *plan = (tc_ranking_plan){0};
    tc_plan recounts = {0}, *walks = &plan->count;
    tc_status status = price_recounts(&recounts, &query, reference);
    if (status != TC_OK && status != TC_UNSUPPORTED)
        return status;
    const bool can_recount = status == TC_OK;
    actual.method = reference.method = can_recount ? "transfer" : NULL;
    reference.machine.memory = REFERENCE_MEMORY;
    reference.time_limit = 0;
    status = tc_plan_by_method(walks, &query, &reference);
    plan->recounts =
        can_recount && (status != TC_OK || SWEEPS_PER_WALK * walks->cost.seconds >
                                               fmax(QUICK_WALK_SECONDS, recounts.cost.seconds));
    if (plan->recounts)
        return price_recounts(&plan->count, &query, actual);
    if (surveys && status == TC_OK)
        status = tc_plan_forecast(walks, &query, &actual);
    walks->cost.seconds *= SWEEPS_PER_WALK;
    walks->cost.rough |= !surveys; /* the engine that walks finds out for itself */
    /* Without an engine to go first, each is asked in turn. */
    return status == TC_UNSUPPORTED ? TC_OK : status;
}

/* ---- By recounting ---- */

typedef struct recounter {
    const tc_work *work;
    tc_budget *budget;
    mpz_ptr tilings, rank; /* of the rest before the last piece, less those passed over */
    tc_task rest;          /* the cells and copies that the path leaves */
} recounter;

static tc_status count_completions(mpz_t completions, recounter *state, const tc_search *search)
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
    return tc_evaluate(completions, &state->rest, NULL, &part);
}

/* The last piece that fits has all the tilings that are left, and needs no count. */
static tc_status follow_counts(void *context, const tc_search *search, bool last, bool *keep)
{
    recounter *state = context;
    const tc_placement piece = tc_search_piece(search, search->depth - 1);
    const tc_shape *shape = &search->task->tiles.tiles[piece.tile].shapes[piece.shape];
    TC_INTEGER(colours);
    TC_INTEGER(completions);
    TC_TRY(tc_shape_weight(colours, shape, piece.offset, state->budget));
    if (last)
        mpz_divexact(completions, state->tilings, colours);
    else
        TC_TRY(count_completions(completions, state, search));
    *keep = tc_rank_enters(state->rank, completions, colours);
    if (*keep)
        mpz_swap(state->tilings, completions);
    else
        mpz_submul(state->tilings, completions, colours);
    return TC_OK;
}

/* Moves the enumerator to the tiling of a rank, which is used up, among `total`. */
static tc_status recount(tc_search *search, mpz_t rank, mpz_srcptr total, tc_work *work)
{
    const tc_run run = tc_work_run(work);
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = &run};
    TC_INTEGER(tilings);
    mpz_set(tilings, total);
    recounter state = {work, &budget, tilings, rank};
    tc_status status = copy_as_picture(&state.rest, search->task, work->error);
    if (status == TC_OK)
        status = tc_search_descend(search, follow_counts, &state);
    tc_task_clear(&state.rest);
    return status;
}

static tc_status unrank_by_recounts(const tc_task *task, const tc_ranks *ranks, tc_work work,
                                    const char *method, tc_placements_fn receive, void *context)
{
    const tc_run run = tc_work_run(&work);
    TC_INTEGER(total);
    TC_INTEGER(rank);
    TC_TRY(tc_evaluate(total, task, NULL, &work));
    work.method = method;
    TC_SCOPED(tc_search_clear) tc_search search = {0};
    TC_TRY(tc_search_init(&search, task, &run));
    TC_TRY_SCRATCH(tc_placement, pieces, search.moves.volume, work.error);
    for (uint64_t i = 0; i < ranks->count; i++) {
        TC_TRY(ranks->next(ranks->context, rank, total));
        TC_TRY(recount(&search, rank, total, &work));
        for (size_t depth = 0; depth < search.depth; depth++)
            pieces[depth] = tc_search_piece(&search, depth);
        TC_TRY(receive(context, pieces, search.depth));
    }
    return TC_OK;
}

/* ---- By cuts ---- */

typedef struct cutter {
    tc_work work;
    tc_random *random;
    tc_placement *pieces;
    size_t count;
    tc_point origin; /* of the region in hand, on the whole board */
} cutter;

static tc_status add_pieces(void *context, const tc_placement *pieces, size_t count)
{
    cutter *c = context;
    for (size_t i = 0; i < count; i++, c->count++) {
        c->pieces[c->count] = pieces[i];
        c->pieces[c->count].offset.at[TC_ROW] += c->origin.at[TC_ROW];
        c->pieces[c->count].offset.at[TC_COL] += c->origin.at[TC_COL];
    }
    return TC_OK;
}

/* Lays the dominoes that cross from one line to the next in a uniform tiling, and takes their cells
 * from the picture. A domino that the rank passes over gets a wall across its place. */
static tc_status cut(cutter *c, tc_task *region, unsigned axis, uint64_t line)
{
    tc_board *board = &region->board;
    TC_INTEGER(rank);
    TC_INTEGER(completions);
    TC_TRY(tc_evaluate(completions, region, NULL, &c->work));
    TC_TRY(tc_draw_rank(c->random, rank, completions));
    tc_placement piece = {.shape = region->tiles.tiles->shapes[0].extent[axis] == 1};
    piece.offset.at[axis] = line;
    for (size_t cells[2]; piece.offset.at[!axis] < board->size[!axis]; piece.offset.at[!axis]++) {
        if (!tc_place(cells, board, board->picture, &region->tiles, &piece))
            continue;
        const uint8_t flags[2] = {board->picture[cells[0]], board->picture[cells[1]]};
        board->picture[cells[0]] = board->picture[cells[1]] = 0;
        TC_TRY(tc_evaluate(completions, region, NULL, &c->work));
        if (mpz_cmp(rank, completions) < 0) {
            TC_TRY(add_pieces(c, &piece, 1));
        } else {
            mpz_sub(rank, rank, completions);
            board->picture[cells[0]] = flags[0] | tc_side(axis, true);
            board->picture[cells[1]] = flags[1] | tc_side(axis, false);
        }
    }
    return TC_OK;
}

/* No domino crosses a cut any more, so the two halves of an unwrapped picture are independent.
 * Coupling takes any region that has no holes, so the halving ends. */
static tc_status draw_region(cutter *c, tc_task *region, tc_point origin)
{
    tc_board *board = &region->board;
    tc_board_settle_walls(board);
    const tc_point corner = tc_board_crop(board, 0);
    for (unsigned axis = 0; axis < 2; axis++)
        origin.at[axis] += corner.at[axis];
    c->origin = origin;
    const tc_run run = tc_work_run(&c->work);
    const tc_status status = tc_planar_engine.sample(region, c->random, 1, &run, add_pieces, c);
    if (status != TC_UNSUPPORTED)
        return status;
    const unsigned axis = board->size[TC_COL] > board->size[TC_ROW] ? TC_COL : TC_ROW;
    const uint64_t middle = (board->size[axis] - 1) / 2;
    TC_TRY(cut(c, region, axis, middle));
    for (int is_beyond = 0; is_beyond < 2; is_beyond++) {
        TC_SCOPED(tc_task_clear) tc_task half = {0};
        TC_TRY(tc_task_copy(&half, region, run.error));
        for (size_t cell = 0; cell < tc_board_volume(board); cell++)
            if ((tc_board_point(board, cell).at[axis] > middle) != is_beyond)
                half.board.picture[cell] = 0;
        TC_TRY(draw_region(c, &half, origin));
    }
    return TC_OK;
}

tc_status tc_draw_by_cuts(const tc_task *task, tc_random *random, const tc_work *work,
                          tc_placements_fn receive, void *context)
{
    TC_SCOPED(tc_task_clear) tc_task region = {0};
    TC_TRY(copy_as_picture(&region, task, work->error));
    tc_board *board = &region.board;
    TC_TRY_SCRATCH(tc_placement, pieces, tc_board_volume(board), work->error);
    cutter c = {*work, random, pieces};
    c.work.method = "determinant";
    for (unsigned axis = 0; axis < 2; axis++)
        if (board->join[axis] != TC_JOIN_NONE)
            TC_TRY(cut(&c, &region, axis, board->size[axis] - 1));
    board->join[TC_ROW] = board->join[TC_COL] = TC_JOIN_NONE;
    TC_TRY(draw_region(&c, &region, (tc_point){{0}}));
    return receive(context, pieces, c.count);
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
        return unrank_by_recounts(task, ranks, *work, plan->count.method, receive, context);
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
    TC_TRY(tc_plan_ranking(&plan, task, false, work));
    const bool tall =
        tc_task_has_plain_dominoes(task) && task->board.size[TC_ROW] > MOST_LISTED_DOMINO_ROWS;
    const tc_status status = plan.recounts || tall
                                 ? TC_UNSUPPORTED
                                 : tc_unrank(&plan, task, &ranks, &lean, move_to, &goal);
    if (status == TC_UNSUPPORTED || status == TC_LIMIT) {
        TC_INTEGER(total);
        TC_INTEGER(left);
        TC_TRY(tc_evaluate(total, task, NULL, &whole));
        if (give_rank(&goal, left, total) == TC_OK)
            return recount(search, left, total, &whole);
    } else if (status != TC_INVALID) {
        return status;
    }
    /* With no pieces to follow, the walk passes every tiling. */
    goal.count = 0;
    return tc_search_descend(search, follow_pieces, &goal);
}
