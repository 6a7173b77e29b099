/* Reads a task as a line of columns. */
#include "engine/arrays/arrays.h"

enum { MOST_EXAMINED_COLUMNS = 1024, MOST_SITES = 63 };

/* Whether the tile is the unlimited domino, along every axis that has room for one. */
static bool is_domino(const tc_tile *tile, const tc_board *board)
{
    bool lies_along[TC_AXES] = {false, false, false};
    if (tile->area != 2)
        return false;
    for (size_t i = 0; i < tile->shape_count; i++) {
        const uint64_t *extent = tile->shapes[i].extent;
        if (extent[TC_ROW] + extent[TC_COL] + extent[TC_LAYER] != 4)
            return false;
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            lies_along[axis] |= extent[axis] == 2;
    }
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (!lies_along[axis] && board->size[axis] > 1)
            return false;
    return true;
}

static bool has_tiles(const tc_task *task, bool monomers)
{
    size_t monominoes = 0, dominoes = 0;
    for (size_t i = 0; i < task->tiles.count; i++) {
        monominoes += task->tiles.tiles[i].area == 1;
        dominoes += is_domino(task->tiles.tiles + i, &task->board);
    }
    return dominoes == 1 && monominoes == (size_t)monomers &&
           task->tiles.count == dominoes + monominoes && !tc_tiles_are_limited(&task->tiles);
}

tc_status tc_columns_init(tc_board_columns *columns, const tc_query *query, tc_error *error)
{
    const tc_board *board = &query->task->board;
    const bool monomers = query->task->tiles.count > 1;
    if (!has_tiles(query->task, monomers))
        return tc_fail(error, TC_UNSUPPORTED, "it counts only dominoes, and monominoes with them");

    const unsigned along = query->series ? query->series->axis : tc_board_longest_axis(board);
    const unsigned first = (along + 1) % TC_AXES, second = (along + 2) % TC_AXES;
    const bool first_is_narrow = board->size[first] <= board->size[second];
    TC_INTEGER(area);
    tc_board_area(area, board);
    *columns = (tc_board_columns){.board = board,
                                  .along = along,
                                  .narrow = first_is_narrow ? first : second,
                                  .wide = first_is_narrow ? second : first,
                                  .length = board->size[along],
                                  .width = board->size[first_is_narrow ? first : second],
                                  .sites = (double)board->size[first] * (double)board->size[second],
                                  .cells = mpz_get_d(area),
                                  .monomers = monomers,
                                  .full = tc_board_is_full(board)};
    if (!columns->width)
        return tc_fail(error, TC_UNSUPPORTED, "it counts no strip without width");
    return TC_OK;
}

static uint8_t flags_at(const tc_board_columns *columns, uint64_t index, uint64_t site)
{
    if (columns->full)
        return TC_CELL_PRESENT;
    tc_point cell;
    cell.at[columns->along] = index;
    cell.at[columns->narrow] = site % columns->width;
    cell.at[columns->wide] = site / columns->width;
    return tc_board_cell(columns->board, cell);
}

tc_column tc_column_at(const tc_board_columns *columns, uint64_t index)
{
    static const uint8_t wall_before[TC_AXES] = {TC_WALL_UP, TC_WALL_LEFT, 0};
    static const uint8_t wall_after[TC_AXES] = {TC_WALL_DOWN, TC_WALL_RIGHT, 0};
    tc_column column = {0};
    uint64_t place = 0; /* along the narrow axis */
    for (uint64_t site = 0; site < (uint64_t)columns->sites; site++) {
        const uint8_t flags = flags_at(columns, index, site);
        const uint64_t bit = flags & TC_CELL_PRESENT ? (uint64_t)1 << site : 0;
        place = place + 1 == columns->width ? 0 : place + 1;
        column.present |= bit;
        column.joins_next |= !place || flags & wall_after[columns->narrow] ? 0 : bit;
        column.joins_across |= flags & wall_after[columns->wide] ? 0 : bit;
        column.walled[0] |= flags & wall_before[columns->along] ? bit : 0;
        column.walled[1] |= flags & wall_after[columns->along] ? bit : 0;
    }
    column.joins_next &= column.present >> 1;
    column.joins_across &= column.present >> columns->width;
    return column;
}

bool tc_columns_are_mirrored(const tc_board_columns *columns)
{
    if (columns->full)
        return true;
    if (columns->length > MOST_EXAMINED_COLUMNS || columns->sites > MOST_SITES)
        return false;
    for (uint64_t index = 0; index < (columns->length + 1) / 2; index++) {
        const tc_column a = tc_column_at(columns, index);
        const tc_column b = tc_column_at(columns, columns->length - 1 - index);
        if (a.present != b.present || a.joins_next != b.joins_next ||
            a.joins_across != b.joins_across || a.walled[0] != b.walled[1] ||
            a.walled[1] != b.walled[0])
            return false;
    }
    return true;
}
