/* What a counting method offers the planner.
 *
 * An engine is right on every task that has only features that it supports and that its estimate,
 * and then its survey, accepts, tileable or not. Once it has accepted a task, it must count it. It
 * never sees a board without cells, except among the lengths of a series. */
#ifndef TC_ENGINE_ENGINE_H
#define TC_ENGINE_ENGINE_H

#include "arith/residues.h"
#include "cover/cover.h"
#include "problem/task.h"

/* The same strip at the lengths first, first + step, ... along one axis. The task is full, not
 * split, and has the last of these lengths. */
typedef struct tc_series {
    unsigned axis;
    uint64_t first, step, terms;
} tc_series;

/* The cover that the engines of one plan share, lowered when the first of them asks. */
typedef struct tc_shared_cover {
    const tc_task *task;
    tc_lowering how;    /* along the axis for a series; else in the best order, or the alternate */
    tc_cover covers[2]; /* as it is, and `anchored` */
    bool is_lowered[2];
    double live_peak; /* the most live states at a stop, once a survey has found them; or 0 */
    tc_budget budget;
} tc_shared_cover;

/* One engine's first work on the cover. It lasts until the engine has counted, or lost. */
typedef struct tc_survey {
    tc_shared_cover *shared;
    const tc_cover *cover; /* once tc_survey_lower() has set it */

    /* The seconds of work that it may have done by the end of this look, and those that it has
     * done. The engine reckons them from its work, never by the clock, so that plans repeat. */
    double allowance, spent;
    double progress; /* the fraction of its steps that a sweep has taken; otherwise 0 */

    tc_budget budget; /* the engine's own; its run is the one that count() is given */
    tc_budget trial;  /* another, for what it tries beside that and may give up */
    void *prepared;   /* what the engine keeps for the next look and the count; NULL at first */
} tc_survey;

/* Gives the survey its cover, and charges it to the survey. */
static inline tc_status tc_survey_lower(tc_survey *survey, bool anchored)
{
    tc_shared_cover *shared = survey->shared;
    tc_cover *cover = &shared->covers[anchored];
    if (!shared->is_lowered[anchored]) {
        tc_lowering how = shared->how;
        how.anchored = anchored;
        TC_TRY(tc_cover_lower(cover, shared->task, how, &shared->budget));
    }
    shared->is_lowered[anchored] = true;
    survey->cover = cover;
    return tc_budget_charge(&survey->budget, (double)shared->budget.used);
}

typedef struct tc_query {
    const tc_task *task;
    mpz_srcptr modulus;      /* NULL for exact values. An engine may refuse a modulus: the planner
                                also asks without it, and reduces */
    const tc_series *series; /* NULL for one board */
    uint64_t shards;         /* if not 0, so many runs will share the count if it goes by residues:
                                take that route where one run's share beats the usual route */
    bool alternate;          /* TC_ALTERNATE_SWEEP: sweep unlike the usual way, or refuse */
    unsigned route;          /* that the engine's own estimate chose; 0 leaves it to choose */
    tc_survey *survey;       /* in count() and series(): the engine's own, if it made one */
} tc_query;

typedef struct tc_cost {
    double seconds;    /* wall time on the given machine, with the CRT but not the printing */
    double bytes;      /* peak memory */
    double bits;       /* likely size of the largest exact value */
    double first_look; /* of an estimate that needs a survey: the seconds that it takes to begin */
    bool irregular;    /* of such an estimate by a sweep: as in tc_sweep_guess */
    bool rough;        /* only a guess: good for ranking, but no ground to refuse or to promise */
    /* count() gives just what one call of tc_count_by_residues() does, with a named factoring. So
     * shards can share the count, and a checkpoint keeps its residues. Never with a modulus. */
    bool residues;
    bool vectorised;
    unsigned route; /* if not 0, which of its ways the engine would go: it is told this again */
    bool saves;     /* count() or series() keeps snapshots, so a checkpoint needs no residues */
    /* Over a cluster: the most states that a process holds, over an even share; and the bytes that
     * it sends. Both are 0 where process 0 works alone. */
    double imbalance, traffic;
    double parallel; /* of a survey: the fraction of the seconds that threads can share */
    uint32_t engines, reductions; /* that it would use, as the planner notes */
} tc_cost;

typedef tc_status (*tc_term_fn)(void *context, mpz_srcptr term);

/* A tc_term_fn whose context points to an mpz_ptr, which it sets and then moves on. */
static inline tc_status tc_store_term(void *context, mpz_srcptr term)
{
    mpz_ptr *next = context;
    mpz_set((*next)++, term);
    return TC_OK;
}

/* It may keep the integer, by a swap. */
typedef tc_status (*tc_use_fn)(void *context, const tc_placement *piece, mpz_ptr tilings);

/* The tilings that are wanted, each by how many come before it. A weight is a number of colours,
 * and so gives a tiling several ranks. */
typedef struct tc_ranks {
    uint64_t count;
    /* The tilings and their pieces are in listing order: at the first empty cell try each tile,
     * each of its shapes, and each cell of that shape. Otherwise any order that the task fixes will
     * do. */
    bool listed;
    /* Sets the next rank, which is below the number of tilings, or fails with TC_INVALID. */
    tc_status (*next)(void *context, mpz_t rank, mpz_srcptr tilings);
    void *context;
} tc_ranks;

typedef enum tc_role {
    TC_ROLE_COUNTER,
    /* Applies every rule by its own code, takes a board without cells, and fits any memory. It
     * would run for ever where others refuse, so it serves only --method and --check. */
    TC_ROLE_ENUMERATOR,
    TC_ROLE_HELPER /* no --method names it: it serves --check */
} tc_role;

/* Every function but estimate() may be NULL, and each returns TC_UNSUPPORTED, with the reason as
 * a phrase ("it counts only dominoes"), for what it does not do. */
typedef struct tc_engine {
    const char *method; /* as in --method; several engines may serve one method */
    const char *name;   /* unique: --method takes it too, and it names snapshots */
    const char
        *kin; /* engines that share counting code name the same, and never check each other */
    tc_role role;
    tc_features supports; /* in estimate() and every call that follows it */
    tc_features draws;    /* in sample(), unrank(), find() and uses() */

    /* A pure function of its arguments that takes microseconds on a full board of any size, as
     * every job asks every engine. It picks its quickest route that fits machine->memory, or else
     * reports its leanest, for the planner to refuse. Figures may be infinite, never NaN. */
    tc_status (*estimate)(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error);

    /* For an engine that works on a cover, whose estimate is only a rough guess. It goes on with
     * its work until it has spent its allowance, and replaces the cost by that of the rest, on one
     * thread. While that is rough it should err low, and is asked again if it looks the quickest.
     * count() takes up the work wherever it stands. */
    tc_status (*survey_cover)(tc_cost *cost, tc_survey *survey, const tc_query *query);

    /* Sets the tc_task_width() values, which start as 0, reduced if there is a modulus. */
    tc_status (*count)(mpz_ptr values, const tc_query *query, const tc_run *run);

    /* Gives the values of each term of query->series in order, from one thread at a time, as soon
     * as it can. */
    tc_status (*series)(const tc_query *query, const tc_run *run, tc_term_fn receive,
                        void *context);

    /* Gives `count` exactly uniform tilings without counting them, or TC_INVALID if there are none.
     * Which tilings, and whether it is TC_UNSUPPORTED, depend on the task and the stream alone. */
    tc_status (*sample)(const tc_task *task, tc_random *random, uint64_t count, const tc_run *run,
                        tc_placements_fn receive, void *context);

    /* Counts the tilings, and gives the one of each rank. TC_INVALID if there are none. */
    tc_status (*unrank)(const tc_task *task, const tc_ranks *ranks, const tc_run *run,
                        tc_placements_fn receive, void *context);

    /* Gives any one tiling, or TC_INVALID if there is none. Every engine is first asked to try
     * `briefly`, for a fraction of a second, since no one can tell which will be lucky. */
    tc_status (*find)(const tc_task *task, bool briefly, const tc_run *run,
                      tc_placements_fn receive, void *context);

    /* Sets the count, which starts as 0. Unless it stays so, gives each placement with the part of
     * the count that uses it. No weight is negative. */
    tc_status (*uses)(mpz_t total, const tc_task *task, const tc_run *run, tc_use_fn receive,
                      void *context);
} tc_engine;

extern const tc_engine tc_backtrack_engine;
extern const tc_engine tc_dense_engine;
extern const tc_engine tc_determinant_engine;
extern const tc_engine tc_formula_directions_engine;
extern const tc_engine tc_formula_product_engine;
extern const tc_engine tc_formula_ring_engine;
extern const tc_engine tc_formula_surface_engine;
extern const tc_engine tc_planar_engine;
extern const tc_engine tc_puzzle_engine;
extern const tc_engine tc_recurrence_engine;
extern const tc_engine tc_resultant_engine;
extern const tc_engine tc_transfer_arrays_engine;
extern const tc_engine tc_transfer_hashed_engine;
extern const tc_engine tc_transfer_indexed_engine;

#endif
