/* A request is a count, sequence, table or batch: many jobs, whose results leave in order. */
#ifndef TC_REQUEST_REQUEST_H
#define TC_REQUEST_REQUEST_H

#include "reduce/strip/strip.h"

/* ---- agenda.c: a request as a numbered list of jobs, each made when it is wanted ---- */

typedef struct tc_agenda {
    tc_request request;
    uint64_t count;
    const tc_problem *problem; /* for all but a batch */
    tc_range rows, cols;
    bool antidiagonals; /* of a table: the jobs past the last whole one are left out */
    const tc_job *jobs; /* for a batch */
    bool symmetric;     /* a table in which m x n and n x m are one problem */
    tc_run limits;      /* the memory and time_limit for making one task */
} tc_agenda;

typedef struct tc_agenda_job {
    tc_task task;
    mpz_srcptr modulus;
    const tc_options *options; /* the job's own, or NULL */
    const char *convention;    /* the digits of a term that has no board, or NULL */
    bool is_left_out;
    bool is_root; /* the term is the square root of the count over 2^n */
    uint64_t n;
} tc_agenda_job;

/* Checks the ranges and sets the count and the symmetry. */
tc_status tc_agenda_prepare(tc_agenda *agenda, tc_error *error);

/* The job needs clearing even on failure. */
tc_status tc_agenda_job_at(tc_agenda_job *job, const tc_agenda *agenda, uint64_t index,
                           tc_error *error);
void tc_agenda_job_clear(tc_agenda_job *job);

/* The label may be written in `room`. */
const char *tc_agenda_label(tc_name *room, const tc_agenda *agenda, uint64_t index);

/* The other job of a symmetric table that has the same count, or `index` itself. */
uint64_t tc_agenda_twin(const tc_agenda *agenda, uint64_t index);

/* How many jobs from `index` on differ only in their n, which rises by `step`. */
uint64_t tc_agenda_run(const tc_agenda *agenda, uint64_t index, tc_task_choice *first,
                       uint64_t *step);

/* Text that differs between requests that have different results. It is not for a batch. */
tc_status tc_agenda_describe(tc_buffer *text, const tc_agenda *agenda, tc_error *error);
void tc_agenda_job_describe(tc_buffer *text, const tc_agenda_job *job);

/* ---- answer.c: from the values of a task to those that a caller sees ---- */

/* Sets the result's length, the ranges of its statistics, and its values, which point into
 * `values`. */
void tc_answer(tc_result *result, const tc_task *task, mpz_srcptr values);

/* Makes the answer to a split count under a modulus as long as the exact row. Its values may then
 * point into `row`, which starts zeroed and needs clearing. */
tc_status tc_complete_row(tc_result *result, tc_integers *row, const tc_task *task,
                          mpz_srcptr modulus, const tc_work *work);

/* How many values of a count are reported: up to the last that is not 0, and at least one. */
size_t tc_trimmed_length(mpz_srcptr values, size_t width);

/* Calls the caller back. If it stops the run, any reason that it left in `error` stands. */
tc_status tc_deliver(tc_result_fn receive, void *context, const tc_result *result, tc_error *error);

/* ---- row_terms.c: a split count as a row of a triangle ---- */

/* Passes on the values of a result that a b-file holds, in its order. */
tc_status tc_row_terms(const tc_result *result, tc_term_fn take, void *context);

/* "k" for a lone statistic, and otherwise "k1", "k2" and so on. */
const char *tc_statistic_name(size_t which, size_t count);

/* Each statistic runs from 0, or from its least value if that is negative, to its greatest. */
void tc_row_ranges(int64_t least[TC_MAX_STATISTICS], int64_t most[TC_MAX_STATISTICS],
                   const tc_result *result);

/* ---- k_range.c: --k, the values of the statistic that each row of a triangle has ---- */

/* As tc_read_k_range() gives it. The ends depend on n. */
typedef struct tc_k_range {
    const tc_expression *first, *last;
    uint64_t step;
    tc_arena arena; /* holds the ends */
} tc_k_range;

/* The row of one n: first, first + step, and so on, `length` in all. It may be empty. */
typedef struct tc_k_row {
    int64_t first, step, length;
} tc_k_row;

/* The row of n, with a note of the first count of its result that is not 0 and that the row leaves
 * out, unless `noted` says that there has been one. */
tc_status tc_k_row_of(tc_k_row *row, const tc_k_range *range, uint64_t n, const tc_result *result,
                      bool *noted, const tc_options *options, tc_error *error);

bool tc_k_row_has(const tc_k_row *row, int64_t k);
void tc_k_range_clear(tc_k_range *range);

/* The count at any k of a result that one statistic splits. */
mpz_srcptr tc_count_at_k(const tc_result *result, int64_t k);

/* ---- small_graph.c: the matchings of a graph so small that planning would take longer ---- */

/* Perfect ones or, with `monomers`, all. False if the graph is too large, or has weights or
 * repeated edges. */
bool tc_count_small_graph(uint64_t *count, const tc_graph *graph, bool monomers);

/* ---- bundle.c: jobs that are done together: one board, or many lengths of a strip ---- */

/* A series that is quicker than this is simply swept. */
#define TC_SLOW_SERIES_SECONDS 0.2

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
} tc_bundle;

/* A failure is kept in the bundle, and explained when it runs. */
void tc_bundle_single(tc_bundle *bundle, const tc_agenda *agenda, uint64_t index,
                      const tc_work *work);

/* Bundles `count` jobs of one tc_agenda_run(), if that is cheaper than counting each. */
bool tc_bundle_series(tc_bundle *bundle, const tc_agenda *agenda, uint64_t first, uint64_t count,
                      const tc_work *work);

/* Makes a series of one job whose --where is too long to draw, if its strip repeats. */
bool tc_bundle_long(tc_bundle *bundle, const tc_agenda *agenda, uint64_t index,
                    const tc_work *work);

/* Keeps every `stride`-th term of a series from the `skipped`-th on; false if none is left. */
bool tc_bundle_thin(tc_bundle *bundle, uint64_t skipped, uint64_t stride);

/* Plans it again. */
tc_status tc_bundle_plan(tc_bundle *bundle, const tc_work *work);

/* Makes the series' matrix, and plans by it if that is a gain, or else drops it. False if it would
 * take more than `most_seconds`, and may be worth another try. */
bool tc_bundle_try_matrix(tc_bundle *bundle, double most_seconds, const tc_work *work);
void tc_bundle_drop_matrix(tc_bundle *bundle);

/* The work with the job's own options applied. */
tc_work tc_bundle_work(const tc_bundle *bundle, const tc_work *work);

tc_query tc_bundle_query(const tc_bundle *bundle);

/* The result of one of its jobs, from 0, with predictions but no values. */
tc_result tc_bundle_predict(const tc_bundle *bundle, uint64_t job, tc_simd simd);

/* A line on how a cluster would share it; empty without one. */
tc_error tc_bundle_describe_spread(const tc_bundle *bundle, const tc_machine *machine);

void tc_bundle_clear(tc_bundle *bundle);

/* Gives each job's result, a failure too; fails only when the whole request should stop. Unless it
 * is NULL, `too_large` keeps the sides of the last board that ran into a limit, and starts as 0. A
 * larger one is then not tried, unless its cost is known. */
tc_status tc_bundle_run(tc_bundle *bundle, const tc_agenda *agenda, const tc_work *work,
                        tc_point *too_large, tc_result_fn emit, void *context);

/* ---- schedule.c: small jobs side by side, large ones alone, results in order ---- */

/* With a shard, does only the jobs that are dealt to it. */
tc_status tc_schedule(const tc_agenda *agenda, const tc_work *work, tc_shard *shard,
                      tc_result_fn receive, void *context);

/* ---- split_entry.c: the terms of a catalogued triangle whose rows are split counts ---- */

/* tc_sequence() for an id of TC_ORDER_SPLIT, over a range that has been checked. */
tc_status tc_split_entry_terms(const tc_problem *id, tc_range range, const tc_options *options,
                               tc_result_fn receive, void *context, tc_error *error);

/* ---- stores.c: what stores the work of a request ---- */

/* Opens any checkpoint that the options name and gives it to the work, even on failure, for
 * closing. It starts the shard's file too. */
tc_status tc_open_stores(tc_checkpoint *checkpoint, const tc_agenda *agenda, tc_work *work,
                         tc_shard *shard);

/* ---- merge.c: puts a full set of shards together ---- */

/* tc_merge() on files already read, which it uses up. */
tc_status tc_merge_files(tc_shard_files *set, const tc_options *options, tc_layout *layout,
                         tc_result_fn receive, void *context, tc_error *error);

#endif
