/* The sweep of the array engine.
 *
 * The state at a cut is the set of dominoes that cross it. Its mask is that set XOR the mask of the
 * empty set, which is a chessboard pattern for dominoes alone, and is complemented from each cut to
 * the next. So a cell that nothing enters, and that sticks out in turn, keeps its bit: horizontal
 * dominoes cost nothing. Any other piece flips the bits of its cells from "nothing enters". */
#include <string.h>

#include "engine/arrays/arrays.h"

enum { MOST_MOVES = 3 * TC_MAX_PASS_BITS };

/* The moves that reach a mask cover disjoint sites, and determine the mask that they came from. The
 * last site is in no move, in a monomer, paired with the site before it, or paired further back. */
double tc_column_sweep_growth(const tc_board_columns *columns, const tc_mask_shape *shape)
{
    const unsigned sites = shape->side[shape->side[1] > shape->side[0]] + shape->shared;
    const double choices = 1 + columns->monomers + (columns->width > 1);
    double ways = 1, fewer = 0;
    for (unsigned site = 0; site < sites; site++) {
        const double more = choices * ways + fewer;
        fewer = ways;
        ways = more;
    }
    return ways;
}

static uint64_t all_sites(const tc_column_sweep *sweep)
{
    return tc_low_bits((unsigned)sweep->columns->sites);
}

static uint64_t empty_cut(const tc_column_sweep *sweep, uint64_t columns_done)
{
    return columns_done % 2 ? sweep->first_cut ^ all_sites(sweep) : sweep->first_cut;
}

static tc_column column_after(const tc_column_sweep *sweep, uint64_t columns_done)
{
    const uint64_t last = sweep->columns->length - 1;
    return tc_column_at(sweep->columns, sweep->backward ? last - columns_done : columns_done);
}

tc_status tc_column_sweep_init(tc_column_sweep *sweep, const tc_board_columns *columns,
                               tc_mask_space *space, bool backward, unsigned depth)
{
    *sweep = (tc_column_sweep){.columns = columns, .backward = backward, .depth = depth};
    for (uint64_t site = 0; !columns->monomers && site < (uint64_t)columns->sites; site++)
        sweep->first_cut |= (site % columns->width + site / columns->width) % 2 << site;
    /* Sweeps from the two ends must label the cut where they meet alike. */
    if (backward)
        sweep->first_cut = empty_cut(sweep, columns->length);
    return tc_mask_vector_init_unit(&sweep->vector, space, sweep->first_cut);
}

/* A piece goes to side 1 if it touches it. No piece is longer than the shared bits allow. */
static size_t list_moves(tc_mask_move *moves, const tc_column_sweep *sweep, const tc_column *column,
                         uint64_t empty)
{
    const tc_board_columns *columns = sweep->columns;
    const tc_mask_vector *vector = &sweep->vector;
    const uint64_t starts[] = {columns->monomers ? column->present : 0, column->joins_next,
                               column->joins_across};
    const uint64_t pieces[] = {1, 3, 1 | (uint64_t)1 << columns->width};
    size_t count = 0;
    for (unsigned site = 0; site < (unsigned)columns->sites; site++)
        for (size_t kind = 0; kind < sizeof pieces / sizeof *pieces; kind++) {
            const uint64_t bits = pieces[kind] << site;
            const unsigned side = tc_mask_side(&vector->layout.shape, 1, bits) != 0;
            if (starts[kind] >> site & 1 && side == vector->side)
                moves[count++] = (tc_mask_move){bits, empty & bits};
        }
    return count;
}

static tc_status find_program(const tc_mask_program **program, tc_column_sweep *sweep,
                              const tc_column *column, uint64_t columns_done)
{
    const tc_mask_vector *vector = &sweep->vector;
    tc_compiled_column *compiled = &sweep->compiled[vector->side][columns_done % 2];
    *program = &compiled->program;
    if (compiled->program.additions && !memcmp(&compiled->column, column, sizeof *column))
        return TC_OK;
    tc_mask_move moves[MOST_MOVES];
    const size_t count = list_moves(moves, sweep, column, empty_cut(sweep, columns_done));
    compiled->column = *column;
    return tc_mask_program_compile(&compiled->program, &vector->layout, vector->side, moves, count,
                                   &vector->space->budget);
}

/* Nothing may enter a `closed` site. A missing cell is a monomer that must be placed. */
static tc_status close_sites(tc_column_sweep *sweep, uint64_t closed, uint64_t missing)
{
    const tc_mask_map map = {closed, empty_cut(sweep, sweep->done[0]) & closed, missing};
    return closed ? tc_mask_vector_map(&sweep->vector, &map) : TC_OK;
}

tc_status tc_column_sweep_heed_walls(tc_column_sweep *sweep)
{
    return close_sites(sweep, column_after(sweep, sweep->done[0]).walled[sweep->backward], 0);
}

/* The two sides' moves in one column commute, so a side may run a column ahead of the other: a pass
 * finishes one column and starts the next. Holes and walls wait until the sides are level. */
tc_status tc_column_sweep_pass(tc_column_sweep *sweep, uint64_t goal)
{
    const unsigned side = sweep->vector.side;
    const tc_mask_program *programs[TC_MAX_PASS_PROGRAMS];
    size_t count = 0;
    uint64_t next = sweep->done[side];
    for (; count < sweep->depth && next < goal && next <= sweep->done[!side]; next++) {
        const tc_column column = column_after(sweep, next);
        if (next == sweep->entered) {
            const uint64_t missing = all_sites(sweep) & ~column.present;
            const uint64_t closed = missing | column.walled[sweep->backward];
            if (closed && count)
                break;
            TC_TRY(close_sites(sweep, closed, missing));
            sweep->entered++;
        }
        TC_TRY(find_program(programs + count++, sweep, &column, next));
    }
    sweep->done[side] = next;
    return tc_mask_vector_pass(&sweep->vector, programs, count);
}

tc_status tc_column_sweep_advance(tc_column_sweep *sweep, uint64_t count)
{
    while (sweep->done[0] < count || sweep->done[1] < count)
        TC_TRY(tc_column_sweep_pass(sweep, count));
    return TC_OK;
}

void tc_column_sweep_get_closed(mpz_t count, const tc_column_sweep *sweep)
{
    tc_mask_vector_get(count, &sweep->vector, empty_cut(sweep, sweep->done[0]));
}
