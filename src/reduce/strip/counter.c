/* The counts of a strip, phase by phase: by steps of the matrix, or by the recurrence that the
 * first steps prove. */
#include <math.h>
#include <string.h>

#include "arith/modular.h"
#include "arith/primes.h"
#include "base/memory.h"
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

/* One product and sum of GMP's integers, and each limb of that; and one of a block of digits. */
#define ARC_SECONDS 1e-8
#define LIMB_SECONDS 4e-10
#define BLOCK_SECONDS 1.5e-9

/* An engine's guess must be this many times quicker than the matrix to be believed. */
#define GUESS_MARGIN 4

/* The engines are not asked to price terms that the matrix gives sooner than this. */
#define WORTH_ASKING_SECONDS 5e-3

/* The most of a count's time that may go on a matrix which then proves to be no gain. */
#define RISKED 0.25

/* Scores stay below 2^62 on 2^30 cells. */
enum { MOST_SCORED_CELLS = 1 << 30 };

/* The guess at a replay is about this many times too high. */
#define REPLAY_MARGIN 4

bool tc_matrix_may_count(const tc_work *work)
{
    return !work->method || (strcmp(work->method, "transfer") == 0 && !work->options->check);
}

bool tc_matrix_beats(const tc_cost *matrix, const tc_cost *engines)
{
    if (engines->replays)
        return matrix->seconds < engines->seconds / REPLAY_MARGIN;
    return matrix->seconds < engines->seconds * (engines->rough ? GUESS_MARGIN : 1);
}

/* On one board, or against a calibrated sweep, the matrix wins only through its recurrence, which
 * needs fewer states than the board has slices. Otherwise it wins if all its steps do, and about
 * 200 of those take as long as making it. */
double tc_matrix_allowance(double boards, double cells, const tc_cost *rival)
{
    const double few_states = 2e-3 + 3e-6 * cells;
    if (rival->replays)
        return fmin(RISKED * rival->seconds / REPLAY_MARGIN, few_states);
    if (boards == 1 || !rival->rough)
        return fmin(RISKED * rival->seconds, few_states);
    return fmin(RISKED * GUESS_MARGIN * rival->seconds,
                fmax(few_states, 200 * GUESS_MARGIN * rival->seconds / boards));
}

/* Modulo a prime the recurrence is found directly; otherwise it is found over the integers. The
 * bound on its order does not hold modulo a factor of the divisor. */
static mpz_srcptr prime_for(const tc_strip_counter *counter, const tc_phase *phase)
{
    mpz_srcptr modulus = counter->modulus;
    return modulus && mpz_sizeinbase(modulus, 2) <= 62 &&
                   mpz_gcd_ui(NULL, modulus, phase->divisor) == 1 &&
                   tc_is_prime(mpz_get_ui(modulus))
               ? modulus
               : NULL;
}

/* The n of the 2 * order + 2 terms that prove a phase's recurrence. */
static tc_range proving_range(const tc_strip_counter *counter, uint64_t number)
{
    const uint64_t first = counter->strip.from + number, period = counter->strip.period;
    return (tc_range){.first = first,
                      .last = first + (2 * counter->phases[number].matrix.order + 1) * period,
                      .step = period};
}

/* The work of the counts that the strip's own are made from. */
static tc_work direct_work(const tc_work *work, double from, double to)
{
    tc_work direct = tc_work_part(work, from, to);
    direct.barred.reductions |= tc_reduction_row(work, &tc_strip_reduction);
    return direct;
}

static tc_status make_phases(tc_strip_counter *counter, tc_error *error)
{
    if (!counter->phases)
        counter->phases = tc_alloc_zero(counter->strip.period, sizeof *counter->phases);
    return counter->phases ? TC_OK : tc_out_of_memory(error);
}

static tc_status make_matrix(tc_strip_counter *counter, uint64_t number, double *seconds,
                             const tc_work *work)
{
    tc_phase *phase = &counter->phases[number];
    tc_work part = tc_work_part(work, 0, 0);
    const tc_run run = tc_work_run(&part);
    if (phase->divisor)
        return TC_OK;
    TC_TRY(tc_strip_matrix(&phase->matrix, &phase->divisor, &counter->strip,
                           counter->strip.from + number, counter->strides, seconds, &run));
    mpz_init(phase->modulus);
    phase->powers = (tc_matrix_powers){.matrix = &phase->matrix};
    if (counter->modulus) {
        mpz_mul_ui(phase->modulus, counter->modulus, phase->divisor);
        phase->powers.modulus = phase->modulus;
    }
    return TC_OK;
}

/* `width` is that of the last count. */
static tc_cost price_steps(const tc_phase *phase, double steps, double width, mpz_srcptr modulus)
{
    const tc_tally tally = phase->matrix.tally;
    const double bits = tally == TC_TALLY_MIN || tally == TC_TALLY_MAX ? 64
                        : modulus ? (double)mpz_sizeinbase(modulus, 2)
                                  : phase->matrix.bits * (steps + 8);
    const double held = modulus ? bits : bits / 2, nodes = (double)phase->matrix.node_count;
    const double arcs = (double)phase->matrix.arcs + nodes, radix = phase->matrix.radix;
    const double step = radix > 0
                            ? (arcs + 16) * BLOCK_SECONDS * (1 + held / radix / TC_BLOCK_DIGITS)
                            : arcs * (1 + width) / 2 * (ARC_SECONDS + LIMB_SECONDS * held / 64);
    return (tc_cost){.seconds = steps * step,
                     .bytes = (double)phase->matrix.budget.used + nodes * width * (160 + bits / 7),
                     .bits = bits};
}

/* Prices the terms that prove a recurrence, from the matrix or, where they win, from the engines.
 */
static tc_status price_terms(tc_cost *cost, bool *by_engines, const tc_strip_counter *counter,
                             uint64_t number, double width, const tc_work *work)
{
    const tc_phase *phase = &counter->phases[number];
    mpz_srcptr prime = prime_for(counter, phase);
    const bool may_step = phase->matrix.node_count && tc_matrix_may_count(work);
    *cost = price_steps(phase, 2 * (double)phase->matrix.order + 2, width, prime);
    *by_engines = false;
    if (phase->matrix.tally == TC_TALLY_SPLIT || (may_step && cost->seconds < WORTH_ASKING_SECONDS))
        return TC_OK;
    const tc_work direct = direct_work(work, 0, 1);
    tc_plan plan;
    const tc_status status = tc_strip_plan_by_engines(
        &plan, &counter->strip, proving_range(counter, number), prime, &direct);
    *by_engines = status == TC_OK && (!may_step || !tc_matrix_beats(cost, &plan.cost));
    if (*by_engines)
        *cost = plan.cost;
    return may_step && status != TC_CANCELLED ? TC_OK : status;
}

static tc_status price_recurrence(tc_cost *cost, const tc_strip_counter *counter, uint64_t number,
                                  double width, const tc_work *work)
{
    const tc_phase *phase = &counter->phases[number];
    bool by_engines;
    *cost = (tc_cost){0};
    if (phase->terms.count)
        return TC_OK;
    TC_TRY(price_terms(cost, &by_engines, counter, number, width, work));
    const double order = (double)phase->matrix.order;
    const bool exact = !prime_for(counter, phase);
    cost->seconds += tc_recurrence_fit_seconds(order, exact ? cost->bits * width : 0);
    cost->bytes += (2 * order + 2) * width * (32 + (exact ? cost->bits : 0));
    return TC_OK;
}

/* The seconds for one term of a recurrence: after those before it, and by a jump. */
static double next_seconds(double order, double bits)
{
    return (1 + order) * (ARC_SECONDS + LIMB_SECONDS * bits / 64 * (1 + order / 256));
}

/* `count` terms of a phase, of which the last is number `last`. */
static tc_status price_phase(tc_cost *cost, tc_strip_counter *counter, uint64_t number, double last,
                             double count, double width, const tc_work *work)
{
    tc_phase *phase = &counter->phases[number];
    const tc_tally tally = phase->matrix.tally;
    const bool is_linear = tally == TC_TALLY_COUNT || tally == TC_TALLY_TOTAL;
    const bool may_step = tc_matrix_may_count(work);
    *cost = price_steps(phase, last, width, counter->modulus);
    const bool is_short = may_step && !phase->terms.count && last < 2 * (double)phase->matrix.order;
    tc_cost jumps;
    const tc_status status = is_linear && !is_short && phase->matrix.order <= TC_MAX_ORDER
                                 ? price_recurrence(&jumps, counter, number, 1, work)
                                 : TC_UNSUPPORTED;
    phase->by_recurrence = false;
    if (status != TC_OK)
        return may_step && status == TC_UNSUPPORTED ? TC_OK : status;
    const double order =
        (double)(phase->terms.count ? phase->signature.count : phase->matrix.order);
    jumps.seconds +=
        fmin(last * next_seconds(order, cost->bits / 2),
             count * tc_recurrence_term_seconds(order, last, cost->bits, counter->modulus != NULL,
                                                work->machine.simd));
    /* The last squaring holds a few numbers for each coefficient, half as long as the count. */
    jumps.bytes += cost->bits * (order + 2) / 2;
    jumps.bits = cost->bits;
    /* The order is only bounded, so this may be far too much. */
    jumps.rough = jumps.rough || (!phase->terms.count && !counter->modulus);
    phase->by_recurrence = !may_step || jumps.seconds < cost->seconds;
    *cost = phase->by_recurrence ? jumps : *cost;
    return TC_OK;
}

/* Sets the number of n's phase, and its k in that. */
static uint64_t locate(mpz_t k, const tc_strip *strip, mpz_srcptr n)
{
    mpz_sub_ui(k, n, strip->from);
    return mpz_fdiv_q_ui(k, k, strip->period);
}

/* The number of values at n. A split count takes its strides from the first that is asked. */
static tc_status find_width(double *width, tc_strip_counter *counter, uint64_t n,
                            const tc_work *work)
{
    const tc_strip *strip = &counter->strip;
    *width = 1;
    if (strip->tally != TC_TALLY_SPLIT)
        return TC_OK;
    tc_work own = *work;
    const tc_run run = tc_work_run(&own);
    tc_task task;
    TC_TRY(tc_strip_board(&task, strip, n, &run));
    *width = (double)tc_task_width(&task);
    if (!counter->strides[0])
        tc_split_strides(counter->strides, &task);
    tc_task_clear(&task);
    return TC_OK;
}

tc_status tc_strip_prepare(tc_cost *cost, tc_strip_counter *counter, tc_strip_terms terms,
                           double seconds, const tc_work *work)
{
    const tc_strip *strip = &counter->strip;
    const uint64_t cycle = strip->period / tc_gcd(strip->period, terms.step);
    const double last = (mpz_sizeinbase(terms.first, 2) > 900 ? 0x1p900 : mpz_get_d(terms.first)) +
                        (double)(terms.count - 1) * (double)terms.step;
    const bool is_linear = strip->tally == TC_TALLY_COUNT || strip->tally == TC_TALLY_TOTAL;
    if (!is_linear && last * (double)(strip->growth * strip->slice) > MOST_SCORED_CELLS)
        return TC_UNSUPPORTED;
    double width;
    TC_TRY(find_width(&width, counter, is_linear ? 0 : (uint64_t)last, work));
    TC_TRY(make_phases(counter, work->error));
    const uint64_t start =
        mpz_fdiv_ui(terms.first, strip->period) + strip->period - strip->from % strip->period;
    *cost = (tc_cost){0};
    double bytes = 0;
    for (uint64_t i = 0; i < cycle && i < terms.count; i++) {
        const uint64_t number = (start + i * (terms.step % strip->period)) % strip->period;
        tc_cost own;
        TC_TRY(make_matrix(counter, number, &seconds, work));
        TC_TRY(price_phase(&own, counter, number,
                           (last - (double)strip->from) / (double)strip->period,
                           ceil((double)terms.count / (double)cycle), width, work));
        tc_cost_add(cost, &own);
        bytes += own.bytes;
    }
    cost->bytes = bytes;
    return TC_OK;
}

/* Kasteleyn's product makes the count of m rows a sum of 2^ceil(m / 2) exponentials, from 0 columns
 * on. That is far fewer than the states, so such a strip needs no matrix. */
static tc_status bound_dominoes(tc_strip_counter *counter, const tc_run *run)
{
    enum { WIDEST = 60 };
    tc_task task;
    TC_TRY(tc_strip_board(&task, &counter->strip, counter->strip.from, run));
    const uint64_t rows = task.board.size[TC_ROW + TC_COL - counter->strip.axis % 2];
    const bool is_empty = tc_board_volume(&task.board) == 0;
    if (is_empty || (tc_task_is_domino_rectangle(&task) && counter->strip.period == 1 &&
                     !counter->strip.has_gaps)) {
        tc_phase *phase = counter->phases;
        for (; phase < counter->phases + counter->strip.period; phase++) {
            mpz_init(phase->modulus);
            phase->divisor = 1;
            phase->matrix.order = (uint64_t)1
                                  << (is_empty ? 0 : ((rows < WIDEST ? rows : WIDEST) + 1) / 2);
        }
    }
    tc_task_clear(&task);
    return TC_OK;
}

tc_status tc_strip_prepare_recurrences(tc_cost *cost, tc_strip_counter *counter,
                                       const tc_work *work)
{
    tc_work own = *work;
    const tc_run run = tc_work_run(&own);
    double seconds = tc_run_seconds_left(&run), width, bytes = 0;
    TC_TRY(make_phases(counter, work->error));
    TC_TRY(find_width(&width, counter, counter->strip.from, work));
    TC_TRY(bound_dominoes(counter, &run));
    *cost = (tc_cost){0};
    for (uint64_t number = 0; number < counter->strip.period; number++) {
        tc_cost part;
        TC_TRY(make_matrix(counter, number, &seconds, work));
        TC_TRY(find_width(&width, counter, proving_range(counter, number).last, work));
        TC_TRY(price_recurrence(&part, counter, number, width, work));
        counter->phases[number].by_recurrence = counter->strip.tally != TC_TALLY_SPLIT;
        tc_cost_add(cost, &part);
        bytes += part.bytes;
    }
    cost->bytes = bytes;
    return TC_OK;
}

/* Burnside's lemma says that the division is exact, even of a remainder modulo the divisor times
 * the modulus. */
static tc_status divide(mpz_t count, mpz_srcptr sum, const tc_phase *phase, mpz_srcptr modulus,
                        tc_error *error)
{
    if (mpz_fdiv_q_ui(count, sum, phase->divisor) != 0)
        return tc_fail(error, TC_MISMATCH,
                       "the symmetric counts of a strip do not sum to a multiple of the group's "
                       "order, so one was computed wrongly");
    if (modulus)
        mpz_mod(count, count, modulus);
    return TC_OK;
}

static tc_status step_through(tc_phase *phase, mpz_srcptr prime, const tc_run *run)
{
    tc_matrix_powers powers = {.matrix = &phase->matrix, .modulus = prime ? phase->modulus : NULL};
    tc_status status = TC_OK;
    for (size_t k = 0; status == TC_OK && k < phase->terms.count; k++) {
        const tc_score_counts *value;
        status = tc_matrix_power(&value, &powers, k, run);
        for (size_t j = 0; status == TC_OK && j < value->length && j < phase->terms.width; j++)
            status = divide(tc_coefficient(&phase->terms, k, j), value->counts + j, phase, prime,
                            run->error);
    }
    tc_matrix_powers_clear(&powers);
    return status;
}

tc_status tc_strip_find_recurrence(tc_strip_counter *counter, uint64_t number, const tc_work *work)
{
    tc_phase *phase = &counter->phases[number];
    if (phase->terms.count)
        return TC_OK;
    mpz_srcptr prime = prime_for(counter, phase);
    const tc_range range = proving_range(counter, number);
    tc_work counting = direct_work(work, 0, 0.6), fitting = tc_work_part(work, 0.6, 1);
    const tc_run stepping = tc_work_run(&counting), run = tc_work_run(&fitting);
    tc_cost cost;
    bool by_engines;
    double width;
    TC_TRY(find_width(&width, counter, range.last, work));
    TC_TRY(price_terms(&cost, &by_engines, counter, number, width, work));
    TC_TRY(tc_polynomials_init(&phase->terms, 2 * phase->matrix.order + 2, (size_t)width,
                               work->error));
    tc_status status = by_engines
                           ? tc_strip_count_by_engines(phase->terms.all.values, &counter->strip,
                                                       range, prime, &counting)
                           : step_through(phase, prime, &stepping);
    if (status == TC_OK)
        status =
            tc_recurrence_fit(&phase->signature, &phase->terms, phase->matrix.order, prime, &run);
    if (status != TC_OK)
        tc_polynomials_clear(&phase->terms);
    return status;
}

/* Goes on from the terms that are known. */
static tc_status extend(mpz_t term, tc_phase *phase, uint64_t k, mpz_srcptr modulus,
                        const tc_run *run)
{
    const size_t order = phase->signature.count, length = order + 1;
    if (!phase->latest.length) {
        TC_TRY(tc_integers_init(&phase->latest, length, run->error));
        for (; phase->next < phase->terms.count; phase->next++)
            mpz_set(phase->latest.values + phase->next % length,
                    phase->terms.all.values + phase->next);
    }
    tc_meter meter = {0};
    for (; phase->next <= k; phase->next++) {
        mpz_ptr next = phase->latest.values + phase->next % length;
        TC_TRY(tc_meter_add(&meter, run, length * (4 + mpz_size(next) / 4), -1));
        mpz_set_ui(next, 0);
        for (size_t i = 1; i <= order; i++)
            mpz_addmul(next, phase->signature.all.values + i - 1,
                       phase->latest.values + (phase->next - i) % length);
        if (modulus)
            mpz_mod(next, next, modulus);
    }
    mpz_set(term, phase->latest.values + k % length);
    return TC_OK;
}

/* The bits that a term gains, from the longest in each half of those that are known. */
static double rate_of(const tc_polynomials *terms)
{
    double longest[2] = {0, 0};
    for (size_t k = 0; k < terms->count; k++)
        longest[2 * k / terms->count] =
            fmax(longest[2 * k / terms->count], (double)mpz_sizeinbase(terms->all.values + k, 2));
    return 2 * fmax(0, longest[1] - longest[0]) / (double)terms->count;
}

static tc_status count_by_recurrence(mpz_t term, tc_phase *phase, mpz_srcptr k, mpz_srcptr modulus,
                                     const tc_run *run)
{
    const double order = (double)phase->signature.count;
    const double place = mpz_sizeinbase(k, 2) > 900 ? 0x1p900 : mpz_get_d(k);
    const double known = (double)phase->terms.count, next = fmax(known, (double)phase->next);
    const double bits =
        modulus ? (double)mpz_sizeinbase(modulus, 2) : place * rate_of(&phase->terms);
    if (place < known) {
        mpz_set(term, phase->terms.all.values + mpz_get_ui(k));
        if (modulus)
            mpz_mod(term, term, modulus);
        return TC_OK;
    }
    /* Steps get the benefit of the doubt, since the next term is likely to be wanted too. */
    if (place >= next - 1 &&
        (place - next) * next_seconds(order, bits) <
            2 * tc_recurrence_term_seconds(order, place, bits, modulus != NULL, run->machine.simd))
        return extend(term, phase, mpz_get_ui(k), modulus, run);
    if (modulus)
        return tc_recurrence_term(term, &phase->signature.all, phase->terms.all.values, k, modulus,
                                  run);
    if (bits * (order + 2) / 2 > (double)run->machine.memory || !mpz_fits_ulong_p(k))
        return tc_fail(run->error, TC_LIMIT,
                       "the count by the strip's recurrence needs %s and the limit is %s; --mod M "
                       "gives its remainder",
                       tc_show_bytes(bits * (order + 2) / 2).text,
                       tc_show_bytes((double)run->machine.memory).text);
    return tc_recurrence_exact_term(term, &phase->signature.all, phase->terms.all.values,
                                    mpz_get_ui(k), run);
}

/* Writes counts by score as a task's values. */
static tc_status read_values(mpz_ptr values, const tc_score_counts *sum, const tc_phase *phase,
                             const tc_strip_counter *counter, const tc_task *task, tc_error *error)
{
    const bool split = task->tally == TC_TALLY_SPLIT;
    uint64_t strides[TC_MAX_STATISTICS];
    if (split)
        tc_split_strides(strides, task);
    for (size_t score = 0; score < sum->length; score++) {
        uint64_t index = 0, rest = score;
        for (size_t i = 0; split && i < task->statistics; rest %= counter->strides[i++])
            index += rest / counter->strides[i] * strides[i];
        if (mpz_sgn(sum->counts + score))
            TC_TRY(divide(values + index, sum->counts + score, phase, counter->modulus, error));
    }
    if (tc_tally_is_extreme(task->tally) && sum->length) {
        mpz_set_si(values + TC_EXTREME_BEST,
                   tc_tally_seeks_most(task->tally) ? sum->best : -sum->best);
        mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    }
    return TC_OK;
}

tc_status tc_strip_count(mpz_ptr values, tc_strip_counter *counter, mpz_srcptr n,
                         const tc_task *task, const tc_work *work)
{
    mpz_t k;
    mpz_init(k);
    const uint64_t number = locate(k, &counter->strip, n);
    tc_phase *phase = &counter->phases[number];
    const tc_work proving = tc_work_part(work, 0, 0.5);
    tc_work counting = tc_work_part(work, phase->by_recurrence ? 0.5 : 0, 1);
    const tc_run run = tc_work_run(&counting);
    tc_status status;
    if (phase->by_recurrence) {
        status = tc_strip_find_recurrence(counter, number, &proving);
        if (status == TC_OK)
            status = count_by_recurrence(values, phase, k, counter->modulus, &run);
    } else {
        const tc_score_counts *sum;
        if (mpz_cmp_ui(k, phase->powers.k) < 0)
            tc_matrix_powers_clear(&phase->powers);
        status = tc_matrix_power(&sum, &phase->powers, mpz_get_ui(k), &run);
        if (status == TC_OK)
            status = read_values(values, sum, phase, counter, task, work->error);
        else
            tc_matrix_powers_clear(&phase->powers);
    }
    mpz_clear(k);
    return status;
}

void tc_strip_counter_clear(tc_strip_counter *counter)
{
    for (uint64_t i = 0; counter->phases && i < counter->strip.period; i++) {
        tc_phase *phase = &counter->phases[i];
        if (!phase->divisor)
            continue;
        tc_matrix_powers_clear(&phase->powers);
        tc_budget_clear(&phase->matrix.budget);
        mpz_clear(phase->modulus);
        tc_polynomials_clear(&phase->terms);
        tc_polynomials_clear(&phase->signature);
        tc_integers_clear(&phase->latest);
    }
    tc_free(counter->phases);
    tc_strip_clear(&counter->strip);
    *counter = (tc_strip_counter){0};
}
