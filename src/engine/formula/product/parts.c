/* Splitting the Kasteleyn product into norms. */
#include "engine/formula/product/product.h"

#include <string.h>

#include "arith/lanes.h"
#include "arith/modular.h"
#include "base/error.h"
#include "base/memory.h"

/* Whether the two angles have the same order and may be exchanged, which makes the norms of r and
 * 1/r equal. */
static bool is_symmetric(const tc_product_part *part)
{
    return part->length == 1 && part->classes == part->order;
}

double tc_part_likely_columns(const tc_product_part *part)
{
    if (part->is_zero_class)
        return part->cosets ? part->cosets : 1;
    const uint32_t norms = part->classes / 2 - (is_symmetric(part) ? (part->degree - 1) / 2 : 0);
    return norms;
}

double tc_part_likely_bits(const tc_product_part *part)
{
    const double per_step = 1.683, length = (double)part->length; /* 4 Catalan / (pi ln 2) */
    if (!part->is_zero_class)
        return part->degree * (per_step * length + 0.5);
    const double bits = part->degree * per_step * length / 2;
    return part->cosets ? 1.1 * bits / part->cosets + 20 : bits;
}

double tc_part_products(const tc_product_part *part, double columns)
{
    const int steps = 64 - __builtin_clzll(part->length) - part->is_zero_class;
    const double ladders = 0.5 * part->order + part->degree * (2.0 * steps - 1);
    if (part->cosets)
        return ladders + 2.0 * part->degree + 2 * columns * columns;
    return ladders + 1.2 * part->degree * columns;
}

/* In modular products. A prime and its weight in the CRT cost some thousands, and a long product
 * about three for each of its bits. */
static double work_of(const tc_product_part *part)
{
    const double columns = tc_part_likely_columns(part), bits = tc_part_likely_bits(part);
    const double residues = (bits / TC_COSINE_PRIME_BITS + 2) *
                            (tc_part_products(part, columns) + 6000 + 1000 * columns);
    if (!part->cosets)
        return residues;
    return residues + tc_period_norm_products(part->cosets) * columns * (3 * bits + 150 * columns) +
           200.0 * part->conductor + 20000;
}

static void choose_tower(tc_product_part *part, uint32_t prime)
{
    tc_product_part tried = *part;
    tried.conductor = prime;
    for (tried.cosets = 2; tried.cosets <= TC_MAX_COSETS; tried.cosets++)
        if (prime / 2 % tried.cosets == 0 && work_of(&tried) < work_of(part))
            *part = tried;
}

/* The angles come from the rows. */
static size_t outline_order(tc_product_part *items, uint32_t order, tc_rectangle board)
{
    if (order < 3)
        return 0;
    uint32_t primes[TC_MAX_PRIME_DIVISORS], totient = order;
    const size_t prime_count = tc_prime_divisors(primes, order);
    for (size_t i = 0; i < prime_count; i++)
        totient -= totient / primes[i];
    tc_product_part part = {.order = order, .degree = totient / 2};
    part.classes = (uint32_t)tc_gcd(board.columns + 1, order);
    part.length = (board.columns + 1) / part.classes;
    size_t count = 0;
    if (part.classes > 1)
        items[count++] = part;
    if (part.length <= 2)
        return count;
    part.is_zero_class = true;
    for (size_t i = 0; i < prime_count; i++)
        choose_tower(&part, primes[i]);
    items[count] = part;
    return count + 1;
}

static size_t outline(tc_product_part *items, tc_rectangle board)
{
    const uint32_t order = (uint32_t)board.rows + 1;
    size_t count = 0;
    for (uint32_t divisor = 1; divisor * divisor <= order; divisor++) {
        if (order % divisor)
            continue;
        count += outline_order(items + count, order / divisor, board);
        if (divisor * divisor < order)
            count += outline_order(items + count, divisor, board);
    }
    return count;
}

static double work_by_rows(tc_product_part *scratch, tc_rectangle board)
{
    double work = 0;
    for (size_t i = outline(scratch, board); i-- > 0;)
        work += work_of(scratch + i);
    return work;
}

size_t tc_parts_outline(tc_product_part items[2 * TC_PRODUCT_MAX_DIVISORS], tc_rectangle board)
{
    const uint64_t shorter = board.rows < board.columns ? board.rows : board.columns;
    const uint64_t longer = board.rows + board.columns - shorter;
    const tc_rectangle wide = {shorter, longer};
    const tc_rectangle tall = {longer, shorter};
    const bool may_turn = shorter < longer && longer < TC_MAX_ORDER && longer / 4 <= shorter;
    const bool turns = may_turn && work_by_rows(items, tall) < work_by_rows(items, wide);
    return outline(items, turns ? tall : wide);
}

/* Lists the units, and the multipliers with the squared ones first. */
static void list_angles(tc_product_part *part)
{
    const uint32_t order = part->order, classes = part->classes;
    uint32_t primes[TC_MAX_PRIME_DIVISORS];
    const size_t prime_count = tc_prime_divisors(primes, order);
    for (uint32_t j = 1, listed = 0; listed < part->degree; j++) {
        bool is_unit = true;
        for (size_t i = 0; i < prime_count; i++)
            is_unit &= j % primes[i] != 0;
        if (is_unit)
            part->units[listed++] = j;
    }
    if (part->is_zero_class) {
        part->multipliers[part->norms++] = 0;
        return;
    }
    for (uint32_t r = 1; r <= classes / 2; r++) {
        const uint64_t inverse = is_symmetric(part) ? tc_inverse_mod(r, classes) : 0;
        const uint64_t twin = inverse > classes / 2 ? classes - inverse : inverse;
        if (twin && twin < r)
            continue;
        size_t place = part->norms++;
        if (twin > r) {
            if (place > part->squared)
                part->multipliers[place] = part->multipliers[part->squared];
            place = part->squared++;
        }
        part->multipliers[place] = r * (order / classes);
    }
}

static tc_status complete(tc_product_part *part, tc_error *error)
{
    const size_t multipliers = part->classes / 2 + 1;
    part->units = tc_alloc(part->degree + multipliers + part->conductor / 2, sizeof *part->units);
    if (!part->units)
        return tc_out_of_memory(error);
    part->multipliers = part->units + part->degree;
    part->periods = part->multipliers + multipliers;
    list_angles(part);
    if (part->cosets)
        TC_TRY(tc_tower_arrange(part, error));
    part->bits = tc_part_bound(part);
    return TC_OK;
}

tc_status tc_parts_new(tc_parts **parts, tc_rectangle board, tc_error *error)
{
    tc_product_part items[2 * TC_PRODUCT_MAX_DIVISORS];
    const size_t count = tc_parts_outline(items, board);
    tc_parts *made = tc_alloc(1, sizeof *made + count * sizeof *items);
    *parts = NULL;
    if (!made)
        return tc_out_of_memory(error);
    *made = (tc_parts){.order = 1, .count = count};
    memcpy(made->items, items, count * sizeof *items);
    for (tc_product_part *part = made->items; part != TC_END(made->items, count); part++) {
        const tc_status status = complete(part, error);
        if (status != TC_OK) {
            tc_parts_free(made);
            return status;
        }
        made->order *= part->order / (uint32_t)tc_gcd(made->order, part->order);
    }
    *parts = made;
    return TC_OK;
}

void tc_parts_free(tc_parts *parts)
{
    for (size_t i = 0; parts && i < parts->count; i++)
        tc_free(parts->items[i].units);
    tc_free(parts);
}
