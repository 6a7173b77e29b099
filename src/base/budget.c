/* Memory, threads and progress for a sweep, whose size is known only as it runs. */
#include "base/base.h"

enum { HEADER = 64 };

/* Stands before the items of a block, on a cache line of its own. */
typedef struct tc_block_header {
    size_t bytes; /* with the header's */
    struct tc_block_header *later, *earlier;
} header;

static header *header_of(void *items)
{
    return (void *)((char *)items - HEADER);
}

/* It is held for a few instructions, so waiting threads spin. */
static void lock_blocks(tc_budget *budget)
{
    while (atomic_exchange(&budget->blocks_locked, true))
        ;
}

static tc_budget *payer(tc_budget *budget)
{
    return budget->parent ? payer(budget->parent) : budget;
}

static void refuse(tc_budget *budget, bool by_limit)
{
    if (atomic_exchange(&budget->refusing, true))
        return;
    if (by_limit)
        tc_set_message(budget->run->error, "the work outgrew the memory limit of %s",
                       tc_show_bytes((double)budget->run->machine.memory).text);
    else
        (void)tc_out_of_memory(budget->run->error);
    budget->refusing = false;
}

tc_status tc_budget_charge(tc_budget *budget, double bytes)
{
    budget = payer(budget);
    uint64_t used = budget->used;
    do {
        if ((double)used + bytes > (double)budget->run->machine.memory ||
            bytes > (double)(PTRDIFF_MAX / 2)) {
            refuse(budget, true);
            return TC_LIMIT;
        }
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + (uint64_t)bytes));
    return TC_OK;
}

void tc_budget_refund(tc_budget *budget, uint64_t bytes)
{
    payer(budget)->used -= bytes;
}

static void link_block(tc_budget *budget, header *block, size_t bytes)
{
    lock_blocks(budget);
    *block = (header){.bytes = bytes, .earlier = budget->blocks};
    if (block->earlier)
        block->earlier->later = block;
    budget->blocks = block;
    budget->blocks_locked = false;
}

static void unlink_block(tc_budget *budget, const header *block)
{
    lock_blocks(budget);
    if (block->earlier)
        block->earlier->later = block->later;
    if (block->later)
        block->later->earlier = block->earlier;
    else
        budget->blocks = block->earlier;
    budget->blocks_locked = false;
}

/* Gives a block, or NULL for a new one, room for `count` items in all, which is no less than it
 * has. After a failure it stands as it was. */
static void *resize(tc_budget *budget, header *old, size_t count, size_t size)
{
    const size_t held = old ? old->bytes : 0;
    if (tc_budget_charge(budget, (double)count * (double)size + HEADER - (double)held) != TC_OK)
        return NULL;
    const size_t more = count * size + HEADER - held;
    if (old)
        unlink_block(budget, old);
    header *block = tc_pages_grow(old, held, more);
    if (block) {
        link_block(budget, block, held + more);
        return (char *)block + HEADER;
    }
    if (old)
        link_block(budget, old, held);
    tc_budget_refund(budget, more);
    refuse(budget, false);
    return NULL;
}

void *tc_budget_alloc(tc_budget *budget, size_t count, size_t size)
{
    return resize(budget, NULL, count, size);
}

void tc_budget_free(tc_budget *budget, void *items)
{
    if (!items)
        return;
    header *block = header_of(items);
    unlink_block(budget, block);
    tc_budget_refund(budget, block->bytes);
    tc_pages_free(block, block->bytes);
}

void tc_budget_clear(tc_budget *budget)
{
    while (budget->blocks)
        tc_budget_free(budget, (char *)budget->blocks + HEADER);
}

tc_status tc_budget_reserve(tc_budget *budget, void *variable, size_t needed, size_t size)
{
    void *items;
    memcpy(&items, variable, sizeof items);
    size_t bytes;
    const size_t held = items ? header_of(items)->bytes - HEADER : 0;
    if (items && !__builtin_mul_overflow(needed, size, &bytes) && bytes <= held)
        return TC_OK;
    const size_t roomy = 2 * (held / size) + 16;
    void *grown =
        resize(budget, items ? header_of(items) : NULL, needed > roomy ? needed : roomy, size);
    if (!grown)
        return TC_LIMIT;
    memcpy(variable, &grown, sizeof grown);
    return TC_OK;
}

/* On a crowded machine a team waits for its members' turns on the cores, which can take far longer
 * than the shares. The sweep then goes on alone until that loss is a small part of the whole. */
static tc_status run_team(tc_budget *budget, size_t count, tc_share_fn run_share, void *context)
{
    enum { PATIENCE = 16 };
    const double start = tc_clock();
    double busy = 0;
    int failed = 0;
    budget->in_team = true;
    TC_OMP(parallel num_threads(budget->run->machine.threads) reduction(| : failed) reduction(+ : busy))
    {
        const double joined = tc_clock();
        TC_OMP(for schedule(dynamic) nowait)
        for (size_t share = 0; share < count; share++)
            if (!failed)
                failed = run_share(context, share) != TC_OK;
        busy += tc_clock() - joined;
    }
    const double end = tc_clock();
    budget->in_team = false;
    budget->alone_until = end + PATIENCE * (end - start - busy);
    return failed ? TC_LIMIT : TC_OK;
}

tc_status tc_budget_share(tc_budget *budget, size_t count, uint64_t work, tc_share_fn run_share,
                          void *context)
{
    if (budget->run->machine.threads > 1 && count > 1 && work >= TC_WORK_WORTH_THREADS &&
        tc_clock() >= budget->alone_until)
        return run_team(budget, count, run_share, context);
    for (size_t share = 0; share < count; share++)
        TC_TRY(run_share(context, share));
    return TC_OK;
}

typedef struct ticking_shares {
    tc_budget *budget;
    tc_share_fn run_share;
    void *context;
    uint64_t work;        /* of one share */
    double start, amount; /* what the meter had done, and what one share adds */
    atomic_int stopped;   /* the status of a tick that failed */
} ticking_shares;

static tc_status run_and_tick(void *context, size_t share)
{
    ticking_shares *shares = context;
    tc_budget *budget = shares->budget;
    if (shares->stopped != TC_OK)
        return TC_OK;
    TC_TRY(shares->run_share(shares->context, share));
    if (tc_budget_worker(budget) == 0) {
        budget->meter.done = shares->start + shares->amount * (double)share;
        shares->stopped = tc_meter_spend(&budget->meter, budget->run, shares->work, shares->amount);
    }
    return TC_OK;
}

tc_status tc_budget_share_ticking(tc_budget *budget, size_t count, uint64_t work, double amount,
                                  tc_share_fn run_share, void *context)
{
    if (count == 0)
        return TC_OK;
    ticking_shares shares = {budget,           run_share,          context,
                             work / count + 1, budget->meter.done, amount / (double)count};
    TC_TRY(tc_budget_share(budget, count, work, run_and_tick, &shares));
    budget->meter.done = shares.start + amount;
    return (tc_status)shares.stopped;
}

tc_status tc_budget_stop(const tc_budget *budget, tc_status status, uint64_t cell, uint64_t cells)
{
    tc_error *error = budget->run->error;
    if (status != TC_LIMIT || !error || cell == 0)
        return status;
    if (cells == UINT64_MAX)
        return tc_fail(error, TC_LIMIT, "%s after %" PRIu64 " cells", error->message, cell);
    return tc_fail(error, TC_LIMIT, "%s after %" PRIu64 " of %" PRIu64 " cells", error->message,
                   cell, cells);
}
