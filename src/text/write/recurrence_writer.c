/* Prints a linear recurrence and its generating function, as an OEIS entry has them or as JSON. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "arith/decimal.h"
#include "arith/growth.h"
#include "arith/parity_factors.h"
#include "base/error.h"
#include "base/memory.h"
#include "problem/family.h"
#include "problem/features.h"
#include "text/write/records.h"

/* What each entry of a recurrence's lists is: `width` coefficients, of the powers of y from
 * `least`. */
typedef struct entry_form {
    size_t width;
    int64_t least;
} entry_form;

static const entry_form plain_integers = {.width = 1};

static entry_form form_of(const tc_recurrence *recurrence)
{
    return (entry_form){recurrence->width, recurrence->least};
}

static size_t count_terms(mpz_srcptr coefficients, size_t count)
{
    size_t terms = 0;
    for (size_t k = 0; k < count; k++)
        terms += mpz_sgn(coefficients + k) != 0;
    return terms;
}

/* The sign, and the product of a coefficient that is not 0, a power of y and a factor, if any. */
static void add_monomial(tc_buffer *buffer, mpz_srcptr coefficient, int64_t power,
                         const char *factor, bool first)
{
    const bool negative = mpz_sgn(coefficient) < 0;
    const bool shown = mpz_cmpabs_ui(coefficient, 1) != 0 || (!power && !*factor);
    tc_buffer_add_text(buffer, first ? (negative ? "-" : "") : (negative ? " - " : " + "));
    mpz_t size;
    mpz_roinit_n(size, mpz_limbs_read(coefficient), (mp_size_t)mpz_size(coefficient));
    if (shown)
        tc_buffer_add_integer(buffer, size, 1);
    if (power)
        tc_buffer_add_text(buffer, shown ? "*y" : "y");
    if (power && power != 1)
        tc_buffer_format(buffer, power < 0 ? "^(%" PRId64 ")" : "^%" PRId64, power);
    tc_buffer_format(buffer, "%s%s", *factor && (shown || power) ? "*" : "", factor);
}

/* Adds an entry, times a factor, to a sum that has `terms` so far. */
static void add_product(tc_buffer *buffer, size_t *terms, mpz_srcptr entry, entry_form form,
                        const char *factor)
{
    const bool bracketed = *factor && count_terms(entry, form.width) > 1;
    size_t inner = 0, *count = bracketed ? &inner : terms;
    if (bracketed)
        tc_buffer_add_text(buffer, (*terms)++ ? " + (" : "(");
    for (size_t j = 0; j < form.width; j++)
        if (mpz_sgn(entry + j))
            add_monomial(buffer, entry + j, form.least + (int64_t)j, bracketed ? "" : factor,
                         (*count)++ == 0);
    if (bracketed)
        tc_buffer_format(buffer, ")*%s", factor);
}

static void add_list(tc_buffer *buffer, const tc_integers *list, entry_form form,
                     const char *separator)
{
    for (size_t k = 0; k < list->length; k += form.width) {
        size_t terms = 0;
        tc_buffer_add_text(buffer, k ? separator : "");
        add_product(buffer, &terms, list->values + k, form, "");
        tc_buffer_add_text(buffer, terms ? "" : "0");
    }
}

static void add_rule(tc_buffer *buffer, const tc_integers *signature, entry_form form)
{
    size_t terms = 0;
    for (size_t k = 0; k < signature->length / form.width; k++) {
        char factor[32];
        snprintf(factor, sizeof factor, "a(n-%zu)", k + 1);
        add_product(buffer, &terms, signature->values + k * form.width, form, factor);
    }
    tc_buffer_add_text(buffer, terms ? "" : "0");
}

static void add_polynomial(tc_buffer *buffer, const tc_integers *polynomial, entry_form form)
{
    const size_t terms = count_terms(polynomial->values, polynomial->length);
    tc_buffer_add_text(buffer, terms > 1 ? "(" : terms ? "" : "0");
    for (size_t k = 0, written = 0; k < polynomial->length / form.width; k++) {
        char factor[32] = "";
        if (k)
            snprintf(factor, sizeof factor, "x^%zu", k);
        add_product(buffer, &written, polynomial->values + k * form.width, form,
                    k == 1 ? "x" : factor);
    }
    tc_buffer_add_text(buffer, terms > 1 ? ")" : "");
}

static void print_plain(tc_buffer *buffer, const tc_recurrence *recurrence)
{
    const entry_form form = form_of(recurrence);
    tc_buffer_add_text(buffer, "a(n) = ");
    add_rule(buffer, &recurrence->signature, form);
    tc_buffer_format(buffer, " for n >= %" PRIu64 ".\nG.f.: ", recurrence->from);
    add_polynomial(buffer, &recurrence->numerator, form);
    if (recurrence->signature.length) {
        tc_buffer_add_text(buffer, "/");
        add_polynomial(buffer, &recurrence->denominator, form);
    }
    tc_buffer_format(buffer, ".\nLinear recurrence of order %zu, signature (",
                     recurrence->signature.length / form.width);
    add_list(buffer, &recurrence->signature, form, ",");
    tc_buffer_add_text(buffer, ").\n");
    if (recurrence->initial.length) {
        tc_buffer_format(buffer, "Initial terms, from n = %" PRIu64 ": ", recurrence->offset);
        add_list(buffer, &recurrence->initial, form, ", ");
        tc_buffer_add_text(buffer, ".\n");
    }
    tc_buffer_format(buffer, "Proved from a bound of %" PRIu64 " on the order.\n",
                     recurrence->bound);
}

/* What a report adds to the recurrence. Each is left empty where it has nothing to say. */
typedef struct findings {
    tc_buffer factored, growth;
    bool is_split;
} findings;

/* Under --by each entry is an array of its own, which stops at its last power of y. */
static void add_array(tc_records *records, const char *name, const tc_integers *list, size_t width,
                      const findings *more)
{
    if (!more->is_split) {
        tc_records_integers(records, name, list->values, list->length, 1);
        return;
    }
    tc_buffer *buffer = &records->buffer;
    tc_records_cell(records, name);
    tc_buffer_add_text(buffer, "[");
    for (size_t k = 0; k < list->length; k += width) {
        size_t length = width;
        while (length > 1 && !mpz_sgn(list->values + k + length - 1))
            length--;
        tc_buffer_add_text(buffer, k ? ",[\"" : "[\"");
        add_list(buffer, &(tc_integers){length, list->values + k}, plain_integers, "\",\"");
        tc_buffer_add_text(buffer, "\"]");
    }
    tc_buffer_add_text(buffer, "]");
}

static void print_json(tc_records *records, const tc_recurrence *recurrence, const findings *more)
{
    tc_records_index(records, "order", recurrence->signature.length / recurrence->width);
    add_array(records, "signature", &recurrence->signature, recurrence->width, more);
    tc_records_index(records, "from", recurrence->from);
    tc_records_index(records, "offset", recurrence->offset);
    add_array(records, "initial", &recurrence->initial, recurrence->width, more);
    add_array(records, "numerator", &recurrence->numerator, recurrence->width, more);
    add_array(records, "denominator", &recurrence->denominator, recurrence->width, more);
    tc_records_index(records, "bound", recurrence->bound);
    if (more->is_split) {
        tc_records_cell(records, "least");
        tc_buffer_format(&records->buffer, "%" PRId64, recurrence->least);
    }
    if (more->factored.text)
        tc_records_text(records, "factored", more->factored.text);
    if (more->growth.text)
        tc_records_text(records, "growth", more->growth.text);
    tc_records_end(records);
}

static void print_forecast(tc_records *records, const tc_recurrence *recurrence)
{
    if (records->format == TC_FORMAT_PLAIN) {
        tc_buffer_format(&records->buffer,
                         "order:  at most %" PRIu64 "\ntime:   about %s, at that order\n"
                         "memory: about %s\n",
                         recurrence->bound, tc_show_seconds(recurrence->seconds).text,
                         tc_show_bytes(recurrence->bytes).text);
        return;
    }
    tc_buffer_format(&records->buffer, "{\"bound\":%" PRIu64 ",\"seconds\":%.0f,\"bytes\":%.0f}\n",
                     recurrence->bound, ceil(recurrence->seconds), recurrence->bytes);
}

static tc_status write_recurrence(const tc_recurrence *recurrence, const findings *more,
                                  tc_format format, tc_write_fn write, void *context,
                                  tc_error *error)
{
    tc_records records = {.format = format};
    if (format != TC_FORMAT_PLAIN && format != TC_FORMAT_JSON)
        return tc_fail(error, TC_INVALID, "a recurrence prints as plain or json, not %s",
                       tc_format_name(format));
    if (!recurrence->width)
        print_forecast(&records, recurrence);
    else if (format == TC_FORMAT_PLAIN)
        print_plain(&records.buffer, recurrence);
    else
        print_json(&records, recurrence, more);
    if (more->factored.text && format == TC_FORMAT_PLAIN)
        tc_buffer_format(&records.buffer, "Factored g.f.: %s.\n", more->factored.text);
    if (more->growth.text && format == TC_FORMAT_PLAIN)
        tc_buffer_format(&records.buffer, "Growth constant %s..., with all 15 decimals proved.\n",
                         more->growth.text);
    const tc_status status = tc_buffer_flush(&records.buffer, write, context, error);
    tc_buffer_clear(&records.buffer);
    return status;
}

/* The proof of the growth constant needs terms that are never negative. */
static tc_status rule_out_negative_terms(bool *none, const tc_problem *family, uint64_t n,
                                         tc_error *error)
{
    tc_task task = {0};
    const tc_run run = tc_run_without_limits(error);
    const tc_status status = tc_make_task(&task, family, (tc_task_choice){n}, &run);
    *none = status == TC_OK && !(tc_task_features(&task) & (TC_BY_PLACE | TC_TOTAL | TC_EXTREME)) &&
            !tc_tiles_have_negative_weights(&task.tiles);
    tc_task_clear(&task);
    return status == TC_LIMIT ? status : TC_OK;
}

static tc_status add_growth(tc_buffer *text, const tc_recurrence *recurrence,
                            const tc_problem *family, tc_error *error)
{
    const uint64_t scale = 1000000000000000;
    bool provable = false;
    TC_TRY(rule_out_negative_terms(&provable, family,
                                   recurrence->from + recurrence->signature.length, error));
    if (!provable)
        return TC_OK;
    mpz_t scaled;
    mpz_init(scaled);
    const tc_status status = tc_growth_constant(scaled, &recurrence->signature, scale, error);
    const uint64_t decimals = mpz_fdiv_q_ui(scaled, scaled, scale);
    tc_buffer_add_integer(text, scaled, 1);
    tc_buffer_format(text, ".%015" PRIu64, decimals);
    mpz_clear(scaled);
    return status;
}

static tc_status add_factored(tc_buffer *text, const tc_recurrence *recurrence, tc_error *error)
{
    tc_integers factors[TC_PARITY_FACTORS] = {{0}};
    size_t count;
    const tc_status status =
        tc_parity_factors(factors, &count, &recurrence->numerator, &recurrence->denominator, error);
    for (size_t i = 0; status == TC_OK && i < count; i++) {
        if (i == 0)
            add_polynomial(text, &recurrence->numerator, plain_integers);
        tc_buffer_add_text(text, i ? "*" : "/(");
        add_polynomial(text, &factors[i], plain_integers);
        tc_buffer_add_text(text, i + 1 == count ? ")" : "");
    }
    for (size_t i = 0; i < TC_PARITY_FACTORS; i++)
        tc_integers_clear(&factors[i]);
    return status;
}

tc_status tc_recurrence_report(const tc_recurrence *recurrence, const tc_problem *family,
                               tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    enum { MOST_ORDER = 300 };
    const bool is_small = !tc_problem_is_split(family) && recurrence->signature.length &&
                          recurrence->signature.length <= MOST_ORDER;
    findings more = {.is_split = tc_problem_is_split(family)};
    tc_status status = is_small ? add_growth(&more.growth, recurrence, family, error) : TC_OK;
    if (status == TC_OK && is_small)
        status = add_factored(&more.factored, recurrence, error);
    if (status == TC_OK)
        status = more.growth.failed || more.factored.failed
                     ? tc_out_of_memory(error)
                     : write_recurrence(recurrence, &more, format, write, context, error);
    tc_buffer_clear(&more.growth);
    tc_buffer_clear(&more.factored);
    return status;
}
