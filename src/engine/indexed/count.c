/* Whole counts and series: where the sweeps stop, what is read there, and what is saved. */
#include "engine/indexed/indexed.h"

/* A snapshot is these words, and then the vectors, or at last the values. */
enum { STAGE, BOUNDARY, HEADER_WORDS };

typedef struct whole_sweep {
    tc_process self;
    const tc_sweep_job *job;
    tc_sweep_stage stage;
    tc_vector first_half; /* while going backward; it is divided in order */
} whole_sweep;

/* Moves the sweep to a boundary, without its vector, and divides the states there in order. */
static tc_status stand_at(whole_sweep *work, size_t boundary)
{
    work->self.sweep.boundary = boundary;
    return tc_process_divide(&work->self, &boundary);
}

static tc_status start_at(whole_sweep *work, size_t boundary)
{
    tc_sweep *sweep = &work->self.sweep;
    TC_TRY(stand_at(work, boundary));
    return tc_vector_start(&sweep->vector, &work->job->format,
                           tc_diagram_size(&sweep->index->store, tc_sweep_held(sweep, boundary)));
}

/* Saves the vectors, or loads them. Either way they are left divided in order. */
static tc_status relay_vectors(whole_sweep *work, size_t boundary, bool saving)
{
    TC_TRY(tc_process_relay(&work->self, &work->self.sweep.vector, work->job->snapshot, saving));
    if (work->stage == TC_FORWARD)
        return TC_OK;
    TC_TRY(stand_at(work, work->job->middle));
    TC_TRY(tc_process_relay(&work->self, &work->first_half, work->job->snapshot, saving));
    return stand_at(work, boundary);
}

static tc_status save_if_due(whole_sweep *work)
{
    tc_sweep *sweep = &work->self.sweep;
    tc_snapshot *snapshot = work->job->snapshot;
    const size_t bytes = sweep->vector.size * tc_format_bytes(&sweep->vector.format) +
                         work->first_half.size * tc_format_bytes(&work->first_half.format);
    uint64_t due = tc_snapshot_is_due(snapshot, bytes * tc_greatest(1, sweep->index->processes));
    TC_TRY(tc_talk_agree(work->self.talk, TC_OK, &due, 1));
    if (!due)
        return TC_OK;
    size_t boundary = sweep->boundary;
    TC_TRY(tc_process_exchange(&work->self, &boundary));
    if (snapshot->folder)
        tc_snapshot_write(snapshot, (uint64_t[]){work->stage, boundary},
                          HEADER_WORDS * sizeof(uint64_t));
    TC_TRY(relay_vectors(work, boundary, true));
    return snapshot->folder ? tc_snapshot_commit(snapshot) : TC_OK;
}

/* Processes cut a stretch into passes each in its own way, so they talk only at its ends. One that
 * is alone may save after any pass. */
static tc_status advance(whole_sweep *work, size_t goal)
{
    tc_sweep *sweep = &work->self.sweep;
    while (sweep->boundary != goal) {
        size_t end = goal;
        TC_TRY(save_if_due(work));
        TC_TRY(tc_process_exchange(&work->self, &end));
        do
            TC_TRY(tc_sweep_pass(sweep, end));
        while (work->self.talk->cluster && sweep->boundary != end);
    }
    return TC_OK;
}

/* Adds the states of `wanted`, a subset of the live node, to the values. */
static tc_status add_states(const tc_sweep *sweep, tc_sum *sum, uint32_t wanted, uint32_t live,
                            size_t level, uint64_t rank)
{
    const tc_diagrams *store = &sweep->index->store;
    if (wanted == TC_END)
        return tc_sum_add_state(sum, &sweep->vector, rank);
    const tc_node node = store->nodes[wanted];
    for (uint32_t e = node.first; e < node.first + node.count; e++) {
        const tc_edge edge = store->edges[e];
        uint64_t below = rank;
        const uint32_t child = tc_diagram_follow(store, live, edge.symbol, &below);
        tc_sum term = {sum->value + (level == sweep->index->score_level ? edge.symbol : 0),
                       sum->best};
        TC_TRY(add_states(sweep, &term, edge.child, child, level + 1, below));
        sum->best = term.best;
    }
    return TC_OK;
}

/* Sets the values: from the states that end here, or where two halves meet from their products. */
static tc_status find_values(mpz_ptr values, const whole_sweep *work)
{
    const tc_sweep *sweep = &work->self.sweep;
    const tc_cover *cover = sweep->index->cover;
    tc_diagrams *store = &sweep->index->store;
    tc_sum sum = {values, 0};
    for (size_t k = 0; k < cover->width; k++)
        mpz_set_ui(values + k, 0);
    const uint32_t held = tc_sweep_held(sweep, sweep->boundary),
                   ending =
                       tc_diagram_image(store, sweep->index->steps[sweep->boundary].accept, held);
    TC_TRY(store->status);
    TC_TRY(work->stage == TC_BACKWARD ? tc_sum_add_products(&sum, &work->first_half, &sweep->vector)
                                      : add_states(sweep, &sum, ending, held, 0, 0));

    /* Only the processes that have the best score count. */
    uint64_t stored = (uint64_t)sum.best;
    TC_TRY(tc_talk_agree(work->self.talk, TC_OK, &stored, 1));
    if (stored != (uint64_t)sum.best)
        mpz_set_ui(values, 0);
    for (size_t k = 0; k < (tc_tally_is_extreme(cover->tally) ? 1 : cover->width); k++) {
        if (work->self.talk->cluster)
            tc_cluster_sum(work->self.talk->cluster, values + k);
        if (work->job->goal.modulus)
            mpz_mod(values + k, values + k, work->job->goal.modulus);
    }
    if (stored) {
        const int64_t best = ((int64_t)stored - TC_ZERO_SCORE) / TC_GUARD;
        mpz_set_si(values + TC_EXTREME_BEST, tc_tally_seeks_most(cover->tally) ? best : -best);
        mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    }
    return TC_OK;
}

static tc_status meet_in_middle(whole_sweep *work)
{
    tc_sweep *sweep = &work->self.sweep;
    size_t middle = work->job->middle;
    for (;;) {
        TC_TRY(advance(work, middle));
        TC_TRY(tc_process_exchange(&work->self, &middle));
        if (work->stage == TC_BACKWARD)
            return TC_OK;
        work->first_half = sweep->vector;
        sweep->vector = (tc_vector){&sweep->pool};
        work->stage = TC_BACKWARD;
        TC_TRY(start_at(work, sweep->index->step_count));
    }
}

static tc_status give_terms(mpz_ptr values, whole_sweep *work)
{
    const tc_sweep_goal *goal = &work->job->goal;
    const uint32_t *ends = work->self.sweep.index->step_of_end;
    for (uint64_t i = 0, length = 0; i < goal->series.terms; i++) {
        /* A pass must not cross an end, where states that go no further are live. */
        for (; length <= goal->series.first + i * goal->series.step; length++)
            TC_TRY(advance(work, tc_greatest(ends[length], work->self.sweep.boundary)));
        TC_TRY(find_values(values, work));
        if (goal->receive)
            TC_TRY(goal->receive(goal->context, values));
    }
    return TC_OK;
}

static void clear(whole_sweep *work)
{
    tc_sweep_clear(&work->self.sweep);
}

tc_status tc_sweep_take_part(mpz_ptr values, tc_index *index, const tc_sweep_job *job,
                             tc_talk *talk)
{
    TC_SCOPED(clear) whole_sweep work = {{talk}, job, job->stage};
    tc_sweep *sweep = &work.self.sweep;
    tc_sweep_init(sweep, index, &job->format, job->goal.modulus);
    work.first_half = sweep->vector;
    TC_TRY(job->resumes ? stand_at(&work, job->boundary) : start_at(&work, 0));
    if (job->resumes)
        TC_TRY(relay_vectors(&work, job->boundary, false));
    for (size_t i = 1; i <= index->step_count; i++)
        if (job->stage == TC_FORWARD ? i <= job->boundary : i > job->boundary || i <= job->middle)
            sweep->budget.meter.done +=
                (double)tc_index_size(index, i) / (double)tc_greatest(1, index->processes);

    if (job->goal.series.terms)
        return give_terms(values, &work);
    if (job->stage == TC_BACKWARD || (job->goal.meet && job->boundary <= job->middle))
        TC_TRY(meet_in_middle(&work));
    else
        TC_TRY(advance(&work, index->step_count));
    return find_values(values, &work);
}

/* ---- What process 0 does alone ---- */

static tc_status open_snapshot(tc_snapshot *snapshot, const tc_index *index, mpz_srcptr modulus,
                               tc_sweep_layout layout)
{
    uint64_t sizes = index->cover->new_lanes;
    for (size_t i = 0; i <= index->step_count; i++)
        sizes = tc_scramble(sizes + tc_index_size(index, i));
    const uint64_t name[] = {layout, index->levels, index->growth_bits, sizes,
                             modulus ? mpz_get_ui(modulus) : 0};
    return tc_snapshot_open(snapshot, index->store.budget->run, name, sizeof name / sizeof *name);
}

bool tc_sweep_has_snapshot(const tc_index *index, mpz_srcptr modulus, tc_sweep_layout layout)
{
    tc_snapshot snapshot = {0};
    if (index->store.budget->run->snapshots &&
        open_snapshot(&snapshot, index, modulus, layout) == TC_OK)
        tc_snapshot_close(&snapshot, TC_CANCELLED);
    return snapshot.found;
}

static tc_sweep_layout layout_for(const tc_index *index, const tc_sweep_goal *goal)
{
    static const tc_sweep_layout alike[] = {TC_OLD_LAYOUT, TC_GUARDED_LAYOUT, TC_UNGUARDED_LAYOUT};
    for (size_t i = 0; goal->layout != TC_CEILINGS_LAYOUT && i < sizeof alike / sizeof *alike; i++)
        if (tc_sweep_has_snapshot(index, goal->modulus, alike[i]))
            return alike[i];
    return goal->layout;
}

void tc_sweep_discard(const tc_index *index, tc_sweep_goal goal)
{
    tc_snapshot snapshot;
    if (open_snapshot(&snapshot, index, goal.modulus, layout_for(index, &goal)) == TC_OK)
        tc_snapshot_close(&snapshot, TC_OK);
}

/* A series cannot use a snapshot that is past its first term. */
static tc_status run_job(mpz_ptr values, tc_index *index, tc_sweep_job *job)
{
    tc_snapshot *snapshot = job->snapshot;
    const tc_series *series = &job->goal.series;
    uint64_t header[HEADER_WORDS] = {TC_FORWARD, 0};
    if (snapshot->found)
        TC_TRY(tc_snapshot_read(snapshot, header, sizeof header));
    if (header[STAGE] > TC_FINISHED || header[BOUNDARY] > index->step_count)
        return tc_snapshot_reject(snapshot);
    job->resumes = snapshot->found &&
                   (!series->terms || header[BOUNDARY] <= index->step_of_end[series->first]);
    job->stage = (tc_sweep_stage)header[STAGE];
    job->boundary = job->resumes ? header[BOUNDARY] : 0;
    for (size_t k = 0; job->stage == TC_FINISHED && k < index->cover->width; k++)
        TC_TRY(tc_snapshot_read_integer(snapshot, values + k));
    if (job->stage == TC_FINISHED)
        return TC_OK;
    tc_index_weigh(index, job->format.modulus);
    TC_TRY(tc_spread_job(values, index, job));
    if (!job->goal.to_keep || !snapshot->folder)
        return TC_OK;
    tc_snapshot_write(snapshot, (uint64_t[]){TC_FINISHED, 0}, sizeof header);
    for (size_t k = 0; k < index->cover->width; k++)
        tc_snapshot_write_integer(snapshot, values + k);
    return tc_snapshot_commit(snapshot);
}

tc_status tc_sweep_run(mpz_ptr values, tc_index *index, tc_sweep_goal goal)
{
    const tc_sweep_layout layout = layout_for(index, &goal);
    tc_snapshot snapshot;
    tc_sweep_job job = {goal, tc_format_for(index, goal.modulus), index->middle, &snapshot};
    if (layout == TC_OLD_LAYOUT) {
        job.format = tc_format_of_limbs(index, goal.modulus);
        job.middle = index->step_count / 2;
    } else if (layout == TC_CEILINGS_LAYOUT) {
        job.format = (tc_number_format){TC_CEILINGS, .limbs = 1, .guard = 1};
    } else if (layout == TC_UNGUARDED_LAYOUT) {
        job.format.guard = 1;
    }
    TC_TRY(open_snapshot(&snapshot, index, goal.modulus, layout));
    const tc_status status = run_job(values, index, &job);
    tc_snapshot_close(&snapshot, status == TC_OK && goal.to_keep ? TC_CANCELLED : status);
    return status;
}
