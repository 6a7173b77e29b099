/* The index gives the number of states at every step. Only the numbers' length is left to guess,
 * and that steers no more than the choice of strategy. */
#include <float.h>

#include "engine/indexed/indexed.h"

/* Knuth's estimate of the size of a tree, by walkers that keep to the live states. */
typedef struct random_walks {
    tc_index *index;
    tc_random random;
    size_t count;
    double rate;             /* a guess at the bits that the count gains for each stop */
    uint64_t *states, *next; /* `levels` symbols each; the latter has room for one more */
} random_walks;

/* A large piece leaves fewer choices later. So a move is marked down by the guessed worth of the
 * stops that it covers, which every solution loses alike. */
static double worth_of(const random_walks *walkers, uint32_t move)
{
    const tc_cover *cover = walkers->index->cover;
    if (walkers->index->moves[move].placement == TC_NO_PLACEMENT)
        return 1;
    const tc_cover_placement *placement = &cover->placements[walkers->index->moves[move].placement];
    unsigned stops = 0;
    for (uint32_t i = 0; i < placement->size; i++)
        stops += tc_cover_is_exclusive(cover, tc_cover_items_of(cover, placement)[i]);
    mpz_srcptr weight = cover->weights + placement->weight;
    return (mpz_sizeinbase(weight, 2) < 500 ? fabs(mpz_get_d(weight)) : 0x1p500) *
           exp2(fmax(-500, -walkers->rate * stops));
}

/* Returns the mean worth of a walker's children. Given that mean, it also replaces the walkers by
 * children, one for each such worth. */
static double walk_on(random_walks *walkers, size_t step, double mean)
{
    const tc_index *index = walkers->index;
    const size_t levels = index->levels, bytes = levels * sizeof(uint64_t);
    const double offset = (double)tc_random_below(&walkers->random, 1024) / 1025;
    uint64_t *child = walkers->next + walkers->count * levels, rank;
    double sum = 0;
    size_t made = 0;
    for (size_t i = 0; i < walkers->count; i++)
        for (uint32_t m = index->steps[step].first_move; m < index->steps[step + 1].first_move;
             m++) {
            if (!tc_index_try(index, step, m, walkers->states + i * levels, child, &rank))
                continue;
            sum += worth_of(walkers, m);
            while (mean > 0 && made < walkers->count && (offset + (double)made) * mean < sum)
                memcpy(walkers->next + made++ * levels, child, bytes);
        }
    memcpy(walkers->states, walkers->next, made * bytes);
    return fmax(DBL_MIN, sum / (double)walkers->count);
}

/* Improves a guess. A long sweep is judged by its start. */
static tc_status walk_for_bits(double *bits, tc_index *index, size_t count)
{
    enum { MOST_SLICES = 24 };
    const size_t steps = tc_least(index->step_count, MOST_SLICES * (index->levels + count / 4));
    double stops = 0;
    for (size_t stop = 0; stop < index->cover->stops; stop++)
        stops += tc_cover_is_exclusive(index->cover, stop);
    tc_budget *budget = index->store.budget;
    random_walks walkers = {index, tc_random_seeded(1), count, *bits / fmax(1, stops)};
    TC_TRY_RESERVE(budget, walkers.states, count * index->levels);
    TC_TRY_RESERVE(budget, walkers.next, (count + 1) * index->levels);
    *bits = walkers.rate * stops;
    for (size_t step = 0; step < steps; step++) {
        const double mean = walk_on(&walkers, step, walk_on(&walkers, step, 0));
        *bits += log2(mean) * (double)index->step_count / (double)steps;
        TC_TRY(tc_budget_tick(budget, 64 * count * index->levels, -1));
    }
    return TC_OK;
}

/* The top limb holds a few bits more than the others. */
static double limbs_for(const tc_number_format *format, double bits)
{
    return fmax(1, ceil((bits - 3) / format->radix));
}

/* One sweep whose numbers grow to `bits`, or else keep the words that they start with. */
static tc_cost price(const tc_index *index, const tc_machine *machine, tc_number_format format,
                     double bits, bool meet)
{
    const double steps = (double)index->step_count + 1, held = tc_index_most_held(index);
    const double share = held / fmax(1, (double)index->peak), least = (double)format.limbs;
    double work = 0, most = 0, states = 1, bytes = 0;
    for (size_t i = 0; i < index->step_count; i++) {
        const double reached = meet ? fmin((double)i, steps - (double)i) : (double)i;
        if (format.kind == TC_LIMBS && format.limbs)
            format.limbs = (size_t)fmax(
                least, limbs_for(&format, bits * reached / steps + log2((double)format.guard)));
        const double size = (double)tc_index_size(index, i + 1),
                     own = (double)tc_format_bytes(&format);
        const double moves = index->steps[i + 1].first_move - index->steps[i].first_move;
        work += size * share * (1.5 + own) * (0.6 + 0.09 * sqrt(moves));
        most = fmax(most, own);
        states += size;
        bytes += size * own;
    }
    const double memory = tc_sweep_bytes(index, most, machine->threads) + meet * most * held,
                 dealt = index->dealt * share * bytes / states;
    /* Links follow the work of planning: finding them is serial, and writing them out is not. With
     * a score in the states, few are ever used twice. */
    const double links = 1.5e-8 * (double)index->store.work;
    const double serial = links + 1e-7 * steps + 0.3e-9 * dealt;
    const double shared = links + (index->score_level < index->levels ? 12e-11 : 6e-11) * work +
                          0.5e-9 * memory + meet * held * most * most / 32e9;
    /* In a cluster, the diagrams of the parts about double the index. A route that only just fits
     * would often outgrow the memory. */
    const double margin = 1.02;
    return (tc_cost){
        .seconds = serial + shared,
        .bytes = margin * (memory + (index->processes ? 2 : 1) * (double)index->store.budget->used),
        .vectorised = machine->simd != TC_SIMD_NONE,
        .saves = true,
        .parallel = most * held > 1e5 ? 0.95 * shared / (serial + shared) : 0,
        .imbalance = index->imbalance,
        .traffic = dealt * (1 - 1 / fmax(1, index->processes))};
}

static bool fits(const tc_strategy *strategy, const tc_machine *machine)
{
    return strategy->cost.bytes <= (double)machine->memory;
}

/* Takes a strategy if it is the quickest so far that fits or, while none does, the leanest. */
static void consider(tc_strategy *best, tc_strategy other, const tc_machine *machine)
{
    if (fits(best, machine) ? fits(&other, machine) && other.cost.seconds < best->cost.seconds
                            : other.cost.bytes < best->cost.bytes)
        *best = other;
}

static const tc_strategy impossible = {{INFINITY, INFINITY}};

static tc_strategy in_one_sweep(const tc_index *index, const tc_query *query,
                                const tc_machine *machine, double bits)
{
    tc_number_format format = tc_format_for(index, query->modulus);
    if (format.kind == TC_LIMBS && format.limbs && !tc_index_suits_limbs(index))
        return impossible;
    tc_strategy best = {price(index, machine, format, query->modulus ? 0 : bits, false)};
    /* From both ends the numbers are half as long. Split scores would need a convolution. */
    if (query->series || query->modulus || index->score_level != index->levels || !format.limbs)
        return best;
    /* The guard is given up where it is likely to be all that a further limb would hold. */
    const bool unguarded = limbs_for(&format, bits / 2 + 12) > limbs_for(&format, bits / 2);
    format.guard = unguarded ? 1 : TC_GUARD;
    consider(&best, (tc_strategy){price(index, machine, format, bits, true), true, unguarded},
             machine);
    return best;
}

/* The price is that of the shard with the most windows. */
static tc_strategy by_primes(const tc_index *index, const tc_factor *factor,
                             const tc_machine *machine, uint64_t shards, double bits)
{
    /* The cover's bound is about twice too long. Ceilings err by a few bits, but take no weights.
     * They depend on the order of the additions, and so on the machine: shards cannot use them. */
    const tc_tally tally = index->cover->tally;
    tc_factor likely = *factor;
    likely.bits = (uint64_t)(1.05 * bits + 6);
    const bool bounds_first = !shards && index->cover->weight_count == 1 &&
                              likely.bits < TC_CEILING_BITS &&
                              (tally == TC_TALLY_COUNT || tally == TC_TALLY_SPLIT) &&
                              likely.bits + (uint64_t)3 * factor->primes.bits < factor->bits;
    const size_t per_window = factor->primes.per_window;
    const uint64_t windows =
        (tc_factor_primes(bounds_first ? &likely : factor) - 1) / per_window + 1;
    tc_strategy best = impossible;
    for (size_t together = 1; together <= per_window; together++) {
        mpz_t longest;
        const uint64_t modulus = ((uint64_t)1 << together * factor->primes.bits) - 1;
        const tc_number_format format = tc_format_for(index, mpz_roinit_n(longest, &modulus, 1));
        tc_strategy each = {price(index, machine, format, 0, false), .together = together,
                            .factor = *factor, .bounds_first = bounds_first};
        const uint64_t sweeps =
            bounds_first + ((windows - 1) / tc_greatest(1, shards) + 1) * per_window / together;
        each.cost.seconds *= (double)sweeps;
        each.cost.traffic *= (double)sweeps;
        consider(&best, each, machine);
    }
    return best;
}

/* Whether shards divide the primes among them. All must agree, so it is judged on a fixed machine:
 * they do unless one whole sweep is both clearly quicker than a share, and small. */
static bool is_shared(const tc_index *index, const tc_query *query, const tc_factor *factor,
                      double bits)
{
    const tc_machine standard = {1, (uint64_t)1 << 30, TC_SIMD_AVX2};
    if (!query->shards || query->modulus || !index->peak)
        return false;
    const tc_strategy whole = in_one_sweep(index, query, &standard, bits);
    return !fits(&whole, &standard) ||
           by_primes(index, factor, &standard, query->shards, bits).cost.seconds <
               1.2 * whole.cost.seconds;
}

tc_status tc_strategy_choose(tc_strategy *strategy, const tc_index *index, const tc_query *query,
                             const tc_factor *factor, double bits)
{
    const tc_run *run = index->store.budget->run;
    const tc_machine *machine = &run->machine;
    tc_factor old = *factor;
    *strategy = in_one_sweep(index, query, machine, bits);
    if (!query->series && tc_format_of_limbs(index, NULL).limbs) {
        const bool shared = is_shared(index, query, factor, bits);
        if (shared || strategy->cost.bytes > (double)tc_threshold(TC_ONE_SWEEP_BYTES))
            *strategy = by_primes(index, factor, machine, shared ? query->shards : 0, bits);
        else if (!query->modulus && tc_take_up_old_primes(&old, index))
            *strategy = (tc_strategy){.together = 1, .factor = old};
        else if (!fits(strategy, machine))
            consider(strategy, by_primes(index, factor, machine, 0, bits), machine);
        strategy->cost.residues =
            shared || (strategy->together && !query->modulus && !query->shards && index->peak);
    }
    strategy->cost.bits = bits;
    return isinf(strategy->cost.bytes)
               ? tc_fail(run->error, TC_UNSUPPORTED, "its weights are too large for an array")
               : TC_OK;
}

/* Where the length hardly matters, the proved bound stands for it. */
tc_status tc_guess_bits(double *bits, tc_index *index, const tc_query *query,
                        const tc_factor *factor)
{
    const tc_machine *machine = &index->store.budget->run->machine;
    *bits = index->steps[0].live == TC_EMPTY ? 0 : (double)factor->bits;
    const tc_strategy bounded = in_one_sweep(index, query, machine, *bits);
    const bool is_quick = query->modulus || bounded.cost.seconds < 2e-3;
    if (index->steps[0].live == TC_EMPTY || (is_quick && fits(&bounded, machine)))
        return TC_OK;
    /* Each round's answer is the next one's guess. The method errs low, so the highest stands. */
    enum { MOST_ROUNDS = 4 };
    *bits = 0;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        const double guess = *bits;
        TC_TRY(walk_for_bits(bits, index, bounded.cost.seconds < 2 ? 8 : 48));
        *bits = fmax(*bits, guess);
        if (*bits < 1.05 * guess + 4)
            break;
    }
    return TC_OK;
}
