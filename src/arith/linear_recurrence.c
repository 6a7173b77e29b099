/* The shortest recurrence of a sequence: guessed modulo primes, and proved from a bound B on its
 * order. What a candidate leaves over obeys the unknown recurrence too, so if it is 0 on B terms in
 * a row it is 0 for ever. The true recurrence has integer coefficients and a leading 1, so no prime
 * can show an order above the true one. Nor can a value of y. */
#include "arith/linear_recurrence.h"

#include <math.h>
#include <string.h>

#include "arith/modular.h"
#include "arith/multiply.h"
#include "arith/packing.h"
#include "arith/primes.h"
#include "base/memory.h"

tc_status tc_polynomials_init(tc_polynomials *list, size_t count, size_t width, tc_error *error)
{
    *list = (tc_polynomials){.width = width};
    if (count > SIZE_MAX / width)
        return tc_out_of_memory(error);
    TC_TRY(tc_integers_init(&list->all, count * width, error));
    list->count = count;
    return TC_OK;
}

void tc_polynomials_clear(tc_polynomials *list)
{
    tc_integers_clear(&list->all);
    list->count = 0;
}

/* Berlekamp-Massey modulo a prime below 2^62, fed a term at a time. */
typedef struct massey {
    uint64_t prime;
    size_t count, order;
    uint64_t *terms;
    uint64_t *current; /* 1, -c1, ..., -cd */
    uint64_t *previous, *spare;
    size_t previous_order, gap;
    uint64_t previous_inverse; /* of the discrepancy when the order last rose */
} massey;

static uint64_t discrepancy(const massey *state, size_t n)
{
    /* The halves of the products are added apart, so neither sum can overflow. */
    tc_uint128 low = 0, high = 0;
    for (size_t i = 0; i <= state->order; i++) {
        const tc_uint128 product = (tc_uint128)state->current[i] * state->terms[n - i];
        low += (uint64_t)product;
        high += product >> 64;
    }
    return (uint64_t)((((high + (low >> 64)) % state->prime) << 64 | (uint64_t)low) % state->prime);
}

static void add_term(massey *state, uint64_t term)
{
    const uint64_t prime = state->prime;
    const size_t n = state->count++;
    state->terms[n] = term;
    const uint64_t miss = discrepancy(state, n);
    if (miss == 0) {
        state->gap++;
        return;
    }
    const bool rises = 2 * state->order <= n;
    if (rises)
        memcpy(state->spare, state->current, (state->order + 1) * sizeof *state->spare);
    /* Shoup's product: the quotient is short by at most 1, so the remainder is below 2p. */
    const uint64_t scale = tc_mul_mod(miss, state->previous_inverse, prime);
    const uint64_t ratio = (uint64_t)(((tc_uint128)scale << 64) / prime);
    uint64_t *shifted = state->current + state->gap++;
    for (size_t i = 0; i <= state->previous_order; i++) {
        const uint64_t x = state->previous[i];
        const uint64_t product = x * scale - (uint64_t)((tc_uint128)x * ratio >> 64) * prime;
        shifted[i] = tc_sub_mod(shifted[i], product >= prime ? product - prime : product, prime);
    }
    if (!rises)
        return;
    uint64_t *old = state->spare;
    state->spare = state->previous;
    state->previous = old;
    state->previous_order = state->order;
    state->previous_inverse = tc_inverse_mod(miss, prime);
    state->order = n + 1 - state->order;
    state->gap = 1;
}

/* A signature of integers, known modulo `product`, and the least in size that is. */
typedef struct guess {
    tc_integers signature;
    mpz_t product;
    bool settled; /* the last prime changed nothing */
} guess;

static void lift(guess *known, const massey *found)
{
    const uint64_t prime = found->prime;
    const uint64_t inverse = tc_inverse_mod(mpz_fdiv_ui(known->product, prime), prime);
    known->settled = true;
    for (size_t i = 0; i < found->order; i++) {
        mpz_ptr c = known->signature.values + i;
        const uint64_t miss =
            tc_sub_mod(tc_sub_mod(0, found->current[i + 1], prime), mpz_fdiv_ui(c, prime), prime);
        const uint64_t steps = tc_mul_mod(miss, inverse, prime);
        if (steps > prime / 2)
            mpz_submul_ui(c, known->product, prime - steps);
        else
            mpz_addmul_ui(c, known->product, steps);
        known->settled = known->settled && steps == 0;
    }
    mpz_mul_ui(known->product, known->product, prime);
}

/* Takes in the recurrence, modulo one prime, of the first `count` terms at y = 2^bits. */
static tc_status add_prime(guess *known, uint64_t prime, const tc_polynomials *terms, size_t count,
                           size_t bits, const tc_run *run)
{
    uint64_t *words = tc_alloc_zero(count + 1, 4 * sizeof *words);
    if (!words)
        return tc_out_of_memory(run->error);
    massey found = {.prime = prime,
                    .terms = words,
                    .current = words + (count + 1),
                    .previous = words + 2 * (count + 1),
                    .spare = words + 3 * (count + 1),
                    .gap = 1,
                    .previous_inverse = 1};
    found.current[0] = found.previous[0] = 1;
    const uint64_t y = tc_pow_mod(2 % prime, bits, prime);
    tc_status status = TC_OK;
    for (size_t n = 0; status == TC_OK && n < count; n++) {
        uint64_t term = 0;
        for (size_t j = terms->width; j-- > 0;)
            term = tc_add_mod(tc_mul_mod(term, y, prime),
                              mpz_fdiv_ui(tc_coefficient(terms, n, j), prime), prime);
        add_term(&found, term);
        if (n % 256 == 0)
            status = tc_run_tick(run, 0);
    }
    if (status == TC_OK && found.order > known->signature.length) {
        /* The earlier primes divided something that they should not. */
        tc_integers_clear(&known->signature);
        status = tc_integers_init(&known->signature, found.order, run->error);
        mpz_set_ui(known->product, 1);
    }
    if (status == TC_OK && found.order == known->signature.length)
        lift(known, &found);
    tc_free(words);
    return status;
}

static size_t most_bits(const tc_integers *integers)
{
    size_t most = 0;
    for (size_t i = 0; i < integers->length; i++)
        most = mpz_sizeinbase(integers->values + i, 2) > most
                   ? mpz_sizeinbase(integers->values + i, 2)
                   : most;
    return most;
}

/* The list as one integer, with y = 2^bits and x = y^stride. */
static void pack(mpz_t packed, const tc_polynomials *list, size_t first, size_t count,
                 size_t stride, size_t bits)
{
    if (count == 1) {
        tc_pack_polynomial(packed, tc_coefficient(list, first, 0), list->width, bits);
        return;
    }
    mpz_t low;
    mpz_init(low);
    pack(low, list, first, count / 2, stride, bits);
    pack(packed, list, first + count / 2, count - count / 2, stride, bits);
    mpz_mul_2exp(packed, packed, count / 2 * stride * bits);
    mpz_add(packed, packed, low);
    mpz_clear(low);
}

tc_status tc_recurrence_residuals(tc_polynomials *residuals, const tc_polynomials *signature,
                                  const tc_polynomials *terms, const tc_run *run)
{
    const size_t width = signature->width + terms->width - 1;
    TC_TRY(tc_polynomials_init(residuals, terms->count, width, run->error));
    if (!terms->count)
        return TC_OK;
    /* A coefficient is a sum of fewer than 2^60 products. */
    const size_t bits = (most_bits(&signature->all) + most_bits(&terms->all)) / 64 * 64 + 128;
    mpz_t series, product;
    mpz_inits(series, product, NULL);
    pack(series, terms, 0, terms->count, width, bits);
    if (signature->count)
        pack(product, signature, 0, signature->count, width, bits);
    tc_multiply(product, product, series, run->machine.simd);
    mpz_mul_2exp(product, product, width * bits);
    mpz_sub(series, series, product);
    const size_t kept = residuals->all.length * bits;
    (mpz_tstbit(series, kept - 1) ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(series, series, kept);
    tc_unpack_polynomial(residuals->all.values, series, residuals->all.length, bits);
    mpz_clears(series, product, NULL);
    return tc_run_tick(run, 1);
}

/* Finds the signature at y = 2^bits, and reads its digits as coefficients. They are wrong if the
 * true ones are longer, or if a prime was unlucky. `prime` goes on from one attempt to the next. */
static tc_status guess_signature(tc_polynomials *signature, const tc_polynomials *terms,
                                 size_t bits, uint64_t *prime, mpz_srcptr only_prime,
                                 const tc_run *run)
{
    guess known = {0};
    mpz_init_set_ui(known.product, 1);
    /* By Cramer's rule and Hadamard's bound, no true signature is longer than this. */
    const size_t longest = terms->count * (most_bits(&terms->all) + terms->width * bits + 64);
    tc_status status = TC_OK;
    /* The first prime finds the order; the rest need only twice that many terms. */
    for (size_t count = terms->count; status == TC_OK && !known.settled;
         count = 2 * known.signature.length < count ? 2 * known.signature.length : count) {
        while (!only_prime && !tc_is_prime(*prime -= 2))
            continue;
        status = add_prime(&known, only_prime ? mpz_get_ui(only_prime) : *prime, terms, count, bits,
                           run);
        known.settled |= only_prime || mpz_sizeinbase(known.product, 2) > longest;
    }
    const size_t width = terms->width > 1 ? (most_bits(&known.signature) + 1) / bits + 1 : 1;
    tc_polynomials_clear(signature);
    if (status == TC_OK)
        status = tc_polynomials_init(signature, known.signature.length, width, run->error);
    for (size_t i = 0; i < signature->count; i++)
        tc_unpack_polynomial(tc_coefficient(signature, i, 0), known.signature.values + i, width,
                             bits);
    tc_integers_clear(&known.signature);
    mpz_clear(known.product);
    return status;
}

/* There are two terms more than the proof needs, so that a wrong bound is likely to show. */
static tc_status prove(bool *proved, const tc_polynomials *signature, const tc_polynomials *terms,
                       const tc_run *run)
{
    tc_polynomials residuals;
    const tc_status status = tc_recurrence_residuals(&residuals, signature, terms, run);
    *proved = status == TC_OK;
    for (size_t i = signature->count * residuals.width; i < residuals.all.length; i++)
        *proved = *proved && mpz_sgn(residuals.all.values + i) == 0;
    tc_polynomials_clear(&residuals);
    return status;
}

tc_status tc_recurrence_fit(tc_polynomials *signature, const tc_polynomials *terms, size_t bound,
                            mpz_srcptr prime, const tc_run *run)
{
    enum { FIRST_BITS = 32, FEWEST_ATTEMPTS = 3 };
    uint64_t next_prime = ((uint64_t)1 << 62) + 1;
    const size_t last_bits = (terms->width > 1 ? most_bits(&terms->all) + FIRST_BITS : FIRST_BITS)
                             << FEWEST_ATTEMPTS;
    for (size_t bits = FIRST_BITS; bits < last_bits; bits *= 2) {
        TC_TRY(guess_signature(signature, terms, bits, &next_prime, prime, run));
        /* Under one prime there is nothing to guess: the recurrence fits every term given. */
        bool proved = signature->count <= bound;
        if (proved && !prime)
            TC_TRY(prove(&proved, signature, terms, run));
        if (proved)
            return TC_OK;
    }
    return tc_fail(run->error, TC_MISMATCH,
                   "the terms obey no recurrence of the proved order %zu, so one was computed "
                   "wrongly",
                   bound);
}

/* The signature is taken to be an eighth as long as the last term. */
double tc_recurrence_fit_seconds(double bound, double bits)
{
    return (1 + bits / 500) * (1e-5 + bound * (4e-9 * bound + 1e-11 * bits + 1e-7));
}
