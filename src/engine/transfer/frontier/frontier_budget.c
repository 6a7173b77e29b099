/* Memory, threads and progress for a sweep, whose size is known only as it runs. */
#include "engine/transfer/frontier/frontier_budget.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

/* A block starts with its own size, on a cache line of its own. */
enum { HEADER = 64, WORK_PER_TICK = 1 << 20, WORK_WORTH_THREADS = 1 << 14 };

static size_t block_bytes(const void *items)
{
    return items ? *(const size_t *)(const void *)((const char *)items - HEADER) : HEADER;
}

static bool take(tc_budget *budget, double bytes)
{
    const double limit = (double)budget->run->machine.memory;
    if ((double)budget->used + bytes > limit || bytes > (double)(PTRDIFF_MAX / 2)) {
        budget->exhausted = true;
        tc_set_message(budget->run->error, "the sweep outgrew the memory limit of %s",
                       tc_show_bytes(limit).text);
        return false;
    }
    budget->used += (uint64_t)bytes;
    return true;
}

tc_status tc_budget_charge(tc_budget *budget, double bytes)
{
    bool taken;
    TC_OMP(critical(tc_budget))
    taken = take(budget, bytes);
    return taken ? TC_OK : TC_LIMIT;
}

void *tc_budget_alloc(tc_budget *budget, size_t count, size_t size)
{
    if (tc_budget_charge(budget, (double)count * (double)size + HEADER) != TC_OK)
        return NULL;
    const size_t bytes = count * size + HEADER;
    size_t *block = tc_pages_alloc(bytes);
    if (!block) {
        TC_OMP(critical(tc_budget))
        {
            budget->used -= bytes;
            (void)tc_out_of_memory(budget->run->error);
        }
        return NULL;
    }
    *block = bytes;
    return (char *)block + HEADER;
}

void tc_budget_free(tc_budget *budget, void *items)
{
    if (!items)
        return;
    const size_t bytes = block_bytes(items);
    tc_pages_free((char *)items - HEADER, bytes);
    TC_OMP(critical(tc_budget))
    budget->used -= bytes;
}

void *tc_budget_grow(tc_budget *budget, void *items, size_t needed, size_t size)
{
    const size_t held = block_bytes(items) - HEADER;
    if (items && needed <= held / size)
        return items;
    const size_t roomy = 2 * (held / size) + 16;
    void *grown = tc_budget_alloc(budget, needed > roomy ? needed : roomy, size);
    if (grown && items) {
        memcpy(grown, items, held);
        tc_budget_free(budget, items);
    }
    return grown;
}

tc_status tc_budget_tick(tc_budget *budget, uint64_t work, double fraction)
{
    budget->unticked += work;
    if (budget->unticked < WORK_PER_TICK)
        return TC_OK;
    budget->unticked = 0;
    return tc_run_tick(budget->run,
                       budget->before + (1 - budget->before - budget->after) * fraction);
}

/* On a crowded machine a team waits for its members' turns on the cores, which can take far longer
 * than the jobs. The sweep then goes on alone until that loss is a small part of the whole. */
static tc_status run_team(tc_budget *budget, size_t count, tc_job_fn run_job, void *context)
{
    enum { PATIENCE = 16 };
    const double start = tc_clock();
    double busy = 0;
    int failed = 0;
    TC_OMP(parallel num_threads(budget->run->machine.threads) reduction(| : failed) reduction(+ : busy))
    {
        const double joined = tc_clock();
        TC_OMP(for schedule(dynamic) nowait)
        for (size_t job = 0; job < count; job++)
            if (!failed)
                failed = run_job(context, job) != TC_OK;
        busy += tc_clock() - joined;
    }
    const double end = tc_clock();
    budget->alone_until = end + PATIENCE * (end - start - busy);
    return failed ? TC_LIMIT : TC_OK;
}

tc_status tc_budget_share(tc_budget *budget, size_t count, uint64_t work, tc_job_fn run_job,
                          void *context)
{
    if (budget->run->machine.threads > 1 && count > 1 && work >= WORK_WORTH_THREADS &&
        tc_clock() >= budget->alone_until)
        return run_team(budget, count, run_job, context);
    for (size_t job = 0; job < count; job++)
        TC_TRY(run_job(context, job));
    return TC_OK;
}

tc_status tc_budget_stop(const tc_budget *budget, tc_status status, uint64_t cell, uint64_t cells)
{
    tc_error *error = budget->run->error;
    if (status != TC_LIMIT || !error)
        return status;
    if (cells == UINT64_MAX)
        return tc_fail(error, TC_LIMIT, "%s after %" PRIu64 " cells", error->message, cell);
    return tc_fail(error, TC_LIMIT, "%s after %" PRIu64 " of %" PRIu64 " cells", error->message,
                   cell, cells);
}
