/* What the parts of the indexed sweep share. indexed.c gives the idea. */
#ifndef TC_INDEXED_INDEXED_H
#define TC_INDEXED_INDEXED_H

#include "engine/engine.h"
#include "engine/indexed/cluster/cluster.h"

/* ---- count.c: one whole sweep ---- */

/* How a sweep holds its numbers. This also names its snapshots. */
typedef enum tc_sweep_layout {
    TC_OLD_LAYOUT = 1, /* of release 1.1.0: limbs under any modulus, and sweeps that meet halfway */
    TC_GUARDED_LAYOUT,
    TC_CEILINGS_LAYOUT, /* gives only upper bounds; all weights must be 1 */
    TC_UNGUARDED_LAYOUT /* of an exact count, where the guard would cost a limb */
} tc_sweep_layout;

typedef struct tc_sweep_goal {
    mpz_srcptr modulus;     /* or NULL */
    tc_sweep_layout layout; /* unless the checkpoint has a snapshot in another */
    bool meet;              /* sweep from both ends */
    bool to_keep;     /* under a checkpoint, the result stays saved until tc_sweep_discard() */
    tc_series series; /* with no terms for one count */
    tc_term_fn receive;
    void *context;
} tc_sweep_goal;

/* Sets the cover's `width` values, or uses them for each term of a series. It takes every process
 * of the cluster if the index is divided, and with a checkpoint it saves as it goes. */
tc_status tc_sweep_run(mpz_ptr values, tc_index *index, tc_sweep_goal goal);

bool tc_sweep_has_snapshot(const tc_index *index, mpz_srcptr modulus, tc_sweep_layout layout);
void tc_sweep_discard(const tc_index *index, tc_sweep_goal goal);

typedef enum tc_sweep_stage { TC_FORWARD, TC_BACKWARD, TC_FINISHED } tc_sweep_stage;

/* A goal as process 0 has settled it. */
typedef struct tc_sweep_job {
    tc_sweep_goal goal;
    tc_number_format format; /* in which it starts */
    size_t middle;
    tc_snapshot *snapshot;
    bool resumes; /* if so, at this stage and boundary */
    tc_sweep_stage stage;
    size_t boundary;
} tc_sweep_job;

/* Each process does its part, and process 0 gets the values. cluster/spread.c makes them all do so.
 */
tc_status tc_sweep_take_part(mpz_ptr values, tc_index *index, const tc_sweep_job *job,
                             tc_talk *talk);
tc_status tc_spread_job(mpz_ptr values, tc_index *index, const tc_sweep_job *job);

/* ---- cost.c: what a count will cost, and how to fit it into the memory ---- */

typedef struct tc_strategy {
    tc_cost cost;
    bool meet, unguarded; /* of one sweep */
    size_t together;      /* if not 0 it goes by primes, so many to a sweep: */
    tc_factor factor;     /* by these, */
    bool bounds_first;    /* and perhaps a sweep of ceilings before them */
} tc_strategy;

/* About the length of the count. That only steers the choice of a strategy, and its price. */
tc_status tc_guess_bits(double *bits, tc_index *index, const tc_query *query,
                        const tc_factor *factor);

/* The quickest strategy that fits the index's machine, or else the leanest. */
tc_status tc_strategy_choose(tc_strategy *strategy, const tc_index *index, const tc_query *query,
                             const tc_factor *factor, double bits);

/* ---- primes.c: a count from several sweeps, each modulo some primes ---- */

/* The bound and the primes, which depend on the cover alone. */
tc_status tc_index_factor(tc_factor *factor, const tc_index *index);

/* Whether release 1.1.0 left such a count in the checkpoint. If so, the factor gets its primes. */
bool tc_take_up_old_primes(tc_factor *factor, const tc_index *index);

/* Sets the exact values, as a strategy by primes says. */
tc_status tc_count_by_sweeps(mpz_ptr values, tc_index *index, const tc_strategy *strategy);

/* ---- pick.c: single tilings, as in tc_engine ---- */

tc_status tc_indexed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                            tc_placements_fn receive, void *context);
tc_status tc_indexed_find(const tc_task *task, bool briefly, const tc_run *run,
                          tc_placements_fn receive, void *context);

#endif
