/* Chooses the stretches and the borders between the processes' keys. Border j is the least key of
 * process j + 1, and keys compare level by level. */
#include <stdlib.h>
#include <string.h>

#include "engine/indexed/cluster/cluster.h"

/* A stretch's states are added up, so these keep that sum within a word. */
enum { MOST_STATE_BITS = 50, LONGEST_STRETCH = 4096 };

/* In states: of a process, and of a run. */
enum { LEAST_SHARE = 1024, LEAST_RUN = 256 };

static bool *keys_of(const tc_index *index, size_t division)
{
    return index->keys + division * index->levels;
}

static uint64_t *borders_of(const tc_index *index, size_t division)
{
    return index->borders + division * (index->processes - 1) * index->levels;
}

/* The level after the key's last. */
static size_t key_end(const tc_index *index, size_t division)
{
    size_t end = index->levels;
    while (end && !keys_of(index, division)[end - 1])
        end--;
    return end;
}

bool tc_division_is_in_order(const tc_index *index, size_t division)
{
    return !memchr(keys_of(index, division), false, key_end(index, division));
}

/* A node, and the number of beginnings that lead to it through one symbol. */
typedef struct arrival {
    uint64_t symbol, paths;
    uint32_t node;
} arrival;

/* A descent that follows only the keys that begin as some border does. */
typedef struct census {
    const tc_index *index;
    const bool *is_key;
    uint64_t *borders, *counts;
    size_t end;
    uint64_t quota; /* the states that each process should get; 0 if the borders are given */
    arrival *stack;
    size_t top;
} census;

static int compare_arrivals(const void *left, const void *right)
{
    const arrival *a = left, *b = right;
    return a->symbol != b->symbol ? (a->symbol > b->symbol) - (a->symbol < b->symbol)
                                  : (a->node > b->node) - (a->node < b->node);
}

/* Pushes the children of some arrivals, in order of symbol if that is of the key. */
static tc_status push_children(census *work, size_t from, size_t to, bool is_key)
{
    const tc_diagrams *store = &work->index->store;
    const size_t bottom = work->top;
    for (size_t i = from; i < to; i++) {
        const tc_node node = store->nodes[work->stack[i].node];
        if (!TC_BUDGET_RESERVE(store->budget, work->stack, work->top + node.count))
            return TC_LIMIT;
        for (const tc_edge *edge = store->edges + node.first, *end = edge + node.count; edge < end;
             edge++)
            work->stack[work->top++] =
                (arrival){is_key ? edge->symbol : 0, work->stack[i].paths, edge->child};
    }
    const size_t pushed = work->top;
    qsort(work->stack + bottom, pushed - bottom, sizeof *work->stack, compare_arrivals);
    work->top = bottom;
    for (size_t i = bottom; i < pushed; i++)
        if (i > bottom && compare_arrivals(&work->stack[i], &work->stack[work->top - 1]) == 0)
            work->stack[work->top - 1].paths += work->stack[i].paths;
        else
            work->stack[work->top++] = work->stack[i];
    return tc_budget_tick(store->budget, 16 * (pushed - bottom), -1);
}

static uint64_t states_behind(const census *work, size_t from, size_t to)
{
    uint64_t states = 0;
    for (size_t i = from; i < to; i++)
        states += work->stack[i].paths * tc_diagram_size(&work->index->store, work->stack[i].node);
    return states;
}

/* Borders `low` to `high` - 1 begin as these arrivals do, and `before` states have lesser keys. */
static tc_status count_arrivals(census *work, size_t level, size_t from, size_t to, unsigned low,
                                unsigned high, uint64_t before)
{
    if (low == high || level == work->end) {
        work->counts[high] += states_behind(work, from, to);
        return TC_OK;
    }
    const size_t levels = work->index->levels, bottom = work->top;
    uint64_t *symbols = work->borders + level;
    TC_TRY(push_children(work, from, to, work->is_key[level]));
    unsigned placed = low;
    for (size_t first = bottom, last = first, top = work->top; first < top; first = last) {
        const uint64_t symbol = work->stack[first].symbol;
        while (last < top && work->stack[last].symbol == symbol)
            last++;
        const uint64_t states = states_behind(work, first, last);
        /* A whole key goes to the process that its middle falls to. */
        for (; work->quota && placed < high &&
               (last == top || (placed + 1) * work->quota < before + states);
             placed++)
            symbols[placed * levels] = symbol + (level + 1 == work->end &&
                                                 (placed + 1) * work->quota > before + states / 2);
        const unsigned known = work->quota ? placed : high;
        while (low < known && symbols[low * levels] < symbol)
            low++;
        unsigned equal = low;
        while (equal < known && symbols[equal * levels] == symbol)
            equal++;
        TC_TRY(count_arrivals(work, level + 1, first, last, low, equal, before));
        before += states;
    }
    work->top = bottom;
    return TC_OK;
}

/* Counts the states of some sets for each process. If asked, it first evens the borders for them.
 */
static tc_status take_census(uint64_t *counts, const tc_index *index, size_t division,
                             const uint32_t *sets, size_t set_count, bool evens)
{
    tc_budget *budget = index->store.budget;
    census work = {index, keys_of(index, division), borders_of(index, division), counts,
                   key_end(index, division)};
    if (!TC_BUDGET_RESERVE(budget, work.stack, set_count))
        return TC_LIMIT;
    for (; work.top < set_count; work.top++)
        work.stack[work.top] = (arrival){0, 1, sets[work.top]};
    memset(counts, 0, index->processes * sizeof *counts);
    if (evens) {
        work.quota = states_behind(&work, 0, set_count) / index->processes + 1;
        memset(work.borders, 0, (index->processes - 1) * index->levels * sizeof *work.borders);
    }
    const tc_status status = count_arrivals(&work, 0, 0, set_count, 0, index->processes - 1, 0);
    tc_budget_free(budget, work.stack);
    return status;
}

tc_status tc_division_count(uint64_t *counts, const tc_index *index, size_t division, uint32_t set)
{
    return take_census(counts, index, division, &set, 1, false);
}

static uint64_t greatest(const uint64_t *counts, unsigned length)
{
    uint64_t most = 0;
    for (unsigned i = 0; i < length; i++)
        most = counts[i] > most ? counts[i] : most;
    return most;
}

/* Makes the key the levels that some steps leave alone, and evens the borders for the sets. */
static tc_status choose_key(uint64_t *counts, tc_index *index, size_t division, size_t to,
                            const uint32_t *sets, size_t set_count)
{
    bool *is_key = memset(keys_of(index, division), true, index->levels);
    for (size_t m = index->steps[index->divisions[division].from].first_move;
         m < index->steps[to].first_move; m++)
        for (uint32_t i = 0; i < index->moves[m].count; i++)
            is_key[index->changes[index->moves[m].first + i].level] = false;
    return take_census(counts, index, division, sets, set_count, true);
}

/* About how many states in a row share their symbols down to the key's first level. */
static uint64_t run_length(const tc_index *index, size_t division, uint32_t set)
{
    const tc_diagrams *store = &index->store;
    for (size_t level = 0; level < index->levels && !keys_of(index, division)[level]; level++) {
        const tc_node node = store->nodes[set];
        uint64_t rank = 0;
        for (uint32_t i = 0; i < node.count && rank <= node.size / 2; i++) {
            set = store->edges[node.first + i].child;
            rank += tc_diagram_size(store, set);
        }
    }
    return tc_diagram_size(store, set) / (index->processes > 1 ? index->processes : 1);
}

/* A stretch goes on while its shrinking key can still divide the states evenly, and in runs that
 * are quick to copy. */
static tc_status add_division(tc_index *index, size_t from, uint64_t *counts)
{
    tc_budget *budget = index->store.budget;
    const size_t number = index->division_count++,
                 key_words = index->division_count * index->levels;
    if (!TC_BUDGET_RESERVE(budget, index->divisions, index->division_count) ||
        !TC_BUDGET_RESERVE(budget, index->keys, key_words) ||
        !TC_BUDGET_RESERVE(budget, index->borders, key_words * (index->processes - 1)))
        return TC_LIMIT;
    tc_division *division = &index->divisions[number];
    *division = (tc_division){from, from + 1};
    for (; division->to < index->step_count && division->to - from < LONGEST_STRETCH - 1;
         division->to++) {
        const size_t next = division->to + 1;
        TC_TRY(choose_key(counts, index, number, next, &index->steps[next].live, 1));
        const uint64_t size = tc_index_size(index, next);
        if ((double)greatest(counts, index->processes) * index->processes >
            (double)size + (double)(size + index->peak) / 32)
            break;
        if (size > index->peak / 8 &&
            run_length(index, number, index->steps[next].live) < LEAST_RUN)
            break;
    }
    uint32_t sets[LONGEST_STRETCH];
    for (size_t i = from; i <= division->to; i++)
        sets[i - from] = index->steps[i].live;
    TC_TRY(choose_key(counts, index, number, division->to, sets, division->to - from + 1));
    for (size_t i = from; i <= division->to; i++) {
        TC_TRY(tc_division_count(counts, index, number, sets[i - from]));
        const uint64_t fullest = greatest(counts, index->processes);
        index->most_held = fullest > index->most_held ? fullest : index->most_held;
        index->steps[i].division = (uint32_t)number;
        if (i > from)
            index->steps[i].fullest = fullest;
    }
    return TC_OK;
}

tc_status tc_index_divide(tc_index *index, unsigned processes)
{
    if (processes < 2 || index->peak / processes < LEAST_SHARE || index->peak >> MOST_STATE_BITS)
        return TC_OK;
    uint64_t *counts = tc_budget_alloc(index->store.budget, processes, sizeof *counts);
    tc_status status = counts ? TC_OK : TC_LIMIT;
    index->processes = processes;
    index->most_held = 0;
    for (size_t from = 0; status == TC_OK && from < index->step_count;) {
        status = add_division(index, from, counts);
        if (status == TC_OK)
            from = index->divisions[index->division_count - 1].to;
    }
    tc_budget_free(index->store.budget, counts);
    return status;
}

static void push_range(tc_diagrams *store, uint64_t least, uint64_t most, uint32_t child)
{
    tc_diagram_push(store, tc_diagram_change(store, &(tc_change){.least = least, .most = most}),
                    child);
}

/* The action that keeps the keys from `low` up to `high`. NULL is a border that is passed. */
static uint32_t keep_between(tc_index *index, size_t division, size_t level, const uint64_t *low,
                             const uint64_t *high)
{
    tc_diagrams *store = &index->store;
    if ((!low && !high) || level == key_end(index, division))
        return high ? TC_EMPTY : TC_END;
    const size_t bottom = store->stack_top;
    const uint64_t least = low ? low[level] + 1 : 0, beyond = high ? high[level] : UINT64_MAX;
    if (!keys_of(index, division)[level]) {
        tc_diagram_push(store, 0, keep_between(index, division, level + 1, low, high));
    } else if (low && high && low[level] == beyond) {
        push_range(store, beyond, beyond, keep_between(index, division, level + 1, low, high));
    } else {
        if (low)
            push_range(store, least - 1, least - 1,
                       keep_between(index, division, level + 1, low, NULL));
        if (least < beyond)
            push_range(store, least, beyond - 1, TC_END);
        if (high)
            push_range(store, beyond, beyond, keep_between(index, division, level + 1, NULL, high));
    }
    return tc_diagram_pop(store, bottom);
}

tc_status tc_index_take_share(tc_index *index, unsigned process)
{
    tc_diagrams *store = &index->store;
    for (size_t number = 0; number < index->division_count; number++) {
        tc_division *division = &index->divisions[number];
        const uint64_t *next = borders_of(index, number) + process * index->levels;
        const uint32_t keep = keep_between(index, number, 0, process ? next - index->levels : NULL,
                                           process + 1 < index->processes ? next : NULL);
        for (size_t i = division->from; i < division->to; i++)
            index->steps[i].held = tc_diagram_image(store, keep, index->steps[i].live);
        division->last_held = tc_diagram_image(store, keep, index->steps[division->to].live);
        tc_diagrams_forget(store);
    }
    return store->status;
}

typedef struct walker {
    const tc_diagrams *store;
    const bool *is_key;
    const uint64_t *borders;
    size_t levels, end;
    tc_state_run_fn visit;
    void *context;
    unsigned process; /* of the run so far */
    uint64_t length;
} walker;

static inline void end_run(walker *walk)
{
    if (walk->length)
        walk->visit(walk->context, walk->process, walk->length);
    walk->length = 0;
}

static inline void extend_run(walker *walk, unsigned process, uint32_t node)
{
    if (process != walk->process)
        end_run(walk);
    walk->process = process;
    walk->length += tc_diagram_size(walk->store, node);
}

static void walk_node(walker *walk, uint32_t number, size_t level, unsigned low, unsigned high)
{
    const tc_node node = walk->store->nodes[number];
    const uint64_t *symbols = walk->borders + level;
    const bool is_key = walk->is_key[level];
    for (const tc_edge *edge = walk->store->edges + node.first, *end = edge + node.count;
         edge < end; edge++) {
        while (is_key && low < high && symbols[low * walk->levels] < edge->symbol)
            low++;
        unsigned equal = is_key ? low : high;
        while (equal < high && symbols[equal * walk->levels] == edge->symbol)
            equal++;
        if (equal == low || level + 1 == walk->end)
            extend_run(walk, equal, edge->child);
        else
            walk_node(walk, edge->child, level + 1, low, equal);
    }
}

void tc_division_walk(const tc_index *index, size_t division, uint32_t set, tc_state_run_fn visit,
                      void *context)
{
    walker walk = {&index->store, keys_of(index, division), borders_of(index, division),
                   index->levels, key_end(index, division), visit,
                   context};
    if (walk.end)
        walk_node(&walk, set, 0, 0, index->processes - 1);
    else
        extend_run(&walk, index->processes - 1, set);
    end_run(&walk);
}
