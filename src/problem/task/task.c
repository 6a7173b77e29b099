/* One board with its tiles and restrictions: what kind it is, and what it is called. */
#include "problem/private.h"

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

bool tc_task_counts_crossings(const tc_task *task)
{
    return memchr(task->crossings, true, task->statistics) != NULL;
}

bool tc_task_is_local(const tc_task *task)
{
    const tc_tiles *tiles = &task->tiles;
    const tc_features of_bars = tiles->every == TC_EVERY_BAR ? TC_HOLES | TC_DIAMOND | TC_SOLID : 0;
    if (!tiles->every || !tiles->count ||
        !tc_task_is_within(task, of_bars | TC_OTHER_TILES | TC_UNLISTED | TC_TALLIES))
        return false;
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count; s++)
            if (memcmp(tile->shapes[s].score, tiles->tiles->shapes->score,
                       sizeof tile->shapes->score) != 0)
                return false;
    return true;
}

bool tc_task_has_plain_dominoes(const tc_task *task)
{
    return !(tc_task_features(task) &
             (TC_SOLID | TC_OTHER_TILES | TC_COPIES | TC_STAGGERED | TC_GRAPH));
}

bool tc_task_is_domino_rectangle(const tc_task *task)
{
    return tc_task_features(task) == 0;
}

tc_name tc_task_name(const tc_task *task)
{
    const uint64_t *size = task->board.size;
    const bool drawn =
        task->board.outline == TC_OUTLINE_PICTURE || task->board.outline == TC_OUTLINE_FIGURE;
    char layers[24] = "";
    tc_name name;
    if (task->board.solid)
        snprintf(layers, sizeof layers, "x%" PRIu64, size[TC_LAYER]);
    if (task->board.lattice == TC_LATTICE_NONE)
        snprintf(name.text, sizeof name.text, "the problem of %" PRIu64 " cells",
                 tc_board_volume(&task->board));
    else if (task->board.outline == TC_OUTLINE_AZTEC)
        snprintf(name.text, sizeof name.text, "aztec:%" PRIu64, size[TC_ROW] / 2);
    else
        snprintf(name.text, sizeof name.text, "%s%" PRIu64 "x%" PRIu64 "%s%s", drawn ? "the " : "",
                 size[TC_ROW], size[TC_COL], layers, drawn ? " region" : "");
    return name;
}
