/* What the routes to a product over Chebyshev roots share: weights, sizes and bounds; and
 * the choice between them. */
#include "engine/formula/chebyshev/chebyshev.h"

void tc_times_power(mpz_t value, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus)
{
    if (!base)
        return;
    TC_INTEGER(power);
    if (modulus)
        mpz_powm(power, base, exponent, modulus);
    else /* only 1 and -1 have an exponent past a word, and its last word has its parity */
        mpz_pow_ui(power, base, mpz_get_ui(exponent));
    mpz_mul(value, value, power);
    if (modulus)
        mpz_mod(value, value, modulus);
}

void tc_times_power_ui(mpz_t value, mpz_srcptr base, uint64_t exponent, mpz_srcptr modulus)
{
    mpz_t word;
    tc_times_power(value, base, mpz_roinit_n(word, &exponent, 1), modulus);
}

double tc_weight_bits(mpz_srcptr weight)
{
    return weight ? tc_log2(weight) : 0;
}

tc_chebyshev_row tc_chebyshev_pair(tc_chebyshev p, tc_chebyshev q, tc_chebyshev_goal goal,
                                   mpz_srcptr modulus)
{
    if (q.degree < p.degree && (goal == TC_GOAL_PRODUCT || goal == TC_GOAL_SHIFTED))
        return (tc_chebyshev_row){q, {p, p}, 0, 1, goal, modulus};
    return (tc_chebyshev_row){p, {q, q}, 0, 1, goal, modulus};
}

/* A pair of roots adds 4 G / (pi ln 2) bits on average, G being Catalan's constant, and each kind
 * gains or loses a little at the ends of its angles. As one weight outgrows the other, only the
 * tiling that has it alone is left. */
double tc_chebyshev_bits(const tc_chebyshev_row *row)
{
    static const double ends[] = {0, 0.411, -0.430, 0.841};
    const tc_chebyshev p = row->fixed, q = tc_chebyshev_term(row, row->terms - 1);
    const double j = (double)p.degree, k = (double)q.degree + (row->goal == TC_GOAL_MOBIUS);
    const double s = tc_weight_bits(p.weight), t = tc_weight_bits(q.weight);
    const double weights = (double)tc_side_of(p) * (double)tc_side_of(q) / 2 * fmax(s, t);
    if (j == 0 || k == 0)
        return 1 + weights;
    const double bits =
        1.6824 * j * k + ends[p.kind] * k + ends[q.kind] * j + 0.1 * (j / k + k / j);
    return 1 + weights + bits / (1 + fabs(s - t));
}

/* A weight's size over 2^shift, or a little more if that is tiny. */
static double scaled(mpz_srcptr weight, long shift)
{
    long exponent = 0;
    const double fraction = weight ? mpz_get_d_2exp(&exponent, weight) : 1;
    return ldexp(fabs(fraction), exponent - shift < -99 ? -99 : (int)(exponent - shift));
}

/* Write 2 - u = 4 c^2 and y = T + 1/T. Every kind has P(k) <= T^k + T^(k - 1) + ... So the factor
 * of u is at most g^(2k + 1) / (2 c s), where g = c s + sqrt(c^2 s^2 + t^2). The 4 c^2 multiply to
 * a positive integer, and the s make up for the middle of an odd length. That of an odd width adds
 * t^k. The margin is far above the rounding of each root's term. */
uint64_t tc_chebyshev_bound(const tc_chebyshev_row *row)
{
    const tc_chebyshev p = row->fixed, q = tc_chebyshev_term(row, row->terms - 1);
    const tc_roots roots = tc_roots_of(p);
    mpz_srcptr heavier = p.weight && mpz_cmpabs(p.weight, q.weight) > 0 ? p.weight : q.weight;
    const long shift = heavier ? (long)mpz_sizeinbase(heavier, 2) : 0;
    const double s = scaled(p.weight, shift), t = scaled(q.weight, shift);
    double product = p.kind == TC_CHEBYSHEV_SECOND ? sqrt(t) : 1;
    double bits = (double)tc_side_of(p) / 2 * (double)shift + 0x1p-29 * (double)p.degree;
    for (uint32_t i = 0, j = 1; i < p.degree; i++, j += roots.step) {
        const double cs =
            s * tc_portable_cosine(roots.sign > 0 ? 2 * j : roots.order - 2 * j, 2 * roots.order);
        int exponent = 0;
        product = frexp(product * (cs + sqrt(cs * cs + t * t)), &exponent);
        bits += exponent;
    }
    bits = (bits + tc_portable_log2(product)) * (1 + 0x1p-40);
    const uint64_t bound = (uint64_t)(bits * (2 * (double)q.degree + 1)) + 2;
    if (row->goal == TC_GOAL_MOMENT) /* the area is below 2^64 */
        return bound + 64;
    /* A complex factor has the size |b| (T^(k + 1/2) + T^-(k + 1/2)), and the |b| multiply to 1. */
    return row->goal == TC_GOAL_MOBIUS ? bound + p.degree + 1 : bound;
}

tc_cost tc_chebyshev_cost(const tc_chebyshev_row *row, tc_chebyshev_route route,
                          const tc_machine *machine)
{
    tc_cost cost = tc_ring_cost(row, machine->simd);
    if (!row->modulus && route != TC_ROUTE_RING) {
        const tc_cost primes = tc_primes_cost(row, machine);
        const double memory = (double)machine->memory;
        const bool better = cost.bytes > memory
                                ? primes.bytes < cost.bytes && isfinite(primes.seconds)
                                : primes.bytes <= memory && primes.seconds <= cost.seconds;
        if (better || route == TC_ROUTE_PRIMES || row->goal == TC_GOAL_MOMENT)
            cost = primes;
    }
    cost.bits = tc_chebyshev_bits(row);
    if (!row->modulus && cost.bits > 0x1p36) /* GMP holds no integer of 2^37 bits */
        cost.seconds = INFINITY;
    return cost;
}

tc_status tc_chebyshev_products(const tc_chebyshev_row *row, const tc_cost *cost, const char *name,
                                const tc_run *run, tc_term_fn receive, void *context)
{
    if (cost->route == TC_ROUTE_PRIMES)
        return tc_products_by_primes(row, name, run, receive, context);
    return tc_products_in_ring(row, cost->seconds, run, receive, context);
}

tc_status tc_chebyshev_values(mpz_ptr values, const tc_chebyshev_row *row, const tc_run *run)
{
    const tc_cost cost = tc_chebyshev_cost(row, TC_ROUTE_ANY, &run->machine);
    return tc_chebyshev_products(row, &cost, NULL, run, tc_store_term, (void *)&values);
}
