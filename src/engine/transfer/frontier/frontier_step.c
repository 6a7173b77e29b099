/* One step of a sweep: from a batch of states at one stop to their children at later stops. */
#include "engine/transfer/frontier/frontier_step.h"

#include <string.h>

enum { BATCH_WORDS = 2048, MOST_PATTERNS = 256, STATES_WORTH_SIEVING = 64 };

tc_status tc_stepper_init(tc_stepper *stepper, const tc_keys *keys, tc_budget *budget)
{
    const size_t batch = BATCH_WORDS / (keys->most_moves * keys->words) + 1;
    const size_t room = batch * keys->most_moves + TC_SIEVE_BLOCK;
    const size_t key_bytes = keys->words * sizeof(uint64_t);
    *stepper =
        (tc_stepper){.keys = keys,
                     .batch = batch,
                     .longest = keys->window,
                     .moves = tc_budget_alloc(budget, keys->most_moves * TC_MOVE_KEYS, key_bytes),
                     .pieces = tc_budget_alloc(budget, keys->most_moves, sizeof(uint32_t)),
                     .sieve.patterns = tc_budget_alloc(budget, MOST_PATTERNS, sizeof(tc_pattern)),
                     .run_sieve = tc_frontier_sieve_for(budget->run->machine.simd),
                     .children = tc_budget_alloc(budget, room, key_bytes),
                     .jumps = tc_budget_alloc(budget, room, sizeof(uint32_t)),
                     .origins = tc_budget_alloc(budget, room, sizeof(tc_origin)),
                     .stranded = tc_budget_alloc(budget, room, sizeof(uint64_t))};
    return stepper->moves && stepper->pieces && stepper->sieve.patterns && stepper->children &&
                   stepper->jumps && stepper->origins && stepper->stranded
               ? TC_OK
               : TC_LIMIT;
}

void tc_stepper_clear(tc_stepper *stepper, tc_budget *budget)
{
    void *const blocks[] = {stepper->moves,    stepper->pieces, stepper->sieve.patterns,
                            stepper->children, stepper->jumps,  stepper->origins,
                            stepper->stranded};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tc_budget_free(budget, blocks[i]);
    *stepper = (tc_stepper){0};
}

static size_t stop_at(const tc_keys *keys, const tc_piece *piece, uint32_t spot)
{
    return keys->stop_of[keys->cover->place[keys->cover->spots[piece->start + spot]]];
}

static bool ends_before(const tc_keys *keys, const tc_piece *piece, size_t stop, uint64_t room)
{
    for (uint32_t i = 0; room < keys->window && i < piece->size; i++)
        if (stop_at(keys, piece, i) - stop >= room)
            return false;
    return true;
}

/* Adds a piece that starts `ahead` stops on. `outlines` holds each pattern's cells as bits. A piece
 * that the sieve has no use or no room for is assumed to fit, which only keeps more states. */
static void add_pattern(tc_sieve *sieve, uint64_t *outlines, uint64_t outline, size_t ahead)
{
    size_t at = 0;
    while (at < sieve->count && outlines[at] != outline)
        at++;
    if (outline == 1 || __builtin_popcountll(outline) > TC_PATTERN_CELLS || at == MOST_PATTERNS) {
        sieve->wanted &= ~(outline << ahead);
        return;
    }
    tc_pattern *pattern = &sieve->patterns[at];
    if (at == sieve->count) {
        outlines[sieve->count++] = outline;
        *pattern = (tc_pattern){0};
        for (uint64_t rest = outline - 1; rest; rest &= rest - 1)
            pattern->offsets[pattern->size++] = (uint8_t)__builtin_ctzll(rest);
    }
    pattern->starts |= (uint64_t)1 << ahead;
}

/* An open cell of the window can be covered only by a piece that starts in the window. */
static void build_sieve(tc_sieve *sieve, const tc_keys *keys, size_t stop)
{
    const tc_cover *cover = keys->cover;
    uint64_t outlines[MOST_PATTERNS], sites = 0;
    const size_t reach = keys->stops - stop < keys->window ? keys->stops - stop : keys->window;
    sieve->window = sieve->wanted = ((uint64_t)1 << keys->window) - 1;
    for (size_t ahead = 0; ahead < reach; ahead++) {
        const uint32_t place = keys->place_of[stop + ahead];
        if (place == TC_LINE_STOP)
            continue;
        sites |= (uint64_t)1 << ahead;
        for (uint32_t i = cover->first[place]; i < cover->first[place + 1]; i++) {
            const tc_piece *piece = &cover->pieces[cover->listed[i]];
            uint64_t outline = 0;
            for (uint32_t j = 0; j < piece->size; j++)
                outline |= (uint64_t)1 << (stop_at(keys, piece, j) - stop - ahead);
            add_pattern(sieve, outlines, outline, ahead);
        }
    }
    sieve->wanted &= sites;
}

void tc_stepper_visit(tc_stepper *stepper, size_t stop, uint64_t room, size_t states)
{
    const tc_keys *keys = stepper->keys;
    const tc_cover *cover = keys->cover;
    const uint32_t place = keys->place_of[stop];
    stepper->move_count = stepper->sieve.count = 0;
    stepper->sieve.wanted = 0;
    if (place == TC_LINE_STOP)
        return;
    for (uint32_t i = cover->first[place]; i < cover->first[place + 1]; i++) {
        const tc_piece *piece = &cover->pieces[cover->listed[i]];
        uint64_t *move = stepper->moves + stepper->move_count * TC_MOVE_KEYS * keys->words;
        if (ends_before(keys, piece, stop, room) && tc_keys_move(move, keys, piece, stop))
            stepper->pieces[stepper->move_count++] = cover->listed[i];
    }
    if (keys->words == 1 && states >= STATES_WORTH_SIEVING)
        build_sieve(&stepper->sieve, keys, stop);
}

/* Lays every piece that fits, without moving the window. Each child is written first and kept
 * afterwards, since a branch here would be mispredicted half the time. */
static size_t lay_narrow(const tc_stepper *stepper, const uint64_t *parents, size_t count,
                         size_t stride)
{
    uint64_t *restrict children = stepper->children;
    tc_origin *restrict origins = stepper->origins;
    const uint64_t guards = stepper->keys->guards[0];
    const size_t move_count = stepper->move_count;
    size_t made = 0;
    for (uint32_t parent = 0; parent < count; parent++) {
        const uint64_t key = parents[parent * stride], *move = stepper->moves;
        if (key & 1) {
            children[made] = key;
            origins[made++] = (tc_origin){parent, 0};
            continue;
        }
        for (uint32_t m = 0; m < move_count; m++, move += TC_MOVE_KEYS) {
            const uint64_t child = (key | move[TC_MOVE_SETS]) + move[TC_MOVE_ADDS];
            children[made] = child;
            origins[made] = (tc_origin){parent, m};
            made += !((key & move[TC_MOVE_NEEDS]) | (child & guards));
        }
    }
    return made;
}

static size_t drop_stranded(const tc_stepper *stepper, size_t count)
{
    uint64_t *restrict children = stepper->children;
    tc_origin *restrict origins = stepper->origins;
    size_t kept = 0;
    stepper->run_sieve(stepper->stranded, children, count, &stepper->sieve);
    for (size_t i = 0; i < count; i++) {
        children[kept] = children[i];
        origins[kept] = origins[i];
        kept += !stepper->stranded[i];
    }
    return kept;
}

static size_t step_narrow(const tc_stepper *stepper, const uint64_t *parents, size_t count,
                          size_t stride)
{
    const uint64_t window = ((uint64_t)1 << stepper->keys->window) - 1;
    const size_t longest = stepper->longest;
    size_t made = lay_narrow(stepper, parents, count, stride);
    if (stepper->sieve.wanted)
        made = drop_stranded(stepper, made);
    for (size_t i = 0; i < made; i++) {
        const uint64_t key = stepper->children[i], covered = key & window;
        const size_t run = (size_t)__builtin_ctzll(~covered), jump = run < longest ? run : longest;
        stepper->children[i] = (key ^ covered) | covered >> jump;
        stepper->jumps[i] = (uint32_t)jump;
    }
    return made;
}

static bool lay_wide(uint64_t *child, const uint64_t *key, const uint64_t *move,
                     const tc_keys *keys)
{
    const size_t words = keys->words;
    for (size_t i = 0; i < words; i++) {
        child[i] = (key[i] | move[TC_MOVE_SETS * words + i]) + move[TC_MOVE_ADDS * words + i];
        if ((key[i] & move[TC_MOVE_NEEDS * words + i]) | (child[i] & keys->guards[i]))
            return false;
    }
    return true;
}

/* Moves the window on to its first open stop, and returns how far. */
static uint32_t advance_wide(uint64_t *key, const tc_stepper *stepper)
{
    const size_t words = stepper->keys->window / 64 + 1;
    size_t full = 0;
    while (key[full] == UINT64_MAX)
        full++;
    const size_t run = 64 * full + (size_t)__builtin_ctzll(~key[full]);
    const size_t jump = run < stepper->longest ? run : stepper->longest;
    for (size_t i = 0, from = jump / 64; i < words; i++, from++) {
        const uint64_t low = from < words ? key[from] : 0;
        const uint64_t high = from + 1 < words ? key[from + 1] : 0;
        key[i] = low >> jump % 64 | high << 1 << (63 - jump % 64);
    }
    return (uint32_t)jump;
}

static size_t step_wide(const tc_stepper *stepper, const uint64_t *parents, size_t count,
                        size_t stride)
{
    const size_t words = stepper->keys->words;
    size_t made = 0;
    for (uint32_t parent = 0; parent < count; parent++) {
        const uint64_t *key = parents + parent * stride;
        for (uint32_t m = 0; m < (key[0] & 1 ? 1 : stepper->move_count); m++) {
            uint64_t *child = stepper->children + made * words;
            if (key[0] & 1)
                memcpy(child, key, words * sizeof *key);
            else if (!lay_wide(child, key, stepper->moves + m * words * TC_MOVE_KEYS,
                               stepper->keys))
                continue;
            stepper->jumps[made] = advance_wide(child, stepper);
            stepper->origins[made++] = (tc_origin){parent, m};
        }
    }
    return made;
}

size_t tc_stepper_step(const tc_stepper *stepper, const uint64_t *parents, size_t count,
                       size_t stride)
{
    return stepper->keys->words == 1 ? step_narrow(stepper, parents, count, stride)
                                     : step_wide(stepper, parents, count, stride);
}
