/* Every way to put a tile on a board. */
#include "engine/backtrack/moves.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool tc_fold(const tc_board *board, tc_point *point, bool reversed[2])
{
    for (int pass = 0; pass < 2; pass++)
        for (unsigned axis = TC_ROW; axis <= TC_COL; axis++) {
            const unsigned other = 1 - axis;
            const bool twisted = board->join[axis] == TC_JOIN_TWISTED;
            /* The twist goes last: it needs the other coordinate on the board. */
            if (twisted != (pass == 1))
                continue;
            while (point->at[axis] >= board->size[axis]) {
                if (board->join[axis] == TC_JOIN_NONE)
                    return false;
                point->at[axis] -= board->size[axis];
                if (twisted) {
                    point->at[other] = board->size[other] - 1 - point->at[other];
                    reversed[other] = !reversed[other];
                }
            }
        }
    return point->at[TC_LAYER] < board->size[TC_LAYER];
}

typedef struct spot {
    size_t index; /* on the board */
    size_t cell;  /* in the shape */
} spot;

static int compare_spots(const void *left, const void *right)
{
    const spot *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

/* Whether the shape goes on from its cell i, down or to the right, through a wall. */
static bool crosses_wall(uint8_t flags, const bool reversed[2], const tc_shape *shape, size_t area,
                         size_t i)
{
    static const uint8_t walls[2][2] = {{TC_WALL_DOWN, TC_WALL_UP}, {TC_WALL_RIGHT, TC_WALL_LEFT}};
    for (unsigned axis = TC_ROW; axis <= TC_COL; axis++) {
        tc_point beyond = shape->cells[i];
        beyond.at[axis]++;
        for (size_t j = i + 1; (flags & walls[axis][reversed[axis]]) && j < area; j++)
            if (memcmp(&shape->cells[j], &beyond, sizeof beyond) == 0)
                return true;
    }
    return false;
}

static bool may_stand(const tc_board *board, const tc_shape *shape, tc_point offset)
{
    const bool on_odd_spot = (offset.at[TC_ROW] % 2 != offset.at[TC_COL] % 2) != board->odd;
    if ((shape->footing == TC_FOOTING_EVEN && on_odd_spot) ||
        (shape->footing == TC_FOOTING_ODD && !on_odd_spot) ||
        (shape->footing == TC_FOOTING_ROW && offset.at[TC_ROW] != shape->row))
        return false;
    return !shape->weight || mpz_sgn(tc_pattern_at(shape->weight, offset)) != 0;
}

/* Fills `spots` in board order, if the shape fits at `offset`. */
static bool lay(spot *spots, const tc_moves *moves, const tc_board *board, const tc_shape *shape,
                size_t area, tc_point offset)
{
    if (!may_stand(board, shape, offset))
        return false;
    bool ascending = true;
    for (size_t i = 0; i < area; i++) {
        tc_point point = shape->cells[i];
        for (unsigned axis = 0; axis < TC_AXES; axis++)
            point.at[axis] += offset.at[axis];
        bool reversed[2] = {false, false};
        if (!tc_fold(board, &point, reversed))
            return false;
        spots[i] = (spot){tc_board_index(board, point), i};
        const uint8_t flags = moves->flags[spots[i].index];
        if (!(flags & TC_CELL_PRESENT) || crosses_wall(flags, reversed, shape, area, i))
            return false;
        ascending = ascending && (i == 0 || spots[i - 1].index < spots[i].index);
    }
    if (!ascending)
        qsort(spots, area, sizeof *spots, compare_spots);
    for (size_t i = 1; i < area; i++)
        if (spots[i - 1].index == spots[i].index)
            return false;
    return true;
}

static bool add_move(tc_moves *moves, tc_move move, const spot *spots, size_t area)
{
    tc_move *list = tc_grow(moves->moves, &moves->capacity, moves->count + 1, sizeof *list);
    if (!list)
        return false;
    moves->moves = list;
    tc_patch *patches =
        tc_grow(moves->patches, &moves->patch_capacity, moves->patch_count + area, sizeof *patches);
    if (!patches)
        return false;
    moves->patches = patches;

    move.first = (uint32_t)spots[0].index;
    move.lead = (uint32_t)spots[0].cell;
    move.patch = (uint32_t)moves->patch_count;
    uint64_t *cells = &move.cells;
    for (size_t i = 0; i < area; i++) {
        const size_t word = spots[i].index / 64;
        if (i > 0 && word != spots[i - 1].index / 64) {
            patches[moves->patch_count] = (tc_patch){.word = word};
            cells = &patches[moves->patch_count++].cells;
        }
        *cells |= (uint64_t)1 << spots[i].index % 64;
    }
    move.patch_end = (uint32_t)moves->patch_count;
    list[moves->count++] = move;
    return moves->count < UINT32_MAX && moves->patch_count < UINT32_MAX;
}

static tc_status add_tile(tc_moves *moves, const tc_task *task, uint32_t number, const tc_run *run)
{
    const tc_tile *tile = &task->tiles.tiles[number];
    spot *spots = tc_alloc(tile->area, sizeof *spots);
    tc_status status = spots ? TC_OK : tc_out_of_memory(run->error);
    size_t work = 0;
    for (uint32_t shape = 0; shape < tile->shape_count; shape++)
        for (uint32_t offset = 0; status == TC_OK && offset < moves->volume; offset++) {
            if (lay(spots, moves, &task->board, &tile->shapes[shape], tile->area,
                    tc_board_point(&task->board, offset)) &&
                !add_move(moves, (tc_move){.tile = number, .shape = shape, .offset = offset}, spots,
                          tile->area))
                status = tc_out_of_memory(run->error);
            else if ((work += tile->area) >> 20)
                status = tc_run_tick(run, 0);
            work %= 1 << 20;
        }
    tc_free(spots);
    return status;
}

/* In a packing any cell may stay empty, and in an exact cover a secondary one. Those come last, so
 * no piece starts on one unless it has nothing else, and then it is never chosen. */
static bool add_gaps(tc_moves *moves, const tc_task *task)
{
    const uint64_t rows = task->board.size[TC_ROW], required = rows - task->board.secondary;
    size_t kept = 0;
    for (size_t i = 0; i < moves->count; i++)
        if (moves->moves[i].first % rows < required)
            moves->moves[kept++] = moves->moves[i];
    moves->count = kept;
    for (uint32_t cell = 0; cell < moves->volume; cell++)
        if (moves->flags[cell] && (task->maximal || cell % rows >= required) &&
            !add_move(moves, (tc_move){.tile = TC_NO_PIECE, .offset = cell}, &(spot){cell, 0}, 1))
            return false;
    return true;
}

static int compare_moves(const void *left, const void *right)
{
    const tc_move *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return (a->lead > b->lead) - (a->lead < b->lead);
}

double tc_moves_bytes(const tc_task *task)
{
    double per_cell = 32;
    for (size_t i = 0; i < task->tiles.count; i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        const double rows =
            task->board.lattice == TC_LATTICE_NONE ? (double)task->board.size[TC_ROW] : 1;
        per_cell += (1 + (double)tile->shape_count / rows) *
                    (2.0 * sizeof(tc_move) + (double)(tile->area - 1) * sizeof(tc_patch));
    }
    const uint64_t *size = task->board.size;
    return per_cell * (double)size[TC_ROW] * (double)size[TC_COL] * (double)size[TC_LAYER];
}

tc_status tc_moves_find(tc_moves *moves, const tc_task *task, const tc_run *run)
{
    tc_error *error = run->error;
    *moves = (tc_moves){.volume = tc_board_volume(&task->board)};
    TC_TRY(tc_board_draw(&moves->flags, &task->board, error));
    for (uint32_t tile = 0; tile < task->tiles.count; tile++)
        TC_TRY(add_tile(moves, task, tile, run));
    if ((task->maximal || task->board.secondary) && !add_gaps(moves, task))
        return tc_out_of_memory(error);
    moves->start = tc_alloc_zero(moves->volume + 1, sizeof *moves->start);
    if (!moves->start)
        return tc_out_of_memory(error);
    if (moves->count)
        qsort(moves->moves, moves->count, sizeof *moves->moves, compare_moves);
    for (size_t i = 0; i < moves->count; i++)
        moves->start[moves->moves[i].first + 1]++;
    for (size_t cell = 0; cell < moves->volume; cell++)
        moves->start[cell + 1] += moves->start[cell];
    return TC_OK;
}

void tc_moves_clear(tc_moves *moves)
{
    tc_free(moves->flags);
    tc_free(moves->moves);
    tc_free(moves->start);
    tc_free(moves->patches);
}

static size_t patch_cells(size_t *cells, size_t count, tc_patch patch)
{
    for (; patch.cells; patch.cells &= patch.cells - 1)
        cells[count++] = patch.word * 64 + (size_t)__builtin_ctzll(patch.cells);
    return count;
}

size_t tc_move_cells(size_t *cells, const tc_moves *moves, const tc_move *move)
{
    size_t count = patch_cells(cells, 0, (tc_patch){move->cells, move->first / 64});
    for (uint32_t i = move->patch; i < move->patch_end; i++)
        count = patch_cells(cells, count, moves->patches[i]);
    return count;
}
