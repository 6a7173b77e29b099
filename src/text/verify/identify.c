/* Finds where some terms lie in a family, counting no further than a match could reach. */
#include "text/verify/verify.h"

#define MAX_STRIDE 6
/* Counts grow, give or take a parity: after this many larger terms, the first will not come. */
#define MAX_OVERSHOOT 2

/* The predicted time in which a family must reach the first term, as a multiple of the limit for
 * one term. There are hundreds of families, so only one that grows as the terms do gets the longer.
 */
#define BRIEF_SEARCH 0.03
#define LONG_SEARCH 2
#define DEAREST_SHARE 0.2
/* Many sweeps cannot be predicted. But engines tick by the work done, alike on any machine, so the
 * ticks serve as a clock. They are made to come about this often, and one
 * more comes with each result. */
#define TICK_SHIFT 5
#define SECONDS_A_TICK 2e-4
#define ALWAYS_TRIED 3 /* terms, before which its growth is not known */

/* A family's two largest terms so far, as logarithms. */
typedef struct ascent {
    double top, before;
} ascent;

typedef struct search {
    tc_recount recount;
    const tc_terms *terms;
    double seconds;        /* for one term */
    double ticked;         /* by the count in hand */
    double spent, dearest; /* on all the counts so far, and on the costliest */
} search;

static bool tick(void *context, double fraction)
{
    search *s = context;
    (void)fraction;
    return (s->ticked += SECONDS_A_TICK) < s->seconds;
}

/* Counts grow dearer, so none follows one that took a fair share of the limit. */
static tc_status true_term(search *s, int64_t index, const tc_term **term)
{
    *term = tc_recount_find(&s->recount, &(tc_term){index}, NULL);
    if (*term || s->dearest > s->seconds * DEAREST_SHARE)
        return TC_OK;
    s->ticked = s->recount.predicted = 0;
    const tc_status status = tc_recount_term(&s->recount, index, term);
    const double cost = fmax(s->ticked - SECONDS_A_TICK, s->recount.predicted);
    s->spent += cost;
    s->dearest = fmax(s->dearest, cost);
    return status == TC_CANCELLED ? TC_OK : status;
}

static double log_of(const tc_term *term)
{
    return mpz_sgn(term->value) > 0 ? tc_log2(term->value) : 0;
}

/* Whether the family is about to reach the terms at roughly their rate of growth, or will at just
 * that rate. The terms may be every second one. */
static bool is_promising(ascent family, const tc_terms *terms)
{
    const double first = log_of(terms->items), step = family.top - family.before;
    double next = 0;
    for (size_t i = 1; i < terms->length && next <= first; i++)
        next = log_of(terms->items + i);
    if (step <= 0 || family.top > first)
        return false;
    const double rate = (next - first) / step;
    const bool is_near = first - family.top < 2.2 * (next - first);
    return fabs(rate - 1) < 0.01 || fabs(rate - 2) < 0.02 || (is_near && rate > 0.7 && rate < 3);
}

/* Follows the terms from `found->start`, until one differs or is too costly to count. */
static tc_status follow(tc_match *found, search *s)
{
    const tc_terms *terms = s->terms;
    int64_t index = found->start;
    unsigned zeros = 0;
    for (found->matched = 0; found->matched < terms->length;
         index += found->stride ? found->stride : 1) {
        const tc_term *truth;
        TC_TRY(true_term(s, index, &truth));
        if (!truth)
            return TC_OK;
        zeros = mpz_sgn(truth->value) ? 0 : zeros + 1;
        if (!found->stride && zeros && zeros < MAX_STRIDE)
            continue;
        const tc_term *term = &terms->items[found->matched++];
        if (term->known && !tc_term_agrees(&s->recount, term, truth)) {
            found->matched = 0;
            return TC_OK;
        }
    }
    return TC_OK;
}

/* Tries each stride from a term that equals the first. */
static tc_status try_strides(tc_match *best, search *s, int64_t start)
{
    bool only_zeros = true;
    for (unsigned stride = 1; stride <= MAX_STRIDE + 1 && best->matched < s->terms->length;
         stride++) {
        tc_match found = {.start = start, .stride = stride % (MAX_STRIDE + 1)};
        const tc_term *skipped = NULL;
        /* A stride past 2 only steps over zeros: others match by chance, and cost much. */
        TC_TRY(found.stride > 2 && only_zeros ? true_term(s, start + stride - 1, &skipped) : TC_OK);
        if (found.stride > 2 && !(only_zeros = skipped && !mpz_sgn(skipped->value)))
            continue;
        TC_TRY(follow(&found, s));
        if (found.matched > best->matched)
            *best = found;
    }
    return TC_OK;
}

static tc_status find_start(tc_match *best, search *s)
{
    const tc_recount *recount = &s->recount;
    const tc_terms *terms = s->terms;
    const bool grows = !tc_problem_is_table(recount->family);
    ascent family = {0};
    unsigned larger = 0;
    for (int64_t start = recount->first; larger < MAX_OVERSHOOT && best->matched < terms->length;
         start++) {
        const bool is_early = start < recount->first + ALWAYS_TRIED;
        if (s->spent >
            s->seconds * (is_early || is_promising(family, terms) ? LONG_SEARCH : BRIEF_SEARCH))
            return TC_OK;
        const tc_term *truth;
        TC_TRY(true_term(s, start, &truth));
        if (!truth)
            return TC_OK;
        if (log_of(truth) > family.top)
            family = (ascent){log_of(truth), family.top};
        const int order = mpz_cmp(truth->value, terms->items[0].value);
        larger += grows && order > 0;
        if (order == 0)
            TC_TRY(try_strides(best, s, start));
    }
    return TC_OK;
}

tc_status tc_match_terms(tc_match *match, const tc_terms *terms, const tc_problem *family,
                         const tc_options *options, double seconds, tc_error *error)
{
    search s = {tc_recount_of(family, options, error), terms, seconds};
    tc_options_set_progress(&s.recount.options, tick, &s);
    s.recount.options.tick_shift = TICK_SHIFT;
    *match = (tc_match){0};
    const tc_status status = find_start(match, &s);
    tc_recount_clear(&s.recount);
    return status;
}
