/* Cosine sums under a modulus that fits a word. A product takes quasi-linear time. */
#include "engine/formula/chebyshev/cosine.h"

#include <math.h>
#include <string.h>

#include "arith/modular.h"
#include "base/memory.h"

/* The last element has this many times the room of the others, for two unrolled factors. */
enum { SCRATCH_ELEMENTS = 5 };

/* With so many, a sum for each is never the quicker way. */
enum { MANY_ORBITS = 4096 };

static bool allocate(tc_cosine_store *store)
{
    const tc_chebyshev_setting *setting = store->setting;
    store->convolver = (tc_convolver){mpz_get_ui(setting->modulus), setting->run->machine.simd};
    store->words = tc_alloc_zero(
        (TC_COSINE_ELEMENTS - 1 + SCRATCH_ELEMENTS) * (size_t)store->places, sizeof *store->words);
    for (size_t i = 0; store->words && i < TC_COSINE_ELEMENTS; i++)
        store->element[i] = store->words + i * store->places;
    return store->words;
}

static void combine(const tc_cosine_store *store, void *out, const mpz_srcptr times[3],
                    const void *a, const void *b, tc_cosine_orbits at)
{
    const uint64_t modulus = store->convolver.modulus, *x = a, *y = b;
    tc_multiplier by[3];
    for (size_t k = 0; k < 3; k++)
        by[k] = tc_multiplier_of(mpz_fdiv_ui(times[k], modulus), modulus);
    uint64_t *sums = out;
    for (uint32_t i = 0; i <= at.order / 2; i++) {
        const uint64_t beside = x[i ? i - 1 : 1] + x[tc_cosine_place(i + 1, at.order)];
        if (!(x[i] | beside | y[i] | sums[i])) /* most of a polynomial of low degree */
            continue;
        const uint64_t sum =
            tc_add_mod(tc_mul_by(x[i], by[0], modulus), tc_mul_by(beside, by[1], modulus), modulus);
        sums[i] = tc_add_mod(sum, tc_mul_by(y[i], by[2], modulus), modulus);
    }
}

static void add(const tc_cosine_store *store, void *x, uint32_t place, mpz_srcptr value,
                tc_cosine_orbits at)
{
    (void)at;
    const uint64_t modulus = store->convolver.modulus;
    uint64_t *coefficient = (uint64_t *)x + place;
    *coefficient = tc_add_mod(*coefficient, mpz_fdiv_ui(value, modulus), modulus);
}

/* Writes the coefficients of a conjugate at every place. It has the same orbits. */
static void unroll(uint64_t *out, const uint64_t *x, tc_cosine_orbits at, uint64_t multiplier)
{
    for (uint32_t i = 0; i <= at.order / 2; i++) {
        if (at.orbit[i] != i)
            out[i] = out[at.orbit[i]];
        else if (multiplier == 1)
            out[i] = x[i];
        else
            out[i] = x[at.orbit[tc_cosine_place((uint32_t)(i * multiplier % at.order), at.order)]];
    }
}

/* Where few coefficients of the product differ, each is one sum. */
static void multiply_by_orbits(uint64_t *product, const uint64_t *left, const uint64_t *right,
                               uint32_t order, const tc_tower_move *move,
                               const tc_cosine_store *store)
{
    const tc_cosine_orbits at = {order, move->factor_orbit};
    uint64_t *a = store->element[TC_COSINE_ELEMENTS - 1], *b = a + order;
    unroll(a, left, at, 1);
    unroll(b, right, at, move->multiplier);
    for (uint32_t i = order / 2 + 1; i < order; i++)
        a[i] = a[order - i], b[i] = b[order - i];
    memcpy(b + order, b, order / 2 * sizeof *b);
    for (uint32_t r = 0; r <= order / 2; r++)
        if (move->product_orbit[r] == r)
            product[r] = tc_dot_product(a, b + r, order, store->convolver.modulus);
}

/* An even order has c(order / 2) only once, which no palindrome has. But adding a constant to all
 * the coefficients can make that one 0. */
static tc_limbs as_palindrome(uint64_t *out, const uint64_t *x, tc_cosine_orbits at,
                              uint32_t multiplier, uint64_t modulus)
{
    size_t last = at.order / 2;
    unroll(out, x, at, multiplier);
    for (size_t i = 0; at.order % 2 == 0 && out[last] && i <= last; i++)
        out[i] = tc_sub_mod(out[i], out[last], modulus);
    while (last && out[last] == 0)
        last--;
    return (tc_limbs){out, last + 1};
}

/* The terms d(r) and d(r - order) of the product fall on one power of z. */
static bool multiply_whole(uint64_t *product, const uint64_t *left, const uint64_t *right,
                           uint32_t order, const tc_tower_move *move, tc_cosine_store *store)
{
    const tc_cosine_orbits at = {order, move->factor_orbit};
    const uint64_t modulus = store->convolver.modulus;
    uint64_t *d = store->element[TC_COSINE_ELEMENTS - 1];
    const tc_limbs a = as_palindrome(d, left, at, 1, modulus);
    const tc_limbs b = as_palindrome(d + a.size, right, at, move->multiplier, modulus);
    if (!tc_convolve_palindromes(d, a, b, &store->convolver))
        return false;
    const size_t length = a.size + b.size - 1;
    for (size_t r = 0; r <= order / 2; r++)
        product[r] =
            tc_add_mod(r < length ? d[r] : 0, order - r < length ? d[order - r] : 0, modulus);
    return true;
}

static double seconds_by_orbits(const tc_cosine_shape *shape)
{
    return 6e-9 * shape->order + shape->product_orbits * (2e-8 + 8e-10 * shape->order);
}

tc_chebyshev_cost tc_cosine_words_cost(const tc_cosine_shape *shape)
{
    const double whole =
        6e-9 * shape->order + tc_convolve_seconds(shape->order, shape->left_bits, shape->simd);
    return (tc_chebyshev_cost){.seconds = fmin(whole, seconds_by_orbits(shape)),
                               .bytes =
                                   tc_convolve_bytes(shape->order, shape->left_bits, shape->simd)};
}

static tc_status multiply(tc_cosine_store *store, void *out, const void *left, const void *right,
                          uint32_t order, const tc_tower_move *move)
{
    size_t orbits = 0;
    for (uint32_t i = 0; i <= order / 2 && orbits < MANY_ORBITS; i++)
        orbits += move->product_orbit[i] == i;
    const tc_cosine_shape shape = {.order = order,
                                   .product_orbits = (double)orbits,
                                   .left_bits = (double)mpz_sizeinbase(store->setting->modulus, 2),
                                   .simd = store->convolver.simd};
    const double seconds = tc_cosine_words_cost(&shape).seconds;
    if (seconds_by_orbits(&shape) <= seconds)
        multiply_by_orbits(out, left, right, order, move, store);
    else if (!multiply_whole(out, left, right, order, move, store))
        return tc_out_of_memory(store->setting->run->error);
    return tc_chebyshev_spend(store->setting, seconds);
}

static void fold(const tc_cosine_store *store, void *out, const void *x, uint32_t order,
                 tc_cosine_orbits at)
{
    for (uint32_t r = 0; r <= at.order / 2; r++) {
        uint64_t sum = 0;
        for (uint32_t i = r; i < order; i += at.order)
            sum = tc_add_mod(sum, ((const uint64_t *)x)[tc_cosine_place(i, order)],
                             store->convolver.modulus);
        ((uint64_t *)out)[r] = sum;
    }
}

/* With q = at.order / lower, the new z is the old z^q. The other powers fall into orbits that sum
 * to 0 if q divides `lower`. If not, the orbit of z^(qj + lower) sums to -z^qj. */
static void lower_order(const tc_cosine_store *store, void *out, const void *x, tc_cosine_orbits at,
                        uint32_t lower)
{
    const uint32_t q = at.order / lower;
    const uint64_t *c = x;
    for (uint32_t j = 0; j <= lower / 2; j++) {
        const uint64_t others =
            lower % q ? c[at.orbit[tc_cosine_place(q * j + lower, at.order)]] : 0;
        ((uint64_t *)out)[j] = tc_sub_mod(c[at.orbit[q * j]], others, store->convolver.modulus);
    }
}

static void get(mpz_t value, const void *x, uint32_t place)
{
    mpz_set_ui(value, ((const uint64_t *)x)[place]);
}

const tc_cosine_arithmetic tc_cosine_words = {allocate, combine,     add, multiply,
                                              fold,     lower_order, get};
