/* Strips: boards that grow along one axis with n, and repeat along it.
 *
 * From some n on, every `period`-th count is u T^k v for one transfer matrix. That gives a b-file
 * by steps, a bound on the order of a recurrence, and so any far term and the generating function.
 * See doc/algorithms/transfer-matrix.md. */
#ifndef TC_REDUCE_STRIP_STRIP_H
#define TC_REDUCE_STRIP_STRIP_H

#include "plan/plan.h"
#include "problem/problem.h"
#include "reduce/strip/matrix.h"

enum {
    TC_STRIP_FEATURES =
        (TC_COVERED & ~TC_DIAMOND) | TC_UP_TO_SYMMETRY | TC_WEIGHTS | TC_TALLIES | TC_ENDLESS,

    /* Berlekamp-Massey is quadratic. */
    TC_MAX_ORDER = 1 << 17
};

/* An n may be too large for a double. */
static inline double tc_roughly(mpz_srcptr n)
{
    return mpz_sizeinbase(n, 2) > 900 ? 0x1p900 : mpz_get_d(n);
}

/* ---- boards.c ---- */

/* Slices that are unlike the rest: an end, or some holes. All is in half slices, so that the middle
 * of the strip has a place too. At n the zone runs from `from` + n * speed to `to` + n * speed. */
typedef struct tc_zone {
    int64_t from, to, speed;
} tc_zone;

/* By rising speed, so the stretches between them grow. */
enum { TC_MAX_ZONES = 16 };
typedef struct tc_zones {
    tc_zone zone[TC_MAX_ZONES + 1];
    size_t count;
} tc_zones;

typedef struct tc_strip {
    /* Its boards are a family's; or else a task's, whose sizes and holes are as at n = 0. */
    const tc_problem *family;
    tc_task_choice choice;
    bool is_fixed; /* the family has no n, and its long side stands for that */
    tc_task task;
    uint8_t *speeds; /* of the task's holes */

    tc_tally tally;
    unsigned axis;
    int64_t length, growth; /* it has length + n * growth slices */
    int64_t slice;          /* the cells in the box of each, roughly */
    tc_zones zones;
    uint64_t repeat;  /* between the zones, after this many slices */
    uint64_t crop;    /* the most slices that a symmetry's cropping takes away */
    bool has_gaps;    /* a slice may have no cell */
    bool has_edges;   /* joined or cut, in place of its pieces */
    bool stops_short; /* each board is just the first slices of the next, with no rule at its end */
    bool is_twisted;  /* a join links each slice to its mirror image */

    /* The slices of a stretch that a model needs before its two periods, after them, and before
     * the next zone if that has been swept. */
    uint64_t lead_in, lead_out, seam;
    uint64_t from, period; /* in n */

    uint64_t strides[TC_MAX_STATISTICS]; /* of the scores when split, to suit the longest board */
} tc_strip;

/* Each is TC_UNSUPPORTED, with the reason, unless the strip is proved to repeat. It needs clearing
 * even then. A task's strip borrows its tiles, and gives that task at the n that is set. */
tc_status tc_strip_of_family(tc_strip *strip, const tc_problem *family, tc_task_choice choice,
                             const tc_run *run);
tc_status tc_strip_of_task(tc_strip *strip, mpz_t n, const tc_task *task, tc_error *error);
void tc_strip_clear(tc_strip *strip);

/* Whether the problem has --where, which only a drawn board can hold, and a very long side at this
 * `index`. If so it is best taken as a family, in which a fixed side counts as the n that is set.
 */
bool tc_is_too_long_to_draw(uint64_t *n, const tc_problem *problem, uint64_t index);

/* The task may borrow the strip's tiles. */
tc_status tc_strip_board(tc_task *task, const tc_strip *strip, uint64_t n, const tc_run *run);

/* ---- model.c ---- */

/* Sets the margins, `from` and `period`, given the rest. `sample` is a board on which every tile
 * has room, `first` the least n, and `across` the longest other side. */
tc_status tc_strip_settle(tc_strip *strip, const tc_task *sample, uint64_t first, uint64_t across,
                          tc_error *error);

/* Joins the zone to any of its speed. */
void tc_zones_add(tc_zones *zones, tc_zone zone);

/* One class of Burnside's lemma, or all there is: `times` u T^k v. */
typedef struct tc_summand {
    tc_matrix matrix;
    tc_matrix_powers powers;
    unsigned long times;
} tc_summand;

/* The k-th count is the sum of these over the divisor. It starts zeroed; the budget owns all but
 * the powers. */
typedef struct tc_matrix_sum {
    tc_budget budget;
    tc_summand *summands;
    size_t count;
    unsigned divisor; /* 0 until it is made */
    uint64_t order;   /* proved, as for one matrix */
} tc_matrix_sum;

/* Makes the sum whose k-th count is that at n + k * period, for an n from `from` on. `steps` and
 * `seconds` are as for tc_matrix_make(). */
tc_status tc_strip_matrices(tc_matrix_sum *sum, const tc_strip *strip, uint64_t n, double steps,
                            double *seconds, const tc_run *run);

/* Of the values of a split count. */
void tc_split_strides(uint64_t strides[TC_MAX_STATISTICS], const tc_task *task);

/* ---- by_engines.c ---- */

/* The counts at a range of n, by one sweep of an engine or else one by one. They are not split. The
 * strip needs only its boards and its axis. */
tc_status tc_strip_plan_by_engines(tc_plan *plan, const tc_strip *strip, tc_range range,
                                   mpz_srcptr modulus, const tc_work *work);
tc_status tc_strip_count_by_engines(mpz_ptr terms, const tc_strip *strip, tc_range range,
                                    mpz_srcptr modulus, const tc_work *work);

/* ---- counter.c ---- */

/* The counts at n = from + phase + k * period. */
typedef struct tc_phase {
    tc_matrix_sum sum;
    mpz_t modulus; /* of its powers */

    bool by_recurrence;
    tc_polynomials terms, signature; /* `terms` is empty until the recurrence has been found */
    tc_integers latest;              /* term k, for the last few k below `next`, at k % length */
    uint64_t next;
} tc_phase;

/* A strip with all that has been found out about it. It starts zeroed but for the first two. */
typedef struct tc_strip_counter {
    tc_strip strip;
    mpz_srcptr modulus;
    tc_phase *phases;
    tc_score_counts scratch;
} tc_strip_counter;

/* The counts at n = first + i * step for i < count, where `first` is at least the strip's `from`.
 */
typedef struct tc_strip_terms {
    mpz_srcptr first;
    uint64_t step, count;
} tc_strip_terms;

/* Makes the matrices that the terms need, chooses between steps and the recurrence, and prices the
 * rest. TC_LIMIT if making them would take more than `seconds`. With several statistics, no
 * later call may ask for a longer board. */
tc_status tc_strip_prepare(tc_cost *cost, tc_strip_counter *counter, tc_strip_terms terms,
                           double seconds, const tc_work *work);

/* The same for the recurrence of every phase, and then the finding of one. */
tc_status tc_strip_prepare_recurrences(tc_cost *cost, tc_strip_counter *counter,
                                       const tc_work *work);
tc_status tc_strip_find_recurrence(tc_strip_counter *counter, tc_phase *phase, const tc_work *work);

/* Sets the values of a term that has been prepared for; it is quickest if n rises. The task is that
 * at n if it is split, and otherwise any of the strip's. */
tc_status tc_strip_count(mpz_ptr values, tc_strip_counter *counter, mpz_srcptr n,
                         const tc_task *task, const tc_work *work);

void tc_strip_counter_clear(tc_strip_counter *counter);

/* How long matrices may take to make, for boards up to n that a rival plan would count without
 * them. Its task is the last, or zeroed. The time is lost if they prove to be no gain. */
double tc_matrix_allowance(const tc_strip *strip, double n, const tc_task *task,
                           const tc_plan *rival);

/* A guess at the rival may be far too high. So a matrix that takes longer than this is tried only
 * after a brief survey of the rival. */
#define TC_QUICK_MATRIX_SECONDS 0.015

/* Whether the work's method lets the matrix count. If not, it only bounds the order. */
bool tc_matrix_may_count(const tc_work *work);

#endif
