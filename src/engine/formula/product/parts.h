/* The Kasteleyn product as a product of many integers, each a norm from a real cyclotomic field.
 *
 * With M and N one more than the sides, the count is the product of 4 + 2 cos a + 2 cos b over the
 * angles a = 2 pi j / M and b = 2 pi k / N strictly between 0 and pi. Take the angles a of one
 * order d, and let y = 4 + 2 cos a, g = gcd(d, N) and q = N / g. Sorting the k by their class
 * modulo g splits the product over b into
 *
 *     the zero class:            F(y), the product of y + 2 cos(2 pi k / q) for 0 < k < q / 2,
 *     and for 0 < r < g / 2:     V_q(y) - (-1)^q 2 cos(r a d / g),
 *
 * where V_q(t + 1/t) = t^q + t^-q. The product of any one of these over a is a positive integer:
 * a norm. doc/algorithms/formula.md has the proofs. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_PARTS_H
#define TC_ENGINE_FORMULA_PRODUCT_PARTS_H

#include "arith/primes.h"

enum {
    TC_PRODUCT_PRIME_BITS = 49,
    TC_PRODUCT_MAX_ORDER = 1 << 20,
    TC_PRODUCT_MAX_DIVISORS = 240, /* of a number up to that */
    TC_PRODUCT_MAX_PRIME_DIVISORS = 7
};

/* The norms of one order: that of the zero class alone, or those of all the other classes. */
typedef struct tc_part {
    uint64_t length;        /* q */
    uint32_t order, degree; /* d, and how many angles have that order */
    uint32_t classes;       /* g, which is odd */
    bool is_zero_class;
    uint32_t conductor, cosets; /* l and f of tower.h, or 0 without a tower */

    /* Set by tc_parts_new() alone. The lists share one block. */
    size_t norms, squared; /* the first `squared` norms occur twice in the count */
    uint64_t bits;         /* proved: each column's integer is below 2^bits in size */
    uint32_t *units;       /* the j < d / 2 that are prime to d */
    uint32_t *multipliers; /* r d / g, for each norm */
    uint32_t *periods;     /* k d / l for 0 < k < l / 2, by the coset of k */
} tc_part;

/* How many integers are rebuilt from residues: the norms, or a tower's coordinates. */
static inline size_t tc_part_columns(const tc_part *part)
{
    return part->cosets ? part->cosets : part->norms;
}

/* A board of even area. One side is below TC_PRODUCT_MAX_ORDER, and is 1 or the area below 2^40. */
typedef struct tc_rectangle {
    uint64_t rows, columns;
} tc_rectangle;

typedef struct tc_parts {
    uint32_t order; /* a multiple of every part's order */
    size_t count;
    tc_part items[];
} tc_parts;

/* Writes the distinct primes that divide an order, and returns their number. */
size_t tc_prime_divisors(uint32_t primes[TC_PRODUCT_MAX_PRIME_DIVISORS], uint32_t order);

/* Outlines the parts that make least work, by a rule that reads the board alone, and returns how
 * many there are. */
size_t tc_parts_outline(tc_part items[2 * TC_PRODUCT_MAX_DIVISORS], tc_rectangle board);

/* From an outline: about how many columns a part has and their bound, and the modular products a
 * prime that it takes to find some of them together. */
double tc_part_likely_columns(const tc_part *part);
double tc_part_likely_bits(const tc_part *part);
double tc_part_products(const tc_part *part, double columns);

/* Primes for `bits` of a part's norms, in windows of a few milliseconds when each prime takes this
 * many modular products. */
tc_prime_family tc_product_family(uint32_t order, uint64_t bits, double products);

tc_status tc_parts_new(tc_parts **parts, tc_rectangle board, tc_error *error);
void tc_parts_free(tc_parts *parts);

#endif
