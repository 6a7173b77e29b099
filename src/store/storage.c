/* Ties an engine's run to the checkpoint and the shard, which keep its windows of residues. */
#include "store/store.h"

/* Saving residues is not worth it for a count that is quicker than this. */
#define WORTH_SAVING_SECONDS 0.05

/* A hash of all that the residues of one factor depend on. */
static uint64_t key_of(const tc_storage *storage, const tc_factoring *factoring, size_t factor)
{
    const tc_factor *own = &factoring->factors[factor];
    char text[256];
    const int length = snprintf(
        text, sizeof text, " %.64s %d %zu %" PRIu64 " %" PRIu64 " %" PRIu64 " %u %" PRIu64 " %zu",
        factoring->name, storage->alternate, factoring->count, own->bits, own->columns,
        own->conductor, own->primes.bits, own->primes.step, own->primes.per_window);
    return tc_hash(storage->task_hash, text, (size_t)length);
}

static void add_window(tc_buffer *record, const tc_window *window)
{
    tc_record_add_numbers(record, (uint64_t[]){window->factor, window->number, window->count}, 3);
    for (size_t i = 0; i < window->count; i++) {
        tc_record_add_number(record, window->primes[i]);
        tc_record_add_numbers(record, window->residues + i * window->width, window->width);
    }
}

static tc_status load_window(void *context, const tc_factoring *factoring, const tc_window *window,
                             bool *found, tc_error *error)
{
    const tc_storage *storage = context;
    if (!storage->checkpoint)
        return TC_OK;
    const uint64_t key = key_of(storage, factoring, window->factor);
    return tc_checkpoint_load_window(storage->checkpoint, key, window, found, error);
}

static tc_status save_window(void *context, const tc_factoring *factoring, const tc_window *window,
                             tc_error *error)
{
    const tc_storage *storage = context;
    if (!storage->checkpoint || (!storage->shard && storage->cost->seconds < WORTH_SAVING_SECONDS))
        return TC_OK;
    TC_SCOPED(tc_buffer_clear) tc_buffer record = tc_record_start("window");
    tc_record_add_number(&record, storage->checkpoint->own.owner);
    tc_record_add_number(&record, key_of(storage, factoring, window->factor));
    add_window(&record, window);
    return tc_journal_append(storage->checkpoint, &record, error);
}

/* Says how the windows of all the shards make up the count. */
static tc_status announce(void *context, const tc_factoring *factoring, tc_error *error)
{
    const tc_storage *storage = context;
    tc_buffer record = tc_record_start("factors");
    tc_record_add_text(&record, storage->label);
    tc_record_add_text(&record, storage->method);
    tc_record_add_numbers(&record, (uint64_t[]){factoring->width, factoring->count}, 2);
    for (size_t i = 0; i < factoring->count; i++) {
        const tc_factor *factor = &factoring->factors[i];
        const uint64_t conductor = factor->is_signed ? TC_STORED_SIGNED : factor->conductor;
        const uint64_t numbers[] = {
            factor->bits, factor->columns,          factor->squared,
            conductor,    tc_factor_primes(factor), factor->primes.per_window};
        tc_record_add_numbers(&record, numbers, sizeof numbers / sizeof *numbers);
    }
    tc_result ranges = tc_blank_result();
    tc_task_set_ranges(&ranges, storage->task);
    const bool has_ranges = ranges.statistics > 1 || ranges.least[0];
    if (factoring->is_sum || has_ranges)
        tc_record_add_text(&record, factoring->is_sum ? factoring->name : "");
    if (has_ranges)
        tc_record_add_message(&record, &ranges);
    return tc_shard_add(storage->shard, &record, error);
}

static tc_status hand_over(void *context, const tc_window *window, tc_error *error)
{
    const tc_storage *storage = context;
    tc_buffer record = tc_record_start("window");
    add_window(&record, window);
    return tc_shard_add(storage->shard, &record, error);
}

tc_status tc_storage_attach(tc_storage *storage, tc_run *run, const char *engine,
                            const tc_query *asked)
{
    const tc_shard *shard = storage->shard;
    if (!storage->checkpoint && !shard)
        return TC_OK;
    storage->task = asked->task;
    storage->alternate = asked->alternate;
    storage->residues = (tc_residue_store){
        storage,  load_window, save_window, shard ? shard->part : 0, shard ? shard->parts : 0,
        announce, hand_over};
    /* The key of a window does not hold a modulus or a series. */
    if (!asked->modulus && !asked->series)
        run->residue_store = &storage->residues;
    if (!storage->checkpoint)
        return TC_OK;
    if (storage->cost->saves)
        run->snapshots = &storage->checkpoint->folder;
    /* A snapshot is named by all that the engine is asked. */
    TC_SCOPED(tc_buffer_clear) tc_buffer name = {0};
    tc_task_describe(&name, asked->task);
    storage->task_hash = tc_hash(TC_HASH_START, name.text, name.length);
    tc_buffer_format(&name, " %s %d %d ", engine, asked->alternate,
                     asked->series ? (int)asked->series->axis : -1);
    if (asked->modulus)
        tc_buffer_add_integer(&name, asked->modulus, 1);
    run->snapshot_key = tc_hash(TC_HASH_START, name.text, name.length);
    return name.failed ? tc_out_of_memory(run->error) : TC_OK;
}

/* Their key includes a bound on the count, and the hashed sweep took that bound from a sweep of its
 * own. Trying every bound in turn costs far less than one more residue does. */
bool tc_find_old_residues(tc_factor *factor, const char **name, const tc_storage *storage)
{
    static const struct {
        const char *name;
        tc_prime_family primes;
    } sweeps[] = {{"transfer-domino", {63, 2, 1}},
                  {"transfer-dense", {63, 2, 1}},
                  {"transfer-frontier", {62, 2, 1}},
                  {"transfer-frontier", {62, 2, 2}},
                  {"transfer-frontier", {62, 2, 8}}};
    /* Those sweeps took no weights, so each cell multiplied their bound by at most its choices.
     * Nothing past 2^24 bits was ever saved: it would have taken 270,000 sweeps. */
    const tc_task *task = storage->task;
    double choices = 4;
    for (size_t t = 0; t < task->tiles.count; t++)
        choices += (double)task->tiles.tiles[t].shape_count * (double)task->tiles.tiles[t].area;
    const double most = fmin(64 + (double)tc_board_volume(&task->board) * log2(choices), 0x1p24);
    for (uint64_t bits = 1; bits <= (uint64_t)most; bits++)
        for (size_t i = 0; i < sizeof sweeps / sizeof *sweeps; i++) {
            *factor = (tc_factor){.bits = bits, .columns = 1, .primes = sweeps[i].primes};
            *name = sweeps[i].name;
            const tc_factoring factoring = {.count = 1, .factors = factor, .name = *name};
            if (tc_checkpoint_has_windows(storage->checkpoint, key_of(storage, &factoring, 0)))
                return true;
        }
    return false;
}
