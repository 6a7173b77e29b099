/* Prints a linear recurrence and its generating function, as an OEIS entry has them or as JSON.
 * Each entry of its lists is a polynomial in y, which without a statistic is a constant. */
#include "problem/problem.h"
#include "text/write/records.h"

static size_t count_terms(mpz_srcptr coefficients, size_t count)
{
    size_t terms = 0;
    for (size_t k = 0; k < count; k++)
        terms += mpz_sgn(coefficients + k) != 0;
    return terms;
}

/* The sign, and the product of a coefficient that is not 0, a power of y and a factor, if any. */
static void add_monomial(tc_buffer *text, mpz_srcptr coefficient, int64_t power, const char *factor,
                         bool first)
{
    const bool negative = mpz_sgn(coefficient) < 0;
    const bool shown = mpz_cmpabs_ui(coefficient, 1) != 0 || (!power && !*factor);
    tc_buffer_add_text(text, first ? (negative ? "-" : "") : (negative ? " - " : " + "));
    mpz_t size;
    if (shown)
        tc_buffer_add_integer(
            text, mpz_roinit_n(size, mpz_limbs_read(coefficient), (mp_size_t)mpz_size(coefficient)),
            1);
    if (power)
        tc_buffer_add_text(text, shown ? "*y" : "y");
    if (power && power != 1)
        tc_buffer_format(text, power < 0 ? "^(%" PRId64 ")" : "^%" PRId64, power);
    tc_buffer_format(text, "%s%s", *factor && (shown || power) ? "*" : "", factor);
}

typedef enum basis { CONSTANT, EARLIER_TERMS, POWERS_OF_X } basis;

/* The sum of a list's entries, each times 1, a(n-k) or x^k. */
static void add_sum(tc_buffer *text, const tc_recurrence *of, tc_integers list, basis times)
{
    const bool is_grouped = times == POWERS_OF_X && count_terms(list.values, list.length) > 1;
    size_t terms = 0;
    tc_buffer_add(text, "(", is_grouped);
    for (size_t k = 0; k < list.length / of->width; k++) {
        mpz_srcptr entry = list.values + k * of->width;
        char factor[32] = "";
        if (times == EARLIER_TERMS)
            tc_format_text(factor, sizeof factor, "a(n-%zu)", k + 1);
        else if (k)
            tc_format_text(factor, sizeof factor, k == 1 ? "x" : "x^%zu", k);
        const bool bracketed = *factor && count_terms(entry, of->width) > 1;
        size_t inner = 0, *written = bracketed ? &inner : &terms;
        if (bracketed)
            tc_buffer_add_text(text, terms++ ? " + (" : "(");
        for (size_t j = 0; j < of->width; j++)
            if (mpz_sgn(entry + j))
                add_monomial(text, entry + j, of->least + (int64_t)j, bracketed ? "" : factor,
                             (*written)++ == 0);
        if (bracketed)
            tc_buffer_format(text, ")*%s", factor);
    }
    tc_buffer_add_text(text, is_grouped ? ")" : terms ? "" : "0");
}

static void add_list(tc_buffer *text, const tc_recurrence *of, tc_integers list,
                     const char *between)
{
    for (size_t k = 0; k < list.length; k += of->width) {
        tc_buffer_add_text(text, k ? between : "");
        add_sum(text, of, (tc_integers){of->width, list.values + k}, CONSTANT);
    }
}

static void print_plain(tc_buffer *text, const tc_recurrence *recurrence)
{
    tc_buffer_add_text(text, "a(n) = ");
    add_sum(text, recurrence, recurrence->signature, EARLIER_TERMS);
    tc_buffer_format(text, " for n >= %" PRIu64 ".\nG.f.: ", recurrence->from);
    add_sum(text, recurrence, recurrence->numerator, POWERS_OF_X);
    if (recurrence->signature.length) {
        tc_buffer_add_text(text, "/");
        add_sum(text, recurrence, recurrence->denominator, POWERS_OF_X);
    }
    tc_buffer_format(text, ".\nLinear recurrence of order %zu, signature (",
                     recurrence->signature.length / recurrence->width);
    add_list(text, recurrence, recurrence->signature, ",");
    if (recurrence->initial.length)
        tc_buffer_format(text, ").\nInitial terms, from n = %" PRIu64 ": ", recurrence->offset);
    else
        tc_buffer_add_text(text, ")");
    add_list(text, recurrence, recurrence->initial, ", ");
    tc_buffer_format(text, ".\nProved from a bound of %" PRIu64 " on the order.\n",
                     recurrence->bound);
}

/* Under --by each entry is an array of its own, which stops at its last power of y. */
static void add_array(tc_records *records, const char *name, tc_integers list, size_t split_width)
{
    if (!split_width) {
        tc_records_integers(records, name, list.values, list.length);
        return;
    }
    tc_buffer *text = tc_records_cell(records, name);
    tc_buffer_add_text(text, "[");
    for (size_t k = 0; k < list.length; k += split_width) {
        size_t length = split_width;
        while (length > 1 && !mpz_sgn(list.values + k + length - 1))
            length--;
        tc_buffer_add_text(text, k ? ",[\"" : "[\"");
        add_list(text, &(tc_recurrence){.width = 1}, (tc_integers){length, list.values + k},
                 "\",\"");
        tc_buffer_add_text(text, "\"]");
    }
    tc_buffer_add_text(text, "]");
}

static void print_json(tc_records *records, const tc_recurrence *recurrence, size_t split_width)
{
    tc_records_index(records, "order", recurrence->signature.length / recurrence->width);
    add_array(records, "signature", recurrence->signature, split_width);
    tc_records_index(records, "from", recurrence->from);
    tc_records_index(records, "offset", recurrence->offset);
    add_array(records, "initial", recurrence->initial, split_width);
    add_array(records, "numerator", recurrence->numerator, split_width);
    add_array(records, "denominator", recurrence->denominator, split_width);
    tc_records_index(records, "bound", recurrence->bound);
    if (split_width)
        tc_records_signed(records, "least", recurrence->least);
}

/* Only where the denominator splits. */
static tc_status print_factored(tc_records *records, const tc_recurrence *recurrence)
{
    const bool json = records->format == TC_FORMAT_JSON;
    tc_integers factors[TC_PARITY_FACTORS] = {{0}};
    tc_buffer *text = &records->buffer;
    size_t count;
    const tc_status status = tc_parity_factors(factors, &count, &recurrence->numerator,
                                               &recurrence->denominator, records->error);
    if (status == TC_OK && count) {
        tc_buffer_add_text(text, json ? ",\"factored\":\"" : "Factored g.f.: ");
        add_sum(text, recurrence, recurrence->numerator, POWERS_OF_X);
        for (size_t i = 0; i < count; i++) {
            tc_buffer_add_text(text, i ? "*" : "/(");
            add_sum(text, recurrence, factors[i], POWERS_OF_X);
        }
        tc_buffer_add_text(text, json ? ")\"" : ").\n");
    }
    for (size_t i = 0; i < TC_PARITY_FACTORS; i++)
        tc_integers_clear(&factors[i]);
    return status;
}

/* Only where the terms are never negative, which the proof of the constant needs. */
static tc_status print_growth(tc_records *records, const tc_recurrence *recurrence,
                              const tc_problem *family)
{
    const uint64_t scale = 1000000000000000, n = recurrence->from + recurrence->signature.length;
    const bool json = records->format == TC_FORMAT_JSON;
    const tc_run run = tc_run_without_limits(records->error);
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    const tc_status status = tc_make_task(&task, family, (tc_task_choice){n}, &run);
    if (status != TC_OK || tc_task_features(&task) & (TC_BY_PLACE | TC_TOTAL | TC_EXTREME) ||
        tc_tiles_have_negative_weights(&task.tiles))
        return status == TC_LIMIT ? status : TC_OK;
    TC_INTEGER(scaled);
    TC_TRY(tc_growth_constant(scaled, &recurrence->signature, scale, records->error));
    const uint64_t decimals = mpz_fdiv_q_ui(scaled, scaled, scale);
    tc_buffer_add_text(&records->buffer, json ? ",\"growth\":\"" : "Growth constant ");
    tc_add_count(&records->buffer, records, scaled);
    tc_buffer_format(&records->buffer, ".%015" PRIu64 "%s", decimals,
                     json ? "\"" : "..., with all 15 decimals proved.\n");
    return TC_OK;
}

tc_status tc_recurrence_report(const tc_recurrence *recurrence, const tc_problem *family,
                               tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    enum { MOST_ORDER = 300 };
    TC_TRY(tc_format_check(format, "a recurrence prints", "plain or json", error));
    TC_SCOPED(tc_records_clear) tc_records records = {format, write, context, error};
    const bool json = format == TC_FORMAT_JSON, is_split = tc_problem_is_split(family);
    if (!recurrence->width && json)
        tc_buffer_format(&records.buffer, "{\"bound\":%" PRIu64 ",\"seconds\":%.0f,\"bytes\":%.0f",
                         recurrence->bound, ceil(recurrence->seconds), recurrence->bytes);
    else if (!recurrence->width)
        tc_buffer_format(&records.buffer,
                         "order:  at most %" PRIu64 "\ntime:   about %s, at that order\n"
                         "memory: about %s\n",
                         recurrence->bound, tc_show_seconds(recurrence->seconds).text,
                         tc_show_bytes(recurrence->bytes).text);
    else if (json)
        print_json(&records, recurrence, is_split ? recurrence->width : 0);
    else
        print_plain(&records.buffer, recurrence);
    if (!is_split && recurrence->width && recurrence->signature.length &&
        recurrence->signature.length <= MOST_ORDER) {
        TC_TRY(print_factored(&records, recurrence));
        TC_TRY(print_growth(&records, recurrence, family));
    }
    if (json)
        tc_records_end(&records);
    return tc_records_flush(&records);
}
