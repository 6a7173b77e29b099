/* The numbers of a vector: their format, their length, and their way out into GMP. */
#include <string.h>

#include "engine/indexed/sweep/sweep.h"

__extension__ typedef __int128 signed_wide;

/* Threads take so many words of a vector at a time. */
enum { SHARE_WORDS = 1 << 16, SHARES_IN_A_ROUND = 256 };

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
    if (tally == TC_TALLY_MIN || tally == TC_TALLY_MAX)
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

static int64_t word_at(const tc_vector *vector, size_t plane, uint64_t rank)
{
    const void *word = tc_vector_at(vector, plane, rank);
    switch (tc_word_bytes(vector->format.kind)) {
    case 2:
        return *(const int16_t *)word;
    case 4:
        return *(const int32_t *)word;
    default:
        return *(const int64_t *)word;
    }
}

static void set_word(const tc_vector *vector, size_t plane, uint64_t rank, int64_t value)
{
    void *word = tc_vector_at(vector, plane, rank);
    switch (tc_word_bytes(vector->format.kind)) {
    case 2:
        *(int16_t *)word = (int16_t)value;
        break;
    case 4:
        *(int32_t *)word = (int32_t)value;
        break;
    default:
        *(int64_t *)word = value;
    }
}

tc_status tc_vector_start(tc_vector *vector, const tc_number_format *format, uint64_t size)
{
    const size_t planes = tc_format_planes(format);
    TC_TRY(tc_vector_reset(vector, format, size));
    TC_TRY(tc_vector_claim(vector, 0, size, planes));
    vector->top_bits = 8;
    uint64_t one = format->kind == TC_CEILINGS ? TC_CEILING_ONE : format->guard;
    if (format->modulus)
        one %= format->modulus;
    for (uint64_t rank = 0; rank < size; rank++) {
        for (size_t plane = 0; plane < planes; plane++)
            set_word(vector, plane, rank, 0);
        if (format->best)
            set_word(vector, 0, rank, TC_ZERO_SCORE);
        if (format->limbs)
            set_word(vector, tc_format_plane(format, 0, false), rank, (int64_t)one);
    }
    return TC_OK;
}

/* Returns a word as long as the longest of the higher limbs. */
static uint64_t carry_up(int64_t *lower, int64_t *higher, uint64_t count, unsigned radix)
{
    uint64_t length = 0;
    for (uint64_t i = 0; i < count; i++) {
        higher[i] += lower[i] >> radix;
        lower[i] &= ((int64_t)1 << radix) - 1;
        length |= (uint64_t)(higher[i] ^ higher[i] >> 63);
    }
    return length;
}

tc_status tc_vector_widen(tc_vector *vector, size_t limbs)
{
    tc_number_format *format = &vector->format;
    const size_t planes = tc_format_plane(format, limbs, false);
    TC_TRY(tc_vector_allow_planes(vector, planes));
    TC_TRY(tc_vector_claim(vector, 0, vector->size, planes));
    for (; format->limbs < limbs; format->limbs++) {
        uint64_t length = 1;
        for (unsigned part = 0; part <= format->total; part++)
            for (uint64_t rank = 0; rank < vector->size; rank += tc_page_states(vector))
                length |= carry_up(
                    tc_vector_at(vector, tc_format_plane(format, format->limbs - 1, part), rank),
                    tc_vector_at(vector, tc_format_plane(format, format->limbs, part), rank),
                    tc_within_page(vector, rank, vector->size - rank), format->radix);
        vector->top_bits = 64 - (unsigned)__builtin_clzll(length);
    }
    return TC_OK;
}

static void shift_in(mpz_t value, unsigned radix, int64_t limb)
{
    mpz_mul_2exp(value, value, radix);
    if (limb < 0)
        mpz_sub_ui(value, value, -(uint64_t)limb);
    else
        mpz_add_ui(value, value, (uint64_t)limb);
}

/* Halves, so that a long number costs little more than its length. */
static void get_limbs(mpz_t value, const tc_vector *vector, uint64_t rank, bool of_total,
                      size_t from, size_t to)
{
    enum { FEW = 32 };
    const tc_number_format *format = &vector->format;
    mpz_set_ui(value, 0);
    if (to - from <= FEW) {
        while (to-- > from)
            shift_in(value, format->radix,
                     word_at(vector, tc_format_plane(format, to, of_total), rank));
        return;
    }
    const size_t middle = (from + to) / 2;
    mpz_t low;
    mpz_init(low);
    get_limbs(low, vector, rank, of_total, from, middle);
    get_limbs(value, vector, rank, of_total, middle, to);
    mpz_mul_2exp(value, value, (middle - from) * format->radix);
    mpz_add(value, value, low);
    mpz_clear(low);
}

typedef struct reduction {
    const tc_vector *vector;
    mpz_srcptr modulus;
    size_t limbs;
} reduction;

static tc_status reduce_share(void *context, size_t share)
{
    const reduction *work = context;
    const tc_vector *vector = work->vector;
    const tc_number_format *format = &vector->format;
    mpz_t value;
    mpz_init(value);
    for (uint64_t rank = share * SHARE_WORDS; rank < vector->size && rank / SHARE_WORDS == share;
         rank++)
        for (unsigned part = 0; part <= format->total; part++) {
            get_limbs(value, vector, rank, part, 0, format->limbs);
            mpz_mod(value, value, work->modulus);
            for (size_t limb = 0; limb < work->limbs; limb++) {
                set_word(vector, tc_format_plane(format, limb, part), rank,
                         (int64_t)(mpz_get_ui(value) & (((uint64_t)1 << format->radix) - 1)));
                mpz_tdiv_q_2exp(value, value, format->radix);
            }
        }
    mpz_clear(value);
    return TC_OK;
}

tc_status tc_vector_reduce(tc_vector *vector, mpz_srcptr modulus, size_t limbs)
{
    TC_TRY(tc_budget_share(vector->pool->budget, vector->size / SHARE_WORDS + 1, vector->size,
                           reduce_share, &(reduction){vector, modulus, limbs}));
    const size_t bits = mpz_sizeinbase(modulus, 2), below = (limbs - 1) * vector->format.radix;
    vector->top_bits = bits > below ? (unsigned)(bits - below) : 0;
    vector->format.limbs = limbs;
    tc_vector_drop_planes(vector, tc_format_planes(&vector->format));
    return TC_OK;
}

static tc_status spoiled(const tc_vector *vector)
{
    return tc_fail(vector->pool->budget->run->error, TC_MISMATCH,
                   "the sweep's guard found a number that was computed wrongly; run again, without "
                   "any saved work, on another machine");
}

/* Whether a score is worth adding, once any worse ones have been dropped. */
static bool competes(tc_sum *sum, int64_t score)
{
    if (score > sum->best) {
        sum->best = score;
        mpz_set_ui(sum->value, 0);
    }
    return score == sum->best;
}

/* Infinity comes out as a number of over TC_CEILING_BITS. */
static void expand_ceiling(mpz_t value)
{
    const uint64_t word = mpz_get_ui(value);
    mpz_set_ui(value, TC_CEILING_ONE + word % TC_CEILING_ONE);
    mpz_mul_2exp(value, value, word / TC_CEILING_ONE);
    mpz_cdiv_q_ui(value, value, 2 * TC_CEILING_ONE);
}

tc_status tc_sum_add_state(tc_sum *sum, const tc_vector *vector, uint64_t rank)
{
    const tc_number_format *format = &vector->format;
    if (format->best && word_at(vector, 0, rank) % TC_GUARD)
        return spoiled(vector);
    if (format->best && !competes(sum, word_at(vector, 0, rank)))
        return TC_OK;
    mpz_t value;
    mpz_init(value);
    get_limbs(value, vector, rank, format->total, 0, format->limbs);
    if (format->kind == TC_CEILINGS)
        expand_ceiling(value);
    const bool sound = mpz_fdiv_q_ui(value, value, format->guard) == 0;
    mpz_add(sum->value, sum->value, value);
    mpz_clear(value);
    return sound ? TC_OK : spoiled(vector);
}

/* ---- The dot product ---- */

enum { BATCH = 2048 };

/* Both are powers of two, so a batch lies in one page. */
static uint64_t batch_size(const tc_vector *vector)
{
    return tc_within_page(vector, 0, BATCH);
}

/* One thread's part of the product. */
typedef struct partial_product {
    _Alignas(64) tc_sum sum;
    mpz_t value, batch, scratch;
    bool is_spoiled;
} partial_product;

typedef struct dot_product {
    const tc_vector *left, *right;
    partial_product *parts;
    uint64_t first_batch;
} dot_product;

static void add_shifted(partial_product *part, signed_wide term, size_t shift)
{
    mpz_set_si(part->scratch, (int64_t)(term >> 64));
    mpz_mul_2exp(part->scratch, part->scratch, 64);
    mpz_add_ui(part->scratch, part->scratch, (uint64_t)term);
    mpz_mul_2exp(part->scratch, part->scratch, shift);
    mpz_add(part->batch, part->batch, part->scratch);
}

/* The halves of the products are added apart, so that a batch's sums stay below 2^76. */
static void add_plane_products(partial_product *part, const int64_t *a, const int64_t *b,
                               const int8_t *counted, size_t count, size_t shift)
{
    signed_wide low = 0, high = 0;
    for (size_t i = 0; i < count; i++) {
        const signed_wide product = (signed_wide)(a[i] & counted[i]) * b[i];
        low += (uint64_t)product;
        high += product >> 64;
    }
    add_shifted(part, low, shift);
    add_shifted(part, high, shift + 64);
}

/* Marks with all bits the pairs of states that have the best score so far. */
static void mark_best(int8_t *counted, partial_product *part, const int64_t *a, const int64_t *b,
                      size_t count)
{
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count; i++) {
            const int64_t score = (int64_t)((uint64_t)a[i] + (uint64_t)b[i] - TC_ZERO_SCORE);
            part->is_spoiled |= score % TC_GUARD != 0;
            counted[i] = competes(&part->sum, score) ? -1 : 0;
        }
}

/* Each batch must be a multiple of the guard's square. A wrong number has spread to many. */
static void add_batch(partial_product *part, const tc_vector *left, const tc_vector *right,
                      uint64_t from)
{
    const tc_number_format *format = &left->format;
    const size_t count =
        left->size - from < batch_size(left) ? left->size - from : batch_size(left);
    int8_t counted[BATCH];
    memset(counted, -1, count);
    if (format->best)
        mark_best(counted, part, tc_vector_at(left, 0, from), tc_vector_at(right, 0, from), count);
    mpz_set_ui(part->batch, 0);
    for (unsigned side = 0; side <= format->total; side++)
        for (size_t i = 0; i < format->limbs; i++)
            for (size_t j = 0; j < right->format.limbs; j++)
                add_plane_products(
                    part, tc_vector_at(left, tc_format_plane(format, i, side), from),
                    tc_vector_at(right, tc_format_plane(format, j, format->total && !side), from),
                    counted, count, (i + j) * format->radix);
    part->is_spoiled |= mpz_fdiv_q_ui(part->batch, part->batch, format->guard * format->guard) != 0;
    mpz_add(part->value, part->value, part->batch);
}

static tc_status product_share(void *context, size_t share)
{
    const dot_product *work = context;
    add_batch(&work->parts[tc_budget_worker(work->left->pool->budget)], work->left, work->right,
              (work->first_batch + share) * batch_size(work->left));
    return TC_OK;
}

static tc_status add_batches(dot_product *work, tc_budget *budget)
{
    const uint64_t size = batch_size(work->left), batches = (work->left->size + size - 1) / size,
                   each = size * (1 + work->left->format.limbs * work->right->format.limbs),
                   round =
                       budget->run->machine.threads * (1 + SHARES_IN_A_ROUND * SHARE_WORDS / each);
    for (uint64_t count; work->first_batch < batches; work->first_batch += count) {
        count = batches - work->first_batch < round ? batches - work->first_batch : round;
        TC_TRY(tc_budget_share(budget, count, count * each, product_share, work));
        TC_TRY(tc_budget_tick(budget, count * each, 1));
    }
    return TC_OK;
}

tc_status tc_sum_add_products(tc_sum *sum, const tc_vector *left, const tc_vector *right)
{
    tc_budget *budget = left->pool->budget;
    const unsigned threads = budget->run->machine.threads;
    partial_product *parts = tc_budget_alloc(budget, threads, sizeof *parts);
    if (!parts)
        return TC_LIMIT;
    for (partial_product *part = parts; part < parts + threads; part++) {
        mpz_inits(part->value, part->batch, part->scratch, NULL);
        part->sum.value = part->value;
    }
    tc_status status = add_batches(&(dot_product){left, right, parts}, budget);
    for (partial_product *part = parts; part < parts + threads; part++) {
        if (part->is_spoiled && status == TC_OK)
            status = spoiled(left);
        if (competes(sum, part->sum.best))
            mpz_add(sum->value, sum->value, part->value);
        mpz_clears(part->value, part->batch, part->scratch, NULL);
    }
    return status;
}
