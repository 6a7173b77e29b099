/* The motions that leave a task as it is. */
#include "problem/private.h"

static tc_spot moved_spot(const tc_board *board, const tc_symmetry *motion, tc_point cell)
{
    const tc_spot spot = {{(int64_t)cell.at[TC_ROW], (int64_t)cell.at[TC_COL] + board->odd, 0}};
    return tc_lattice_move(board->lattice, motion, spot);
}

/* Cells that show where a motion takes the whole outline: all of a picture's, and since a figure is
 * convex, the ends of its rows. */
static uint64_t landmark_count(const tc_board *board)
{
    if (board->outline == TC_OUTLINE_FIGURE)
        return 2 * board->size[TC_ROW];
    return board->outline == TC_OUTLINE_PICTURE ? tc_board_volume(board) : 0;
}

/* Gives the flags that the outline has there. */
static uint8_t landmark(tc_point *cell, const tc_board *board, size_t number)
{
    if (board->outline == TC_OUTLINE_PICTURE) {
        *cell = tc_board_point(board, number);
        return board->picture[number];
    }
    const tc_row_span row = tc_figure_row(board, number / 2);
    *cell = (tc_point){{number / 2, number % 2 ? row.last : row.first, 0}};
    return TC_CELL_PRESENT;
}

tc_mover tc_board_mover(const tc_board *board, const tc_symmetry *motion)
{
    tc_mover mover = {board, *motion, {0, 0}};
    if (!tc_lattice_is_staggered(board->lattice))
        return mover;
    /* The image is slid until its topmost and leftmost cells are where the board's are. */
    int64_t own[2] = {INT64_MAX, INT64_MAX}, image[2] = {INT64_MAX, INT64_MAX};
    for (size_t i = 0, count = landmark_count(board); i < count; i++) {
        tc_point cell;
        if (!landmark(&cell, board, i))
            continue;
        const tc_spot spot = moved_spot(board, motion, cell);
        for (unsigned axis = 0; axis < 2; axis++) {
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
    tc_board outline = *board;
    outline.hole_count = 0;
    for (size_t i = 0, count = landmark_count(board); i < count; i++) {
        tc_point cell;
        const uint8_t flags = landmark(&cell, board, i);
        if (flags && (!tc_move_cell(mover, &cell) ||
                      tc_board_cell(&outline, cell) != moved_flags(flags, &mover->motion)))
            return false;
    }
    return true;
}

/* One motion on trial. Each test of it is TC_MISMATCH if the motion fails. */
typedef struct motion_trial {
    const tc_task *task;
    tc_mover mover; /* without a board, the worths must be alike on every board */
    tc_budget budget;
    tc_point *cells; /* room to move one shape */

    /* The shape in hand, as it was and as it has moved, and the task's own shape that is that. */
    const tc_shape *shape, *image;
    tc_shape moved;
    size_t area;
    tc_worth here, there;
} motion_trial;

static void end_trial(motion_trial *test)
{
    tc_worth_clear(&test->here);
    tc_worth_clear(&test->there);
    tc_free(test->cells);
}

/* Compares the shape at one offset with its image at another. */
static tc_status compare_worths(motion_trial *test, tc_point from, tc_point to)
{
    const size_t statistics = test->task->statistics;
    TC_TRY(tc_shape_worth(&test->here, test->shape, statistics, from, &test->budget));
    TC_TRY(tc_shape_worth(&test->there, test->image, statistics, to, &test->budget));
    const bool alike = mpz_cmp(test->here.weight, test->there.weight) == 0 &&
                       memcmp(test->here.score, test->there.score, sizeof test->here.score) == 0;
    return alike ? TC_OK : TC_MISMATCH;
}

static tc_status compare_with_image(void *context, tc_point offset)
{
    motion_trial *test = context;
    tc_point corner = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    for (size_t i = 0; i < test->area; i++) {
        tc_point cell = tc_point_add(test->shape->cells[i], offset);
        tc_move_cell(&test->mover, &cell);
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            corner.at[axis] = tc_least(corner.at[axis], cell.at[axis]);
    }
    return compare_worths(test, offset, corner);
}

/* Worths that differ matter only if the shape has a placement. */
static tc_status keeps_worth(motion_trial *test)
{
    const tc_by_place *own = test->shape->by_place, *other = test->image->by_place;
    if (!own && !other && compare_worths(test, (tc_point){{0}}, (tc_point){{0}}) == TC_OK)
        return TC_OK;
    if (!test->mover.board)
        return TC_MISMATCH;
    uint64_t period[TC_AXES];
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const unsigned from = test->mover.motion.from[axis];
        period[from] =
            tc_joint_period(own ? own->period[from] : 1, other ? other->period[axis] : 1);
    }
    return tc_each_offset(test->mover.board, test->shape, test->area, period, &test->budget,
                          compare_with_image, test);
}

/* A tile may be tried against thousands of others, so its first shape is not moved for each. */
static void take_shape(motion_trial *test, const tc_shape *shape, size_t area)
{
    if (shape == test->shape)
        return;
    test->shape = shape;
    test->area = area;
    test->moved = *shape;
    test->moved.cells = memcpy(test->cells, shape->cells, area * sizeof(tc_point));
    tc_shape_move(&test->moved, area, test->task->board.lattice, &test->mover.motion);
}

static tc_status moves_tile_to(motion_trial *test, const tc_tile *tile, const tc_tile *image)
{
    TC_TRY(tc_budget_tick(&test->budget, 8, -1));
    if (tile->area != image->area || tile->shape_count != image->shape_count ||
        tile->min_copies != image->min_copies || tile->max_copies != image->max_copies ||
        (tile != image && (tile->named || image->named)))
        return TC_MISMATCH;
    for (size_t s = 0; s < tile->shape_count; s++) {
        take_shape(test, &tile->shapes[s], tile->area);
        test->image = tc_tile_find_shape(image, &test->moved);
        TC_TRY(test->image ? keeps_worth(test) : TC_MISMATCH);
    }
    return TC_OK;
}

static tc_status preserves_tiles(motion_trial *test)
{
    const tc_tiles *tiles = &test->task->tiles;
    for (size_t t = 0; t < tiles->count; t++) {
        tc_status status = TC_MISMATCH;
        for (size_t i = 0; i < tiles->count && status == TC_MISMATCH; i++)
            status = moves_tile_to(test, &tiles->tiles[t], &tiles->tiles[(t + i) % tiles->count]);
        TC_TRY(status);
    }
    return TC_OK;
}

/* The tilings that a symmetry fixes must go to tilings that it fixes: the motion must commute with
 * it, or turn it into its inverse. */
static bool preserves_rules(const tc_symmetry *motion, const tc_task *task)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (((task->fault_free >> axis ^ task->fault_free >> motion->from[axis]) & 1) ||
            (task->keeps_axes && motion->from[axis] != axis))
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

/* TC_MISMATCH unless the motion preserves the task, or without a board its tiles and rules. */
static tc_status try_motion(const tc_task *task, tc_mover mover, const tc_run *run)
{
    if (!preserves_rules(&mover.motion, task) || (mover.board && !preserves_board(&mover)))
        return TC_MISMATCH;
    TC_SCOPED(end_trial) motion_trial test = {task, mover, .budget.run = run};
    mpz_inits(test.here.weight, test.there.weight, NULL);
    test.cells = tc_alloc(tc_tiles_largest_area(&task->tiles), sizeof(tc_point));
    return test.cells ? preserves_tiles(&test) : tc_out_of_memory(run->error);
}

tc_status tc_task_symmetries(tc_symmetry group[TC_MAX_SYMMETRIES], size_t *order,
                             const tc_task *task, const tc_run *run)
{
    const tc_board *board = &task->board;
    *order = 1;
    if (tc_board_is_wrapped(board))
        return tc_fail(run->error, TC_UNSUPPORTED,
                       "the symmetries of a wrapped board are not known");
    const tc_orient orient = task->rotations_only ? TC_ORIENT_ROTATE : TC_ORIENT_ALL;
    for (size_t i = 1, all = tc_motions(group, board->lattice, orient, board->solid); i < all;
         i++) {
        const tc_status status = try_motion(task, tc_board_mover(board, &group[i]), run);
        if (status == TC_OK)
            group[(*order)++] = group[i];
        else if (status != TC_MISMATCH)
            return status;
    }
    return TC_OK;
}

bool tc_task_allows_transposing(const tc_task *task)
{
    const tc_run run = tc_run_without_limits(NULL);
    const tc_mover transpose = {.motion.from = {TC_COL, TC_ROW, TC_LAYER}};
    tc_task any_group = *task;
    any_group.keeps_axes = false;
    return try_motion(&any_group, transpose, &run) == TC_OK;
}
