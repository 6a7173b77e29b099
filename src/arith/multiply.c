/* Products of large integers. */
#include "arith/arith.h"

/* In limbs: the shortest factor that pays for a transform, and product that pays for a thread. */
enum { SHORTEST_FACTOR = 144, SHORTEST_SHARED = 2048 };

static tc_limbs limbs_of(mpz_srcptr x)
{
    return (tc_limbs){mpz_limbs_read(x), mpz_size(x)};
}

/* Adds up some coefficients from their digits, and returns what they carry out. */
static tc_uint128 add_up(mp_limb_t *product, size_t from, size_t to, size_t n,
                         const uint64_t *digits)
{
    const tc_cyclic_prime *primes = tc_cyclic_primes;
    tc_uint128 carry = 0; /* below 2^87 */
    for (size_t i = from; i < to; i++) {
        const uint64_t *digit = digits + ((n - i) & (n - 1));
        const tc_uint128 upper = (tc_uint128)digit[2 * n] * primes[1].prime + digit[n];
        const tc_uint128 low = (tc_uint128)(uint64_t)upper * primes[0].prime + digit[0] + carry;
        product[i] = (uint64_t)low;
        carry = (tc_uint128)(uint64_t)(upper >> 64) * primes[0].prime + (uint64_t)(low >> 64);
    }
    return carry;
}

/* Modulo B^n - 1. */
static void add_carry(mp_limb_t *product, size_t n, size_t place, tc_uint128 carry)
{
    const mp_limb_t limbs[] = {(uint64_t)carry, (uint64_t)(carry >> 64)};
    if (mpn_add(product + place, product + place, (mp_size_t)(n - place), limbs, 2))
        mpn_add_1(product, product, (mp_size_t)n, 1);
}

bool tc_cyclic_product(mp_limb_t *product, size_t n, tc_limbs a, tc_limbs b, tc_simd simd)
{
    tc_cyclic_job job = {.n = n, .primes = TC_CYCLIC_PRIMES, .a = a, .b = b};
    if (!tc_cyclic_kernel(simd) ||
        !(job.scratch = tc_alloc_aligned(tc_cyclic_scratch_words(&job), sizeof(uint64_t))))
        return false;
    tc_cyclic_kernel(simd)(&job);
    tc_uint128 wrapped = 0;
    TC_OMP(task shared(wrapped) if (n >= TC_CYCLIC_SHARED))
    wrapped = add_up(product, n / 2, n, n, job.scratch);
    const tc_uint128 carry = add_up(product, 0, n / 2, n, job.scratch);
    TC_OMP(taskwait)
    add_carry(product, n, n / 2, carry);
    add_carry(product, n, 0, wrapped);
    tc_free(job.scratch);
    return true;
}

static bool suits_transform(mpz_srcptr a, mpz_srcptr b, tc_simd simd)
{
    return simd != TC_SIMD_NONE && mpz_size(a) >= SHORTEST_FACTOR && mpz_size(b) >= SHORTEST_FACTOR;
}

/* Completes a product of n + excess limbs from its residue Y modulo B^n - 1, when both factors have
 * over `excess` limbs. It is Y + (B^n - 1) H with H < B^excess, so H is Y less the product, modulo
 * B^excess. */
static void unwrap(mp_limb_t *product, size_t n, size_t excess, tc_limbs a, tc_limbs b,
                   tc_simd simd)
{
    const mp_size_t size = (mp_size_t)excess;
    mpz_t low_a, low_b;
    TC_INTEGER(low);
    tc_multiply(low, mpz_roinit_n(low_a, a.limbs, size), mpz_roinit_n(low_b, b.limbs, size), simd);
    mpn_copyi(product + n, product, size);
    mpn_sub(product + n, product + n, size, mpz_limbs_read(low),
            (mp_size_t)(mpz_size(low) < excess ? mpz_size(low) : excess));
    if (mpn_sub(product, product, (mp_size_t)n, product + n, size))
        mpn_sub_1(product + n, product + n, size, 1);
}

/* Splits the longer factor, for a product too long for one transform or too lopsided to pay. */
static void multiply_in_halves(mpz_ptr product, tc_limbs longer, tc_limbs shorter, tc_simd simd)
{
    const size_t half = longer.size / 2;
    mpz_t piece, other;
    TC_INTEGER(part);
    mpz_roinit_n(other, shorter.limbs, (mp_size_t)shorter.size);
    mpz_roinit_n(piece, longer.limbs + half, (mp_size_t)(longer.size - half));
    tc_multiply(product, piece, other, simd);
    mpz_mul_2exp(product, product, half * GMP_NUMB_BITS);
    tc_multiply(part, mpz_roinit_n(piece, longer.limbs, (mp_size_t)half), other, simd);
    mpz_add(product, product, part);
}

/* For a.size >= b.size, and a product that is neither factor. */
static bool multiply_limbs(mpz_ptr product, tc_limbs a, tc_limbs b, tc_simd simd)
{
    const size_t size = a.size + b.size;
    size_t n = tc_cyclic_length(size);
    if (n > TC_CYCLIC_SHORTEST && a.size < n / 2 && size <= n / 2 + n / 8)
        n /= 2;
    if (b.size < n / 16 || (n > TC_CYCLIC_LONGEST && size <= 4 * (size_t)TC_CYCLIC_LONGEST)) {
        multiply_in_halves(product, a, b, simd);
        return true;
    }
    if (n > TC_CYCLIC_LONGEST)
        return false;
    mp_limb_t *limbs = mpz_limbs_write(product, (mp_size_t)(n < size ? size : n));
    const bool done = tc_cyclic_product(limbs, n, a, b, simd);
    if (done && n < size)
        unwrap(limbs, n, size - n, a, b, simd);
    mpz_limbs_finish(product, done ? (mp_size_t)size : 0);
    return done;
}

void tc_multiply(mpz_ptr product, mpz_srcptr a, mpz_srcptr b, tc_simd simd)
{
    if (!suits_transform(a, b, simd)) {
        mpz_mul(product, a, b);
        return;
    }
    const bool is_ordered = mpz_size(a) >= mpz_size(b);
    TC_INTEGER(result);
    if (!multiply_limbs(result, limbs_of(is_ordered ? a : b), limbs_of(is_ordered ? b : a), simd))
        mpz_mul(result, a, b);
    else if (mpz_sgn(a) != mpz_sgn(b))
        mpz_neg(result, result);
    mpz_swap(product, result);
}

/* What wraps round from B^n on is below B^low, so it adds at most 1 to the limbs from `low` on. If
 * that carries out of B^n, those limbs were all ones, and become 0. */
void tc_multiply_middle(mpz_ptr middle, mpz_srcptr a, mpz_srcptr b, size_t low, size_t high,
                        tc_simd simd)
{
    const size_t n = tc_cyclic_length(high);
    TC_INTEGER(result);
    bool done = false;
    if (suits_transform(a, b, simd) && n < mpz_size(a) + mpz_size(b) && n <= TC_CYCLIC_LONGEST) {
        mp_limb_t *limbs = mpz_limbs_write(result, (mp_size_t)n);
        done = tc_cyclic_product(limbs, n, limbs_of(a), limbs_of(b), simd);
        mpz_limbs_finish(result, done ? (mp_size_t)high : 0);
    }
    if (!done) {
        tc_multiply(result, a, b, simd);
        mpz_tdiv_r_2exp(result, result, high * GMP_NUMB_BITS);
    }
    mpz_tdiv_q_2exp(middle, result, low * GMP_NUMB_BITS);
}

/* Leaves the product in the first factor, cutting where the two sides are nearest in length. */
static void multiply_range(mpz_ptr factors, size_t count, size_t limbs, tc_simd simd)
{
    if (count == 1)
        return;
    size_t cut = 1, before = mpz_size(factors);
    while (cut + 1 < count && 2 * before + mpz_size(factors + cut) <= limbs)
        before += mpz_size(factors + cut++);
    TC_OMP(task if (limbs >= SHORTEST_SHARED))
    multiply_range(factors + cut, count - cut, limbs - before, simd);
    multiply_range(factors, cut, before, simd);
    TC_OMP(taskwait)
    tc_multiply(factors, factors, factors + cut, simd);
    if (limbs >= SHORTEST_FACTOR)
        mpz_realloc2(factors + cut, 1);
}

void tc_multiply_all(mpz_ptr product, mpz_ptr factors, size_t count, const tc_machine *machine)
{
    size_t limbs = 0;
    for (size_t i = 0; i < count; i++)
        limbs += mpz_size(factors + i);
    mpz_set_ui(product, 1);
    if (!count)
        return;
    TC_WITH_TEAM(limbs >= SHORTEST_SHARED ? machine->threads : 1,
                 multiply_range(factors, count, limbs, machine->simd));
    mpz_swap(product, factors);
}

/* Newton's step from `known` bits leaves an error of under 2^-9, and the three truncations add
 * under 1/64, 1/8 and 1. */
void tc_reciprocal(mpz_ptr reciprocal, mpz_srcptr divisor, size_t bits, tc_simd simd)
{
    const size_t whole = mpz_sizeinbase(divisor, 2), length = bits + 8, known = bits / 2 + 8;
    TC_INTEGER(top);
    TC_INTEGER(error);
    if (whole > length)
        mpz_tdiv_q_2exp(top, divisor, whole - length);
    else
        mpz_mul_2exp(top, divisor, length - whole);
    if (simd == TC_SIMD_NONE || known < (size_t)SHORTEST_FACTOR * GMP_NUMB_BITS) {
        mpz_setbit(error, length + bits);
        mpz_tdiv_q(reciprocal, error, top);
    } else {
        tc_reciprocal(reciprocal, top, known, simd);
        tc_multiply(top, top, reciprocal, simd);
        mpz_setbit(error, length + known);
        mpz_sub(error, error, top);
        mpz_tdiv_q_2exp(error, error, known + 4);
        tc_multiply(error, error, reciprocal, simd);
        mpz_tdiv_q_2exp(error, error, known + 4);
        mpz_mul_2exp(reciprocal, reciprocal, bits - known);
        mpz_add(reciprocal, reciprocal, error);
    }
}

double tc_multiply_seconds(double bits, tc_simd simd)
{
    static const double transform_step[] = {INFINITY, 3.4e-9, 2.4e-9};
    const double limbs = bits / GMP_NUMB_BITS + 2, depth = log2(limbs);
    const double by_gmp = fmin(2.2e-9 * sqrt(limbs), 1e-9 * depth * depth);
    return 2e-8 + limbs * fmin(by_gmp, transform_step[simd] * depth);
}

double tc_multiply_all_seconds(double bits, double count, tc_simd simd)
{
    double seconds = 0;
    for (int level = 0; level < 64 && ldexp(1, level) < count; level++)
        seconds += ldexp(tc_multiply_seconds(ldexp(bits, -level), simd), level);
    return seconds;
}
