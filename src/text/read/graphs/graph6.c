/* nauty's graph6 and sparse6: six bits to a character, after the number of vertices. */
#include "text/read/graphs/graphs.h"

enum { BIAS = 63, LONGER = 126 };

typedef struct code {
    bool sparse;
    uint64_t vertices, length; /* the second is of the characters that hold the edges */
    const char *edges;
} code;

static uint64_t bits_at(const char *text, uint64_t first, unsigned count)
{
    uint64_t value = 0;
    for (uint64_t bit = first; bit < first + count; bit++)
        value = value << 1 | ((unsigned)(text[bit / 6] - BIAS) >> (5 - bit % 6) & 1);
    return value;
}

/* Checks a line, which may be quoted, and finds its parts. */
static tc_status read_code(code *found, const char *line, tc_error *error)
{
    tc_span text = tc_span_trim(tc_span_of(line));
    if (strchr("\"'", *text.start) && tc_span_length(text) > 2 && text.end[-1] == *text.start)
        text = (tc_span){text.start + 1, text.end - 1};
    if (*text.start == '&')
        return tc_fail(error, TC_INVALID,
                       "the graph is directed, and only undirected ones have matchings");
    if (*text.start == ';')
        return tc_fail(error, TC_INVALID,
                       "incremental sparse6 is not read; convert it with nauty's copyg");
    const bool sparse = *text.start == ':';
    text.start += sparse;
    for (const char *at = text.start; at < text.end; at++)
        if ((unsigned char)*at < BIAS || (unsigned char)*at > LONGER)
            return tc_fail(error, TC_INVALID,
                           "the line has a character that graph6 and sparse6 do not use");
    /* The number of vertices takes one character, or three after each mark. */
    const unsigned marks = text.start[0] == LONGER ? 1 + (text.start[1] == LONGER) : 0;
    const unsigned digits = marks ? 3 * marks : 1;
    if (tc_span_length(text) < marks + digits)
        return tc_fail(error, TC_INVALID, "the line ends inside its number of vertices");
    const uint64_t n = bits_at(text.start + marks, 0, 6 * digits), due = (n * (n - 1) / 2 + 5) / 6;
    *found = (code){sparse, n, tc_span_length(text) - marks - digits, text.start + marks + digits};
    if (n > TC_MAX_VERTICES)
        return tc_fail(error, TC_LIMIT, TC_TOO_MANY_VERTICES, n);
    if (!sparse && found->length != due)
        return tc_fail(error, TC_INVALID,
                       "the graph6 line is %s: %" PRIu64 " vertices take %" PRIu64
                       " more characters, and it has %" PRIu64,
                       found->length < due ? "cut short" : "too long", n, due, found->length);
    return TC_OK;
}

bool tc_is_graph6(const char *line)
{
    return read_code(&(code){0}, line, NULL) == TC_OK;
}

/* Each item is a bit that moves the present vertex on, and a vertex: a later one to jump to, or an
 * earlier one to join. */
static tc_status read_sparse(tc_graph *graph, code line, tc_error *error)
{
    unsigned width = 0;
    while (((uint64_t)1 << width) < line.vertices)
        width++;
    for (uint64_t bit = 0, vertex = 0; bit + 1 + width <= 6 * line.length; bit += 1 + width) {
        const uint64_t other = bits_at(line.edges, bit + 1, width);
        vertex += bits_at(line.edges, bit, 1);
        if (other > vertex)
            vertex = other;
        else if (vertex < line.vertices)
            TC_TRY(tc_graph_add_edge(graph, (uint32_t)other, (uint32_t)vertex, 1, error));
    }
    return TC_OK;
}

tc_status tc_read_graph6(tc_graph *graph, const tc_graph_file *file, tc_error *error)
{
    code line;
    tc_error cause;
    const tc_status status = read_code(&line, file->line, &cause);
    if (status != TC_OK) {
        tc_set_line_message(tc_lines_name(file->lines), tc_lines_number(file->lines), error, "%s",
                            cause.message);
        return status;
    }
    graph->vertices = line.vertices;
    if (line.sparse)
        return read_sparse(graph, line, error);
    uint64_t bit = 0;
    for (uint32_t b = 1; b < line.vertices; b++)
        for (uint32_t a = 0; a < b; a++)
            if (bits_at(line.edges, bit++, 1))
                TC_TRY(tc_graph_add_edge(graph, a, b, 1, error));
    return TC_OK;
}
