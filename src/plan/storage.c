/* Ties an engine's run to the checkpoint and the shard. They wrap a plan, and never change it. */
#include "arith/decimal.h"
#include "base/memory.h"
#include "plan/planner.h"
#include "store/shard.h"

/* Saving residues is not worth it for a count that is quicker than this. */
#define WORTH_SAVING_SECONDS 0.05

static tc_status load_window(void *context, const tc_factoring *factoring, const tc_window *window,
                             bool *found, tc_error *error)
{
    const tc_storage *storage = context;
    if (!storage->work->checkpoint)
        return TC_OK;
    const uint64_t key = tc_residues_key(&storage->name, factoring, window->factor);
    return tc_checkpoint_load_window(storage->work->checkpoint, key, window, found, error);
}

static tc_status save_window(void *context, const tc_factoring *factoring, const tc_window *window,
                             tc_error *error)
{
    const tc_storage *storage = context;
    const tc_work *work = storage->work;
    if (!work->checkpoint || (!work->shard && storage->plan->cost.seconds < WORTH_SAVING_SECONDS))
        return TC_OK;
    const uint64_t key = tc_residues_key(&storage->name, factoring, window->factor);
    return tc_checkpoint_save_window(work->checkpoint, key, window, error);
}

static tc_status announce(void *context, const tc_factoring *factoring, tc_error *error)
{
    const tc_storage *storage = context;
    tc_result result = {
        .label = storage->work->label, .method = storage->plan->method, .message = ""};
    tc_task_set_ranges(&result, storage->task);
    return tc_shard_add_factoring(storage->work->shard, &result, factoring, error);
}

static tc_status hand_over(void *context, const tc_window *window, tc_error *error)
{
    const tc_storage *storage = context;
    return tc_shard_add_window(storage->work->shard, window, error);
}

/* Residues and snapshots are named by all that the engine is asked. */
static tc_status name_work(tc_storage *storage, tc_run *run, const tc_query *asked)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer name = {0};
    tc_task_describe(&name, asked->task);
    storage->name =
        (tc_count_name){tc_hash(TC_HASH_START, name.text, name.length), asked->alternate};
    tc_buffer_format(&name, " %s %d %d ", storage->plan->engine ? storage->plan->engine->name : "",
                     asked->alternate, asked->series ? (int)asked->series->axis : -1);
    if (asked->modulus)
        tc_buffer_add_integer(&name, asked->modulus, 1);
    run->snapshot_key = tc_hash(TC_HASH_START, name.text, name.length);
    return name.failed ? tc_out_of_memory(run->error) : TC_OK;
}

tc_status tc_storage_attach(tc_storage *storage, tc_run *run, const tc_plan *plan,
                            const tc_query *asked, const tc_work *work)
{
    if (!work->checkpoint && !work->shard)
        return TC_OK;
    *storage = (tc_storage){.plan = plan,
                            .work = work,
                            .task = asked->task,
                            .residues = {.context = storage,
                                         .load = load_window,
                                         .save = save_window,
                                         .part = work->shard ? work->shard->part : 0,
                                         .parts = work->shard ? work->shard->parts : 0,
                                         .announce = announce,
                                         .hand_over = hand_over}};
    /* The key of a window does not hold a modulus or a series. */
    if (!asked->modulus && !asked->series)
        run->residue_store = &storage->residues;
    if (!work->checkpoint)
        return TC_OK;
    if (plan->cost.saves)
        run->snapshots = tc_checkpoint_snapshots(work->checkpoint);
    return name_work(storage, run, asked);
}
