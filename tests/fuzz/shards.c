/* Fuzzes the shard reader, the merge and the printing of its results. The input has no checksums:
 * they are added here, so that the fuzzer reaches past them. */
#include <string.h>

#include "request/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct printer {
    tc_layout layout;
    tc_writer *writer;
} printer;

static tc_status discard(void *context, const char *bytes, size_t length)
{
    (void)context, (void)bytes, (void)length;
    return TC_OK;
}

/* A job that was counted has values, unless it asked for a least or greatest one. */
static tc_status print_result(void *context, const tc_result *result)
{
    printer *out = context;
    if ((tc_was_counted(result->status) && out->layout.split && result->length == 0) ||
        !result->label || !result->message)
        __builtin_trap();
    if (!out->writer)
        TC_TRY(tc_writer_open(&out->writer, &out->layout, NULL, NULL, discard, NULL, NULL));
    return tc_writer_add(out->writer, result, NULL);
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

static const tc_run unlimited = {.machine = {.threads = 1, .memory = UINT64_MAX}};

static void merge(const void *bytes, size_t size)
{
    tc_lines *lines;
    if (tc_lines_from_bytes(&lines, "input", bytes, size, NULL) != TC_OK)
        return;
    tc_shard_files set = {.budget.run = &unlimited};
    printer out = {0};
    const tc_options options = {.threads = 1, .memory = 1 << 20};
    if (tc_shard_files_read(&set, lines, NULL) == TC_OK &&
        tc_merge_files(&set, &options, &out.layout, print_result, &out, NULL) == TC_OK &&
        out.writer)
        tc_writer_finish(out.writer, NULL);
    tc_writer_free(out.writer);
    tc_budget_clear(&set.budget);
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
