/* Sequences with a(n) = c1 a(n-1) + ... + cd a(n-d): finding the c, and jumping far ahead. */
#ifndef TC_ARITH_LINEAR_RECURRENCE_H
#define TC_ARITH_LINEAR_RECURRENCE_H

#include "base/run.h"

/* Berlekamp-Massey modulo a prime below 2^62, fed a term at a time. */
typedef struct tc_massey {
    uint64_t prime;
    size_t count, order;
    uint64_t *terms;
    uint64_t *current; /* 1, -c1, ..., -cd */
    uint64_t *previous, *spare;
    size_t previous_order, gap;
    uint64_t previous_inverse; /* of the discrepancy when the order last rose */
} tc_massey;

/* For up to `capacity` terms. Needs tc_massey_clear() even on failure. */
tc_status tc_massey_init(tc_massey *state, uint64_t prime, size_t capacity, tc_error *error);
void tc_massey_add(tc_massey *state, uint64_t term);
void tc_massey_clear(tc_massey *state);

/* c_i, for 1 <= i <= order. */
uint64_t tc_massey_coefficient(const tc_massey *state, size_t i);

/* Term n, modulo anything, of the sequence that starts with signature->length values of
 * `initial`. */
tc_status tc_recurrence_term(mpz_t term, const tc_integers *signature, mpz_srcptr initial,
                             mpz_srcptr n, mpz_srcptr modulus, const tc_run *run);

/* The same over the integers. */
tc_status tc_recurrence_exact_term(mpz_t term, const tc_integers *signature, mpz_srcptr initial,
                                   uint64_t n, const tc_run *run);

/* a(n) - c1 a(n-1) - ... over the c that have a term, that is, i <= n. */
void tc_recurrence_residual(mpz_t residual, const tc_integers *signature, mpz_srcptr terms,
                            size_t n);

#endif
