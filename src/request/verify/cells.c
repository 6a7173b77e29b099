/* Recounts terms that each give their own place: n, and m or k or both. A file of a split count
 * may leave out zeros, so each other count of its boards, and of the boards between them, must be
 * there. */
#include <stdlib.h>
#include <string.h>

#include "arith/modular.h"
#include "base/machine.h"
#include "base/memory.h"
#include "request/verify/verify.h"

/* A longer gap between two boards is named, and not counted. */
enum { MOST_LOST_BOARDS = 64 };

/* A term, with those parts of its place that the family has; the others are 0. */
typedef struct cell {
    int64_t m, n, k[TC_MAX_STATISTICS];
    const tc_term *term;
} cell;

typedef struct audit {
    const tc_judge *judge;
    tc_options options;
    bool has_rows;
    size_t statistics;
    const cell *first, *next, *end;
    const tc_k_range *k;
    cell board;    /* of the next result */
    int64_t step;  /* from one n to the next */
    double latest; /* when the last result came */
    bool paused, has_noted;
} audit;

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_boards(const cell *a, const cell *b)
{
    return a->m != b->m ? compare(a->m, b->m) : compare(a->n, b->n);
}

static int compare_places(const cell *a, const cell *b)
{
    int order = compare_boards(a, b);
    for (size_t i = 0; !order && i < TC_MAX_STATISTICS; i++)
        order = compare(a->k[i], b->k[i]);
    return order;
}

static int compare_cells(const void *left, const void *right)
{
    const cell *a = left, *b = right;
    const int order = compare_places(a, b);
    return order ? order : (a->term > b->term) - (a->term < b->term);
}

static tc_status judge_next(audit *a, const tc_term *expected, const char *excuse)
{
    const cell *own = a->next++;
    tc_finding finding = {.kind = TC_FOUND_REPEAT,
                          .index = own->n,
                          .term = own->term,
                          .has_row = a->has_rows,
                          .statistics = own->term->failed ? 0 : a->statistics};
    if (own > a->first && compare_places(own - 1, own) == 0) {
        finding.earlier_line = own[-1].term->line;
        TC_TRY(a->judge->take(a->judge->context, &finding));
    }
    finding.expected = expected;
    finding.cause = excuse;
    return tc_judge_term(a->judge, finding);
}

/* Judges the cells before `place`, and with `at` those there too; with no place, the board's. */
static tc_status judge_up_to(audit *a, const cell *place, bool at, const tc_term *expected,
                             const char *excuse)
{
    while (a->next < a->end &&
           (place ? compare_places(a->next, place) < at : compare_boards(a->next, &a->board) == 0))
        TC_TRY(judge_next(a, expected, excuse));
    return TC_OK;
}

/* The values run in the order of the cells. `truth` is 0 at first and at the end. */
static tc_status judge_values(audit *a, const tc_result *result, tc_term *truth)
{
    tc_k_row row = {0};
    cell place = a->board;
    if (a->k->first)
        TC_TRY(tc_k_row_of(&row, a->k, (uint64_t)place.n, result, &a->has_noted, &a->options,
                           a->judge->error));
    for (size_t position = 0; position < result->length; position++) {
        tc_result_statistics(result, position, place.k);
        TC_TRY(judge_up_to(a, &place, false, truth, NULL));
        const bool is_due = !a->k->first || tc_k_row_has(&row, place.k[0]);
        mpz_set(truth->value, result->values + position);
        memcpy(truth->k, place.k, sizeof place.k);
        if (is_due && mpz_sgn(truth->value) &&
            (a->next == a->end || compare_places(a->next, &place)))
            TC_TRY(tc_judge_term(a->judge, (tc_finding){TC_FOUND_MISSING, place.n, .term = truth,
                                                        .has_row = a->has_rows,
                                                        .statistics = a->statistics}));
        TC_TRY(judge_up_to(a, &place, true, truth, NULL));
        mpz_set_ui(truth->value, 0);
    }
    return TC_OK;
}

static tc_status judge_board(void *context, const tc_result *result)
{
    audit *a = context;
    const bool counted = tc_was_counted(result->status);
    tc_term truth = {.row = a->board.m, .known = true, .none = !result->length};
    mpz_init(truth.value);
    tc_status status = counted ? judge_values(a, result, &truth) : TC_OK;
    if (status == TC_OK)
        status = judge_up_to(a, NULL, true, counted ? &truth : NULL, result->message);
    mpz_clear(truth.value);
    TC_TRY(status);
    a->board.n += a->next < a->end ? a->step : 0;
    a->paused = tc_recount_times_out(&a->options, result, &a->latest);
    return a->paused ? TC_CANCELLED : TC_OK;
}

/* Whether any cell of the board that starts here has a value. */
static bool is_claimed(const audit *a, const cell *board)
{
    for (const cell *own = board; own < a->end && compare_boards(own, board) == 0; own++)
        if (own->term->known)
            return true;
    return false;
}

/* Counts the next boards of one row together. */
static tc_status judge_run(audit *a)
{
    const cell *last = a->next;
    a->board = (cell){last->m, last->n};
    if (!is_claimed(a, last) || last->m < 0 || last->n < 0)
        return judge_up_to(a, NULL, true, NULL, "the table has no board there");
    while (last + 1 < a->end && last[1].m == last->m &&
           (last[1].n == last->n ||
            (is_claimed(a, last + 1) &&
             (last[1].n - last->n) / a->step <= (a->statistics ? MOST_LOST_BOARDS : 1))))
        last++;
    a->latest = tc_clock();
    a->paused = false;
    const tc_range row = {(uint64_t)last->m, (uint64_t)last->m, 1},
                   columns = {(uint64_t)a->board.n, (uint64_t)last->n, (uint64_t)a->step};
    const tc_status status =
        tc_table(a->judge->family, row, columns, &a->options, judge_board, a, a->judge->error);
    if (status != TC_OK || !a->statistics || a->next == a->end || a->next->m != last->m ||
        a->next->n - last->n == a->step)
        return a->paused ? TC_OK : status;
    return a->judge->take(a->judge->context,
                          &(tc_finding){TC_FOUND_GAP, last->n + 1, a->next->n - 1});
}

tc_status tc_judge_cells(const tc_judge *judge, const tc_terms *terms, bool has_rows,
                         size_t statistics)
{
    cell *cells = tc_alloc_zero(terms->length, sizeof *cells);
    if (!cells)
        return tc_out_of_memory(judge->error);
    tc_audit_totals *totals = judge->totals;
    uint64_t step = 0; /* the boards of a range with a step leave no gaps */
    totals->first = totals->last = terms->items->index;
    for (size_t i = 0; i < terms->length; i++) {
        const tc_term *term = &terms->items[i];
        cells[i] = (cell){.m = has_rows ? term->row : 0, .n = term->index, .term = term};
        memcpy(cells[i].k, term->k, statistics * sizeof *term->k);
        totals->first = term->index < totals->first ? term->index : totals->first;
        totals->last = term->index > totals->last ? term->index : totals->last;
        step = tc_gcd(step, term->index < cells->n ? (uint64_t)cells->n - (uint64_t)term->index
                                                   : (uint64_t)term->index - (uint64_t)cells->n);
    }
    qsort(cells, terms->length, sizeof *cells, compare_cells);
    audit a = {judge, tc_recount_options(judge->options), has_rows, statistics, .k = &terms->k};
    a.first = a.next = cells;
    a.end = cells + terms->length;
    a.step = step && step <= INT64_MAX ? (int64_t)step : 1;
    tc_status status = TC_OK;
    while (status == TC_OK && a.next < a.end)
        status = judge_run(&a);
    tc_free(cells);
    return status;
}
