/* Memory and progress for a sweep, whose size is known only as it runs. */
#include "engine/transfer/frontier/frontier_budget.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

/* A block starts with its own size, on a cache line of its own. */
enum { HEADER = 64, WORK_PER_TICK = 1 << 20 };

static size_t block_bytes(const void *items)
{
    return items ? *(const size_t *)(const void *)((const char *)items - HEADER) : HEADER;
}

tc_status tc_budget_charge(tc_budget *budget, double bytes)
{
    const double limit = (double)budget->run->machine.memory;
    if ((double)budget->used + bytes > limit || bytes > (double)(PTRDIFF_MAX / 2)) {
        budget->exhausted = true;
        return tc_fail(budget->run->error, TC_LIMIT, "the sweep outgrew the memory limit of %s",
                       tc_show_bytes(limit).text);
    }
    budget->used += (uint64_t)bytes;
    return TC_OK;
}

void *tc_budget_alloc(tc_budget *budget, size_t count, size_t size)
{
    if (tc_budget_charge(budget, (double)count * (double)size + HEADER) != TC_OK)
        return NULL;
    const size_t bytes = count * size + HEADER;
    size_t *block = tc_pages_alloc(bytes);
    if (!block) {
        budget->used -= bytes;
        (void)tc_out_of_memory(budget->run->error);
        return NULL;
    }
    *block = bytes;
    return (char *)block + HEADER;
}

void tc_budget_free(tc_budget *budget, void *items)
{
    if (!items)
        return;
    budget->used -= block_bytes(items);
    tc_pages_free((char *)items - HEADER, block_bytes(items));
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
    return tc_run_tick(budget->run, fraction);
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
