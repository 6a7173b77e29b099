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

static void clear_classes(tc_classes *classes)
{
    mpz_clears(classes->pieces[0], classes->pieces[1], classes->pieces[2], classes->last, NULL);
}

/* A rectangle's row, with the weights of its dominoes. Its shorter side is the fixed one. */
static tc_chebyshev_row row_of(const tc_classes *classes, tc_chebyshev_goal goal,
                               mpz_srcptr modulus)
{
    const unsigned axis = classes->size[TC_COL] < classes->size[TC_ROW] ? TC_COL : TC_ROW;
    return tc_chebyshev_pair(
        tc_chebyshev_of_side(classes->size[axis], tc_weight_or_one(classes->shapes[axis])),
        tc_chebyshev_of_side(classes->size[!axis], tc_weight_or_one(classes->shapes[!axis])), goal,
        modulus);
}

static tc_status accept(tc_classes *classes, const tc_query *query, tc_error *error)
{
    const tc_board *board = &query->task->board;
    *classes = (tc_classes){.size = board->size, .modulus = query->modulus};
    mpz_inits(classes->pieces[0], classes->pieces[1], classes->pieces[2], classes->last, NULL);
    if (tc_board_is_hexagon(classes->sides, board))
        classes->board = TC_WHOLE_HEXAGON;
    else if (board->outline == TC_OUTLINE_AZTEC && !board->hole_count)
        classes->board = TC_WHOLE_AZTEC;
    const bool is_whole = classes->board != TC_WHOLE_RECTANGLE ||
                          (query->task->tally != TC_TALLY_COUNT && tc_board_is_full(board));
    if (!is_whole || query->series || !tc_task_directions(classes->shapes, query->task))
        return tc_fail(error, TC_UNSUPPORTED,
                       "it counts only dominoes on a whole board, or lozenges on a whole hexagon");
    return TC_OK;
}

/* Sets the pieces, the last class and the bits. */
static void outline(tc_classes *classes)
{
    const uint64_t rows = classes->size[TC_ROW], cols = classes->size[TC_COL];
    mpz_ptr upright = classes->pieces[TC_ROW];
    if (classes->board == TC_WHOLE_HEXAGON) {
        const int64_t *sides = classes->sides;
        for (unsigned d = 0; d < TC_DIRECTIONS; d++)
            mpz_set_si(classes->pieces[d], sides[(d + 1) % 3] * sides[(d + 2) % 3]);
        classes->bits = tc_hexagon_bits(sides);
        return;
    }
    mpz_set_ui(upright, rows / 2);
    if (classes->board == TC_WHOLE_AZTEC) {
        mpz_mul_ui(upright, upright, rows / 2 + 1);
        mpz_tdiv_q_2exp(classes->last, upright, 1);
        classes->bits = mpz_get_d(classes->last) + 1;
        return;
    }
    mpz_mul_ui(classes->last, upright, cols / 2);
    mpz_mul_ui(upright, upright, cols);
    mpz_set_ui(classes->pieces[TC_COL], rows % 2 ? cols / 2 : 0);
    classes->bits = tc_chebyshev_bits(&(tc_chebyshev_row){
        tc_chebyshev_of_side(rows, NULL), {tc_chebyshev_of_side(cols, NULL)}, .terms = 1});
}

/* A statistic's value in class 0. */
static void find_start(mpz_t value, const tc_classes *classes, size_t statistic)
{
    TC_INTEGER(part);
    mpz_set_ui(value, 0);
    for (unsigned d = 0; d < TC_DIRECTIONS && classes->shapes[d]; d++) {
        mpz_mul_si(part, classes->pieces[d], classes->shapes[d]->score[statistic]);
        mpz_add(value, value, part);
    }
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

/* The sum of the weights in the first class or the last. That is one tiling, except on a hexagon,
 * and where the dominoes lie along an odd side: then each pair of lines has one domino across. */
static tc_status weigh_end(mpz_t value, const tc_classes *classes, bool last, const tc_run *run)
{
    const unsigned axis = last ? TC_COL : TC_ROW;
    TC_INTEGER(number);
    mpz_set_ui(value, 1);
    if (classes->board == TC_WHOLE_HEXAGON) {
        TC_TRY(tc_count_hexagon(value, classes->sides, classes->modulus, run));
    } else if (classes->size[axis] % 2) {
        mpz_set_ui(number, classes->size[axis] / 2 + 1);
        tc_times_power_ui(value, number, classes->size[!axis] / 2, classes->modulus);
    }
    for (unsigned d = 0; d < TC_DIRECTIONS && classes->shapes[d]; d++) {
        mpz_set(number, classes->pieces[d]);
        if (last)
            (d == TC_COL ? mpz_addmul_ui : mpz_submul_ui)(number, classes->last, 2);
        tc_times_power(value, classes->shapes[d]->weight, number, classes->modulus);
    }
    return TC_OK;
}

/* By Elkies, Kuperberg, Larsen and Propp, with weights x and y for flat and upright dominoes the
 * tilings sum to (x^2 + y^2)^last. The moment is y times the derivative. */
static void weigh_aztec(mpz_ptr sums, bool moment, const tc_classes *classes)
{
    mpz_srcptr x = tc_weight_or_one(classes->shapes[TC_COL]);
    mpz_srcptr y = tc_weight_or_one(classes->shapes[TC_ROW]);
    TC_INTEGER(base);
    TC_INTEGER(exponent);
    mpz_mul(base, x, x);
    mpz_addmul(base, y, y);
    mpz_sub_ui(exponent, classes->last, 1);
    mpz_set_ui(sums, 1);
    tc_times_power(sums, base, exponent, classes->modulus);
    if (moment) {
        mpz_mul(sums + 1, y, y);
        mpz_mul(sums + 1, sums + 1, classes->pieces[TC_ROW]);
        mpz_mul(sums + 1, sums + 1, sums);
    }
    mpz_mul(sums, sums, base);
}

/* Modulo M^2, a weight that grows by the factor 1 + M adds M times its moment to the count. */
static tc_status moment_under_modulus(mpz_ptr sums, const tc_classes *classes, const tc_run *run)
{
    TC_INTEGER(square);
    TC_INTEGER(grown);
    mpz_mul(square, classes->modulus, classes->modulus);
    tc_chebyshev_row row = row_of(classes, TC_GOAL_PRODUCT, square);
    TC_TRY(tc_chebyshev_values(sums, &row, run));
    mpz_add_ui(grown, classes->modulus, 1);
    mpz_mul(grown, grown, row.fixed.weight);
    row.fixed.weight = grown;
    TC_TRY(tc_chebyshev_values(sums + 1, &row, run));
    mpz_sub(sums + 1, sums + 1, sums);
    mpz_fdiv_q(sums + 1, sums + 1, classes->modulus);
    return TC_OK;
}

/* Sets the sum of the tilings' weights. With `moment`, which needs several classes, the next
 * integer becomes the same sum with each tiling taken once for every upright domino. */
static tc_status weigh_all(mpz_ptr sums, bool moment, const tc_classes *classes, const tc_run *run)
{
    if (mpz_sgn(classes->last) == 0)
        return weigh_end(sums, classes, false, run);
    if (classes->board == TC_WHOLE_AZTEC) {
        weigh_aztec(sums, moment, classes);
        return TC_OK;
    }
    const tc_chebyshev_row row =
        row_of(classes, moment ? TC_GOAL_MOMENT : TC_GOAL_PRODUCT, classes->modulus);
    TC_TRY(moment && classes->modulus ? moment_under_modulus(sums, classes, run)
                                      : tc_chebyshev_values(sums, &row, run));
    /* The row's moment counts the dominoes that lie along the shorter side. */
    if (moment && classes->size[TC_COL] < classes->size[TC_ROW]) {
        mpz_neg(sums + 1, sums + 1);
        mpz_addmul(sums + 1, sums, classes->pieces[TC_ROW]);
        mpz_addmul(sums + 1, sums, classes->pieces[TC_COL]);
    }
    return TC_OK;
}

/* The class of a tiling is half of the upright dominoes that it lacks, beside class 0. */
static tc_status find_total(mpz_t total, const tc_classes *classes, const tc_run *run)
{
    const int64_t slope = slope_of(classes, 0);
    TC_TRY_INTEGERS(sums, 2, run->error);
    mpz_ptr sum = sums.values, moment = sum + 1;
    TC_TRY(weigh_all(sum, slope != 0, classes, run));
    mpz_submul(moment, sum, classes->pieces[TC_ROW]);
    mpz_mul_si(moment, moment, slope / 2);
    find_start(total, classes, 0);
    mpz_mul(total, total, sum);
    mpz_sub(total, total, moment);
    return TC_OK;
}

static tc_status find_extreme(mpz_ptr values, const tc_classes *classes, tc_tally tally,
                              const tc_run *run)
{
    const int64_t slope = slope_of(classes, 0);
    const bool last = slope && (slope > 0) == tc_tally_seeks_most(tally);
    TC_INTEGER(gain);
    mpz_mul_si(gain, classes->last, last ? slope : 0);
    find_start(values + TC_EXTREME_BEST, classes, 0);
    mpz_add(values + TC_EXTREME_BEST, values + TC_EXTREME_BEST, gain);
    mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    if (tc_tally_is_value(tally))
        return TC_OK;
    return slope ? weigh_end(values, classes, last, run) : weigh_all(values, false, classes, run);
}

/* Gives each class the weights of its dominoes of one direction, from the end that has fewest. */
static tc_status weigh_sizes(mpz_ptr sizes, const tc_classes *classes, unsigned d,
                             const tc_run *run)
{
    mpz_srcptr weight = classes->shapes[d]->weight;
    const size_t last = mpz_get_ui(classes->last);
    tc_meter meter = {0};
    TC_INTEGER(power);
    mpz_set_ui(power, 1);
    tc_times_power_ui(power, weight, mpz_get_ui(classes->pieces[d]) - (d == TC_ROW ? 2 * last : 0),
                      classes->modulus);
    for (size_t i = 0; weight && i <= last; i++) {
        mpz_ptr size = sizes + (d == TC_ROW ? last - i : i);
        mpz_mul(size, size, power);
        tc_times_power_ui(power, weight, 2, classes->modulus);
        TC_TRY(tc_meter_add(&meter, run, 64 * mpz_size(size), 1));
    }
    return TC_OK;
}

static tc_status find_split(mpz_ptr values, const tc_classes *classes, const tc_task *task,
                            const tc_run *run)
{
    int64_t place = 0, stride = 0;
    TC_INTEGER(start);
    for (size_t i = 0; i < task->statistics; i++) {
        const tc_statistic_range range = tc_task_range(task, i);
        find_start(start, classes, i);
        place = place * (int64_t)range.count + mpz_get_si(start) - range.least;
        stride = stride * (int64_t)range.count + slope_of(classes, i);
    }
    if (!stride)
        return weigh_all(values + place, false, classes, run);
    TC_TRY_INTEGERS(sizes, mpz_get_ui(classes->last) + 1, run->error);
    TC_TRY(tc_class_sizes(sizes.values, classes, run));
    TC_TRY(weigh_sizes(sizes.values, classes, TC_ROW, run));
    TC_TRY(weigh_sizes(sizes.values, classes, TC_COL, run));
    for (size_t i = 0; i < sizes.length; i++, place += stride)
        mpz_swap(values + place, sizes.values + i);
    return TC_OK;
}

/* What weigh_all() costs beyond a few products of the result's length. */
static tc_cost weighing_cost(const tc_classes *classes, bool moment, const tc_machine *machine)
{
    const int64_t *sides = classes->sides;
    if (classes->board == TC_WHOLE_HEXAGON)
        return (tc_cost){.seconds = 3e-6 + 5e-8 * (double)(sides[0] + sides[1] + sides[2])};
    if (classes->board == TC_WHOLE_AZTEC)
        return (tc_cost){0};
    TC_INTEGER(square);
    tc_chebyshev_row row =
        row_of(classes, moment ? TC_GOAL_MOMENT : TC_GOAL_PRODUCT, classes->modulus);
    if (moment && row.modulus) {
        mpz_mul(square, row.modulus, row.modulus);
        row.modulus = square;
    }
    const tc_cost cost = tc_chebyshev_cost(&row, TC_ROUTE_ANY, machine);
    return (tc_cost){.seconds = (moment && row.modulus ? 2 : 1) * cost.seconds,
                     .bytes = cost.bytes,
                     .vectorised = cost.vectorised};
}

static double end_bits(uint64_t side, uint64_t other)
{
    return side % 2 ? log2((double)side) * (double)other / 2 : 1;
}

static tc_cost cost_of(const tc_classes *classes, const tc_task *task, const tc_machine *machine)
{
    const bool apart = tells_classes_apart(classes, task), split = task->tally == TC_TALLY_SPLIT;
    const uint64_t rows = classes->size[TC_ROW], cols = classes->size[TC_COL];
    if (tc_tally_is_value(task->tally))
        return (tc_cost){.seconds = 1e-6, .bits = 1};
    tc_cost cost = {0};
    double bits = classes->bits, pieces = 0, heaviest = 0;
    if (apart && tc_tally_is_extreme(task->tally))
        bits = fmin(bits, end_bits(rows, cols) + end_bits(cols, rows));
    else if (apart && split)
        cost = tc_class_sizes_cost(classes, machine);
    else
        cost = weighing_cost(classes, apart, machine);
    for (unsigned d = 0; d < TC_DIRECTIONS && classes->shapes[d]; d++) {
        pieces += mpz_get_d(classes->pieces[d]);
        heaviest = fmax(heaviest, tc_weight_bits(classes->shapes[d]->weight));
    }
    cost.bits = bits + pieces * heaviest;
    const double each = classes->modulus ? (double)mpz_sizeinbase(classes->modulus, 2) : cost.bits;
    const double values = apart && split ? mpz_get_d(classes->last) + 1 : 1;
    const double product = tc_multiply_seconds(each, TC_SIMD_NONE);
    const bool multiplies = heaviest > 0 || classes->board != TC_WHOLE_AZTEC;
    cost.seconds += 1e-6 + (classes->modulus ? 4 * log2(cost.bits + 1) * product : 0) +
                    values * (1e-7 + each * 2e-11 + (multiplies ? product : 0));
    cost.bytes += each / 2 + values * (64 + each / 8);
    if (each > 0x1p36) /* GMP holds no integer of 2^37 bits */
        cost.seconds = INFINITY;
    return cost;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    TC_SCOPED(clear_classes) tc_classes classes = {0};
    TC_TRY(accept(&classes, query, error));
    outline(&classes);
    if (query->modulus && query->task->tally == TC_TALLY_SPLIT &&
        tells_classes_apart(&classes, query->task) && !tc_class_sizes_suit_modulus(&classes))
        return tc_fail(error, TC_UNSUPPORTED, "for --by it needs a smaller modulus");
    *cost = cost_of(&classes, query->task, machine);
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const tc_task *task = query->task;
    TC_SCOPED(clear_classes) tc_classes classes = {0};
    TC_TRY(accept(&classes, query, run->error));
    outline(&classes);
    if (classes.board == TC_WHOLE_RECTANGLE && classes.size[TC_ROW] & classes.size[TC_COL] & 1)
        return TC_OK;
    if (task->tally == TC_TALLY_SPLIT)
        TC_TRY(find_split(values, &classes, task, run));
    else if (tc_tally_is_extreme(task->tally))
        TC_TRY(find_extreme(values, &classes, task->tally, run));
    else if (task->tally == TC_TALLY_TOTAL)
        TC_TRY(find_total(values, &classes, run));
    else
        TC_TRY(weigh_all(values, false, &classes, run));
    const size_t counts = tc_tally_is_extreme(task->tally) ? 1 : tc_task_width(task);
    for (size_t k = 0; query->modulus && k < counts; k++)
        mpz_mod(values + k, values + k, query->modulus);
    return TC_OK;
}

const tc_engine tc_formula_directions_engine = {.method = "formula",
                                                .name = "formula-directions",
                                                .kin = "formula",
                                                .supports = TC_HOLES | TC_DIAMOND | TC_STAGGERED |
                                                            TC_OTHER_TILES | TC_NAMES | TC_WEIGHTS |
                                                            TC_TALLIES,
                                                .estimate = estimate,
                                                .count = count};
