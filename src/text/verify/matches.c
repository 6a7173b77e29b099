/* identify: tries the catalogue and the simple families on some terms, and writes a line for each
 * match. A candidate is a number, and those of the catalogue's entries come first. */
#include "text/verify/verify.h"

enum { LEAST_TERMS = 4, QUERY_BYTES = 200, WIDTHS = 9 /* the square, and strips up to 8 wide */ };

#define DEFAULT_SECONDS_A_TERM 0.05
/* Fixed, so that the choice of engine does not depend on what memory is free. */
#define BYTES_A_TERM (64 << 20)

/* clang-format off */
static const char *const tile_sets[] = {
    "domino", "monomino,domino", "L3", "I3", "trominoes", "monomino,L3", "domino,L3", "monomino,I3",
    "domino,I3", "monomino,domino,L3", "1x1,2x2", "domino,2x2", "1x1,domino,2x2", "1x1,3x3", "I4",
    "L4", "T4", "tetrominoes", "squares"};
/* clang-format on */

enum { SIMPLE_FAMILIES = sizeof tile_sets / sizeof *tile_sets * WIDTHS };

static size_t known_among(const tc_terms *terms, size_t leading)
{
    size_t known = 0;
    for (size_t i = 0; i < leading; i++)
        known += terms->items[i].known;
    return known;
}

/* As it would be typed. A simple family is `along` long. */
static tc_error name_of(size_t candidate, size_t entries, const char *along)
{
    const size_t width = (candidate - entries) % WIDTHS, set = (candidate - entries) / WIDTHS;
    tc_error name;
    if (candidate < entries)
        tc_set_message(&name, "%s", tc_entry_at(candidate)->id);
    else
        tc_set_message(&name, set ? "%sx%s --tiles %s" : "%sx%s",
                       width ? (char[]){(char)('0' + width), '\0'} : along, along, tile_sets[set]);
    return name;
}

/* Each candidate is small, so the threads take one each. */
static tc_status try_all(tc_match *matches, size_t entries, const tc_terms *terms,
                         const tc_options *options, tc_error *error)
{
    const tc_options each = {.method = options->method, .threads = 1, .memory = BYTES_A_TERM};
    const double seconds = options->time_limit > 0 ? options->time_limit : DEFAULT_SECONDS_A_TERM;
    tc_status status = TC_OK;
    TC_OMP(parallel for num_threads(tc_options_threads(options)) schedule(dynamic))
    for (size_t i = 0; i < entries + SIMPLE_FAMILIES; i++) {
        tc_error cause;
        tc_problem *family = NULL;
        tc_status own = tc_problem_parse(&family, name_of(i, entries, "n").message, &cause);
        if (own == TC_OK)
            own = tc_match_terms(&matches[i], terms, family, &each, seconds, &cause);
        tc_problem_free(family);
        if (own != TC_OK) {
            TC_OMP(critical)
            status = tc_fail(error, own, "%s", cause.message);
        }
    }
    return status;
}

/* A simple family has any stride written into it, as in 3x2n. */
static void add_match(tc_buffer *text, size_t candidate, size_t entries, tc_match match,
                      const tc_terms *terms)
{
    const size_t matched = known_among(terms, match.matched),
                 known = known_among(terms, terms->length);
    char along[32] = "n";
    if (matched < LEAST_TERMS)
        return;
    if (candidate >= entries && match.stride > 1) {
        const unsigned rest = (unsigned)(match.start % match.stride);
        tc_format_text(along, sizeof along, rest ? "%un+%u" : "%un", match.stride, rest);
        match.start /= match.stride;
        match.stride = 1;
    }
    tc_buffer_format(text, "%s\t%zu of %zu terms, from n = %" PRId64,
                     name_of(candidate, entries, along).message, matched, known, match.start);
    if (match.stride != 1)
        tc_buffer_format(text, match.stride ? ", in steps of %u" : ", without its zeros",
                         match.stride);
    if (matched < known)
        tc_buffer_format(text, "; %zu unchecked, as too costly to count", known - matched);
    if (candidate < entries)
        tc_buffer_format(text, "\t%s", tc_entry_at(candidate)->title);
    tc_buffer_add_text(text, "\n");
}

/* ---- OEIS's stripped file ---- */

/* How many terms of a query the data starts with, or 0 if one differs before either ends. */
static size_t count_matching(const char *query, const char *data)
{
    size_t matched = 0;
    for (; *query && *data; matched++) {
        const size_t wanted = strcspn(query, ","), found = strcspn(data, ",");
        if (*query != '_' && (wanted != found || memcmp(query, data, found) != 0))
            return 0;
        query += wanted + (query[wanted] == ',');
        data += found + (data[found] == ',');
    }
    return matched;
}

/* An id that has a line among `found` gets no other. */
static tc_status search_file(uint64_t *searched, tc_buffer *found, tc_lines *lines,
                             const char *query, const tc_terms *terms, tc_error *error)
{
    const size_t counted = found->length, known = known_among(terms, terms->length);
    for (char *line;;) {
        TC_TRY(tc_lines_next(lines, &line, error));
        if (!line)
            break;
        if (!tc_is_stripped_entry(line))
            continue;
        ++*searched;
        size_t place = 0, matched = 0;
        for (const char *comma = strchr(line, ','); comma && matched < LEAST_TERMS;
             comma = strchr(comma + 1, ','), place++)
            matched = known_among(terms, count_matching(query, comma + 1));
        if (matched >= LEAST_TERMS && !(counted && memmem(found->text, counted, line, 7)))
            tc_buffer_format(found, "%.7s\t%zu of %zu terms, from term %zu of its data\n", line,
                             matched, known, place);
    }
    if (!*searched)
        return tc_fail(error, TC_INVALID,
                       "%s has no line such as \"A000045 ,0,1,1,\", as OEIS's stripped file does",
                       tc_lines_name(lines));
    return TC_OK;
}

tc_status tc_identify_in(const tc_terms *terms, const char *stripped, const tc_options *options,
                         tc_write_fn write, void *context, tc_error *error)
{
    TC_SCOPED(tc_records_clear) tc_records out = {TC_FORMAT_PLAIN, write, context, error};
    TC_SCOPED(tc_lines_free_at) tc_lines *file = NULL;
    if (tc_terms_are_many(terms))
        return tc_fail(error, TC_INVALID, "the file holds many sequences; identify one at a time");
    TC_TRY(stripped ? tc_lines_open(&file, stripped, error) : TC_OK);
    /* The terms as OEIS's search takes them, with _ for one that is not known. */
    TC_SCOPED(tc_buffer_clear) tc_buffer query = {0};
    size_t telling = 0, shown = 0, entries = 0;
    for (const tc_term *term = terms->items; term < terms->items + terms->length; term++) {
        telling += term->known && mpz_cmpabs_ui(term->value, 1) > 0;
        tc_buffer_add(&query, ",", query.length > 0);
        if (term->known)
            tc_add_count(&query, &out, term->value);
        else
            tc_buffer_add_text(&query, "_");
        shown = !shown || query.length < QUERY_BYTES ? query.length : shown;
    }
    if (known_among(terms, terms->length) < LEAST_TERMS || telling < 2 || !terms->items[0].known)
        return tc_fail(
            error, TC_INVALID,
            "too few terms to identify; give at least %d from a known one, two of them above 1",
            LEAST_TERMS);
    while (tc_entry_at(entries))
        entries++;
    TC_TRY_SCRATCH(tc_match, matches, entries + SIMPLE_FAMILIES, error);
    if (query.failed)
        return tc_out_of_memory(error);
    TC_TRY(try_all(matches, entries, terms, tc_options_or_default(options), error));
    for (size_t i = 0; i < entries + SIMPLE_FAMILIES; i++)
        add_match(&out.buffer, i, entries, matches[i], terms);
    uint64_t searched = 0;
    TC_TRY(file ? search_file(&searched, &out.buffer, file, query.text, terms, error) : TC_OK);
    if (out.buffer.length || out.buffer.failed)
        return tc_records_flush(&out);
    char more[64] = "";
    if (file)
        tc_format_text(more, sizeof more, ", nor in the file's %" PRIu64 " entries", searched);
    return tc_fail(error, TC_MISMATCH,
                   "no match in the first terms of %zu catalogued ids and %d simple families%s. "
                   "The terms may still be known: search https://oeis.org/search?q=%.*s",
                   entries, SIMPLE_FAMILIES, more, (int)shown, query.text);
}

tc_status tc_identify(const tc_terms *terms, const tc_options *options, tc_write_fn write,
                      void *context, tc_error *error)
{
    return tc_identify_in(terms, NULL, options, write, context, error);
}
