/* Makes a table of the file of one graph, and knows a format by its signature. */
#include "text/read/graphs/graphs.h"

typedef struct loader {
    tc_graph_file *file;
    tc_graph_draft table;
    tc_record_reader reader;
    tc_buffer *notes;
    size_t row_capacity, field_capacity;
    char separator; /* of the first row that has several fields */
    bool past_c;    /* some line is no comment of DIMACS */
} loader;

static void clear_loader(loader *l)
{
    tc_record_reader_clear(&l->reader);
    tc_graph_draft_clear(&l->table);
    tc_buffer_clear(&l->table.text);
    tc_free(l->table.rows);
    tc_free(l->table.fields);
}

/* The name of a format that is not read, by how its first line starts and what that has; or NULL.
 */
static const char *name_foreign_format(const char *line)
{
    static const char *const formats[][3] = {
        {"graph", "[", "GML"},        {"Creator \"", "", "GML"},
        {"graph", "{", "DOT"},        {"digraph", "{", "DOT"},
        {"strict ", "{", "DOT"},      {"*vertices", "", "Pajek"},
        {"*network", "", "Pajek"},    {"<?xml", "", "XML"},
        {"<graphml", "", "GraphML"},  {"{\"", "\":", "JSON"},
        {";n", "g", "listg -c"},      {"!Graph ", "", "listg -d"},
        {"NAME :", "", "TSPLIB"},     {">>digraph6<<", "", "a directed graph"},
        {"&", "", "a directed graph"}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (tc_same_start(line, formats[i][0], strlen(formats[i][0])) &&
            strstr(line, formats[i][1]))
            return formats[i][2];
    return !strcmp(line, "graph") ? "GML" : !strcmp(line, "{") ? "JSON" : NULL;
}

/* DIMACS has a line such as "p edge 4 5" after its comments. */
static bool is_problem_line(const char *line)
{
    tc_span words[4], rest = tc_span_of(line);
    for (size_t i = 0; i < 4; i++)
        tc_span_next_word(&words[i], &rest, "");
    return tc_span_is(words[0], "p") && !tc_is_digit(*words[1].start) &&
           tc_is_digit(*words[2].start) &&
           (tc_is_digit(*words[3].start) || tc_span_is(words[1], "edge"));
}

/* Makes the record that was just cut the last row. */
static tc_status keep_record(loader *l)
{
    tc_graph_draft *table = &l->table;
    const tc_record_reader *r = &l->reader;
    if (!TC_RESERVE(table->rows, l->row_capacity, table->count + 1) ||
        !TC_RESERVE(table->fields, l->field_capacity, table->field_count + r->count))
        return tc_out_of_memory(&table->error);
    table->rows[table->count++] = (tc_graph_row){r->line, table->field_count, r->count, r->fault};
    for (const tc_field *field = r->fields; field < r->fields + r->count; field++) {
        tc_buffer_add(&table->text, field->quoted ? "\"" : " ", 1);
        table->fields[table->field_count++] = table->text.length;
        tc_buffer_add(&table->text, field->text, strlen(field->text) + 1);
    }
    return table->text.failed ? tc_out_of_memory(&table->error) : TC_OK;
}

/* Whether the last row is a header, of edges or with a matrix's empty corner, and no row above it
 * could stand under it. Those rows are then titles. */
static bool ends_titles(const loader *l, size_t columns[2])
{
    const tc_graph_draft *table = &l->table;
    const size_t last = table->count - 1, titles = table->rows[last].width;
    const bool of_edges = tc_find_end_titles(columns, table, last);
    bool ends = of_edges || (titles > 2 && !*tc_graph_field(table, last, 0));
    for (size_t row = 0; row < last && ends; row++) {
        const size_t width = table->rows[row].width;
        ends = !tc_is_whole(tc_graph_field(table, row, 0)) &&
               (width == 1 || l->separator != l->reader.separator ||
                (of_edges && width != titles && (l->separator != ' ' || width > 3)));
    }
    return ends;
}

/* Until a header is found, each line is first cut by its own separator, in case it is one. */
static tc_status try_header(loader *l, const char *line)
{
    tc_graph_draft *table = &l->table;
    tc_record_reader *r = &l->reader;
    size_t ends[] = {1, 1};
    r->separator = 0;
    TC_TRY(tc_record_cut(r, line, &table->error));
    TC_TRY(keep_record(l));
    const bool is_header = ends_titles(l, ends);
    table->field_count = table->rows[--table->count].first;
    if (!is_header)
        return TC_OK;
    if (table->count)
        tc_note_line(l->notes, tc_lines_name(r->lines), table->rows->line, "skipping the title");
    table->count = 0;
    l->separator = r->separator;
    r->header_width = r->count;
    r->starts_with_label = ends[0] && ends[1];
    return TC_OK;
}

static tc_status add_record(loader *l, const char *line)
{
    tc_graph_draft *table = &l->table;
    tc_record_reader *r = &l->reader;
    const bool may_be_header = table->count < TC_MOST_TITLES && !r->header_width &&
                               l->file->format != TC_ADJACENCY && l->file->format != TC_DIMACS;
    TC_TRY(may_be_header ? try_header(l, line) : TC_OK);
    r->separator = l->separator;
    TC_TRY(may_be_header ? tc_record_cut_again(r, &table->error)
                         : tc_record_cut(r, line, &table->error));
    const char *first = tc_field_text(r, 0);
    if (!r->fault && l->separator && *first && !r->fields->quoted &&
        (r->count == 1 ? *first != '(' && strpbrk(first, ",;\t")
                       : strchr(",;", strchr(first, '\0')[-1]) != NULL))
        r->fault = "this line has another separator than the first";
    l->separator = (char)(r->count > 1 ? r->separator : l->separator);
    table->had_empty_rows |= table->count && !r->count && r->written > 2;
    return r->count || r->fault ? keep_record(l) : TC_OK;
}

/* The colon of a line that is a name and a list: "a: b c", "0 : 1 3;" or "1:2,4", but not
 * "chr1:100 chr2:200". NULL for any other line. */
static char *find_colon(char *line)
{
    tc_span head, rest = tc_span_of(line);
    if (!tc_span_cut_outside(&head, &rest, ':'))
        return NULL;
    const size_t length = tc_span_length(tc_span_trim(head));
    const bool is_name =
        length && (strchr("\"')", line[length - 1]) || strcspn(line, " \t,;\"") >= length);
    const bool is_clear = strchr(" \t", *rest.start) ||
                          (strspn(line, TC_DIGITS) == length && !strchr(rest.start, ':'));
    return is_name && is_clear ? line + tc_span_length(head) : NULL;
}

/* The colon becomes the list's own separator. listg wraps a long list onto lines that have none.
 */
static tc_status add_list(loader *l, char *line, char *colon)
{
    tc_graph_draft *table = &l->table;
    tc_record_reader *r = &l->reader;
    tc_span first, rest = {line, line + strcspn(line, "#")};
    r->separator = tc_span_cut_outside(&first, &rest, ',') ? ',' : ' ';
    if (!table->has_colons && table->count && !table->rows->fault &&
        (table->count > 1 || !tc_is_whole(tc_graph_field(table, 0, 0))))
        table->rows->fault = "only the number of vertices may stand above lists that have colons";
    table->starts_with_list |= !table->count;
    table->has_colons = true;
    if (colon)
        *colon = r->separator;
    TC_TRY(tc_record_cut(r, line, &table->error));
    if (!r->count || (!colon && !table->from_listg))
        r->fault = "this line is not a name, a colon and a list, such as 1: 2 4";
    TC_TRY(keep_record(l));
    if (!colon && !r->fault)
        table->rows[--table->count - 1].width += r->count;
    return TC_OK;
}

static tc_status take_line(loader *l, char *whole)
{
    tc_graph_draft *table = &l->table;
    tc_graph_file *file = l->file;
    char *line = whole + strspn(whole, " \t");
    const uint64_t number = tc_lines_number(file->lines);
    const char *foreign = table->count ? NULL : name_foreign_format(line);
    if (foreign)
        return tc_refuse_line(tc_lines_name(file->lines), number, &table->error,
                              "this looks like %s, which is not read; export graph6 or a list of "
                              "edges, as networkx's write_graph6 and write_edgelist do",
                              foreign);
    /* nauty's listg heads each graph with "Graph 1, order 4." */
    const char *order = strncmp(line, "Graph ", 6) != 0 ? NULL : strstr(line, ", order ");
    if (order && tc_read_whole(&table->order, order + 8)) {
        if (table->from_listg || table->count)
            return tc_refuse_line(tc_lines_name(file->lines), number, &table->error,
                                  "a second graph starts here, and only graph6 and sparse6 hold "
                                  "several; give the file that listg read");
        table->from_listg = true;
        table->order_line = number;
        return TC_OK;
    }
    /* The comments of DIMACS are rows until its signature shows what they are. */
    const bool is_c = tc_lower(*line) == 'c' && strchr(" \t", line[1]);
    if (!l->past_c && !file->named && is_problem_line(line)) {
        file->format = TC_DIMACS;
        table->count = 0;
        table->has_colons = false;
        l->separator = ' ';
    }
    l->past_c |= !is_c && *line != '#';
    if (is_c && file->format == TC_DIMACS)
        return TC_OK;
    const bool may_be_list = !l->separator && (!file->format || file->format == TC_ADJACENCY);
    char *colon = may_be_list ? find_colon(line) : NULL;
    return *line != '#' && (colon || table->has_colons) ? add_list(l, line, colon)
                                                        : add_record(l, whole);
}

/* A sheet need not start in its first column. */
static void drop_margin(tc_graph_draft *table)
{
    size_t margin = SIZE_MAX;
    for (size_t row = 0; row < table->count; row++) {
        size_t column = 0;
        while (column < margin && !*tc_graph_field(table, row, column))
            column++;
        margin = column;
    }
    for (size_t row = 0; row < table->count; row++) {
        table->rows[row].first += margin;
        table->rows[row].width -= margin;
    }
}

static tc_status load(loader *l)
{
    tc_graph_draft *table = &l->table;
    while (l->file->line) {
        TC_TRY(take_line(l, l->file->line));
        TC_TRY(tc_graph_file_advance(l->file, &table->error));
    }
    if (!table->count)
        return tc_fail(&table->error, TC_INVALID, "%s holds no graph",
                       tc_lines_name(l->file->lines));
    /* A fault waits until now, in case its line is a title. */
    for (size_t row = 0; row < table->count; row++)
        if (table->rows[row].fault)
            return tc_draft_refuse(table, row, "%s", table->rows[row].fault);
    drop_margin(table);
    return tc_draft_read(table);
}

tc_status tc_read_graph_table(tc_graph *graph, tc_graph_file *file, tc_buffer *notes,
                              tc_error *error)
{
    TC_SCOPED(clear_loader)
    loader l = {file, {file}, {file->lines, .has_brackets = true}, notes};
    const tc_status status = load(&l);
    if (status != TC_OK)
        return tc_fail(error, status, "%s", l.table.error.message);
    if (*l.table.note.message)
        tc_note_line(notes, tc_lines_name(file->lines), l.table.rows->line, "%s",
                     l.table.note.message);
    *graph = l.table.graph;
    l.table.graph = (tc_graph){0};
    return TC_OK;
}
