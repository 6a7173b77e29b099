/* For each position of a domino, how many tilings use it. */
#ifndef TC_ENGINE_DETERMINANT_POSITIONS_H
#define TC_ENGINE_DETERMINANT_POSITIONS_H

#include "engine/engine.h"

/* For plain, unrestricted dominoes. Fills in a zeroed struct whose `tilings` is initialised, row by
 * row with the horizontal domino first; with no tiling it lists no positions. The caller releases
 * the `length` positions, even after a failure. */
tc_status tc_count_positions(tc_probabilities *found, const tc_task *task, const tc_run *run);

/* That order, for qsort(). */
int tc_position_compare(const void *one, const void *other);

/* The least memory that it needs. */
double tc_count_positions_bytes(const tc_task *task, const tc_machine *machine);

#endif
