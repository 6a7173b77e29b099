/* A zero class's norm by way of a tower of subfields, after Bernstein's "Fast norm computation in
 * smooth-degree Abelian number fields".
 *
 * If a prime l divides the order and f divides (l - 1) / 2, the units modulo l fall into f cosets,
 * and the sums of the l-th roots of unity over them, the Gauss periods, are an integral basis of a
 * real field of degree f. The product over one coset of the angles lies in that field. Its f
 * coordinates are f times shorter than the norm, and so need f times fewer primes. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_TOWER_H
#define TC_ENGINE_FORMULA_PRODUCT_TOWER_H

#include "engine/formula/product/parts.h"

enum { TC_MAX_COSETS = 16 };

/* The cost of tc_tower_norm(), in products as long as the norm. */
double tc_tower_products(uint32_t cosets);

/* Sorts the units by coset, and fills `periods`. */
tc_status tc_tower_arrange(tc_part *part, tc_error *error);

/* From l times the coordinates, which it spoils; the norm may be the first of them. */
tc_status tc_tower_norm(mpz_t norm, mpz_ptr coordinates, const tc_part *part, tc_simd simd,
                        tc_error *error);

#endif
