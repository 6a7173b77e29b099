/* The transfer method with hash tables, for any cover.
 *
 * A sweep passes the cells in turn. A state says which cells ahead are covered already, and its
 * number says in how many ways that can come about. At its first open cell a state lays each piece
 * that fits, and adds its number to that of the state which results, found by hashing. Take
 * dominoes on 2 x 2: the first lies down or across, each of those two states has one way on, and
 * both reach the empty state at the end, whose number is 2.
 *
 * It needs no plan, and meets only the states that can be reached. So it suits those that are few
 * or scattered, as where many tiles have limits. Along a plain strip the same states recur, so it
 * finds them once, merges those that are alike, and replays the additions with no more hashing. See
 * doc/algorithms/hashed.md. */
#include <math.h>

#include "base/memory.h"
#include "cover/guess.h"
#include "engine/hashed/hashed.h"

/* A strip whose states are compiled. */
typedef struct route {
    const tc_task *task;
    tc_budget budget;
    tc_ring strip;
    tc_state_graph graph;
} route;

static tc_status prepare_strip(route *way)
{
    /* Compiling takes about as long as this many turns of the replay. */
    const double turns = 40, length = (double)way->strip.length / (double)way->strip.period;
    const double share = way->strip.length == TC_UNLIMITED ? 1 : turns / (turns + length);
    tc_budget *budget = &way->budget;
    budget->meter.after = 1 - 0.7 * share;
    TC_TRY(tc_state_graph_explore(&way->graph, way->task, &way->strip, budget));
    budget->meter.before = 0.7 * share;
    TC_TRY(tc_state_graph_reduce(&way->graph, budget));
    budget->meter.before = share;
    budget->meter.after = 0;
    return TC_OK;
}

static void clear_route(route *way)
{
    tc_state_graph_clear(&way->graph, &way->budget);
}

static tc_status count_strip(mpz_ptr values, route *way, mpz_srcptr modulus)
{
    tc_replay replay = {0};
    tc_status status = prepare_strip(way);
    if (status == TC_OK)
        status = tc_replay_init(&replay, &way->graph, way->strip.length, tc_numbers_modulo(modulus),
                                &way->budget);
    if (status == TC_OK)
        status = tc_replay_to(&replay, way->strip.length, values);
    tc_replay_clear(&replay);
    clear_route(way);
    return status;
}

/* A sweep in progress. Weights may be large or negative, so their exact sum is taken modulo a power
 * of two that is more than twice its size. */
typedef struct prepared {
    tc_frontier frontier;
    tc_keys keys;
    tc_stream stream;
    mpz_t power; /* that one, or 0 */
} prepared;

static void release(void *state)
{
    mpz_clear(((prepared *)state)->power);
}

static tc_status prepare(tc_survey *survey, const tc_query *query)
{
    TC_TRY(tc_survey_lower(survey, !query->alternate && tc_tiles_are_limited(&query->task->tiles)));
    prepared *work = survey->prepared = tc_budget_alloc(&survey->budget, 1, sizeof *work);
    if (!work)
        return TC_LIMIT;
    mpz_init(work->power);
    return tc_frontier_init(&work->frontier, survey->cover, &survey->budget);
}

static tc_status go_on(tc_survey *survey, mpz_srcptr modulus, double seconds)
{
    prepared *work = survey->prepared;
    if (!work->stream.keys) {
        if (survey->cover->weight_count > 1 && !modulus) {
            uint64_t bits;
            TC_TRY(tc_cover_bound(&bits, survey->cover, &survey->budget));
            mpz_setbit(work->power, bits + 1);
            modulus = work->power;
        }
        TC_TRY(tc_keys_init(&work->keys, survey->cover, &survey->budget));
        TC_TRY(tc_stream_begin(&work->stream, &work->keys, tc_numbers_modulo(modulus),
                               TC_SIEVE_WHERE_IT_PAYS, &survey->budget));
    }
    return tc_stream_go_on(&work->stream, seconds);
}

/* The states cannot be counted without finding them, so the survey is the sweep itself. But the
 * first look is at the frontier alone. */
static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    const double least_state_seconds = 1e-8, least_stop_seconds = 4e-7;
    if (query->series || tc_hashed_choose_strip(&(tc_ring){0}, query))
        return TC_OK;
    TC_TRY(survey->prepared ? go_on(survey, query->modulus, survey->allowance)
                            : prepare(survey, query));
    const prepared *work = survey->prepared;
    const tc_stream *stream = &work->stream;
    const double states = stream->keys ? (double)tc_stream_states(stream) : 1;
    const double stops_left = (double)(survey->cover->stops - stream->stop);
    const tc_states_forecast sweep =
        tc_forecast_states(&work->frontier, stream->stop, fmax(1, states));
    survey->spent = stream->seconds;
    survey->progress = (double)stream->stop / (double)(survey->cover->stops + 1);
    const double state_seconds =
        fmax(least_state_seconds,
             (survey->spent - least_stop_seconds * (double)stream->stop) / sweep.behind);
    cost->rough = stops_left > 0 && states > 0;
    cost->seconds = cost->rough ? least_stop_seconds * stops_left + state_seconds * sweep.ahead : 0;
    cost->bytes = (double)survey->budget.used + 16 * (sweep.peak - states);
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    TC_TRY(tc_hashed_accept(query->task, run->error));
    route way = {.task = query->task, .budget.run = run};
    tc_survey *survey = query->survey;
    if (tc_hashed_choose_strip(&way.strip, query)) {
        const tc_status status = count_strip(values, &way, query->modulus);
        /* The stream holds one frontier, where the graph holds a few slices of them. */
        if (status != TC_LIMIT || !way.budget.exhausted || !survey)
            return status;
        TC_TRY(prepare(survey, query));
    }
    prepared *work = survey->prepared;
    TC_TRY(go_on(survey, query->modulus, INFINITY));
    TC_TRY(tc_stream_finish(values, &work->stream));
    const size_t sign_bit = mpz_sizeinbase(work->power, 2) - 2;
    for (size_t k = 0; k < survey->cover->width; k++) {
        if (mpz_sgn(work->power) && mpz_tstbit(values + k, sign_bit))
            mpz_sub(values + k, values + k, work->power);
        mpz_mul_ui(values + k, values + k, survey->cover->multiplier);
        if (query->modulus)
            mpz_mod(values + k, values + k, query->modulus);
    }
    return TC_OK;
}

static tc_status give_terms(tc_replay *replay, uint64_t period, const tc_series *lengths,
                            tc_term_fn receive, void *context)
{
    tc_status status = TC_OK;
    mpz_t term;
    mpz_init(term);
    for (uint64_t i = 0; i < lengths->terms && status == TC_OK; i++) {
        const uint64_t length = lengths->first + i * lengths->step;
        mpz_set_ui(term, 0);
        if (length % period == 0)
            status = tc_replay_to(replay, length, term);
        if (status == TC_OK)
            status = receive(context, term);
    }
    mpz_clear(term);
    return status;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    const unsigned axis = query->series->axis;
    route way = {.task = query->task, .budget.run = run};
    TC_TRY(
        tc_hashed_any_length(&way.strip, way.task, axis, way.task->board.size[axis], run->error));
    tc_replay replay = {0};
    tc_status status = prepare_strip(&way);
    if (status == TC_OK)
        status = tc_replay_init(&replay, &way.graph, way.strip.length,
                                tc_numbers_modulo(query->modulus), &way.budget);
    if (status == TC_OK)
        status = give_terms(&replay, way.strip.period, query->series, receive, context);
    tc_replay_clear(&replay);
    clear_route(&way);
    return status;
}

const tc_engine tc_transfer_hashed_engine = {.method = "transfer",
                                             .name = "transfer-hashed",
                                             .kin = "hashed",
                                             .supports = TC_COVERED | TC_WEIGHTS | TC_SPLIT |
                                                         TC_SCORES | TC_ALTERNATE_SWEEP,
                                             .draws = TC_COVERED | TC_WEIGHTS,
                                             .estimate = tc_hashed_estimate,
                                             .survey_cover = survey_cover,
                                             .release = release,
                                             .count = count,
                                             .series = series,
                                             .unrank = tc_hashed_unrank};
