/* Works through a request, a page of bundles at a time, so that memory does not grow with it. */
#include "request/request.h"

/* Shards are balanced page by page. */
enum { PAGE = 1024, MAX_HELD_TERMS = 4096 };

/* A wave is the small bundles that run side by side before their results go out. */
#define SMALL_SECONDS 0.1
#define WAVE_SECONDS 0.2
#define WORTH_THREADS_SECONDS 3e-4

/* A result that owns its values and strings, all but the label. */
typedef struct kept_result {
    tc_result result;
    tc_integers values;
    struct kept_result *next;
    char strings[];
} kept_result;

typedef struct slot {
    tc_bundle bundle;
    bool is_twin;   /* of an earlier job, whose result it takes */
    bool skipped;   /* another shard's */
    bool is_shared; /* every shard plans it, and then finds its part */
    double seconds;
    double before; /* the seconds of this page's earlier slots */
    kept_result *held, **held_end;
    tc_status status;
} slot;

typedef struct scheduler {
    const tc_agenda *agenda;
    const tc_work *work;
    tc_shard *shard;
    tc_result_fn receive;
    void *context;
    kept_result **twins; /* by the job that will want each */
    tc_work planning;
    uint64_t next;          /* the first job not yet on a page */
    uint64_t singles_until; /* no series is worth it before this job */
    tc_point too_large;     /* of a table with a time limit */
    slot *slots;
    size_t count;
    double seconds; /* of the page */
    tc_work page;   /* with its share of the progress */
} scheduler;

/* ---- Sending results ---- */

static const char *place_text(char **room, const char *text)
{
    const size_t size = strlen(text) + 1;
    *room += size;
    return memcpy(*room - size, text, size);
}

/* NULL when memory ran out. */
static kept_result *keep(const tc_result *result)
{
    const size_t text = strlen(result->message) + strlen(result->method) + strlen(result->agreed) +
                        strlen(result->engine);
    kept_result *kept = tc_alloc(1, sizeof *kept + text + 4);
    if (!kept || tc_integers_init(&kept->values, result->length, NULL) != TC_OK) {
        tc_free(kept);
        return NULL;
    }
    for (size_t k = 0; k < result->length; k++)
        mpz_set(kept->values.values + k, result->values + k);
    char *room = kept->strings;
    kept->next = NULL;
    kept->result = *result;
    kept->result.values = kept->values.values;
    kept->result.message = place_text(&room, result->message);
    kept->result.method = place_text(&room, result->method);
    kept->result.agreed = place_text(&room, result->agreed);
    kept->result.engine = place_text(&room, result->engine);
    return kept;
}

static void free_kept(kept_result *kept)
{
    while (kept) {
        kept_result *next = kept->next;
        tc_integers_clear(&kept->values);
        tc_free(kept);
        kept = next;
    }
}

static tc_status send_as(const scheduler *state, const tc_result *result, uint64_t index)
{
    tc_error *error = state->work->error;
    tc_name room;
    tc_result sent = *result;
    sent.index = index;
    sent.label = tc_agenda_label(&room, state->agenda, index);
    if (index != result->index && sent.seconds > 0)
        sent.seconds = 0;
    if (state->shard)
        TC_TRY(tc_shard_add_result(state->shard, &sent, error));
    return state->receive ? tc_deliver(state->receive, state->context, &sent, error) : TC_OK;
}

static tc_status send_result(void *context, const tc_result *result)
{
    scheduler *state = context;
    TC_TRY(send_as(state, result, result->index));
    const uint64_t twin = tc_agenda_twin(state->agenda, result->index);
    if (twin == result->index)
        return TC_OK;
    /* A merge puts results in order, so a shard need not wait for the twin's turn. */
    if (state->shard)
        return send_as(state, result, twin);
    if (!state->twins)
        state->twins = tc_alloc_zero(state->agenda->count, sizeof(kept_result *));
    if (state->twins)
        state->twins[twin] = keep(result);
    return state->twins && state->twins[twin] ? TC_OK : tc_out_of_memory(state->work->error);
}

/* ---- Planning a page ---- */

static void fill_slot(scheduler *state, slot *place)
{
    const tc_agenda *agenda = state->agenda;
    const uint64_t index = state->next;
    *place = (slot){.bundle = {.first = index, .count = 1},
                    .is_twin = tc_agenda_twin(agenda, index) < index};
    bool bundled = place->is_twin;
    if (!bundled && index >= state->singles_until) {
        const uint64_t run = tc_agenda_run(agenda, index, &(tc_task_choice){0}, &(uint64_t){0});
        state->singles_until = index + run;
        bundled = run > 1 && tc_bundle_series(&place->bundle, agenda, index, run, &state->planning);
    }
    if (!bundled && !tc_bundle_long(&place->bundle, agenda, index, &state->planning))
        tc_bundle_single(&place->bundle, agenda, index, &state->planning);
    const bool costed = !place->is_twin && place->bundle.status == TC_OK;
    place->seconds = 1e-6 + (costed ? fmin(place->bundle.plan.cost.seconds, 1e9) : 0);
    state->next += place->bundle.count;
}

/* Rounded, so that every machine deals alike. */
static uint64_t weight_of(const slot *place)
{
    return (uint64_t)llround(place->seconds * 1e6);
}

static int heaviest_first(const void *left, const void *right)
{
    const slot *a = *(slot *const *)left, *b = *(slot *const *)right;
    if (weight_of(a) != weight_of(b))
        return weight_of(a) > weight_of(b) ? -1 : 1;
    return TC_COMPARE(a, b);
}

/* A batch has no description but its jobs. */
static tc_status observe(tc_shard *shard, const tc_bundle *bundle, tc_error *error)
{
    TC_SCOPED(tc_buffer_clear) tc_buffer text = {0};
    tc_record_add_number(&text, bundle->count);
    if (bundle->job.task.tiles.count)
        tc_agenda_job_describe(&text, &bundle->job);
    if (text.failed)
        return tc_out_of_memory(error);
    tc_shard_observe(shard, text.text);
    return TC_OK;
}

/* A single exact count may go by windows of primes. A sweep that was begun whole is not split now.
 */
static bool may_be_split(const scheduler *state, const tc_bundle *bundle)
{
    const tc_agenda_job *job = &bundle->job;
    return state->agenda->request == TC_COUNT && !bundle->is_series && !job->modulus &&
           !job->is_root && !job->convention &&
           !tc_checkpoint_old_work(state->work->checkpoint).has_snapshots;
}

/* The heaviest bundle goes to the lightest shard; the one series of a sequence goes round them. */
static tc_status deal(scheduler *state, tc_shard *shard)
{
    slot *lots[PAGE];
    size_t count = 0;
    for (slot *place = state->slots; place < state->slots + state->count; place++) {
        tc_bundle *bundle = &place->bundle;
        if (state->agenda->request == TC_BATCH)
            TC_TRY(observe(shard, bundle, state->work->error));
        bundle->planned_threads = 0;
        place->is_shared = may_be_split(state, bundle);
        if (bundle->is_series && state->agenda->request == TC_SEQUENCE)
            place->skipped = !tc_bundle_thin(bundle, shard->part, shard->parts);
        else if (!place->is_twin && !place->is_shared)
            lots[count++] = place;
    }
    qsort((void *)lots, count, sizeof(slot *), heaviest_first);
    uint64_t loads[PAGE] = {0}; /* of the shards from the one whose turn it is */
    for (size_t i = 0; i < count; i++) {
        size_t lightest = 0;
        for (size_t other = 1; other <= i && other < shard->parts; other++)
            lightest = loads[other] < loads[lightest] ? other : lightest;
        loads[lightest] += weight_of(lots[i]);
        lots[i]->skipped = (shard->turn + lightest) % shard->parts != shard->part;
    }
    shard->turn += count < shard->parts ? count : 1;
    return TC_OK;
}

/* An earlier release dealt the jobs otherwise, and its other shards may have finished. So a shard
 * that it began takes every job that may have been its own: those that it saved, and all later. */
static void keep_old_share(scheduler *state)
{
    const tc_checkpoint *checkpoint = state->work->checkpoint;
    const uint64_t passed = tc_checkpoint_old_work(checkpoint).jobs_passed;
    for (slot *place = state->slots; place < state->slots + state->count; place++) {
        tc_bundle *bundle = &place->bundle;
        bundle->planned_threads = 0;
        place->skipped = !place->is_twin && bundle->count == 1 && bundle->first < passed &&
                         !tc_checkpoint_has_result(checkpoint, bundle->first);
    }
}

/* ---- Running it ---- */

static tc_work slot_work(const scheduler *state, const slot *place)
{
    return tc_work_part(&state->page, place->before / state->seconds,
                        (place->before + place->seconds) / state->seconds);
}

static tc_status run_alone(scheduler *state, slot *place)
{
    /* A shard keeps no twins, since it has sent each with the job that it repeats. */
    if (place->skipped || (place->is_twin && !state->twins))
        return TC_OK;
    if (place->is_twin) {
        place->held = state->twins[place->bundle.first];
        state->twins[place->bundle.first] = NULL;
        return send_as(state, &place->held->result, place->bundle.first);
    }
    tc_work work = slot_work(state, place);
    TC_TRY(tc_work_tick(&work, 0));
    if (place->is_shared) {
        work.shard = state->shard;
        work.label = tc_problem_label(state->agenda->problem);
    }
    const bool grows = work.time_limit > 0 && tc_request_has_columns(state->agenda->request);
    const tc_status status = tc_bundle_run(&place->bundle, state->agenda, &work,
                                           grows ? &state->too_large : NULL, send_result, state);
    return status == TC_CANCELLED && work.shard && work.shard->has_done_its_part ? TC_OK : status;
}

static tc_status hold(void *context, const tc_result *result)
{
    slot *place = context;
    /* With all the memory to itself it may yet succeed. */
    if (result->status == TC_LIMIT)
        return TC_LIMIT;
    *place->held_end = keep(result);
    if (!*place->held_end)
        return TC_LIMIT;
    place->held_end = &(*place->held_end)->next;
    return TC_OK;
}

static void run_beside_others(const scheduler *state, slot *place)
{
    if (place->skipped || place->is_twin)
        return;
    tc_error error;
    tc_work work = slot_work(state, place);
    work.machine.memory /= work.machine.threads;
    work.machine.threads = 1;
    work.machine.cluster = NULL;
    work.silent = tc_thread_number() != 0;
    work.error = &error;
    place->held_end = &place->held;
    place->status = tc_work_tick(&work, 0);
    if (place->status == TC_OK)
        place->status = tc_bundle_run(&place->bundle, state->agenda, &work, NULL, hold, place);
}

/* Sends what a slot holds. Whatever stopped it is met again alone, where it has a message. */
static tc_status send_held(scheduler *state, slot *place)
{
    tc_bundle *bundle = &place->bundle;
    uint64_t unsent = bundle->first;
    for (const kept_result *kept = place->held; kept; kept = kept->next) {
        TC_TRY(send_result(state, &kept->result));
        unsent = kept->result.index + bundle->stride;
    }
    free_kept(place->held);
    place->held = NULL;
    if (place->status == TC_OK && !place->is_twin)
        return TC_OK;
    if (bundle->is_series) {
        tc_bundle_thin(bundle,
                       unsent > bundle->first ? (unsent - bundle->first) / bundle->stride : 0, 1);
        bundle->status = TC_OK;
    }
    return run_alone(state, place);
}

static bool is_small(const scheduler *state, const slot *place)
{
    const tc_machine *machine = &state->work->machine;
    const tc_cost *cost = &place->bundle.plan.cost;
    return place->skipped || place->is_twin ||
           (place->bundle.status == TC_OK && place->bundle.count <= MAX_HELD_TERMS &&
            place->seconds < (cost->rough ? SMALL_SECONDS / 10 : SMALL_SECONDS) &&
            cost->bytes * machine->threads <= (double)machine->memory);
}

/* Runs the slots from `first` that make one wave, or that one alone, and moves past them. */
static tc_status run_wave(scheduler *state, size_t *first)
{
    const unsigned threads = state->work->machine.threads;
    const size_t start = *first;
    size_t end = start, busy = 0;
    double seconds = 0;
    for (; threads > 1 && !state->work->options->explain && end < state->count &&
           seconds < WAVE_SECONDS * threads && is_small(state, &state->slots[end]);
         end++) {
        seconds += state->slots[end].seconds;
        busy += !state->slots[end].skipped && !state->slots[end].is_twin;
    }
    *first = end > start ? end : start + 1;
    const bool together = busy > 1 && seconds > WORTH_THREADS_SECONDS;
    if (together) {
        TC_OMP(parallel for num_threads(threads) schedule(dynamic))
        for (size_t i = start; i < end; i++)
            run_beside_others(state, &state->slots[i]);
    }
    for (size_t i = start; i < *first; i++)
        TC_TRY(together ? send_held(state, &state->slots[i]) : run_alone(state, &state->slots[i]));
    return TC_OK;
}

static tc_status run_page(scheduler *state)
{
    const double jobs = (double)state->agenda->count, from = (double)state->next / jobs;
    for (state->count = 0; state->count < PAGE && state->next < state->agenda->count;) {
        state->work->error->message[0] = '\0';
        fill_slot(state, &state->slots[state->count++]);
        /* The other shards would have planned otherwise. */
        if (state->shard && tc_ran_out_of_memory(state->work->error))
            return TC_LIMIT;
    }
    state->page = tc_work_part(state->work, from, (double)state->next / jobs);
    if (state->shard && state->agenda->request != TC_COUNT &&
        tc_checkpoint_old_work(state->work->checkpoint).exists)
        keep_old_share(state);
    else if (state->shard)
        TC_TRY(deal(state, state->shard));
    state->seconds = 1e-9;
    for (slot *place = state->slots; place < state->slots + state->count; place++) {
        place->before = state->seconds;
        place->seconds = place->skipped ? 0 : place->seconds;
        state->seconds += place->seconds;
    }
    for (size_t first = 0; first < state->count;)
        TC_TRY(run_wave(state, &first));
    return TC_OK;
}

tc_status tc_schedule(const tc_agenda *agenda, const tc_work *work, tc_shard *shard,
                      tc_result_fn receive, void *context)
{
    scheduler state = {agenda, work, shard, receive, context, .planning = *work};
    /* Every shard must deal the jobs alike, whatever its machine. */
    if (shard)
        state.planning.machine = (tc_machine){1, UINT64_MAX, TC_SIMD_AVX2};
    else if (agenda->count > 1 && !work->options->explain)
        state.planning.machine.threads = 1;
    state.slots = tc_alloc(agenda->count < PAGE ? agenda->count : PAGE, sizeof *state.slots);
    tc_status status = state.slots ? TC_OK : tc_out_of_memory(work->error);
    while (status == TC_OK && state.next < agenda->count) {
        status = run_page(&state);
        for (size_t i = 0; i < state.count; i++) {
            tc_bundle_clear(&state.slots[i].bundle);
            free_kept(state.slots[i].held);
        }
    }
    for (uint64_t i = 0; state.twins && i < agenda->count; i++)
        free_kept(state.twins[i]);
    tc_free((void *)state.twins);
    tc_free(state.slots);
    return status;
}
