/* Spreads the batches of primes over threads, and joins their residues. */
#include "engine/determinant/exact_values.h"

#include <pthread.h>

#include "arith/crt.h"
#include "base/memory.h"

static size_t primes_for(uint64_t bits)
{
    return tc_primes_for_bits(&TC_ELIMINATION_PRIMES, bits);
}

static size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

tc_status tc_elimination_primes(uint64_t **primes, uint64_t bits, const tc_run *run)
{
    const tc_prime_family family = TC_ELIMINATION_PRIMES;
    const size_t count = primes_for(bits);
    tc_prime_source *source;
    *primes = NULL;
    TC_TRY(tc_prime_source_new(&source, &family, run->machine.simd, run->error));
    *primes = tc_alloc(count, sizeof **primes);
    tc_status status = *primes ? TC_OK : tc_out_of_memory(run->error);
    for (size_t first = 0; first < count && status == TC_OK; first += family.per_window)
        status = tc_primes_in_window(source, first / family.per_window,
                                     at_most(count - first, family.per_window), *primes + first,
                                     run->error);
    tc_prime_source_free(source);
    return status;
}

typedef struct team {
    const tc_run *run;
    size_t batches, finished;
    tc_status status; /* the first failure */
    pthread_mutex_t lock;
} team;

/* Each batch ticks through here, so that the caller hears from one thread at a time. */
static bool tick_team(void *context, double fraction)
{
    team *t = context;
    pthread_mutex_lock(&t->lock);
    if (t->status == TC_OK)
        t->status = tc_run_tick(t->run, ((double)t->finished + fraction) / (double)t->batches);
    const bool going = t->status == TC_OK;
    pthread_mutex_unlock(&t->lock);
    return going;
}

static void run_batch(team *t, uint64_t *out, const tc_elimination *elimination,
                      const uint64_t *primes, size_t count)
{
    if (!tick_team(t, 0))
        return;
    tc_error error;
    const tc_run own = {t->run->machine, &error, tick_team, t};
    const tc_status status = tc_elimination_residues(out, elimination, primes, count, &own);
    pthread_mutex_lock(&t->lock);
    t->finished++;
    if (t->status == TC_OK && status != TC_OK)
        t->status = tc_fail(t->run->error, status, "%s", error.message);
    pthread_mutex_unlock(&t->lock);
}

static tc_status find_residues(uint64_t *residues, const tc_elimination *elimination,
                               const uint64_t *primes, size_t count, const tc_run *run)
{
    enum { LEAST_WORK_FOR_THREADS = 1 << 16 };
    const size_t lanes = tc_elimination_lanes(run->machine.simd);
    const size_t width = tc_elimination_values(elimination);
    team t = {
        .run = run, .batches = (count + lanes - 1) / lanes, .lock = PTHREAD_MUTEX_INITIALIZER};
    const size_t work = elimination->matrix.size * elimination->schedule.width;
    const size_t threads =
        work < LEAST_WORK_FOR_THREADS ? 1 : at_most(run->machine.threads, t.batches);
    (void)threads;
    TC_OMP(parallel for num_threads((int)threads) schedule(dynamic) if (threads > 1))
    for (size_t first = 0; first < count; first += lanes)
        run_batch(&t, residues + first * width, elimination, primes + first,
                  at_most(count - first, lanes));
    return t.status;
}

tc_status tc_elimination_exact(mpz_ptr values, const tc_elimination *elimination,
                               const uint64_t *primes, uint64_t bits, const tc_run *run)
{
    const size_t count = primes_for(bits), width = tc_elimination_values(elimination);
    uint64_t *residues = tc_alloc(count, width * sizeof *residues);
    if (!residues)
        return tc_out_of_memory(run->error);
    mpz_t product;
    mpz_init(product);
    tc_status status = find_residues(residues, elimination, primes, count, run);
    if (status == TC_OK)
        status = tc_crt(values, product, width, primes, residues, count, &run->machine, run->error);
    mpz_clear(product);
    tc_free(residues);
    return status;
}
