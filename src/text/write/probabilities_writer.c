/* Writes domino probabilities, a line for each position. */
#include "text/draw/draw.h"

#define DECIMAL_SCALE UINT64_C(1000000000000)

static void add_place(tc_records *records, const tc_position *at, tc_lattice lattice)
{
    const char *direction = at->horizontal ? "horizontal" : "vertical";
    if (lattice == TC_LATTICE_HEXAGONAL && !at->horizontal)
        direction = at->end_col < at->col ? "down-left" : "down-right";
    tc_records_index(records, "row", at->row + 1);
    tc_records_index(records, "col", at->col + 1);
    tc_records_text(records, "direction", direction);
}

static void add_fraction(tc_records *records, mpz_srcptr part, mpz_srcptr whole)
{
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_num(fraction, part);
    mpq_set_den(fraction, whole);
    mpq_canonicalize(fraction);
    tc_records_integer(records, "numerator", mpq_numref(fraction));
    if (records->format == TC_FORMAT_PLAIN) {
        tc_buffer_add_text(&records->buffer, "/");
        tc_add_count(&records->buffer, records, mpq_denref(fraction));
    } else {
        tc_records_integer(records, "denominator", mpq_denref(fraction));
    }
    const uint64_t share = tc_round_share(part, whole, DECIMAL_SCALE);
    tc_buffer_format(tc_records_cell(records, "probability"), "%" PRIu64 ".%012" PRIu64,
                     share / DECIMAL_SCALE, share % DECIMAL_SCALE);
    mpq_clear(fraction);
}

tc_status tc_probabilities_report(const tc_probabilities *found, tc_format format,
                                  tc_write_fn write, void *context, tc_error *error)
{
    TC_TRY(tc_format_check(format, "probabilities are written", "plain, csv, tsv, json or svg",
                           error));
    if (format == TC_FORMAT_SVG && found->lattice == TC_LATTICE_NONE)
        return tc_fail(error, TC_INVALID, "a graph has no picture; write plain, csv, tsv or json");
    TC_SCOPED(tc_records_clear) tc_records records = {format, write, context, error};
    TC_SCOPED(tc_free_at) char *names = found->names ? tc_duplicate_text(found->names) : NULL;
    if (found->names && !names)
        return tc_out_of_memory(error);
    tc_records_header(&records,
                      names ? "from to numerator denominator probability"
                            : "row col direction numerator denominator probability",
                      'r');
    if (format == TC_FORMAT_SVG)
        tc_draw_probabilities(&records.buffer, found);
    char *rest = names;
    for (size_t i = 0; format != TC_FORMAT_SVG && i < found->length; i++) {
        for (size_t end = 0; names && end < 2; end++)
            tc_records_text(&records, end ? "to" : "from", strsep(&rest, "\n"));
        if (!names)
            add_place(&records, &found->positions[i], found->lattice);
        add_fraction(&records, found->positions[i].tilings, found->tilings);
        tc_records_end(&records);
        TC_TRY(tc_records_flush(&records));
    }
    return tc_records_flush(&records);
}
