/* Splitting the Kasteleyn product into norms. */
#include "engine/formula/product/parts.h"

#include <string.h>

#include "arith/lanes.h"
#include "arith/modular.h"
#include "base/error.h"
#include "base/memory.h"
#include "engine/formula/product/bounds.h"

size_t tc_prime_divisors(uint32_t primes[TC_PRODUCT_MAX_PRIME_DIVISORS], uint32_t order)
{
    size_t count = 0;
    for (uint32_t prime = 2; prime * prime <= order; prime++) {
        if (order % prime == 0)
            primes[count++] = prime;
        while (order % prime == 0)
            order /= prime;
    }
    if (order > 1)
        primes[count++] = order;
    return count;
}

/* Whether the two angles have the same order and may be exchanged, which makes the norms of r and
 * 1/r equal. */
static bool is_symmetric(const tc_part *part)
{
    return part->length == 1 && part->classes == part->order;
}

double tc_part_likely_norms(const tc_part *part)
{
    if (part->is_zero_class)
        return 1;
    const uint32_t norms = part->classes / 2 - (is_symmetric(part) ? (part->degree - 1) / 2 : 0);
    return norms;
}

double tc_part_likely_bits(const tc_part *part)
{
    const double per_step = 1.683, length = (double)part->length; /* 4 Catalan / (pi ln 2) */
    if (part->is_zero_class)
        return part->degree * per_step * length / 2;
    return part->degree * (per_step * length + 0.5);
}

double tc_part_products(const tc_part *part, double norms)
{
    const int steps = 64 - __builtin_clzll(part->length) - part->is_zero_class;
    return 0.5 * part->order + part->degree * (2 * steps - 1 + 1.2 * norms);
}

static size_t outline_order(tc_part *items, uint32_t order, uint64_t other)
{
    if (order < 3)
        return 0;
    uint32_t primes[TC_PRODUCT_MAX_PRIME_DIVISORS], totient = order;
    for (size_t i = tc_prime_divisors(primes, order); i-- > 0;)
        totient -= totient / primes[i];
    tc_part part = {.order = order, .degree = totient / 2};
    part.classes = (uint32_t)tc_gcd(other, order);
    part.length = other / part.classes;
    size_t count = 0;
    if (part.classes > 1)
        items[count++] = part;
    part.is_zero_class = true;
    if (part.length > 2)
        items[count++] = part;
    return count;
}

/* The largest order comes first. */
static size_t outline(tc_part *items, uint64_t side, uint64_t other_side)
{
    const uint32_t order = (uint32_t)side + 1;
    size_t count = 0;
    for (uint32_t divisor = 1; divisor * divisor <= order; divisor++) {
        if (order % divisor)
            continue;
        count += outline_order(items + count, order / divisor, other_side + 1);
        if (divisor * divisor < order)
            count += outline_order(items + count, divisor, other_side + 1);
    }
    return count;
}

/* In modular products; finding a prime and joining a residue cost some thousands. */
static double work_of(const tc_part *items, size_t count)
{
    double work = 0;
    for (size_t i = 0; i < count; i++) {
        const double norms = tc_part_likely_norms(items + i);
        work += (tc_part_likely_bits(items + i) + 100) *
                (tc_part_products(items + i, norms) + 6000 + 1000 * norms);
    }
    return work;
}

static uint64_t better_side(tc_part *scratch, uint64_t rows, uint64_t columns)
{
    const uint64_t shorter = rows < columns ? rows : columns, longer = rows + columns - shorter;
    if (shorter == longer || longer >= TC_PRODUCT_MAX_ORDER || longer / 4 > shorter)
        return shorter;
    const double by_shorter = work_of(scratch, outline(scratch, shorter, longer));
    return work_of(scratch, outline(scratch, longer, shorter)) < by_shorter ? longer : shorter;
}

size_t tc_parts_outline(tc_part items[2 * TC_PRODUCT_MAX_DIVISORS], uint64_t rows, uint64_t columns)
{
    const uint64_t side = better_side(items, rows, columns);
    return outline(items, side, rows + columns - side);
}

tc_prime_family tc_product_family(uint32_t order, uint64_t bits, double products)
{
    tc_prime_family family = {TC_PRODUCT_PRIME_BITS, order % 2 ? 2 * order : order, 1};
    /* Below 128 primes, the margin of a window's span would use up the progression. */
    const uint64_t timely = 128 + (uint64_t)(1.6e7 / (products + 3000));
    const uint64_t needed = tc_primes_for_bits(&family, bits) + 1; /* with the spare */
    const uint64_t windows = (needed + timely - 1) / timely,
                   even = (needed + windows - 1) / windows;
    family.per_window =
        windows == 1 ? needed : (even + TC_MAX_LANES - 1) / TC_MAX_LANES * TC_MAX_LANES;
    return family;
}

/* Lists the units, and the multipliers with the squared ones first. */
static void list_angles(tc_part *part)
{
    const uint32_t order = part->order, classes = part->classes;
    uint32_t primes[TC_PRODUCT_MAX_PRIME_DIVISORS];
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

tc_status tc_parts_new(tc_parts **parts, uint64_t rows, uint64_t columns, tc_error *error)
{
    tc_part items[2 * TC_PRODUCT_MAX_DIVISORS];
    const size_t count = tc_parts_outline(items, rows, columns);
    tc_parts *made = tc_alloc(1, sizeof *made + count * sizeof *items);
    *parts = NULL;
    if (!made)
        return tc_out_of_memory(error);
    made->order = 1;
    for (made->count = 0; made->count < count; made->count++) {
        tc_part *part = memcpy(made->items + made->count, items + made->count, sizeof *part);
        part->units = tc_alloc(part->degree + part->classes / 2 + 1, sizeof *part->units);
        if (!part->units) {
            tc_parts_free(made);
            return tc_out_of_memory(error);
        }
        part->multipliers = part->units + part->degree;
        list_angles(part);
        part->bits = tc_part_bound(part);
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
