/* The signs of the Kasteleyn matrix, the order of the sweep, and the sum of Pfaffians. */
#include "engine/determinant/kasteleyn.h"

#include "arith/modular.h"
#include "base/memory.h"

typedef struct builder {
    tc_kasteleyn *matrix;
    const tc_domino_graph *graph;
    uint32_t *vertex_of; /* for each cell that is present */
    unsigned major;
    uint8_t marks[2]; /* for the edges along each axis */
} builder;

/* The cell at `place` in the line that is `line` steps along `axis`. */
static size_t cell_at(const tc_domino_graph *graph, unsigned axis, size_t line, size_t place)
{
    const size_t rows = graph->size[TC_ROW];
    return axis == TC_COL ? line * rows + place : place * rows + line;
}

/* `weight` is the entry above the diagonal. */
static void set_edge(const builder *b, uint32_t from, uint32_t to, unsigned axis, unsigned weight)
{
    tc_vertex *vertices = b->matrix->vertices;
    weight ^= b->marks[axis] | (from < to ? 0 : TC_WEIGHT_NEGATIVE);
    vertices[from].next[axis] = to;
    vertices[from].weight[axis] = (uint8_t)weight;
    vertices[to].next[axis ^ 2] = from;
    vertices[to].weight[axis ^ 2] = (uint8_t)(weight ^ TC_WEIGHT_NEGATIVE);
}

static unsigned sign_of(size_t exponent)
{
    return exponent % 2 ? TC_WEIGHT_NEGATIVE : 0;
}

/* Signs the edges that go forward from a line, whose vertices are `first` up to `end`. Holes need
 * no care of their own, because only cells that are present are counted. */
static void sign_line(const builder *b, uint32_t first, uint32_t end, bool last_line)
{
    const unsigned major = b->major, minor = !major;
    for (uint32_t from = first; from < end; from++) {
        const size_t cell = b->matrix->vertices[from].cell;
        if (tc_domino_graph_has_edge(b->graph, cell, minor)) {
            const uint32_t to = b->vertex_of[tc_domino_graph_next(b->graph, cell, minor)];
            set_edge(b, from, to, minor, to > from ? 0 : TC_WEIGHT_MINOR_SEAM | sign_of(first));
        }
        if (tc_domino_graph_has_edge(b->graph, cell, major)) {
            const uint32_t to = b->vertex_of[tc_domino_graph_next(b->graph, cell, major)];
            const bool laps_itself = last_line && to > from;
            set_edge(b, from, to, major,
                     (last_line ? TC_WEIGHT_MAJOR_SEAM : 0) |
                         sign_of(end - 1 - from + laps_itself));
        }
    }
}

static void number_vertices(const builder *b)
{
    uint32_t count = 0;
    for (size_t line = 0; line < b->graph->size[b->major]; line++)
        for (size_t place = 0; place < b->graph->size[!b->major]; place++) {
            const size_t cell = cell_at(b->graph, b->major, line, place);
            if (!b->graph->sides[cell])
                continue;
            b->matrix->vertices[count] =
                (tc_vertex){.next = {TC_NO_VERTEX, TC_NO_VERTEX, TC_NO_VERTEX, TC_NO_VERTEX},
                            .cell = (uint32_t)cell};
            b->vertex_of[cell] = count++;
        }
}

static void sign_edges(const builder *b)
{
    const size_t lines = b->graph->size[b->major];
    uint32_t end = 0;
    for (size_t line = 0; line < lines; line++) {
        const uint32_t first = end;
        for (size_t place = 0; place < b->graph->size[!b->major]; place++)
            end += b->graph->sides[cell_at(b->graph, b->major, line, place)] != 0;
        sign_line(b, first, end, line + 1 == lines);
    }
}

/* A twist across the sweep joins each line to its mirror image, so those are taken in pairs. */
static void order_sweep(const builder *b, unsigned axis)
{
    const size_t lines = b->graph->size[axis];
    const bool folded = b->graph->join[!axis] == TC_JOIN_TWISTED;
    uint32_t turn = 0;
    for (size_t i = 0; i < lines; i++) {
        const size_t line = !folded ? i : i % 2 ? lines - 1 - i / 2 : i / 2;
        for (size_t place = 0; place < b->graph->size[!axis]; place++) {
            const size_t cell = cell_at(b->graph, axis, line, place);
            if (!b->graph->sides[cell])
                continue;
            b->matrix->sweep[turn] = b->vertex_of[cell];
            b->matrix->vertices[b->vertex_of[cell]].turn = turn++;
        }
    }
}

tc_status tc_kasteleyn_init(tc_kasteleyn *matrix, const tc_domino_graph *graph, unsigned axis,
                            bool split, tc_error *error)
{
    const unsigned major = graph->join[!axis] == TC_JOIN_TWISTED ? !axis : axis;
    *matrix = (tc_kasteleyn){.major_join = graph->join[major], .minor_join = graph->join[!major]};
    for (unsigned a = 0; a < 2; a++)
        matrix->short_circumference |= graph->join[a] != TC_JOIN_NONE && graph->size[a] < 5;
    const size_t volume = tc_domino_graph_volume(graph);
    for (size_t cell = 0; cell < volume; cell++)
        matrix->size += graph->sides[cell] != 0;
    matrix->vertices = tc_alloc(matrix->size, sizeof *matrix->vertices);
    matrix->sweep = tc_alloc(matrix->size, sizeof *matrix->sweep);
    builder b = {matrix, graph, tc_alloc(volume, sizeof *b.vertex_of), major, {0, 0}};
    b.marks[!axis] = split ? TC_WEIGHT_MARKED : 0;
    const bool allocated = matrix->vertices && matrix->sweep && b.vertex_of;
    if (allocated) {
        number_vertices(&b);
        sign_edges(&b);
        order_sweep(&b, axis);
    }
    tc_free(b.vertex_of);
    return allocated ? TC_OK : tc_out_of_memory(error);
}

void tc_kasteleyn_clear(tc_kasteleyn *matrix)
{
    tc_free(matrix->vertices);
    tc_free(matrix->sweep);
    *matrix = (tc_kasteleyn){0};
}

unsigned tc_pfaffians_needed(tc_join one, tc_join other)
{
    if (one != TC_JOIN_NONE && other != TC_JOIN_NONE)
        return 4;
    return one == TC_JOIN_TWISTED || other == TC_JOIN_TWISTED ? 2 : 1;
}

static uint64_t root_of_minus_one(uint64_t prime)
{
    for (uint64_t base = 2;; base++) {
        const uint64_t root = tc_pow_mod(base, (prime - 1) / 4, prime);
        if (tc_mul_mod(root, root, prime) == prime - 1)
            return root;
    }
}

/* A tiling with h dominoes over the major seam and v over the minor one has the sign (-1)^(h v)
 * in the Pfaffian, times (-1)^(h (h - 1) / 2) under a twist. Each sum below undoes that sign. */
void tc_kasteleyn_terms(tc_pfaffian_term terms[TC_MAX_PFAFFIANS], const tc_kasteleyn *matrix,
                        uint64_t prime)
{
    const unsigned count = tc_pfaffians_needed(matrix->major_join, matrix->minor_join);
    if (count == 1) {
        terms[0] = (tc_pfaffian_term){1, 1, 1};
        return;
    }
    const bool twisted = matrix->major_join == TC_JOIN_TWISTED;
    const uint64_t half = prime / 2 + 1, x = twisted ? root_of_minus_one(prime) : 1;
    const uint64_t half_x = tc_mul_mod(half, x, prime);
    if (count == 2) {
        terms[0] = (tc_pfaffian_term){tc_sub_mod(half, half_x, prime), x, 1};
        terms[1] = (tc_pfaffian_term){tc_add_mod(half, half_x, prime), prime - x, 1};
        return;
    }
    const uint64_t third = twisted ? prime - half_x : half;
    terms[0] = (tc_pfaffian_term){half, x, 1};
    terms[1] = (tc_pfaffian_term){half, prime - x, 1};
    terms[2] = (tc_pfaffian_term){third, x, prime - 1};
    terms[3] = (tc_pfaffian_term){prime - third, prime - x, prime - 1};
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
