/* One part of a request that is spread over several runs: whose turn it is, and the file. */
#include "store/shard.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

/* Parts past this many are dealt no whole jobs. */
enum { MAX_LOADS = 1 << 16 };

static tc_status put(tc_shard *shard, tc_buffer *record, tc_error *error)
{
    tc_record_seal(record);
    shard->checksum = tc_hash(shard->checksum, record->text, record->length);
    const tc_status status = tc_buffer_flush(record, shard->write, shard->context, error);
    tc_buffer_clear(record);
    return status;
}

static tc_status put_heading(tc_shard *shard, const tc_layout *layout, tc_error *error)
{
    tc_buffer record = tc_record_start(TC_SHARD_MAGIC);
    tc_record_add_number(&record, TC_SHARD_VERSION);
    tc_record_add_number(&record, shard->part + 1);
    tc_record_add_number(&record, shard->parts);
    TC_TRY(put(shard, &record, error));

    const uint64_t numbers[] = {layout->request,    layout->format,    layout->split,
                                layout->rows.first, layout->rows.last, layout->rows.step,
                                layout->cols.first, layout->cols.last, layout->cols.step,
                                layout->from,       layout->grid,      layout->significant};
    record = tc_record_start("layout");
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        tc_record_add_number(&record, numbers[i]);
    tc_record_add_text(&record, layout->k);
    if (!record.failed)
        tc_shard_observe(shard, record.text);
    return put(shard, &record, error);
}

tc_status tc_shard_open(tc_shard **shard, uint64_t part, uint64_t parts, const tc_layout *layout,
                        tc_write_fn write, void *context, tc_error *error)
{
    *shard = NULL;
    if (part < 1 || part > parts)
        return tc_fail(error, TC_INVALID,
                       "there is no shard %" PRIu64 " of %" PRIu64 "; K/N needs 1 <= K <= N", part,
                       parts);
    const size_t loads = parts < MAX_LOADS ? parts : MAX_LOADS;
    tc_shard *made = tc_alloc(1, sizeof *made + loads * sizeof(tc_load));
    if (!made)
        return tc_out_of_memory(error);
    *made = (tc_shard){part - 1,
                       parts,
                       write,
                       context,
                       .fingerprint = TC_HASH_START,
                       .checksum = TC_HASH_START,
                       .load_count = loads};
    for (size_t i = 0; i < loads; i++)
        made->loads[i] = (tc_load){.part = i};
    const tc_status status = put_heading(made, layout, error);
    if (status == TC_OK)
        *shard = made;
    else
        tc_free(made);
    return status;
}

void tc_shard_free(tc_shard *shard)
{
    tc_free(shard);
}

void tc_shard_observe(tc_shard *shard, const char *text)
{
    shard->fingerprint = tc_hash(shard->fingerprint, text, strlen(text) + 1);
}

static bool lighter(tc_load a, tc_load b)
{
    return a.weight != b.weight ? a.weight < b.weight : a.part < b.part;
}

bool tc_shard_deal(tc_shard *shard, uint64_t weight)
{
    tc_load *heap = shard->loads, taker = heap[0];
    if (__builtin_add_overflow(taker.weight, weight, &taker.weight))
        taker.weight = UINT64_MAX;
    size_t place = 0;
    for (size_t child = 1; child < shard->load_count; child = 2 * place + 1) {
        if (child + 1 < shard->load_count && lighter(heap[child + 1], heap[child]))
            child++;
        if (!lighter(heap[child], taker))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = taker;
    return taker.part == shard->part;
}

tc_status tc_shard_add_problem(tc_shard *shard, const char *problem, tc_error *error)
{
    tc_shard_observe(shard, problem);
    tc_buffer record = tc_record_start("problem");
    tc_record_add_text(&record, problem);
    return put(shard, &record, error);
}

tc_status tc_shard_add_result(tc_shard *shard, const tc_result *result, tc_error *error)
{
    tc_result numbered = *result;
    numbered.index += shard->jobs;
    tc_buffer record = tc_record_start("result");
    tc_record_add_result(&record, &numbered);
    return put(shard, &record, error);
}

tc_status tc_shard_add_window(tc_shard *shard, const tc_window *window, tc_error *error)
{
    tc_buffer record = tc_record_start("window");
    tc_record_add_window(&record, window);
    return put(shard, &record, error);
}

tc_status tc_shard_add_factoring(tc_shard *shard, const tc_result *result,
                                 const tc_factoring *factoring, tc_error *error)
{
    tc_buffer record = tc_record_start("factors");
    tc_record_add_text(&record, result->label);
    tc_record_add_text(&record, result->method);
    tc_record_add_number(&record, factoring->width);
    tc_record_add_number(&record, factoring->count);
    for (size_t i = 0; i < factoring->count; i++) {
        const tc_factor *factor = &factoring->factors[i];
        tc_record_add_number(&record, factor->bits);
        tc_record_add_number(&record, factor->columns);
        tc_record_add_number(&record, factor->squared);
        tc_record_add_number(&record, factor->is_signed ? TC_STORED_SIGNED : factor->conductor);
        tc_record_add_number(&record, tc_factor_primes(factor));
        tc_record_add_number(&record, factor->primes.per_window);
    }
    const bool has_ranges = result->statistics > 1 || result->least[0];
    if (factoring->is_sum || has_ranges)
        tc_record_add_text(&record, factoring->is_sum ? factoring->name : "");
    if (has_ranges)
        tc_record_add_message(&record, result);
    return put(shard, &record, error);
}

tc_status tc_shard_finish(tc_shard *shard, tc_error *error)
{
    tc_buffer record = tc_record_start("end");
    tc_record_add_number(&record, shard->jobs);
    tc_record_add_number(&record, shard->fingerprint);
    tc_record_add_number(&record, shard->checksum);
    return put(shard, &record, error);
}
