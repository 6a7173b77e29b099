/* Graphs and exact covers as tiles. The vertices are the rows of a board, and each edge is a shape
 * that may stand in one row only. A layer is a column, so the rest of the library sees a strip. */
#include "problem/private.h"

tc_status tc_graph_add(tc_graph *graph, uint32_t *members, size_t size, int64_t weight,
                       tc_error *error)
{
    if (graph->member_count + size > TC_MAX_DRAWN_CELLS / 4)
        return tc_fail(error, TC_LIMIT, "its edges or options pass the limit of 2^26 members");
    if (!TC_RESERVE(graph->sets, graph->set_capacity, graph->set_count + 1) ||
        !TC_RESERVE(graph->members, graph->member_capacity, graph->member_count + size))
        return tc_out_of_memory(error);
    if (size > 2 || members[0] > members[size - 1])
        qsort(members, size, sizeof *members, tc_compare_uint32);
    memcpy(graph->members + graph->member_count, members, size * sizeof *members);
    graph->sets[graph->set_count++] =
        (tc_graph_set){(uint32_t)graph->member_count, (uint32_t)size, weight};
    graph->member_count += size;
    return TC_OK;
}

tc_status tc_graph_add_edge(tc_graph *graph, uint32_t a, uint32_t b, int64_t weight,
                            tc_error *error)
{
    return a == b || !weight
               ? TC_OK
               : tc_graph_add(graph, (uint32_t[]){a < b ? a : b, a < b ? b : a}, 2, weight, error);
}

void tc_graph_add_name(tc_buffer *text, const tc_graph *graph, size_t vertex)
{
    if (graph->name_starts)
        tc_buffer_add_text(text, graph->names.text + graph->name_starts[vertex]);
    else
        tc_buffer_format(text, "%" PRIu64, graph->first_number + vertex);
}

void tc_graph_add_cell_name(tc_buffer *text, const tc_graph *graph, size_t vertex, size_t layer,
                            size_t layers)
{
    tc_graph_add_name(text, graph, vertex);
    if (layers > 1)
        tc_buffer_format(text, "@%zu", layer + 1);
}

void tc_graph_clear(tc_graph *graph)
{
    tc_free(graph->sets);
    tc_free(graph->members);
    tc_free(graph->name_starts);
    tc_buffer_clear(&graph->names);
    *graph = (tc_graph){0};
}

/* The tile has room for one more shape. */
static tc_status add_shape(tc_tile *tile, const uint32_t *members, mpz_srcptr weight,
                           tc_arena *arena, tc_error *error)
{
    tc_point *cells = tile->shapes ? tc_arena_alloc(arena, tile->area, sizeof *cells) : NULL;
    if (!cells)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < tile->area; i++)
        cells[i].at[TC_ROW] = members[i] - members[0];
    tc_shape *shape = &tile->shapes[tile->shape_count++];
    *shape = (tc_shape){
        cells, {cells[tile->area - 1].at[TC_ROW] + 1, 1, 1}, TC_FOOTING_ROW, .row = members[0]};
    return weight ? tc_shape_scale(shape, weight, arena, error) : TC_OK;
}

typedef struct edge {
    uint32_t ends[2];
    int64_t weight;
} edge;

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    const int order = tc_compare_uint32(a->ends, b->ends);
    return order ? order : tc_compare_uint32(a->ends + 1, b->ends + 1);
}

/* The domino keeps its first shape, which joins two layers. Repeated edges add. */
static tc_status lay_edges(tc_tile *domino, const tc_graph *graph, tc_arena *arena, tc_error *error)
{
    const size_t count = graph->set_count;
    TC_SCOPED(tc_free_at) edge *edges = tc_alloc(count, sizeof *edges);
    tc_shape *shapes = tc_arena_alloc(arena, count + 1, sizeof *shapes);
    if (!edges || !shapes)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        edges[i] =
            (edge){{graph->members[2 * i], graph->members[2 * i + 1]}, graph->sets[i].weight};
    qsort(edges, count, sizeof *edges, compare_edges);
    shapes[0] = domino->shapes[0];
    domino->shapes = shapes;
    domino->shape_count = 1;
    TC_INTEGER(weight);
    TC_INTEGER(part);
    for (size_t i = 0; i < count; i++) {
        mpz_set_si(part, edges[i].weight);
        mpz_add(weight, weight, part);
        if (i + 1 < count && compare_edges(&edges[i], &edges[i + 1]) == 0)
            continue;
        if (mpz_sgn(weight))
            TC_TRY(add_shape(domino, edges[i].ends, weight, arena, error));
        mpz_set_ui(weight, 0);
    }
    return TC_OK;
}

/* Options that have equally many items, and follow one another, are one tile. */
static tc_status lay_options(tc_tiles *tiles, const tc_graph *graph, tc_error *error)
{
    for (size_t from = 0, to = 0; from < graph->set_count; from = to) {
        while (to < graph->set_count && graph->sets[to].size == graph->sets[from].size)
            to++;
        tiles->tiles = tc_arena_extend(&tiles->arena, tiles->tiles, tiles->count, sizeof(tc_tile));
        if (!tiles->tiles)
            return tc_out_of_memory(error);
        tc_tile *tile = &tiles->tiles[tiles->count++];
        *tile = (tc_tile){"option", graph->sets[from].size, .max_copies = TC_UNLIMITED,
                          .shapes = tc_arena_alloc(&tiles->arena, to - from, sizeof(tc_shape))};
        for (const tc_graph_set *set = graph->sets + from; set < graph->sets + to; set++)
            TC_TRY(add_shape(tile, graph->members + set->first, NULL, &tiles->arena, error));
    }
    return TC_OK;
}

tc_status tc_graph_lay(tc_tiles *tiles, const tc_graph *graph, tc_error *error)
{
    for (size_t t = 0; t < tiles->count; t++)
        if (tiles->tiles[t].area == 2)
            TC_TRY(lay_edges(&tiles->tiles[t], graph, &tiles->arena, error));
    return graph->is_exact_cover ? lay_options(tiles, graph, error) : TC_OK;
}
