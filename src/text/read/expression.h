/* Exact integer expressions, such as 119*2^23+1, which may be linear in n. */
#ifndef TC_TEXT_READ_EXPRESSION_H
#define TC_TEXT_READ_EXPRESSION_H

#include "problem/definition.h"
#include "text/span.h"

/* A non-negative integer of any length. */
tc_status tc_read_integer(mpz_t integer, tc_span text, tc_error *error);

tc_status tc_read_uint64(uint64_t *number, tc_span text, tc_error *error);

/* Without n it is non-negative. */
tc_status tc_read_linear(tc_linear *linear, tc_span text, tc_error *error);

/* The value of --mod: at least 1. */
tc_status tc_read_modulus(mpz_t modulus, const char *text, tc_error *error);

#endif
