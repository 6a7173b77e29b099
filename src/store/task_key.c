/* The key of a task in stored files. Every release must give the same key to the same task.
 *
 * A weight or statistic that goes by place is known by its values, however it was spelled. */
#include "store/store.h"

static void describe_point(tc_buffer *text, const char *before, tc_point point, bool solid)
{
    tc_buffer_format(text, "%s%" PRIu64 ",%" PRIu64, before, point.at[TC_ROW], point.at[TC_COL]);
    if (solid)
        tc_buffer_format(text, ",%" PRIu64, point.at[TC_LAYER]);
}

/* Runs of equal cells in index order: a length, then '.' for no cell, or 'a' plus the walls. */
static void describe_picture(tc_buffer *text, const tc_board *board)
{
    const uint64_t volume = tc_board_volume(board);
    tc_buffer_add_text(text, " cells=");
    for (size_t start = 0, end = 0; start < volume; start = end) {
        const uint8_t flags = tc_board_cell(board, tc_board_point(board, start));
        while (end < volume && tc_board_cell(board, tc_board_point(board, end)) == flags)
            end++;
        tc_buffer_format(text, "%zu%c", end - start,
                         flags ? 'a' + (flags & ~TC_CELL_PRESENT) : '.');
    }
}

static void describe_board(tc_buffer *text, const tc_board *board)
{
    static const char *const outlines[] = {"box", "aztec", "picture", "picture"};
    const bool is_figure = board->outline == TC_OUTLINE_FIGURE;
    const bool drawn = board->outline == TC_OUTLINE_PICTURE ||
                       (is_figure && tc_board_volume(board) <= TC_MAX_DRAWN_CELLS);
    static const char *const joins[] = {"open", "plain", "twisted"};
    tc_buffer_format(text, "%s=%" PRIu64 "x%" PRIu64, outlines[board->outline], board->size[TC_ROW],
                     board->size[TC_COL]);
    if (board->solid)
        tc_buffer_format(text, "x%" PRIu64, board->size[TC_LAYER]);
    if (tc_board_is_wrapped(board))
        tc_buffer_format(text, " joins=%s,%s", joins[board->join[TC_ROW]],
                         joins[board->join[TC_COL]]);
    if (board->lattice != TC_LATTICE_SQUARE)
        tc_buffer_format(text, " lattice=%d,%d,%" PRIu64, (int)board->lattice, board->odd,
                         board->secondary);
    if (drawn)
        describe_picture(text, board);
    else if (is_figure)
        tc_buffer_format(text, " figure=%d,%" PRId64 ",%" PRId64 ",%" PRId64, (int)board->figure,
                         board->sides[0], board->sides[1], board->sides[2]);
    for (size_t i = 0; !drawn && i < board->hole_count; i++)
        describe_point(text, " hole=", board->holes[i], board->solid);
}

static void describe_value(tc_buffer *text, mpz_srcptr value)
{
    tc_buffer_add_text(text, mpz_sgn(value) < 0 ? ";-" : ";");
    for (size_t limb = 0; limb < mpz_size(value); limb++)
        tc_buffer_format(text, "%lx.", mpz_getlimbn(value, (mp_size_t)limb));
}

static void describe_expression(tc_buffer *text, const tc_expression *expression)
{
    for (const tc_operation *term = expression->terms; term < expression->terms + expression->count;
         term++) {
        tc_buffer_format(text, "[%d,%u]", (int)term->op, term->uses);
        describe_value(text, term->number);
    }
}

/* The work that the tables of one key may take. Each tick is some milliseconds of it. */
enum { MOST_TICKS = 1 << 8 };

static bool count_tick(void *context, double fraction)
{
    unsigned *ticks = context;
    (void)fraction;
    return ++*ticks <= MOST_TICKS;
}

/* A statistic, or with TC_MAX_STATISTICS the weight; 0 at a place where no piece can lie. */
static tc_status value_at(mpz_t value, const tc_shape *shape, size_t statistic, tc_point offset,
                          tc_budget *budget)
{
    int32_t score = 0;
    const tc_status status = statistic == TC_MAX_STATISTICS
                                 ? tc_shape_weight(value, shape, offset, budget)
                                 : tc_shape_score(&score, shape, statistic, offset, budget);
    if (status != TC_OK || statistic < TC_MAX_STATISTICS)
        mpz_set_si(value, score);
    return status == TC_INVALID ? TC_OK : status;
}

/* Its table, or if that would take too long, its expressions. */
static void describe_by_place(tc_buffer *text, const tc_shape *shape, size_t statistic,
                              const tc_board *board, tc_budget *budget)
{
    const tc_by_place *varying = shape->by_place;
    const bool is_weight = statistic == TC_MAX_STATISTICS;
    const tc_expression *const *factors =
        is_weight ? varying->factors : &varying->scores[statistic];
    const size_t count = is_weight ? varying->factor_count : 1;
    const tc_domain domain = tc_domain_of(factors, count, board);
    const uint64_t *size = domain.box.size, places = tc_box_volume(size);
    describe_point(text, (char[]){"ABCDw"[statistic], '\0'},
                   (tc_point){{size[0], size[1], size[2]}}, true);
    const size_t start = text->length;
    bool complete = places <= TC_MAX_DRAWN_CELLS;
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < places && complete; i++) {
        const tc_point offset = tc_board_point(&domain.box, i);
        mpz_set_ui(value, 0);
        complete = (!tc_domain_has(&domain, board, shape, offset) ||
                    value_at(value, shape, statistic, offset, budget) == TC_OK) &&
                   tc_budget_tick(budget, 64 * (1 + mpz_size(value)), 0) == TC_OK;
        describe_value(text, value);
    }
    mpz_clear(value);
    if (complete)
        return;
    tc_buffer_truncate(text, start);
    for (unsigned i = 0; i < TC_VARIABLES; i++)
        tc_buffer_format(text, "=%" PRIu64, varying->at.value[i]);
    for (size_t i = 0; i < count; i++)
        describe_expression(text, factors[i]);
    if (is_weight && shape->weight)
        describe_value(text, shape->weight);
}

static void describe_shape(tc_buffer *text, const tc_shape *shape, size_t area,
                           const tc_board *board, tc_budget *budget)
{
    for (size_t i = 0; i < area; i++)
        describe_point(text, i ? ";" : "(", shape->cells[i], board->solid);
    tc_buffer_add_text(text, shape->score[0] == 1 ? ")*" : ")");
    if (shape->footing != TC_FOOTING_ANY)
        tc_buffer_format(text, "@%d,%" PRIu32, (int)shape->footing, shape->row);
    if (shape->by_place && shape->by_place->factor_count) {
        describe_by_place(text, shape, TC_MAX_STATISTICS, board, budget);
    } else if (shape->weight) {
        tc_buffer_add_text(text, "w1,1,1");
        describe_value(text, shape->weight);
    }
    for (unsigned i = 0; i < TC_MAX_STATISTICS; i++) {
        if (shape->score[i] && (i > 0 || shape->score[i] != 1))
            tc_buffer_format(text, "s%u=%" PRId32, i, shape->score[i]);
        if (shape->by_place && shape->by_place->scores[i])
            describe_by_place(text, shape, i, board, budget);
    }
}

/* A forbidden shape is left out, and so is a tile that has no other and is not required. */
static void describe_tile(tc_buffer *text, const tc_tile *tile, const tc_board *board,
                          tc_budget *budget)
{
    size_t allowed = 0;
    for (size_t s = 0; s < tile->shape_count; s++)
        allowed += !tc_shape_is_forbidden(&tile->shapes[s]);
    if (tile->shape_count && !allowed && !tile->min_copies)
        return;
    tc_buffer_add_text(text, tile->named ? " named=" : " tile=");
    for (size_t s = 0; s < tile->shape_count; s++)
        if (!tc_shape_is_forbidden(&tile->shapes[s]))
            describe_shape(text, &tile->shapes[s], tile->area, board, budget);
    if (tc_tile_is_limited(tile))
        tc_buffer_format(text, ":%" PRIu64 "..%" PRIu64, tile->min_copies, tile->max_copies);
}

void tc_task_describe(tc_buffer *text, const tc_task *task)
{
    static const char *const tallies[] = {"",     " split",  " total", " min",
                                          " max", " at-min", " at-max"};
    unsigned ticks = 0;
    tc_run run = tc_run_without_limits(NULL);
    run.tick = count_tick;
    run.context = &ticks;
    tc_budget budget = {.run = &run};
    describe_board(text, &task->board);
    for (size_t i = 0; i < task->tiles.count; i++)
        describe_tile(text, &task->tiles.tiles[i], &task->board, &budget);
    for (size_t i = 0; task->length && i < mpz_size(task->length); i++)
        tc_buffer_format(text, " length=%lx", mpz_getlimbn(task->length, (mp_size_t)i));
    if (task->tiles.unlisted)
        tc_buffer_format(text, " every=%d", (int)task->tiles.every);
    tc_buffer_add_text(text, tallies[task->tally]);
    for (size_t i = 0; i < task->statistics; i++)
        if (i > 0 || task->crossings[i])
            tc_buffer_format(text, " %s=%zu", task->crossings[i] ? "crossings" : "statistic", i);
    tc_buffer_add_text(text, task->fault_free ? " fault-free" : "");
    if (task->fault_free && task->fault_free != TC_ALL_AXES)
        tc_buffer_format(text, "=%d", task->fault_free);
    const char *motions = !task->up_to_symmetry  ? ""
                          : task->rotations_only ? "=rotations"
                          : task->keeps_axes     ? "=rectangle"
                                                 : "";
    tc_buffer_format(text, "%s%s%s%s", task->up_to_symmetry ? " up-to-symmetry" : "", motions,
                     task->tatami ? " tatami" : "", task->maximal ? " maximal" : "");
    for (const tc_symmetry *fixed = task->symmetry; fixed < task->symmetry + task->invariant;
         fixed++)
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            tc_buffer_format(text, "%s%c%u",
                             axis ? "" : " invariant=", fixed->flip[axis] ? '-' : '+',
                             (unsigned)fixed->from[axis]);
}
