/* The terms of a catalogued triangle whose rows are split counts. Only a count tells how long its
 * row is, so a term costs every row before it. */
#include "request/request.h"

enum { MAX_INDEX = 1000000, FIRST_STRETCH = 4 };

typedef struct walk {
    const tc_problem *id;
    tc_range range;
    uint64_t sent, wanted;    /* terms of the range */
    uint64_t index;           /* of the next term of the triangle */
    double time_limit, began; /* on the term in hand */
    tc_result row;
    tc_status stop; /* what the caller last answered */
    tc_result_fn receive;
    void *context;
    tc_error *error;
} walk;

static uint64_t next_wanted(const walk *w)
{
    return w->range.first + w->sent * w->range.step;
}

static bool wants_more(const walk *w)
{
    return w->sent < w->wanted && next_wanted(w) <= MAX_INDEX;
}

static tc_status send_term(walk *w, tc_result result)
{
    w->began = tc_clock();
    result.index = w->sent++;
    result.label = tc_problem_label(w->id);
    return tc_deliver(w->receive, w->context, &result, w->error);
}

static tc_result past_limit(const char *message)
{
    tc_result result = tc_blank_result();
    result.status = TC_LIMIT;
    result.message = message;
    return result;
}

static tc_status fail_the_rest(walk *w, tc_result failure)
{
    while (w->sent < w->wanted)
        TC_TRY(send_term(w, failure));
    return TC_OK;
}

static tc_status take_term(void *context, mpz_srcptr value)
{
    walk *w = context;
    if (!wants_more(w) || w->index++ != next_wanted(w))
        return TC_OK;
    TC_INTEGER(term);
    mpz_set(term, value);
    if (tc_problem_modulus(w->id))
        mpz_mod(term, term, tc_problem_modulus(w->id));
    tc_result result = w->row;
    result.values = term;
    result.length = 1;
    return send_term(w, result);
}

/* Rows are asked for in stretches, which a strip counts in one sweep, and cut off once enough. */
static tc_status take_row(void *context, const tc_result *row)
{
    walk *w = context;
    w->row = *row;
    w->stop =
        tc_was_counted(row->status) ? tc_row_terms(row, take_term, w) : fail_the_rest(w, *row);
    if (w->stop == TC_OK && w->time_limit > 0 && tc_clock() - w->began > w->time_limit) {
        tc_error cause;
        tc_set_message(&cause, "the rows before this term take longer than the limit of %s",
                       tc_show_seconds(w->time_limit).text);
        w->stop = fail_the_rest(w, past_limit(cause.message));
    }
    return w->stop == TC_OK && !wants_more(w) ? TC_CANCELLED : w->stop;
}

tc_status tc_split_entry_terms(const tc_problem *id, tc_range range, const tc_options *options,
                               tc_result_fn receive, void *context, tc_error *error)
{
    options = tc_options_or_default(options);
    if (options->explain || options->shard || options->checkpoint)
        return tc_fail(error, TC_INVALID,
                       "--explain, --shard and --checkpoint work on whole rows of %s; give its "
                       "family, %s",
                       id->entry->id, id->entry->definition);
    if (range.first < id->entry->offset)
        return tc_fail(error, TC_INVALID, "%s has not begun; its first index is %" PRIu64,
                       id->entry->id, id->entry->offset);
    tc_problem rows;
    tc_entry_rows(&rows, id);
    walk w = {.id = id,
              .range = range,
              .wanted = tc_range_length(range),
              .index = id->entry->offset,
              .time_limit = options->time_limit,
              .began = tc_clock(),
              .receive = receive,
              .context = context,
              .error = error};
    for (uint64_t first = rows.first_board; wants_more(&w); first = 2 * first + FIRST_STRETCH) {
        const tc_range stretch = {first, 2 * first + FIRST_STRETCH - 1, 1};
        const tc_status status = tc_sequence(&rows, stretch, options, take_row, &w, error);
        if (status != TC_OK && (w.stop != TC_OK || wants_more(&w)))
            return status;
    }
    return fail_the_rest(
        &w,
        past_limit(
            "a term of a triangle costs every row before it, so its index may be at most 10^6"));
}
