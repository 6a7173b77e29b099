/* Products of cosine sums whose coefficients are non-negative integers of any length. */
#ifndef TC_FORMULA_COSINE_MULTIPLY_H
#define TC_FORMULA_COSINE_MULTIPLY_H

#include "engine/formula/chebyshev/cosine_tower.h"

/* Sets `product` to `left` times the conjugate of `right` that the move names, plus some constant
 * on all its coefficients. Only the least place of each orbit is read or written. `scratch` is an
 * element too. Returns the predicted seconds. */
double tc_cosine_multiply(mpz_ptr product, mpz_srcptr left, mpz_srcptr right, uint32_t order,
                          const tc_tower_move *move, mpz_ptr scratch, tc_simd simd);

typedef struct tc_cosine_shape {
    double order, factor_orbits, product_orbits, left_bits, right_bits;
    tc_simd simd;
} tc_cosine_shape;

/* The bytes are those of the temporaries. */
tc_chebyshev_cost tc_cosine_multiply_cost(const tc_cosine_shape *shape);

#endif
