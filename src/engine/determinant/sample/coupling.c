/* Regions without holes, by Propp and Wilson's coupling from the past.
 *
 * A move turns two dominoes that fill a square of 2x2 cells. It raises or lowers the height at the
 * square's centre, and the same coin never lifts a lower tiling above a higher one. So once the
 * lowest and highest tilings meet, every start would have given the same tiling. */
#include <string.h>

#include "base/memory.h"
#include "engine/determinant/sample/samplers.h"

enum { FIRST_SWEEPS = 4, MOST_EPOCHS = 60, WORDS_PER_TICK = 1 << 22 };

/* A tiling is two planes of bits: the cells where a domino starts down, then those where one starts
 * right. Row r of a column is bit r / depth of its word r % depth. The depth is even, so the
 * squares of one word share no cell, and all have one colour. */
struct tc_coupling {
    size_t rows, cols, depth, plane;
    uint64_t *squares; /* one plane: the top left cells of squares that have all four edges */
    uint64_t *lowest, *highest, *low, *high;
    size_t work;
};

static size_t word_of(const tc_coupling *c, size_t cell)
{
    return cell / c->rows * c->depth + cell % c->rows % c->depth;
}

static uint64_t bit_of(const tc_coupling *c, size_t cell)
{
    return (uint64_t)1 << (cell % c->rows / c->depth);
}

/* Makes each square of a word horizontal where `across` has a bit, and vertical elsewhere, if two
 * dominoes fill it. Returns the squares that turned. */
static inline uint64_t turn(uint64_t *down, uint64_t *right, uint64_t *right_below, size_t depth,
                            unsigned shift, uint64_t squares, uint64_t across)
{
    const uint64_t turned =
        squares & ((down[0] & down[depth] & across) | (*right & *right_below >> shift & ~across));
    down[0] ^= turned, down[depth] ^= turned;
    *right ^= turned, *right_below ^= turned << shift;
    return turned;
}

static inline uint64_t turn_word(const tc_coupling *c, uint64_t *tiling, size_t word, bool last,
                                 uint64_t across)
{
    uint64_t *right = tiling + c->plane + word;
    return turn(tiling + word, right, last ? right + 1 - c->depth : right + 1, c->depth, last,
                c->squares[word], across);
}

static tc_status count_sweep(tc_coupling *c, const tc_run *run)
{
    c->work += c->plane;
    if (c->work < WORDS_PER_TICK)
        return TC_OK;
    c->work = 0;
    return tc_run_tick(run, 0);
}

/* Turning a square horizontal raises the height on one colour of squares, and lowers it on the
 * other. Only one tiling cannot be raised, and only one cannot be lowered. */
static tc_status push_to_extreme(tc_coupling *c, uint64_t *tiling, size_t colour, const tc_run *run)
{
    for (uint64_t turned = 1; turned;) {
        turned = 0;
        for (size_t col = 0; col + 1 < c->cols; col++)
            for (size_t w = 0; w < c->depth; w++)
                turned |= turn_word(c, tiling, col * c->depth + w, w + 1 == c->depth,
                                    (col + w) % 2 == colour ? UINT64_MAX : 0);
        TC_TRY(count_sweep(c, run));
    }
    return TC_OK;
}

static void sweep(const tc_coupling *shared, bool both, tc_random *stream)
{
    const tc_coupling c = *shared;
    tc_random coins = *stream;
    for (size_t colour = 0; colour < 2; colour++)
        for (size_t col = 0; col + 1 < c.cols; col++)
            for (size_t w = (col + colour) % 2; w < c.depth; w += 2) {
                const uint64_t across = tc_random_word(&coins);
                turn_word(&c, c.low, col * c.depth + w, w + 1 == c.depth, across);
                if (both)
                    turn_word(&c, c.high, col * c.depth + w, w + 1 == c.depth, across);
            }
    *stream = coins;
}

/* Runs from the start of the earliest epoch to the present. Each epoch is twice as long as the one
 * after it, and replays its own coins. */
static tc_status run_epochs(bool *met, tc_coupling *c, const uint64_t *seeds, size_t epochs,
                            const tc_run *run)
{
    const size_t bytes = 2 * c->plane * sizeof *c->low;
    memcpy(c->low, c->lowest, bytes);
    memcpy(c->high, c->highest, bytes);
    *met = false;
    while (epochs-- > 0) {
        tc_random coins = tc_random_seeded(seeds[epochs]);
        for (uint64_t left = (uint64_t)FIRST_SWEEPS << epochs; left > 0; left--) {
            sweep(c, !*met, &coins);
            TC_TRY(count_sweep(c, run));
        }
        *met = *met || memcmp(c->low, c->high, bytes) == 0;
    }
    return TC_OK;
}

static void write_tiling(uint8_t *partner, const tc_coupling *c)
{
    memset(partner, TC_SIDES, c->rows * c->cols);
    for (size_t cell = 0; cell < c->rows * c->cols; cell++)
        for (unsigned axis = 0; axis < 2; axis++)
            if (c->low[axis * c->plane + word_of(c, cell)] & bit_of(c, cell)) {
                partner[cell] = (uint8_t)axis;
                partner[cell + (axis == TC_ROW ? 1 : c->rows)] = (uint8_t)(axis ^ 2);
            }
}

tc_status tc_coupling_sample(uint8_t *partner, tc_coupling *coupling, tc_random *random,
                             const tc_run *run)
{
    uint64_t seeds[MOST_EPOCHS];
    bool met = false;
    for (size_t epochs = 1; !met; epochs++) {
        if (epochs > MOST_EPOCHS)
            return tc_fail(run->error, TC_LIMIT, "the sampler's tilings did not meet");
        seeds[epochs - 1] = tc_random_word(random);
        TC_TRY(run_epochs(&met, coupling, seeds, epochs, run));
    }
    write_tiling(partner, coupling);
    return TC_OK;
}

static bool is_square(const tc_domino_graph *graph, size_t cell)
{
    return tc_domino_graph_has_edge(graph, cell, TC_SIDE_DOWN) &&
           tc_domino_graph_has_edge(graph, cell, TC_SIDE_RIGHT) &&
           tc_domino_graph_has_edge(graph, cell + 1, TC_SIDE_RIGHT) &&
           tc_domino_graph_has_edge(graph, cell + graph->size[TC_ROW], TC_SIDE_DOWN);
}

static size_t find_root(uint32_t *parent, size_t cell)
{
    while (parent[cell] != cell)
        cell = parent[cell] = parent[parent[cell]];
    return cell;
}

/* A plane graph has one bounded face for each edge that closes a cycle. */
static tc_status has_only_squares(bool *only, const tc_domino_graph *graph, tc_error *error)
{
    const size_t volume = tc_domino_graph_volume(graph);
    uint32_t *parent = tc_alloc(volume, sizeof *parent);
    if (!parent)
        return tc_out_of_memory(error);
    size_t faces = 0, squares = 0;
    for (size_t cell = 0; cell < volume; cell++) {
        parent[cell] = (uint32_t)cell;
        squares += is_square(graph, cell);
        for (unsigned side = TC_SIDE_UP; side < TC_SIDES; side++) {
            if (!tc_domino_graph_has_edge(graph, cell, side))
                continue;
            const size_t own = find_root(parent, cell);
            parent[own] = (uint32_t)find_root(parent, tc_domino_graph_next(graph, cell, side));
            faces += parent[own] == own;
        }
    }
    tc_free(parent);
    *only = faces == squares;
    return TC_OK;
}

static tc_status find_extremes(tc_coupling *c, const tc_domino_graph *graph, const uint8_t *partner,
                               const tc_run *run)
{
    for (size_t cell = 0; cell < c->rows * c->cols; cell++) {
        if (is_square(graph, cell))
            c->squares[word_of(c, cell)] |= bit_of(c, cell);
        if (partner[cell] < 2)
            c->lowest[partner[cell] * c->plane + word_of(c, cell)] |= bit_of(c, cell);
    }
    memcpy(c->highest, c->lowest, 2 * c->plane * sizeof *c->lowest);
    TC_TRY(push_to_extreme(c, c->lowest, 0, run));
    return push_to_extreme(c, c->highest, 1, run);
}

tc_status tc_coupling_new(tc_coupling **coupling, const tc_domino_graph *graph,
                          const uint8_t *partner, const tc_run *run)
{
    *coupling = NULL;
    bool suits = false;
    TC_TRY(has_only_squares(&suits, graph, run->error));
    if (!suits)
        return TC_OK;
    const size_t rows = graph->size[TC_ROW], cols = graph->size[TC_COL];
    const size_t depth = (rows + 127) / 128 * 2, plane = depth * cols;
    tc_coupling *c = tc_alloc(1, sizeof *c);
    uint64_t *planes = tc_alloc_zero(9 * plane, sizeof *planes);
    tc_status status = c && planes ? TC_OK : tc_out_of_memory(run->error);
    if (status == TC_OK) {
        *c = (tc_coupling){.rows = rows, .cols = cols, .depth = depth, .plane = plane};
        c->squares = planes;
        c->lowest = planes + plane, c->highest = planes + 3 * plane;
        c->low = planes + 5 * plane, c->high = planes + 7 * plane;
        status = find_extremes(c, graph, partner, run);
    }
    if (status == TC_OK) {
        *coupling = c;
        return TC_OK;
    }
    tc_free(planes);
    tc_free(c);
    return status;
}

void tc_coupling_free(tc_coupling *coupling)
{
    if (coupling)
        tc_free(coupling->squares);
    tc_free(coupling);
}
