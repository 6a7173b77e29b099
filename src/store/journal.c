/* A locked file that is replaced atomically or grows by whole records. */
#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/machine.h"

/* A killed process loses no record; a power cut loses this many seconds of them. */
#define SYNC_SECONDS 5.0

static tc_status failed(const tc_journal *journal, const char *action, int cause, tc_error *error)
{
    return tc_fail(error, TC_IO, "cannot %s the checkpoint in %s: %s", action, journal->directory,
                   strerror(cause));
}

static tc_status read_all(tc_journal *journal, tc_buffer *contents, tc_error *error)
{
    char block[16384];
    for (ssize_t got; (got = read(journal->file, block, sizeof block)) != 0;) {
        if (got < 0 && errno != EINTR)
            return failed(journal, "read", errno, error);
        tc_buffer_add(contents, block, got < 0 ? 0 : (size_t)got);
        if (contents->failed)
            return tc_out_of_memory(error);
    }
    journal->length = (off_t)contents->length;
    return TC_OK;
}

tc_status tc_journal_open(tc_journal *journal, const char *directory, const char *name,
                          tc_buffer *contents, tc_error *error)
{
    *journal = (tc_journal){directory, name, -1, -1, -1, 0, tc_clock()};
    if (mkdir(directory, 0777) != 0 && errno != EEXIST)
        return failed(journal, "make", errno, error);
    journal->folder = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (journal->folder >= 0)
        journal->lock =
            openat(journal->folder, "tilecount.lock", O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (journal->lock < 0)
        return failed(journal, "open", errno, error);
    /* The system drops the lock when its holder dies, so none goes stale. Some file systems have
     * no locks. The run goes on there, since a record that two runs garble fails its checksum. */
    if (flock(journal->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return tc_fail(error, TC_INVALID, "the checkpoint in %s is in use by another run",
                       directory);
    journal->file = openat(journal->folder, name, O_RDWR | O_APPEND | O_CLOEXEC);
    if (journal->file < 0)
        return errno == ENOENT ? TC_OK : failed(journal, "open", errno, error);
    return read_all(journal, contents, error);
}

tc_status tc_journal_close(tc_journal *journal, tc_error *error)
{
    int cause = journal->sync_failure;
    if (journal->unsynced && fsync(journal->file) != 0)
        cause = errno;
    if (journal->file >= 0 && close(journal->file) != 0)
        cause = errno;
    if (journal->lock >= 0)
        close(journal->lock);
    if (journal->folder >= 0)
        close(journal->folder);
    return cause ? failed(journal, "write", cause, error) : TC_OK;
}

tc_status tc_journal_sync_if_due(tc_journal *journal, tc_error *error)
{
    if (journal->unsynced && tc_clock() - journal->synced > SYNC_SECONDS &&
        atomic_exchange(&journal->unsynced, false)) {
        journal->synced = tc_clock();
        if (fsync(journal->file) != 0)
            journal->sync_failure = errno;
    }
    return journal->sync_failure ? failed(journal, "write", journal->sync_failure, error) : TC_OK;
}

static bool write_all(int file, const tc_buffer *bytes)
{
    for (size_t done = 0; done < bytes->length;) {
        const ssize_t wrote = write(file, bytes->text + done, bytes->length - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += wrote < 0 ? 0 : (size_t)wrote;
    }
    return true;
}

tc_status tc_journal_replace(tc_journal *journal, const tc_buffer *contents, tc_error *error)
{
    static const char draft[] = "tilecount.new";
    if (contents->failed)
        return tc_out_of_memory(error);
    const int file =
        openat(journal->folder, draft, O_RDWR | O_APPEND | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return failed(journal, "write", errno, error);
    if (!write_all(file, contents) || fsync(file) != 0 ||
        renameat(journal->folder, draft, journal->folder, journal->name) != 0) {
        const int cause = errno;
        close(file);
        unlinkat(journal->folder, draft, 0);
        return failed(journal, "write", cause, error);
    }
    fsync(journal->folder);
    if (journal->file >= 0)
        close(journal->file);
    journal->file = file;
    journal->length = (off_t)contents->length;
    return TC_OK;
}

tc_status tc_journal_append(tc_journal *journal, const tc_buffer *record, tc_error *error)
{
    if (record->failed)
        return tc_out_of_memory(error);
    if (!write_all(journal->file, record)) {
        const int cause = errno;
        /* Should this fail too, the torn record's checksum gives it away. */
        const bool undone = ftruncate(journal->file, journal->length) == 0;
        return failed(journal, undone ? "write" : "finish a record of", cause, error);
    }
    journal->length += (off_t)record->length;
    journal->unsynced = true;
    return tc_journal_sync_if_due(journal, error);
}
