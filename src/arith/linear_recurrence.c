/* The shortest recurrence of a sequence: guessed modulo primes, and proved from a bound B on its
 * order. What a candidate leaves over obeys the unknown recurrence too, so if it is 0 on B terms in
 * a row it is 0 for ever. The true recurrence has integer coefficients and a leading 1, so no prime
 * can show an order above the true one. Nor can a value of y. */
#include "arith/arith.h"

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

size_t tc_trimmed_count(const tc_polynomials *list)
{
    size_t length = list->all.length;
    while (length && !mpz_sgn(list->all.values + length - 1))
        length--;
    return (length + list->width - 1) / list->width;
}

size_t tc_most_bits(const tc_integers *integers)
{
    size_t most = 0;
    for (size_t i = 0; i < integers->length; i++)
        if (mpz_sizeinbase(integers->values + i, 2) > most)
            most = mpz_sizeinbase(integers->values + i, 2);
    return most;
}

/* Berlekamp-Massey modulo a prime, on `count` terms that are given backwards. It leaves 1, -c1,
 * ..., -cd in `current`, which starts as zeros and has room for three lists of count + 1. */
static tc_status find_modulo(size_t *order, uint64_t *current, const uint64_t *backwards,
                             size_t count, uint64_t prime, const tc_run *run)
{
    /* The recurrence before the order last rose, and the inverse of what it then missed by. */
    uint64_t *previous = current + count + 1, *spare = previous + count + 1, inverse = 1;
    size_t previous_order = 0;
    tc_meter meter = {0};
    *order = 0;
    current[0] = previous[0] = 1;
    for (size_t n = 0, gap = 1; n < count; n++, gap++) {
        TC_TRY(tc_meter_add(&meter, run, *order, 0));
        const uint64_t miss = tc_dot_product(current, backwards + count - 1 - n, *order + 1, prime);
        if (miss == 0)
            continue;
        const bool rises = 2 * *order <= n;
        if (rises)
            memcpy(spare, current, (*order + 1) * sizeof *spare);
        const tc_multiplier scale = tc_multiplier_of(tc_mul_mod(miss, inverse, prime), prime);
        for (size_t i = 0; i <= previous_order; i++)
            current[gap + i] =
                tc_sub_mod(current[gap + i], tc_mul_by(previous[i], scale, prime), prime);
        if (rises) {
            memcpy(previous, spare, (*order + 1) * sizeof *spare);
            previous_order = *order;
            inverse = tc_inverse_mod(miss, prime);
            *order = n + 1 - *order;
            gap = 0;
        }
    }
    return TC_OK;
}

/* A signature of integers, known modulo `product`, and the least in size that is. */
typedef struct guess {
    tc_integers signature;
    mpz_ptr product;
    bool settled; /* the last prime changed nothing */
} guess;

static void clear_guess(guess *known)
{
    tc_integers_clear(&known->signature);
}

static void lift(guess *known, const uint64_t *found, uint64_t prime)
{
    const uint64_t inverse = tc_inverse_mod(mpz_fdiv_ui(known->product, prime), prime);
    known->settled = true;
    for (size_t i = 0; i < known->signature.length; i++) {
        mpz_ptr c = known->signature.values + i;
        const uint64_t miss =
            tc_sub_mod(tc_sub_mod(0, found[i + 1], prime), mpz_fdiv_ui(c, prime), prime);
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
    TC_SCOPED(tc_free_at) uint64_t *backwards = tc_alloc_zero(count + 1, 4 * sizeof *backwards);
    if (!backwards)
        return tc_out_of_memory(run->error);
    const uint64_t y = tc_pow_mod(2 % prime, bits, prime);
    for (size_t n = 0; n < count; n++)
        for (size_t j = terms->width; j-- > 0;)
            backwards[n] =
                tc_add_mod(tc_mul_mod(backwards[n], y, prime),
                           mpz_fdiv_ui(tc_coefficient(terms, count - 1 - n, j), prime), prime);
    uint64_t *found = backwards + count;
    size_t order;
    TC_TRY(find_modulo(&order, found, backwards, count, prime, run));
    if (order > known->signature.length) {
        /* The earlier primes divided something that they should not. */
        tc_integers_clear(&known->signature);
        TC_TRY(tc_integers_init(&known->signature, order, run->error));
        mpz_set_ui(known->product, 1);
    }
    if (order == known->signature.length)
        lift(known, found, prime);
    return TC_OK;
}

/* Some of the list as one integer, with y = 2^bits and x = y^stride. */
static void pack(mpz_t packed, const tc_polynomials *list, size_t first, size_t count,
                 size_t stride, size_t bits)
{
    if (count == 1) {
        tc_pack_polynomial(packed, tc_coefficient(list, first, 0), list->width, bits);
        return;
    }
    TC_INTEGER(low);
    pack(low, list, first, count / 2, stride, bits);
    pack(packed, list, first + count / 2, count - count / 2, stride, bits);
    mpz_mul_2exp(packed, packed, count / 2 * stride * bits);
    mpz_add(packed, packed, low);
}

tc_status tc_recurrence_residuals(tc_polynomials *residuals, const tc_polynomials *signature,
                                  const tc_polynomials *terms, const tc_run *run)
{
    const size_t width = signature->width + terms->width - 1;
    TC_TRY(tc_polynomials_init(residuals, terms->count, width, run->error));
    if (!terms->count)
        return TC_OK;
    /* A coefficient is a sum of fewer than 2^60 products. */
    const size_t bits = (tc_most_bits(&signature->all) + tc_most_bits(&terms->all)) / 64 * 64 + 128;
    TC_INTEGER(series);
    TC_INTEGER(product);
    pack(series, terms, 0, terms->count, width, bits);
    if (signature->count)
        pack(product, signature, 0, signature->count, width, bits);
    tc_multiply(product, product, series, run->machine.simd);
    mpz_mul_2exp(product, product, width * bits);
    mpz_sub(series, series, product);
    const size_t kept = residuals->all.length * bits;
    if (mpz_tstbit(series, kept - 1))
        mpz_cdiv_r_2exp(series, series, kept);
    else
        mpz_fdiv_r_2exp(series, series, kept);
    tc_unpack_polynomial(residuals->all.values, series, residuals->all.length, bits);
    return tc_run_tick(run, 1);
}

/* Finds the signature at y = 2^bits, and reads its digits as coefficients. They are wrong if the
 * true ones are longer, or if a prime was unlucky. `prime` goes on from one attempt to the next. */
static tc_status guess_signature(tc_polynomials *signature, const tc_polynomials *terms,
                                 size_t bits, uint64_t *prime, mpz_srcptr only_prime,
                                 const tc_run *run)
{
    TC_INTEGER(product);
    mpz_set_ui(product, 1);
    TC_SCOPED(clear_guess) guess known = {.product = product};
    /* By Cramer's rule and Hadamard's bound, no true signature is longer than this. */
    const size_t longest = terms->count * (tc_most_bits(&terms->all) + terms->width * bits + 64);
    /* The first prime finds the order; the rest need only twice that many terms. */
    for (size_t count = terms->count; !known.settled;
         count = 2 * known.signature.length < count ? 2 * known.signature.length : count) {
        while (!only_prime && !tc_is_prime(*prime -= 2))
            continue;
        TC_TRY(add_prime(&known, only_prime ? mpz_get_ui(only_prime) : *prime, terms, count, bits,
                         run));
        known.settled |= only_prime || mpz_sizeinbase(product, 2) > longest;
    }
    const size_t width = terms->width > 1 ? (tc_most_bits(&known.signature) + 1) / bits + 1 : 1;
    tc_polynomials_clear(signature);
    TC_TRY(tc_polynomials_init(signature, known.signature.length, width, run->error));
    for (size_t i = 0; i < signature->count; i++)
        tc_unpack_polynomial(tc_coefficient(signature, i, 0), known.signature.values + i, width,
                             bits);
    return TC_OK;
}

tc_status tc_recurrence_fit(tc_polynomials *signature, const tc_polynomials *terms, size_t bound,
                            mpz_srcptr prime, const tc_run *run)
{
    enum { FIRST_BITS = 32, FEWEST_ATTEMPTS = 3 };
    uint64_t next_prime = ((uint64_t)1 << 62) + 1;
    const size_t last_bits =
        (terms->width > 1 ? tc_most_bits(&terms->all) + FIRST_BITS : FIRST_BITS) << FEWEST_ATTEMPTS;
    for (size_t bits = FIRST_BITS; bits < last_bits; bits *= 2) {
        TC_TRY(guess_signature(signature, terms, bits, &next_prime, prime, run));
        /* Under one prime there is nothing to guess: the recurrence fits every term given. */
        if (prime && signature->count <= bound)
            return TC_OK;
        /* There are two terms more than the proof needs, so that a wrong bound is likely to show.
         */
        TC_SCOPED(tc_polynomials_clear) tc_polynomials residuals = {0};
        TC_TRY(tc_recurrence_residuals(&residuals, signature, terms, run));
        if (signature->count <= bound && tc_trimmed_count(&residuals) <= signature->count)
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
