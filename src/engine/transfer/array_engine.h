/* The work of the two array engines, which differ in whether there are monomers. Each function is
 * that of tc_engine. */
#ifndef TC_ENGINE_TRANSFER_ARRAY_ENGINE_H
#define TC_ENGINE_TRANSFER_ARRAY_ENGINE_H

#include "engine/engine.h"

/* What open() makes, for tc_free(). */
typedef struct tc_array_state {
    tc_query query;
    tc_factor factor;
} tc_array_state;

/* These take a query that the estimate accepted. */
tc_status tc_array_count(mpz_ptr values, const tc_query *query, const tc_run *run);
tc_status tc_array_series(const tc_query *query, const tc_run *run, tc_term_fn receive,
                          void *context);
tc_status tc_array_open(void **state, tc_factoring *factoring, const tc_query *query,
                        const tc_run *run);
tc_status tc_array_residues(uint64_t *out, void *state, size_t factor, const uint64_t *primes,
                            size_t count, const tc_run *run);

#endif
