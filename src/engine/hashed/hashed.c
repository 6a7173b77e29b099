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
#include "base/memory.h"

#include "engine/hashed/hashed.h"

/* What is worked out once for a board, to be swept with any kind of number. */
typedef struct route {
    const tc_task *task;
    tc_budget budget;
    bool compiled;
    tc_ring strip;
    tc_state_graph graph; /* when compiled */
    tc_cover cover;       /* when not */
    tc_keys keys;
} route;

static tc_status prepare_strip(route *way)
{
    /* Compiling takes about as long as this many turns of the replay. */
    const double turns = 40, length = (double)way->strip.length / (double)way->strip.period;
    const double share = way->strip.length == TC_UNLIMITED ? 1 : turns / (turns + length);
    tc_budget *budget = &way->budget;
    way->compiled = true;
    budget->meter.after = 1 - 0.7 * share;
    TC_TRY(tc_state_graph_explore(&way->graph, way->task, &way->strip, budget));
    budget->meter.before = 0.7 * share;
    TC_TRY(tc_state_graph_reduce(&way->graph, budget));
    budget->meter.before = share;
    budget->meter.after = 0;
    return TC_OK;
}

static tc_status prepare_stream(route *way, bool alternate, bool anchored)
{
    const tc_lowering how = {alternate ? TC_SWEEP_ALTERNATE : TC_SWEEP_BEST, .anchored = anchored};
    way->compiled = false;
    way->budget.meter.before = way->budget.meter.after = 0;
    TC_TRY(tc_cover_lower(&way->cover, way->task, how, &way->budget));
    return tc_keys_init(&way->keys, &way->cover, &way->budget);
}

static void clear_route(route *way)
{
    tc_state_graph_clear(&way->graph, &way->budget);
    tc_keys_clear(&way->keys, &way->budget);
    tc_cover_clear(&way->cover, &way->budget);
}

static tc_status sweep(mpz_ptr totals, const route *way, tc_numbers numbers, tc_budget *budget)
{
    if (!way->compiled)
        return tc_hashed_stream(totals, &way->keys, numbers, TC_SIEVE_WHERE_IT_PAYS, budget);
    tc_replay replay;
    tc_status status = tc_replay_init(&replay, &way->graph, way->strip.length, numbers, budget);
    if (status == TC_OK)
        status = tc_replay_to(&replay, way->strip.length, totals);
    tc_replay_clear(&replay);
    return status;
}

/* Weights may be large or negative, so their sum is taken modulo a power of two that is more than
 * twice its size. */
static tc_status sweep_weighted(mpz_ptr values, route *way)
{
    uint64_t bits;
    TC_TRY(tc_cover_bound(&bits, &way->cover, &way->budget));
    mpz_t modulus;
    mpz_init(modulus);
    mpz_setbit(modulus, bits + 1);
    const tc_status status = sweep(values, way, tc_numbers_modulo(modulus), &way->budget);
    for (size_t k = 0; k < way->cover.width; k++)
        if (mpz_tstbit(values + k, bits))
            mpz_sub(values + k, values + k, modulus);
    mpz_clear(modulus);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    TC_TRY(tc_hashed_accept(query->task, run->error));
    const tc_numbers numbers = tc_numbers_modulo(query->modulus);
    route way = {.task = query->task, .budget.run = run};
    tc_status status;
    if (tc_hashed_choose_strip(&way.strip, query)) {
        status = prepare_strip(&way);
        if (status == TC_OK)
            status = sweep(values, &way, numbers, &way.budget);
        clear_route(&way);
        /* The stream holds one frontier, where the graph holds a few slices of them. */
        if (status != TC_LIMIT || !way.budget.exhausted)
            return status;
    }
    status = prepare_stream(&way, query->alternate,
                            !query->alternate && tc_tiles_are_limited(&query->task->tiles));
    if (status == TC_OK)
        status = way.cover.weight_count > 1 && !query->modulus
                     ? sweep_weighted(values, &way)
                     : sweep(values, &way, numbers, &way.budget);
    for (size_t k = 0; status == TC_OK && k < way.cover.width; k++) {
        mpz_mul_ui(values + k, values + k, way.cover.multiplier);
        if (query->modulus)
            mpz_mod(values + k, values + k, query->modulus);
    }
    clear_route(&way);
    return status;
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
                                             .survey_cover = tc_hashed_survey,
                                             .count = count,
                                             .series = series,
                                             .unrank = tc_hashed_unrank};
