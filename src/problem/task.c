/* One board with its tiles and restrictions: what kind it is, and what it is called. */
#include "problem/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "arith/modular.h"
#include "base/error.h"
#include "base/memory.h"
#include "problem/features.h"

tc_status tc_task_copy(tc_task *copy, const tc_task *task, tc_error *error)
{
    *copy = *task;
    copy->tiles = (tc_tiles){0};
    tc_status status = tc_board_copy(&copy->board, &task->board, error);
    if (status == TC_OK)
        status = tc_tiles_copy(&copy->tiles, &task->tiles, error);
    if (status != TC_OK)
        tc_task_clear(copy);
    return status;
}

void tc_task_clear(tc_task *task)
{
    tc_board_clear(&task->board);
    tc_tiles_clear(&task->tiles);
    *task = (tc_task){0};
}

bool tc_task_is_unrestricted(const tc_task *task)
{
    return tc_task_is_within(task, TC_GRID_TILINGS);
}

static uint64_t joint_period(uint64_t period, const tc_pattern *pattern, unsigned axis)
{
    if (!pattern || !period)
        return period;
    const uint64_t factor = pattern->size[axis] / tc_gcd(period, pattern->size[axis]);
    return pattern->repeats[axis] && factor <= UINT32_MAX / period ? period * factor : 0;
}

uint64_t tc_task_period(const tc_task *task, unsigned axis)
{
    const tc_tiles *tiles = &task->tiles;
    uint64_t period = tc_board_is_full(&task->board) ? 1 : task->board.period;
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count; s++) {
            period = joint_period(period, tile->shapes[s].weight, axis);
            for (size_t i = 0; i < task->statistics; i++)
                period = joint_period(period, tile->shapes[s].scores[i], axis);
        }
    return period;
}

tc_status tc_task_stretch(tc_task *stretched, const tc_task *task, unsigned axis, uint64_t length,
                          tc_error *error)
{
    const tc_board *old = &task->board;
    tc_board *board = &stretched->board;
    *stretched = *task;
    board->size[axis] = length;
    board->picture = NULL;
    board->holes =
        old->hole_count ? tc_duplicate(old->holes, old->hole_count, sizeof(tc_point)) : NULL;
    if (old->outline != TC_OUTLINE_PICTURE)
        return old->hole_count && !board->holes ? tc_out_of_memory(error) : TC_OK;
    TC_TRY(tc_board_check_drawable(board, error));
    board->picture = tc_alloc(tc_board_volume(board), 1);
    if (!board->picture)
        return tc_out_of_memory(error);
    for (size_t i = 0, volume = tc_board_volume(board); i < volume; i++) {
        tc_point cell = tc_board_point(board, i);
        cell.at[axis] %= old->period ? old->period : length;
        board->picture[i] = tc_board_cell(old, cell);
    }
    board->period = length < old->period ? 0 : old->period;
    return TC_OK;
}

bool tc_task_counts_crossings(const tc_task *task)
{
    return memchr(task->crossings, true, task->statistics) != NULL;
}

bool tc_task_is_local(const tc_task *task)
{
    const tc_tiles *tiles = &task->tiles;
    const tc_features of_bars = tiles->every == TC_EVERY_BAR ? TC_HOLES | TC_DIAMOND | TC_SOLID : 0;
    if (!tiles->every || !tiles->count ||
        !tc_task_is_within(task, of_bars | TC_OTHER_TILES | TC_UNLISTED | TC_TALLIES))
        return false;
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
        for (size_t s = 0; s < tile->shape_count; s++)
            if (memcmp(tile->shapes[s].score, tiles->tiles->shapes->score,
                       sizeof tile->shapes->score) != 0)
                return false;
    return true;
}

bool tc_task_has_plain_dominoes(const tc_task *task)
{
    return !(tc_task_features(task) &
             (TC_SOLID | TC_OTHER_TILES | TC_COPIES | TC_STAGGERED | TC_GRAPH));
}

bool tc_task_is_domino_rectangle(const tc_task *task)
{
    return tc_task_features(task) == 0;
}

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
        const uint8_t flags = board->picture[start];
        while (end < volume && board->picture[end] == flags)
            end++;
        tc_buffer_format(text, "%zu%c", end - start,
                         flags ? 'a' + (flags & ~TC_CELL_PRESENT) : '.');
    }
}

static void describe_board(tc_buffer *text, const tc_board *board)
{
    static const char *const outlines[] = {"box", "aztec", "picture"};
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
    if (board->outline == TC_OUTLINE_PICTURE)
        describe_picture(text, board);
    for (size_t i = 0; i < board->hole_count; i++)
        describe_point(text, " hole=", board->holes[i], board->solid);
}

static void describe_pattern(tc_buffer *text, char mark, const tc_pattern *pattern)
{
    if (!pattern)
        return;
    describe_point(text, (char[]){mark, '\0'},
                   (tc_point){{pattern->size[0], pattern->size[1], pattern->size[2]}}, true);
    for (size_t i = 0; i < pattern->values.length; i++) {
        mpz_srcptr value = pattern->values.values + i;
        tc_buffer_add_text(text, mpz_sgn(value) < 0 ? ";-" : ";");
        for (size_t limb = 0; limb < mpz_size(value); limb++)
            tc_buffer_format(text, "%lx.", mpz_getlimbn(value, (mp_size_t)limb));
    }
}

static void describe_shape(tc_buffer *text, const tc_shape *shape, size_t area, bool solid)
{
    for (size_t i = 0; i < area; i++)
        describe_point(text, i ? ";" : "(", shape->cells[i], solid);
    tc_buffer_add_text(text, shape->score[0] == 1 ? ")*" : ")");
    if (shape->footing != TC_FOOTING_ANY)
        tc_buffer_format(text, "@%d,%" PRIu32, (int)shape->footing, shape->row);
    describe_pattern(text, 'w', shape->weight);
    for (unsigned i = 0; i < TC_MAX_STATISTICS; i++) {
        if (shape->score[i] && (i > 0 || shape->score[i] != 1))
            tc_buffer_format(text, "s%u=%" PRId32, i, shape->score[i]);
        describe_pattern(text, (char)('A' + i), shape->scores[i]);
    }
}

static void describe_tile(tc_buffer *text, const tc_tile *tile, bool solid)
{
    tc_buffer_add_text(text, tile->named ? " named=" : " tile=");
    for (size_t s = 0; s < tile->shape_count; s++)
        describe_shape(text, &tile->shapes[s], tile->area, solid);
    if (tile->min_copies || tile->max_copies != TC_UNLIMITED)
        tc_buffer_format(text, ":%" PRIu64 "..%" PRIu64, tile->min_copies, tile->max_copies);
}

void tc_task_describe(tc_buffer *text, const tc_task *task)
{
    static const char *const tallies[] = {"",     " split",  " total", " min",
                                          " max", " at-min", " at-max"};
    describe_board(text, &task->board);
    for (size_t i = 0; i < task->tiles.count; i++)
        describe_tile(text, &task->tiles.tiles[i], task->board.solid);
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
    tc_buffer_format(text, "%s%s%s%s", task->up_to_symmetry ? " up-to-symmetry" : "",
                     task->rotations_only ? "=rotations" : "", task->tatami ? " tatami" : "",
                     task->maximal ? " maximal" : "");
    for (const tc_symmetry *fixed = task->symmetry; fixed < task->symmetry + task->invariant;
         fixed++)
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            tc_buffer_format(text, "%s%c%u",
                             axis ? "" : " invariant=", fixed->flip[axis] ? '-' : '+',
                             (unsigned)fixed->from[axis]);
}

tc_name tc_task_name(const tc_task *task)
{
    const uint64_t *size = task->board.size;
    const bool drawn = task->board.outline == TC_OUTLINE_PICTURE;
    char layers[24] = "";
    tc_name name;
    if (task->board.solid)
        snprintf(layers, sizeof layers, "x%" PRIu64, size[TC_LAYER]);
    if (task->board.lattice == TC_LATTICE_NONE)
        snprintf(name.text, sizeof name.text, "the problem of %" PRIu64 " cells",
                 tc_board_volume(&task->board));
    else if (task->board.outline == TC_OUTLINE_AZTEC)
        snprintf(name.text, sizeof name.text, "aztec:%" PRIu64, size[TC_ROW] / 2);
    else
        snprintf(name.text, sizeof name.text, "%s%" PRIu64 "x%" PRIu64 "%s%s", drawn ? "the " : "",
                 size[TC_ROW], size[TC_COL], layers, drawn ? " region" : "");
    return name;
}
