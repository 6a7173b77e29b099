/* A long computation saves its state now and then, and after a kill goes on from there.
 *
 *     tc_snapshot snapshot;
 *     TC_TRY(tc_snapshot_open(&snapshot, run, (uint64_t[]){layout, modulus}, 2));
 *     if (snapshot.found)
 *         read the position, allocate, and read the arrays;
 *     for each step from that position
 *         if (tc_snapshot_is_due(&snapshot, bytes))
 *             write the position and the arrays, and commit;
 *     tc_snapshot_close(&snapshot, status);
 *
 * Without a checkpoint nothing is found and nothing is ever due. One thread at a time may use a
 * snapshot. doc/long-runs.md gives the pace and the format. */
#ifndef TC_BASE_SNAPSHOT_H
#define TC_BASE_SNAPSHOT_H

#include <stdatomic.h>
#include <stdio.h>

#include "base/base.h"

/* The bytes a second that a disk is taken to write until it has been timed. */
#define TC_SNAPSHOT_RATE 4e8

/* The folder of a checkpoint, and the time that saving has taken in this run. */
struct tc_snapshot_folder {
    int descriptor;
    const char *directory;   /* for messages; not owned */
    double opened;           /* by tc_clock() */
    atomic_size_t inherited; /* snapshots of earlier runs that are still there */
    atomic_uint_fast64_t spent_microseconds, written_bytes;
};

/* The failure of an action on the folder, from its errno; TC_OK if that is 0. */
tc_status tc_folder_failed(const tc_snapshot_folder *folder, const char *action, int cause,
                           tc_error *error);

/* These take the flags of open(). NULL sets errno. */
FILE *tc_open_in(const tc_snapshot_folder *folder, const char *name, int flags);
FILE *tc_draft_begin(const tc_snapshot_folder *folder, const char *draft);

/* Puts a draft on the disk under its name, so that a crash leaves the old contents or the new. Or
 * it removes the draft, and reports whatever failed since it was begun. The file stays open. */
tc_status tc_draft_commit(FILE *file, const tc_snapshot_folder *folder, const char *draft,
                          const char *name, tc_error *error);

/* Checks each snapshot in a locked folder, and removes those that are unfinished or damaged. It
 * adds the number of the last to `damaged`. With `discard` it removes them all. */
tc_status tc_tidy_snapshots(tc_snapshot_folder *folder, bool discard, size_t *damaged,
                            tc_error *error);

/* An open file, and the checksum of the words that have passed. */
typedef struct tc_snapshot_file {
    FILE *stream; /* NULL when closed */
    uint64_t words, checksum;
} tc_snapshot_file;

typedef struct tc_snapshot {
    bool found; /* an earlier run left one, which may now be read */
    tc_snapshot_folder *folder;
    tc_error *error;
    uint64_t key, unread_words;
    tc_snapshot_file old, draft;
    bool is_drafting;
    double saved, draft_begun; /* by tc_clock() */
} tc_snapshot;

/* The run already stands for the engine, the task, the modulus or primes, and the axis of a series.
 * `name` holds whatever else decides the meaning of the saved bytes: the order of sweep, the layout
 * and its version, the kind of number. It should not depend on the threads or the kernel.
 *
 * A resumed series may start later than it first did: use a snapshot only if it is not past
 * series->first. A failed open leaves nothing to close. */
tc_status tc_snapshot_open(tc_snapshot *snapshot, const tc_run *run, const uint64_t *name,
                           size_t length);

/* Takes the blocks in the order in which they were written. Each starts on a whole word, so
 * blocks of whole words may be cut up differently. It is fine to stop early. */
tc_status tc_snapshot_read(tc_snapshot *snapshot, void *block, size_t bytes);
tc_status tc_snapshot_read_integer(tc_snapshot *snapshot, mpz_t value);

/* The failure for a block that makes no sense. */
tc_status tc_snapshot_reject(const tc_snapshot *snapshot);

/* Whether to save about this many bytes now. It costs one reading of the clock. */
bool tc_snapshot_is_due(const tc_snapshot *snapshot, size_t bytes);

/* The commit reports any failed write, or else puts the blocks in place of the last snapshot. */
void tc_snapshot_write(tc_snapshot *snapshot, const void *block, size_t bytes);
void tc_snapshot_write_integer(tc_snapshot *snapshot, mpz_srcptr value);
tc_status tc_snapshot_commit(tc_snapshot *snapshot);

/* Removes the file if the computation finished (TC_OK) or went wrong (TC_MISMATCH). */
void tc_snapshot_close(tc_snapshot *snapshot, tc_status outcome);

#endif
