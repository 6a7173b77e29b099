/* Fuzzes text decoding, regions and drawn tiles, with and without --cells. */
#include "fuzz/problem_checks.h"
#include "text/read/picture.h"

static void read_both_ways(const uint8_t *data, size_t size, const char *cells)
{
    tc_error error = {""};
    tc_lines *lines;
    tc_task task = {.board.join[TC_COL] = (tc_join)(size % 3)};
    require(tc_lines_from_bytes(&lines, size % 5 ? "f" : "f.vax", data, size, NULL) == TC_OK);
    const tc_picture_style style = {.cells = cells, .solid = size % 2};
    const bool is_region = succeeded(tc_read_region(&task.board, lines, &style, &error), &error);
    tc_lines_free(lines);

    tc_arena arena = {0};
    tc_tile_list list = {.arena = &arena};
    const tc_tile_item blank = {.orient = TC_ORIENT_ALL, .most = {.constant = TC_UNLIMITED}};
    require(tc_lines_from_bytes(&lines, "f", data, size, NULL) == TC_OK);
    const bool are_tiles =
        succeeded(tc_read_drawn_tiles(&list, lines, &blank, &style, &error), &error);
    require(!are_tiles || list.count > 0);
    tc_lines_free(lines);

    const tc_tile_room room = {.room = {64, 64, 64}, .cells = UINT64_MAX};
    if (is_region && are_tiles &&
        succeeded(tc_tile_list_expand(&task.tiles, &list, &room, &error), &error)) {
        require(cells || tc_board_volume(&task.board) > 0);
        check_task(&task);
    }
    tc_arena_clear(&arena);
    tc_task_clear(&task);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_both_ways(data, size, NULL);
    read_both_ways(data, size, "#1X\xe2\x96\x88");
    return 0;
}
