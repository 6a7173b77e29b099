/* Tries the catalogue and the simple families on some terms, and writes a line for each match. */
#include "text/verify/verify.h"

#define LEAST_TERMS 4
#define QUERY_BYTES 200
#define WIDEST_STRIP 8
#define DEFAULT_SECONDS_A_TERM 0.05
/* Fixed, so that the choice of engine does not depend on what memory is free. */
#define BYTES_A_TERM (64 << 20)

static const char *const tile_sets[] = {"domino",
                                        "monomino,domino",
                                        "L3",
                                        "I3",
                                        "trominoes",
                                        "monomino,L3",
                                        "domino,L3",
                                        "monomino,I3",
                                        "domino,I3",
                                        "monomino,domino,L3",
                                        "1x1,2x2",
                                        "domino,2x2",
                                        "1x1,domino,2x2",
                                        "1x1,3x3",
                                        "I4",
                                        "L4",
                                        "T4",
                                        "tetrominoes",
                                        "squares"};

typedef struct candidate {
    const tc_terms *terms;
    tc_options options;
    double seconds;
    tc_buffer *line; /* of the candidate in hand */
    tc_error *error;
} candidate;

static size_t known_among(const tc_terms *terms, size_t leading)
{
    size_t known = 0;
    for (size_t i = 0; i < leading; i++)
        known += terms->items[i].known;
    return known;
}

static tc_status try_family(tc_match *match, const candidate *s, const char *text)
{
    tc_problem *family;
    TC_TRY(tc_problem_parse(&family, text, s->error));
    const tc_status status =
        tc_match_terms(match, s->terms, family, &s->options, s->seconds, s->error);
    tc_problem_free(family);
    if (known_among(s->terms, match->matched) < LEAST_TERMS)
        match->matched = 0;
    return status;
}

static tc_status write_match(candidate *s, const char *name, tc_match match, const char *title)
{
    const size_t matched = known_among(s->terms, match.matched),
                 known = known_among(s->terms, s->terms->length);
    tc_buffer_format(s->line, "%s\t%zu of %zu terms, from n = %" PRId64, name, matched, known,
                     match.start);
    if (match.stride > 1)
        tc_buffer_format(s->line, ", in steps of %u", match.stride);
    if (!match.stride)
        tc_buffer_add_text(s->line, ", without its zeros");
    if (matched < known)
        tc_buffer_format(s->line, "; %zu unchecked, as too costly to count", known - matched);
    tc_buffer_format(s->line, "%s%.800s\n", *title ? "\t" : "", title);
    return s->line->failed ? tc_out_of_memory(s->error) : TC_OK;
}

/* A width of 0 stands for the square. A stride is written into the family, as in 3x2n. */
static tc_status try_simple(candidate *s, unsigned width, const char *tiles)
{
    char across[16] = "n", along[32] = "n", text[128];
    if (width)
        tc_format_text(across, sizeof across, "%u", width);
    tc_format_text(text, sizeof text, "%sxn --tiles %s", across, tiles);
    tc_match match;
    TC_TRY(try_family(&match, s, text));
    if (!match.matched)
        return TC_OK;
    if (match.stride > 1) {
        const unsigned rest = (unsigned)(match.start % match.stride);
        tc_format_text(along, sizeof along, rest ? "%un+%u" : "%un", match.stride, rest);
        match.start /= match.stride;
        match.stride = 1;
    }
    const bool plain = tiles == tile_sets[0];
    tc_format_text(text, sizeof text, "%sx%s%s%s", width ? across : along, along,
                   plain ? "" : " --tiles ", plain ? "" : tiles);
    return write_match(s, text, match, "");
}

/* The catalogue's entries come first. */
static tc_status try_candidate(candidate *s, size_t number, size_t entries)
{
    if (number >= entries)
        return try_simple(s, (unsigned)((number - entries) % (WIDEST_STRIP + 1)),
                          tile_sets[(number - entries) / (WIDEST_STRIP + 1)]);
    const tc_entry *entry = tc_entry_at(number);
    tc_match match;
    TC_TRY(try_family(&match, s, entry->id));
    return match.matched ? write_match(s, entry->id, match, entry->title) : TC_OK;
}

/* Each candidate is small, so the threads take one each. */
static tc_status try_all(tc_buffer *lines, size_t count, size_t entries, const tc_terms *terms,
                         const tc_options *options, tc_error *error)
{
    const tc_options each = {.method = options->method, .threads = 1, .memory = BYTES_A_TERM};
    const double seconds = options->time_limit > 0 ? options->time_limit : DEFAULT_SECONDS_A_TERM;
    tc_status status = TC_OK;
    TC_OMP(parallel for num_threads(tc_options_threads(options)) schedule(dynamic))
    for (size_t number = 0; number < count; number++) {
        tc_error cause;
        const tc_status own = try_candidate(
            &(candidate){terms, each, seconds, lines + number, &cause}, number, entries);
        if (own != TC_OK) {
            TC_OMP(critical)
            status = tc_fail(error, own, "%s", cause.message);
        }
    }
    return status;
}

/* ---- OEIS's stripped file ---- */

/* The leading terms as OEIS's search takes them, with _ for one that is not known. */
static void add_query(tc_buffer *text, const tc_terms *terms, size_t most_bytes)
{
    for (size_t i = 0;
         i < terms->length &&
         (!i || text->length + mpz_sizeinbase(terms->items[i].value, 10) < most_bytes);
         i++) {
        tc_buffer_add_text(text, i ? "," : "");
        if (terms->items[i].known)
            tc_buffer_add_integer(text, terms->items[i].value, 1);
        else
            tc_buffer_add_text(text, "_");
    }
}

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

/* A line is "A000045 ,0,1,1,2,". An id that has a line among `found` gets no other. */
static tc_status search_lines(uint64_t *searched, tc_buffer *found, tc_lines *lines,
                              const char *query, const tc_terms *terms, tc_error *error)
{
    const size_t counted = found->length, known = known_among(terms, terms->length);
    for (char *line;;) {
        TC_TRY(tc_lines_next(lines, &line, error));
        if (!line)
            return *searched ? TC_OK
                             : tc_fail(error, TC_INVALID,
                                       "%s has no line such as \"A000045 ,0,1,1,\", as OEIS's "
                                       "stripped file does",
                                       tc_lines_name(lines));
        if (!tc_is_stripped_entry(line))
            continue;
        ++*searched;
        line[7] = '\0';
        size_t place = 1, matched = 0;
        for (const char *comma = line + 8; comma && matched < LEAST_TERMS;
             comma = strchr(comma + 1, ','), place++)
            matched = known_among(terms, count_matching(query, comma + 1));
        if (matched >= LEAST_TERMS && !(counted && memmem(found->text, counted, line, 7)))
            tc_buffer_format(found, "%s\t%zu of %zu terms, from term %zu of its data\n", line,
                             matched, known, place - 1);
    }
}

tc_status tc_identify(const tc_terms *terms, const tc_options *options, tc_write_fn write,
                      void *context, tc_error *error)
{
    return tc_identify_in(terms, NULL, options, write, context, error);
}

tc_status tc_identify_in(const tc_terms *terms, const char *stripped, const tc_options *options,
                         tc_write_fn write, void *context, tc_error *error)
{
    if (tc_terms_are_many(terms))
        return tc_fail(error, TC_INVALID, "the file holds many sequences; identify one at a time");
    size_t telling = 0;
    for (size_t i = 0; i < terms->length; i++)
        telling += terms->items[i].known && mpz_cmpabs_ui(terms->items[i].value, 1) > 0;
    if (known_among(terms, terms->length) < LEAST_TERMS || telling < 2 || !terms->items[0].known)
        return tc_fail(
            error, TC_INVALID,
            "too few terms to identify; give at least %d from a known one, two of them above 1",
            LEAST_TERMS);
    size_t entries = 0;
    while (tc_entry_at(entries))
        entries++;
    const size_t count = entries + sizeof tile_sets / sizeof *tile_sets * (WIDEST_STRIP + 1);
    tc_buffer *lines = tc_alloc_zero(count, sizeof *lines);
    if (!lines)
        return tc_out_of_memory(error);
    tc_lines *file = NULL;
    tc_buffer found = {0}, query = {0};
    uint64_t searched = 0;
    tc_status status = stripped ? tc_lines_open(&file, stripped, error) : TC_OK;
    if (status == TC_OK)
        status = try_all(lines, count, entries, terms, tc_options_or_default(options), error);
    for (tc_buffer *line = lines; line < lines + count; line++) {
        tc_buffer_add_text(&found, line->length ? line->text : "");
        tc_buffer_clear(line);
    }
    add_query(&query, terms, SIZE_MAX);
    if (status == TC_OK && file && !query.failed)
        status = search_lines(&searched, &found, file, query.text, terms, error);
    tc_buffer_truncate(&query, 0);
    add_query(&query, terms, QUERY_BYTES);
    if (status == TC_OK && (found.failed || query.failed))
        status = tc_out_of_memory(error);
    if (status == TC_OK && !found.length) {
        char more[64] = "";
        tc_format_text(more, file ? sizeof more : 0, ", nor in the file's %" PRIu64 " entries",
                       searched);
        status =
            tc_fail(error, TC_MISMATCH,
                    "no match in the first terms of %zu catalogued ids and %zu simple families%s. "
                    "The terms may still be known: search https://oeis.org/search?q=%s",
                    entries, count - entries, more, query.text);
    }
    if (status == TC_OK)
        status = tc_buffer_flush(&found, write, context, error);
    tc_buffer_clear(&found);
    tc_buffer_clear(&query);
    tc_lines_free(file);
    tc_free(lines);
    return status;
}
