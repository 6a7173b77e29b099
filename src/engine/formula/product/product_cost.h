/* The predicted time and memory of the product formula. */
#ifndef TC_ENGINE_FORMULA_PRODUCT_PRODUCT_COST_H
#define TC_ENGINE_FORMULA_PRODUCT_PRODUCT_COST_H

#include "engine/engine.h"
#include "engine/formula/product/parts.h"

typedef struct tc_product_outlook {
    bool shares_work; /* some part has several columns */
    bool lacks_primes;
} tc_product_outlook;

/* Sets the seconds, bytes and bits, for the route that cost->residues names. */
tc_product_outlook tc_product_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine);

/* The same for a board of any size, without splitting it. */
void tc_product_rough_cost(tc_cost *cost, tc_rectangle board, const tc_machine *machine);

#endif
