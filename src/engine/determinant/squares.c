/* The determinant engine for plain dominoes on a flat board of squares, wrapped or not.
 *
 * Colour the board like a chessboard, and make a matrix with a row for each black cell, a column
 * for each white one, and 1 where they touch. Each tiling is one term of its determinant, and
 * Kasteleyn showed how to put in signs so that all those terms agree. For 2 x 2 the rows are (1, 1)
 * and (-1, 1), and the determinant is 2.
 *
 * This is a shortcut to the Pfaffian of planar.c. It needs no cover, its cost follows from the
 * widths of the board's lines, and it has a tighter bound. */
#include <math.h>

#include "engine/determinant/pfaffian.h"

static bool marks_axis(const tc_task *task, unsigned axis)
{
    const tc_shape *shapes = task->tiles.tiles[0].shapes;
    return task->tally == TC_TALLY_SPLIT && shapes[shapes[0].extent[axis] == 1].score[0];
}

/* Whether every domino covers both colours of a chessboard. */
static bool keeps_colours(const tc_board *board)
{
    for (unsigned axis = 0; axis < 2; axis++)
        if ((board->join[axis] == TC_JOIN_PLAIN && board->size[axis] % 2 == 1) ||
            (board->join[axis] == TC_JOIN_TWISTED && board->size[0] % 2 == board->size[1] % 2))
            return false;
    return true;
}

/* A propagation along one axis, line by line. */
typedef struct profile {
    double spread; /* it has this many parameters for each cell of a line: joins double them */
    double cells, edges, widest;
    tc_pass_work work;
} profile;

/* A stop is a cell with no edge forward, where it must settle a parameter. */
static void add_lines(profile *p, double lines, double cells, double stops)
{
    const double before = cells * p->spread, after = (cells - stops) * p->spread;
    const double settled = lines * stops * p->spread;
    p->cells += lines * cells;
    p->edges += lines * (cells - stops);
    p->widest = fmax(p->widest, before);
    p->work.sums += lines * cells / 2 * before;
    p->work.products += settled * 2 * (before * before + before * after + after * after) / 3;
    p->work.inversions += settled;
}

static void read_picture(profile *p, const tc_board *board, unsigned axis)
{
    const size_t lines = board->size[axis], along = tc_cell_in_line(board, axis, 1, 0);
    for (size_t line = 0; line < lines; line++) {
        size_t cells = 0, stops = 0;
        for (size_t place = 0; place < board->size[!axis]; place++) {
            const uint8_t *cell = board->picture + tc_cell_in_line(board, axis, line, place);
            cells += *cell != 0;
            stops += *cell && (*cell & tc_side(axis, true) || line + 1 == lines || !cell[along]);
        }
        add_lines(p, 1, (double)cells, (double)stops);
    }
}

static profile profile_of(const tc_board *board, unsigned axis)
{
    enum { STRATA = 8 };
    profile p = {.spread = (board->join[axis] != TC_JOIN_NONE ? 1 : 0.5) *
                           (board->join[!axis] == TC_JOIN_TWISTED ? 2 : 1)};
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
    p.work.steps = p.cells / 2;
    p.work.inversions += (double)board->hole_count / 2;
    p.work.products += (double)board->hole_count * p.widest * p.widest;
    p.work.vectors = 2 * (p.widest + 2) * (p.widest + 2);
    return p;
}

/* Instant unless the board is a picture, which is read once for each axis. Either axis gives the
 * same residues, so stored work need not agree on it. */
static tc_pfaffian_size guess_size(unsigned *axis, const tc_task *task)
{
    const tc_board *board = &task->board;
    const profile sweeps[2] = {profile_of(board, TC_ROW), profile_of(board, TC_COL)};
    *axis = tc_pass_seconds(&sweeps[TC_ROW].work, TC_SIMD_NONE) <
                    tc_pass_seconds(&sweeps[TC_COL].work, TC_SIMD_NONE)
                ? TC_ROW
                : TC_COL;
    const profile *p = &sweeps[*axis];
    const bool is_split = task->tally == TC_TALLY_SPLIT, coloured = keeps_colours(board);
    const double degree = 2 * (sweeps[TC_ROW].edges + sweeps[TC_COL].edges) / fmax(p->cells, 1);
    tc_pfaffian_size size = {.work = p->work,
                             .terms = tc_pfaffians_needed(board->join[TC_ROW], board->join[TC_COL]),
                             .points = is_split ? floor(p->cells / 4) + 1 : 1,
                             .width = is_split ? p->cells / 2 + 1 : 1,
                             .bits = p->cells * log2(fmax(0.875 * degree, 1.5)) / 4,
                             .per_window = TC_MAX_LANES,
                             .vertices = p->cells,
                             .shared_bytes = (coloured ? 125 : 250) * p->cells +
                                             7 * (double)tc_board_volume(board)};
    size.work.products += is_split ? size.work.sums : 0;
    const tc_pass_work fronts = tc_guess_fronts(p->cells, 2 * p->widest, coloured);
    if (!coloured ||
        tc_pass_seconds(&fronts, TC_SIMD_NONE) < tc_pass_seconds(&size.work, TC_SIMD_NONE) / 2)
        size.work = fronts;
    return size;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const tc_task *task = query->task;
    if (task->tally == TC_TALLY_SPLIT && marks_axis(task, TC_ROW) == marks_axis(task, TC_COL))
        return tc_fail(error, TC_UNSUPPORTED, "it splits a count only by direction");
    TC_TRY(tc_accept_pfaffian_query(query, error));
    unsigned axis;
    const tc_pfaffian_size size = guess_size(&axis, task);
    tc_price_size(cost, &size, query->modulus, machine);
    cost->bits *= task->board.outline == TC_OUTLINE_AZTEC ? 0.555 : 0.93;
    return TC_OK;
}

typedef struct grid {
    const tc_board *board;
    uint8_t *flags;
    uint32_t *vertex_at; /* 1 more than each cell's vertex, or 0 */
    tc_pfaffian pfaffian;
} grid;

/* Whether a domino fits on two cells, of which the second follows along an axis. */
static inline bool are_joined(const grid *g, size_t cell, size_t next, unsigned axis)
{
    return g->flags[cell] && g->flags[next] && !(g->flags[cell] & tc_side(axis, true)) &&
           cell != next;
}

/* A double edge, which takes a short circumference, is one entry of size at most 2. */
static inline unsigned squared_length(const grid *g, size_t cell, bool is_short)
{
    const tc_pair_graph *graph = &g->pfaffian.graph;
    const uint32_t *first = graph->first + g->vertex_at[cell] - 1;
    unsigned sum = first[1] - first[0];
    for (uint32_t i = first[0]; is_short && i < first[1]; i++)
        for (uint32_t j = first[0]; j < i; j++)
            if (tc_dart_head(graph, graph->darts[i]) == tc_dart_head(graph, graph->darts[j]))
                sum += 2;
    return sum;
}

/* A row is shortened by a quarter of each of the earlier rows two cells up and two cells left.
 * Unless a circumference is short, each of those shares one column with it and none with the other.
 * So each takes 8 - d sixteenths from its squared length, where d is that row's own. */
static inline unsigned shortening(const grid *g, size_t cell, unsigned axis)
{
    const size_t stride = tc_cell_in_line(g->board, axis, 1, 0);
    const bool shares = are_joined(g, cell - stride, cell, axis) &&
                        are_joined(g, cell - 2 * stride, cell - stride, axis);
    return shares ? 8 - squared_length(g, cell - 2 * stride, false) : 0;
}

/* Those row operations keep the determinant, which is the Pfaffian squared; so by Hadamard's
 * inequality the product of the squared lengths bounds its fourth power. Stored residues are known
 * by this number. */
static uint64_t bound_bits(const grid *g)
{
    const tc_board *board = g->board;
    bool is_short = false;
    for (unsigned axis = 0; axis < 2; axis++)
        is_short |= board->join[axis] != TC_JOIN_NONE && board->size[axis] < 5;
    /* The product is at most mantissa * 2^exponent: every shift rounds up. */
    uint64_t mantissa = (uint64_t)1 << 49;
    int64_t exponent = -49;
    for (uint64_t col = 0, cell = 0; col < board->size[TC_COL]; col++)
        for (uint64_t row = 0; row < board->size[TC_ROW]; row++, cell++) {
            unsigned length = g->flags[cell] ? 16 * squared_length(g, cell, is_short) : 0;
            length -= row >= 2 && !is_short ? shortening(g, cell, TC_ROW) : 0;
            length -= col >= 2 && !is_short ? shortening(g, cell, TC_COL) : 0;
            mantissa *= length > 16 ? length : 16;
            const int excess = 14 - __builtin_clzll(mantissa);
            mantissa = (mantissa >> excess) + 1;
            exponent += excess - 4;
        }
    /* The mantissa is at most 2^50, and the coefficients of several terms sum to at most 2. */
    const bool several = tc_pfaffians_needed(board->join[TC_ROW], board->join[TC_COL]) > 1;
    return (uint64_t)(exponent + 50) / 4 + 1 + several;
}

/* In the order of a sweep along `axis`. A twist across the sweep joins each line to its mirror
 * image, so those are taken in pairs. Returns how many they are. */
static uint32_t number_cells(const grid *g, unsigned axis)
{
    const size_t lines = g->board->size[axis];
    const bool folded = g->board->join[!axis] == TC_JOIN_TWISTED;
    uint32_t count = 0;
    for (size_t i = 0; i < lines; i++) {
        const size_t line = !folded ? i : i % 2 ? lines - 1 - i / 2 : i / 2;
        for (size_t place = 0; place < g->board->size[!axis]; place++) {
            const size_t cell = tc_cell_in_line(g->board, axis, line, place);
            g->vertex_at[cell] = g->flags[cell] ? ++count : 0;
        }
    }
    return count;
}

static tc_status draw_edges(const grid *g, const tc_board_drawing *drawing, unsigned axis,
                            tc_edge_kind kind)
{
    const tc_board *board = g->board;
    const size_t stride = tc_cell_in_line(board, axis, 1, 0);
    for (uint64_t col = 0, cell = 0; col < board->size[TC_COL]; col++)
        for (uint64_t row = 0; row < board->size[TC_ROW]; row++, cell++) {
            const bool over_seam = (axis == TC_ROW ? row : col) + 1 == board->size[axis];
            size_t next = cell + stride;
            if (over_seam) {
                tc_point beyond = {{row + !axis, col + axis}};
                next = tc_board_locate(board, &beyond) ? tc_board_index(board, beyond) : cell;
            }
            if (are_joined(g, cell, next, axis))
                TC_TRY(tc_draw_edge(drawing, cell, next, axis, over_seam, kind, 0));
        }
    return TC_OK;
}

static tc_status draw_graph(grid *g, const tc_task *task, tc_budget *budget)
{
    tc_pair_graph *graph = &g->pfaffian.graph;
    TC_TRY(tc_board_check_drawable(g->board, budget->run->error));
    if (!TC_BUDGET_RESERVE(budget, g->flags, tc_board_volume(g->board)) ||
        !TC_BUDGET_RESERVE(budget, g->vertex_at, tc_board_volume(g->board)))
        return TC_LIMIT;
    tc_board_paint(g->flags, g->board);
    unsigned sweep;
    guess_size(&sweep, task);
    const size_t vertices = number_cells(g, sweep);
    TC_TRY(tc_pair_graph_init(graph, vertices, 2 * vertices, budget));
    tc_board_drawing drawing;
    TC_TRY(tc_board_drawing_init(&drawing, graph, g->board, g->vertex_at));
    for (unsigned axis = 0; axis < 2; axis++)
        TC_TRY(draw_edges(g, &drawing, axis, (tc_edge_kind){.score = marks_axis(task, axis)}));
    return tc_index_darts(graph);
}

static tc_status count_within(tc_budget *budget, mpz_ptr values, const tc_query *query)
{
    grid g = {&query->task->board, .pfaffian = {.query = *query, .has_own_bound = true}};
    TC_TRY(draw_graph(&g, query->task, budget));
    TC_TRY(tc_plan_pfaffian(&g.pfaffian));
    /* Stored residues have the full bound on an even board of no two colours, tiled or not. */
    const bool is_bounded =
        g.pfaffian.exists || (g.pfaffian.graph.vertices % 2 == 0 && !keeps_colours(g.board));
    if (is_bounded && !query->modulus)
        g.pfaffian.factor.bits = bound_bits(&g);
    return tc_evaluate_pfaffian(values, &g.pfaffian, tc_determinant_engine.name);
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    tc_budget budget = {.run = run};
    const tc_status status = count_within(&budget, values, query);
    tc_budget_clear(&budget);
    return status;
}

const tc_engine tc_determinant_engine = {.method = "determinant",
                                         .name = "determinant",
                                         .kin = "determinant",
                                         .supports = TC_FLAT_REGIONS | TC_SPLIT,
                                         .estimate = estimate,
                                         .count = count};
