/* Prints a linear recurrence and its generating function, as an OEIS entry has them or as JSON. */
#include <inttypes.h>

#include "arith/decimal.h"
#include "arith/growth.h"
#include "arith/parity_factors.h"
#include "base/error.h"
#include "base/memory.h"
#include "problem/family.h"
#include "problem/features.h"
#include "text/write/records.h"

static void add_list(tc_buffer *buffer, const tc_integers *integers, const char *separator)
{
    for (size_t k = 0; k < integers->length; k++) {
        tc_buffer_add_text(buffer, k ? separator : "");
        tc_buffer_add_integer(buffer, integers->values + k, 1);
    }
}

/* The sign and size of a non-zero coefficient, in front of a factor unless it is a constant. */
static void add_coefficient(tc_buffer *buffer, mpz_srcptr coefficient, bool first, bool constant)
{
    const bool negative = mpz_sgn(coefficient) < 0;
    tc_buffer_add_text(buffer, first ? (negative ? "-" : "") : (negative ? " - " : " + "));
    if (!constant && mpz_cmpabs_ui(coefficient, 1) == 0)
        return;
    mpz_t size;
    mpz_roinit_n(size, mpz_limbs_read(coefficient), (mp_size_t)mpz_size(coefficient));
    tc_buffer_add_integer(buffer, size, 1);
    tc_buffer_add_text(buffer, constant ? "" : "*");
}

static void add_rule(tc_buffer *buffer, const tc_integers *signature)
{
    size_t terms = 0;
    for (size_t k = 0; k < signature->length; k++)
        if (mpz_sgn(signature->values + k)) {
            add_coefficient(buffer, signature->values + k, terms++ == 0, false);
            tc_buffer_format(buffer, "a(n-%zu)", k + 1);
        }
    tc_buffer_add_text(buffer, terms ? "" : "0");
}

static void add_polynomial(tc_buffer *buffer, const tc_integers *polynomial)
{
    size_t terms = 0, written = 0;
    for (size_t k = 0; k < polynomial->length; k++)
        terms += mpz_sgn(polynomial->values + k) != 0;
    tc_buffer_add_text(buffer, terms > 1 ? "(" : terms ? "" : "0");
    for (size_t k = 0; k < polynomial->length; k++) {
        if (mpz_sgn(polynomial->values + k) == 0)
            continue;
        add_coefficient(buffer, polynomial->values + k, written++ == 0, k == 0);
        if (k > 1)
            tc_buffer_format(buffer, "x^%zu", k);
        else if (k == 1)
            tc_buffer_add_text(buffer, "x");
    }
    tc_buffer_add_text(buffer, terms > 1 ? ")" : "");
}

static void print_plain(tc_buffer *buffer, const tc_recurrence *recurrence)
{
    tc_buffer_add_text(buffer, "a(n) = ");
    add_rule(buffer, &recurrence->signature);
    tc_buffer_format(buffer, " for n >= %" PRIu64 ".\nG.f.: ", recurrence->from);
    add_polynomial(buffer, &recurrence->numerator);
    if (recurrence->signature.length) {
        tc_buffer_add_text(buffer, "/");
        add_polynomial(buffer, &recurrence->denominator);
    }
    tc_buffer_format(buffer, ".\nLinear recurrence of order %zu, signature (",
                     recurrence->signature.length);
    add_list(buffer, &recurrence->signature, ",");
    tc_buffer_add_text(buffer, ").\n");
    if (recurrence->initial.length) {
        tc_buffer_format(buffer, "Initial terms, from n = %" PRIu64 ": ", recurrence->offset);
        add_list(buffer, &recurrence->initial, ", ");
        tc_buffer_add_text(buffer, ".\n");
    }
    tc_buffer_format(buffer, "Proved from a bound of %" PRIu64 " on the order.\n",
                     recurrence->bound);
}

static void add_array(tc_records *records, const char *name, const tc_integers *integers)
{
    tc_records_integers(records, name, integers->values, integers->length, 1);
}

/* What a report adds to the recurrence. Each is left empty where it has nothing to say. */
typedef struct findings {
    tc_buffer factored, growth;
} findings;

static void print_json(tc_records *records, const tc_recurrence *recurrence, const findings *more)
{
    tc_records_index(records, "order", recurrence->signature.length);
    add_array(records, "signature", &recurrence->signature);
    tc_records_index(records, "from", recurrence->from);
    tc_records_index(records, "offset", recurrence->offset);
    add_array(records, "initial", &recurrence->initial);
    add_array(records, "numerator", &recurrence->numerator);
    add_array(records, "denominator", &recurrence->denominator);
    tc_records_index(records, "bound", recurrence->bound);
    if (more->factored.text)
        tc_records_text(records, "factored", more->factored.text);
    if (more->growth.text)
        tc_records_text(records, "growth", more->growth.text);
    tc_records_end(records);
}

static tc_status write_recurrence(const tc_recurrence *recurrence, const findings *more,
                                  tc_format format, tc_write_fn write, void *context,
                                  tc_error *error)
{
    tc_records records = {.format = format};
    if (format == TC_FORMAT_PLAIN)
        print_plain(&records.buffer, recurrence);
    else if (format == TC_FORMAT_JSON)
        print_json(&records, recurrence, more);
    else
        return tc_fail(error, TC_INVALID, "a recurrence prints as plain or json, not %s",
                       tc_format_name(format));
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
    const tc_status status = tc_problem_task(&task, family, n, error);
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
            add_polynomial(text, &recurrence->numerator);
        tc_buffer_add_text(text, i ? "*" : "/(");
        add_polynomial(text, &factors[i]);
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
    const bool is_small =
        recurrence->signature.length && recurrence->signature.length <= MOST_ORDER;
    findings more = {0};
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
