/* A board of fixed size: which cells it has and how its edges join. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "problem/private.h"

int tc_point_compare(const void *first, const void *second)
{
    const tc_point *a = first, *b = second;
    for (unsigned axis = TC_AXES; axis-- > 0;)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] < b->at[axis] ? -1 : 1;
    return 0;
}

uint64_t tc_box_volume(const uint64_t size[TC_AXES])
{
    uint64_t volume = 1;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (__builtin_mul_overflow(volume, size[axis], &volume))
            volume = UINT64_MAX;
    return volume;
}

uint64_t tc_board_volume(const tc_board *board)
{
    return tc_box_volume(board->size);
}

void tc_board_area(mpz_t area, const tc_board *board)
{
    if (board->outline == TC_OUTLINE_PICTURE) {
        const uint64_t volume = tc_board_volume(board);
        uint64_t cells = 0;
        for (size_t i = 0; i < volume; i++)
            cells += board->picture[i] != 0;
        mpz_set_ui(area, cells);
        return;
    }
    mpz_set_ui(area, board->size[TC_ROW]);
    if (board->outline == TC_OUTLINE_FIGURE) {
        mpz_set_ui(area, tc_figure_area(board));
    } else if (board->outline == TC_OUTLINE_AZTEC) {
        mpz_mul_ui(area, area, board->size[TC_ROW] / 2 + 1);
    } else {
        mpz_mul_ui(area, area, board->size[TC_COL]);
        mpz_mul_ui(area, area, board->size[TC_LAYER]);
    }
    mpz_sub_ui(area, area, board->hole_count);
}

/* How many rows or columns lie between this one and the middle of an Aztec diamond. */
static uint64_t from_middle(uint64_t at, uint64_t order)
{
    return at < order ? order - 1 - at : at - order;
}

static bool outline_has(const tc_board *board, tc_point cell)
{
    if (board->outline == TC_OUTLINE_FIGURE) {
        const tc_row_span row = tc_figure_row(board, cell.at[TC_ROW]);
        const uint64_t col = cell.at[TC_COL];
        return col >= row.first && col <= row.last && (col - row.first) % row.step == 0;
    }
    const uint64_t order = board->size[TC_ROW] / 2;
    return board->outline == TC_OUTLINE_BOX ||
           from_middle(cell.at[TC_ROW], order) + from_middle(cell.at[TC_COL], order) < order;
}

uint8_t tc_board_cell(const tc_board *board, tc_point cell)
{
    if (board->outline == TC_OUTLINE_PICTURE)
        return board->picture[tc_board_index(board, cell)];
    if (board->hole_count &&
        bsearch(&cell, board->holes, board->hole_count, sizeof cell, tc_point_compare))
        return 0;
    return outline_has(board, cell) ? TC_CELL_PRESENT : 0;
}

static void draw_diamond(uint8_t *flags, uint64_t order)
{
    memset(flags, 0, 4 * order * order);
    for (uint64_t col = 0; col < 2 * order; col++) {
        const uint64_t margin = from_middle(col, order);
        memset(flags + col * 2 * order + margin, TC_CELL_PRESENT, 2 * (order - margin));
    }
}

static void draw_figure(uint8_t *flags, const tc_board *board)
{
    memset(flags, 0, tc_board_volume(board));
    for (uint64_t row = 0; row < board->size[TC_ROW]; row++) {
        const tc_row_span span = tc_figure_row(board, row);
        for (uint64_t col = span.first; col <= span.last; col += span.step)
            flags[tc_board_index(board, (tc_point){{row, col, 0}})] = TC_CELL_PRESENT;
    }
}

tc_status tc_board_check_drawable(const tc_board *board, tc_error *error)
{
    if (tc_board_volume(board) <= TC_MAX_DRAWN_CELLS)
        return TC_OK;
    return tc_fail(
        error, TC_LIMIT, "the board spans %.3g cells, and at most 2^28 can be held one by one",
        (double)board->size[TC_ROW] * (double)board->size[TC_COL] * (double)board->size[TC_LAYER]);
}

void tc_board_paint(uint8_t *flags, const tc_board *board)
{
    const uint64_t volume = tc_board_volume(board);
    if (board->outline == TC_OUTLINE_BOX)
        memset(flags, TC_CELL_PRESENT, volume);
    else if (board->outline == TC_OUTLINE_AZTEC)
        draw_diamond(flags, board->size[TC_ROW] / 2);
    else if (board->outline == TC_OUTLINE_FIGURE)
        draw_figure(flags, board);
    else if (volume)
        memcpy(flags, board->picture, volume);
    for (size_t i = 0; i < board->hole_count; i++)
        flags[tc_board_index(board, board->holes[i])] = 0;
}

tc_status tc_board_draw(uint8_t **flags, const tc_board *board, tc_error *error)
{
    *flags = NULL;
    TC_TRY(tc_board_check_drawable(board, error));
    *flags = tc_alloc(tc_board_volume(board), 1);
    if (!*flags)
        return tc_out_of_memory(error);
    tc_board_paint(*flags, board);
    return TC_OK;
}

unsigned tc_board_longest_axis(const tc_board *board)
{
    unsigned longest = TC_COL;
    for (unsigned axis = 0; axis < TC_AXES && board->lattice != TC_LATTICE_NONE; axis++)
        longest = board->size[axis] > board->size[longest] ? axis : longest;
    return longest;
}

static bool is_twisted_at(const tc_board *board, tc_point point, unsigned axis)
{
    return board->join[axis] == TC_JOIN_TWISTED && board->size[axis] &&
           point.at[axis] / board->size[axis] % 2;
}

bool tc_board_locate(const tc_board *board, tc_point *point)
{
    tc_point inside = *point;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        if (inside.at[axis] < board->size[axis])
            continue;
        if (board->join[axis] == TC_JOIN_NONE || !board->size[axis])
            return false;
        inside.at[axis] %= board->size[axis];
    }
    for (unsigned axis = TC_ROW; axis <= TC_COL; axis++)
        if (is_twisted_at(board, *point, axis))
            inside.at[1 - axis] = board->size[1 - axis] - 1 - inside.at[1 - axis];
    *point = inside;
    return true;
}

uint8_t tc_board_carry_sides(const tc_board *board, tc_point point, uint8_t sides)
{
    for (unsigned axis = TC_ROW; axis <= TC_COL; axis++) {
        const uint8_t both = tc_side(1 - axis, false) | tc_side(1 - axis, true);
        if (is_twisted_at(board, point, axis) && (sides & both) && (sides & both) != both)
            sides ^= both;
    }
    return sides;
}

bool tc_board_is_wrapped(const tc_board *board)
{
    return board->join[TC_ROW] != TC_JOIN_NONE || board->join[TC_COL] != TC_JOIN_NONE;
}

bool tc_board_is_full(const tc_board *board)
{
    return board->outline == TC_OUTLINE_BOX && !board->hole_count;
}

tc_status tc_board_copy(tc_board *copy, const tc_board *board, tc_error *error)
{
    *copy = *board;
    copy->picture = board->picture ? tc_duplicate(board->picture, tc_board_volume(board), 1) : NULL;
    copy->holes =
        board->hole_count ? tc_duplicate(board->holes, board->hole_count, sizeof(tc_point)) : NULL;
    if ((board->picture && !copy->picture) || (board->hole_count && !copy->holes)) {
        tc_board_clear(copy);
        return tc_out_of_memory(error);
    }
    return TC_OK;
}

void tc_board_clear(tc_board *board)
{
    tc_free(board->picture);
    tc_free(board->holes);
    *board = (tc_board){0};
}
