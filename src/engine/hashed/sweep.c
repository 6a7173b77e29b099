/* The sweep that counts. Each state carries its number of partial tilings, and hands it on to its
 * children when the sweep reaches its stop.
 *
 * Threads share a round of steps. First each steps its own batches of parents. Then each takes a
 * share of all the children, which are shared out by jump so that no two threads use one table. */
#include "engine/hashed/hashed.h"

/* To set up the moves of a stop, for each of them, and for each word of a state that is handled. */
#define STOP_SECONDS 4e-7
#define MOVE_SECONDS 2e-8
#define STATE_SECONDS 1.4e-8
#define WORD_SECONDS 1e-9

enum { ROUND_BATCHES = 32, SHARES = 5 };

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a word serves as one of GMP's limbs");

typedef struct step_batch {
    tc_successors children;
    size_t first_parent;
    size_t shares[SHARES + 1]; /* where each starts in the children's `order` */
} step_batch;

/* A payload is a number of `limbs` limbs. For a total, another follows: the sum of the statistic.
 * For an extreme, the count is of the best score alone, which follows it.
 *
 * A plain count without a modulus gains limbs as it needs them. Weights and scores may be large or
 * negative, so their exact sum is taken modulo a power of two that is more than twice its size. */
struct tc_hashed_sweep {
    const tc_cover *cover;
    tc_budget *budget;
    tc_keys keys;
    tc_stepper stepper;
    bool is_plain, is_exact;
    size_t limbs, stride;
    mp_limb_t *modulus; /* or NULL */

    tc_states *ring; /* stop s has ring[s & last], as no jump is longer than the window */
    size_t last, stop;
    double seconds;

    step_batch batches[ROUND_BATCHES];
    size_t first_parent, end_parent, batch_count; /* of the round */
    atomic_bool carried; /* some exact sum of the round outgrew its limbs */
};

static tc_states *states_at(const tc_hashed_sweep *sweep, size_t jump)
{
    return &sweep->ring[(sweep->stop + jump) & sweep->last];
}

/* ---- Numbers ---- */

static inline bool add_limbs(mp_limb_t *sum, const mp_limb_t *term, size_t limbs)
{
    enum { FEW = 4 };
    if (limbs > FEW)
        return mpn_add_n(sum, sum, term, (mp_size_t)limbs);
    tc_uint128 carry = 0;
    for (size_t i = 0; i < limbs; i++, carry >>= 64) {
        carry += (tc_uint128)sum[i] + term[i];
        sum[i] = (uint64_t)carry;
    }
    return carry != 0;
}

/* Returns whether an exact sum carried out of its last limb. */
TC_EXPANDED bool add(mp_limb_t *sum, const mp_limb_t *term, size_t limbs, const mp_limb_t *modulus)
{
    if (!modulus)
        return add_limbs(sum, term, limbs);
    if (limbs == 1)
        *sum = tc_add_mod(*sum, *term, *modulus);
    else if (add_limbs(sum, term, limbs) || mpn_cmp(sum, modulus, (mp_size_t)limbs) >= 0)
        mpn_sub_n(sum, sum, modulus, (mp_size_t)limbs);
    return false;
}

static void add_product(mp_limb_t *sum, const mp_limb_t *term, mpz_srcptr weight, mpz_t room,
                        const tc_hashed_sweep *sweep)
{
    const mp_size_t limbs = (mp_size_t)sweep->limbs;
    if (mpz_cmp_ui(weight, 1) == 0) {
        add(sum, term, sweep->limbs, sweep->modulus);
        return;
    }
    mpz_t view;
    mpz_mul(room, weight, mpz_roinit_n(view, term, limbs));
    mpz_add(room, room, mpz_roinit_n(view, sum, limbs));
    mpz_mod(room, room, mpz_roinit_n(view, sweep->modulus, limbs));
    for (mp_size_t i = 0; i < limbs; i++)
        sum[i] = mpz_getlimbn(room, i);
}

/* A best score is held as its distance from this, in the direction that is sought. Scores are below
 * 2^62 in size, so it is positive, and beats the 0 of a new entry. */
#define NO_SCORE ((uint64_t)1 << 62)

/* Whether a score is as good as the payload's. If it is better, the payload starts afresh. */
static bool attains_best(uint64_t *payload, uint64_t score, size_t limbs)
{
    if (score > payload[limbs]) {
        memset(payload, 0, limbs * sizeof *payload);
        payload[limbs] = score;
    }
    return score == payload[limbs];
}

/* Adds a parent's payload to a child's, with the weight and score of the placement between. */
static void add_placed(uint64_t *sum, const uint64_t *term, const tc_cover_placement *placement,
                       mpz_t room, const tc_hashed_sweep *sweep)
{
    const tc_tally tally = sweep->cover->tally;
    const size_t limbs = sweep->limbs;
    mpz_srcptr weight = sweep->cover->weights + placement->weight;
    const int64_t gain = tc_tally_seeks_most(tally) ? placement->score : -placement->score;
    if (tc_tally_is_extreme(tally) && !attains_best(sum, term[limbs] + (uint64_t)gain, limbs))
        return;
    if (!tc_tally_is_value(tally))
        add_product(sum, term, weight, room, sweep);
    if (tally == TC_TALLY_TOTAL) {
        add_product(sum + limbs, term + limbs, weight, room, sweep);
        mpz_mul_si(room, weight, placement->score);
        add_product(sum + limbs, term, room, room, sweep);
    }
}

/* ---- Rounds ---- */

/* Short jumps are the commonest, and the last share takes all the long ones. */
static size_t share_of(uint32_t jump)
{
    return (jump < SHARES ? jump : SHARES) - 1;
}

static tc_status find_children(void *context, size_t which)
{
    tc_hashed_sweep *sweep = context;
    step_batch *batch = &sweep->batches[which];
    batch->first_parent = sweep->first_parent + which * sweep->stepper.batch;
    const size_t left = sweep->end_parent - batch->first_parent;
    tc_stepper_step(&sweep->stepper, &batch->children,
                    states_at(sweep, 0)->entries + batch->first_parent * sweep->stride,
                    left < sweep->stepper.batch ? left : sweep->stepper.batch, sweep->stride);
    const tc_successors children = batch->children;
    size_t places[SHARES + 1] = {0};
    for (size_t i = 0; i < children.count; i++)
        places[share_of(children.jumps[i]) + 1]++;
    for (size_t share = 0; share < SHARES; share++)
        places[share + 1] += places[share];
    memcpy(batch->shares, places, sizeof places);
    for (uint32_t i = 0; i < children.count; i++)
        children.order[places[share_of(children.jumps[i])]++] = i;
    return TC_OK;
}

/* Adds their parents' payloads to the children of one share of a batch. Their notes, in sorted
 * order, tell which sums carried out. `room` is NULL for a plain count. */
TC_EXPANDED tc_status hand_on_batch(tc_hashed_sweep *sweep, const step_batch *batch, size_t share,
                                    size_t words, size_t stride, mpz_ptr room)
{
    const tc_successors children = batch->children;
    const uint64_t *terms = states_at(sweep, 0)->entries + batch->first_parent * stride + words;
    const mp_limb_t *modulus = sweep->modulus;
    tc_states *const ring = sweep->ring;
    const size_t stop = sweep->stop, last = sweep->last, end = batch->shares[share + 1];
    for (size_t at = batch->shares[share], fetched = at; at < end; at++) {
        for (; fetched < end && fetched < at + TC_STATES_LOOKAHEAD; fetched++) {
            const size_t ahead = children.order[fetched];
            tc_states_prefetch(&ring[(stop + children.jumps[ahead]) & last],
                               children.keys + ahead * words, words, stride);
        }
        const size_t i = children.order[at];
        const tc_origin origin = children.origins[i];
        const uint64_t *term = terms + origin.parent * stride;
        uint64_t *sum = tc_states_enter(&ring[(stop + children.jumps[i]) & last],
                                        children.keys + i * words, words, stride, sweep->budget);
        if (!sum)
            return TC_LIMIT;
        if (room) {
            add_placed(sum, term, &sweep->cover->placements[sweep->stepper.placements[origin.move]],
                       room, sweep);
            continue;
        }
        children.notes[at] = add(sum, term, stride - words, modulus);
        if (children.notes[at])
            sweep->carried = true;
    }
    return TC_OK;
}

/* The commonest sizes become constants. */
static tc_status hand_on(void *context, size_t share)
{
    tc_hashed_sweep *sweep = context;
    const size_t words = sweep->keys.words, stride = sweep->stride;
    TC_INTEGER(room);
    for (const step_batch *batch = sweep->batches; batch < sweep->batches + sweep->batch_count;
         batch++) {
        if (sweep->is_plain && stride == 2)
            TC_TRY(hand_on_batch(sweep, batch, share, 1, 2, NULL));
        else if (sweep->is_plain && words == 1)
            TC_TRY(hand_on_batch(sweep, batch, share, 1, stride, NULL));
        else
            TC_TRY(
                hand_on_batch(sweep, batch, share, words, stride, sweep->is_plain ? NULL : room));
    }
    return TC_OK;
}

/* Gives every number more limbs, and puts the round's carries there. */
static tc_status settle_carries(tc_hashed_sweep *sweep)
{
    const size_t words = sweep->keys.words, stride = sweep->stride, more = 1 + sweep->limbs / 8;
    for (size_t i = 0; i <= sweep->last; i++)
        TC_TRY(tc_states_widen(&sweep->ring[i], stride, stride + more, sweep->budget));
    sweep->limbs += more;
    sweep->stride += more;
    sweep->carried = false;
    for (size_t b = 0; b < sweep->batch_count; b++) {
        const tc_successors *children = &sweep->batches[b].children;
        for (size_t at = 0; at < children->count; at++) {
            const size_t i = children->order[at];
            tc_states_probe(states_at(sweep, children->jumps[i]), children->keys + i * words, words,
                            sweep->stride)[stride] += children->notes[at];
        }
    }
    return TC_OK;
}

/* A state tries each move in turn, wide keys have slower loops, and weights go through GMP. */
static double state_seconds(const tc_hashed_sweep *sweep)
{
    const tc_keys *keys = &sweep->keys;
    const size_t words = sweep->stride + sweep->stepper.move_count / 2 +
                         (keys->words > 1 ? 4 * keys->words : 0) +
                         (sweep->is_plain ? 0 : 10 + 4 * (sweep->stride - keys->words));
    return STATE_SECONDS + WORD_SECONDS * (double)words;
}

/* Takes the next few of a stop's `count` states. */
static tc_status take_round(tc_hashed_sweep *sweep, size_t count)
{
    tc_budget *budget = sweep->budget;
    const size_t batch = sweep->stepper.batch, left = count - sweep->end_parent;
    const size_t most = (budget->run->machine.threads > 1 ? ROUND_BATCHES : 1) * batch;
    size_t handled = left < most ? left : most;
    sweep->first_parent = sweep->end_parent;
    sweep->end_parent += handled;
    sweep->batch_count = (handled + batch - 1) / batch;
    for (size_t i = 0; i < sweep->batch_count; i++)
        if (!sweep->batches[i].children.keys)
            TC_TRY(tc_successors_init(&sweep->batches[i].children, &sweep->stepper, budget));
    TC_TRY(tc_budget_share(budget, sweep->batch_count, handled * sweep->stepper.move_count,
                           find_children, sweep));
    for (size_t i = 0; i < sweep->batch_count; i++)
        handled += sweep->batches[i].children.count;
    TC_TRY(tc_budget_share(budget, SHARES, handled * sweep->stride, hand_on, sweep));
    if (sweep->carried)
        TC_TRY(settle_carries(sweep));
    sweep->seconds += (double)handled * state_seconds(sweep);
    return tc_budget_tick(budget, handled * sweep->stride,
                          (double)sweep->stop / (double)sweep->cover->stops);
}

static tc_status pass_stop(tc_hashed_sweep *sweep)
{
    tc_states *here = states_at(sweep, 0);
    if (!here->count)
        return TC_OK;
    tc_states_pack(here, sweep->keys.words, sweep->stride);
    tc_stepper_visit(&sweep->stepper, sweep->stop, here->count);
    sweep->seconds += STOP_SECONDS + MOVE_SECONDS * (double)sweep->stepper.move_count;
    for (sweep->end_parent = 0; sweep->end_parent < here->count;)
        TC_TRY(take_round(sweep, here->count));
    tc_states_clear(here, sweep->budget);
    return TC_OK;
}

/* ---- The whole sweep ---- */

static tc_status choose_numbers(tc_hashed_sweep *sweep, mpz_srcptr modulus)
{
    const tc_cover *cover = sweep->cover;
    const bool is_total = cover->tally == TC_TALLY_TOTAL;
    const bool is_counted = !tc_tally_is_value(cover->tally);
    sweep->is_plain = cover->weight_count == 1 && !is_total && !tc_tally_is_extreme(cover->tally);
    sweep->is_exact = !modulus;
    TC_INTEGER(power);
    if (!modulus && !sweep->is_plain && is_counted) {
        uint64_t bits;
        TC_TRY(tc_cover_bound(&bits, cover, sweep->budget));
        bits += 32 - (unsigned)__builtin_clz(cover->multiplier) + (is_total ? 62 : 0);
        mpz_setbit(power, bits + 1);
        modulus = power;
    }
    sweep->limbs = modulus ? mpz_size(modulus) : 1;
    sweep->stride = sweep->keys.words + sweep->limbs + (is_total ? sweep->limbs : 0) +
                    tc_tally_is_extreme(cover->tally);
    if (modulus) {
        TC_TRY_RESERVE(sweep->budget, sweep->modulus, sweep->limbs);
        mpn_copyi(sweep->modulus, mpz_limbs_read(modulus), (mp_size_t)sweep->limbs);
    }
    return TC_OK;
}

tc_status tc_hashed_begin(tc_hashed_sweep **made, const tc_cover *cover, mpz_srcptr modulus,
                          tc_budget *budget)
{
    TC_TRY_ARRAY(budget, tc_hashed_sweep, sweep, 1);
    *made = sweep;
    sweep->cover = cover;
    sweep->budget = budget;
    TC_TRY(tc_keys_init(&sweep->keys, cover, budget));
    TC_TRY(tc_stepper_init(&sweep->stepper, &sweep->keys, budget));
    TC_TRY(choose_numbers(sweep, modulus));
    while (sweep->last < sweep->keys.window)
        sweep->last = 2 * sweep->last + 1;
    TC_TRY_RESERVE(budget, sweep->ring, sweep->last + 1);
    uint64_t *first =
        tc_states_enter(sweep->ring, sweep->keys.start, sweep->keys.words, sweep->stride, budget);
    if (!first)
        return TC_LIMIT;
    *first = !modulus || mpz_cmp_ui(modulus, 1) > 0;
    if (tc_tally_is_extreme(cover->tally))
        first[sweep->limbs] = NO_SCORE;
    return TC_OK;
}

tc_status tc_hashed_go_on(tc_hashed_progress *progress, tc_hashed_sweep *sweep, double seconds)
{
    const size_t stops = sweep->cover->stops;
    for (; sweep->stop < stops && sweep->seconds < seconds; sweep->stop++)
        TC_TRY(tc_budget_stop(sweep->budget, pass_stop(sweep), sweep->stop, stops));
    *progress = (tc_hashed_progress){.stop = sweep->stop, .seconds = sweep->seconds};
    for (size_t i = 0; i <= sweep->last; i++)
        progress->states += sweep->ring[i].count;
    return TC_OK;
}

/* Adds up the states that are solutions. Returns their best score, if that is sought. */
static uint64_t add_solutions(mpz_ptr values, const tc_hashed_sweep *sweep)
{
    const tc_keys *keys = &sweep->keys;
    const tc_tally tally = sweep->cover->tally;
    const tc_states *ends = states_at(sweep, 0);
    uint64_t best = 0;
    for (size_t i = 0; i < ends->count; i++) {
        const uint64_t *entry = ends->entries + i * sweep->stride, *payload = entry + keys->words;
        const uint64_t score = tc_tally_is_extreme(tally) ? payload[sweep->limbs] : 0;
        if (!tc_keys_accept(keys, entry) || score < best)
            continue;
        if (score > best)
            mpz_set_ui(values, 0);
        best = score;
        mpz_ptr value = values;
        if (tally == TC_TALLY_SPLIT)
            value += tc_counter_value(&keys->counters[keys->counter_count - 1], entry);
        mpz_t view;
        mpz_roinit_n(view, payload + (tally == TC_TALLY_TOTAL ? sweep->limbs : 0),
                     (mp_size_t)sweep->limbs);
        mpz_addmul_ui(value, view, sweep->cover->multiplier);
    }
    return best;
}

void tc_hashed_finish(mpz_ptr values, tc_hashed_sweep *sweep)
{
    const tc_cover *cover = sweep->cover;
    tc_states_pack(states_at(sweep, 0), sweep->keys.words, sweep->stride);
    const uint64_t best = add_solutions(values, sweep);
    for (size_t k = 0; sweep->modulus && k < cover->width; k++) {
        mpz_t modulus;
        mpz_mod(values + k, values + k,
                mpz_roinit_n(modulus, sweep->modulus, (mp_size_t)sweep->limbs));
        if (sweep->is_exact && mpz_tstbit(values + k, mpz_sizeinbase(modulus, 2) - 2))
            mpz_sub(values + k, values + k, modulus);
    }
    if (best) {
        const int64_t gain = (int64_t)(best - NO_SCORE);
        mpz_set_si(values + TC_EXTREME_BEST, tc_tally_seeks_most(cover->tally) ? gain : -gain);
        mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    }
    if (tc_tally_is_value(cover->tally))
        mpz_set_ui(values + TC_EXTREME_COUNT, 0);
}
