/* Lozenges on a whole hexagon, by MacMahon's product. See doc/algorithms/planar.md. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "engine/engine.h"

/* A triangle lies in one strip of each of three directions, and a hexagon with sides a, b and c is
 * b + c, a + c and a + b strips wide. Three bands of those widths share that hexagon's area only
 * when they are concentric, and less otherwise. So cells with those widths and that area are it. */
static bool find_sides(int64_t sides[3], const tc_board *board)
{
    if (board->outline == TC_OUTLINE_FIGURE) {
        memcpy(sides, board->sides, sizeof board->sides);
        sides[2] = board->figure == TC_FIGURE_BOX ? 0 : sides[2];
        return board->figure != TC_FIGURE_TRIANGLE && !board->hole_count;
    }
    const int64_t rows = (int64_t)board->size[TC_ROW], cols = (int64_t)board->size[TC_COL];
    int64_t least[3] = {INT64_MAX, INT64_MAX, INT64_MAX}, most[3] = {0}, area = 0, round = 0;
    for (int64_t col = 0; col < cols; col++)
        for (int64_t row = 0; row < rows; row++) {
            const uint8_t flags = board->picture[col * rows + row];
            if (flags && flags != TC_CELL_PRESENT)
                return false;
            const int64_t strips[3] = {row, (col + row + board->odd) / 2,
                                       (col - row + board->odd + 1 + 2 * rows) / 2};
            for (unsigned i = 0; flags && i < 3; i++) {
                least[i] = strips[i] < least[i] ? strips[i] : least[i];
                most[i] = strips[i] > most[i] ? strips[i] : most[i];
            }
            area += flags != 0;
        }
    for (unsigned i = 0; area && i < 3; i++)
        round += most[i] - least[i] + 1;
    bool fits = area && round % 2 == 0;
    for (unsigned i = 0; fits && i < 3; i++)
        fits = (sides[i] = round / 2 - (most[i] - least[i] + 1)) >= 0;
    return fits && area == 2 * (sides[0] * sides[1] + sides[1] * sides[2] + sides[2] * sides[0]);
}

static tc_status accept(int64_t sides[3], const tc_query *query, tc_error *error)
{
    const tc_task *task = query->task;
    const tc_tile *tile = task->tiles.tiles;
    bool lozenges = task->board.lattice == TC_LATTICE_TRIANGULAR && task->tiles.count == 1 &&
                    tile->area == 2 && tile->shape_count == 3;
    for (size_t i = 0; lozenges && i < 3; i++)
        lozenges = tc_box_volume(tile->shapes[i].extent) == 2;
    return lozenges && !query->series && find_sides(sides, &task->board)
               ? TC_OK
               : tc_fail(
                     error, TC_UNSUPPORTED,
                     "it counts only dominoes on a whole board, or lozenges on a whole hexagon");
}

/* The logarithm of 1! 2! ... (n - 1)!, but for terms that cancel in the product. */
static double log_hyperfactorial(int64_t n)
{
    return (double)n * (double)n / 2 * log2(fmax(1, (double)n));
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)machine;
    int64_t sides[3];
    TC_TRY(accept(sides, query, error));
    const int64_t sum = sides[0] + sides[1] + sides[2];
    double bits = 1 + log_hyperfactorial(sum);
    for (unsigned i = 0; i < 3; i++)
        bits += log_hyperfactorial(sides[i]) - log_hyperfactorial(sum - sides[i]);
    const double cells = (double)tc_board_volume(&query->task->board);
    *cost = (tc_cost){.seconds = 2e-6 + 3e-9 * cells + (query->modulus ? 0 : 2e-9 * bits),
                      .bytes = cells + bits,
                      .bits = bits};
    return TC_OK;
}

/* With H(n) the product of k^(n - k) over k < n, the count is H(a) H(b) H(c) H(a + b + c) over
 * H(b + c) H(a + c) H(a + b). It is an integer, so no prime is left with a negative exponent. */
static void find_exponents(int64_t *exponents, const int64_t sides[3], int64_t sum)
{
    for (int64_t k = sum - 1; k > 1; k--) {
        exponents[k] += sum - k;
        for (unsigned i = 0; i < 3; i++)
            exponents[k] +=
                (sides[i] > k ? sides[i] - k : 0) - (sum - sides[i] > k ? sum - sides[i] - k : 0);
        for (int64_t factor = 2; factor * factor <= k && exponents[k]; factor++)
            if (k % factor == 0) {
                exponents[factor] += exponents[k];
                exponents[k / factor] += exponents[k];
                exponents[k] = 0;
            }
    }
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    int64_t sides[3];
    TC_TRY(accept(sides, query, run->error));
    const int64_t sum = sides[0] + sides[1] + sides[2];
    int64_t *exponents = tc_alloc_zero((size_t)sum, sizeof *exponents);
    if (!exponents)
        return tc_out_of_memory(run->error);
    find_exponents(exponents, sides, sum);
    mpz_t primes;
    mpz_init(primes);
    mpz_set_ui(values, 1);
    for (unsigned bit = 63; bit-- > 0;) {
        mpz_set_ui(primes, 1);
        for (int64_t k = 2; k < sum; k++)
            if (exponents[k] >> bit & 1)
                mpz_mul_ui(primes, primes, (uint64_t)k);
        mpz_mul(values, values, values);
        mpz_mul(values, values, primes);
        if (query->modulus)
            mpz_mod(values, values, query->modulus);
    }
    mpz_clear(primes);
    tc_free(exponents);
    return TC_OK;
}

const tc_engine tc_formula_hexagon_engine = {.method = "formula",
                                             .name = "formula-hexagon",
                                             .kin = "hexagon",
                                             .supports = TC_HOLES | TC_OTHER_TILES | TC_STAGGERED,
                                             .estimate = estimate,
                                             .count = count};
