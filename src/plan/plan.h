/* Choosing how to answer a query, and answering it. The choice is a ladder:
 *
 *   1. Inspect and simplify. These are steps, which compete with nothing.
 *   2. If a calibrated engine applies, take the quickest that fits.
 *   3. A reduction, such as a long strip's recurrence, competes at the price of its parts.
 *   4. Unless that price beats a guess at the sweep, lower the task to a cover, once. The engines
 *      that work on a cover survey it, and the one that looks the quickest always goes on.
 *
 * choose.c climbs the first three rungs, in microseconds, and survey.c the last, just before the
 * count. Prices are compared on one thread of a reference processor. So a plan depends on the query
 * and the limit on memory, and never on the threads, a shard or a checkpoint. */
#ifndef TC_PLAN_PLAN_H
#define TC_PLAN_PLAN_H

#include "store/store.h"

/* ---- How a count is to be done ---- */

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

/* ---- The tables ---- */

/* Ends in NULL. */
extern const tc_engine *const tc_engines[];

/* A set of rows of the table of engines, or of the table of reductions: a bit for each. */
typedef uint32_t tc_rows;
enum { TC_MAX_ROWS = 31 };

/* Whether this row is the first of its method. */
bool tc_engine_opens_method(const tc_engine *const *row);

/* `method` is a method, an engine's own name, or NULL for auto. */
bool tc_engine_serves(const tc_engine *engine, const char *method);

tc_rows tc_engine_row(const tc_engine *engine);

/* ---- Work ---- */

typedef struct tc_reduction tc_reduction;
typedef struct tc_cache_entry tc_cache_entry;

/* What has run, or may not. */
typedef struct tc_ways {
    tc_rows engines, reductions;
} tc_ways;

/* The circumstances of one piece of counting: its limits, its share of the progress bar, and where
 * its results are saved. It is passed down, and copied to vary. */
typedef struct tc_work {
    const tc_options *options;
    const char *method; /* as for tc_engine_serves() */
    bool alternate;
    const tc_reduction *const *reductions; /* that may be used: a list that ends in NULL */
    tc_cache_entry **cache;                /* what they remember between jobs; may be NULL */
    tc_ways barred;
    tc_ways *used;    /* if not NULL, gathers what has really counted */
    bool forecasting; /* every plan surveys its cover at once, for true figures */
    double stake;     /* if not 0, the seconds that a survey or a reduction may risk on a price */
    double *leeway;   /* if not NULL, the seconds left for all surveys and matrices together */
    bool uninspected; /* no part of the count may be read off its board */
    tc_machine machine;
    double time_limit; /* seconds, or 0 */
    double deadline;   /* by tc_clock(), or 0 */
    tc_checkpoint *checkpoint;
    tc_shard *shard;   /* set only where shards may divide one count */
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

/* For a work's `barred.reductions`. */
tc_rows tc_reduction_row(const tc_work *work, const tc_reduction *reduction);

/* With no leeway left, a survey or a matrix still gets this long. */
#define TC_GLANCE_SECONDS 0.02

static inline double tc_work_time_allowed(const tc_work *work)
{
    return work->time_limit > 0 ? work->time_limit : TC_LONGEST_SECONDS;
}

/* Starts the clock on the time limit. */
void tc_work_begin(tc_work *work);

/* For an engine; it points to `work`. */
tc_run tc_work_run(tc_work *work);

/* Reports progress. TC_CANCELLED once the caller has asked to stop, or the time is up. */
tc_status tc_work_tick(tc_work *work, double fraction);

/* Turns a stop at the deadline into TC_LIMIT. */
tc_status tc_work_verdict(const tc_work *work, tc_status status, const tc_task *task);

/* The method of the most general engine among them; or "inspection". */
const char *tc_method_of(tc_ways ways, const tc_work *work);

/* Such as "formula-product, transfer-hashed, through Burnside's lemma". */
typedef struct tc_ways_name {
    char text[256];
} tc_ways_name;
void tc_name_ways(tc_ways_name *name, tc_ways ways, const tc_work *work);

/* ---- Plans ---- */

typedef struct tc_plan {
    const char *method;
    const tc_engine *engine;
    const tc_reduction *reduction;
    unsigned tilings; /* with neither of those, the count is plain from the board, and is this */
    uint64_t shards;  /* as the engine was asked */
    tc_cost cost;

    /* If not empty, the engine is only the likeliest of these, and a survey will decide. It will
     * take the rival instead, if there is one, where none of them beats its price. */
    tc_rows contenders;
    const tc_reduction *rival;
    double rival_seconds;

    bool is_surveyed; /* so even a rough cost is no mere guess, but errs low */
    bool exact_first; /* count exactly, then apply the modulus */
} tc_plan;

/* A way to a count through other counts, each by whichever engine the work's method allows and
 * suits it best. The cost starts zeroed. */
struct tc_reduction {
    const char *name;
    const char *method;   /* NULL, or the one that it serves by counting with code of its own */
    const tc_engine *kin; /* NULL, or the engine whose code that shares */
    bool is_step;         /* it is taken wherever it applies */
    tc_features supports;
    bool (*applies)(const tc_query *query);
    tc_status (*estimate)(tc_cost *cost, const tc_query *query, const tc_work *work);
    tc_status (*count)(mpz_ptr values, const tc_query *query, tc_work *work);
};

/* A task with only these is the same problem at every length, so it may be asked as a series. */
enum {
    TC_SERIES_FEATURES = TC_WRAP | TC_SOLID | TC_OTHER_TILES | TC_COPIES | TC_LOCAL_RULES |
                         TC_WEIGHTS | TC_BY_PLACE | TC_SCORES | TC_TOTAL | TC_EXTREME |
                         TC_CROSSINGS | TC_NAMES | TC_UNLISTED | TC_GRAPH
};

/* The quickest plan within the limits, or a refusal that gives the figure and a way out. Only the
 * query's task, modulus and series count. */
tc_status tc_plan_choose(tc_plan *plan, const tc_query *query, const tc_work *work);

/* The same, but a plan past the limits is given all the same, and there is no message. */
tc_status tc_plan_best(tc_plan *plan, const tc_query *query, const tc_work *work);

/* As tc_plan_best(), but by a method even where the answer is plain from the board. */
tc_status tc_plan_by_method(tc_plan *plan, const tc_query *query, const tc_work *work);

/* As tc_plan_best(), but with every cover surveyed and with a message. */
tc_status tc_plan_forecast(tc_plan *plan, const tc_query *query, const tc_work *work);

/* Makes a plan that rests on a guess firm, if a survey of at most `stake` seconds can. */
void tc_plan_confirm(tc_plan *plan, double stake, const tc_query *query, const tc_work *work);

/* Whether the plan is within the limits, or too rough to tell. */
bool tc_plan_is_feasible(const tc_plan *plan, const tc_work *work);

/* TC_LIMIT unless it is, with the limit that it passes. */
tc_status tc_plan_check_limits(const tc_plan *plan, const tc_query *query, const tc_work *work);

/* The cost of two counts done in turn. */
void tc_cost_add(tc_cost *total, const tc_cost *part);

/* Sets tc_task_width() values, which start as 0. A shard that has done its part of the count, and
 * has no result, says so and stops with TC_CANCELLED. */
tc_status tc_plan_count(mpz_ptr values, const tc_plan *plan, const tc_query *query, tc_work *work);

tc_status tc_plan_series(const tc_plan *plan, const tc_query *query, tc_work *work,
                         tc_term_fn receive, void *context);

/* Chooses and counts. */
tc_status tc_evaluate(mpz_ptr values, const tc_task *task, mpz_srcptr modulus, tc_work *work);

/* Whether the answer is plain from the board, at any size; if so it is `value`, at k = 0. */
bool tc_is_obvious(const tc_task *task, unsigned *value);

/* ---- Checks ---- */

/* A count that is to be checked, and how it was made. */
typedef struct tc_claim {
    const tc_task *task;
    mpz_srcptr modulus, values;
    tc_ways used;
    double seconds;
    bool one_of_many; /* of a sequence, table or batch */
} tc_claim;

typedef struct tc_witnesses {
    char text[512];
} tc_witnesses;

/* Recounts by engines that had no part in the count. TC_OK, TC_MISMATCH or TC_UNCHECKED. */
tc_status tc_check(tc_witnesses *agreed, const tc_claim *claim, const tc_work *work);

#endif
