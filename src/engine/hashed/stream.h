/* The streaming sweep: any task, holding only the states of the present frontier. */
#ifndef TC_HASHED_STREAM_H
#define TC_HASHED_STREAM_H

#include "engine/hashed/keys.h"
#include "engine/hashed/numbers.h"

typedef enum tc_sieving { TC_SIEVE_WHERE_IT_PAYS, TC_SIEVE_ALWAYS, TC_SIEVE_NEVER } tc_sieving;

/* Adds the solutions of score j to totals[j]. A
 * cover with weights needs numbers that tc_numbers_add_product() takes. */
tc_status tc_hashed_stream(mpz_ptr totals, const tc_keys *keys, tc_numbers numbers,
                           tc_sieving sieving, tc_budget *budget);

#endif
