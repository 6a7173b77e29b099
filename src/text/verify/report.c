/* verify: prints what an audit finds, as sentences or as JSON records, and tallies it. */
#include "request/request.h"
#include "text/verify/verify.h"

/* A sentence is a record whose cells have words between them, and JSON shows only the cells. */
static void say(tc_records *out, const char *words)
{
    if (out->format == TC_FORMAT_JSON)
        return;
    tc_buffer_add_text(&out->buffer, words);
    out->cells = 0;
}

static void begin(tc_records *out, const char *kind)
{
    if (out->format == TC_FORMAT_JSON)
        tc_records_text(out, "kind", kind);
}

static void add_number(tc_records *out, const char *before, const char *name, int64_t number)
{
    say(out, before);
    tc_records_signed(out, name, number);
}

static void add_term(tc_records *out, const char *before, const char *name, const tc_term *term)
{
    say(out, before);
    if (term->none)
        tc_records_text(out, name, "none");
    else
        tc_records_integer(out, name, term->value);
}

static tc_status end(tc_records *out, const char *words)
{
    say(out, words);
    tc_records_end(out);
    return tc_records_flush(out);
}

/* a(n); or T(m,n), T(n,k) or T(m,n,k). */
static void begin_at(const tc_audit *a, const char *kind, const tc_term *term)
{
    const size_t statistics = term->failed ? 0 : a->statistics;
    begin(a->out, kind);
    say(a->out, a->has_rows || statistics ? "T(" : "a(");
    if (a->has_rows)
        tc_records_signed(a->out, "m", term->row);
    add_number(a->out, a->has_rows ? "," : "", "n", term->index);
    for (size_t i = 0; i < statistics; i++)
        add_number(a->out, ",", tc_statistic_name(i, statistics), term->k[i]);
}

/* ---- Findings ---- */

/* From 1, the first digit in which two terms differ; or 0 if that shows at a glance. */
static int64_t first_difference(mpz_srcptr found, mpz_srcptr expected)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer a = {0}, b = {0};
    tc_buffer_add_integer(&a, found, 1);
    tc_buffer_add_integer(&b, expected, 1);
    if (a.failed || b.failed || a.length <= 4 || b.length <= 4 ||
        mpz_sgn(found) != mpz_sgn(expected))
        return 0;
    int64_t same = 0;
    while (a.text[same] && a.text[same] == b.text[same])
        same++;
    return same + (mpz_sgn(found) > 0);
}

tc_status tc_report_wrong(tc_audit *a, const tc_term *found, const tc_term *expected)
{
    const int64_t digit =
        tc_problem_modulus(a->recount.family) ? 0 : first_difference(found->value, expected->value);
    a->tally.wrong++;
    begin_at(a, "wrong", found);
    add_term(a->out, ") is wrong: expected ", "expected", expected);
    add_term(a->out, ", found ", "found", found);
    if (tc_is_rounded(found, expected->value)) {
        say(a->out, " (");
        tc_records_text(a->out, "cause", "rounded by a double, as a spreadsheet does");
        say(a->out, ")");
    }
    if (digit)
        add_number(a->out, "; they first differ at digit ", "digit", digit);
    if (a->recount.rows)
        add_number(a->out, "; it is in the row of n = ", "row", expected->split_n);
    return end(a->out, "");
}

tc_status tc_report_missing(tc_audit *a, const tc_term *expected)
{
    a->tally.wrong++;
    begin_at(a, "missing", expected);
    add_term(a->out, ") is missing: expected ", "expected", expected);
    return end(a->out, "");
}

tc_status tc_report_unchecked(tc_audit *a, const tc_term *term, const char *cause)
{
    a->tally.unchecked++;
    if (a->hides_unchecked)
        return TC_OK;
    begin_at(a, "unchecked", term);
    say(a->out, ") is unchecked: ");
    tc_records_text(a->out, "cause", cause);
    return end(a->out, "");
}

tc_status tc_report_repeat(tc_audit *a, const tc_term *term, uint64_t earlier_line)
{
    tc_error words;
    tc_set_message(&words, ") is on line %" PRIu64 " and again on line ", earlier_line);
    say(a->out, "repeat: ");
    begin_at(a, "repeat", term);
    add_number(a->out, words.message, "line", (int64_t)term->line);
    return end(a->out, "");
}

tc_status tc_report_gap(tc_audit *a, int64_t first, int64_t last)
{
    begin(a->out, "gap");
    add_number(a->out, "gap: a(", "first", first);
    if (first < last || a->out->format == TC_FORMAT_JSON)
        add_number(a->out, ") to a(", "last", last);
    return end(a->out, first < last ? ") are missing" : ") is missing");
}

tc_status tc_report_remark(tc_audit *a, const char *kind, const char *remark)
{
    begin(a->out, kind);
    tc_records_text(a->out, "cause", remark);
    return end(a->out, "");
}

/* ---- Whole files ---- */

/* `right` follows the first figure. Unless `all` are wanted, the others are left out if 0. */
static tc_status end_with_tally(tc_records *out, tc_tally_of_terms tally, const char *right,
                                bool all)
{
    all |= out->format == TC_FORMAT_JSON;
    add_number(out, ": ", "right", (int64_t)tally.right);
    say(out, right);
    if (all || tally.wrong) {
        add_number(out, ", ", "wrong", (int64_t)tally.wrong);
        say(out, " wrong");
    }
    if (all || tally.unchecked)
        add_number(out, ", ", "unchecked", (int64_t)tally.unchecked);
    return end(out, all || tally.unchecked ? " unchecked" : "");
}

static tc_status audit(tc_audit *a, const tc_terms *terms, const tc_problem *family,
                       const tc_options *options)
{
    TC_TRY(tc_audit_terms(a, terms, family, options));
    begin(a->out, "summary");
    tc_records_text(a->out, "family", tc_problem_label(family));
    add_number(a->out, ", n = ", "first", a->first);
    add_number(a->out, "..", "last", a->last);
    return end_with_tally(a->out, a->tally,
                          tc_problem_modulus(family) ? " right under the modulus" : " right",
                          false);
}

static tc_status verdict(tc_tally_of_terms tally, tc_error *error)
{
    if (tally.wrong)
        return tc_fail(error, TC_MISMATCH, "wrong terms: %" PRIu64, tally.wrong);
    if (tally.unchecked)
        return tc_fail(error, TC_UNCHECKED, "unchecked terms: %" PRIu64, tally.unchecked);
    return TC_OK;
}

tc_status tc_verify(const tc_terms *terms, const tc_problem *family, const tc_options *options,
                    tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    TC_TRY(tc_format_check(format, "a verification prints", "plain or json", error));
    if (tc_terms_are_many(terms))
        return tc_fail(error, TC_INVALID,
                       "the file holds many sequences, so it takes no family but an OEIS id");
    TC_SCOPED(tc_records_clear) tc_records out = {format, write, context, error};
    tc_audit a = {&out};
    TC_TRY(audit(&a, terms, family, options));
    return verdict(a.tally, error);
}

/* Audits one line of the stripped file, and adds its tally to a sum. */
static tc_status audit_entry(tc_records *out, tc_tally_of_terms *sum, const char *line,
                             const tc_options *options)
{
    tc_terms *terms;
    tc_problem *family = NULL;
    tc_audit a = {out, .hides_unchecked = true};
    tc_error cause;
    if (tc_terms_parse(&terms, line, &cause) != TC_OK)
        return tc_fail(out->error, TC_INVALID, "the entry %.7s: %s", line, cause.message);
    tc_status status = tc_problem_parse(&family, terms->id, out->error);
    if (status == TC_OK)
        status = audit(&a, terms, family, options);
    *sum = (tc_tally_of_terms){sum->right + a.tally.right, sum->wrong + a.tally.wrong,
                               sum->unchecked + a.tally.unchecked};
    tc_problem_free(family);
    tc_terms_free(terms);
    return status;
}

tc_status tc_verify_all(tc_terms *terms, const char *id, const tc_options *options,
                        tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    const tc_entry *only = id ? tc_entry_find(id) : NULL;
    TC_TRY(tc_format_check(format, "a verification prints", "plain or json", error));
    if (!tc_terms_are_many(terms))
        return tc_fail(error, TC_INVALID, "the file holds one sequence, which is for tc_verify()");
    if (id && !only)
        return tc_fail(error, TC_INVALID,
                       "the file holds many sequences, so \"%.60s\" must be a catalogued id", id);
    TC_SCOPED(tc_records_clear) tc_records out = {format, write, context, error};
    tc_tally_of_terms sum = {0};
    uint64_t audited = 0;
    for (size_t at = 0; at < terms->catalogued.length;
         at += strlen(terms->catalogued.text + at) + 1) {
        const char *line = terms->catalogued.text + at;
        if (only && strncmp(line, only->id, strlen(only->id)) != 0)
            continue;
        TC_TRY(audit_entry(&out, &sum, line, options));
        audited++;
    }
    if (!audited)
        return tc_fail(error, TC_INVALID, "the file has no entry %s",
                       only ? only->id : "that is catalogued");
    if (!only) {
        begin(&out, "total");
        tc_records_index(&out, "sequences", audited);
        say(&out, " sequences");
        TC_TRY(end_with_tally(&out, sum, " terms right", true));
    }
    return verdict(sum, error);
}
