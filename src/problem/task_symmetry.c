/* Turning and reflecting a task, and finding the motions that leave it as it is. */
#include <stdlib.h>

#include "base/error.h"
#include "problem/orient.h"

/* A picture cell's flags once its walls have turned with it. */
static uint8_t moved_cell(const tc_board *board, size_t index, const tc_symmetry *motion)
{
    const uint8_t flags = board->picture[index];
    uint8_t image = flags & TC_CELL_PRESENT;
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        for (unsigned forward = 0; forward < 2; forward++)
            if (flags & tc_side(motion->from[axis], forward))
                image |= tc_side(axis, forward != motion->flip[axis]);
    return image;
}

/* `image` starts as a copy of `board`. False if a wall would face another layer. */
static bool move_board(tc_board *image, const tc_board *board, const tc_symmetry *motion)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        image->size[axis] = board->size[motion->from[axis]];
        image->join[axis] = board->join[motion->from[axis]];
    }
    for (size_t i = 0; i < board->hole_count; i++)
        image->holes[i] = tc_symmetry_apply(motion, board->size, board->holes[i]);
    if (board->hole_count)
        qsort(image->holes, image->hole_count, sizeof(tc_point), tc_point_compare);
    const uint64_t drawn = board->outline == TC_OUTLINE_PICTURE ? tc_board_volume(board) : 0;
    uint8_t seen = 0;
    for (size_t i = 0; i < drawn; i++) {
        const tc_point cell = tc_symmetry_apply(motion, board->size, tc_board_point(board, i));
        seen |= image->picture[tc_board_index(image, cell)] = moved_cell(board, i, motion);
    }
    return !(seen & (TC_LINK_FRONT | TC_LINK_BACK));
}

/* What `symmetry` becomes when the board moves: undo the motion, apply it, and move again. */
static tc_symmetry conjugate(const tc_symmetry *symmetry, const tc_symmetry *motion)
{
    uint8_t to[TC_AXES] = {0};
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        to[motion->from[axis]] = (uint8_t)axis;
    tc_symmetry image;
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const unsigned old = motion->from[axis];
        image.from[axis] = to[symmetry->from[old]];
        image.flip[axis] =
            motion->flip[axis] ^ symmetry->flip[old] ^ motion->flip[image.from[axis]];
    }
    return image;
}

tc_status tc_task_transform(tc_task *image, const tc_task *task, const tc_symmetry *symmetry,
                            tc_error *error)
{
    const tc_board *board = &task->board;
    const bool stands_up = symmetry->from[TC_LAYER] != TC_LAYER;
    TC_TRY(tc_task_copy(image, task, error));
    if ((stands_up && (tc_board_is_wrapped(board) || board->outline == TC_OUTLINE_AZTEC)) ||
        !move_board(&image->board, board, symmetry)) {
        tc_task_clear(image);
        return tc_fail(error, TC_UNSUPPORTED, "%s cannot be turned out of its plane",
                       tc_task_name(task).text);
    }
    image->board.solid |= stands_up;
    for (size_t t = 0; t < image->tiles.count; t++) {
        const tc_tile *tile = &image->tiles.tiles[t];
        for (size_t s = 0; s < tile->shape_count; s++)
            tc_shape_move(&tile->shapes[s], tile->area, symmetry);
    }
    if (task->invariant)
        image->symmetry[0] = conjugate(&task->symmetry[0], symmetry);
    return TC_OK;
}

static bool preserves_board(const tc_symmetry *motion, const tc_board *board)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (board->size[axis] != board->size[motion->from[axis]])
            return false;
    for (size_t i = 0; i < board->hole_count; i++)
        if (tc_board_cell(board, tc_symmetry_apply(motion, board->size, board->holes[i])))
            return false;
    const uint64_t drawn = board->outline == TC_OUTLINE_PICTURE ? tc_board_volume(board) : 0;
    for (size_t i = 0; i < drawn; i++) {
        const tc_point cell = tc_symmetry_apply(motion, board->size, tc_board_point(board, i));
        if (tc_board_cell(board, cell) != moved_cell(board, i, motion))
            return false;
    }
    return true;
}

static bool moves_shape_to(const tc_symmetry *motion, const tc_shape *shape, const tc_shape *image,
                           size_t area)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (image->extent[axis] != shape->extent[motion->from[axis]])
            return false;
    for (size_t i = 0; i < area; i++)
        if (!tc_shape_has(image, area, tc_symmetry_apply(motion, shape->extent, shape->cells[i])))
            return false;
    return shape->score[0] == image->score[0];
}

static bool moves_tile_to(const tc_symmetry *motion, const tc_tile *tile, const tc_tile *image)
{
    if (tile->area != image->area || tile->shape_count != image->shape_count ||
        tile->min_copies != image->min_copies || tile->max_copies != image->max_copies)
        return false;
    for (size_t s = 0; s < tile->shape_count; s++) {
        bool found = false;
        for (size_t i = 0; i < image->shape_count && !found; i++)
            found = moves_shape_to(motion, &tile->shapes[s], &image->shapes[i], tile->area);
        if (!found)
            return false;
    }
    return true;
}

static bool preserves_tiles(const tc_symmetry *motion, const tc_tiles *tiles)
{
    for (size_t t = 0; t < tiles->count; t++) {
        bool found = false;
        for (size_t i = 0; i < tiles->count && !found; i++)
            found = moves_tile_to(motion, &tiles->tiles[t], &tiles->tiles[(t + i) % tiles->count]);
        if (!found)
            return false;
    }
    return true;
}

tc_status tc_task_symmetries(tc_symmetry group[TC_MAX_SYMMETRIES], size_t *order,
                             const tc_task *task, tc_error *error)
{
    *order = 0;
    if (tc_board_is_wrapped(&task->board))
        return tc_fail(error, TC_UNSUPPORTED, "the symmetries of a wrapped board are not known");
    const size_t count = tc_motions(group, TC_ORIENT_ALL, task->board.solid);
    for (size_t i = 0; i < count; i++)
        if (preserves_board(&group[i], &task->board) && preserves_tiles(&group[i], &task->tiles))
            group[(*order)++] = group[i];
    return TC_OK;
}

bool tc_tiles_allow_transposing(const tc_tiles *tiles)
{
    const tc_symmetry transpose = {.from = {TC_COL, TC_ROW, TC_LAYER}};
    return preserves_tiles(&transpose, tiles);
}
