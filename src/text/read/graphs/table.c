/* Makes a table of the file of one graph, and knows a format by its signature or its header. */
#include "base/memory.h"
#include "text/read/graphs/graphs.h"

enum { MOST_TITLES = 20 };

typedef struct loader {
    tc_graph_table *table;
    tc_record_reader reader;
    char separator; /* of the first row that has several fields */
    bool past_c;    /* some line is no comment of DIMACS */
    tc_error fault; /* the first, which waits in case its line is a title */
} loader;

/* The name of a format that is not read, by its first line; or NULL. */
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

static bool has_edge_titles(const tc_record_reader *r)
{
    uint32_t ends = 0;
    for (size_t i = 0; i < r->count; i++)
        ends |= UINT32_C(1) << (tc_end_titled(r->fields[i].text) + 2);
    return ends & ends >> 1 & 0x55555554;
}

/* Whether the record is a header, of edges or with a matrix's empty corner, and no row so far could
 * stand under it. Those rows are then titles. */
static bool ends_titles(const loader *l)
{
    const tc_record_reader *r = &l->reader;
    const bool of_edges = has_edge_titles(r);
    bool ends = of_edges || (r->count > 2 && !*r->fields->text);
    for (size_t row = 0; row < l->table->count && ends; row++) {
        const size_t width = l->table->rows[row].width;
        ends = !tc_is_whole(tc_graph_field(l->table, row, 0)) &&
               (width == 1 || l->separator != r->separator ||
                (of_edges && width != r->count && (r->separator != ' ' || width > 3)));
    }
    return ends;
}

/* Cuts the record as a name, a colon and a list, if the first one was that: "a: b c", "0 : 1 3;" or
 * "1:2,4", but not "chr1:100 chr2:200". */
static tc_status cut_list(loader *l, tc_error *error)
{
    tc_record_reader *r = &l->reader;
    r->has_heads = true;
    r->separator = 0;
    TC_TRY(tc_record_cut_again(r, error));
    const char *head = r->fields->text, *after = strchr(r->text.text, ':');
    l->table->has_colons |= r->has_head && !strchr(++after, ':') &&
                            (r->fields->quoted || *head == '(' || !strpbrk(head, " \t,;")) &&
                            (strchr(" \t", *after) || tc_is_whole(head));
    r->has_heads = l->table->has_colons && r->has_head;
    r->separator = (char)(!l->table->has_colons ? l->separator : r->separator == ',' ? ',' : ' ');
    TC_TRY(tc_record_cut_again(r, error));
    r->has_heads = false;
    if (l->table->has_colons && !r->has_head && !l->table->from_listg)
        r->fault = "this line lacks the colon that the lists above it have";
    return TC_OK;
}

/* listg wraps a long list onto lines that have no colon. */
static tc_status add_row(tc_graph_table *table, const tc_record_reader *r, tc_error *error)
{
    tc_graph_row *rows = tc_grow(table->rows, &table->row_capacity, table->count + 1, sizeof *rows);
    table->rows = rows ? rows : table->rows;
    size_t *fields = tc_grow(table->fields, &table->field_capacity, table->field_count + r->count,
                             sizeof *fields);
    table->fields = fields ? fields : table->fields;
    if (!rows || !fields)
        return tc_out_of_memory(error);
    if (!table->count)
        table->starts_with_list = table->has_colons;
    if (!table->has_colons || r->has_head || !table->count)
        rows[table->count++] = (tc_graph_row){r->line, table->field_count, 0};
    rows[table->count - 1].width += r->count;
    for (const tc_field *field = r->fields; field < r->fields + r->count; field++) {
        tc_buffer_add(&table->text, field->quoted ? "\"" : " ", 1);
        fields[table->field_count++] = table->text.length;
        tc_buffer_add(&table->text, field->text, strlen(field->text) + 1);
    }
    return table->text.failed ? tc_out_of_memory(error) : TC_OK;
}

static void start_again(loader *l, char separator)
{
    l->table->count = 0;
    l->table->has_colons = false;
    l->fault.message[0] = '\0';
    l->separator = separator;
}

static tc_status take_record(loader *l, const char *line, tc_buffer *notes, tc_error *error)
{
    tc_graph_table *table = l->table;
    tc_record_reader *r = &l->reader;
    const bool may_be_header = table->count < MOST_TITLES && !r->header_width &&
                               table->format != TC_ADJACENCY && table->format != TC_DIMACS;
    r->separator = (char)(may_be_header ? 0 : l->separator);
    TC_TRY(tc_record_cut(r, line, error));
    table->had_empty_rows |= table->count && !r->count && r->written > 2;
    if (!r->count && !r->fault)
        return TC_OK;
    if (may_be_header && ends_titles(l)) {
        if (table->count)
            tc_note_line(notes, table->name, table->rows->line, "skipping the title");
        start_again(l, r->separator);
        r->header_width = r->count;
        r->starts_with_label = tc_end_titled(r->fields->text) < 0;
    } else if (table->has_colons ||
               (!l->separator && (!table->format || table->format == TC_ADJACENCY))) {
        TC_TRY(cut_list(l, error));
    } else if (l->separator && r->separator != l->separator) {
        r->separator = l->separator;
        TC_TRY(tc_record_cut_again(r, error));
    }
    const char *first = r->fields->text;
    if (!r->fault && l->separator && *first && !r->fields->quoted &&
        (r->count == 1 ? *first != '(' && strpbrk(first, ",;\t")
                       : strchr(",;", strchr(first, '\0')[-1]) != NULL))
        r->fault = "this line has another separator than the first";
    if (r->fault && !l->fault.message[0])
        tc_set_line_message(table->name, r->line, &l->fault, "%s", r->fault);
    l->separator = (char)(r->count > 1 ? r->separator : l->separator);
    return r->count ? add_row(table, r, error) : TC_OK;
}

static tc_status take_line(loader *l, const tc_graph_file *file, tc_buffer *notes, tc_error *error)
{
    tc_graph_table *table = l->table;
    const char *line = file->line + strspn(file->line, " \t");
    const char *foreign = table->count ? NULL : name_foreign_format(line);
    const char *order = strncmp(line, "Graph ", 6) != 0 ? NULL : strstr(line, ", order ");
    const uint64_t number = tc_lines_number(file->lines);
    const bool is_c = tc_lower(*line) == 'c' && strchr(" \t", line[1]);
    if (foreign)
        return tc_refuse_line(table->name, number, error,
                              "this looks like %s, which is not read; export graph6 or a list of "
                              "edges, as networkx's write_graph6 and write_edgelist do",
                              foreign);
    /* nauty's listg heads each graph with "Graph 1, order 4." */
    if (order && tc_read_whole(&table->order, order + 8)) {
        if (table->from_listg || table->count)
            return tc_refuse_line(table->name, number, error,
                                  "a second graph starts here, and only graph6 and sparse6 hold "
                                  "several; give the file that listg read");
        table->from_listg = true;
        table->order_line = number;
        return TC_OK;
    }
    if (!l->past_c && !table->named && is_problem_line(line)) {
        table->format = TC_DIMACS;
        start_again(l, ' ');
    }
    l->past_c |= !is_c && *line != '#';
    return is_c && table->format == TC_DIMACS ? TC_OK : take_record(l, file->line, notes, error);
}

/* A sheet need not start in its first column. */
static void drop_margin(tc_graph_table *table)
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

tc_status tc_graph_table_read(tc_graph_table *table, tc_graph_file *file, tc_buffer *notes,
                              tc_error *error)
{
    loader l = {table, {file->lines, .has_brackets = true}};
    tc_status status = TC_OK;
    *table = (tc_graph_table){tc_lines_name(file->lines), file->named, file->format,
                              file->from_networkx};
    while (status == TC_OK && file->line)
        if ((status = take_line(&l, file, notes, error)) == TC_OK)
            status = tc_graph_file_advance(file, error);
    tc_record_reader_clear(&l.reader);
    TC_TRY(status);
    if (l.fault.message[0])
        return tc_fail(error, TC_INVALID, "%s", l.fault.message);
    drop_margin(table);
    return table->count ? TC_OK : tc_fail(error, TC_INVALID, "%s holds no graph", table->name);
}
