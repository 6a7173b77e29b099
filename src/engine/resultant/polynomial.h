/* Polynomials modulo a prime of one word. */
#ifndef TC_ENGINE_RESULTANT_POLYNOMIAL_H
#define TC_ENGINE_RESULTANT_POLYNOMIAL_H

#include "arith/convolution.h"
#include "base/budget.h"

/* Starts zeroed, as the polynomial 0. The last of its `size` coefficients is never 0. */
typedef struct tc_polynomial {
    uint64_t *terms;
    size_t size;
} tc_polynomial;

/* The budget owns every polynomial. The convolver's modulus is the prime. */
typedef struct tc_prime_field {
    tc_convolver convolver;
    tc_budget budget;
    uint64_t *product, *series; /* scratch */
} tc_prime_field;

/* Makes it 0, and gives its memory back. */
void tc_polynomial_clear(tc_polynomial *a, tc_prime_field *field);

/* sum += a b, or sum -= a b. The sum is neither factor. */
tc_status tc_polynomial_add_product(tc_polynomial *sum, bool subtracts, tc_polynomial a,
                                    tc_polynomial b, tc_prime_field *field);

/* Leaves the remainder in `a`, for a divisor that is not 0. The quotient starts as 0. */
tc_status tc_polynomial_divide(tc_polynomial *quotient, tc_polynomial *a, tc_polynomial b,
                               tc_prime_field *field);

#endif
