/* Prints what an audit of terms finds, as sentences or as JSON records. */
#include <inttypes.h>
#include <stdio.h>

#include "arith/decimal.h"
#include "problem/family.h"
#include "request/row_terms.h"
#include "request/verify/verify.h"
#include "text/write/records.h"

typedef struct report {
    tc_records records;
    tc_write_fn write;
    void *context;
    tc_error *error;
    bool has_modulus;
} report;

static void add_index(tc_records *records, const char *name, int64_t index)
{
    if (index >= 0) {
        tc_records_index(records, name, (uint64_t)index);
        return;
    }
    tc_records_cell(records, name);
    tc_buffer_format(&records->buffer, "%" PRId64, index);
}

static void add_term_field(tc_records *records, const char *name, const tc_term *term)
{
    if (term->none)
        tc_records_text(records, name, "none");
    else
        tc_records_integer(records, name, term->value, 1);
}

static void add_term(tc_buffer *text, const tc_term *term)
{
    if (term->none)
        tc_buffer_add_text(text, "none");
    else
        tc_buffer_add_integer(text, term->value, 1);
}

/* From 1, the first digit in which a wrong term differs; or 0 if that shows at a glance. */
static size_t first_difference(const tc_finding *f)
{
    tc_buffer a = {0}, b = {0};
    size_t same = 0;
    add_term(&a, f->term);
    add_term(&b, f->expected);
    const bool is_long = !a.failed && !b.failed && a.length > 4 && b.length > 4 &&
                         (*a.text == '-') == (*b.text == '-');
    while (is_long && a.text[same] && a.text[same] == b.text[same])
        same++;
    tc_buffer_clear(&a);
    tc_buffer_clear(&b);
    return is_long ? same + (mpz_sgn(f->term->value) > 0) : 0;
}

static void add_json(tc_records *records, const tc_finding *f, size_t digit)
{
    static const char *const kinds[] = {"wrong",  "missing",   "unchecked", "gap",
                                        "repeat", "diagnosis", "reading"};
    tc_records_text(records, "kind", kinds[f->kind]);
    if (f->has_row)
        add_index(records, "m", f->term->row);
    if (f->kind != TC_FOUND_DIAGNOSIS && f->kind != TC_FOUND_READING)
        add_index(records, f->kind == TC_FOUND_GAP ? "first" : "n", f->index);
    for (size_t i = 0; i < f->statistics; i++)
        add_index(records, tc_statistic_name(i, f->statistics), f->term->k[i]);
    if (f->kind == TC_FOUND_GAP)
        add_index(records, "last", f->last);
    if (f->kind == TC_FOUND_REPEAT)
        tc_records_index(records, "line", f->term->line);
    if (f->kind == TC_FOUND_WRONG) {
        add_term_field(records, "expected", f->expected);
        add_term_field(records, "found", f->term);
    }
    if (f->kind == TC_FOUND_MISSING)
        add_term_field(records, "expected", f->term);
    if (digit)
        tc_records_index(records, "digit", digit);
    if (f->cause)
        tc_records_text(records, "cause", f->cause);
}

/* a(n); or T(m,n), T(n,k) or T(m,n,k). */
static void add_place(tc_buffer *text, const tc_finding *f)
{
    tc_buffer_add_text(text, f->has_row || f->statistics ? "T(" : "a(");
    if (f->has_row)
        tc_buffer_format(text, "%" PRId64 ",", f->term->row);
    tc_buffer_format(text, "%" PRId64, f->index);
    for (size_t i = 0; i < f->statistics; i++)
        tc_buffer_format(text, ",%" PRId64, f->term->k[i]);
    tc_buffer_add_text(text, ")");
}

static void add_sentence(tc_records *records, const tc_finding *f, size_t digit)
{
    tc_buffer *text = &records->buffer;
    switch (f->kind) {
    case TC_FOUND_WRONG:
        add_place(text, f);
        tc_buffer_add_text(text, " is wrong: expected ");
        add_term(text, f->expected);
        tc_buffer_add_text(text, ", found ");
        add_term(text, f->term);
        if (f->cause)
            tc_buffer_format(text, " (%s)", f->cause);
        if (digit)
            tc_buffer_format(text, "; they first differ at digit %zu", digit);
        break;
    case TC_FOUND_MISSING:
        add_place(text, f);
        tc_buffer_add_text(text, " is missing: expected ");
        add_term(text, f->term);
        break;
    case TC_FOUND_UNCHECKED:
        add_place(text, f);
        tc_buffer_add_text(text, " is unchecked: ");
        tc_records_text(records, "cause", f->cause);
        break;
    case TC_FOUND_GAP:
        if (f->index == f->last)
            tc_buffer_format(text, "gap: a(%" PRId64 ") is missing", f->index);
        else
            tc_buffer_format(text, "gap: a(%" PRId64 ") to a(%" PRId64 ") are missing", f->index,
                             f->last);
        break;
    case TC_FOUND_REPEAT:
        tc_buffer_add_text(text, "repeat: ");
        add_place(text, f);
        tc_buffer_format(text, " is on line %" PRIu64 " and again on line %" PRIu64,
                         f->earlier_line, f->term->line);
        break;
    case TC_FOUND_DIAGNOSIS:
    case TC_FOUND_READING:
        tc_records_text(records, "cause", f->cause);
        break;
    }
}

static tc_status end_record(report *r)
{
    tc_records_end(&r->records);
    return tc_buffer_flush(&r->records.buffer, r->write, r->context, r->error);
}

static tc_status write_finding(void *context, const tc_finding *finding)
{
    report *r = context;
    const size_t digit =
        finding->kind == TC_FOUND_WRONG && !r->has_modulus ? first_difference(finding) : 0;
    (r->records.format == TC_FORMAT_JSON ? add_json : add_sentence)(&r->records, finding, digit);
    return end_record(r);
}

static tc_status write_tally(report *r, const tc_audit_totals *totals, const tc_problem *family)
{
    tc_records *records = &r->records;
    if (records->format == TC_FORMAT_JSON) {
        tc_records_text(records, "kind", "summary");
        tc_records_text(records, "family", tc_problem_label(family));
        add_index(records, "first", totals->first);
        add_index(records, "last", totals->last);
        tc_records_index(records, "right", totals->right);
        tc_records_index(records, "wrong", totals->wrong);
        tc_records_index(records, "unchecked", totals->unchecked);
        return end_record(r);
    }
    tc_records_text(records, "family", tc_problem_label(family));
    tc_buffer_format(&records->buffer, ", n = %" PRId64 "..%" PRId64 ": %" PRIu64 " right%s",
                     totals->first, totals->last, totals->right,
                     tc_problem_modulus(family) ? " under the modulus" : "");
    if (totals->wrong)
        tc_buffer_format(&records->buffer, ", %" PRIu64 " wrong", totals->wrong);
    if (totals->unchecked)
        tc_buffer_format(&records->buffer, ", %" PRIu64 " unchecked", totals->unchecked);
    return end_record(r);
}

static tc_status check_format(tc_format format, tc_error *error)
{
    if (format == TC_FORMAT_PLAIN || format == TC_FORMAT_JSON)
        return TC_OK;
    return tc_fail(error, TC_INVALID, "a verification prints as plain or json, not %s",
                   tc_format_name(format));
}

static tc_status audit(report *r, tc_audit_totals *totals, const tc_terms *terms,
                       const tc_problem *family, const tc_options *options, tc_finding_fn take)
{
    r->has_modulus = tc_problem_modulus(family);
    TC_TRY(tc_audit((tc_judge){family, options, totals, take, r, r->error}, terms));
    return write_tally(r, totals, family);
}

static tc_status finish(report *r, tc_status status, const tc_audit_totals *totals)
{
    tc_buffer_clear(&r->records.buffer);
    TC_TRY(status);
    if (totals->wrong)
        return tc_fail(r->error, TC_MISMATCH, "wrong terms: %" PRIu64, totals->wrong);
    if (totals->unchecked)
        return tc_fail(r->error, TC_UNCHECKED, "unchecked terms: %" PRIu64, totals->unchecked);
    return TC_OK;
}

tc_status tc_verify(const tc_terms *terms, const tc_problem *family, const tc_options *options,
                    tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    TC_TRY(check_format(format, error));
    if (tc_terms_are_many(terms))
        return tc_fail(error, TC_INVALID,
                       "the file holds many sequences, so it takes no family but an OEIS id");
    report r = {.records.format = format, .write = write, .context = context, .error = error};
    tc_audit_totals totals = {0};
    return finish(&r, audit(&r, &totals, terms, family, options, write_finding), &totals);
}

/* ---- The stripped file ---- */

static tc_status write_fault(void *context, const tc_finding *finding)
{
    return finding->kind == TC_FOUND_UNCHECKED ? TC_OK : write_finding(context, finding);
}

static tc_status audit_entry(report *r, tc_audit_totals *sum, const char *line, const char *id,
                             const tc_options *options)
{
    tc_terms *terms;
    tc_problem *family = NULL;
    tc_audit_totals totals = {0};
    if (tc_terms_parse(&terms, line, r->error) != TC_OK)
        return tc_fail(r->error, TC_INVALID, "the entry %s: %s", id,
                       r->error ? r->error->message : "");
    tc_status status = tc_problem_parse(&family, id, r->error);
    if (status == TC_OK)
        status = audit(r, &totals, terms, family, options, write_fault);
    sum->right += totals.right;
    sum->wrong += totals.wrong;
    sum->unchecked += totals.unchecked;
    tc_problem_free(family);
    tc_terms_free(terms);
    return status;
}

static tc_status audit_entries(report *r, tc_audit_totals *sum, tc_terms *terms,
                               const tc_entry *only, const tc_options *options)
{
    uint64_t audited = 0;
    for (size_t position = 0;; position++) {
        char *line = position < 2 ? terms->entries[position] : NULL, id[8];
        if (!line && terms->rest)
            TC_TRY(tc_lines_next(terms->rest, &line, r->error));
        if (!line)
            break;
        snprintf(id, sizeof id, "%.7s", line);
        const tc_entry *entry = tc_entry_find(id);
        if (entry && (!only || entry == only)) {
            TC_TRY(audit_entry(r, sum, line, entry->id, options));
            audited++;
        }
    }
    if (!audited)
        return tc_fail(r->error, TC_INVALID, "the file has no entry %s",
                       only ? only->id : "that is catalogued");
    if (only)
        return TC_OK;
    if (r->records.format != TC_FORMAT_JSON) {
        tc_buffer_format(&r->records.buffer,
                         "%" PRIu64 " sequences: %" PRIu64 " terms right, %" PRIu64
                         " wrong, %" PRIu64 " unchecked",
                         audited, sum->right, sum->wrong, sum->unchecked);
        return end_record(r);
    }
    tc_records_text(&r->records, "kind", "total");
    tc_records_index(&r->records, "sequences", audited);
    tc_records_index(&r->records, "right", sum->right);
    tc_records_index(&r->records, "wrong", sum->wrong);
    tc_records_index(&r->records, "unchecked", sum->unchecked);
    return end_record(r);
}

tc_status tc_verify_all(tc_terms *terms, const char *id, const tc_options *options,
                        tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    TC_TRY(check_format(format, error));
    if (!tc_terms_are_many(terms))
        return tc_fail(error, TC_INVALID, "the file holds one sequence, which is for tc_verify()");
    if (id && !tc_entry_find(id))
        return tc_fail(error, TC_INVALID,
                       "the file holds many sequences, so \"%.60s\" must be a catalogued id", id);
    report r = {.records.format = format, .write = write, .context = context, .error = error};
    tc_audit_totals sum = {0};
    return finish(&r, audit_entries(&r, &sum, terms, id ? tc_entry_find(id) : NULL, options), &sum);
}
