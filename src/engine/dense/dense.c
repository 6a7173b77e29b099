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
#include "engine/dense/dense.h"
#include "arith/lanes.h"
#include "engine/engine.h"

/* A share leaves so many signs free, which makes it about a millisecond. */
enum { PERMANENT_FREE_SIGNS = 20, HAFNIAN_FREE_SIGNS = 10, LANE_SIGNS = 3 };
enum { MOST_VERTICES = 2 * TC_DENSE_MOST_ORDER };

/* For one plain product in one term; one modulo a wide modulus costs so many of those. */
#define PRODUCT_SECONDS 2.2e-11
#define WIDE_COST 4

typedef struct dense_job {
    const tc_cover *cover;
    double (*sizes)[MOST_VERTICES]; /* of the weights between two vertices, added; maybe infinite */
    int sides[MOST_VERTICES];       /* 1 for the rows of a permanent, and -1 for its columns */
    size_t index[MOST_VERTICES];    /* of each vertex's row or column */
    size_t used;                    /* rows; the others are padding */
    size_t signs;                   /* the sum has a term for each choice of so many */
    tc_factor factor;
    tc_sign_sum sum;

    /* While a sum is in hand, each thread has its own totals and scratch. */
    const tc_dense_kernel *kernel;
    const tc_budget *team;
    uint64_t (*totals)[TC_DENSE_MOST_MODULI];
    char *scratch;
} dense_job;

/* The padding has just one matching: a diagonal; or single edges, and a loop if they are odd. */
static void fill_entries(dense_job *job, int64_t modulus)
{
    tc_sign_sum *sum = &job->sum;
    int64_t(*entries)[TC_DENSE_MOST_ORDER] = sum->entries;
    memset(entries, 0, sum->order * sizeof *entries);
    for (size_t i = job->used; i < sum->order; i++)
        entries[i][sum->is_bipartite || (i ^ 1) < job->used ? i : i ^ 1] = 1;
    for (size_t p = 0; p < job->cover->placement_count; p++) {
        const tc_cover_placement *edge = &job->cover->placements[p];
        const uint32_t *ends = tc_cover_items_of(job->cover, edge);
        const bool is_turned = sum->is_bipartite && job->sides[ends[0]] < 0;
        const size_t i = job->index[ends[is_turned]],
                     j = job->index[ends[is_turned ? 0 : edge->size - 1]];
        const int64_t weight =
            (int64_t)mpz_fdiv_ui(job->cover->weights + edge->weight, (uint64_t)modulus);
        entries[i][j] = (entries[i][j] + weight + modulus / 2) % modulus - modulus / 2;
        if (!sum->is_bipartite)
            entries[j][i] = entries[i][j];
    }
}

static tc_status run_share(void *context, size_t share)
{
    const dense_job *job = context;
    const size_t worker = tc_budget_worker(job->team);
    job->kernel->add_share(job->totals[worker], &job->sum, share,
                           job->scratch + worker * job->kernel->scratch_bytes(&job->sum));
    return TC_OK;
}

/* Several moduli are taken at once only with small weights. Memory that is short costs threads. */
static tc_status sum_over_signs(uint64_t *out, void *context, size_t factor, const uint64_t *moduli,
                                size_t count, const tc_run *run)
{
    (void)factor;
    dense_job *job = context;
    tc_sign_sum *sum = &job->sum;
    fill_entries(job, (int64_t)*moduli);
    sum->moduli = moduli;
    sum->modulus_count = count;
    const size_t bytes = job->kernel->scratch_bytes(sum);
    tc_run own = *run;
    while (own.machine.threads > 1 && (own.machine.threads + 1) * bytes > run->machine.memory)
        own.machine.threads--;
    TC_SCOPED(tc_budget_clear) tc_budget team = {.run = &own, .meter.expected = 1};
    job->team = &team;
    job->totals = tc_budget_alloc(&team, own.machine.threads, sizeof *job->totals);
    job->scratch = tc_budget_alloc(&team, own.machine.threads, bytes);
    if (!job->totals || !job->scratch)
        return TC_LIMIT;
    const size_t lanes = sum->is_bipartite ? 1 : tc_lane_count(run->machine.simd);
    const size_t shares = ((size_t)1 << sum->shared_signs) / lanes;
    TC_TRY(tc_budget_share_ticking(&team, shares, shares << 18, 1, run_share, job));
    for (size_t i = 0; i < count; i++) {
        uint64_t total = 0;
        for (size_t worker = 0; worker < own.machine.threads; worker++)
            total = tc_add_mod(total, job->totals[worker][i], moduli[i]);
        out[i] = tc_mul_mod(total, tc_pow_mod(moduli[i] / 2 + 1, job->signs, moduli[i]), moduli[i]);
    }
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    dense_job *job = query->survey->prepared;
    if (!job->sum.order)
        return TC_OK;
    const tc_factoring factoring = {1, 1, &job->factor, sum_over_signs, job, .name = "dense"};
    if (!query->modulus)
        return tc_count_by_residues(values, &factoring, run);
    uint64_t modulus = mpz_get_ui(query->modulus), residue;
    TC_TRY(sum_over_signs(&residue, job, 0, &modulus, 1, run));
    mpz_set_ui(values, residue);
    return TC_OK;
}

/* Gives a component its sides. False if it has an odd cycle or a loop. */
static bool two_colour(dense_job *job, size_t vertex, int side)
{
    if (job->sides[vertex])
        return job->sides[vertex] == side;
    job->sides[vertex] = side;
    for (size_t other = 0; other < job->cover->stops; other++)
        if (job->sizes[vertex][other] > 0 && !two_colour(job, other, -side))
            return false;
    return true;
}

static void read_graph(dense_job *job)
{
    const tc_cover *cover = job->cover;
    tc_sign_sum *sum = &job->sum;
    for (size_t p = 0; p < cover->placement_count; p++) {
        const tc_cover_placement *edge = &cover->placements[p];
        const uint32_t *ends = tc_cover_items_of(cover, edge), last = ends[edge->size - 1];
        job->sizes[*ends][last] += fabs(mpz_get_d(cover->weights + edge->weight));
        job->sizes[last][*ends] = job->sizes[*ends][last];
        sum->has_loops |= edge->size == 1;
    }
    sum->is_bipartite = true;
    for (size_t vertex = 0; vertex < cover->stops; vertex++)
        sum->is_bipartite &= job->sides[vertex] || two_colour(job, vertex, 1);
    size_t columns = 0;
    for (size_t vertex = 0; vertex < cover->stops; vertex++)
        job->index[vertex] = sum->is_bipartite && job->sides[vertex] < 0 ? columns++ : job->used++;
    if (sum->is_bipartite ? columns != job->used : job->used % 2 && !sum->has_loops)
        return;
    sum->order = job->used + (!sum->is_bipartite && job->used % 2);
    sum->order = sum->order < TC_DENSE_LEAST_ORDER ? TC_DENSE_LEAST_ORDER : sum->order;
}

/* Let a vertex have d neighbours, the heaviest by a weight of size w. Without weights, the perfect
 * matchings are at most the product of the (d!)^(1/2d), by the theorem of Bregman, and of Kahn and
 * Lovasz. An edge weighs at most the geometric mean of the w at its ends. Every rounding here is
 * far below the margin that is added. */
static double bregman_bits(const dense_job *job)
{
    double bits = 0;
    for (size_t vertex = 0; vertex < job->cover->stops; vertex++) {
        double degree = 0, factorial = 1, heaviest = 1;
        for (size_t other = 0; other < job->cover->stops; other++) {
            factorial *= job->sizes[vertex][other] > 0 ? ++degree : 1;
            heaviest = fmax(heaviest, job->sizes[vertex][other]);
        }
        bits += log2(heaviest) / 2 + log2(factorial) / fmax(2 * degree, 1);
    }
    return bits * (1 + 1e-6) + 1;
}

/* Chooses the primes, and returns the price. A weight below half of every prime is its own
 * remainder. The sieve spares about half the work where the sums are small. */
static double plan_permanent(dense_job *job, bool is_exact)
{
    double groups = 1, largest = 0;
    for (size_t column = 0; column < job->cover->stops; column++) {
        double size = 0;
        for (size_t row = 0; job->sides[column] < 0 && row < job->cover->stops; row++)
            size += job->sizes[row][column];
        groups += fmin(1, log2(1 + size) / 40);
        largest = fmax(largest, size);
    }
    job->signs = job->sum.order - 1;
    job->sum.shared_signs =
        job->signs > PERMANENT_FREE_SIGNS ? job->signs - PERMANENT_FREE_SIGNS : 0;
    const size_t at_once = largest < ldexp(1, TC_DENSE_WIDE_BITS - 2) ? TC_DENSE_MOST_MODULI : 1;
    job->factor.primes = (tc_prime_family){TC_DENSE_WIDE_BITS, 2, at_once};
    const double primes = is_exact ? (double)tc_factor_primes(&job->factor) : 1;
    const double products =
        (double)job->sum.order * ceil(primes / (double)at_once) + WIDE_COST * groups * primes;
    return ldexp(PRODUCT_SECONDS * products * (largest < TC_DENSE_MOST_ORDER ? 0.5 : 1),
                 (int)job->signs);
}

/* Nearly all the work is in the last few levels, whose polynomials are the longest. */
static double plan_hafnian(dense_job *job, mpz_srcptr modulus)
{
    job->signs = job->sum.order / 2 - 2;
    job->sum.shared_signs =
        job->signs > HAFNIAN_FREE_SIGNS + LANE_SIGNS ? job->signs - HAFNIAN_FREE_SIGNS : LANE_SIGNS;
    job->factor.primes = (tc_prime_family){TC_DENSE_SMALL_BITS, 2, 1};
    double sums = (double)tc_factor_primes(&job->factor);
    if (modulus)
        sums = mpz_sizeinbase(modulus, 2) > TC_DENSE_SMALL_BITS ? WIDE_COST : 1;
    const double terms = (double)job->signs;
    return ldexp(PRODUCT_SECONDS * sums * 13 * terms * (terms + 8), (int)job->signs);
}

static tc_status survey_cover(tc_cost *cost, tc_survey *survey, const tc_query *query)
{
    const tc_run *run = survey->budget.run;
    TC_TRY(tc_survey_lower(survey, false));
    const tc_cover *cover = survey->cover;
    if (!tc_cover_is_graph(cover) || cover->stops > MOST_VERTICES)
        return tc_fail(run->error, TC_UNSUPPORTED, "it counts only the matchings of a small graph");
    TC_TRY_ARRAY(&survey->budget, dense_job, job, 1);
    survey->prepared = job;
    TC_TRY_RESERVE(&survey->budget, job->sizes, cover->stops);
    job->cover = cover;
    job->kernel = TC_KERNEL(run->machine.simd, &tc_dense_kernel);
    read_graph(job);
    if (job->sum.order > TC_DENSE_MOST_ORDER)
        return tc_fail(run->error, TC_UNSUPPORTED,
                       "it takes at most %d vertices, or as many a side", TC_DENSE_MOST_ORDER);
    job->factor = (tc_factor){.columns = 1, .is_signed = true};
    TC_TRY(tc_cover_bound(&job->factor.bits, cover, &survey->budget));
    if (!job->sum.has_loops)
        job->factor.bits = (uint64_t)fmin((double)job->factor.bits, bregman_bits(job));
    *cost =
        (tc_cost){.seconds = 4e-5,
                  .bytes = (double)(survey->budget.used + job->kernel->scratch_bytes(&job->sum)),
                  .bits = (double)job->factor.bits,
                  .residues = job->sum.order && !query->modulus,
                  .vectorised = run->machine.simd != TC_SIMD_NONE,
                  .parallel = 1};
    if (job->sum.order)
        cost->seconds += job->sum.is_bipartite ? plan_permanent(job, !query->modulus)
                                               : plan_hafnian(job, query->modulus);
    if (cost->seconds > TC_LONGEST_SECONDS)
        return tc_fail(run->error, TC_UNSUPPORTED, "it would take centuries");
    return TC_OK;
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
    mpz_srcptr modulus = query->modulus;
    if (modulus && (mpz_even_p(modulus) || mpz_cmp_ui(modulus, 5) < 0 ||
                    mpz_sizeinbase(modulus, 2) > TC_DENSE_WIDE_BITS))
        return tc_fail(error, TC_UNSUPPORTED, "it cannot sum under this modulus");
    *cost =
        (tc_cost){.seconds = 1e-4 + ldexp(PRODUCT_SECONDS * (double)volume, (int)volume / 2 - 2),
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
                                   .count = count};
