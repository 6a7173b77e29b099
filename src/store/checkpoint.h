/* A journal of finished work, from which an interrupted request resumes.
 *
 * Each range of a sequence or table that has been asked adds a heading to the journal, and numbers
 * its results in its own way. They are looked up by m and n, so any range can use them all. */
#ifndef TC_STORE_CHECKPOINT_H
#define TC_STORE_CHECKPOINT_H

#include "base/snapshot.h"
#include "store/record.h"

#define TC_CHECKPOINT_FILE "tilecount.checkpoint"

typedef struct tc_checkpoint tc_checkpoint;

/* One request in a journal. */
typedef struct tc_heading {
    const char *problem; /* as tc_agenda_describe() writes it, with the method and the shard */
    const char *words;   /* as the user did; may be "" */
    tc_layout layout;    /* only its request and ranges */
    bool is_old;         /* from release 1.0.0 or 1.1.0 */
} tc_heading;

typedef enum tc_verdict {
    TC_FOREIGN,
    TC_SOUND,           /* our problem, over any range */
    TC_RESULTS_SPOILED, /* ours, but only its unfinished work can be trusted */
    TC_SPOILED          /* ours, but the release that saved it may have counted it wrongly */
} tc_verdict;

typedef tc_status (*tc_judge_fn)(void *context, const tc_heading *heading, tc_verdict *verdict);

/* Locks the directory, making it if need be. A journal of another problem, or one in use, is
 * TC_INVALID and stays untouched. Spoiled work is dropped. So are damaged records, which are
 * counted in `damaged`. The ranges come from the problems' text. It needs closing even on failure.
 */
tc_status tc_checkpoint_open(tc_checkpoint **checkpoint, const char *directory, tc_heading ours,
                             tc_judge_fn judge, void *context, size_t *damaged, tc_error *error);

/* TC_IO if the last records may not have reached the disk. */
tc_status tc_checkpoint_close(tc_checkpoint *checkpoint, tc_error *error);

/* What follows may be called from several threads at once. */

tc_snapshot_folder *tc_checkpoint_snapshots(tc_checkpoint *checkpoint);

/* Puts on the disk any record that has waited for some seconds. Call it while counting. */
tc_status tc_checkpoint_tend(tc_checkpoint *checkpoint, tc_error *error);

tc_status tc_checkpoint_save_result(tc_checkpoint *checkpoint, const tc_result *result,
                                    tc_error *error);

/* False for NULL. */
bool tc_checkpoint_has_result(const tc_checkpoint *checkpoint, uint64_t index);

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

/* Tells apart the counts that one request makes. */
typedef struct tc_count_name {
    uint64_t task; /* the hash of its description */
    bool alternate;
} tc_count_name;

/* A hash of all that the residues of one factor depend on. */
uint64_t tc_residues_key(const tc_count_name *name, const tc_factoring *factoring, size_t factor);

tc_status tc_checkpoint_save_window(tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, tc_error *error);

/* Fills in the window's primes and residues, if an earlier run saved them. */
tc_status tc_checkpoint_load_window(const tc_checkpoint *checkpoint, uint64_t key,
                                    const tc_window *window, bool *found, tc_error *error);

/* ---- Work of releases 1.0.0 and 1.1.0, which planned and dealt it otherwise ---- */

typedef struct tc_old_work {
    bool exists, has_windows, has_snapshots; /* the last, until those have been finished */
    bool lost_results;                       /* they were spoiled, and have been dropped */
    uint64_t jobs_passed; /* one more than the index of the last saved result; or 0 */
} tc_old_work;

/* All false for NULL. */
tc_old_work tc_checkpoint_old_work(const tc_checkpoint *checkpoint);

bool tc_checkpoint_has_windows(const tc_checkpoint *checkpoint, uint64_t key);

/* Whether it holds residues that a sweep of theirs found for a whole count below 2^most_bits. If
 * so, sets the factor and the name that they are kept under. */
bool tc_find_old_residues(tc_factor *factor, const char **stored_name,
                          const tc_checkpoint *checkpoint, const tc_count_name *name,
                          uint64_t most_bits);

#endif
