/* Finds how a family, or one long task, repeats along a strip; and makes its boards. */
#include "problem/problem.h"
#include "reduce/strip/strip.h"

/* No model is made of a strip whose sizes, speeds or holes at n = 0 are past this. */
enum { LARGEST_PLACE = 1 << 24 };

static tc_status refuse(tc_error *error, const char *reason)
{
    return tc_fail(error, TC_UNSUPPORTED, "%s", reason);
}

static void add_ends(tc_strip *strip, int64_t head, int64_t tail)
{
    const int64_t end = 2 * strip->length;
    tc_zones_add(&strip->zones, (tc_zone){0, 2 * head, 0});
    tc_zones_add(&strip->zones, (tc_zone){end - 2 * tail, end, 2 * strip->growth});
}

static void add_hole(tc_strip *strip, int64_t slice, int64_t speed)
{
    tc_zones_add(&strip->zones, (tc_zone){2 * slice, 2 * slice + 2, 2 * speed});
}

/* A parallelogram's picture gains two columns for each of its own, and its ends slant across as
 * many columns as it has rows. A row more adds a row and a column, and leaves the rows alike. In
 * either direction the kinds of spot repeat after two. */
static void slant(tc_strip *strip, int64_t rows, tc_lattice lattice)
{
    strip->repeat = 2;
    if (strip->axis == TC_COL) {
        strip->length = rows + 2 * strip->length - 1 - (lattice == TC_LATTICE_HEXAGONAL);
        strip->growth *= 2;
    }
    add_ends(strip, strip->axis == TC_COL ? rows : 0, strip->axis == TC_COL ? rows : 0);
}

static bool is_linear(tc_linear *linear, const tc_quantity *quantity, const tc_strip *strip)
{
    return tc_quantity_is_linear(linear, quantity, strip->choice.m) && linear->slope >= 0 &&
           linear->slope <= LARGEST_PLACE && linear->constant >= -LARGEST_PLACE &&
           linear->constant <= LARGEST_PLACE;
}

static bool is_long_and_fixed(const tc_problem *problem, unsigned axis)
{
    const tc_quantity *side = &problem->size[axis];
    return !side->expression && side->constant >= tc_threshold(TC_LONGEST_DRAWN) &&
           !mpz_sgn(problem->length) && !tc_problem_is_family(problem);
}

bool tc_is_too_long_to_draw(uint64_t *n, const tc_problem *problem, uint64_t index)
{
    *n = tc_problem_is_family(problem) && index >= tc_threshold(TC_LONGEST_DRAWN) ? index : 0;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        *n = is_long_and_fixed(problem, axis) ? (uint64_t)problem->size[axis].constant : *n;
    return problem->condition_count && *n && !(problem->entry && problem->entry->is_root);
}

static tc_status take_sizes(tc_strip *strip, uint64_t *across, tc_error *error)
{
    const tc_problem *family = strip->family;
    const bool staggered = tc_lattice_is_staggered(family->board.lattice);
    bool fits =
        (family->board.outline == TC_OUTLINE_BOX || family->board.outline == TC_OUTLINE_FIGURE) &&
        family->board.figure == TC_FIGURE_BOX && !(family->given >> TC_VAR_N & 1) &&
        !(family->entry && family->entry->order != TC_ORDER_SEQUENCE);
    unsigned growing = 0;
    *across = 1;
    for (unsigned axis = 0; fits && axis < TC_AXES; axis++) {
        tc_linear side = {.slope = 1};
        strip->is_fixed |= is_long_and_fixed(family, axis);
        fits = is_long_and_fixed(family, axis) ||
               (is_linear(&side, &family->size[axis], strip) && (side.slope || side.constant >= 0));
        if (fits && side.slope) {
            growing++;
            strip->axis = axis;
            strip->length = (int64_t)side.constant;
            strip->growth = side.slope;
        } else if (fits && (uint64_t)side.constant > *across) {
            *across = (uint64_t)side.constant;
        }
    }
    if (!fits || growing != 1)
        return refuse(error, "it needs a rectangle, box or parallelogram in which exactly one side "
                             "grows evenly with n, as in 4xn");
    if (staggered && tc_straightened_side(family) == TC_AXES)
        slant(strip, (int64_t)*across, family->board.lattice);
    else if (staggered)
        strip->axis = TC_COL;
    add_ends(strip, 0, 0);
    return TC_OK;
}

/* Where rows are added to a parallelogram, the column of a cell depends on its row and on n. */
static bool rows_slide(const tc_strip *strip)
{
    return tc_lattice_is_staggered(strip->family->board.lattice) && strip->axis == TC_ROW;
}

static tc_status take_holes(tc_strip *strip, tc_error *error)
{
    for (size_t i = 0; i < strip->family->hole_count; i++) {
        tc_linear at[TC_AXES];
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            if (!is_linear(&at[axis], &strip->family->holes[i].at[axis], strip))
                return refuse(error, "a hole does not move evenly with n");
        const int64_t speed = at[strip->axis].slope;
        bool stays = speed <= strip->growth;
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            if (axis != strip->axis)
                stays &= at[axis].slope ==
                         (rows_slide(strip) && axis == TC_COL ? strip->growth - speed : 0);
        if (!stays)
            return refuse(error, "a hole leaves the board as n grows");
        add_hole(strip, (int64_t)at[strip->axis].constant - 1, speed);
    }
    return TC_OK;
}

/* A bound on the size of a sum of products, where the place along the strip is 0 and the other
 * places are at most `across`. It is infinite for a term of any other form. */
static double size_at_start(const tc_operation *terms, uint32_t index, unsigned along,
                            double across)
{
    const tc_operation *term = &terms[index];
    if (term->op == TC_OP_NUMBER)
        return mpz_sizeinbase(term->number, 2) < 32 ? fabs(mpz_get_d(term->number)) : HUGE_VAL;
    if (term->op == TC_OP_VARIABLE)
        return term->uses == along ? 0 : term->uses & TC_OF_PLACE ? across : HUGE_VAL;
    const double a = size_at_start(terms, term->operands[0], along, across);
    if (term->op == TC_OP_NEGATE)
        return a;
    if (term->op < TC_OP_ADD || term->op > TC_OP_MULTIPLY)
        return HUGE_VAL;
    const double b = size_at_start(terms, term->operands[1], along, across);
    const bool is_square = terms[term->operands[0]].uses & terms[term->operands[1]].uses & along;
    return term->op != TC_OP_MULTIPLY ? a + b : is_square || isinf(a + b) ? HUGE_VAL : a * b;
}

/* Whether a term has only sums and products of places and of numbers that are not negative. */
static bool never_falls(const tc_operation *terms, uint32_t index)
{
    const tc_operation *term = &terms[index];
    if (term->op == TC_OP_ADD || term->op == TC_OP_MULTIPLY)
        return never_falls(terms, term->operands[0]) && never_falls(terms, term->operands[1]);
    return term->op == TC_OP_VARIABLE || (term->op == TC_OP_NUMBER && mpz_sgn(term->number) >= 0);
}

/* The place along the strip past which a comparison stays as it is. It compares u c + v with 0, for
 * integers u and v, so |v| will do. But in r + c > 2, the r only hastens the change. */
static double settles_at(const tc_operation *terms, const tc_operation *test, unsigned along,
                         double across)
{
    double head = 0;
    for (unsigned side = 0; side < 2; side++) {
        const double size = size_at_start(terms, test->operands[side], along, across);
        const bool hastens = isfinite(size) && never_falls(terms, test->operands[side]) &&
                             !(terms[test->operands[!side]].uses & along);
        head += hastens ? 0 : size;
    }
    return head;
}

/* False unless the expression is proved to repeat  past some first slices. */
static bool take_expression(tc_strip *strip, const tc_expression *expression, uint64_t across,
                            bool rows_slide)
{
    const unsigned along = 1U << (TC_VAR_R + strip->axis);
    if (!(tc_expression_uses(expression) & TC_OF_PLACE))
        return true;
    tc_expression settled = *expression;
    settled.terms = tc_duplicate(expression->terms, expression->count, sizeof *settled.terms);
    if (!settled.terms)
        return false;
    for (tc_operation *test = settled.terms; !rows_slide && test < settled.terms + settled.count;
         test++) {
        if (test->op < TC_OP_EQUAL || test->op > TC_OP_AT_LEAST || !(test->uses & along))
            continue;
        const double head = settles_at(expression->terms, test, along, (double)across);
        if (head < LARGEST_PLACE) {
            tc_zones_add(&strip->zones, (tc_zone){0, 2 * (int64_t)head, 0});
            test->uses = TC_OF_SIZE;
        }
    }
    strip->repeat =
        tc_joint_period(strip->repeat, tc_expression_period(&settled, TC_VAR_R + strip->axis));
    if (rows_slide)
        strip->repeat = tc_joint_period(strip->repeat, tc_expression_period(&settled, TC_VAR_C));
    tc_free(settled.terms);
    return strip->repeat != 0;
}

static tc_status take_expressions(tc_strip *strip, uint64_t across, tc_error *error)
{
    const tc_problem *family = strip->family;
    unsigned uses = tc_tile_list_uses(&family->tiles);
    for (size_t i = 0; i < family->condition_count; i++) {
        uses |= tc_expression_uses(family->conditions[i]);
        if (!take_expression(strip, family->conditions[i], across, rows_slide(strip)))
            return refuse(error, "--where is not proved to repeat along the strip");
    }
    for (size_t i = 0; i < family->weight_count + family->rules.statistics; i++) {
        const tc_measure *measure = i < family->weight_count
                                        ? &family->weights[i]
                                        : &family->statistics[i - family->weight_count];
        uses |= tc_tile_list_uses(&measure->tiles) | tc_expression_uses(measure->value);
        if (!take_expression(strip, measure->value, across, rows_slide(strip)))
            return refuse(error, "a weight or statistic is not proved to repeat along the strip");
    }
    return uses >> TC_VAR_N & 1
               ? refuse(error, "a tile, a number of copies or an expression depends on n")
               : TC_OK;
}

/* A length at which every tile has room. Squares and cubes are no longer than the strip is wide, or
 * than twice that round a twist; bars and rectangles have no such length. */
static uint64_t roomy_length(bool *is_endless, const tc_tile_list *tiles, uint64_t across)
{
    uint64_t length = 2 * across + 2;
    *is_endless = false;
    for (size_t i = 0; i < tiles->count; i++) {
        const tc_tile_item *item = &tiles->items[i];
        *is_endless |= item->kind >= TC_TILES_BARS;
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            const tc_signed_wide side = 2 * item->size[axis].constant + item->shape.extent[axis];
            *is_endless |= side > LARGEST_PLACE;
            length = side > length && side <= LARGEST_PLACE ? (uint64_t)side : length;
        }
    }
    return length;
}

tc_status tc_strip_of_family(tc_strip *strip, const tc_problem *family, tc_task_choice choice,
                             const tc_run *run)
{
    *strip = (tc_strip){.family = family, .choice = choice, .repeat = 1};
    strip->choice.form = TC_AS_STRIP;
    strip->choice.m = choice.in_table ? choice.m : family->at.value[TC_VAR_M];
    strip->has_gaps = family->condition_count > 0;
    uint64_t across;
    TC_TRY(take_sizes(strip, &across, run->error));
    TC_TRY(take_holes(strip, run->error));
    TC_TRY(take_expressions(strip, across, run->error));
    if (family->rules.up_to_symmetry || family->rules.invariant)
        strip->crop = strip->has_gaps ? (family->hole_count + 2) * strip->repeat +
                                            (uint64_t)strip->zones.zone->to
                                      : family->hole_count;
    bool is_endless;
    const int64_t lacking = (int64_t)roomy_length(&is_endless, &family->tiles, across) -
                            strip->length + (int64_t)strip->crop;
    const uint64_t first = choice.in_table ? choice.n : family->first_board;
    uint64_t n = lacking > 0 ? (uint64_t)(lacking / strip->growth) + 1 : 0;
    n = n > first ? n : first;
    if (strip->is_fixed)
        n += (uint64_t)strip->zones.zone->to / 2;
    if (family->entry && n < family->entry->offset)
        n = family->entry->offset;
    TC_SCOPED(tc_task_clear) tc_task sample = {0};
    TC_TRY(tc_strip_board(&sample, strip, n, run));
    if (is_endless && !tc_model_has_edges(&sample))
        return refuse(run->error,
                      "its pieces may be of any length, and a rule or weight needs them listed");
    return tc_strip_settle(strip, &sample, choice.in_table ? 0 : first, across, run->error);
}

/* Moves a task's far end and its holes on by n, which may have wrapped round below 0. */
static void lengthen(tc_task *task, const tc_strip *strip, uint64_t n)
{
    tc_board *board = &task->board;
    const uint64_t slices = n * (uint64_t)strip->growth;
    board->size[strip->axis] += slices;
    for (size_t i = 0; i < board->hole_count; i++)
        board->holes[i].at[strip->axis] += n * strip->speeds[i];
    if (board->outline != TC_OUTLINE_FIGURE)
        return;
    board->sides[strip->axis] += strip->axis == TC_COL ? (int64_t)slices / 2 : (int64_t)slices;
    board->size[TC_COL] += strip->axis == TC_ROW ? slices : 0;
}

/* Each hole moves with the end that is nearer, or with the middle if that is nearer still. */
static tc_status take_speeds(tc_strip *strip, tc_error *error)
{
    const tc_board *board = &strip->task.board;
    const uint64_t quarter = board->size[strip->axis] / 4;
    strip->speeds = tc_alloc(board->hole_count, 1);
    if (!strip->speeds)
        return tc_out_of_memory(error);
    strip->growth = board->outline == TC_OUTLINE_FIGURE ? 2 : 1;
    for (size_t i = 0; i < board->hole_count; i++) {
        const uint64_t at = board->holes[i].at[strip->axis];
        strip->speeds[i] = (uint8_t)((at > quarter) + (at > 3 * quarter));
        strip->growth = strip->speeds[i] == 1 ? 2 : strip->growth;
    }
    for (size_t i = 0; i < board->hole_count; i++)
        strip->speeds[i] = (uint8_t)(strip->speeds[i] * strip->growth / 2);
    return TC_OK;
}

/* Cropping leaves a board's first cell at a later place. */
static uint64_t last_origin(const tc_by_place *place)
{
    const uint64_t *at = place->at.value;
    return at[TC_VAR_R] + at[TC_VAR_C] + at[TC_VAR_L];
}

/* False unless all that depends on a piece's place is proved to repeat. */
static bool take_places(tc_strip *strip, uint64_t across)
{
    const tc_tiles *tiles = &strip->task.tiles;
    const bool slides = strip->task.board.outline == TC_OUTLINE_FIGURE && strip->axis == TC_ROW;
    bool repeats = true;
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count; s++) {
            const tc_by_place *own = tile->shapes[s].by_place;
            for (size_t i = 0; own && i < own->factor_count + TC_MAX_STATISTICS; i++)
                repeats = repeats && take_expression(strip,
                                                     i < TC_MAX_STATISTICS
                                                         ? own->scores[i]
                                                         : own->factors[i - TC_MAX_STATISTICS],
                                                     across + last_origin(own), slides);
        }
    return repeats;
}

/* A copy that has its own board, and borrows the tiles. It needs clearing even on failure. */
static tc_status borrow(tc_task *copy, const tc_task *task, tc_error *error)
{
    *copy = *task;
    copy->tiles.arena = (tc_arena){0};
    copy->tiles.source = (tc_tile_source){0};
    return tc_board_copy(&copy->board, &task->board, error);
}

tc_status tc_strip_of_task(tc_strip *strip, mpz_t n, const tc_task *task, tc_error *error)
{
    *strip = (tc_strip){.repeat = 1};
    TC_TRY(borrow(&strip->task, task, error));
    tc_board *board = &strip->task.board;
    const bool is_figure = board->outline == TC_OUTLINE_FIGURE;
    const unsigned axis = strip->axis =
        is_figure ? board->sides[TC_COL] >= board->sides[TC_ROW] : tc_board_longest_axis(board);
    if (is_figure ? board->figure != TC_FIGURE_BOX || (axis == TC_ROW && board->hole_count)
                  : board->outline != TC_OUTLINE_BOX ||
                        (board->lattice == TC_LATTICE_NONE && axis != TC_COL))
        return refuse(error, "it is not a rectangle, box or parallelogram");
    uint64_t across = is_figure ? (uint64_t)board->sides[1 - axis] : 1;
    for (unsigned other = 0; other < TC_AXES && !is_figure; other++)
        across = other != axis && board->size[other] > across ? board->size[other] : across;
    TC_TRY(take_speeds(strip, error));
    mpz_set_ui(n, board->size[axis]);
    if (task->length) /* less any slices that a symmetry has cropped */
        mpz_sub_ui(n, task->length, UINT64_MAX - board->size[axis]);
    strip->length = (int64_t)mpz_fdiv_q_ui(n, n, (unsigned long)strip->growth);
    lengthen(&strip->task, strip, 0 - mpz_get_ui(n));
    board->size[axis] = (uint64_t)strip->length;
    strip->task.length = NULL;
    add_ends(strip, is_figure && axis == TC_COL ? (int64_t)across : 0,
             is_figure && axis == TC_COL ? (int64_t)across : 0);
    for (size_t i = 0; i < board->hole_count; i++) {
        const int64_t slice = (int64_t)board->holes[i].at[axis];
        if (slice < -LARGEST_PLACE || slice > LARGEST_PLACE || (task->length && strip->speeds[i]))
            return refuse(error, "a hole is far from its ends and from its middle");
        add_hole(strip, slice, strip->speeds[i]);
    }
    strip->repeat = is_figure ? 2 : 1;
    if (across > LARGEST_PLACE || !take_places(strip, across))
        return refuse(error, "it is not proved to repeat");
    return tc_strip_settle(strip, task, 0, across, error);
}

tc_status tc_strip_board(tc_task *task, const tc_strip *strip, uint64_t n, const tc_run *run)
{
    tc_task_choice choice = strip->choice;
    choice.n = n;
    if (strip->is_fixed) {
        tc_problem shorter = *strip->family;
        shorter.size[strip->axis].constant = n;
        TC_TRY(tc_make_task(task, &shorter, choice, run));
        task->tiles.source = (tc_tile_source){0};
        return TC_OK;
    }
    if (strip->family)
        return tc_make_task(task, strip->family, choice, run);
    TC_TRY(borrow(task, &strip->task, run->error));
    lengthen(task, strip, n);
    return TC_OK;
}

void tc_strip_clear(tc_strip *strip)
{
    tc_task_clear(&strip->task);
    tc_free(strip->speeds);
    *strip = (tc_strip){0};
}
