/* Pairs the places that a file gives its terms with those that a family has, or refuses to; and
 * then goes through the file's terms and the true ones together, in the order of their places.
 * A file of a split count may leave out zeros, so each other count of its boards, and of the boards
 * between them, must be there. */
#include "text/verify/verify.h"

/* A longer gap between two boards of a split count is named, and not counted. */
enum { MOST_LOST_BOARDS = 64 };

/* ---- Places ---- */

/* Terms that each give their n, and their m or k or both. */
static tc_status check_cells(const tc_audit *a, const tc_terms *terms, tc_error *error)
{
    if (a->has_rows && !terms->has_rows)
        return tc_fail(error, TC_INVALID, "%.100s depends on m, and the file has no column m",
                       tc_problem_label(a->recount.family));
    if (a->statistics && terms->statistics != a->statistics)
        return tc_fail(error, TC_INVALID,
                       "each --by needs a column k, and the file has %zu of those, not %zu",
                       terms->statistics, a->statistics);
    for (size_t i = !a->has_rows; i <= a->statistics; i++)
        if (*terms->faults[i].message)
            return tc_fail(error, TC_INVALID, "%s", terms->faults[i].message);
    return TC_OK;
}

/* A split table in plain text has no heading, and so was read as a list. Makes a term of each line.
 * One that reads error has no k. */
static tc_status join_lines(tc_audit *a, const tc_terms *list, tc_error *error)
{
    const size_t width = a->statistics + 3;
    a->length = 0;
    for (const tc_term *word = list->items, *end = word + list->length; word < end; word += width) {
        const size_t left = (size_t)(end - word);
        bool whole = list->relative && left >= width && word[width - 1].line == word->line &&
                     (left == width || word[width].line != word->line);
        tc_term *term = &a->terms[a->length++];
        *term = word[whole ? width - 1 : 0];
        for (size_t i = 0; whole && i < (term->failed ? 2 : width - 1); i++) {
            int64_t *places[] = {&term->row,  &term->index, term->k,
                                 term->k + 1, term->k + 2,  term->k + 3};
            whole =
                word[i].known && !word[i].none && mpz_cmpabs_ui(word[i].value, TC_MAX_INDEX) <= 0;
            *places[i] = mpz_get_si(word[i].value);
        }
        if (!whole)
            return tc_fail(error, TC_INVALID,
                           "line %" PRIu64 ": a table split with --by has no b-file and takes no "
                           "--from; each line needs m, n, a k for each --by, and the count",
                           word->line);
    }
    return TC_OK;
}

static int compare_terms(const void *left, const void *right)
{
    const tc_term *a = left, *b = right;
    const int order = tc_compare_places(a, b);
    return order ? order : TC_COMPARE(a->line, b->line);
}

/* `defined` is the family in its own m and n, with no id. */
static tc_status place_terms(tc_audit *a, const tc_terms *terms, const tc_problem *defined,
                             tc_error *error)
{
    const bool is_table = tc_problem_is_table(defined), is_split = tc_problem_is_split(defined);
    const bool is_id = a->recount.family->entry;
    const bool has_columns = (is_table && terms->has_rows) || (is_split && terms->statistics);
    if (terms->is_triangle && (!is_table || (is_id && !terms->has_rows)))
        return tc_fail(
            error, TC_INVALID,
            "--triangle is for a family in m and n, such as mxn; an id has its own order");
    if (terms->k.first && (is_table || !is_split || is_id || defined->rules.statistics != 1))
        return tc_fail(error, TC_INVALID, "--k needs a family in n with one --by");
    if (has_columns || (is_table && is_split)) {
        a->recount.family = defined;
        a->recount.by_cells = true;
        a->recount.first = 0;
        a->has_rows = is_table;
        a->statistics = is_split ? defined->rules.statistics : 0;
        TC_TRY(has_columns ? check_cells(a, terms, error) : join_lines(a, terms, error));
    } else if (is_table && terms->may_be_array && !terms->is_triangle) {
        return tc_fail(error, TC_INVALID,
                       "the lines could be the rows of a table, or a list by antidiagonals; head "
                       "a table with a line such as m\\n 1 2 3 and start each row with its m, or "
                       "put a list on one line");
    }
    a->first = INT64_MAX;
    a->last = INT64_MIN;
    for (tc_term *term = a->terms; term < a->terms + a->length; term++) {
        if (a->has_rows && terms->is_triangle && term->index > term->row)
            return tc_fail(error, TC_INVALID,
                           "--triangle keeps n <= m, and line %" PRIu64 " has m = %" PRId64
                           ", n = %" PRId64,
                           term->line, term->row, term->index);
        term->index += terms->relative ? a->recount.first : 0;
        term->row = a->has_rows ? term->row : 0;
        for (size_t i = a->statistics; i < TC_MAX_STATISTICS; i++)
            term->k[i] = 0;
        a->first = term->index < a->first ? term->index : a->first;
        a->last = term->index > a->last ? term->index : a->last;
    }
    qsort(a->terms, a->length, sizeof *a->terms, compare_terms);
    if (is_table && !is_id && !a->recount.by_cells) {
        const uint64_t start = (uint64_t)(a->recount.first = a->first < 0 ? 0 : a->first);
        a->recount.reading =
            (tc_entry){.offset = start,
                       .first_m = start,
                       .first_n = start,
                       .order = terms->is_triangle ? TC_ORDER_TRIANGLE : TC_ORDER_RISING};
    }
    return TC_OK;
}

/* ---- Triangles that start late ---- */

static tc_status count_agreement(size_t *right, const tc_audit *a, tc_recount *rows)
{
    TC_TRY(tc_recount_run(rows, 0, rows->first, a->last, 1));
    for (const tc_term *term = a->terms; term < a->terms + a->length; term++) {
        const tc_term *truth = tc_recount_find(rows, term, NULL);
        *right += !term->known || (truth && tc_term_agrees(rows, term, truth));
    }
    return TC_OK;
}

/* `seq` numbers a triangle from its first row, so terms that start late may be whole rows from
 * there on, and no excerpt of the full triangle. They are taken so if that fits them better. */
static tc_status choose_first_row(tc_audit *a)
{
    TC_SCOPED(tc_recount_clear) tc_recount rows = a->recount;
    size_t as_excerpt = 0, as_rows = 0;
    rows.first = a->first;
    TC_TRY(count_agreement(&as_excerpt, a, &a->recount));
    TC_TRY(as_excerpt == a->length ? TC_OK : count_agreement(&as_rows, a, &rows));
    if (as_rows <= as_excerpt || rows.length != a->length)
        return TC_OK;
    const tc_recount excerpt = a->recount;
    a->recount = rows;
    rows = excerpt;
    tc_error remark;
    tc_set_message(&remark, "the terms are read as whole rows from n = %" PRId64 " on", a->first);
    return tc_report_remark(a, "reading", remark.message);
}

/* ---- Verdicts ---- */

/* Goes on through the true terms up to a place, or with none to their end, and reports each that
 * the file lacks. One that is read as a sequence need have nothing before its first term. */
static tc_status find_missing(tc_audit *a, size_t *next, const tc_term *place)
{
    for (; *next < a->recount.length; ++*next) {
        const tc_true_term *truth = &a->recount.terms[*next];
        const int order = place ? tc_compare_places(&truth->term, place) : -1;
        if (order > 0)
            break;
        if (order < 0 && truth->is_due && truth->term.index >= a->first)
            TC_TRY(tc_report_missing(a, &truth->term));
    }
    return TC_OK;
}

static tc_status judge(tc_audit *a, const tc_term *term)
{
    const char *excuse;
    const tc_term *truth = tc_recount_find(&a->recount, term, &excuse);
    a->first_wrong = a->tally.wrong ? a->first_wrong : (size_t)(term - a->terms);
    if (term > a->terms && !tc_compare_places(term - 1, term))
        TC_TRY(tc_report_repeat(a, term, term[-1].line));
    if (!term->known)
        return tc_report_unchecked(a, term,
                                   term->failed ? "it is written as error" : "it is written as ?");
    if (!truth)
        return tc_report_unchecked(a, term, excuse);
    if (!tc_term_agrees(&a->recount, term, truth))
        return tc_report_wrong(a, term, truth);
    a->tally.right++;
    return TC_OK;
}

/* The term after those of one board. That is `claimed` if it exists, and any of them has a value.
 */
static const tc_term *skip_board(const tc_audit *a, const tc_term *first, bool *claimed)
{
    const tc_term *term = first;
    for (*claimed = false;
         term < a->terms + a->length && term->row == first->row && term->index == first->index;
         term++)
        *claimed |= term->known && term->row >= 0 && term->index >= a->recount.first;
    return term;
}

/* From one index to the next. Cells at equal steps, which a range with a step gives, leave no gaps.
 */
static uint64_t find_step(const tc_audit *a)
{
    uint64_t step = 0;
    for (size_t i = 0; i < a->length && a->recount.by_cells; i++)
        step = tc_gcd(step, (uint64_t)a->terms[i].index - (uint64_t)a->first);
    return step && step <= INT64_MAX - (uint64_t)a->last ? step : 1;
}

/* Whether a term is in the row of the one before it, and at most so far on. */
static bool follows_within(const tc_audit *a, const tc_term *term, uint64_t step, uint64_t steps)
{
    return term < a->terms + a->length && term->row == term[-1].row &&
           ((uint64_t)term->index - (uint64_t)term[-1].index) / step <= steps;
}

/* Counts each run of neighbouring boards in one go, and then judges its terms. */
static tc_status judge_all(tc_audit *a)
{
    const bool by_cells = a->recount.by_cells;
    const uint64_t step = find_step(a), reach = a->statistics ? MOST_LOST_BOARDS : 1;
    size_t next_truth = 0;
    for (const tc_term *term = a->terms; term < a->terms + a->length;) {
        bool claimed;
        const tc_term *past = skip_board(a, term, &claimed);
        for (bool goes_on = claimed; goes_on && follows_within(a, past, step, reach);) {
            const tc_term *further = skip_board(a, past, &goes_on);
            past = goes_on ? further : past;
        }
        const int64_t last = past[-1].index;
        if (claimed)
            TC_TRY(tc_recount_run(&a->recount, term->row, term->index, last, (int64_t)step));
        for (; term < past; term++) {
            TC_TRY(find_missing(a, &next_truth, term));
            TC_TRY(judge(a, term));
        }
        TC_TRY(by_cells ? find_missing(a, &next_truth, NULL) : TC_OK);
        /* A table that is not split may have any of its cells. */
        const bool names_gaps = !by_cells || (a->statistics && claimed);
        if (names_gaps && follows_within(a, past, step, UINT64_MAX) &&
            !follows_within(a, past, step, 1))
            TC_TRY(tc_report_gap(a, last + 1, past->index - 1));
    }
    return a->tally.wrong && !by_cells ? tc_diagnose(a) : TC_OK;
}

static void release(tc_audit **audit)
{
    tc_recount_clear(&(*audit)->recount);
    tc_free((*audit)->terms);
}

tc_status tc_audit_terms(tc_audit *audit, const tc_terms *terms, const tc_problem *family,
                         const tc_options *options)
{
    TC_SCOPED(release) tc_audit *a = audit;
    tc_error *error = a->out->error;
    tc_problem defined;
    tc_problem_without_entry(&defined, family);
    a->recount = tc_recount_of(family, options, error);
    a->recount.k = &terms->k;
    a->length = terms->length;
    if (!(a->terms = tc_duplicate(terms->items, terms->length, sizeof *a->terms)))
        return tc_out_of_memory(error);
    TC_TRY(place_terms(a, terms, &defined, error));
    if (!a->recount.by_cells && tc_problem_is_split(family) && a->first > a->recount.first)
        TC_TRY(choose_first_row(a));
    return judge_all(a);
}
