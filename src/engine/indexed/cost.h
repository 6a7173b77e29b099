/* What a planned sweep will cost, and how to fit it into the memory. */
#ifndef TC_INDEXED_COST_H
#define TC_INDEXED_COST_H

#include "engine/indexed/sweep.h"

typedef struct tc_strategy {
    bool meet;
    unsigned prime_bits; /* if not 0, one sweep modulo each of `primes` primes of this length */
    size_t primes;
    tc_cost cost;
} tc_strategy;

/* The quickest strategy that fits, or else the leanest. Unless `exactly`, the cost may be a loose
 * bound where that is good enough to go ahead. */
tc_status tc_strategy_choose(tc_strategy *strategy, tc_index *index, const tc_query *query,
                             bool exactly);

#endif
