/* Process 0 passes one plane at a time between the snapshot and the processes that hold it. */
#include <string.h>

#include "engine/indexed/cluster/cluster.h"

/* In words of a plane. Its bytes are whole words of the snapshot. */
enum { CHUNK = 1 << 13 };

/* The words of one process, or of the file, a chunk at a time. */
typedef struct stream {
    uint64_t left; /* with those of the chunk */
    size_t used;
    char chunk[CHUNK * sizeof(uint64_t)];
} stream;

typedef struct relay {
    tc_index *index;
    const tc_vector *vector;
    tc_snapshot *snapshot;
    bool saving;
    tc_status status; /* after a failed read the rest still flows, so that no one is left waiting */
    size_t word, plane;
    uint64_t *counts;
    stream *streams; /* of each process, then of the file; the others have just their own */
} relay;

static size_t chunk_of(uint64_t left)
{
    return left < CHUNK ? left : CHUNK;
}

static void pass_file(relay *work, char *chunk, size_t count)
{
    if (work->saving)
        tc_snapshot_write(work->snapshot, chunk, count * work->word);
    else if (work->status == TC_OK)
        work->status = tc_snapshot_read(work->snapshot, chunk, count * work->word);
}

static void pass_own(const relay *work, char *chunk, uint64_t rank, size_t count)
{
    if (work->saving)
        tc_vector_read(chunk, work->vector, work->plane, rank, count);
    else
        tc_vector_write(work->vector, work->plane, rank, chunk, count);
}

static void pass_chunk(relay *work, unsigned party)
{
    const tc_cluster *cluster = work->index->talk.cluster;
    stream *own = &work->streams[party];
    const size_t count = chunk_of(own->left);
    if (party == cluster->processes)
        pass_file(work, own->chunk, count);
    else if (party == 0)
        pass_own(work, own->chunk, work->vector->size - own->left, count);
    else if (work->saving)
        tc_cluster_receive(cluster, party, own->chunk, count * work->word);
    else
        tc_cluster_send(cluster, party, own->chunk, count * work->word);
}

static void relay_run(void *context, unsigned process, uint64_t length)
{
    relay *work = context;
    const unsigned file = work->index->processes, source = work->saving ? process : file,
                   target = work->saving ? file : process;
    stream *from = &work->streams[source], *to = &work->streams[target];
    for (size_t count; length; length -= count) {
        if (from->used == 0)
            pass_chunk(work, source);
        const size_t ready = chunk_of(from->left) - from->used,
                     room = chunk_of(to->left) - to->used;
        count = ready < room ? ready : room;
        count = length < count ? length : count;
        memcpy(to->chunk + to->used * work->word, from->chunk + from->used * work->word,
               count * work->word);
        from->used += count;
        to->used += count;
        if (count == ready) {
            from->left -= from->used;
            from->used = 0;
        }
        if (count == room) {
            pass_chunk(work, target);
            to->left -= to->used;
            to->used = 0;
        }
    }
}

/* A process alone has the file at the other end, and one that follows has process 0. */
static void relay_own_plane(relay *work)
{
    const tc_cluster *cluster = work->index->talk.cluster;
    char *chunk = work->streams->chunk;
    for (uint64_t rank = 0; rank < work->vector->size; rank += CHUNK) {
        const size_t count = chunk_of(work->vector->size - rank);
        if (work->saving)
            pass_own(work, chunk, rank, count);
        if (!cluster)
            pass_file(work, chunk, count);
        else if (work->saving)
            tc_cluster_send(cluster, 0, chunk, count * work->word);
        else
            tc_cluster_receive(cluster, 0, chunk, count * work->word);
        if (!work->saving)
            pass_own(work, chunk, rank, count);
    }
}

static tc_status relay_planes(const tc_vector *vector, tc_index *index, tc_station station,
                              tc_snapshot *snapshot, bool saving)
{
    tc_budget *budget = vector->pool->budget;
    const bool serves_others = index->talk.cluster && index->talk.cluster->process == 0;
    const uint32_t live = index->steps[station.boundary].live;
    relay work = {index, vector, snapshot, saving, .word = tc_word_bytes(vector->format.kind)};
    work.streams =
        tc_budget_alloc(budget, serves_others ? index->processes + 1 : 1, sizeof(stream));
    work.counts = tc_budget_alloc(budget, index->processes + 1, sizeof *work.counts);
    if (!work.streams || !work.counts)
        return TC_LIMIT;
    if (serves_others)
        TC_TRY(tc_division_count(work.counts, index, station.division, live));
    work.counts[index->processes] = tc_index_size(index, station.boundary);
    TC_TRY(tc_talk_agree(&index->talk, TC_OK, NULL, 0));
    for (; work.plane < tc_format_planes(&vector->format); work.plane++) {
        for (unsigned i = 0; serves_others && i <= index->processes; i++)
            work.streams[i].left = work.counts[i];
        if (serves_others)
            tc_division_walk(index, station.division, live, relay_run, &work);
        else
            relay_own_plane(&work);
    }
    tc_budget_free(budget, work.counts);
    tc_budget_free(budget, work.streams);
    return work.status;
}

tc_status tc_relay_save(tc_vector *vector, tc_index *index, tc_station station,
                        tc_snapshot *snapshot)
{
    TC_TRY(tc_match_lengths(vector, index));
    const uint64_t header[] = {tc_index_size(index, station.boundary), vector->format.limbs,
                               vector->top_bits};
    if (tc_cluster_leads(index->talk.cluster))
        tc_snapshot_write(snapshot, header, sizeof header);
    return relay_planes(vector, index, station, snapshot, true);
}

tc_status tc_relay_load(tc_vector *vector, tc_index *index, tc_station station,
                        tc_snapshot *snapshot)
{
    uint64_t header[3] = {0};
    tc_number_format format = vector->format;
    if (tc_cluster_leads(index->talk.cluster)) {
        TC_TRY(tc_snapshot_read(snapshot, header, sizeof header));
        const uint64_t most_limbs = format.kind == TC_LIMBS ? UINT32_MAX : 1;
        if (header[0] != tc_index_size(index, station.boundary) || header[1] < format.limbs ||
            header[1] > most_limbs || header[2] > 64)
            return tc_snapshot_reject(snapshot);
    }
    TC_TRY(tc_talk_agree(&index->talk, TC_OK, header, 3));
    format.limbs = header[1];
    TC_TRY(tc_vector_reset(vector, &format,
                           tc_diagram_size(&index->store, tc_index_held(index, station))));
    vector->top_bits = (unsigned)header[2];
    TC_TRY(tc_vector_claim(vector, 0, vector->size, tc_format_planes(&format)));
    return relay_planes(vector, index, station, snapshot, false);
}
