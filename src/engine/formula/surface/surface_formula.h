/* The domino count of a cylinder, torus, Moebius strip or Klein bottle, written out as a sum of
 * products. doc/algorithms/surfaces.md has the formulas. */
#ifndef TC_ENGINE_FORMULA_SURFACE_FORMULA_H
#define TC_ENGINE_FORMULA_SURFACE_FORMULA_H

#include "engine/formula/formula.h"
#include "problem/board.h"

/* A power of tc_chebyshev_product(). */
typedef struct tc_surface_factor {
    tc_chebyshev p, q;
    int centre;
    unsigned power;
} tc_surface_factor;

/* 2^shift times the factors. */
typedef struct tc_surface_term {
    unsigned shift;
    size_t count;
    tc_surface_factor factors[3];
} tc_surface_term;

typedef struct tc_surface_formula {
    size_t count;
    tc_surface_term terms[3];
    bool halved; /* the count is half the sum of the terms */
} tc_surface_formula;

typedef enum tc_surface { TC_CYLINDER, TC_TORUS, TC_MOBIUS, TC_KLEIN } tc_surface;

/* `around` is the side whose ends a cylinder joins, or a twisted join; neither side is 0. Not for
 * a Moebius strip of even area that is odd around, whose product is complex. */
tc_surface_formula tc_surface_formula_of(tc_surface surface, uint64_t across, uint64_t around);

#endif
