/* Writes domino probabilities, a line for each position. */
#include <inttypes.h>
#include <string.h>

#include "arith/decimal.h"
#include "base/error.h"
#include "text/draw/draw.h"
#include "text/write/records.h"

#define DECIMAL_SCALE UINT64_C(1000000000000)

enum { FLUSH_BYTES = 1 << 16 };

/* What stands before each of numerator, denominator and decimal, and last. */
static const char *const joints[][4] = {[TC_FORMAT_PLAIN] = {" ", "/", " ", "\n"},
                                        [TC_FORMAT_CSV] = {",", ",", ",", "\n"},
                                        [TC_FORMAT_TSV] = {"\t", "\t", "\t", "\n"},
                                        [TC_FORMAT_JSON] = {",\"numerator\":\"",
                                                            "\",\"denominator\":\"",
                                                            "\",\"probability\":", "}\n"}};

static void add_header(tc_buffer *text, tc_format format, bool named)
{
    const char *gap = joints[format][0];
    if (format != TC_FORMAT_CSV && format != TC_FORMAT_TSV)
        return;
    if (named)
        tc_buffer_format(text, "from%sto", gap);
    else
        tc_buffer_format(text, "row%scol%sdirection", gap, gap);
    tc_buffer_format(text, "%snumerator%sdenominator%sprobability\n", gap, gap, gap);
}

static void add_place(tc_buffer *text, tc_format format, const tc_probabilities *all, size_t i)
{
    const tc_position *at = &all->positions[i];
    const char *gap = joints[format][0], *direction = at->horizontal ? "horizontal" : "vertical";
    if (all->lattice == TC_LATTICE_HEXAGONAL && !at->horizontal)
        direction = at->end_col < at->col ? "down-left" : "down-right";
    if (format == TC_FORMAT_JSON)
        tc_buffer_format(text, "{\"row\":%zu,\"col\":%zu,\"direction\":\"%s\"", at->row + 1,
                         at->col + 1, direction);
    else
        tc_buffer_format(text, "%zu%s%zu%s%s", at->row + 1, gap, at->col + 1, gap, direction);
}

/* Takes two lines from `names`. */
static void add_vertices(tc_buffer *text, tc_format format, const char **names)
{
    const bool json = format == TC_FORMAT_JSON;
    for (unsigned end = 0; end < 2; end++) {
        tc_buffer name = {0};
        const size_t length = strcspn(*names, "\n");
        tc_buffer_add(&name, *names, length);
        *names += length + 1;
        tc_buffer_add_text(text, end    ? (json ? ",\"to\":" : joints[format][0])
                                 : json ? "{\"from\":"
                                        : "");
        tc_add_as_text(text, format, name.text ? name.text : "");
        text->failed |= name.failed;
        tc_buffer_clear(&name);
    }
}

static void add_fraction(tc_buffer *text, const char *const before[4], const tc_position *at,
                         mpz_srcptr tilings)
{
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_num(fraction, at->tilings);
    mpq_set_den(fraction, tilings);
    mpq_canonicalize(fraction);
    tc_buffer_add_text(text, before[0]);
    tc_buffer_add_integer(text, mpq_numref(fraction), 1);
    tc_buffer_add_text(text, before[1]);
    tc_buffer_add_integer(text, mpq_denref(fraction), 1);
    const uint64_t share = tc_round_share(at->tilings, tilings, DECIMAL_SCALE);
    tc_buffer_format(text, "%s%" PRIu64 ".%012" PRIu64 "%s", before[2], share / DECIMAL_SCALE,
                     share % DECIMAL_SCALE, before[3]);
    mpq_clear(fraction);
}

tc_status tc_probabilities_report(const tc_probabilities *found, tc_format format,
                                  tc_write_fn write, void *context, tc_error *error)
{
    if (format > TC_FORMAT_JSON && format != TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID,
                       "probabilities are written as plain, csv, tsv, json or svg");
    if (format == TC_FORMAT_SVG && found->lattice == TC_LATTICE_NONE)
        return tc_fail(error, TC_INVALID, "a graph has no picture; write plain, csv, tsv or json");
    tc_buffer text = {0};
    tc_status status = TC_OK;
    if (format == TC_FORMAT_SVG) {
        tc_draw_probabilities(&text, found);
    } else {
        const char *names = found->names;
        add_header(&text, format, names != NULL);
        for (size_t i = 0; i < found->length && status == TC_OK; i++) {
            if (names)
                add_vertices(&text, format, &names);
            else
                add_place(&text, format, found, i);
            add_fraction(&text, joints[format], &found->positions[i], found->tilings);
            if (text.length >= FLUSH_BYTES)
                status = tc_buffer_flush(&text, write, context, error);
        }
    }
    if (status == TC_OK)
        status = tc_buffer_flush(&text, write, context, error);
    tc_buffer_clear(&text);
    return status;
}
