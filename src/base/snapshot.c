/* Snapshot files: their checksum, their atomic replacement, and when one is due. */
#include "base/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* "tcsnap02" in a file of a little-endian machine. */
#define MAGIC 0x323070616e736374U
#define PREFIX "snapshot."
#define DRAFT_SUFFIX ".new"

/* A chunk stays in cache between its checksum and its transfer. */
enum { WORD = sizeof(uint64_t), CHUNK_WORDS = 1 << 15, KEY_DIGITS = 16, FRAME_WORDS = 3 };

/* Half the loss that is promised, to leave room for the step in hand and for the writing. */
static const double GAP_SHARE = 0.05, LONGEST_GAP_SECONDS = 300;
static const double COST_SHARE = 0.07, LEAST_COST_SECONDS = 0.002;

tc_status tc_folder_failed(const tc_snapshot_folder *folder, const char *action, int cause,
                           tc_error *error)
{
    return !cause ? TC_OK
                  : tc_fail(error, TC_IO, "cannot %s the checkpoint in %s: %s", action,
                            folder->directory, strerror(cause));
}

FILE *tc_open_in(const tc_snapshot_folder *folder, const char *name, int flags)
{
    const int descriptor = openat(folder->descriptor, name, flags | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, flags == O_RDONLY ? "r" : "a+");
    if (descriptor >= 0 && !file)
        close(descriptor);
    return file;
}

FILE *tc_draft_begin(const tc_snapshot_folder *folder, const char *draft)
{
    return tc_open_in(folder, draft, O_RDWR | O_APPEND | O_CREAT | O_TRUNC);
}

tc_status tc_draft_commit(FILE *file, const tc_snapshot_folder *folder, const char *draft,
                          const char *name, tc_error *error)
{
    if (file && fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0 &&
        renameat(folder->descriptor, draft, folder->descriptor, name) == 0) {
        /* Some file systems cannot sync a folder. The old file then stands a little longer. */
        fsync(folder->descriptor);
        return TC_OK;
    }
    const int cause = errno ? errno : EIO;
    unlinkat(folder->descriptor, draft, 0);
    return tc_folder_failed(folder, "write", cause, error);
}

static void add_to_checksum(tc_snapshot_file *file, const char *bytes, size_t words)
{
    uint64_t sum = file->checksum;
    for (size_t i = 0; i < words; i++) {
        uint64_t word;
        memcpy(&word, bytes + i * WORD, WORD);
        sum += tc_scramble(word + file->words + i);
    }
    file->checksum = sum;
    file->words += words;
}

/* Each block starts on a whole word. A failure stays in the stream. */
static void read_block(tc_snapshot_file *file, void *block, size_t words)
{
    for (size_t first = 0; first < words; first += CHUNK_WORDS) {
        char *chunk = (char *)block + first * WORD;
        const size_t count = tc_least(words - first, CHUNK_WORDS);
        add_to_checksum(file, chunk, fread(chunk, WORD, count, file->stream));
    }
}

static void write_block(tc_snapshot_file *file, const void *block, size_t words)
{
    for (size_t first = 0; file->stream && first < words; first += CHUNK_WORDS) {
        const char *chunk = (const char *)block + first * WORD;
        const size_t count = tc_least(words - first, CHUNK_WORDS);
        add_to_checksum(file, chunk, fwrite(chunk, WORD, count, file->stream));
    }
}

static uint64_t read_word(tc_snapshot_file *file)
{
    uint64_t word = 0;
    read_block(file, &word, 1);
    return word;
}

static void close_file(tc_snapshot_file *file)
{
    if (file->stream)
        fclose(file->stream);
    *file = (tc_snapshot_file){0};
}

typedef struct file_name {
    char text[sizeof PREFIX + KEY_DIGITS + sizeof DRAFT_SUFFIX];
} file_name;

static file_name name_of(uint64_t key, const char *suffix)
{
    file_name name;
    snprintf(name.text, sizeof name.text, PREFIX "%016" PRIx64 "%s", key, suffix);
    return name;
}

tc_status tc_snapshot_reject(const tc_snapshot *snapshot)
{
    return tc_fail(snapshot->error, TC_INVALID, "%s/%s is damaged; remove it and run again",
                   snapshot->folder->directory, name_of(snapshot->key, "").text);
}

/* A file is the magic word, the key, the blocks, and the checksum of all those. */
static tc_status open_old(tc_snapshot *snapshot)
{
    tc_snapshot_file *old = &snapshot->old;
    struct stat facts;
    old->stream = tc_open_in(snapshot->folder, name_of(snapshot->key, "").text, O_RDONLY);
    if (!old->stream || fstat(fileno(old->stream), &facts) != 0)
        return errno == ENOENT ? TC_OK
                               : tc_folder_failed(snapshot->folder, "read", errno, snapshot->error);
    const uint64_t bytes = (uint64_t)facts.st_size;
    snapshot->found = bytes % WORD == 0 && bytes / WORD > FRAME_WORDS && read_word(old) == MAGIC &&
                      read_word(old) == snapshot->key;
    snapshot->unread_words = snapshot->found ? bytes / WORD - FRAME_WORDS : 0;
    if (ferror(old->stream))
        return tc_folder_failed(snapshot->folder, "read", errno, snapshot->error);
    return snapshot->found ? TC_OK : tc_snapshot_reject(snapshot);
}

tc_status tc_snapshot_open(tc_snapshot *snapshot, const tc_run *run, const uint64_t *name,
                           size_t length)
{
    *snapshot =
        (tc_snapshot){.folder = run->snapshots, .error = run->error, .key = run->snapshot_key};
    if (!snapshot->folder)
        return TC_OK;
    for (size_t i = 0; i < length; i++)
        snapshot->key = tc_scramble(tc_scramble(snapshot->key) + name[i] + 1);
    snapshot->saved = tc_clock();
    const tc_status status = open_old(snapshot);
    if (status != TC_OK)
        close_file(&snapshot->old);
    return status;
}

tc_status tc_snapshot_read(tc_snapshot *snapshot, void *block, size_t bytes)
{
    tc_snapshot_file *old = &snapshot->old;
    const size_t whole = bytes / WORD, rest = bytes % WORD;
    if (bytes == 0)
        return TC_OK;
    if (whole + (rest > 0) > snapshot->unread_words)
        return tc_snapshot_reject(snapshot);
    read_block(old, block, whole);
    if (rest) {
        const uint64_t last = read_word(old);
        memcpy((char *)block + whole * WORD, &last, rest);
    }
    snapshot->unread_words -= whole + (rest > 0);
    const uint64_t checksum = old->checksum;
    const bool sound = snapshot->unread_words || read_word(old) == checksum;
    if (ferror(old->stream))
        return tc_folder_failed(snapshot->folder, "read", errno, snapshot->error);
    return sound ? TC_OK : tc_snapshot_reject(snapshot);
}

tc_status tc_snapshot_read_integer(tc_snapshot *snapshot, mpz_t value)
{
    int64_t size = 0;
    TC_TRY(tc_snapshot_read(snapshot, &size, sizeof size));
    const uint64_t limbs = size < 0 ? -(uint64_t)size : (uint64_t)size;
    if (limbs > snapshot->unread_words)
        return tc_snapshot_reject(snapshot);
    const tc_status status =
        tc_snapshot_read(snapshot, mpz_limbs_write(value, (mp_size_t)limbs + 1), limbs * WORD);
    mpz_limbs_finish(value, status == TC_OK ? size : 0);
    return status;
}

bool tc_snapshot_is_due(const tc_snapshot *snapshot, size_t bytes)
{
    tc_snapshot_folder *folder = snapshot->folder;
    if (!folder)
        return false;
    const double now = tc_clock(), elapsed = now - folder->opened;
    if (now - snapshot->saved < fmin(GAP_SHARE * elapsed, LONGEST_GAP_SECONDS))
        return false;
    /* The assumed rate weighs as one second of timing, so that small files, whose time is all
     * latency, do not make a large one look slow. */
    const double spent = 1e-6 * (double)atomic_load(&folder->spent_microseconds);
    const double rate =
        ((double)atomic_load(&folder->written_bytes) + TC_SNAPSHOT_RATE) / (spent + 1);
    return spent + LEAST_COST_SECONDS + (double)bytes / rate <= COST_SHARE * elapsed;
}

void tc_snapshot_write(tc_snapshot *snapshot, const void *block, size_t bytes)
{
    tc_snapshot_file *draft = &snapshot->draft;
    if (!snapshot->is_drafting) {
        snapshot->is_drafting = true;
        snapshot->draft_begun = tc_clock();
        close_file(&snapshot->old);
        draft->stream = tc_draft_begin(snapshot->folder, name_of(snapshot->key, DRAFT_SUFFIX).text);
        write_block(draft, (uint64_t[]){MAGIC, snapshot->key}, 2);
    }
    write_block(draft, block, bytes / WORD);
    if (bytes % WORD) {
        uint64_t last = 0;
        memcpy(&last, (const char *)block + bytes / WORD * WORD, bytes % WORD);
        write_block(draft, &last, 1);
    }
}

void tc_snapshot_write_integer(tc_snapshot *snapshot, mpz_srcptr value)
{
    const int64_t size = mpz_sgn(value) * (int64_t)mpz_size(value);
    tc_snapshot_write(snapshot, &size, sizeof size);
    tc_snapshot_write(snapshot, mpz_limbs_read(value), mpz_size(value) * WORD);
}

tc_status tc_snapshot_commit(tc_snapshot *snapshot)
{
    tc_snapshot_folder *folder = snapshot->folder;
    tc_snapshot_file *draft = &snapshot->draft;
    write_block(draft, &(uint64_t){draft->checksum}, 1);
    const tc_status status =
        tc_draft_commit(draft->stream, folder, name_of(snapshot->key, DRAFT_SUFFIX).text,
                        name_of(snapshot->key, "").text, snapshot->error);
    snapshot->is_drafting = false;
    snapshot->saved = tc_clock();
    folder->spent_microseconds += (uint64_t)(1e6 * (snapshot->saved - snapshot->draft_begun));
    folder->written_bytes += draft->words * WORD;
    close_file(draft);
    return status;
}

void tc_snapshot_close(tc_snapshot *snapshot, tc_status outcome)
{
    if (!snapshot->folder)
        return;
    close_file(&snapshot->old);
    close_file(&snapshot->draft);
    const bool exists = snapshot->found || snapshot->draft_begun > 0;
    if (!exists || (outcome != TC_OK && outcome != TC_MISMATCH))
        return;
    unlinkat(snapshot->folder->descriptor, name_of(snapshot->key, "").text, 0);
    if (snapshot->found && snapshot->folder->inherited)
        snapshot->folder->inherited--;
}

/* TC_INVALID if the file is damaged. */
static tc_status verify(tc_snapshot_folder *folder, uint64_t key, tc_error *error)
{
    enum { BLOCK_WORDS = 4096 };
    uint64_t block[BLOCK_WORDS];
    tc_snapshot snapshot = {.folder = folder, .error = error, .key = key};
    tc_status status = open_old(&snapshot);
    while (status == TC_OK && snapshot.unread_words)
        status =
            tc_snapshot_read(&snapshot, block, WORD * tc_least(snapshot.unread_words, BLOCK_WORDS));
    close_file(&snapshot.old);
    return status;
}

/* Files of any other name are the user's own. */
static tc_status tidy(tc_snapshot_folder *folder, const char *name, bool discard, size_t *damaged,
                      tc_error *error)
{
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return TC_OK;
    const uint64_t key = strtoumax(name + strlen(PREFIX), NULL, 16);
    const bool is_finished = strcmp(name, name_of(key, "").text) == 0;
    const tc_status status = is_finished && !discard ? verify(folder, key, error) : TC_OK;
    folder->inherited += is_finished && !discard && status == TC_OK;
    *damaged += status == TC_INVALID;
    if (status == TC_INVALID || (is_finished && discard) ||
        strcmp(name, name_of(key, DRAFT_SUFFIX).text) == 0)
        unlinkat(folder->descriptor, name, 0);
    return status == TC_INVALID ? TC_OK : status;
}

tc_status tc_tidy_snapshots(tc_snapshot_folder *folder, bool discard, size_t *damaged,
                            tc_error *error)
{
    DIR *listing = opendir(folder->directory);
    if (!listing)
        return tc_folder_failed(folder, "read", errno, error);
    tc_status status = TC_OK;
    for (const struct dirent *entry; status == TC_OK && (entry = readdir(listing));)
        status = tidy(folder, entry->d_name, discard, damaged, error);
    closedir(listing);
    folder->opened = tc_clock();
    return status;
}
