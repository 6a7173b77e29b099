/* Bounds on the order of a strip's recurrence. An engine knows its own states best; for the
 * strips that none will vouch for, count every state that a column transfer matrix could have.
 * The argument is in doc/algorithms/reductions.md. */
#include <math.h>

#include "plan/plan.h"
#include "reduce/strip.h"

/* What the count of states here is proved for. */
#define CRUDELY_BOUNDED (TC_STRIP_FEATURES & ~(tc_features)(TC_BY_PLACE | TC_UNLISTED))

/* Twice as many terms are needed, and they are counted one by one. */
#define MAX_CRUDE_ORDER 4096.0

/* A bound this small is not worth improving. */
enum { QUICK_ORDER = 256 };

/* An engine that has to survey the strip is asked only as a last resort. */
static tc_status ask_engines(tc_order_bound *bound, const tc_strip *strip, bool is_last_resort,
                             const tc_work *work)
{
    tc_work part = tc_work_part(work, 0, 0);
    const tc_run run = tc_work_run(&part);
    tc_status status = TC_UNSUPPORTED;
    tc_task model = *strip->base;
    model.board = strip->motif ? *strip->motif : model.board;
    for (const tc_engine *const *row = tc_engines; *row && status == TC_UNSUPPORTED; row++)
        if ((*row)->order_bound && !(*row)->survey == !is_last_resort &&
            tc_task_is_within(&model, (*row)->supports))
            status = (*row)->order_bound(bound, &model, strip->axis, &run);
    TC_TRY(status);
    /* Taking every g-th term raises the roots to a power, and adds none. */
    const uint64_t length = strip->base->board.size[strip->axis];
    bound->from = bound->from > length ? (bound->from - length - 1) / strip->growth + 1 : 0;
    return TC_OK;
}

/* The cells that stick out past a slice, the copies used, and the long lines already cut. */
static double count_states(const tc_task *task, unsigned axis, uint64_t reach)
{
    const uint64_t *size = task->board.size;
    const double across = (double)size[(axis + 1) % TC_AXES],
                 deep = (double)size[(axis + 2) % TC_AXES];
    const double slice = across * deep, window = slice * (double)(reach - 1);
    /* A packing also remembers its latest empty cells, and a rule on points those in reach. */
    const double bits = window + (task->fault_free ? fmax(0, across + deep - 2) : 0) +
                        (task->maximal ? window : 0) +
                        (task->tatami || tc_task_counts_crossings(task) ? window + slice : 0) +
                        (task->tally == TC_TALLY_TOTAL);
    double states = ldexp(1, (int)fmin(bits, 1000));
    for (size_t i = 0; i < task->tiles.count; i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        states *=
            1 + (double)(tile->max_copies == TC_UNLIMITED ? tile->min_copies : tile->max_copies);
    }
    return states;
}

/* The stretches that grow lie between the ends and the holes, wherever their speeds differ. */
static size_t count_growing_stretches(const tc_strip *strip)
{
    size_t stretches = 1;
    for (size_t i = 0; i < strip->base->board.hole_count; i++) {
        bool fresh = strip->speeds[i] != 0 && strip->speeds[i] != strip->growth;
        for (size_t j = 0; fresh && j < i; j++)
            fresh = strip->speeds[j] != strip->speeds[i];
        stretches += fresh;
    }
    return stretches;
}

tc_status tc_strip_crude_bound(tc_order_bound *bound, const tc_strip *strip, tc_error *error)
{
    const tc_task *task = strip->base;
    const tc_board *board = &task->board;
    TC_TRY(tc_require_features(task, CRUDELY_BOUNDED,
                               "a recurrence with holes, joined ends or symmetry", error));
    if (strip->motif)
        return tc_fail(error, TC_UNSUPPORTED,
                       "no recurrence is proved for --where with joined ends");
    if (strip->axis != TC_LAYER && board->join[1 - strip->axis] == TC_JOIN_TWISTED)
        return tc_fail(
            error, TC_UNSUPPORTED,
            "no recurrence is proved along a twisted seam; only the number of columns may be huge");
    if (task->up_to_symmetry && board->hole_count)
        return tc_fail(error, TC_UNSUPPORTED,
                       "no recurrence is proved up to symmetry on a board with holes");
    const uint64_t reach = tc_tiles_reach(&task->tiles, strip->axis);
    const double states = count_states(task, strip->axis, reach);
    double order = 1, from = 2 * (double)reach;
    for (size_t i = count_growing_stretches(strip); i > 0; i--)
        order *= states;
    if (board->hole_count)
        from += (double)board->size[strip->axis];
    if (task->up_to_symmetry) {
        /* Half the group keeps the ends, at one matrix each; half swaps them, at two. */
        order *= board->solid ? 24 : 6;
        from += (double)board->size[(strip->axis + 1) % TC_AXES] +
                (double)board->size[(strip->axis + 2) % TC_AXES];
    }
    if (fmax(order, from) > MAX_CRUDE_ORDER)
        return tc_fail(error, TC_LIMIT,
                       "with holes, joined ends or restrictions, the recurrence's order is bounded "
                       "only by %.3g, and the limit is %.0f",
                       fmin(1e300, fmax(order, from)), MAX_CRUDE_ORDER);
    *bound = (tc_order_bound){(uint64_t)order, (uint64_t)from};
    return TC_OK;
}

tc_status tc_strip_order_bound(tc_order_bound *bound, const tc_strip *strip, const tc_work *work)
{
    const tc_task *task = strip->base;
    TC_TRY(tc_require_features(task, TC_STRIP_FEATURES, "a recurrence", work->error));
    if (tc_tiles_vary_by_place(&task->tiles) &&
        !tc_task_period(&(tc_task){.tiles = task->tiles, .statistics = task->statistics},
                        strip->axis))
        return tc_fail(
            work->error, TC_UNSUPPORTED,
            "a weight or statistic is not proved to repeat along the strip, so no recurrence is");
    tc_task longer = *task;
    longer.board.size[strip->axis] = 1;
    /* With another side of 0, every board is the empty one. */
    if (tc_board_volume(&longer.board) == 0) {
        *bound = (tc_order_bound){.order = 1};
        return TC_OK;
    }
    const bool uniform = !task->board.hole_count;
    tc_status status = uniform && !strip->motif && tc_task_is_unrestricted(task)
                           ? ask_engines(bound, strip, false, work)
                           : TC_UNSUPPORTED;
    if (status != TC_UNSUPPORTED)
        return status;
    tc_error crude;
    const tc_status crudely = tc_strip_crude_bound(bound, strip, &crude);
    if (crudely == TC_OK && bound->order <= QUICK_ORDER)
        return TC_OK;
    tc_order_bound surveyed;
    status = uniform ? ask_engines(&surveyed, strip, true, work) : TC_UNSUPPORTED;
    if (status == TC_OK && (crudely != TC_OK || surveyed.order < bound->order))
        *bound = surveyed;
    if (status != TC_UNSUPPORTED && status != TC_LIMIT)
        return status;
    return crudely == TC_OK ? TC_OK : tc_fail(work->error, crudely, "%s", crude.message);
}
