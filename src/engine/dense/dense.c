/* The dense engine: the matchings of a small graph, in almost no memory however many its edges.
 *
 * The perfect matchings of a bipartite graph are a permanent. Give each row of the matrix a sign,
 * and multiply together the signs and the signed sums of the columns. In the mean over all the
 * signs, every product of entries cancels unless it takes one from each row. That is Glynn's
 * formula, and it has 2^(n-1) terms for n rows.
 *
 * Those of any graph are a hafnian. Remove two vertices u and v, and let each edge ij also stand,
 * with a factor x, for the two ways to match i and j to u and v. Go on until two vertices are left.
 * A matching uses each removed pair once, and the same mean over a sign for each pair cancels all
 * else that has the right power of x. That is Bjorklund's method, with 2^(n/2-2) terms. */
#include <math.h>

#include "arith/lanes.h"
#include "arith/modular.h"
#include "base/memory.h"
#include "engine/dense/dense.h"
#include "engine/engine.h"

/* A share leaves so many signs free, which makes it about a millisecond. */
enum { PERMANENT_FREE_SIGNS = 20, HAFNIAN_FREE_SIGNS = 10, LANE_SIGNS = 3, SHARES_PER_TICK = 8 };

/* For one column of one term; and for one product of small residues. */
#define COLUMN_SECONDS 4e-11
#define PRODUCT_SECONDS 2.2e-11

/* A product modulo a wide modulus costs so many of those. */
#define WIDE_COST 4

typedef struct dense_job {
    tc_dense_matrix matrix;
    size_t signs; /* the sum has a term for each choice of so many */
    tc_factor factor;
    uint64_t modulus; /* if not 0, one sum modulo this is the answer */
    tc_budget *budget;

    /* The sum in hand. Each thread has its own totals and scratch. */
    const tc_dense_kernels *kernels;
    tc_sign_sum sum;
    int64_t *entries;
    uint64_t first_share, *totals;
    char *scratch;
    size_t scratch_bytes;
} dense_job;

static size_t scratch_bytes(const tc_dense_matrix *matrix, tc_simd simd)
{
    size_t size = 0;
    for (size_t gone = 0; !matrix->is_bipartite && 2 * gone < matrix->order; gone++)
        size += 2 * tc_hafnian_level_size(matrix->order, gone);
    return size * tc_lane_count(simd) * sizeof(double);
}

static tc_status run_share(void *context, size_t share)
{
    const dense_job *job = context;
    const size_t worker = tc_budget_worker(job->budget);
    uint64_t *totals = job->totals + worker * TC_DENSE_MOST_MODULI;
    if (job->matrix.is_bipartite)
        job->kernels->permanent(totals, &job->sum, job->first_share + share);
    else
        job->kernels->hafnian(totals, &job->sum, job->first_share + share,
                              job->scratch + worker * job->scratch_bytes);
    return TC_OK;
}

/* Several moduli are taken at once only with small weights. */
static tc_status sum_over_signs(uint64_t *out, dense_job *job, const uint64_t *moduli, size_t count,
                                const tc_run *run)
{
    const tc_dense_matrix *matrix = &job->matrix;
    const size_t order = matrix->order, threads = run->machine.threads;
    for (size_t i = 0; i < order * order; i++) {
        mpz_srcptr entry = tc_dense_entry(matrix, i / order, i % order);
        const uint64_t rest = mpz_fdiv_ui(entry, *moduli);
        job->entries[i] = (int64_t)rest - (2 * rest > *moduli ? (int64_t)*moduli : 0);
    }
    const size_t free_signs = matrix->is_bipartite ? PERMANENT_FREE_SIGNS : HAFNIAN_FREE_SIGNS;
    size_t shared = job->signs > free_signs ? job->signs - free_signs : 0;
    shared = !matrix->is_bipartite && shared < LANE_SIGNS ? LANE_SIGNS : shared;
    job->sum = (tc_sign_sum){matrix, job->entries, moduli, count, shared};
    const uint64_t shares =
        ((uint64_t)1 << shared) / (matrix->is_bipartite ? 1 : tc_lane_count(run->machine.simd));
    const uint64_t round = SHARES_PER_TICK * threads;
    for (job->first_share = 0; job->first_share < shares; job->first_share += round) {
        const uint64_t left = shares - job->first_share;
        TC_TRY(tc_run_tick(run, (double)job->first_share / (double)shares));
        TC_TRY(
            tc_budget_share(job->budget, left < round ? left : round, UINT64_MAX, run_share, job));
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t total = 0;
        for (size_t worker = 0; worker < threads; worker++) {
            total = tc_add_mod(total, job->totals[worker * TC_DENSE_MOST_MODULI + i], moduli[i]);
            job->totals[worker * TC_DENSE_MOST_MODULI + i] = 0;
        }
        out[i] = tc_mul_mod(total, tc_pow_mod(moduli[i] / 2 + 1, job->signs, moduli[i]), moduli[i]);
    }
    return TC_OK;
}

static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    return sum_over_signs(out, context, primes, count, run);
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    dense_job *job = query->survey->prepared;
    const size_t order = job->matrix.order, threads = run->machine.threads;
    if (!order)
        return TC_OK;
    job->kernels = TC_KERNEL(run->machine.simd, &tc_dense_kernels);
    job->scratch_bytes = scratch_bytes(&job->matrix, run->machine.simd);
    job->budget = &query->survey->budget;
    /* Memory that is short costs threads, and not the count. */
    tc_run own = *run;
    while (own.machine.threads > 1 &&
           job->budget->used + (own.machine.threads + 1) * job->scratch_bytes > run->machine.memory)
        own.machine.threads--;
    tc_budget team = {.run = &own, .parent = job->budget};
    job->budget = &team;
    tc_status status = TC_LIMIT;
    if (TC_BUDGET_RESERVE(&team, job->entries, order * order) &&
        TC_BUDGET_RESERVE(&team, job->totals, threads * TC_DENSE_MOST_MODULI) &&
        TC_BUDGET_RESERVE(&team, job->scratch, own.machine.threads * job->scratch_bytes)) {
        const tc_factoring factoring = {1, 1, &job->factor, find_residues, job, .name = "dense"};
        uint64_t residue = 0;
        status = job->modulus ? sum_over_signs(&residue, job, &job->modulus, 1, &own)
                              : tc_count_by_residues(values, &factoring, &own);
        if (job->modulus)
            mpz_set_ui(values, residue);
    }
    tc_budget_clear(&team);
    if (query->modulus)
        mpz_mod(values, values, query->modulus);
    return status;
}

/* Of one sum. A hafnian's level has two products of polynomials for each edge that stays. */
static double sum_seconds(const tc_dense_matrix *matrix, double moduli, bool is_wide)
{
    const double order = (double)matrix->order;
    if (matrix->is_bipartite)
        return ldexp(COLUMN_SECONDS * order, (int)matrix->order - 1) *
               (is_wide ? WIDE_COST : 0.5 + moduli / 6);
    double products = 0;
    for (int gone = 0; 2 * gone < order; gone++) {
        const double left = order - 2 * gone - 2, terms = (double)tc_hafnian_terms((size_t)gone);
        products += ldexp((left * left + 1) * terms * (terms + 8) / 2, gone > 3 ? gone - 1 : 2);
    }
    return PRODUCT_SECONDS * products * (is_wide ? WIDE_COST : 1);
}

/* Chooses between one sum modulo the user's modulus and the exact count, and returns the price. */
static double choose_moduli(dense_job *job, mpz_srcptr modulus)
{
    const tc_dense_matrix *matrix = &job->matrix;
    job->signs = matrix->is_bipartite ? matrix->order - 1 : matrix->order / 2 - 2;
    /* A weight that is below half of every prime is its own remainder. */
    bool serves_all = matrix->is_bipartite;
    for (size_t i = 0; i < matrix->weights.length; i++)
        serves_all &= mpz_sizeinbase(matrix->weights.values + i, 2) < TC_DENSE_WIDE_BITS - 2;
    const bool is_heavy = tc_dense_bound(matrix) > 8 * matrix->vertices;
    job->factor =
        (tc_factor){.bits = tc_dense_bound(matrix),
                    .columns = 1,
                    .primes = {matrix->is_bipartite ? TC_DENSE_WIDE_BITS : TC_DENSE_SMALL_BITS, 2,
                               serves_all ? TC_DENSE_MOST_MODULI : 1},
                    .is_signed = true};
    if (modulus && mpz_odd_p(modulus) && mpz_cmp_ui(modulus, 5) >= 0 &&
        mpz_sizeinbase(modulus, 2) <= TC_DENSE_WIDE_BITS)
        job->modulus = mpz_get_ui(modulus);
    const double primes = (double)tc_factor_primes(&job->factor);
    const bool is_wide = matrix->is_bipartite && is_heavy;
    const double exact = serves_all && !is_heavy ? sum_seconds(matrix, primes, false)
                                                 : primes * sum_seconds(matrix, 1, is_wide);
    const double direct = sum_seconds(
        matrix, 1, matrix->is_bipartite ? is_heavy : job->modulus >> TC_DENSE_SMALL_BITS != 0);
    job->modulus = direct <= exact ? job->modulus : 0;
    return job->modulus ? direct : exact;
}

static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    TC_TRY(tc_survey_lower(survey, false));
    dense_job *job = survey->prepared = tc_budget_alloc(&survey->budget, 1, sizeof *job);
    if (!job)
        return TC_LIMIT;
    TC_TRY(tc_dense_matrix_of(&job->matrix, survey->cover, query->modulus, &survey->budget));
    *cost =
        (tc_cost){.seconds = 2e-5 + (job->matrix.order ? choose_moduli(job, query->modulus) : 0),
                  .bytes = (double)(survey->budget.used + (1 << 16) +
                                    scratch_bytes(&job->matrix, TC_SIMD_AVX512)),
                  .bits = (double)job->factor.bits,
                  .residues = job->matrix.order && !query->modulus,
                  .vectorised = survey->budget.run->machine.simd != TC_SIMD_NONE,
                  .parallel = 1};
    if (cost->seconds > TC_LONGEST_SECONDS)
        return tc_fail(survey->budget.run->error, TC_UNSUPPORTED, "it would take centuries");
    return TC_OK;
}

static void release(void *prepared)
{
    tc_integers_clear(&((dense_job *)prepared)->matrix.weights);
}

/* The guess is a permanent's, which is the quicker. */
static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    (void)machine;
    const tc_task *task = query->task;
    const uint64_t volume = tc_board_volume(&task->board);
    if (query->series || volume > 2 * TC_DENSE_MOST_ORDER ||
        tc_tiles_largest_area(&task->tiles) > 2 || tc_task_is_local(task))
        return tc_fail(error, TC_UNSUPPORTED,
                       "it counts only the matchings of one graph of at most %d vertices",
                       2 * TC_DENSE_MOST_ORDER);
    *cost = (tc_cost){.seconds = 1e-4 + ldexp(COLUMN_SECONDS * (double)volume, (int)volume / 2 - 2),
                      .bytes = 1 << 16,
                      .bits = (double)volume,
                      .first_look = 2e-5,
                      .rough = true};
    return TC_OK;
}

const tc_engine tc_dense_engine = {.method = "dense",
                                   .name = "dense",
                                   .kin = "dense",
                                   .supports = TC_FLAT_REGIONS | TC_SOLID | TC_OTHER_TILES |
                                               TC_WEIGHTS | TC_BY_PLACE | TC_NAMES | TC_STAGGERED |
                                               TC_GRAPH,
                                   .estimate = estimate,
                                   .survey_cover = survey_cover,
                                   .release = release,
                                   .count = count};
