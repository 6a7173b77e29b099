/* Judges one whole tiling by a task's rules, straight from their definitions. */
#include "engine/backtrack/search.h"

tc_status tc_referee_init(tc_search *search)
{
    const tc_features plain = TC_GRID_TILINGS | TC_NAMES | TC_STAGGERED | TC_GRAPH | TC_SECONDARY;
    const tc_task *task = search->task;
    tc_referee *referee = &search->referee;
    tc_budget *budget = &search->budget;
    const size_t volume = search->moves.volume;
    if (tc_task_is_within(task, plain))
        return TC_OK;
    *referee = (tc_referee){true, tc_task_features(task) & TC_WEIGHTS, .order = 1};
    mpz_init(referee->weight);
    TC_TRY_RESERVE(budget, referee->owner, volume);
    TC_TRY_RESERVE(budget, referee->original, volume);
    TC_TRY_RESERVE(budget, referee->image, volume);
    TC_TRY_RESERVE(budget, referee->marks, volume);
    tc_symmetry group[TC_MAX_SYMMETRIES + TC_MAX_GENERATORS] = {{{TC_ROW, TC_COL, TC_LAYER}}};
    if (task->up_to_symmetry)
        TC_TRY(tc_task_symmetries(group, &referee->order, task, budget->run));
    memcpy(group + referee->order, task->symmetry, sizeof task->symmetry);
    for (size_t g = 0; g < referee->order + task->invariant; g++) {
        const tc_mover mover = tc_board_mover(&task->board, &group[g]);
        TC_TRY_RESERVE(budget, referee->motions[g], volume);
        for (size_t i = 0; i < volume; i++) {
            tc_point cell = tc_board_point(&task->board, i);
            const bool stays = tc_move_cell(&mover, &cell) && tc_board_cell(&task->board, cell);
            referee->motions[g][i] =
                stays ? (uint32_t)tc_board_index(&task->board, cell) : TC_NO_PIECE;
        }
    }
    return TC_OK;
}

static const tc_move *move_at(const tc_search *search, size_t piece)
{
    return &search->moves.moves[search->path[piece]];
}

static const tc_worth *worth_at(const tc_search *search, size_t piece)
{
    return &search->moves.worths[move_at(search, piece)->worth];
}

/* A piece cuts the lines that have some of its cells on each side. */
static bool has_fault(const tc_search *search, unsigned axis)
{
    const tc_board *board = &search->task->board;
    bool *cut = memset(search->referee.marks, 0, board->size[axis]);
    for (size_t piece = 0; piece < search->depth; piece++) {
        const tc_move *move = move_at(search, piece);
        uint64_t low = UINT64_MAX, high = 0;
        for (size_t i = 0; i < move->area; i++) {
            const uint64_t at =
                tc_board_point(board, search->moves.cells[move->start + i]).at[axis];
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        memset(cut + low, true, high - low);
    }
    return memchr(cut, false, board->size[axis] - 1) != NULL;
}

/* Whether four different pieces meet at the point below and to the right of a cell. */
static bool is_crossing(const tc_search *search, tc_point corner)
{
    const tc_board *board = &search->task->board;
    size_t owners[4];
    for (size_t i = 0; i < 4; i++) {
        tc_point cell = tc_point_add(corner, (tc_point){{i / 2, i % 2}});
        if (!tc_fold(board, &cell, (bool[2]){false, false}) ||
            !search->moves.flags[tc_board_index(board, cell)])
            return false;
        owners[i] = search->referee.owner[tc_board_index(board, cell)];
        for (size_t j = 0; j < i; j++)
            if (owners[j] == owners[i])
                return false;
    }
    return true;
}

static bool has_room_for_more(const tc_search *search)
{
    const tc_moves *moves = &search->moves;
    for (const tc_move *move = moves->moves; move < moves->moves + moves->count; move++) {
        bool empty = move->tile != TC_NO_PIECE;
        for (size_t i = move->start; empty && i < move->start + move->area; i++)
            empty = move_at(search, search->referee.owner[moves->cells[i]])->tile == TC_NO_PIECE;
        if (empty)
            return true;
    }
    return false;
}

/* Marks each cell of the tiling's image with the first cell of its piece, and its tile if that has
 * a name. False if the image leaves the board. */
static bool label(size_t *labels, const tc_search *search, const uint32_t *motion)
{
    const tc_tiles *tiles = &search->task->tiles;
    for (size_t piece = 0; piece < search->depth; piece++) {
        const tc_move *move = move_at(search, piece);
        const uint32_t *cells = search->moves.cells + move->start;
        size_t kind = 1, first = SIZE_MAX;
        if (move->tile != TC_NO_PIECE)
            kind = tiles->tiles[move->tile].named ? 2 + move->tile : 0;
        for (size_t i = 0; i < move->area; i++) {
            if (motion[cells[i]] == TC_NO_PIECE)
                return false;
            first = motion[cells[i]] < first ? motion[cells[i]] : first;
        }
        for (size_t i = 0; i < move->area; i++)
            labels[motion[cells[i]]] = first * (tiles->count + 2) + kind;
    }
    return true;
}

static int compare_with_image(const tc_search *search, size_t motion)
{
    const tc_referee *referee = &search->referee;
    if (!label(referee->image, search, referee->motions[motion]))
        return 1;
    for (size_t cell = 0; cell < search->moves.volume; cell++)
        if (search->moves.flags[cell] && referee->original[cell] != referee->image[cell])
            return referee->original[cell] < referee->image[cell] ? -1 : 1;
    return 0;
}

/* Marks the pieces of an orbit under one motion of the group and those that must fix the tiling.
 * They take one colour, so it returns the least of their weights and `fewest`. */
static mpz_srcptr mark_orbit(const tc_search *search, size_t motion, size_t piece,
                             mpz_srcptr fewest)
{
    const tc_referee *referee = &search->referee;
    if (referee->marks[piece])
        return fewest;
    referee->marks[piece] = true;
    mpz_srcptr own = worth_at(search, piece)->weight;
    fewest = own != fewest && mpz_cmp(own, fewest) < 0 ? own : fewest;
    for (size_t i = !motion; i <= search->task->invariant; i++) {
        const uint32_t *images = referee->motions[i ? referee->order + i - 1 : motion];
        fewest = mark_orbit(search, motion, referee->owner[images[move_at(search, piece)->first]],
                            fewest);
    }
    return fewest;
}

/* False unless the tiling is the least of its class. By Burnside's lemma, the colourings that
 * differ are the mean of those that each motion fixes, over the motions that fix the tiling. */
static bool weigh(tc_search *search)
{
    tc_referee *referee = &search->referee;
    const size_t motions = referee->order + search->task->invariant;
    if (motions > 1)
        label(referee->original, search, referee->motions[0]);
    for (size_t g = referee->order; g < motions; g++)
        if (compare_with_image(search, g) != 0)
            return false;
    TC_INTEGER(product);
    mpz_set_ui(referee->weight, !referee->weighted);
    unsigned long fixing = 0;
    for (size_t g = 0; g < referee->order; g++) {
        const int order = g ? compare_with_image(search, g) : 0;
        if (order < 0)
            return false;
        if (order > 0 || !referee->weighted)
            continue;
        memset(referee->marks, false, search->depth);
        mpz_set_ui(product, 1);
        for (size_t piece = 0; piece < search->depth; piece++)
            if (!referee->marks[piece])
                mpz_mul(product, product,
                        mark_orbit(search, g, piece, worth_at(search, piece)->weight));
        mpz_add(referee->weight, referee->weight, product);
        fixing++;
    }
    if (fixing > 1)
        mpz_divexact_ui(referee->weight, referee->weight, fixing);
    return true;
}

bool tc_referee_admits(tc_search *search)
{
    const tc_task *task = search->task;
    tc_referee *referee = &search->referee;
    /* A board with no cells has no lines either. */
    for (unsigned axis = 0; search->depth > 0 && axis < TC_AXES; axis++)
        if ((task->fault_free >> axis & 1) && has_fault(search, axis))
            return false;
    const bool has_points = task->tatami || tc_task_counts_crossings(task);
    const bool needs_owners = has_points || task->maximal || task->invariant || referee->order > 1;
    for (size_t piece = 0; needs_owners && piece < search->depth; piece++)
        for (size_t i = 0; i < move_at(search, piece)->area; i++)
            referee->owner[search->moves.cells[move_at(search, piece)->start + i]] = piece;
    int64_t crossings = 0;
    for (size_t corner = 0; has_points && corner < search->moves.volume; corner++)
        crossings += is_crossing(search, tc_board_point(&task->board, corner));
    if ((task->tatami && crossings) || (task->maximal && has_room_for_more(search)))
        return false;
    for (size_t i = 0; i < task->statistics; i++) {
        referee->statistics[i] = task->crossings[i] ? crossings : 0;
        for (size_t piece = 0; piece < search->depth; piece++)
            referee->statistics[i] += worth_at(search, piece)->score[i];
    }
    return weigh(search);
}
