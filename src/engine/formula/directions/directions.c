/* Whole rectangles, Aztec diamonds and hexagons, where weights and statistics go by direction
 * alone.
 *
 * Turning two dominoes trades two upright ones for two flat ones, so the tilings fall into a row of
 * classes. The 36 tilings of 4x4 have 0, 2, 4, 6 or 8 flat dominoes, in classes of 1, 9, 16, 9
 * and 1. Within a class every tiling has one weight and one value of each statistic, which grows
 * evenly along the row. So --by lists the classes, an extreme is the first or the last, and a total
 * comes from a derivative. Each board has a closed form for those. See
 * doc/algorithms/directions.md. */
#include "engine/formula/directions/directions.h"

#include <math.h>

#include "arith/multiply.h"
#include "base/memory.h"

/* Needs clear() unless it fails. `bits` becomes the likely size of the count without weights. */
static tc_status open_classes(tc_classes *classes, double *bits, const tc_query *query,
                              tc_error *error)
{
    const tc_board *board = &query->task->board;
    *classes = (tc_classes){.board = board, .modulus = query->modulus};
    if (tc_board_is_hexagon(classes->sides, board))
        classes->form = &tc_hexagon_form;
    else if (board->outline == TC_OUTLINE_AZTEC && !board->hole_count)
        classes->form = &tc_aztec_form;
    else if (tc_board_is_full(board) && query->task->tally != TC_TALLY_COUNT)
        classes->form = &tc_rectangle_form;
    if (!classes->form || query->series || !tc_task_directions(classes->shapes, query->task))
        return tc_fail(error, TC_UNSUPPORTED,
                       "it counts only dominoes on a whole board, or lozenges on a whole hexagon");
    mpz_inits(classes->pieces[0], classes->pieces[1], classes->pieces[2], classes->last, NULL);
    *bits = classes->form->outline(classes);
    return TC_OK;
}

static void clear(tc_classes *classes)
{
    mpz_clears(classes->pieces[0], classes->pieces[1], classes->pieces[2], classes->last, NULL);
}

/* A statistic's value in class 0. */
static void find_start(mpz_t value, const tc_classes *classes, size_t statistic)
{
    mpz_t score;
    mpz_init(score);
    mpz_set_ui(value, 0);
    for (unsigned d = 0; d < TC_DIRECTIONS && classes->shapes[d]; d++) {
        mpz_set_si(score, classes->shapes[d]->score[statistic]);
        mpz_addmul(value, classes->pieces[d], score);
    }
    mpz_clear(score);
}

/* What it gains from one class to the next; 0 if there is only one. */
static int64_t slope_of(const tc_classes *classes, size_t statistic)
{
    const int64_t flat = classes->shapes[TC_COL]->score[statistic];
    return mpz_sgn(classes->last) ? 2 * (flat - classes->shapes[TC_ROW]->score[statistic]) : 0;
}

static bool tells_classes_apart(const tc_classes *classes, const tc_task *task)
{
    for (size_t i = 0; i < task->statistics; i++)
        if (slope_of(classes, i))
            return true;
    return false;
}

/* The sum of the weights in the first class or the last. */
static tc_status weigh_end(mpz_t value, const tc_classes *classes, bool last, const tc_run *run)
{
    TC_TRY(classes->form->end(value, classes, last, run));
    mpz_t pieces;
    mpz_init(pieces);
    for (unsigned d = 0; d < TC_DIRECTIONS && classes->shapes[d]; d++) {
        mpz_set(pieces, classes->pieces[d]);
        if (last)
            (d == TC_COL ? mpz_addmul_ui : mpz_submul_ui)(pieces, classes->last, 2);
        tc_times_power(value, classes->shapes[d]->weight, pieces, classes->modulus);
    }
    mpz_clear(pieces);
    return TC_OK;
}

static tc_status weigh_all(mpz_t value, const tc_classes *classes, const tc_run *run)
{
    return mpz_sgn(classes->last) ? classes->form->sum(value, NULL, classes, run)
                                  : weigh_end(value, classes, false, run);
}

/* The class of a tiling is half of the upright dominoes that it lacks, beside class 0. */
static tc_status find_total(mpz_t total, const tc_classes *classes, const tc_run *run)
{
    const int64_t slope = slope_of(classes, 0);
    mpz_t sum, moment;
    mpz_inits(sum, moment, NULL);
    const tc_status status =
        slope ? classes->form->sum(sum, moment, classes, run) : weigh_all(sum, classes, run);
    mpz_submul(moment, sum, classes->pieces[TC_ROW]);
    mpz_mul_si(moment, moment, slope / 2);
    find_start(total, classes, 0);
    mpz_mul(total, total, sum);
    mpz_sub(total, total, moment);
    mpz_clears(sum, moment, NULL);
    return status;
}

static tc_status find_extreme(mpz_ptr values, const tc_classes *classes, tc_tally tally,
                              const tc_run *run)
{
    const int64_t slope = slope_of(classes, 0);
    const bool last = slope && (slope > 0) == tc_tally_seeks_most(tally);
    find_start(values + TC_EXTREME_EXISTS, classes, 0);
    mpz_mul_si(values + TC_EXTREME_BEST, classes->last, last ? slope : 0);
    mpz_add(values + TC_EXTREME_BEST, values + TC_EXTREME_BEST, values + TC_EXTREME_EXISTS);
    mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    if (tally == TC_TALLY_MIN || tally == TC_TALLY_MAX)
        return TC_OK;
    return slope ? weigh_end(values, classes, last, run) : weigh_all(values, classes, run);
}

/* Gives each class the weights of its dominoes of one direction, from the end that has fewest. */
static tc_status weigh_sizes(mpz_ptr sizes, const tc_classes *classes, unsigned d,
                             const tc_run *run)
{
    mpz_srcptr weight = classes->shapes[d]->weight;
    const size_t last = mpz_get_ui(classes->last);
    tc_status status = TC_OK;
    tc_meter meter = {0};
    mpz_t power, pieces;
    mpz_init_set_ui(power, 1);
    mpz_init_set(pieces, classes->pieces[d]);
    mpz_sub_ui(pieces, pieces, d == TC_ROW ? 2 * last : 0);
    tc_times_power(power, weight, pieces, classes->modulus);
    mpz_set_ui(pieces, 2);
    for (size_t i = 0; weight && i <= last && status == TC_OK; i++) {
        mpz_ptr size = sizes + (d == TC_ROW ? last - i : i);
        mpz_mul(size, size, power);
        tc_times_power(power, weight, pieces, classes->modulus);
        status = tc_meter_add(&meter, run, 64 * mpz_size(size), 1);
    }
    mpz_clears(power, pieces, NULL);
    return status;
}

static tc_status find_split(mpz_ptr values, const tc_classes *classes, const tc_task *task,
                            const tc_run *run)
{
    int64_t place = 0, stride = 0;
    mpz_t start;
    mpz_init(start);
    for (size_t i = 0; i < task->statistics; i++) {
        const tc_statistic_range range = tc_task_range(task, i);
        find_start(start, classes, i);
        place = place * (int64_t)range.count + mpz_get_si(start) - range.least;
        stride = stride * (int64_t)range.count + slope_of(classes, i);
    }
    mpz_clear(start);
    if (!stride)
        return weigh_all(values + place, classes, run);
    tc_integers sizes;
    TC_TRY(tc_integers_init(&sizes, mpz_get_ui(classes->last) + 1, run->error));
    tc_status status = classes->form->sizes(sizes.values, classes, run);
    for (unsigned d = TC_ROW; d <= TC_COL && status == TC_OK; d++)
        status = weigh_sizes(sizes.values, classes, d, run);
    for (size_t i = 0; i < sizes.length; i++, place += stride)
        mpz_swap(values + place, sizes.values + i);
    tc_integers_clear(&sizes);
    return status;
}

/* The first class or the last has one tiling, unless a side is odd. */
static double end_bits(uint64_t side, uint64_t other)
{
    return side % 2 ? log2((double)side) * (double)other / 2 : 1;
}

static tc_cost cost_of(const tc_classes *classes, double bits, const tc_task *task,
                       const tc_machine *machine)
{
    const tc_closed_form *form = classes->form;
    const bool apart = tells_classes_apart(classes, task), split = task->tally == TC_TALLY_SPLIT;
    const uint64_t *size = classes->board->size;
    if (task->tally == TC_TALLY_MIN || task->tally == TC_TALLY_MAX)
        return (tc_cost){.seconds = 1e-6, .bits = 1};
    tc_cost cost = {0};
    if (apart && tc_tally_is_extreme(task->tally))
        bits =
            fmin(bits, end_bits(size[TC_ROW], size[TC_COL]) + end_bits(size[TC_COL], size[TC_ROW]));
    else if (apart && split)
        cost = form->sizes_cost ? form->sizes_cost(classes, machine) : cost;
    else if (form->sum_cost)
        cost = form->sum_cost(classes, apart, machine);
    double pieces = 0, heaviest = 0;
    for (unsigned d = 0; d < TC_DIRECTIONS && classes->shapes[d]; d++) {
        pieces += mpz_get_d(classes->pieces[d]);
        heaviest = fmax(heaviest, tc_weight_bits(classes->shapes[d]->weight));
    }
    cost.bits = bits + pieces * heaviest;
    const double each = classes->modulus ? (double)mpz_sizeinbase(classes->modulus, 2) : cost.bits;
    const double values = apart && split ? mpz_get_d(classes->last) + 1 : 1;
    const double product = tc_multiply_seconds(each, TC_SIMD_NONE);
    cost.seconds += 1e-6 + (classes->modulus ? 4 * log2(cost.bits + 1) * product : 0) +
                    values * (1e-7 + each * 2e-11 + (heaviest > 0 || form->sum_cost ? product : 0));
    cost.bytes += each / 2 + values * (64 + each / 8);
    if (each > 0x1p36) /* GMP holds no integer of 2^37 bits */
        cost.seconds = INFINITY;
    return cost;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    tc_classes classes;
    double bits;
    TC_TRY(open_classes(&classes, &bits, query, error));
    *cost = cost_of(&classes, bits, query->task, machine);
    const bool suits = !query->modulus || query->task->tally != TC_TALLY_SPLIT ||
                       !tells_classes_apart(&classes, query->task) || tc_factorials_exist(&classes);
    clear(&classes);
    return suits ? TC_OK
                 : tc_fail(error, TC_UNSUPPORTED, "for --by it needs a large prime as the modulus");
}

static tc_status find_values(mpz_ptr values, const tc_classes *classes, const tc_task *task,
                             const tc_run *run)
{
    if (classes->form == &tc_rectangle_form &&
        task->board.size[TC_ROW] & task->board.size[TC_COL] & 1)
        return TC_OK;
    if (task->tally == TC_TALLY_SPLIT)
        return find_split(values, classes, task, run);
    if (tc_tally_is_extreme(task->tally))
        return find_extreme(values, classes, task->tally, run);
    return task->tally == TC_TALLY_TOTAL ? find_total(values, classes, run)
                                         : weigh_all(values, classes, run);
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const tc_task *task = query->task;
    tc_classes classes;
    double bits;
    TC_TRY(open_classes(&classes, &bits, query, run->error));
    const tc_status status = find_values(values, &classes, task, run);
    clear(&classes);
    for (size_t k = tc_tally_is_extreme(task->tally) ? 1 : tc_task_width(task);
         query->modulus && k-- > 0;)
        mpz_mod(values + k, values + k, query->modulus);
    return status;
}

const tc_engine tc_formula_directions_engine = {.method = "formula",
                                                .name = "formula-directions",
                                                .kin = "formula",
                                                .supports = TC_HOLES | TC_DIAMOND | TC_STAGGERED |
                                                            TC_OTHER_TILES | TC_NAMES | TC_WEIGHTS |
                                                            TC_TALLIES,
                                                .estimate = estimate,
                                                .count = count};
