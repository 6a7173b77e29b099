/* How many ways there are to put one piece on a board. */
#ifndef TC_PROBLEM_TASK_POSITIONS_H
#define TC_PROBLEM_TASK_POSITIONS_H

#include "problem/task.h"

/* Over every tile and orientation. Rectangles, boxes and diamonds may be of any size. */
tc_status tc_task_count_positions(mpz_t count, const tc_task *task, tc_error *error);

#endif
