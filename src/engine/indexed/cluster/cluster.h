/* One sweep over the processes of a cluster.
 *
 * A step changes only the levels near its stop. Over a stretch of steps, the levels that none of
 * them changes are a key, which stays with a state. Each process holds one range of keys, and takes
 * the whole stretch without a word to the others. The states are dealt out anew between stretches.
 * Every process has the whole index, and works out the same stretches and ranges for itself. */
#ifndef TC_INDEXED_CLUSTER_H
#define TC_INDEXED_CLUSTER_H

#include "base/cluster.h"
#include "base/snapshot.h"
#include "engine/indexed/sweep/sweep.h"

/* ---- division.c ---- */

/* Which process holds which states. Starts zeroed. */
typedef struct tc_division {
    uint32_t (*keep)[2]; /* for each process, as tc_diagram_keep() takes them */
    bool in_order;       /* the key is the first levels, so each process holds one run of ranks */
} tc_division;

/* Sets the index's figures for a cluster, unless the sweep is too small to be divided. */
tc_status tc_index_divide(tc_index *index, unsigned processes);

/* Divides the states for a stretch from one boundary towards `*end`, which becomes the stretch's
 * own. A stretch of no steps is divided in order. */
tc_status tc_division_choose(tc_division *division, tc_index *index, size_t from, size_t *end);

/* ---- exchange.c. Every process makes each call; one that is alone has no cluster to talk to. ----
 */

typedef struct tc_process {
    tc_talk *talk;
    tc_sweep sweep;
    tc_division division, previous;
    uint32_t
        *parts[2]; /* for each process: the states that go to it, and those that come from it */
    uint64_t *starts[2]; /* where each of those parts starts, and where the last ends */
    char *message;       /* room for one that goes, and one that comes */
} tc_process;

/* Takes this process's part of the states for a stretch from the sweep's boundary, as
 * tc_division_choose() finds it. The second function also moves the numbers of the sweep's vector.
 */
tc_status tc_process_divide(tc_process *self, size_t *end);
tc_status tc_process_exchange(tc_process *self, size_t *end);

/* Saves a vector, or loads it. A snapshot holds all the live states of a boundary in order, however
 * many processes made it, so they must be divided in order. A vector that is to be loaded has its
 * format, but for the limbs. */
tc_status tc_process_relay(tc_process *self, tc_vector *vector, tc_snapshot *snapshot, bool saving);

#endif
