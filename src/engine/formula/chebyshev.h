/* Products over the roots of two Chebyshev polynomials, exactly or under any modulus.
 * doc/algorithms/strips.md has the method. */
#ifndef TC_FORMULA_CHEBYSHEV_H
#define TC_FORMULA_CHEBYSHEV_H

#include "base/meter.h"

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
    mpz_srcptr weight; /* of its roots in a product: positive, or NULL for 1 */
} tc_chebyshev;

/* The one whose roots u give 2 - u = 4 cos^2(j pi / (cells + 1)) for j = 1 .. floor(cells / 2). */
static inline tc_chebyshev tc_chebyshev_of_path(uint64_t cells)
{
    return (tc_chebyshev){cells & 1 ? TC_CHEBYSHEV_SECOND : TC_CHEBYSHEV_THIRD, cells / 2};
}

/* For each i < terms, the product of centre - u - v over the roots u of `fixed` and the roots v of
 * start[i % 2] with its degree raised by (i / 2) stride. With weights s and t the factor is
 * s (centre - 2 - u) + t (2 - v). The starts have one weight, and if of the first kind a degree
 * above 0. The centre is 4 or 5. */
typedef struct tc_chebyshev_row {
    tc_chebyshev fixed;
    int centre;
    tc_chebyshev start[2];
    uint64_t stride, terms;
} tc_chebyshev_row;

/* The time is infinite for what no machine can do. */
typedef struct tc_chebyshev_cost {
    double seconds, bytes;
    bool vectorised;
} tc_chebyshev_cost;

/* TC_LIMIT for a job of this cost that must not start. Nothing below checks again. */
tc_status tc_chebyshev_admit(double seconds, double bytes, const tc_machine *machine,
                             tc_error *error);

/* What the products of one job share. */
typedef struct tc_chebyshev_setting {
    mpz_srcptr modulus; /* NULL for exact values */
    const tc_run *run;
    tc_meter meter; /* in predicted seconds */
} tc_chebyshev_setting;

typedef tc_status (*tc_chebyshev_fn)(void *context, mpz_srcptr value);

tc_status tc_chebyshev_products(const tc_chebyshev_row *row, tc_chebyshev_setting *setting,
                                tc_chebyshev_fn receive, void *context);
tc_chebyshev_cost tc_chebyshev_products_cost(const tc_chebyshev_row *row, mpz_srcptr modulus,
                                             tc_simd simd);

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

#endif
