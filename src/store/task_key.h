/* The key of a task in stored files. */
#ifndef TC_STORE_TASK_KEY_H
#define TC_STORE_TASK_KEY_H

#include "problem/task.h"

/* All its conditions as one line of ASCII, equal for equal tasks. */
void tc_task_describe(tc_buffer *text, const tc_task *task);

#endif
