/* One sweep over the processes of a cluster.
 *
 * A step changes only the levels near its stop. Over a stretch of steps, the levels that none of
 * them changes are a key, which stays with a state. Each process holds one range of keys, and takes
 * the whole stretch without a word to the others. The states are dealt out anew between stretches.
 */
#ifndef TC_INDEXED_CLUSTER_H
#define TC_INDEXED_CLUSTER_H

#include "base/snapshot.h"
#include "engine/indexed/indexed.h"

/* ---- division.c ---- */

/* Finds the divisions, and each step's `fullest`. It leaves a small sweep undivided. */
tc_status tc_index_divide(tc_index *index, unsigned processes);

/* Finds the states that one process holds. */
tc_status tc_index_take_share(tc_index *index, unsigned process);

/* Sets how many states of a set each process holds. */
tc_status tc_division_count(uint64_t *counts, const tc_index *index, size_t division, uint32_t set);

/* Visits a set's states in order, in runs that one process holds. */
typedef void (*tc_state_run_fn)(void *context, unsigned process, uint64_t length);
void tc_division_walk(const tc_index *index, size_t division, uint32_t set, tc_state_run_fn visit,
                      void *context);

/* Whether each process then has just one run, as the key is the first levels. */
bool tc_division_is_in_order(const tc_index *index, size_t division);

/* ---- exchange.c and relay.c. Every process makes each call. ---- */

/* Deals the sweep's vector out by another division that holds at its boundary. */
tc_status tc_exchange(tc_sweep *sweep, size_t division);

/* Each process lengthens its numbers as it needs to, so they must be made alike to be mixed. */
tc_status tc_match_lengths(tc_vector *vector, tc_index *index);

/* A snapshot holds all the live states in order, however many processes made it. A vector that is
 * loaded has its format already, but for the limbs. */
tc_status tc_relay_save(tc_vector *vector, tc_index *index, tc_station station,
                        tc_snapshot *snapshot);
tc_status tc_relay_load(tc_vector *vector, tc_index *index, tc_station station,
                        tc_snapshot *snapshot);

#endif
