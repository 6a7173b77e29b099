/* A rectangle or box that grows along one axis, taking some of its holes along. */
#ifndef TC_REDUCE_STRIP_H
#define TC_REDUCE_STRIP_H

#include "plan/plan.h"

/* Term k is `growth` * k longer than `base`, and its hole i lies speeds[i] * k further on. */
typedef struct tc_strip {
    const tc_task *base;
    unsigned axis;
    uint64_t growth;
    const uint64_t *speeds; /* each at most `growth`; holes that would meet are one hole */
    const tc_board
        *motif; /* if not NULL, every term is the first slices of this periodic picture */
} tc_strip;

/* What a recurrence can be proved for. */
enum {
    TC_STRIP_FEATURES = TC_GRID_TILINGS | TC_LOCAL_RULES | TC_UP_TO_SYMMETRY | TC_WEIGHTS |
                        TC_BY_PLACE | TC_SCORES | TC_TOTAL | TC_CROSSINGS | TC_NAMES | TC_UNLISTED |
                        TC_GRAPH
};

/* Sets every one of `terms`, from term 0, by one sweep where that is cheaper. */
tc_status tc_strip_terms(tc_integers *terms, const tc_strip *strip, mpz_srcptr modulus,
                         const tc_work *work);

/* The cost of that. */
tc_status tc_strip_plan(tc_plan *plan, const tc_strip *strip, uint64_t terms, mpz_srcptr modulus,
                        const tc_work *work);

/* A proved bound on the order of a recurrence that the terms obey from term bound->from on. */
tc_status tc_strip_order_bound(tc_order_bound *bound, const tc_strip *strip, const tc_work *work);

/* The same at once, from the states that there could be; often far too high, or refused. */
tc_status tc_strip_crude_bound(tc_order_bound *bound, const tc_strip *strip, tc_error *error);

/* Sets `signature` to c1..cd of the shortest recurrence that holds from term bound->from + d on,
 * and `terms` to at least that many first terms. The last c may be 0. A modulus must be a prime
 * below 2^62. Both need tc_integers_clear() even on failure. */
tc_status tc_strip_recurrence(tc_integers *signature, tc_integers *terms, const tc_strip *strip,
                              const tc_order_bound *bound, mpz_srcptr prime, const tc_work *work);

#endif
