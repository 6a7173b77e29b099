/* Growing and emptying the tables of states. */
#include "engine/hashed/hashed.h"

enum { FIRST_SLOTS_LOG = 3, SHORT_ENTRY = 8 };

/* Copying a short empty entry costs less than mispredicting it. */
TC_EXPANDED void pack(uint64_t *entries, size_t slots, size_t words, size_t stride)
{
    for (size_t slot = 0, kept = 0; slot < slots; slot++) {
        const size_t full = entries[slot * stride + words - 1] != 0;
        if (stride <= SHORT_ENTRY || full)
            memmove(entries + kept * stride, entries + slot * stride, stride * sizeof *entries);
        kept += full;
    }
}

/* The commonest sizes become constants. */
void tc_states_pack(tc_states *states, size_t words, size_t stride)
{
    if (stride == 2)
        pack(states->entries, states->slots, 1, 2);
    else if (stride == 3)
        pack(states->entries, states->slots, words, 3);
    else
        pack(states->entries, states->slots, words, stride);
}

tc_status tc_states_grow(tc_states *states, size_t words, size_t stride, tc_budget *budget)
{
    tc_states grown = {.count = states->count,
                       .shift = states->slots ? states->shift - 1 : 64 - FIRST_SLOTS_LOG};
    grown.slots = (size_t)1 << (64 - grown.shift);
    grown.entries = tc_budget_alloc(budget, grown.slots, stride * sizeof(uint64_t));
    if (!grown.entries)
        return TC_LIMIT;
    tc_states_pack(states, words, stride);
    for (size_t i = 0; i < states->count; i++) {
        const uint64_t *entry = states->entries + i * stride;
        uint64_t *place = tc_states_probe(&grown, entry, words, stride);
        for (size_t word = 0; word < stride; word++)
            place[word] = entry[word];
    }
    tc_budget_free(budget, states->entries);
    *states = grown;
    return TC_OK;
}

tc_status tc_states_widen(tc_states *states, size_t stride, size_t wider, tc_budget *budget)
{
    if (!states->entries)
        return TC_OK;
    TC_TRY_ARRAY(budget, uint64_t, entries, states->slots * wider);
    for (size_t slot = 0; slot < states->slots; slot++)
        memcpy(entries + slot * wider, states->entries + slot * stride, stride * sizeof *entries);
    tc_budget_free(budget, states->entries);
    states->entries = entries;
    return TC_OK;
}

void tc_states_clear(tc_states *states, tc_budget *budget)
{
    tc_budget_free(budget, states->entries);
    *states = (tc_states){0};
}
