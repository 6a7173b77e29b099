/* Judges one whole tiling by a task's rules, straight from their definitions. */
#include "engine/backtrack/search.h"

#include <string.h>

tc_status tc_referee_init(tc_referee *referee, const tc_task *task, tc_budget *budget)
{
    const tc_features plain = TC_GRID_TILINGS | TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY;
    *referee = (tc_referee){.task = task, .active = !tc_task_is_within(task, plain), .order = 1};
    if (!referee->active)
        return TC_OK;
    mpz_init(referee->weight);
    const size_t volume = tc_board_volume(&task->board);
    referee->weighted = tc_task_features(task) & TC_WEIGHTS;
    referee->cells = tc_budget_alloc(budget, volume, 5 * sizeof(size_t));
    referee->cut = tc_budget_alloc(budget, volume, sizeof *referee->cut);
    if (!referee->cells || !referee->cut)
        return TC_LIMIT;
    referee->owner = referee->cells + volume;
    referee->original = referee->owner + volume;
    referee->image = referee->original + volume;
    referee->orbit = referee->image + volume;
    tc_symmetry group[TC_MAX_SYMMETRIES];
    if (task->up_to_symmetry)
        TC_TRY(tc_task_symmetries(group, &referee->order, task, budget->run));
    for (size_t i = 1; i < referee->order; i++)
        referee->group[i] = tc_board_mover(&task->board, &group[i]);
    for (size_t i = 0; i < task->invariant; i++)
        referee->fixed[i] = tc_board_mover(&task->board, &task->symmetry[i]);
    return TC_OK;
}

void tc_referee_clear(tc_referee *referee)
{
    if (referee->active)
        mpz_clear(referee->weight);
}

static const tc_move *move_at(const tc_referee *referee, size_t piece)
{
    return &referee->moves->moves[referee->path[piece]];
}

static size_t piece_cells(tc_referee *referee, size_t piece)
{
    return tc_move_cells(referee->cells, referee->moves, move_at(referee, piece));
}

static const tc_worth *worth_at(const tc_referee *referee, size_t piece)
{
    return &referee->moves->worths[move_at(referee, piece)->worth];
}

/* A piece cuts the lines that have some of its cells on each side. */
static bool has_fault(tc_referee *referee, unsigned axis)
{
    const tc_board *board = &referee->task->board;
    memset(referee->cut, 0, board->size[axis]);
    for (size_t piece = 0; piece < referee->depth; piece++) {
        uint64_t low = UINT64_MAX, high = 0;
        for (size_t i = piece_cells(referee, piece); i-- > 0;) {
            const uint64_t at = tc_board_point(board, referee->cells[i]).at[axis];
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        for (uint64_t line = low; line < high; line++)
            referee->cut[line] = true;
    }
    return memchr(referee->cut, 0, board->size[axis] - 1) != NULL;
}

static int64_t count_crossings(const tc_referee *referee)
{
    const tc_board *board = &referee->task->board;
    int64_t crossings = 0;
    for (size_t corner = 0; corner < referee->moves->volume; corner++) {
        size_t owners[4], distinct = 0;
        for (size_t i = 0; i < 4 && distinct == i; i++) {
            tc_point cell = tc_board_point(board, corner);
            cell.at[TC_ROW] += i / 2;
            cell.at[TC_COL] += i % 2;
            if (!tc_fold(board, &cell, (bool[2]){false, false}) ||
                !referee->moves->flags[tc_board_index(board, cell)])
                break;
            owners[i] = referee->owner[tc_board_index(board, cell)];
            bool fresh = true;
            for (size_t j = 0; j < i; j++)
                fresh &= owners[j] != owners[i];
            distinct += fresh;
        }
        crossings += distinct == 4;
    }
    return crossings;
}

static bool has_room_for_more(tc_referee *referee)
{
    const tc_moves *moves = referee->moves;
    for (const tc_move *move = moves->moves; move < moves->moves + moves->count; move++) {
        bool empty = move->tile != TC_NO_PIECE &&
                     move_at(referee, referee->owner[move->first])->tile == TC_NO_PIECE;
        for (size_t i = empty ? tc_move_cells(referee->cells, moves, move) : 0; i-- > 0;)
            empty &= move_at(referee, referee->owner[referee->cells[i]])->tile == TC_NO_PIECE;
        if (empty)
            return true;
    }
    return false;
}

static bool move_index(const tc_referee *referee, const tc_mover *mover, size_t *index)
{
    const tc_board *board = &referee->task->board;
    tc_point cell = tc_board_point(board, *index);
    if (!tc_move_cell(mover, &cell))
        return false;
    *index = tc_board_index(board, cell);
    return referee->moves->flags[*index] != 0;
}

/* Marks each cell of the tiling's image with the first cell of its piece, and its tile if that has
 * a name. False if the image leaves the board. */
static bool label(size_t *labels, tc_referee *referee, const tc_mover *mover)
{
    const tc_tiles *tiles = &referee->task->tiles;
    for (size_t piece = 0; piece < referee->depth; piece++) {
        const size_t area = piece_cells(referee, piece), tile = move_at(referee, piece)->tile;
        const size_t kind = tile == TC_NO_PIECE ? 1 : tiles->tiles[tile].named ? 2 + tile : 0;
        size_t *cells = referee->cells, first = SIZE_MAX;
        for (size_t i = 0; i < area; i++) {
            if (mover && !move_index(referee, mover, &cells[i]))
                return false;
            first = cells[i] < first ? cells[i] : first;
        }
        for (size_t i = 0; i < area; i++)
            labels[cells[i]] = first * (tiles->count + 2) + kind;
    }
    return true;
}

static int compare_with_image(tc_referee *referee, const tc_mover *mover)
{
    if (!label(referee->image, referee, mover))
        return 1;
    for (size_t cell = 0; cell < referee->moves->volume; cell++)
        if (referee->original[cell] != referee->image[cell])
            return referee->original[cell] < referee->image[cell] ? -1 : 1;
    return 0;
}

static size_t first_of_orbit(const tc_referee *referee, size_t piece)
{
    while (referee->orbit[piece] != piece)
        piece = referee->orbit[piece];
    return piece;
}

static void join_orbits(const tc_referee *referee, const tc_mover *mover)
{
    for (size_t piece = 0; piece < referee->depth; piece++) {
        size_t cell = move_at(referee, piece)->first;
        move_index(referee, mover, &cell);
        const size_t a = first_of_orbit(referee, piece),
                     b = first_of_orbit(referee, referee->owner[cell]);
        referee->orbit[a > b ? a : b] = a > b ? b : a;
    }
}

/* Adds the colourings that the task's symmetries fix, and `mover` too unless it is NULL. */
static void add_colourings(tc_referee *referee, const tc_mover *mover)
{
    for (size_t piece = 0; piece < referee->depth; piece++)
        referee->orbit[piece] = piece;
    for (size_t i = 0; i < referee->task->invariant; i++)
        join_orbits(referee, &referee->fixed[i]);
    if (mover)
        join_orbits(referee, mover);
    mpz_t product;
    mpz_init_set_ui(product, 1);
    for (size_t piece = 0; piece < referee->depth; piece++) {
        mpz_srcptr fewest = worth_at(referee, piece)->weight;
        for (size_t other = piece + 1; referee->task->invariant && other < referee->depth; other++)
            if (first_of_orbit(referee, other) == piece &&
                mpz_cmp(worth_at(referee, other)->weight, fewest) < 0)
                fewest = worth_at(referee, other)->weight;
        if (referee->orbit[piece] == piece)
            mpz_mul(product, product, fewest);
    }
    mpz_add(referee->weight, referee->weight, product);
    mpz_clear(product);
}

/* False unless the tiling is the least of its class. */
static bool weigh(tc_referee *referee)
{
    const tc_task *task = referee->task;
    const bool weighted = referee->weighted;
    if (task->invariant || referee->order > 1)
        label(referee->original, referee, NULL);
    for (size_t i = 0; i < task->invariant; i++)
        if (compare_with_image(referee, &referee->fixed[i]) != 0)
            return false;
    mpz_set_ui(referee->weight, !weighted);
    unsigned long fixing = 1;
    for (size_t i = 1; i < referee->order; i++) {
        const int order = compare_with_image(referee, &referee->group[i]);
        if (order < 0)
            return false;
        if (order == 0 && weighted) {
            add_colourings(referee, &referee->group[i]);
            fixing++;
        }
    }
    if (weighted)
        add_colourings(referee, NULL);
    mpz_divexact_ui(referee->weight, referee->weight, fixing);
    return true;
}

bool tc_referee_admits(tc_referee *referee, const tc_moves *moves, const uint32_t *path,
                       size_t depth)
{
    const tc_task *task = referee->task;
    referee->moves = moves;
    referee->path = path;
    referee->depth = depth;
    /* A board with no cells has no lines either. */
    for (unsigned axis = 0; depth > 0 && axis < TC_AXES; axis++)
        if ((task->fault_free >> axis & 1) && has_fault(referee, axis))
            return false;
    const bool has_points = task->tatami || tc_task_counts_crossings(task);
    const bool needs_owners = has_points || task->maximal || task->invariant || referee->order > 1;
    for (size_t piece = 0; needs_owners && piece < depth; piece++)
        for (size_t i = piece_cells(referee, piece); i-- > 0;)
            referee->owner[referee->cells[i]] = piece;
    const int64_t crossings = has_points ? count_crossings(referee) : 0;
    if ((task->tatami && crossings) || (task->maximal && has_room_for_more(referee)))
        return false;
    for (size_t i = 0; i < task->statistics; i++) {
        referee->statistics[i] = task->crossings[i] ? crossings : 0;
        for (size_t piece = 0; piece < depth; piece++)
            referee->statistics[i] += worth_at(referee, piece)->score[i];
    }
    return weigh(referee);
}
