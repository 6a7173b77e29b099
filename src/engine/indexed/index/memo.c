/* Growing and emptying a memo. */
#include "engine/indexed/index/index.h"

tc_status tc_memo_put(tc_memo *memo, tc_memo_entry entry, tc_budget *budget)
{
    if (2 * memo->count >= memo->slots) {
        tc_memo grown = {.slots = memo->slots ? 2 * memo->slots : 256, .count = memo->count};
        grown.entries = tc_budget_alloc(budget, grown.slots, sizeof entry);
        if (!grown.entries)
            return TC_LIMIT;
        for (const tc_memo_entry *old = memo->entries; old && old < memo->entries + memo->slots;
             old++)
            if (old->a)
                *tc_memo_probe(&grown, old->a, old->b, old->c) = *old;
        tc_budget_free(budget, memo->entries);
        *memo = grown;
    }
    tc_memo_entry *slot = tc_memo_probe(memo, entry.a, entry.b, entry.c);
    memo->count += !slot->a;
    *slot = entry;
    return TC_OK;
}

void tc_memo_clear(tc_memo *memo, tc_budget *budget)
{
    tc_budget_free(budget, memo->entries);
    *memo = (tc_memo){0};
}
