/* Tries the catalogue and the simple families on some terms, and writes a line for each match. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "plan/options.h"
#include "request/verify/identify.h"

#define LEAST_TERMS 4
#define WIDEST_STRIP 8
#define DEFAULT_SECONDS_A_TERM 0.05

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

typedef struct search {
    const tc_terms *terms;
    tc_options options;
    tc_write_fn write;
    void *context;
    bool found;
    tc_error *error;
} search;

static tc_status try_family(tc_match *match, const search *s, const char *text)
{
    tc_problem *family;
    TC_TRY(tc_problem_parse(&family, text, s->error));
    const tc_status status = tc_match_terms(match, s->terms, family, &s->options, s->error);
    tc_problem_free(family);
    if (match->matched < LEAST_TERMS)
        match->matched = 0;
    return status;
}

static tc_status write_match(search *s, const char *name, tc_match match, const char *title)
{
    char line[1024], step[32] = "";
    if (match.stride > 1)
        snprintf(step, sizeof step, ", in steps of %u", match.stride);
    snprintf(line, sizeof line, "%s\t%zu of %zu terms, from n = %" PRId64 "%s%s%.800s\n", name,
             match.matched, s->terms->length, match.start,
             match.stride ? step : ", without its zeros", *title ? "\t" : "", title);
    s->found = true;
    return s->write(s->context, line, strlen(line));
}

/* A width of 0 stands for the square. A stride is written into the family, as in 3x2n. */
static tc_status try_simple(search *s, unsigned width, const char *tiles)
{
    char across[16] = "n", along[32] = "n", text[128];
    if (width)
        snprintf(across, sizeof across, "%u", width);
    snprintf(text, sizeof text, "%sxn --tiles %s", across, tiles);
    tc_match match;
    TC_TRY(try_family(&match, s, text));
    if (!match.matched)
        return TC_OK;
    if (match.stride > 1) {
        const unsigned rest = (unsigned)(match.start % match.stride);
        snprintf(along, sizeof along, rest ? "%un+%u" : "%un", match.stride, rest);
        match.start /= match.stride;
        match.stride = 1;
    }
    const bool plain = tiles == tile_sets[0];
    snprintf(text, sizeof text, "%sx%s%s%s", width ? across : along, along,
             plain ? "" : " --tiles ", plain ? "" : tiles);
    return write_match(s, text, match, "");
}

tc_status tc_identify(const tc_terms *terms, const tc_options *options, tc_write_fn write,
                      void *context, tc_error *error)
{
    if (tc_terms_are_many(terms))
        return tc_fail(error, TC_INVALID, "the file holds many sequences; identify one at a time");
    size_t telling = 0;
    for (size_t i = 0; i < terms->length; i++)
        telling += terms->items[i].known && mpz_cmpabs_ui(terms->items[i].value, 1) > 0;
    if (terms->length < LEAST_TERMS || telling < 2 || !terms->items[0].known)
        return tc_fail(
            error, TC_INVALID,
            "too few terms to identify; give at least %d from a known one, two of them above 1",
            LEAST_TERMS);
    search s = {terms, *tc_options_or_default(options), write, context, false, error};
    if (s.options.time_limit <= 0)
        s.options.time_limit = DEFAULT_SECONDS_A_TERM;
    s.options.progress = NULL;
    const tc_entry *entry;
    for (size_t i = 0; (entry = tc_entry_at(i)); i++) {
        tc_match match;
        TC_TRY(try_family(&match, &s, entry->id));
        if (match.matched)
            TC_TRY(write_match(&s, entry->id, match, entry->title));
    }
    for (size_t i = 0; i < sizeof tile_sets / sizeof *tile_sets; i++)
        for (unsigned width = 0; width <= WIDEST_STRIP; width++)
            TC_TRY(try_simple(&s, width, tile_sets[i]));
    return s.found ? TC_OK : tc_fail(error, TC_MISMATCH, "no known family gives these terms");
}
