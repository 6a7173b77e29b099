/* Products as norms from the ring that the fixed roots generate.
 *
 * A root is z + 1/z, up to its sign, where z^order = 1. Keep z as a symbol, so that one element
 * holds P(y) for every root at once. The z of each exact order give one integer, the product of the
 * element's conjugates there. For a width of 4, z^5 = 1 and the one other conjugate comes from
 * z -> z^2. Their product is some a + b (z + z^2 + z^3 + z^4), which is a - b. */
#include "engine/formula/chebyshev/chebyshev.h"

/* The first four elements are the latest terms of a row. The norm's elements have a real part and,
 * for TC_GOAL_MOBIUS, an imaginary part after it. The ladder borrows them. */
enum { STRIDE = 4, RUNNING, BASE = RUNNING + 2, OTHER = BASE + 2, CROSS = OTHER + 2 };
enum { LOWER = RUNNING, STEP = BASE, PRODUCT = OTHER };
_Static_assert(CROSS + 1 == TC_RING_SCRATCH, "the ring has just these elements");

static const tc_fixing_units NO_SYMMETRY = {1, 1};

/* Whether the z of some order, a divisor of the whole, give roots. */
static bool has_roots(tc_roots all, uint32_t order)
{
    return order > 2 && (all.step == 1 || all.order / order % 2 == 1);
}

static int centre_of(const tc_chebyshev_row *row)
{
    return row->goal == TC_GOAL_SHIFTED ? 5 : 4;
}

static unsigned parts_of(const tc_chebyshev_row *row)
{
    return row->goal == TC_GOAL_MOBIUS ? 2 : 1;
}

/* ---- The ladder ----
 *
 * With weights s and t, the roots of P are scaled by t^2, and y = s^2 (2 - u) + 2 t^2. Then
 * P(k + b) = V(b) P(k) - q P(k - b), where q = t^4b. The ladder reads the degree from its lowest
 * bit. For a power b of 2 and the bits a below it, it keeps P(a), -q P(a - b) and V(b). */

/* Leaves t^2 in q. */
static void start_ladder(tc_cosine_ring *ring, unsigned upper, const tc_chebyshev_row *row,
                         tc_chebyshev_kind kind, mpz_t q)
{
    const tc_roots all = tc_roots_of(row->fixed);
    TC_INTEGER(square);
    mpz_set_ui(square, 1);
    mpz_set_ui(q, 1);
    tc_times_power_ui(square, row->fixed.weight, 2, ring->modulus);
    tc_times_power_ui(q, row->start[0].weight, 2, ring->modulus);
    tc_ring_set_zero(ring, upper);
    tc_ring_set_zero(ring, LOWER);
    tc_ring_set_zero(ring, STEP);
    tc_ring_add_term(ring, STEP, 0, 2, q);
    tc_ring_add_term(ring, STEP, 0, centre_of(row) - 2, square);
    tc_ring_add_term(ring, STEP, 1, all.sign, square);
    tc_ring_add_term(ring, upper, 0, kind == TC_CHEBYSHEV_FIRST ? 2 : 1, NULL);
    if (kind == TC_CHEBYSHEV_FIRST)
        tc_ring_combine(ring, LOWER, LOWER, -1, NULL, STEP, 3);
    else
        tc_ring_add_term(ring, LOWER, 0, tc_lower_term(kind), q);
}

static tc_status evaluate(tc_cosine_ring *ring, unsigned upper, const tc_chebyshev_row *row,
                          tc_chebyshev polynomial)
{
    const tc_roots all = tc_roots_of(row->fixed);
    const tc_simd simd = ring->run->machine.simd;
    if (tc_ring_is_narrow(all.order, ring->modulus, simd) && !row->fixed.weight) {
        TC_KERNEL(simd, tc_narrow_evaluate)
        (ring->words + upper * ring->places, polynomial, centre_of(row), all.sign, all.order,
         ring->convolver.modulus);
        return TC_OK;
    }
    TC_INTEGER(q);
    start_ladder(ring, upper, row, polynomial.kind, q);
    for (uint64_t index = polynomial.degree, b = 1; index; index >>= 1, b *= 2) {
        /* Products have degree 2b in z, and so are the same in a ring that is just long enough.
         * Exact ones could not be, as they add constants to the coefficients. */
        const uint32_t order = ring->modulus && b < all.order / 4 ? 4 * (uint32_t)b + 1 : all.order;
        mpz_mul(q, q, q);
        if (ring->modulus)
            mpz_mod(q, q, ring->modulus);
        TC_TRY(
            tc_ring_multiply(ring, PRODUCT, STEP, index & 1 ? upper : LOWER, order, NO_SYMMETRY));
        if (index & 1)
            tc_ring_combine(ring, upper, PRODUCT, 1, NULL, LOWER, order);
        else
            tc_ring_combine(ring, LOWER, PRODUCT, 1, q, upper, order);
        if (index == 1)
            break;
        if (index & 1 && row->fixed.weight) {
            tc_ring_set_zero(ring, PRODUCT);
            tc_ring_combine(ring, LOWER, PRODUCT, 1, q, LOWER, order);
        }
        TC_TRY(tc_ring_multiply(ring, STEP, STEP, STEP, order, NO_SYMMETRY));
        tc_ring_add_term(ring, STEP, 0, -2, q);
    }
    return TC_OK;
}

/* Puts term i in element i % 4. After the first four, it comes from terms i - 2 and i - 4. `q` is
 * t^(4 stride). */
static tc_status find_term(tc_cosine_ring *ring, const tc_chebyshev_row *row, uint64_t i, mpz_t q)
{
    const uint32_t order = tc_roots_of(row->fixed).order;
    const unsigned term = i % 4;
    if (i < 4)
        return evaluate(ring, term, row, tc_chebyshev_term(row, i));
    if (i == 4) {
        TC_TRY(evaluate(ring, STRIDE, row, (tc_chebyshev){TC_CHEBYSHEV_FIRST, row->stride}));
        mpz_set_ui(q, 1);
        tc_times_power_ui(q, row->start[0].weight, 4 * row->stride, ring->modulus);
    }
    TC_TRY(tc_ring_multiply(ring, PRODUCT, (term + 2) % 4, STRIDE, order, NO_SYMMETRY));
    tc_ring_combine(ring, term, PRODUCT, -1, q, term, order);
    return TC_OK;
}

/* Turns P(y) in element 0 into the two parts of (y - 2) P(y) - 2 i b. With h = (order - 1) / 2,
 * b = z^h + z^-h has b^2 = y - 2. */
static tc_status make_complex(tc_cosine_ring *ring, uint32_t order)
{
    tc_ring_set_zero(ring, 1);
    tc_ring_set_zero(ring, OTHER);
    tc_ring_add_term(ring, OTHER, 0, 2, NULL);
    tc_ring_add_term(ring, OTHER, 1, 1, NULL);
    tc_ring_add_term(ring, 1, order / 2, -2, NULL);
    return tc_ring_multiply(ring, 0, 0, OTHER, order, NO_SYMMETRY);
}

/* ---- The norm ----
 *
 * The conjugates at a primitive z come from z -> z^g, for the units g up to their sign. The norm
 * drops one prime at a time from the order. The units that are 1 modulo what is left form a cyclic
 * group, and the product over them lies in the field of that lower order. */

typedef struct descent {
    uint32_t lower, conjugates;
} descent;

/* The least prime goes first, as it takes the fewest products at the full length. */
static descent descent_from(uint32_t order)
{
    uint32_t primes[TC_MAX_PRIME_DIVISORS];
    tc_prime_divisors(primes, order);
    const uint32_t lower = order / primes[0], units = lower % primes[0] ? primes[0] - 1 : primes[0];
    return (descent){lower, lower > 2 ? units : units / 2};
}

/* The group is climbed by subgroups of prime index. The largest goes first, while coefficients are
 * short. */
static uint32_t largest_prime(uint32_t n)
{
    uint32_t primes[TC_MAX_PRIME_DIVISORS];
    return primes[tc_prime_divisors(primes, n) - 1];
}

static uint64_t find_generator(uint32_t order, descent step)
{
    for (uint64_t unit = 1 + step.lower;; unit += step.lower) {
        uint32_t period = 1;
        for (uint64_t power = unit; power != 1 && power != order - 1 && period <= step.conjugates;
             period++)
            power = power * unit % order;
        if (period == step.conjugates)
            return unit;
    }
}

/* Multiplies RUNNING by a conjugate of itself or of BASE. */
static tc_status times_conjugate(tc_cosine_ring *ring, unsigned parts, unsigned x, uint64_t unit,
                                 uint32_t order, tc_fixing_units fixing)
{
    for (unsigned part = 0; part < parts; part++)
        tc_ring_conjugate(ring, OTHER + part, x + part, (uint32_t)unit, order);
    if (parts == 1)
        return tc_ring_multiply(ring, RUNNING, RUNNING, OTHER, order, fixing);
    TC_TRY(tc_ring_multiply(ring, CROSS, RUNNING + 1, OTHER + 1, order, fixing));
    TC_TRY(tc_ring_multiply(ring, OTHER + 1, RUNNING, OTHER + 1, order, fixing));
    for (unsigned part = 0; part < parts; part++)
        TC_TRY(tc_ring_multiply(ring, RUNNING + part, RUNNING + part, OTHER, order, fixing));
    tc_ring_combine(ring, RUNNING, RUNNING, -1, NULL, CROSS, order);
    tc_ring_combine(ring, RUNNING + 1, RUNNING + 1, 1, NULL, OTHER + 1, order);
    return TC_OK;
}

/* Replaces RUNNING by the product of its conjugates under the first `count` powers of a unit, by
 * doubling their number, or adding one, as the bits of `count` say. */
static tc_status multiply_conjugates(tc_cosine_ring *ring, unsigned parts, uint32_t count,
                                     uint32_t order, tc_fixing_units last)
{
    const tc_fixing_units before = {last.factors, last.factors};
    for (unsigned part = 0; count > 2 && part < parts; part++)
        tc_ring_conjugate(ring, BASE + part, RUNNING + part, 1, order);
    uint64_t power = last.product; /* the unit, raised to the number of conjugates so far */
    for (int bit = 30 - __builtin_clz(count); bit >= 0; bit--) {
        TC_TRY(times_conjugate(ring, parts, RUNNING, power, order, count == 2 ? last : before));
        power = power * power % order;
        if (count >> bit & 1) {
            TC_TRY(times_conjugate(ring, parts, BASE, power, order, bit ? before : last));
            power = power * last.product % order;
        }
    }
    return TC_OK;
}

/* Leaves the norm of RUNNING as its first coefficient. */
static tc_status descend(tc_cosine_ring *ring, unsigned parts, uint32_t order)
{
    for (descent step; order > 1; order = step.lower) {
        step = descent_from(order);
        const uint64_t generator = step.conjugates > 1 ? find_generator(order, step) : 1;
        tc_fixing_units fixing = NO_SYMMETRY;
        for (uint32_t left = step.conjugates, prime; left > 1; left /= prime) {
            prime = largest_prime(left);
            fixing.factors = fixing.product;
            fixing.product = (uint32_t)tc_pow_mod(generator, left / prime, order);
            TC_TRY(multiply_conjugates(ring, parts, prime, order, fixing));
        }
        for (unsigned part = 0; part < parts; part++)
            tc_ring_lower(ring, RUNNING + part, order, step.lower);
    }
    return TC_OK;
}

/* The product of an element's values at all the roots, as the row's goal says. */
static tc_status norm(mpz_t real, tc_cosine_ring *ring, const tc_chebyshev_row *row, unsigned term)
{
    const tc_roots all = tc_roots_of(row->fixed);
    const unsigned parts = parts_of(row);
    uint32_t orders[TC_MAX_DIVISORS];
    TC_INTEGER(imaginary);
    TC_INTEGER(cross);
    TC_INTEGER(zero);
    mpz_t views[2];
    mpz_set_ui(real, 1);
    for (size_t i = tc_divisors(orders, all.order); i-- > 0;) {
        if (!has_roots(all, orders[i]))
            continue;
        for (unsigned part = 0; part < parts; part++)
            tc_ring_fold(ring, RUNNING + part, term + part, all.order, orders[i]);
        TC_TRY(descend(ring, parts, orders[i]));
        mpz_srcptr x = tc_ring_constant(views[0], ring, RUNNING);
        mpz_srcptr y = parts == 2 ? tc_ring_constant(views[1], ring, RUNNING + 1) : zero;
        mpz_mul(cross, real, y);
        mpz_addmul(cross, imaginary, x);
        tc_multiply(real, real, x, ring->run->machine.simd);
        mpz_submul(real, imaginary, y);
        mpz_swap(imaginary, cross);
    }
    (row->fixed.degree % 2 ? mpz_add : mpz_sub)(real, real, imaginary);
    if (ring->modulus)
        mpz_mod(real, real, ring->modulus);
    return TC_OK;
}

tc_status tc_products_in_ring(const tc_chebyshev_row *row, double seconds, const tc_run *run,
                              tc_term_fn receive, void *context)
{
    const tc_chebyshev fixed = row->fixed;
    const uint32_t order = tc_roots_of(fixed).order;
    TC_SCOPED(tc_ring_clear)
    tc_cosine_ring ring = {
        .places = order / 2 + 1, .modulus = row->modulus, .run = run, .meter.expected = seconds};
    TC_TRY(tc_ring_allocate(&ring));
    TC_INTEGER(value);
    TC_INTEGER(q);
    for (uint64_t i = 0; i < row->terms; i++) {
        const tc_chebyshev other = tc_chebyshev_term(row, i);
        if (fixed.degree)
            TC_TRY(find_term(&ring, row, i, q));
        if (row->goal == TC_GOAL_MOBIUS)
            TC_TRY(make_complex(&ring, order));
        TC_TRY(norm(value, &ring, row, i % 4));
        if (fixed.kind == TC_CHEBYSHEV_SECOND)
            tc_times_power_ui(value, other.weight, other.degree, row->modulus);
        if (other.kind == TC_CHEBYSHEV_SECOND)
            tc_times_power_ui(value, fixed.weight, fixed.degree, row->modulus);
        TC_TRY(receive(context, value));
        TC_TRY(tc_meter_spend(&ring.meter, run, 50, 1e-7));
    }
    return TC_OK;
}

/* ---- The cost, by going through the same products ---- */

/* Adds some products to a cost, where exact coefficients of the result would have `shape.bits`. */
static void add_products(tc_cost *cost, double count, tc_product_shape shape, mpz_srcptr modulus,
                         tc_simd simd)
{
    const bool in_words = tc_ring_has_words(modulus);
    if (modulus)
        shape.bits = fmin(shape.bits, 2 * (double)mpz_sizeinbase(modulus, 2));
    const tc_product_cost each = in_words ? tc_word_product_cost(shape.order, modulus, simd)
                                          : tc_integer_product_cost(&shape, simd);
    const double reductions =
        modulus && !in_words ? shape.order * tc_multiply_seconds(shape.bits, TC_SIMD_NONE) : 0;
    const double held = (shape.order / 2 + 1) * (in_words ? 48 : 500 + shape.bits / 2);
    cost->seconds += count * (each.seconds + reductions);
    cost->bytes = fmax(cost->bytes, each.bytes + held);
}

/* Of so many norms of an element whose conjugates have about `bits` each. */
static void add_norms(tc_cost *cost, double count, double bits, const tc_chebyshev_row *row,
                      tc_simd simd)
{
    const tc_roots all = tc_roots_of(row->fixed);
    uint32_t orders[TC_MAX_DIVISORS];
    for (size_t i = tc_divisors(orders, all.order); i-- > 0;) {
        double grown = bits;
        descent step;
        for (uint32_t order = orders[i]; order > 2 && has_roots(all, orders[i]);
             order = step.lower) {
            step = descent_from(order);
            for (uint32_t left = step.conjugates, prime; left > 1; left /= prime) {
                prime = largest_prime(left);
                /* Exact coefficients double in length, so the last products outweigh the rest. */
                const double products = row->modulus ? 1.4 * ilogb(prime) : 2 - 2.0 / prime;
                const double orbits = (order * (double)left / step.conjugates + step.lower + 1) / 2;
                grown *= prime;
                add_products(cost, count * products,
                             (tc_product_shape){order, orbits,
                                                prime == 2 ? (orbits + 1) / 2 : orbits, grown},
                             row->modulus, simd);
            }
        }
    }
}

tc_cost tc_ring_cost(const tc_chebyshev_row *row, tc_simd simd)
{
    const double terms = (double)row->terms, fixed = (double)row->fixed.degree;
    const double degree = (double)tc_chebyshev_term(row, row->terms - 1).degree + 1;
    tc_cost cost = {.seconds = 1e-7 * terms, .route = TC_ROUTE_RING};
    if (fixed == 0)
        return cost;
    if (fixed > 0x1p28)
        return (tc_cost){.seconds = INFINITY, .bytes = fixed * (row->modulus ? 600 : 6 * degree)};
    const double order = tc_roots_of(row->fixed).order, places = floor(order / 2) + 1;
    const double ladders = fmin(terms, 5), norms = terms * parts_of(row) * parts_of(row);
    if (tc_ring_is_narrow(order, row->modulus,
                          simd)) { /* there may be millions of these to price */
        cost.vectorised = simd != TC_SIMD_NONE;
        cost.bytes = 5e3;
        cost.seconds += (ladders * ilogb(degree) + norms * 3 * ilogb(order)) *
                        tc_word_product_cost(order, row->modulus, simd).seconds;
        return cost;
    }
    /* Rungs are alike once they fill the ring and the modulus. Those before add a few more. */
    const double bits = tc_chebyshev_bits(row) / fixed + 1;
    const double alike =
        row->modulus ? log2(1 + degree / fmax(order / 4, (double)mpz_sizeinbase(row->modulus, 2)))
                     : 0;
    add_products(&cost, ladders * (3 + 2 * alike) + (terms - ladders) / 4,
                 (tc_product_shape){order, places, places, 1.4 * bits}, row->modulus, simd);
    add_norms(&cost, terms > 1 && !row->modulus ? 0.55 * norms : norms, bits, row, simd);
    /* With temporaries of 2^36 bytes, one product nears the 2^37 bits that GMP cannot hold. */
    if (!row->modulus && cost.bytes > 0x1p37)
        cost.seconds = INFINITY;
    return cost;
}
