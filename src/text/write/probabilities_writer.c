/* Writes domino probabilities, a line for each position. */
#include <inttypes.h>

#include "arith/decimal.h"
#include "base/error.h"
#include "text/draw/probabilities_map.h"

#define DECIMAL_SCALE UINT64_C(1000000000000)

enum { FIELDS = 6, FLUSH_BYTES = 1 << 16 };

/* What stands before each of row, col, direction, numerator, denominator and decimal, and last. */
typedef struct line_form {
    const char *header;
    const char *before[FIELDS + 1];
} line_form;

static const line_form forms[] = {
    [TC_FORMAT_PLAIN] = {"", {"", " ", " ", " ", "/", " ", "\n"}},
    [TC_FORMAT_CSV] = {"row,col,direction,numerator,denominator,probability\n",
                       {"", ",", ",", ",", ",", ",", "\n"}},
    [TC_FORMAT_TSV] = {"row\tcol\tdirection\tnumerator\tdenominator\tprobability\n",
                       {"", "\t", "\t", "\t", "\t", "\t", "\n"}},
    [TC_FORMAT_JSON] = {"",
                        {"{\"row\":", ",\"col\":", ",\"direction\":\"", "\",\"numerator\":\"",
                         "\",\"denominator\":\"", "\",\"probability\":", "}\n"}}};

static void add_line(tc_buffer *text, const line_form *form, const tc_position *at,
                     mpz_srcptr tilings)
{
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_num(fraction, at->tilings);
    mpq_set_den(fraction, tilings);
    mpq_canonicalize(fraction);
    const char *const *before = form->before;
    tc_buffer_format(text, "%s%zu%s%zu%s%s%s", before[0], at->row + 1, before[1], at->col + 1,
                     before[2], at->horizontal ? "horizontal" : "vertical", before[3]);
    tc_buffer_add_integer(text, mpq_numref(fraction), 1);
    tc_buffer_add_text(text, before[4]);
    tc_buffer_add_integer(text, mpq_denref(fraction), 1);
    const uint64_t share = tc_round_share(at->tilings, tilings, DECIMAL_SCALE);
    tc_buffer_format(text, "%s%" PRIu64 ".%012" PRIu64 "%s", before[5], share / DECIMAL_SCALE,
                     share % DECIMAL_SCALE, before[6]);
    mpq_clear(fraction);
}

tc_status tc_probabilities_write(const tc_probabilities *probabilities, tc_format format,
                                 tc_write_fn write, void *context, tc_error *error)
{
    if (format > TC_FORMAT_JSON && format != TC_FORMAT_SVG)
        return tc_fail(error, TC_INVALID,
                       "probabilities are written as plain, csv, tsv, json or svg");
    tc_buffer text = {0};
    tc_status status = TC_OK;
    if (format == TC_FORMAT_SVG) {
        tc_draw_probabilities(&text, probabilities);
    } else {
        tc_buffer_add_text(&text, forms[format].header);
        for (size_t i = 0; i < probabilities->length && status == TC_OK; i++) {
            add_line(&text, &forms[format], &probabilities->positions[i], probabilities->tilings);
            if (text.length >= FLUSH_BYTES)
                status = tc_buffer_flush(&text, write, context, error);
        }
    }
    if (status == TC_OK)
        status = tc_buffer_flush(&text, write, context, error);
    tc_buffer_clear(&text);
    return status;
}
