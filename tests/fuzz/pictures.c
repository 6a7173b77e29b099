/* Fuzzes text decoding, regions and drawn tiles, with and without --cells. */
#include "fuzz/problem_checks.h"
#include "text/read/picture.h"

static void read_both_ways(const uint8_t *data, size_t size, const char *cells)
{
    tc_error error = {""};
    tc_lines *lines;
    tc_task task = {.board.join[TC_COL] = (tc_join)(size % 3)};
    require(tc_lines_from_bytes(&lines, size % 5 ? "f" : "f.vax", data, size, NULL) == TC_OK);
    const bool is_region = succeeded(tc_read_region(&task.board, lines, cells, &error), &error);
    tc_lines_free(lines);

    tc_tile_set set = {.orient = TC_ORIENT_ALL};
    const tc_tile_terms terms = {NULL, 0, TC_UNLIMITED};
    require(tc_lines_from_bytes(&lines, "f", data, size, NULL) == TC_OK);
    if (succeeded(tc_read_drawn_tiles(&set, lines, cells, terms, &error), &error))
        require(set.tiles.count + set.block_count > 0);
    tc_lines_free(lines);

    if (is_region) {
        require(tc_board_volume(&task.board) > 0);
        require(tc_tiles_copy(&task.tiles, &set.tiles, NULL) == TC_OK);
        check_task(&task);
    }
    tc_tile_set_clear(&set);
    tc_task_clear(&task);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_both_ways(data, size, NULL);
    read_both_ways(data, size, "#1X\xe2\x96\x88");
    return 0;
}
