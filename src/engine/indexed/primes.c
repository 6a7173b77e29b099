/* An exact count from sweeps modulo primes. Each sweep needs less memory than an exact one, takes
 * weights of any size, and can go to a shard of its own.
 *
 * The primes come in pairs of 15 bits. A pair is one sweep modulo their product in words of 32 bits
 * or, where memory is short, two sweeps in words of 16. Either gives the same residues, so the
 * shards and checkpoints of any machines agree. */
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

/* That release took the largest primes that left a limb room for the guard and 9 bits more, and
 * kept each one's result as a snapshot. One window has the same primes. */
bool tc_take_up_old_primes(tc_factor *factor, const tc_index *index)
{
    const unsigned bits = tc_format_of_limbs(index, NULL).radix - 8 - 9;
    uint64_t first = ((uint64_t)1 << bits) - 1;
    while (index->store.budget->run->snapshots && !tc_is_prime(first))
        first--;
    mpz_t prime;
    if (!tc_sweep_has_snapshot(index, mpz_roinit_n(prime, &first, 1), TC_OLD_LAYOUT))
        return false;
    factor->primes.bits = bits;
    factor->primes.per_window = tc_factor_primes(factor);
    return true;
}

typedef struct prime_sweeps {
    tc_index *index;
    size_t together; /* primes in a sweep: one or two */
    mpz_ptr values;
} prime_sweeps;

/* Sweeps as one stage of a run. */
static tc_status sweep_in(tc_run stage, mpz_ptr values, tc_index *index, tc_sweep_goal goal)
{
    tc_budget *budget = index->store.budget;
    const tc_run *whole = budget->run;
    budget->run = &stage;
    const tc_status status = tc_sweep_run(values, index, goal);
    budget->run = whole;
    return status;
}

/* The checkpoint gets a window only when it is whole, so until then its sweeps keep their results.
 */
static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    const prime_sweeps *work = context;
    const size_t sweeps = (count - 1) / work->together + 1;
    TC_INTEGER(modulus);
    const tc_sweep_goal goal = {modulus, TC_GUARDED_LAYOUT, .to_keep = count > work->together};
    for (size_t first = 0; first < count; first += work->together) {
        const size_t end = tc_least(count, first + work->together);
        mpz_set_ui(modulus, primes[first] * (first + 1 < end ? primes[first + 1] : 1));
        TC_TRY(sweep_in(tc_run_turn(*run, first / work->together, sweeps), work->values,
                        work->index, goal));
        for (size_t i = first; i < end; i++)
            for (size_t k = 0; k < work->index->cover->width; k++)
                *out++ = mpz_fdiv_ui(work->values + k, primes[i]);
    }
    /* A window of several sweeps has one prime in each. */
    for (size_t i = 0; goal.to_keep && i < count; i++) {
        mpz_set_ui(modulus, primes[i]);
        tc_sweep_discard(work->index, goal);
    }
    return TC_OK;
}

/* A checkpoint keeps the ceilings to the end, as the saved windows are named by the bound. */
tc_status tc_count_by_sweeps(mpz_ptr values, tc_index *index, const tc_strategy *strategy)
{
    const tc_run *run = index->store.budget->run;
    const size_t width = index->cover->width;
    TC_TRY_INTEGERS(swept, width, run->error);
    const tc_sweep_goal bounding = {.layout = TC_CEILINGS_LAYOUT, .to_keep = true};
    tc_factor factor = strategy->factor;
    if (strategy->bounds_first) {
        /* The progress is that of the windows. */
        TC_TRY(sweep_in(tc_run_stage(*run, 0, 0), swept.values, index, bounding));
        uint64_t bits = 0;
        for (size_t k = 0; k < width; k++)
            bits = tc_greatest(bits, mpz_sizeinbase(swept.values + k, 2));
        factor.bits = bits <= TC_CEILING_BITS ? tc_least(bits, factor.bits) : factor.bits;
    }
    prime_sweeps work = {index, strategy->together, swept.values};
    const tc_factoring factoring = {
        width, 1, &factor, find_residues, &work, .name = strategy->cost.residues ? "sweeps" : NULL};
    TC_TRY(tc_count_by_residues(values, &factoring, run));
    tc_sweep_discard(index, bounding);
    return TC_OK;
}
