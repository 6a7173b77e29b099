/* The count with all the norms of a part found together, so that they share their primes, their
 * ladders and one CRT tree. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_TOGETHER_H
#define TC_ENGINE_FORMULA_PRODUCT_TOGETHER_H

#include "engine/engine.h"
#include "engine/formula/product/parts.h"

tc_status tc_count_together(mpz_t count, const tc_parts *parts, const tc_run *run);

#endif
