/* Products of large integers, quicker than GMP's where there are vector instructions or threads. */
#ifndef TC_ARITH_MULTIPLY_H
#define TC_ARITH_MULTIPLY_H

#include "base/machine.h"

/* As mpz_mul(), to which it turns for short factors, or when memory is short. */
void tc_multiply(mpz_ptr product, mpz_srcptr a, mpz_srcptr b, const tc_machine *machine);

/* The product of `count` integers, which it spoils; 1 if there are none. */
void tc_multiply_all(mpz_ptr product, mpz_ptr factors, size_t count, const tc_machine *machine);

/* A prediction for a product of this many bits, from factors of like size. */
double tc_multiply_seconds(double bits, const tc_machine *machine);

#endif
