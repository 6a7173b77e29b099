/* Changes to a board's form that keep its cells: redrawing, tidying walls and cropping. */
#include "problem/private.h"

tc_status tc_board_redraw(tc_board *board, tc_error *error)
{
    uint8_t *flags;
    TC_TRY(tc_board_draw(&flags, board, error));
    tc_free(board->picture);
    tc_free(board->holes);
    board->outline = TC_OUTLINE_PICTURE;
    board->picture = flags;
    board->holes = NULL;
    board->hole_count = 0;
    return TC_OK;
}

void tc_board_undraw(tc_board *board)
{
    for (size_t i = tc_board_volume(board); i-- > 0;)
        if (board->picture[i] != TC_CELL_PRESENT)
            return;
    if (tc_lattice_is_staggered(board->lattice))
        return;
    tc_free(board->picture);
    board->picture = NULL;
    board->outline = TC_OUTLINE_BOX;
}

/* Settles the side between a cell and the next along an axis. */
static void settle_wall(tc_board *board, size_t index, unsigned axis)
{
    const uint8_t back = tc_side(axis, false), forward = tc_side(axis, true);
    uint8_t *here = &board->picture[index];
    tc_point next = tc_board_point(board, index);
    if (!next.at[axis] && board->join[axis] == TC_JOIN_NONE)
        *here &= (uint8_t)~back;
    next.at[axis]++;
    if (!tc_board_locate(board, &next)) {
        *here &= (uint8_t)~forward;
        return;
    }
    uint8_t *there = &board->picture[tc_board_index(board, next)];
    if (!*here || !*there) {
        *here &= (uint8_t)~forward;
        *there &= (uint8_t)~back;
    } else if ((*here & forward) || (*there & back)) {
        *here |= forward;
        *there |= back;
    }
}

void tc_board_settle_walls(tc_board *board)
{
    const uint64_t volume = tc_board_volume(board);
    uint8_t seen = 0;
    for (size_t i = 0; i < volume; i++)
        seen |= board->picture[i];
    for (size_t i = 0; seen & ~TC_CELL_PRESENT && i < volume; i++) {
        settle_wall(board, i, TC_ROW);
        settle_wall(board, i, TC_COL);
    }
}

static void crop_picture(tc_board *board, tc_point *origin, unsigned kept)
{
    const tc_board old = *board;
    const uint64_t volume = tc_board_volume(board);
    tc_point low = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}}, end = {{0}};
    for (size_t i = 0; i < volume; i++) {
        if (!old.picture[i])
            continue;
        const tc_point cell = tc_board_point(&old, i);
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            low.at[axis] = tc_least(low.at[axis], cell.at[axis]);
            end.at[axis] = cell.at[axis] >= end.at[axis] ? cell.at[axis] + 1 : end.at[axis];
        }
    }
    if (!end.at[TC_ROW]) {
        board->size[TC_ROW] = board->size[TC_COL] = 0;
        board->size[TC_LAYER] = 1;
        return;
    }
    for (unsigned axis = 0; axis < TC_AXES; axis++)
        if (kept >> axis & 1)
            low.at[axis] = 0;
        else
            board->size[axis] = end.at[axis] - low.at[axis];
    *origin = low;
    board->odd ^= tc_lattice_is_staggered(board->lattice) && (low.at[TC_ROW] + low.at[TC_COL]) % 2;
    /* No cell's index grows, so they can move in place. */
    for (size_t i = 0, left = tc_board_volume(board); i < left; i++)
        board->picture[i] =
            old.picture[tc_board_index(&old, tc_point_add(tc_board_point(board, i), low))];
}

/* Removes the first or last slice of a box if it is all holes. */
static bool trim_slice(tc_board *board, unsigned axis, bool last)
{
    uint64_t slice[TC_AXES] = {board->size[0], board->size[1], board->size[2]};
    slice[axis] = 1;
    const uint64_t at = last ? board->size[axis] - 1 : 0;
    size_t within = 0, kept = 0;
    for (size_t i = 0; i < board->hole_count; i++)
        within += board->holes[i].at[axis] == at;
    if (!within || within != tc_box_volume(slice))
        return false;
    for (size_t i = 0; i < board->hole_count; i++) {
        if (board->holes[i].at[axis] == at)
            continue;
        board->holes[kept] = board->holes[i];
        board->holes[kept++].at[axis] -= !last;
    }
    board->hole_count = kept;
    board->size[axis]--;
    return true;
}

tc_point tc_board_crop(tc_board *board, unsigned kept)
{
    tc_point origin = {{0}};
    if (board->outline == TC_OUTLINE_PICTURE)
        crop_picture(board, &origin, kept);
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        if (board->outline != TC_OUTLINE_BOX || kept >> axis & 1)
            continue;
        while (trim_slice(board, axis, false))
            origin.at[axis]++;
        while (trim_slice(board, axis, true))
            continue;
    }
    return origin;
}
