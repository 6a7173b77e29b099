/* Prints what an audit of terms finds, as sentences or as JSON records. */
#include <inttypes.h>

#include "arith/decimal.h"
#include "base/error.h"
#include "problem/family.h"
#include "request/verify/audit.h"
#include "text/write/records.h"

typedef struct report {
    tc_records records;
    tc_write_fn write;
    void *context;
    tc_error *error;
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

static void add_json(tc_records *records, const tc_finding *f)
{
    static const char *const kinds[] = {"wrong", "unchecked", "gap", "repeat", "diagnosis"};
    tc_records_text(records, "kind", kinds[f->kind]);
    if (f->kind != TC_FOUND_DIAGNOSIS)
        add_index(records, f->kind == TC_FOUND_GAP ? "first" : "n", f->index);
    if (f->kind == TC_FOUND_GAP)
        add_index(records, "last", f->last);
    if (f->kind == TC_FOUND_REPEAT)
        tc_records_index(records, "line", f->term->line);
    if (f->kind == TC_FOUND_WRONG) {
        tc_records_integer(records, "expected", f->expected, 1);
        tc_records_integer(records, "found", f->term->value, 1);
    }
    if (f->cause)
        tc_records_text(records, "cause", f->cause);
}

static void add_sentence(tc_records *records, const tc_finding *f)
{
    tc_buffer *text = &records->buffer;
    switch (f->kind) {
    case TC_FOUND_WRONG:
        tc_buffer_format(text, "a(%" PRId64 ") is wrong: expected ", f->index);
        tc_buffer_add_integer(text, f->expected, 1);
        tc_buffer_add_text(text, ", found ");
        tc_buffer_add_integer(text, f->term->value, 1);
        if (f->cause)
            tc_buffer_format(text, " (%s)", f->cause);
        break;
    case TC_FOUND_UNCHECKED:
        tc_buffer_format(text, "a(%" PRId64 ") is unchecked: ", f->index);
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
        tc_buffer_format(text,
                         "repeat: a(%" PRId64 ") is on line %" PRIu64 " and again on line %" PRIu64,
                         f->index, f->term[-1].line, f->term->line);
        break;
    case TC_FOUND_DIAGNOSIS:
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
    (r->records.format == TC_FORMAT_JSON ? add_json : add_sentence)(&r->records, finding);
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

tc_status tc_verify(const tc_terms *terms, const tc_problem *family, const tc_options *options,
                    tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    if (format != TC_FORMAT_PLAIN && format != TC_FORMAT_JSON)
        return tc_fail(error, TC_INVALID, "a verification prints as plain or json, not %s",
                       tc_format_name(format));
    report r = {.records.format = format, .write = write, .context = context, .error = error};
    tc_audit_totals totals;
    tc_status status = tc_audit(&totals, terms, family, options, write_finding, &r, error);
    if (status == TC_OK)
        status = write_tally(&r, &totals, family);
    tc_buffer_clear(&r.records.buffer);
    TC_TRY(status);
    if (totals.wrong)
        return tc_fail(error, TC_MISMATCH, "wrong terms: %" PRIu64, totals.wrong);
    if (totals.unchecked)
        return tc_fail(error, TC_UNCHECKED, "unchecked terms: %" PRIu64, totals.unchecked);
    return TC_OK;
}
