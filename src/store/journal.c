/* A checkpoint's file. It is locked, and is replaced atomically or grows by whole records. */
#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A killed process loses no record; a power cut loses this many seconds of them. */
#define SYNC_SECONDS 5.0

tc_status tc_journal_open(tc_checkpoint *checkpoint, const char *directory, tc_error *error)
{
    *checkpoint = (tc_checkpoint){{-1, directory}, .lock = -1, .synced = tc_clock()};
    tc_snapshot_folder *folder = &checkpoint->folder;
    if (mkdir(directory, 0777) != 0 && errno != EEXIST)
        return tc_folder_failed(folder, "make", errno, error);
    folder->descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor >= 0)
        checkpoint->lock =
            openat(folder->descriptor, "tilecount.lock", O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (checkpoint->lock < 0)
        return tc_folder_failed(folder, "open", errno, error);
    /* The system drops the lock when its holder dies, so none goes stale. Some file systems have
     * no locks. The run goes on there, since a record that two runs garble fails its checksum. */
    if (flock(checkpoint->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return tc_fail(error, TC_INVALID, "the checkpoint in %s is in use by another run",
                       directory);
    checkpoint->journal = tc_open_in(folder, TC_CHECKPOINT_FILE, O_RDWR | O_APPEND);
    if (!checkpoint->journal)
        return errno == ENOENT ? TC_OK : tc_folder_failed(folder, "open", errno, error);
    char block[16384];
    for (size_t got; (got = fread(block, 1, sizeof block, checkpoint->journal)) > 0;)
        tc_buffer_add(&checkpoint->contents, block, got);
    checkpoint->length = checkpoint->contents.length;
    if (ferror(checkpoint->journal))
        return tc_folder_failed(folder, "read", errno, error);
    return checkpoint->contents.failed ? tc_out_of_memory(error) : TC_OK;
}

tc_status tc_checkpoint_close(tc_checkpoint *checkpoint, tc_error *error)
{
    if (!checkpoint)
        return TC_OK;
    int cause = checkpoint->sync_failure;
    if (checkpoint->unsynced && fsync(fileno(checkpoint->journal)) != 0)
        cause = errno;
    if (checkpoint->journal && fclose(checkpoint->journal) != 0)
        cause = errno;
    if (checkpoint->lock >= 0)
        close(checkpoint->lock);
    if (checkpoint->folder.descriptor >= 0)
        close(checkpoint->folder.descriptor);
    tc_buffer_clear(&checkpoint->contents);
    tc_buffer_clear(&checkpoint->unwritten);
    tc_free(checkpoint->entries);
    return tc_folder_failed(&checkpoint->folder, "write", cause, error);
}

tc_status tc_checkpoint_tend(tc_checkpoint *checkpoint, tc_error *error)
{
    if (checkpoint->unsynced && tc_clock() - checkpoint->synced > SYNC_SECONDS &&
        atomic_exchange(&checkpoint->unsynced, false)) {
        checkpoint->synced = tc_clock();
        if (fsync(fileno(checkpoint->journal)) != 0)
            checkpoint->sync_failure = errno;
    }
    return tc_folder_failed(&checkpoint->folder, "write", checkpoint->sync_failure, error);
}

tc_status tc_journal_replace(tc_checkpoint *checkpoint, const tc_buffer *contents, tc_error *error)
{
    static const char draft[] = "tilecount.new";
    if (contents->failed)
        return tc_out_of_memory(error);
    if (checkpoint->journal)
        fclose(checkpoint->journal);
    checkpoint->journal = tc_draft_begin(&checkpoint->folder, draft);
    if (checkpoint->journal)
        checkpoint->length = fwrite(contents->text, 1, contents->length, checkpoint->journal);
    return tc_draft_commit(checkpoint->journal, &checkpoint->folder, draft, TC_CHECKPOINT_FILE,
                           error);
}

static tc_status write_record(tc_checkpoint *checkpoint, const tc_buffer *record, tc_error *error)
{
    if (record->failed)
        return tc_out_of_memory(error);
    const int file = fileno(checkpoint->journal);
    for (size_t done = 0; done < record->length;) {
        const ssize_t wrote = write(file, record->text + done, record->length - done);
        done += wrote < 0 ? 0 : (size_t)wrote;
        if (wrote >= 0 || errno == EINTR)
            continue;
        const int cause = errno;
        /* Should this fail too, the torn record's checksum gives it away. */
        const bool undone = ftruncate(file, (off_t)checkpoint->length) == 0;
        return tc_folder_failed(&checkpoint->folder, undone ? "write" : "finish a record of", cause,
                                error);
    }
    checkpoint->length += record->length;
    checkpoint->unsynced = true;
    return tc_checkpoint_tend(checkpoint, error);
}

tc_status tc_journal_append(tc_checkpoint *checkpoint, tc_buffer *record, tc_error *error)
{
    tc_record_seal(record);
    tc_status status;
    TC_OMP(critical(tc_journal))
    {
        status = write_record(checkpoint, &checkpoint->unwritten, error);
        if (status == TC_OK) {
            tc_buffer_clear(&checkpoint->unwritten);
            status = write_record(checkpoint, record, error);
        }
    }
    return status;
}
