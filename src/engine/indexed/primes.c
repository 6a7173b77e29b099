/* An exact count from sweeps modulo primes. Each sweep needs less memory than an exact one, takes
 * weights of any size, and can go to a shard of its own.
 *
 * The primes come in pairs of 15 bits. A pair is one sweep modulo their product in words of 32 bits
 * or, where memory is short, two sweeps in words of 16. Either gives the same residues, so the
 * shards and checkpoints of any machines agree. */
#include <math.h>

#include "base/memory.h"
#include "engine/indexed/indexed.h"

/* A total is at most 2^62 times the count, and a best score is below 2^62 in size. */
enum { SCORE_BITS = 62 };

static bool has_enough_primes(const tc_factor *factor)
{
    enum { SHORT_PRIMES = 160 };
    if (factor->primes.bits < TC_LONG_PRIME_BITS)
        return tc_factor_primes(factor) <= SHORT_PRIMES;
    return tc_factor_primes(factor) <=
           tc_prime_windows(&factor->primes) * factor->primes.per_window;
}

tc_status tc_index_factor(tc_factor *factor, const tc_index *index)
{
    const tc_cover *cover = index->cover;
    *factor = (tc_factor){.columns = 1, .primes = {15, 2, 2}, .is_signed = true};
    TC_TRY(tc_cover_bound(&factor->bits, cover, index->store.budget));
    if (cover->tally == TC_TALLY_TOTAL)
        factor->bits += SCORE_BITS;
    else if (tc_tally_is_extreme(cover->tally) && factor->bits < SCORE_BITS)
        factor->bits = SCORE_BITS;
    if (tc_tally_is_extreme(cover->tally) || !has_enough_primes(factor))
        factor->primes = (tc_prime_family){tc_tally_is_extreme(cover->tally) ? 63 : 31, 2, 1};
    if (!has_enough_primes(factor))
        factor->primes.bits = 63;
    return TC_OK;
}

static size_t primes_in_sweep(const tc_factor *factor, tc_word_kind kind)
{
    const size_t fit = (8 * tc_word_bytes(kind) - 1) / factor->primes.bits;
    return fit ? fit : 1;
}

size_t tc_sweeps_in_window(const tc_factor *factor, tc_word_kind kind)
{
    return (factor->primes.per_window - 1) / primes_in_sweep(factor, kind) + 1;
}

/* The cover's bound is about twice too long. Ceilings err by a few bits, but take no weights. */
bool tc_expect_tighter_bound(tc_factor *factor, const tc_index *index, double bits)
{
    const tc_cover *cover = index->cover;
    const double likely = 1.05 * bits + 6;
    const bool pays = cover->weight_count == 1 && likely < TC_CEILING_BITS &&
                      (cover->tally == TC_TALLY_COUNT || cover->tally == TC_TALLY_SPLIT) &&
                      likely + 3 * factor->primes.bits < (double)factor->bits;
    if (pays)
        factor->bits = (uint64_t)likely;
    return pays;
}

/* That release took the largest primes that left a limb room for the guard and 9 bits more, and
 * kept each one's result as a snapshot. One window has the same primes. */
bool tc_take_up_old_primes(tc_factor *factor, const tc_index *index)
{
    const unsigned bits = tc_format_of_limbs(index, NULL).radix - 8 - 9;
    uint64_t first = ((uint64_t)1 << bits) - 1;
    if (!index->store.budget->run->snapshots)
        return false;
    while (!tc_is_prime(first))
        first--;
    mpz_t prime;
    mpz_init_set_ui(prime, first);
    const bool found = tc_sweep_has_old_snapshot(index, prime);
    mpz_clear(prime);
    if (found) {
        factor->primes.bits = bits;
        factor->primes.per_window = tc_factor_primes(factor);
    }
    return found;
}

typedef struct prime_sweeps {
    tc_index *index;
    size_t together; /* primes in a sweep */
    tc_integers values;
    mpz_t modulus;

    /* For the progress through a window. */
    const tc_run *run;
    size_t done, count;
} prime_sweeps;

static bool tick_sweep(void *context, double fraction)
{
    const prime_sweeps *work = context;
    const double primes = (double)work->done + fraction * (double)work->together;
    return tc_run_tick(work->run, fmin(1, primes / (double)work->count)) == TC_OK;
}

/* One sweep, whose progress is a part of the window's. */
static tc_status sweep(prime_sweeps *work, const tc_sweep_goal *goal)
{
    tc_budget *budget = work->index->store.budget;
    const tc_run *whole = budget->run;
    tc_run own = *work->run;
    own.tick = tick_sweep;
    own.context = work;
    for (size_t k = 0; k < work->values.length; k++)
        mpz_set_ui(work->values.values + k, 0);
    budget->run = &own;
    const tc_status status = tc_spread_run(work->values.values, work->index, goal, NULL, NULL);
    budget->run = whole;
    return status;
}

/* Sets the modulus for the sweep that starts at a prime, and returns the prime after its last. */
static size_t set_modulus(prime_sweeps *work, const uint64_t *primes, size_t first)
{
    size_t end = first;
    for (mpz_set_ui(work->modulus, 1); end < work->count && end < first + work->together; end++)
        mpz_mul_ui(work->modulus, work->modulus, primes[end]);
    return end;
}

/* The checkpoint gets a window only when it is whole, so until then its sweeps keep their results.
 */
static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    prime_sweeps *work = context;
    work->run = run;
    work->count = count;
    const size_t width = work->values.length;
    const tc_sweep_goal goal = {work->modulus, .to_keep = work->count > work->together};
    for (work->done = 0; work->done < work->count;) {
        const size_t end = set_modulus(work, primes, work->done);
        TC_TRY(sweep(work, &goal));
        for (; work->done < end; work->done++)
            for (size_t k = 0; k < width; k++)
                *out++ = mpz_fdiv_ui(work->values.values + k, primes[work->done]);
    }
    for (size_t first = 0; goal.to_keep && first < work->count;) {
        first = set_modulus(work, primes, first);
        tc_sweep_discard(work->index, &goal);
    }
    return TC_OK;
}

static tc_status tighten_bound(tc_factor *factor, prime_sweeps *work, const tc_sweep_goal *goal)
{
    TC_TRY(sweep(work, goal));
    uint64_t bits = 0;
    for (size_t k = 0; k < work->values.length; k++)
        if (mpz_sizeinbase(work->values.values + k, 2) > bits)
            bits = mpz_sizeinbase(work->values.values + k, 2);
    if (bits <= TC_CEILING_BITS && bits < factor->bits)
        factor->bits = bits;
    return TC_OK;
}

/* A checkpoint keeps the ceilings to the end, as the saved windows are named by the bound. */
tc_status tc_count_by_sweeps(mpz_ptr values, tc_index *index, const tc_strategy *strategy)
{
    const tc_run *run = index->store.budget->run;
    const size_t width = index->cover->width;
    const tc_sweep_goal bounding = {.ceilings = true, .to_keep = true};
    tc_factor factor = strategy->factor;
    prime_sweeps work = {index, primes_in_sweep(&factor, strategy->kind), .run = run,
                         .count = SIZE_MAX};
    TC_TRY(tc_integers_init(&work.values, width, run->error));
    mpz_init(work.modulus);
    const tc_factoring factoring = {
        width, 1, &factor, find_residues, &work, .name = strategy->cost.residues ? "sweeps" : NULL};
    tc_status status = strategy->bounds_first ? tighten_bound(&factor, &work, &bounding) : TC_OK;
    if (status == TC_OK)
        status = tc_count_by_residues(values, &factoring, run);
    if (status == TC_OK)
        tc_sweep_discard(index, &bounding);
    mpz_clear(work.modulus);
    tc_integers_clear(&work.values);
    return status;
}
