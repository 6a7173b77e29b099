/* A problem in the input format of Knuth's DLX1, for other people's solvers. */
#include "problem/problem.h"
#include "text/write/records.h"

/* DLX1 takes names of up to eight characters, so a cell is its numbers from 1. */
static void add_cell(tc_records *out, const tc_problem *problem, const tc_board *board,
                     size_t index)
{
    const tc_point cell = tc_board_point(board, index);
    tc_buffer *text = tc_records_cell(out, "");
    if (problem->graph.is_exact_cover)
        tc_graph_add_name(text, &problem->graph, index);
    else
        tc_add_number(text, cell.at[TC_ROW] + 1);
    if (board->lattice != TC_LATTICE_NONE || board->size[TC_COL] > 1)
        tc_buffer_format(text, ",%" PRIu64, cell.at[TC_COL] + 1);
    if (board->solid)
        tc_buffer_format(text, ",%" PRIu64, cell.at[TC_LAYER] + 1);
}

/* A tile that occurs once is a primary item, and one that occurs at most once a secondary one. */
static tc_status add_items(tc_records *out, const tc_problem *problem, const tc_task *task,
                           const uint8_t *flags)
{
    const tc_tile *tiles = task->tiles.tiles;
    for (size_t t = 0; t < task->tiles.count; t++) {
        if (tiles[t].max_copies > 1 && (tiles[t].min_copies || tiles[t].max_copies != TC_UNLIMITED))
            return tc_fail(
                out->error, TC_UNSUPPORTED,
                "the DLX format holds a tile once, at most once or freely, and %s has other copies",
                tiles[t].name);
        if (tiles[t].max_copies == 1)
            tc_buffer_format(&out->buffer, "| t%zu is %s\n", t + 1, tiles[t].name);
    }
    for (int secondary = 0; secondary < 2; secondary++) {
        const size_t before = out->cells, length = out->buffer.length;
        tc_buffer_add_text(&out->buffer, secondary ? " |" : "");
        for (size_t i = 0, volume = tc_board_volume(&task->board); i < volume; i++)
            if (flags[i] && (i + task->board.secondary >= volume) == secondary)
                add_cell(out, problem, &task->board, i);
        for (size_t t = 0; t < task->tiles.count; t++)
            if (tiles[t].max_copies == 1 && (tiles[t].min_copies == 0) == secondary)
                tc_buffer_format(tc_records_cell(out, ""), "t%zu", t + 1);
        if (!out->cells)
            return tc_fail(out->error, TC_UNSUPPORTED,
                           "the DLX format cannot hold a board with no cells");
        if (out->cells == before)
            tc_buffer_truncate(&out->buffer, length);
    }
    tc_records_end(out);
    return TC_OK;
}

tc_status tc_export(const tc_problem *problem, tc_write_fn write, void *context, tc_error *error)
{
    TC_SCOPED(tc_records_clear) tc_records out = {TC_FORMAT_PLAIN, write, context, error};
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    TC_SCOPED(tc_free_at) uint8_t *flags = NULL;
    TC_TRY(tc_keys_check(problem->keys, "export", error));
    TC_TRY(tc_only_task(&task, problem, error));
    TC_TRY(tc_require_features(&task,
                               TC_GRID_TILINGS | TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY,
                               "the DLX format", error));
    TC_TRY(tc_board_draw(&flags, &task.board, error));
    TC_TRY(add_items(&out, problem, &task, flags));
    TC_TRY_SCRATCH(size_t, cells, tc_tiles_largest_area(&task.tiles), error);
    for (uint32_t t = 0; t < task.tiles.count; t++) {
        const tc_tile *tile = &task.tiles.tiles[t];
        for (uint32_t s = 0; tile->max_copies && s < tile->shape_count; s++)
            for (size_t at = 0, volume = tc_board_volume(&task.board); at < volume; at++) {
                if (!tc_place(cells, &task.board, flags, &task.tiles,
                              &(tc_placement){t, s, tc_board_point(&task.board, at)}))
                    continue;
                for (size_t i = 0; i < tile->area; i++)
                    add_cell(&out, problem, &task.board, cells[i]);
                if (tile->max_copies == 1)
                    tc_buffer_format(tc_records_cell(&out, ""), "t%u", t + 1);
                tc_records_end(&out);
                TC_TRY(tc_records_flush(&out));
            }
    }
    return tc_records_flush(&out);
}
