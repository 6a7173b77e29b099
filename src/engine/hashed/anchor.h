/* Uses up a board's symmetry on a tile that occurs exactly once. A symmetry matches the tilings
 * that have the tile one way round with those that have it another, so one way stands for all. */
#ifndef TC_ENGINE_TRANSFER_FRONTIER_ANCHOR_H
#define TC_ENGINE_TRANSFER_FRONTIER_ANCHOR_H

#include "engine/engine.h"

/* The task has `weight` times as many tilings as `anchored`. With a weight of 1 nothing was gained,
 * and `anchored` is not set; otherwise it needs tc_task_clear(). */
tc_status tc_hashed_anchor(tc_task *anchored, unsigned *weight, const tc_task *task,
                           tc_error *error);

#endif
