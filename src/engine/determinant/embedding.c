/* Kasteleyn's signs for any planar graph, which the planarity library draws: round every face but
 * one, an odd number of edges point forward. */
#include "engine/determinant/determinant.h"

#ifdef HAVE_PLANARITY
#ifdef HAVE_PLANARITY_GRAPHLIB_H
#include <planarity/graphLib.h>
#else
#include <planarity/graph.h>
#endif

/* The names are those of the library's release 5. */
#if !defined(GP_PROJECTVERSION_MAJOR) || GP_PROJECTVERSION_MAJOR < 5
#define gp_EnsureVertexCapacity gp_InitGraph
#define gp_LowerBoundVertices gp_GetFirstVertex
#undef gp_GetFirstEdge /* it meant the first of the whole graph */
#define gp_GetFirstEdge gp_GetFirstArc
#define gp_GetNextEdge gp_GetNextArc
#define gp_IsEdge(graph, edge) gp_IsArc(edge)
#endif

enum { LIBRARY_BYTES_A_VERTEX = 400 };

/* The library takes only simple graphs, so a repeated edge gets a new vertex in its middle. */
typedef struct simple_graph {
    const tc_pair_graph *graph;
    uint32_t *middle;  /* of each edge, or 0 */
    uint32_t *towards; /* for each vertex, the dart to it from the vertex in hand */
    uint32_t vertices;
} simple_graph;

static uint32_t simple_head(const simple_graph *s, uint32_t dart)
{
    return s->middle[dart / 2] ? s->middle[dart / 2] : tc_dart_head(s->graph, dart);
}

/* Returns the number of edges that are no repeats. */
static size_t split_repeats(simple_graph *s)
{
    const tc_pair_graph *graph = s->graph;
    for (uint32_t v = 0; v < graph->vertices; v++)
        for (uint32_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            const uint32_t head = tc_dart_head(graph, graph->darts[i]);
            /* For now, `towards` holds 1 more than the last vertex to reach each. */
            if (v < head && s->towards[head] == v + 1)
                s->middle[graph->darts[i] / 2] = s->vertices++;
            s->towards[head] = v + 1;
        }
    return graph->edge_count - (s->vertices - graph->vertices);
}

static void read_rotation(uint32_t *next, const simple_graph *s, graphP drawing, uint32_t v)
{
    const int base = gp_LowerBoundVertices(drawing),
              first = gp_GetFirstEdge(drawing, base + (int)v);
    for (uint32_t i = s->graph->first[v]; i < s->graph->first[v + 1]; i++)
        s->towards[simple_head(s, s->graph->darts[i])] = s->graph->darts[i];
    for (int edge = first; gp_IsEdge(drawing, edge); edge = gp_GetNextEdge(drawing, edge)) {
        const int following = gp_GetNextEdge(drawing, edge);
        const int after = gp_IsEdge(drawing, following) ? following : first;
        next[s->towards[gp_GetNeighbor(drawing, edge) - base] ^ 1] =
            s->towards[gp_GetNeighbor(drawing, after) - base];
    }
}

static int draw(uint32_t *next, const simple_graph *s)
{
    graphP drawing = gp_New();
    int outcome = drawing ? gp_EnsureVertexCapacity(drawing, (int)s->vertices) : NOTOK;
    for (uint32_t dart = 0; outcome == OK && dart < 2 * s->graph->edge_count; dart++)
        if (dart % 2 == 0 || s->middle[dart / 2])
            outcome = gp_AddEdge(drawing,
                                 gp_LowerBoundVertices(drawing) + (int)tc_dart_tail(s->graph, dart),
                                 0, gp_LowerBoundVertices(drawing) + (int)simple_head(s, dart), 0);
    if (outcome == OK && (outcome = gp_Embed(drawing, EMBEDFLAGS_PLANAR)) == OK)
        outcome = gp_SortVertices(drawing);
    for (uint32_t v = 0; outcome == OK && v < s->graph->vertices; v++)
        read_rotation(next, s, drawing, v);
    gp_Free(&drawing);
    return outcome;
}

static tc_status embed_by_library(uint32_t *next, const tc_pair_graph *graph)
{
    tc_budget *budget = graph->budget;
    TC_SCOPED(tc_budget_clear) tc_budget scratch = tc_scratch_of(budget);
    simple_graph s = {.graph = graph, .vertices = (uint32_t)graph->vertices};
    TC_TRY_RESERVE(&scratch, s.middle, graph->edge_count);
    TC_TRY_RESERVE(&scratch, s.towards, graph->vertices + graph->edge_count);
    int outcome = NONEMBEDDABLE;
    /* No planar graph has more edges, and the library has room for no more. */
    if (split_repeats(&s) <= 3 * graph->vertices) {
        const uint64_t bytes = (uint64_t)LIBRARY_BYTES_A_VERTEX * s.vertices;
        TC_TRY(tc_budget_charge(budget, (double)bytes));
        outcome = s.vertices ? draw(next, &s) : OK;
        tc_budget_refund(budget, bytes);
    }
    if (outcome == NONEMBEDDABLE)
        return tc_fail(budget->run->error, TC_UNSUPPORTED, "its graph is not planar");
    return outcome == OK ? TC_OK : tc_out_of_memory(budget->run->error);
}
#endif

/* On a board of squares, the darts from a cell are already in order round it. */
tc_status tc_embed(uint32_t *next, const tc_pair_graph *graph)
{
    if (graph->cover)
#ifdef HAVE_PLANARITY
        return embed_by_library(next, graph);
#else
        return tc_fail(graph->budget->run->error, TC_UNSUPPORTED,
                       "this build has no planarity library");
#endif
    for (uint32_t v = 0; v < graph->vertices; v++) {
        const uint32_t *darts = graph->darts + graph->first[v], degree = tc_vertex_degree(graph, v);
        for (uint32_t i = 0; i < degree; i++)
            next[darts[i] ^ 1] = darts[i + 1 < degree ? i + 1 : 0];
    }
    return TC_OK;
}

static tc_status join(tc_pair_graph *graph, uint32_t one, uint32_t other)
{
    return tc_add_pair_edge(graph, (tc_pair_edge){.ends = {one, other}}, (tc_edge_kind){0});
}

/* The loops are first led to one new vertex, which leaves the graph planar just if they all lie on
 * one face. That vertex then becomes a chain of triangles, one for each loop in the order round it.
 * A triangle is matched within itself in one way if an odd number of its corners are matched
 * outside, and otherwise in none. So any set of loops fixes the chain from one end to the other,
 * where a last vertex makes up an even number. */
tc_status tc_replace_loops(tc_pair_graph *graph)
{
    const uint32_t hub = (uint32_t)graph->vertices;
    uint32_t loops = 0, dart = 0, *next = NULL;
    for (uint32_t e = 0; e < graph->edge_count; e++)
        if (graph->edges[e].ends[0] == graph->edges[e].ends[1]) {
            graph->edges[e].ends[1] = hub;
            dart = 2 * e + 1;
            loops++;
        }
    if (!loops)
        return TC_OK;
    TC_TRY_RESERVE(graph->budget, graph->edges, graph->edge_count + 4 * (size_t)loops);
    TC_TRY_RESERVE(graph->budget, next, 2 * graph->edge_count);
    graph->vertices++;
    TC_TRY(tc_index_darts(graph));
    TC_TRY(tc_embed(next, graph));
    graph->vertices = hub + 3 * loops + (hub + loops) % 2;
    for (uint32_t corner = hub; corner < hub + 3 * loops; corner += 3, dart = next[dart ^ 1]) {
        graph->edges[dart / 2].ends[1] = corner + 1;
        for (uint32_t i = 0; i < 3; i++)
            TC_TRY(join(graph, corner + i, corner + (i + 1) % 3));
        if (corner + 3 < graph->vertices)
            TC_TRY(join(graph, corner + 2, corner + 3));
    }
    tc_budget_free(graph->budget, next);
    return tc_index_darts(graph);
}

typedef struct face {
    uint32_t open; /* its darts whose edges have no direction yet */
    uint32_t last; /* their exclusive or: the dart itself when one is left */
    bool odd;
} face;

static void point_forward(tc_pair_graph *graph, face *faces, const uint32_t *face_of, uint32_t dart)
{
    graph->edges[dart / 2].entry ^= tc_dart_entry(graph, dart) % 2;
    faces[face_of[dart]].odd ^= true;
    for (uint32_t side = 0; side < 2; side++) {
        faces[face_of[dart ^ side]].open--;
        faces[face_of[dart ^ side]].last ^= dart ^ side;
    }
}

/* The edges outside a spanning tree form a tree on the faces, which is settled from its leaves. */
tc_status tc_orient_edges(tc_pair_graph *graph)
{
    const size_t darts = 2 * graph->edge_count;
    uint32_t *next = NULL, *face_of = NULL, count = 0;
    face *faces = NULL; /* from 1 */
    TC_SCOPED(tc_budget_clear) tc_budget scratch = tc_scratch_of(graph->budget);
    TC_TRY_RESERVE(&scratch, next, darts);
    TC_TRY_RESERVE(&scratch, face_of, darts);
    TC_TRY_RESERVE(&scratch, faces, graph->edge_count + 1);
    TC_TRY(tc_embed(next, graph));
    for (uint32_t start = 0; start < darts; start++) {
        count += !face_of[start];
        for (uint32_t dart = start; !face_of[dart]; dart = next[dart]) {
            face_of[dart] = count;
            faces[count].open++;
            faces[count].last ^= dart;
        }
    }
    for (size_t i = 0; i < graph->forest_size; i++)
        point_forward(graph, faces, face_of, graph->forest[i]);
    for (uint32_t start = 1; start <= count; start++)
        for (const face *leaf = &faces[start]; leaf->open == 1;) {
            const uint32_t dart = leaf->last;
            point_forward(graph, faces, face_of, dart ^ leaf->odd);
            leaf = &faces[face_of[dart ^ 1]];
        }
    return TC_OK;
}
