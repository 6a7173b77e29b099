/* From the values of a task to those that a caller sees. */
#ifndef TC_REQUEST_ANSWER_H
#define TC_REQUEST_ANSWER_H

#include "problem/task.h"

/* Sets the result's length and values, which point into `values`. Where a position alone does not
 * tell the statistics, their ranges are written in `room` and put at the start of its message. */
void tc_answer(tc_result *result, tc_error *room, const tc_task *task, mpz_srcptr values);

#endif
