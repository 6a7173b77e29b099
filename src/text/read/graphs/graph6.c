/* nauty's graph6 and sparse6: six bits to a character, after the number of vertices. */
#include <inttypes.h>

#include "text/read/graphs/graphs.h"

enum { BIAS = 63, LONGER = 126 };

static tc_status read_order(uint64_t *order, tc_span *text, tc_error *error)
{
    const char *at = text->start;
    const size_t marks = at[0] != LONGER   ? 0
                         : at[1] != LONGER ? 1
                                           : 2,
                 digits = marks ? 3 * marks : 1;
    if (tc_span_length(*text) < marks + digits)
        return tc_fail(error, TC_INVALID, "the line ends inside its number of vertices");
    *order = 0;
    for (size_t i = 0; i < digits; i++)
        *order = *order << 6 | (uint64_t)(at[marks + i] - BIAS);
    text->start += marks + digits;
    if (*order > TC_MAX_VERTICES)
        return tc_fail(error, TC_LIMIT,
                       "the graph claims %" PRIu64 " vertices, and the limit is 2^24", *order);
    return TC_OK;
}

static unsigned bit_at(const char *text, uint64_t bit)
{
    return (unsigned)(text[bit / 6] - BIAS) >> (5 - bit % 6) & 1;
}

static uint64_t dense_length(uint64_t vertices)
{
    return (vertices * (vertices - 1) / 2 + 5) / 6;
}

static tc_status read_dense(tc_graph *graph, tc_span text, tc_error *error)
{
    const uint64_t n = graph->vertices, wanted = dense_length(n);
    if (tc_span_length(text) != wanted)
        return tc_fail(error, TC_INVALID,
                       "the graph6 line is %s: %" PRIu64 " vertices take %" PRIu64
                       " more characters, and it has %zu",
                       tc_span_length(text) < wanted ? "cut short" : "too long", n, wanted,
                       tc_span_length(text));
    uint64_t bit = 0;
    for (uint32_t b = 1; b < n; b++)
        for (uint32_t a = 0; a < b; a++)
            if (bit_at(text.start, bit++))
                TC_TRY(tc_graph_add_edge(graph, a, b, 1, error));
    return TC_OK;
}

/* Each item is a bit that moves the present vertex on, and a vertex: a later one to jump to, or an
 * earlier one to join. */
static tc_status read_sparse(tc_graph *graph, tc_span text, tc_error *error)
{
    const uint64_t bits = 6 * tc_span_length(text);
    unsigned width = 0;
    while (((uint64_t)1 << width) < graph->vertices)
        width++;
    for (uint64_t bit = 0, vertex = 0; bit + 1 + width <= bits;) {
        uint64_t other = 0;
        vertex += bit_at(text.start, bit++);
        for (unsigned i = 0; i < width; i++)
            other = other << 1 | bit_at(text.start, bit++);
        if (other > vertex)
            vertex = other;
        else if (vertex < graph->vertices)
            TC_TRY(tc_graph_add_edge(graph, (uint32_t)other, (uint32_t)vertex, 1, error));
    }
    return TC_OK;
}

static bool is_coded(tc_span text)
{
    for (const char *at = text.start; at < text.end; at++)
        if ((unsigned char)*at < BIAS || (unsigned char)*at > LONGER)
            return false;
    return true;
}

bool tc_is_graph6(tc_span line)
{
    const bool sparse = *line.start == ':';
    uint64_t order;
    line.start += sparse;
    return is_coded(line) && read_order(&order, &line, NULL) == TC_OK &&
           (sparse || tc_span_length(line) == dense_length(order));
}

tc_status tc_read_graph6(tc_graph *graph, tc_span line, tc_error *error)
{
    const char mark = *line.start;
    line.start += mark == ':';
    if (!is_coded(line))
        return tc_fail(
            error, TC_INVALID, "%s",
            mark == '&'   ? "the graph is directed, and only undirected ones have matchings"
            : mark == ';' ? "incremental sparse6 is not read; convert it with nauty's copyg"
                          : "the line has a character that graph6 and sparse6 do not use");
    uint64_t order;
    TC_TRY(read_order(&order, &line, error));
    graph->vertices = order;
    return mark == ':' ? read_sparse(graph, line, error) : read_dense(graph, line, error);
}
