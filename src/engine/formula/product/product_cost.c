/* The predicted time and memory of the product formula. */
#include "engine/formula/product/product.h"

#include <math.h>

#include "arith/crt.h"
#include "arith/lanes.h"
#include "arith/multiply.h"
#include "base/memory.h"

/* Catalan / (pi ln 2) bits a cell, less what the edges lose. */
static double count_bits(tc_rectangle board)
{
    const double rows = (double)board.rows, columns = (double)board.columns;
    return fmax(1, 0.42063 * (rows + 1) * (columns + 1) - 0.6358 * (rows + columns));
}

static double on_threads(double seconds, const tc_machine *machine)
{
    return seconds > 1e-3 ? seconds / machine->threads : seconds;
}

/* One pass over a part's primes, from finding them to the integers of some columns. */
static double pass_seconds(const tc_product_part *part, double primes, double columns,
                           const tc_machine *machine)
{
    const tc_simd simd = machine->simd;
    const double lanes = (double)tc_lane_count(simd);
    const double products = ceil(primes / lanes) * lanes * tc_part_products(part, columns);
    const double seconds = primes * tc_cosine_prime_seconds(products / primes, simd);
    return 5e-6 + on_threads(seconds, machine) + tc_crt_seconds(primes, columns, machine);
}

/* False if the part's progression has too few primes. */
static bool add_part_cost(tc_cost *cost, const tc_product_part *part, const tc_machine *machine)
{
    const double columns = tc_part_likely_columns(part), bits = tc_part_likely_bits(part);
    const tc_prime_family family =
        tc_cosine_family(part->order, (uint64_t)bits, tc_part_products(part, columns));
    const double primes = (double)tc_primes_for_bits(&family, (uint64_t)bits) + 1;
    cost->seconds += pass_seconds(part, primes, columns, machine);
    if (part->cosets)
        cost->seconds += on_threads(tc_period_norm_products(part->cosets) *
                                        tc_multiply_seconds(columns * bits, machine->simd),
                                    machine);
    const double scratch = (double)(machine->threads * tc_norms_bytes(part, machine->simd)) +
                           1.5 * part->cosets * bits;
    cost->bytes = fmax(cost->bytes, scratch + tc_crt_bytes(primes, columns));
    return 1.01 * primes < (double)(tc_prime_windows(&family) * family.per_window);
}

bool tc_product_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine)
{
    tc_product_part items[2 * TC_PRODUCT_MAX_DIVISORS];
    const size_t count = tc_parts_outline(items, board);
    bool has_primes = true;
    cost->seconds = cost->bytes = 0;
    cost->bits = count_bits(board);
    double norms = 0;
    for (const tc_product_part *part = items; part != TC_END(items, count); part++) {
        norms += part->cosets ? 1 : tc_part_likely_columns(part);
        has_primes &= add_part_cost(cost, part, machine);
    }
    cost->seconds += tc_multiply_all_seconds(cost->bits, norms, machine->simd);
    return has_primes;
}

void tc_product_rough_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine)
{
    const double rows = (double)board.rows, columns = (double)board.columns;
    cost->bits = count_bits(board);
    const double primes = cost->bits / TC_COSINE_PRIME_BITS;
    const double products = fmin(rows, columns) * log2(rows + columns);
    cost->seconds = on_threads(primes * tc_cosine_prime_seconds(products, machine->simd), machine) +
                    tc_crt_seconds(primes, 1, machine);
    cost->bytes = tc_crt_bytes(primes, 1);
}
