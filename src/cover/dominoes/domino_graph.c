/* A flat board as a graph. */
#include "cover/dominoes/domino_graph.h"

#include "base/memory.h"

static tc_placement domino_at(const tc_task *task, size_t cell, unsigned axis)
{
    const bool first_fits = task->tiles.tiles[0].shapes[0].extent[axis] == 2;
    return (tc_placement){0, first_fits ? 0 : 1, tc_board_point(&task->board, cell)};
}

static void add_edges(tc_domino_graph *graph, const tc_task *task, const uint8_t *flags,
                      size_t cell)
{
    graph->sides[cell] |= TC_CELL_PRESENT;
    for (unsigned axis = 0; axis < 2; axis++) {
        const tc_placement domino = domino_at(task, cell, axis);
        size_t covered[2];
        if (!tc_place(covered, &task->board, flags, &task->tiles, &domino))
            continue;
        graph->sides[cell] |= (uint8_t)(1U << axis);
        graph->sides[covered[1]] |= (uint8_t)(1U << (axis ^ 2));
    }
}

tc_status tc_domino_graph_init(tc_domino_graph *graph, const tc_task *task, tc_error *error)
{
    const tc_board *board = &task->board;
    *graph = tc_domino_graph_outline(board);
    uint8_t *flags;
    TC_TRY(tc_board_draw(&flags, board, error));
    const size_t volume = tc_domino_graph_volume(graph);
    graph->sides = tc_alloc_zero(volume, 1);
    for (size_t cell = 0; graph->sides && cell < volume; cell++)
        if (flags[cell])
            add_edges(graph, task, flags, cell);
    tc_free(flags);
    return graph->sides ? TC_OK : tc_out_of_memory(error);
}

void tc_domino_graph_clear(tc_domino_graph *graph)
{
    tc_free(graph->sides);
    graph->sides = NULL;
}

size_t tc_domino_graph_next(const tc_domino_graph *graph, size_t cell, unsigned side)
{
    const unsigned axis = side & 1;
    const bool forward = side == axis;
    const size_t rows = graph->size[TC_ROW], stride = axis == TC_ROW ? 1 : rows;
    if (graph->join[axis] == TC_JOIN_NONE)
        return forward ? cell + stride : cell - stride;
    size_t at[2] = {cell % rows, cell / rows};
    const size_t last = graph->size[axis] - 1;
    if (at[axis] != (forward ? last : 0))
        return forward ? cell + stride : cell - stride;
    at[axis] = last - at[axis];
    if (graph->join[axis] == TC_JOIN_TWISTED)
        at[!axis] = graph->size[!axis] - 1 - at[!axis];
    return at[TC_COL] * rows + at[TC_ROW];
}

bool tc_joins_keep_colours(const tc_join join[2], uint64_t rows, uint64_t cols)
{
    const uint64_t size[2] = {rows, cols};
    for (unsigned axis = 0; axis < 2; axis++) {
        if (join[axis] == TC_JOIN_PLAIN && size[axis] % 2 == 1)
            return false;
        if (join[axis] == TC_JOIN_TWISTED && rows % 2 == cols % 2)
            return false;
    }
    return true;
}
