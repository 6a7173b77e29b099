/* A journal of finished work, from which an interrupted request resumes. */
#ifndef TC_STORE_CHECKPOINT_H
#define TC_STORE_CHECKPOINT_H

#include "base/snapshot.h"
#include "store/record.h"

#define TC_CHECKPOINT_FILE "tilecount.checkpoint"

typedef struct tc_checkpoint tc_checkpoint;

/* Locks the directory, making it if need be. A journal of another problem, or one in use, is
 * TC_INVALID and stays untouched. Damaged records are dropped, and counted in `damaged`. */
tc_status tc_checkpoint_open(tc_checkpoint **checkpoint, const char *directory, const char *problem,
                             size_t *damaged, tc_error *error);

/* TC_IO if the last records may not have reached the disk. */
tc_status tc_checkpoint_close(tc_checkpoint *checkpoint, tc_error *error);

/* What follows may be called from several threads at once. */

/* Whether an earlier release left snapshots in it that are still there. */
bool tc_checkpoint_has_old_snapshots(const tc_checkpoint *checkpoint);

tc_snapshot_folder *tc_checkpoint_snapshots(tc_checkpoint *checkpoint);

/* Puts on the disk any record that has waited for some seconds. Call it while counting. */
tc_status tc_checkpoint_tend(tc_checkpoint *checkpoint, tc_error *error);

tc_status tc_checkpoint_save_result(tc_checkpoint *checkpoint, const tc_result *result,
                                    tc_error *error);

/* Tells apart the counts that one request makes. */
typedef struct tc_count_name {
    uint64_t task; /* the hash of its description */
    bool alternate;
} tc_count_name;

/* A hash of all that the residues of one factor depend on. */
uint64_t tc_residues_key(const tc_count_name *name, const tc_factoring *factoring, size_t factor);

tc_status tc_checkpoint_save_window(tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, tc_error *error);

/* A result read back. Its strings point into `line`. */
typedef struct tc_saved_result {
    tc_result result;
    tc_integers values;
    char *line;
} tc_saved_result;

/* `saved` needs tc_saved_result_clear() in any case. */
tc_status tc_checkpoint_load_result(const tc_checkpoint *checkpoint, uint64_t index,
                                    tc_saved_result *saved, bool *found, tc_error *error);
void tc_saved_result_clear(tc_saved_result *saved);

/* Fills in the window's primes and residues, if an earlier run saved them. */
tc_status tc_checkpoint_load_window(const tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, bool *found, tc_error *error);

#endif
