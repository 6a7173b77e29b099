/* The motions that leave a task as it is. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "problem/orient.h"

static tc_spot moved_spot(const tc_board *board, const tc_symmetry *motion, tc_point cell)
{
    const tc_spot spot = {{(int64_t)cell.at[TC_ROW], (int64_t)cell.at[TC_COL] + board->odd, 0}};
    return tc_lattice_move(board->lattice, motion, spot);
}

tc_mover tc_board_mover(const tc_board *board, const tc_symmetry *motion)
{
    tc_mover mover = {board, *motion, {0, 0}};
    if (!tc_lattice_is_staggered(board->lattice))
        return mover;
    /* The image is slid until its topmost and leftmost cells are where the board's are. */
    int64_t own[2] = {INT64_MAX, INT64_MAX}, image[2] = {INT64_MAX, INT64_MAX};
    for (size_t i = 0, volume = tc_board_volume(board); i < volume; i++) {
        const tc_point cell = tc_board_point(board, i);
        const tc_spot spot = moved_spot(board, motion, cell);
        for (unsigned axis = 0; axis < 2 && tc_board_cell(board, cell); axis++) {
            own[axis] = (int64_t)cell.at[axis] < own[axis] ? (int64_t)cell.at[axis] : own[axis];
            image[axis] = spot.at[axis] < image[axis] ? spot.at[axis] : image[axis];
        }
    }
    mover.slide[TC_ROW] = own[TC_ROW] - image[TC_ROW];
    mover.slide[TC_COL] = own[TC_COL] - image[TC_COL];
    return mover;
}

bool tc_move_cell(const tc_mover *mover, tc_point *cell)
{
    const tc_board *board = mover->board;
    if (tc_lattice_is_staggered(board->lattice)) {
        const tc_spot spot = moved_spot(board, &mover->motion, *cell);
        for (unsigned axis = 0; axis < 2; axis++)
            cell->at[axis] = (uint64_t)(spot.at[axis] + mover->slide[axis]);
        /* A slide must take each kind of spot to its own kind. */
        return ((mover->slide[TC_ROW] + mover->slide[TC_COL] + board->odd) & 1) == 0 &&
               cell->at[TC_ROW] < board->size[TC_ROW] && cell->at[TC_COL] < board->size[TC_COL];
    }
    const tc_point old = *cell;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const unsigned from = mover->motion.from[axis];
        if (board->size[axis] != board->size[from])
            return false;
        cell->at[axis] =
            mover->motion.flip[axis] ? board->size[from] - 1 - old.at[from] : old.at[from];
    }
    return true;
}

/* A cell's flags once its walls have turned with it. */
static uint8_t moved_flags(uint8_t flags, const tc_symmetry *motion)
{
    uint8_t image = flags & TC_CELL_PRESENT;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        for (unsigned forward = 0; forward < 2; forward++)
            if (flags & tc_side(motion->from[axis], forward))
                image |= tc_side(axis, forward != motion->flip[axis]);
    return image;
}

static bool preserves_board(const tc_mover *mover)
{
    const tc_board *board = mover->board;
    for (unsigned axis = 0; axis < TC_AXES && board->lattice == TC_LATTICE_SQUARE; axis++)
        if (board->size[axis] != board->size[mover->motion.from[axis]])
            return false;
    for (size_t i = 0; i < board->hole_count; i++) {
        tc_point hole = board->holes[i];
        if (!tc_move_cell(mover, &hole) || tc_board_cell(board, hole))
            return false;
    }
    const uint64_t drawn = board->outline == TC_OUTLINE_PICTURE ? tc_board_volume(board) : 0;
    for (size_t i = 0; i < drawn; i++) {
        tc_point cell = tc_board_point(board, i);
        if (board->picture[i] &&
            (!tc_move_cell(mover, &cell) ||
             tc_board_cell(board, cell) != moved_flags(board->picture[i], &mover->motion)))
            return false;
    }
    return true;
}

/* A motion, and room to move one shape. */
typedef struct trial {
    const tc_task *task;
    tc_mover mover;
    bool by_place; /* weights or scores vary from place to place */
    tc_point *cells;
} trial;

static bool have_equal_worth(const tc_task *task, const tc_shape *a, tc_point at_a,
                             const tc_shape *b, tc_point at_b)
{
    for (size_t i = 0; i < task->statistics; i++)
        if (tc_shape_score(a, i, at_a) != tc_shape_score(b, i, at_b))
            return false;
    if (a->weight && b->weight)
        return mpz_cmp(tc_pattern_at(a->weight, at_a), tc_pattern_at(b->weight, at_b)) == 0;
    return (!a->weight || mpz_cmp_ui(tc_pattern_at(a->weight, at_a), 1) == 0) &&
           (!b->weight || mpz_cmp_ui(tc_pattern_at(b->weight, at_b), 1) == 0);
}

/* Where a piece's box goes. False if the shape does not lie on cells at that offset. */
static bool move_offset(const trial *test, const tc_shape *shape, size_t area, tc_point *offset)
{
    const tc_board *board = &test->task->board;
    tc_point corner = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    if (!tc_shape_may_stand(shape, board, *offset))
        return false;
    for (size_t i = 0; i < area; i++) {
        tc_point cell = shape->cells[i];
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            cell.at[axis] += offset->at[axis];
        if (!tc_board_locate(board, &cell) || !tc_board_cell(board, cell) ||
            !tc_move_cell(&test->mover, &cell))
            return false;
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            corner.at[axis] = cell.at[axis] < corner.at[axis] ? cell.at[axis] : corner.at[axis];
    }
    *offset = corner;
    return true;
}

static bool keeps_worth(const trial *test, const tc_shape *shape, const tc_shape *image,
                        size_t area)
{
    const tc_board *board = &test->task->board;
    if (!test->by_place)
        return have_equal_worth(test->task, shape, (tc_point){{0}}, image, (tc_point){{0}});
    for (size_t i = 0, volume = tc_board_volume(board); i < volume; i++) {
        tc_point there = tc_board_point(board, i);
        if (move_offset(test, shape, area, &there) &&
            !have_equal_worth(test->task, shape, tc_board_point(board, i), image, there))
            return false;
    }
    return true;
}

static bool moves_tile_to(const trial *test, const tc_tile *tile, const tc_tile *image)
{
    if (tile->area != image->area || tile->shape_count != image->shape_count ||
        tile->min_copies != image->min_copies || tile->max_copies != image->max_copies ||
        (tile != image && (tile->named || image->named)))
        return false;
    for (const tc_shape *shape = tile->shapes; shape != TC_END(tile->shapes, tile->shape_count);
         shape++) {
        tc_shape moved = *shape;
        moved.cells = memcpy(test->cells, shape->cells, tile->area * sizeof(tc_point));
        tc_shape_move(&moved, tile->area, test->task->board.lattice, &test->mover.motion);
        size_t i = 0;
        while (i < image->shape_count && tc_shape_compare(&moved, &image->shapes[i], tile->area))
            i++;
        if (i == image->shape_count || !keeps_worth(test, shape, &image->shapes[i], tile->area))
            return false;
    }
    return true;
}

static bool preserves_tiles(const trial *test)
{
    const tc_tiles *tiles = &test->task->tiles;
    for (size_t t = 0; t < tiles->count; t++) {
        bool found = false;
        for (size_t i = 0; i < tiles->count && !found; i++)
            found = moves_tile_to(test, &tiles->tiles[t], &tiles->tiles[(t + i) % tiles->count]);
        if (!found)
            return false;
    }
    return true;
}

/* The tilings that a symmetry fixes must go to tilings that it fixes: the motion must commute with
 * it, or turn it into its inverse. */
static bool preserves_rules(const tc_symmetry *motion, const tc_task *task)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if ((task->fault_free >> axis ^ task->fault_free >> motion->from[axis]) & 1)
            return false;
    for (const tc_symmetry *fixed = task->symmetry; fixed < task->symmetry + task->invariant;
         fixed++) {
        const tc_symmetry before = tc_symmetry_compose(motion, fixed);
        const tc_symmetry after = tc_symmetry_compose(fixed, motion);
        const tc_symmetry around = tc_symmetry_compose(fixed, &before);
        if (memcmp(&before, &after, sizeof after) != 0 &&
            memcmp(&around, motion, sizeof around) != 0)
            return false;
    }
    return true;
}

tc_status tc_task_symmetries(tc_symmetry group[TC_MAX_SYMMETRIES], size_t *order,
                             const tc_task *task, tc_error *error)
{
    const tc_board *board = &task->board;
    *order = 0;
    if (tc_board_is_wrapped(board))
        return tc_fail(error, TC_UNSUPPORTED, "the symmetries of a wrapped board are not known");
    trial test = {.task = task,
                  .by_place = tc_tiles_vary_by_place(&task->tiles),
                  .cells = tc_alloc(tc_tiles_largest_area(&task->tiles), sizeof(tc_point))};
    if (!test.cells)
        return tc_out_of_memory(error);
    const size_t count =
        tc_motions(group, board->lattice, task->rotations_only ? TC_ORIENT_ROTATE : TC_ORIENT_ALL,
                   board->solid);
    *order = 1;
    for (size_t i = 1; i < count; i++) {
        test.mover = tc_board_mover(board, &group[i]);
        if (preserves_rules(&group[i], task) && preserves_board(&test.mover) &&
            preserves_tiles(&test))
            group[(*order)++] = group[i];
    }
    tc_free(test.cells);
    return TC_OK;
}

bool tc_task_allows_transposing(const tc_task *task)
{
    const trial test = {.task = task,
                        .mover.motion.from = {TC_COL, TC_ROW, TC_LAYER},
                        .cells = tc_alloc(tc_tiles_largest_area(&task->tiles), sizeof(tc_point))};
    const bool allowed = test.cells && !tc_tiles_vary_by_place(&task->tiles) &&
                         preserves_rules(&test.mover.motion, task) && preserves_tiles(&test);
    tc_free(test.cells);
    return allowed;
}
