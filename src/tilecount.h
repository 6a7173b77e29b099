/* libtilecount: exact counts of tilings. SPDX-License-Identifier: MIT
 *
 * The library never prints, exits or keeps mutable global state, so any number of threads may
 * call it at once. One exception is GMP's: it aborts when its own allocation fails. Jobs are
 * sized before they start to avoid that; see mp_set_memory_functions() to end more gently.
 *
 * Every `tc_error *` may be NULL, and a NULL `tc_options *` means the defaults. Structures that
 * the library hands out may grow at their end in later releases. */
#ifndef TILECOUNT_H
#define TILECOUNT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define TC_API __attribute__((visibility("default")))
#else
#define TC_API
#endif

/* ---- Status ---- */

/* The values 0 to 5 are also the command's exit statuses. */
typedef enum tc_status {
    TC_OK = 0,
    TC_MISMATCH = 1,    /* a check found two different answers */
    TC_INVALID = 2,     /* bad input */
    TC_LIMIT = 3,       /* past a limit, or out of memory */
    TC_IO = 4,          /* a read or write failed */
    TC_UNCHECKED = 5,   /* the answer is there, but nothing could confirm it */
    TC_UNSUPPORTED = 6, /* the method does not apply to this problem */
    TC_CANCELLED = 7    /* a callback asked to stop */
} tc_status;

/* One line that names the cause, filled in whenever a call does not return TC_OK. */
typedef struct tc_error {
    char message[1024];
} tc_error;

TC_API const char *tc_version(void);

/* The vector kernels in use: "none", "avx2" or "avx512". TILECOUNT_SIMD caps them. */
TC_API const char *tc_kernel(void);

/* Releases a string that the library returned through a `char **`. */
TC_API void tc_free(void *memory);

/* ---- The shortest ways to a count ---- */

TC_API tc_status tc_count_dominoes(mpz_t count, uint64_t rows, uint64_t cols);

/* What the command prints for a line such as "9x12 --tiles L3 --check", less the last newline. */
TC_API tc_status tc_count_text(char **digits, const char *problem, tc_error *error);

/* ---- Problems ---- */

/* The cells of a graph or an exact cover lie on none. */
typedef enum tc_lattice {
    TC_LATTICE_SQUARE,
    TC_LATTICE_TRIANGULAR,
    TC_LATTICE_HEXAGONAL,
    TC_LATTICE_NONE
} tc_lattice;

/* What is counted. Immutable. It is a family when any part of it depends on m or n. */
typedef struct tc_problem tc_problem;

/* `name` is "board" (a board, a family or a catalogued OEIS id), "picture" (a region's text), or
 * a command-line option that describes a problem, without its dashes, such as "tiles" or "mod". A
 * switch has a NULL value. The settings "m" and "n" choose one member of a family. */
typedef struct tc_setting {
    const char *name, *value;
} tc_setting;

/* Settings may come in any order. A problem with no board serves only tc_table(). */
TC_API tc_status tc_problem_new(tc_problem **problem, const tc_setting *settings, size_t count,
                                tc_error *error);

/* The same from one line, such as "6x10 --tiles pentominoes:1". Quotes work as in a shell. */
TC_API tc_status tc_problem_parse(tc_problem **problem, const char *text, tc_error *error);

TC_API void tc_problem_free(tc_problem *problem);

TC_API bool tc_problem_is_family(const tc_problem *problem);

/* Whether "by" splits its count. */
TC_API bool tc_problem_is_split(const tc_problem *problem);

/* The least n at which a family has a term: a board, or a catalogued convention. */
TC_API uint64_t tc_problem_first_index(const tc_problem *problem);

/* The board as it was written, or the region's file name. */
TC_API const char *tc_problem_label(const tc_problem *problem);

TC_API tc_lattice tc_problem_lattice(const tc_problem *problem);

/* Whole lines that tell how its files were read, where that may surprise; often "". */
TC_API const char *tc_problem_notes(const tc_problem *problem);

/* The number of positions of the one tile in `settings` on their board. "orient" defaults to
 * "fixed". A block on a plain rectangle or box may have sizes of any length. */
TC_API tc_status tc_count_placements(mpz_t count, const tc_setting *settings, size_t length,
                                     tc_error *error);

/* ---- The catalogue of OEIS sequences ---- */

/* How an entry's terms run: with n; along antidiagonals on which m rises, or falls; by the rows of
 * a triangle, in which n rises; or by the rows of a family in n that "by" splits, in which k does.
 */
typedef enum tc_order {
    TC_ORDER_SEQUENCE,
    TC_ORDER_RISING,
    TC_ORDER_FALLING,
    TC_ORDER_TRIANGLE,
    TC_ORDER_SPLIT
} tc_order;

typedef struct tc_entry {
    const char *id;
    const char *title;
    const char *definition;    /* a family and its options */
    uint64_t offset;           /* the first index in OEIS */
    const char *conventions;   /* leading terms that are not counted, comma separated; or NULL */
    uint64_t first_m, first_n; /* of a table or triangle */
    tc_order order;
    bool is_root; /* the square root of the count divided by 2^n */
} tc_entry;

/* NULL past the last entry, or for an unknown id. */
TC_API const tc_entry *tc_entry_at(size_t position);
TC_API const tc_entry *tc_entry_find(const char *id);

/* ---- How it is counted ---- */

/* One set of options may serve many calls, each of which heeds the fields that it can use:
 *   threads, memory, progress, notes   every call
 *   time limit                         all but tc_merge() and tc_selftest()
 *   method                             the counts, and the calls that verify or prove by counting
 *   alternate sweep, cluster           the counts, tc_verify()
 *   explain                            the counts, tc_recurrence_find(), tc_writer_open()
 *   check, checkpoint, shard           the counts
 * The counts are tc_count(), tc_solve(), tc_sequence(), tc_table(), tc_triangle(), tc_solve_all().
 * The first refuses explain and a shard, and the last a checkpoint. A problem is stricter: a call
 * refuses any setting in it that the like command would. */
typedef struct tc_options tc_options;

/* Told the fraction done, by one thread at a time. Returning false cancels the call. */
typedef bool (*tc_progress_fn)(void *context, double fraction);

/* Told of something worth a line on standard error, such as a damaged checkpoint record. */
typedef void (*tc_note_fn)(void *context, const char *message);

/* NULL when memory ran out. */
TC_API tc_options *tc_options_new(void);
TC_API void tc_options_free(tc_options *options);

/* Sets one by its name on the command line, such as "memory" to "8G". The value is not copied. */
TC_API tc_status tc_options_set(tc_options *options, const char *name, const char *value,
                                tc_error *error);

/* The same, typed. 0 restores a default: the cores and most of the memory, and no time limit. */
TC_API tc_status tc_options_set_method(tc_options *options, const char *name, tc_error *error);
TC_API void tc_options_set_threads(tc_options *options, unsigned threads);
TC_API void tc_options_set_memory(tc_options *options, uint64_t bytes);
TC_API void tc_options_set_time_limit(tc_options *options, double seconds);
TC_API void tc_options_set_check(tc_options *options, bool check);
TC_API void tc_options_set_explain(tc_options *options, bool explain); /* results have no values */
TC_API void tc_options_set_alternate_sweep(tc_options *options, bool alternate);
TC_API void tc_options_set_checkpoint(tc_options *options, const char *directory);

/* A table counts only its whole antidiagonals, and its other results have no values. */
TC_API void tc_options_set_antidiagonals(tc_options *options, bool antidiagonals);

TC_API void tc_options_set_progress(tc_options *options, tc_progress_fn progress, void *context);
TC_API void tc_options_set_notes(tc_options *options, tc_note_fn note, void *context);

/* ---- Counting ---- */

/* One problem that is neither a family nor split. */
TC_API tc_status tc_count(mpz_t count, const tc_problem *problem, const tc_options *options,
                          tc_error *error);

/* One job's outcome, valid only during the callback. No string is NULL. */
typedef struct tc_result {
    uint64_t index;      /* position in the request, from 0 */
    tc_status status;    /* the values hold under TC_OK and TC_UNCHECKED */
    const char *label;   /* the board, as written */
    const char *message; /* why the status is not TC_OK */
    size_t length;       /* 1; when split, up to the last k that has a tiling; 0 for "none" */
    mpz_srcptr values;   /* `length` integers in a row: values + k */
    const char *method;
    const char *kernel;
    const char *agreed;            /* the methods that confirmed it, joined by ", " */
    double seconds, bytes, digits; /* predictions; negative where none can be made */
    size_t statistics;             /* of a split; the last varies fastest along `values` */
    int64_t least[4];
    uint64_t span[4];   /* statistic i takes span[i] values, from least[i] */
    const char *engine; /* the engines that counted it, or would; "" if that is not known */
    bool is_whole_row;  /* under a modulus: the ranges are just those of the exact counts */
    double least_seconds, least_bytes; /* without a prediction: figures that err low, or 0 */
} tc_result;

/* Sets the statistics whose count is at a position of a split result, and returns their number. */
TC_API size_t tc_result_statistics(const tc_result *result, size_t position, int64_t statistics[4]);

/* Called in order, by one thread at a time, for failed jobs too. Any status but TC_OK stops the
 * run, which returns it; otherwise the run returns TC_OK unless it failed as a whole. */
typedef tc_status (*tc_result_fn)(void *context, const tc_result *result);

/* One problem, split or not. */
TC_API tc_status tc_solve(const tc_problem *problem, const tc_options *options,
                          tc_result_fn receive, void *context, tc_error *error);

/* first, first + step, ... while at most last. Never empty; step >= 1. */
typedef struct tc_range {
    uint64_t first, last, step;
} tc_range;

/* A family at each n of `range`. */
TC_API tc_status tc_sequence(const tc_problem *family, tc_range range, const tc_options *options,
                             tc_result_fn receive, void *context, tc_error *error);

/* A family at each m and n, row by row. A problem with no board is on m x n. */
TC_API tc_status tc_table(const tc_problem *problem, tc_range rows, tc_range cols,
                          const tc_options *options, tc_result_fn receive, void *context,
                          tc_error *error);

/* The same, but only where n <= m. */
TC_API tc_status tc_triangle(const tc_problem *problem, tc_range rows, tc_range cols,
                             const tc_options *options, tc_result_fn receive, void *context,
                             tc_error *error);

/* One of several unrelated jobs. With a NULL problem it is a bad line, which keeps its place:
 * its result is TC_INVALID with `message`. Non-NULL `options` replace the method, memory, time
 * limit, check and sweep of the whole call. */
typedef struct tc_job {
    const tc_problem *problem;
    const tc_options *options;
    const char *label;
    const char *message;
} tc_job;

/* Spreads small jobs over the cores. */
TC_API tc_status tc_solve_all(const tc_job *jobs, size_t count, const tc_options *options,
                              tc_result_fn receive, void *context, tc_error *error);

/* Cross-checks every method and kernel, and reports each group of checks through the notes. */
TC_API tc_status tc_selftest(const tc_options *options, tc_error *error);

/* ---- Clusters ---- */

/* Sends bytes to one process while it receives from another, and returns when both are done. A
 * side with no bytes is left out. Messages between two processes keep their order. If one is lost,
 * it must not return. */
typedef void (*tc_swap_fn)(void *context, unsigned to, const void *sent, size_t sent_length,
                           unsigned from, void *received, size_t received_length);

/* Processes of one build, on machines of one kind, that share the arrays of each large sweep. */
typedef struct tc_cluster {
    unsigned process, processes; /* this one's number, from 0; and how many there are */
    unsigned neighbours;         /* those on this machine, which share its cores and memory */
    tc_swap_fn swap;             /* may be NULL under tc_options_set_explain() */
    void *context;
} tc_cluster;

/* For process 0, which may then make one call at a time with these options. The limits on threads
 * and memory hold for each process. The cluster is not copied. */
TC_API void tc_options_set_cluster(tc_options *options, const tc_cluster *cluster);

/* Every other process serves, until process 0 dismisses them. */
TC_API void tc_cluster_serve(const tc_cluster *cluster);
TC_API void tc_cluster_dismiss(const tc_cluster *cluster);

/* ---- Recurrences ---- */

typedef struct tc_integers {
    size_t length;
    mpz_ptr values; /* values + k */
} tc_integers;

/* a(n) = c1 a(n-1) + ... + cd a(n-d) for n >= from, with d as small as it can be. */
typedef struct tc_recurrence {
    uint64_t from;
    uint64_t offset;                    /* the first n that has a term */
    uint64_t bound;                     /* the bound on the order that the proof rests on */
    tc_integers signature;              /* c1 .. cd */
    tc_integers initial;                /* a(offset) .. a(from - 1) */
    tc_integers numerator, denominator; /* of the sum of a(n) x^n, in ascending powers */

    /* With a statistic, each entry of the four lists is a polynomial in y, which marks it: `width`
     * values in a row, the coefficients of y^least and up. Otherwise these are 1 and 0. */
    size_t width;
    int64_t least;

    /* The forecast. Under tc_options_set_explain() the lists are empty, and `width` is 0. */
    double seconds, bytes;
} tc_recurrence;

/* For a family in which one side grows. */
TC_API tc_status tc_recurrence_find(tc_recurrence **recurrence, const tc_problem *family,
                                    const tc_options *options, tc_error *error);

/* The same for the series that starts at n = `offset`. */
TC_API tc_status tc_recurrence_find_from(tc_recurrence **recurrence, const tc_problem *family,
                                         uint64_t offset, const tc_options *options,
                                         tc_error *error);
TC_API void tc_recurrence_free(tc_recurrence *recurrence);

/* ---- Tilings ---- */

#define TC_NO_PIECE UINT32_MAX

/* The sides across which a cell's piece goes on, over a joined edge too. */
enum {
    TC_LINK_UP = 1,
    TC_LINK_DOWN = 2,
    TC_LINK_LEFT = 4,
    TC_LINK_RIGHT = 8,
    TC_LINK_FRONT = 16,
    TC_LINK_BACK = 32
};

/* Cell (row, col, layer), from 0, is at (layer * cols + col) * rows + row. */
typedef struct tc_tiling {
    size_t rows, cols, layers;
    bool dominoes; /* a flat board, and the domino is the only tile */
    size_t pieces;
    const uint32_t *piece; /* for each cell, its piece or TC_NO_PIECE */
    const uint8_t *links;  /* for each cell */
    const uint32_t *tile;  /* for each piece, which of the problem's tiles it is */
} tc_tiling;

typedef tc_status (*tc_tiling_fn)(void *context, const tc_tiling *tiling);

/* At most `limit` tilings in order, from the `start`-th (from 1; NULL is 1). */
TC_API tc_status tc_list(const tc_problem *problem, mpz_srcptr start, uint64_t limit,
                         const tc_options *options, tc_tiling_fn receive, void *context,
                         tc_error *error);

/* Forecasts tc_sample() in one result, with no values. Past a limit, its status is TC_LIMIT. */
TC_API tc_status tc_explain_sample(const tc_problem *problem, uint64_t count,
                                   const tc_options *options, tc_result_fn receive, void *context,
                                   tc_error *error);

/* `count` independent, exactly uniform tilings that depend on the problem and seed alone. */
TC_API tc_status tc_sample(const tc_problem *problem, uint64_t seed, uint64_t count,
                           const tc_options *options, tc_tiling_fn receive, void *context,
                           tc_error *error);

/* Gives any one tiling, or none if there is none. It never counts. */
TC_API tc_status tc_find_tiling(const tc_problem *problem, const tc_options *options,
                                tc_tiling_fn receive, void *context, tc_error *error);

/* The number of tilings that tc_list() has, whatever their weights. */
TC_API tc_status tc_count_listed(mpz_t count, const tc_problem *problem, const tc_options *options,
                                 tc_error *error);

/* ---- Domino probabilities ---- */

/* The domino that covers (row, col), from 0, and the cell to its right or below it. */
typedef struct tc_position {
    size_t row, col;
    bool horizontal;
    mpz_t tilings;           /* that use it */
    size_t end_row, end_col; /* its other cell, which over a joined edge lies just past the board */
} tc_position;

typedef struct tc_probabilities {
    size_t rows, cols;
    mpz_t tilings; /* in all */
    size_t length;
    tc_position *positions;
    tc_lattice lattice;
    char *names; /* on a graph, the two vertices of each position, a line each; or NULL */
} tc_probabilities;

TC_API tc_status tc_probabilities_find(tc_probabilities **probabilities, const tc_problem *problem,
                                       const tc_options *options, tc_error *error);
TC_API void tc_probabilities_free(tc_probabilities *probabilities);

#include "tilecount_files.h"

#ifdef __cplusplus
}
#endif

#endif
