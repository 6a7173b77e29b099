/* From the values of a task to those that a caller sees. */
#ifndef TC_REQUEST_ANSWER_H
#define TC_REQUEST_ANSWER_H

#include "plan/plan.h"

/* Sets the result's length, the ranges of its statistics, and its values, which point into
 * `values`. */
void tc_answer(tc_result *result, const tc_task *task, mpz_srcptr values);

/* Makes the answer to a split count under a modulus as long as the exact row. Its values may then
 * point into `row`, which starts zeroed and needs clearing. */
tc_status tc_complete_row(tc_result *result, tc_integers *row, const tc_task *task,
                          mpz_srcptr modulus, const tc_work *work);

/* How many values of a count are reported: up to the last that is not 0, and at least one. */
size_t tc_trimmed_length(mpz_srcptr values, size_t width);

#endif
