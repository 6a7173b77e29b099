/* Memory, threads and progress for a sweep, whose size is known only as it runs. */
#ifndef TC_BASE_BUDGET_H
#define TC_BASE_BUDGET_H

#include <stdatomic.h>

#include "base/meter.h"

/* Starts zeroed but for its run. It owns its blocks: tc_budget_clear() frees those that remain, so
 * a block need be freed by itself only to make room. Threads may allocate at once, but only one may
 * tick. */
typedef struct tc_budget {
    const tc_run *run;
    struct tc_budget *parent;       /* if not NULL, it pays for these blocks, which can go sooner */
    struct tc_block_header *blocks; /* the latest, which leads to the others */
    atomic_bool blocks_locked;
    _Atomic uint64_t used; /* bytes */
    tc_meter meter;
    double alone_until; /* by tc_clock(): when to try threads again */
    bool in_team;
    atomic_bool exhausted; /* whether the machine's memory has refused a request */
    atomic_bool refusing;  /* a thread is writing the message, so no other need */
} tc_budget;

/* Counts memory that GMP will allocate. TC_LIMIT past the machine's memory. */
tc_status tc_budget_charge(tc_budget *budget, double bytes);

/* Takes back a charge that succeeded. */
static inline void tc_budget_refund(tc_budget *budget, uint64_t bytes)
{
    budget->used -= bytes;
}

/* Zeroed and on a 64-byte boundary. NULL stands for TC_LIMIT, with the run's message set. */
void *tc_budget_alloc(tc_budget *budget, size_t count, size_t size);

/* The block must be this budget's own, or NULL. */
void tc_budget_free(tc_budget *budget, void *items);

/* Frees every block. The budget may then be used again. */
void tc_budget_clear(tc_budget *budget);

/* Returns `items` with room for `needed`, growing geometrically. On NULL, `items` still stands. */
void *tc_budget_grow(tc_budget *budget, void *items, size_t needed, size_t size);

/* The same on a variable that points to its items, or is NULL. False stands for TC_LIMIT. */
#define TC_BUDGET_RESERVE(budget, items, needed)                                                   \
    tc_budget_reserve((budget), &(items), (needed), sizeof *(items))
bool tc_budget_reserve(tc_budget *budget, void *variable, size_t needed, size_t size);

static inline tc_status tc_budget_tick(tc_budget *budget, uint64_t work, double fraction)
{
    return tc_meter_add(&budget->meter, budget->run, work, fraction);
}

/* Fails only with TC_LIMIT, from the budget. */
typedef tc_status (*tc_share_fn)(void *context, size_t share);

enum { TC_WORK_WORTH_THREADS = 1 << 14 };

/* Runs shares 0 to count - 1, on several threads if their `work` together is worth it. */
tc_status tc_budget_share(tc_budget *budget, size_t count, uint64_t work, tc_share_fn run_share,
                          void *context);

/* The same for shares that together take long. The calling thread ticks after each of its own, and
 * so may cancel the rest. In all they do `amount` of what the meter expects. */
tc_status tc_budget_share_ticking(tc_budget *budget, size_t count, uint64_t work, double amount,
                                  tc_share_fn run_share, void *context);

/* Within a share: which of the machine's threads runs it. */
static inline unsigned tc_budget_worker(const tc_budget *budget)
{
    return budget->in_team ? tc_thread_number() : 0;
}

/* Passes a status on, adding to a TC_LIMIT how far the sweep got. */
tc_status tc_budget_stop(const tc_budget *budget, tc_status status, uint64_t cell, uint64_t cells);

#endif
