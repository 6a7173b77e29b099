/* Fuzzes the checkpoint reader. Lines that start with '+' get their checksum here, so that the
 * fuzzer reaches past it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "store/store.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_journal(const char *path, const char *text, size_t size)
{
    FILE *file = fopen(path, "w");
    if (!file)
        abort();
    for (size_t start = 0; start < size;) {
        const char *newline = memchr(text + start, '\n', size - start);
        const size_t length = newline ? (size_t)(newline - text) + 1 - start : size - start;
        const bool seal = newline && text[start] == '+';
        tc_buffer record = {0};
        tc_buffer_add(&record, text + start + seal, seal ? length - 2 : length);
        if (seal)
            tc_record_seal(&record);
        fwrite(record.text, 1, record.length, file);
        tc_buffer_clear(&record);
        start += length;
    }
    fclose(file);
}

static void read_back(const tc_checkpoint *checkpoint)
{
    for (uint64_t i = 0; i < 3; i++) {
        bool found;
        tc_saved_result saved;
        tc_checkpoint_load_result(checkpoint, i, &saved, &found, NULL);
        tc_saved_result_clear(&saved);
        uint64_t primes[2], residues[2];
        const tc_window window = {0, i, 2, 1, primes, residues};
        tc_checkpoint_load_window(checkpoint, 1, &window, &found, NULL);
        if (found && (residues[0] >= primes[0] || residues[1] >= primes[1]))
            abort();
    }
}

static tc_status judge(void *context, tc_heading *heading)
{
    (void)context;
    const bool ours = strcmp(heading->problem, "p") == 0;
    heading->verdict = ours                                       ? TC_SOUND
                       : strcmp(heading->problem, "spoiled") == 0 ? TC_SPOILED
                                                                  : TC_FOREIGN;
    return TC_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char directory[] = "fuzzed-checkpoint-XXXXXX", path[64];
    if (!mkdtemp(directory))
        abort();
    snprintf(path, sizeof path, "%s/%s", directory, TC_CHECKPOINT_FILE);
    write_journal(path, (const char *)data, size);
    /* Opening repairs the journal, so a second opening finds no damage. */
    for (int opening = 0; opening < 2; opening++) {
        tc_checkpoint checkpoint;
        if (tc_checkpoint_open(&checkpoint, directory, (tc_heading){"p", "count p"}, judge, NULL,
                               NULL) == TC_OK) {
            if (opening && checkpoint.damaged)
                abort();
            read_back(&checkpoint);
        }
        tc_checkpoint_close(&checkpoint, NULL);
    }
    unlink(path);
    snprintf(path, sizeof path, "%s/tilecount.lock", directory);
    unlink(path);
    rmdir(directory);
    return 0;
}
