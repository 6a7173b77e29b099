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
#ifndef TC_ENGINE_FORMULA_PRODUCT_PRODUCT_H
#define TC_ENGINE_FORMULA_PRODUCT_PRODUCT_H

#include "engine/formula/formula.h"

enum { TC_MAX_PARTS = 2 * 240 }; /* two for each divisor of a number up to TC_MAX_ORDER */

/* The norms of one order: that of the zero class alone, or those of all the other classes. */
typedef struct tc_product_part {
    uint64_t length;        /* q */
    uint32_t order, degree; /* d, and how many angles have that order */
    uint32_t classes;       /* g, which is odd */
    bool is_zero_class;
    uint32_t conductor, cosets; /* l and f of its tower, or 0 without a tower */

    /* Set by tc_part_complete(). */
    size_t norms, squared; /* the first `squared` norms occur twice in the count */
    uint64_t bits;         /* proved: each column's integer is below 2^bits in size */
    uint32_t *units;       /* the j < d / 2 that are prime to d */
    uint32_t *multipliers; /* r d / g, for each norm */
    uint32_t *periods;     /* k d / l for 0 < k < l / 2, by the coset of k */
} tc_product_part;

/* How many integers are rebuilt from residues: the norms, or a tower's coordinates. */
static inline size_t tc_part_columns(const tc_product_part *part)
{
    return part->cosets ? part->cosets : part->norms;
}

/* Outlines the parts that make least work, by a rule that reads the sides alone, and returns how
 * many there are. The area is even and below 2^40, and neither side is 1. */
size_t tc_parts_outline(tc_product_part parts[TC_MAX_PARTS], uint64_t rows, uint64_t columns);

/* From an outline: about how many columns a part has and their bound, and the modular products a
 * prime that it takes to find some of them together. */
double tc_part_likely_columns(const tc_product_part *part);
double tc_part_likely_bits(const tc_product_part *part);
double tc_part_products(const tc_product_part *part, double columns);

/* Sets the rest of an outlined part. The budget owns its lists. */
tc_status tc_part_complete(tc_product_part *part, tc_budget *budget);

/* Each column's integer is below 2 to this power in size. It reads the outline and the units. */
uint64_t tc_part_bound(const tc_product_part *part);

/* Sets out[i * columns + j] to the part's column j modulo prime i of the batch. The primes are
 * above 2^20, and the scratch is aligned. */
TC_DECLARE_KERNEL(tc_norms, uint64_t *out, const tc_product_part *part, const tc_cosines *batch,
                  void *scratch);

/* Room for a vector for each angle and cosine, and a place for each cosine. */
static inline size_t tc_norms_bytes(const tc_product_part *part, tc_simd simd)
{
    const size_t vectors = part->degree + part->order / 2 + 2;
    const size_t places = part->order / 2 + 2 * TC_MAX_LANES;
    return vectors * tc_lane_count(simd) * sizeof(uint64_t) + places * sizeof(int32_t);
}

#endif
