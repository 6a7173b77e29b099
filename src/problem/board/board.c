/* A board of fixed size: which cells it has and how its edges join. */
#include "problem/private.h"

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
    const uint64_t *size = board->size;
    if (board->outline == TC_OUTLINE_FIGURE) {
        mpz_set_ui(area, tc_figure_area(board));
    } else if (board->outline == TC_OUTLINE_PICTURE) {
        uint64_t cells = 0;
        for (size_t i = tc_board_volume(board); i-- > 0;)
            cells += board->picture[i] != 0;
        mpz_set_ui(area, cells);
    } else {
        /* The diamond of order N has 2N rows, of N + 1 cells on average. */
        mpz_set_ui(area, board->outline == TC_OUTLINE_AZTEC ? size[TC_COL] / 2 + 1 : size[TC_COL]);
        mpz_mul_ui(area, area, size[TC_ROW]);
        mpz_mul_ui(area, area, size[TC_LAYER]);
    }
    mpz_sub_ui(area, area, board->hole_count);
}

/* The columns of the cells in one row of a figure or an Aztec diamond. */
static tc_row_span outline_row(const tc_board *board, uint64_t row)
{
    if (board->outline == TC_OUTLINE_FIGURE)
        return tc_figure_row(board, row);
    const uint64_t last = board->size[TC_ROW] - 1, order = board->size[TC_ROW] / 2;
    const uint64_t margin = row < order ? order - 1 - row : row - order;
    return (tc_row_span){margin, last - margin, 1};
}

uint8_t tc_board_cell(const tc_board *board, tc_point cell)
{
    if (board->outline == TC_OUTLINE_PICTURE)
        return board->picture[tc_board_index(board, cell)];
    if (board->hole_count &&
        bsearch(&cell, board->holes, board->hole_count, sizeof cell, tc_point_compare))
        return 0;
    if (board->outline == TC_OUTLINE_BOX)
        return TC_CELL_PRESENT;
    const tc_row_span row = outline_row(board, cell.at[TC_ROW]);
    const uint64_t col = cell.at[TC_COL];
    const bool is_cell = col >= row.first && col <= row.last && (col - row.first) % row.step == 0;
    return is_cell ? TC_CELL_PRESENT : 0;
}

/* A diamond's rows are also its columns, and those lie together in memory. */
static void paint_rows(uint8_t *flags, const tc_board *board)
{
    const uint64_t rows = board->size[TC_ROW];
    memset(flags, 0, tc_board_volume(board));
    for (uint64_t row = 0; row < rows; row++) {
        const tc_row_span span = outline_row(board, row);
        if (board->outline == TC_OUTLINE_AZTEC)
            memset(flags + row * rows + span.first, TC_CELL_PRESENT, span.last - span.first + 1);
        else
            for (uint64_t col = span.first; col <= span.last; col += span.step)
                flags[col * rows + row] = TC_CELL_PRESENT;
    }
}

tc_status tc_board_check_drawable(const tc_board *board, tc_error *error)
{
    if (tc_board_volume(board) <= TC_MAX_DRAWN_CELLS)
        return TC_OK;
    const uint64_t *size = board->size;
    return tc_fail(error, TC_LIMIT, "%s spans %.3g cells, and at most 2^28 can be held one by one",
                   tc_task_name(&(tc_task){.board = *board}).text,
                   (double)size[TC_ROW] * (double)size[TC_COL] * (double)size[TC_LAYER]);
}

void tc_board_paint(uint8_t *flags, const tc_board *board)
{
    const uint64_t volume = tc_board_volume(board);
    if (board->outline == TC_OUTLINE_BOX)
        memset(flags, TC_CELL_PRESENT, volume);
    else if (board->outline != TC_OUTLINE_PICTURE)
        paint_rows(flags, board);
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
    const bool copied = (!board->picture || copy->picture) && (!board->hole_count || copy->holes);
    return copied ? TC_OK : tc_out_of_memory(error);
}

void tc_board_clear(tc_board *board)
{
    tc_free(board->picture);
    tc_free(board->holes);
    *board = (tc_board){0};
}
