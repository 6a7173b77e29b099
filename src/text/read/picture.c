/* Makes regions and tiles out of text pictures. */
#include "text/read/picture.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "text/read/reading.h"

static uint8_t walls_of(uint32_t c)
{
    return c == 'A'   ? TC_WALL_UP
           : c == 'V' ? TC_WALL_DOWN
           : c == '<' ? TC_WALL_LEFT
           : c == '>' ? TC_WALL_RIGHT
                      : 0;
}

static tc_status paint(tc_board *board, const tc_reading *r, tc_error *error)
{
    size_t longest = 0;
    for (size_t row = 0; row < r->row_count; row++)
        longest = r->rows[row].length > longest ? r->rows[row].length : longest;
    board->outline = TC_OUTLINE_BOX;
    board->size[TC_ROW] = r->row_count;
    board->size[TC_COL] = (longest + r->stride - 1) / r->stride;
    board->size[TC_LAYER] = 1;
    TC_TRY(tc_board_redraw(board, error));
    memset(board->picture, 0, tc_board_volume(board));
    for (size_t row = 0; row < r->row_count; row++) {
        for (size_t i = 0; i < r->rows[row].length; i++) {
            const uint32_t c = tc_reading_row(r, row)[i];
            if (tc_reading_is_cell(r, c))
                board->picture[tc_board_index(board, (tc_point){{row, i / r->stride, 0}})] =
                    TC_CELL_PRESENT | (r->walls ? walls_of(c) : 0);
        }
    }
    return tc_board_crop(board, error);
}

static void simplify(tc_board *board)
{
    const uint64_t volume = tc_board_volume(board);
    for (size_t i = 0; i < volume; i++)
        if (board->picture[i] != TC_CELL_PRESENT)
            return;
    tc_free(board->picture);
    board->picture = NULL;
    board->outline = TC_OUTLINE_BOX;
}

static tc_status check_cells(const char *cells, tc_error *error)
{
    if (cells && (!*cells || strpbrk(cells, " \t")))
        return tc_fail(error, TC_INVALID,
                       "--cells needs the characters that are cells, with no blanks, as in "
                       "--cells '#'");
    return TC_OK;
}

tc_status tc_read_region(tc_board *board, tc_lines *lines, const char *cells, tc_error *error)
{
    tc_drawing drawing;
    TC_TRY(check_cells(cells, error));
    tc_status status = tc_drawing_read(&drawing, lines, cells, error);
    tc_reading whole = {&drawing, drawing.rows, drawing.row_count, cells, false, 1};
    if (status == TC_OK)
        status = tc_reading_choose(&whole, true, error);
    if (status == TC_OK)
        status = paint(board, &whole, error);
    if (status == TC_OK) {
        tc_board_settle_walls(board);
        simplify(board);
    }
    tc_drawing_clear(&drawing);
    return status;
}

static tc_status add_picture(tc_tile_set *set, const tc_board *board, tc_tile_terms terms,
                             tc_error *error)
{
    const uint64_t volume = tc_board_volume(board);
    size_t area = 0;
    for (size_t i = 0; i < volume; i++)
        area += board->picture[i] != 0;
    if (area > TC_MAX_TILE_CELLS)
        return tc_fail(error, TC_LIMIT, "%s is past the limit of 2^22 cells", terms.name);
    tc_shape shape = {.cells = tc_alloc(area, sizeof(tc_point))};
    if (!shape.cells)
        return tc_out_of_memory(error);
    memcpy(shape.extent, board->size, sizeof shape.extent);
    for (size_t i = 0, next = 0; i < volume; i++)
        if (board->picture[i])
            shape.cells[next++] = tc_board_point(board, i);
    const tc_status status = tc_tile_set_add_shape(set, &shape, area, terms, error);
    tc_free(shape.cells);
    return status;
}

static tc_status add_drawn_tile(tc_tile_set *set, tc_reading r, tc_tile_terms terms,
                                tc_error *error)
{
    char name[48];
    snprintf(name, sizeof name, "the tile at line %" PRIu64, r.rows[0].line);
    terms.name = name;
    tc_board board = {0};
    TC_TRY(tc_reading_choose(&r, false, error));
    tc_status status = paint(&board, &r, error);
    if (status == TC_OK)
        status = add_picture(set, &board, terms, error);
    tc_board_clear(&board);
    return status;
}

static tc_status add_drawn_tiles(tc_tile_set *set, tc_reading whole, tc_tile_terms terms,
                                 tc_error *error)
{
    /* --cells may be meant for the region alone. */
    size_t cells = 0, characters = 0;
    for (size_t row = 0; row < whole.row_count; row++) {
        cells += tc_reading_count_cells(&whole, row);
        characters += whole.rows[row].length;
    }
    whole.cells = cells ? whole.cells : NULL;
    if (!characters)
        return tc_reading_choose(&whole, false, error);
    for (size_t start = 0, end = 0; start < whole.row_count; start = ++end) {
        while (end < whole.row_count && whole.rows[end].length)
            end++;
        tc_reading one = whole;
        one.rows += start;
        one.row_count = end - start;
        if (one.row_count)
            TC_TRY(add_drawn_tile(set, one, terms, error));
    }
    return TC_OK;
}

tc_status tc_read_drawn_tiles(tc_tile_set *set, tc_lines *lines, const char *cells,
                              tc_tile_terms terms, tc_error *error)
{
    tc_drawing drawing;
    TC_TRY(check_cells(cells, error));
    tc_status status = tc_drawing_read(&drawing, lines, cells, error);
    if (status == TC_OK)
        status = add_drawn_tiles(
            set, (tc_reading){&drawing, drawing.rows, drawing.row_count, cells, false, 1}, terms,
            error);
    tc_drawing_clear(&drawing);
    return status;
}
