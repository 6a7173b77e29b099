/* Knuth's DLX1 format: a line of items, with a bar before the secondary ones, then an option a
 * line. */
#include "text/read/graphs/graphs.h"

typedef struct reader {
    tc_lines *lines;
    tc_graph_draft draft;
    uint32_t *members;
    uint64_t *last_seen; /* each item's last line */
} reader;

static tc_status refuse(reader *r, tc_span word, const char *cause)
{
    return tc_refuse_line(tc_lines_name(r->lines), tc_lines_number(r->lines), &r->draft.error,
                          "%s %s", tc_span_quote(word).text, cause);
}

static tc_status read_items(reader *r, tc_span rest, uint64_t *secondary)
{
    const tc_graph *graph = &r->draft.graph;
    const size_t length = tc_span_length(rest);
    if (*rest.start == '%' || !strncmp(rest.start, "//", 2))
        return refuse(r, rest, "could be a comment or the items; start a comment with | or #");
    if (length > 3 && strspn(rest.start, "01 \t,;") >= length && strpbrk(rest.start, " \t,;") &&
        strspn(rest.start, "01") == 1)
        return refuse(r, rest,
                      "looks like a row of a matrix, which is not read; name the items on the "
                      "first line, and give each option as the names of its items");
    bool past_bar = false;
    for (tc_span word; tc_span_next_word(&word, &rest, "");) {
        const bool bar = tc_span_is(word, "|");
        const size_t known = graph->vertices;
        uint32_t item = 0;
        if (bar ? past_bar : strcspn(word.start, "|: \t") < tc_span_length(word))
            return refuse(r, word,
                          "is no item; one bar, between blanks, comes before the secondary items, "
                          "and colours are not read");
        past_bar |= bar;
        TC_TRY(bar ? TC_OK : tc_draft_vertex(&r->draft, &item, word));
        if (!bar && item < known)
            return refuse(r, word, "is named twice among the items");
        *secondary += past_bar && !bar;
    }
    r->members = tc_alloc(graph->vertices, sizeof *r->members);
    r->last_seen = tc_alloc_zero(graph->vertices, sizeof *r->last_seen);
    return r->members && r->last_seen ? TC_OK : tc_out_of_memory(&r->draft.error);
}

static tc_status read_option(reader *r, tc_span rest)
{
    size_t size = 0;
    for (tc_span word; tc_span_next_word(&word, &rest, "");) {
        const uint32_t item = tc_draft_look_up(&r->draft, word);
        if (item == TC_NO_VERTEX && !size && *word.start == '#')
            return TC_OK; /* a comment */
        if (item == TC_NO_VERTEX)
            return refuse(r, word,
                          memchr(word.start, ':', tc_span_length(word))
                              ? "has a colour, and DLX2's colours are not read"
                              : "is not among the items of the first line");
        if (r->last_seen[item] == tc_lines_number(r->lines))
            return refuse(r, word, "is named twice in this option");
        r->last_seen[item] = tc_lines_number(r->lines);
        r->members[size++] = item;
    }
    return tc_graph_add(&r->draft.graph, r->members, size, 1, &r->draft.error);
}

static tc_status read_lines(reader *r, uint64_t *secondary)
{
    for (;;) {
        char *line;
        TC_TRY(tc_lines_next(r->lines, &line, &r->draft.error));
        if (!line)
            return r->members ? TC_OK
                              : tc_fail(&r->draft.error, TC_INVALID, "%s has no line of items",
                                        tc_lines_name(r->lines));
        const tc_span text = tc_span_trim(tc_span_of(line));
        const bool is_comment = *text.start == '|' ||
                                (!r->members && *text.start == '#' && strchr(" #", text.start[1]));
        if (tc_span_length(text) && !is_comment && !tc_is_wrapping(line))
            TC_TRY(r->members ? read_option(r, text) : read_items(r, text, secondary));
    }
}

tc_status tc_read_exact_cover(tc_graph *graph, uint64_t *secondary, const char *path,
                              tc_error *error)
{
    reader r = {.draft.graph.is_exact_cover = true};
    TC_TRY(tc_lines_open(&r.lines, path, error));
    const tc_status status = read_lines(&r, secondary);
    *graph = r.draft.graph;
    r.draft.graph = (tc_graph){0};
    if (status != TC_OK)
        tc_set_message(error, "%s", r.draft.error.message);
    tc_lines_free(r.lines);
    tc_graph_draft_clear(&r.draft);
    tc_free(r.members);
    tc_free(r.last_seen);
    return status;
}
