/* The transfer method for dominoes, with or without monomers, on an array of every state.
 *
 * Cut the board between two columns. A state is the set of dominoes that cross the cut, a bit mask,
 * and its entry is the number of ways to fill the part behind. On 2 x n the masks are 00 and 11,
 * and their entries are Fibonacci numbers. Each piece within a column is one move: for every mask
 * in which its cells are free, add that entry to the one in which they are taken. Moves commute and
 * work in place, so a column is a fixed list of additions over one array, with no search for any
 * state. See doc/algorithms/transfer.md. */
#include "engine/arrays/arrays.h"

typedef struct counter {
    tc_array_route route;
    const tc_query *query;
    const tc_run *run;

    tc_mask_space space;
    tc_column_sweep sweeps[2];
    tc_snapshot snapshot; /* zeroed unless it is opened */
} counter;

static tc_status prepare(counter *work, const tc_query *query, const tc_run *run)
{
    *work = (counter){.query = query, .run = run};
    /* A snapshot must suit a run with other threads or another kernel. */
    const tc_machine plain = {1, run->machine.memory, TC_SIMD_AVX2};
    tc_query asked = *query;
    asked.route = run->snapshots ? 0 : query->route;
    TC_TRY(tc_array_route_choose(&work->route, &asked, run->snapshots ? &plain : &run->machine,
                                 run->error));
    if (work->route.too_wide)
        return tc_fail(run->error, TC_LIMIT, "a cut through %.0f cells is too wide for an array",
                       work->route.columns.sites);

    work->space = (tc_mask_space){.shape = work->route.shape,
                                  .limb_bits = work->route.limb_bits,
                                  .budget = {.run = run, .meter.expected = work->route.words}};
    if (work->route.modular && query->modulus)
        work->space.modulus = mpz_get_ui(query->modulus);
    return TC_OK;
}

static tc_status open_snapshot(counter *work)
{
    enum { LAYOUT_VERSION = 1 };
    const tc_array_route *route = &work->route;
    const uint64_t name[] = {LAYOUT_VERSION,      route->shape.side[0], route->shape.side[1],
                             route->shape.shared, route->limb_bits,     route->modular,
                             route->scheme,       route->depth};
    return tc_snapshot_open(&work->snapshot, work->run, name, sizeof name / sizeof *name);
}

static tc_status advance_and_save(counter *work, tc_column_sweep *sweep, uint64_t columns)
{
    while (sweep->done[0] < columns || sweep->done[1] < columns) {
        TC_TRY(tc_column_sweep_pass(sweep, columns));
        TC_TRY(tc_sweeps_save_if_due(&work->snapshot, work->sweeps));
    }
    return TC_OK;
}

static tc_status sweep_from_end(counter *work, tc_column_sweep *sweep, bool backward,
                                uint64_t columns)
{
    TC_TRY(tc_column_sweep_init(sweep, &work->route.columns, &work->space, backward,
                                work->route.depth));
    TC_TRY(tc_sweep_resume(sweep, &work->snapshot, columns));
    return advance_and_save(work, sweep, columns);
}

static void clear_sweeps(counter *work)
{
    tc_budget_clear(&work->space.budget);
    work->sweeps[0] = work->sweeps[1] = (tc_column_sweep){0};
}

static tc_status count_whole(mpz_t count, counter *work)
{
    TC_TRY(sweep_from_end(work, work->sweeps, work->query->alternate, work->route.columns.length));
    tc_column_sweep_get_closed(count, work->sweeps);
    return TC_OK;
}

/* The right half is the left one again. Past a middle column its masks are complemented. */
static tc_status count_mirrored(mpz_t count, counter *work)
{
    const tc_board_columns *columns = &work->route.columns;
    tc_column_sweep *left = work->sweeps;
    tc_mask_vector *right = &left->vector;
    TC_TRY(sweep_from_end(work, left, false, columns->length / 2));
    TC_TRY(tc_column_sweep_heed_walls(left));
    if (columns->length % 2) {
        const tc_mask_map complement = {.flipped = tc_low_bits((unsigned)columns->sites)};
        right = &work->sweeps[1].vector;
        TC_TRY(tc_mask_vector_init_image(right, &left->vector, &complement));
        TC_TRY(tc_column_sweep_advance(left, columns->length / 2 + 1));
    }
    return tc_mask_vector_dot(count, &left->vector, right);
}

static tc_status count_meeting(mpz_t count, counter *work)
{
    const uint64_t length = work->route.columns.length;
    tc_column_sweep *left = work->sweeps, *right = work->sweeps + 1;
    TC_TRY(sweep_from_end(work, left, false, length / 2));
    TC_TRY(tc_column_sweep_heed_walls(left));
    TC_TRY(sweep_from_end(work, right, true, length - length / 2));
    return tc_mask_vector_dot(count, &left->vector, &right->vector);
}

/* Leaves the count unreduced. */
static tc_status count_once(mpz_t count, counter *work)
{
    const tc_array_scheme scheme = work->route.scheme;
    const tc_status status = scheme == TC_ARRAY_WHOLE      ? count_whole(count, work)
                             : scheme == TC_ARRAY_MIRRORED ? count_mirrored(count, work)
                                                           : count_meeting(count, work);
    clear_sweeps(work);
    return status;
}

static tc_status residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                          size_t count, const tc_run *run)
{
    (void)factor;
    const tc_query *query = context;
    counter work;
    TC_TRY(prepare(&work, query, run));
    work.space.budget.meter.expected *= (double)count;
    mpz_t value;
    mpz_init(value);
    tc_status status = TC_OK;
    for (size_t i = 0; status == TC_OK && i < count; i++) {
        work.space.modulus = primes[i];
        status = count_once(value, &work);
        out[i] = mpz_fdiv_ui(value, primes[i]);
    }
    mpz_clear(value);
    return status;
}

static tc_status count_by_residues(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    tc_board_columns columns;
    TC_TRY(tc_columns_init(&columns, query, run->error));
    tc_query modular = *query;
    modular.shards = UINT32_MAX;
    const tc_factor factor = tc_array_factor(&columns);
    const tc_factoring factoring = {.width = 1,
                                    .count = 1,
                                    .factors = &factor,
                                    .residues = residues,
                                    .context = &modular,
                                    .name =
                                        columns.monomers ? "transfer-dense" : "transfer-domino"};
    return tc_count_by_residues(values, &factoring, run);
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    counter work;
    TC_TRY(prepare(&work, query, run));
    if (work.route.cost.residues)
        return count_by_residues(values, query, run);
    TC_TRY(open_snapshot(&work));
    const tc_status status = count_once(values, &work);
    tc_snapshot_close(&work.snapshot, status);
    TC_TRY(status);
    if (query->modulus)
        mpz_mod(values, values, query->modulus);
    return TC_OK;
}

static tc_status give_terms(counter *work, mpz_t term, tc_term_fn receive, void *context)
{
    const tc_series *series = work->query->series;
    TC_TRY(sweep_from_end(work, work->sweeps, work->query->alternate, series->first));
    for (uint64_t i = 0; i < series->terms; i++) {
        TC_TRY(advance_and_save(work, work->sweeps, series->first + i * series->step));
        tc_column_sweep_get_closed(term, work->sweeps);
        if (work->query->modulus)
            mpz_mod(term, term, work->query->modulus);
        TC_TRY(receive(context, term));
    }
    return TC_OK;
}

static tc_status series(const tc_query *query, const tc_run *run, tc_term_fn receive, void *context)
{
    counter work;
    TC_TRY(prepare(&work, query, run));
    TC_TRY(open_snapshot(&work));
    mpz_t term;
    mpz_init(term);
    const tc_status status = give_terms(&work, term, receive, context);
    tc_snapshot_close(&work.snapshot, status);
    mpz_clear(term);
    clear_sweeps(&work);
    return status;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    tc_array_route route;
    TC_TRY(tc_array_route_choose(&route, query, machine, error));
    *cost = route.cost;
    cost->saves = !cost->residues;
    return TC_OK;
}

const tc_engine tc_transfer_arrays_engine = {.method = "transfer",
                                             .name = "transfer-arrays",
                                             .kin = "arrays",
                                             .supports = TC_HOLES | TC_DIAMOND | TC_SOLID |
                                                         TC_OTHER_TILES | TC_ALTERNATE_SWEEP,
                                             .estimate = estimate,
                                             .count = count,
                                             .series = series};
