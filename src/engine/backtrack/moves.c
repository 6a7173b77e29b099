/* Every way to put a tile on a board. The enumerator works these out for itself, so that a slip
 * in the geometry that the other methods share cannot hide from it. */
#include "engine/backtrack/search.h"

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

/* Writes the cells of a shape at an offset, in the shape's order. False if it does not fit. */
static bool lay(uint32_t *cells, const tc_search *search, const tc_shape *shape, size_t area,
                tc_point offset)
{
    const tc_board *board = &search->task->board;
    uint8_t *flags = search->moves.flags;
    size_t laid = 0;
    /* Each cell is taken off the board for a moment, so that the piece cannot overlap itself. */
    for (; laid < area; laid++) {
        tc_point point = tc_point_add(shape->cells[laid], offset);
        bool reversed[2] = {false, false};
        if (!tc_fold(board, &point, reversed))
            break;
        uint8_t *found = &flags[cells[laid] = (uint32_t)tc_board_index(board, point)];
        if (!(*found & TC_CELL_PRESENT) || crosses_wall(*found, reversed, shape, area, laid))
            break;
        *found ^= TC_CELL_PRESENT;
    }
    for (size_t i = 0; i < laid; i++)
        flags[cells[i]] ^= TC_CELL_PRESENT;
    return laid == area;
}

static tc_status add_worth(tc_moves *moves, tc_budget *budget)
{
    TC_TRY_RESERVE(budget, moves->worths, moves->worth_count + 1);
    mpz_init_set_ui(moves->worths[moves->worth_count++].weight, 1);
    return TC_OK;
}

/* Adds a move that has its tile, shape, offset and area, if it fits and its weight is not 0. */
static tc_status try_move(tc_search *search, tc_move move, const tc_shape *shape)
{
    const tc_task *task = search->task;
    tc_moves *moves = &search->moves;
    tc_budget *budget = &search->budget;
    const tc_point offset = tc_board_point(&task->board, move.offset);
    if (!may_stand(&task->board, shape, offset))
        return tc_budget_tick(budget, 1, 0);
    if (moves->cell_count >= INT32_MAX)
        return tc_fail(budget->run->error, TC_LIMIT, "the board has too many placements");
    TC_TRY_RESERVE(budget, moves->moves, moves->count + 1);
    TC_TRY_RESERVE(budget, moves->cells, moves->cell_count + move.area);
    TC_TRY(tc_budget_tick(budget, move.area, 0));
    uint32_t *cells = moves->cells + (move.start = (uint32_t)moves->cell_count);
    if (!lay(cells, search, shape, move.area, offset))
        return TC_OK;
    if (shape->weight || shape->by_place || task->statistics) {
        move.worth = (uint32_t)moves->worth_count;
        TC_TRY(add_worth(&search->moves, budget));
        tc_worth *worth = &search->moves.worths[search->moves.worth_count - 1];
        TC_TRY(tc_shape_worth(worth, shape, task->statistics, offset, budget));
        TC_TRY(tc_budget_charge(budget, 8 * (double)mpz_size(worth->weight)));
        if (!mpz_sgn(worth->weight))
            return TC_OK;
    }
    for (uint32_t i = 0; i < move.area; i++)
        move.lead = cells[i] < cells[move.lead] ? i : move.lead;
    move.first = cells[move.lead];
    for (uint32_t i = 0; i < move.area; i++)
        if (cells[i] / 64 - move.first / 64 < 2)
            move.masks[cells[i] / 64 - move.first / 64] |= (uint64_t)1 << cells[i] % 64;
        else
            move.is_wide = true;
    /* Secondary items come last, so a piece that starts on one has only those, and is no move. */
    const uint64_t rows = task->board.size[TC_ROW];
    if (move.tile == TC_NO_PIECE || move.first % rows < rows - task->board.secondary) {
        moves->cell_count += move.area;
        moves->moves[moves->count++] = move;
    }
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
    return TC_COMPARE(a->lead, b->lead);
}

double tc_moves_bytes(const tc_task *task)
{
    double per_cell = 32;
    for (size_t i = 0; i < task->tiles.count; i++) {
        const tc_tile *tile = &task->tiles.tiles[i];
        const double rows =
            task->board.lattice == TC_LATTICE_NONE ? (double)task->board.size[TC_ROW] : 1;
        per_cell += (1 + (double)tile->shape_count / rows) * 2 *
                    (sizeof(tc_move) + (double)tile->area * sizeof(uint32_t));
    }
    const uint64_t *size = task->board.size;
    return per_cell * (double)size[TC_ROW] * (double)size[TC_COL] * (double)size[TC_LAYER];
}

tc_status tc_moves_find(tc_search *search)
{
    const tc_task *task = search->task;
    tc_moves *moves = &search->moves;
    TC_TRY(tc_board_check_drawable(&task->board, search->budget.run->error));
    moves->volume = tc_board_volume(&task->board);
    TC_TRY_RESERVE(&search->budget, moves->flags, moves->volume);
    TC_TRY_RESERVE(&search->budget, moves->start, moves->volume + 1);
    TC_TRY(add_worth(moves, &search->budget));
    tc_board_paint(moves->flags, &task->board);
    for (tc_move move = {0}; move.tile < task->tiles.count; move.tile++) {
        const tc_tile *tile = &task->tiles.tiles[move.tile];
        move.area = (uint32_t)tile->area;
        for (move.shape = 0; move.shape < tile->shape_count; move.shape++)
            for (move.offset = 0; move.offset < moves->volume; move.offset++)
                TC_TRY(try_move(search, move, &tile->shapes[move.shape]));
    }
    /* In a packing any cell may stay empty, and in an exact cover a secondary one. */
    const uint64_t rows = task->board.size[TC_ROW];
    const tc_shape gap = {&(tc_point){{0}}};
    for (uint32_t cell = 0; cell < moves->volume; cell++)
        if (task->maximal || cell % rows >= rows - task->board.secondary)
            TC_TRY(
                try_move(search, (tc_move){.area = 1, .tile = TC_NO_PIECE, .offset = cell}, &gap));
    if (moves->count)
        qsort(moves->moves, moves->count, sizeof *moves->moves, compare_moves);
    for (size_t i = 0; i < moves->count; i++)
        moves->start[moves->moves[i].first + 1]++;
    for (size_t cell = 0; cell < moves->volume; cell++)
        moves->start[cell + 1] += moves->start[cell];
    return TC_OK;
}
