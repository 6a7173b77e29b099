/* The transfer method for dominoes, with or without monomers, on an array of every state. See
 * doc/algorithms/transfer.md. */
#include <math.h>

#include "base/memory.h"
#include "engine/arrays/array_route.h"
#include "engine/arrays/cell_sweep.h"
#include "engine/arrays/saved_sweeps.h"

enum { LEAST_TICK_WORDS = 1 << 20, TICK_CALL_WORDS = 256 };

typedef struct job {
    tc_array_route route;
    const tc_query *query;
    const tc_run *run;
    double words, words_done, words_unreported;
    tc_mask_space space;
    tc_column_sweep sweeps[2];
    tc_snapshot snapshot; /* zeroed unless it is opened */
} job;

/* Passes on small arrays tick too often to report each. A tick of 0 words always goes through. */
static tc_status tick(void *context, double words)
{
    job *j = context;
    j->words_done += words;
    j->words_unreported += words + TICK_CALL_WORDS;
    if (words > 0 && j->words_unreported < LEAST_TICK_WORDS)
        return TC_OK;
    j->words_unreported = 0;
    return tc_run_tick(j->run, fmin(j->words_done / j->words, 1));
}

static tc_status plan_job(job *j, const tc_query *query, const tc_run *run)
{
    *j = (job){.query = query, .run = run};
    /* A snapshot must suit a run with other threads or another kernel. */
    const tc_machine plain = {1, run->machine.memory, TC_SIMD_AVX2};
    TC_TRY(tc_array_route_choose(&j->route, query, run->snapshots ? &plain : &run->machine,
                                 run->error));
    if (j->route.too_wide)
        return tc_fail(run->error, TC_LIMIT, "a cut through %.0f cells is too wide for an array",
                       j->route.columns.sites);
    j->words = j->route.words;
    j->space = (tc_mask_space){.shape = j->route.shape,
                               .limb_bits = j->route.limb_bits,
                               .machine = run->machine,
                               .error = run->error,
                               .tick = tick,
                               .context = j};
    if (j->route.modular && query->modulus)
        j->space.modulus = mpz_get_ui(query->modulus);
    return TC_OK;
}

static tc_status open_snapshot(job *j)
{
    enum { LAYOUT_VERSION = 1 };
    const tc_array_route *route = &j->route;
    const uint64_t name[] = {LAYOUT_VERSION,      route->shape.side[0], route->shape.side[1],
                             route->shape.shared, route->limb_bits,     route->modular,
                             route->course,       route->depth};
    return tc_snapshot_open(&j->snapshot, j->run, name, sizeof name / sizeof *name);
}

static tc_status advance_and_save(job *j, tc_column_sweep *sweep, uint64_t columns)
{
    while (sweep->done[0] < columns || sweep->done[1] < columns) {
        TC_TRY(tc_column_sweep_pass(sweep, columns));
        TC_TRY(tc_sweeps_save_if_due(&j->snapshot, j->sweeps));
    }
    return TC_OK;
}

static tc_status sweep_from_end(job *j, tc_column_sweep *sweep, bool backward, uint64_t columns)
{
    TC_TRY(tc_column_sweep_init(sweep, &j->route.columns, &j->space, backward, j->route.depth));
    TC_TRY(tc_sweep_resume(sweep, &j->snapshot, columns));
    return advance_and_save(j, sweep, columns);
}

static void clear_sweeps(job *j)
{
    tc_column_sweep_clear(j->sweeps);
    tc_column_sweep_clear(j->sweeps + 1);
    j->sweeps[0] = j->sweeps[1] = (tc_column_sweep){0};
}

static tc_status count_whole(mpz_t count, job *j)
{
    TC_TRY(sweep_from_end(j, j->sweeps, j->query->alternate, j->route.columns.length));
    tc_column_sweep_get_closed(count, j->sweeps);
    return TC_OK;
}

/* The right half is the left one again. Past a middle column its masks are complemented. */
static tc_status count_mirrored(mpz_t count, job *j)
{
    const tc_columns *columns = &j->route.columns;
    tc_column_sweep *left = j->sweeps;
    tc_mask_vector *right = &left->vector;
    TC_TRY(sweep_from_end(j, left, false, columns->length / 2));
    TC_TRY(tc_column_sweep_heed_walls(left));
    if (columns->length % 2) {
        const tc_mask_map complement = {.flipped = tc_low_bits((unsigned)columns->sites)};
        right = &j->sweeps[1].vector;
        TC_TRY(tc_mask_vector_init_image(right, &left->vector, &complement));
        TC_TRY(tc_column_sweep_advance(left, columns->length / 2 + 1));
    }
    return tc_mask_vector_dot(count, &left->vector, right);
}

static tc_status count_meeting(mpz_t count, job *j)
{
    const uint64_t length = j->route.columns.length;
    tc_column_sweep *left = j->sweeps, *right = j->sweeps + 1;
    TC_TRY(sweep_from_end(j, left, false, length / 2));
    TC_TRY(tc_column_sweep_heed_walls(left));
    TC_TRY(sweep_from_end(j, right, true, length - length / 2));
    return tc_mask_vector_dot(count, &left->vector, &right->vector);
}

/* Leaves the count unreduced. */
static tc_status count_once(mpz_t count, job *j)
{
    const tc_array_course course = j->route.course;
    const tc_status status = course == TC_ARRAY_WHOLE      ? count_whole(count, j)
                             : course == TC_ARRAY_MIRRORED ? count_mirrored(count, j)
                                                           : count_meeting(count, j);
    clear_sweeps(j);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    if (query->modulus && tc_cell_sweep_suits(query)) {
        uint64_t residue = 0;
        const tc_status status =
            tc_cell_sweep_count(&residue, query, mpz_get_ui(query->modulus), run);
        mpz_set_ui(values, residue);
        return status;
    }
    job j;
    TC_TRY(plan_job(&j, query, run));
    if (j.route.cost.residues)
        return tc_fail(run->error, TC_LIMIT, "the exact sweep needs more memory than %s",
                       tc_show_bytes((double)run->machine.memory).text);
    TC_TRY(open_snapshot(&j));
    const tc_status status = count_once(values, &j);
    tc_snapshot_close(&j.snapshot, status);
    TC_TRY(status);
    if (query->modulus)
        mpz_mod(values, values, query->modulus);
    return TC_OK;
}

static tc_status give_terms(job *j, mpz_t term, tc_term_fn receive, void *context)
{
    const tc_series *series = j->query->series;
    TC_TRY(sweep_from_end(j, j->sweeps, j->query->alternate, series->first));
    for (uint64_t i = 0; i < series->terms; i++) {
        TC_TRY(advance_and_save(j, j->sweeps, series->first + i * series->step));
        tc_column_sweep_get_closed(term, j->sweeps);
        if (j->query->modulus)
            mpz_mod(term, term, j->query->modulus);
        TC_TRY(receive(context, term));
    }
    return TC_OK;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    job j;
    TC_TRY(plan_job(&j, query, run));
    TC_TRY(open_snapshot(&j));
    mpz_t term;
    mpz_init(term);
    const tc_status status = give_terms(&j, term, receive, context);
    tc_snapshot_close(&j.snapshot, status);
    mpz_clear(term);
    clear_sweeps(&j);
    return status;
}

typedef struct opened_query {
    tc_query query;
    tc_factor factor;
} opened_query;

static tc_status open_query(void **state, tc_factoring *factoring, const tc_query *query,
                            const tc_run *run)
{
    tc_columns columns;
    TC_TRY(tc_columns_init(&columns, query, run->error));
    opened_query *opened = tc_alloc(1, sizeof *opened);
    if (!opened)
        return tc_out_of_memory(run->error);
    *opened = (opened_query){*query, tc_array_factor(&columns)};
    opened->query.wants_residues = true;
    *factoring =
        (tc_factoring){.count = 1,
                       .factors = &opened->factor,
                       .stored_name = columns.monomers ? "transfer-dense" : "transfer-domino"};
    *state = opened;
    return TC_OK;
}

static tc_status residues(uint64_t *out, void *state, size_t factor, const uint64_t *primes,
                          size_t count, const tc_run *run)
{
    (void)factor;
    const opened_query *opened = state;
    if (tc_cell_sweep_suits(&opened->query)) {
        for (size_t i = 0; i < count; i++)
            TC_TRY(tc_cell_sweep_count(out + i, &opened->query, primes[i], run));
        return TC_OK;
    }
    job j;
    TC_TRY(plan_job(&j, &opened->query, run));
    j.words *= (double)count;
    mpz_t value;
    mpz_init(value);
    tc_status status = TC_OK;
    for (size_t i = 0; status == TC_OK && i < count; i++) {
        j.space.modulus = primes[i];
        status = count_once(value, &j);
        out[i] = mpz_fdiv_ui(value, primes[i]);
    }
    mpz_clear(value);
    return status;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    tc_array_route route;
    TC_TRY(tc_array_route_choose(&route, query, machine, error));
    *cost = route.cost;
    cost->saves = !cost->residues && !tc_cell_sweep_suits(query);
    if (!tc_cell_sweep_suits(query))
        return TC_OK;
    if (query->modulus && !mpz_fits_ulong_p(query->modulus))
        return tc_fail(error, TC_UNSUPPORTED, "its alternate sweep takes no modulus past 64 bits");
    tc_cell_sweep_price(cost, query, machine);
    cost->residues = !query->modulus;
    if (cost->residues)
        cost->seconds *= tc_array_prime_count(&route.columns);
    return TC_OK;
}

const tc_engine tc_transfer_arrays_engine = {.method = "transfer",
                                             .name = "transfer-arrays",
                                             .family = "arrays",
                                             .supports = TC_HOLES | TC_DIAMOND | TC_SOLID |
                                                         TC_OTHER_TILES | TC_ALTERNATE_SWEEP,
                                             .estimate = estimate,
                                             .count = count,
                                             .series = series,
                                             .open = open_query,
                                             .residues = residues,
                                             .close = tc_free};
