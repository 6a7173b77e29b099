/* The dot product of two mask vectors, as sums of products of their planes. */
#include "engine/arrays/arrays.h"

/* A chunk of every plane stays in cache while all pairs of them are multiplied. A sum of three
 * words holds 2^64 products of words. Spare ones keep the threads' sums on different lines. */
enum { CHUNK_WORDS = 4096, SUM_WORDS = 3, SPARE_SUMS = 4 };

typedef struct dot_product {
    const tc_mask_vector *left, *right;
    mp_limb_t (*sums)[SUM_WORDS]; /* `length` for each thread: sum k is of limbs i and k - i */
    size_t length;
} dot_product;

/* Entries are below 2^63, so four products fit 128 bits. Planes are whole patches. */
static void dot_words(mp_limb_t sum[SUM_WORDS], const uint64_t *a, const uint64_t *b, size_t count)
{
    tc_uint128 low = 0;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i += 4) {
        const tc_uint128 four = (tc_uint128)a[i] * b[i] + (tc_uint128)a[i + 1] * b[i + 1] +
                                (tc_uint128)a[i + 2] * b[i + 2] + (tc_uint128)a[i + 3] * b[i + 3];
        low += four;
        high += low < four;
    }
    sum[0] = (uint64_t)low;
    sum[1] = (uint64_t)(low >> 64);
    sum[2] = high;
}

static tc_status dot_chunk(void *context, size_t chunk)
{
    const dot_product *work = context;
    const tc_mask_vector *left = work->left, *right = work->right;
    const size_t start = chunk * CHUNK_WORDS, rest = left->words - start;
    mp_limb_t(*sums)[SUM_WORDS] = work->sums + tc_budget_worker(left->budget) * work->length;
    const bool square = left == right;
    for (size_t i = 0; i < left->limbs; i++)
        for (size_t j = square ? i : 0; j < right->limbs; j++) {
            mp_limb_t term[SUM_WORDS];
            dot_words(term, left->planes[i] + start, right->planes[j] + start,
                      rest < CHUNK_WORDS ? rest : CHUNK_WORDS);
            mpn_addmul_1(sums[i + j], term, SUM_WORDS, square && i != j ? 2 : 1);
        }
    return TC_OK;
}

tc_status tc_mask_vector_dot(mpz_t product, tc_mask_vector *left, const tc_mask_vector *right)
{
    const unsigned threads = left->budget->run->machine.threads;
    mpz_set_ui(product, 0);
    if (left->grade != right->grade)
        return TC_OK;
    if (left->side != right->side)
        TC_TRY(tc_mask_vector_pass(left, (const tc_mask_program *[]){NULL}));
    dot_product work = {left, right, .length = left->limbs + right->limbs + SPARE_SUMS};
    TC_TRY_RESERVE(left->budget, work.sums, work.length * threads);
    TC_TRY(tc_budget_share_ticking(left->budget, (left->words + CHUNK_WORDS - 1) / CHUNK_WORDS,
                                   left->words * left->limbs * right->limbs / TC_LANES, 0,
                                   dot_chunk, &work));
    for (size_t k = work.length; k-- > 0;) {
        mpz_t term;
        mpz_mul_2exp(product, product, left->format->limb_bits);
        for (unsigned thread = 0; thread < threads; thread++)
            mpz_add(product, product,
                    mpz_roinit_n(term, work.sums[thread * work.length + k], SUM_WORDS));
    }
    return TC_OK;
}
