/* Lays out the keys of a sweep, and turns placements into moves on them. */
#include "engine/hashed/hashed.h"

static void measure_placements(tc_keys *keys)
{
    const tc_cover *cover = keys->cover;
    for (size_t stop = 0; stop < cover->stops; stop++)
        if (cover->first[stop + 1] - cover->first[stop] > keys->most_moves)
            keys->most_moves = cover->first[stop + 1] - cover->first[stop];
    for (size_t p = 0; p < cover->placement_count; p++) {
        const uint32_t *items = tc_cover_items_of(cover, &cover->placements[p]);
        const size_t span = tc_cover_last_stop(cover, &cover->placements[p]) - items[0] + 1;
        keys->window = span > keys->window ? span : keys->window;
    }
}

/* Places the counters from bit `next` on, each within a word, and returns the key's words. */
static size_t place_counters(const tc_keys *keys, size_t next)
{
    for (tc_counter *counter = keys->counters; counter < keys->counters + keys->counter_count;
         counter++) {
        const bool guarded = counter->most != TC_UNLIMITED;
        counter->bits = !guarded ? 1 : counter->most ? tc_bit_length(counter->most) : 0;
        counter->zero = guarded ? ((uint64_t)1 << counter->bits) - 1 - counter->most : 0;
        if (next % 64 + counter->bits + guarded > 64)
            next += 64 - next % 64;
        counter->word = next / 64;
        counter->shift = next % 64;
        next += counter->bits + guarded;
    }
    return next / 64 + 1;
}

static void set_bit(uint64_t *key, size_t bit)
{
    key[bit / 64] |= (uint64_t)1 << bit % 64;
}

static tc_status lay_out(tc_keys *keys, tc_budget *budget)
{
    keys->words = place_counters(keys, keys->window);
    TC_TRY_RESERVE(budget, keys->start, 2 * keys->words);
    keys->guards = keys->start + keys->words;
    set_bit(keys->start, 64 * keys->words - 1);
    for (const tc_counter *counter = keys->counters; counter < keys->counters + keys->counter_count;
         counter++) {
        keys->start[counter->word] |= counter->zero << counter->shift;
        if (counter->most != TC_UNLIMITED)
            set_bit(keys->guards + counter->word, counter->shift + counter->bits);
    }
    return TC_OK;
}

tc_status tc_keys_init(tc_keys *keys, const tc_cover *cover, tc_budget *budget)
{
    *keys = (tc_keys){.cover = cover, .window = 1, .most_moves = 1};
    TC_TRY_RESERVE(budget, keys->counters, cover->item_count - cover->stops + 1);
    for (const tc_cover_item *item = cover->items + cover->stops;
         item != TC_END(cover->items, cover->item_count); item++)
        keys->counters[keys->counter_count++] =
            (tc_counter){.least = item->least, .most = item->most};
    if (cover->tally == TC_TALLY_SPLIT)
        keys->counters[keys->counter_count++] = (tc_counter){.most = cover->width - 1};
    measure_placements(keys);
    return lay_out(keys, budget);
}

/* A move adds at most `most` < 2^bits to a counter below 2^bits, so no carry passes the guard. */
static bool add_to(uint64_t *move, size_t words, const tc_counter *counter, uint64_t amount)
{
    uint64_t *adds = move + TC_MOVE_ADDS * words;
    if (counter->most == TC_UNLIMITED) {
        set_bit(move + TC_MOVE_SETS * words + counter->word, counter->shift);
        return true;
    }
    if (amount > counter->most - (tc_counter_value(counter, adds) + counter->zero))
        return false;
    adds[counter->word] += amount << counter->shift;
    return true;
}

bool tc_keys_move(uint64_t *move, const tc_keys *keys, const tc_cover_placement *placement)
{
    const tc_cover *cover = keys->cover;
    const uint32_t *items = tc_cover_items_of(cover, placement);
    memset(move, 0, TC_MOVE_KEYS * keys->words * sizeof *move);
    for (uint32_t i = 0; i < placement->size; i++) {
        if (items[i] >= cover->stops) {
            if (!add_to(move, keys->words, &keys->counters[items[i] - cover->stops], 1))
                return false;
            continue;
        }
        set_bit(move + TC_MOVE_SETS * keys->words, items[i] - items[0]);
        if (tc_cover_is_exclusive(cover, items[i]))
            set_bit(move + TC_MOVE_NEEDS * keys->words, items[i] - items[0]);
    }
    return cover->tally != TC_TALLY_SPLIT ||
           add_to(move, keys->words, &keys->counters[keys->counter_count - 1],
                  (uint64_t)placement->score);
}

bool tc_keys_accept(const tc_keys *keys, const uint64_t *key)
{
    if (key[keys->window / 64] & (((uint64_t)1 << keys->window % 64) - 1))
        return false;
    for (size_t word = 0; word < keys->window / 64; word++)
        if (key[word])
            return false;
    for (const tc_counter *counter = keys->counters; counter < keys->counters + keys->counter_count;
         counter++)
        if (tc_counter_value(counter, key) < counter->least)
            return false;
    return true;
}
