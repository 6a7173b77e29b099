/* What can be told of a sequence from its rational generating function. */
#ifndef TC_ARITH_GENERATING_FUNCTION_H
#define TC_ARITH_GENERATING_FUNCTION_H

#include "tilecount.h"

/* Sets floor(growth * scale), from the shortest recurrence of a sequence with no negative term. */
tc_status tc_growth_constant(mpz_t scaled, const tc_integers *signature, uint64_t scale,
                             tc_error *error);

/* The denominator's factors that only the even terms need, that only the odd ones need, the rest
 * that is a polynomial in x^2, and the rest that is not. */
enum { TC_PARITY_FACTORS = 4 };

/* Gives those that are not 1, in ascending powers; or none, if it is just one. Their product is
 * proved to be the denominator, which starts with 1. All need clearing, even after a failure. */
tc_status tc_parity_factors(tc_integers factors[TC_PARITY_FACTORS], size_t *count,
                            const tc_integers *numerator, const tc_integers *denominator,
                            tc_error *error);

#endif
