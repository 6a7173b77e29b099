/* Two ways to multiply cosine sums: orbit by orbit where few coefficients differ, and otherwise by
 * one product of packed integers. */
#include "engine/formula/chebyshev/cosine.h"

#include <math.h>
#include <string.h>

#include "arith/multiply.h"

_Static_assert(GMP_NUMB_BITS == 64, "a limb is a word");

/* ---- Orbit by orbit ---- */

static mpz_srcptr conjugate_at(mpz_srcptr element, uint32_t i, uint32_t order,
                               const tc_tower_move *move)
{
    const uint32_t moved = (uint32_t)((uint64_t)i * move->multiplier % order);
    return element + move->factor_orbit[tc_cosine_place(moved, order)];
}

/* Finds c(r) - c(0), which saves the products for c(0). */
static void multiply_by_orbits(mpz_ptr product, mpz_srcptr left, mpz_srcptr right, uint32_t order,
                               const tc_tower_move *move, mpz_ptr sums, tc_simd simd)
{
    mpz_set_ui(product, 0);
    for (uint32_t r = 1; r <= order / 2; r++) {
        if (move->product_orbit[r] != r)
            continue;
        for (uint32_t i = 0; i <= order / 2; i++)
            if (move->factor_orbit[i] == i)
                mpz_set_ui(sums + i, 0);
        for (uint32_t i = 0; i < order; i++) {
            const uint32_t orbit = move->factor_orbit[tc_cosine_place(i, order)];
            if (mpz_sgn(left + orbit) == 0)
                continue;
            mpz_add(sums + orbit, sums + orbit, conjugate_at(right, i + order - r, order, move));
            mpz_sub(sums + orbit, sums + orbit, conjugate_at(right, i, order, move));
        }
        mpz_set_ui(product + r, 0);
        for (uint32_t i = 0; i <= order / 2; i++) {
            if (move->factor_orbit[i] != i)
                continue;
            tc_multiply(sums + i, left + i, sums + i, simd);
            mpz_add(product + r, product + r, sums + i);
        }
    }
}

/* ---- Packed ----
 *
 * A factor becomes the palindrome c(-h) .. c(h), h = order / 2, evaluated at B = 2^(64 slot). An
 * even order has c(h) at both ends, so there the other coefficients are doubled and the product is
 * four times too large. The product's coefficients d(k) are left to overlap, each under B^2 / 2;
 * being a palindrome too, it can be read from both ends at once (after Harvey's reciprocal
 * Kronecker substitution). */

/* d(k) sums at most order + 1 products, each under 4 * 2^(left_bits + right_bits). */
static double slot_limbs(const tc_cosine_shape *shape)
{
    return ceil((shape->left_bits + shape->right_bits + ilogb(shape->order + 1) + 4) / 128);
}

static void pack(mpz_t packed, mpz_srcptr element, size_t bits, uint32_t order,
                 const tc_tower_move *move, size_t slot)
{
    const uint32_t half = order / 2;
    const size_t length = 2 * (size_t)half * slot + bits / 64 + 2;
    mp_limb_t *limbs = mpz_limbs_write(packed, (mp_size_t)length);
    memset(limbs, 0, length * sizeof *limbs);
    for (uint32_t k = 0; k <= 2 * half; k++) {
        const uint32_t i = k < half ? half - k : k - half;
        mpz_srcptr value = conjugate_at(element, i, order, move);
        const size_t size = mpz_size(value), end = k * slot + size;
        if (size == 0)
            continue;
        const mp_limb_t carry = mpn_addmul_1(limbs + k * slot, mpz_limbs_read(value),
                                             (mp_size_t)size, order % 2 == 0 && i < half ? 2 : 1);
        mpn_add_1(limbs + end, limbs + end, (mp_size_t)(length - end), carry);
    }
    mpz_limbs_finish(packed, (mp_size_t)length);
}

/* Removes the outermost coefficient d, which stands at both `low` and `high`. The slot at `low` is
 * d mod B. The two slots at `high` are d plus what the lower coefficients carry in, which is at
 * most (B^2 / 2) / (B - 1) < B and so follows from d mod B. */
static void peel(mpz_t value, mp_limb_t *low, mp_limb_t *high, size_t slot)
{
    const mp_size_t size = (mp_size_t)slot;
    mp_limb_t *limbs = mpz_limbs_write(value, 2 * size);
    mpn_copyi(limbs, low, size);
    mpn_sub_1(limbs + slot, high + slot, size, mpn_sub_n(high, high, low, size));
    if (high != low)
        mpn_sub(low + slot, low + slot, high - low, limbs + slot, size);
    mpz_limbs_finish(value, 2 * size);
}

static void unpack(mpz_ptr product, mpz_t packed, uint32_t order, const uint32_t *orbit,
                   size_t slot, mpz_t value)
{
    const size_t reach = 2 * (size_t)(order / 2), length = (2 * reach + 2) * slot;
    const size_t size = mpz_size(packed);
    mp_limb_t *limbs = mpz_limbs_modify(packed, (mp_size_t)length);
    memset(limbs + size, 0, (length - size) * sizeof *limbs);
    for (uint32_t r = 0; r <= order / 2; r++)
        if (orbit[r] == r)
            mpz_set_ui(product + r, 0);
    for (size_t k = reach + 1; k-- > 0;) {
        peel(value, limbs + (reach - k) * slot, limbs + (reach + k) * slot, slot);
        const uint32_t r = tc_cosine_place((uint32_t)k, order);
        if (orbit[r] != r)
            continue;
        mpz_add(product + r, product + r, value);
        if (k > 0 && tc_cosine_weight(r, order) == 1) /* d(-k) falls on the same power of z */
            mpz_add(product + r, product + r, value);
        if (order % 2 == 0 && k == r)
            mpz_tdiv_q_2exp(product + r, product + r, 2);
    }
}

static void multiply_packed(mpz_ptr product, mpz_srcptr left, mpz_srcptr right,
                            const tc_cosine_shape *shape, const tc_tower_move *move, mpz_t scratch)
{
    const uint32_t order = (uint32_t)shape->order;
    const size_t slot = (size_t)slot_limbs(shape);
    const tc_tower_move unmoved = {.multiplier = 1, .factor_orbit = move->factor_orbit};
    mpz_t a, b, packed;
    mpz_inits(a, b, packed, NULL);
    pack(a, left, (size_t)shape->left_bits, order, &unmoved, slot);
    pack(b, right, (size_t)shape->right_bits, order, move, slot);
    tc_multiply(packed, a, b, shape->simd);
    unpack(product, packed, order, move->product_orbit, slot, scratch);
    mpz_clears(a, b, packed, NULL);
}

/* ---- The choice ---- */

/* Each transform here starts on fresh memory, and the longest leave the cache. */
static double product_seconds(double bits, tc_simd simd)
{
    const double slowdown = simd == TC_SIMD_NONE || bits < 1e5 ? 1 : bits < 1e7 ? 1.6 : 2.2;
    return tc_multiply_seconds(bits, simd) * slowdown;
}

static tc_chebyshev_cost cost_by_orbits(const tc_cosine_shape *shape)
{
    const double products = (shape->factor_orbits - 1) *
                            product_seconds(shape->left_bits + shape->right_bits, shape->simd);
    const double sums = 2 * shape->order * (1.5e-8 + shape->right_bits * 1e-11);
    return (tc_chebyshev_cost){.seconds = (shape->product_orbits - 1) * (products + sums),
                               .bytes = (shape->left_bits + shape->right_bits) * 4.5 / 8};
}

static tc_chebyshev_cost cost_packed(const tc_cosine_shape *shape)
{
    const double bits = (shape->order + 1) * 64 * slot_limbs(shape);
    return (tc_chebyshev_cost){.seconds = 2e-7 + shape->order * 9e-8 + bits * 1e-10 +
                                          product_seconds(2 * bits, shape->simd),
                               .bytes = bits * (shape->simd == TC_SIMD_NONE ? 10.5 : 14) / 8};
}

tc_chebyshev_cost tc_cosine_multiply_cost(const tc_cosine_shape *shape)
{
    const tc_chebyshev_cost by_orbits = cost_by_orbits(shape), packed = cost_packed(shape);
    return by_orbits.seconds < packed.seconds ? by_orbits : packed;
}

static tc_cosine_shape measure(mpz_srcptr left, mpz_srcptr right, uint32_t order,
                               const tc_tower_move *move, tc_simd simd)
{
    size_t factor_orbits = 0, product_orbits = 0;
    mpz_srcptr most_left = left, most_right = right;
    for (uint32_t i = 0; i <= order / 2; i++) {
        product_orbits += move->product_orbit[i] == i;
        if (move->factor_orbit[i] != i)
            continue;
        factor_orbits++;
        most_left = mpz_cmp(left + i, most_left) > 0 ? left + i : most_left;
        most_right = mpz_cmp(right + i, most_right) > 0 ? right + i : most_right;
    }
    return (tc_cosine_shape){order,
                             (double)factor_orbits,
                             (double)product_orbits,
                             (double)mpz_sizeinbase(most_left, 2),
                             (double)mpz_sizeinbase(most_right, 2),
                             simd};
}

double tc_cosine_multiply(mpz_ptr product, mpz_srcptr left, mpz_srcptr right, uint32_t order,
                          const tc_tower_move *move, mpz_ptr scratch, tc_simd simd)
{
    const tc_cosine_shape shape = measure(left, right, order, move, simd);
    const double by_orbits = cost_by_orbits(&shape).seconds, packed = cost_packed(&shape).seconds;
    if (by_orbits < packed)
        multiply_by_orbits(product, left, right, order, move, scratch, simd);
    else
        multiply_packed(product, left, right, &shape, move, scratch);
    return fmin(by_orbits, packed);
}
