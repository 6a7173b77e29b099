/* Pairs the places that a file gives its terms with those that a family has, or refuses to; and
 * gives the verdict on one term. */

#include <inttypes.h>

#include "base/memory.h"
#include "problem/definition.h"
#include "problem/family.h"
#include "request/verify/verify.h"

tc_status tc_judge_term(const tc_judge *judge, tc_finding finding)
{
    const tc_term *term = finding.term;
    if (!term->known)
        finding.cause = term->failed ? "it is written as error" : "it is written as ?";
    if (finding.kind == TC_FOUND_MISSING) {
        judge->totals->wrong++;
    } else if (!term->known || !finding.expected) {
        judge->totals->unchecked++;
        finding.kind = TC_FOUND_UNCHECKED;
    } else if (tc_term_agrees(term, finding.expected, tc_problem_modulus(judge->family))) {
        judge->totals->right++;
        return TC_OK;
    } else {
        judge->totals->wrong++;
        finding.kind = TC_FOUND_WRONG;
        finding.cause = tc_is_rounded(term, finding.expected->value)
                            ? "rounded by a double, as a spreadsheet does"
                            : NULL;
    }
    return judge->take(judge->context, &finding);
}

/* `judge` has a family in its own m and n, and no id. */
static tc_status audit_cells(const tc_judge *judge, const tc_terms *terms)
{
    const tc_problem *family = judge->family;
    const bool is_table = tc_problem_is_table(family);
    const size_t statistics = tc_problem_is_split(family) ? family->rules.statistics : 0;
    if (is_table && !terms->has_rows)
        return tc_fail(judge->error, TC_INVALID,
                       "%.100s depends on m, and the file has no column m",
                       tc_problem_label(family));
    if (is_table && terms->row_fault.message[0])
        return tc_fail(judge->error, TC_INVALID, "%s", terms->row_fault.message);
    if (statistics && terms->statistics != statistics)
        return tc_fail(judge->error, TC_INVALID,
                       "each --by needs a column k, and the file has %zu of those, not %zu",
                       terms->statistics, statistics);
    for (size_t i = 0; i < statistics; i++)
        if (terms->statistic_faults[i].message[0])
            return tc_fail(judge->error, TC_INVALID, "%s", terms->statistic_faults[i].message);
    for (const tc_term *term = terms->items; term < terms->items + terms->length; term++)
        if (terms->is_triangle && term->index > term->row)
            return tc_fail(judge->error, TC_INVALID,
                           "--triangle keeps n <= m, and line %" PRIu64 " has m = %" PRId64
                           ", n = %" PRId64,
                           term->line, term->row, term->index);
    return tc_judge_cells(judge, terms, is_table, statistics);
}

/* ---- A split table in plain text, whose lines have no heading and so were read as a list ---- */

/* The cell borrows the value of the line's last word. One that reads error has no k. */
static bool take_line(tc_term *cell, const tc_term *words, size_t length, size_t statistics)
{
    bool whole = length == statistics + 3;
    *cell = words[length - 1];
    for (size_t i = 0; whole && i < (cell->failed ? 2 : length - 1); i++) {
        int64_t *place = i == 0 ? &cell->row : i == 1 ? &cell->index : &cell->k[i - 2];
        whole =
            words[i].known && !words[i].none && mpz_cmpabs_ui(words[i].value, TC_MAX_INDEX) <= 0;
        *place = mpz_get_si(words[i].value);
    }
    return whole;
}

static tc_status audit_lines(const tc_judge *judge, const tc_terms *list)
{
    const size_t statistics = judge->family->rules.statistics;
    tc_terms table = {.items = tc_alloc(list->length / (statistics + 3) + 1, sizeof(tc_term)),
                      .has_rows = true,
                      .statistics = statistics,
                      .is_triangle = list->is_triangle};
    if (!table.items)
        return tc_out_of_memory(judge->error);
    const tc_term *line = list->items, *end = line + list->length;
    for (size_t length; line < end; line += length) {
        for (length = 1; line + length < end && line[length].line == line->line;)
            length++;
        if (!list->relative || !take_line(&table.items[table.length++], line, length, statistics))
            break;
    }
    const tc_status status =
        line == end ? audit_cells(judge, &table)
                    : tc_fail(judge->error, TC_INVALID,
                              "line %" PRIu64 ": a table split with --by has no b-file and takes "
                              "no --from; each line needs m, n, a k for each --by, and the count",
                              line->line);
    tc_free(table.items);
    return status;
}

tc_status tc_audit(tc_judge judge, const tc_terms *terms)
{
    const tc_problem *family = judge.family;
    tc_error *error = judge.error;
    tc_problem defined;
    tc_problem_without_entry(&defined, family);
    judge.family = &defined;
    const bool is_table = tc_problem_is_table(&defined), is_split = tc_problem_is_split(&defined);
    if (terms->is_triangle && (!is_table || (family->entry && !terms->has_rows)))
        return tc_fail(
            error, TC_INVALID,
            "--triangle is for a family in m and n, such as mxn; an id has its own order");
    if (terms->k.first && (is_table || !is_split || family->entry || defined.rules.statistics != 1))
        return tc_fail(error, TC_INVALID, "--k needs a family in n with one --by");
    if ((is_table && terms->has_rows) || (is_split && terms->statistics))
        return audit_cells(&judge, terms);
    if (is_table && is_split)
        return audit_lines(&judge, terms);
    if (is_table && terms->may_be_array && !terms->is_triangle)
        return tc_fail(error, TC_INVALID,
                       "the lines could be the rows of a table, or a list by antidiagonals; head "
                       "a table with a line such as m\\n 1 2 3 and start each row with its m, or "
                       "put a list on one line");
    judge.family = family;
    return tc_judge_sequence(&judge, terms);
}
