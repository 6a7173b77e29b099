/* Dominoes and one other piece: for each place of that piece, count the dominoes round it. Places
 * that a symmetry exchanges are counted once. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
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

typedef struct summation {
    const tc_task *task;
    tc_task rest; /* with a picture of its own */
    uint8_t *flags;
    size_t *cells, *image;
    tc_symmetry group[TC_MAX_SYMMETRIES];
    size_t order;
    mpz_t term;
} summation;

static int compare_cells(const void *left, const void *right)
{
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* The size of the cells' class, or 0 unless they are its first. */
static unsigned long class_size(const summation *sum, size_t area)
{
    const tc_board *board = &sum->task->board;
    unsigned long fixing = 1;
    qsort(sum->cells, area, sizeof(size_t), compare_cells);
    for (size_t g = 1; g < sum->order; g++) {
        const tc_mover mover = tc_board_mover(board, &sum->group[g]);
        for (size_t i = 0; i < area; i++) {
            tc_point cell = tc_board_point(board, sum->cells[i]);
            tc_move_cell(&mover, &cell);
            sum->image[i] = tc_board_index(board, cell);
        }
        qsort(sum->image, area, sizeof(size_t), compare_cells);
        const int order = memcmp(sum->image, sum->cells, area * sizeof(size_t));
        if (order < 0)
            return 0;
        fixing += order == 0;
    }
    return sum->order / fixing;
}

static tc_status add_up(mpz_t total, summation *sum, mpz_srcptr modulus, const tc_work *work)
{
    const tc_task *task = sum->task;
    const tc_tile *tile = &task->tiles.tiles[other_tile(task)];
    const size_t volume = tc_board_volume(&task->board), places = volume * tile->shape_count;
    tc_board *board = &sum->rest.board;
    for (size_t i = 0; i < places + !tile->min_copies; i++) {
        const tc_placement piece = {other_tile(task), (uint32_t)(i / volume),
                                    tc_board_point(board, i % volume)};
        const bool placed =
            i < places && tc_place(sum->cells, &task->board, sum->flags, &task->tiles, &piece);
        const unsigned long times = placed ? class_size(sum, tile->area) : i == places;
        if (!times)
            continue;
        memcpy(board->picture, sum->flags, volume);
        for (size_t k = 0; placed && k < tile->area; k++)
            board->picture[sum->cells[k]] = 0;
        tc_board_settle_walls(board);
        tc_work part = tc_work_part(work, (double)i / (double)(places + 1),
                                    (double)(i + 1) / (double)(places + 1));
        TC_TRY(tc_work_tick(&part, 0));
        TC_TRY(tc_evaluate(sum->term, &sum->rest, modulus, &part));
        mpz_addmul_ui(total, sum->term, times);
    }
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    const tc_task *task = query->task;
    const size_t area = tc_tiles_largest_area(&task->tiles);
    const tc_run run = tc_work_run(work);
    summation sum = {.task = task, .rest = dominoes_of(task), .order = 1};
    TC_TRY(tc_board_is_wrapped(&task->board)
               ? TC_OK
               : tc_task_symmetries(sum.group, &sum.order, task, &run));
    TC_TRY(tc_board_draw(&sum.flags, &task->board, work->error));
    tc_board *board = &sum.rest.board;
    board->outline = TC_OUTLINE_PICTURE;
    board->holes = NULL;
    board->hole_count = 0;
    board->picture = tc_alloc(tc_board_volume(board), 1);
    sum.cells = tc_alloc(2 * area, sizeof(size_t));
    sum.image = sum.cells ? sum.cells + area : NULL;
    mpz_init(sum.term);
    const tc_status status = board->picture && sum.cells
                                 ? add_up(values, &sum, query->modulus, work)
                                 : tc_out_of_memory(work->error);
    mpz_clear(sum.term);
    tc_free(board->picture);
    tc_free(sum.cells);
    tc_free(sum.flags);
    return status;
}

const tc_reduction tc_one_piece_reduction = {.name = "the sum over the one other piece",
                                             .supports =
                                                 TC_FLAT_REGIONS | TC_OTHER_TILES | TC_COPIES,
                                             .applies = applies,
                                             .estimate = estimate,
                                             .count = count};
