/* The broken profile over GMP integers, with holes and walls. */
#include "engine/arrays/plain_sweep.h"

#include "base/base.h"

/* Bit r of a mask says that the next cell of row r is covered. */
static void cover_cell(mpz_ptr next, mpz_ptr now, const tc_board *board, tc_point cell,
                       bool monomers)
{
    const size_t here = (size_t)1 << cell.at[TC_ROW], masks = (size_t)1 << board->size[TC_ROW];
    const uint8_t flags = tc_board_cell(board, cell);
    for (size_t mask = 0; mask < masks; mask++) {
        if (!mpz_sgn(now + mask))
            continue;
        const bool vacant = flags && !(mask & here);
        if (flags ? !vacant || monomers : !(mask & here))
            mpz_add(next + (mask & ~here), next + (mask & ~here), now + mask);
        if (vacant && !(flags & TC_WALL_RIGHT))
            mpz_add(next + (mask | here), next + (mask | here), now + mask);
        if (vacant && !(flags & TC_WALL_DOWN) && 2 * here < masks && !(mask & 2 * here))
            mpz_add(next + (mask | 2 * here), next + (mask | 2 * here), now + mask);
        mpz_set_ui(now + mask, 0);
    }
}

static tc_status plain_count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    const tc_board *board = &query->task->board;
    const size_t masks = (size_t)1 << board->size[TC_ROW];
    tc_integers counts;
    TC_TRY(tc_integers_init(&counts, 2 * masks, run->error));
    size_t now = 0;
    mpz_set_ui(counts.values, 1);
    for (size_t i = 0; i < tc_board_volume(board); i++, now ^= masks)
        cover_cell(counts.values + (now ^ masks), counts.values + now, board,
                   tc_board_point(board, i), query->task->tiles.count > 1);
    mpz_set(values, counts.values + now);
    tc_integers_clear(&counts);
    return TC_OK;
}

static tc_status plain_estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                                tc_error *error)
{
    (void)query, (void)machine, (void)error;
    *cost = (tc_cost){0};
    return TC_OK;
}

const tc_engine plain_engine = {.method = "transfer",
                                .name = "plain",
                                .supports = TC_HOLES | TC_DIAMOND | TC_SOLID | TC_OTHER_TILES,
                                .estimate = plain_estimate,
                                .count = plain_count};
