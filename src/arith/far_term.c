/* A far term of a linear recurrence: modulo a word by halving its generating function, and
 * otherwise by a power of x. */
#include "arith/arith.h"

/* Up to this length it is quicker to find only the coefficients that are wanted, one by one. */
enum { LONGEST_BY_DOTS = 200 };

/* Polynomials of one length, modulo a word. */
typedef struct halver {
    size_t length;
    uint64_t *factor; /* backwards, if the products are by dots */
    uint64_t *product;
    tc_convolver convolver;
} halver;

/* Sets the factor to a polynomial at x, or with `mirrored` at -x. */
static void set_factor(const halver *work, const uint64_t *coefficients, bool mirrored)
{
    for (size_t i = 0; i < work->length; i++)
        work->factor[work->length <= LONGEST_BY_DOTS ? work->length - 1 - i : i] =
            mirrored && i % 2 ? tc_sub_mod(0, coefficients[i], work->convolver.modulus)
                              : coefficients[i];
}

/* Replaces a polynomial by every `stride`-th coefficient of its product with the factor. False if
 * memory ran out. */
static bool multiply(uint64_t *coefficients, halver *work, size_t first, size_t stride)
{
    const size_t length = work->length;
    if (length > LONGEST_BY_DOTS &&
        !tc_convolve(work->product, (tc_limbs){coefficients, length},
                     (tc_limbs){work->factor, length}, &work->convolver))
        return false;
    for (size_t i = 0, power = first; length <= LONGEST_BY_DOTS && i < length;
         i++, power += stride) {
        const size_t low = power < length ? 0 : power - length + 1;
        const size_t high = power < length ? power + 1 : length;
        work->product[power] =
            tc_dot_product(coefficients + low, work->factor + (length - 1 + low - power),
                           high - low, work->convolver.modulus);
    }
    for (size_t i = 0; i < length; i++)
        coefficients[i] = work->product[first + i * stride];
    return true;
}

static void clear_halver(halver *work)
{
    tc_convolver_clear(&work->convolver);
    tc_free(work->factor);
}

/* Bostan and Mori: P(x)/Q(x) = P(x)Q(-x) / Q(x)Q(-x), whose denominator is even, so half the
 * terms can be dropped. Q(0) stays 1, so nothing is divided. */
static tc_status halve(mpz_t term, const tc_integers *signature, mpz_srcptr initial, mpz_srcptr n,
                       uint64_t modulus, const tc_run *run)
{
    const size_t order = signature->length, length = order + 1, bits = mpz_sizeinbase(n, 2);
    TC_SCOPED(clear_halver)
    halver work = {.length = length,
                   .factor = tc_alloc_zero(5 * length, sizeof *work.factor),
                   .convolver = {modulus, run->machine.simd}};
    if (!work.factor)
        return tc_out_of_memory(run->error);
    uint64_t *numerator = work.factor + length, *denominator = numerator + length;
    work.product = denominator + length;
    denominator[0] = 1 % modulus;
    for (size_t i = 0; i < order; i++) {
        denominator[i + 1] = tc_sub_mod(0, mpz_fdiv_ui(signature->values + i, modulus), modulus);
        numerator[i] = mpz_fdiv_ui(initial + i, modulus);
    }
    set_factor(&work, denominator, false);
    if (!multiply(numerator, &work, 0, 1))
        return tc_out_of_memory(run->error);
    numerator[order] = 0;
    tc_meter meter = {0};
    for (size_t bit = 0; bit < bits; bit++) {
        set_factor(&work, denominator, true);
        if (!multiply(numerator, &work, (size_t)mpz_tstbit(n, bit), 2) ||
            !multiply(denominator, &work, 0, 2))
            return tc_out_of_memory(run->error);
        TC_TRY(tc_meter_add(&meter, run, 64 * length, (double)bit / (double)bits));
    }
    mpz_set_ui(term, numerator[0]);
    return TC_OK;
}

/* Squares a remainder, multiplies it by x if `odd`, and reduces it. It has room for 2 * order. */
static void square(mpz_ptr remainder, const tc_integers *signature, bool odd, mpz_srcptr modulus,
                   tc_simd simd)
{
    const size_t order = signature->length;
    /* A coefficient is a sum of fewer than 2^30 products. */
    const size_t bits = (2 * tc_most_bits(&(tc_integers){order, remainder}) + 32 + 63) / 64 * 64;
    TC_INTEGER(packed);
    tc_pack_polynomial(packed, remainder, order, bits);
    tc_multiply(packed, packed, packed, simd);
    mpz_set_ui(remainder, 0);
    tc_unpack_polynomial(remainder + odd, packed, 2 * order - 1, bits);
    for (size_t k = 2 * order - 1 + odd; k-- > 0;) {
        if (modulus)
            mpz_mod(remainder + k, remainder + k, modulus);
        for (size_t i = 1; k >= order && i <= order; i++)
            mpz_addmul(remainder + k - i, remainder + k, signature->values + i - 1);
    }
}

/* With P the recurrence's polynomial, if x^k = sum r_i x^i modulo P, then a(k + j) is the sum of
 * r_i a(i + j). The power is found by squaring, with each polynomial packed into one integer. The
 * last squaring would be the dearest, and is replaced by a(2k + j) = sum r_i a(k + i + j). */
static tc_status raise_x(mpz_t term, const tc_integers *signature, mpz_srcptr initial, mpz_srcptr n,
                         mpz_srcptr modulus, const tc_run *run)
{
    const size_t order = signature->length, bits = mpz_sizeinbase(n, 2);
    TC_TRY_INTEGERS(room, 2 * order, run->error);
    mpz_ptr remainder = room.values;
    mpz_set_ui(remainder, 1);
    for (size_t bit = bits - 1; bit > 0; bit--) {
        square(remainder, signature, mpz_tstbit(n, bit), modulus, run->machine.simd);
        TC_TRY(tc_run_tick(run, 1 / (1 + (double)bit)));
    }
    TC_INTEGER(sum);
    for (size_t i = 0; i < order; i++) {
        mpz_set_ui(sum, 0);
        for (size_t j = 0; j < order; j++)
            mpz_addmul(sum, remainder + j, initial + i + j + mpz_odd_p(n));
        tc_multiply(sum, sum, remainder + i, run->machine.simd);
        mpz_add(term, term, sum);
        TC_TRY(tc_run_tick(run, 0.5 + 0.5 * (double)i / (double)order));
    }
    if (modulus)
        mpz_mod(term, term, modulus);
    return TC_OK;
}

tc_status tc_recurrence_term(mpz_t term, const tc_integers *signature, mpz_srcptr initial,
                             mpz_srcptr n, mpz_srcptr modulus, const tc_run *run)
{
    mpz_set_ui(term, 0);
    if (!signature->length)
        return TC_OK;
    return modulus && mpz_fits_ulong_p(modulus)
               ? halve(term, signature, initial, n, mpz_get_ui(modulus), run)
               : raise_x(term, signature, initial, n, modulus, run);
}

double tc_recurrence_term_seconds(double order, double n, double bits, bool is_modular,
                                  tc_simd simd)
{
    const double halvings = log2(2 + n);
    if (is_modular && bits <= 64)
        return halvings * fmin(order * (3e-8 + 5e-10 * order),
                               2 * tc_convolve_seconds(2 * order + 1, bits, simd));
    return 1e-6 + order * order * (2e-8 * halvings + 1e-11 * bits) +
           (is_modular ? 4 * halvings : 2) * tc_multiply_seconds(order * bits / 2, simd);
}
