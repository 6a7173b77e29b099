/* The textbook determinant, as an oracle that shares no signs or elimination with the engine. */
#ifndef TESTS_ENGINE_DETERMINANT_BANDED_H
#define TESTS_ENGINE_DETERMINANT_BANDED_H

#include "support/support.h"

/* Whether the Kasteleyn determinant of an unwrapped board is `count` modulo each of the `primes`
 * largest primes below 2^62, or its negative modulo each. */
bool banded_confirms(const tc_board *board, mpz_srcptr count, unsigned primes);

#endif
