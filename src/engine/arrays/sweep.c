/* The sweep of the array engine.
 *
 * The state at a cut is the set of dominoes that cross it. Its mask is that set XOR the mask of the
 * empty set, which is a chessboard pattern for dominoes alone, and is complemented from each cut to
 * the next. So a cell that nothing enters, and that sticks out in turn, keeps its bit: horizontal
 * dominoes cost nothing. Any other piece flips the bits of its cells from "nothing enters". */
#include "engine/arrays/arrays.h"

enum { MOST_MOVES = 3 * TC_MAX_PASS_BITS, MOST_DEPTH = 2 };

static uint64_t all_sites(const tc_column_sweep *sweep)
{
    return tc_low_bits((unsigned)sweep->route->columns.sites);
}

static uint64_t empty_cut(const tc_column_sweep *sweep, uint64_t columns_done)
{
    return columns_done % 2 ? sweep->first_cut ^ all_sites(sweep) : sweep->first_cut;
}

static tc_column column_after(const tc_column_sweep *sweep, uint64_t columns_done)
{
    const tc_board_columns *columns = &sweep->route->columns;
    return tc_column_at(columns,
                        sweep->backward ? columns->length - 1 - columns_done : columns_done);
}

tc_status tc_column_sweep_init(tc_column_sweep *sweep, const tc_array_route *route, bool backward,
                               tc_budget *budget)
{
    const tc_board_columns *columns = &route->columns;
    tc_mask_vector *vector = &sweep->vector;
    *sweep = (tc_column_sweep){route, backward};
    for (uint64_t site = 0; !columns->monomers && site < (uint64_t)columns->sites; site++)
        sweep->first_cut |= (site % columns->width + site / columns->width) % 2 << site;
    /* Sweeps from the two ends must label the cut where they meet alike. */
    if (backward)
        sweep->first_cut = empty_cut(sweep, columns->length);
    TC_TRY(tc_mask_vector_init(vector, &route->format,
                               tc_mask_grade(&route->format, sweep->first_cut), budget));
    TC_TRY(tc_mask_vector_add_limb(vector));
    vector->planes[0][tc_mask_place(vector, sweep->first_cut)] = route->format.modulus != 1;
    return TC_OK;
}

/* A piece goes to side 1 if it touches it. No piece is longer than the shared bits allow. */
static tc_status compile(tc_mask_program *program, const tc_column_sweep *sweep,
                         const tc_column *column, uint64_t empty)
{
    const tc_board_columns *columns = &sweep->route->columns;
    const uint64_t starts[] = {columns->monomers ? column->present : 0, column->joins_next,
                               column->joins_across};
    const uint64_t pieces[] = {1, 3, 1 | (uint64_t)1 << columns->width};
    tc_mask_move moves[MOST_MOVES];
    size_t count = 0;
    for (unsigned site = 0; site < (unsigned)columns->sites; site++)
        for (size_t kind = 0; kind < sizeof pieces / sizeof *pieces; kind++) {
            const uint64_t bits = pieces[kind] << site;
            const unsigned side = tc_mask_side(&sweep->route->format, 1, bits) != 0;
            if (starts[kind] >> site & 1 && side == sweep->vector.side)
                moves[count++] = (tc_mask_move){bits, empty & bits};
        }
    return tc_mask_program_compile(program, &sweep->vector, moves, count);
}

/* Nothing may enter a `closed` site. A missing cell is a monomer that must be placed. */
static tc_status close_sites(tc_column_sweep *sweep, uint64_t closed, uint64_t missing)
{
    const tc_mask_map map = {closed, empty_cut(sweep, sweep->done[0]) & closed, missing};
    return closed ? tc_mask_vector_map(&sweep->vector, &sweep->vector, map) : TC_OK;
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
    const tc_mask_program *programs[MOST_DEPTH + 1] = {NULL};
    size_t count = 0;
    uint64_t next = sweep->done[side];
    for (; count < sweep->route->depth && next < goal && next <= sweep->done[!side]; next++) {
        const tc_column column = column_after(sweep, next);
        if (next == sweep->entered) {
            const uint64_t missing = all_sites(sweep) & ~column.present;
            const uint64_t closed = missing | column.walled[sweep->backward];
            if (closed && count)
                break;
            TC_TRY(close_sites(sweep, closed, missing));
            sweep->entered++;
        }
        tc_mask_program *program = &sweep->programs[side][next % 2];
        tc_column *compiled = &sweep->compiled[side][next % 2];
        if (!program->additions || memcmp(compiled, &column, sizeof column) != 0)
            TC_TRY(compile(program, sweep, &column, empty_cut(sweep, next)));
        *compiled = column;
        programs[count++] = program;
    }
    sweep->done[side] = next;
    return tc_mask_vector_pass(&sweep->vector, programs);
}

void tc_column_sweep_get_closed(mpz_t count, const tc_column_sweep *sweep)
{
    tc_mask_vector_get(count, &sweep->vector, empty_cut(sweep, sweep->done[0]));
}

/* In a snapshot a sweep is these words, and then its planes. */
enum { STARTED, DONE, ENTERED = DONE + 2, SIDE, GRADE, LIMBS, HEADER_WORDS };

void tc_column_sweep_save(const tc_column_sweep *sweep, tc_snapshot *snapshot)
{
    const tc_mask_vector *vector = &sweep->vector;
    const uint64_t header[HEADER_WORDS] = {
        sweep->route != NULL, sweep->done[0],          sweep->done[1], sweep->entered,
        vector->side,         (uint64_t)vector->grade, vector->limbs};
    tc_snapshot_write(snapshot, header, sizeof header);
    for (size_t limb = 0; limb < vector->limbs; limb++)
        tc_snapshot_write(snapshot, vector->planes[limb], vector->words * sizeof(uint64_t));
}

tc_status tc_column_sweep_resume(tc_column_sweep *sweep, tc_snapshot *snapshot, uint64_t latest)
{
    uint64_t header[HEADER_WORDS] = {0};
    if (snapshot->found)
        TC_TRY(tc_snapshot_read(snapshot, header, sizeof header));
    if (!header[STARTED] || header[DONE] > latest || header[DONE + 1] > latest)
        return TC_OK;
    if (header[SIDE] > 1 || !header[LIMBS])
        return tc_snapshot_reject(snapshot);
    tc_mask_vector *vector = &sweep->vector;
    tc_budget_free(vector->budget, vector->planes[0]);
    TC_TRY(tc_mask_vector_init(vector, vector->format, (int)header[GRADE], vector->budget));
    vector->side = (unsigned)header[SIDE];
    sweep->done[0] = header[DONE];
    sweep->done[1] = header[DONE + 1];
    sweep->entered = header[ENTERED];
    for (size_t limb = 0; limb < header[LIMBS]; limb++) {
        TC_TRY(tc_mask_vector_add_limb(vector));
        TC_TRY(tc_snapshot_read(snapshot, vector->planes[limb], vector->words * sizeof(uint64_t)));
    }
    return TC_OK;
}
