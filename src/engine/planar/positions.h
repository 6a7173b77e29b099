/* For each position of a weighted domino or a lozenge, the weight of the tilings that use it. */
#ifndef TC_ENGINE_PLANAR_POSITIONS_H
#define TC_ENGINE_PLANAR_POSITIONS_H

#include "engine/engine.h"

/* For one tile of two cells, on an unwrapped board of squares or triangles. Fills in a zeroed
 * struct whose `tilings` is initialised, in no order. The caller releases the `length` positions.
 */
tc_status tc_planar_positions(tc_probabilities *found, const tc_task *task, const tc_run *run);

#endif
