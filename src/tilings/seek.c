/* Moves the enumerator straight to a tiling, by counting what it skips. */
#include "tilings/seek.h"

#include <string.h>

#include "base/memory.h"
#include "plan/plan.h"

/* An engine ranks from a table of every state in listing order, which a tall board makes huge. */
#define RANKING_MEMORY ((uint64_t)1 << 30)
enum { MAX_RANKED_DOMINO_ROWS = 14 };

typedef struct route {
    tc_search *search;
    const tc_placement *pieces;
    size_t count;
} route;

static tc_status follow_route(void *context, const tc_search *search, bool last, bool *keep)
{
    (void)last;
    const route *way = context;
    const size_t depth = search->depth - 1;
    const tc_placement placed = tc_search_piece(search, depth);
    *keep = depth < way->count && memcmp(&placed, &way->pieces[depth], sizeof placed) == 0;
    return TC_OK;
}

static tc_status take_route(void *context, const tc_placement *pieces, size_t count)
{
    route way = {context, pieces, count};
    TC_TRY(tc_search_descend(way.search, follow_route, &way));
    return way.search->fresh ? TC_OK : TC_UNSUPPORTED;
}

const tc_engine *tc_favourite_engine(const tc_task *task, const tc_work *work)
{
    tc_plan plan;
    const bool planned = task->board.lattice == TC_LATTICE_NONE &&
                         tc_plan_best(&plan, &(tc_query){.task = task}, work) == TC_OK;
    return planned && plan.engine && !plan.engine->unrank ? plan.engine : NULL;
}

static tc_status seek_by_engine(tc_search *search, mpz_srcptr rank, const tc_work *work)
{
    const tc_task *task = search->task;
    if ((tc_task_has_plain_dominoes(task) && task->board.size[TC_ROW] > MAX_RANKED_DOMINO_ROWS) ||
        tc_favourite_engine(task, work))
        return TC_UNSUPPORTED;
    tc_work lean = *work;
    lean.machine.memory =
        work->machine.memory < RANKING_MEMORY ? work->machine.memory : RANKING_MEMORY;
    const tc_run run = tc_work_run(&lean);
    tc_status status = TC_UNSUPPORTED;
    for (const tc_engine *const *row = tc_engines; *row && status == TC_UNSUPPORTED; row++)
        if ((*row)->unrank && tc_task_is_within(task, (*row)->draws))
            status = (*row)->unrank(task, rank, &run, take_route, search);
    return status;
}

typedef struct recounter {
    tc_task rest; /* the cells and copies that the path leaves */
    mpz_t rank, completions;
    const tc_work *work;
    bool may_be_past; /* the rank is not yet known to be below the count */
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

static tc_status follow_counts(void *context, const tc_search *search, bool last, bool *keep)
{
    recounter *state = context;
    *keep = last && !state->may_be_past;
    if (*keep)
        return TC_OK;
    TC_TRY(count_completions(state, search));
    *keep = mpz_cmp(state->rank, state->completions) < 0;
    if (*keep)
        state->may_be_past = false;
    else
        mpz_sub(state->rank, state->rank, state->completions);
    return TC_OK;
}

/* Counts the rest of the board after each candidate piece, by whichever method suits it. */
static tc_status seek_by_recounting(tc_search *search, mpz_srcptr rank, const tc_work *work)
{
    recounter state = {.work = work, .may_be_past = true};
    TC_TRY(tc_task_copy(&state.rest, search->task, work->error));
    tc_board *board = &state.rest.board;
    tc_board drawn = *board;
    tc_board_clear(board);
    drawn.outline = TC_OUTLINE_PICTURE;
    drawn.holes = NULL;
    drawn.hole_count = 0;
    drawn.picture = tc_alloc(search->moves.volume, 1);
    *board = drawn;

    mpz_init_set(state.rank, rank);
    mpz_init(state.completions);
    const tc_status status = board->picture ? tc_search_descend(search, follow_counts, &state)
                                            : tc_out_of_memory(work->error);
    mpz_clears(state.rank, state.completions, NULL);
    tc_task_clear(&state.rest);
    return status;
}

static tc_status keep_nothing(void *context, const tc_search *search, bool last, bool *keep)
{
    (void)context, (void)search, (void)last;
    *keep = false;
    return TC_OK;
}

tc_status tc_seek(tc_search *search, mpz_srcptr rank, const tc_work *work)
{
    const tc_status status = seek_by_engine(search, rank, work);
    if (status == TC_INVALID)
        return tc_search_descend(search, keep_nothing, NULL);
    if (status != TC_UNSUPPORTED && status != TC_LIMIT)
        return status;
    return seek_by_recounting(search, rank, work);
}
