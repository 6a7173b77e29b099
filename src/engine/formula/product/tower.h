/* A zero class's norm by way of a tower of subfields, after Bernstein's "Fast norm computation in
 * smooth-degree Abelian number fields".
 *
 * If a prime l divides the order and f divides (l - 1) / 2, the units modulo l fall into f cosets,
 * and the sums of the l-th roots of unity over them, the Gauss periods, are an integral basis of a
 * real field of degree f. The product over one coset of the angles lies in that field. Its f
 * coordinates are f times shorter than the norm, and so need f times fewer primes. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_TOWER_H
#define TC_ENGINE_FORMULA_PRODUCT_TOWER_H

#include "arith/periods.h"
#include "engine/formula/product/parts.h"

/* Sorts the units by coset, and fills `periods`. */
tc_status tc_tower_arrange(tc_part *part, tc_error *error);

#endif
