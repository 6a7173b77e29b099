/* Regions with no holes, or a few small ones, by Propp and Wilson's coupling from the past.
 *
 * A move turns the dominoes that go all round one face: a square of 2x2 cells, or a ring round a
 * hole. It raises or lowers that face's height, and the same coin never lifts a lower tiling above
 * a higher one. So once the lowest and highest tilings meet, every start gives the same tiling. */
#include <string.h>

#include "base/memory.h"
#include "engine/sampler/sampler.h"

enum { FIRST_SWEEPS = 4, MOST_EPOCHS = 60, WORDS_PER_TICK = 1 << 22 };

/* Long rings seldom turn, and many rings hold each other back. */
enum { CELLS_PER_RING = 100, RINGS_ON_ANY_BOARD = 2 };

/* A tiling is two planes of bits: the cells where a domino starts down, then those where one starts
 * right. Row r of a column is bit r / depth of its word r % depth. The depth is even, so the
 * squares of one word share no cell, and all have one colour. */
struct tc_coupling {
    size_t rows, cols, depth, plane;
    uint64_t *squares; /* one plane: the top left cells of squares that have all four edges */
    uint64_t *lowest, *highest, *low, *high;
    tc_rings rings; /* their edges are renumbered as bits of a tiling */
    size_t work;
};

/* Which bit of a tiling stands for the domino that starts at a cell along an axis. */
static size_t bit_of(const tc_coupling *c, size_t cell, unsigned axis)
{
    const size_t row = cell % c->rows;
    return 64 * (axis * c->plane + cell / c->rows * c->depth + row % c->depth) + row / c->depth;
}

static inline bool has_bit(const uint64_t *words, size_t bit)
{
    return words[bit / 64] >> bit % 64 & 1;
}

static inline void flip_bit(uint64_t *words, size_t bit)
{
    words[bit / 64] ^= (uint64_t)1 << bit % 64;
}

/* If every other edge from edge `first` is a domino, moves those to the edges between. */
static bool turn_ring(uint64_t *tiling, const tc_face_ring *ring, size_t first)
{
    for (size_t i = first; i < ring->length; i += 2)
        if (!has_bit(tiling, ring->edges[i]))
            return false;
    for (size_t i = 0; i < ring->length; i++)
        flip_bit(tiling, ring->edges[i]);
    return true;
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
 * other; a ring that turns from edge `colour` goes with the squares of that colour. Only one tiling
 * cannot be raised, and only one cannot be lowered. */
static tc_status push_to_extreme(tc_coupling *c, uint64_t *tiling, size_t colour, const tc_run *run)
{
    for (uint64_t turned = 1; turned;) {
        turned = 0;
        for (size_t col = 0; col + 1 < c->cols; col++)
            for (size_t w = 0; w < c->depth; w++)
                turned |= turn_word(c, tiling, col * c->depth + w, w + 1 == c->depth,
                                    (col + w) % 2 == colour ? UINT64_MAX : 0);
        for (size_t i = 0; i < c->rings.count; i++)
            turned |= turn_ring(tiling, &c->rings.items[i], colour);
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
    for (size_t i = 0; i < c.rings.count; i++) {
        const size_t first = tc_random_word(&coins) >> 63;
        turn_ring(c.low, &c.rings.items[i], first);
        if (both)
            turn_ring(c.high, &c.rings.items[i], first);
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
            if (has_bit(c->low, bit_of(c, cell, axis))) {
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

static tc_status prepare(tc_coupling *c, const tc_domino_graph *graph, const uint8_t *partner,
                         const tc_run *run)
{
    c->rows = graph->size[TC_ROW], c->cols = graph->size[TC_COL];
    c->depth = (c->rows + 127) / 128 * 2, c->plane = c->depth * c->cols;
    c->squares = tc_alloc_zero(9 * c->plane, sizeof *c->squares);
    if (!c->squares)
        return tc_out_of_memory(run->error);
    c->lowest = c->squares + c->plane, c->highest = c->lowest + 2 * c->plane;
    c->low = c->highest + 2 * c->plane, c->high = c->low + 2 * c->plane;
    for (size_t cell = 0; cell < c->rows * c->cols; cell++) {
        if (is_square(graph, cell))
            flip_bit(c->squares, bit_of(c, cell, 0));
        if (partner[cell] < 2)
            flip_bit(c->lowest, bit_of(c, cell, partner[cell]));
    }
    for (size_t i = 0; i < c->rings.count; i++) {
        size_t *edges = c->rings.items[i].edges;
        for (size_t k = 0; k < c->rings.items[i].length; k++)
            edges[k] = bit_of(c, edges[k] / 2, edges[k] % 2);
    }
    memcpy(c->highest, c->lowest, 2 * c->plane * sizeof *c->lowest);
    TC_TRY(push_to_extreme(c, c->lowest, 0, run));
    return push_to_extreme(c, c->highest, 1, run);
}

tc_status tc_coupling_new(tc_coupling **coupling, const tc_domino_graph *graph,
                          const uint8_t *partner, const tc_run *run)
{
    *coupling = NULL;
    tc_coupling *c = tc_alloc_zero(1, sizeof *c);
    if (!c)
        return tc_out_of_memory(run->error);
    tc_status status = tc_find_rings(&c->rings, graph, partner, run->error);
    const bool suits =
        !c->rings.too_long &&
        c->rings.count <= RINGS_ON_ANY_BOARD + tc_domino_graph_volume(graph) / CELLS_PER_RING;
    if (status == TC_OK && suits)
        status = prepare(c, graph, partner, run);
    if (status == TC_OK && suits)
        *coupling = c;
    else
        tc_coupling_free(c);
    return status;
}

void tc_coupling_free(tc_coupling *coupling)
{
    if (!coupling)
        return;
    tc_free(coupling->squares);
    tc_free(coupling->rings.items);
    tc_free(coupling);
}
