/* The transfer method on arrays that decision diagrams index. See doc/algorithms/indexed.md. */
#include <math.h>

#include "arith/crt.h"
#include "base/memory.h"
#include "cover/outlook.h"
#include "engine/indexed/cost.h"
#include "engine/indexed/division.h"
#include "engine/indexed/pick.h"
#include "engine/indexed/spread.h"

typedef struct prepared {
    tc_budget budget;
    tc_cover cover;
    tc_index index;
    tc_strategy strategy;
} prepared;

static tc_status accept(const tc_task *task, const tc_series *series, tc_error *error)
{
    if (task->tiles.unlisted && !tc_task_is_local(task))
        return tc_fail(error, TC_UNSUPPORTED, "its tiles are too many to list one by one");
    if (series && (tc_ends_meet(&task->board, series->axis) || task->invariant))
        return tc_fail(error, TC_UNSUPPORTED, "it follows only strips with free ends");
    return TC_OK;
}

static tc_outlook outlook_of(const tc_query *query)
{
    return tc_look_ahead(query->task,
                         query->series ? query->series->axis : tc_sweep_axis(query->task));
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    TC_TRY(accept(query->task, query->series, error));
    if (query->series && query->alternate)
        return tc_fail(error, TC_UNSUPPORTED, "it has only one way to sweep a series");
    tc_outlook view = outlook_of(query);
    view.states /= tc_machine_processes(machine);
    const double planes = query->modulus ? (double)mpz_size(query->modulus)
                                         : 1 + floor(view.bits / (query->series ? 110 : 220));
    /* With a counter, no two slices have the same plan. */
    const bool counts = tc_task_features(query->task) & (TC_COPIES | TC_SPLIT);
    const double planning =
        (counts ? 8 : 1) * view.cells * (2 + view.shapes) * (1e-6 + 0.1e-6 * view.across);
    *cost =
        (tc_cost){.seconds = 1e-4 + planning +
                             view.cells * view.states * view.degree * (0.7e-9 + 0.5e-9 * planes),
                  .bytes = 32 * view.states * planes + view.cells * (300 + 120 * view.shapes),
                  .bits = view.bits,
                  .rough = true,
                  .saves = true,
                  .vectorised = machine->simd != TC_SIMD_NONE};
    cost->seconds *= view.irregular ? 100 : 1;
    cost->bytes *= view.irregular ? 100 : 1;
    return TC_OK;
}

/* Planning may take a fair part of the time that finding the states one by one would. */
static uint64_t planning_work(const tc_query *query)
{
    const tc_outlook view = outlook_of(query);
    return (uint64_t)fmax(1e8, fmin(view.cells * view.states * view.degree, 1.5e9));
}

static tc_status plan_course(prepared *work, const tc_query *query, tc_course course,
                             uint64_t most_work)
{
    const tc_lowering how = {course, query->series ? query->series->axis : 0,
                             .any_length = query->series != NULL};
    TC_TRY(tc_cover_lower(&work->cover, query->task, how, &work->budget));
    return tc_index_plan(&work->index, &work->cover, most_work, &work->budget);
}

static void clear(prepared *work)
{
    tc_index_clear(&work->index);
    tc_cover_clear(&work->cover, &work->budget);
}

static double count_states(const tc_index *index)
{
    double states = 0;
    for (size_t i = 0; i <= index->step_count; i++)
        states += (double)tc_index_size(index, i);
    return states;
}

/* Where planning is cheap beside the sweep, a second order is worth planning too. */
static tc_status try_diagonal(prepared *work, const tc_query *query)
{
    const double states = count_states(&work->index),
                 spent = (double)work->index.store.work + 1e3 * (double)work->cover.stops;
    if (states < 40 * spent || query->task->board.lattice == TC_LATTICE_NONE)
        return TC_OK;
    prepared other = {.budget = {.run = work->budget.run, .used = work->budget.used}};
    const uint64_t most_work = (uint64_t)(4 * spent);
    const tc_status status = plan_course(&other, query, TC_COURSE_DIAGONAL, most_work);
    const bool better = status == TC_OK && count_states(&other.index) < 0.8 * states &&
                        other.index.peak / 2 <= work->index.peak;
    clear(&other);
    if (!better)
        return status == TC_CANCELLED ? status : TC_OK;
    clear(work);
    return plan_course(work, query, TC_COURSE_DIAGONAL, most_work);
}

static tc_status prepare(prepared *work, const tc_query *query, bool exactly)
{
    const tc_course course = query->series      ? TC_COURSE_ALONG
                             : query->alternate ? TC_COURSE_ALTERNATE
                                                : TC_COURSE_BEST;
    TC_TRY(plan_course(work, query, course, planning_work(query)));
    if (course == TC_COURSE_BEST)
        TC_TRY(try_diagonal(work, query));
    TC_TRY(tc_index_divide(&work->index, tc_machine_processes(&work->budget.run->machine)));
    return tc_strategy_choose(&work->strategy, &work->index, query, exactly);
}

static tc_status survey(tc_cost *cost, const tc_query *query, const tc_run *run)
{
    prepared work = {.budget.run = run};
    const tc_status status = prepare(&work, query, true);
    if (status == TC_OK)
        *cost = work.strategy.cost;
    clear(&work);
    return status;
}

static tc_status check_limits(const prepared *work, const tc_query *query)
{
    const tc_run *run = work->budget.run;
    const tc_cost *cost = &work->strategy.cost;
    const double allowed =
        tc_run_seconds_left(run) * (query->series ? (double)query->series->terms : 1);
    if (cost->bytes > (double)run->machine.memory)
        return tc_fail(
            run->error, TC_LIMIT, "%s by transfer needs %s%s and the limit is %s",
            tc_task_name(query->task).text, work->index.peak == TC_COUNTLESS ? "over " : "",
            tc_show_bytes(cost->bytes).text, tc_show_bytes((double)run->machine.memory).text);
    /* The time is good to a factor of two, so only a clear case is refused untried. */
    if (cost->seconds > 2 * allowed)
        return tc_fail(run->error, TC_LIMIT, "%s by transfer would take %s%s and the limit is %s",
                       tc_task_name(query->task).text, tc_show_seconds(cost->seconds).text,
                       cost->seconds < run->time_limit ? " more," : "",
                       tc_show_seconds(run->time_limit).text);
    return TC_OK;
}

/* `primes` has room for them and, after them, for their residues. An extreme's other values are
 * the same under every prime. */
static tc_status sweep_primes(mpz_ptr values, prepared *work, uint64_t *primes, size_t counts,
                              mpz_t prime)
{
    const size_t total = work->strategy.primes;
    uint64_t *residues = primes + total, next = (uint64_t)1 << work->strategy.prime_bits;
    for (size_t i = 0; i < total; i++) {
        while (!tc_is_prime(--next))
            ;
        mpz_set_ui(prime, primes[i] = next);
        tc_meter_enter(&work->budget.meter, i, total);
        TC_TRY(
            tc_spread_run(values, &work->index, &(tc_errand){prime, .to_keep = true}, NULL, NULL));
        for (size_t k = 0; k < counts; k++) {
            residues[i * counts + k] = mpz_get_ui(values + k);
            mpz_set_ui(values + k, 0);
        }
    }
    for (size_t i = 0; i < total; i++) {
        mpz_set_ui(prime, primes[i]);
        tc_sweep_discard(&work->index, prime);
    }
    const tc_run *run = work->budget.run;
    return tc_crt_signed(values, counts, primes, residues, total, &run->machine, run->error);
}

static tc_status count_by_primes(mpz_ptr values, prepared *work)
{
    const size_t counts = tc_tally_is_extreme(work->cover.tally) ? 1 : work->cover.width;
    uint64_t *primes =
        tc_budget_alloc(&work->budget, work->strategy.primes, (1 + counts) * sizeof *primes);
    mpz_t prime;
    mpz_init(prime);
    const tc_status status = primes ? sweep_primes(values, work, primes, counts, prime) : TC_LIMIT;
    mpz_clear(prime);
    tc_budget_free(&work->budget, primes);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    prepared work = {.budget.run = run};
    tc_status status = prepare(&work, query, false);
    if (status == TC_OK)
        status = check_limits(&work, query);
    if (status == TC_OK && work.index.peak)
        status = work.strategy.primes
                     ? count_by_primes(values, &work)
                     : tc_spread_run(values, &work.index,
                                     &(tc_errand){query->modulus, .meet = work.strategy.meet}, NULL,
                                     NULL);
    clear(&work);
    return status;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    prepared work = {.budget.run = run};
    tc_status status = prepare(&work, query, false);
    if (status == TC_OK)
        status = check_limits(&work, query);
    tc_integers values = {0};
    if (status == TC_OK)
        status = tc_integers_init(&values, work.cover.width, run->error);
    if (status == TC_OK)
        status = tc_spread_run(values.values, &work.index,
                               &(tc_errand){query->modulus, *query->series}, receive, context);
    tc_integers_clear(&values);
    clear(&work);
    return status;
}

/* Away from its ends, a strip makes the same moves in every period. So if the states reached, and
 * the live ones, are the same after `from` slices as q periods later, those q periods are one
 * linear map on the live states for ever. By the Cayley-Hamilton theorem, the terms then obey a
 * recurrence whose order is their number times the slices between. A total has two numbers for
 * each state. */
static bool find_repeat(tc_order_bound *bound, const tc_index *index, uint64_t margin,
                        uint64_t period)
{
    for (uint64_t later = margin + period; later + margin <= index->cover->slices; later++)
        for (uint64_t gap = period; gap + margin <= later; gap += period) {
            const tc_indexed_step *a = &index->steps[index->step_of_end[later - gap]],
                                  *b = &index->steps[index->step_of_end[later]];
            if (a->reached != b->reached || a->live != b->live)
                continue;
            const double order = (double)gap * (double)tc_diagram_size(&index->store, a->live) *
                                 (1 + (index->cover->tally == TC_TALLY_TOTAL));
            *bound = (tc_order_bound){(uint64_t)fmin(fmax(order, 1), 0x1p62), later - gap};
            return true;
        }
    return false;
}

static tc_status order_bound(tc_order_bound *bound, const tc_task *task, unsigned axis,
                             const tc_run *run)
{
    enum { LONGEST_MODEL = 4096, PLANNING_WORK = 500000000 };
    TC_TRY(accept(task, &(tc_series){axis}, run->error));
    const uint64_t period = tc_task_period(task, axis);
    const uint64_t margin = tc_task_is_local(task) ? 2 : 2 * tc_tiles_reach(&task->tiles, axis) + 1;
    tc_status status = TC_OK;
    bool found = false;
    for (uint64_t length = 4 * (margin + period);
         period && length <= LONGEST_MODEL && status == TC_OK && !found; length *= 2) {
        prepared work = {.budget.run = run};
        tc_task model;
        status = tc_task_stretch(&model, task, axis, length, run->error);
        if (status == TC_OK)
            status = tc_cover_lower(
                &work.cover, &model,
                (tc_lowering){TC_COURSE_ALONG, axis, .area = (uint64_t)1 << 61, .any_length = true},
                &work.budget);
        if (status == TC_OK)
            status = tc_index_plan(&work.index, &work.cover, PLANNING_WORK, &work.budget);
        found = status == TC_OK && find_repeat(bound, &work.index, margin, period);
        clear(&work);
        tc_board_clear(&model.board);
    }
    return found || status != TC_OK
               ? status
               : tc_fail(run->error, TC_UNSUPPORTED, "its states do not repeat along the strip");
}

const tc_engine tc_transfer_indexed_engine = {.method = "transfer",
                                              .name = "transfer-indexed",
                                              .kin = "indexed",
                                              .supports = TC_COVERED | TC_WEIGHTS | TC_TALLIES |
                                                          TC_ALTERNATE_SWEEP | TC_DRAWN_SERIES,
                                              .draws = TC_COVERED | TC_WEIGHTS,
                                              .estimate = estimate,
                                              .survey = survey,
                                              .count = count,
                                              .series = series,
                                              .order_bound = order_bound,
                                              .unrank = tc_indexed_unrank,
                                              .find = tc_indexed_find};
