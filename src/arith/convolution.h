/* Products of polynomials modulo any word. Coefficients are reduced, lowest first. */
#ifndef TC_ARITH_CONVOLUTION_H
#define TC_ARITH_CONVOLUTION_H

#include "arith/cyclic.h"

/* Only a modulus of up to so many bits goes by transforms. */
enum { TC_CONVOLUTION_BITS = 63 };

/* Starts zeroed but for the first two fields. It keeps its scratch from one product to the next. */
typedef struct tc_convolver {
    uint64_t modulus;
    tc_simd simd;
    uint64_t *scratch;
    size_t capacity;
} tc_convolver;

void tc_convolver_clear(tc_convolver *convolver);

/* Writes the a.size + b.size - 1 coefficients of a product, over a factor if need be. No factor is
 * empty. False if memory runs out. */
bool tc_convolve(uint64_t *product, tc_limbs a, tc_limbs b, tc_convolver *convolver);

/* The same for sums of c(i) z^i with c(-i) = c(i), each given from c(0) on. */
bool tc_convolve_palindromes(uint64_t *product, tc_limbs a, tc_limbs b, tc_convolver *convolver);

/* The sum of a[i] b[i], for any modulus. */
uint64_t tc_dot_product(const uint64_t *a, const uint64_t *b, size_t length, uint64_t modulus);

/* Predictions for a product of this length, under a modulus of so many bits. They hold for
 * palindromes, and are a little high for others. */
double tc_convolve_seconds(double length, double bits, tc_simd simd);
double tc_convolve_bytes(double length, double bits, tc_simd simd);

#endif
