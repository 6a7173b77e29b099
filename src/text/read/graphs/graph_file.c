/* Goes through the lines of a file of graphs. Only graph6 and sparse6 hold several, a line each. */
#include "text/read/graphs/graphs.h"

const char *tc_graph_format_name(tc_graph_format format)
{
    static const char *const names[] = {"",      "graph6",    "sparse6", "dimacs",     "edges",
                                        "pairs", "adjacency", "matrix",  "biadjacency"};
    return names[format];
}

static tc_span without_quotes(const char *line)
{
    const tc_span all = tc_span_trim(tc_span_of(line));
    const bool quoted = (*all.start == '"' || *all.start == '\'') && tc_span_length(all) > 2 &&
                        all.end[-1] == *all.start;
    return (tc_span){all.start + quoted, all.end - quoted};
}

tc_status tc_graph_file_read(tc_graph_file *file, tc_graph *graph, tc_buffer *notes,
                             tc_error *error)
{
    if (file->format == TC_GRAPH6) {
        const tc_status status = tc_read_graph6(graph, without_quotes(file->line), error);
        if (status != TC_OK && error)
            tc_set_line_message(tc_lines_name(file->lines), tc_lines_number(file->lines), error,
                                "%s", error->message);
        return status;
    }
    tc_graph_table table;
    tc_status status = tc_graph_table_read(&table, file, notes, error);
    if (status == TC_OK)
        status = tc_read_graph_table(graph, &table, notes, error);
    tc_buffer_clear(&table.text);
    tc_free(table.rows);
    tc_free(table.fields);
    return status;
}

/* nauty starts its remarks with >. A # that may start a row is left to the reader of records. */
static bool is_comment(const tc_graph_file *file, const char *line)
{
    return (*line == '#' &&
            (file->format == TC_GRAPH6 || strchr(" \t#", line[1]) || !strpbrk(line, ",;\t"))) ||
           (*line == '>' && strncmp(line, ">>digraph6<<", 12) != 0) || !strncmp(line, "//", 2) ||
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
        if (tc_lines_number(file->lines) == 2 && !strncmp(line, "# GMT ", 6)) {
            file->from_networkx = true;
            file->format = file->format ? file->format : TC_ADJACENCY;
        }
        const char *text = line + strspn(line, " \t");
        file->line = *text && !is_comment(file, text) ? line : NULL;
    }
    return TC_OK;
}

static tc_status read_format(tc_graph_file *file, const char *source, const char *format,
                             tc_error *error)
{
    for (tc_graph_format i = TC_GRAPH6; format && i <= TC_BIADJACENCY; i++)
        file->named = tc_same_word(format, tc_graph_format_name(i)) ? i : file->named;
    if (format && !file->named)
        return tc_fail(error, TC_INVALID,
                       "--graph-format takes graph6, sparse6, dimacs, edges, pairs, adjacency, "
                       "matrix or biadjacency, not %s",
                       tc_span_quote(tc_span_of(format)).text);
    const char *dot = strrchr(source, '.'), *extension = dot && !format ? dot + 1 : "";
    file->format = tc_is_title(extension, "g6 s6") || file->named == TC_SPARSE6 ? TC_GRAPH6
                   : tc_is_title(extension, "edgelist")                         ? TC_EDGES
                   : tc_is_title(extension, "adjlist")                          ? TC_ADJACENCY
                                                                                : file->named;
    if (tc_is_title(extension, "smi smiles"))
        return tc_fail(error, TC_INVALID,
                       "%s is SMILES by its name, and that is not read; list the bonds as edges",
                       source);
    return TC_OK;
}

tc_status tc_graph_file_open(tc_graph_file *file, const char *source, const char *format,
                             tc_error *error)
{
    const bool in_line = !strncmp(source, "graph6:", 7) || !strncmp(source, "text:", 5);
    const char *own = in_line ? strchr(source, ':') + 1 : NULL;
    *file = (tc_graph_file){0};
    TC_TRY(read_format(file, own ? "" : source, format, error));
    TC_TRY(own ? tc_lines_from_bytes(&file->lines, "--graph", own, strlen(own), error)
               : tc_lines_open(&file->lines, source, error));
    TC_TRY(tc_graph_file_advance(file, error));
    if (!file->line && file->format != TC_GRAPH6)
        return tc_fail(error, TC_INVALID, "%s holds no graph", tc_lines_name(file->lines));
    if (!file->format && tc_is_graph6(without_quotes(file->line)))
        file->format = TC_GRAPH6;
    return TC_OK;
}

tc_status tc_read_graph(tc_graph *graph, const char *source, const char *format, tc_buffer *notes,
                        tc_error *error)
{
    tc_graph_file file;
    tc_status status = tc_graph_file_open(&file, source, format, error);
    if (status == TC_OK)
        status = file.line
                     ? tc_graph_file_read(&file, graph, notes, error)
                     : tc_fail(error, TC_INVALID, "%s holds no graph", tc_lines_name(file.lines));
    if (status == TC_OK && file.line)
        status = tc_graph_file_advance(&file, error);
    if (status == TC_OK && file.line)
        status = tc_fail(error, TC_INVALID, "%s holds more than one graph, which only count takes",
                         tc_lines_name(file.lines));
    tc_lines_free(file.lines);
    return status;
}
