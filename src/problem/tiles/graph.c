/* Graphs and exact covers as tiles. The vertices are the rows of a board, and each edge is a shape
 * that may stand in one row only. A layer is a column, so the rest of the library sees a strip. */
#include "problem/graph.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static int compare_members(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

tc_status tc_graph_add(tc_graph *graph, uint32_t *members, size_t size, int64_t weight,
                       tc_error *error)
{
    if (graph->member_count + size > TC_MAX_DRAWN_CELLS / 4)
        return tc_fail(error, TC_LIMIT, "its edges or options pass the limit of 2^26 members");
    tc_graph_set *sets =
        tc_grow(graph->sets, &graph->set_capacity, graph->set_count + 1, sizeof *sets);
    graph->sets = sets ? sets : graph->sets;
    uint32_t *all =
        tc_grow(graph->members, &graph->member_capacity, graph->member_count + size, sizeof *all);
    graph->members = all ? all : graph->members;
    if (!sets || !all)
        return tc_out_of_memory(error);
    if (size > 2 || members[0] > members[size - 1])
        qsort(members, size, sizeof *members, compare_members);
    memcpy(all + graph->member_count, members, size * sizeof *members);
    sets[graph->set_count++] =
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

/* The tile has room for the shape. */
static tc_status add_shape(tc_tile *tile, const uint32_t *members, mpz_srcptr weight,
                           tc_error *error)
{
    tc_shape *shape = &tile->shapes[tile->shape_count++];
    *shape = (tc_shape){.cells = tc_alloc_zero(tile->area, sizeof(tc_point)),
                        .extent = {members[tile->area - 1] - members[0] + 1, 1, 1},
                        .footing = TC_FOOTING_ROW,
                        .row = members[0]};
    if (!shape->cells)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < tile->area; i++)
        shape->cells[i].at[TC_ROW] = members[i] - members[0];
    return weight && mpz_cmp_ui(weight, 1) != 0 ? tc_shape_scale(shape, weight, error) : TC_OK;
}

typedef struct edge {
    uint32_t ends[2];
    int64_t weight;
} edge;

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    const int order = compare_members(a->ends, b->ends);
    return order ? order : compare_members(a->ends + 1, b->ends + 1);
}

/* The domino keeps its first shape, which joins two layers. Repeated edges add. */
static tc_status add_edges(tc_tile *tile, const tc_graph *graph, const edge *edges, tc_error *error)
{
    tc_shape *shapes = tc_alloc(graph->set_count + 1, sizeof *shapes);
    if (!shapes)
        return tc_out_of_memory(error);
    shapes[0] = tile->shapes[0];
    while (tile->shape_count > 1)
        tc_free(tile->shapes[--tile->shape_count].cells);
    tc_free(tile->shapes);
    tile->shapes = shapes;
    tc_status status = TC_OK;
    mpz_t weight;
    mpz_init(weight);
    for (size_t i = 0; i < graph->set_count && status == TC_OK; i++) {
        (edges[i].weight < 0 ? mpz_sub_ui : mpz_add_ui)(
            weight, weight,
            edges[i].weight < 0 ? -(uint64_t)edges[i].weight : (uint64_t)edges[i].weight);
        if (i + 1 < graph->set_count && compare_edges(&edges[i], &edges[i + 1]) == 0)
            continue;
        status = mpz_sgn(weight) ? add_shape(tile, edges[i].ends, weight, error) : TC_OK;
        mpz_set_ui(weight, 0);
    }
    mpz_clear(weight);
    return status;
}

static tc_status lay_dominoes(tc_tiles *tiles, const tc_graph *graph, tc_error *error)
{
    edge *edges = tc_alloc(graph->set_count, sizeof *edges);
    if (!edges)
        return tc_out_of_memory(error);
    for (size_t i = 0; i < graph->set_count; i++)
        edges[i] =
            (edge){{graph->members[2 * i], graph->members[2 * i + 1]}, graph->sets[i].weight};
    qsort(edges, graph->set_count, sizeof *edges, compare_edges);
    tc_status status = TC_OK;
    for (size_t t = 0; t < tiles->count && status == TC_OK; t++)
        status =
            tiles->tiles[t].area == 2 ? add_edges(&tiles->tiles[t], graph, edges, error) : TC_OK;
    tc_free(edges);
    return status;
}

/* Options that have equally many items, and follow one another, are one tile. */
static tc_status lay_options(tc_tiles *tiles, const tc_graph *graph, tc_error *error)
{
    tiles->tiles = tc_alloc(graph->set_count, sizeof(tc_tile));
    for (size_t from = 0, to = 0; tiles->tiles && from < graph->set_count; from = to) {
        while (to < graph->set_count && graph->sets[to].size == graph->sets[from].size)
            to++;
        tc_tile *tile = &tiles->tiles[tiles->count++];
        *tile =
            (tc_tile){"option", graph->sets[from].size,
                      .shapes = tc_alloc(to - from, sizeof(tc_shape)), .max_copies = TC_UNLIMITED};
        if (!tile->shapes)
            return tc_out_of_memory(error);
        for (size_t i = from; i < to; i++)
            TC_TRY(add_shape(tile, graph->members + graph->sets[i].first, NULL, error));
    }
    return tiles->tiles ? TC_OK : tc_out_of_memory(error);
}

tc_status tc_graph_tiles(tc_tiles *tiles, const tc_graph *graph, const tc_tile_list *list,
                         const tc_tile_room *room, tc_error *error)
{
    TC_TRY(tc_tile_list_expand(tiles, list, room, error));
    const tc_status status = graph->is_exact_cover ? lay_options(tiles, graph, error)
                                                   : lay_dominoes(tiles, graph, error);
    if (status != TC_OK)
        tc_tiles_clear(tiles);
    return status;
}
