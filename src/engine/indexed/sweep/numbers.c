/* The numbers of a vector: their format, their length, and their way out into GMP. */
#include "arith/arith.h"
#include "engine/indexed/sweep/sweep.h"

/* Threads take so many states at a time. Pages too are powers of two, so a batch lies in one. */
enum { BATCH = 4096 };

/* A lower limb is at most 2^(radix + 1) in size, and a step multiplies that by at most
 * 2^growth_bits, so a sum is at most 2^62. Its excess is at most 2^(growth_bits + 1) <= 2^radix, so
 * passing it on once brings the limb back within the bound. The top limb is watched. */
tc_number_format tc_format_of_limbs(const tc_index *index, mpz_srcptr modulus)
{
    enum { GUARD_BITS = 8, LEAST_HEADROOM = 8 };
    const tc_tally tally = index->cover->tally;
    const unsigned radix = 61 - (tc_index_suits_limbs(index) ? index->growth_bits : 30);
    tc_number_format format = {
        TC_LIMBS, radix, 1, tally == TC_TALLY_TOTAL, tc_tally_is_extreme(tally), TC_GUARD};
    if (modulus)
        format.limbs += (mpz_sizeinbase(modulus, 2) + GUARD_BITS + LEAST_HEADROOM - 1) / radix;
    if (tc_tally_is_value(tally))
        format.limbs = 0;
    return format;
}

/* A best score takes 64 bits, and all planes have one kind of word. */
tc_number_format tc_format_for(const tc_index *index, mpz_srcptr modulus)
{
    tc_number_format format = tc_format_of_limbs(index, modulus);
    if (!modulus || !format.limbs)
        return format;
    for (tc_word_kind kind = format.best ? TC_RESIDUES_64 : TC_RESIDUES_16; kind < TC_LIMBS;
         kind++) {
        const uint64_t greatest = ((uint64_t)1 << (8 * tc_word_bytes(kind) - 1)) - 1;
        if (mpz_cmp_ui(modulus, greatest) > 0)
            continue;
        format.kind = kind;
        format.limbs = 1;
        format.guard = mpz_get_ui(modulus) <= greatest / TC_GUARD ? TC_GUARD : 1;
        format.modulus = mpz_get_ui(modulus) * format.guard;
        break;
    }
    return format;
}

static int64_t *limbs_at(const tc_vector *vector, size_t limb, bool of_total, uint64_t rank)
{
    return (void *)tc_vector_at(vector, tc_format_plane(&vector->format, limb, of_total), rank);
}

static int64_t *scores_at(const tc_vector *vector, uint64_t rank)
{
    return (void *)tc_vector_at(vector, 0, rank);
}

tc_status tc_vector_start(tc_vector *vector, const tc_number_format *format, uint64_t size)
{
    const size_t planes = tc_format_planes(format), bytes = tc_word_bytes(format->kind);
    TC_TRY(tc_vector_reset(vector, format, size));
    TC_TRY(tc_vector_claim(vector, 0, size, planes));
    vector->top_bits = 8;
    uint64_t one = format->kind == TC_CEILINGS ? TC_CEILING_ONE : format->guard;
    if (format->modulus)
        one %= format->modulus;
    for (uint64_t rank = 0; rank < size; rank++) {
        for (size_t plane = 0; plane < planes; plane++)
            memset(tc_vector_at(vector, plane, rank), 0, bytes);
        if (format->best)
            *scores_at(vector, rank) = TC_ZERO_SCORE;
        if (format->limbs)
            mpz_export(tc_vector_at(vector, format->best, rank), NULL, 1, bytes, 0, 0,
                       mpz_roinit_n((mpz_t){{0}}, &one, 1));
    }
    return TC_OK;
}

typedef struct widening {
    const tc_vector *vector;
    _Atomic uint64_t length; /* a word as long as the longest of the new limbs */
} widening;

static tc_status carry_page(void *context, size_t page)
{
    widening *work = context;
    const tc_vector *vector = work->vector;
    const unsigned radix = vector->format.radix;
    const uint64_t rank = (uint64_t)page << vector->pool->page_bits,
                   count = tc_within_page(vector, rank, vector->size - rank);
    uint64_t length = 0;
    for (unsigned part = 0; count && part <= vector->format.total; part++) {
        int64_t *lower = limbs_at(vector, vector->format.limbs - 1, part, rank),
                *higher = limbs_at(vector, vector->format.limbs, part, rank);
        for (uint64_t i = 0; i < count; i++) {
            higher[i] += lower[i] >> radix;
            lower[i] &= ((int64_t)1 << radix) - 1;
            length |= (uint64_t)(higher[i] ^ higher[i] >> 63);
        }
    }
    work->length |= length;
    return TC_OK;
}

tc_status tc_vector_widen(tc_vector *vector, size_t limbs)
{
    for (tc_number_format *format = &vector->format; format->limbs < limbs; format->limbs++) {
        const size_t planes = tc_format_plane(format, format->limbs + 1, false);
        widening work = {vector, 1};
        TC_TRY(tc_vector_allow_planes(vector, planes));
        TC_TRY(tc_vector_claim(vector, 0, vector->size, planes));
        TC_TRY(tc_budget_share(vector->pool->budget, vector->page_count, vector->size / 4,
                               carry_page, &work));
        vector->top_bits = tc_bit_length(work.length);
    }
    return TC_OK;
}

/* Joins the limbs from the low end, in two's complement. What is pending is below 2^127 in size. */
static void get_limbs(mpz_t value, const tc_vector *vector, uint64_t rank, bool of_total)
{
    mp_limb_t *digits = mpz_limbs_write(value, (mp_size_t)vector->format.limbs + 2);
    mp_size_t size = 0;
    tc_int128 pending = 0;
    for (size_t limb = 0, shift = 0; limb < vector->format.limbs; limb++) {
        pending += *limbs_at(vector, limb, of_total, rank) * ((tc_int128)1 << shift);
        shift += vector->format.radix;
        if (shift >= 64) {
            digits[size++] = (uint64_t)pending;
            pending >>= 64;
            shift -= 64;
        }
    }
    digits[size++] = (uint64_t)pending;
    digits[size++] = (uint64_t)(pending >> 64);
    if (pending < 0)
        mpn_neg(digits, digits, size);
    mpz_limbs_finish(value, pending < 0 ? -size : size);
}

typedef struct reduction {
    const tc_vector *vector;
    mpz_srcptr modulus;
    size_t limbs;
} reduction;

static tc_status reduce_batch(void *context, size_t batch)
{
    const reduction *work = context;
    const tc_vector *vector = work->vector;
    const unsigned radix = vector->format.radix;
    TC_INTEGER(value);
    for (uint64_t rank = batch * BATCH; rank < vector->size && rank / BATCH == batch; rank++)
        for (unsigned part = 0; part <= vector->format.total; part++) {
            get_limbs(value, vector, rank, part);
            mpz_mod(value, value, work->modulus);
            for (size_t limb = 0; limb < work->limbs; limb++) {
                *limbs_at(vector, limb, part, rank) =
                    (int64_t)(mpz_get_ui(value) % ((uint64_t)1 << radix));
                mpz_tdiv_q_2exp(value, value, radix);
            }
        }
    return TC_OK;
}

tc_status tc_vector_reduce(tc_vector *vector, mpz_srcptr modulus, size_t limbs)
{
    TC_INTEGER(guarded);
    mpz_mul_ui(guarded, modulus, vector->format.guard);
    TC_TRY(tc_budget_share_ticking(vector->pool->budget, vector->size / BATCH + 1, 8 * vector->size,
                                   0, reduce_batch, &(reduction){vector, guarded, limbs}));
    const size_t bits = mpz_sizeinbase(guarded, 2), below = (limbs - 1) * vector->format.radix;
    vector->top_bits = bits > below ? (unsigned)(bits - below) : 0;
    vector->format.limbs = limbs;
    tc_vector_drop_planes(vector, tc_format_planes(&vector->format));
    return TC_OK;
}

/* Adds a value with its score, and takes a guard off it. False if either has lost its guard. */
static bool add_guarded(tc_sum *sum, mpz_t value, int64_t score, uint64_t guard)
{
    const bool sound = mpz_fdiv_q_ui(value, value, guard) == 0 && score % TC_GUARD == 0;
    if (score > sum->best) {
        sum->best = score;
        mpz_set_ui(sum->value, 0);
    }
    if (score == sum->best)
        mpz_add(sum->value, sum->value, value);
    return sound;
}

static tc_status spoiled(const tc_vector *vector)
{
    return tc_fail(vector->pool->budget->run->error, TC_MISMATCH,
                   "the sweep's guard found a number that was computed wrongly; run again, without "
                   "any saved work, on another machine");
}

tc_status tc_sum_add_state(tc_sum *sum, const tc_vector *vector, uint64_t rank)
{
    const tc_number_format *format = &vector->format;
    TC_INTEGER(value);
    if (format->kind == TC_LIMBS)
        get_limbs(value, vector, rank, format->total);
    else
        mpz_import(value, 1, 1, tc_word_bytes(format->kind), 0, 0,
                   tc_vector_at(vector, tc_format_plane(format, 0, format->total), rank));
    if (format->kind == TC_CEILINGS) {
        /* Infinity comes out as a number of over TC_CEILING_BITS. */
        const uint64_t word = mpz_get_ui(value);
        mpz_set_ui(value, TC_CEILING_ONE + word % TC_CEILING_ONE);
        mpz_mul_2exp(value, value, word / TC_CEILING_ONE);
        mpz_cdiv_q_ui(value, value, 2 * TC_CEILING_ONE);
    }
    const int64_t score = format->best ? *scores_at(vector, rank) : 0;
    return add_guarded(sum, value, score, format->guard) ? TC_OK : spoiled(vector);
}

/* ---- The dot product ---- */

typedef struct dot_product {
    tc_sum *sum; /* under the pool's lock, as is the next */
    bool is_sound;
    const tc_vector *left, *right;
} dot_product;

/* Returns the best score of any pair of states, and marks with all bits the pairs that have it. One
 * that has lost its guard is returned at once. */
static int64_t mark_best(int8_t *counted, const int64_t *a, const int64_t *b, size_t count)
{
    int64_t best = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count; i++) {
            const int64_t score = (int64_t)((uint64_t)a[i] + (uint64_t)b[i] - TC_ZERO_SCORE);
            if (score % TC_GUARD)
                return score;
            best = score > best ? score : best;
            counted[i] = score == best ? -1 : 0;
        }
    return best;
}

/* Adds the products of all the limbs whose numbers add up to `place`. Their low and high words are
 * summed apart, and so cannot overflow. */
static void add_diagonal(mpz_t value, const dot_product *work, size_t place, uint64_t from,
                         const int8_t *counted, size_t count)
{
    const tc_number_format *format = &work->left->format;
    tc_int128 low = 0, high = 0;
    for (size_t limb = 0; limb <= place && limb < format->limbs; limb++)
        for (unsigned side = 0; side <= format->total && place - limb < work->right->format.limbs;
             side++) {
            const int64_t *a = limbs_at(work->left, limb, side, from),
                          *b = limbs_at(work->right, place - limb, format->total && !side, from);
            for (size_t i = 0; i < count; i++) {
                const tc_int128 product = (tc_int128)(a[i] & counted[i]) * b[i];
                low += (uint64_t)product;
                high += product >> 64;
            }
        }
    high += low >> 64;
    TC_INTEGER(term);
    mpz_set_si(term, (int64_t)(high >> 64));
    mpz_mul_2exp(term, term, 128);
    mpz_add(value, value, term);
    mpz_add(value, value,
            mpz_roinit_n((mpz_t){{0}}, (mp_limb_t[]){(uint64_t)low, (uint64_t)high}, 2));
}

/* Each batch must be a multiple of the guard's square. A wrong number has spread to many. */
static tc_status add_batch(void *context, size_t batch)
{
    dot_product *work = context;
    const tc_vector *left = work->left, *right = work->right;
    const uint64_t most = tc_within_page(left, 0, BATCH), from = batch * most,
                   count = tc_least(most, left->size - from);
    int8_t counted[BATCH];
    memset(counted, -1, count);
    const int64_t best =
        left->format.best ? mark_best(counted, scores_at(left, from), scores_at(right, from), count)
                          : 0;
    TC_INTEGER(value);
    for (size_t place = left->format.limbs + right->format.limbs - 1; place-- > 0;) {
        mpz_mul_2exp(value, value, left->format.radix);
        add_diagonal(value, work, place, from, counted, count);
    }
    pthread_mutex_lock(&left->pool->lock);
    work->is_sound &= add_guarded(work->sum, value, best, left->format.guard * left->format.guard);
    pthread_mutex_unlock(&left->pool->lock);
    return TC_OK;
}

tc_status tc_sum_add_products(tc_sum *sum, const tc_vector *left, const tc_vector *right)
{
    const uint64_t most = tc_within_page(left, 0, BATCH);
    dot_product work = {sum, true, left, right};
    TC_TRY(tc_budget_share_ticking(left->pool->budget, (left->size + most - 1) / most,
                                   left->size * left->format.limbs * right->format.limbs, 0,
                                   add_batch, &work));
    return work.is_sound ? TC_OK : spoiled(left);
}
