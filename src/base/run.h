/* What any long computation is given: a machine, a place for its error, and a way to report. */
#ifndef TC_BASE_RUN_H
#define TC_BASE_RUN_H

#include <fenv.h>

#include "base/error.h"
#include "base/machine.h"

/* A century: the time limit when there is none. */
#define TC_LONGEST_SECONDS (100 * 365.25 * 86400)

typedef struct tc_snapshot_folder tc_snapshot_folder;
typedef struct tc_residue_store tc_residue_store;

/* What a running engine may use. It keeps under machine.memory, or fails with TC_LIMIT. */
typedef struct tc_run {
    tc_machine machine;
    tc_error *error;
    bool (*tick)(void *context, double fraction); /* may be NULL */
    void *context;
    double time_limit, deadline;   /* seconds, and by tc_clock(); both 0 for none */
    tc_snapshot_folder *snapshots; /* NULL without a checkpoint */
    uint64_t snapshot_key;
    const tc_residue_store *residue_store; /* NULL without a checkpoint or shard */
} tc_run;

static inline tc_run tc_run_without_limits(tc_error *error)
{
    return (tc_run){.machine = {.threads = 1, .memory = UINT64_MAX}, .error = error};
}

static inline double tc_run_seconds_left(const tc_run *run)
{
    return run->deadline > 0 ? run->deadline - tc_clock() : TC_LONGEST_SECONDS;
}

/* Reports the fraction done of the present call, and learns of cancellation. Call it every 1 to
 * 100 ms of work, from one thread at a time. */
static inline tc_status tc_run_tick(const tc_run *run, double fraction)
{
    if (!run->tick)
        return TC_OK;
    /* The kernels were chosen for this rounding mode, so a callback must not leave another. */
    const int rounding = fegetround();
    const bool going = run->tick(run->context, fraction);
    if (fegetround() != rounding)
        fesetround(rounding);
    return going ? TC_OK : tc_fail(run->error, TC_CANCELLED, "cancelled");
}

#endif
