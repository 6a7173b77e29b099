/* Lozenges on a whole hexagon, by the shuffle of Borodin and Gorin.
 *
 * The lozenges that lie within a row form N paths from the top side to the bottom that never meet.
 * Each has T steps, of which S go right. Take a path's position to be its number among the paths
 * plus its steps to the right so far. With S = 0 there is one tiling, and each round turns a
 * uniform tiling X into a uniform one Y with one more such step, row by row.
 *
 * For row t + 1, a path whose positions in Y(t) and X(t + 1) differ takes the greater. The others
 * form blocks of l consecutive positions from some k. The first j paths of a block stay and the
 * rest move on, where j + 1 is likelier than j by (k + j + T - t - S - 1) / (k + j + 1). */
#include "engine/sampler/sampler.h"

/* Exactly uniform, by Lemire's rejection, which seldom divides. */
static inline uint64_t draw_below(tc_random *random, uint64_t bound)
{
    tc_uint128 wide;
    do
        wide = (tc_uint128)tc_random_word(random) * bound;
    while ((uint64_t)wide < bound && (uint64_t)wide < (0 - bound) % bound);
    return (uint64_t)(wide >> 64);
}

/* The three ways below draw a j from 0 to `length`, where j + 1 is likelier than j by
 * (a + j) / (b + j). Most blocks are short, and then the weights are integers that fit a word. */
enum { SHORT_BLOCK = 4, SMALL_NUMBER = 1 << 15 };

static inline size_t split_by_weights(uint64_t a, uint64_t b, size_t length, tc_random *random)
{
    const uint64_t a2 = a * (a + 1), b2 = (b + 2) * (b + 3), a3 = a2 * (a + 2), b3 = (b + 1) * b2;
    uint64_t below[SHORT_BLOCK + 1];
    below[0] = b * b3;
    below[1] = below[0] + a * b3;
    below[2] = below[1] + a2 * b2;
    below[3] = below[2] + a3 * (b + 3);
    below[4] = below[3] + a3 * (a + 3);
    const uint64_t drawn = draw_below(random, below[length]);
    return (size_t)(drawn >= below[0]) + (drawn >= below[1]) + (drawn >= below[2]) +
           (drawn >= below[3]);
}

/* Where the weights are steep, walk from the likeliest end, and start again past the other. The
 * chances of stopping telescope to the weights. */
static size_t split_by_walking(uint64_t a, uint64_t b, size_t length, tc_random *random)
{
    for (size_t steps = 0;; steps = steps == length ? 0 : steps + 1) {
        const size_t j = a > b ? length - steps : steps;
        if (a > b ? draw_below(random, a + j) <= a - b : draw_below(random, b + j - 1) < b - a - 1)
            return j;
    }
}

/* Where they are level, keep a uniform j by its weight over that of the likeliest end. */
static size_t split_by_rejection(uint64_t a, uint64_t b, size_t length, tc_random *random)
{
    const uint64_t less = a > b ? b : a, more = a > b ? a : b;
    for (;;) {
        const size_t j = draw_below(random, length + 1), end = a > b ? length : j;
        size_t i = a > b ? j : 0;
        while (i < end && draw_below(random, more + i) < less + i)
            i++;
        if (i == end)
            return j;
    }
}

static inline size_t split_block(uint64_t a, uint64_t b, size_t length, tc_random *random)
{
    if (length <= SHORT_BLOCK && a + b < SMALL_NUMBER)
        return split_by_weights(a, b, length, random);
    const uint64_t gap = a > b ? a - b : b - a;
    return gap > 1 && 2 * gap * length > a + b ? split_by_walking(a, b, length, random)
                                               : split_by_rejection(a, b, length, random);
}

/* Each bit becomes the parity of those up to it. */
static inline uint64_t running_parity(uint64_t x)
{
    x ^= x << 1, x ^= x << 2, x ^= x << 4;
    x ^= x << 8, x ^= x << 16;
    return x ^ x << 32;
}

/* Turns X(t + 1) into Y(t + 1), where a row has a bit for each position. `lead` is T - t - S - 1,
 * modulo 2^64. A path that differs in the two rows leaves odd parity at its lesser position. */
static void shuffle_row(uint64_t *row, const uint64_t *above, size_t from, size_t to, uint64_t lead,
                        tc_random *random)
{
    tc_random coins = *random;
    uint64_t last_odd = 0, last_same = 0;
    size_t start = 0;
    for (size_t w = from; w < to; w++) {
        const uint64_t odd = running_parity(row[w] ^ above[w]) ^ (0 - last_odd);
        const uint64_t same = row[w] & above[w] & ~odd, after = same << 1 | last_same;
        row[w] = odd << 1 | last_odd | same | after;
        uint64_t starts = same & ~after, ends = after & ~same;
        for (bool open = last_same; ends; ends &= ends - 1, open = false) {
            if (!open)
                start = 64 * w + (size_t)__builtin_ctzll(starts), starts &= starts - 1;
            const size_t length = 64 * w + (size_t)__builtin_ctzll(ends) - start;
            const size_t gap = start + split_block(start + lead, start + 1, length, &coins);
            row[gap / 64] ^= (uint64_t)1 << gap % 64;
        }
        if (starts)
            start = 64 * w + (size_t)__builtin_ctzll(starts);
        last_odd = odd >> 63, last_same = same >> 63;
    }
    *random = coins;
}

typedef struct paths {
    size_t count, steps, moves; /* N, T, and S at the end */
    size_t words;               /* in a row, with room for a position past the last */
    uint64_t *rows;
} paths;

static tc_status shuffle(const paths *p, tc_random *random, const tc_run *run)
{
    for (size_t t = 0; t <= p->steps; t++)
        for (size_t w = 0; 64 * w < p->count; w++)
            p->rows[t * p->words + w] =
                64 * (w + 1) <= p->count ? UINT64_MAX : ~(UINT64_MAX << p->count % 64);
    tc_meter meter = {0};
    for (size_t s = 0; s < p->moves; s++)
        for (size_t t = 0; t < p->steps; t++) {
            const size_t least = t + s > p->steps ? t + s - p->steps : 0;
            const size_t most = p->count + (t < s ? t : s) + 1;
            uint64_t *above = p->rows + t * p->words;
            shuffle_row(above + p->words, above, least / 64, most / 64 + 1, p->steps - t - s - 1,
                        random);
            TC_TRY(tc_meter_add(&meter, run, most - least, (double)s / (double)p->moves));
        }
    return TC_OK;
}

static bool has_path(const paths *p, size_t t, size_t position)
{
    return p->rows[t * p->words + position / 64] >> position % 64 & 1;
}

/* Position x at the top of row t is the triangle with its apex down in column T - S + 2x - t. Where
 * there is no path, it pairs with the triangle above. */
static void write_links(uint8_t *links, const paths *p, bool mirrored)
{
    const size_t rows = p->steps, lefts = p->steps - p->moves, last_col = 2 * p->count + rows - 2;
    for (size_t t = 0; t < rows; t++) {
        const size_t end = p->count + (t < p->moves ? t : p->moves);
        for (size_t x = t > lefts ? t - lefts : 0, next = 0; x < end; x++) {
            const size_t col = lefts + 2 * x - t;
            uint8_t *cell = links + (mirrored ? last_col - col : col) * rows + t;
            if (!has_path(p, t, x)) {
                cell[0] = TC_LINK_UP, cell[-1] = TC_LINK_DOWN;
                continue;
            }
            while (!has_path(p, t + 1, next))
                next++;
            if ((next++ > x) != mirrored)
                cell[0] = TC_LINK_RIGHT, cell[rows] = TC_LINK_LEFT;
            else
                cell[0] = TC_LINK_LEFT, *(cell - rows) = TC_LINK_RIGHT;
        }
    }
}

/* There is a round for each step to the right, so a mirror makes those the fewer. */
tc_status tc_shuffle_hexagon(uint8_t *links, const tc_board *board, tc_random *random,
                             const tc_run *run)
{
    const int64_t *sides = board->sides;
    const bool mirrored = sides[2] < sides[1];
    paths p = {(size_t)sides[0], (size_t)(sides[1] + sides[2]), (size_t)sides[1 + mirrored]};
    p.words = (p.count + p.moves) / 64 + 1;
    TC_SCOPED(tc_free_at) uint64_t *rows = tc_alloc_zero((p.steps + 1) * p.words, sizeof *rows);
    if (!(p.rows = rows))
        return tc_out_of_memory(run->error);
    TC_TRY(shuffle(&p, random, run));
    write_links(links, &p, mirrored);
    return TC_OK;
}
