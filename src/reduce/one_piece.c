/* Dominoes and one other piece: for each place of that piece, count the dominoes round it. Places
 * that a symmetry exchanges are counted once. */
#include "reduce/reductions.h"

enum { LARGEST_BOARD = 1 << 22 };

/* Borrows the task's memory. */
static tc_task dominoes_of(const tc_task *task)
{
    tc_task rest = *task;
    rest.tiles.tiles += task->tiles.tiles[0].max_copies == 1;
    rest.tiles.count = 1;
    return rest;
}

static uint32_t other_tile(const tc_task *task)
{
    return task->tiles.tiles[0].max_copies != 1;
}

static bool applies(const tc_query *query)
{
    const tc_task *task = query->task;
    if (task->tiles.count != 2 || task->tiles.tiles[other_tile(task)].max_copies != 1 ||
        tc_board_volume(&task->board) > LARGEST_BOARD)
        return false;
    const tc_task rest = dominoes_of(task);
    return tc_task_has_plain_dominoes(&rest);
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    /* Any board with holes costs about the same, so the price is that of one with none missing. */
    tc_task rest = dominoes_of(query->task);
    tc_point corner = {{0}};
    if (tc_board_is_full(&rest.board)) {
        rest.board.holes = &corner;
        rest.board.hole_count = 1;
    }
    tc_plan plan;
    TC_TRY(tc_plan_by_method(&plan, &(tc_query){.task = &rest, .modulus = query->modulus}, work));
    tc_cost_add(cost, &plan.cost);
    const double places = (double)tc_board_volume(&rest.board) *
                          (double)query->task->tiles.tiles[other_tile(query->task)].shape_count;
    cost->seconds = (cost->seconds + 1e-5) * (1 + places / 4);
    cost->rough = true;
    return TC_OK;
}

/* The size of the class of some cells, or 0 unless they are its first. Room for their image follows
 * them. */
static unsigned long class_size(size_t *cells, size_t area, const tc_board *board,
                                const tc_symmetry *group, size_t order)
{
    size_t *image = cells + area;
    unsigned long fixing = 1;
    qsort(cells, area, sizeof *cells, tc_compare_uint64);
    for (size_t g = 1; g < order; g++) {
        const tc_mover mover = tc_board_mover(board, &group[g]);
        for (size_t i = 0; i < area; i++) {
            tc_point cell = tc_board_point(board, cells[i]);
            tc_move_cell(&mover, &cell);
            image[i] = tc_board_index(board, cell);
        }
        qsort(image, area, sizeof *image, tc_compare_uint64);
        const int comparison = memcmp(image, cells, area * sizeof *cells);
        if (comparison < 0)
            return 0;
        fixing += comparison == 0;
    }
    return order / fixing;
}

/* The turn after the last place is for the tilings without the piece. */
static tc_status count(mpz_ptr total, const tc_query *query, tc_work *work)
{
    const tc_task *task = query->task;
    const tc_tile *tile = &task->tiles.tiles[other_tile(task)];
    const size_t volume = tc_board_volume(&task->board), places = volume * tile->shape_count;
    const tc_run run = tc_work_run(work);
    tc_symmetry group[TC_MAX_SYMMETRIES];
    size_t order = 1;
    if (!tc_board_is_wrapped(&task->board))
        TC_TRY(tc_task_symmetries(group, &order, task, &run));
    TC_SCOPED(tc_free_at) uint8_t *flags = NULL;
    TC_TRY(tc_board_draw(&flags, &task->board, work->error));
    TC_TRY_SCRATCH(uint8_t, picture, volume, work->error);
    TC_TRY_SCRATCH(size_t, cells, 2 * tile->area, work->error);
    tc_task rest = dominoes_of(task);
    rest.board.outline = TC_OUTLINE_PICTURE;
    rest.board.picture = picture;
    rest.board.holes = NULL;
    rest.board.hole_count = 0;
    TC_INTEGER(term);
    for (size_t i = 0; i < places + !tile->min_copies; i++) {
        const tc_placement piece = {other_tile(task), (uint32_t)(i / volume),
                                    tc_board_point(&task->board, i % volume)};
        const bool placed =
            i < places && tc_place(cells, &task->board, flags, &task->tiles, &piece);
        const unsigned long times =
            placed ? class_size(cells, tile->area, &task->board, group, order) : i == places;
        if (!times)
            continue;
        memcpy(picture, flags, volume);
        for (size_t k = 0; placed && k < tile->area; k++)
            picture[cells[k]] = 0;
        tc_board_settle_walls(&rest.board);
        tc_work part = tc_work_turn(work, i, places + 1);
        TC_TRY(tc_work_tick(&part, 0));
        TC_TRY(tc_evaluate(term, &rest, query->modulus, &part));
        mpz_addmul_ui(total, term, times);
    }
    return TC_OK;
}

const tc_reduction tc_one_piece_reduction = {.name = "the sum over the one other piece",
                                             .supports =
                                                 TC_FLAT_REGIONS | TC_OTHER_TILES | TC_COPIES,
                                             .applies = applies,
                                             .estimate = estimate,
                                             .count = count};
