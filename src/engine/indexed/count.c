/* Whole counts and series: where the sweeps stop, what is read there, and what is saved. */
#include "engine/indexed/cluster/cluster.h"

/* A snapshot is a stage, a position and the guard; and then the vectors, or at last the values.
 * The old layout, of release 1.1.0, has limbs under any modulus, always TC_GUARD and so no word for
 * it, and sweeps that meet halfway. A sweep that takes one up goes on in that layout. */
enum { OLD_LAYOUT = 1, LAYOUT = 2, CEILINGS_LAYOUT = 3 };
typedef enum stage { FORWARD, BACKWARD, FINISHED } stage;

typedef struct whole_sweep {
    tc_index *index;
    const tc_sweep_goal *goal;
    tc_sweep sweep;
    tc_number_format format; /* in which it starts */
    tc_station middle;
    tc_vector first_half; /* while going backward */
    stage stage;
    bool is_old;
    tc_snapshot snapshot;
} whole_sweep;

static tc_status open_snapshot(tc_snapshot *snapshot, const tc_index *index, mpz_srcptr modulus,
                               uint64_t layout)
{
    uint64_t sizes = 0;
    for (size_t i = 0; i <= index->step_count; i++)
        sizes = tc_scramble(sizes + tc_index_size(index, i));
    const uint64_t name[] = {layout, index->levels, index->growth_bits, sizes,
                             modulus ? mpz_get_ui(modulus) : 0};
    return tc_snapshot_open(snapshot, index->store.budget->run, name, sizeof name / sizeof *name);
}

bool tc_sweep_has_old_snapshot(const tc_index *index, mpz_srcptr prime)
{
    tc_snapshot snapshot;
    if (open_snapshot(&snapshot, index, prime, OLD_LAYOUT) != TC_OK)
        return false;
    tc_snapshot_close(&snapshot, TC_CANCELLED);
    return snapshot.found;
}

static uint64_t layout_for(const tc_index *index, const tc_sweep_goal *goal)
{
    if (goal->ceilings)
        return CEILINGS_LAYOUT;
    return tc_sweep_has_old_snapshot(index, goal->modulus) ? OLD_LAYOUT : LAYOUT;
}

void tc_sweep_discard(const tc_index *index, const tc_sweep_goal *goal)
{
    tc_snapshot snapshot;
    if (open_snapshot(&snapshot, index, goal->modulus, layout_for(index, goal)) == TC_OK)
        tc_snapshot_close(&snapshot, TC_OK);
}

static bool leads(const whole_sweep *work)
{
    return tc_cluster_leads(work->index->talk.cluster);
}

static size_t header_bytes(const whole_sweep *work)
{
    return (work->is_old ? 2 : 3) * sizeof(uint64_t);
}

static void write_header(whole_sweep *work)
{
    const uint64_t header[] = {work->stage, work->sweep.station.boundary, work->format.guard};
    if (leads(work))
        tc_snapshot_write(&work->snapshot, header, header_bytes(work));
}

static tc_status save_if_due(whole_sweep *work)
{
    tc_sweep *sweep = &work->sweep;
    tc_index *index = work->index;
    const size_t bytes =
        tc_index_size(index, sweep->station.boundary) * tc_format_bytes(&sweep->vector.format) +
        tc_index_size(index, work->middle.boundary) * tc_format_bytes(&work->first_half.format);
    uint64_t due = tc_snapshot_is_due(&work->snapshot, bytes);
    TC_TRY(tc_talk_agree(&index->talk, TC_OK, &due, 1));
    if (!due)
        return TC_OK;
    write_header(work);
    TC_TRY(tc_relay_save(&sweep->vector, index, sweep->station, &work->snapshot));
    if (work->stage == BACKWARD)
        TC_TRY(tc_relay_save(&work->first_half, index, work->middle, &work->snapshot));
    return leads(work) ? tc_snapshot_commit(&work->snapshot) : TC_OK;
}

/* Processes cut a stretch into passes each in its own way, so they talk only at its ends. */
static tc_status take_stretch(tc_sweep *sweep, size_t goal)
{
    const size_t position = sweep->station.boundary,
                 step = goal < position ? position - 1 : position;
    TC_TRY(tc_exchange(sweep, sweep->index->steps[step].division));
    const tc_division *division = &sweep->index->divisions[sweep->station.division];
    const size_t end = goal < division->from ? division->from
                       : goal > division->to ? division->to
                                             : goal;
    while (sweep->station.boundary != end)
        TC_TRY(tc_sweep_pass(sweep, end));
    return TC_OK;
}

static tc_status advance(whole_sweep *work, size_t goal)
{
    while (work->sweep.station.boundary != goal) {
        TC_TRY(save_if_due(work));
        TC_TRY(work->index->division_count ? take_stretch(&work->sweep, goal)
                                           : tc_sweep_pass(&work->sweep, goal));
    }
    return TC_OK;
}

/* Opens the snapshot, and tells every process its header. That stays 0 if there is none. */
static tc_status find_snapshot(uint64_t header[3], whole_sweep *work)
{
    tc_index *index = work->index;
    const uint64_t layout = layout_for(index, work->goal);
    uint64_t is_old = work->is_old = layout == OLD_LAYOUT;
    TC_TRY(open_snapshot(&work->snapshot, index, work->goal->modulus, layout));
    if (work->snapshot.found) {
        header[2] = TC_GUARD;
        TC_TRY(tc_snapshot_read(&work->snapshot, header, header_bytes(work)));
        if (header[0] > FINISHED || header[1] > index->step_count || !header[2] ||
            header[2] > TC_GUARD)
            return tc_snapshot_reject(&work->snapshot);
    }
    TC_TRY(tc_talk_agree(&index->talk, TC_OK, &is_old, 1));
    work->is_old = is_old;
    return tc_talk_agree(&index->talk, TC_OK, header, 3);
}

static tc_status load_snapshot(whole_sweep *work, size_t position)
{
    tc_index *index = work->index;
    tc_sweep *sweep = &work->sweep;
    sweep->station = (tc_station){position, index->steps[position].division};
    for (size_t i = 1; i <= index->step_count; i++)
        if (work->stage == FORWARD ? i <= position : i > position || i <= work->middle.boundary)
            sweep->done += (double)tc_index_size(index, i);
    TC_TRY(tc_relay_load(&sweep->vector, index, sweep->station, &work->snapshot));
    if (work->stage == FORWARD)
        return TC_OK;
    work->first_half = (tc_vector){&sweep->pool, work->format};
    return tc_relay_load(&work->first_half, index, work->middle, &work->snapshot);
}

/* Starts the sweep, from its snapshot unless that is past `latest`. */
static tc_status begin(whole_sweep *work, size_t latest)
{
    tc_index *index = work->index;
    mpz_srcptr modulus = work->goal->modulus;
    uint64_t header[3] = {FORWARD, 0, 0};
    TC_TRY(find_snapshot(header, work));
    work->stage = (stage)header[0];
    if (work->stage == FINISHED)
        return TC_OK;
    work->format =
        work->is_old ? tc_format_of_limbs(index, modulus) : tc_format_for(index, modulus);
    if (!modulus && header[2])
        work->format.guard = header[2];
    else if (work->goal->unguarded)
        work->format.guard = 1;
    if (work->goal->ceilings)
        work->format = (tc_number_format){TC_CEILINGS, .limbs = 1, .guard = 1};
    const size_t middle = work->is_old ? index->step_count / 2 : index->middle;
    work->middle = (tc_station){middle, index->steps[middle ? middle - 1 : 0].division};
    if (leads(work))
        tc_index_weigh(index, work->format.modulus);
    if (index->talk.cluster)
        tc_cluster_broadcast(index->talk.cluster, index->effects,
                             index->steps[index->step_count].first_effect * sizeof(tc_effect));
    TC_TRY(tc_sweep_init(&work->sweep, index, &work->format, modulus));
    TC_TRY(tc_sweep_start(&work->sweep, &work->format, work->stage == BACKWARD));
    return header[2] && header[1] <= latest ? load_snapshot(work, header[1]) : TC_OK;
}

/* Adds the states of `wanted`, a subset of the live node, to the values. */
static tc_status add_states(const whole_sweep *work, tc_sum *sum, uint32_t wanted, uint32_t live,
                            size_t level, uint64_t rank)
{
    const tc_diagrams *store = &work->index->store;
    if (wanted == TC_END)
        return tc_sum_add_state(sum, &work->sweep.vector, rank);
    const tc_node node = store->nodes[wanted];
    for (const tc_edge *edge = store->edges + node.first;
         edge < store->edges + node.first + node.count; edge++) {
        uint64_t below = rank;
        const uint32_t child = tc_diagram_follow(store, live, edge->symbol, &below);
        tc_sum term = {sum->value + (level == work->index->score_level ? edge->symbol : 0),
                       sum->best};
        TC_TRY(add_states(work, &term, edge->child, child, level + 1, below));
        sum->best = term.best;
    }
    return TC_OK;
}

/* Joins the processes' sums, and makes them the values. */
static tc_status publish(const whole_sweep *work, const tc_sum *sum)
{
    const tc_cover *cover = work->index->cover;
    const tc_cluster *cluster = work->index->talk.cluster;
    uint64_t stored = (uint64_t)sum->best;
    TC_TRY(tc_talk_agree(&work->index->talk, TC_OK, &stored, 1));
    if (stored != (uint64_t)sum->best)
        mpz_set_ui(sum->value, 0);
    for (size_t k = 0; k < (tc_tally_is_extreme(cover->tally) ? 1 : cover->width); k++) {
        if (cluster)
            tc_cluster_sum(cluster, sum->value + k);
        if (work->goal->modulus)
            mpz_mod(sum->value + k, sum->value + k, work->goal->modulus);
    }
    if (!stored)
        return TC_OK;
    const int64_t best = ((int64_t)stored - TC_ZERO_SCORE) / TC_GUARD;
    mpz_set_si(sum->value + TC_EXTREME_BEST, tc_tally_seeks_most(cover->tally) ? best : -best);
    mpz_set_ui(sum->value + TC_EXTREME_EXISTS, 1);
    return TC_OK;
}

static tc_status read_end(whole_sweep *work, mpz_ptr values)
{
    tc_diagrams *store = &work->index->store;
    const tc_station station = work->sweep.station;
    const uint32_t held = tc_index_held(work->index, station);
    const uint32_t accepted =
        tc_diagram_image(store, work->index->steps[station.boundary].accept, held);
    tc_sum sum = {values, 0};
    TC_TRY(store->status);
    TC_TRY(add_states(work, &sum, accepted, held, 0, 0));
    return publish(work, &sum);
}

static tc_status reach_middle(whole_sweep *work)
{
    TC_TRY(advance(work, work->middle.boundary));
    return tc_exchange(&work->sweep, work->middle.division);
}

static tc_status meet_in_middle(whole_sweep *work, mpz_ptr values)
{
    tc_sweep *sweep = &work->sweep;
    if (work->stage == FORWARD) {
        TC_TRY(reach_middle(work));
        work->first_half = sweep->vector;
        sweep->vector = (tc_vector){&sweep->pool};
        work->stage = BACKWARD;
        TC_TRY(tc_sweep_start(sweep, &work->format, true));
    }
    TC_TRY(reach_middle(work));
    tc_sum sum = {values, 0};
    TC_TRY(tc_sum_add_products(&sum, &work->first_half, &sweep->vector));
    return publish(work, &sum);
}

static tc_status count(whole_sweep *work, mpz_ptr values)
{
    const size_t width = work->index->cover->width;
    TC_TRY(begin(work, SIZE_MAX));
    for (size_t k = 0; work->stage == FINISHED && leads(work) && k < width; k++)
        TC_TRY(tc_snapshot_read_integer(&work->snapshot, values + k));
    if (work->stage == FINISHED)
        return TC_OK;
    if (work->stage == BACKWARD ||
        (work->goal->meet && work->sweep.station.boundary <= work->middle.boundary)) {
        TC_TRY(meet_in_middle(work, values));
    } else {
        TC_TRY(advance(work, work->index->step_count));
        TC_TRY(read_end(work, values));
    }
    if (!work->goal->to_keep || !work->snapshot.folder)
        return TC_OK;
    work->stage = FINISHED;
    write_header(work);
    for (size_t k = 0; k < width; k++)
        tc_snapshot_write_integer(&work->snapshot, values + k);
    return tc_snapshot_commit(&work->snapshot);
}

static tc_status give_terms(whole_sweep *work, mpz_ptr values, tc_term_fn receive, void *context)
{
    const tc_index *index = work->index;
    const tc_series *series = &work->goal->series;
    TC_TRY(begin(work, index->step_of_end[series->first]));
    for (uint64_t i = 0, length = 0; i < series->terms; i++) {
        /* A pass must not cross an end, where states that go no further are live. */
        for (; length <= series->first + i * series->step; length++)
            if (work->sweep.station.boundary < index->step_of_end[length])
                TC_TRY(advance(work, index->step_of_end[length]));
        for (size_t k = 0; k < index->cover->width; k++)
            mpz_set_ui(values + k, 0);
        TC_TRY(read_end(work, values));
        if (receive)
            TC_TRY(receive(context, values));
    }
    return TC_OK;
}

tc_status tc_sweep_run(mpz_ptr values, tc_index *index, const tc_sweep_goal *goal,
                       tc_term_fn receive, void *context)
{
    whole_sweep work = {index, goal};
    const tc_status status =
        goal->series.terms ? give_terms(&work, values, receive, context) : count(&work, values);
    tc_sweep_clear(&work.sweep);
    tc_snapshot_close(&work.snapshot, status == TC_OK && goal->to_keep ? TC_CANCELLED : status);
    return status;
}
