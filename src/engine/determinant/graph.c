/* Builds the graph, edge by edge or from a cover. */
#include "engine/determinant/determinant.h"

tc_status tc_start_pair_edges(tc_pair_graph *graph, size_t room)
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
    if (kind.score || kind.weight || kind.seam) {
        const uint64_t hash = ((uint64_t)kind.score * 37 + kind.weight) * 5 + kind.seam;
        uint32_t *recent = &graph->recent_kinds[hash % TC_REMEMBERED_KINDS];
        if (memcmp(&graph->kinds[*recent], &kind, sizeof kind) != 0) {
            TC_TRY_RESERVE(graph->budget, graph->kinds, graph->kind_count + 1);
            *recent = (uint32_t)graph->kind_count++;
            graph->kinds[*recent] = kind;
        }
        edge.entry += 2 * *recent;
    }
    graph->edges[graph->edge_count++] = edge;
    return TC_OK;
}

/* Breadth first, with the forest itself as the queue. */
static void span_component(tc_pair_graph *graph, bool *reached, uint32_t root)
{
    reached[root] = true;
    graph->is_white[root] = false;
    size_t done = graph->forest_size;
    for (uint32_t v = root;; v = tc_dart_head(graph, graph->forest[done++])) {
        for (uint32_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            const uint32_t head = tc_dart_head(graph, graph->darts[i]);
            if (!reached[head]) {
                reached[head] = true;
                graph->is_white[head] = !graph->is_white[v];
                graph->forest[graph->forest_size++] = graph->darts[i];
            }
            graph->is_bipartite &= graph->is_white[head] != graph->is_white[v];
        }
        if (done == graph->forest_size)
            return;
    }
}

tc_status tc_index_darts(tc_pair_graph *graph)
{
    tc_budget *budget = graph->budget;
    const size_t vertices = graph->vertices, darts = 2 * graph->edge_count;
    TC_TRY_ARRAY(budget, bool, reached, vertices);
    TC_TRY_RESERVE(budget, graph->first, vertices + 2);
    TC_TRY_RESERVE(budget, graph->darts, darts);
    TC_TRY_RESERVE(budget, graph->forest, vertices);
    TC_TRY_RESERVE(budget, graph->is_white, vertices);
    /* A counting sort: first[v + 1] is where the next dart from v goes. */
    uint32_t *first = memset(graph->first, 0, (vertices + 2) * sizeof *first);
    for (uint32_t dart = 0; dart < darts; dart++)
        first[tc_dart_tail(graph, dart) + 2]++;
    for (size_t v = 0; v < vertices; v++)
        first[v + 2] += first[v + 1];
    for (uint32_t dart = 0; dart < darts; dart++)
        graph->darts[first[tc_dart_tail(graph, dart) + 1]++] = dart;
    graph->forest_size = 0;
    graph->is_bipartite = true;
    for (uint32_t root = 0; root < vertices; root++)
        if (!reached[root])
            span_component(graph, reached, root);
    return tc_budget_tick(budget, 2 * darts, -1);
}

static tc_edge_kind kind_of(const tc_cover_placement *placement)
{
    return (tc_edge_kind){.score = placement->score, .weight = placement->weight};
}

static tc_status draw_placements(tc_pair_graph *graph, const tc_cover *cover)
{
    const tc_task *task = graph->task;
    uint32_t *vertex_at = NULL;
    TC_TRY_RESERVE(graph->budget, vertex_at, tc_board_volume(&task->board));
    for (uint32_t stop = 0; stop < cover->stops; stop++)
        vertex_at[cover->items[stop].cell] = stop + 1;
    tc_board_drawing drawing;
    TC_TRY(tc_board_drawing_init(&drawing, graph, vertex_at));
    for (uint32_t p = 0; p < cover->placement_count; p++) {
        tc_placement piece;
        tc_cover_pieces(&piece, cover, &task->board, &p, 1);
        const tc_point *cells = task->tiles.tiles[piece.tile].shapes[piece.shape].cells;
        tc_point from = piece.offset, to = piece.offset;
        for (unsigned axis = 0; axis < 2; axis++) {
            from.at[axis] += cells[0].at[axis];
            to.at[axis] += cells[1].at[axis];
        }
        TC_TRY(tc_draw_edge(&drawing, &from, &to, kind_of(&cover->placements[p]), p));
    }
    return TC_OK;
}

tc_status tc_pair_graph_of_cover(tc_pair_graph *graph, const tc_cover *cover)
{
    if (!tc_cover_is_graph(cover))
        return tc_fail(graph->budget->run->error, TC_UNSUPPORTED,
                       "it counts only perfect matchings");
    graph->cover = cover;
    graph->vertices = cover->stops;
    graph->weights = cover->weights;
    graph->weight_count = cover->weight_count;
    TC_TRY(tc_start_pair_edges(graph, cover->placement_count));
    if (tc_can_draw_edges(graph->task))
        TC_TRY(draw_placements(graph, cover));
    else
        for (uint32_t p = 0; p < cover->placement_count; p++) {
            const tc_cover_placement *placement = &cover->placements[p];
            const uint32_t *items = tc_cover_items_of(cover, placement);
            const tc_pair_edge edge = {{items[0], items[placement->size - 1]}, .placement = p};
            TC_TRY(tc_add_pair_edge(graph, edge, kind_of(placement)));
        }
    return tc_index_darts(graph);
}

tc_placement tc_edge_piece(const tc_pair_graph *graph, uint32_t edge)
{
    const tc_task *task = graph->task;
    const uint32_t placement = graph->edges[edge].placement;
    tc_placement piece = {0};
    if (graph->cover) {
        tc_cover_pieces(&piece, graph->cover, &task->board, &placement, 1);
    } else {
        piece.shape = task->tiles.tiles->shapes[0].extent[placement % 2] == 1;
        piece.offset = tc_board_point(&task->board, placement / 2);
    }
    return piece;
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
