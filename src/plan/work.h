/* The circumstances of one piece of counting: its limits, its share of the progress bar, and
 * where its results are saved. Passed down, and copied to vary. */
#ifndef TC_PLAN_WORK_H
#define TC_PLAN_WORK_H

#include <stdatomic.h>

#include "plan/options.h"
#include "store/checkpoint.h"

typedef struct tc_reduction tc_reduction;

/* A set of engines and reductions, by their rows in the two tables. */
typedef uint32_t tc_means;
enum { TC_FIRST_REDUCTION_BIT = 16 };

typedef struct tc_work {
    const tc_options *options;
    const char *method; /* NULL for auto */
    bool alternate;
    const tc_reduction *const *reductions; /* that may be used: a list that ends in NULL */
    tc_means barred;                       /* from use */
    _Atomic tc_means *used;                /* if not NULL, gathers what the counts have used */
    bool portable; /* choose as a reference machine would, so that every machine chooses alike */
    tc_machine machine;
    double time_limit; /* seconds, or 0 */
    double deadline;   /* by tc_clock(), or 0 */
    tc_checkpoint *checkpoint;
    tc_shard *shard;   /* set only where the windows of one count are dealt out */
    const char *label; /* of that count */
    bool silent;       /* another thread reports the progress */
    double from, span; /* this work's part of the whole call */
    atomic_bool *cancelled;
    tc_error *error; /* never NULL */
} tc_work;

/* The work of a whole call. `cancelled` and `error` must outlive it. */
tc_work tc_work_start(const tc_options *options, const tc_reduction *const *reductions,
                      atomic_bool *cancelled, tc_error *error);

/* The stretch of `work` between two fractions, whose counts are done whole. */
tc_work tc_work_part(const tc_work *work, double from, double to);

/* Starts the clock on the time limit. */
void tc_work_begin(tc_work *work);

/* For an engine; it points to `work`. */
tc_run tc_work_run(tc_work *work);

/* Reports progress. TC_CANCELLED once the caller has asked to stop, or the time is up. */
tc_status tc_work_tick(tc_work *work, double fraction);

/* Turns a stop at the deadline into TC_LIMIT. */
tc_status tc_work_verdict(const tc_work *work, tc_status status, const tc_task *task);

#endif
