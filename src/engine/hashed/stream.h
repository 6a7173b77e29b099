/* The streaming sweep: any task, holding only the states of the present frontier. */
#ifndef TC_HASHED_STREAM_H
#define TC_HASHED_STREAM_H

#include "engine/hashed/keys.h"
#include "engine/hashed/numbers.h"

/* Adds the tilings with j marks to totals[j]; for residues, lane i to totals[i * width + j]. */
tc_status tc_hashed_stream(mpz_ptr totals, const tc_keys *keys, tc_numbers numbers,
                           tc_budget *budget);

#endif
