/* The transfer method with hash tables, for any cover.
 *
 * A sweep passes the cells in turn. A state says which cells ahead are covered already, and its
 * number says in how many ways that can come about. At its first open cell a state lays each piece
 * that fits, and adds its number to that of the state which results, found by hashing. Take
 * dominoes on 2 x 2: the first lies down or across, each of those two states has one way on, and
 * both reach the empty state at the end, whose number is 2.
 *
 * It needs no plan, and meets only the states that can be reached. So it suits those that are few
 * or scattered, as where many tiles have limits. See doc/algorithms/hashed.md. */
#include "engine/hashed/hashed.h"

#include "cover/guess.h"

/* The least that a state and a stop can take. */
#define STATE_SECONDS 1e-8
#define STOP_SECONDS 4e-7

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)machine;
    const tc_task *task = query->task;
    if (task->tiles.unlisted && !tc_task_is_local(task))
        return tc_fail(error, TC_UNSUPPORTED, "its tiles are too many to list one by one");
    const tc_sweep_guess guess = tc_guess_sweep(task, tc_sweep_axis(task));
    const double limbs =
        query->modulus ? (double)mpz_size(query->modulus) : 1 + floor(guess.bits / 60);
    const double child_seconds = 15e-9 + 0.1e-9 * guess.shapes + 0.7e-9 * limbs;
    const double stop_seconds = STOP_SECONDS + 250e-9 * guess.shapes;
    *cost =
        (tc_cost){.seconds = 10e-6 + guess.cells * (stop_seconds +
                                                    guess.states * guess.degree * child_seconds),
                  .bytes = 40 * guess.states * (1 + limbs) + guess.cells * (64 + 48 * guess.shapes),
                  .bits = guess.bits,
                  .irregular = guess.irregular,
                  .first_look = 2e-5 + guess.lowering,
                  .rough = true};
    /* The guess sees no rules, and each adds states. */
    if (!tc_task_is_within(task, TC_GRID_TILINGS | TC_SPLIT | TC_FAULT_FREE | TC_INVARIANT |
                                     TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY))
        cost->seconds *= 8;
    return TC_OK;
}

typedef struct prepared {
    tc_frontier frontier;
    tc_hashed_sweep *sweep; /* NULL until the second look */
    tc_hashed_progress progress;
} prepared;

static tc_status prepare(tc_survey *survey, const tc_query *query)
{
    TC_TRY(tc_survey_lower(survey, !query->alternate && tc_tiles_are_limited(&query->task->tiles)));
    TC_TRY_ARRAY(&survey->budget, prepared, work, 1);
    survey->prepared = work;
    work->progress.states = 1;
    return tc_frontier_init(&work->frontier, survey->cover, &survey->budget);
}

static tc_status go_on(tc_survey *survey, mpz_srcptr modulus, double seconds)
{
    prepared *work = survey->prepared;
    if (!work->sweep)
        TC_TRY(tc_hashed_begin(&work->sweep, survey->cover, modulus, &survey->budget));
    return tc_hashed_go_on(&work->progress, work->sweep, seconds);
}

/* The states cannot be counted without finding them, so the survey is the sweep itself. But the
 * first look is at the frontier alone. */
static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    const bool begun = survey->prepared != NULL;
    if (!begun)
        TC_TRY(prepare(survey, query));
    /* It meets every live state, but for those that a symmetry spares, and each takes two words. */
    const tc_run *run = survey->budget.run;
    if (16 * survey->shared->live_peak / survey->cover->multiplier > (double)run->machine.memory)
        return tc_fail(run->error, TC_LIMIT, "its states outgrow the memory limit");
    if (begun)
        TC_TRY(go_on(survey, query->modulus, survey->allowance));
    const prepared *work = survey->prepared;
    const double states = (double)work->progress.states, passed = (double)work->progress.stop;
    const double stops_left = (double)survey->cover->stops - passed;
    const tc_states_forecast sweep =
        tc_forecast_states(&work->frontier, work->progress.stop, fmax(1, states));
    survey->spent = work->progress.seconds;
    survey->progress = passed / (double)(survey->cover->stops + 1);
    const double state_seconds =
        fmax(STATE_SECONDS, (survey->spent - STOP_SECONDS * passed) / sweep.behind);
    cost->rough = stops_left > 0 && states > 0;
    cost->seconds = cost->rough ? STOP_SECONDS * stops_left + state_seconds * sweep.ahead : 0;
    cost->bytes = (double)survey->budget.used + 16 * (sweep.peak - states);
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    (void)run;
    const prepared *work = query->survey->prepared;
    TC_TRY(go_on(query->survey, query->modulus, INFINITY));
    tc_hashed_finish(values, work->sweep);
    return TC_OK;
}

const tc_engine tc_transfer_hashed_engine = {.method = "transfer",
                                             .name = "transfer-hashed",
                                             .kin = "hashed",
                                             .supports = TC_COVERED | TC_WEIGHTS | TC_TALLIES |
                                                         TC_ALTERNATE_SWEEP,
                                             .draws = TC_COVERED | TC_WEIGHTS,
                                             .estimate = estimate,
                                             .survey_cover = survey_cover,
                                             .count = count,
                                             .unrank = tc_hashed_unrank};
