/* Positions of a piece: counted on the outline by arithmetic, less those that meet a hole, or tried
 * one by one where the board is a picture or the shape reaches round it. */
#include "problem/private.h"

/* The shape is no longer than the board along a joined axis, so it cannot overlap itself. */
static void count_in_box(mpz_t count, const tc_board *board, const tc_shape *shape)
{
    mpz_set_ui(count, 1);
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t size = board->size[axis], extent = shape->extent[axis];
        const uint64_t open = extent <= size ? size - extent + 1 : 0;
        mpz_mul_ui(count, count, board->join[axis] == TC_JOIN_NONE ? open : size);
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
    tc_point offset;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const uint64_t back = shape->cells[anchor].at[axis];
        if (hole.at[axis] < back || shape->extent[axis] - back > board->size[axis] - hole.at[axis])
            return false;
        offset.at[axis] = hole.at[axis] - back;
    }
    for (size_t i = 0; i < area; i++)
        if (!tc_board_cell(i < anchor ? board : &outline, tc_point_add(offset, shape->cells[i])))
            return false;
    return true;
}

static tc_status count_one(void *context, tc_point offset)
{
    (void)offset;
    mpz_add_ui(context, context, 1);
    return TC_OK;
}

static tc_status add_positions(mpz_t count, const tc_board *board, const tc_shape *shape,
                               size_t area, tc_error *error)
{
    bool needs_trying = board->outline == TC_OUTLINE_PICTURE || shape->footing != TC_FOOTING_ANY;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        needs_trying |= board->join[axis] != TC_JOIN_NONE &&
                        (!tc_board_is_full(board) || shape->extent[axis] > board->size[axis]);
    if (needs_trying) {
        const tc_run run = tc_run_without_limits(error);
        TC_TRY(tc_board_check_drawable(board, error));
        return tc_each_offset(board, shape, area, (uint64_t[]){0, 0, 0}, &(tc_budget){.run = &run},
                              count_one, count);
    }
    TC_INTEGER(whole);
    if (board->outline == TC_OUTLINE_AZTEC)
        count_in_diamond(whole, board, shape, area);
    else
        count_in_box(whole, board, shape);
    mpz_add(count, count, whole);
    for (const tc_point *hole = board->holes; hole != TC_END(board->holes, board->hole_count);
         hole++)
        for (size_t anchor = 0; anchor < area; anchor++)
            mpz_sub_ui(count, count, is_first_blocked(board, shape, area, *hole, anchor));
    return TC_OK;
}

tc_status tc_task_count_positions(mpz_t count, const tc_task *task, tc_error *error)
{
    const tc_tiles *tiles = &task->tiles;
    mpz_set_ui(count, 0);
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count; s++)
            TC_TRY(add_positions(count, &task->board, &tile->shapes[s], tile->area, error));
    return TC_OK;
}
