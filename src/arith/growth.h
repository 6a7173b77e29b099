/* How fast the terms of a linear recurrence grow. */
#ifndef TC_ARITH_GROWTH_H
#define TC_ARITH_GROWTH_H

#include "tilecount.h"

/* Sets floor(growth * scale), from the shortest recurrence of a sequence with no negative term. */
tc_status tc_growth_constant(mpz_t scaled, const tc_integers *signature, uint64_t scale,
                             tc_error *error);

#endif
