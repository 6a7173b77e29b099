/* Divide and conquer on a team of threads. */
#ifndef TC_ARITH_FORK_H
#define TC_ARITH_FORK_H

#include "base/machine.h"

typedef void (*tc_fork_fn)(void *job);

/* Runs a job, with a team standing by for its forks if threads > 1. */
static inline void tc_run_with_team(tc_fork_fn run, void *job, unsigned threads)
{
    if (threads > 1) {
        TC_OMP(parallel num_threads(threads))
        TC_OMP(single)
        run(job);
    } else {
        run(job);
    }
}

/* Runs two jobs, at once only within such a team. The first should be the larger. */
static inline void tc_fork(tc_fork_fn run, void *first, void *second, bool at_once)
{
    if (at_once) {
        /* Behind a pointer to data, since clang 14 crashes on a task that names a function pointer.
         */
        const struct {
            tc_fork_fn run;
            void *job;
        } later = {run, second}, *task = &later;
        TC_OMP(task)
        task->run(task->job);
        run(first);
        TC_OMP(taskwait)
    } else {
        run(first);
        run(second);
    }
}

#endif
