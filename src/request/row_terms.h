/* A split count as a row of a triangle. */
#ifndef TC_REQUEST_ROW_TERMS_H
#define TC_REQUEST_ROW_TERMS_H

#include "problem/tiles.h"

typedef tc_status (*tc_row_term_fn)(void *context, mpz_srcptr term);

/* Passes on the values of a result that a b-file holds, in its order. */
tc_status tc_row_terms(const tc_result *result, tc_row_term_fn take, void *context);

/* "k" for a lone statistic, and otherwise "k1", "k2" and so on. */
const char *tc_statistic_name(size_t which, size_t count);

/* Each statistic runs from 0, or from its least value if that is negative, to its greatest. */
void tc_row_ranges(int64_t least[TC_MAX_STATISTICS], int64_t most[TC_MAX_STATISTICS],
                   const tc_result *result);

#endif
