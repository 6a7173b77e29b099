/* Products in the ring over GMP's integers: orbit by orbit where few coefficients differ, and
 * otherwise by one product of packed integers. An orbit is a set of places that a conjugation
 * permutes, and is known by the least of them. */
#include "engine/formula/chebyshev/chebyshev.h"

_Static_assert(GMP_NUMB_BITS == 64, "a limb is a word");

/* Sets the orbit of each place, and returns how many there are. */
static uint32_t find_orbits(uint32_t *orbit, uint32_t order, uint64_t unit)
{
    uint32_t count = 0;
    memset(orbit, 0xff, (order / 2 + 1) * sizeof *orbit);
    for (uint32_t i = 0; i <= order / 2; i++) {
        count += orbit[i] == UINT32_MAX;
        for (uint32_t j = i; orbit[j] == UINT32_MAX;
             j = tc_ring_place((uint32_t)(j * unit % order), order))
            orbit[j] = i;
    }
    return count;
}

/* Makes the coefficients non-negative and small: by the modulus, or else by subtracting the least
 * of them, which also keeps the value at z = 1 from outgrowing the others. Returns their bits. */
static size_t settle(mpz_ptr x, uint32_t order, mpz_srcptr modulus)
{
    mpz_ptr least = x, most = x, end = x + order / 2 + 1;
    for (mpz_ptr c = x; c < end; c++) {
        if (modulus)
            mpz_mod(c, c, modulus);
        least = mpz_cmp(c, least) < 0 ? c : least;
        most = mpz_cmp(c, most) > 0 ? c : most;
    }
    if (!modulus && mpz_sgn(least)) {
        for (mpz_ptr c = x; c < end; c++)
            if (c != least)
                mpz_sub(c, c, least);
        mpz_set_ui(least, 0);
    }
    return mpz_sizeinbase(most, 2);
}

/* A coefficient of the product. An exact one is c(r) - c(0), which saves the products for c(0). */
static void coefficient_by_orbits(const tc_cosine_ring *ring, mpz_t c, uint32_t r, mpz_srcptr left,
                                  mpz_srcptr right, uint32_t order)
{
    mpz_ptr sums = ring->integers.values + (TC_RING_SCRATCH + 1) * ring->places;
    mpz_set_ui(c, 0);
    for (uint32_t i = 0; i <= order / 2; i++)
        mpz_set_ui(sums + i, 0);
    for (uint32_t i = 0; (r || ring->modulus) && i < order; i++) {
        const uint32_t place = tc_ring_place(i, order);
        mpz_ptr sum = sums + ring->orbits[place];
        if (mpz_sgn(left + place) == 0)
            continue;
        mpz_add(sum, sum, right + tc_ring_place(i > r ? i - r : r - i, order));
        if (!ring->modulus)
            mpz_sub(sum, sum, right + place);
    }
    for (uint32_t i = 0; i <= order / 2; i++)
        if (mpz_sgn(sums + i)) {
            tc_multiply(sums + i, left + i, sums + i, ring->run->machine.simd);
            mpz_add(c, c, sums + i);
        }
}

/* ---- Packed ----
 *
 * A factor becomes the palindrome c(-h) .. c(h), h = order / 2, evaluated at B = 2^(64 slot). An
 * even order has c(h) at both ends, so there the other coefficients are doubled and the product is
 * four times too large. The product's coefficients d(k) are left to overlap, each under B^2 / 2;
 * being a palindrome too, it can be read from both ends at once (after Harvey's reciprocal
 * Kronecker substitution). */

/* d(k) sums at most order + 1 products, each under 4 * 2^bits. */
static double slot_limbs(const tc_product_shape *shape)
{
    return ceil((shape->bits + ilogb(shape->order + 1) + 4) / 128);
}

static void pack(mpz_t packed, mpz_srcptr x, uint32_t order, size_t slot)
{
    const size_t half = order / 2, length = (2 * half + 2) * slot + 1;
    mp_limb_t *limbs = mpz_limbs_write(packed, (mp_size_t)length);
    memset(limbs, 0, length * sizeof *limbs);
    for (size_t k = 0; k <= 2 * half; k++) {
        const size_t i = k < half ? half - k : k - half;
        const size_t size = mpz_size(x + i), end = k * slot + size;
        if (size == 0)
            continue;
        const mp_limb_t carry = mpn_addmul_1(limbs + k * slot, mpz_limbs_read(x + i),
                                             (mp_size_t)size, order % 2 == 0 && i < half ? 2 : 1);
        mpn_add_1(limbs + end, limbs + end, (mp_size_t)(length - end), carry);
    }
    mpz_limbs_finish(packed, (mp_size_t)length);
}

/* Removes the outermost coefficient d, which stands at both `low` and `high`. The slot at `low` is
 * d mod B. The two slots at `high` are d plus what the lower coefficients carry in, which is at
 * most (B^2 / 2) / (B - 1) < B and so follows from d mod B. */
static void peel(mpz_t d, mp_limb_t *low, mp_limb_t *high, size_t slot)
{
    const mp_size_t size = (mp_size_t)slot;
    mp_limb_t *limbs = mpz_limbs_write(d, 2 * size);
    mpn_copyi(limbs, low, size);
    mpn_sub_1(limbs + slot, high + slot, size, mpn_sub_n(high, high, low, size));
    if (high != low)
        mpn_sub(low + slot, low + slot, high - low, limbs + slot, size);
    mpz_limbs_finish(d, 2 * size);
}

static void multiply_packed(mpz_ptr product, mpz_srcptr left, mpz_srcptr right, uint32_t order,
                            size_t slot, tc_simd simd)
{
    TC_INTEGER(packed);
    TC_INTEGER(other);
    TC_INTEGER(d);
    pack(packed, left, order, slot);
    if (right != left)
        pack(other, right, order, slot);
    tc_multiply(packed, packed, right != left ? other : packed, simd);
    const size_t reach = 2 * (size_t)(order / 2), length = (2 * reach + 2) * slot;
    const size_t size = mpz_size(packed);
    mp_limb_t *limbs = mpz_limbs_modify(packed, (mp_size_t)length);
    memset(limbs + size, 0, (length - size) * sizeof *limbs);
    for (uint32_t r = 0; r <= order / 2; r++)
        mpz_set_ui(product + r, 0);
    for (size_t k = reach + 1; k-- > 0;) {
        peel(d, limbs + (reach - k) * slot, limbs + (reach + k) * slot, slot);
        const uint32_t r = tc_ring_place((uint32_t)k, order);
        /* d(-k) may fall on the same power of z. */
        mpz_addmul_ui(product + r, d, k > 0 && 2 * k % order == 0 ? 2 : 1);
        if (order % 2 == 0 && k == r)
            mpz_tdiv_q_2exp(product + r, product + r, 2);
    }
}

/* ---- The choice ---- */

/* Each transform here starts on fresh memory, and the longest leave the cache. */
static double product_seconds(double bits, tc_simd simd)
{
    return tc_multiply_seconds(bits, simd) * (simd == TC_SIMD_NONE || bits < 1e5 ? 1 : 1.6);
}

tc_product_cost tc_integer_product_cost(const tc_product_shape *shape, tc_simd simd)
{
    const double linear = shape->order * (6e-8 + 3e-11 * shape->bits);
    const double sums = shape->order * (3e-8 + 1e-11 * shape->bits);
    const double by_orbits =
        (shape->product_orbits - 1) *
        (sums + (shape->factor_orbits - 1) * product_seconds(shape->bits, simd));
    const double bits = (shape->order + 1) * 64 * slot_limbs(shape);
    const double packed =
        2e-7 + shape->order * 9e-8 + 1e-10 * bits + product_seconds(2 * bits, simd);
    if (by_orbits < packed)
        return (tc_product_cost){linear + by_orbits, shape->bits, TC_BY_ORBITS};
    return (tc_product_cost){linear + packed, 1.75 * bits, TC_PACKED};
}

/* Either way, the product is read only at the least place of each orbit. So the terms of a sum of
 * products may each be given the unit that fixes only the whole sum. */
tc_product_cost tc_integer_product(tc_cosine_ring *ring, mpz_ptr out, mpz_ptr left, mpz_ptr right,
                                   uint32_t order, tc_fixing_units fixing)
{
    const tc_simd simd = ring->run->machine.simd;
    uint32_t *factor_orbit = ring->orbits, *product_orbit = ring->orbits + ring->places;
    const size_t bits = settle(left, order, ring->modulus) + settle(right, order, ring->modulus);
    const tc_product_shape shape = {order, find_orbits(factor_orbit, order, fixing.factors),
                                    find_orbits(product_orbit, order, fixing.product),
                                    (double)bits};
    const tc_product_cost cost = tc_integer_product_cost(&shape, simd);
    mpz_ptr product = ring->integers.values + TC_RING_SCRATCH * ring->places;
    if (cost.way == TC_PACKED)
        multiply_packed(product, left, right, order, (size_t)slot_limbs(&shape), simd);
    for (uint32_t r = 0; cost.way == TC_BY_ORBITS && r <= order / 2; r++)
        if (product_orbit[r] == r)
            coefficient_by_orbits(ring, product + r, r, left, right, order);
    for (uint32_t r = 0; r <= order / 2; r++)
        if (product_orbit[r] == r)
            mpz_swap(out + r, product + r);
        else
            mpz_set(out + r, out + product_orbit[r]);
    return cost;
}
