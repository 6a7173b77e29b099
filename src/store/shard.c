/* Writes the file of one part of a request that is spread over several runs. */
#include "store/store.h"

tc_status tc_shard_add(tc_shard *shard, tc_buffer *record, tc_error *error)
{
    tc_record_seal(record);
    shard->checksum = tc_hash(shard->checksum, record->text, record->length);
    const tc_status status = tc_buffer_flush(record, shard->write, shard->context, error);
    tc_buffer_clear(record);
    return status;
}

static tc_status add_heading(tc_shard *shard, const tc_layout *layout, tc_error *error)
{
    tc_buffer record = tc_record_start(TC_SHARD_MAGIC);
    tc_record_add_numbers(&record, (uint64_t[]){TC_SHARD_VERSION, shard->part + 1, shard->parts},
                          3);
    TC_TRY(tc_shard_add(shard, &record, error));

    const uint64_t numbers[] = {layout->request,    layout->format,    layout->split,
                                layout->rows.first, layout->rows.last, layout->rows.step,
                                layout->cols.first, layout->cols.last, layout->cols.step,
                                layout->from,       layout->grid,      layout->significant};
    record = tc_record_start("layout");
    tc_record_add_numbers(&record, numbers, sizeof numbers / sizeof *numbers);
    tc_record_add_text(&record, layout->k);
    if (!record.failed)
        tc_shard_observe(shard, record.text);
    return tc_shard_add(shard, &record, error);
}

tc_status tc_shard_open(tc_shard **shard, uint64_t part, uint64_t parts, const tc_layout *layout,
                        tc_write_fn write, void *context, tc_error *error)
{
    *shard = NULL;
    if (part < 1 || part > parts)
        return tc_fail(error, TC_INVALID,
                       "there is no shard %" PRIu64 " of %" PRIu64 "; K/N needs 1 <= K <= N", part,
                       parts);
    tc_shard made = {
        part - 1, parts, write, context, .fingerprint = TC_HASH_START, .checksum = TC_HASH_START};
    TC_TRY(add_heading(&made, layout, error));
    *shard = tc_duplicate(&made, 1, sizeof made);
    return *shard ? TC_OK : tc_out_of_memory(error);
}

void tc_shard_free(tc_shard *shard)
{
    tc_free(shard);
}

void tc_shard_observe(tc_shard *shard, const char *text)
{
    shard->fingerprint = tc_hash(shard->fingerprint, text, strlen(text) + 1);
}

tc_status tc_shard_add_problem(tc_shard *shard, const char *problem, tc_error *error)
{
    tc_shard_observe(shard, problem);
    tc_buffer record = tc_record_start("problem");
    tc_record_add_text(&record, problem);
    return tc_shard_add(shard, &record, error);
}

tc_status tc_shard_add_result(tc_shard *shard, const tc_result *result, tc_error *error)
{
    tc_result numbered = *result;
    numbered.index += shard->jobs;
    tc_buffer record = tc_record_start("result");
    tc_record_add_result(&record, &numbered);
    return tc_shard_add(shard, &record, error);
}

tc_status tc_shard_finish(tc_shard *shard, tc_error *error)
{
    tc_buffer record = tc_record_start("end");
    tc_record_add_numbers(&record, (uint64_t[]){shard->jobs, shard->fingerprint, shard->checksum},
                          3);
    return tc_shard_add(shard, &record, error);
}
