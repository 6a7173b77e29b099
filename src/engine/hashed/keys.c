/* Lays out the keys of a sweep, and turns pieces into moves on them. */
#include "engine/hashed/keys.h"

#include <string.h>

#include "arith/modular.h"

/* Lines `from` to `to` - 1. */
typedef struct line_range {
    size_t from, to;
} line_range;

static const tc_shape *shape_of(const tc_task *task, const tc_placement *placement)
{
    return &task->tiles.tiles[placement->tile].shapes[placement->shape];
}

static line_range lines_cut(const tc_task *task, const tc_placement *placement, unsigned axis)
{
    size_t from = placement->offset.at[axis];
    for (unsigned earlier = 0; earlier < axis; earlier++)
        from += task->board.size[earlier] - 1;
    return (line_range){from, from + shape_of(task, placement)->extent[axis] - 1};
}

static void note_cuts(const tc_keys *keys, const tc_piece *piece, uint32_t place)
{
    tc_placement members[TC_MAX_ORBIT];
    const size_t count = tc_cover_placements(members, keys->cover, piece);
    for (size_t i = 0; i < count; i++)
        for (unsigned axis = 0; axis < TC_AXES; axis++) {
            const line_range cut = lines_cut(keys->cover->task, &members[i], axis);
            for (size_t line = cut.from; line < cut.to; line++) {
                if (keys->lines[line].first > place)
                    keys->lines[line].first = place;
                keys->lines[line].last = place;
            }
        }
}

/* Sets the window to the most stops that a piece spans. */
static void measure_pieces(tc_keys *keys)
{
    const tc_cover *cover = keys->cover;
    for (size_t place = 0; place < cover->sites; place++) {
        if (cover->first[place + 1] - cover->first[place] > keys->most_moves)
            keys->most_moves = cover->first[place + 1] - cover->first[place];
        for (uint32_t i = cover->first[place]; i < cover->first[place + 1]; i++) {
            const tc_piece *piece = &cover->pieces[cover->listed[i]];
            for (uint32_t j = 0; j < piece->size; j++) {
                const size_t stop = keys->stop_of[cover->place[cover->spots[piece->start + j]]];
                if (stop - keys->stop_of[place] >= keys->window)
                    keys->window = stop - keys->stop_of[place] + 1;
            }
        }
    }
}

/* A line that can be cut only for a short while becomes a stop, straight after the last place
 * that can cut it. No piece starts there, so a state that has not cut it ends. */
static void place_lines(tc_keys *keys)
{
    const tc_cover *cover = keys->cover;
    for (size_t i = 0; i < keys->line_count; i++)
        keys->lines[i].first = UINT32_MAX;
    for (uint32_t place = 0; place < cover->sites; place++)
        for (uint32_t i = cover->first[place]; i < cover->first[place + 1]; i++)
            note_cuts(keys, &cover->pieces[cover->listed[i]], place);

    uint32_t *followers = keys->place_of;
    for (tc_line *line = keys->lines; line < keys->lines + keys->line_count; line++) {
        line->is_stop = line->first <= line->last && line->last - line->first <= keys->window;
        if (line->is_stop)
            line->at = ++followers[line->last];
    }
    keys->stops = 0;
    for (size_t place = 0; place < cover->sites; place++) {
        keys->stop_of[place] = (uint32_t)keys->stops;
        keys->stops += 1 + followers[place];
    }
    measure_pieces(keys);
    for (tc_line *line = keys->lines; line < keys->lines + keys->line_count; line++)
        if (line->is_stop) {
            line->at += keys->stop_of[line->last];
            if (line->at - keys->stop_of[line->first] >= keys->window)
                keys->window = line->at - keys->stop_of[line->first] + 1;
        }
}

bool tc_tile_needs_counting(const tc_tile *tile, uint64_t area)
{
    return tile->min_copies > 0 ||
           (tile->max_copies != TC_UNLIMITED && tile->max_copies < area / tile->area);
}

/* The most copies of one tile that leave an area which the others might fill. */
static uint64_t most_copies(const tc_tiles *tiles, size_t which, tc_areas areas)
{
    const tc_tile *tile = &tiles->tiles[which];
    uint64_t most = areas.most / tile->area, unit = 0;
    if (tile->max_copies < most)
        most = tile->max_copies;
    for (size_t t = 0; t < tiles->count; t++)
        if (t != which)
            unit = tc_gcd(unit, tiles->tiles[t].area);
    while (areas.exact && unit && most && (areas.most - most * tile->area) % unit)
        most--;
    return most;
}

static void choose_counters(const tc_keys *keys, tc_areas areas)
{
    const tc_task *task = keys->cover->task;
    for (size_t t = 0; t < task->tiles.count; t++)
        if (tc_tile_needs_counting(&task->tiles.tiles[t], areas.most))
            keys->counters[t] = (tc_counter){.active = true,
                                             .least = task->tiles.tiles[t].min_copies,
                                             .most = most_copies(&task->tiles, t, areas)};
    if (task->tally == TC_TALLY_SPLIT)
        keys->counters[task->tiles.count] =
            (tc_counter){.active = true, .most = tc_task_width(task) - 1};
}

/* Takes `bits` bits within one word, from *next on, and returns the first. */
static size_t take_bits(size_t *next, size_t bits)
{
    if (*next % 64 + bits > 64)
        *next += 64 - *next % 64;
    *next += bits;
    return *next - bits;
}

/* Places the counters and flags from bit `next` on, and returns the key's number of words. */
static size_t place_fields(const tc_keys *keys, size_t next)
{
    for (size_t i = 0; i <= keys->cover->task->tiles.count; i++) {
        tc_counter *counter = &keys->counters[i];
        if (!counter->active)
            continue;
        counter->bits = counter->most ? 64 - (unsigned)__builtin_clzll(counter->most) : 0;
        const size_t bit = take_bits(&next, counter->bits + 1);
        counter->word = bit / 64;
        counter->shift = bit % 64;
    }
    for (size_t i = 0; i < keys->line_count; i++)
        if (!keys->lines[i].is_stop)
            keys->lines[i].at = take_bits(&next, 1);
    return next / 64 + 1;
}

static void set_bit(uint64_t *key, size_t bit)
{
    key[bit / 64] |= (uint64_t)1 << bit % 64;
}

static uint64_t counter_bias(const tc_counter *counter)
{
    return ((uint64_t)1 << counter->bits) - 1 - counter->most;
}

static uint64_t counter_value(const tc_counter *counter, const uint64_t *key)
{
    const uint64_t field = key[counter->word] >> counter->shift;
    return (field & (((uint64_t)1 << counter->bits) - 1)) - counter_bias(counter);
}

static tc_status lay_out(tc_keys *keys, tc_budget *budget)
{
    /* In a key of several words the window has its words to itself, and a clear bit above it. */
    keys->words = place_fields(keys, keys->window);
    if (keys->words > 1)
        keys->words = place_fields(keys, (keys->window / 64 + 1) * 64);
    keys->start = tc_budget_alloc(budget, 3 * keys->words, sizeof(uint64_t));
    if (!keys->start)
        return TC_LIMIT;
    keys->guards = keys->start + keys->words;
    keys->flags = keys->guards + keys->words;
    set_bit(keys->start, 64 * keys->words - 1);
    for (size_t i = 0; i <= keys->cover->task->tiles.count; i++) {
        const tc_counter *counter = &keys->counters[i];
        if (counter->active) {
            keys->start[counter->word] |= counter_bias(counter) << counter->shift;
            set_bit(keys->guards + counter->word, counter->shift + counter->bits);
        }
    }
    for (size_t i = 0; i < keys->line_count; i++)
        if (!keys->lines[i].is_stop)
            set_bit(keys->flags, keys->lines[i].at);
    return TC_OK;
}

tc_status tc_keys_init(tc_keys *keys, const tc_cover *cover, tc_areas areas, tc_budget *budget)
{
    const tc_task *task = cover->task;
    *keys = (tc_keys){.cover = cover, .stops = cover->sites, .window = 1, .most_moves = 1};
    for (unsigned axis = 0; task->fault_free && cover->sites && axis < TC_AXES; axis++)
        keys->line_count += task->board.size[axis] - 1;
    keys->stop_of = tc_budget_alloc(budget, cover->sites, sizeof(uint32_t));
    keys->place_of = tc_budget_alloc(budget, cover->sites + keys->line_count, sizeof(uint32_t));
    keys->counters = tc_budget_alloc(budget, task->tiles.count + 1, sizeof(tc_counter));
    keys->lines = tc_budget_alloc(budget, keys->line_count, sizeof(tc_line));
    if (!keys->stop_of || !keys->place_of || !keys->counters || !keys->lines)
        return TC_LIMIT;

    for (uint32_t place = 0; place < cover->sites; place++)
        keys->stop_of[place] = place;
    measure_pieces(keys);
    if (keys->line_count)
        place_lines(keys);
    for (size_t stop = 0; stop < keys->stops; stop++)
        keys->place_of[stop] = TC_LINE_STOP;
    for (uint32_t place = 0; place < cover->sites; place++)
        keys->place_of[keys->stop_of[place]] = place;
    choose_counters(keys, areas);
    for (size_t t = 0; t < task->tiles.count; t++)
        if (keys->counters[t].most >> 62)
            return tc_fail(budget->run->error, TC_LIMIT, "%s has too many copies to count",
                           task->tiles.tiles[t].name);
    return lay_out(keys, budget);
}

void tc_keys_clear(tc_keys *keys, tc_budget *budget)
{
    tc_budget_free(budget, keys->stop_of);
    tc_budget_free(budget, keys->place_of);
    tc_budget_free(budget, keys->counters);
    tc_budget_free(budget, keys->lines);
    tc_budget_free(budget, keys->start);
    *keys = (tc_keys){0};
}

/* A move adds at most `most` < 2^bits to a counter below 2^bits, so no carry passes the guard. */
static bool count_one(uint64_t *needs, uint64_t *adds, const tc_counter *counter)
{
    if (!counter->active)
        return true;
    const uint64_t field = adds[counter->word] >> counter->shift;
    if ((field & (((uint64_t)1 << counter->bits) - 1)) == counter->most)
        return false;
    adds[counter->word] += (uint64_t)1 << counter->shift;
    /* A single copy is in the way just as a covered cell is, which is quicker to test. */
    if (counter->most == 1)
        needs[counter->word] |= (uint64_t)1 << counter->shift;
    return true;
}

static void cut_lines(uint64_t *sets, const tc_keys *keys, const tc_placement *placement,
                      size_t stop)
{
    for (unsigned axis = 0; axis < TC_AXES; axis++) {
        const line_range cut = lines_cut(keys->cover->task, placement, axis);
        for (const tc_line *line = keys->lines + cut.from; line < keys->lines + cut.to; line++)
            set_bit(sets, line->is_stop ? line->at - stop : line->at);
    }
}

bool tc_keys_move(uint64_t *move, const tc_keys *keys, const tc_piece *piece, size_t stop)
{
    const tc_cover *cover = keys->cover;
    uint64_t *needs = move + TC_MOVE_NEEDS * keys->words, *sets = move + TC_MOVE_SETS * keys->words;
    uint64_t *adds = move + TC_MOVE_ADDS * keys->words;
    memset(move, 0, TC_MOVE_KEYS * keys->words * sizeof *move);
    for (uint32_t i = 0; i < piece->size; i++) {
        const size_t bit = keys->stop_of[cover->place[cover->spots[piece->start + i]]] - stop;
        set_bit(needs, bit);
        set_bit(sets, bit);
    }
    tc_placement members[TC_MAX_ORBIT];
    const size_t count = tc_cover_placements(members, cover, piece);
    for (size_t i = 0; i < count; i++) {
        if (!count_one(needs, adds, &keys->counters[members[i].tile]))
            return false;
        if (shape_of(cover->task, &members[i])->score[0] &&
            !count_one(needs, adds, &keys->counters[cover->task->tiles.count]))
            return false;
        if (keys->line_count)
            cut_lines(sets, keys, &members[i], stop);
    }
    return true;
}

bool tc_keys_accept(const tc_keys *keys, const uint64_t *key)
{
    if (key[keys->window / 64] & (((uint64_t)1 << keys->window % 64) - 1))
        return false;
    for (size_t word = 0; word < keys->words; word++)
        if ((word < keys->window / 64 && key[word]) || (~key[word] & keys->flags[word]))
            return false;
    for (size_t t = 0; t < keys->cover->task->tiles.count; t++)
        if (keys->counters[t].active &&
            counter_value(&keys->counters[t], key) < keys->counters[t].least)
            return false;
    return true;
}

size_t tc_keys_marks(const tc_keys *keys, const uint64_t *key)
{
    const tc_counter *marks = &keys->counters[keys->cover->task->tiles.count];
    return marks->active ? counter_value(marks, key) : 0;
}
