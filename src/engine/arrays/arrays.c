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
    tc_budget budget;
    tc_column_sweep sweeps[2];
    tc_snapshot snapshot; /* zeroed unless it is opened */
} counter;

static tc_status prepare(counter *work, const tc_query *query, const tc_run *run)
{
    *work = (counter){.query = query, .budget.run = run};
    TC_TRY(tc_array_route_choose(&work->route, query, run));
    if (work->route.too_wide)
        return tc_fail(run->error, TC_LIMIT, "a cut through %.0f cells is too wide for an array",
                       work->route.columns.sites);
    work->budget.meter.expected = work->route.words;
    if (work->route.modular && query->modulus)
        work->route.format.modulus = mpz_get_ui(query->modulus);
    return TC_OK;
}

static tc_status save_if_due(counter *work)
{
    const tc_mask_vector *left = &work->sweeps[0].vector, *right = &work->sweeps[1].vector;
    const size_t words = left->limbs * left->words + right->limbs * right->words;
    if (!tc_snapshot_is_due(&work->snapshot, words * sizeof(uint64_t)))
        return TC_OK;
    tc_column_sweep_save(&work->sweeps[0], &work->snapshot);
    tc_column_sweep_save(&work->sweeps[1], &work->snapshot);
    return tc_snapshot_commit(&work->snapshot);
}

static tc_status advance(counter *work, tc_column_sweep *sweep, uint64_t columns, bool saving)
{
    while (sweep->done[0] < columns || sweep->done[1] < columns) {
        TC_TRY(tc_column_sweep_pass(sweep, columns));
        if (saving)
            TC_TRY(save_if_due(work));
    }
    return TC_OK;
}

static tc_status sweep_from_end(counter *work, tc_column_sweep *sweep, bool backward,
                                uint64_t columns)
{
    TC_TRY(tc_column_sweep_init(sweep, &work->route, backward, &work->budget));
    TC_TRY(tc_column_sweep_resume(sweep, &work->snapshot, columns));
    return advance(work, sweep, columns, true);
}

/* Leaves the count unreduced. */
static tc_status count_once(mpz_t count, counter *work)
{
    const tc_board_columns *columns = &work->route.columns;
    const uint64_t half = columns->length / 2;
    tc_column_sweep *left = work->sweeps, *right = work->sweeps + 1;
    if (work->route.scheme == TC_ARRAY_WHOLE) {
        TC_TRY(sweep_from_end(work, left, work->query->alternate, columns->length));
        tc_column_sweep_get_closed(count, left);
        return TC_OK;
    }
    TC_TRY(sweep_from_end(work, left, false, half));
    TC_TRY(tc_column_sweep_heed_walls(left));
    if (work->route.scheme == TC_ARRAY_MEETING) {
        TC_TRY(sweep_from_end(work, right, true, columns->length - half));
    } else if (columns->length % 2) {
        /* The right half is the left one again. Past the middle column its masks are complemented.
         */
        const tc_mask_map complement = {.flipped = tc_low_bits((unsigned)columns->sites)};
        TC_TRY(tc_mask_vector_map(&right->vector, &left->vector, complement));
        TC_TRY(advance(work, left, half + 1, false));
    } else {
        right = left;
    }
    return tc_mask_vector_dot(count, &left->vector, &right->vector);
}

/* A window is one prime. */
static tc_status find_residue(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                              size_t count, const tc_run *run)
{
    (void)factor;
    (void)count;
    counter work = *(const counter *)context;
    work.budget.run = run;
    work.route.format.modulus = *primes;
    TC_INTEGER(value);
    const tc_status status = count_once(value, &work);
    tc_budget_clear(&work.budget);
    *out = mpz_fdiv_ui(value, *primes);
    return status;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    counter work;
    TC_TRY(prepare(&work, query, run));
    if (work.route.cost.residues) {
        const tc_factor factor = tc_array_factor(&work.route.columns);
        const char *name = work.route.columns.monomers ? "transfer-dense" : "transfer-domino";
        const tc_factoring factoring = {1, 1, &factor, find_residue, &work, .name = name};
        return tc_count_by_residues(values, &factoring, run);
    }
    TC_TRY(tc_array_open_snapshot(&work.snapshot, &work.route, run));
    const tc_status status = count_once(values, &work);
    tc_snapshot_close(&work.snapshot, status);
    tc_budget_clear(&work.budget);
    if (query->modulus)
        mpz_mod(values, values, query->modulus);
    return status;
}

static tc_status give_terms(counter *work, tc_term_fn receive, void *context)
{
    const tc_series *series = work->query->series;
    TC_INTEGER(term);
    TC_TRY(sweep_from_end(work, work->sweeps, work->query->alternate, series->first));
    for (uint64_t i = 0; i < series->terms; i++) {
        TC_TRY(advance(work, work->sweeps, series->first + i * series->step, true));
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
    TC_TRY(tc_array_open_snapshot(&work.snapshot, &work.route, run));
    const tc_status status = give_terms(&work, receive, context);
    tc_snapshot_close(&work.snapshot, status);
    tc_budget_clear(&work.budget);
    return status;
}

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    tc_array_route route;
    TC_TRY(tc_array_route_choose(&route, query, &(tc_run){*machine, error}));
    *cost = route.cost;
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
