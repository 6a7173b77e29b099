/* A locked file that is replaced atomically or grows by whole records. */
#ifndef TC_STORE_JOURNAL_H
#define TC_STORE_JOURNAL_H

#include <sys/types.h>

#include "base/buffer.h"

typedef struct tc_journal {
    const char *directory, *name; /* not owned */
    int folder, lock, file;       /* descriptors, or -1 */
    off_t length;
    double synced; /* when it last went to the disk */
} tc_journal;

/* Takes the lock and reads what is there. Needs tc_journal_close() even on failure. */
tc_status tc_journal_open(tc_journal *journal, const char *directory, const char *name,
                          tc_buffer *contents, tc_error *error);
void tc_journal_close(tc_journal *journal);

/* A crash leaves the old contents or the new. */
tc_status tc_journal_replace(tc_journal *journal, const tc_buffer *contents, tc_error *error);

/* A failed write leaves none of the record. One thread at a time. */
tc_status tc_journal_append(tc_journal *journal, const tc_buffer *record, tc_error *error);

#endif
