/* Moves numbers between the processes, and to and from a snapshot. States keep their order under
 * any division, so no ranks are sent.
 *
 * To deal the states out anew, a process sorts its numbers by who gets them, swaps the parts, and
 * merges those that it has got. Each stage gives back the pages that it has read, as a step does.
 * After a failure the messages still flow, so that no one is left waiting. */
#include "engine/indexed/cluster/cluster.h"

/* In words of one plane. A message stays in the cache between its copies, and its bytes are whole
 * words of a snapshot. */
enum { MESSAGE = 1 << 14, MESSAGE_BYTES = 8 * MESSAGE };

enum { GOING, COMING };

static unsigned process_count(const tc_process *self)
{
    return self->talk->cluster ? self->talk->cluster->processes : 1;
}

static unsigned own_number(const tc_process *self)
{
    return self->talk->cluster ? self->talk->cluster->process : 0;
}

tc_status tc_process_divide(tc_process *self, size_t *end)
{
    tc_sweep *sweep = &self->sweep;
    if (!self->talk->cluster)
        return TC_OK;
    const tc_division spare = self->previous;
    self->previous = self->division;
    self->division = spare;
    tc_diagrams_forget(&sweep->index->store);
    TC_TRY(tc_division_choose(&self->division, sweep->index, sweep->boundary, end));
    memcpy(sweep->keep, self->division.keep[own_number(self)], sizeof sweep->keep);
    return TC_OK;
}

/* Cuts a set into the parts that a division gives each process, and makes room for messages. */
static tc_status find_parts(tc_process *self, unsigned way, const tc_division *division,
                            uint32_t set)
{
    tc_diagrams *store = &self->sweep.index->store;
    tc_budget *budget = &self->sweep.budget;
    const unsigned all = process_count(self);
    TC_TRY_RESERVE(budget, self->parts[way], all);
    TC_TRY_RESERVE(budget, self->starts[way], all + 1);
    TC_TRY_RESERVE(budget, self->message, (size_t)2 * MESSAGE_BYTES);
    for (unsigned i = 0; i < all; i++) {
        self->parts[way][i] = all > 1 ? tc_diagram_keep(store, division->keep[i], set) : set;
        self->starts[way][i + 1] =
            self->starts[way][i] + tc_diagram_size(store, self->parts[way][i]);
    }
    return store->status;
}

/* Each process lengthens its numbers as it needs to, so they must be made alike to be mixed. */
static tc_status match_lengths(tc_vector *vector, tc_talk *talk)
{
    uint64_t limbs = vector->format.limbs;
    TC_TRY(tc_talk_agree(talk, TC_OK, &limbs, 1));
    TC_TRY(tc_vector_widen(vector, limbs));
    uint64_t top_bits = vector->top_bits;
    TC_TRY(tc_talk_agree(talk, TC_OK, &top_bits, 1));
    vector->top_bits = (unsigned)top_bits;
    return TC_OK;
}

/* Sends one process its part while it gets a part from another. Both may be this one. */
static tc_status swap_parts(tc_process *self, unsigned to, unsigned from, tc_status status)
{
    const tc_cluster *cluster = self->talk->cluster;
    tc_vector *old = &self->sweep.vector, *made = &self->sweep.spare;
    const size_t planes = tc_format_planes(&old->format), word = tc_word_bytes(old->format.kind);
    const uint64_t *sent = self->starts[GOING] + to, *received = self->starts[COMING] + from;
    char *incoming = self->message + (to == cluster->process ? 0 : MESSAGE_BYTES);
    for (uint64_t source = sent[0], target = received[0];
         source < sent[1] || target < received[1];) {
        const uint64_t out = tc_least(MESSAGE, sent[1] - source),
                       in = tc_least(MESSAGE, received[1] - target);
        if (status == TC_OK)
            status = tc_vector_claim(made, target, in, planes);
        for (size_t plane = 0; plane < planes; plane++) {
            tc_vector_read(self->message, old, plane, source, out);
            if (to != cluster->process)
                cluster->swap(cluster->context, to, self->message, out * word, from, incoming,
                              in * word);
            if (status == TC_OK)
                tc_vector_write(made, plane, target, incoming, in);
        }
        tc_vector_has_read(old, source, out);
        source += out;
        target += in;
    }
    return status;
}

tc_status tc_process_exchange(tc_process *self, size_t *end)
{
    tc_sweep *sweep = &self->sweep;
    const unsigned all = process_count(self), own = own_number(self);
    const uint32_t before = tc_sweep_held(sweep, sweep->boundary);
    TC_TRY(tc_process_divide(self, end));
    if (all == 1)
        return TC_OK;
    const uint32_t after = tc_sweep_held(sweep, sweep->boundary);
    TC_TRY(find_parts(self, GOING, &self->division, before));
    TC_TRY(find_parts(self, COMING, &self->previous, after));
    if (!self->division.in_order)
        TC_TRY(tc_sweep_regroup(sweep, &before, 1, self->parts[GOING], all));

    TC_TRY(match_lengths(&sweep->vector, self->talk));
    tc_status status =
        tc_vector_reset(&sweep->spare, &sweep->vector.format, self->starts[COMING][all]);
    sweep->spare.top_bits = sweep->vector.top_bits;
    tc_vector_will_read(&sweep->vector, 0, sweep->vector.size);
    for (unsigned gap = 0; gap < all; gap++)
        status = swap_parts(self, (own + gap) % all, (own + all - gap) % all, status);
    TC_TRY(status);
    tc_sweep_take_spare(sweep);
    return self->previous.in_order ? TC_OK
                                   : tc_sweep_regroup(sweep, self->parts[COMING], all, &after, 1);
}

/* Copies some ranks of a plane between the processes that hold them and process 0's message. */
static void relay_ranks(const tc_process *self, const tc_vector *vector, size_t plane,
                        uint64_t rank, uint64_t count, bool saving)
{
    const size_t word = tc_word_bytes(vector->format.kind);
    const unsigned own = own_number(self);
    const uint64_t *starts = self->starts[GOING];
    for (unsigned holder = 0; holder < process_count(self); holder++) {
        const uint64_t from = tc_greatest(rank, starts[holder]),
                       to = tc_least(rank + count, starts[holder + 1]);
        if (from >= to || (own != holder && own != 0))
            continue;
        char *words = self->message + (from - rank) * word;
        if (own == holder && saving)
            tc_vector_read(words, vector, plane, from - starts[own], to - from);
        const unsigned other = own == 0 ? holder : 0;
        const bool sends = saving ? own != 0 : own == 0;
        if (holder != 0 && sends)
            tc_cluster_send(self->talk->cluster, other, words, (to - from) * word);
        else if (holder != 0)
            tc_cluster_receive(self->talk->cluster, other, words, (to - from) * word);
        if (own == holder && !saving)
            tc_vector_write(vector, plane, from - starts[own], words, to - from);
    }
}

/* In a snapshot a vector is these words, and then its planes. */
enum { SIZE, LIMBS, TOP_BITS, HEADER_WORDS };

/* Reads those words, and makes room for this process's part. */
static tc_status begin_loading(const tc_process *self, tc_vector *vector, tc_snapshot *snapshot)
{
    const uint64_t *starts = self->starts[GOING], own = own_number(self);
    uint64_t header[HEADER_WORDS] = {0};
    tc_number_format format = vector->format;
    if (own == 0) {
        TC_TRY(tc_snapshot_read(snapshot, header, sizeof header));
        if (header[SIZE] != starts[process_count(self)] || header[LIMBS] < format.limbs ||
            header[LIMBS] > (format.kind == TC_LIMBS ? UINT32_MAX : 1) || header[TOP_BITS] > 64)
            return tc_snapshot_reject(snapshot);
    }
    TC_TRY(tc_talk_agree(self->talk, TC_OK, header, HEADER_WORDS));
    format.limbs = header[LIMBS];
    vector->top_bits = (unsigned)header[TOP_BITS];
    TC_TRY(tc_vector_reset(vector, &format, starts[own + 1] - starts[own]));
    return tc_vector_claim(vector, 0, vector->size, tc_format_planes(&format));
}

tc_status tc_process_relay(tc_process *self, tc_vector *vector, tc_snapshot *snapshot, bool saving)
{
    const tc_sweep *sweep = &self->sweep;
    const uint64_t size = tc_index_size(sweep->index, sweep->boundary);
    const size_t word = tc_word_bytes(vector->format.kind);
    const bool leads = own_number(self) == 0;
    TC_TRY(find_parts(self, GOING, &self->division, sweep->index->steps[sweep->boundary].live));
    TC_TRY(saving ? match_lengths(vector, self->talk) : begin_loading(self, vector, snapshot));
    TC_TRY(tc_talk_agree(self->talk, TC_OK, NULL, 0));
    const uint64_t header[HEADER_WORDS] = {size, vector->format.limbs, vector->top_bits};
    if (leads && saving)
        tc_snapshot_write(snapshot, header, sizeof header);
    tc_status status = TC_OK;
    for (size_t plane = 0; plane < tc_format_planes(&vector->format); plane++)
        for (uint64_t rank = 0; rank < size; rank += MESSAGE) {
            const uint64_t count = tc_least(MESSAGE, size - rank);
            if (leads && !saving && status == TC_OK)
                status = tc_snapshot_read(snapshot, self->message, count * word);
            relay_ranks(self, vector, plane, rank, count, saving);
            if (leads && saving)
                tc_snapshot_write(snapshot, self->message, count * word);
        }
    return status;
}
