/* One board with its tiles and restrictions: what kind it is, and what it is called. */
#include "problem/task.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "problem/features.h"

tc_status tc_task_copy(tc_task *copy, const tc_task *task, tc_error *error)
{
    *copy = *task;
    copy->tiles = (tc_tiles){0};
    tc_status status = tc_board_copy(&copy->board, &task->board, error);
    if (status == TC_OK)
        status = tc_tiles_copy(&copy->tiles, &task->tiles, error);
    if (status != TC_OK)
        tc_task_clear(copy);
    return status;
}

void tc_task_clear(tc_task *task)
{
    tc_board_clear(&task->board);
    tc_tiles_clear(&task->tiles);
    *task = (tc_task){0};
}

bool tc_task_is_unrestricted(const tc_task *task)
{
    return tc_task_is_within(task, TC_GRID_TILINGS);
}

bool tc_task_has_plain_dominoes(const tc_task *task)
{
    return !(tc_task_features(task) & (TC_SOLID | TC_OTHER_TILES | TC_COPIES));
}

bool tc_task_is_domino_rectangle(const tc_task *task)
{
    return tc_task_features(task) == 0;
}

static void describe_point(tc_buffer *text, const char *before, tc_point point, bool solid)
{
    tc_buffer_format(text, "%s%" PRIu64 ",%" PRIu64, before, point.at[TC_ROW], point.at[TC_COL]);
    if (solid)
        tc_buffer_format(text, ",%" PRIu64, point.at[TC_LAYER]);
}

/* Runs of equal cells in index order: a length, then '.' for no cell, or 'a' plus the walls. */
static void describe_picture(tc_buffer *text, const tc_board *board)
{
    const uint64_t volume = tc_board_volume(board);
    tc_buffer_add_text(text, " cells=");
    for (size_t start = 0, end = 0; start < volume; start = end) {
        const uint8_t flags = board->picture[start];
        while (end < volume && board->picture[end] == flags)
            end++;
        tc_buffer_format(text, "%zu%c", end - start,
                         flags ? 'a' + (flags & ~TC_CELL_PRESENT) : '.');
    }
}

static void describe_board(tc_buffer *text, const tc_board *board)
{
    static const char *const outlines[] = {"box", "aztec", "picture"};
    static const char *const joins[] = {"open", "plain", "twisted"};
    tc_buffer_format(text, "%s=%" PRIu64 "x%" PRIu64, outlines[board->outline], board->size[TC_ROW],
                     board->size[TC_COL]);
    if (board->solid)
        tc_buffer_format(text, "x%" PRIu64, board->size[TC_LAYER]);
    if (tc_board_is_wrapped(board))
        tc_buffer_format(text, " joins=%s,%s", joins[board->join[TC_ROW]],
                         joins[board->join[TC_COL]]);
    if (board->outline == TC_OUTLINE_PICTURE)
        describe_picture(text, board);
    for (size_t i = 0; i < board->hole_count; i++)
        describe_point(text, " hole=", board->holes[i], board->solid);
}

static void describe_tile(tc_buffer *text, const tc_tile *tile, bool solid)
{
    tc_buffer_add_text(text, " tile=");
    for (size_t s = 0; s < tile->shape_count; s++) {
        for (size_t i = 0; i < tile->area; i++)
            describe_point(text, i ? ";" : "(", tile->shapes[s].cells[i], solid);
        tc_buffer_add_text(text, tile->shapes[s].score[0] ? ")*" : ")");
    }
    if (tile->min_copies || tile->max_copies != TC_UNLIMITED)
        tc_buffer_format(text, ":%" PRIu64 "..%" PRIu64, tile->min_copies, tile->max_copies);
}

void tc_task_describe(tc_buffer *text, const tc_task *task)
{
    describe_board(text, &task->board);
    for (size_t i = 0; i < task->tiles.count; i++)
        describe_tile(text, &task->tiles.tiles[i], task->board.solid);
    tc_buffer_format(text, "%s%s%s", task->tally == TC_TALLY_SPLIT ? " split" : "",
                     task->fault_free ? " fault-free" : "",
                     task->up_to_symmetry ? " up-to-symmetry" : "");
    for (unsigned axis = 0; axis < TC_AXES && task->invariant; axis++)
        tc_buffer_format(text, "%s%c%u",
                         axis ? "" : " invariant=", task->symmetry[0].flip[axis] ? '-' : '+',
                         (unsigned)task->symmetry[0].from[axis]);
}

tc_name tc_task_name(const tc_task *task)
{
    const uint64_t *size = task->board.size;
    const bool drawn = task->board.outline == TC_OUTLINE_PICTURE;
    char layers[24] = "";
    tc_name name;
    if (task->board.solid)
        snprintf(layers, sizeof layers, "x%" PRIu64, size[TC_LAYER]);
    if (task->board.outline == TC_OUTLINE_AZTEC)
        snprintf(name.text, sizeof name.text, "aztec:%" PRIu64, size[TC_ROW] / 2);
    else
        snprintf(name.text, sizeof name.text, "%s%" PRIu64 "x%" PRIu64 "%s%s", drawn ? "the " : "",
                 size[TC_ROW], size[TC_COL], layers, drawn ? " region" : "");
    return name;
}
