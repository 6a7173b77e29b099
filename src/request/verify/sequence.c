/* Recounts terms that have one index each, and names the gaps, the repeats and a common cause. */
#include <inttypes.h>

#include "problem/family.h"
#include "request/verify/verify.h"

static tc_status report(const tc_sequence_audit *a, tc_finding finding)
{
    return a->judge->take(a->judge->context, &finding);
}

static tc_status judge_one(tc_sequence_audit *a, size_t position)
{
    const tc_term *term = &a->terms->items[position];
    const int64_t index = tc_index_at(a, position);
    const int64_t before = position ? tc_index_at(a, position - 1) : index - 1;
    if (before == index)
        TC_TRY(report(
            a, (tc_finding){TC_FOUND_REPEAT, index, .term = term, .earlier_line = term[-1].line}));
    if (before < index - 1)
        TC_TRY(report(a, (tc_finding){TC_FOUND_GAP, before + 1, .last = index - 1}));
    /* A triangle is counted from its first row on, so what a gap hides is known. */
    for (int64_t lost = before + 1; lost < index && tc_problem_is_split(a->judge->family); lost++) {
        const tc_term *truth = tc_recount_find(&a->recount, lost, NULL);
        if (!truth)
            break;
        if (mpz_sgn(truth->value))
            TC_TRY(tc_judge_term(a->judge, (tc_finding){TC_FOUND_MISSING, lost, .term = truth}));
    }
    if (!a->judge->totals->wrong)
        a->first_wrong = position;
    tc_finding finding = {.index = index, .term = term};
    finding.expected = tc_recount_find(&a->recount, index, &finding.cause);
    return tc_judge_term(a->judge, finding);
}

/* Counts each run of consecutive known terms in one go, and then judges them. */
static tc_status judge_all(tc_sequence_audit *a)
{
    const tc_terms *terms = a->terms;
    int64_t counted = INT64_MIN;
    for (size_t start = 0, end; start < terms->length; start = end) {
        const bool known = terms->items[start].known;
        for (end = start + 1; known && end < terms->length && terms->items[end].known &&
                              tc_index_at(a, end) <= tc_index_at(a, end - 1) + 1;)
            end++;
        if (known) {
            const int64_t first = tc_index_at(a, start) + (tc_index_at(a, start) == counted);
            counted = tc_index_at(a, end - 1);
            TC_TRY(tc_recount_run(&a->recount, first, counted));
        }
        for (size_t position = start; position < end; position++)
            TC_TRY(judge_one(a, position));
    }
    if (!a->judge->totals->wrong)
        return TC_OK;
    tc_error cause;
    TC_TRY(tc_diagnose(&cause, a));
    return cause.message[0] ? report(a, (tc_finding){TC_FOUND_DIAGNOSIS, .cause = cause.message})
                            : TC_OK;
}

/* ---- Triangles that start late ---- */

static tc_status count_agreement(size_t *right, const tc_sequence_audit *a, tc_recount *rows)
{
    *right = 0;
    TC_TRY(tc_recount_run(rows, rows->first, a->judge->totals->last));
    for (size_t i = 0; i < a->terms->length; i++) {
        const tc_term *term = &a->terms->items[i];
        const tc_term *truth = tc_recount_find(rows, term->index, NULL);
        *right += !term->known ||
                  (truth && tc_term_agrees(term, truth, tc_problem_modulus(rows->family)));
    }
    return TC_OK;
}

/* `seq` numbers a triangle from its first row, so terms that start late may be whole rows from
 * there on, and no excerpt of the full triangle. They are taken so if that fits them better. */
static tc_status choose_first_row(tc_sequence_audit *a)
{
    size_t as_excerpt, as_rows;
    TC_TRY(count_agreement(&as_excerpt, a, &a->recount));
    if (as_excerpt == a->terms->length)
        return TC_OK;
    tc_recount rows;
    tc_recount_init(&rows, a->judge->family, a->judge->options, a->judge->error);
    rows.k = &a->terms->k;
    tc_recount_start_at(&rows, a->judge->totals->first, TC_ORDER_SEQUENCE);
    const tc_status status = count_agreement(&as_rows, a, &rows);
    if (status != TC_OK || as_rows <= as_excerpt || rows.length != a->terms->length) {
        tc_recount_clear(&rows);
        return status;
    }
    tc_recount_clear(&a->recount);
    a->recount = rows;
    tc_error reading;
    tc_set_message(&reading, "the terms are read as whole rows from n = %" PRId64 " on",
                   rows.first);
    return report(a, (tc_finding){TC_FOUND_READING, .cause = reading.message});
}

tc_status tc_judge_sequence(const tc_judge *judge, const tc_terms *terms)
{
    const tc_problem *family = judge->family;
    const bool is_id = tc_problem_entry(family);
    tc_sequence_audit a = {.judge = judge, .terms = terms};
    tc_recount_init(&a.recount, family, judge->options, judge->error);
    a.recount.k = &terms->k;
    a.base = terms->relative ? a.recount.first : 0;
    const int64_t first = judge->totals->first = tc_index_at(&a, 0);
    judge->totals->last = tc_index_at(&a, terms->length - 1);
    if (!is_id && tc_problem_is_table(family))
        tc_recount_start_at(&a.recount, first < 0 ? 0 : first,
                            terms->is_triangle ? TC_ORDER_TRIANGLE : TC_ORDER_RISING);
    tc_status status = TC_OK;
    if (!is_id && tc_problem_is_split(family) && first > a.recount.first)
        status = choose_first_row(&a);
    if (status == TC_OK)
        status = judge_all(&a);
    tc_recount_clear(&a.recount);
    return status;
}
