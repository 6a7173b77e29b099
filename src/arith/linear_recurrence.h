/* Sequences with a(n) = c1 a(n-1) + ... + cd a(n-d): finding the c, and jumping far ahead. The list
 * of the c is the signature. */
#ifndef TC_ARITH_LINEAR_RECURRENCE_H
#define TC_ARITH_LINEAR_RECURRENCE_H

#include "base/run.h"

/* `count` polynomials in y, of `width` coefficients each. With a width of 1 they are integers. */
typedef struct tc_polynomials {
    tc_integers all;
    size_t count, width;
} tc_polynomials;

/* All 0. Clearing is safe on a zeroed or already cleared list. */
tc_status tc_polynomials_init(tc_polynomials *list, size_t count, size_t width, tc_error *error);
void tc_polynomials_clear(tc_polynomials *list);

static inline mpz_ptr tc_coefficient(const tc_polynomials *list, size_t index, size_t power)
{
    return list->all.values + index * list->width + power;
}

/* How many there are up to the last that is not 0. */
size_t tc_trimmed_count(const tc_polynomials *list);

/* The length of the longest. */
size_t tc_most_bits(const tc_integers *integers);

/* The shortest signature of a sequence that is known to have one of at most `bound` entries, from
 * its first 2 * bound + 2 terms. The last c may be 0. With a prime, below 2^62, all is modulo that.
 * The signature starts zeroed, and needs clearing even on failure. */
tc_status tc_recurrence_fit(tc_polynomials *signature, const tc_polynomials *terms, size_t bound,
                            mpz_srcptr prime, const tc_run *run);

/* For each term, a(n) - c1 a(n-1) - ... over the c that have a term: the coefficient of x^n in the
 * numerator of the generating function. */
tc_status tc_recurrence_residuals(tc_polynomials *residuals, const tc_polynomials *signature,
                                  const tc_polynomials *terms, const tc_run *run);

/* Term n of the sequence, of which `initial` has twice as many terms as the signature has entries.
 * The modulus may be anything, or NULL. */
tc_status tc_recurrence_term(mpz_t term, const tc_integers *signature, mpz_srcptr initial,
                             mpz_srcptr n, mpz_srcptr modulus, const tc_run *run);

/* Predictions. `bits` is the size of the last term; for a fit modulo a prime it is 0. */
double tc_recurrence_fit_seconds(double bound, double bits);
double tc_recurrence_term_seconds(double order, double n, double bits, bool is_modular,
                                  tc_simd simd);

#endif
