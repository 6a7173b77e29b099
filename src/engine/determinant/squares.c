/* The determinant engine for plain dominoes on a flat board of squares, wrapped or not.
 *
 * Colour the board like a chessboard, and make a matrix with a row for each black cell, a column
 * for each white one, and 1 where they touch. Each tiling is one term of its determinant, and
 * Kasteleyn showed how to put in signs so that all those terms agree. For 2 x 2 the rows are (1, 1)
 * and (-1, 1), and the determinant is 2.
 *
 * This is a shortcut to the Pfaffian of planar.c. It needs no cover, its cost follows from the
 * widths of the board's lines, and it has a tighter bound. */
#include "engine/determinant/determinant.h"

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

typedef struct sweep {
    unsigned axis;
    double cells, parameters, seconds;
} sweep;

/* A propagation along an axis, which is instant unless the board is a picture. It has a parameter
 * for every two cells of a line, and joins double them. A cell with none ahead settles its own. */
static sweep guess_sweep(const tc_board *board, unsigned axis)
{
    const size_t lines = board->size[axis], ahead = tc_cell_in_line(board, axis, 1, 0);
    const bool is_picture = board->outline == TC_OUTLINE_PICTURE;
    double widest = is_picture ? 0 : (double)board->size[!axis];
    double ends = widest + 3 * (double)board->hole_count;
    double cells = (double)lines * widest / (board->outline == TC_OUTLINE_AZTEC ? 2 : 1);
    for (size_t line = 0; is_picture && line < lines; line++) {
        size_t width = 0, stops = 0;
        for (size_t place = 0; place < board->size[!axis]; place++) {
            const uint8_t *cell = board->picture + tc_cell_in_line(board, axis, line, place);
            width += *cell != 0;
            stops += *cell && (*cell & tc_side(axis, true) || line + 1 == lines || !cell[ahead]);
        }
        cells += (double)width;
        ends += (double)stops;
        widest = fmax(widest, (double)width);
    }
    const double spread = (board->join[axis] != TC_JOIN_NONE ? 1 : 0.5) *
                          (board->join[!axis] == TC_JOIN_TWISTED ? 2 : 1);
    const double parameters = spread * widest + 4;
    const double settling = TC_INVERSION_SECONDS + parameters * parameters * TC_PRODUCT_SECONDS;
    return (sweep){axis, cells, parameters,
                   cells / 2 * parameters * TC_SUM_SECONDS + spread * ends * settling};
}

/* Either axis gives the same residues, so stored work need not agree on it. */
static sweep choose_sweep(const tc_board *board)
{
    const sweep down = guess_sweep(board, TC_ROW), across = guess_sweep(board, TC_COL);
    return down.seconds < across.seconds ? down : across;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const tc_task *task = query->task;
    const tc_board *board = &task->board;
    TC_TRY(tc_accept_pfaffian_query(query, error));
    const bool is_split = marks_axis(task, TC_ROW) != marks_axis(task, TC_COL);
    const bool coloured = keeps_colours(board);
    const sweep best = choose_sweep(board);
    const double cells = best.cells;
    const tc_pass_cost pass = {best.seconds * (is_split ? 2 : 1),
                               2 * best.parameters * best.parameters};
    const tc_pass_cost front = tc_guess_fronts(cells, 2 * best.parameters, coloured);
    const double narrowest = fmin((double)board->size[TC_ROW], (double)board->size[TC_COL]);
    const tc_pfaffian_size size = {
        .pass = coloured && pass.seconds < 2 * front.seconds ? pass : front,
        .terms = tc_pfaffians_needed(board->join[TC_ROW], board->join[TC_COL]),
        .points = is_split ? floor(cells / 4) + 1 : 1,
        .width = task->tally == TC_TALLY_SPLIT ? cells / 2 + 1 : 1,
        .bits = cells * (0.452 - 0.2 / narrowest),
        .per_window = TC_MAX_LANES,
        .shared_bytes = (coloured ? 160 : 330) * cells + 7 * (double)tc_board_volume(board)};
    tc_price_size(cost, &size, query->modulus, machine);
    cost->seconds += 1e-7 * cells;
    cost->bits *= board->outline == TC_OUTLINE_AZTEC ? 0.555 : 0.93;
    return TC_OK;
}

typedef struct grid {
    tc_pair_graph *graph;
    const tc_board *board;
    uint8_t *flags;
    uint32_t *vertex_at; /* 1 more than each cell's vertex, or 0 */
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
    const uint32_t *darts = g->graph->darts + g->graph->first[g->vertex_at[cell] - 1];
    const unsigned degree = tc_vertex_degree(g->graph, g->vertex_at[cell] - 1);
    unsigned repeats = 0;
    for (unsigned i = 0; is_short && i < degree; i++)
        for (unsigned j = 0; j < i; j++)
            repeats += tc_dart_head(g->graph, darts[i]) == tc_dart_head(g->graph, darts[j]);
    return degree + 2 * repeats;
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

/* Each cell has its edges in the order left, up, right, down, as tc_embed() needs. */
static tc_status draw_edges(const grid *g)
{
    const tc_board *board = g->board;
    const tc_task *task = g->graph->task;
    const tc_edge_kind kinds[2] = {{marks_axis(task, TC_ROW)}, {marks_axis(task, TC_COL)}};
    tc_board_drawing drawing;
    TC_TRY(tc_board_drawing_init(&drawing, g->graph, g->vertex_at));
    for (uint32_t col = 0, cell = 0; col < board->size[TC_COL]; col++)
        for (uint32_t row = 0; row < board->size[TC_ROW]; row++, cell++)
            for (unsigned axis = 2; g->flags[cell] && axis-- > 0;) {
                const tc_point from = {{row, col}}, to = {{row + !axis, col + axis}};
                tc_point next = to;
                if ((to.at[axis] < board->size[axis] || tc_board_locate(board, &next)) &&
                    are_joined(g, cell, tc_board_index(board, next), axis))
                    TC_TRY(tc_draw_edge(&drawing, &from, &to, kinds[axis], 2 * cell + axis));
            }
    return TC_OK;
}

tc_status tc_pair_graph_of_squares(tc_pair_graph *graph, uint64_t *bits)
{
    static const mp_limb_t limb = 1;
    grid g = {graph, &graph->task->board};
    TC_TRY(tc_board_check_drawable(g.board, graph->budget->run->error));
    TC_TRY_RESERVE(graph->budget, g.flags, tc_board_volume(g.board));
    TC_TRY_RESERVE(graph->budget, g.vertex_at, tc_board_volume(g.board));
    tc_board_paint(g.flags, g.board);
    graph->vertices = number_cells(&g, choose_sweep(g.board).axis);
    graph->weights = mpz_roinit_n(graph->one, &limb, 1);
    graph->weight_count = 1;
    TC_TRY(tc_start_pair_edges(graph, 2 * graph->vertices));
    TC_TRY(draw_edges(&g));
    TC_TRY(tc_index_darts(graph));
    *bits = bound_bits(&g);
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    TC_SCOPED(tc_budget_clear) tc_budget budget = {.run = run};
    tc_pfaffian pfaffian = {.graph = {query->task, &budget}, .query = *query};
    TC_TRY(tc_pair_graph_of_squares(&pfaffian.graph, &pfaffian.factor.bits));
    TC_TRY(tc_plan_pfaffian(&pfaffian));
    /* Stored residues have the full bound on an even board of no two colours, tiled or not. */
    if (!pfaffian.exists && (pfaffian.graph.vertices % 2 || keeps_colours(&query->task->board)))
        pfaffian.factor.bits = 1;
    return tc_evaluate_pfaffian(values, &pfaffian, tc_determinant_engine.name);
}

const tc_engine tc_determinant_engine = {.method = "determinant",
                                         .name = "determinant",
                                         .kin = "determinant",
                                         .supports = TC_FLAT_REGIONS | TC_SPLIT,
                                         .estimate = estimate,
                                         .count = count};
