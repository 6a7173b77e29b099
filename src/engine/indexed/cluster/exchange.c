/* Deals the states out anew. They keep their order under any division, so no ranks are sent:
 * walking its own states, a process knows who gets each, or who has it.
 *
 * A process sorts its numbers by who gets them, swaps the parts, and merges those that it has got.
 * Each stage gives back the pages that it has read, as a step does. */
#include <string.h>

#include "engine/indexed/cluster/cluster.h"

/* A message stays in the cache between its copies. */
enum { MESSAGE_BYTES = 1 << 17 };

tc_status tc_match_lengths(tc_vector *vector, tc_index *index)
{
    uint64_t limbs = vector->format.limbs;
    TC_TRY(tc_talk_agree(&index->talk, TC_OK, &limbs, 1));
    if (vector->format.limbs < limbs)
        TC_TRY(tc_vector_widen(vector, limbs));
    uint64_t top_bits = vector->top_bits;
    TC_TRY(tc_talk_agree(&index->talk, TC_OK, &top_bits, 1));
    vector->top_bits = (unsigned)top_bits;
    return TC_OK;
}

typedef struct exchange {
    tc_sweep *sweep;
    tc_status status; /* after a failure the messages still flow, so that no one is left waiting */
    uint64_t *sent, *received; /* where each process's part starts, and where the last ends */
    uint64_t *next, rank;      /* while sorting or merging: in each part, and in the whole */
    char *outgoing, *incoming;
    uint64_t message_states;
} exchange;

/* A stage makes the spare vector from the other. */
static void begin_stage(exchange *work, uint64_t size)
{
    tc_sweep *sweep = work->sweep;
    if (work->status == TC_OK)
        work->status = tc_vector_reset(&sweep->spare, &sweep->vector.format, size);
    if (work->status == TC_OK)
        tc_vector_will_read(&sweep->vector, 0, sweep->vector.size);
    sweep->spare.top_bits = sweep->vector.top_bits;
}

static void move_numbers(exchange *work, uint64_t target, uint64_t source, uint64_t count)
{
    tc_sweep *sweep = work->sweep;
    for (uint64_t done = 0, part; done < count && work->status == TC_OK; done += part) {
        part = tc_within_page(&sweep->vector, source + done, count - done);
        work->status =
            tc_vector_copy(&sweep->spare, target + done, &sweep->vector, source + done, part);
        tc_vector_has_read(&sweep->vector, source + done, part);
    }
}

static void sort_run(void *context, unsigned process, uint64_t length)
{
    exchange *work = context;
    move_numbers(work, work->next[process], work->rank, length);
    work->next[process] += length;
    work->rank += length;
}

static void merge_run(void *context, unsigned process, uint64_t length)
{
    exchange *work = context;
    move_numbers(work, work->rank, work->next[process], length);
    work->next[process] += length;
    work->rank += length;
}

static void reorder(exchange *work, size_t division, uint32_t set, const uint64_t *starts,
                    tc_state_run_fn move_run)
{
    const tc_index *index = work->sweep->index;
    if (tc_division_is_in_order(index, division))
        return;
    memcpy(work->next, starts, index->processes * sizeof *starts);
    work->rank = 0;
    begin_stage(work, starts[index->processes]);
    tc_division_walk(index, division, set, move_run, work);
    tc_sweep_take_spare(work->sweep);
}

static uint64_t next_message(const exchange *work, uint64_t from, uint64_t end)
{
    return end - from < work->message_states ? end - from : work->message_states;
}

/* Sends one process its part while it gets a part from another. A message has every plane. */
static void swap_parts(exchange *work, unsigned to, unsigned from)
{
    const tc_cluster *cluster = work->sweep->index->talk.cluster;
    tc_vector *old = &work->sweep->vector, *made = &work->sweep->spare;
    const size_t planes = tc_format_planes(&old->format), word = tc_word_bytes(old->format.kind);
    uint64_t source = work->sent[to], target = work->received[from];
    while (source < work->sent[to + 1] || target < work->received[from + 1]) {
        const uint64_t out = next_message(work, source, work->sent[to + 1]),
                       in = next_message(work, target, work->received[from + 1]);
        for (size_t plane = 0; plane < planes && work->status == TC_OK; plane++)
            tc_vector_read(work->outgoing + plane * out * word, old, plane, source, out);
        cluster->swap(cluster->context, to, work->outgoing, planes * out * word, from,
                      work->incoming, planes * in * word);
        if (work->status == TC_OK) {
            tc_vector_has_read(old, source, out);
            work->status = tc_vector_claim(made, target, in, planes);
        }
        for (size_t plane = 0; plane < planes && work->status == TC_OK; plane++)
            tc_vector_write(made, plane, target, work->incoming + plane * in * word, in);
        source += out;
        target += in;
    }
}

static void swap_all(exchange *work)
{
    const tc_cluster *cluster = work->sweep->index->talk.cluster;
    const unsigned all = cluster->processes, own = cluster->process;
    begin_stage(work, work->received[all]);
    move_numbers(work, work->received[own], work->sent[own], work->sent[own + 1] - work->sent[own]);
    for (unsigned gap = 1; gap < all; gap++)
        swap_parts(work, (own + gap) % all, (own + all - gap) % all);
    tc_sweep_take_spare(work->sweep);
}

static tc_status find_starts(uint64_t *starts, const tc_index *index, size_t division, uint32_t set)
{
    TC_TRY(tc_division_count(starts + 1, index, division, set));
    for (unsigned i = 0; i < index->processes; i++)
        starts[i + 1] += starts[i];
    return TC_OK;
}

tc_status tc_exchange(tc_sweep *sweep, size_t division)
{
    tc_index *index = sweep->index;
    const tc_station from = sweep->station;
    if (division == from.division)
        return TC_OK;
    TC_TRY(tc_match_lengths(&sweep->vector, index));
    sweep->station.division = division;
    const uint32_t old = tc_index_held(index, from), next = tc_index_held(index, sweep->station);
    const size_t number_bytes = tc_format_bytes(&sweep->vector.format),
                 starts = index->processes + 1;
    exchange work = {sweep, .message_states = MESSAGE_BYTES / number_bytes + 1};
    work.sent = tc_budget_alloc(&sweep->budget, 3 * starts, sizeof *work.sent);
    work.outgoing = tc_budget_alloc(&sweep->budget, 2 * work.message_states, number_bytes);
    if (!work.sent || !work.outgoing)
        return TC_LIMIT;
    work.received = work.sent + starts;
    work.next = work.received + starts;
    work.incoming = work.outgoing + work.message_states * number_bytes;
    TC_TRY(find_starts(work.sent, index, division, old));
    TC_TRY(find_starts(work.received, index, from.division, next));
    reorder(&work, division, old, work.sent, sort_run);
    TC_TRY(tc_talk_agree(&index->talk, work.status, NULL, 0));
    swap_all(&work);
    reorder(&work, from.division, next, work.received, merge_run);
    tc_budget_free(&sweep->budget, work.sent);
    tc_budget_free(&sweep->budget, work.outgoing);
    return work.status;
}
