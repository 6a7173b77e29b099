/* Guesses at a sweep. They only rank the engines, but stored work depends on that ranking, so they
 * use only operations that round alike on every machine. */
#include "cover/guess.h"

#define PLACEMENT_SECONDS 1e-7

enum { DEEPEST = 8, LARGEST_AREA = 16 };

double tc_slice_cells(const tc_board *board, unsigned axis)
{
    return (double)board->size[(axis + 1) % TC_AXES] * (double)board->size[(axis + 2) % TC_AXES];
}

bool tc_is_long_box(const tc_board *board)
{
    enum { MARGIN = 40 };
    const unsigned axis = tc_board_longest_axis(board);
    return board->lattice == TC_LATTICE_SQUARE && board->outline == TC_OUTLINE_BOX &&
           (double)board->size[axis] > MARGIN + 2 * tc_slice_cells(board, axis);
}

/* The x >= 1 at which the sum of ways[k] / x^k is 1: how a sequence of such steps grows. */
static double growth(const double ways[LARGEST_AREA + 1])
{
    double low = 1, high = 1;
    unsigned longest = 0;
    for (unsigned k = 1; k <= LARGEST_AREA; k++) {
        high += ways[k];
        longest = ways[k] > 0 ? k : longest;
    }
    for (unsigned round = 0; round < 12; round++) {
        const double middle = sqrt(low * high), inverse = 1 / middle;
        double sum = 0;
        for (unsigned k = longest; k > 0; k--)
            sum = (sum + ways[k]) * inverse;
        if (sum > 1)
            low = middle;
        else
            high = middle;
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
    for (const tc_tile *tile = tiles->tiles; tile != TC_END(tiles->tiles, tiles->count); tile++)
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
    double cells = board->outline == TC_OUTLINE_PICTURE ? drawn_slice(board, axis)
                                                        : tc_slice_cells(board, axis);
    if (board->outline == TC_OUTLINE_FIGURE && board->figure == TC_FIGURE_BOX)
        cells = fmin(cells, 2 * (double)board->sides[1]);
    if (board->outline == TC_OUTLINE_FIGURE && board->lattice == TC_LATTICE_HEXAGONAL)
        cells /= 2;
    if (board->lattice == TC_LATTICE_NONE && board->size[TC_COL] == 1)
        cells = fmin(cells, 3 * sqrt(cells));
    if (board->lattice == TC_LATTICE_TRIANGULAR)
        cells /= 2;
    if (board->outline == TC_OUTLINE_AZTEC && axis != TC_LAYER)
        cells *= tc_task_has_plain_dominoes(task) ? 0.5 : 0.7;
    if (tc_ends_meet(board, axis))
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

unsigned tc_sweep_axis(const tc_task *task)
{
    unsigned best = TC_COL;
    double least = INFINITY;
    for (unsigned i = 0;
         task->board.lattice != TC_LATTICE_NONE && i < (task->board.solid ? TC_AXES : 2); i++) {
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

static double counter_bits(const tc_task *task)
{
    const uint64_t volume = tc_board_volume(&task->board);
    double bits = task->tally == TC_TALLY_SPLIT ? 0.7 * log2((double)tc_task_width(task)) : 0;
    for (const tc_tile *tile = task->tiles.tiles;
         tile != TC_END(task->tiles.tiles, task->tiles.count); tile++)
        if (tc_tile_needs_counting(tile, volume))
            bits += 0.4 * log2(1 + fmin((double)tile->max_copies, (double)volume));
    return bits;
}

tc_sweep_guess tc_guess_sweep(const tc_task *task, unsigned axis)
{
    const tc_board *board = &task->board;
    tc_sweep_guess view = {.cells = tc_slice_cells(board, axis) * (double)board->size[axis]};
    double ways[LARGEST_AREA + 1] = {0}, area = 0;
    size_t counted = 0;
    for (const tc_tile *tile = task->tiles.tiles;
         tile != TC_END(task->tiles.tiles, task->tiles.count); tile++) {
        const double shapes =
            (double)tile->shape_count /
            (board->lattice == TC_LATTICE_NONE ? (double)board->size[TC_ROW] + 1 : 1);
        ways[capped(tile->area)] += shapes;
        view.shapes += shapes;
        area += shapes * (double)tile->area;
        counted += tc_tile_needs_counting(tile, tc_board_volume(board));
    }
    view.cells /= (board->outline == TC_OUTLINE_AZTEC ? 2 : 1) * (task->invariant ? 2 : 1);
    const double entropy = 0.75 * log2(growth(ways));
    view.bits = 1 + entropy * view.cells;
    view.irregular = counted > 4 || board->secondary ||
                     (board->lattice == TC_LATTICE_NONE && board->size[TC_COL] == 1 &&
                      tc_tiles_largest_area(&task->tiles) > 2);
    view.across = frontier_cells(task, axis);
    if (tc_task_is_local(task))
        return (tc_sweep_guess){.cells = view.cells,
                                .shapes = 8,
                                .across = view.across,
                                .states = exp2(fmin(view.across, 1000)),
                                .degree = 2,
                                .bits = 1.2 * view.cells,
                                .lowering = 8 * PLACEMENT_SECONDS * view.cells};
    view.lowering = PLACEMENT_SECONDS * view.cells * (1 + view.shapes);
    view.degree = 0.5 + 0.7 * sqrt(view.shapes);

    /* Colour balance thins the states of dominoes, and area those of larger tiles. */
    const double across = view.across, mean_area = area / fmax(view.shapes, 1);
    const double thinning = tc_task_has_plain_dominoes(task) ? 1.25 * sqrt(across)
                            : ways[1] > 0                    ? 1
                                                             : mean_area;
    /* Nor can states outnumber the ways to tile the few slices that shape the frontier. */
    const double depth = 1 + (double)tc_tiles_reach(&task->tiles, axis);
    const double cell_bits = board->lattice == TC_LATTICE_NONE
                                 ? 1
                                 : fmin(frontier_bits(&task->tiles, axis), depth * entropy);
    const double bits = across * (cell_bits + fault_bits(task)) + counter_bits(task);
    view.states = 1 + exp2(fmin(bits, 2 * view.bits)) / fmax(thinning, 1);
    return view;
}

/* A piece is held as it is listed and, unless a symmetry merges it with others, in the cover. */
double tc_least_cover_bytes(const tc_task *task)
{
    const tc_board *board = &task->board;
    double bytes = 0;
    for (size_t t = 0; t < task->tiles.count && board->outline == TC_OUTLINE_BOX; t++) {
        const tc_tile *tile = &task->tiles.tiles[t];
        const size_t each = sizeof(tc_cover_placement) + tile->area * sizeof(uint32_t);
        for (size_t s = 0; tile->max_copies > 0 && s < tile->shape_count; s++) {
            const tc_shape *shape = &tile->shapes[s];
            double pieces = shape->footing == TC_FOOTING_ANY && !shape->by_place;
            for (unsigned axis = 0; axis < TC_AXES; axis++)
                pieces *= fmax(0, (double)board->size[axis] + 1 - (double)shape->extent[axis]);
            bytes += fmax(0, pieces - (double)(board->hole_count * tile->area)) *
                     (double)(sizeof(tc_cover_label) + (task->invariant ? each : 2 * each));
        }
    }
    return bytes;
}
