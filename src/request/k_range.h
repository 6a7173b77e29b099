/* --k: the values of the statistic that each row of a triangle has. */
#ifndef TC_REQUEST_K_RANGE_H
#define TC_REQUEST_K_RANGE_H

#include "base/arena.h"
#include "plan/options.h"
#include "problem/expression.h"

/* As tc_read_k_range() gives it. The ends depend on n. */
typedef struct tc_k_range {
    const tc_expression *first, *last;
    uint64_t step;
    tc_arena arena; /* holds the ends */
} tc_k_range;

/* The row of one n: first, first + step, and so on, `length` in all. It may be empty. */
typedef struct tc_k_row {
    int64_t first, step, length;
} tc_k_row;

tc_status tc_k_row_at(tc_k_row *row, const tc_k_range *range, uint64_t n, tc_error *error);

/* The same, with a note of the first count of n's result that is not 0 and that the row leaves out,
 * unless `noted` says that there has been one. */
tc_status tc_k_row_of(tc_k_row *row, const tc_k_range *range, uint64_t n, const tc_result *result,
                      bool *noted, const tc_options *options, tc_error *error);

bool tc_k_row_has(const tc_k_row *row, int64_t k);
void tc_k_range_clear(tc_k_range *range);

/* The count at any k of a result that one statistic splits. */
mpz_srcptr tc_count_at_k(const tc_result *result, int64_t k);

#endif
