/* The predicted time and memory of the product formula. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_PRODUCT_COST_H
#define TC_ENGINE_FORMULA_PRODUCT_PRODUCT_COST_H

#include "engine/engine.h"
#include "engine/formula/product/parts.h"

/* Sets the seconds, bytes and bits; false if there are too few primes for the board. */
bool tc_product_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine);

/* The same for a board of any size, without splitting it. */
void tc_product_rough_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine);

#endif
