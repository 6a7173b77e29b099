/* What the engines of the method `formula` share. */
#ifndef TC_ENGINE_FORMULA_FORMULA_H
#define TC_ENGINE_FORMULA_FORMULA_H

#include "arith/lanes.h"
#include "engine/engine.h"

/* ---- Cosines of the angles 2 pi j / order, modulo primes and in doubles ---- */

enum { TC_COSINE_PRIME_BITS = 49, TC_MAX_ORDER = 1 << 20 };

/* Of any number up to 2^30. */
enum { TC_MAX_PRIME_DIVISORS = 9, TC_MAX_DIVISORS = 1344 };

/* Writes the distinct primes that divide an order, from the least, and returns their number. */
size_t tc_prime_divisors(uint32_t primes[TC_MAX_PRIME_DIVISORS], uint32_t order);

/* The same for all its divisors: the greatest, the least, the next greatest, and so on. */
size_t tc_divisors(uint32_t divisors[TC_MAX_DIVISORS], uint32_t order);

/* Primes that have those cosines, for an integer of `bits`. A window takes a few milliseconds when
 * each prime takes this many modular products. */
tc_prime_family tc_cosine_family(uint32_t order, uint64_t bits, double products);

/* Some such primes, each with z + 1/z for a z of exactly the order. Entries from `count` on repeat
 * the first, so that whole vectors can be read. */
typedef struct tc_cosines {
    size_t count;
    uint64_t primes[TC_POWERS_BATCH], cosines[TC_POWERS_BATCH];
} tc_cosines;

/* Takes as many of the primes as fit. */
void tc_find_cosines(tc_cosines *batch, const uint64_t *primes, size_t count, uint32_t order,
                     tc_simd simd);

/* Predicts one pass over such primes: finding them, so many modular products for each, and the CRT
 * of so many integers. */
tc_cost tc_cosine_primes_cost(double primes, double products, double integers,
                              const tc_machine *machine);

/* Shards must agree on a bound, so these two use only operations that IEEE 754 rounds in one way.
 * The first is cos(pi j / order) for 2 j < order <= TC_MAX_ORDER, off by under 2^-43 of itself. The
 * second is log2(x) for x > 0, within 2^-39. */
double tc_portable_cosine(uint32_t j, uint32_t order);
double tc_portable_log2(double x);

/* ---- Products over the roots of two Chebyshev polynomials, exactly or under any modulus ---- */

/* With degree k, the roots are 2 cos(angle) for j = 1 .. k. */
typedef enum tc_chebyshev_kind {
    TC_CHEBYSHEV_FIRST,  /* (2j - 1) pi / 2k */
    TC_CHEBYSHEV_SECOND, /* j pi / (k + 1) */
    TC_CHEBYSHEV_THIRD,  /* (2j - 1) pi / (2k + 1) */
    TC_CHEBYSHEV_FOURTH  /* 2j pi / (2k + 1) */
} tc_chebyshev_kind;

/* Monic. Every kind obeys P(k + 1) = y P(k) - P(k - 1). The first, also called V, has V(0) = 2 and
 * V(1) = y. The others have P(0) = 1, and P(1) = y, y - 1 and y + 1. */
typedef struct tc_chebyshev {
    tc_chebyshev_kind kind;
    uint64_t degree;   /* above 0 in the first kind */
    mpz_srcptr weight; /* not 0, or NULL for 1 */
} tc_chebyshev;

/* That of a rectangle's side, with the weight of a domino that lies along it. Its roots u give
 * 2 - u = 4 cos^2(j pi / (cells + 1)). */
static inline tc_chebyshev tc_chebyshev_of_side(uint64_t cells, mpz_srcptr weight)
{
    return (tc_chebyshev){cells & 1 ? TC_CHEBYSHEV_SECOND : TC_CHEBYSHEV_THIRD, cells / 2, weight};
}

/* What to find from the roots u of one polynomial and the roots v of another, P. */
typedef enum tc_chebyshev_goal {
    /* The product of 4 - u - v. Only the sides of a rectangle may have weights, s and t. The factor
     * is then s^2 (2 - u) + t^2 (2 - v), and the result is the weighted count: it includes the
     * dominoes that lie end to end in the middle of an odd side. */
    TC_GOAL_PRODUCT,

    /* The product of 5 - u - v. */
    TC_GOAL_SHIFTED,

    /* Two values: a rectangle's weighted count, and the same sum with each tiling taken once for
     * every domino of weight s. It must be exact, and both degrees above 0. */
    TC_GOAL_MOMENT,

    /* Re Q - (-1)^k Im Q, where Q is the product of (2 - u) P(4 - u) - 2 i b over the k roots u of
     * the third kind, and b is the root of the fourth kind with b^2 = 2 - u. */
    TC_GOAL_MOBIUS
} tc_chebyshev_goal;

/* A row of products: term i pairs `fixed` with start[i % 2], whose degree is raised by (i / 2)
 * stride. Only TC_GOAL_PRODUCT may have several terms, and they are the rectangles whose lengths
 * are `stride` apart. */
typedef struct tc_chebyshev_row {
    tc_chebyshev fixed, start[2];
    uint64_t stride, terms;
    tc_chebyshev_goal goal;
    mpz_srcptr modulus; /* NULL for exact values */
} tc_chebyshev_row;

static inline tc_chebyshev tc_chebyshev_term(const tc_chebyshev_row *row, uint64_t i)
{
    tc_chebyshev term = row->start[i % 2];
    term.degree += i / 2 * row->stride;
    return term;
}

/* The row of one term. It fixes the lower degree, which is quicker, where the goal allows. */
tc_chebyshev_row tc_chebyshev_pair(tc_chebyshev p, tc_chebyshev q, tc_chebyshev_goal goal,
                                   mpz_srcptr modulus);

/* The likely size of the last term, and a proved bound on it for a fixed degree up to 2^17. */
double tc_chebyshev_bits(const tc_chebyshev_row *row);
uint64_t tc_chebyshev_bound(const tc_chebyshev_row *row);

typedef enum tc_chebyshev_route { TC_ROUTE_ANY, TC_ROUTE_RING, TC_ROUTE_PRIMES } tc_chebyshev_route;

/* The cost of the route that is asked for; or of the quickest that fits, or else the leanest. The
 * time is infinite for what no machine can do, and nothing checks that again. */
tc_cost tc_chebyshev_cost(const tc_chebyshev_row *row, tc_chebyshev_route route,
                          const tc_machine *machine);

/* Gives the terms by the route of that cost. With `name`, residues are stored as in a factoring. */
tc_status tc_chebyshev_products(const tc_chebyshev_row *row, const tc_cost *cost, const char *name,
                                const tc_run *run, tc_term_fn receive, void *context);

/* The same by the best route, into one integer for each value. */
tc_status tc_chebyshev_values(mpz_ptr values, const tc_chebyshev_row *row, const tc_run *run);

/* value *= base^exponent, where a NULL base is 1. An exact power is one that GMP can hold. */
void tc_times_power(mpz_t value, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus);
void tc_times_power_ui(mpz_t value, mpz_srcptr base, uint64_t exponent, mpz_srcptr modulus);

/* About log2 of a weight's size, where NULL is 1. */
double tc_weight_bits(mpz_srcptr weight);

#endif
