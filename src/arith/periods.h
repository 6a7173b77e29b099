/* The real field of degree f inside that of the l-th roots of unity, for a prime l and a divisor f
 * of (l - 1) / 2. Its integral basis is the Gauss periods: e(i) is the sum of the roots whose
 * exponent has the logarithm i modulo f, to the least generator. Shards rely on that order. */
#ifndef TC_ARITH_PERIODS_H
#define TC_ARITH_PERIODS_H

#include "base/machine.h"

enum { TC_MAX_COSETS = 16, TC_MAX_CONDUCTOR = 1 << 20 };

bool tc_period_field_exists(uint64_t conductor, uint64_t degree);

/* Each unit's logarithm modulo the degree, for tc_free(); NULL when memory ran out. */
uint8_t *tc_period_cosets(uint32_t conductor, uint32_t degree);

/* The norm of an element, from l times its coordinates, which it spoils. */
tc_status tc_period_norm(mpz_t norm, mpz_ptr coordinates, uint32_t conductor, uint32_t degree,
                         const tc_machine *machine, tc_error *error);

/* The cost of that, in products as long as the norm. */
double tc_period_norm_products(uint32_t degree);

#endif
