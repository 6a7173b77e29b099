/* From the values of a task to those that a caller sees. */
#ifndef TC_REQUEST_ANSWER_H
#define TC_REQUEST_ANSWER_H

#include "problem/task.h"

/* Sets the result's length, the ranges of its statistics, and its values, which point into
 * `values`. */
void tc_answer(tc_result *result, const tc_task *task, mpz_srcptr values);

#endif
