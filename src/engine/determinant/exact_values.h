/* The values of an elimination as integers, for the uses that the planner does not drive. */
#ifndef TC_ENGINE_DETERMINANT_EXACT_VALUES_H
#define TC_ENGINE_DETERMINANT_EXACT_VALUES_H

#include "engine/determinant/elimination.h"

/* Enough of TC_ELIMINATION_PRIMES for `bits`; for tc_free() even after a failure. */
tc_status tc_elimination_primes(uint64_t **primes, uint64_t bits, const tc_run *run);

/* Sets the tc_elimination_values(), which are known to be below 2^bits, on all the run's threads.
 * The primes were found for at least that many bits. */
tc_status tc_elimination_exact(mpz_ptr values, const tc_elimination *elimination,
                               const uint64_t *primes, uint64_t bits, const tc_run *run);

#endif
