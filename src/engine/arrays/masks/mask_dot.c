/* The dot product of two mask vectors, as sums of products of their planes. */
#include "arith/modular.h"
#include "engine/arrays/masks/masks.h"

/* A chunk of every plane stays in cache while all pairs of them are multiplied. */
enum { CHUNK_WORDS = 1024, SUMS_APART = 4 };

/* 192 bits, which hold 2^64 products of words. */
typedef struct wide_sum {
    tc_uint128 low;
    uint64_t high;
} wide_sum;

static inline void add_to(wide_sum *sum, tc_uint128 low, uint64_t high)
{
    sum->low += low;
    sum->high += high + (sum->low < low);
}

/* Entries are below 2^63, so four products fit 128 bits. Planes are whole patches. It fetches as
 * many words at `later` meanwhile. */
static wide_sum dot_words(const uint64_t *a, const uint64_t *b, size_t count, const uint64_t *later)
{
    wide_sum sum = {0, 0};
    for (size_t i = 0; i < count; i += 4) {
        __builtin_prefetch(later + i, 0, 2);
        add_to(&sum,
               (tc_uint128)a[i] * b[i] + (tc_uint128)a[i + 1] * b[i + 1] +
                   (tc_uint128)a[i + 2] * b[i + 2] + (tc_uint128)a[i + 3] * b[i + 3],
               0);
    }
    return sum;
}

/* sums[k] gathers the products of limbs i and k - i. */
static void dot_chunk(wide_sum *sums, const tc_mask_vector *left, const tc_mask_vector *right,
                      size_t start)
{
    const size_t rest = left->layout.words - start, count = rest < CHUNK_WORDS ? rest : CHUNK_WORDS;
    const size_t next = rest < 2 * count ? start : start + count;
    const bool square = left == right;
    for (size_t i = 0; i < left->limbs; i++)
        for (size_t j = square ? i : 0; j < right->limbs; j++) {
            const uint64_t *later = i == j ? left->planes[i] : right->planes[j];
            const wide_sum sum =
                dot_words(left->planes[i] + start, right->planes[j] + start, count, later + next);
            add_to(sums + i + j, sum.low, sum.high);
            if (square && i != j)
                add_to(sums + i + j, sum.low, sum.high);
        }
}

static void join_sums(mpz_t product, const wide_sum *sums, size_t length, unsigned threads,
                      unsigned limb_bits)
{
    for (size_t k = length; k-- > 0;) {
        wide_sum total = {0, 0};
        for (unsigned thread = 0; thread < threads; thread++)
            add_to(&total, sums[thread * length + k].low, sums[thread * length + k].high);
        const mp_limb_t digits[] = {(uint64_t)total.low, (uint64_t)(total.low >> 64), total.high};
        mpz_t term;
        mpz_mul_2exp(product, product, limb_bits);
        mpz_add(product, product, mpz_roinit_n(term, digits, 3));
    }
}

tc_status tc_mask_vector_dot(mpz_t product, tc_mask_vector *left, const tc_mask_vector *right)
{
    tc_mask_space *space = left->space;
    mpz_set_ui(product, 0);
    if (left->layout.grade != right->layout.grade)
        return TC_OK;
    if (left->side != right->side)
        TC_TRY(tc_mask_vector_pass(left, NULL, 0));

    const size_t words = left->layout.words, pairs = left->limbs * right->limbs;
    const size_t length = left->limbs + right->limbs + SUMS_APART;
    const unsigned threads = tc_mask_threads(space, words * pairs);
    const size_t batch = (TC_MASK_TICK_WORDS / CHUNK_WORDS / pairs + 1) * CHUNK_WORDS * threads;
    wide_sum *sums = tc_budget_alloc(&space->budget, length * threads, sizeof(wide_sum));
    if (!sums)
        return TC_LIMIT;
    for (size_t first = 0; first < words; first += batch) {
        const size_t end = words - first < batch ? words : first + batch;
        TC_OMP(parallel for num_threads(threads))
        for (size_t start = first; start < end; start += CHUNK_WORDS)
            dot_chunk(sums + tc_thread_number() * length, left, right, start);
        TC_TRY(tc_mask_tick(space, 0));
    }
    join_sums(product, sums, length, threads, space->limb_bits);
    return TC_OK;
}
