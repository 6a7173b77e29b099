/* Chooses the stretches, and the borders between the processes' keys. As in a sample sort, the
 * borders are the quantiles of a random sample of the keys. Keys compare level by level. */
#include "engine/indexed/cluster/cluster.h"

/* A stretch's states are added up, so these keep that sum within a word. */
enum { MOST_STATE_BITS = 50, LONGEST_STRETCH = 4096 };

/* A process holds at least so many states. A sample takes at most so many keys for a process, and
 * so many words in all. */
enum { LEAST_SHARE = 1024, MOST_KEYS = 2048, MOST_WORDS = 1 << 20 };

typedef struct key_sample {
    tc_index *index;
    tc_budget budget;
    bool *is_key, *was_key; /* for each level */
    uint64_t
        *keys; /* in order. Each is the number of levels, and then a symbol or else 0 for each */
    size_t count;
} key_sample;

static void clear_sample(key_sample *sample)
{
    tc_budget_clear(&sample->budget);
}

static uint64_t *key_at(const key_sample *sample, size_t place)
{
    return sample->keys + place * (1 + sample->index->levels);
}

static int compare_keys(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    for (size_t i = 1; i <= a[0]; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static void find_key(uint64_t *key, const key_sample *sample, uint32_t node, uint64_t rank)
{
    const tc_diagrams *store = &sample->index->store;
    key[0] = node == TC_EMPTY ? 0 : sample->index->levels;
    for (size_t level = 0; level < key[0]; level++) {
        const tc_edge *edge = tc_diagram_edges(store, node);
        for (; rank >= tc_diagram_size(store, edge->child); edge++)
            rank -= tc_diagram_size(store, edge->child);
        key[1 + level] = sample->is_key[level] ? edge->symbol : 0;
        node = edge->child;
    }
}

/* Cuts the live states from one boundary to another into equal runs, and draws a key from each. */
static tc_status draw(key_sample *sample, size_t from, size_t to, uint64_t wanted)
{
    const tc_index *index = sample->index;
    size_t boundary = tc_least(from, to);
    uint64_t states = 0, before = 0;
    for (size_t i = boundary; i <= tc_greatest(from, to); i++)
        states += tc_index_size(index, i);
    wanted = tc_least(wanted + 16 * index->processes + 96, MOST_WORDS / (1 + index->levels));
    sample->count = tc_greatest(1, tc_least(states, wanted));
    TC_TRY_RESERVE(&sample->budget, sample->keys, sample->count * (1 + index->levels));
    const uint64_t run = tc_greatest(1, states / sample->count);
    tc_random random = tc_random_seeded(1);
    for (size_t i = 0; i < sample->count; i++) {
        const uint64_t rank = i * run + tc_random_below(&random, run);
        while (states && rank - before >= tc_index_size(index, boundary))
            before += tc_index_size(index, boundary++);
        find_key(key_at(sample, i), sample, index->steps[boundary].live, rank - before);
    }
    qsort(sample->keys, sample->count, (1 + index->levels) * sizeof *sample->keys, compare_keys);
    return tc_budget_tick(&sample->budget, 16 * sample->count * index->levels, -1);
}

/* Where a process's keys start. Equal keys all go to the one that their middle falls to. */
static size_t first_key(const key_sample *sample, unsigned process)
{
    const size_t even = sample->count * process / sample->index->processes;
    size_t low = even, high = even;
    while (low && high < sample->count &&
           !compare_keys(key_at(sample, low - 1), key_at(sample, even)))
        low--;
    while (high < sample->count && !compare_keys(key_at(sample, high), key_at(sample, even)))
        high++;
    return high < sample->count && high - even < even - low ? high : low;
}

/* The most keys that a process gets, over an even share. */
static double imbalance(const key_sample *sample)
{
    size_t most = 0;
    for (unsigned process = 0; process < sample->index->processes; process++)
        most = tc_greatest(most, first_key(sample, process + 1) - first_key(sample, process));
    return (double)most * sample->index->processes / (double)sample->count;
}

/* A stretch goes on while its shrinking key can still divide the states evenly. */
static tc_status find_stretch(key_sample *sample, size_t from, size_t *end)
{
    const tc_index *index = sample->index;
    sample->budget.run = index->store.budget->run;
    sample->budget.parent = index->store.budget;
    TC_TRY_RESERVE(&sample->budget, sample->is_key, index->levels);
    TC_TRY_RESERVE(&sample->budget, sample->was_key, index->levels);
    memset(sample->is_key, true, index->levels);
    size_t to = from;
    for (size_t taken = 0; to != *end && taken + 1 < LONGEST_STRETCH; taken++) {
        const size_t next = *end < from ? to - 1 : to + 1;
        const tc_indexed_step *step = &index->steps[tc_least(to, next)];
        memcpy(sample->was_key, sample->is_key, index->levels);
        for (size_t m = step->first_move; m < step[1].first_move; m++)
            for (uint32_t level = 0, action = index->moves[m].action; action != TC_END; level++) {
                sample->is_key[level] &= !tc_diagram_edges(&index->store, action)->symbol;
                action = tc_diagram_edges(&index->store, action)->child;
            }
        TC_TRY(draw(sample, next, next, 0));
        const double size = (double)tc_index_size(index, next);
        if (taken && (imbalance(sample) - 1) * size > (size + (double)index->peak) / 32) {
            memcpy(sample->is_key, sample->was_key, index->levels);
            break;
        }
        to = next;
    }
    *end = to;
    /* A larger sample gives better borders, and must stay cheap beside the steps. */
    return draw(sample, from, to,
                tc_least(index->peak / 4096, (uint64_t)MOST_KEYS * index->processes));
}

tc_status tc_index_divide(tc_index *index, unsigned processes)
{
    if (processes < 2 || index->peak / processes < LEAST_SHARE || index->peak >> MOST_STATE_BITS)
        return TC_OK;
    TC_SCOPED(clear_sample) key_sample sample = {index};
    index->processes = processes;
    index->imbalance = 1;
    for (size_t from = 0, to; from < index->step_count; from = to) {
        to = index->step_count;
        TC_TRY(find_stretch(&sample, from, &to));
        const double size = (double)tc_index_size(index, to);
        index->dealt += to < index->step_count ? size : 0;
        index->imbalance = fmax(index->imbalance, imbalance(&sample) * size / (double)index->peak);
    }
    return TC_OK;
}

static void push_range(tc_diagrams *store, uint64_t least, uint64_t most, uint32_t child)
{
    tc_diagram_push(store, tc_diagram_change(store, &(tc_change){.least = least, .most = most}),
                    child);
}

/* The action that keeps the keys below the first of a process, or else all the others. */
static uint32_t keep_beside(const key_sample *sample, unsigned process, bool below)
{
    tc_diagrams *store = &sample->index->store;
    const uint64_t *key = key_at(sample, first_key(sample, process));
    uint32_t action = below ? TC_EMPTY : TC_END;
    for (size_t level = key[0]; level-- > 0;) {
        const uint64_t symbol = key[1 + level];
        if (action <= TC_END && symbol == 0)
            continue;
        if (!sample->is_key[level]) {
            tc_diagram_push(store, 0, action);
        } else {
            push_range(store, symbol, symbol, action);
            if (!below || symbol)
                push_range(store, below ? 0 : symbol + 1, below ? symbol - 1 : UINT64_MAX, TC_END);
        }
        action = tc_diagram_pop(store, 0);
    }
    return action;
}

tc_status tc_division_choose(tc_division *division, tc_index *index, size_t from, size_t *end)
{
    TC_SCOPED(clear_sample) key_sample sample = {index};
    TC_TRY(find_stretch(&sample, from, end));
    TC_TRY_RESERVE(index->store.budget, division->keep, index->processes);
    division->keep[0][0] = division->keep[index->processes - 1][1] = TC_END;
    for (unsigned process = 1; process < index->processes; process++) {
        division->keep[process - 1][1] = keep_beside(&sample, process, true);
        division->keep[process][0] = keep_beside(&sample, process, false);
    }
    division->in_order = true;
    for (size_t level = 1; level < index->levels; level++)
        division->in_order &= sample.is_key[level - 1] || !sample.is_key[level];
    return index->store.status;
}
