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

#include "arith/periods.h"
#include "engine/formula/formula.h"

enum { TC_PRODUCT_MAX_DIVISORS = 240 }; /* of a number up to TC_MAX_ORDER */

/* The norms of one order: that of the zero class alone, or those of all the other classes. */
typedef struct tc_product_part {
    uint64_t length;        /* q */
    uint32_t order, degree; /* d, and how many angles have that order */
    uint32_t classes;       /* g, which is odd */
    bool is_zero_class;
    uint32_t conductor, cosets; /* l and f of tower.c, or 0 without a tower */

    /* Set by tc_parts_new() alone. The lists share one block. */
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

/* A board of even area. One side is below TC_MAX_ORDER, and is 1 or the area below 2^40. */
typedef struct tc_rectangle {
    uint64_t rows, columns;
} tc_rectangle;

typedef struct tc_parts {
    uint32_t order; /* a multiple of every part's order */
    size_t count;
    tc_product_part items[];
} tc_parts;

/* Outlines the parts that make least work, by a rule that reads the board alone, and returns how
 * many there are. */
size_t tc_parts_outline(tc_product_part items[2 * TC_PRODUCT_MAX_DIVISORS], tc_rectangle board);

/* From an outline: about how many columns a part has and their bound, and the modular products a
 * prime that it takes to find some of them together. */
double tc_part_likely_columns(const tc_product_part *part);
double tc_part_likely_bits(const tc_product_part *part);
double tc_part_products(const tc_product_part *part, double columns);

tc_status tc_parts_new(tc_parts **parts, tc_rectangle board, tc_error *error);
void tc_parts_free(tc_parts *parts);

/* The size of each column's integer is below 2 to this power. It reads the outline and the units.
 */
uint64_t tc_part_bound(const tc_product_part *part);

/* Sorts the units by coset, and fills `periods`. */
tc_status tc_tower_arrange(tc_product_part *part, tc_error *error);

/* Sets the seconds, bytes and bits; false if there are too few primes for the board. */
bool tc_product_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine);

/* The same for a board of any size, without splitting it. */
void tc_product_rough_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine);

/* ---- Norms modulo primes ---- */

/* Sets out[i * columns + j] to the part's column j modulo primes[i], for primes between 2^20 and
 * 2^TC_COSINE_PRIME_BITS that are 1 modulo the part's order. False if memory runs out. */
bool tc_norms_modulo(uint64_t *out, const tc_product_part *part, const uint64_t *primes,
                     size_t count, tc_simd simd);

/* The memory that it takes. */
size_t tc_norms_bytes(const tc_product_part *part, tc_simd simd);

/* Its kernels take one vector of primes, with z + 1/z for a z of the part's order modulo each, and
 * write the results of the first `live`. */
typedef struct tc_norms_job {
    const tc_product_part *part;
    const uint64_t *primes, *cosines;
    size_t live;
    uint64_t *out;
    void *scratch;
} tc_norms_job;

void tc_norms_portable(const tc_norms_job *job);
void tc_norms_avx2(const tc_norms_job *job);
void tc_norms_avx512(const tc_norms_job *job);

#endif
