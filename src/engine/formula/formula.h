/* What the engines of the method `formula` share. */
#ifndef TC_ENGINE_FORMULA_FORMULA_H
#define TC_ENGINE_FORMULA_FORMULA_H

#include "base/meter.h"
#include "engine/engine.h"

/* ---- Cosines of the angles 2 pi j / order, modulo primes and in doubles ---- */

enum { TC_COSINE_PRIME_BITS = 49, TC_MAX_ORDER = 1 << 20, TC_MAX_PRIME_DIVISORS = 7 };

/* Writes the distinct primes that divide an order, and returns their number. */
size_t tc_prime_divisors(uint32_t primes[TC_MAX_PRIME_DIVISORS], uint32_t order);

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

/* Predicted seconds: of finding a prime with its cosine, and of a product modulo it. */
double tc_cosine_prime_seconds(double products, tc_simd simd);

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

/* Monic. Each kind obeys P(k + 1) = y P(k) - P(k - 1), if the first starts from 2. */
typedef struct tc_chebyshev {
    tc_chebyshev_kind kind;
    uint64_t degree;
    mpz_srcptr weight; /* of its roots in a product: not 0, or NULL for 1 */
} tc_chebyshev;

/* The one whose roots u give 2 - u = 4 cos^2(j pi / (cells + 1)) for j = 1 .. floor(cells / 2). */
static inline tc_chebyshev tc_chebyshev_of_path(uint64_t cells)
{
    return (tc_chebyshev){cells & 1 ? TC_CHEBYSHEV_SECOND : TC_CHEBYSHEV_THIRD, cells / 2};
}

/* For each i < terms, the product of centre - u - v over the roots u of `fixed` and the roots v of
 * start[i % 2] with its degree raised by (i / 2) stride. With weights s and t the factor is
 * s^2 (centre - 2 - u) + t^2 (2 - v). The starts have one weight, and if of the first kind a degree
 * above 0. The centre is 4 or 5. */
typedef struct tc_chebyshev_row {
    tc_chebyshev fixed;
    int centre;
    tc_chebyshev start[2];
    uint64_t stride, terms;
} tc_chebyshev_row;

/* The time is infinite for what no machine can do. The planner refuses such a job, and nothing
 * below checks again. */
typedef struct tc_chebyshev_cost {
    double seconds, bytes;
    bool vectorised;
} tc_chebyshev_cost;

/* What the products of one job share. */
typedef struct tc_chebyshev_setting {
    mpz_srcptr modulus; /* NULL for exact values */
    const tc_run *run;
    tc_meter meter; /* in predicted seconds */
} tc_chebyshev_setting;

tc_status tc_chebyshev_products(const tc_chebyshev_row *row, tc_chebyshev_setting *setting,
                                tc_term_fn receive, void *context);
tc_chebyshev_cost tc_chebyshev_products_cost(const tc_chebyshev_row *row, mpz_srcptr modulus,
                                             tc_simd simd);

/* A tc_term_fn that copies a term to the integer that is its context. */
tc_status tc_keep_term(void *context, mpz_srcptr term);

/* One such product, in time logarithmic in the higher degree. */
tc_status tc_chebyshev_product(mpz_t value, tc_chebyshev p, tc_chebyshev q, int centre,
                               tc_chebyshev_setting *setting);
tc_chebyshev_cost tc_chebyshev_product_cost(tc_chebyshev p, tc_chebyshev q, int centre,
                                            mpz_srcptr modulus, tc_simd simd);

/* The Gaussian integer that is the product of b^2 W(b^2 + 2) - 2 i b over the roots b of the fourth
 * kind and degree `roots` >= 1, where W is of the fourth kind and degree `degree`. Under a modulus
 * its parts are reduced. */
tc_status tc_chebyshev_gaussian(mpz_t real, mpz_t imaginary, uint64_t roots, uint64_t degree,
                                tc_chebyshev_setting *setting);
tc_chebyshev_cost tc_chebyshev_gaussian_cost(uint64_t roots, uint64_t degree, mpz_srcptr modulus,
                                             tc_simd simd);

/* ---- Rectangles ---- */

/* The boards width x (first + i step) for i < terms, each of even area. The weights are those of a
 * domino that lies along the length and across it. Neither is 0, or both are NULL for 1. */
typedef struct tc_row {
    uint64_t width, first, step, terms;
    mpz_srcptr along, across;
} tc_row;

static inline uint64_t tc_row_length(const tc_row *row, uint64_t i)
{
    return row->first + i * row->step;
}

/* The likely size of the count at one length. */
double tc_row_bits(const tc_row *row, double length);

/* Proved: a count of the row has under 1 + length times this many bits. The width is below
 * TC_MAX_ORDER. */
double tc_row_growth(const tc_row *row);

/* The count of a row's one board. Unless it is NULL, `moment` becomes the same sum with each tiling
 * taken once for every domino that lies across; that needs weights, and sides of at least 2. */
tc_status tc_rectangle_count(mpz_t count, mpz_ptr moment, const tc_row *board, mpz_srcptr modulus,
                             const tc_run *run);
tc_cost tc_rectangle_cost(const tc_row *board, bool moment, mpz_srcptr modulus,
                          const tc_machine *machine);

/* value *= base^exponent, where a NULL base is 1. An exact power is one that GMP can hold. */
void tc_times_power(mpz_t value, mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus);

/* About log2 of a weight's size, where NULL is 1. */
double tc_weight_bits(mpz_srcptr weight);

#endif
