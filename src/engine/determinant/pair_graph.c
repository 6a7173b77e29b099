/* Builds the graph, edge by edge or from a cover. */
#include "engine/determinant/pair_graph.h"

#include <stdlib.h>
#include <string.h>

tc_status tc_pair_graph_init(tc_pair_graph *graph, size_t vertices, size_t edges, tc_budget *budget)
{
    static const mp_limb_t limb = 1;
    *graph = (tc_pair_graph){.budget = budget, .vertices = vertices, .weight_count = 1};
    graph->weights = mpz_roinit_n(graph->one, &limb, 1);
    return tc_remove_pair_edges(graph, edges);
}

tc_status tc_remove_pair_edges(tc_pair_graph *graph, size_t room)
{
    graph->edge_count = 0;
    graph->kind_count = 1;
    memset(graph->recent_kinds, 0, sizeof graph->recent_kinds);
    graph->kinds = tc_budget_alloc(graph->budget, 1, sizeof *graph->kinds);
    graph->edges = tc_budget_alloc(graph->budget, room, sizeof *graph->edges);
    return graph->kinds && graph->edges ? TC_OK : TC_LIMIT;
}

/* A kind that has been forgotten is listed again, which costs only time. */
tc_status tc_add_pair_edge(tc_pair_graph *graph, tc_pair_edge edge, tc_edge_kind kind)
{
    const uint64_t hash = ((uint64_t)kind.score * 37 + kind.weight) * 5 + kind.seams;
    uint32_t *recent = &graph->recent_kinds[hash % TC_REMEMBERED_KINDS];
    if (memcmp(&graph->kinds[*recent], &kind, sizeof kind) != 0) {
        if (!TC_BUDGET_RESERVE(graph->budget, graph->kinds, graph->kind_count + 1))
            return TC_LIMIT;
        *recent = (uint32_t)graph->kind_count++;
        graph->kinds[*recent] = kind;
    }
    edge.entry += 2 * *recent;
    graph->edges[graph->edge_count++] = edge;
    return TC_OK;
}

static void reach_neighbours(tc_pair_graph *graph, bool *reached, uint32_t vertex)
{
    for (uint32_t i = graph->first[vertex]; i < graph->first[vertex + 1]; i++) {
        const uint32_t head = tc_dart_head(graph, graph->darts[i]);
        if (!reached[head]) {
            reached[head] = true;
            graph->is_white[head] = !graph->is_white[vertex];
            graph->forest[graph->forest_size++] = graph->darts[i];
        }
        graph->is_bipartite &= graph->is_white[head] != graph->is_white[vertex];
    }
}

static void span_components(tc_pair_graph *graph, bool *reached)
{
    graph->forest_size = 0;
    graph->is_bipartite = true;
    for (uint32_t root = 0; root < graph->vertices; root++) {
        if (reached[root])
            continue;
        size_t done = graph->forest_size;
        reached[root] = true;
        graph->is_white[root] = false;
        reach_neighbours(graph, reached, root);
        while (done < graph->forest_size)
            reach_neighbours(graph, reached, tc_dart_head(graph, graph->forest[done++]));
    }
}

tc_status tc_index_darts(tc_pair_graph *graph)
{
    tc_budget *budget = graph->budget;
    const size_t vertices = graph->vertices, darts = 2 * graph->edge_count;
    bool *reached = tc_budget_alloc(budget, vertices, sizeof *reached);
    if (!reached || !TC_BUDGET_RESERVE(budget, graph->first, vertices + 2) ||
        !TC_BUDGET_RESERVE(budget, graph->darts, darts) ||
        !TC_BUDGET_RESERVE(budget, graph->forest, vertices) ||
        !TC_BUDGET_RESERVE(budget, graph->is_white, vertices))
        return TC_LIMIT;
    /* A counting sort: first[v + 1] is where the next dart from v goes. */
    uint32_t *first = memset(graph->first, 0, (vertices + 2) * sizeof *first);
    for (uint32_t dart = 0; dart < darts; dart++)
        first[tc_dart_tail(graph, dart) + 2]++;
    for (size_t v = 0; v < vertices; v++)
        first[v + 2] += first[v + 1];
    for (uint32_t dart = 0; dart < darts; dart++)
        graph->darts[first[tc_dart_tail(graph, dart) + 1]++] = dart;
    span_components(graph, reached);
    tc_budget_free(budget, reached);
    return tc_budget_tick(budget, 2 * darts, -1);
}

static bool are_neighbours(const tc_board *board, const tc_point *cells)
{
    uint64_t apart[2];
    for (unsigned axis = 0; axis < 2; axis++)
        apart[axis] = (uint64_t)llabs((long long)(cells[0].at[axis] - cells[1].at[axis]));
    if (board->lattice == TC_LATTICE_HEXAGONAL)
        return apart[TC_ROW] < 2 && apart[TC_ROW] + apart[TC_COL] == 2;
    /* Triangles are part of the square lattice, and no two edges of that cross. */
    return apart[TC_ROW] + apart[TC_COL] == 1;
}

bool tc_can_draw_edges(const tc_task *task)
{
    if (task->invariant || task->board.solid || task->board.lattice == TC_LATTICE_NONE)
        return false;
    for (size_t t = 0; t < task->tiles.count; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        for (size_t s = 0; s < tile->shape_count; s++)
            if (tile->area != 2 || !are_neighbours(&task->board, tile->shapes[s].cells))
                return false;
    }
    return true;
}

static tc_edge_kind kind_of(const tc_cover_placement *placement)
{
    return (tc_edge_kind){.score = placement->score, .weight = placement->weight};
}

static tc_status draw_placements(tc_pair_graph *graph, const tc_cover *cover, const tc_task *task)
{
    const tc_board *board = &task->board;
    uint32_t *vertex_at = tc_budget_alloc(graph->budget, tc_board_volume(board), sizeof *vertex_at);
    if (!vertex_at)
        return TC_LIMIT;
    for (uint32_t stop = 0; stop < cover->stops; stop++)
        vertex_at[cover->items[stop].cell] = stop + 1;
    tc_board_drawing drawing;
    TC_TRY(tc_board_drawing_init(&drawing, graph, board, vertex_at));
    for (uint32_t p = 0; p < cover->placement_count; p++) {
        tc_placement piece;
        tc_cover_pieces(&piece, cover, board, &p, 1);
        const tc_point *cells = task->tiles.tiles[piece.tile].shapes[piece.shape].cells;
        tc_point from = piece.offset, to = piece.offset;
        for (unsigned axis = 0; axis < 2; axis++) {
            from.at[axis] += cells[0].at[axis];
            to.at[axis] += cells[1].at[axis];
        }
        const unsigned axis = from.at[TC_COL] != to.at[TC_COL] ? TC_COL : TC_ROW;
        const bool over_seam = to.at[axis] == board->size[axis];
        tc_board_locate(board, &to);
        TC_TRY(tc_draw_edge(&drawing, tc_board_index(board, from), tc_board_index(board, to), axis,
                            over_seam, kind_of(&cover->placements[p]), p));
    }
    return TC_OK;
}

static tc_status copy_placements(tc_pair_graph *graph, const tc_cover *cover)
{
    for (uint32_t p = 0; p < cover->placement_count; p++) {
        const tc_cover_placement *placement = &cover->placements[p];
        const uint32_t *items = tc_cover_items_of(cover, placement);
        const tc_pair_edge edge = {{items[0], items[placement->size - 1]}, .placement = p};
        TC_TRY(tc_add_pair_edge(graph, edge, kind_of(placement)));
    }
    return TC_OK;
}

tc_status tc_pair_graph_of_cover(tc_pair_graph *graph, const tc_cover *cover, const tc_task *task,
                                 tc_budget *budget)
{
    bool pairs = cover->multiplier == 1;
    for (size_t i = 0; i < cover->item_count; i++)
        pairs &= tc_cover_is_exclusive(cover, i);
    for (size_t p = 0; p < cover->placement_count; p++)
        pairs &= cover->placements[p].size <= 2;
    if (!pairs)
        return tc_fail(budget->run->error, TC_UNSUPPORTED, "it counts only perfect matchings");
    TC_TRY(tc_pair_graph_init(graph, cover->stops, cover->placement_count, budget));
    graph->weights = cover->weights;
    graph->weight_count = cover->weight_count;
    TC_TRY(tc_can_draw_edges(task) ? draw_placements(graph, cover, task)
                                   : copy_placements(graph, cover));
    return tc_index_darts(graph);
}

uint32_t tc_matched_dart(const tc_pair_graph *graph, uint32_t vertex)
{
    const uint32_t *dart = graph->darts + graph->first[vertex];
    while (tc_dart_head(graph, *dart) != graph->partner[vertex])
        dart++;
    return *dart;
}

bool tc_sort_permutation(uint32_t *image, size_t length)
{
    bool odd = false;
    for (size_t i = 0; i < length; i++)
        while (image[i] != i) {
            const uint32_t home = image[i];
            image[i] = image[home];
            image[home] = home;
            odd = !odd;
        }
    return odd;
}
