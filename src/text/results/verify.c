/* Recounts a file's terms, and reports every one that is wrong or could not be checked. */
#include <inttypes.h>

#include "arith/decimal.h"
#include "base/error.h"
#include "problem/family.h"
#include "text/results/diagnose.h"
#include "text/results/records.h"

#define ROUNDED "rounded by a double, as a spreadsheet does"

typedef struct audit {
    const tc_terms *terms;
    int64_t base; /* added to each index */
    tc_recount recount;
    tc_records records;
    tc_write_fn write;
    void *context;
    tc_error *error;
    uint64_t right, wrong, unchecked;
    size_t first_wrong;
} audit;

static int64_t index_at(const audit *a, size_t position)
{
    return a->base + a->terms->items[position].index;
}

/* ---- The report ---- */

/* Starts a finding. True if it is a JSON record; otherwise the caller writes a sentence. */
static bool begin_record(audit *a, const char *kind)
{
    const bool json = a->records.format == TC_FORMAT_JSON;
    if (json)
        tc_records_text(&a->records, "kind", kind);
    return json;
}

static void add_index(audit *a, const char *name, int64_t index)
{
    if (index >= 0) {
        tc_records_index(&a->records, name, (uint64_t)index);
        return;
    }
    tc_records_cell(&a->records, name);
    tc_buffer_format(&a->records.buffer, "%" PRId64, index);
}

static tc_status end_record(audit *a)
{
    tc_records_end(&a->records);
    return tc_buffer_flush(&a->records.buffer, a->write, a->context, a->error);
}

static tc_status report_wrong(audit *a, size_t position, mpz_srcptr expected)
{
    const tc_term *term = &a->terms->items[position];
    const bool rounded = tc_is_rounded(term, expected);
    tc_buffer *text = &a->records.buffer;
    if (a->wrong++ == 0)
        a->first_wrong = position;
    if (begin_record(a, "wrong")) {
        add_index(a, "n", index_at(a, position));
        tc_records_integer(&a->records, "expected", expected, 1);
        tc_records_integer(&a->records, "found", term->value, 1);
        if (rounded)
            tc_records_text(&a->records, "cause", ROUNDED);
    } else {
        tc_buffer_format(text, "a(%" PRId64 ") is wrong: expected ", index_at(a, position));
        tc_buffer_add_integer(text, expected, 1);
        tc_buffer_add_text(text, ", found ");
        tc_buffer_add_integer(text, term->value, 1);
        tc_buffer_add_text(text, rounded ? " (" ROUNDED ")" : "");
    }
    return end_record(a);
}

static tc_status report_unchecked(audit *a, int64_t index, const char *excuse)
{
    a->unchecked++;
    if (begin_record(a, "unchecked"))
        add_index(a, "n", index);
    else
        tc_buffer_format(&a->records.buffer, "a(%" PRId64 ") is unchecked: ", index);
    tc_records_text(&a->records, "cause", excuse);
    return end_record(a);
}

static tc_status report_gap(audit *a, int64_t first, int64_t last)
{
    tc_buffer *text = &a->records.buffer;
    if (begin_record(a, "gap")) {
        add_index(a, "first", first);
        add_index(a, "last", last);
    } else if (first == last) {
        tc_buffer_format(text, "gap: a(%" PRId64 ") is missing", first);
    } else {
        tc_buffer_format(text, "gap: a(%" PRId64 ") to a(%" PRId64 ") are missing", first, last);
    }
    return end_record(a);
}

static tc_status report_repeat(audit *a, size_t position)
{
    const tc_term *term = &a->terms->items[position];
    if (begin_record(a, "repeat")) {
        add_index(a, "n", index_at(a, position));
        tc_records_index(&a->records, "line", term->line);
    } else {
        tc_buffer_format(&a->records.buffer,
                         "repeat: a(%" PRId64 ") is on line %" PRIu64 " and again on line %" PRIu64,
                         index_at(a, position), term[-1].line, term->line);
    }
    return end_record(a);
}

static tc_status report_cause(audit *a)
{
    tc_error cause;
    TC_TRY(tc_diagnose(&cause, a->terms, a->base, a->first_wrong, &a->recount, a->error));
    if (!cause.message[0])
        return TC_OK;
    begin_record(a, "diagnosis");
    tc_records_text(&a->records, "cause", cause.message);
    return end_record(a);
}

static tc_status report_totals(audit *a)
{
    const tc_problem *family = a->recount.family;
    const int64_t first = index_at(a, 0), last = index_at(a, a->terms->length - 1);
    const bool json = begin_record(a, "summary");
    tc_records_text(&a->records, "family", tc_problem_label(family));
    if (json) {
        add_index(a, "first", first);
        add_index(a, "last", last);
        tc_records_index(&a->records, "right", a->right);
        tc_records_index(&a->records, "wrong", a->wrong);
        tc_records_index(&a->records, "unchecked", a->unchecked);
    } else {
        tc_buffer_format(&a->records.buffer, ", n = %" PRId64 "..%" PRId64 ": %" PRIu64 " right%s",
                         first, last, a->right,
                         tc_problem_modulus(family) ? " under the modulus" : "");
        if (a->wrong)
            tc_buffer_format(&a->records.buffer, ", %" PRIu64 " wrong", a->wrong);
        if (a->unchecked)
            tc_buffer_format(&a->records.buffer, ", %" PRIu64 " unchecked", a->unchecked);
    }
    return end_record(a);
}

/* ---- The audit ---- */

static tc_status judge(audit *a, size_t position)
{
    const tc_term *term = &a->terms->items[position];
    const int64_t index = index_at(a, position);
    const int64_t before = position ? index_at(a, position - 1) : index - 1;
    if (before == index)
        TC_TRY(report_repeat(a, position));
    if (before < index - 1)
        TC_TRY(report_gap(a, before + 1, index - 1));
    const char *excuse = "it is written as ?";
    mpz_srcptr expected = term->known ? tc_recount_find(&a->recount, index, &excuse) : NULL;
    if (!expected)
        return report_unchecked(a, index, excuse);
    if (!tc_recount_agrees(&a->recount, term->value, expected))
        return report_wrong(a, position, expected);
    a->right++;
    return TC_OK;
}

/* Counts each run of consecutive known terms in one go, and then judges them. */
static tc_status judge_all(audit *a)
{
    const tc_terms *terms = a->terms;
    int64_t counted = INT64_MIN;
    for (size_t start = 0, end; start < terms->length; start = end) {
        const bool known = terms->items[start].known;
        for (end = start + 1; known && end < terms->length && terms->items[end].known &&
                              index_at(a, end) <= index_at(a, end - 1) + 1;)
            end++;
        if (known) {
            const int64_t first = index_at(a, start) + (index_at(a, start) == counted);
            counted = index_at(a, end - 1);
            TC_TRY(tc_recount_run(&a->recount, first, counted, a->error));
        }
        for (size_t position = start; position < end; position++)
            TC_TRY(judge(a, position));
    }
    if (a->wrong)
        TC_TRY(report_cause(a));
    return report_totals(a);
}

tc_status tc_verify(const tc_terms *terms, const tc_problem *family, const tc_options *options,
                    tc_format format, tc_write_fn write, void *context, tc_error *error)
{
    if (format != TC_FORMAT_PLAIN && format != TC_FORMAT_JSON)
        return tc_fail(error, TC_INVALID, "a verification prints as plain or json, not %s",
                       tc_format_name(format));
    audit a = {.terms = terms,
               .records.format = format,
               .write = write,
               .context = context,
               .error = error};
    tc_recount_init(&a.recount, family, options);
    a.base = terms->relative ? a.recount.first : 0;
    const tc_status status = judge_all(&a);
    tc_recount_clear(&a.recount);
    tc_buffer_clear(&a.records.buffer);
    TC_TRY(status);
    if (a.wrong)
        return tc_fail(error, TC_MISMATCH, "wrong terms: %" PRIu64, a.wrong);
    if (a.unchecked)
        return tc_fail(error, TC_UNCHECKED, "unchecked terms: %" PRIu64, a.unchecked);
    return TC_OK;
}
