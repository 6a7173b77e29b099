/* A far term of a linear recurrence, modulo anything or exactly. */
#include <math.h>
#include <string.h>

#include "arith/linear_recurrence.h"
#include "arith/multiply.h"
#include "arith/packing.h"
#include "base/memory.h"

/* Up to here, products term by term are quicker than packed ones. */
enum { MOST_WORD_ORDER = 255 };

/* Polynomials modulo M, multiplied as integers with `slot` limbs to a coefficient. */
typedef struct packer {
    mpz_srcptr modulus;
    size_t length, slot;
    mpz_t left, right;
    tc_simd simd;
} packer;

/* With `mirrored`, of the polynomial at -x. */
static void pack(mpz_t packed, const packer *ring, mpz_srcptr coefficients, bool mirrored)
{
    const size_t size = ring->length * ring->slot;
    mp_limb_t *limbs = mpz_limbs_write(packed, (mp_size_t)size);
    memset(limbs, 0, size * sizeof *limbs);
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < ring->length; i++) {
        mpz_mul_si(value, coefficients + i, mirrored && i % 2 ? -1 : 1);
        mpz_mod(value, value, ring->modulus);
        memcpy(limbs + i * ring->slot, mpz_limbs_read(value), mpz_size(value) * sizeof *limbs);
    }
    mpz_clear(value);
    mpz_limbs_finish(packed, (mp_size_t)size);
}

/* Replaces a polynomial by every `stride`-th coefficient of its product with ring->right. */
static void multiply(mpz_ptr coefficients, packer *ring, size_t first, size_t stride)
{
    pack(ring->left, ring, coefficients, false);
    tc_multiply(ring->left, ring->left, ring->right, ring->simd);
    const size_t size = mpz_size(ring->left);
    for (size_t i = 0; i < ring->length; i++) {
        const size_t start = (first + i * stride) * ring->slot;
        mpz_set_ui(coefficients + i, 0);
        if (start >= size)
            continue;
        const size_t limbs = size - start < ring->slot ? size - start : ring->slot;
        mpz_t view;
        mpz_mod(coefficients + i,
                mpz_roinit_n(view, mpz_limbs_read(ring->left) + start, (mp_size_t)limbs),
                ring->modulus);
    }
}

/* The coefficient of x^power in a(x) b(-x), given b(-x) backwards, for residues below 2^32. The
 * halves of the products are added apart, so neither sum can overflow. */
static uint32_t word_coefficient(const uint32_t *a, const uint32_t *backwards, size_t length,
                                 size_t power, uint64_t modulus)
{
    const size_t first = power < length ? 0 : power - length + 1;
    const size_t count = (power < length ? power + 1 : length) - first;
    const uint32_t *b = backwards + (length - 1 + first - power);
    uint64_t low = 0, high = 0;
    a += first;
    TC_OMP(simd reduction(+ : low, high))
    for (size_t i = 0; i < count; i++) {
        const uint64_t product = (uint64_t)a[i] * b[i];
        low += (uint32_t)product;
        high += product >> 32;
    }
    return (uint32_t)((((high + (low >> 32)) % modulus) << 32 | (uint32_t)low) % modulus);
}

/* The halvings of tc_recurrence_term(), for a small order and modulus. */
static uint32_t halve_in_words(const tc_integers *both, mpz_srcptr n, uint64_t modulus)
{
    uint32_t fraction[2][MOST_WORD_ORDER + 1] = {{0}}, backwards[MOST_WORD_ORDER + 1];
    const size_t length = both->length / 2;
    for (size_t i = 0; i < both->length; i++)
        fraction[i / length][i % length] = (uint32_t)mpz_fdiv_ui(both->values + i, modulus);
    for (size_t bit = 0, bits = mpz_sizeinbase(n, 2); bit < bits; bit++) {
        for (size_t i = 0; i < length; i++)
            backwards[length - 1 - i] =
                i % 2 && fraction[1][i] ? (uint32_t)modulus - fraction[1][i] : fraction[1][i];
        for (size_t part = 0; part < 2; part++) {
            uint32_t half[MOST_WORD_ORDER + 1];
            const size_t parity = part ? 0 : (size_t)mpz_tstbit(n, bit);
            for (size_t i = 0; i < length; i++)
                half[i] =
                    word_coefficient(fraction[part], backwards, length, 2 * i + parity, modulus);
            memcpy(fraction[part], half, length * sizeof *half);
        }
    }
    return fraction[0][0];
}

/* Bostan and Mori: P(x)/Q(x) = P(x)Q(-x) / Q(x)Q(-x), whose denominator is even, so half the
 * terms can be dropped. Q(0) stays 1, so nothing is divided. */
tc_status tc_recurrence_term(mpz_t term, const tc_integers *signature, mpz_srcptr initial,
                             mpz_srcptr n, mpz_srcptr modulus, const tc_run *run)
{
    const size_t order = signature->length;
    /* A coefficient of a product is a sum of order + 1 products, each below M^2. */
    const size_t bits = 2 * mpz_sizeinbase(modulus, 2) + 64 - (size_t)__builtin_clzll(order + 1);
    packer ring = {.modulus = modulus,
                   .length = order + 1,
                   .slot = (bits + 63) / 64,
                   .simd = run->machine.simd};
    tc_integers both;
    TC_TRY(tc_integers_init(&both, 2 * ring.length, run->error));
    mpz_ptr numerator = both.values, denominator = both.values + ring.length;
    mpz_set_ui(denominator, 1);
    for (size_t i = 0; i < order; i++) {
        mpz_neg(denominator + i + 1, signature->values + i);
        mpz_set(numerator + i, initial + i);
    }
    mpz_inits(ring.left, ring.right, NULL);
    pack(ring.right, &ring, denominator, false);
    multiply(numerator, &ring, 0, 1);
    mpz_set_ui(numerator + order, 0);
    tc_status status = TC_OK;
    const bool in_words = order <= MOST_WORD_ORDER && mpz_sizeinbase(modulus, 2) <= 32;
    if (in_words)
        mpz_set_ui(numerator, halve_in_words(&both, n, mpz_get_ui(modulus)));
    for (size_t bit = 0, length = mpz_sizeinbase(n, 2);
         !in_words && bit < length && status == TC_OK; bit++) {
        pack(ring.right, &ring, denominator, true);
        multiply(numerator, &ring, (size_t)mpz_tstbit(n, bit), 2);
        multiply(denominator, &ring, 0, 2);
        status = tc_run_tick(run, (double)bit / (double)length);
    }
    mpz_mod(term, numerator, modulus);
    mpz_clears(ring.left, ring.right, NULL);
    tc_integers_clear(&both);
    return status;
}

/* Squares a remainder, multiplies it by x if `odd`, and reduces it. It has room for 2 * order. */
static void square(mpz_ptr remainder, const tc_integers *signature, bool odd, tc_simd simd)
{
    const size_t order = signature->length;
    size_t longest = 0;
    for (size_t i = 0; i < order; i++)
        longest =
            mpz_sizeinbase(remainder + i, 2) > longest ? mpz_sizeinbase(remainder + i, 2) : longest;
    const size_t bits = (2 * longest + 64 - (size_t)__builtin_clzll(order) + 2 + 63) / 64 * 64;
    mpz_t packed;
    mpz_init(packed);
    tc_pack_polynomial(packed, remainder, order, bits);
    mpz_abs(packed, packed);
    tc_multiply(packed, packed, packed, simd);
    mpz_set_ui(remainder, 0);
    tc_unpack_polynomial(remainder + odd, packed, 2 * order - 1, bits);
    mpz_clear(packed);
    for (size_t k = 2 * order - 1 + odd; k-- > order;)
        for (size_t i = 1; i <= order; i++)
            mpz_addmul(remainder + k - i, remainder + k, signature->values + i - 1);
}

/* With P the recurrence's polynomial, if x^k = sum r_i x^i modulo P, then a(k + j) is the sum of
 * r_i a(i + j). The power is found by squaring, with each polynomial packed into one integer. The
 * last squaring would be the dearest, and is replaced by a(2k + j) = sum r_i a(k + i + j). */
tc_status tc_recurrence_exact_term(mpz_t term, const tc_integers *signature, mpz_srcptr initial,
                                   uint64_t n, const tc_run *run)
{
    const size_t order = signature->length;
    mpz_set_ui(term, 0);
    if (order == 0)
        return TC_OK;
    tc_integers room;
    TC_TRY(tc_integers_init(&room, 4 * order + 2, run->error));
    mpz_ptr remainder = room.values, terms = remainder + 2 * order, sum = terms + 2 * order,
            size = sum + 1;
    for (size_t k = 0; k < 2 * order; k++)
        for (size_t i = 1; i <= (k < order ? 1 : order); i++)
            k < order ? mpz_set(terms + k, initial + k)
                      : mpz_addmul(terms + k, signature->values + i - 1, terms + k - i);
    mpz_set_ui(remainder, 1);
    tc_status status = TC_OK;
    for (unsigned bit = 63; bit > 0 && status == TC_OK; bit--)
        if (n >> bit) {
            square(remainder, signature, n >> bit & 1, run->machine.simd);
            status = tc_run_tick(run, (double)(n >> bit) / (double)n);
        }
    for (size_t i = 0; i < order && status == TC_OK; i++) {
        mpz_set_ui(sum, 0);
        for (size_t j = 0; j < order; j++)
            mpz_addmul(sum, remainder + j, terms + i + j + n % 2);
        const bool negative = mpz_sgn(sum) * mpz_sgn(remainder + i) < 0;
        mpz_abs(sum, sum);
        mpz_abs(size, remainder + i);
        tc_multiply(sum, sum, size, run->machine.simd);
        (negative ? mpz_sub : mpz_add)(term, term, sum);
        status = tc_run_tick(run, 0.5 + 0.5 * (double)i / (double)order);
    }
    tc_integers_clear(&room);
    return status;
}

double tc_recurrence_term_seconds(double order, double n, double bits, bool is_modular,
                                  tc_simd simd)
{
    if (is_modular)
        return log2(2 + n) *
               (2 * tc_multiply_seconds((order + 1) * (4 * bits + 128), simd) + (order + 1) * 2e-7);
    return 2 * tc_multiply_seconds(order * bits / 2, simd) + 1e-6 +
           order * order * (2e-8 * log2(2 + n) + 1e-11 * bits);
}
