/* The two sweeps of a count, in a snapshot. */
#ifndef TC_ENGINE_ARRAYS_SAVED_SWEEPS_H
#define TC_ENGINE_ARRAYS_SAVED_SWEEPS_H

#include "base/snapshot.h"
#include "engine/arrays/column_sweep.h"

/* Between passes. A sweep that has not started is zeroed. */
tc_status tc_sweeps_save_if_due(tc_snapshot *snapshot, const tc_column_sweep sweeps[2]);

/* Moves a new sweep to where the next one in the snapshot stood, unless that is past `latest`. */
tc_status tc_sweep_resume(tc_column_sweep *sweep, tc_snapshot *snapshot, uint64_t latest);

#endif
