/* Finds the residues of each factor of a count, a window of primes at a time. */
#include "arith/residues.h"

#include <stdatomic.h>

typedef struct driver {
    const tc_factoring *factoring;
    const tc_run *run;
    const tc_residue_store *store; /* NULL where nothing is kept */
    uint64_t windows_dealt;        /* by earlier factors */
    atomic_bool ticking;           /* a thread is reporting progress, so no other may */
    atomic_int failure;

    /* The factor in hand. */
    size_t factor;
    tc_run stage; /* its part of the progress, with no message */
    tc_residues table;
    size_t first, stride, count; /* this run's windows */
    atomic_size_t finished;
} driver;

static bool is_shared(const driver *state)
{
    return state->store && state->store->parts;
}

/* `fraction` is of one window. */
static bool tick_window(void *context, double fraction)
{
    driver *state = context;
    if (state->run->tick && !atomic_exchange(&state->ticking, true)) {
        const double windows = ((double)state->finished + fraction) / (double)state->count;
        int none = TC_OK;
        if (tc_run_tick(&state->stage, windows) != TC_OK)
            atomic_compare_exchange_strong(&state->failure, &none, TC_CANCELLED);
        state->ticking = false;
    }
    return state->failure == TC_OK;
}

/* A prime that is passed over gives its place to the next in the window's span. */
static tc_status replace_prime(const driver *state, const tc_window *window, size_t place,
                               size_t taken, const tc_run *run)
{
    const tc_factoring *factoring = state->factoring;
    TC_TRY_SCRATCH(uint64_t, primes, taken + 1, run->error);
    TC_TRY(tc_primes_in_window(&factoring->factors[state->factor].primes, window->number, taken + 1,
                               primes, run->machine.simd, run->error));
    window->primes[place] = primes[taken];
    return factoring->residues(window->residues + place * window->width, factoring->context,
                               state->factor, window->primes + place, 1, run);
}

static tc_window window_at(const driver *state, size_t turn)
{
    return tc_residues_window(&state->table, state->factor, state->first + turn * state->stride);
}

static tc_status fill_window(const driver *state, size_t turn, const tc_run *run)
{
    const tc_factoring *factoring = state->factoring;
    const tc_residue_store *store = state->store;
    const tc_window window = window_at(state, turn);
    bool found = false;
    if (store)
        TC_TRY(store->load(store->context, factoring, &window, &found, run->error));
    if (found)
        return TC_OK;
    TC_TRY(tc_run_tick(run, 0));
    TC_TRY(tc_primes_in_window(&factoring->factors[state->factor].primes, window.number,
                               window.count, window.primes, run->machine.simd, run->error));
    TC_TRY(factoring->residues(window.residues, factoring->context, state->factor, window.primes,
                               window.count, run));
    for (size_t i = 0, taken = window.count; i < window.count; i++)
        while (window.residues[i * window.width] == TC_NO_RESIDUE)
            TC_TRY(replace_prime(state, &window, i, taken++, run));
    return store ? store->save(store->context, factoring, &window, run->error) : TC_OK;
}

/* The first failure is the one that is reported. */
static void take_turn(driver *state, size_t turn, unsigned threads)
{
    if (state->failure != TC_OK)
        return;
    tc_error error;
    tc_run run = *state->run;
    run.machine.threads = threads;
    run.error = &error;
    run.tick = tick_window;
    run.context = state;
    run.before = run.after = 0;
    run.residue_store = NULL;
    const tc_status status = fill_window(state, turn, &run);
    int none = TC_OK;
    if (status != TC_OK && atomic_compare_exchange_strong(&state->failure, &none, (int)status))
        tc_set_message(state->run->error, "%s", error.message);
    state->finished++;
}

static tc_status fill_windows(driver *state)
{
    const unsigned threads = state->run->machine.threads;
    size_t team = threads < state->factoring->concurrent ? threads : state->factoring->concurrent;
    team = team < state->count ? team : state->count;
    state->finished = 0;
    if (team > 1) {
        TC_OMP(parallel for num_threads((int)team) schedule(dynamic))
        for (size_t turn = 0; turn < state->count; turn++)
            take_turn(state, turn, 1);
    } else {
        for (size_t turn = 0; turn < state->count; turn++)
            take_turn(state, turn, threads);
    }
    if (state->failure == TC_CANCELLED)
        return tc_fail(state->run->error, TC_CANCELLED, "cancelled");
    return (tc_status)state->failure;
}

/* Shards take the windows in turn, going on from where the factor before left off. */
static void deal_windows(driver *state)
{
    const size_t windows = tc_residues_windows(&state->table);
    const uint64_t parts = is_shared(state) ? state->store->parts : 1;
    const uint64_t part = is_shared(state) ? state->store->part : 0;
    const uint64_t next = state->windows_dealt % parts;
    state->first = part >= next ? part - next : part + (parts - next);
    state->stride = parts;
    state->count = state->first < windows ? (windows - state->first - 1) / parts + 1 : 0;
    state->windows_dealt += windows;
}

static tc_status do_factor(driver *state, tc_assembly *assembly)
{
    const tc_factor *factor = &state->factoring->factors[state->factor];
    tc_error *error = state->run->error;
    TC_SCOPED(tc_residues_clear) tc_residues table = {0};
    TC_TRY(tc_residues_init(&table, tc_factor_primes(factor),
                            state->factoring->width * factor->columns, factor->primes.per_window,
                            error));
    state->table = table;
    deal_windows(state);
    TC_TRY(fill_windows(state));
    if (!is_shared(state))
        return tc_assembly_add(assembly, factor, &table, error);
    for (size_t turn = 0; turn < state->count; turn++) {
        const tc_window window = window_at(state, turn);
        TC_TRY(state->store->hand_over(state->store->context, &window, error));
    }
    return TC_OK;
}

/* A longer factor has more primes, and as a rule more work for each. */
static double weight(const tc_factor *factor)
{
    return 1 + (double)factor->bits * (double)factor->bits * (double)factor->columns;
}

tc_status tc_count_by_residues(mpz_ptr values, const tc_factoring *factoring, const tc_run *run)
{
    driver state = {
        .factoring = factoring, .run = run, .store = factoring->name ? run->residue_store : NULL};
    TC_SCOPED(tc_assembly_clear) tc_assembly assembly = {0};
    TC_TRY(
        tc_assembly_init(&assembly, factoring->width, factoring->count, &run->machine, run->error));
    double total = 0;
    for (size_t i = 0; i < factoring->count; i++)
        total += weight(&factoring->factors[i]);
    if (is_shared(&state))
        TC_TRY(state.store->announce(state.store->context, factoring, run->error));
    for (double done = 0; state.factor < factoring->count; state.factor++) {
        const double from = done / total;
        done += weight(&factoring->factors[state.factor]);
        state.stage = tc_run_stage(*run, from, done / total);
        state.stage.error = NULL;
        TC_TRY(do_factor(&state, &assembly));
    }
    return is_shared(&state) ? TC_OK
                             : tc_assembly_finish(values, &assembly, factoring->is_sum, run->error);
}
