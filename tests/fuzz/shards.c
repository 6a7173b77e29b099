/* Fuzzes the shard reader and the merge. The input has no checksums: they are added here, so that
 * the fuzzer reaches past them. */
#include <string.h>

#include "plan/options.h"
#include "request/merge.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static tc_status accept_result(void *context, const tc_result *result)
{
    (void)context;
    if ((result->status == TC_OK && result->length == 0) || !result->label || !result->message)
        __builtin_trap();
    return TC_OK;
}

static void seal_lines(tc_buffer *sealed, const char *text, size_t size)
{
    uint64_t checksum = TC_HASH_START;
    for (size_t start = 0; start < size;) {
        const char *newline = memchr(text + start, '\n', size - start);
        const size_t length = newline ? (size_t)(newline - text) - start : size - start;
        const bool is_end = length > 4 && memcmp(text + start, "end ", 4) == 0;
        tc_buffer record = {0};
        tc_buffer_add(&record, text + start, length);
        if (is_end)
            tc_record_add_number(&record, checksum);
        tc_record_seal(&record);
        checksum = is_end ? TC_HASH_START : tc_hash(checksum, record.text, record.length);
        tc_buffer_add(sealed, record.text, record.length);
        tc_buffer_clear(&record);
        start += length + 1;
    }
}

static void merge(const void *bytes, size_t size)
{
    tc_lines *lines;
    if (tc_lines_from_bytes(&lines, "input", bytes, size, NULL) != TC_OK)
        return;
    tc_shard_files set = {0};
    tc_layout layout;
    const tc_options options = {.threads = 1, .memory = 1 << 20};
    if (tc_shard_files_read(&set, lines, NULL) == TC_OK)
        tc_merge_files(&set, &options, &layout, accept_result, NULL, NULL);
    tc_shard_files_clear(&set);
    tc_lines_free(lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    merge(data, size);
    tc_buffer sealed = {0};
    seal_lines(&sealed, (const char *)data, size);
    if (sealed.length)
        merge(sealed.text, sealed.length);
    tc_buffer_clear(&sealed);
    return 0;
}
