/* Positions of a piece: counted on the outline by arithmetic, less those that meet a hole, or tried
 * one by one where the board is a picture or the shape reaches round it. */
#include "base/memory.h"
#include "problem/private.h"

tc_status tc_each_placement(const tc_task *task, const tc_tile *tile, const tc_shape *shape,
                            const uint64_t period[TC_AXES], tc_budget *budget,
                            tc_placement_fn receive, void *context)
{
    const tc_board *board = &task->board;
    tc_board offsets = {0};
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t size = board->size[axis];
        if (!size || (shape->extent[axis] > size && board->join[axis] == TC_JOIN_NONE))
            return TC_OK;
        const bool repeats = period[axis] && tc_board_is_full(board) &&
                             (axis != TC_ROW || shape->footing == TC_FOOTING_ANY);
        offsets.size[axis] = repeats && period[axis] < size ? period[axis] : size;
    }
    if (shape->by_place)
        TC_TRY(tc_board_check_drawable(&offsets, budget->run->error));
    size_t *cells = tc_alloc(tile->area, sizeof *cells);
    tc_status status = cells ? TC_OK : tc_out_of_memory(budget->run->error);
    tc_placement piece = {(uint32_t)(tile - task->tiles.tiles), (uint32_t)(shape - tile->shapes)};
    const size_t step = shape->footing == TC_FOOTING_ROW ? board->size[TC_ROW] : 1;
    for (size_t i = shape->row, end = tc_board_volume(&offsets); i < end && status == TC_OK;
         i += step) {
        piece.offset = tc_board_point(&offsets, i);
        status = tc_budget_tick(budget, 8 + tile->area, -1);
        if (status == TC_OK && tc_place(cells, board, NULL, &task->tiles, &piece))
            status = receive(context, shape, piece.offset);
    }
    tc_free(cells);
    return status;
}

static tc_status count_one(void *context, const tc_shape *shape, tc_point offset)
{
    (void)shape;
    (void)offset;
    mpz_add_ui(context, context, 1);
    return TC_OK;
}

/* The shape is no longer than the board along a joined axis, so it cannot overlap itself. */
static void count_in_box(mpz_t count, const tc_board *board, const tc_shape *shape)
{
    mpz_set_ui(count, 1);
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t size = board->size[axis], extent = shape->extent[axis];
        mpz_mul_ui(count, count,
                   board->join[axis] != TC_JOIN_NONE ? size
                   : extent <= size                  ? size - extent + 1
                                                     : 0);
    }
}

/* In s = row + col and d = row - col, the diamond of order N is N - 1 <= s <= 3N - 1 and
 * -N <= d <= N, with s and d of equal parity. The offsets that keep a shape in it form such a
 * rectangle too: half its points, and one more or less where both its sides are odd. */
static void count_in_diamond(mpz_t count, const tc_board *board, const tc_shape *shape, size_t area)
{
    int64_t low[2] = {INT64_MAX, INT64_MAX}, high[2] = {INT64_MIN, INT64_MIN};
    for (size_t i = 0; i < 2 * area; i++) {
        const uint64_t *at = shape->cells[i / 2].at;
        const int64_t value = (int64_t)at[TC_ROW] + (i % 2 ? -1 : 1) * (int64_t)at[TC_COL];
        low[i % 2] = value < low[i % 2] ? value : low[i % 2];
        high[i % 2] = value > high[i % 2] ? value : high[i % 2];
    }
    const uint64_t side = board->size[TC_ROW] + 1;
    mpz_set_ui(count, 1);
    for (unsigned k = 0; k < 2; k++) {
        const uint64_t spread = (uint64_t)(high[k] - low[k]);
        mpz_mul_ui(count, count, side > spread ? side - spread : 0);
    }
    /* The first corner, s = N - 1 - low[0] and d = -N - low[1], is an offset if s + d is even. */
    mpz_add_ui(count, count, (uint64_t)(low[0] + low[1]) & 1);
    mpz_fdiv_q_2exp(count, count, 1);
}

/* Whether a shape that has its `anchor`-th cell on a hole lies within the outline and meets no hole
 * with an earlier cell. Each blocked offset passes for exactly one hole and anchor. */
static bool is_first_blocked(const tc_board *board, const tc_shape *shape, size_t area,
                             tc_point hole, size_t anchor)
{
    tc_board outline = *board;
    outline.hole_count = 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t back = shape->cells[anchor].at[axis];
        if (hole.at[axis] < back || shape->extent[axis] - back > board->size[axis] - hole.at[axis])
            return false;
    }
    for (size_t i = 0; i < area; i++) {
        tc_point cell = hole;
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            cell.at[axis] += shape->cells[i].at[axis] - shape->cells[anchor].at[axis];
        if (!tc_board_cell(i < anchor ? board : &outline, cell))
            return false;
    }
    return true;
}

static void add_on_outline(mpz_t count, const tc_board *board, const tc_shape *shape, size_t area)
{
    mpz_t whole;
    mpz_init(whole);
    if (board->outline == TC_OUTLINE_AZTEC)
        count_in_diamond(whole, board, shape, area);
    else
        count_in_box(whole, board, shape);
    mpz_add(count, count, whole);
    mpz_clear(whole);
    for (size_t hole = 0; hole < board->hole_count; hole++)
        for (size_t anchor = 0; anchor < area; anchor++)
            mpz_sub_ui(count, count,
                       is_first_blocked(board, shape, area, board->holes[hole], anchor));
}

static bool needs_trying(const tc_board *board, const tc_shape *shape)
{
    bool needed = board->outline == TC_OUTLINE_PICTURE || shape->footing != TC_FOOTING_ANY;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        needed |= board->join[axis] != TC_JOIN_NONE &&
                  (!tc_board_is_full(board) || shape->extent[axis] > board->size[axis]);
    return needed;
}

tc_status tc_task_count_positions(mpz_t count, const tc_task *task, tc_error *error)
{
    const tc_run run = tc_run_without_limits(error);
    tc_budget budget = {.run = &run};
    mpz_set_ui(count, 0);
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        for (size_t s = 0; s < tile->shape_count; s++) {
            if (!needs_trying(&task->board, &tile->shapes[s])) {
                add_on_outline(count, &task->board, &tile->shapes[s], tile->area);
                continue;
            }
            TC_TRY(tc_board_check_drawable(&task->board, error));
            TC_TRY(tc_each_placement(task, tile, &tile->shapes[s], (uint64_t[]){0, 0, 0}, &budget,
                                     count_one, count));
        }
    }
    return TC_OK;
}
