/* A problem in the input format of Knuth's DLX1, for other people's solvers. */
#include <inttypes.h>

#include "base/memory.h"
#include "problem/definition.h"
#include "problem/features.h"

typedef struct exporter {
    const tc_problem *problem;
    const tc_task *task;
    const uint8_t *flags;
    size_t *cells;
    tc_buffer text;
    tc_write_fn write;
    void *context;
    tc_error *error;
} exporter;

static tc_status check(const tc_problem *problem, const tc_task *task, tc_error *error)
{
    TC_TRY(tc_require_features(task,
                               TC_GRID_TILINGS | TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY,
                               "the DLX format", error));
    for (const tc_tile *tile = task->tiles.tiles;
         tile != TC_END(task->tiles.tiles, task->tiles.count); tile++)
        if (tile->max_copies > 1 && (tile->min_copies || tile->max_copies != TC_UNLIMITED))
            return tc_fail(
                error, TC_UNSUPPORTED,
                "the DLX format holds a tile once, at most once or freely, and %s has other copies",
                tile->name);
    if (tc_problem_modulus(problem))
        return tc_fail(error, TC_UNSUPPORTED, "the DLX format cannot take --mod");
    return TC_OK;
}

/* DLX1 takes names of up to eight characters, so a cell is its numbers from 1. */
static void add_cell(exporter *out, size_t index)
{
    const tc_board *board = &out->task->board;
    const tc_point cell = tc_board_point(board, index);
    tc_buffer_add_text(&out->text,
                       out->text.length && out->text.text[out->text.length - 1] != '\n' ? " " : "");
    if (out->problem->graph.is_exact_cover)
        tc_graph_add_name(&out->text, &out->problem->graph, index);
    else
        tc_buffer_format(&out->text, "%" PRIu64, cell.at[TC_ROW] + 1);
    for (unsigned axis = TC_COL; axis < TC_AXES; axis++)
        if (axis == TC_COL ? board->lattice != TC_LATTICE_NONE || board->size[TC_COL] > 1
                           : board->solid)
            tc_buffer_format(&out->text, ",%" PRIu64, cell.at[axis] + 1);
}

static void add_items(exporter *out, bool secondary)
{
    const tc_board *board = &out->task->board;
    for (size_t i = 0, volume = tc_board_volume(board); i < volume; i++)
        if (out->flags[i] && (i + board->secondary >= volume) == secondary)
            add_cell(out, i);
    for (size_t t = 0; t < out->task->tiles.count; t++) {
        const tc_tile *tile = &out->task->tiles.tiles[t];
        if (tile->max_copies == 1 && !tile->min_copies == secondary)
            tc_buffer_format(&out->text, " t%zu", t + 1);
    }
}

static tc_status write_all(exporter *out)
{
    const tc_task *task = out->task;
    const tc_tiles *tiles = &task->tiles;
    for (size_t t = 0; t < tiles->count; t++)
        if (tiles->tiles[t].max_copies == 1)
            tc_buffer_format(&out->text, "| t%zu is %s\n", t + 1, tiles->tiles[t].name);
    const size_t start = out->text.length;
    add_items(out, false);
    const size_t primary = out->text.length;
    if (primary == start && !out->text.failed)
        return tc_fail(out->error, TC_UNSUPPORTED,
                       "the DLX format cannot hold a board with no cells");
    tc_buffer_add_text(&out->text, " |");
    add_items(out, true);
    if (out->text.length == primary + 2)
        tc_buffer_truncate(&out->text, primary);
    tc_buffer_add_text(&out->text, "\n");
    for (uint32_t t = 0; t < tiles->count; t++)
        for (uint32_t s = 0; tiles->tiles[t].max_copies && s < tiles->tiles[t].shape_count; s++) {
            for (size_t offset = 0, volume = tc_board_volume(&task->board); offset < volume;
                 offset++) {
                if (!tc_place(out->cells, &task->board, out->flags, tiles,
                              &(tc_placement){t, s, tc_board_point(&task->board, offset)}))
                    continue;
                for (size_t i = 0; i < tiles->tiles[t].area; i++)
                    add_cell(out, out->cells[i]);
                tc_buffer_format(&out->text, tiles->tiles[t].max_copies == 1 ? " t%u\n" : "\n",
                                 t + 1);
            }
            TC_TRY(tc_buffer_flush(&out->text, out->write, out->context, out->error));
        }
    return tc_buffer_flush(&out->text, out->write, out->context, out->error);
}

tc_status tc_export(const tc_problem *problem, tc_write_fn write, void *context, tc_error *error)
{
    TC_TRY(tc_keys_check(problem->keys, "export", error));
    tc_task task;
    uint8_t *flags = NULL;
    tc_status status = tc_only_task(&task, problem, error);
    if (status == TC_OK)
        status = check(problem, &task, error);
    if (status == TC_OK)
        status = tc_board_draw(&flags, &task.board, error);
    exporter out = {
        problem, &task, flags,   tc_alloc(tc_tiles_largest_area(&task.tiles), sizeof(size_t)),
        {0},     write, context, error};
    if (status == TC_OK)
        status = out.cells ? write_all(&out) : tc_out_of_memory(error);
    tc_buffer_clear(&out.text);
    tc_free(out.cells);
    tc_free(flags);
    tc_task_clear(&task);
    return status;
}
