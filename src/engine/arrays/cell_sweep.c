/* The broken profile, a cell at a time, in place in a flat array of residues. Bit r of an index
 * says that the last cell of row r waits for a partner. */
#include "engine/arrays/cell_sweep.h"

#include <string.h>

#include "arith/modular.h"
#include "base/memory.h"

enum { MOST_ROWS = 47, TICK_QUADS = 1 << 22, TEAM_QUADS = 1 << 16 };
static const double NS_PER_STATE = 1.55;

typedef struct profile {
    uint64_t *counts;
    uint64_t modulus;
    size_t quads; /* sets of four states that differ in two adjacent bits */
    unsigned threads;
} profile;

static uint64_t side_length(const tc_query *query, bool longer)
{
    const uint64_t *size = query->task->board.size;
    return (size[TC_COL] > size[TC_ROW]) == longer ? size[TC_COL] : size[TC_ROW];
}

bool tc_cell_sweep_suits(const tc_query *query)
{
    const tc_board *board = &query->task->board;
    const uint64_t rows = side_length(query, false);
    return query->alternate && query->task->tiles.count > 1 && !query->series &&
           tc_board_is_full(board) && board->size[TC_LAYER] == 1 && rows >= 2 && rows <= MOST_ROWS;
}

static size_t quads_of(const tc_query *query)
{
    return (size_t)1 << (side_length(query, false) - 2);
}

static unsigned threads_for(const tc_query *query, const tc_machine *machine)
{
    return quads_of(query) < TEAM_QUADS ? 1 : machine->threads;
}

void tc_cell_sweep_price(tc_cost *cost, const tc_query *query, const tc_machine *machine)
{
    const double states = 4 * (double)quads_of(query);
    const double cells = (double)side_length(query, false) * (double)side_length(query, true);
    cost->seconds = 1e-9 * NS_PER_STATE * states * cells / threads_for(query, machine);
    cost->bytes = states * sizeof(uint64_t);
    cost->vectorised = false;
}

/* The new cell waits, or is a monomer, or pairs with the waiting cell on its left or above it. */
static void cover_cell(profile p, unsigned row, size_t first, size_t end)
{
    const size_t here = (size_t)1 << row, other = row ? here >> 1 : 2;
    const size_t low = (row ? other : here) - 1;
    const uint64_t from_above = row ? UINT64_MAX : 0;
    for (size_t quad = first; quad < end; quad++) {
        uint64_t *at = p.counts + ((quad & ~low) << 2 | (quad & low));
        const uint64_t neither = at[0], only_other = at[other];
        at[0] = tc_add_mod(tc_add_mod(neither, at[here], p.modulus), only_other & from_above,
                           p.modulus);
        at[other] = tc_add_mod(only_other, at[here | other], p.modulus);
        at[here] = neither;
        at[here | other] = only_other;
    }
}

static void cover_cell_in_team(profile p, unsigned row, size_t first, size_t count)
{
    if (p.threads == 1) {
        cover_cell(p, row, first, first + count);
        return;
    }
    TC_OMP(parallel for num_threads(p.threads))
    for (size_t part = 0; part < p.threads; part++)
        cover_cell(p, row, first + count * part / p.threads,
                   first + count * (part + 1) / p.threads);
}

static tc_status cover_board(profile p, unsigned rows, uint64_t columns, const tc_run *run)
{
    const size_t batch = p.quads < TICK_QUADS ? p.quads : TICK_QUADS;
    size_t unreported = 0;
    for (uint64_t column = 0; column < columns; column++)
        for (unsigned row = 0; row < rows; row++)
            for (size_t first = 0; first < p.quads; first += batch) {
                cover_cell_in_team(p, row, first, batch);
                unreported = (unreported + batch) % TICK_QUADS;
                if (!unreported)
                    TC_TRY(
                        tc_run_tick(run, ((double)column + (double)row / rows) / (double)columns));
            }
    return TC_OK;
}

tc_status tc_cell_sweep_count(uint64_t *residue, const tc_query *query, uint64_t modulus,
                              const tc_run *run)
{
    const size_t bytes = 4 * quads_of(query) * sizeof(uint64_t);
    if (bytes > run->machine.memory)
        return tc_fail(run->error, TC_LIMIT, "the sweep needs %s and the limit is %s",
                       tc_show_bytes((double)bytes).text,
                       tc_show_bytes((double)run->machine.memory).text);
    const profile p = {tc_pages_alloc(bytes), modulus, quads_of(query),
                       threads_for(query, &run->machine)};
    if (!p.counts)
        return tc_out_of_memory(run->error);
    /* Writing every page before any is read keeps the huge pages. */
    memset(p.counts, 0, bytes);
    p.counts[0] = 1 % p.modulus;
    const tc_status status =
        cover_board(p, (unsigned)side_length(query, false), side_length(query, true), run);
    *residue = p.counts[0];
    tc_pages_free(p.counts, bytes);
    return status;
}
