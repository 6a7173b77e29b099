/* One long board, counted as a term of its strip. A request remembers the strip, so a batch finds
 * its matrix and its recurrence once. */
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

/* A board is swept unless it is this many times as long as wide, or the sweep proves slow. */
enum { LEAST_RATIO = 4 };

/* A matrix that outgrows the caches takes this many times as long as is reckoned. */
#define LARGE_MATRIX_COST 2

typedef struct known_strip {
    tc_cache_entry entry;
    tc_strip_counter counter;
    tc_integers modulus;
    double allowed; /* the seconds that its boards so far allow for making its matrix */
    double latest;  /* the n of the last of those, which may be priced again */
    double in_vain; /* the most that have been too few */
    tc_ways proof;  /* what counted the terms that prove its recurrence */
} known_strip;

static bool applies(const tc_query *query)
{
    const tc_board *board = &query->task->board;
    return board->outline != TC_OUTLINE_PICTURE &&
           board->size[tc_board_longest_axis(board)] >= tc_threshold(TC_SHORTEST_STRIP) / 2;
}

static bool is_long(const tc_board *board)
{
    const unsigned axis = tc_board_longest_axis(board);
    const uint64_t rows = (uint64_t)board->sides[TC_ROW], cols = (uint64_t)board->sides[TC_COL];
    const uint64_t across =
        board->outline == TC_OUTLINE_FIGURE
            ? 2 * (rows < cols ? rows : cols)
            : board->size[(axis + 1) % TC_AXES] | board->size[(axis + 2) % TC_AXES];
    return board->size[axis] / LEAST_RATIO >= across &&
           board->size[axis] >= tc_threshold(TC_SHORTEST_STRIP);
}

static void clear_known(tc_cache_entry *entry)
{
    known_strip *known = (known_strip *)entry;
    tc_strip_counter_clear(&known->counter);
    tc_integers_clear(&known->modulus);
}

/* Finds the task's strip, which is for tc_cache_put() if it is set, and its n.
 *
 * A board that has two whole periods shows all of the strip but how its holes move. Several
 * statistics are packed to suit one length, so their matrix serves no other. */
static tc_status recall(known_strip **found, mpz_t n, const tc_query *query, const tc_work *work)
{
    TC_SCOPED(tc_strip_clear) tc_strip strip = {0};
    TC_TRY(tc_strip_of_task(&strip, n, query->task, work->error));
    if (mpz_cmp_ui(n, strip.from) < 0)
        return TC_UNSUPPORTED;
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    TC_TRY(tc_strip_board(&task, &strip, strip.from + 2 * strip.period + strip.lead_out,
                          &(tc_run){.error = work->error}));
    TC_SCOPED(tc_buffer_clear) tc_buffer kind = {0};
    tc_buffer_format(&kind, "strip %u %u %u %u ", strip.axis, (unsigned)strip.growth,
                     (unsigned)strip.from, (unsigned)strip.length);
    for (size_t i = 0; i < task.board.hole_count; i++)
        tc_buffer_format(&kind, "%u", strip.speeds[i]);
    /* Every bar or rectangle is a long list, which the length and the first tile stand for. */
    if (strip.has_edges) {
        tc_buffer_format(&kind, " every %d ", (int)task.tiles.every);
        tc_buffer_add_integer(&kind, n, 1);
        task.tiles.count = 1;
    }
    const tc_query sample = {task.statistics > 1 ? query->task : &task, query->modulus};
    known_strip *known = *found =
        kind.failed
            ? NULL
            : (known_strip *)tc_cache_take(kind.text, &sample, sizeof *known, clear_known, work);
    if (!known)
        return tc_out_of_memory(work->error);
    if (known->counter.strip.growth)
        return TC_OK;
    TC_TRY(tc_tiles_copy(&strip.task.tiles, &query->task->tiles, work->error));
    if (query->modulus) {
        TC_TRY(tc_integers_init(&known->modulus, 1, work->error));
        mpz_set(known->modulus.values, query->modulus);
    }
    known->counter = (tc_strip_counter){strip, known->modulus.values};
    strip = (tc_strip){0};
    return TC_OK;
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
static tc_status attempt(tc_cost *cost, known_strip *known, mpz_srcptr n, double seconds,
                         const tc_work *work)
{
    seconds = work->leeway
                  ? fmin(seconds, fmax(*work->leeway / LARGE_MATRIX_COST, TC_GLANCE_SECONDS))
                  : seconds;
    if (seconds == 0 || seconds < 2 * known->in_vain)
        return TC_UNSUPPORTED;
    const tc_status status =
        prepare(cost, known, n, fmin(seconds, tc_work_time_allowed(work)), work);
    if (status != TC_UNSUPPORTED && (status != TC_LIMIT || tc_ran_out_of_memory(work->error)))
        return status;
    known->in_vain = seconds;
    if (work->leeway)
        *work->leeway -= LARGE_MATRIX_COST * seconds;
    return TC_UNSUPPORTED;
}

/* Each board of a batch adds to what its strip's matrix is allowed. */
static tc_status price(tc_cost *cost, known_strip *known, mpz_srcptr n, const tc_query *query,
                       const tc_work *work)
{
    const tc_strip *strip = &known->counter.strip;
    const double length = tc_roughly(n);
    if (known->entry.bytes > 0 && prepare(cost, known, n, 0, work) == TC_OK)
        return TC_OK;
    /* A strip that has a rule at its end has more states than a sweep meets at once. */
    if (work->stake > 0)
        return strip->stops_short ? attempt(cost, known, n, work->stake, work) : TC_UNSUPPORTED;
    if (known->latest == length)
        return attempt(cost, known, n, known->allowed, work);
    const tc_work direct = tc_work_without(work, &tc_strip_reduction);
    tc_plan rival;
    if (tc_plan_best(&rival, query, &direct) != TC_OK)
        rival = (tc_plan){0};
    if (!rival.method || !tc_plan_is_feasible(&rival, work))
        rival.cost = (tc_cost){.seconds = TC_LONGEST_SECONDS, .rough = true};
    const double guessed = tc_matrix_allowance(strip, length, query->task, &rival);
    if (guessed > 2 * TC_QUICK_MATRIX_SECONDS) {
        const tc_status status = attempt(cost, known, n, TC_QUICK_MATRIX_SECONDS, work);
        if (status != TC_UNSUPPORTED)
            return status;
        tc_plan_confirm(&rival, guessed / 4, query, &direct);
    }
    known->allowed += tc_matrix_allowance(strip, length, query->task, &rival);
    known->latest = length;
    return attempt(cost, known, n, known->allowed, work);
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_work *work)
{
    if (work->stake == 0 && !is_long(&query->task->board))
        return TC_UNSUPPORTED;
    /* Every shard must price a job alike, whatever it has counted before. */
    tc_work own = *work;
    if (work->options->shard)
        own.cache = NULL;
    known_strip *known = NULL;
    TC_INTEGER(n);
    tc_status status = recall(&known, n, query, &own);
    if (status == TC_OK)
        status = price(cost, known, n, query, &own);
    if (known)
        tc_cache_put(&known->entry, &own);
    return status;
}

static tc_status count_known(mpz_ptr values, known_strip *known, mpz_srcptr n, const tc_task *task,
                             const tc_work *work)
{
    tc_work own = *work;
    own.used = &known->proof;
    TC_TRY(prepare(&(tc_cost){0}, known, n, TC_LONGEST_SECONDS, &own));
    TC_TRY(tc_strip_count(values, &known->counter, n, task, &own));
    if (work->used)
        work->used->engines |= known->proof.engines;
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, tc_work *work)
{
    known_strip *known = NULL;
    TC_INTEGER(n);
    tc_status status = recall(&known, n, query, work);
    if (status == TC_OK)
        status = count_known(values, known, n, query->task, work);
    if (known)
        tc_cache_put(&known->entry, work);
    return status;
}

const tc_reduction tc_strip_reduction = {.name = "the strip's transfer matrix",
                                         .method = "transfer",
                                         .kin = &tc_transfer_hashed_engine,
                                         .supports = TC_STRIP_FEATURES,
                                         .applies = applies,
                                         .estimate = estimate,
                                         .count = count};
