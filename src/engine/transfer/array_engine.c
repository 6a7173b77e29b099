/* Runs the route that the array engines chose: a count, a series, or residues. */
#include "engine/transfer/array_engine.h"

#include <math.h>

#include "base/memory.h"
#include "engine/transfer/array_route.h"
#include "engine/transfer/column_sweep.h"

enum { LEAST_TICK_WORDS = 1 << 20, TICK_CALL_WORDS = 256 };

typedef struct job {
    tc_array_route route;
    const tc_query *query;
    const tc_run *run;
    double words, words_done, words_unreported;
    tc_mask_space space;
    tc_sweep sweeps[2];
} job;

/* Work that reports no words is long, or else rare. */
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
    const bool monomers = query->task->tiles.count > 1;
    *j = (job){.query = query, .run = run};
    TC_TRY(tc_array_route_choose(&j->route, query, monomers, &run->machine, run->error));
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

static tc_status sweep_from_end(job *j, tc_sweep *sweep, bool backward, uint64_t columns)
{
    TC_TRY(tc_sweep_init(sweep, &j->route.columns, &j->space, backward, j->route.depth));
    return tc_sweep_advance(sweep, columns);
}

static void clear_sweeps(job *j)
{
    tc_sweep_clear(j->sweeps);
    tc_sweep_clear(j->sweeps + 1);
    j->sweeps[0] = j->sweeps[1] = (tc_sweep){0};
}

static tc_status count_whole(mpz_t count, job *j)
{
    TC_TRY(sweep_from_end(j, j->sweeps, j->query->alternate, j->route.columns.length));
    tc_sweep_get_closed(count, j->sweeps);
    return TC_OK;
}

/* The right half is the left one again. Past a middle column its masks are complemented. */
static tc_status count_mirrored(mpz_t count, job *j)
{
    const tc_columns *columns = &j->route.columns;
    tc_sweep *left = j->sweeps;
    tc_mask_vector *right = &left->vector;
    TC_TRY(sweep_from_end(j, left, false, columns->length / 2));
    TC_TRY(tc_sweep_heed_walls(left));
    if (columns->length % 2) {
        const tc_mask_map complement = {.flipped = tc_low_bits((unsigned)columns->sites)};
        right = &j->sweeps[1].vector;
        TC_TRY(tc_mask_vector_init_image(right, &left->vector, &complement));
        TC_TRY(tc_sweep_advance(left, columns->length / 2 + 1));
    }
    return tc_mask_vector_dot(count, &left->vector, right);
}

static tc_status count_meeting(mpz_t count, job *j)
{
    const uint64_t length = j->route.columns.length;
    tc_sweep *left = j->sweeps, *right = j->sweeps + 1;
    TC_TRY(sweep_from_end(j, left, false, length / 2));
    TC_TRY(tc_sweep_heed_walls(left));
    TC_TRY(sweep_from_end(j, right, true, length - length / 2));
    return tc_mask_vector_dot(count, &left->vector, &right->vector);
}

/* Leaves the count unreduced. */
static tc_status count_once(mpz_t count, job *j)
{
    const tc_course course = j->route.course;
    const tc_status status = course == TC_COURSE_WHOLE      ? count_whole(count, j)
                             : course == TC_COURSE_MIRRORED ? count_mirrored(count, j)
                                                            : count_meeting(count, j);
    clear_sweeps(j);
    return status;
}

tc_status tc_array_count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    job j;
    TC_TRY(plan_job(&j, query, run));
    if (j.route.cost.residues)
        return tc_fail(run->error, TC_LIMIT, "the exact sweep needs more memory than %s",
                       tc_show_bytes((double)run->machine.memory).text);
    TC_TRY(count_once(values, &j));
    if (query->modulus)
        mpz_mod(values, values, query->modulus);
    return TC_OK;
}

static tc_status give_terms(job *j, mpz_t term, tc_term_fn receive, void *context)
{
    const tc_series *series = j->query->series;
    TC_TRY(sweep_from_end(j, j->sweeps, j->query->alternate, 0));
    for (uint64_t i = 0; i < series->terms; i++) {
        TC_TRY(tc_sweep_advance(j->sweeps, series->first + i * series->step));
        tc_sweep_get_closed(term, j->sweeps);
        if (j->query->modulus)
            mpz_mod(term, term, j->query->modulus);
        TC_TRY(receive(context, term));
    }
    return TC_OK;
}

tc_status tc_array_series(const tc_query *query, const tc_run *run, tc_term_fn receive,
                          void *context)
{
    job j;
    TC_TRY(plan_job(&j, query, run));
    mpz_t term;
    mpz_init(term);
    const tc_status status = give_terms(&j, term, receive, context);
    mpz_clear(term);
    clear_sweeps(&j);
    return status;
}

tc_status tc_array_open(void **state, tc_factoring *factoring, const tc_query *query,
                        const tc_run *run)
{
    tc_columns columns;
    TC_TRY(tc_columns_init(&columns, query, query->task->tiles.count > 1, run->error));
    tc_array_state *opened = tc_alloc(1, sizeof *opened);
    if (!opened)
        return tc_out_of_memory(run->error);
    *opened = (tc_array_state){*query, tc_array_factor(&columns)};
    opened->query.wants_residues = true;
    *factoring = (tc_factoring){.count = 1, .factors = &opened->factor};
    *state = opened;
    return TC_OK;
}

tc_status tc_array_residues(uint64_t *out, void *state, size_t factor, const uint64_t *primes,
                            size_t count, const tc_run *run)
{
    (void)factor;
    const tc_array_state *opened = state;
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
