/* The driver that all multi-modular engines share. */
#include "plan/residues.h"

#include "base/memory.h"
#include "plan/rebuild.h"
#include "store/shard.h"

/* Below this, waking the threads costs more than they save. */
#define WORTH_THREADS_SECONDS 5e-4

typedef struct driver {
    const tc_plan *plan;
    const tc_query *query;
    void *state;
    tc_factoring factoring;
    size_t width;
    tc_assembly assembly;
    uint64_t windows_dealt; /* by earlier factors */

    /* The factor in hand. */
    size_t factor;
    uint64_t key;
    tc_residues table;
    tc_prime_source *primes;
    size_t first, stride, count; /* this run's windows */
} driver;

/* Names the factor in a checkpoint by all that its residues depend on. */
static tc_status name_factor(driver *run, tc_error *error)
{
    const tc_factor *factor = &run->factoring.factors[run->factor];
    tc_buffer name = {0};
    tc_task_describe(&name, run->query->task);
    const char *stored_name = run->factoring.stored_name;
    tc_record_add_text(&name, stored_name ? stored_name : run->plan->engine->name);
    const uint64_t numbers[] = {run->query->alternate, run->factoring.count,
                                factor->bits,          factor->columns,
                                factor->conductor,     factor->primes.bits,
                                factor->primes.step,   factor->primes.per_window};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        tc_record_add_number(&name, numbers[i]);
    run->key = tc_hash(TC_HASH_START, name.text, name.length);
    const bool failed = name.failed;
    tc_buffer_clear(&name);
    return failed ? tc_out_of_memory(error) : TC_OK;
}

static tc_window window_at(const driver *run, size_t turn)
{
    return tc_residues_window(&run->table, run->factor, run->first + turn * run->stride);
}

static tc_status fill_window(const driver *run, size_t turn, tc_work *work)
{
    const tc_window window = window_at(run, turn);
    bool found = false;
    if (work->checkpoint)
        TC_TRY(tc_checkpoint_load_window(work->checkpoint, run->key, &window, &found, work->error));
    if (found)
        return TC_OK;
    TC_TRY(tc_work_tick(work, 0));
    TC_TRY(
        tc_primes_in_window(run->primes, window.number, window.count, window.primes, work->error));
    const tc_run engine_run = tc_work_run(work);
    TC_TRY(run->plan->engine->residues(window.residues, run->state, run->factor, window.primes,
                                       window.count, &engine_run));
    /* The planner asks for residues only where they are worth saving. */
    return work->checkpoint && run->plan->wants_residues
               ? tc_checkpoint_save_window(work->checkpoint, run->key, &window, work->error)
               : TC_OK;
}

static unsigned team_size(const driver *run, const tc_work *work)
{
    size_t team = work->machine.threads;
    team = team < run->factoring.concurrent ? team : run->factoring.concurrent;
    team = team < run->count ? team : run->count;
    return team > 1 && run->plan->cost.seconds > WORTH_THREADS_SECONDS ? (unsigned)team : 1;
}

static tc_status fill_windows(const driver *run, const tc_work *work)
{
    const unsigned team = team_size(run, work);
    const double share = 1 / (double)(run->count ? run->count : 1);
    if (team == 1) {
        for (size_t turn = 0; turn < run->count; turn++) {
            tc_work part = tc_work_part(work, (double)turn * share, (double)(turn + 1) * share);
            TC_TRY(fill_window(run, turn, &part));
        }
        return TC_OK;
    }
    atomic_int failure = TC_OK;
    TC_OMP(parallel for num_threads(team) schedule(dynamic))
    for (size_t turn = 0; turn < run->count; turn++) {
        if (atomic_load(&failure) != TC_OK)
            continue;
        tc_error error;
        tc_work part = tc_work_part(work, (double)turn * share, (double)(turn + 1) * share);
        part.machine.threads = 1;
        part.silent = work->silent || tc_thread_number() != 0;
        part.error = &error;
        const tc_status status = fill_window(run, turn, &part);
        int none = TC_OK;
        if (status != TC_OK && atomic_compare_exchange_strong(&failure, &none, (int)status))
            *work->error = error;
    }
    return (tc_status)atomic_load(&failure);
}

/* Windows go round the shards in turn, across all factors. */
static void deal_windows(driver *run, const tc_shard *shard)
{
    const size_t windows = tc_residues_windows(&run->table);
    run->first = 0;
    run->stride = shard ? shard->parts : 1;
    if (shard) {
        const uint64_t next = run->windows_dealt % shard->parts;
        run->first = shard->part >= next ? shard->part - next : shard->part + (shard->parts - next);
    }
    run->count = run->first < windows ? (windows - run->first - 1) / run->stride + 1 : 0;
    run->windows_dealt += windows;
}

static tc_status do_factor(driver *run, const tc_work *work, tc_shard *shard)
{
    const tc_factor *factor = &run->factoring.factors[run->factor];
    TC_TRY(tc_residues_init(&run->table, tc_factor_primes(factor), run->width * factor->columns,
                            factor->primes.per_window, work->error));
    deal_windows(run, shard);
    if (work->checkpoint)
        TC_TRY(name_factor(run, work->error));
    TC_TRY(tc_prime_source_new(&run->primes, &factor->primes, work->machine.simd, work->error));
    const tc_status status = fill_windows(run, work);
    tc_prime_source_free(run->primes);
    TC_TRY(status);
    if (!shard)
        return tc_assembly_add(&run->assembly, factor, &run->table, work->error);
    for (size_t turn = 0; turn < run->count; turn++) {
        const tc_window window = window_at(run, turn);
        TC_TRY(tc_shard_add_window(shard, &window, work->error));
    }
    return TC_OK;
}

/* A longer factor has more primes, and as a rule more work for each. */
static double weight(const tc_factor *factor)
{
    return 1 + (double)factor->bits * (double)factor->bits * (double)factor->columns;
}

static tc_status do_factors(driver *run, const tc_work *work)
{
    double total = 0, done = 0;
    for (size_t i = 0; i < run->factoring.count; i++)
        total += weight(&run->factoring.factors[i]);
    if (work->shard)
        TC_TRY(tc_shard_add_factoring(work->shard, work->label, run->plan->method, run->width,
                                      &run->factoring, work->error));
    for (run->factor = 0; run->factor < run->factoring.count; run->factor++) {
        const double share = weight(&run->factoring.factors[run->factor]) / total;
        const tc_work part = tc_work_part(work, done, done + share);
        done += share;
        const tc_status status = do_factor(run, &part, work->shard);
        tc_residues_clear(&run->table);
        TC_TRY(status);
    }
    return TC_OK;
}

tc_status tc_count_by_residues(mpz_ptr values, const tc_plan *plan, const tc_query *query,
                               tc_work *work)
{
    driver run = {.plan = plan, .query = query, .width = tc_task_width(query->task)};
    tc_work opening = tc_work_part(work, 0, 0.02);
    const tc_run engine_run = tc_work_run(&opening);
    TC_TRY(plan->engine->open(&run.state, &run.factoring, query, &engine_run));

    tc_work rest = tc_work_part(work, 0.02, 1);
    rest.shard = work->shard;
    tc_status status = tc_assembly_init(&run.assembly, run.width, run.factoring.count,
                                        &work->machine, work->error);
    if (status == TC_OK)
        status = do_factors(&run, &rest);
    if (plan->engine->close)
        plan->engine->close(run.state);
    if (status == TC_OK && !work->shard)
        status = tc_assembly_finish(values, &run.assembly, work->error);
    tc_assembly_clear(&run.assembly);
    return status;
}
