/* The transfer method on arrays that decision diagrams index.
 *
 * A sweep passes the cells in turn. A state says which cells ahead are covered already, and its
 * number says in how many ways that can come about. A hash table of states would spend its time
 * finding them. This engine first works out which states are live at each step, as a decision
 * diagram, where millions of states take thousands of nodes. The diagram numbers its states in
 * order, so the numbers can lie in a plain array; and a piece changes only a few symbols of a
 * state, so it maps long runs of that array to runs. The sweep itself then does nothing but add
 * vectors.
 *
 * Take L-trominoes on 2 x 3. The first piece has three positions, but one can never be finished. So
 * two states are live, and the step is "add entry 0 to entries 0 and 1". Each has one way to end,
 * and the count is 2. See doc/algorithms/indexed.md. */
#include "engine/indexed/indexed.h"
#include "cover/guess.h"

/* A unit of work on diagrams takes about this long, and a state at one step at least this. */
#define WORK_SECONDS 2e-8
#define STATE_SECONDS 3e-10

/* To make the moves of one placement. */
#define PLACEMENT_SECONDS 5e-7

/* No machine holds a fraction of so many states, so their order does not matter. */
#define HOPELESS_STATES ((uint64_t)1 << 42)

/* What a survey leaves for the count. */
typedef struct prepared {
    tc_states_forecast fewest; /* from the frontier: the states reached say little of the live */
    bool is_planned;
    tc_index index;
    tc_factor factor;
    double bits;
    bool by_residues; /* as the survey told the planner */

    /* Once planning has taken this much work, it starts again on the padded cover. */
    double patience;
    tc_cover padded;

    /* Of an index in the diagonal order; the usual one is the survey's. */
    tc_cover cover;
} prepared;

/* Release 1.1.0 chose between the sweeps by this guess, so it also tells whose snapshot that left.
 */
static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const tc_task *task = query->task;
    if (task->tiles.unlisted && !tc_task_is_local(task))
        return tc_fail(error, TC_UNSUPPORTED, "its tiles are too many to list one by one");
    if (query->series && (tc_ends_meet(&task->board, query->series->axis) || task->invariant))
        return tc_fail(error, TC_UNSUPPORTED, "it follows only strips with free ends");
    if (query->series && query->alternate)
        return tc_fail(error, TC_UNSUPPORTED, "it has only one way to sweep a series");
    tc_sweep_guess view =
        tc_guess_sweep(task, query->series ? query->series->axis : tc_sweep_axis(task));
    view.states /= tc_machine_processes(machine);
    const double planes = query->modulus ? (double)mpz_size(query->modulus)
                                         : 1 + floor(view.bits / (query->series ? 110 : 220));
    /* With a counter, no two slices have the same plan. */
    const bool counts = tc_task_features(task) & (TC_COPIES | TC_SPLIT);
    const double planning =
        (counts ? 8 : 1) * view.cells * (2 + view.shapes) * (1e-6 + 1e-7 * view.across);
    *cost =
        (tc_cost){.seconds = 1e-4 + planning +
                             view.cells * view.states * view.degree * (0.7e-9 + 0.5e-9 * planes),
                  .bytes = 16 * view.states * planes + view.cells * (300 + 120 * view.shapes),
                  .bits = view.bits,
                  .irregular = view.irregular,
                  .first_look = 3e-5 + (view.irregular ? 50 : 1) * view.lowering,
                  .rough = true,
                  .saves = true,
                  .vectorised = machine->simd != TC_SIMD_NONE};
    cost->seconds *= view.irregular ? 100 : 1;
    cost->bytes *= view.irregular ? 100 : 1;
    return TC_OK;
}

/* Where planning is cheap beside the sweep, a second order is worth planning too. It seldom wins,
 * so it gets about a tenth of the sweep's time. But a snapshot of release 1.1.0, which gave it
 * more, must find its order again. */
static tc_status try_diagonal(prepared *work, tc_survey *survey, const tc_query *query)
{
    const tc_budget *budget = &survey->budget;
    const double states = tc_index_states(&work->index),
                 spent = (double)work->index.store.work + 1e3 * (double)work->index.cover->stops;
    if (states < 40 * spent || work->index.peak > HOPELESS_STATES || query->series ||
        query->alternate || query->task->board.lattice == TC_LATTICE_NONE)
        return TC_OK;
    /* Along a strip its lanes would be as many as the slices, and each adds a level. */
    if (tc_is_long_box(&query->task->board) && !survey->shared->how.unsearched)
        return TC_OK;
    enum { ROOMY_BYTES = 16 };
    const double affordable = survey->shared->how.unsearched ? INFINITY : fmax(2e5, states / 600);
    tc_index other = {0};
    survey->trial = (tc_budget){.run = budget->run, .used = budget->used};
    tc_status status =
        tc_cover_lower(&work->cover, query->task, (tc_lowering){TC_SWEEP_DIAGONAL}, &survey->trial);
    if (status == TC_OK)
        status = tc_index_plan(&other, &work->cover, (uint64_t)fmin(4 * spent, affordable),
                               &survey->trial);
    /* Its peak may be higher. Shards must agree on the order, whatever their memory. */
    const bool has_room = query->shards || other.peak <= work->index.peak ||
                          other.peak < budget->run->machine.memory / ROOMY_BYTES;
    if (status == TC_OK && tc_index_states(&other) < 0.8 * states &&
        other.peak / 2 <= work->index.peak && has_room)
        work->index = other;
    else
        tc_budget_clear(&survey->trial);
    return status == TC_CANCELLED ? status : TC_OK;
}

/* The live states of an irregular graph are a large part of all the subsets of its frontier, and
 * have a huge diagram, where all the subsets have one node a level. So finding them gets about as
 * long as a sweep of all would take. */
static tc_status find_patience(prepared *work, tc_survey *survey, const tc_query *query,
                               const tc_frontier *frontier)
{
    enum { LEAST_BYTES = 4, BITS_A_PLANE = 120 };
    enum { STOP_WORDS = 400000 }; /* planning one stop takes as long as adding these */
    const tc_cover *cover = survey->cover;
    work->patience = INFINITY;
    if (query->task->board.lattice != TC_LATTICE_NONE || query->series || cover->width > 1 ||
        cover->item_count > cover->stops || !cover->placement_count ||
        survey->shared->how.unsearched)
        return TC_OK;
    uint64_t bits = query->modulus ? mpz_sizeinbase(query->modulus, 2) : 0;
    TC_TRY(bits ? TC_OK : tc_cover_bound(&bits, cover, &survey->budget));
    double words = 0, peak = 0;
    for (size_t stop = 0; stop < cover->stops; stop++) {
        const double there = exp2(frontier->sizes[stop]) * (1 + (double)bits / BITS_A_PLANE);
        words += there + STOP_WORDS;
        peak = fmax(peak, there);
    }
    /* Shards must agree on the cover, whatever their memory. */
    if (LEAST_BYTES * peak < (query->shards ? 0x1p30 : (double)survey->budget.run->machine.memory))
        work->patience = words / (double)tc_threshold(TC_PADDED_STATES);
    return TC_OK;
}

static tc_status plan(prepared *work, tc_survey *survey, const tc_query *query, uint64_t most_work)
{
    tc_budget *budget = &survey->budget;
    if (!work->index.cover)
        TC_TRY(tc_index_begin(&work->index, survey->cover, budget));
    const bool may_pad = work->patience <= (double)most_work;
    TC_TRY(tc_index_go_on(&work->index, may_pad ? (uint64_t)work->patience : most_work));
    /* Shards must agree on the primes, so those never come from the padded cover. */
    if (may_pad && !tc_index_is_planned(&work->index)) {
        TC_TRY(tc_index_factor(&work->factor, &work->index));
        /* Random walks would die on the padding. The bound is about twice too long. */
        work->bits = (double)work->factor.bits / 2;
        TC_TRY(tc_cover_pad(&work->padded, survey->cover, budget));
        TC_TRY(tc_index_plan(&work->index, &work->padded, UINT64_MAX, budget));
    }
    if (!tc_index_is_planned(&work->index))
        return TC_OK;
    survey->spent = WORK_SECONDS * (double)work->index.store.work;
    if (work->index.cover != &work->padded)
        survey->shared->live_peak = (double)work->index.peak;
    TC_TRY(try_diagonal(work, survey, query));
    TC_TRY(tc_index_divide(&work->index, tc_machine_processes(&budget->run->machine)));
    if (work->index.cover != &work->padded) {
        TC_TRY(tc_index_factor(&work->factor, &work->index));
        TC_TRY(tc_guess_bits(&work->bits, &work->index, query, &work->factor));
    }
    work->is_planned = true;
    return TC_OK;
}

/* The price while planning is unfinished: the rest of that, and a sweep of the states. Pruning a
 * step takes about twice the work of reaching it, and so does writing out its links. But later
 * steps often find their work remembered, so the start is trusted only so far. */
static void forecast(tc_cost *cost, const prepared *work, tc_survey *survey)
{
    const tc_index *index = &work->index;
    const size_t reached = index->steps_reached, pruned = index->boundaries_pruned;
    const double steps = (double)index->step_count, done = 1 + (double)(reached + 2 * pruned);
    survey->spent = WORK_SECONDS * (double)index->store.work;
    survey->progress = (double)reached / (steps + 1);
    const double planning = index->cover
                                ? survey->spent * fmax(0, fmin(10, 5 * steps / done - 1))
                                : PLACEMENT_SECONDS * (double)survey->cover->placement_count;
    cost->seconds = fmin(planning + STATE_SECONDS * work->fewest.ahead,
                         2 * WORK_SECONDS * work->patience - survey->spent);
    cost->bytes = (double)survey->budget.used + work->fewest.peak;
}

/* The first look is at the frontier alone. */
static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    prepared *work = survey->prepared;
    if (work) {
        TC_TRY(plan(work, survey, query, (uint64_t)(survey->allowance / WORK_SECONDS)));
    } else {
        TC_TRY(tc_survey_lower(survey, false));
        work = survey->prepared = tc_budget_alloc(&survey->budget, 1, sizeof *work);
        tc_frontier frontier;
        TC_TRY(work ? tc_frontier_init(&frontier, survey->cover, &survey->budget) : TC_LIMIT);
        work->fewest = tc_forecast_states(&frontier, 0, 1);
        TC_TRY(find_patience(work, survey, query, &frontier));
    }
    if (!work->is_planned) {
        forecast(cost, work, survey);
        return TC_OK;
    }
    tc_strategy strategy;
    TC_TRY(tc_strategy_choose(&strategy, &work->index, query, &work->factor, work->bits));
    *cost = strategy.cost;
    work->by_residues = cost->residues;
    return TC_OK;
}

/* An unfinished survey has left the rest of the planning, and the refusal, to be done now. */
static tc_status settle(prepared **settled, tc_strategy *strategy, const tc_query *query)
{
    tc_survey *survey = query->survey;
    const tc_run *run = survey->budget.run;
    prepared *work = *settled = survey->prepared;
    const bool was_guess = !work->is_planned;
    if (was_guess)
        TC_TRY(plan(work, survey, query, UINT64_MAX));
    TC_TRY(tc_strategy_choose(strategy, &work->index, query, &work->factor, work->bits));
    if (!was_guess || strategy->cost.bytes <= (double)run->machine.memory)
        return TC_OK;
    return tc_fail(run->error, TC_LIMIT, "%s by transfer needs %s and the limit is %s",
                   tc_task_name(query->task).text, tc_show_bytes(strategy->cost.bytes).text,
                   tc_show_bytes((double)run->machine.memory).text);
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    (void)run;
    prepared *work;
    tc_strategy strategy;
    TC_TRY(settle(&work, &strategy, query));
    tc_index *index = &work->index;
    if (!index->peak)
        return TC_OK;
    if (!strategy.together) {
        const tc_sweep_layout layout = strategy.unguarded ? TC_UNGUARDED_LAYOUT : TC_GUARDED_LAYOUT;
        const tc_status status =
            tc_sweep_run(values, index, (tc_sweep_goal){query->modulus, layout, strategy.meet});
        if (status != TC_UNSUPPORTED)
            return status;
        /* More states merge than limbs have room for. Residues need none. */
        strategy.factor = work->factor;
        strategy.together = work->factor.primes.per_window;
    }
    strategy.cost.residues &= work->by_residues;
    TC_TRY(tc_count_by_sweeps(values, index, &strategy));
    const size_t counts = tc_tally_is_extreme(index->cover->tally) ? 1 : index->cover->width;
    for (size_t k = 0; query->modulus && k < counts; k++)
        mpz_mod(values + k, values + k, query->modulus);
    return TC_OK;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    prepared *work;
    tc_strategy strategy;
    TC_SCOPED(tc_integers_clear) tc_integers values = {0};
    TC_TRY(settle(&work, &strategy, query));
    TC_TRY(tc_integers_init(&values, work->index.cover->width, run->error));
    const tc_sweep_goal goal = {query->modulus, TC_GUARDED_LAYOUT, .series = *query->series,
                                receive, context};
    return tc_sweep_run(values.values, &work->index, goal);
}

const tc_engine tc_transfer_indexed_engine = {.method = "transfer",
                                              .name = "transfer-indexed",
                                              .kin = "indexed",
                                              .supports = TC_COVERED | TC_WEIGHTS | TC_TALLIES |
                                                          TC_ALTERNATE_SWEEP | TC_DRAWN_SERIES,
                                              .draws = TC_COVERED | TC_WEIGHTS,
                                              .estimate = estimate,
                                              .survey_cover = survey_cover,
                                              .count = count,
                                              .series = series,
                                              .unrank = tc_indexed_unrank,
                                              .find = tc_indexed_find};
