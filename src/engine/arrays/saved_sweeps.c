/* The two sweeps of a count, in a snapshot: for each, where it stands, and then its planes. */
#include "engine/arrays/arrays.h"

enum { STARTED, DONE, ENTERED = DONE + 2, SIDE, GRADE, LIMBS, HEADER_WORDS };

static size_t plane_bytes(const tc_mask_vector *vector)
{
    return vector->layout.words * sizeof(uint64_t);
}

tc_status tc_sweeps_save_if_due(tc_snapshot *snapshot, const tc_column_sweep sweeps[2])
{
    size_t bytes = 0;
    for (unsigned i = 0; i < 2; i++)
        bytes += sweeps[i].vector.limbs * plane_bytes(&sweeps[i].vector);
    if (!tc_snapshot_is_due(snapshot, bytes))
        return TC_OK;
    for (const tc_column_sweep *sweep = sweeps; sweep < sweeps + 2; sweep++) {
        const tc_mask_vector *vector = &sweep->vector;
        const uint64_t header[HEADER_WORDS] = {
            sweep->columns != NULL, sweep->done[0], sweep->done[1],
            sweep->entered,         vector->side,   (uint64_t)vector->layout.grade,
            vector->limbs};
        tc_snapshot_write(snapshot, header, sizeof header);
        for (size_t limb = 0; limb < vector->limbs; limb++)
            tc_snapshot_write(snapshot, vector->planes[limb], plane_bytes(vector));
    }
    return tc_snapshot_commit(snapshot);
}

tc_status tc_sweep_resume(tc_column_sweep *sweep, tc_snapshot *snapshot, uint64_t latest)
{
    uint64_t header[HEADER_WORDS];
    if (!snapshot->found)
        return TC_OK;
    TC_TRY(tc_snapshot_read(snapshot, header, sizeof header));
    if (!header[STARTED] || header[DONE] > latest || header[DONE + 1] > latest)
        return TC_OK;
    if (header[SIDE] > 1)
        return tc_snapshot_reject(snapshot);
    tc_mask_vector *vector = &sweep->vector;
    tc_mask_space *space = vector->space;
    tc_mask_vector_clear(vector);
    TC_TRY(tc_mask_vector_init(vector, space, (int)header[GRADE]));
    vector->side = (unsigned)header[SIDE];
    sweep->done[0] = header[DONE];
    sweep->done[1] = header[DONE + 1];
    sweep->entered = header[ENTERED];
    for (size_t limb = 0; limb < header[LIMBS]; limb++) {
        TC_TRY(tc_mask_vector_add_limb(vector));
        TC_TRY(tc_snapshot_read(snapshot, vector->planes[limb], plane_bytes(vector)));
    }
    return TC_OK;
}
