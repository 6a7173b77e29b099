/* The true terms of a family, counted when they are first asked for and then kept. */
#include "request/request.h"
#include "text/verify/verify.h"

/* Terms grow dearer, so once one has used up the time limit, the rest get this share of it. */
#define SHARE_AFTER_TIMEOUT 0.02

#define SECONDS_TO_PLAN 3e-5
#define MOST_EMPTY_ROWS 1000

/* A board of a split count is kept as a 0 with this first k, before its counts that are not 0. */
#define ANY_OTHER_K INT64_MIN

tc_recount tc_recount_of(const tc_problem *family, const tc_options *options, tc_error *error)
{
    const uint64_t first = tc_problem_first_index(family);
    tc_recount recount = {family, *tc_options_or_default(options), error,
                          first < (uint64_t)TC_MAX_INDEX ? (int64_t)first : TC_MAX_INDEX};
    /* These would keep a result from having its values. */
    recount.options.explain = recount.options.antidiagonals = false;
    recount.options.shard = NULL;
    return recount;
}

void tc_recount_clear(tc_recount *recount)
{
    for (size_t i = 0; i < recount->length; i++) {
        tc_free(recount->terms[i].excuse);
        mpz_clear(recount->terms[i].term.value);
    }
    tc_free(recount->terms);
}

int tc_compare_places(const tc_term *a, const tc_term *b)
{
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    for (size_t i = 0; i < TC_MAX_STATISTICS; i++)
        if (a->k[i] != b->k[i])
            return a->k[i] < b->k[i] ? -1 : 1;
    return 0;
}

/* Whether a place is kept, and where it is or would go. */
static bool is_kept(size_t *position, const tc_recount *recount, const tc_term *place)
{
    size_t low = 0;
    for (size_t high = recount->length; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (tc_compare_places(&recount->terms[middle].term, place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *position = low;
    return low < recount->length && !tc_compare_places(&recount->terms[low].term, place);
}

/* With no value, the term is 0 or, if the place says so, "none". */
static tc_status keep(tc_recount *recount, tc_term place, mpz_srcptr value, const char *excuse,
                      bool is_due)
{
    size_t at;
    is_kept(&at, recount, &place);
    if (!TC_RESERVE(recount->terms, recount->capacity, recount->length + 1))
        return tc_out_of_memory(recount->error);
    tc_true_term *term = recount->terms + at;
    memmove(term + 1, term, (recount->length++ - at) * sizeof *term);
    *term = (tc_true_term){place, excuse ? tc_duplicate_text(excuse) : NULL, is_due};
    mpz_init(term->term.value);
    if (value)
        mpz_set(term->term.value, value);
    return excuse && !term->excuse ? tc_out_of_memory(recount->error) : TC_OK;
}

/* Predictions leave out planning, which on a cover grows with the area, as the count's bits do. */
static void add_cost(tc_recount *recount, const tc_result *result)
{
    const bool has_cover =
        result->length && tc_was_counted(result->status) && strcmp(result->method, "formula") != 0;
    const double bits = has_cover ? (double)mpz_sizeinbase(result->values, 2) : 0;
    recount->predicted += SECONDS_TO_PLAN * (1 + bits) + fmax(0, result->seconds);
}

/* The k that --k gives the row of n, or without it every k. */
static tc_status find_row(tc_k_row *row, tc_recount *recount, uint64_t n, const tc_result *result)
{
    *row = (tc_k_row){0};
    if (!recount->k || !recount->k->first)
        return TC_OK;
    return tc_k_row_of(row, recount->k, n, result, &recount->has_noted, &recount->options,
                       recount->error);
}

static tc_status keep_split(tc_recount *recount, tc_term place, const tc_result *result)
{
    tc_k_row row;
    TC_TRY(find_row(&row, recount, (uint64_t)place.index, result));
    for (size_t i = 0; i < result->length; i++) {
        tc_result_statistics(result, i, place.k);
        if (mpz_sgn(result->values + i))
            TC_TRY(keep(recount, place, result->values + i, NULL,
                        !row.step || tc_k_row_has(&row, place.k[0])));
    }
    return TC_OK;
}

/* A result that used up the time limit pauses the run, whose rest is asked for under less. */
static tc_status take_result(void *context, const tc_result *result)
{
    tc_recount *recount = context;
    const bool counted = tc_was_counted(result->status),
               is_split = tc_problem_is_split(recount->family);
    const double spent = tc_clock() - recount->latest, limit = recount->options.time_limit;
    tc_term place = recount->next;
    add_cost(recount, result);
    TC_TRY(counted && is_split ? keep_split(recount, place, result) : TC_OK);
    place.k[0] = is_split ? ANY_OTHER_K : 0;
    place.none = !result->length;
    TC_TRY(keep(recount, place, counted && !is_split && result->length ? result->values : NULL,
                counted ? NULL : result->message, false));
    recount->next.index += recount->step;
    recount->latest += spent;
    recount->paused = !counted && limit >= 1 && spent > limit / 2;
    recount->options.time_limit *= recount->paused ? SHARE_AFTER_TIMEOUT : 1;
    return recount->paused ? TC_CANCELLED : TC_OK;
}

static tc_status keep_next(void *context, mpz_srcptr term)
{
    tc_recount *recount = context;
    const tc_term place = {recount->first + (int64_t)recount->length,
                           .split_n = recount->next.index};
    return keep(recount, place, term, NULL, tc_problem_is_split(recount->family) && mpz_sgn(term));
}

static tc_status take_row(void *context, const tc_result *result)
{
    tc_recount *recount = context;
    tc_k_row row;
    add_cost(recount, result);
    if ((recount->rows_ended = !tc_was_counted(result->status)))
        return TC_OK;
    TC_TRY(find_row(&row, recount, (uint64_t)recount->next.index, result));
    for (int64_t i = 0; i < row.length; i++)
        TC_TRY(keep_next(recount, tc_count_at_k(result, row.first + i * row.step)));
    recount->rows_ended = recount->rows > recount->length + MOST_EMPTY_ROWS;
    return row.step ? TC_OK : tc_row_terms(result, keep_next, recount);
}

/* A term of a triangle costs every row before it, so the time limit is on them all. */
static tc_status count_rows(tc_recount *recount, const tc_problem *rows, int64_t last)
{
    const tc_entry *entry = recount->family->entry;
    const double began = tc_clock(), limit = recount->options.time_limit;
    while (!recount->rows_ended && recount->first + (int64_t)recount->length <= last) {
        const uint64_t n = (entry ? entry->first_n : (uint64_t)recount->first) + recount->rows++;
        recount->next.index = (int64_t)n;
        TC_TRY(tc_sequence(rows, (tc_range){n, n, 1}, &recount->options, take_row, recount,
                           recount->error));
        recount->rows_ended |= limit > 0 && tc_clock() - began > limit;
    }
    return TC_OK;
}

/* A table that is read as a sequence is counted a term at a time. */
tc_status tc_recount_run(tc_recount *recount, int64_t row, int64_t first, int64_t last,
                         int64_t step)
{
    tc_problem rows = *recount->family;
    if (!recount->by_cells && (tc_problem_is_split(&rows) || tc_entry_rows(&rows, recount->family)))
        return count_rows(recount, &rows, last);
    recount->next = (tc_term){first, row};
    recount->step = step;
    while (recount->next.index <= last) {
        tc_range m = {(uint64_t)row, (uint64_t)row, 1};
        tc_range n = {(uint64_t)recount->next.index, (uint64_t)last, (uint64_t)step};
        if (recount->reading.order) {
            tc_entry_place(&recount->reading, n.first, &m.first, &n.first);
            m.last = m.first;
            n.last = n.first;
        }
        recount->latest = tc_clock();
        recount->paused = false;
        const tc_status status = recount->by_cells || recount->reading.order
                                     ? tc_table(recount->family, m, n, &recount->options,
                                                take_result, recount, recount->error)
                                     : tc_sequence(recount->family, n, &recount->options,
                                                   take_result, recount, recount->error);
        TC_TRY(recount->paused ? TC_OK : status);
    }
    return TC_OK;
}

const tc_term *tc_recount_find(const tc_recount *recount, const tc_term *place, const char **excuse)
{
    size_t at;
    const char *cause = "the rows up to it are too costly to count";
    if (is_kept(&at, recount, place) ||
        is_kept(&at, recount, &(tc_term){place->index, place->row, {ANY_OTHER_K}}))
        cause = recount->terms[at].excuse;
    else if (place->index < recount->first || place->row < 0)
        cause = recount->by_cells ? "the table has no board there"
                                  : "the family has no board at this index";
    if (excuse)
        *excuse = cause;
    return cause ? NULL : &recount->terms[at].term;
}

tc_status tc_recount_term(tc_recount *recount, int64_t index, const tc_term **term)
{
    if (index >= recount->first && !is_kept(&(size_t){0}, recount, &(tc_term){index}))
        TC_TRY(tc_recount_run(recount, 0, index, index, 1));
    *term = tc_recount_find(recount, &(tc_term){index}, NULL);
    return TC_OK;
}

bool tc_term_agrees(const tc_recount *recount, const tc_term *found, const tc_term *expected)
{
    mpz_srcptr modulus = tc_problem_modulus(recount->family);
    return found->none == expected->none &&
           (modulus ? mpz_congruent_p(found->value, expected->value, modulus)
                    : mpz_cmp(found->value, expected->value) == 0);
}
