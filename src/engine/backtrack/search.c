/* The depth-first walk through every tiling: fill the first empty cell in every possible way. */
#include "engine/backtrack/search.h"

tc_status tc_search_init(tc_search *search, const tc_task *task, const tc_run *run)
{
    *search =
        (tc_search){task, {run}, .limited = tc_tiles_are_limited(&task->tiles), .fresh = true};
    const double bytes = tc_moves_bytes(task);
    if (bytes > (double)run->machine.memory)
        return tc_fail(run->error, TC_LIMIT, "walking through %s needs %s and the limit is %s",
                       tc_task_name(task).text, tc_show_bytes(bytes).text,
                       tc_show_bytes((double)run->machine.memory).text);
    TC_TRY(tc_moves_find(search));
    TC_TRY(tc_referee_init(search));
    const size_t volume = search->moves.volume;
    TC_TRY_RESERVE(&search->budget, search->filled, volume / 64 + 2);
    TC_TRY_RESERVE(&search->budget, search->path, volume);
    TC_TRY_RESERVE(&search->budget, search->used, task->tiles.count);
    for (size_t cell = 0; cell < volume; cell++)
        search->filled[cell / 64] |= (uint64_t)!search->moves.flags[cell] << cell % 64;
    return TC_OK;
}

void tc_search_clear(tc_search *search)
{
    for (size_t i = 0; i < search->moves.worth_count; i++)
        tc_worth_clear(&search->moves.worths[i]);
    if (search->referee.active)
        mpz_clear(search->referee.weight);
    tc_budget_clear(&search->budget);
}

static inline bool fits(const tc_search *search, const tc_move *move)
{
    const uint64_t *words = search->filled + move->first / 64;
    if ((words[0] & move->masks[0]) | (words[1] & move->masks[1]))
        return false;
    for (uint32_t i = 0; move->is_wide && i < move->area; i++)
        if (tc_search_is_filled(search, search->moves.cells[move->start + i]))
            return false;
    return !search->limited ||
           search->used[move->tile] < search->task->tiles.tiles[move->tile].max_copies;
}

/* The first move in [from, end) that fits, or `end`. */
static inline uint32_t next_fit(const tc_search *search, uint32_t from, uint32_t end)
{
    while (from < end && !fits(search, &search->moves.moves[from]))
        from++;
    return from;
}

/* Lays a piece or takes it back, which changes its tile's copies by 1 or -1. */
static inline void toggle(tc_search *search, const tc_move *move, int64_t change)
{
    const uint32_t *cells = search->moves.cells + move->start;
    for (uint32_t i = 0; move->is_wide && i < move->area; i++)
        search->filled[cells[i] / 64] ^= (uint64_t)1 << cells[i] % 64;
    if (!move->is_wide) {
        search->filled[move->first / 64] ^= move->masks[0];
        search->filled[move->first / 64 + 1] ^= move->masks[1];
    }
    if (search->limited)
        search->used[move->tile] += (uint64_t)change;
}

static inline void push(tc_search *search, uint32_t number)
{
    toggle(search, &search->moves.moves[number], 1);
    search->path[search->depth++] = number;
}

static inline uint32_t pop(tc_search *search)
{
    const uint32_t number = search->path[--search->depth];
    toggle(search, &search->moves.moves[number], -1);
    return number;
}

/* Every cell before `from` is filled. Gives the volume when all are. */
static inline size_t first_empty(const tc_search *search, size_t from)
{
    size_t word = from / 64;
    while (search->filled[word] == UINT64_MAX)
        word++;
    return word * 64 + (size_t)__builtin_ctzll(~search->filled[word]);
}

static bool admitted(tc_search *search)
{
    const tc_tiles *tiles = &search->task->tiles;
    for (size_t i = 0; search->limited && i < tiles->count; i++)
        if (search->used[i] < tiles->tiles[i].min_copies)
            return false;
    return !search->referee.active || tc_referee_admits(search);
}

tc_outcome tc_search_next(tc_search *search, uint64_t *budget)
{
    const uint32_t *start = search->moves.start;
    size_t cell = search->depth ? search->moves.moves[search->path[search->depth - 1]].first : 0;
    for (;;) {
        uint32_t from;
        if (search->fresh) {
            cell = first_empty(search, cell);
            if (cell == search->moves.volume) {
                search->fresh = false;
                /* Judging a whole tiling costs about a step for each cell. */
                const uint64_t price = search->referee.active ? cell : 0;
                *budget -= price < *budget ? price : *budget;
                if (admitted(search))
                    return TC_SEARCH_FOUND;
                continue;
            }
            from = start[cell];
        } else {
            if (search->depth == 0)
                return TC_SEARCH_DONE;
            if (*budget == 0)
                return TC_SEARCH_PAUSED;
            --*budget;
            from = pop(search);
            cell = search->moves.moves[from++].first;
        }
        const uint32_t number = next_fit(search, from, start[cell + 1]);
        search->fresh = number < start[cell + 1];
        if (search->fresh)
            push(search, number);
    }
}

tc_placement tc_search_piece(const tc_search *search, size_t depth)
{
    const tc_move *move = &search->moves.moves[search->path[depth]];
    return (tc_placement){move->tile, move->shape,
                          tc_board_point(&search->task->board, move->offset)};
}

tc_status tc_search_descend(tc_search *search, tc_guide_fn guide, void *context)
{
    while (search->depth)
        pop(search);
    search->fresh = true;
    for (size_t cell = first_empty(search, 0); cell < search->moves.volume;
         cell = first_empty(search, cell)) {
        const uint32_t end = search->moves.start[cell + 1];
        uint32_t number = next_fit(search, search->moves.start[cell], end);
        bool keep = false;
        while (!keep && number < end) {
            const uint32_t next = next_fit(search, number + 1, end);
            push(search, number);
            TC_TRY(guide(context, search, next == end, &keep));
            if (!keep)
                pop(search);
            number = next;
        }
        if (!keep) {
            /* Everything below this point lies behind the guide. */
            search->fresh = false;
            break;
        }
    }
    return TC_OK;
}
