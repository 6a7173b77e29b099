/* Applies a task's restrictions to one whole tiling. */
#include "engine/backtrack/sieve.h"

#include <string.h>

#include "base/memory.h"

tc_status tc_sieve_init(tc_sieve *sieve, const tc_task *task, tc_error *error)
{
    *sieve = (tc_sieve){.task = task,
                        .active = task->fault_free || task->up_to_symmetry || task->invariant};
    if (!sieve->active)
        return TC_OK;
    const size_t volume = tc_board_volume(&task->board);
    sieve->cells = tc_alloc(volume, sizeof *sieve->cells);
    sieve->original = tc_alloc_zero(volume, sizeof *sieve->original);
    sieve->image = tc_alloc_zero(volume, sizeof *sieve->image);
    sieve->cut = tc_alloc(volume, sizeof *sieve->cut);
    if (!sieve->cells || !sieve->original || !sieve->image || !sieve->cut)
        return tc_out_of_memory(error);
    return task->up_to_symmetry ? tc_task_symmetries(sieve->group, &sieve->order, task, error)
                                : TC_OK;
}

void tc_sieve_clear(tc_sieve *sieve)
{
    tc_free(sieve->cells);
    tc_free(sieve->original);
    tc_free(sieve->image);
    tc_free(sieve->cut);
}

typedef struct pieces {
    const tc_moves *moves;
    const uint32_t *path;
    size_t count;
} pieces;

static size_t piece_cells(tc_sieve *sieve, const pieces *tiling, size_t piece)
{
    return tc_move_cells(sieve->cells, tiling->moves, &tiling->moves->moves[tiling->path[piece]]);
}

/* A piece cuts the lines that have some of its cells on each side. */
static bool has_fault(tc_sieve *sieve, const pieces *tiling, unsigned axis)
{
    const tc_board *board = &sieve->task->board;
    memset(sieve->cut, 0, board->size[axis]);
    for (size_t piece = 0; piece < tiling->count; piece++) {
        uint64_t low = UINT64_MAX, high = 0;
        for (size_t i = piece_cells(sieve, tiling, piece); i-- > 0;) {
            const uint64_t at = tc_board_point(board, sieve->cells[i]).at[axis];
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        for (uint64_t line = low; line < high; line++)
            sieve->cut[line] = true;
    }
    return memchr(sieve->cut, 0, board->size[axis] - 1) != NULL;
}

/* Names each cell of the tiling's image after the first cell of its piece. */
static void label(size_t *labels, tc_sieve *sieve, const pieces *tiling,
                  const tc_symmetry *symmetry)
{
    const tc_board *board = &sieve->task->board;
    for (size_t piece = 0; piece < tiling->count; piece++) {
        const size_t area = piece_cells(sieve, tiling, piece);
        size_t *cells = sieve->cells, first = SIZE_MAX;
        for (size_t i = 0; i < area; i++) {
            if (symmetry)
                cells[i] =
                    tc_board_index(board, tc_symmetry_apply(symmetry, board->size,
                                                            tc_board_point(board, cells[i])));
            first = cells[i] < first ? cells[i] : first;
        }
        for (size_t i = 0; i < area; i++)
            labels[cells[i]] = first;
    }
}

static int compare_with_image(tc_sieve *sieve, const pieces *tiling, const tc_symmetry *symmetry)
{
    label(sieve->image, sieve, tiling, symmetry);
    for (size_t cell = 0; cell < tiling->moves->volume; cell++)
        if (sieve->original[cell] != sieve->image[cell])
            return sieve->original[cell] < sieve->image[cell] ? -1 : 1;
    return 0;
}

bool tc_sieve_admits(tc_sieve *sieve, const tc_moves *moves, const uint32_t *path, size_t depth)
{
    const tc_task *task = sieve->task;
    const pieces tiling = {moves, path, depth};
    if (moves->volume == 0)
        return true;
    for (unsigned axis = 0; task->fault_free && axis < TC_AXES; axis++)
        if (has_fault(sieve, &tiling, axis))
            return false;
    label(sieve->original, sieve, &tiling, NULL);
    if (task->invariant && compare_with_image(sieve, &tiling, &task->symmetry[0]) != 0)
        return false;
    for (size_t i = 1; i < sieve->order; i++)
        if (compare_with_image(sieve, &tiling, &sieve->group[i]) < 0)
            return false;
    return true;
}
