/* A locked file that is replaced atomically or grows by whole records. */
#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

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
    for (size_t got; (got = fread(block, 1, sizeof block, journal->file)) > 0;)
        tc_buffer_add(contents, block, got);
    journal->length = contents->length;
    if (ferror(journal->file))
        return failed(journal, "read", errno, error);
    return contents->failed ? tc_out_of_memory(error) : TC_OK;
}

tc_status tc_journal_open(tc_journal *journal, const char *directory, const char *name,
                          tc_buffer *contents, tc_error *error)
{
    *journal = (tc_journal){directory, name, -1, -1, NULL, 0, tc_clock()};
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
    journal->file = tc_open_in(journal->folder, name, O_RDWR | O_APPEND);
    if (!journal->file)
        return errno == ENOENT ? TC_OK : failed(journal, "open", errno, error);
    return read_all(journal, contents, error);
}

tc_status tc_journal_close(tc_journal *journal, tc_error *error)
{
    int cause = journal->sync_failure;
    if (journal->unsynced && fsync(fileno(journal->file)) != 0)
        cause = errno;
    if (journal->file && fclose(journal->file) != 0)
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
        if (fsync(fileno(journal->file)) != 0)
            journal->sync_failure = errno;
    }
    return journal->sync_failure ? failed(journal, "write", journal->sync_failure, error) : TC_OK;
}

tc_status tc_journal_replace(tc_journal *journal, const tc_buffer *contents, tc_error *error)
{
    static const char draft[] = "tilecount.new";
    if (contents->failed)
        return tc_out_of_memory(error);
    if (journal->file)
        fclose(journal->file);
    journal->file = tc_draft_begin(journal->folder, draft);
    if (journal->file)
        journal->length = fwrite(contents->text, 1, contents->length, journal->file);
    const int cause = tc_draft_commit(journal->file, journal->folder, draft, journal->name);
    return cause ? failed(journal, "write", cause, error) : TC_OK;
}

tc_status tc_journal_append(tc_journal *journal, const tc_buffer *record, tc_error *error)
{
    if (record->failed)
        return tc_out_of_memory(error);
    for (size_t done = 0; done < record->length;) {
        const ssize_t wrote =
            write(fileno(journal->file), record->text + done, record->length - done);
        done += wrote < 0 ? 0 : (size_t)wrote;
        if (wrote >= 0 || errno == EINTR)
            continue;
        const int cause = errno;
        /* Should this fail too, the torn record's checksum gives it away. */
        const bool undone = ftruncate(fileno(journal->file), (off_t)journal->length) == 0;
        return failed(journal, undone ? "write" : "finish a record of", cause, error);
    }
    journal->length += record->length;
    journal->unsynced = true;
    return tc_journal_sync_if_due(journal, error);
}
