/* What a sweep of a task is likely to meet, guessed in microseconds and without lowering it. */
#ifndef TC_COVER_OUTLOOK_H
#define TC_COVER_OUTLOOK_H

#include "problem/task.h"

typedef struct tc_outlook {
    double cells, shapes;
    double across;  /* cells in the frontier */
    double states;  /* at one stop */
    double degree;  /* children of a state */
    double bits;    /* of the count */
    bool irregular; /* so many tiles are counted that the states are few and scattered */
} tc_outlook;

/* The axis that promises the fewest bits of state, and among equals the longest. */
unsigned tc_sweep_axis(const tc_task *task);

tc_outlook tc_look_ahead(const tc_task *task, unsigned axis);

/* The cells in a slice of the board's box. */
double tc_slice_cells(const tc_board *board, unsigned axis);

#endif
