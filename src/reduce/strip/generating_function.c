/* The recurrence and generating function of a family, in the form that OEIS uses. */
#include "options/table.h"
#include "problem/problem.h"
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

/* The numerator starts with as many zeros as the offset. */
enum { MAX_OFFSET = 1 << 20 };

typedef struct series {
    const tc_problem *family;
    tc_strip_counter counter;
    uint64_t offset;  /* the n of term 0 */
    uint64_t regular; /* the first term that the strip's phases give */
    tc_polynomials terms, signature, residuals;

    /* A statistic may be negative, so term i is held times y^(lift + slope * i). */
    int64_t lift, slope;
} series;

static bool have_one_recurrence(const tc_phase *a, const tc_phase *b)
{
    bool same =
        a->signature.count == b->signature.count && a->signature.width == b->signature.width;
    for (size_t i = 0; same && i < a->signature.all.length; i++)
        same = mpz_cmp(a->signature.all.values + i, b->signature.all.values + i) == 0;
    return same;
}

/* If each phase has the denominator Q(x), then Q(x^period) serves it among the others. So the
 * product of the different ones serves the whole series. */
static tc_status bound_order(uint64_t *bound, tc_strip_counter *counter, const tc_work *work)
{
    const uint64_t period = counter->strip.period;
    *bound = 0;
    for (uint64_t i = 0; i < period; i++) {
        const tc_work part = tc_work_turn(work, i, period);
        TC_TRY(tc_strip_find_recurrence(counter, &counter->phases[i], &part));
        uint64_t like = 0;
        while (!have_one_recurrence(&counter->phases[like], &counter->phases[i]))
            like++;
        *bound += like == i ? period * counter->phases[i].signature.count : 0;
    }
    return TC_OK;
}

/* Finds the width, the lift and the slope that the first terms of a split series need. */
static tc_status measure_rows(size_t *width, series *all, size_t count, const tc_run *run)
{
    int64_t before = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        TC_SCOPED(tc_task_clear) tc_task task = {0};
        TC_TRY(tc_strip_board(&task, &all->counter.strip, all->offset + i, run));
        const tc_statistic_range range = tc_task_range(&task, 0);
        if (i == 0)
            all->lift = -range.least;
        else if (before - range.least > all->slope)
            all->slope = before - range.least;
        before = range.least;
        most =
            range.least + (int64_t)range.count > most ? range.least + (int64_t)range.count : most;
    }
    *width = (size_t)(most + all->lift + all->slope * (int64_t)count + 1);
    return TC_OK;
}

static tc_status count_term(series *all, size_t i, tc_work *work)
{
    const uint64_t n = all->offset + i;
    const tc_entry *entry = all->family->entry;
    const tc_run run = tc_work_run(work);
    mpz_ptr values = tc_coefficient(&all->terms, i, 0);
    TC_TRY(tc_run_tick(&run, 0));
    if (entry && tc_entry_convention(entry, n)) {
        tc_convention_value(values, tc_entry_convention(entry, n), NULL);
        return TC_OK;
    }
    const bool is_split = all->counter.strip.tally == TC_TALLY_SPLIT;
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    if (is_split || i < all->regular)
        TC_TRY(tc_strip_board(&task, &all->counter.strip, n, &run));
    if (is_split)
        values += tc_task_range(&task, 0).least + all->lift + all->slope * (int64_t)i;
    if (i < all->regular)
        return tc_evaluate(values, &task, NULL, work);
    TC_INTEGER(index);
    mpz_set_ui(index, n);
    return tc_strip_count(values, &all->counter, index, &task, work);
}

/* Terms `first` to `first` + `count` - 1, which stay the list's. */
static tc_polynomials part_of(const tc_polynomials *list, size_t first, size_t count)
{
    return (tc_polynomials){
        {count * list->width, count ? tc_coefficient(list, first, 0) : NULL}, count, list->width};
}

/* Sets the terms, the signature, and the residuals as far as any can be other than 0. */
static tc_status solve(uint64_t *bound, series *all, const tc_work *work)
{
    const tc_work phases = tc_work_part(work, 0, 0.8);
    tc_work rest = tc_work_part(work, 0.8, 1), counting = tc_work_part(work, 0.8, 0.8);
    const tc_run run = tc_work_run(&rest);
    tc_strip_counter *counter = &all->counter;
    TC_TRY(bound_order(bound, counter, &phases));
    const bool is_split = counter->strip.tally == TC_TALLY_SPLIT;
    const bool is_solved = counter->strip.period == 1 && !is_split;
    const size_t count = all->regular + (is_solved ? *bound : 2 * *bound + 2);
    size_t width = 1;
    if (is_split)
        TC_TRY(measure_rows(&width, all, count, &run));
    TC_TRY(tc_polynomials_init(&all->terms, count, width, work->error));
    for (size_t i = 0; i < count; i++)
        TC_TRY(count_term(all, i, &counting));
    if (is_solved) {
        *bound = counter->phases->sum.order;
        all->signature = counter->phases->signature;
        counter->phases->signature = (tc_polynomials){0};
    } else {
        const tc_polynomials proving = part_of(&all->terms, all->regular, count - all->regular);
        TC_TRY(tc_recurrence_fit(&all->signature, &proving, *bound, NULL, &run));
    }
    const tc_polynomials first = part_of(&all->terms, 0, all->regular + all->signature.count);
    return tc_recurrence_residuals(&all->residuals, &all->signature, &first, &run);
}

/* One list of the result. Its polynomial i is that of `from`, over y^(lift + slope * i). */
typedef struct listing {
    tc_integers *to;
    tc_polynomials from;
    size_t zeros; /* polynomials that come first */
    int64_t lift;
} listing;

/* The power of y that coefficient i of a list stands for. */
static int64_t power_of(const listing *list, size_t i, const series *all)
{
    return (int64_t)(i % list->from.width) - list->lift -
           all->slope * (int64_t)(i / list->from.width);
}

static tc_status publish(tc_recurrence *result, const series *all, tc_error *error)
{
    /* A last coefficient of 0 only delays the start. */
    const size_t order = tc_trimmed_count(&all->signature),
                 degree = tc_trimmed_count(&all->residuals);
    const size_t initial = degree > order ? degree : order;
    const listing lists[] = {
        {&result->signature, part_of(&all->signature, 0, order), 0, all->slope},
        {&result->denominator, part_of(&all->signature, 0, order), 1, all->slope},
        {&result->numerator, part_of(&all->residuals, 0, degree), degree ? all->offset : 1,
         all->lift},
        {&result->initial, part_of(&all->terms, 0, initial), 0, all->lift}};
    const listing *end = lists + sizeof lists / sizeof *lists;
    int64_t least = 0, most = 0;
    for (const listing *list = lists; list < end; list++)
        for (size_t i = 0; i < list->from.all.length; i++) {
            const int64_t power = mpz_sgn(list->from.all.values + i) ? power_of(list, i, all) : 0;
            least = power < least ? power : least;
            most = power > most ? power : most;
        }
    result->from = all->offset + initial;
    result->least = least;
    const size_t width = result->width = (size_t)(most - least + 1);
    for (const listing *list = lists; list < end; list++) {
        TC_TRY(tc_integers_init(list->to, (list->zeros + list->from.count) * width, error));
        for (size_t i = 0; i < list->from.all.length; i++) {
            mpz_ptr row = list->to->values + (list->zeros + i / list->from.width) * width;
            if (mpz_sgn(list->from.all.values + i))
                mpz_mul_si(row + (power_of(list, i, all) - least), list->from.all.values + i,
                           list->to == &result->denominator ? -1 : 1);
        }
    }
    mpz_set_ui(result->denominator.values - least, 1);
    return TC_OK;
}

static tc_status check_family(const tc_problem *family, uint64_t offset, tc_error *error)
{
    const char *label = tc_problem_label(family);
    TC_TRY(tc_keys_check(family->keys, "recurrence", error));
    if (!tc_problem_is_family(family))
        return tc_fail(error, TC_INVALID, "%.100s does not depend on n; a strip is like 4xn",
                       label);
    if (tc_tally_is_extreme(family->rules.tally))
        return tc_fail(error, TC_UNSUPPORTED, "%s is an extreme, for which no recurrence is proved",
                       label);
    if (family->rules.statistics > 1)
        return tc_fail(error, TC_INVALID, "a generating function takes one --by, which y marks");
    if (family->entry && family->entry->is_root)
        return tc_fail(error, TC_INVALID, "%s is a root of counts, and has no recurrence", label);
    if (offset < tc_problem_first_index(family))
        return tc_fail(error, TC_INVALID,
                       "%.100s has no term at n = %" PRIu64 "; its first is at %" PRIu64, label,
                       offset, tc_problem_first_index(family));
    if (offset > MAX_OFFSET)
        return tc_fail(error, TC_LIMIT, "the first term is at n = %" PRIu64 ", and the limit is %d",
                       offset, MAX_OFFSET);
    return TC_OK;
}

static tc_status check_cost(const tc_cost *forecast, uint64_t order, const char *label,
                            const tc_work *work)
{
    if (order > TC_MAX_ORDER)
        return tc_fail(work->error, TC_LIMIT,
                       "the recurrence's order may reach %" PRIu64 ", and the limit is %d", order,
                       TC_MAX_ORDER);
    if (forecast->bytes > (double)work->machine.memory)
        return tc_fail(
            work->error, TC_LIMIT, "the terms that prove a recurrence need %s and the limit is %s",
            tc_show_bytes(forecast->bytes).text, tc_show_bytes((double)work->machine.memory).text);
    /* The order is only bounded, so only a clear case is refused untried. */
    if (!forecast->rough && work->time_limit > 0 && forecast->seconds > 20 * work->time_limit)
        return tc_fail(
            work->error, TC_LIMIT, "the recurrence of %.100s would take %s and the limit is %s",
            label, tc_show_seconds(forecast->seconds).text, tc_show_seconds(work->time_limit).text);
    return TC_OK;
}

static tc_status find(tc_recurrence *result, series *all, tc_work *work)
{
    const tc_problem *family = all->family;
    const tc_strip *strip = &all->counter.strip;
    const tc_run run = tc_work_run(work);
    TC_TRY(check_family(family, all->offset, work->error));
    tc_cost cost;
    tc_status status = tc_strip_of_family(&all->counter.strip, family, (tc_task_choice){0}, &run);
    if (status == TC_OK)
        status = tc_strip_prepare_recurrences(&cost, &all->counter, work);
    if (status == TC_UNSUPPORTED)
        return tc_fail(work->error, strip->growth ? TC_UNSUPPORTED : TC_INVALID,
                       "no recurrence is proved for %.100s: %s", tc_problem_label(family),
                       work->error->message);
    TC_TRY(status);
    *result = (tc_recurrence){.offset = all->offset, .seconds = cost.seconds, .bytes = cost.bytes};
    uint64_t largest = 0;
    for (const tc_phase *phase = all->counter.phases; phase < all->counter.phases + strip->period;
         phase++) {
        result->bound += strip->period * phase->sum.order;
        largest = phase->sum.order > largest ? phase->sum.order : largest;
    }
    if (work->options->explain)
        return TC_OK;
    TC_TRY(check_cost(&cost, largest, tc_problem_label(family), work));
    while (all->offset + all->regular < strip->from ||
           (family->entry && tc_entry_convention(family->entry, all->offset + all->regular)))
        all->regular++;
    TC_TRY(solve(&result->bound, all, work));
    return publish(result, all, work->error);
}

tc_status tc_recurrence_find_from(tc_recurrence **recurrence, const tc_problem *family,
                                  uint64_t offset, const tc_options *options, tc_error *error)
{
    tc_recurrence *result = *recurrence = tc_alloc_zero(1, sizeof *result);
    if (!result)
        return tc_out_of_memory(error);
    tc_error scratch;
    atomic_bool cancelled;
    tc_work work = tc_work_start(options, tc_reductions, &cancelled, error ? error : &scratch);
    tc_work_begin(&work);
    series all = {.family = family, .offset = offset};
    tc_status status = find(result, &all, &work);
    if (status == TC_CANCELLED && tc_work_verdict(&work, status, &family->rules) == TC_LIMIT)
        status = tc_fail(error, TC_LIMIT, "the recurrence of %s takes longer than the limit of %s",
                         tc_problem_label(family), tc_show_seconds(work.time_limit).text);
    tc_strip_counter_clear(&all.counter);
    tc_polynomials_clear(&all.terms);
    tc_polynomials_clear(&all.signature);
    tc_polynomials_clear(&all.residuals);
    if (status != TC_OK) {
        tc_recurrence_free(result);
        *recurrence = NULL;
    }
    return status;
}

tc_status tc_recurrence_find(tc_recurrence **recurrence, const tc_problem *family,
                             const tc_options *options, tc_error *error)
{
    return tc_recurrence_find_from(recurrence, family, tc_problem_first_index(family), options,
                                   error);
}

void tc_recurrence_free(tc_recurrence *recurrence)
{
    if (!recurrence)
        return;
    tc_integers_clear(&recurrence->signature);
    tc_integers_clear(&recurrence->initial);
    tc_integers_clear(&recurrence->numerator);
    tc_integers_clear(&recurrence->denominator);
    tc_free(recurrence);
}
