/* Writes domino probabilities, a line for each position. */
#include <inttypes.h>
#include <string.h>

#include "arith/decimal.h"
#include "base/error.h"
#include "text/draw/draw.h"
#include "text/write/records.h"

#define DECIMAL_SCALE UINT64_C(1000000000000)

enum { FLUSH_BYTES = 1 << 16 };

static void add_place(tc_records *records, const tc_position *at, tc_lattice lattice)
{
    const char *direction = at->horizontal ? "horizontal" : "vertical";
    if (lattice == TC_LATTICE_HEXAGONAL && !at->horizontal)
        direction = at->end_col < at->col ? "down-left" : "down-right";
    tc_records_index(records, "row", at->row + 1);
    tc_records_index(records, "col", at->col + 1);
    tc_records_text(records, "direction", direction);
}

/* Takes a line from `names`. */
static void add_vertex(tc_records *records, const char *column, const char **names)
{
    tc_buffer name = {0};
    tc_buffer_add(&name, *names, strcspn(*names, "\n"));
    *names += strcspn(*names, "\n") + 1;
    tc_records_text(records, column, name.text ? name.text : "");
    records->buffer.failed |= name.failed;
    tc_buffer_clear(&name);
}

static void add_fraction(tc_records *records, mpz_srcptr part, mpz_srcptr whole)
{
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_num(fraction, part);
    mpq_set_den(fraction, whole);
    mpq_canonicalize(fraction);
    tc_records_integer(records, "numerator", mpq_numref(fraction), 1);
    if (records->format == TC_FORMAT_PLAIN) {
        tc_buffer_add_text(&records->buffer, "/");
        tc_buffer_add_integer(&records->buffer, mpq_denref(fraction), 1);
    } else {
        tc_records_integer(records, "denominator", mpq_denref(fraction), 1);
    }
    const uint64_t share = tc_round_share(part, whole, DECIMAL_SCALE);
    tc_records_cell(records, "probability");
    tc_buffer_format(&records->buffer, "%" PRIu64 ".%012" PRIu64, share / DECIMAL_SCALE,
                     share % DECIMAL_SCALE);
    mpq_clear(fraction);
}

tc_status tc_probabilities_report(const tc_probabilities *found, tc_format format,
                                  tc_write_fn write, void *context, tc_error *error)
{
    static const char *const of_cells[] = {"row",       "col",         "direction",
                                           "numerator", "denominator", "probability"},
                             *const of_vertices[] = {"from", "to", "numerator", "denominator",
                                                     "probability"};
    if (format > TC_FORMAT_JSON && format != TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID,
                       "probabilities are written as plain, csv, tsv, json or svg");
    if (format == TC_FORMAT_SVG && found->lattice == TC_LATTICE_NONE)
        return tc_fail(error, TC_INVALID, "a graph has no picture; write plain, csv, tsv or json");
    tc_records records = {.format = format};
    tc_status status = TC_OK;
    const char *names = found->names;
    tc_records_header(&records, names ? of_vertices : of_cells, names ? 5 : 6, 'r');
    if (format == TC_FORMAT_SVG)
        tc_draw_probabilities(&records.buffer, found);
    for (size_t i = 0; format != TC_FORMAT_SVG && i < found->length && status == TC_OK; i++) {
        for (size_t end = 0; names && end < 2; end++)
            add_vertex(&records, of_vertices[end], &names);
        if (!names)
            add_place(&records, &found->positions[i], found->lattice);
        add_fraction(&records, found->positions[i].tilings, found->tilings);
        tc_records_end(&records);
        if (records.buffer.length >= FLUSH_BYTES)
            status = tc_buffer_flush(&records.buffer, write, context, error);
    }
    if (status == TC_OK)
        status = tc_buffer_flush(&records.buffer, write, context, error);
    tc_buffer_clear(&records.buffer);
    return status;
}
