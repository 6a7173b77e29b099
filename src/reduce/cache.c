/* What the reductions remember from one job of a request to the next. */
#include <string.h>

#include "arith/decimal.h"
#include "reduce/reductions.h"
#include "store/task_key.h"

enum { MOST_ENTRIES = 256 };

static void forget(tc_cache_entry *entry)
{
    while (entry) {
        tc_cache_entry *next = entry->next;
        tc_buffer_clear(&entry->key);
        entry->free(entry);
        entry = next;
    }
}

tc_cache_entry *tc_cache_take(const tc_work *work, const tc_buffer *key)
{
    tc_cache_entry *found = NULL;
    if (!work->cache || key->failed)
        return NULL;
    TC_OMP(critical(tc_cache))
    for (tc_cache_entry **link = work->cache; *link; link = &(*link)->next)
        if (strcmp((*link)->key.text, key->text) == 0) {
            found = *link;
            *link = found->next;
            break;
        }
    return found;
}

/* The latest entry always stays, since the count that it was planned for comes next. */
void tc_cache_put(const tc_work *work, tc_cache_entry *entry)
{
    tc_cache_entry *dropped = entry;
    entry->next = NULL;
    if (work->cache && entry->key.text && !entry->key.failed) {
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

void tc_cache_key(tc_buffer *key, const char *kind, const tc_task *task, mpz_srcptr modulus,
                  const tc_work *work)
{
    tc_buffer_format(key, "%s %s %x %d ", kind, work->method ? work->method : "",
                     (unsigned)work->barred.engines, work->alternate);
    if (modulus)
        tc_buffer_add_integer(key, modulus, 1);
    tc_task_describe(key, task);
}
