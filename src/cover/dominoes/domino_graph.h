/* A flat board as a graph: its cells, and the pairs of them that a domino may cover. */
#ifndef TC_COVER_DOMINOES_DOMINO_GRAPH_H
#define TC_COVER_DOMINOES_DOMINO_GRAPH_H

#include "base/run.h"
#include "problem/task.h"

/* The first two are the steps forward along TC_ROW and TC_COL, and side ^ 2 is the opposite. */
enum { TC_SIDE_DOWN, TC_SIDE_RIGHT, TC_SIDE_UP, TC_SIDE_LEFT, TC_SIDES };

typedef struct tc_domino_graph {
    size_t size[2];
    tc_join join[2];
    uint8_t *sides; /* at tc_board_index(): TC_CELL_PRESENT, and 1 << side for each edge */
} tc_domino_graph;

/* The sizes and joins alone, which are all that tc_domino_graph_next() needs. */
static inline tc_domino_graph tc_domino_graph_outline(const tc_board *board)
{
    return (tc_domino_graph){.size = {board->size[TC_ROW], board->size[TC_COL]},
                             .join = {board->join[TC_ROW], board->join[TC_COL]}};
}

/* For a task with plain dominoes. Clearing is safe on a zeroed graph, and after a failure. */
tc_status tc_domino_graph_init(tc_domino_graph *graph, const tc_task *task, tc_error *error);
void tc_domino_graph_clear(tc_domino_graph *graph);

static inline size_t tc_domino_graph_volume(const tc_domino_graph *graph)
{
    return graph->size[TC_ROW] * graph->size[TC_COL];
}

static inline bool tc_domino_graph_has_edge(const tc_domino_graph *graph, size_t cell,
                                            unsigned side)
{
    return graph->sides[cell] >> side & 1;
}

/* The cell past a side, over a joined edge too. */
size_t tc_domino_graph_next(const tc_domino_graph *graph, size_t cell, unsigned side);

/* 0 or 1, as on a chessboard. */
static inline unsigned tc_domino_graph_colour(const tc_domino_graph *graph, size_t cell)
{
    return (cell % graph->size[TC_ROW] + cell / graph->size[TC_ROW]) & 1;
}

/* Whether the joins keep the colouring, so that every domino covers both colours. */
bool tc_joins_keep_colours(const tc_join join[2], uint64_t rows, uint64_t cols);

/* Finds one tiling of a graph whose joins keep the colours: for each cell, the side on which its
 * partner lies, or TC_SIDES where there is no cell. */
tc_status tc_find_matching(bool *found, uint8_t *partner, const tc_domino_graph *graph,
                           const tc_run *run);

#endif
