/* Predicts the work of an elimination from the widths of the board's lines. */
#include "engine/determinant/determinant_cost.h"

#include <math.h>

/* Sums over the lines of one sweep. A stop is a cell with no edge forward, where propagation must
 * settle a parameter. */
typedef struct profile {
    double spread; /* the front is this many lines wide: joins double it */
    bool mixed;    /* the join across the sweep breaks the colouring */
    double cells, edges, stops, widest;
    double cells_by_front, cells_by_square, stops_by_square;
} profile;

static void add_lines(profile *p, double lines, double cells, double stops)
{
    const double front = cells * p->spread, after = (cells - stops) * p->spread;
    p->cells += lines * cells;
    p->edges += lines * (cells - stops);
    p->stops += lines * stops;
    p->widest = fmax(p->widest, front);
    p->cells_by_front += lines * cells * front;
    p->cells_by_square += lines * cells * front * front;
    p->stops_by_square +=
        lines * stops * p->spread * (front * front + front * after + after * after) / 3;
}

static void read_picture(profile *p, const tc_board *board, unsigned axis)
{
    const size_t rows = board->size[TC_ROW], lines = board->size[axis];
    const size_t along = axis == TC_COL ? rows : 1, across = axis == TC_COL ? 1 : rows;
    const unsigned wall = axis == TC_COL ? TC_WALL_RIGHT : TC_WALL_DOWN;
    for (size_t line = 0; line < lines; line++) {
        size_t cells = 0, stops = 0;
        for (size_t place = 0; place < board->size[!axis]; place++) {
            const uint8_t *cell = board->picture + line * along + place * across;
            cells += *cell != 0;
            stops += *cell && (*cell & wall || line + 1 == lines || !cell[along]);
        }
        add_lines(p, 1, (double)cells, (double)stops);
    }
}

static profile profile_of(const tc_board *board, unsigned axis)
{
    enum { STRATA = 8 };
    profile p = {.spread = (board->join[axis] != TC_JOIN_NONE ? 2 : 1) *
                           (board->join[!axis] == TC_JOIN_TWISTED ? 2 : 1)};
    tc_join across[2] = {TC_JOIN_NONE, TC_JOIN_NONE};
    across[!axis] = board->join[!axis];
    p.mixed = !tc_joins_keep_colours(across, board->size[TC_ROW], board->size[TC_COL]);
    const double lines = (double)board->size[axis], width = (double)board->size[!axis];
    if (board->outline == TC_OUTLINE_PICTURE) {
        read_picture(&p, board, axis);
    } else if (board->outline == TC_OUTLINE_AZTEC) {
        for (unsigned i = 0; i < STRATA; i++)
            add_lines(&p, lines / STRATA, 1 + width * (i + 0.5) / STRATA, 1);
    } else {
        add_lines(&p, lines - 1, width, 0);
        add_lines(&p, 1, width, width);
    }
    p.stops += (double)board->hole_count;
    p.stops_by_square += (double)board->hole_count * p.widest * p.widest;
    return p;
}

/* Measured, for one vector of each kernel. */
typedef struct nanoseconds {
    double step, sum, product, inversion;
} nanoseconds;

static const nanoseconds kernel_costs[] = {[TC_SIMD_NONE] = {8, 3.7, 2.1, 260},
                                           [TC_SIMD_AVX2] = {8, 1.8, 2.0, 380},
                                           [TC_SIMD_AVX512] = {8, 2.2, 1.8, 330}};

static double pass_seconds(const profile *p, tc_goal goal, bool coloured, tc_simd simd)
{
    const nanoseconds *ns = &kernel_costs[simd];
    if (coloured && goal != TC_GOAL_EDGES) {
        const double sum = goal == TC_GOAL_SPLIT ? ns->sum + ns->product : ns->sum;
        return 1e-9 * (1000 + p->cells / 2 * ns->step + p->cells_by_front / 4 * sum +
                       p->stops_by_square / 4 * ns->product + p->stops / 2 * ns->inversion);
    }
    /* For each pair of cells and of places; two colours leave half the multipliers zero. */
    const double products =
        (p->mixed ? 1 : 0.5) + (goal == TC_GOAL_EDGES ? (p->mixed ? 2 : 1.5) : 0);
    return 1e-9 * (1000 + p->cells / 2 * (ns->inversion + 10 * ns->step) +
                   (p->cells_by_square / 2 * products + 4 * p->cells_by_front) * ns->product);
}

static double worker_bytes(const profile *p, tc_goal goal, bool coloured, tc_simd simd)
{
    const double vector = 8.0 * tc_elimination_lanes(simd), front = p->widest + 4;
    if (goal == TC_GOAL_EDGES)
        return (2 * front * front + 2 * front * p->cells) * vector + 152 * p->cells;
    return coloured ? front * front / 2 * vector : 2 * front * front * vector + 4 * p->cells;
}

tc_forecast tc_elimination_forecast(const tc_board *board, tc_goal goal, tc_simd simd)
{
    const bool coloured =
        tc_joins_keep_colours(board->join, board->size[TC_ROW], board->size[TC_COL]);
    const profile sweeps[2] = {profile_of(board, TC_ROW), profile_of(board, TC_COL)};
    /* Stored shards need no agreement on the axis: both give the same residues. */
    const unsigned axis = pass_seconds(&sweeps[TC_ROW], goal, coloured, TC_SIMD_NONE) <
                                  pass_seconds(&sweeps[TC_COL], goal, coloured, TC_SIMD_NONE)
                              ? TC_ROW
                              : TC_COL;
    const profile *p = &sweeps[axis];
    const double cells = p->cells,
                 volume = (double)board->size[TC_ROW] * (double)board->size[TC_COL];
    const double degree = 2 * (sweeps[TC_ROW].edges + sweeps[TC_COL].edges) / fmax(cells, 1);
    const double bound = cells * log2(fmax(0.875 * degree, 1.5)) / 4;
    const double points = goal == TC_GOAL_SPLIT ? cells / 2 + 1 : 1;
    const double passes = points * tc_pfaffians_needed(board->join[TC_ROW], board->join[TC_COL]);
    const double interpolation = 2e-9 * points * points * tc_elimination_lanes(simd);
    return (tc_forecast){
        .axis = axis,
        .cells = cells,
        .bits = bound * (board->outline == TC_OUTLINE_AZTEC ? 0.555 : 0.93),
        .primes = floor(bound / 49.9) + 1,
        .setup_seconds = 30e-6 + 150e-9 * cells + 10e-9 * volume,
        .batch_seconds = passes * pass_seconds(p, goal, coloured, simd) + interpolation,
        .shared_bytes = (coloured && goal != TC_GOAL_EDGES ? 56 : 36) * cells + 2 * volume,
        .worker_bytes = worker_bytes(p, goal, coloured, simd)};
}

unsigned tc_workers_that_fit(double reserved, double worker_bytes, const tc_machine *machine)
{
    const double fit = floor(((double)machine->memory - reserved) / fmax(worker_bytes, 1));
    return (unsigned)fmax(1, fmin(fit, machine->threads));
}
