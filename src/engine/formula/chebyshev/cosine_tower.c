/* The tower of a norm: climbs a chain of subgroups of the units modulo an order, taken up to sign.
 */
#include "engine/formula/chebyshev/cosine.h"

#include "arith/modular.h"

static uint32_t times(uint32_t a, uint32_t b, uint32_t order)
{
    return (uint32_t)((uint64_t)a * b % order);
}

/* For a reduced base and an exponent of at least 1. */
static uint32_t raised(uint32_t base, uint32_t exponent, uint32_t order)
{
    uint32_t power = base;
    for (int bit = 30 - __builtin_clz(exponent); bit >= 0; bit--) {
        power = times(power, power, order);
        if (exponent >> bit & 1)
            power = times(power, base, order);
    }
    return power;
}

static uint32_t least_prime(uint32_t n)
{
    for (uint32_t p = 2; p * p <= n; p++)
        if (n % p == 0)
            return p;
    return n;
}

static uint32_t without_factor(uint32_t n, uint32_t prime)
{
    while (n % prime == 0)
        n /= prime;
    return n;
}

uint32_t tc_tower_degree(uint32_t order)
{
    uint32_t units = order;
    for (uint32_t rest = order; rest > 1;) {
        const uint32_t p = least_prime(rest);
        units -= units / p;
        rest = without_factor(rest, p);
    }
    return units / 2;
}

uint32_t tc_tower_step(uint32_t degree)
{
    uint32_t p = 1;
    for (; degree > 1; degree /= p)
        p = least_prime(degree);
    return p;
}

void tc_tower_start(tc_tower *tower, uint32_t order, uint32_t *room)
{
    *tower = (tc_tower){.order = order,
                        .fixed = 1,
                        .degree = tc_tower_degree(order),
                        .orbit = room,
                        .next_orbit = room + order / 2 + 1};
    for (uint32_t i = 0; i <= order / 2; i++)
        room[i] = i;
}

uint32_t tc_tower_lower_order(uint32_t order)
{
    const uint32_t lower = order / least_prime(order);
    return lower < 3 ? 0 : lower;
}

void tc_tower_stop_at(tc_tower *tower, uint32_t lower)
{
    tower->fixed = lower;
    tower->degree /= tc_tower_degree(lower);
}

static uint32_t orbit_of(const tc_tower *tower, uint32_t i)
{
    return tower->orbit[tc_cosine_place(i, tower->order)];
}

/* A unit of order `prime` modulo the present subgroup, which is the orbit of 1. One exists because
 * the prime divides the subgroup's index. */
static uint32_t find_generator(const tc_tower *tower)
{
    const uint32_t order = tower->order, cofactor = without_factor(tower->degree, tower->prime);
    for (uint32_t unit = 1 + tower->fixed;; unit += tower->fixed) {
        if (tc_gcd(unit, order) != 1)
            continue;
        uint32_t generator = 0, power = raised(unit, cofactor, order);
        while (orbit_of(tower, power) != 1) {
            generator = power;
            power = raised(power, tower->prime, order);
        }
        if (generator)
            return generator;
    }
}

static void merge_orbits(const tc_tower *tower)
{
    const uint32_t order = tower->order;
    uint32_t *merged = tower->next_orbit;
    for (uint32_t i = 0; i <= order / 2; i++)
        merged[i] = UINT32_MAX;
    for (uint32_t i = 0; i <= order / 2; i++) {
        for (uint32_t j = i; merged[orbit_of(tower, j)] == UINT32_MAX;
             j = times(j, tower->generator, order))
            merged[orbit_of(tower, j)] = i;
        merged[i] = merged[tower->orbit[i]];
    }
}

bool tc_tower_next(tc_tower *tower, tc_tower_move *move)
{
    if (tower->degree == 1)
        return false;
    const bool starts = tower->taken == 0;
    if (starts) {
        tower->prime = tc_tower_step(tower->degree);
        tower->power = tower->generator = find_generator(tower);
        tower->taken = 1;
    }
    const bool adds_one = tc_tower_adds_one(tower->prime, tower->taken);
    *move = (tc_tower_move){tower->power, starts && tower->prime > 2, adds_one, tower->orbit,
                            tower->orbit};
    tower->power = times(tower->power, adds_one ? tower->generator : tower->power, tower->order);
    tower->taken += adds_one ? 1 : tower->taken;
    if (tower->taken == tower->prime) {
        merge_orbits(tower);
        uint32_t *merged = tower->next_orbit;
        tower->next_orbit = tower->orbit;
        move->product_orbit = tower->orbit = merged;
        tower->degree /= tower->prime;
        tower->taken = 0;
    }
    return true;
}

/* The primitive f-th roots of unity share the coefficient c(order / f), and sum to Moebius's
 * function of f. No 32-bit order has over nine prime factors. */
size_t tc_tower_value(const tc_tower *tower, uint32_t *places, int8_t *signs)
{
    size_t count = 1;
    places[0] = tower->order;
    signs[0] = 1;
    for (uint32_t rest = tower->order; rest > 1; count *= 2) {
        const uint32_t p = least_prime(rest);
        for (size_t i = 0; i < count; i++) {
            places[count + i] = places[i] / p;
            signs[count + i] = (int8_t)-signs[i];
        }
        rest = without_factor(rest, p);
    }
    places[0] = 0;
    return count;
}
