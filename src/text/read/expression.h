/* Reads exact integer expressions, such as 119*2^23+1 or floor(n^2/4). */
#ifndef TC_TEXT_READ_EXPRESSION_H
#define TC_TEXT_READ_EXPRESSION_H

#include "problem/expression.h"
#include "text/span.h"

/* `allowed` is the set of variables that have a meaning there. */
tc_status tc_read_expression(tc_expression **expression, tc_span text, unsigned allowed,
                             tc_error *error);

/* The same for one about the cells or pieces of a problem, whose board has been read. The
 * expression needs freeing even on failure. */
tc_status tc_read_placed_expression(tc_expression **expression, const tc_problem *problem,
                                    tc_span text, unsigned allowed, tc_error *error);

/* A non-negative integer of any length. */
tc_status tc_read_integer(mpz_t integer, tc_span text, tc_error *error);

tc_status tc_read_uint64(uint64_t *number, tc_span text, tc_error *error);

/* It may use m and n. Without them it is a number that fits a word, and has no expression. */
tc_status tc_read_quantity(tc_quantity *quantity, tc_span text, tc_error *error);

/* The value of --mod: at least 1. */
tc_status tc_read_modulus(mpz_t modulus, const char *text, tc_error *error);

/* Whether the word is a variable or a function. */
bool tc_is_reserved_word(tc_span word);

#endif
