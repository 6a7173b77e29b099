/* The transfer method for any tiles on any board. See doc/algorithms/hashed.md. */
#include "base/memory.h"

#include "engine/hashed/pick.h"
#include "engine/hashed/plan.h"
#include "engine/hashed/replay.h"
#include "engine/hashed/stream.h"

/* What is worked out once for a board, to be swept with any kind of number. */
typedef struct route {
    const tc_task *task;
    tc_budget budget;
    bool compiled;
    tc_ring strip;
    tc_state_graph graph; /* when compiled */
    tc_cover cover;       /* when not */
    tc_keys keys;
    tc_factor factor;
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
    const tc_lowering how = {alternate ? TC_COURSE_ALTERNATE : TC_COURSE_BEST,
                             .anchored = anchored};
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

static tc_status count_by_residues(mpz_ptr values, const tc_query *query, const tc_run *run);

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    tc_cost cost;
    if (query->shards && tc_hashed_estimate(&cost, query, &run->machine, NULL) == TC_OK &&
        cost.residues)
        return count_by_residues(values, query, run);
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
    status = prepare_stream(&way, query->alternate, !query->alternate);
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

/* One sweep that only rounds up bounds every value. Its additions come in an order that depends
 * on the query alone, so the bound does too. */
static tc_status find_factor(route *way, const tc_run *run)
{
    enum { PRIME_BITS = 62, WIDE_WINDOW = 8, BITS_FOR_WIDE_WINDOWS = 2000 };
    const uint64_t width = tc_task_width(way->task);
    tc_integers bounds;
    TC_TRY(tc_integers_init(&bounds, width, run->error));
    const tc_status status =
        sweep(bounds.values, way, (tc_numbers){TC_NUMBER_CEILING, 1, NULL}, &way->budget);
    uint64_t bits = 1;
    for (size_t i = 0; i < width; i++)
        if (mpz_sizeinbase(bounds.values + i, 2) > bits)
            bits = mpz_sizeinbase(bounds.values + i, 2);
    tc_integers_clear(&bounds);
    const size_t per_window = bits > BITS_FOR_WIDE_WINDOWS ? WIDE_WINDOW : way->compiled ? 1 : 2;
    way->factor = (tc_factor){.bits = bits, .columns = 1, .primes = {PRIME_BITS, 2, per_window}};
    return status;
}

static void close_route(void *state)
{
    clear_route(state);
    tc_free(state);
}

static tc_status open_route(void **state, tc_factoring *factoring, const tc_query *query,
                            const tc_run *run)
{
    TC_TRY(tc_hashed_accept(query->task, run->error));
    route *way = tc_alloc(1, sizeof *way);
    if (!way)
        return tc_out_of_memory(run->error);
    *way = (route){.task = query->task, .budget.run = run};
    tc_status status = tc_hashed_choose_strip(&way->strip, query)
                           ? prepare_strip(way)
                           : prepare_stream(way, query->alternate, false);
    if (status == TC_OK)
        status = find_factor(way, run);
    if (status != TC_OK) {
        close_route(way);
        return status;
    }
    *factoring = (tc_factoring){.count = 1, .factors = &way->factor};
    *state = way;
    return TC_OK;
}

static tc_status residues(uint64_t *out, void *state, size_t factor, const uint64_t *primes,
                          size_t prime_count, const tc_run *run)
{
    (void)factor;
    const route *way = state;
    tc_budget budget = {.run = run, .used = way->budget.used};
    tc_integers totals;
    TC_TRY(tc_integers_init(&totals, prime_count * tc_task_width(way->task), run->error));
    const tc_status status =
        sweep(totals.values, way, (tc_numbers){TC_NUMBER_RESIDUES, prime_count, primes}, &budget);
    for (size_t i = 0; i < totals.length; i++)
        out[i] = mpz_get_ui(totals.values + i);
    tc_integers_clear(&totals);
    return status;
}

static tc_status count_by_residues(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    void *way;
    tc_factoring factoring;
    TC_TRY(open_route(&way, &factoring, query, run));
    factoring.width = tc_task_width(query->task);
    factoring.residues = residues;
    factoring.context = way;
    factoring.name = tc_transfer_hashed_engine.name;
    const tc_status status = tc_count_by_residues(values, &factoring, run);
    close_route(way);
    return status;
}

/* One turn of the ring is a linear map on the carried nodes, so by the Cayley-Hamilton theorem
 * every period-th term obeys a recurrence of that order. The terms between them are 0. */
static tc_status order_bound(tc_order_bound *bound, const tc_task *task, unsigned axis,
                             const tc_run *run)
{
    route way = {.task = task, .budget.run = run};
    TC_TRY(tc_hashed_any_length(&way.strip, task, axis, TC_UNLIMITED, run->error));
    for (size_t t = 0; t < task->tiles.count; t++)
        if (tc_tile_needs_counting(&task->tiles.tiles[t], UINT64_MAX) &&
            task->tiles.tiles[t].max_copies > UINT32_MAX)
            return tc_fail(run->error, TC_UNSUPPORTED, "a tile has too many copies to follow");
    size_t carried = 0;
    tc_status status = prepare_strip(&way);
    if (status == TC_OK)
        status = tc_state_graph_count_carried(&carried, &way.graph, &way.budget);
    *bound = (tc_order_bound){way.strip.period * carried, 0};
    clear_route(&way);
    return status;
}

const tc_engine tc_transfer_hashed_engine = {.method = "transfer",
                                             .name = "transfer-frontier",
                                             .kin = "hashed",
                                             .supports = TC_COVERED | TC_WEIGHTS | TC_SPLIT |
                                                         TC_SCORES | TC_ALTERNATE_SWEEP,
                                             .draws = TC_COVERED | TC_WEIGHTS,
                                             .estimate = tc_hashed_estimate,
                                             .count = count,
                                             .series = series,
                                             .order_bound = order_bound,
                                             .unrank = tc_hashed_unrank};
