/* Goes through the lines of a file of graphs. Only graph6 and sparse6 hold several, a line each. */
#include "text/read/graphs/graphs.h"

/* nauty starts its remarks with >. A # that may start a row is left to the reader of records. */
static bool is_comment(const tc_graph_file *file, const char *line)
{
    if (*line == '#')
        return file->format == TC_GRAPH6 || strchr(" \t#", line[1]) || !strpbrk(line, ",;\t");
    return (*line == '>' && strncmp(line, ">>digraph6<<", 12) != 0) || !strncmp(line, "//", 2) ||
           (*line == '%' && !tc_same_start(line, "%%MatrixMarket", 14)) || tc_is_wrapping(line);
}

tc_status tc_graph_file_advance(tc_graph_file *file, tc_error *error)
{
    for (file->line = NULL; !file->line;) {
        char *line;
        TC_TRY(tc_lines_next(file->lines, &line, error));
        if (!line)
            break;
        if (*line == '>' &&
            (!strncmp(line, ">>graph6<<", 10) || !strncmp(line, ">>sparse6<<", 11))) {
            line = strchr(line, '<') + 2;
            file->format = file->named > TC_SPARSE6 ? file->named : TC_GRAPH6;
        }
        /* networkx's write_adjlist dates its files. */
        if (tc_lines_number(file->lines) == 2 && !strncmp(line, "# GMT ", 6)) {
            file->from_networkx = true;
            file->format = file->format ? file->format : TC_ADJACENCY;
        }
        const char *text = line + strspn(line, " \t");
        file->line = *text && !is_comment(file, text) ? line : NULL;
    }
    return TC_OK;
}

/* Takes the format from its name, or without one from the extension of a path. */
static tc_status read_format(tc_graph_file *file, const char *path, const char *name,
                             tc_error *error)
{
    static const char *const formats[][2] = {
        [TC_GRAPH6] = {"graph6", "g6 s6"}, [TC_SPARSE6] = {"sparse6", ""},
        [TC_DIMACS] = {"dimacs", ""},      [TC_EDGES] = {"edges", "edgelist"},
        [TC_PAIRS] = {"pairs", ""},        [TC_ADJACENCY] = {"adjacency", "adjlist"},
        [TC_MATRIX] = {"matrix", ""},      [TC_BIADJACENCY] = {"biadjacency", ""}};
    const char *dot = strrchr(path, '.'), *extension = dot && !name ? dot + 1 : "";
    for (tc_graph_format i = TC_GRAPH6; i <= TC_BIADJACENCY; i++)
        if (name ? tc_same_word(name, formats[i][0]) : tc_is_title(extension, formats[i][1]))
            file->format = i == TC_SPARSE6 ? TC_GRAPH6 : i;
    file->named = name ? file->format : TC_GRAPH_ANY;
    if (name && !file->named)
        return tc_fail(error, TC_INVALID,
                       "--graph-format takes graph6, sparse6, dimacs, edges, pairs, adjacency, "
                       "matrix or biadjacency, not %s",
                       tc_quote(name).text);
    if (tc_is_title(extension, "smi smiles"))
        return tc_fail(error, TC_INVALID,
                       "%s is SMILES by its name, and that is not read; list the bonds as edges",
                       path);
    return TC_OK;
}

tc_status tc_graph_file_open(tc_graph_file *file, const char *source, const char *format,
                             tc_error *error)
{
    const bool in_line = !strncmp(source, "graph6:", 7) || !strncmp(source, "text:", 5);
    const char *own = in_line ? strchr(source, ':') + 1 : NULL;
    TC_TRY(read_format(file, own ? "" : source, format, error));
    TC_TRY(own ? tc_lines_from_bytes(&file->lines, "--graph", own, strlen(own), error)
               : tc_lines_open(&file->lines, source, error));
    TC_TRY(tc_graph_file_advance(file, error));
    if (!file->format && file->line && tc_is_graph6(file->line))
        file->format = TC_GRAPH6;
    return TC_OK;
}

static tc_status read_only_graph(tc_graph *graph, tc_graph_file *file, tc_buffer *notes,
                                 tc_error *error)
{
    if (file->format != TC_GRAPH6 || !file->line)
        return tc_read_graph_table(graph, file, notes, error);
    TC_TRY(tc_read_graph6(graph, file, error));
    TC_TRY(tc_graph_file_advance(file, error));
    if (file->line)
        return tc_fail(error, TC_INVALID, "%s holds more than one graph, which only count takes",
                       tc_lines_name(file->lines));
    return TC_OK;
}

tc_status tc_read_graph(tc_graph *graph, const char *source, const char *format, tc_buffer *notes,
                        tc_error *error)
{
    tc_graph_file file = {0};
    tc_status status = tc_graph_file_open(&file, source, format, error);
    if (status == TC_OK)
        status = read_only_graph(graph, &file, notes, error);
    tc_lines_free(file.lines);
    return status;
}
