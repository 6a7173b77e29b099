/* One long board, counted as a term of its strip. A request remembers the strip, so a batch finds
 * its matrix and its recurrence once. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/thresholds.h"
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

/* A board is swept unless it is this many times as long as wide. */
enum { LEAST_RATIO = 4 };

typedef struct known_strip {
    tc_cache_entry entry;
    tc_strip_counter counter;
    mpz_t modulus;
    double allowed; /* the seconds that its boards so far allow for making its matrix */
    double in_vain; /* the most that have been too few */
    tc_ways proof;  /* what counted the terms that prove its recurrence */
} known_strip;

static bool applies(const tc_query *query)
{
    const tc_board *board = &query->task->board;
    const unsigned axis = tc_board_longest_axis(board);
    const uint64_t rows = (uint64_t)board->sides[TC_ROW], cols = (uint64_t)board->sides[TC_COL];
    const uint64_t across =
        board->outline == TC_OUTLINE_FIGURE
            ? 2 * (rows < cols ? rows : cols)
            : board->size[(axis + 1) % TC_AXES] | board->size[(axis + 2) % TC_AXES];
    return board->outline != TC_OUTLINE_PICTURE && board->size[axis] / LEAST_RATIO >= across &&
           board->size[axis] >= tc_threshold(TC_SHORTEST_STRIP);
}

static void free_known(tc_cache_entry *entry)
{
    known_strip *known = (known_strip *)entry;
    tc_strip_counter_clear(&known->counter);
    mpz_clear(known->modulus);
    tc_free(known);
}

/* A board that has two whole periods shows all of the strip but how its holes move. Several
 * statistics are packed to suit one length, so their matrix serves no other. */
static tc_status name_strip(known_strip *known, const tc_query *query, const tc_work *work)
{
    const tc_strip *strip = &known->counter.strip;
    tc_buffer *key = &known->entry.key;
    tc_task task;
    TC_TRY(tc_strip_board(&task, strip, strip->from + 2 * strip->period + strip->lead_out,
                          &(tc_run){.error = work->error}));
    tc_cache_key(key, "strip", task.statistics > 1 ? query->task : &task, query->modulus, work);
    tc_buffer_format(key, " %u %u %u %u", strip->axis, (unsigned)strip->growth,
                     (unsigned)strip->from, (unsigned)strip->length);
    for (size_t i = 0; i < task.board.hole_count; i++)
        tc_buffer_format(key, " %u", strip->speeds[i]);
    tc_task_clear(&task);
    return TC_OK;
}

/* Finds the task's strip and its n. The strip is for tc_cache_put(). */
static tc_status recall(known_strip **found, mpz_t n, const tc_query *query, const tc_work *work)
{
    known_strip *fresh = tc_alloc_zero(1, sizeof *fresh);
    if (!fresh)
        return tc_out_of_memory(work->error);
    fresh->entry.free = free_known;
    mpz_init(fresh->modulus);
    if (query->modulus) {
        mpz_set(fresh->modulus, query->modulus);
        fresh->counter.modulus = fresh->modulus;
    }
    tc_status status = tc_strip_of_task(&fresh->counter.strip, n, query->task, work->error);
    if (status == TC_OK && mpz_cmp_ui(n, fresh->counter.strip.from) < 0)
        status = TC_UNSUPPORTED;
    if (status == TC_OK && work->cache)
        status = name_strip(fresh, query, work);
    *found = status == TC_OK ? (known_strip *)tc_cache_take(work, &fresh->entry.key) : NULL;
    if (status == TC_OK && !*found) {
        *found = fresh;
    } else {
        tc_buffer_clear(&fresh->entry.key);
        free_known(&fresh->entry);
    }
    return status;
}

static tc_status prepare(tc_cost *cost, known_strip *known, mpz_srcptr n, double seconds,
                         const tc_work *work)
{
    TC_TRY(tc_strip_prepare(cost, &known->counter, (tc_strip_terms){n, 1, 1}, seconds, work));
    known->entry.bytes = fmax(known->entry.bytes, cost->bytes);
    return TC_OK;
}

/* The matrix is made here, since nothing else tells its size. Each attempt that fails is followed
 * by none until twice as much is allowed. */
static tc_status price(tc_cost *cost, known_strip *known, mpz_srcptr n, const tc_query *query,
                       const tc_work *work)
{
    if (known->entry.bytes > 0 && prepare(cost, known, n, 0, work) == TC_OK)
        return TC_OK;
    tc_work direct = tc_work_part(work, 0, 1);
    direct.barred.reductions |= tc_reduction_row(work, &tc_strip_reduction);
    tc_plan plan = {0};
    const bool has_rival = tc_plan_best(&plan, query, &direct) == TC_OK;
    if (!has_rival || !tc_plan_is_feasible(&plan, work))
        plan.cost.seconds = TC_LONGEST_SECONDS;
    /* The formulas for dominoes jump by themselves. */
    if (has_rival && plan.engine && tc_task_is_domino_rectangle(query->task) &&
        strcmp(plan.method, "transfer") != 0 && strcmp(plan.method, "determinant") != 0)
        return TC_UNSUPPORTED;
    known->allowed += tc_matrix_allowance(&known->counter.strip,
                                          (double)tc_board_volume(&query->task->board) /
                                              (double)known->counter.strip.slice,
                                          &plan.cost);
    if (known->allowed < 2 * known->in_vain)
        return TC_UNSUPPORTED;
    const double limit = work->time_limit > 0 ? work->time_limit : TC_LONGEST_SECONDS;
    const tc_status status = prepare(cost, known, n, fmin(known->allowed, limit), work);
    if (status != TC_OK)
        known->in_vain = known->allowed;
    return status == TC_LIMIT && !tc_ran_out_of_memory(work->error) ? TC_UNSUPPORTED : status;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    /* Every shard must price a job alike, whatever it has counted before. */
    tc_work own = *work;
    if (work->options->shard)
        own.cache = NULL;
    known_strip *known;
    mpz_t n;
    mpz_init(n);
    tc_status status = recall(&known, n, query, &own);
    if (status == TC_OK) {
        status = price(cost, known, n, query, &own);
        tc_cache_put(&own, &known->entry);
    }
    mpz_clear(n);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    known_strip *known;
    tc_cost cost;
    mpz_t n;
    mpz_init(n);
    tc_status status = recall(&known, n, query, work);
    if (status == TC_OK) {
        tc_work own = *work;
        own.used = &known->proof;
        status = prepare(&cost, known, n, TC_LONGEST_SECONDS, &own);
        if (status == TC_OK)
            status = tc_strip_count(values, &known->counter, n, query->task, &own);
        if (work->used)
            work->used->engines |= known->proof.engines;
        tc_cache_put(work, &known->entry);
    }
    mpz_clear(n);
    return status;
}

const tc_reduction tc_strip_reduction = {.name = "the strip's transfer matrix",
                                         .method = "transfer",
                                         .kin = &tc_transfer_hashed_engine,
                                         .supports = TC_STRIP_FEATURES,
                                         .applies = applies,
                                         .estimate = estimate,
                                         .count = count};
