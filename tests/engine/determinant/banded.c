/* Gaussian elimination with row exchanges on the banded Kasteleyn matrix. */
#include "engine/determinant/banded.h"

#include "arith/arith.h"
#include "base/base.h"

/* Entries lie within `reach` of the diagonal; exchanges double that on the right. */
typedef struct band {
    size_t size, reach;
    uint64_t *entries, prime;
} band;

static uint64_t *entry(const band *b, size_t row, size_t col)
{
    return &b->entries[row * (3 * b->reach + 1) + col + b->reach - row];
}

static size_t below(size_t a, size_t b)
{
    return a < b ? a : b;
}

static uint64_t determinant(const band *b)
{
    const uint64_t p = b->prime;
    uint64_t product = 1;
    for (size_t k = 0; k < b->size; k++) {
        const size_t rows = below(k + b->reach + 1, b->size);
        size_t cols = below(k + 2 * b->reach + 1, b->size), pivot = k;
        while (pivot < rows && !*entry(b, pivot, k))
            pivot++;
        if (pivot == rows)
            return 0;
        for (size_t j = k; pivot != k && j < cols; j++) {
            const uint64_t old = *entry(b, k, j);
            *entry(b, k, j) = *entry(b, pivot, j);
            *entry(b, pivot, j) = tc_sub_mod(0, old, p);
        }
        while (!*entry(b, k, cols - 1))
            cols--;
        product = tc_mul_mod(product, *entry(b, k, k), p);
        const uint64_t inverse = tc_inverse_mod(*entry(b, k, k), p);
        for (size_t i = k + 1; i < rows; i++) {
            const uint64_t factor = tc_mul_mod(*entry(b, i, k), inverse, p);
            for (size_t j = k; factor && j < cols; j++)
                *entry(b, i, j) =
                    tc_sub_mod(*entry(b, i, j), tc_mul_mod(factor, *entry(b, k, j), p), p);
        }
    }
    return product;
}

/* Numbers the cells of each colour, and gives the size of the matrix, or 0 if it is not square. */
static size_t number_cells(size_t *number, const uint8_t *flags, size_t rows, size_t cols)
{
    size_t counts[2] = {0, 0};
    for (size_t cell = 0; cell < rows * cols; cell++)
        if (flags[cell])
            number[cell] = counts[(cell % rows + cell / rows) % 2]++;
    return counts[0] == counts[1] ? counts[0] : 0;
}

/* With no entries yet, it only measures the reach. */
static void add_edge(band *b, size_t from, size_t to, bool from_is_row, bool negative)
{
    const size_t distance = from > to ? from - to : to - from;
    if (distance > b->reach)
        b->reach = distance;
    if (b->entries)
        *entry(b, from_is_row ? from : to, from_is_row ? to : from) = negative ? b->prime - 1 : 1;
}

/* Vertical edges are negative in odd columns, which suits every square face. A ray from each
 * missing cell to the top negates the horizontal edges that it crosses, which suits the rest. */
static void add_edges(band *b, const uint8_t *flags, const size_t *number, size_t rows, size_t cols)
{
    for (size_t col = 0; col < cols; col++) {
        bool crossed = false;
        for (size_t row = rows; row-- > 0;) {
            const size_t cell = col * rows + row;
            const bool even = (row + col) % 2 == 0;
            crossed ^= !flags[cell];
            if (flags[cell] && row + 1 < rows && flags[cell + 1] && !(flags[cell] & TC_WALL_DOWN))
                add_edge(b, number[cell], number[cell + 1], even, col % 2);
            if (flags[cell] && col + 1 < cols && flags[cell + rows] &&
                !(flags[cell] & TC_WALL_RIGHT))
                add_edge(b, number[cell], number[cell + rows], even, crossed);
        }
    }
}

bool banded_confirms(const tc_board *board, mpz_srcptr count, unsigned primes)
{
    const size_t rows = board->size[TC_ROW], cols = board->size[TC_COL];
    uint8_t *flags;
    ck_assert_int_eq(tc_board_draw(&flags, board, NULL), TC_OK);
    size_t *number = tc_alloc_zero(rows * cols, sizeof *number);
    ck_assert_ptr_nonnull(number);
    band b = {.size = number_cells(number, flags, rows, cols), .prime = (uint64_t)1 << 62};
    ck_assert_uint_gt(b.size, 0);
    add_edges(&b, flags, number, rows, cols);
    bool equal = true, opposite = true;
    for (unsigned i = 0; i < primes; i++) {
        while (!tc_is_prime(--b.prime))
            continue;
        b.entries = tc_alloc_zero(b.size * (3 * b.reach + 1), sizeof *b.entries);
        ck_assert_ptr_nonnull(b.entries);
        add_edges(&b, flags, number, rows, cols);
        const uint64_t found = determinant(&b), expected = mpz_fdiv_ui(count, b.prime);
        equal = equal && found == expected;
        opposite = opposite && tc_add_mod(found, expected, b.prime) == 0;
        tc_free(b.entries);
    }
    tc_free(number);
    tc_free(flags);
    return equal || opposite;
}
