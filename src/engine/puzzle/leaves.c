/* The lower levels of the search, which fill the first open item.
 *
 * A node is then just the items that are covered, in a few words. The placements anchored at an
 * item are bits of a word too, and a table for each byte of the node gives those that it allows. So
 * a handful of lookups finds all the children. Nodes are taken a batch of one depth at a time.
 *
 * Every placement on a cell covers one of its few neighbours too. So an open cell is stranded once
 * those are covered, and more tables drop such children, which halves the tree. */
#include "engine/puzzle/puzzle.h"

enum { STATE_BITS = 64 * TC_STATE_WORDS, ENOUGH = 128, MOST_PLACEMENTS = 1 << 15 };
enum { MOST_NEIGHBOURS = 6 };

static bool needs_byte(const tc_cover_item *item)
{
    return item->most != 1 || item->least > 1;
}

static void add_at(tc_item_state *state, size_t bit, uint64_t amount)
{
    state->words[bit / 64] += amount << bit % 64;
}

/* Gives each item its lowest bit. Returns how many bits there are, or too many. */
static size_t lay_out(size_t bits[STATE_BITS], const tc_cover *cover)
{
    size_t next = 0;
    if (cover->item_count > STATE_BITS)
        return SIZE_MAX;
    for (size_t item = 0; item < cover->item_count; item++)
        if (!needs_byte(&cover->items[item]))
            bits[item] = next++;
    for (size_t item = 0; item < cover->item_count; item++) {
        const tc_cover_item *limits = &cover->items[item];
        if (!needs_byte(limits))
            continue;
        if (limits->least > ENOUGH || limits->most - limits->least >= ENOUGH)
            return SIZE_MAX;
        bits[item] = (next + 7) / 8 * 8;
        next = bits[item] + 8;
    }
    return next;
}

static size_t most_groups(const tc_cover *cover)
{
    return cover->stops + cover->placement_count / 64;
}

double tc_leaves_bytes(const tc_puzzle *puzzle)
{
    size_t bits[STATE_BITS];
    const size_t used = lay_out(bits, puzzle->cover);
    if (used > STATE_BITS || puzzle->cover->placement_count > MOST_PLACEMENTS)
        return 0;
    const size_t tables = most_groups(puzzle->cover) * (used / 8 + 2 * TC_LOOKUP_STEP);
    return (double)((tables + TC_STATE_BYTES) * sizeof *puzzle->tables.fitting);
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
        const unsigned own = covers[__builtin_ctzll(left)].bytes[byte];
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
        if (touched.bytes[byte])
            group->bytes[count++] = (uint8_t)byte;
    while (tables->lookups < count)
        tables->lookups += TC_LOOKUP_STEP;
    return possible;
}

/* Chooses greedily some stops of the same word, of which every placement on a stop has one. Failing
 * that it gives the stop itself. */
static uint64_t find_neighbours(const tc_leaf_tables *tables, const tc_cover *cover, size_t stop)
{
    const size_t word = stop / 64, stops_left = cover->stops - 64 * word;
    const uint64_t own = (uint64_t)1 << stop % 64;
    const uint64_t others = (stops_left < 64 ? ((uint64_t)1 << stops_left) - 1 : UINT64_MAX) ^ own;
    uint64_t neighbours = 0;
    for (size_t round = 0; round <= MOST_NEIGHBOURS; round++) {
        size_t counts[64] = {0}, commonest = stop % 64, missed = 0;
        for (size_t p = 0; p < cover->first[stop + 1]; p++) {
            const uint64_t covered = tables->covers[p].words[word];
            if ((covered & (own | neighbours)) != own)
                continue;
            missed++;
            for (uint64_t rest = covered & others; rest; rest &= rest - 1)
                if (++counts[__builtin_ctzll(rest)] > counts[commonest])
                    commonest = (size_t)__builtin_ctzll(rest);
        }
        if (!missed || commonest == stop % 64)
            return missed ? own : neighbours;
        neighbours |= (uint64_t)1 << commonest;
    }
    return own;
}

static tc_status watch_stop(tc_puzzle *puzzle, size_t stop)
{
    const uint64_t own = (uint64_t)1 << stop % 64;
    const uint64_t neighbours = find_neighbours(&puzzle->tables, puzzle->cover, stop);
    if (neighbours == own)
        return TC_OK;
    TC_TRY_RESERVE(puzzle->budget, puzzle->tables.stranded[stop / 64], 8);
    const tc_item_state looked_at = {{own | neighbours}}, wanted = {{neighbours}};
    for (size_t byte = 0; byte < 8; byte++)
        for (unsigned value = 0; value < 256; value++)
            if ((value & looked_at.bytes[byte]) == wanted.bytes[byte])
                puzzle->tables.stranded[stop / 64][byte][value] |= own;
    return TC_OK;
}

/* Returns how many they are. */
static size_t make_groups(tc_leaf_tables *tables, uint64_t *possible, const tc_cover *cover,
                          const size_t *bits)
{
    uint32_t count = (uint32_t)cover->stops;
    for (uint32_t stop = 0; stop < cover->stops; stop++) {
        const uint32_t first = cover->first[stop], end = cover->first[stop + 1];
        for (uint32_t p = first, g = stop, made = 1; p < end; p += 64, made++) {
            tc_leaf_group *group = &tables->groups[g];
            *group = (tc_leaf_group){p, .next = p + 64 < end ? count++ : 0};
            possible[g] = fill_group(tables, group, cover, bits, end);
            tables->most_groups = made > tables->most_groups ? made : tables->most_groups;
            g = group->next;
        }
    }
    return count;
}

tc_status tc_leaves_make_tables(tc_puzzle *puzzle)
{
    const tc_cover *cover = puzzle->cover;
    tc_leaf_tables *tables = &puzzle->tables;
    size_t bits[STATE_BITS] = {0};
    *tables =
        (tc_leaf_tables){(lay_out(bits, cover) + 63) / 64, 2 * TC_LOOKUP_STEP, 1, cover->stops};
    TC_TRY_ARRAY(puzzle->budget, uint64_t, possible, most_groups(cover));
    TC_TRY_RESERVE(puzzle->budget, tables->groups, most_groups(cover));
    TC_TRY_RESERVE(puzzle->budget, tables->covers, cover->placement_count);
    const size_t count = make_groups(tables, possible, cover, bits) * tables->lookups;
    tc_item_state limits = {{0}};
    for (size_t item = 0; item < cover->item_count; item++)
        if (needs_byte(&cover->items[item])) {
            add_at(&tables->start, bits[item], ENOUGH - cover->items[item].least);
            add_at(&limits, bits[item],
                   ENOUGH - cover->items[item].least + cover->items[item].most);
        }
    for (size_t i = 0; i < puzzle->required_count; i++) {
        const size_t item = puzzle->required[i];
        add_at(&tables->required, bits[item], needs_byte(&cover->items[item]) ? ENOUGH : 1);
        if (item < cover->stops)
            TC_TRY(watch_stop(puzzle, item));
    }
    TC_TRY_RESERVE(puzzle->budget, tables->fitting, count);
    for (size_t i = 0; i < count; i++) {
        const tc_leaf_group *group = tables->groups + i / tables->lookups;
        const size_t byte = group->bytes[i % tables->lookups];
        fill_table(tables->fitting[i], possible[i / tables->lookups], tables->covers + group->first,
                   byte, limits.bytes[byte]);
    }
    return TC_OK;
}

static tc_status make_room(tc_searcher *searcher, size_t level)
{
    tc_leaf_batch *batch = searcher->batches + level;
    const size_t room = (size_t)2 * TC_LEAF_BATCH;
    TC_TRY_RESERVE(&searcher->budget, batch->leaves, room);
    TC_TRY_RESERVE(&searcher->budget, batch->choices, room * searcher->puzzle->tables.most_groups);
    return TC_OK;
}

/* The seeds that wait all have one depth. */
tc_status tc_leaves_seed(tc_searcher *searcher)
{
    const tc_leaf_tables *tables = &searcher->puzzle->tables;
    tc_leaf_batch *seeds = searcher->batches;
    const size_t depth = searcher->seed_depth = searcher->depth;
    TC_TRY(make_room(searcher, 0));
    TC_TRY_RESERVE(&searcher->budget, searcher->seed_paths, TC_LEAF_BATCH * depth);
    memcpy(searcher->seed_paths + seeds->leaf_count * depth, searcher->path,
           depth * sizeof(uint32_t));
    tc_item_state *state = &seeds->leaves[seeds->leaf_count++].state;
    *state = tables->start;
    for (size_t k = 0; k < depth; k++)
        for (size_t i = 0; i < TC_STATE_WORDS; i++)
            state->words[i] += tables->covers[searcher->path[k]].words[i];
    return TC_OK;
}

void tc_leaves_add_solution(tc_searcher *searcher, size_t level, const tc_leaf *leaf)
{
    uint32_t path[STATE_BITS];
    size_t length = searcher->seed_depth;
    searcher->work += 500;
    for (; level; leaf = searcher->batches[--level].leaves + leaf->parent)
        path[length++] = leaf->placement;
    const size_t seed = (size_t)(leaf - searcher->batches->leaves), depth = searcher->seed_depth;
    memcpy(path, searcher->seed_paths + seed * depth, depth * sizeof *path);
    tc_searcher_add_solution(searcher, path, length);
}

static tc_status fill_batch(tc_searcher *searcher, size_t level)
{
    TC_TRY(make_room(searcher, level));
    searcher->puzzle->kernels->expand(searcher, level);
    return tc_searcher_tick(searcher);
}

tc_status tc_leaves_finish(tc_searcher *searcher)
{
    if (searcher->batches->leaf_count)
        TC_TRY(fill_batch(searcher, 0));
    for (size_t levels = 1; levels > 0;)
        if (searcher->batches[levels - 1].choice_count)
            TC_TRY(fill_batch(searcher, levels++));
        else
            levels--;
    searcher->batches->leaf_count = 0;
    return TC_OK;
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
    for (size_t level = 0;; level++) {
        const uint64_t before = searcher->work;
        TC_TRY(fill_batch(searcher, level));
        *work += alike * (double)(searcher->work - before);
        if (!searcher->batches[level].choice_count)
            break;
        alike *= thin_out(searcher->batches + level, random);
    }
    searcher->batches->leaf_count = 0;
    return TC_OK;
}
