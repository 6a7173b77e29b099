/* Jobs that are done together: one board, or many lengths of a strip. */
#ifndef TC_REQUEST_BUNDLE_H
#define TC_REQUEST_BUNDLE_H

#include "reduce/strip/strip.h"
#include "request/agenda.h"

typedef struct tc_bundle {
    uint64_t first, stride, count; /* its jobs */
    bool is_series;
    tc_series series;
    tc_agenda_job job; /* the last; but if no engine sweeps the series, its task is a short one */
    tc_status status;  /* of making the job and the plan */
    tc_plan plan;
    unsigned planned_threads; /* 0 when the plan must be made again */

    /* If not NULL, the strip's matrix counts a series, whose jobs are at n, n + step, ... Unless
     * the plan says so, the matrix has yet to be made, and is given up if it is no gain on the
     * plan. */
    tc_strip_counter *counter;
    uint64_t n, step;
    double allowance; /* the seconds that making it may take */
} tc_bundle;

/* A failure is kept in the bundle, and explained when it runs. */
void tc_bundle_single(tc_bundle *bundle, const tc_agenda *agenda, uint64_t index,
                      const tc_work *work);

/* Bundles `count` jobs of one tc_agenda_run(), if that is cheaper than counting each. */
bool tc_bundle_series(tc_bundle *bundle, const tc_agenda *agenda, uint64_t first, uint64_t count,
                      const tc_work *work);

/* Keeps every `stride`-th term of a series from the `skipped`-th on; false if none is left. */
bool tc_bundle_thin(tc_bundle *bundle, uint64_t skipped, uint64_t stride);

/* Makes the series' matrix if that takes at most `seconds`, and plans by it if that is a gain. */
tc_status tc_bundle_try_matrix(tc_bundle *bundle, double seconds, const tc_work *work);
void tc_bundle_drop_matrix(tc_bundle *bundle);

/* The work with the job's own options applied. */
tc_work tc_bundle_work(const tc_bundle *bundle, const tc_work *work);

tc_query tc_bundle_query(const tc_bundle *bundle);

/* The result of one of its jobs, from 0, with predictions but no values. */
tc_result tc_bundle_predict(const tc_bundle *bundle, uint64_t job, tc_simd simd);

/* A line on how a cluster would share it; empty without one. */
tc_error tc_bundle_describe_spread(const tc_bundle *bundle, const tc_machine *machine);

void tc_bundle_clear(tc_bundle *bundle);

/* Gives each job's result, a failure too; fails only when the whole request should stop. */
tc_status tc_bundle_run(tc_bundle *bundle, const tc_agenda *agenda, const tc_work *work,
                        tc_result_fn emit, void *context);

#endif
