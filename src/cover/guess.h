/* What a sweep is likely to meet. These figures rank the engines, and no count depends on them. */
#ifndef TC_COVER_GUESS_H
#define TC_COVER_GUESS_H

#include "cover/cover.h"

/* ---- guess.c: from the task, in microseconds and without lowering it ---- */

typedef struct tc_sweep_guess {
    double cells, shapes;
    double across;   /* cells in the frontier */
    double states;   /* at one stop */
    double degree;   /* children of a state */
    double bits;     /* of the count */
    double lowering; /* seconds */
    bool irregular;  /* the states are scattered: many tiles are counted, or it is an exact cover */
} tc_sweep_guess;

/* The axis that promises the fewest bits of state, and among equals the longest. */
unsigned tc_sweep_axis(const tc_task *task);

tc_sweep_guess tc_guess_sweep(const tc_task *task, unsigned axis);

/* Whether a box of squares is so long that a sweep must go along it. */
bool tc_is_long_box(const tc_board *board);

/* Listing the pieces of the task takes at least so much memory. */
double tc_least_cover_bytes(const tc_task *task);

/* The cells in a slice of the board's box. */
double tc_slice_cells(const tc_board *board, unsigned axis);

/* ---- frontier.c: from the cover, and the states that a sweep has found so far ---- */

typedef struct tc_frontier {
    size_t stops;
    uint32_t *sizes; /* at each stop, and at the end */
    double largest;  /* the most stops in a placement */
} tc_frontier;

tc_status tc_frontier_init(tc_frontier *frontier, const tc_cover *cover, tc_budget *budget);

/* States, summed over the stops that a sweep has passed and over those ahead, and the most at one.
 */
typedef struct tc_states_forecast {
    double behind, ahead, peak;
} tc_states_forecast;

/* For a sweep that has so many states, at least 1, at a stop. It errs low. */
tc_states_forecast tc_forecast_states(const tc_frontier *frontier, size_t stop, double states);

#endif
