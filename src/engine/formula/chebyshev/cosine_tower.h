/* The norm of a cosine sum down a tower of subfields, as a list of multiplications.
 *
 * The conjugates of an element at a primitive root z come from z -> z^g, which only permutes its
 * coefficients. A step of prime degree p takes under 2 log2(p) products, and none divides. */
#ifndef TC_FORMULA_COSINE_TOWER_H
#define TC_FORMULA_COSINE_TOWER_H

#include "engine/formula/chebyshev/cosine_ring.h"

/* Multiplies the running product by a factor whose c(i) is c(i * multiplier) of another element. */
typedef struct tc_tower_move {
    uint32_t multiplier;
    bool saves;      /* first keep a copy of the running product */
    bool uses_saved; /* the other element is that copy, and not the running product */
    /* For each place, the least place whose coefficient must equal its own. */
    const uint32_t *factor_orbit, *product_orbit;
} tc_tower_move;

typedef struct tc_tower {
    uint32_t order;
    uint32_t degree; /* of the subfield that the present step starts from */
    uint32_t prime, generator;
    uint32_t taken, power; /* conjugates in the running product, and generator^taken */
    uint32_t *orbit, *next_orbit;
} tc_tower;

/* For order >= 3. `room` has 2 (order / 2 + 1) entries. */
void tc_tower_start(tc_tower *tower, uint32_t order, uint32_t *room);

/* False once the running product is the norm. */
bool tc_tower_next(tc_tower *tower, tc_tower_move *move);

/* The norm is then the sum of signs[i] c(places[i]). Returns the number of those terms. */
enum { TC_TOWER_MAX_TERMS = 512 };
size_t tc_tower_value(const tc_tower *tower, uint32_t *places, int8_t *signs);

/* The number of conjugates at a primitive root of this order, at least 3. */
uint32_t tc_tower_degree(uint32_t order);

/* The degree of the next step from a subfield of degree above 1: its largest prime factor, as long
 * steps are cheapest while the coefficients are short. */
uint32_t tc_tower_step(uint32_t degree);

/* Whether a step that has taken some conjugates takes one more next, or doubles them. */
static inline bool tc_tower_adds_one(uint32_t prime, uint32_t taken)
{
    return prime >> (__builtin_clz(taken) - __builtin_clz(prime)) > taken;
}

#endif
