/* Large integers in decimal. */
#ifndef TC_ARITH_DECIMAL_H
#define TC_ARITH_DECIMAL_H

#include "base/buffer.h"
#include "base/machine.h"

/* Appends `value`, on up to `threads` threads where it is long enough to pay. */
void tc_buffer_add_integer(tc_buffer *buffer, mpz_srcptr value, unsigned threads);

#endif
