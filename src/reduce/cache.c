/* What the reductions remember from one job of a request to the next. */
#include "reduce/reductions.h"
#include "store/store.h"

enum { MOST_ENTRIES = 256 };

static void forget(tc_cache_entry *entry)
{
    while (entry) {
        tc_cache_entry *next = entry->next;
        tc_buffer_clear(&entry->key);
        entry->clear(entry);
        tc_free(entry);
        entry = next;
    }
}

tc_cache_entry *tc_cache_take(const char *kind, const tc_query *query, size_t size,
                              void (*clear)(tc_cache_entry *entry), const tc_work *work)
{
    tc_buffer key = {0};
    tc_cache_entry *entry = NULL;
    tc_buffer_format(&key, "%s %s %x %d ", kind, work->method ? work->method : "",
                     (unsigned)work->barred.engines, work->alternate);
    if (query->modulus)
        tc_buffer_add_integer(&key, query->modulus, 1);
    tc_task_describe(&key, query->task);
    TC_OMP(critical(tc_cache))
    for (tc_cache_entry **link = work->cache; !key.failed && link && *link; link = &(*link)->next)
        if (strcmp((*link)->key.text, key.text) == 0) {
            entry = *link;
            *link = entry->next;
            break;
        }
    if (!entry && !key.failed)
        entry = tc_alloc_zero(1, size);
    if (entry && !entry->clear)
        *entry = (tc_cache_entry){.key = key, .clear = clear};
    else
        tc_buffer_clear(&key);
    return entry;
}

/* The latest entry always stays, since the count that it was planned for comes next. */
void tc_cache_put(tc_cache_entry *entry, const tc_work *work)
{
    tc_cache_entry *dropped = entry;
    entry->next = NULL;
    if (work->cache) {
        TC_OMP(critical(tc_cache))
        {
            entry->next = *work->cache;
            *work->cache = entry;
            double room = (double)work->machine.memory / 16;
            for (size_t kept = 1; entry->next && kept < MOST_ENTRIES && entry->next->bytes < room;
                 kept++) {
                entry = entry->next;
                room -= entry->bytes;
            }
            dropped = entry->next;
            entry->next = NULL;
        }
    }
    forget(dropped);
}

void tc_cache_clear(const tc_work *work)
{
    forget(*work->cache);
    *work->cache = NULL;
}
