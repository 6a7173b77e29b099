/* A list of edges: two names a row and perhaps a weight, or columns under a header. */
#include "text/read/graphs/graphs.h"

#define NO_COLUMN SIZE_MAX

typedef struct columns {
    size_t ends[2], weight;
    bool titled;
} columns;

/* ---- The header ---- */

static size_t column_titled(const tc_graph_draft *draft, size_t row, const char *titles)
{
    for (size_t column = 0; column < draft->rows[row].width; column++)
        if (tc_is_title(tc_graph_field(draft, row, column), titles))
            return column;
    return NO_COLUMN;
}

bool tc_find_end_titles(size_t ends[2], const tc_graph_draft *draft, size_t row)
{
    static const char *const pairs[][2] = {{"source src", "target destination dst"},
                                           {"from", "to"},
                                           {"node1", "node2"},
                                           {"vertex1", "vertex2"},
                                           {"start", "end"},
                                           {"tail", "head"},
                                           {"u", "v"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if ((ends[0] = column_titled(draft, row, pairs[i][0])) != NO_COLUMN &&
            (ends[1] = column_titled(draft, row, pairs[i][1])) != NO_COLUMN)
            return true;
    return false;
}

/* The first row that has one of the titles of the ends as a vertex, or 0. */
static size_t find_title_below(const tc_graph_draft *draft, const size_t ends[2])
{
    for (size_t row = 1; row < draft->count; row++)
        for (size_t column = 0; column <= ends[0] || column <= ends[1]; column++)
            if (!strcmp(tc_graph_field(draft, 0, ends[0]), tc_graph_field(draft, row, column)) ||
                !strcmp(tc_graph_field(draft, 0, ends[1]), tc_graph_field(draft, row, column)))
                return row;
    return 0;
}

/* u and v are as likely to be vertices, so they are titles only if nothing shows otherwise. */
bool tc_has_edge_header(const tc_graph_draft *draft)
{
    size_t ends[2];
    return tc_find_end_titles(ends, draft, 0) &&
           (!tc_is_title(tc_graph_field(draft, 0, ends[0]), "u") ||
            (draft->count > 1 && !find_title_below(draft, ends) &&
             !tc_is_whole(tc_graph_field(draft, 0, draft->rows->width - 1))));
}

static tc_status read_header(tc_graph_draft *draft, columns *at)
{
    *at = (columns){.weight = column_titled(draft, 0, "weight"), .titled = true};
    tc_find_end_titles(at->ends, draft, 0);
    const size_t again = find_title_below(draft, at->ends);
    if (draft->count == 1)
        return tc_draft_refuse(draft, 0, "no edges follow this header");
    if (again)
        return tc_draft_refuse(draft, again,
                               "a title from the first line is a vertex here; keep one header, "
                               "whose titles name no vertex");
    for (size_t column = 0; column < draft->rows->width; column++) {
        const char *title = tc_graph_field(draft, 0, column);
        const bool is_known = column == at->ends[0] || column == at->ends[1] || !*title ||
                              column == at->weight ||
                              tc_is_title(title, "# id key index unnamed:0");
        for (size_t row = 1; row < draft->count && !is_known; row++) {
            const char *field = tc_graph_field(draft, row, column);
            if (*field == '{' || (*field && !tc_is_word(field)))
                return tc_draft_refuse(draft, 0,
                                       "the column %s has numbers, and only those titled weight "
                                       "are read; title it so if each is the number of ways to use "
                                       "its edge, and otherwise remove it",
                                       tc_quote(title).text);
        }
    }
    return TC_OK;
}

/* Whether the first row is words, over rows of numbers or over a column of weights. */
static bool has_other_header(const tc_graph_draft *draft)
{
    const size_t width = draft->rows->width;
    bool words = width > 1 && draft->count > 1, over_numbers = true;
    for (size_t column = 0; column < width; column++)
        words &= tc_is_word(tc_graph_field(draft, 0, column)) &&
                 !strchr("{-<=", *tc_graph_field(draft, 0, column));
    for (size_t row = 1; row < draft->count && words && over_numbers; row++)
        over_numbers = !tc_is_word(tc_graph_field(draft, row, 0)) &&
                       !tc_is_word(tc_graph_field(draft, row, 1));
    return words &&
           (over_numbers || (width > 2 && tc_is_whole(tc_graph_field(draft, 1, width - 1))));
}

static tc_status refuse_header(tc_graph_draft *draft, const char *otherwise)
{
    const char *third = tc_graph_field(draft, 0, 2);
    return tc_draft_refuse(
        draft, 0,
        "\"%.40s, %.40s%s%.40s\" could be a header, but its titles are not known. Title the ends "
        "source and target; a name that is in both columns is then one vertex%s",
        tc_graph_field(draft, 0, 0), tc_graph_field(draft, 0, 1), *third ? ", " : "", third,
        otherwise);
}

/* ---- Rows ---- */

/* networkx writes an edge's data as {} or {'weight': 2}. What is neither is returned whole. */
static const char *weight_in_data(tc_figure *value, const char *data)
{
    for (tc_span key, item, rest = {data + 1, strchr(data, '\0') - 1}; rest.start < rest.end;) {
        tc_span_cut_outside(&item, &rest, ',');
        if (!tc_span_cut(&key, &item, ":"))
            return data;
        if (!tc_span_next_word(&key, &(tc_span){key.start, key.end}, "'\"") ||
            !tc_span_is(key, "weight") || !strchr("'\":", *key.end))
            continue;
        item = tc_span_trim(item);
        const int length = tc_format_text(value->text, sizeof value->text, "%.*s",
                                          (int)tc_span_length(item), item.start);
        return length > 0 && length < (int)sizeof value->text ? value->text : data;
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
    ends[1] = ends[0];
    tc_span_cut(&ends[0], &ends[1], "-");
    ends[1].start += *ends[1].start == '-';
    return tc_span_length(ends[0]) && tc_span_length(ends[1]) && ends[0].end[-1] != '<' &&
           !strpbrk(ends[1].start, "->, \t") && !strchr("<([{", *ends[0].start);
}

/* A row of one field is an edge such as a-b in a file of those. Among rows of two names, Anne-Marie
 * is one vertex, which has no edge here. */
static tc_status read_lone_field(tc_graph_draft *draft, size_t row, tc_span ends[2])
{
    const char *name = ends->start;
    const bool all_lone = draft->rows->width == 1 && draft->rows[draft->count - 1].width == 1;
    ends[1] = ends[0];
    if (all_lone ? split_at_dash(ends)
                 : draft->file->named && (name[-1] == '"' || !strchr(name, ' ')))
        return TC_OK;
    return tc_draft_refuse(draft, row,
                           "%s is one name, and an edge has two, parted as in the first line; "
                           "write a vertex that has no edges as a loop, such as 5 5. A file of "
                           "graph6 whose first line is damaged needs --graph-format graph6",
                           tc_quote(name).text);
}

/* 2.0 and 2e+00 are the vertex 2, unless names are taken `as_written`. */
static tc_status read_row(tc_graph_draft *draft, size_t row, columns at, bool as_written)
{
    const bool has_dash = !at.titled && is_dash(tc_graph_field(draft, row, 1));
    const size_t width = draft->rows[row].width;
    at = has_dash ? (columns){{0, 2}, 3, false} : at;
    tc_span ends[] = {tc_span_of(tc_graph_field(draft, row, at.ends[0])),
                      tc_span_of(tc_graph_field(draft, row, at.ends[1]))};
    const char *weight = tc_graph_field(draft, row, at.weight);
    if (at.titled && width > draft->rows->width)
        return tc_draft_refuse(draft, row, "this line has %zu fields, and the header has %zu",
                               width, draft->rows->width);
    if (!at.titled && width > at.weight + 1)
        return tc_draft_refuse(draft, row,
                               "an edge is two names and perhaps a weight, and this line has %zu "
                               "fields; if each line is a vertex and its neighbours, give "
                               "--graph-format adjacency",
                               width);
    if (*ends[1].start == '{' && strchr("}'", ends[1].start[1]))
        return tc_draft_refuse(draft, row, TC_MULTILINE);
    if (width == 1 && !at.ends[0])
        TC_TRY(read_lone_field(draft, row, ends));
    tc_figure text;
    uint32_t vertices[2];
    for (unsigned i = 0; i < 2; i++) {
        int64_t number;
        if (!tc_span_length(ends[i]))
            return tc_draft_refuse(draft, row, "field %zu is empty, and must name a vertex",
                                   at.ends[i] + 1);
        if (!as_written && !*ends[i].end && strpbrk(ends[i].start + 1, ".,+") &&
            tc_read_whole(&number, ends[i].start)) {
            tc_format_text(text.text, sizeof text.text, "%" PRId64, number);
            ends[i] = tc_span_of(text.text);
        }
        TC_TRY(tc_draft_vertex(draft, &vertices[i], ends[i]));
    }
    if (at.titled && at.weight != NO_COLUMN && width > 1 && !*weight)
        return tc_draft_refuse(draft, row, "the weight is empty");
    return tc_draft_add_arc(draft, row, vertices[0], vertices[1],
                            *weight == '{' ? weight_in_data(&text, weight) : weight);
}

typedef struct numbered_name {
    int64_t number;
    size_t start;
    uint32_t vertex;
} numbered_name;

static int compare_numbered(const void *left, const void *right)
{
    const numbered_name *a = left, *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return TC_COMPARE(a->vertex, b->vertex);
}

/* Vertices that are all numbers take their order. Others stay as they were met. */
static tc_status sort_vertices(tc_graph_draft *draft)
{
    tc_graph *graph = &draft->graph;
    TC_TRY_SCRATCH(numbered_name, names, graph->vertices, &draft->error);
    TC_TRY_SCRATCH(uint32_t, places, graph->vertices, &draft->error);
    for (uint32_t v = 0; v < graph->vertices; v++) {
        names[v] = (numbered_name){0, graph->name_starts[v], v};
        if (!tc_read_whole(&names[v].number, graph->names.text + names[v].start))
            return TC_OK;
    }
    qsort(names, graph->vertices, sizeof *names, compare_numbered);
    for (uint32_t v = 0; v < graph->vertices; v++) {
        if (v && names[v].number == names[v - 1].number && !draft->file->named)
            return tc_fail(&draft->error, TC_INVALID,
                           "%s: \"%.60s\" and \"%.60s\" could be one vertex or two; spell them "
                           "alike, or give --graph-format edges if they are two",
                           tc_lines_name(draft->file->lines), graph->names.text + names[v].start,
                           graph->names.text + names[v - 1].start);
        graph->name_starts[v] = names[v].start;
        places[names[v].vertex] = v;
    }
    for (tc_graph_arc *arc = draft->arcs; arc < draft->arcs + draft->arc_count; arc++)
        *arc = (tc_graph_arc){places[arc->from], places[arc->to], arc->weight, arc->row};
    return TC_OK;
}

/* ---- Lines that may not be edges ----
 * Almost any two words make an edge, so titles, totals and other formats can pass for a list of
 * them. These are the signs, each of which --graph-format edges overrules. */

static tc_status doubt(tc_graph_draft *draft, size_t row, const char *sign)
{
    return tc_draft_refuse(
        draft, row,
        "this line could be %s; if it is an edge as it stands, give --graph-format edges", sign);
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

/* The first edge is `alone` if no other line has one of its names. */
static tc_status doubt_first_row(tc_graph_draft *draft, columns at, bool alone, bool has_words)
{
    const char *a = tc_graph_field(draft, at.titled, at.ends[0]),
               *b = tc_graph_field(draft, at.titled, at.ends[1]);
    const size_t width = draft->rows->width;
    int64_t edges;
    if (draft->count == 1U + at.titled)
        return !at.titled && *a == '(' && width == 2 ? doubt(draft, 0, "two edges") : TC_OK;
    if (at.titled)
        return alone && (!strcmp(a, b) ||
                         (*a == '(' && *tc_graph_field(draft, 2, at.ends[0]) != '('))
                   ? doubt(draft, 1, "units")
                   : TC_OK;
    if (alone && width == 2 && (tc_is_word(a) || tc_is_word(b)))
        return refuse_header(draft, ". If the line is an edge, give --graph-format edges");
    if (tc_is_whole(a) && tc_read_whole(&edges, tc_graph_field(draft, 0, width - 1)) &&
        edges == (int64_t)draft->count - 1 &&
        (width == 2 ? has_words : draft->rows[1].width == 2 || !strcmp(a, b)))
        return doubt(draft, 0, "the numbers of vertices and edges");
    return TC_OK;
}

static tc_status doubt_rows(tc_graph_draft *draft, columns at)
{
    const char *first[] = {tc_graph_field(draft, at.titled, at.ends[0]),
                           tc_graph_field(draft, at.titled, at.ends[1])};
    size_t worded = 0, last_worded = 0, meeting = 0, marked = 0, ends[2];
    for (size_t row = at.titled; row < draft->count; row++) {
        const char *names[] = {tc_graph_field(draft, row, at.ends[0]),
                               tc_graph_field(draft, row, at.ends[1])};
        if (!*names[1] || is_dash(names[1]))
            continue;
        for (unsigned i = 0; i < 2; i++) {
            if (names[i][-1] != '"' && !tc_is_whole(names[i]) && is_doubtful_name(draft, names[i]))
                return tc_draft_refuse(draft, row,
                                       "%s could be a missing value, punctuation, a comment or "
                                       "several fields; if it is one name, quote it",
                                       tc_quote(names[i]).text);
            meeting += !strcmp(names[i], first[0]) || !strcmp(names[i], first[1]);
            marked += !strcmp(names[i], first[i]) && tc_is_word(names[i]) &&
                      tc_is_whole(names[!i]) && tc_is_whole(tc_graph_field(draft, row, 2));
        }
        if (!tc_is_word(names[0]) && !tc_is_word(names[1]))
            continue;
        if (row && row <= TC_MOST_TITLES && names[0][1] && tc_find_end_titles(ends, draft, row))
            return doubt(draft, row, "a header, under lines that are no titles");
        worded++;
        last_worded = row;
    }
    if (worded == 1 && draft->count > 1U + at.titled)
        return doubt(draft, last_worded, "a title, units or a total, as the others are numbers");
    if (marked == draft->count && marked > 1)
        return doubt(draft, 0, "two numbers and a word that marks them, as in e 1 2");
    return doubt_first_row(draft, at, meeting == 2, worded);
}

tc_status tc_read_edges(tc_graph_draft *draft)
{
    columns at = {{0, 1}, 2, false};
    if (tc_has_edge_header(draft))
        TC_TRY(read_header(draft, &at));
    else if (has_other_header(draft))
        return refuse_header(draft, "");
    /* A name such as 2.5 shows that 2.0 is a name too, and not the number 2. */
    bool as_written = false;
    for (size_t i = at.titled ? 2 : 0; i < 2 * draft->count; i++) {
        const char *name = tc_graph_field(draft, i / 2, at.ends[i % 2]);
        as_written |= strpbrk(name, ".,") && !tc_is_word(name) && !tc_is_whole(name);
    }
    for (size_t row = at.titled; row < draft->count; row++)
        TC_TRY(read_row(draft, row, at, as_written));
    draft->fits = true;
    TC_TRY(draft->file->named ? TC_OK : doubt_rows(draft, at));
    TC_TRY(sort_vertices(draft));
    return tc_draft_finish(draft, TC_REPEATS_ADD);
}
