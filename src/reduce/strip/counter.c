/* The counts of a strip, phase by phase: by steps of the matrix, or by the recurrence that the
 * first steps prove. */
#include "cover/guess.h"
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

/* One product and sum of GMP's integers, and each limb of that; and one of a block of digits, or of
 * words. */
#define ARC_SECONDS 1e-8
#define LIMB_SECONDS 4e-10
#define BLOCK_SECONDS 9e-10

/* The engines are not asked to price terms that the matrix gives sooner than this. */
#define WORTH_ASKING_SECONDS 5e-3

/* The most of a count's time that may go on a matrix which then proves to be no gain. A strip whose
 * guess is past any memory gets only a glance, in case that guess is far too high. */
#define RISKED_SHARE 0.25
#define RISKED_SECONDS 0.6
#define HOPELESS_STATES 1e10

/* A large matrix steps no faster than the indexed sweep, so each slice repays only this much of its
 * making, for a thousand bits of the count. */
#define REPAID_SECONDS 2.5e-4

/* Scores stay below 2^62 on 2^30 cells. */
enum { MOST_SCORED_CELLS = 1 << 30 };

bool tc_matrix_may_count(const tc_work *work)
{
    return !work->method || (strcmp(work->method, "transfer") == 0 && !work->options->check);
}

/* The formulas for dominoes jump by themselves. Against another calibrated engine the matrix wins
 * only through its recurrence, which needs fewer states than the board has slices. Against a guess
 * its steps may win too, if there are enough of them or the rival counts many boards. */
double tc_matrix_allowance(const tc_strip *strip, double n, const tc_task *task,
                           const tc_plan *rival)
{
    if (rival->engine && tc_task_is_domino_rectangle(task) &&
        strcmp(rival->method, "transfer") != 0 && strcmp(rival->method, "determinant") != 0)
        return 0;
    const double slices = n * (double)strip->growth;
    const double repaid = rival->engine || rival->reduction
                              ? REPAID_SECONDS * slices * (0.4 + rival->cost.bits / 1000)
                              : RISKED_SECONDS;
    const double few_states = 2e-3 + 5e-7 * slices * (double)strip->slice;
    const bool is_hopeless =
        task->tiles.count && tc_guess_sweep(task, strip->axis).states > HOPELESS_STATES;
    const double most =
        fmin(RISKED_SHARE * rival->cost.seconds, is_hopeless ? TC_GLANCE_SECONDS : RISKED_SECONDS);
    return fmin(most, few_states + (rival->cost.rough || rival->is_surveyed ? repaid : 0));
}

/* ---- Steps ---- */

static tc_status make_matrices(tc_phase **made, tc_strip_counter *counter, uint64_t number,
                               double steps, double *seconds, const tc_work *work)
{
    const tc_strip *strip = &counter->strip;
    if (!counter->phases)
        counter->phases = tc_alloc_zero(strip->period, sizeof *counter->phases);
    if (!counter->phases)
        return tc_out_of_memory(work->error);
    tc_phase *phase = *made = &counter->phases[number];
    if (phase->sum.divisor)
        return TC_OK;
    tc_work part = tc_work_part(work, 0, 0);
    const tc_run run = tc_work_run(&part);
    TC_TRY(tc_strip_matrices(&phase->sum, strip, strip->from + number, steps, seconds, &run));
    mpz_init(phase->modulus);
    if (counter->modulus)
        mpz_mul_ui(phase->modulus, counter->modulus, phase->sum.divisor);
    return TC_OK;
}

/* `width` is that of the last count. */
static tc_cost price_steps(const tc_matrix_sum *sum, double steps, double width, mpz_srcptr modulus)
{
    tc_cost cost = {.bytes = (double)sum->budget.used};
    for (size_t i = 0; i < sum->count; i++) {
        const tc_matrix *matrix = &sum->summands[i].matrix;
        const bool is_counted = !tc_tally_is_value(matrix->tally);
        const double exact_bits = is_counted ? matrix->bits * (steps + 8) : 64;
        const double bits = modulus ? (double)mpz_sizeinbase(modulus, 2) : exact_bits;
        const double mean_bits = modulus ? bits : bits / 2;
        const bool on_words = tc_steps_on_words(matrix, modulus);
        const double arc_seconds =
            on_words        ? BLOCK_SECONDS
            : matrix->radix ? BLOCK_SECONDS * (1 + mean_bits / matrix->radix / TC_BLOCK_DIGITS)
                            : (1 + width) / 2 * (ARC_SECONDS + LIMB_SECONDS * mean_bits / 64);
        const size_t numbers = matrix->states + (on_words || matrix->radix ? 0 : matrix->slots);
        cost.seconds += steps * (matrix->arcs + 40) * arc_seconds;
        cost.bytes += (double)numbers * width * (160 + bits / 5) + 100 * (double)matrix->slots;
        cost.bits = fmax(cost.bits, bits);
    }
    return cost;
}

/* Leaves the k-th counts by score in the counter's scratch, reduced if `is_modular`. Burnside's
 * lemma says that the division is exact, even of a remainder modulo the divisor times the modulus.
 */
static tc_status step_to(tc_strip_counter *counter, tc_phase *phase, uint64_t k, bool is_modular,
                         const tc_run *run)
{
    tc_score_counts *total = &counter->scratch;
    mpz_srcptr modulus = is_modular ? phase->modulus : NULL;
    total->length = 0;
    for (size_t i = 0; i < phase->sum.count; i++) {
        tc_summand *summand = &phase->sum.summands[i];
        if (summand->powers.modulus != modulus)
            tc_matrix_powers_clear(&summand->powers);
        summand->powers.modulus = modulus;
        TC_TRY(tc_matrix_add_power(total, &summand->powers, k, summand->times, run));
    }
    for (mpz_ptr count = total->counts; count != TC_END(total->counts, total->length); count++) {
        if (phase->sum.divisor > 1 && mpz_fdiv_q_ui(count, count, phase->sum.divisor) != 0)
            return tc_fail(run->error, TC_MISMATCH,
                           "the symmetric counts of a strip do not sum to a multiple of the "
                           "group's order, so one was computed wrongly");
        if (is_modular)
            mpz_mod(count, count, counter->modulus);
    }
    return TC_OK;
}

/* Moves counts by score into a task's values. */
static void take_values(mpz_ptr values, const tc_strip_counter *counter, const tc_task *task)
{
    const tc_score_counts *total = &counter->scratch;
    const size_t statistics = task->tally == TC_TALLY_SPLIT ? task->statistics : 0;
    uint64_t strides[TC_MAX_STATISTICS];
    if (statistics)
        tc_split_strides(strides, task);
    for (size_t score = 0; score < total->length; score++) {
        uint64_t index = 0, rest = score;
        for (size_t i = 0; i < statistics; rest %= counter->strip.strides[i++])
            index += rest / counter->strip.strides[i] * strides[i];
        if (mpz_sgn(total->counts + score))
            mpz_swap(values + index, total->counts + score);
    }
    if (tc_tally_is_extreme(task->tally) && total->length) {
        mpz_set_si(values + TC_EXTREME_BEST,
                   tc_tally_seeks_most(task->tally) ? total->best : -total->best);
        mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    }
}

/* The number of values at n. A split count takes its strides from the first that is asked. */
static tc_status find_width(double *width, tc_strip *strip, uint64_t n, const tc_work *work)
{
    *width = 1;
    if (strip->tally != TC_TALLY_SPLIT)
        return TC_OK;
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    TC_TRY(tc_strip_board(&task, strip, n, &(tc_run){work->machine, work->error}));
    *width = (double)tc_task_width(&task);
    if (!strip->strides[0])
        tc_split_strides(strip->strides, &task);
    return TC_OK;
}

/* ---- Recurrences ---- */

/* How a phase's recurrence is to be found. */
typedef struct proof {
    tc_range range;   /* the n of the 2 * order + 2 terms that prove it */
    double width;     /* of the last */
    mpz_srcptr prime; /* or NULL, if it is found over the integers */
    bool by_engines;
    tc_work direct; /* for those, which must not come back here */
    tc_cost cost;
} proof;

/* The terms come from the matrix, unless the method forbids that or a calibrated engine is quicker.
 * The bound on the order does not hold modulo a factor of the divisor. */
static tc_status plan_proof(proof *plan, tc_strip_counter *counter, const tc_phase *phase,
                            const tc_work *work)
{
    tc_strip *strip = &counter->strip;
    mpz_srcptr modulus = counter->modulus;
    const uint64_t first = strip->from + (uint64_t)(phase - counter->phases);
    const double order = (double)phase->sum.order;
    *plan = (proof){.range = {.first = first,
                              .last = first + (2 * phase->sum.order + 1) * strip->period,
                              .step = strip->period},
                    .direct = tc_work_without(work, &tc_strip_reduction)};
    if (modulus && mpz_sizeinbase(modulus, 2) <= 62 &&
        mpz_gcd_ui(NULL, modulus, phase->sum.divisor) == 1 && tc_is_prime(mpz_get_ui(modulus)))
        plan->prime = modulus;
    TC_TRY(find_width(&plan->width, strip, plan->range.last, work));
    tc_cost *cost = &plan->cost;
    *cost = price_steps(&phase->sum, 2 * order + 2, plan->width, plan->prime);
    const bool may_step = phase->sum.count && tc_matrix_may_count(work);
    if (strip->tally != TC_TALLY_SPLIT && (!may_step || cost->seconds > WORTH_ASKING_SECONDS)) {
        tc_plan other;
        const tc_status status =
            tc_strip_plan_by_engines(&other, strip, plan->range, plan->prime, &plan->direct);
        if (!may_step)
            TC_TRY(status);
        plan->by_engines = !may_step || (status == TC_OK && !other.cost.rough &&
                                         other.cost.seconds < cost->seconds);
        *cost = plan->by_engines ? other.cost : *cost;
    }
    const double bits = plan->prime ? 0 : cost->bits;
    cost->seconds += tc_recurrence_fit_seconds(order, bits * plan->width);
    cost->bytes += (2 * order + 2) * plan->width * (32 + bits);
    return TC_OK;
}

static tc_status count_proving_terms(tc_polynomials *terms, tc_strip_counter *counter,
                                     tc_phase *phase, const proof *plan)
{
    tc_work part = tc_work_part(&plan->direct, 0, 0.6);
    if (plan->by_engines)
        return tc_strip_count_by_engines(terms->all.values, &counter->strip, plan->range,
                                         plan->prime, &part);
    const tc_run run = tc_work_run(&part);
    for (size_t k = 0; k < terms->count; k++) {
        TC_TRY(step_to(counter, phase, k, plan->prime != NULL, &run));
        for (size_t j = 0; j < counter->scratch.length && j < terms->width; j++)
            mpz_swap(tc_coefficient(terms, k, j), counter->scratch.counts + j);
    }
    return TC_OK;
}

tc_status tc_strip_find_recurrence(tc_strip_counter *counter, tc_phase *phase, const tc_work *work)
{
    if (phase->terms.count)
        return TC_OK;
    proof plan;
    TC_TRY(plan_proof(&plan, counter, phase, work));
    TC_SCOPED(tc_polynomials_clear) tc_polynomials terms = {0};
    TC_TRY(tc_polynomials_init(&terms, 2 * phase->sum.order + 2, (size_t)plan.width, work->error));
    TC_TRY(count_proving_terms(&terms, counter, phase, &plan));
    tc_work fitting = tc_work_part(work, 0.6, 1);
    const tc_run run = tc_work_run(&fitting);
    TC_TRY(tc_recurrence_fit(&phase->signature, &terms, phase->sum.order, plan.prime, &run));
    phase->terms = terms;
    terms = (tc_polynomials){0};
    return TC_OK;
}

/* The seconds for one term of a recurrence after those before it. */
static double next_seconds(double order, double bits)
{
    return (1 + order) * (ARC_SECONDS + LIMB_SECONDS * bits / 64 * (1 + order / 256));
}

/* The last squaring of a jump holds a few numbers for each coefficient, half as long as the count.
 */
static double jump_bytes(double order, double bits)
{
    return bits * (order + 2) / 2;
}

/* Goes on from the terms that are known. */
static tc_status extend(mpz_t term, tc_phase *phase, uint64_t k, mpz_srcptr modulus,
                        const tc_run *run)
{
    const size_t order = phase->signature.count, length = order + 1;
    if (!phase->latest.length)
        TC_TRY(tc_integers_init(&phase->latest, length, run->error));
    mpz_ptr latest = phase->latest.values;
    for (; phase->next < phase->terms.count; phase->next++)
        mpz_set(latest + phase->next % length, phase->terms.all.values + phase->next);
    tc_meter meter = {0};
    for (; phase->next <= k; phase->next++) {
        mpz_ptr next = latest + phase->next % length;
        TC_TRY(tc_meter_add(&meter, run, length * (4 + mpz_size(next) / 4), -1));
        mpz_set_ui(next, 0);
        for (size_t i = 1; i <= order; i++)
            mpz_addmul(next, phase->signature.all.values + i - 1,
                       latest + (phase->next - i) % length);
        if (modulus)
            mpz_mod(next, next, modulus);
    }
    mpz_set(term, latest + k % length);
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
    const double order = (double)phase->signature.count, place = tc_roughly(k);
    const double known = (double)phase->terms.count, next = fmax(known, (double)phase->next);
    if (place < known) {
        mpz_set(term, phase->terms.all.values + mpz_get_ui(k));
        if (modulus)
            mpz_mod(term, term, modulus);
        return TC_OK;
    }
    const double bits =
        modulus ? (double)mpz_sizeinbase(modulus, 2) : place * rate_of(&phase->terms);
    /* Going on gets the benefit of the doubt, since the next term is likely to be wanted too. */
    if (place >= next - 1 &&
        (place - next) * next_seconds(order, bits) <
            2 * tc_recurrence_term_seconds(order, place, bits, modulus != NULL, run->machine.simd))
        return extend(term, phase, mpz_get_ui(k), modulus, run);
    if (!modulus && (jump_bytes(order, bits) > (double)run->machine.memory || !mpz_fits_ulong_p(k)))
        return tc_fail(run->error, TC_LIMIT,
                       "the count by the strip's recurrence needs %s and the limit is %s; --mod M "
                       "gives its remainder",
                       tc_show_bytes(jump_bytes(order, bits)).text,
                       tc_show_bytes((double)run->machine.memory).text);
    return tc_recurrence_term(term, &phase->signature.all, phase->terms.all.values, k, modulus,
                              run);
}

/* ---- The choice between them ---- */

/* For `count` terms of a phase, of which the last is number `last`. */
static tc_status price_phase(tc_cost *cost, tc_strip_counter *counter, tc_phase *phase, double last,
                             double count, double width, const tc_work *work)
{
    const bool may_step = tc_matrix_may_count(work), is_known = phase->terms.count > 0;
    const double order = (double)(is_known ? phase->signature.count : phase->sum.order);
    *cost = price_steps(&phase->sum, last, width, counter->modulus);
    phase->by_recurrence = false;
    if (!tc_tally_is_linear(counter->strip.tally) || order > TC_MAX_ORDER ||
        (!is_known && last < 2 * order))
        return may_step ? TC_OK : TC_UNSUPPORTED;
    proof plan = {0};
    if (!is_known)
        TC_TRY(plan_proof(&plan, counter, phase, work));
    tc_cost *jumps = &plan.cost;
    jumps->seconds +=
        fmin(last * next_seconds(order, cost->bits / 2),
             count * tc_recurrence_term_seconds(order, last, cost->bits, counter->modulus != NULL,
                                                work->machine.simd));
    jumps->bytes += jump_bytes(order, cost->bits);
    jumps->bits = cost->bits;
    /* The order is only bounded, so this may be far too much. */
    jumps->rough = jumps->rough || (!is_known && !counter->modulus);
    phase->by_recurrence = !may_step || jumps->seconds < cost->seconds;
    *cost = phase->by_recurrence ? *jumps : *cost;
    return TC_OK;
}

/* The phases are held at once. */
static void add_phase_cost(tc_cost *total, const tc_cost *own)
{
    const double bytes = total->bytes + own->bytes;
    tc_cost_add(total, own);
    total->bytes = bytes;
}

tc_status tc_strip_prepare(tc_cost *cost, tc_strip_counter *counter, tc_strip_terms terms,
                           double seconds, const tc_work *work)
{
    tc_strip *strip = &counter->strip;
    const uint64_t period = strip->period, cycle = period / tc_gcd(period, terms.step);
    const double last = tc_roughly(terms.first) + (double)(terms.count - 1) * (double)terms.step;
    const double steps = (last - (double)strip->from) / (double)period;
    if (!tc_tally_is_linear(strip->tally) &&
        last * (double)(strip->growth * strip->slice) > MOST_SCORED_CELLS)
        return tc_fail(work->error, TC_UNSUPPORTED, "it has too many cells for a statistic");
    double width;
    TC_TRY(find_width(&width, strip, tc_tally_is_linear(strip->tally) ? 0 : (uint64_t)last, work));
    /* Longer numbers, or more of them, make a step worth several. */
    const double effort = steps * width * (counter->modulus ? 1 : 1 + steps / 100);
    const uint64_t start = mpz_fdiv_ui(terms.first, period) + period - strip->from % period;
    *cost = (tc_cost){0};
    for (uint64_t i = 0; i < cycle && i < terms.count; i++) {
        const uint64_t number = (start + i * (terms.step % period)) % period;
        tc_phase *phase;
        tc_cost own;
        TC_TRY(make_matrices(&phase, counter, number, effort, &seconds, work));
        TC_TRY(price_phase(&own, counter, phase, steps, ceil((double)terms.count / (double)cycle),
                           width, work));
        add_phase_cost(cost, &own);
    }
    return TC_OK;
}

/* Kasteleyn's product makes the count of m rows a sum of 2^ceil(m / 2) exponentials, from 0 columns
 * on. That is far fewer than the states, so such a strip needs no matrix. Nor does an empty one. */
static tc_status bound_dominoes(tc_strip_counter *counter, const tc_run *run)
{
    enum { WIDEST = 60 };
    const tc_strip *strip = &counter->strip;
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    TC_TRY(tc_strip_board(&task, strip, strip->from, run));
    const uint64_t rows = task.board.size[TC_ROW + TC_COL - strip->axis % 2];
    const bool is_empty = tc_board_volume(&task.board) == 0;
    if (!is_empty && (!tc_task_is_domino_rectangle(&task) || strip->period > 1 || strip->has_gaps))
        return TC_OK;
    counter->phases = tc_alloc_zero(strip->period, sizeof *counter->phases);
    if (!counter->phases)
        return tc_out_of_memory(run->error);
    for (tc_phase *phase = counter->phases; phase < counter->phases + strip->period; phase++) {
        mpz_init(phase->modulus);
        phase->sum.divisor = 1;
        phase->sum.order = is_empty ? 1 : (uint64_t)1 << ((rows < WIDEST ? rows : WIDEST) + 1) / 2;
    }
    return TC_OK;
}

tc_status tc_strip_prepare_recurrences(tc_cost *cost, tc_strip_counter *counter,
                                       const tc_work *work)
{
    tc_work own = *work;
    const tc_run run = tc_work_run(&own);
    double seconds = tc_run_seconds_left(&run), width;
    TC_TRY(find_width(&width, &counter->strip, counter->strip.from, work));
    TC_TRY(bound_dominoes(counter, &run));
    *cost = (tc_cost){0};
    for (uint64_t number = 0; number < counter->strip.period; number++) {
        tc_phase *phase;
        proof plan;
        TC_TRY(make_matrices(&phase, counter, number, INFINITY, &seconds, work));
        TC_TRY(plan_proof(&plan, counter, phase, work));
        phase->by_recurrence = counter->strip.tally != TC_TALLY_SPLIT;
        add_phase_cost(cost, &plan.cost);
    }
    return TC_OK;
}

tc_status tc_strip_count(mpz_ptr values, tc_strip_counter *counter, mpz_srcptr n,
                         const tc_task *task, const tc_work *work)
{
    TC_INTEGER(k);
    mpz_sub_ui(k, n, counter->strip.from);
    tc_phase *phase = &counter->phases[mpz_fdiv_q_ui(k, k, counter->strip.period)];
    tc_work counting = tc_work_part(work, phase->by_recurrence ? 0.5 : 0, 1);
    const tc_run run = tc_work_run(&counting);
    if (phase->by_recurrence) {
        const tc_work proving = tc_work_part(work, 0, 0.5);
        TC_TRY(tc_strip_find_recurrence(counter, phase, &proving));
        return count_by_recurrence(values, phase, k, counter->modulus, &run);
    }
    TC_TRY(step_to(counter, phase, mpz_get_ui(k), counter->modulus != NULL, &run));
    take_values(values, counter, task);
    return TC_OK;
}

void tc_strip_counter_clear(tc_strip_counter *counter)
{
    for (uint64_t i = 0; counter->phases && i < counter->strip.period; i++) {
        tc_phase *phase = &counter->phases[i];
        for (size_t j = 0; j < phase->sum.count; j++)
            tc_matrix_powers_clear(&phase->sum.summands[j].powers);
        tc_budget_clear(&phase->sum.budget);
        if (phase->sum.divisor)
            mpz_clear(phase->modulus);
        tc_polynomials_clear(&phase->terms);
        tc_polynomials_clear(&phase->signature);
        tc_integers_clear(&phase->latest);
    }
    tc_free(counter->phases);
    tc_score_counts_clear(&counter->scratch);
    tc_strip_clear(&counter->strip);
    *counter = (tc_strip_counter){0};
}
