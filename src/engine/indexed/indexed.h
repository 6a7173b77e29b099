/* What the parts of the indexed sweep share. indexed.c gives the idea. */
#ifndef TC_INDEXED_INDEXED_H
#define TC_INDEXED_INDEXED_H

#include "engine/engine.h"
#include "engine/indexed/sweep/sweep.h"

/* ---- count.c: one whole sweep ---- */

typedef struct tc_sweep_goal {
    mpz_srcptr modulus; /* or NULL */
    tc_series series;   /* with no terms for one count */
    bool meet;          /* sweep from both ends */
    bool unguarded;     /* of an exact count: the guard would cost a limb */
    bool ceilings;      /* give only upper bounds; all weights must be 1 */
    bool to_keep;       /* under a checkpoint, the result stays saved until tc_sweep_discard() */
} tc_sweep_goal;

/* Sets the cover's `width` values, which start as 0; or uses them for each term of a series, which
 * goes to `receive` unless that is NULL. With a checkpoint it saves as it goes. */
tc_status tc_sweep_run(mpz_ptr values, tc_index *index, const tc_sweep_goal *goal,
                       tc_term_fn receive, void *context);

/* Whether the checkpoint has a snapshot that release 1.1.0 made of a sweep modulo a prime. */
bool tc_sweep_has_old_snapshot(const tc_index *index, mpz_srcptr prime);
void tc_sweep_discard(const tc_index *index, const tc_sweep_goal *goal);

/* ---- cluster/spread.c ---- */

/* As tc_sweep_run(), on every process of the cluster, or on this one if the sweep is undivided. */
tc_status tc_spread_run(mpz_ptr values, tc_index *index, const tc_sweep_goal *goal,
                        tc_term_fn receive, void *context);

/* ---- primes.c: a count from several sweeps, each modulo some primes ---- */

/* The bound and the primes, which depend on the cover alone. */
tc_status tc_index_factor(tc_factor *factor, const tc_index *index);

/* How many sweeps it takes for one window of those primes, in words of some kind. */
size_t tc_sweeps_in_window(const tc_factor *factor, tc_word_kind kind);

/* Whether release 1.1.0 left such a count in the checkpoint. If so, the factor gets its primes. */
bool tc_take_up_old_primes(tc_factor *factor, const tc_index *index);

/* Whether a sweep of ceilings is likely to save more sweeps than itself, for a count of about so
 * many bits. If so, lowers the factor's bound to what that will likely find. */
bool tc_expect_tighter_bound(tc_factor *factor, const tc_index *index, double bits);

/* ---- cost.c: what a sweep will cost, and how to fit it into the memory ---- */

typedef struct tc_strategy {
    bool meet, by_primes;
    tc_factor factor;  /* if by primes, */
    tc_word_kind kind; /* the widest word that a sweep may use, */
    bool bounds_first; /* and whether a sweep of ceilings comes first */
    bool unguarded;
    tc_cost cost;
} tc_strategy;

/* About the length of the count. That only steers the choice of a strategy, and its price. */
tc_status tc_guess_bits(double *bits, tc_index *index, const tc_query *query);

/* The quickest strategy that fits the index's machine, or else the leanest. */
tc_status tc_strategy_choose(tc_strategy *strategy, const tc_index *index, const tc_query *query,
                             double bits);

/* Sets the exact values, as a strategy by primes says. It is in primes.c. */
tc_status tc_count_by_sweeps(mpz_ptr values, tc_index *index, const tc_strategy *strategy);

/* ---- pick.c: single tilings, as in tc_engine ---- */

tc_status tc_indexed_unrank(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                            tc_placements_fn receive, void *context);
tc_status tc_indexed_find(const tc_task *task, bool briefly, const tc_run *run,
                          tc_placements_fn receive, void *context);

#endif
