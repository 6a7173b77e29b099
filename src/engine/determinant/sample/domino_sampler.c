/* Picks the sampler for a board, by the board alone, and hands its tilings over as placements. */
#include "base/memory.h"
#include "engine/determinant/sample/samplers.h"

/* Ranking takes a count for each domino. A frontier sweep does better on narrow boards. */
enum { WIDEST_LEFT_TO_A_SWEEP = 12, MOST_CELLS_TO_RANK = 1 << 16 };

/* A coupling keeps nine planes of bits, and gives even a short column two words in each. */
enum { BYTES_PER_CELL = 24, COUPLING_BYTES_PER_COLUMN = 9 * 2 * 8 };

typedef struct sampling {
    const tc_task *task;
    const tc_run *run;
    tc_placements_fn receive;
    void *context;
    uint8_t *partner;
    tc_placement *placements;
    tc_domino_graph graph;
} sampling;

/* In listing order: by each domino's first cell, which over a joined edge is its second. */
static tc_status deliver(const sampling *s)
{
    const size_t volume = tc_board_volume(&s->task->board);
    size_t count = 0;
    for (size_t cell = 0; cell < volume; cell++) {
        if (cell % (1 << 20) == (1 << 20) - 1)
            TC_TRY(tc_run_tick(s->run, 1));
        const unsigned side = s->partner[cell];
        const size_t other = side < TC_SIDES ? tc_domino_graph_next(&s->graph, cell, side) : 0;
        if (other > cell)
            s->placements[count++] = tc_domino_at(s->task, side < 2 ? cell : other, side & 1);
    }
    return s->receive(s->context, s->placements, count);
}

static tc_status no_tilings(const sampling *s)
{
    return tc_fail(s->run->error, TC_INVALID, "%s has no tilings", tc_task_name(s->task).text);
}

static tc_status accept_tiles(const tc_task *task, tc_error *error)
{
    if (!tc_task_has_plain_dominoes(task) || !tc_task_is_unrestricted(task))
        return tc_fail(error, TC_UNSUPPORTED, "it draws only unrestricted domino tilings");
    if (tc_board_volume(&task->board) > TC_MAX_DRAWN_CELLS)
        return tc_fail(error, TC_UNSUPPORTED, "the board is too large to draw");
    return TC_OK;
}

static tc_status accept_ranking(const tc_board *board, tc_error *error)
{
    for (unsigned axis = 0; axis < 2; axis++) {
        const bool doubled =
            board->join[axis] != TC_JOIN_NONE || board->join[!axis] == TC_JOIN_TWISTED;
        if (board->size[!axis] << doubled <= WIDEST_LEFT_TO_A_SWEEP)
            return tc_fail(error, TC_UNSUPPORTED, "a sweep suits so narrow a board better");
    }
    if (tc_board_volume(board) > MOST_CELLS_TO_RANK)
        return tc_fail(error, TC_UNSUPPORTED, "it ranks tilings only within %d cells",
                       MOST_CELLS_TO_RANK);
    return TC_OK;
}

static tc_status allocate(sampling *s, size_t column_bytes)
{
    const size_t volume = tc_board_volume(&s->task->board);
    const double bytes =
        (double)(volume * BYTES_PER_CELL + s->task->board.size[TC_COL] * column_bytes);
    const double limit = (double)s->run->machine.memory;
    if (bytes > limit)
        return tc_fail(s->run->error, TC_LIMIT, "a tiling of %s needs %s and the limit is %s",
                       tc_task_name(s->task).text, tc_show_bytes(bytes).text,
                       tc_show_bytes(limit).text);
    s->graph = tc_domino_graph_outline(&s->task->board);
    s->partner = tc_alloc(volume, 1);
    s->placements = tc_alloc(volume / 2, sizeof *s->placements);
    return s->partner && s->placements ? TC_OK : tc_out_of_memory(s->run->error);
}

static void release(sampling *s)
{
    tc_free(s->partner);
    tc_free(s->placements);
    tc_domino_graph_clear(&s->graph);
}

static tc_status sample_whole_outline(const sampling *s, tc_random *random, uint64_t count)
{
    const tc_board *board = &s->task->board;
    const size_t rows = board->size[TC_ROW], cols = board->size[TC_COL];
    if (rows * cols % 2 == 1)
        return no_tilings(s);
    for (uint64_t i = 0; i < count; i++) {
        TC_TRY(board->outline == TC_OUTLINE_AZTEC
                   ? tc_sample_aztec(s->partner, rows / 2, random, s->run)
                   : tc_sample_rectangle(s->partner, rows, cols, random, s->run));
        TC_TRY(deliver(s));
    }
    return TC_OK;
}

static tc_status sample_by_rank(const sampling *s, tc_random *random, uint64_t count)
{
    TC_TRY(accept_ranking(&s->task->board, s->run->error));
    tc_ranking ranking;
    mpz_t rank;
    mpz_init(rank);
    tc_status status = tc_ranking_init(&ranking, &s->graph, s->task, s->run);
    if (status == TC_OK && mpz_sgn(ranking.total) == 0)
        status = no_tilings(s);
    for (uint64_t i = 0; i < count && status == TC_OK; i++) {
        tc_random_integer_below(random, rank, ranking.total);
        status = tc_ranking_find(s->partner, &ranking, rank, s->run);
        if (status == TC_OK)
            status = deliver(s);
    }
    tc_ranking_clear(&ranking);
    mpz_clear(rank);
    return status;
}

static tc_status sample_region(sampling *s, tc_random *random, uint64_t count)
{
    TC_TRY(tc_domino_graph_init(&s->graph, s->task, s->run->error));
    if (tc_board_is_wrapped(&s->task->board))
        return sample_by_rank(s, random, count);
    bool tileable = false;
    TC_TRY(tc_find_matching(&tileable, s->partner, &s->graph, s->run));
    if (!tileable)
        return no_tilings(s);
    tc_coupling *coupling;
    TC_TRY(tc_coupling_new(&coupling, &s->graph, s->partner, s->run));
    if (!coupling)
        return sample_by_rank(s, random, count);
    tc_status status = TC_OK;
    for (uint64_t i = 0; i < count && status == TC_OK; i++) {
        status = tc_coupling_sample(s->partner, coupling, random, s->run);
        if (status == TC_OK)
            status = deliver(s);
    }
    tc_coupling_free(coupling);
    return status;
}

tc_status tc_sample_dominoes(const tc_task *task, tc_random *random, uint64_t count,
                             const tc_run *run, tc_placements_fn receive, void *context)
{
    TC_TRY(accept_tiles(task, run->error));
    const tc_board *board = &task->board;
    const bool whole = board->outline != TC_OUTLINE_PICTURE && board->hole_count == 0 &&
                       !tc_board_is_wrapped(board);
    sampling s = {.task = task, .run = run, .receive = receive, .context = context};
    tc_status status = allocate(&s, whole ? 0 : COUPLING_BYTES_PER_COLUMN);
    if (status == TC_OK)
        status = whole ? sample_whole_outline(&s, random, count) : sample_region(&s, random, count);
    release(&s);
    return status;
}

static tc_status deliver_rank(sampling *s, mpz_srcptr rank)
{
    TC_TRY(allocate(s, 0));
    TC_TRY(tc_domino_graph_init(&s->graph, s->task, s->run->error));
    tc_ranking ranking;
    tc_status status = tc_ranking_init(&ranking, &s->graph, s->task, s->run);
    if (status == TC_OK && mpz_cmp(rank, ranking.total) >= 0)
        status = tc_fail(s->run->error, TC_INVALID, "%s has too few tilings",
                         tc_task_name(s->task).text);
    if (status == TC_OK)
        status = tc_ranking_find(s->partner, &ranking, rank, s->run);
    tc_ranking_clear(&ranking);
    return status == TC_OK ? deliver(s) : status;
}

tc_status tc_unrank_dominoes(const tc_task *task, mpz_srcptr rank, const tc_run *run,
                             tc_placements_fn receive, void *context)
{
    TC_TRY(accept_tiles(task, run->error));
    TC_TRY(accept_ranking(&task->board, run->error));
    sampling s = {.task = task, .run = run, .receive = receive, .context = context};
    const tc_status status = deliver_rank(&s, rank);
    release(&s);
    return status;
}
