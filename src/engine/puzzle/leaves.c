/* The lower levels of the search, which fill the first open item.
 *
 * A node is then just the items that are covered, in a few words. The placements anchored at an
 * item are bits of a word too, and a table for each byte of the node gives those that it allows. So
 * a handful of lookups finds all the children. Nodes are taken a batch of one depth at a time. */
#include <string.h>

#include "engine/puzzle/puzzle.h"

enum { STATE_BITS = 64 * TC_STATE_WORDS, ENOUGH = 128, MOST_PLACEMENTS = 1 << 15 };

/* Gives each item its lowest bit. Returns how many bits there are, or too many. */
static size_t lay_out(size_t bits[STATE_BITS], const tc_cover *cover)
{
    size_t next = 0;
    if (cover->item_count > STATE_BITS)
        return SIZE_MAX;
    for (size_t item = 0; item < cover->item_count; item++)
        if (cover->items[item].most == 1 && cover->items[item].least <= 1)
            bits[item] = next++;
    for (size_t item = 0; item < cover->item_count; item++) {
        const tc_cover_item *limits = &cover->items[item];
        if (limits->most == 1 && limits->least <= 1)
            continue;
        if (limits->least > ENOUGH || limits->most - limits->least >= ENOUGH)
            return SIZE_MAX;
        bits[item] = (next + 7) / 8 * 8;
        next = bits[item] + 8;
    }
    return next;
}

static size_t groups_at(const tc_cover *cover, size_t stop)
{
    return (cover->first[stop + 1] - cover->first[stop] + 63) / 64;
}

double tc_leaves_bytes(const tc_puzzle *puzzle)
{
    const tc_cover *cover = puzzle->cover;
    size_t bits[STATE_BITS], groups = 0, most = 0;
    const size_t used = lay_out(bits, cover);
    if (used > STATE_BITS || cover->placement_count > MOST_PLACEMENTS)
        return 0;
    for (size_t stop = 0; stop < cover->stops; stop++) {
        groups += groups_at(cover, stop);
        most = groups_at(cover, stop) > most ? groups_at(cover, stop) : most;
    }
    const size_t batch = sizeof(tc_leaf) + most * sizeof(tc_leaf_choices) + sizeof(uint32_t);
    const size_t lookups = used / 8 + TC_FEWEST_LOOKUPS;
    return (double)(groups * lookups * sizeof *puzzle->tables.fitting +
                    (puzzle->required_count + 2) * (2 * TC_LEAF_BATCH + 16) * batch);
}

static void add_at(tc_item_state *state, size_t bit, uint64_t amount)
{
    state->words[bit / 64] += amount << bit % 64;
}

static uint8_t byte_of(const tc_item_state *state, size_t byte)
{
    return ((const uint8_t *)state)[byte];
}

/* False if the placement by itself covers a counter too often. */
static bool add_placement(tc_item_state *state, const tc_cover *cover, const size_t *bits, size_t p)
{
    const uint32_t *items = tc_cover_items_of(cover, &cover->placements[p]);
    for (uint32_t k = 0, times = 0; k < cover->placements[p].size; k++) {
        times = k && items[k] == items[k - 1] ? times + 1 : 1;
        if (times > cover->items[items[k]].most)
            return false;
        add_at(state, bits[items[k]], 1);
    }
    return true;
}

/* A byte is a counter that may rise to `limit`, or with 0 it is eight items. */
static void fill_table(uint64_t table[256], uint64_t possible, const tc_item_state *covers,
                       size_t byte, unsigned limit)
{
    uint64_t blocked[256] = {0}; /* by one bit; or by a counter from this value on */
    for (uint64_t left = possible; left; left &= left - 1) {
        const unsigned own = byte_of(covers + __builtin_ctzll(left), byte);
        for (unsigned rest = own; rest && !limit; rest &= rest - 1)
            blocked[__builtin_ctz(rest)] |= left & -left;
        if (limit && own)
            blocked[limit + 1 - own] |= left & -left;
    }
    table[0] = possible;
    for (unsigned value = 1; value < 256; value++)
        table[value] = limit ? table[value - 1] & ~blocked[value]
                             : table[value & (value - 1)] & ~blocked[__builtin_ctz(value)];
}

/* Lists the bytes that a group's placements touch, and returns those that are possible at all. A
 * group that has fewer than others looks at byte 0 for the rest. */
static uint64_t fill_group(tc_leaf_tables *tables, tc_leaf_group *group, const tc_cover *cover,
                           const size_t *bits, size_t end)
{
    uint64_t possible = 0;
    tc_item_state touched = {{0}};
    for (size_t p = group->first; p < end && p - group->first < 64; p++) {
        possible |= (uint64_t)add_placement(tables->covers + p, cover, bits, p)
                    << (p - group->first);
        for (size_t i = 0; i < TC_STATE_WORDS; i++)
            touched.words[i] |= tables->covers[p].words[i];
    }
    size_t count = 0;
    for (size_t byte = 0; byte < TC_STATE_BYTES; byte++)
        if (byte_of(&touched, byte))
            group->bytes[count++] = (uint8_t)byte;
    tables->lookups = count > tables->lookups ? count : tables->lookups;
    return possible;
}

tc_status tc_leaves_make_tables(tc_puzzle *puzzle)
{
    const tc_cover *cover = puzzle->cover;
    tc_leaf_tables *tables = &puzzle->tables;
    size_t bits[STATE_BITS] = {0};
    *tables =
        (tc_leaf_tables){.words = (lay_out(bits, cover) + 63) / 64, .lookups = TC_FEWEST_LOOKUPS};
    tc_item_state limits = {{0}};
    for (size_t item = 0, next = 0; item < cover->item_count; item++) {
        const tc_cover_item *own = &cover->items[item];
        const bool is_byte = own->most != 1 || own->least > 1;
        add_at(&tables->start, bits[item], is_byte ? ENOUGH - own->least : 0);
        add_at(&limits, bits[item], is_byte ? ENOUGH - own->least + own->most : 0);
        if (next < puzzle->required_count && puzzle->required[next] == item) {
            add_at(&tables->required, bits[item], is_byte ? ENOUGH : 1);
            next++;
        }
    }
    for (size_t bit = 0; bit <= STATE_BITS; bit++) {
        const size_t own = bit < cover->stops ? groups_at(cover, bit) : 0;
        tables->first_group[bit + 1] = tables->first_group[bit] + (uint32_t)own;
        tables->most_groups = own > tables->most_groups ? own : tables->most_groups;
    }
    const size_t groups = tables->first_group[STATE_BITS];
    uint64_t *possible = tc_budget_alloc(puzzle->budget, groups, sizeof *possible);
    if (!possible || !TC_BUDGET_RESERVE(puzzle->budget, tables->groups, groups) ||
        !TC_BUDGET_RESERVE(puzzle->budget, tables->covers, cover->placement_count))
        return TC_LIMIT;
    for (size_t stop = 0, g = 0; stop < cover->stops; stop++)
        for (uint32_t p = cover->first[stop]; p < cover->first[stop + 1]; p += 64, g++) {
            tables->groups[g].first = p;
            possible[g] =
                fill_group(tables, tables->groups + g, cover, bits, cover->first[stop + 1]);
        }
    if (!TC_BUDGET_RESERVE(puzzle->budget, tables->fitting, groups * tables->lookups))
        return TC_LIMIT;
    for (size_t i = 0; i < groups * tables->lookups; i++) {
        const tc_leaf_group *group = tables->groups + i / tables->lookups;
        const size_t byte = group->bytes[i % tables->lookups];
        fill_table(tables->fitting[i], possible[i / tables->lookups], tables->covers + group->first,
                   byte, byte_of(&limits, byte));
    }
    return TC_OK;
}

static bool make_room(tc_searcher *searcher, size_t level)
{
    tc_leaf_batch *batch = searcher->batches + level;
    const size_t room = (size_t)2 * TC_LEAF_BATCH;
    return batch->choices || (TC_BUDGET_RESERVE(&searcher->budget, batch->leaves, room) &&
                              TC_BUDGET_RESERVE(&searcher->budget, batch->choices,
                                                room * searcher->puzzle->tables.most_groups));
}

/* The seeds that wait all have one depth. */
tc_status tc_leaves_seed(tc_searcher *searcher)
{
    const tc_leaf_tables *tables = &searcher->puzzle->tables;
    tc_leaf_batch *seeds = searcher->batches;
    const size_t depth = searcher->seed_depth = searcher->depth;
    if (!make_room(searcher, 0) ||
        !TC_BUDGET_RESERVE(&searcher->budget, searcher->seed_paths, TC_LEAF_BATCH * depth))
        return TC_LIMIT;
    memcpy(searcher->seed_paths + seeds->leaf_count * depth, searcher->path,
           depth * sizeof(uint32_t));
    tc_item_state *state = &seeds->leaves[seeds->leaf_count].state;
    *state = tables->start;
    for (size_t k = 0; k < depth; k++)
        for (size_t i = 0; i < TC_STATE_WORDS; i++)
            state->words[i] += tables->covers[searcher->path[k]].words[i];
    tc_leaf_list_choices(seeds, seeds->leaf_count++, tables, TC_STATE_WORDS, tables->lookups);
    return TC_OK;
}

void tc_leaves_add_solution(tc_searcher *searcher, size_t level, const tc_leaf *leaf)
{
    uint32_t path[STATE_BITS];
    size_t length = 0;
    searcher->work += searcher->puzzle->is_plain ? 150 : 500;
    if (!searcher->values.length)
        return;
    if (!searcher->puzzle->is_plain) {
        for (; level; leaf = searcher->batches[--level].leaves + leaf->parent)
            path[length++] = leaf->placement;
        const size_t seed = (size_t)(leaf - searcher->batches->leaves),
                     depth = searcher->seed_depth;
        memcpy(path + length, searcher->seed_paths + seed * depth, depth * sizeof *path);
        length += depth;
    }
    tc_searcher_add_solution(searcher, path, length);
}

static tc_status search_below(tc_searcher *searcher, size_t level)
{
    tc_leaf_batch *batch = searcher->batches + level;
    while (batch->choice_count) {
        if (!make_room(searcher, level + 1))
            return TC_LIMIT;
        searcher->puzzle->kernels->expand(searcher, level);
        TC_TRY(search_below(searcher, level + 1));
    }
    batch->leaf_count = 0;
    return tc_searcher_tick(searcher);
}

tc_status tc_leaves_finish(tc_searcher *searcher)
{
    return search_below(searcher, 0);
}

/* Each choice is kept with the same chance, and then stands for all that were not. */
static double thin_out(tc_leaf_batch *batch, tc_random *random)
{
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < batch->choice_count; i++)
        count += (size_t)__builtin_popcountll(batch->choices[i].untried);
    const size_t stride = count / (TC_LEAF_BATCH - 1) + 1;
    size_t skip = tc_random_below(random, stride);
    for (size_t i = 0; i < batch->choice_count; i++) {
        tc_leaf_choices own = batch->choices[i];
        for (uint64_t left = own.untried; left; left &= left - 1, skip = (skip ? skip : stride) - 1)
            own.untried ^= skip ? left & -left : 0;
        batch->choices[kept] = own;
        kept += own.untried != 0;
    }
    batch->choice_count = kept;
    return (double)stride;
}

tc_status tc_leaves_probe(double *work, tc_searcher *searcher, tc_random *random)
{
    double alike = 1;
    size_t level = 0;
    for (*work = 0; searcher->batches[level].choice_count; level++) {
        if (!make_room(searcher, level + 1))
            return TC_LIMIT;
        alike *= thin_out(searcher->batches + level, random);
        const uint64_t before = searcher->work;
        searcher->puzzle->kernels->expand(searcher, level);
        *work += alike * (double)(searcher->work - before);
    }
    for (level++; level-- > 0;)
        searcher->batches[level].leaf_count = searcher->batches[level].choice_count = 0;
    return TC_OK;
}
