/* Aztec diamonds, by the domino shuffling of Elkies, Kuperberg, Larsen and Propp.
 *
 * The positions in the diamond of order k fall into k^2 blocks of 2x2 cells, four to a block. From
 * a uniform tiling of order k - 1 in its middle: a block with two dominoes loses both, a lone
 * domino crosses its block, and an empty block gains two, either way by a fair coin.
 *
 * In the box of order n, block (i, j) has its corner in row n - 1 + j - i and column n - k + i + j.
 * So the top, bottom, left and right positions of block (i, j) pass to the blocks (i + 1, j),
 * (i, j + 1), (i, j) and (i + 1, j + 1) of the next order. */
#include "engine/sampler/sampler.h"

/* A plane of bits for each position: bit j of line i. The lines of the top and right planes start
 * at n - k, so that they move on without being copied. */
typedef struct planes {
    size_t words; /* in a line */
    uint64_t *top, *bottom, *left, *right;
} planes;

static void shuffle_line(planes line, size_t blocks, tc_random *random)
{
    tc_random coins = *random;
    uint64_t bottom_carry = 0, right_carry = 0;
    for (size_t w = 0; 64 * w < blocks; w++) {
        const uint64_t top = line.top[w], bottom = line.bottom[w] << 1 | bottom_carry;
        const uint64_t left = line.left[w], right = line.right[w] << 1 | right_carry;
        bottom_carry = line.bottom[w] >> 63, right_carry = line.right[w] >> 63;
        const uint64_t inside = 64 * (w + 1) <= blocks ? UINT64_MAX : ~(UINT64_MAX << blocks % 64);
        const uint64_t empty = inside & ~(top | bottom | left | right);
        const uint64_t flat = empty & tc_random_word(&coins), upright = empty ^ flat;
        line.top[w] = (top & ~bottom) | flat, line.bottom[w] = (bottom & ~top) | flat;
        line.left[w] = (left & ~right) | upright, line.right[w] = (right & ~left) | upright;
    }
    *random = coins;
}

static planes line_of(const planes *all, size_t i, size_t start)
{
    const size_t still = i * all->words, moving = (start + i) * all->words;
    return (planes){all->words, all->top + moving, all->bottom + still, all->left + still,
                    all->right + moving};
}

static void write_links(uint8_t *links, const planes *all, size_t order)
{
    const size_t rows = 2 * order;
    for (size_t col = 0; col + 1 < rows; col++)
        for (size_t j = col < order ? 0 : col - order + 1; j <= col && j < order; j++) {
            const size_t word = (col - j) * all->words + j / 64;
            const unsigned top = all->top[word] >> j % 64 & 1, left = all->left[word] >> j % 64 & 1;
            const unsigned bottom = all->bottom[word] >> j % 64 & 1;
            const unsigned right = all->right[word] >> j % 64 & 1;
            uint8_t *corner = links + col * rows + order - 1 + 2 * j - col;
            corner[0] |= (uint8_t)(top * TC_LINK_RIGHT | left * TC_LINK_DOWN);
            corner[1] |= (uint8_t)(bottom * TC_LINK_RIGHT | left * TC_LINK_UP);
            corner[rows] = (uint8_t)(top * TC_LINK_LEFT | right * TC_LINK_DOWN);
            corner[rows + 1] = (uint8_t)(bottom * TC_LINK_LEFT | right * TC_LINK_UP);
        }
}

tc_status tc_shuffle_aztec(uint8_t *links, const tc_board *board, tc_random *random,
                           const tc_run *run)
{
    const size_t order = board->size[TC_ROW] / 2, words = order / 64 + 1, plane = order * words;
    TC_TRY_SCRATCH(uint64_t, bits, 4 * plane, run->error);
    const planes all = {words, bits, bits + plane, bits + 2 * plane, bits + 3 * plane};
    tc_meter meter = {0};
    for (size_t k = 1; k <= order; k++) {
        for (size_t i = 0; i < k; i++)
            shuffle_line(line_of(&all, i, order - k), k, random);
        const double part = (double)k / (double)order;
        TC_TRY(tc_meter_add(&meter, run, k * k / 64, part * part * part));
    }
    write_links(links, &all, order);
    return TC_OK;
}
