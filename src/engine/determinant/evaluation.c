/* The values of a planned Pfaffian: modulo each prime, it fills the lanes of a kernel with primes
 * and points, sums the terms of a wrapped board, and reads the values off the results. */
#include <string.h>

#include "arith/modular.h"
#include "engine/determinant/pfaffian.h"

tc_simd tc_pfaffian_simd(mpz_srcptr modulus, double points, const tc_machine *machine)
{
    const bool suits_vectors = !modulus || (points > 1 && mpz_cmp_ui(modulus, 5) >= 0 &&
                                            mpz_sizeinbase(modulus, 2) <= TC_LANE_BITS);
    return suits_vectors ? machine->simd : TC_SIMD_NONE;
}

typedef struct prime_field {
    uint64_t prime;
    uint64_t ratio; /* point k is its power k + 1 */
    uint64_t *weights;
    tc_pfaffian_term terms[TC_MAX_PFAFFIANS];
} prime_field;

/* What one thread needs. It keeps its memory from one window of primes to the next. Sample s is the
 * count modulo prime s / points, at point s % points. */
typedef struct worker {
    const tc_pfaffian *pfaffian;
    tc_simd simd;
    struct worker *next; /* in a ring */
    atomic_bool is_busy;
    uint64_t memory;
    tc_budget budget;
    prime_field fields[TC_MAX_LANES];
    size_t points, terms, sample_count;
    uint64_t *samples;
    tc_pass pass;
    struct tc_pass_room room;
} worker;

static tc_status open_field(prime_field *field, worker *w, uint64_t prime)
{
    const tc_pair_graph *graph = &w->pfaffian->graph;
    *field = (prime_field){.prime = prime, .ratio = 1, .weights = field->weights};
    if (!TC_BUDGET_RESERVE(&w->budget, field->weights, graph->weight_count))
        return TC_LIMIT;
    for (size_t i = 0; i < graph->weight_count; i++) {
        mpz_srcptr weight = graph->weights + i;
        const bool is_reduced = mpz_fits_ulong_p(weight) && mpz_get_ui(weight) < prime;
        field->weights[i] = is_reduced ? mpz_get_ui(weight) : mpz_fdiv_ui(weight, prime);
    }
    if (w->points > 1)
        field->ratio = tc_interpolation_ratio(w->pfaffian->range.step, w->points, prime);
    tc_pfaffian_terms(field->terms, graph, prime);
    return TC_OK;
}

/* The sample is divided by the power of z that every matching has. */
static void fill_lane(tc_pass *pass, size_t lane, const worker *w, size_t sample, size_t t)
{
    const prime_field *field = &w->fields[sample / w->points];
    const uint64_t prime = field->prime,
                   z = tc_pow_mod(field->ratio, sample % w->points + 1, prime);
    uint64_t scale = field->terms[t].coefficient;
    if (z != 1) {
        const uint64_t least = (uint64_t)w->pfaffian->range.least;
        scale = tc_mul_mod(scale, tc_pow_mod(tc_inverse_mod(z, prime), least, prime), prime);
    }
    pass->primes[lane] = prime;
    pass->weights[lane] = field->weights;
    pass->x[lane] = field->terms[t].x;
    pass->y[lane] = field->terms[t].y;
    pass->z[lane] = z;
    pass->scale[lane] = w->pfaffian->negative ? tc_sub_mod(0, scale, prime) : scale;
    pass->value[lane] = 0;
    pass->diverged = false;
}

/* Adds one term to some samples. Spare lanes repeat the first. */
static tc_status add_term(worker *w, size_t first, size_t count, size_t t)
{
    for (size_t lane = 0; lane < tc_lane_count(w->simd); lane++)
        fill_lane(&w->pass, lane, w, first + (lane < count ? lane : 0), t);
    TC_TRY(TC_KERNEL(w->simd, tc_run_pass)(&w->pass));
    for (size_t lane = 0; lane < count; lane++) {
        uint64_t value = w->pass.value[lane];
        /* A single lane cannot disagree with itself about a pivot. */
        if (w->pass.diverged) {
            tc_pass alone = w->pass;
            fill_lane(&alone, 0, w, first + lane, t);
            alone.uses = alone.uses ? alone.uses + lane : NULL;
            TC_TRY(tc_run_pass_portable(&alone));
            value = alone.value[0];
        }
        w->samples[first + lane] =
            tc_add_mod(w->samples[first + lane], value, w->pass.primes[lane]);
    }
    return TC_OK;
}

static uint64_t residue_of(int64_t number, uint64_t prime)
{
    return number < 0 ? tc_sub_mod(0, (0 - (uint64_t)number) % prime, prime)
                      : (uint64_t)number % prime;
}

/* Sets the values of a lane's prime. A total is the sum of each edge's score times its uses. */
static void read_uses(uint64_t *values, const worker *w, size_t lane)
{
    const tc_pair_graph *graph = &w->pfaffian->graph;
    const uint64_t prime = w->pass.primes[lane];
    for (uint32_t e = 0; e < graph->edge_count; e++) {
        const uint64_t uses = w->pass.uses[(size_t)e * TC_MAX_LANES + lane];
        const uint64_t score = residue_of(tc_dart_kind(graph, 2 * e)->score, prime);
        if (w->pfaffian->finds_uses)
            values[1 + graph->edges[e].placement] = uses;
        else
            values[0] = tc_add_mod(values[0], tc_mul_mod(uses, score, prime), prime);
    }
}

static tc_status find_samples(uint64_t *out, worker *w)
{
    const size_t lanes = tc_lane_count(w->simd), batches = (w->sample_count + lanes - 1) / lanes;
    for (size_t first = 0; first < w->sample_count; first += lanes) {
        const size_t count = w->sample_count - first < lanes ? w->sample_count - first : lanes;
        if (w->pass.uses)
            memset(w->pass.uses, 0,
                   w->pfaffian->graph.edge_count * TC_MAX_LANES * sizeof(uint64_t));
        for (size_t t = 0; t < w->terms; t++) {
            tc_meter_enter(&w->budget.meter, first / lanes * w->terms + t, batches * w->terms);
            TC_TRY(add_term(w, first, count, t));
        }
        for (size_t lane = 0; w->pass.uses && lane < count; lane++)
            read_uses(out + (first + lane) * w->pfaffian->width, w, lane);
    }
    return TC_OK;
}

static tc_status read_samples(uint64_t *values, worker *w, size_t i)
{
    const tc_pfaffian *pfaffian = w->pfaffian;
    const prime_field *field = &w->fields[i];
    uint64_t *samples = w->samples + i * w->points;
    if (w->points > 1)
        TC_TRY(tc_interpolate(samples, w->points,
                              tc_pow_mod(field->ratio, pfaffian->range.step, field->prime),
                              field->prime, &w->budget));
    if (pfaffian->tally == TC_TALLY_SPLIT)
        for (size_t k = 0; k < w->points; k++)
            values[(uint64_t)pfaffian->range.least + k * pfaffian->range.step] = samples[k];
    else if (pfaffian->tally != TC_TALLY_TOTAL)
        values[0] = samples[0];
    return TC_OK;
}

static tc_status work_through(uint64_t *out, worker *w, const uint64_t *primes, size_t count)
{
    if (!TC_BUDGET_RESERVE(&w->budget, w->samples, w->sample_count) ||
        (tc_needs_gradient(w->pfaffian) &&
         !TC_BUDGET_RESERVE(&w->budget, w->pass.uses,
                            w->pfaffian->graph.edge_count * TC_MAX_LANES)))
        return TC_LIMIT;
    memset(w->samples, 0, w->sample_count * sizeof *w->samples);
    for (size_t i = 0; i < count; i++)
        TC_TRY(open_field(&w->fields[i], w, primes[i]));
    TC_TRY(find_samples(out, w));
    for (size_t i = 0; i < count; i++)
        TC_TRY(read_samples(out + i * w->pfaffian->width, w, i));
    return TC_OK;
}

/* There is a worker for each call that may run at once. */
static tc_status find_residues(uint64_t *out, void *workers, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    worker *w = workers;
    memset(out, 0, count * w->pfaffian->width * sizeof *out);
    if (!w->pfaffian->exists)
        return TC_OK;
    while (atomic_exchange(&w->is_busy, true))
        w = w->next;
    tc_run own = *run;
    own.machine.memory = w->memory;
    w->budget.run = &own;
    w->sample_count = count * w->points;
    const tc_status status = work_through(out, w, primes, count);
    w->budget.run = NULL;
    w->is_busy = false;
    return status;
}

static tc_status evaluate_modulo_prime(mpz_ptr values, worker *w, uint64_t prime)
{
    const tc_pfaffian *pfaffian = w->pfaffian;
    tc_budget *budget = pfaffian->graph.budget;
    uint64_t *residues = tc_budget_alloc(budget, pfaffian->width, sizeof *residues);
    if (!residues)
        return TC_LIMIT;
    TC_TRY(find_residues(residues, w, 0, &prime, 1, budget->run));
    for (size_t i = 0; i < pfaffian->width; i++)
        mpz_set_ui(values + i, residues[i]);
    return TC_OK;
}

tc_status tc_evaluate_pfaffian(mpz_ptr values, const tc_pfaffian *pfaffian, const char *name)
{
    const tc_run *run = pfaffian->graph.budget->run;
    mpz_srcptr modulus = pfaffian->query.modulus;
    if (tc_tally_is_extreme(pfaffian->tally) && pfaffian->exists) {
        mpz_set_si(values + TC_EXTREME_BEST, pfaffian->best);
        mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    }
    if (!pfaffian->width)
        return TC_OK;
    tc_cost cost;
    const unsigned count = tc_price_pfaffian(&cost, pfaffian);
    if (cost.bytes > (double)run->machine.memory)
        return tc_fail(run->error, TC_LIMIT, "the Pfaffian of %s needs %s and the limit is %s",
                       tc_task_name(pfaffian->query.task).text, tc_show_bytes(cost.bytes).text,
                       tc_show_bytes((double)run->machine.memory).text);
    tc_budget *budget = pfaffian->graph.budget;
    worker *workers = tc_budget_alloc(budget, count, sizeof *workers);
    if (!workers)
        return TC_LIMIT;
    for (worker *w = workers; w < workers + count; w++)
        *w = (worker){
            .pfaffian = pfaffian,
            .simd = tc_pfaffian_simd(modulus, (double)pfaffian->range.count, &run->machine),
            .next = w + 1 < workers + count ? w + 1 : workers,
            .memory = (run->machine.memory - budget->used) / count,
            .points = pfaffian->range.count,
            .terms = tc_pfaffians_needed(pfaffian->graph.major_join, pfaffian->graph.minor_join),
            .pass = {.pfaffian = pfaffian, .budget = &w->budget, .room = &w->room}};
    const tc_factoring factoring = {.width = pfaffian->width,
                                    .count = 1,
                                    .factors = &pfaffian->factor,
                                    .residues = find_residues,
                                    .context = workers,
                                    .concurrent = count,
                                    .name = name};
    const tc_status status = modulus ? evaluate_modulo_prime(values, workers, mpz_get_ui(modulus))
                                     : tc_count_by_residues(values, &factoring, run);
    for (unsigned i = 0; i < count; i++)
        tc_budget_clear(&workers[i].budget);
    return status;
}
