/* Splitting the Kasteleyn product into norms. Stored checkpoints and shards rely on the outcome.
 *
 * A zero class may go by a tower of subfields, after Bernstein's "Fast norm computation in
 * smooth-degree Abelian number fields". If a prime l divides the order and f divides (l - 1) / 2,
 * the units modulo l fall into f cosets, and the sums of the l-th roots of unity over them, the
 * Gauss periods, are an integral basis of a real field of degree f. The product over one coset of
 * the angles lies in that field. Its f coordinates are f times shorter than the norm, and so need f
 * times fewer primes. */
#include "engine/formula/product/product.h"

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
    const int steps = (int)tc_bit_length(part->length) - part->is_zero_class;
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

/* The parts of one order of the angles, where the other side has this length. */
static size_t outline_order(tc_product_part *parts, uint32_t order, uint64_t other)
{
    if (order < 3)
        return 0;
    uint32_t primes[TC_MAX_PRIME_DIVISORS], totient = order;
    const size_t prime_count = tc_prime_divisors(primes, order);
    for (size_t i = 0; i < prime_count; i++)
        totient -= totient / primes[i];
    tc_product_part part = {.order = order, .degree = totient / 2};
    part.classes = (uint32_t)tc_gcd(other + 1, order);
    part.length = (other + 1) / part.classes;
    size_t count = 0;
    if (part.classes > 1)
        parts[count++] = part;
    if (part.length <= 2)
        return count;
    part.is_zero_class = true;
    for (size_t i = 0; i < prime_count; i++)
        choose_tower(&part, primes[i]);
    parts[count] = part;
    return count + 1;
}

/* The angles come from the first side. Sets the number of parts, and returns their work. */
static double outline(tc_product_part *parts, size_t *count, uint64_t side, uint64_t other)
{
    uint32_t orders[TC_MAX_DIVISORS];
    const size_t order_count = tc_divisors(orders, (uint32_t)side + 1);
    *count = 0;
    for (size_t i = 0; i < order_count; i++)
        *count += outline_order(parts + *count, orders[i], other);
    double work = 0;
    for (size_t i = *count; i-- > 0;)
        work += work_of(parts + i);
    return work;
}

size_t tc_parts_outline(tc_product_part parts[TC_MAX_PARTS], uint64_t rows, uint64_t columns)
{
    const uint64_t shorter = rows < columns ? rows : columns, longer = rows + columns - shorter;
    const bool may_turn = shorter < longer && longer < TC_MAX_ORDER && longer / 4 <= shorter;
    size_t count;
    const double turned = may_turn ? outline(parts, &count, longer, shorter) : INFINITY;
    if (outline(parts, &count, shorter, longer) > turned)
        outline(parts, &count, longer, shorter);
    return count;
}

/* Lists the units and, in a tower, the periods' angles, coset by coset. `coset` gives that of each
 * residue modulo the conductor. */
static void list_units(tc_product_part *part, const uint8_t *coset)
{
    const uint32_t prime = part->conductor, cosets = coset ? part->cosets : 1;
    uint32_t primes[TC_MAX_PRIME_DIVISORS], next_unit[TC_MAX_COSETS], next_period[TC_MAX_COSETS];
    const size_t prime_count = tc_prime_divisors(primes, part->order);
    for (uint32_t i = 0; i < TC_MAX_COSETS; i++) {
        next_unit[i] = i * (part->degree / cosets);
        next_period[i] = i * (prime / 2 / cosets);
    }
    for (uint32_t j = 1; 2 * j < part->order; j++) {
        bool is_unit = true;
        for (size_t i = 0; i < prime_count; i++)
            is_unit &= j % primes[i] != 0;
        if (is_unit)
            part->units[next_unit[coset ? coset[j % prime] : 0]++] = j;
    }
    for (uint32_t k = 1; coset && k <= prime / 2; k++)
        part->periods[next_period[coset[k]]++] = k * (part->order / prime);
}

/* For the classes but zero, with the squared ones first. */
static void list_multipliers(tc_product_part *part)
{
    const uint32_t classes = part->classes;
    for (uint32_t r = 1; r <= classes / 2; r++) {
        const uint64_t inverse = is_symmetric(part) ? tc_inverse_mod(r, classes) : 0;
        const uint64_t twin = inverse > classes / 2 ? classes - inverse : inverse;
        if (twin && twin < r)
            continue;
        size_t place = part->norms++;
        if (twin > r) {
            part->multipliers[place] = part->multipliers[part->squared];
            place = part->squared++;
        }
        part->multipliers[place] = r * (part->order / classes);
    }
}

tc_status tc_part_complete(tc_product_part *part, tc_budget *budget)
{
    const size_t entries = part->degree + part->classes / 2 + part->conductor / 2;
    TC_TRY_RESERVE(budget, part->units, entries);
    part->multipliers = part->units + part->degree;
    part->periods = part->multipliers + part->classes / 2;
    TC_SCOPED(tc_free_at) uint8_t *coset = NULL;
    if (part->cosets && !(coset = tc_period_cosets(part->conductor, part->cosets)))
        return tc_out_of_memory(budget->run->error);
    list_units(part, coset);
    if (part->is_zero_class)
        part->norms = 1;
    else
        list_multipliers(part);
    part->bits = tc_part_bound(part);
    return TC_OK;
}
