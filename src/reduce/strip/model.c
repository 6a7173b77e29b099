/* A model is a short board of a strip, lowered so that its cover has two equal periods.
 *
 * The zones stay as they are, and the stretches between them grow. A period takes some slices from
 * every stretch at once. It must keep clear of the zones by as much as a placement reaches: then
 * its placements are those of the endless strip, and a longer board only has more periods.
 *
 * A symmetry that exchanges the ends leaves half a strip, and a twisted join links the two halves.
 * Either way the strip is folded, and its middle is its far end. */
#include "cover/guess.h"
#include "reduce/reductions.h"
#include "reduce/strip/strip.h"

enum { LONGEST_PERIOD = 1 << 13, LONGEST_MODEL = 1 << 20 };

void tc_zones_add(tc_zones *zones, tc_zone zone)
{
    size_t i = 0;
    while (i < zones->count && zones->zone[i].speed < zone.speed)
        i++;
    tc_zone *place = &zones->zone[i];
    if (i < zones->count && place->speed == zone.speed) {
        place->from = zone.from < place->from ? zone.from : place->from;
        place->to = zone.to > place->to ? zone.to : place->to;
    } else if (zones->count <= TC_MAX_ZONES) {
        memmove(place + 1, place, (zones->count++ - i) * sizeof *place);
        *place = zone;
    }
}

/* Cropping moves each zone by an amount that is not known, so they are widened by the most. */
static tc_zones zones_of(const tc_strip *strip, bool folded)
{
    const int64_t end = 2 * strip->length, slack = 2 * (int64_t)strip->crop;
    tc_zones zones = {0};
    if (folded)
        tc_zones_add(&zones, (tc_zone){end / 2 - slack, end / 2 + slack, strip->growth});
    for (size_t i = 0; i < strip->zones.count; i++) {
        tc_zone zone = strip->zones.zone[i];
        if (folded && zone.speed >= strip->growth) {
            if (zone.speed == strip->growth)
                tc_zones_add(&zones, (tc_zone){zone.from - slack, zone.to, zone.speed});
            zone = (tc_zone){end - zone.to, end - zone.from, 2 * strip->growth - zone.speed};
        }
        tc_zones_add(&zones, (tc_zone){zone.from - slack, zone.to + slack, zone.speed});
    }
    return zones;
}

/* How many slices stretch j gains in a period. */
static uint64_t gain(const tc_zones *zones, size_t j, const tc_strip *strip)
{
    return (uint64_t)(zones->zone[j + 1].speed - zones->zone[j].speed) * strip->period / 2;
}

/* Several stretches go on in step through the margin, so that what lies ahead is numbered alike. */
static uint64_t lead_out(const tc_zones *zones, size_t j, const tc_strip *strip)
{
    return strip->lead_out * (zones->count > 2 ? gain(zones, j, strip) : 1);
}

static void widen_period(tc_strip *strip, const tc_zones *zones)
{
    for (size_t j = 0; j + 1 < zones->count && strip->period <= LONGEST_PERIOD; j++) {
        const uint64_t speed = (uint64_t)(zones->zone[j + 1].speed - zones->zone[j].speed);
        const uint64_t own = 2 * strip->repeat / tc_gcd(2 * strip->repeat, speed);
        strip->period *= own / tc_gcd(strip->period, own);
    }
}

/* Raises `from` until speed * from is at least `lacking`. */
static void postpone(tc_strip *strip, int64_t lacking, int64_t speed)
{
    if (lacking > (int64_t)strip->from * speed)
        strip->from = (uint64_t)((lacking + speed - 1) / speed);
}

static void make_room(tc_strip *strip, const tc_zones *zones, bool is_joined)
{
    const uint64_t seam = is_joined || zones->count > 3 ? strip->seam : 0;
    for (size_t j = 0; j + 1 < zones->count; j++) {
        const tc_zone *left = &zones->zone[j], *right = left + 1;
        const uint64_t needed = strip->lead_in + lead_out(zones, j, strip) + seam;
        postpone(strip, 2 * (int64_t)needed + left->to - right->from, right->speed - left->speed);
    }
}

/* A piece is marked on the room of every piece that it meets, on a point beside it, and on the
 * lines that it cuts; and a line is numbered after the last piece that cuts it. The last slice
 * before a fold has the rooms and points that lie across it too. Rules that look at
 * the whole board, such as the choice of the group or of a statistic's range, must see a whole
 * period of it. */
static void set_margins(tc_strip *strip, const tc_task *sample)
{
    const uint64_t past = strip->has_edges ? 1 : tc_tiles_reach(&sample->tiles, strip->axis) - 1;
    const bool points = sample->tatami || tc_task_counts_crossings(sample);
    const bool global = sample->up_to_symmetry || sample->invariant || sample->fault_free ||
                        sample->tally == TC_TALLY_SPLIT;
    strip->seam = past + (sample->maximal || sample->fault_free ? past : 0) + points;
    /* With nothing in its way, every piece that starts past a zone is like any other. */
    const bool is_plain = strip->seam == past && !tc_board_is_wrapped(&sample->board) &&
                          strip->zones.count == 2 && !(tc_task_features(sample) & TC_BY_PLACE) &&
                          !strip->has_gaps;
    strip->lead_in = (past && !is_plain ? past : 1) + (strip->has_gaps ? strip->repeat : 0);
    strip->lead_out = strip->seam + (!strip->seam || points || sample->maximal) +
                      (global && strip->repeat > 1 ? 2 * strip->repeat : 0);
}

tc_status tc_strip_settle(tc_strip *strip, const tc_task *sample, uint64_t first, uint64_t across,
                          tc_error *error)
{
    const tc_board *board = &sample->board;
    const unsigned axis = strip->axis;
    const bool staggered = tc_lattice_is_staggered(board->lattice);
    strip->is_twisted = axis != TC_LAYER && board->join[1 - axis] == TC_JOIN_TWISTED;
    bool may_fold = strip->is_twisted || sample->up_to_symmetry;
    for (size_t i = 0; i < sample->invariant; i++) {
        if (!staggered && sample->symmetry[i].from[axis] != axis)
            return tc_fail(error, TC_UNSUPPORTED, "its symmetry needs a square board");
        may_fold |= staggered || sample->symmetry[i].flip[axis];
    }
    for (size_t t = 0; t < sample->tiles.count; t++) {
        const tc_tile *tile = &sample->tiles.tiles[t];
        if ((tile->max_copies == TC_UNLIMITED ? tile->min_copies : tile->max_copies) >
            TC_MAX_COUNTED_COPIES)
            return tc_fail(error, TC_UNSUPPORTED, "it has too many copies of %s", tile->name);
    }
    TC_TRY(tc_require_features(sample, TC_STRIP_FEATURES, "its transfer matrix", error));
    strip->tally = sample->tally;
    strip->has_edges = tc_model_has_edges(sample);
    strip->slice = (int64_t)(staggered ? 2 * across
                                       : board->size[(axis + 1) % TC_AXES] *
                                             board->size[(axis + 2) % TC_AXES]);
    set_margins(strip, sample);
    const tc_zones whole = zones_of(strip, false), half = zones_of(strip, may_fold);
    strip->period = 1;
    widen_period(strip, &whole);
    widen_period(strip, &half);
    if (strip->period > LONGEST_PERIOD || strip->repeat > LONGEST_PERIOD ||
        strip->lead_out > LONGEST_MODEL || first > LONGEST_MODEL ||
        strip->zones.count > TC_MAX_ZONES / 2)
        return tc_fail(error, TC_UNSUPPORTED, "it repeats only after too many slices");
    strip->from = first;
    const tc_zone *end = &whole.zone[whole.count - 1];
    strip->stops_short = !may_fold && !sample->invariant && !sample->fault_free &&
                         !sample->tatami && !sample->maximal && !tc_task_counts_crossings(sample) &&
                         strip->tally != TC_TALLY_SPLIT && board->join[axis] == TC_JOIN_NONE &&
                         whole.count == 2 && end->from == end->to && !staggered;
    if (strip->stops_short)
        postpone(strip, whole.zone->to / 2 + (int64_t)strip->lead_in - strip->length,
                 strip->growth);
    else
        make_room(strip, &whole, board->join[axis] != TC_JOIN_NONE);
    if (may_fold)
        make_room(strip, &half, false);
    /* A board that is about as long as it is wide may have more symmetries. */
    if (sample->up_to_symmetry || sample->invariant)
        postpone(strip,
                 (int64_t)((staggered ? 4 * across + 4 : across + 1) + strip->crop) - strip->length,
                 strip->growth);
    if (strip->from + 2 * strip->period > LONGEST_MODEL / (uint64_t)strip->growth)
        return tc_fail(error, TC_UNSUPPORTED, "it repeats only after too many slices");
    return TC_OK;
}

/* On a staggered lattice a motion is judged by what it does to the cells. It must keep them all, or
 * it would not be the same at every length. */
static tc_status exchanges_ends(bool *exchanges, const tc_board *board, const tc_symmetry *motion,
                                unsigned axis, tc_error *error)
{
    *exchanges = motion->flip[axis];
    if (!tc_lattice_is_staggered(board->lattice))
        return TC_OK;
    const tc_mover mover = tc_board_mover(board, motion);
    *exchanges = false;
    for (size_t index = 0, volume = tc_board_volume(board); index < volume; index++) {
        const tc_point cell = tc_board_point(board, index);
        tc_point image = cell;
        if (!tc_board_cell(board, cell))
            continue;
        if (!tc_move_cell(&mover, &image) || !tc_board_cell(board, image))
            return tc_fail(error, TC_UNSUPPORTED, "its board does not have that symmetry");
        *exchanges |= image.at[axis] != cell.at[axis];
    }
    return TC_OK;
}

/* The order of a model's slices, as it is being listed. */
typedef struct slice_order {
    uint32_t *slices;
    bool *taken;
    int64_t length, count;
    bool folded;
} slice_order;

static void take(slice_order *order, int64_t slice)
{
    for (int side = 0; side <= order->folded; side++, slice = order->length - 1 - slice)
        if (slice >= 0 && slice < order->length && !order->taken[slice]) {
            order->taken[slice] = true;
            order->slices[order->count++] = (uint32_t)slice;
        }
}

/* Each stretch is entered from the zone before it. But the last of several is entered from the far
 * end, which leaves no seam open. Sets how many slices come before each of the two periods. */
static void list_slices(int64_t before[2], slice_order *order, const tc_strip *strip, uint64_t n)
{
    const tc_zones zones = zones_of(strip, order->folded);
    const size_t stretches = zones.count - 1;
    const int64_t last = (order->folded ? (order->length + 1) / 2 : order->length) - 1;
    int64_t next[TC_MAX_ZONES], direction[TC_MAX_ZONES];
    for (size_t j = 0; j < stretches; j++) {
        const bool backwards = j > 0 && j + 1 == stretches;
        const tc_zone *zone = &zones.zone[j + backwards];
        const int64_t from = (zone->from + zone->speed * (int64_t)n) / 2;
        const int64_t to = (zone->to + zone->speed * (int64_t)n) / 2;
        direction[j] = backwards ? -1 : 1;
        next[j] = backwards ? from - 1 - (int64_t)strip->lead_in : to + (int64_t)strip->lead_in;
        for (int64_t slice = backwards ? last
                             : j       ? from
                                       : 0;
             slice != next[j]; slice += direction[j])
            take(order, slice);
    }
    for (uint64_t round = 0; round < 2 + (stretches > 1 ? strip->lead_out : 0); round++) {
        if (round < 2)
            before[round] = order->count;
        for (size_t j = 0; j < stretches; j++)
            for (uint64_t i = gain(&zones, j, strip); i > 0; i--, next[j] += direction[j])
                take(order, next[j]);
    }
    for (int64_t slice = 0; slice <= last; slice++)
        take(order, slice);
}

void tc_split_strides(uint64_t strides[TC_MAX_STATISTICS], const tc_task *task)
{
    uint64_t stride = 1;
    for (size_t i = task->statistics; i-- > 0; stride *= tc_task_range(task, i).count)
        strides[i] = stride;
}

/* How many more periods a model has than the shortest board that it stands for. One that stops
 * short goes on until the sieve can see every placement near its periods. */
static uint64_t periods_of(const tc_strip *strip)
{
    const uint64_t slices = strip->period * (uint64_t)strip->growth;
    return 2 + (strip->stops_short ? (2 * strip->lead_out + slices) / slices : 0);
}

static tc_status lower(tc_model *model, const tc_task *task, const tc_strip *strip, uint64_t n,
                       tc_budget *budget)
{
    const size_t length = task->board.size[strip->axis];
    slice_order order = {.length = (int64_t)length, .folded = strip->is_twisted};
    TC_TRY_RESERVE(budget, order.slices, length);
    TC_TRY_RESERVE(budget, order.taken, length);
    for (size_t i = 0; i < task->invariant; i++) {
        bool exchanges;
        TC_TRY(exchanges_ends(&exchanges, &task->board, &task->symmetry[i], strip->axis,
                              budget->run->error));
        order.folded |= exchanges;
    }
    int64_t before[2] = {0, 0};
    list_slices(before, &order, strip, n);
    for (uint64_t i = 0; strip->stops_short && i < 2; i++)
        before[i] =
            strip->length + strip->growth * (int64_t)(n - (periods_of(strip) - i) * strip->period);
    /* The copies of a tile must be counted as on a board of any length. */
    const tc_lowering how = {.order = TC_SWEEP_ALONG,
                             .axis = strip->axis,
                             .area = (uint64_t)1 << 61,
                             .any_length = true,
                             .slices = order.slices};
    TC_TRY(tc_cover_lower(&model->cover, task, how, budget));
    model->start = model->cover.ends[before[0]];
    model->period = model->cover.ends[before[1]] - model->start;
    model->stops_short = strip->stops_short;
    model->strides = strip->strides;
    model->statistics = task->tally == TC_TALLY_SPLIT ? task->statistics : 0;
    if (model->statistics)
        tc_split_strides(model->own_strides, task);
    return TC_OK;
}

tc_status tc_strip_matrices(tc_matrix_sum *sum, const tc_strip *strip, uint64_t n, double steps,
                            double *seconds, const tc_run *run)
{
    TC_SCOPED(tc_task_clear) tc_task task = {0};
    n += periods_of(strip) * strip->period;
    TC_TRY(tc_strip_board(&task, strip, n, run));
    if ((int64_t)(task.board.size[strip->axis] + strip->crop) <
        strip->length + (int64_t)n * strip->growth)
        return tc_fail(run->error, TC_UNSUPPORTED, "its cells do not go on along the strip");
    tc_conjugacy_classes group;
    TC_TRY(tc_find_classes(&group, &task, run));
    *seconds -= (double)group.count * tc_guess_sweep(&task, strip->axis).lowering;
    if (*seconds < 0)
        return tc_fail(run->error, TC_LIMIT, "the strip's transfer matrix would take too long");
    tc_budget_clear(&sum->budget);
    *sum = (tc_matrix_sum){.budget.run = run};
    TC_TRY_RESERVE(&sum->budget, sum->summands, group.count);
    for (size_t c = 0; c < group.count; c++) {
        TC_SCOPED(tc_budget_clear) tc_budget scratch = {.run = run};
        tc_model model = {0};
        const tc_task fixed = tc_fixed_by(&task, &group, c);
        tc_summand *summand = &sum->summands[c];
        TC_TRY(lower(&model, &fixed, strip, n, &scratch));
        TC_TRY(tc_matrix_make(&summand->matrix, &model, steps, seconds, &sum->budget));
        summand->powers.matrix = &summand->matrix;
        summand->times = group.size[c];
        sum->order += summand->matrix.order;
    }
    sum->count = group.count;
    sum->divisor = (unsigned)group.order;
    return TC_OK;
}
