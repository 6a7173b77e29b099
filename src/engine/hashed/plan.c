/* Which route a query takes, and roughly what that costs. */
#include "engine/hashed/plan.h"

#include <math.h>

#include "arith/modular.h"

/* A ceiling's exponent has 32 bits, and a cell adds less than 32 to it. */
#define MOST_CELLS_FOR_RESIDUES 0x1p27

enum { DEEPEST = 8, LARGEST_AREA = 16 };

tc_status tc_hashed_accept(const tc_task *task, tc_error *error)
{
    if ((task->invariant || task->fault_free) && tc_board_is_wrapped(&task->board))
        return tc_fail(error, TC_UNSUPPORTED, "it does not restrict tilings of a wrapped board");
    for (unsigned axis = 0; task->invariant && axis < TC_AXES; axis++)
        if (task->board.size[axis] != task->board.size[task->symmetry[0].from[axis]])
            return tc_fail(error, TC_UNSUPPORTED, "the symmetry does not fit the board");
    return TC_OK;
}

static double slice_cells(const tc_board *board, unsigned axis)
{
    return (double)board->size[(axis + 1) % TC_AXES] * (double)board->size[(axis + 2) % TC_AXES];
}

/* Whether every slice across the axis has the same moves. */
static bool is_strip(const tc_task *task, unsigned axis)
{
    const tc_board *board = &task->board;
    return tc_task_is_unrestricted(task) && board->outline == TC_OUTLINE_BOX &&
           !board->hole_count && !tc_hashed_ends_meet(board, axis) && slice_cells(board, axis) > 0;
}

/* The fewest slices whose area is a multiple of `unit`. */
static uint64_t slices_for(const tc_board *board, unsigned axis, uint64_t unit)
{
    for (unsigned other = 0; other < TC_AXES; other++)
        if (other != axis)
            unit /= tc_gcd(unit, board->size[other]);
    return unit;
}

tc_status tc_hashed_any_length(tc_strip *strip, const tc_task *task, unsigned axis, uint64_t length,
                               tc_error *error)
{
    if (!is_strip(task, axis))
        return tc_fail(error, TC_UNSUPPORTED, "it follows only full strips with free ends");
    if (tc_tiles_reach(&task->tiles, axis) > length)
        return tc_fail(error, TC_UNSUPPORTED, "a tile is longer than the strip");
    uint64_t unit = 0;
    for (size_t t = 0; t < task->tiles.count; t++)
        unit = tc_gcd(unit, task->tiles.tiles[t].area);
    *strip = (tc_strip){axis, length, unit ? slices_for(&task->board, axis, unit) : 1, true};
    return TC_OK;
}

/* The x >= 1 at which the sum of ways[k] / x^k is 1: how a sequence of such steps grows. */
static double growth(const double ways[LARGEST_AREA + 1])
{
    double low = 1, high = 1;
    for (unsigned k = 1; k <= LARGEST_AREA; k++)
        high += ways[k];
    for (unsigned round = 0; round < 12; round++) {
        const double middle = sqrt(low * high), inverse = 1 / middle;
        double sum = 0;
        for (unsigned k = LARGEST_AREA; k > 0; k--)
            sum = (sum + ways[k]) * inverse;
        *(sum > 1 ? &low : &high) = middle;
    }
    return low;
}

static size_t capped(size_t area)
{
    return area < LARGEST_AREA ? area : LARGEST_AREA;
}

/* log2 to a few percent, from operations that round alike on every machine. */
static double bits_of(double x)
{
    int exponent;
    const double rest = 2 * frexp(x, &exponent) - 1;
    return exponent - 1 + rest + 0.34 * rest * (1 - rest);
}

/* The bits of state for each cell of a slice: the lesser of two guesses. One weighs each depth by
 * how evenly it is covered or not; the other lines up the cross-sections of pieces. */
static double frontier_bits(const tc_tiles *tiles, unsigned axis)
{
    double deep[DEEPEST] = {0}, sections[LARGEST_AREA + 1] = {0, 1};
    for (const tc_tile *tile = tiles->tiles; tile < tiles->tiles + tiles->count; tile++)
        for (size_t s = 0; s < tile->shape_count; s++) {
            const uint64_t extent = tile->shapes[s].extent[axis];
            for (uint64_t depth = 0; depth < extent && depth < DEEPEST; depth++)
                deep[depth] += (double)tile->area * (double)(extent - depth) / (double)extent;
            sections[capped((size_t)ceil((double)tile->area / (double)extent))] +=
                (double)(extent - 1);
        }
    double bits = deep[1] > 0;
    for (unsigned depth = 2; depth < DEEPEST && deep[depth] > 0; depth++)
        bits += 2 * sqrt(deep[depth] * (deep[0] - deep[depth])) / deep[0];
    return fmin(bits, bits_of(growth(sections)));
}

/* A picture's fullest slice. */
static double drawn_slice(const tc_board *board, unsigned axis)
{
    const unsigned a = (axis + 1) % TC_AXES, b = (axis + 2) % TC_AXES;
    uint64_t most = 0;
    for (tc_point cell = {{0}}; cell.at[axis] < board->size[axis]; cell.at[axis]++) {
        uint64_t cells = 0;
        for (cell.at[a] = 0; cell.at[a] < board->size[a]; cell.at[a]++)
            for (cell.at[b] = 0; cell.at[b] < board->size[b]; cell.at[b]++)
                cells += board->picture[tc_board_index(board, cell)] != 0;
        most = cells > most ? cells : most;
    }
    return (double)most;
}

/* How many cells the frontier has in effect, when the sweep advances along an axis. */
static double frontier_cells(const tc_task *task, unsigned axis)
{
    const tc_board *board = &task->board;
    double cells =
        board->outline == TC_OUTLINE_PICTURE ? drawn_slice(board, axis) : slice_cells(board, axis);
    if (board->outline == TC_OUTLINE_AZTEC && axis != TC_LAYER)
        cells *= tc_task_has_plain_dominoes(task) ? 0.5 : 0.7;
    if (tc_hashed_ends_meet(board, axis))
        cells *= 2;
    if (task->invariant && task->symmetry[0].from[axis] == axis && !task->symmetry[0].flip[axis] &&
        (task->symmetry[0].flip[(axis + 1) % TC_AXES] ||
         task->symmetry[0].flip[(axis + 2) % TC_AXES]))
        cells /= 2;
    return cells;
}

/* For each cell of the frontier: whether the line beside it has been cut. */
static double fault_bits(const tc_task *task)
{
    return task->fault_free ? 0.9 : 0;
}

/* The axis that promises the fewest bits of state, and among equals the longest. */
static unsigned best_axis(const tc_task *task)
{
    unsigned best = TC_COL;
    double least = INFINITY;
    for (unsigned i = 0; i < (task->board.solid ? TC_AXES : 2); i++) {
        const unsigned axis = i < 2 ? 1 - i : i;
        const double bits = frontier_cells(task, axis) *
                            (frontier_bits(&task->tiles, axis) + fault_bits(task) + 0x1p-20);
        if (bits < least) {
            least = bits;
            best = axis;
        }
    }
    return best;
}

bool tc_hashed_choose_strip(tc_strip *strip, const tc_query *query)
{
    const tc_task *task = query->task;
    if (query->alternate || task->board.outline != TC_OUTLINE_BOX)
        return false;
    const unsigned axis = best_axis(task);
    const uint64_t length = task->board.size[axis];
    if (!is_strip(task, axis) || tc_tiles_reach(&task->tiles, axis) > length)
        return false;
    /* A state's counters and covered cells fix its place modulo the other tiles' areas, so it
     * recurs only after that many cells. If all tiles are counted, it never does. */
    uint64_t unit = 0;
    for (const tc_tile *tile = task->tiles.tiles; tile < task->tiles.tiles + task->tiles.count;
         tile++)
        if (!tc_tile_needs_counting(tile, tc_board_volume(&task->board)))
            unit = tc_gcd(unit, tile->area);
    if (!unit)
        return false;
    *strip = (tc_strip){axis, length, slices_for(&task->board, axis, unit), false};
    return length / 4 >= strip->period;
}

/* What a sweep is expected to meet. */
typedef struct outlook {
    double cells, shapes;
    double states; /* at one stop */
    double degree; /* children of a state */
    double bits;   /* of the count */
} outlook;

static double counter_bits(const tc_task *task)
{
    const uint64_t volume = tc_board_volume(&task->board);
    double bits = task->tally == TC_TALLY_SPLIT ? 0.7 * log2((double)tc_task_width(task)) : 0;
    for (const tc_tile *tile = task->tiles.tiles; tile < task->tiles.tiles + task->tiles.count;
         tile++)
        if (tc_tile_needs_counting(tile, volume))
            bits += 0.4 * log2(1 + fmin((double)tile->max_copies, (double)volume));
    return bits;
}

static outlook look_ahead(const tc_task *task, unsigned axis)
{
    const tc_board *board = &task->board;
    outlook view = {.cells = slice_cells(board, axis) * (double)board->size[axis]};
    double ways[LARGEST_AREA + 1] = {0}, area = 0;
    for (const tc_tile *tile = task->tiles.tiles; tile < task->tiles.tiles + task->tiles.count;
         tile++) {
        ways[capped(tile->area)] += (double)tile->shape_count;
        view.shapes += (double)tile->shape_count;
        area += (double)tile->shape_count * (double)tile->area;
    }
    view.cells /= (board->outline == TC_OUTLINE_AZTEC ? 2 : 1) * (task->invariant ? 2 : 1);
    const double entropy = 0.75 * log2(growth(ways));
    view.bits = 1 + entropy * view.cells;
    view.degree = 0.5 + 0.7 * sqrt(view.shapes);

    /* Colour balance thins the states of dominoes, and area those of larger tiles. */
    const double across = frontier_cells(task, axis), mean_area = area / fmax(view.shapes, 1);
    const double thinning = tc_task_has_plain_dominoes(task) ? 1.25 * sqrt(across)
                            : ways[1] > 0                    ? 1
                                                             : mean_area;
    /* Nor can states outnumber the ways to tile the few slices that shape the frontier. */
    const double depth = 1 + (double)tc_tiles_reach(&task->tiles, axis);
    const double cell_bits = fmin(frontier_bits(&task->tiles, axis), depth * entropy);
    const double bits = across * (cell_bits + fault_bits(task)) + counter_bits(task);
    view.states = 1 + exp2(fmin(bits, 2 * view.bits)) / fmax(thinning, 1);
    return view;
}

static double lanes_for(const tc_query *query, const outlook *view)
{
    return query->modulus ? (double)mpz_size(query->modulus) : 1 + floor(view->bits / 60);
}

/* The time to find a child in a table of `bytes`. */
static double hash_seconds(const outlook *view, double bytes)
{
    return (bytes < 1e6 ? 12e-9 : 18e-9) + 0.1e-9 * view->shapes;
}

static void price_stream(tc_cost *cost, const outlook *view, double lanes)
{
    const double table_bytes = view->states * 5 * 8 * (1 + lanes);
    const double edges = view->cells * view->states * view->degree;
    cost->bytes = table_bytes + view->cells * (64 + 48 * view->shapes);
    cost->seconds = edges * (hash_seconds(view, table_bytes) + 0.7e-9 * lanes) +
                    view->cells * (400e-9 + 250e-9 * view->shapes);
}

static void price_strip(tc_cost *cost, const outlook *view, double layers, double lanes,
                        const tc_machine *machine)
{
    static const double lane_seconds[] = {0.5e-9, 0.2e-9, 0.15e-9};
    const double nodes = layers * view->states;
    const double threads = view->states * lanes > 3e4 ? 0.25 + 0.75 * machine->threads : 1;
    const double edge_seconds = (1e-9 + lane_seconds[machine->simd] * lanes / 2) / threads;
    cost->bytes = nodes * fmax(24 + 6 * view->degree, 12 * lanes + 4 * view->degree) + 200 * layers;
    cost->seconds = nodes * view->degree * 3 * hash_seconds(view, 32 * view->states) +
                    layers * (1e-6 + 0.5e-6 * view->shapes) +
                    view->cells * (20e-9 + view->states * view->degree * edge_seconds);
    cost->vectorised = machine->simd != TC_SIMD_NONE;
}

tc_status tc_hashed_estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                             tc_error *error)
{
    const tc_task *task = query->task;
    TC_TRY(tc_hashed_accept(task, error));
    tc_strip strip;
    if (query->series && query->alternate)
        return tc_fail(error, TC_UNSUPPORTED, "it has only one way to sweep a series");
    if (query->series)
        TC_TRY(tc_hashed_any_length(&strip, task, query->series->axis,
                                    task->board.size[query->series->axis], error));
    const bool compiled = query->series || tc_hashed_choose_strip(&strip, query);
    const outlook view = look_ahead(task, compiled ? strip.axis : best_axis(task));
    const double lanes = lanes_for(query, &view);

    *cost = (tc_cost){.bits = view.bits, .rough = true};
    cost->residues = query->wants_residues && !query->modulus && !query->series &&
                     view.cells < MOST_CELLS_FOR_RESIDUES;
    price_stream(cost, &view, lanes);
    if (compiled) {
        tc_cost graph = *cost;
        const double layers = slice_cells(&task->board, strip.axis) * (double)strip.period;
        price_strip(&graph, &view, layers, lanes, machine);
        const bool may_stream = !query->series && !cost->residues;
        if (!may_stream || graph.bytes <= fmax((double)machine->memory, cost->bytes))
            *cost = graph;
    }
    cost->seconds += 10e-6;
    return TC_OK;
}
