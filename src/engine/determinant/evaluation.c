/* The price and the values of a planned Pfaffian. Modulo each prime, it fills the lanes of a kernel
 * with primes and points, sums the terms of a wrapped board, and reads the values off the sums. */
#include "engine/determinant/determinant.h"

/* The room of a kernel that has nothing in it yet. */
enum { VECTORS_OF_ANY_PASS = 512 };

/* A single residue needs no vectors, and only the portable kernel takes every prime. */
static tc_simd choose_simd(mpz_srcptr modulus, double points, const tc_machine *machine)
{
    const bool suits_vectors = !modulus || (points > 1 && mpz_cmp_ui(modulus, 5) >= 0 &&
                                            mpz_sizeinbase(modulus, 2) <= TC_LANE_BITS);
    return suits_vectors ? machine->simd : TC_SIMD_NONE;
}

unsigned tc_price_size(tc_cost *cost, const tc_pfaffian_size *size, mpz_srcptr modulus,
                       const tc_machine *machine)
{
    const tc_simd simd = choose_simd(modulus, size->points, machine);
    const double lanes = (double)tc_lane_count(simd);
    const double primes = modulus ? 1 : floor(size->bits / (TC_LANE_BITS - 0.1)) + 2;
    const double windows = ceil(primes / size->per_window);
    const double shared = size->shared_bytes + (modulus ? 0 : tc_crt_bytes(primes, size->width));
    const double each = 8 * lanes * (size->pass.vectors + VECTORS_OF_ANY_PASS) + 350 * size->points;
    const double fitting = floor(((double)machine->memory - shared) / (each + 1));
    const double workers = fmax(1, fmin(fmin(fitting, machine->threads), windows));
    const double passes = size->terms * ceil(primes * size->points / lanes);
    const double seconds =
        passes * (1e-6 + size->pass.seconds) + primes * (5e-6 + 1e-6 * size->points);
    *cost = (tc_cost){.seconds = 2e-5 + seconds * ceil(windows / workers) / windows +
                                 (modulus ? 0 : tc_crt_seconds(primes, size->width, machine)),
                      .bytes = shared + workers * each,
                      .bits = size->bits,
                      .residues = !modulus && size->width > 0,
                      .parallel = 1 - 1 / windows,
                      .vectorised = simd != TC_SIMD_NONE};
    return (unsigned)workers;
}

unsigned tc_price_pfaffian(tc_cost *cost, const tc_pfaffian *pfaffian)
{
    const tc_pair_graph *graph = &pfaffian->graph;
    tc_pass_cost pass = pfaffian->pass;
    pass.seconds += 16 * TC_PRODUCT_SECONDS * (double)graph->kind_count;
    pass.vectors += (double)(3 * graph->kind_count + graph->weight_count + graph->vertices);
    if (pfaffian->needs_gradient) {
        pass.seconds *= 5;
        pass.vectors += 1.25 * (double)(pfaffian->fronts.filled + graph->edge_count);
    }
    const tc_pfaffian_size size = {.pass = pass,
                                   .terms =
                                       tc_pfaffians_needed(graph->major_join, graph->minor_join),
                                   .points = (double)pfaffian->range.count,
                                   .width = (double)pfaffian->width,
                                   .bits = (double)pfaffian->factor.bits,
                                   .per_window = (double)pfaffian->factor.primes.per_window,
                                   .shared_bytes = (double)graph->budget->used};
    return tc_price_size(cost, &size, pfaffian->query.modulus, &graph->budget->run->machine);
}

typedef struct prime_field {
    uint64_t prime;
    uint64_t ratio; /* point k is its power k + 1 */
    uint64_t *weights;
    tc_pfaffian_term terms[TC_MAX_PFAFFIANS];
} prime_field;

/* One thread's work on a window of primes. Sample s is modulo prime s / points, at point s %
 * points. It has a sum for the count, and for the gradient one more for each edge. */
typedef struct worker {
    const tc_pfaffian *pfaffian;
    size_t team;     /* how many workers there are */
    uint64_t memory; /* for each */
    tc_budget budget;
    void *rooms[2]; /* of the vector kernel, and of the portable one */
    size_t points, count, sums_each;
    uint64_t *sums; /* after the last sample's come those of the lanes that are to spare */
    prime_field fields[TC_MAX_LANES];
} worker;

static tc_status open_field(prime_field *field, worker *work, uint64_t prime)
{
    const tc_pair_graph *graph = &work->pfaffian->graph;
    *field = (prime_field){.prime = prime, .ratio = 1, .weights = field->weights};
    TC_TRY_RESERVE(&work->budget, field->weights, graph->weight_count);
    for (size_t i = 0; i < graph->weight_count; i++) {
        mpz_srcptr weight = graph->weights + i;
        const bool is_reduced = mpz_fits_ulong_p(weight) && mpz_get_ui(weight) < prime;
        field->weights[i] = is_reduced ? mpz_get_ui(weight) : mpz_fdiv_ui(weight, prime);
    }
    if (work->points > 1)
        field->ratio = tc_interpolation_ratio(work->pfaffian->range.step, work->points, prime);
    tc_pfaffian_terms(field->terms, graph, prime);
    return TC_OK;
}

/* Adds term t to a vector of samples, each divided by the power of z that every matching has. Lanes
 * to spare repeat the first. A single lane cannot disagree with itself about a pivot. */
static tc_status add_term(worker *work, size_t first, size_t t, tc_simd simd)
{
    tc_pass pass = {work->pfaffian, &work->budget, &work->rooms[simd == TC_SIMD_NONE]};
    for (size_t lane = 0; lane < tc_lane_count(simd); lane++) {
        const bool is_spare = first + lane >= work->count;
        const size_t sample = is_spare ? first : first + lane;
        const prime_field *field = &work->fields[sample / work->points];
        const uint64_t prime = pass.primes[lane] = field->prime;
        pass.weights[lane] = field->weights;
        pass.x[lane] = field->terms[t].x;
        pass.y[lane] = field->terms[t].y;
        pass.z[lane] = tc_pow_mod(field->ratio, sample % work->points + 1, prime);
        uint64_t scale = tc_pow_mod(tc_inverse_mod(pass.z[lane], prime),
                                    (uint64_t)work->pfaffian->range.least, prime);
        scale = tc_mul_mod(scale, field->terms[t].coefficient, prime);
        pass.scale[lane] = work->pfaffian->negative ? tc_sub_mod(0, scale, prime) : scale;
        pass.sums[lane] = work->sums + (is_spare ? work->count : sample) * work->sums_each;
    }
    TC_TRY(TC_KERNEL(simd, tc_run_pass)(&pass));
    for (size_t s = first; pass.diverged && s < first + tc_lane_count(simd) && s < work->count; s++)
        TC_TRY(add_term(work, s, t, TC_SIMD_NONE));
    return TC_OK;
}

/* Sets the values modulo prime i, which start as 0. A total is each edge's score times its uses. */
static tc_status read_values(uint64_t *values, worker *work, size_t i)
{
    const tc_pfaffian *pfaffian = work->pfaffian;
    const tc_score_range *range = &pfaffian->range;
    const uint64_t prime = work->fields[i].prime;
    uint64_t *sums = work->sums + i * work->points * work->sums_each;
    if (work->points > 1)
        TC_TRY(tc_interpolate(sums, work->points,
                              tc_pow_mod(work->fields[i].ratio, range->step, prime), prime,
                              &work->budget));
    if (pfaffian->graph.task->tally == TC_TALLY_SPLIT)
        for (size_t k = 0; k < work->points; k++)
            values[(uint64_t)range->least + k * range->step] = sums[k];
    else if (pfaffian->graph.task->tally == TC_TALLY_TOTAL)
        for (uint32_t e = 0; e < pfaffian->graph.edge_count; e++) {
            const tc_int128 term =
                (tc_int128)tc_dart_kind(&pfaffian->graph, 2 * e)->score * sums[1 + e];
            values[0] = (uint64_t)((term % prime + prime + values[0]) % prime);
        }
    else
        memcpy(values, sums, pfaffian->width * sizeof *values);
    return TC_OK;
}

/* Calls at once come from a team that has no more threads than there are workers. */
static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    worker *workers = context, *work = workers + tc_thread_number() % workers->team;
    const tc_pfaffian *pfaffian = work->pfaffian;
    const tc_pair_graph *graph = &pfaffian->graph;
    memset(out, 0, count * pfaffian->width * sizeof *out);
    if (!pfaffian->exists)
        return TC_OK;
    tc_run own = *run;
    own.machine.memory = work->memory;
    work->budget.run = &own;
    work->points = pfaffian->range.count;
    work->count = count * work->points;
    work->sums_each = pfaffian->needs_gradient ? 1 + graph->edge_count : 1;
    TC_TRY_RESERVE(&work->budget, work->sums, (work->count + 1) * work->sums_each);
    memset(work->sums, 0, (work->count + 1) * work->sums_each * sizeof *work->sums);
    for (size_t i = 0; i < count; i++)
        TC_TRY(open_field(&work->fields[i], work, primes[i]));
    const tc_simd simd = choose_simd(pfaffian->query.modulus, (double)work->points, &run->machine);
    const size_t lanes = tc_lane_count(simd);
    const size_t terms = tc_pfaffians_needed(graph->major_join, graph->minor_join);
    const size_t passes = (work->count + lanes - 1) / lanes * terms;
    const tc_run whole = own;
    for (size_t pass = 0; pass < passes; pass++) {
        own = tc_run_turn(whole, pass, passes);
        TC_TRY(add_term(work, pass / terms * lanes, pass % terms, simd));
    }
    for (size_t i = 0; i < count; i++)
        TC_TRY(read_values(out + i * pfaffian->width, work, i));
    return TC_OK;
}

static tc_status evaluate_modulo_prime(mpz_ptr values, worker *work, uint64_t prime)
{
    const tc_pfaffian *pfaffian = work->pfaffian;
    TC_TRY_ARRAY(pfaffian->graph.budget, uint64_t, residues, pfaffian->width);
    TC_TRY(find_residues(residues, work, 0, &prime, 1, pfaffian->graph.budget->run));
    for (size_t i = 0; i < pfaffian->width; i++)
        mpz_set_ui(values + i, residues[i]);
    return TC_OK;
}

tc_status tc_evaluate_pfaffian(mpz_ptr values, const tc_pfaffian *pfaffian, const char *name)
{
    const tc_task *task = pfaffian->graph.task;
    tc_budget *budget = pfaffian->graph.budget;
    const tc_run *run = budget->run;
    if (tc_tally_is_extreme(task->tally) && pfaffian->exists) {
        mpz_set_si(values + TC_EXTREME_BEST, pfaffian->best);
        mpz_set_ui(values + TC_EXTREME_EXISTS, 1);
    }
    if (!pfaffian->width)
        return TC_OK;
    tc_cost cost;
    const unsigned count = tc_price_pfaffian(&cost, pfaffian);
    if (cost.bytes > (double)run->machine.memory)
        return tc_fail(run->error, TC_LIMIT, "the Pfaffian of %s needs %s and the limit is %s",
                       tc_task_name(task).text, tc_show_bytes(cost.bytes).text,
                       tc_show_bytes((double)run->machine.memory).text);
    TC_TRY_ARRAY(budget, worker, workers, count);
    for (size_t i = 0; i < count; i++)
        workers[i] = (worker){pfaffian, count, (run->machine.memory - budget->used) / count};
    const tc_factoring factoring = {pfaffian->width, 1,   &pfaffian->factor, find_residues, workers,
                                    count,           name};
    mpz_srcptr modulus = pfaffian->query.modulus;
    const tc_status status = modulus ? evaluate_modulo_prime(values, workers, mpz_get_ui(modulus))
                                     : tc_count_by_residues(values, &factoring, run);
    for (size_t i = 0; i < count; i++)
        tc_budget_clear(&workers[i].budget);
    return status;
}
