/* How a count is to be done. */
#ifndef TC_PLAN_OPTIONS_H
#define TC_PLAN_OPTIONS_H

#include "engine/engine.h"

struct tc_options {
    const char *method; /* NULL for auto */
    unsigned threads;
    uint64_t memory;
    double time_limit;
    bool check, explain, alternate, antidiagonals;
    const char *checkpoint;
    tc_shard *shard;
    const tc_cluster *cluster;
    tc_progress_fn progress;
    void *progress_context;
    unsigned tick_shift; /* as in tc_machine, for a caller that measures work by counting ticks */
    tc_note_fn note;
    void *note_context;
};

/* The options themselves, or the defaults for NULL. */
const tc_options *tc_options_or_default(const tc_options *options);

unsigned tc_options_threads(const tc_options *options);

/* The machine that the options leave, with their progress callback. */
tc_run tc_options_run(const tc_options *options, tc_error *error);

void tc_note(const tc_options *options, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
