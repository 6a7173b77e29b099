/* Upper bounds on the norms, which decide how many primes each needs. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_BOUNDS_H
#define TC_ENGINE_FORMULA_PRODUCT_BOUNDS_H

#include "engine/formula/product/parts.h"

/* The size of each column's integer is below 2 to this power. It reads the outline and the units.
 */
uint64_t tc_part_bound(const tc_part *part);

#endif
