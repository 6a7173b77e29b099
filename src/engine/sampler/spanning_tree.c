/* Rectangles, by Temperley's bijection and Wilson's algorithm.
 *
 * The cells whose row and column, from 0, are both odd are the nodes of one lattice, and those with
 * both even of its dual; every other cell is an edge of each. An edge that leads off the board goes
 * to that lattice's root. In a tiling each node pairs with the first edge of its way to the root,
 * and a spanning tree of one lattice leaves exactly the edges of a spanning tree of the other. */
#include "engine/sampler/sampler.h"

enum { STEPS_PER_TICK = 1 << 21 };

/* Until the end, a cell holds the side on which its partner lies. Side ^ 2 is the opposite one. */
enum { DOWN, RIGHT, UP, LEFT, SIDES };

typedef struct lattice {
    uint8_t *partner;
    size_t rows, cols;
} lattice;

/* A step off the top or left edge wraps round to a number that is off the board too. */
typedef struct spot {
    size_t row, col;
} spot;

static spot moved(spot s, unsigned side, size_t distance)
{
    static const size_t down[SIDES] = {1, 0, SIZE_MAX, 0}, right[SIDES] = {0, 1, 0, SIZE_MAX};
    return (spot){s.row + down[side] * distance, s.col + right[side] * distance};
}

static bool is_inside(const lattice *l, spot s)
{
    return s.row < l->rows && s.col < l->cols;
}

static uint8_t *partner_at(const lattice *l, spot s)
{
    return &l->partner[s.col * l->rows + s.row];
}

static void pair(const lattice *l, spot node, unsigned side)
{
    *partner_at(l, node) = (uint8_t)side;
    *partner_at(l, moved(node, side, 1)) = (uint8_t)(side ^ 2);
}

/* A node outside the tree holds SIDES, plus the side by which a walk last left it. */
static bool is_in_tree(const lattice *l, spot node)
{
    return !is_inside(l, node) || *partner_at(l, node) < SIDES;
}

/* The odd lattice meets its root along the whole top and left, so walks end soon on any shape. */
static tc_status grow_random_tree(const lattice *l, tc_random *random, const tc_run *run)
{
    size_t steps = 0;
    for (spot start = {1, 1}; start.col < l->cols; start.col += 2)
        for (start.row = 1; start.row < l->rows; start.row += 2) {
            for (spot at = start; !is_in_tree(l, at);) {
                const unsigned side = (unsigned)(tc_random_word(random) >> 62);
                if (!is_inside(l, moved(at, side, 1)))
                    continue;
                *partner_at(l, at) = (uint8_t)(SIDES + side);
                at = moved(at, side, 2);
                if (++steps % STEPS_PER_TICK == 0)
                    TC_TRY(tc_run_tick(run, (double)start.col / (double)l->cols));
            }
            /* Following the last exits erases the walk's loops. */
            for (spot at = start; !is_in_tree(l, at);) {
                const unsigned side = *partner_at(l, at) - (unsigned)SIDES;
                pair(l, at, side);
                at = moved(at, side, 2);
            }
        }
    return TC_OK;
}

/* Pairs the branch of the dual tree that hangs from a free edge to the root. Each node's partner
 * leads back the way that the search came, so it needs no stack. */
static tc_status pair_branch(const lattice *l, spot at, unsigned side_to_root, const tc_run *run)
{
    pair(l, at, side_to_root);
    for (size_t steps = 1; is_inside(l, at); steps++) {
        if (steps % STEPS_PER_TICK == 0)
            TC_TRY(tc_run_tick(run, 1));
        unsigned side = 0;
        while (side < SIDES &&
               !(is_inside(l, moved(at, side, 2)) && *partner_at(l, moved(at, side, 1)) == SIDES))
            side++;
        at = moved(at, side < SIDES ? side : *partner_at(l, at), 2);
        if (side < SIDES)
            pair(l, at, side ^ 2);
    }
    return TC_OK;
}

tc_status tc_sample_rectangle(uint8_t *links, const tc_board *board, tc_random *random,
                              const tc_run *run)
{
    static const uint8_t link_on[SIDES] = {TC_LINK_DOWN, TC_LINK_RIGHT, TC_LINK_UP, TC_LINK_LEFT};
    const size_t rows = board->size[TC_ROW], cols = board->size[TC_COL];
    const lattice l = {links, rows, cols};
    memset(links, SIDES, rows * cols);
    TC_TRY(grow_random_tree(&l, random, run));
    for (size_t col = 0; rows % 2 == 0 && col < cols; col += 2)
        if (*partner_at(&l, (spot){rows - 1, col}) == SIDES)
            TC_TRY(pair_branch(&l, (spot){rows - 2, col}, DOWN, run));
    for (size_t row = 0; cols % 2 == 0 && row < rows; row += 2)
        if (*partner_at(&l, (spot){row, cols - 1}) == SIDES)
            TC_TRY(pair_branch(&l, (spot){row, cols - 2}, RIGHT, run));
    for (size_t cell = 0; cell < rows * cols; cell++)
        links[cell] = link_on[links[cell]];
    return TC_OK;
}
