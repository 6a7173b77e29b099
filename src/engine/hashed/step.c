/* One step of a sweep: from a batch of states at one stop to their children at later stops. */
#include "engine/hashed/hashed.h"

#include "arith/lanes.h"

#define VECTOR_BYTES 16
#define KERNEL tc_sieve_keys_portable
#include "engine/hashed/sieve_body.h"

enum { BATCH_WORDS = 4096, MOST_STENCILS = 256 };

/* The counter of a limited monomino, if the placement is one: a single stop and that counter. */
static const tc_counter *spare_counter(const tc_keys *keys, const tc_cover_placement *placement)
{
    const tc_cover *cover = keys->cover;
    const uint32_t item = tc_cover_items_of(cover, placement)[placement->size - 1];
    return placement->size == 2 && item >= cover->stops && cover->items[item].most != TC_UNLIMITED
               ? &keys->counters[item - cover->stops]
               : NULL;
}

tc_status tc_stepper_init(tc_stepper *stepper, const tc_keys *keys, tc_budget *budget)
{
    /* A narrow window has few states, and a small job should not pay for large buffers. */
    const size_t words = keys->window < 12 ? (size_t)1 << keys->window : BATCH_WORDS;
    *stepper =
        (tc_stepper){.keys = keys,
                     .batch = words / (keys->most_moves * keys->words) + 4,
                     .longest = keys->window,
                     .sieve_from = tc_threshold(TC_SIEVED_STATES),
                     .moves = tc_budget_alloc(budget, keys->most_moves * TC_MOVE_KEYS,
                                              keys->words * sizeof(uint64_t)),
                     .placements = tc_budget_alloc(budget, keys->most_moves, sizeof(uint32_t)),
                     .sieve.stencils = tc_budget_alloc(budget, MOST_STENCILS, sizeof(tc_stencil)),
                     .run_sieve = TC_KERNEL(budget->run->machine.simd, tc_sieve_keys)};
    return stepper->moves && stepper->placements && stepper->sieve.stencils ? TC_OK : TC_LIMIT;
}

/* The arrays share one block, the most aligned first. */
tc_status tc_successors_init(tc_successors *successors, const tc_stepper *stepper,
                             tc_budget *budget)
{
    const size_t room = stepper->batch * stepper->keys->most_moves + TC_SIEVE_BLOCK;
    const size_t words = stepper->keys->words;
    const size_t bytes = (words + 1) * sizeof(uint64_t) + sizeof(tc_origin) + 2 * sizeof(uint32_t);
    *successors = (tc_successors){.keys = tc_budget_alloc(budget, room, bytes)};
    if (!successors->keys)
        return TC_LIMIT;
    successors->notes = successors->keys + room * words;
    successors->origins = (void *)(successors->notes + room);
    successors->jumps = (void *)(successors->origins + room);
    successors->order = successors->jumps + room;
    return TC_OK;
}

/* Adds a piece that starts `ahead` stops on. One that the sieve has no use or no room for is
 * assumed to fit, which only keeps more states. */
static void add_stencil(tc_sieve *sieve, uint64_t cells, size_t ahead)
{
    size_t at = 0;
    while (at < sieve->count && sieve->stencils[at].cells != cells)
        at++;
    if (cells == 1 || __builtin_popcountll(cells) > TC_STENCIL_CELLS || at == MOST_STENCILS) {
        sieve->wanted &= ~(cells << ahead);
        return;
    }
    if (at == sieve->count)
        sieve->stencils[sieve->count++] = (tc_stencil){.cells = cells};
    sieve->stencils[at].starts |= (uint64_t)1 << ahead;
}

/* An open cell of the window can be covered only by a placement that starts in the window. The
 * sieve sees the exclusive stops alone, and leaves out one kind of limited monomino. */
static void build_sieve(tc_sieve *sieve, const tc_keys *keys, size_t first)
{
    const tc_cover *cover = keys->cover;
    uint64_t exclusive = 0;
    sieve->window = sieve->wanted = ((uint64_t)1 << keys->window) - 1;
    for (size_t stop = first; stop < first + keys->window; stop++) {
        if (!tc_cover_is_exclusive(cover, stop))
            continue;
        exclusive |= (uint64_t)1 << (stop - first);
        for (uint32_t p = cover->first[stop]; p < cover->first[stop + 1]; p++) {
            const uint32_t *items = tc_cover_items_of(cover, &cover->placements[p]);
            const tc_counter *counter = spare_counter(keys, &cover->placements[p]);
            sieve->spares = sieve->spares ? sieve->spares : counter;
            if (counter && counter == sieve->spares)
                continue;
            uint64_t cells = 0;
            for (uint32_t i = 0; i < cover->placements[p].size; i++)
                if (tc_cover_is_exclusive(cover, items[i]))
                    cells |= (uint64_t)1 << (items[i] - stop);
            add_stencil(sieve, cells, stop - first);
        }
    }
    sieve->wanted &= exclusive;
}

void tc_stepper_visit(tc_stepper *stepper, size_t stop, size_t states)
{
    const tc_keys *keys = stepper->keys;
    const tc_cover *cover = keys->cover;
    stepper->move_count = 0;
    stepper->sieve = (tc_sieve){.stencils = stepper->sieve.stencils};
    for (uint32_t p = cover->first[stop]; p < cover->first[stop + 1]; p++) {
        uint64_t *move = stepper->moves + stepper->move_count * TC_MOVE_KEYS * keys->words;
        if (tc_keys_move(move, keys, &cover->placements[p]))
            stepper->placements[stepper->move_count++] = p;
    }
    if (keys->words == 1 && states > stepper->sieve_from)
        build_sieve(&stepper->sieve, keys, stop);
}

/* Lays every piece that fits, without moving the window. Each child is written first and kept
 * afterwards, since a branch would often be mispredicted. */
TC_EXPANDED void lay(const tc_stepper *stepper, tc_successors *successors, const uint64_t *parents,
                     size_t count, size_t stride, size_t words)
{
    uint64_t *restrict children = successors->keys;
    tc_origin *restrict origins = successors->origins;
    const uint64_t *guards = stepper->keys->guards;
    const size_t move_count = stepper->move_count;
    size_t made = 0;
    for (uint32_t parent = 0; parent < count; parent++) {
        const uint64_t *key = parents + parent * stride, *move = stepper->moves;
        if (key[0] & 1) {
            memcpy(children + made * words, key, words * sizeof *key);
            origins[made++] = (tc_origin){parent, 0};
            continue;
        }
        for (uint32_t m = 0; m < move_count; m++, move += TC_MOVE_KEYS * words) {
            uint64_t *child = children + made * words, clash = 0;
            for (size_t i = 0; i < words && !clash; i++) {
                child[i] =
                    (key[i] | move[TC_MOVE_SETS * words + i]) + move[TC_MOVE_ADDS * words + i];
                clash = (key[i] & move[TC_MOVE_NEEDS * words + i]) | (child[i] & guards[i]);
            }
            origins[made] = (tc_origin){parent, m};
            made += !clash;
        }
    }
    successors->count = made;
}

/* Drops the children that strand more cells than they have monominoes left. A strip may end inside
 * the window, so only a cell before the last covered one is held against them. */
static void drop_stranded(const tc_stepper *stepper, tc_successors *successors)
{
    uint64_t *children = successors->keys, *stranded = successors->notes;
    tc_origin *restrict origins = successors->origins;
    const uint64_t window = stepper->sieve.window;
    const tc_counter *spares = stepper->sieve.spares;
    const size_t count = successors->count;
    size_t kept = 0;
    stepper->run_sieve(stranded, children, count, &stepper->sieve);
    for (size_t i = 0; i < count; i++) {
        const uint64_t cells = stranded[i] & UINT64_MAX >> __builtin_clzll(children[i] & window);
        const uint64_t fillers = spares ? spares->most - tc_counter_value(spares, &children[i]) : 0;
        children[kept] = children[i];
        origins[kept] = origins[i];
        kept += (spares ? (uint64_t)__builtin_popcountll(cells) : cells) <= fillers;
    }
    successors->count = kept;
}

/* Moves each window on to its first open stop. Its last word may hold counters too. */
TC_EXPANDED void advance(const tc_stepper *stepper, const tc_successors *successors, size_t words,
                         size_t last)
{
    const uint64_t window = ((uint64_t)1 << stepper->keys->window % 64) - 1;
    for (size_t child = 0, count = successors->count; child < count; child++) {
        uint64_t *key = successors->keys + child * words;
        const uint64_t counters = key[last] & ~window;
        key[last] &= window;
        size_t full = 0;
        while (full < last && key[full] == UINT64_MAX)
            full++;
        const size_t run = 64 * full + (size_t)__builtin_ctzll(~key[full]);
        const size_t jump = run < stepper->longest ? run : stepper->longest;
        for (size_t i = 0, from = jump / 64; i <= last; i++, from++) {
            const uint64_t low = from <= last ? key[from] : 0,
                           high = from < last ? key[from + 1] : 0;
            key[i] = low >> jump % 64 | high << 1 << (63 - jump % 64);
        }
        key[last] |= counters;
        successors->jumps[child] = (uint32_t)jump;
    }
}

/* The commonest size becomes a constant. */
void tc_stepper_step(const tc_stepper *stepper, tc_successors *successors, const uint64_t *parents,
                     size_t count, size_t stride)
{
    const size_t words = stepper->keys->words;
    if (words > 1) {
        lay(stepper, successors, parents, count, stride, words);
        advance(stepper, successors, words, stepper->keys->window / 64);
        return;
    }
    lay(stepper, successors, parents, count, stride, 1);
    if (stepper->sieve.wanted)
        drop_stranded(stepper, successors);
    advance(stepper, successors, 1, 0);
}
