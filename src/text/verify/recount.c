/* The true terms of a family, counted when they are first asked for and then kept. */

#include <math.h>
#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "problem/definition.h"
#include "request/row_terms.h"
#include "request/verify/verify.h"

/* Terms grow dearer, so once one has used up the time limit, the rest get this share of it. */
#define SHARE_AFTER_TIMEOUT 0.02

#define SECONDS_TO_PLAN 3e-5
#define MOST_EMPTY_ROWS 1000

tc_options tc_recount_options(const tc_options *options)
{
    tc_options own = *tc_options_or_default(options);
    own.explain = own.antidiagonals = false;
    own.shard = NULL;
    return own;
}

void tc_recount_init(tc_recount *recount, const tc_problem *family, const tc_options *options,
                     tc_error *error)
{
    const uint64_t first = tc_problem_first_index(family);
    *recount = (tc_recount){.family = family,
                            .error = error,
                            .options = tc_recount_options(options),
                            .first = first < (uint64_t)TC_MAX_INDEX ? (int64_t)first : TC_MAX_INDEX,
                            .next_row = family->entry ? family->entry->first_n : first};
}

void tc_recount_start_at(tc_recount *recount, int64_t first, tc_order order)
{
    const uint64_t start = (uint64_t)first;
    recount->first = first;
    recount->next_row = start;
    recount->reading =
        (tc_entry){.offset = start, .first_m = start, .first_n = start, .order = order};
}

bool tc_recount_times_out(tc_options *options, const tc_result *result, double *latest)
{
    const double now = tc_clock(), spent = now - *latest;
    *latest = now;
    if (tc_was_counted(result->status) || options->time_limit < 1 ||
        spent <= options->time_limit / 2)
        return false;
    options->time_limit *= SHARE_AFTER_TIMEOUT;
    return true;
}

/* Where the index is, or would go. */
static size_t position_of(const tc_recount *recount, int64_t index)
{
    size_t low = 0, high = recount->length;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (recount->terms[middle].term.index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* With neither a value nor an excuse, the term is "none". */
static tc_status keep(tc_recount *recount, int64_t index, mpz_srcptr value, const char *excuse)
{
    tc_true_term *terms =
        tc_grow(recount->terms, &recount->capacity, recount->length + 1, sizeof *terms);
    if (!terms)
        return tc_out_of_memory(recount->error);
    recount->terms = terms;
    char *copy = excuse ? tc_duplicate_text(excuse) : NULL;
    if (excuse && !copy)
        return tc_out_of_memory(recount->error);
    const size_t at = position_of(recount, index);
    memmove(terms + at + 1, terms + at, (recount->length++ - at) * sizeof *terms);
    terms[at] = (tc_true_term){{.index = index, .known = !excuse, .none = !value}, copy};
    mpz_init(terms[at].term.value);
    if (value)
        mpz_set(terms[at].term.value, value);
    return TC_OK;
}

/* Predictions leave out planning, which on a cover grows with the area, as the count's bits do. */
static void add_cost(tc_recount *recount, const tc_result *result)
{
    const bool has_cover =
        result->length && tc_was_counted(result->status) && strcmp(result->method, "formula") != 0;
    const double bits = has_cover ? (double)mpz_sizeinbase(result->values, 2) : 0;
    recount->spent += SECONDS_TO_PLAN * (1 + bits) + fmax(0, result->seconds);
    recount->dearest = fmax(recount->dearest, result->seconds);
}

static tc_status take_term(void *context, const tc_result *result)
{
    tc_recount *recount = context;
    add_cost(recount, result);
    TC_TRY(keep(recount, recount->next++, result->length ? result->values : NULL,
                tc_was_counted(result->status) ? NULL : result->message));
    recount->paused = tc_recount_times_out(&recount->options, result, &recount->latest);
    return recount->paused ? TC_CANCELLED : TC_OK;
}

static tc_status keep_next(void *context, mpz_srcptr term)
{
    tc_recount *recount = context;
    return keep(recount, recount->first + (int64_t)recount->length, term, NULL);
}

static tc_status take_row(void *context, const tc_result *result)
{
    tc_recount *recount = context;
    tc_k_row row;
    add_cost(recount, result);
    if ((recount->rows_ended = !tc_was_counted(result->status)))
        return TC_OK;
    if (!recount->k || !recount->k->first)
        return tc_row_terms(result, keep_next, recount);
    TC_TRY(tc_k_row_of(&row, recount->k, recount->next_row - 1, result, &recount->has_noted,
                       &recount->options, recount->error));
    for (int64_t i = 0; i < row.length; i++)
        TC_TRY(keep_next(recount, tc_count_at_k(result, row.first + i * row.step)));
    recount->rows_ended =
        recount->next_row > (uint64_t)recount->first + recount->length + MOST_EMPTY_ROWS;
    return TC_OK;
}

/* A term of a triangle costs every row before it, so the time limit is on them all. */
static tc_status count_rows(tc_recount *recount, const tc_problem *rows, int64_t last)
{
    const double began = tc_clock(), limit = recount->options.time_limit;
    while (!recount->rows_ended && recount->first + (int64_t)recount->length <= last) {
        const tc_range row = {recount->next_row, recount->next_row, 1};
        recount->next_row++;
        TC_TRY(tc_sequence(rows, row, &recount->options, take_row, recount, recount->error));
        recount->rows_ended |= limit > 0 && tc_clock() - began > limit;
    }
    return TC_OK;
}

/* A table is counted a term at a time. */
tc_status tc_recount_run(tc_recount *recount, int64_t first, int64_t last)
{
    tc_problem rows;
    if (tc_problem_is_split(recount->family) || tc_entry_rows(&rows, recount->family))
        return count_rows(recount, tc_problem_is_split(recount->family) ? recount->family : &rows,
                          last);
    for (recount->next = first > recount->first ? first : recount->first; recount->next <= last;) {
        const bool is_table = recount->reading.order != TC_ORDER_SEQUENCE;
        uint64_t m = 0, n = (uint64_t)recount->next;
        if (is_table)
            tc_entry_place(&recount->reading, n, &m, &n);
        recount->latest = tc_clock();
        recount->paused = false;
        const tc_status status =
            is_table ? tc_table(recount->family, (tc_range){m, m, 1}, (tc_range){n, n, 1},
                                &recount->options, take_term, recount, recount->error)
                     : tc_sequence(recount->family, (tc_range){n, (uint64_t)last, 1},
                                   &recount->options, take_term, recount, recount->error);
        TC_TRY(recount->paused ? TC_OK : status);
    }
    return TC_OK;
}

static bool is_kept(const tc_recount *recount, int64_t index)
{
    const size_t at = position_of(recount, index);
    return at < recount->length && recount->terms[at].term.index == index;
}

const tc_term *tc_recount_find(const tc_recount *recount, int64_t index, const char **excuse)
{
    const size_t at = position_of(recount, index);
    const char *cause = is_kept(recount, index)  ? recount->terms[at].excuse
                        : index < recount->first ? "the family has no board at this index"
                                                 : "the rows up to it are too costly to count";
    if (excuse)
        *excuse = cause;
    return cause ? NULL : &recount->terms[at].term;
}

tc_status tc_recount_term(tc_recount *recount, int64_t index, const tc_term **term)
{
    TC_TRY(is_kept(recount, index) ? TC_OK : tc_recount_run(recount, index, index));
    *term = tc_recount_find(recount, index, NULL);
    return TC_OK;
}

bool tc_term_agrees(const tc_term *found, const tc_term *expected, mpz_srcptr modulus)
{
    return found->none == expected->none &&
           (modulus ? mpz_congruent_p(found->value, expected->value, modulus)
                    : mpz_cmp(found->value, expected->value) == 0);
}

void tc_recount_clear(tc_recount *recount)
{
    for (size_t i = 0; i < recount->length; i++) {
        tc_free(recount->terms[i].excuse);
        mpz_clear(recount->terms[i].term.value);
    }
    tc_free(recount->terms);
}
