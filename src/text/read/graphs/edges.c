/* A list of edges: two names a row and perhaps a weight, or columns under a header. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "text/read/graphs/graphs.h"

#define NO_COLUMN SIZE_MAX

typedef struct columns {
    size_t ends[2], weight;
    bool titled;
} columns;

/* ---- The header ---- */

int tc_end_titled(const char *title)
{
    static const char *const titles[] = {
        "u",       "v",       "source src", "target destination dst",
        "from",    "to",      "node1",      "node2",
        "vertex1", "vertex2", "start",      "end",
        "tail",    "head"};
    for (size_t i = 0; tc_is_letter((unsigned char)*title) && i < sizeof titles / sizeof *titles;
         i++)
        if (tc_is_title(title, titles[i]))
            return (int)i;
    return -1;
}

/* The number of the last pair of titles that the first row has, or -1. */
static int find_ends(size_t ends[2], const tc_graph_table *table)
{
    size_t column_of[32] = {0};
    for (size_t column = table->rows->width; column-- > 0;)
        column_of[tc_end_titled(tc_graph_field(table, 0, column)) + 2] = column + 1;
    for (size_t pair = 15; pair > 0; pair--)
        if (column_of[2 * pair] && column_of[2 * pair + 1]) {
            ends[0] = column_of[2 * pair] - 1;
            ends[1] = column_of[2 * pair + 1] - 1;
            return (int)pair - 1;
        }
    return -1;
}

/* The first row that has one of the titles of the ends as a vertex, or 0. */
static size_t find_title_below(const tc_graph_table *table, const size_t ends[2])
{
    for (size_t row = 1; row < table->count; row++)
        for (unsigned i = 0; i < 4; i++)
            if (!strcmp(tc_graph_field(table, 0, ends[i / 2]),
                        tc_graph_field(table, row, ends[i % 2])))
                return row;
    return 0;
}

/* u and v are as likely to be vertices, of a list or along the top of a matrix. */
bool tc_has_edge_header(const tc_graph_table *table)
{
    size_t ends[2];
    const int pair = find_ends(ends, table);
    if (pair != 0)
        return pair > 0;
    const size_t width = table->rows->width;
    const bool has_weight = tc_is_title(tc_graph_field(table, 0, width - 1), "weight");
    if (table->count < 2 || find_title_below(table, ends) ||
        tc_is_whole(tc_graph_field(table, 0, width - 1)))
        return false;
    return has_weight || (table->named ? width > 2 || tc_is_whole(tc_graph_field(table, 1, 0))
                                       : width == 2 || table->count - width > 1);
}

static tc_status read_header(tc_graph_draft *draft, columns *found)
{
    const tc_graph_table *table = draft->table;
    *found = (columns){.weight = NO_COLUMN, .titled = true};
    find_ends(found->ends, table);
    const size_t again = find_title_below(table, found->ends);
    if (again || table->count == 1)
        return tc_draft_refuse(draft, again,
                               again ? "a title from the first line is a vertex here; keep one "
                                       "header, whose titles name no vertex"
                                     : "no edges follow this header");
    for (size_t column = 0; column < table->rows->width; column++) {
        const char *title = tc_graph_field(table, 0, column);
        if (tc_is_title(title, "weight") && found->weight == NO_COLUMN)
            found->weight = column;
        if (column == found->ends[0] || column == found->ends[1] || column == found->weight ||
            !*title || tc_is_title(title, "# id key index unnamed:0"))
            continue;
        for (size_t row = 1; row < table->count; row++) {
            const char *field = tc_graph_field(table, row, column);
            if (*field == '{' || (*field && !tc_is_word(field)))
                return tc_draft_refuse(draft, 0,
                                       "the column %s has numbers, and only those titled weight "
                                       "are read; title it so if each is the number of ways to use "
                                       "its edge, and otherwise remove it",
                                       tc_span_quote(tc_span_of(title)).text);
        }
    }
    return TC_OK;
}

/* Whether the first row is words, over rows of numbers or over a column of weights. */
static bool has_other_header(const tc_graph_table *table)
{
    const size_t width = table->rows->width;
    bool words = width > 1 && table->count > 1, over_numbers = true;
    for (size_t column = 0; column < width; column++)
        words &= tc_is_word(tc_graph_field(table, 0, column)) &&
                 !strchr("{-<=", *tc_graph_field(table, 0, column));
    for (size_t row = 1; row < table->count && words; row++)
        over_numbers &= !tc_is_word(tc_graph_field(table, row, 0)) &&
                        !tc_is_word(tc_graph_field(table, row, 1));
    return words &&
           (over_numbers || (width > 2 && tc_is_whole(tc_graph_field(table, 1, width - 1))));
}

static tc_status refuse_header(tc_graph_draft *draft, const char *otherwise)
{
    const char *third = tc_graph_field(draft->table, 0, 2);
    return tc_draft_refuse(
        draft, 0,
        "\"%.40s, %.40s%s%.40s\" could be a header, but its titles are not known. "
        "Title the ends source and target; a name that is in both columns is "
        "then one vertex%s",
        tc_graph_field(draft->table, 0, 0), tc_graph_field(draft->table, 0, 1), *third ? ", " : "",
        third, otherwise);
}

/* ---- Rows ---- */

/* networkx writes an edge's data as {} or {'weight': 2}. */
static const char *weight_in_data(char value[static 64], const char *data)
{
    tc_span rest = {data + 1, strchr(data, '\0') - 1};
    for (bool more = true; more;) {
        tc_span key, item;
        more = tc_span_cut_outside(&item, &rest, ',');
        if (!tc_span_cut(&key, &item, ":") && tc_span_length(tc_span_trim(key)))
            return data;
        key = tc_span_trim(key);
        item = tc_span_trim(item);
        if (!tc_span_is(key, "'weight'") && !tc_span_is(key, "\"weight\"") &&
            !tc_span_is(key, "weight"))
            continue;
        const int length = tc_format_text(value, 64, "%.*s", (int)tc_span_length(item), item.start);
        return length > 0 && length < 64 ? value : data;
    }
    return "";
}

static bool is_dash(const char *field)
{
    return !strcmp(field, "-") || !strcmp(field, "--") || !strcmp(field, "<->");
}

/* Splits a-b or a--b, and nothing that has other dashes or an arrow. */
static bool split_at_dash(tc_span ends[2])
{
    tc_span from, to = ends[0];
    if (!tc_span_cut(&from, &to, "-"))
        return false;
    to.start += *to.start == '-';
    if (!tc_span_length(from) || !tc_span_length(to) || strpbrk(to.start, "->, \t") ||
        strchr("<([{", *from.start) || from.end[-1] == '<')
        return false;
    ends[0] = from;
    ends[1] = to;
    return true;
}

/* 2.0 and 2e+00 are the vertex 2, unless a name such as 2.5 shows that they are names as written.
 */
static tc_status find_vertex(tc_graph_draft *draft, uint32_t *vertex, tc_span name, bool as_written)
{
    char digits[24];
    int64_t number;
    if (!as_written && strpbrk(name.start + 1, ".,+") && tc_read_whole(&number, name.start)) {
        tc_format_text(digits, sizeof digits, "%" PRId64, number);
        name = tc_span_of(digits);
    }
    return tc_draft_vertex(draft, vertex, name);
}

static tc_status read_row(tc_graph_draft *draft, size_t row, columns at, bool as_written)
{
    const tc_graph_table *table = draft->table;
    size_t width = table->rows[row].width;
    if (!at.titled && width > 2 && is_dash(tc_graph_field(table, row, 1))) {
        at = (columns){{0, 2}, 3, false};
        width--;
    }
    tc_span ends[] = {tc_span_of(tc_graph_field(table, row, at.ends[0])),
                      tc_span_of(tc_graph_field(table, row, at.ends[1]))};
    const char *weight = tc_graph_field(table, row, at.weight);
    char value[64];
    uint32_t vertices[2];
    if (at.titled && width > table->rows->width)
        return tc_draft_refuse(draft, row, "this line has %zu fields, and the header has %zu",
                               width, table->rows->width);
    if (!at.titled && width > 3)
        return tc_draft_refuse(draft, row,
                               "an edge is two names and perhaps a weight, and this line has %zu "
                               "fields; if each line is a vertex and its neighbours, give "
                               "--graph-format adjacency",
                               width);
    if (*ends[1].start == '{' && strchr("}'", ends[1].start[1]))
        return tc_draft_refuse(draft, row, "%s", TC_MULTILINE);
    /* Among rows of two names, Anne-Marie is one name. */
    const bool all_lone = table->rows->width == 1 && table->rows[table->count - 1].width == 1;
    if (width == 1 && !at.ends[0] && !(all_lone && split_at_dash(ends))) {
        if (!table->named || all_lone || (ends->start[-1] != '"' && strchr(ends->start, ' ')))
            return tc_draft_refuse(
                draft, row,
                "%s is one name, and an edge has two, parted as in the first "
                "line; write a vertex that has no edges as a loop, such as 5 5. A file of graph6 "
                "whose first line is damaged needs --graph-format graph6",
                tc_span_quote(ends[0]).text);
        ends[1] = ends[0];
    }
    for (unsigned i = 0; i < 2; i++) {
        if (!tc_span_length(ends[i]))
            return tc_draft_refuse(draft, row, "field %zu is empty, and must name a vertex",
                                   at.ends[i] + 1);
        TC_TRY(find_vertex(draft, &vertices[i], ends[i], as_written || *ends[i].end));
    }
    if (at.titled && at.weight != NO_COLUMN && width > 1 && !*weight)
        return tc_draft_refuse(draft, row, "the weight is empty");
    return tc_draft_add_arc(draft, row, vertices[0], vertices[1],
                            *weight == '{' ? weight_in_data(value, weight) : weight);
}

typedef struct numbered_name {
    int64_t number;
    size_t start;
    uint32_t vertex;
} numbered_name;

static int compare_numbered(const void *left, const void *right)
{
    const numbered_name *a = left, *b = right;
    return a->number != b->number ? (a->number < b->number ? -1 : 1)
                                  : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Vertices that are all numbers take their order. Others stay as they were met. */
static tc_status sort_vertices(tc_graph_draft *draft, numbered_name *names, uint32_t *places)
{
    tc_graph *graph = &draft->graph;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        names[v] = (numbered_name){0, graph->name_starts[v], v};
        if (!tc_read_whole(&names[v].number, graph->names.text + names[v].start))
            return TC_OK;
    }
    qsort(names, graph->vertices, sizeof *names, compare_numbered);
    for (uint32_t v = 0; v < graph->vertices; v++) {
        if (v && names[v].number == names[v - 1].number && !draft->table->named)
            return tc_fail(&draft->error, TC_INVALID,
                           "%s: \"%.60s\" and \"%.60s\" could be one vertex or two; spell them "
                           "alike, or give --graph-format edges if they are two",
                           draft->table->name, graph->names.text + names[v].start,
                           graph->names.text + names[v - 1].start);
        graph->name_starts[v] = names[v].start;
        places[names[v].vertex] = v;
    }
    for (tc_graph_arc *arc = draft->arcs; arc < draft->arcs + draft->arc_count; arc++) {
        arc->from = places[arc->from];
        arc->to = places[arc->to];
    }
    return TC_OK;
}

/* ---- Lines that may not be edges ----
 * Almost any two words make an edge, so titles, totals and other formats can pass for a list of
 * them. These are the signs, each of which --graph-format edges overrules. */

static tc_status doubt(tc_graph_draft *draft, size_t row, const char *sign)
{
    return tc_draft_refuse(draft, row,
                           "this line could be %s; if it is an edge as it stands, give "
                           "--graph-format edges",
                           sign);
}

/* Whether an unquoted field that is no whole number is a missing value, punctuation, a name with a
 * comment stuck to it, or several fields with another separator. */
static bool is_doubtful_name(const tc_graph_draft *draft, const char *name)
{
    size_t words = 0, known = 0;
    for (tc_span word, rest = tc_span_of(name); tc_span_next_word(&word, &rest, ",;"); words++)
        known += strspn(word.start, TC_DIGITS) >= tc_span_length(word) ||
                 tc_draft_look_up(draft, word) != TC_NO_VERTEX;
    return (words > 1 && known == words) || !name[strspn(name, TC_DIGITS "-<>=|~&?")] ||
           name[strspn(name, TC_DIGITS)] == '#' || strchr(name, '\0')[-1] == ':' ||
           !strcmp(name, "NA") || !strcmp(name, "NaN") || !strcmp(name, "nan") ||
           !strcmp(name, "None") || !strcmp(name, "NULL") || tc_is_error_value(name);
}

static tc_status doubt_rows(tc_graph_draft *draft, columns at)
{
    const tc_graph_table *table = draft->table;
    const char *first[] = {tc_graph_field(table, at.titled, at.ends[0]),
                           tc_graph_field(table, at.titled, at.ends[1])};
    size_t worded = 0, last_worded = 0, meeting = 0, marked = 0;
    for (size_t row = at.titled; row < table->count; row++) {
        const char *names[] = {tc_graph_field(table, row, at.ends[0]),
                               tc_graph_field(table, row, at.ends[1])};
        if (!*names[1] || is_dash(names[1]))
            continue;
        for (unsigned i = 0; i < 2; i++) {
            if (names[i][-1] != '"' && !tc_is_whole(names[i]) && is_doubtful_name(draft, names[i]))
                return tc_draft_refuse(draft, row,
                                       "%s could be a missing value, punctuation, a comment or "
                                       "several fields; if it is one name, quote it",
                                       tc_span_quote(tc_span_of(names[i])).text);
            meeting += !strcmp(names[i], first[0]) || !strcmp(names[i], first[1]);
            marked += tc_is_word(names[i]) && !strcmp(names[i], first[i]) && !at.titled &&
                      tc_is_whole(names[!i]) && tc_is_whole(tc_graph_field(table, row, 2));
        }
        if (row && tc_end_titled(names[0]) > 1 &&
            tc_end_titled(names[1]) == tc_end_titled(names[0]) + 1)
            return doubt(draft, row, "a header, under lines that are no titles");
        worded += tc_is_word(names[0]) || tc_is_word(names[1]);
        last_worded = tc_is_word(names[0]) || tc_is_word(names[1]) ? row : last_worded;
    }
    if (table->count == 1U + at.titled)
        return table->count == 1 && *first[0] == '(' && !*tc_graph_field(table, 0, 2)
                   ? doubt(draft, 0, "two edges")
                   : TC_OK;
    if (worded == 1)
        return doubt(draft, last_worded, "a title, units or a total, as the others are numbers");
    if (marked == table->count)
        return doubt(draft, 0, "two numbers and a word that marks them, as in e 1 2");
    if (meeting == 2 && at.titled &&
        (!strcmp(first[0], first[1]) ||
         (*first[0] == '(' && *tc_graph_field(table, 2, at.ends[0]) != '(')))
        return doubt(draft, 1, "units");
    if (meeting == 2 && !at.titled && table->rows->width == 2 &&
        (tc_is_word(first[0]) || tc_is_word(first[1])))
        return refuse_header(draft, ". If the line is an edge, give --graph-format edges");
    const size_t width = table->rows->width;
    int64_t edges;
    return tc_is_whole(first[0]) && tc_read_whole(&edges, tc_graph_field(table, 0, width - 1)) &&
                   edges == (int64_t)table->count - 1 && !at.titled &&
                   (width == 2 ? worded : table->rows[1].width == 2 || !strcmp(first[0], first[1]))
               ? doubt(draft, 0, "the numbers of vertices and edges")
               : TC_OK;
}

tc_status tc_read_edges(tc_graph_draft *draft)
{
    const tc_graph_table *table = draft->table;
    columns at = {{0, 1}, 2, false};
    if (tc_has_edge_header(table))
        TC_TRY(read_header(draft, &at));
    else if (has_other_header(table))
        return refuse_header(draft, "");
    bool as_written = false;
    for (size_t i = at.titled ? 2 : 0; i < 2 * table->count; i++) {
        const char *name = tc_graph_field(table, i / 2, at.ends[i % 2]);
        as_written |= strpbrk(name, ".,") && !tc_is_word(name) && !tc_is_whole(name);
    }
    for (size_t row = at.titled; row < table->count; row++)
        TC_TRY(read_row(draft, row, at, as_written));
    draft->fits = true;
    TC_TRY(table->named ? TC_OK : doubt_rows(draft, at));
    numbered_name *names = tc_alloc(draft->graph.vertices, sizeof *names);
    uint32_t *places = tc_alloc(draft->graph.vertices, sizeof *places);
    const tc_status status =
        names && places ? sort_vertices(draft, names, places) : tc_out_of_memory(&draft->error);
    tc_free(names);
    tc_free(places);
    return status == TC_OK ? tc_draft_finish(draft, TC_REPEATS_ADD) : status;
}
