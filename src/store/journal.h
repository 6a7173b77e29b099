/* A locked file that is replaced atomically or grows by whole records. */
#ifndef TC_STORE_JOURNAL_H
#define TC_STORE_JOURNAL_H

#include "base/buffer.h"
#include "base/snapshot.h"

typedef struct tc_journal {
    const char *directory, *name; /* not owned */
    int folder, lock;             /* descriptors, or -1 */
    FILE *file;                   /* NULL until there is one */
    size_t length;
    _Atomic double synced; /* by tc_clock() */
    atomic_bool unsynced;
    atomic_int sync_failure; /* an errno, or 0 */
} tc_journal;

/* Takes the lock and reads what is there. Needs tc_journal_close() even on failure. */
tc_status tc_journal_open(tc_journal *journal, const char *directory, const char *name,
                          tc_buffer *contents, tc_error *error);
tc_status tc_journal_close(tc_journal *journal, tc_error *error);

/* Any thread may call it. A failure sticks. */
tc_status tc_journal_sync_if_due(tc_journal *journal, tc_error *error);

/* A crash leaves the old contents or the new. */
tc_status tc_journal_replace(tc_journal *journal, const tc_buffer *contents, tc_error *error);

/* A failed write leaves none of the record. One thread at a time. */
tc_status tc_journal_append(tc_journal *journal, const tc_buffer *record, tc_error *error);

#endif
