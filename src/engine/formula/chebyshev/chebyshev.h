/* The two routes to a product over the roots u of a fixed polynomial and the roots v of another, P.
 *
 * The product over v is just P(4 - u), which a ladder of doublings finds. The values at all the u
 * are then multiplied: in the ring that the u generate (ring.c), which needs no division and so
 * suits any modulus; or modulo primes that hold each u (primes.c), for exact values. */
#ifndef TC_ENGINE_FORMULA_CHEBYSHEV_CHEBYSHEV_H
#define TC_ENGINE_FORMULA_CHEBYSHEV_CHEBYSHEV_H

#include "engine/formula/formula.h"

/* Each is infinite where its route cannot go. */
tc_cost tc_ring_cost(const tc_chebyshev_row *row, tc_simd simd);
tc_cost tc_primes_cost(const tc_chebyshev_row *row, const tc_machine *machine);

tc_status tc_products_in_ring(const tc_chebyshev_row *row, double seconds, const tc_run *run,
                              tc_term_fn receive, void *context);
tc_status tc_products_by_primes(const tc_chebyshev_row *row, const char *name, const tc_run *run,
                                tc_term_fn receive, void *context);

/* The cells of the side that a polynomial stands for. */
static inline uint64_t tc_side_of(tc_chebyshev polynomial)
{
    return 2 * polynomial.degree + (polynomial.kind == TC_CHEBYSHEV_SECOND);
}

/* -P(-1), for any kind but the first. */
static inline int tc_lower_term(tc_chebyshev_kind kind)
{
    return (kind == TC_CHEBYSHEV_FOURTH) - (kind == TC_CHEBYSHEV_THIRD);
}

/* The fixed roots are -sign (z^j + z^-j) for a z of this order, where j is 1, 1 + step, ... */
typedef struct tc_roots {
    uint32_t order, step;
    int sign;
} tc_roots;

/* For a degree up to 2^28. Where the roots are symmetric about 0 either sign would do. With +1 the
 * largest value of y in the ring falls at z = 1, which costs nothing. */
static inline tc_roots tc_roots_of(tc_chebyshev fixed)
{
    if (fixed.kind == TC_CHEBYSHEV_FIRST)
        return (tc_roots){4 * (uint32_t)fixed.degree, 2, 1};
    return (tc_roots){(uint32_t)tc_side_of(fixed) + 1, 1,
                      fixed.kind == TC_CHEBYSHEV_FOURTH ? -1 : 1};
}

/* ---- The kernel of primes.c ---- */

enum { TC_BLOCK_TERMS = 256 };

/* One vector of primes, each with z + 1/z and the weight s / t. A kernel sets out[lane * width + i]
 * to the product of P(y) for term i, where y = (s / t)^2 (2 - u) + 2. For a moment it sets three
 * values: that product and its moment, both times the third. It has no TC_GOAL_SHIFTED. */
typedef struct tc_row_job {
    const tc_chebyshev_row *row;
    const uint64_t *primes, *cosines, *ratios;
    uint64_t *out;
    size_t width;
} tc_row_job;

TC_DECLARE_KERNEL(tc_row, const tc_row_job *job);

/* ---- The elements of ring.c ----
 *
 * An element is a sum of c(i) z^i with z^order = 1 and c(i) = c(-i), held as c(0) .. c(order / 2).
 * Only its values at z != 1 matter, so a constant may be added to all the c(i) at once, and a
 * product may do that to its factors. Elements are known by number. */

/* The last two are scratch for products. */
enum { TC_RING_ELEMENTS = 14, TC_RING_SCRATCH = TC_RING_ELEMENTS - 2 };

/* Coefficients are reduced words under a modulus that suits a convolver, and otherwise integers. */
typedef struct tc_cosine_ring {
    size_t places; /* in an element of the highest order */
    mpz_srcptr modulus;
    uint64_t *words;
    tc_convolver convolver;
    tc_integers integers;
    uint32_t *orbits; /* two for each place, with integers */
    const tc_run *run;
    tc_meter meter; /* in predicted seconds */
} tc_cosine_ring;

/* The ring starts zeroed but for its places, modulus and run. Clear it even on failure. */
tc_status tc_ring_allocate(tc_cosine_ring *ring);
void tc_ring_clear(tc_cosine_ring *ring);

static inline bool tc_ring_has_words(mpz_srcptr modulus)
{
    return modulus && mpz_size(modulus) == 1 && mpz_get_ui(modulus) >> TC_CONVOLUTION_BITS == 0;
}

/* Where c(i) is held, for i <= order. */
static inline uint32_t tc_ring_place(uint32_t i, uint32_t order)
{
    return 2 * i > order ? order - i : i;
}

void tc_ring_set_zero(tc_cosine_ring *ring, unsigned x);

/* c(place) += times * value, where a NULL value is 1. */
void tc_ring_add_term(tc_cosine_ring *ring, unsigned x, size_t place, long times, mpz_srcptr value);

/* out = a + times * value * b, likewise. Any of the three may be the same. */
void tc_ring_combine(tc_cosine_ring *ring, unsigned out, unsigned a, long times, mpz_srcptr value,
                     unsigned b, uint32_t order);

/* out = x with z replaced by z^unit, which permutes the coefficients. */
void tc_ring_conjugate(tc_cosine_ring *ring, unsigned out, unsigned x, uint32_t unit,
                       uint32_t order);

/* out = x with z^divisor = 1. */
void tc_ring_fold(tc_cosine_ring *ring, unsigned out, unsigned x, uint32_t order, uint32_t divisor);

/* Rewrites x in powers of z^q, for a prime q = order / lower, if its values lie in their field. */
void tc_ring_lower(tc_cosine_ring *ring, unsigned x, uint32_t order, uint32_t lower);

/* c(0), to be read until the element changes. `view` needs no clearing. */
mpz_srcptr tc_ring_constant(mpz_t view, const tc_cosine_ring *ring, unsigned x);

/* Units whose conjugations leave both factors, and their product, as they are. 1 always does. */
typedef struct tc_fixing_units {
    uint32_t factors, product;
} tc_fixing_units;

/* out = left * right. Any of the three may be the same. */
tc_status tc_ring_multiply(tc_cosine_ring *ring, unsigned out, unsigned left, unsigned right,
                           uint32_t order, tc_fixing_units fixing);

/* What the cost of that depends on: how many coefficients of a factor and of the product differ,
 * and the bits in the product of two coefficients. */
typedef struct tc_product_shape {
    double order, factor_orbits, product_orbits, bits;
} tc_product_shape;

typedef struct tc_product_cost {
    double seconds, bytes;
    enum { TC_IN_DOUBLES, TC_BY_SUMS, TC_AS_PALINDROMES, TC_BY_ORBITS, TC_PACKED } way;
} tc_product_cost;

tc_product_cost tc_word_product_cost(double order, mpz_srcptr modulus, tc_simd simd);
tc_product_cost tc_integer_product_cost(const tc_product_shape *shape, tc_simd simd);

/* The product over integers. It returns its predicted cost. */
tc_product_cost tc_integer_product(tc_cosine_ring *ring, mpz_ptr out, mpz_ptr left, mpz_ptr right,
                                   uint32_t order, tc_fixing_units fixing);

/* ---- Its kernels on doubles, for small orders and moduli ---- */

enum { TC_NARROW_MAX_ORDER = 120 };
#define TC_NARROW_MAX_MODULUS ((uint64_t)1 << 32)

/* They need rounding to nearest. A caller who has set another mode is given no vector level. */
static inline bool tc_ring_is_narrow(double order, mpz_srcptr modulus, tc_simd simd)
{
    return order <= TC_NARROW_MAX_ORDER && tc_ring_has_words(modulus) &&
           mpz_get_ui(modulus) <= TC_NARROW_MAX_MODULUS &&
           (simd != TC_SIMD_NONE || fegetround() == FE_TONEAREST);
}

TC_DECLARE_KERNEL(tc_narrow_multiply, uint64_t *out, const uint64_t *left, const uint64_t *right,
                  uint32_t order, uint64_t modulus);

/* The whole ladder: out = P(y) without weights, where y = y0 + y1 (z + 1/z). */
TC_DECLARE_KERNEL(tc_narrow_evaluate, uint64_t *out, tc_chebyshev polynomial, int y0, int y1,
                  uint32_t order, uint64_t modulus);

#endif
