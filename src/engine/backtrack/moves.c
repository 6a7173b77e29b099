/* Every way to put a tile on a board. The enumerator works these out for itself, so that a slip
 * in the geometry that the other methods share cannot hide from it. */
#include "engine/backtrack/search.h"

#include <stdlib.h>
#include <string.h>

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
    if (shape->footing == TC_FOOTING_ROW)
        return offset.at[TC_ROW] == shape->row;
    return shape->footing == TC_FOOTING_ANY || on_odd_spot == (shape->footing == TC_FOOTING_ODD);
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

static tc_status add_move(tc_moves *moves, tc_move move, const spot *spots, size_t area)
{
    if (moves->count >= INT32_MAX || moves->patch_count >= INT32_MAX)
        return tc_fail(moves->budget.run->error, TC_LIMIT, "the board has too many placements");
    if (!TC_BUDGET_RESERVE(&moves->budget, moves->moves, moves->count + 1) ||
        !TC_BUDGET_RESERVE(&moves->budget, moves->patches, moves->patch_count + area))
        return TC_LIMIT;
    tc_patch *patches = moves->patches;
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
    moves->moves[moves->count++] = move;
    return TC_OK;
}

static tc_worth *add_worth(tc_moves *moves)
{
    if (!TC_BUDGET_RESERVE(&moves->budget, moves->worths, moves->worth_count + 1))
        return NULL;
    tc_worth *worth = &moves->worths[moves->worth_count++];
    *worth = (tc_worth){0};
    mpz_init_set_ui(worth->weight, 1);
    return worth;
}

/* A piece of weight 0 is no move. */
static tc_status add_piece(tc_moves *moves, const tc_task *task, tc_move move, spot *spots)
{
    const tc_tile *tile = &task->tiles.tiles[move.tile];
    const tc_shape *shape = &tile->shapes[move.shape];
    const tc_point offset = tc_board_point(&task->board, move.offset);
    TC_TRY(tc_budget_tick(&moves->budget, tile->area, 0));
    if (!lay(spots, moves, &task->board, shape, tile->area, offset))
        return TC_OK;
    if (shape->weight || shape->by_place || task->statistics) {
        move.worth = (uint32_t)moves->worth_count;
        tc_worth *worth = add_worth(moves);
        TC_TRY(worth ? tc_shape_worth(worth, shape, task->statistics, offset, &moves->budget)
                     : TC_LIMIT);
        TC_TRY(tc_budget_charge(&moves->budget, 8 * (double)mpz_size(worth->weight)));
        if (!mpz_sgn(worth->weight))
            return TC_OK;
    }
    return add_move(moves, move, spots, tile->area);
}

/* In a packing any cell may stay empty, and in an exact cover a secondary one. Those come last, so
 * no piece starts on one unless it has nothing else, and then it is never chosen. */
static tc_status add_gaps(tc_moves *moves, const tc_task *task)
{
    const uint64_t rows = task->board.size[TC_ROW], required = rows - task->board.secondary;
    size_t kept = 0;
    for (size_t i = 0; i < moves->count; i++)
        if (moves->moves[i].first % rows < required)
            moves->moves[kept++] = moves->moves[i];
    moves->count = kept;
    for (uint32_t cell = 0; cell < moves->volume; cell++)
        if (moves->flags[cell] && (task->maximal || cell % rows >= required))
            TC_TRY(add_move(moves, (tc_move){.tile = TC_NO_PIECE, .offset = cell}, &(spot){cell, 0},
                            1));
    return TC_OK;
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
    *moves = (tc_moves){.budget.run = run, .volume = tc_board_volume(&task->board)};
    spot *spots = NULL;
    TC_TRY(tc_board_check_drawable(&task->board, run->error));
    if (!TC_BUDGET_RESERVE(&moves->budget, moves->flags, moves->volume) ||
        !TC_BUDGET_RESERVE(&moves->budget, moves->start, moves->volume + 1) ||
        !TC_BUDGET_RESERVE(&moves->budget, spots, tc_tiles_largest_area(&task->tiles)) ||
        !add_worth(moves))
        return TC_LIMIT;
    tc_board_paint(moves->flags, &task->board);
    for (tc_move move = {0}; move.tile < task->tiles.count; move.tile++)
        for (move.shape = 0; move.shape < task->tiles.tiles[move.tile].shape_count; move.shape++)
            for (move.offset = 0; move.offset < moves->volume; move.offset++)
                TC_TRY(add_piece(moves, task, move, spots));
    if (task->maximal || task->board.secondary)
        TC_TRY(add_gaps(moves, task));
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
    for (size_t i = 0; i < moves->worth_count; i++)
        mpz_clear(moves->worths[i].weight);
    tc_budget_clear(&moves->budget);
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
