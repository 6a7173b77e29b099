/* Exact products, modulo primes that hold the fixed roots. A row goes in blocks of terms, and each
 * block takes as many primes as its last term needs. */
#include "engine/formula/chebyshev/chebyshev.h"

enum { MAX_DEGREE = 1 << 15, MAX_PRIMES = 1 << 24, BLOCK_RESIDUES = 1 << 20 };

static size_t values_of(const tc_chebyshev_row *block)
{
    return block->terms + (block->goal == TC_GOAL_MOMENT);
}

static double likely_primes(const tc_chebyshev_row *row)
{
    return tc_chebyshev_bits(row) / TC_COSINE_PRIME_BITS + 2;
}

/* The blocks are even, and short enough that the first terms of one need most of its primes. */
static uint64_t block_terms(const tc_chebyshev_row *row)
{
    const double fitting = fmax(1, BLOCK_RESIDUES / likely_primes(row));
    const uint64_t most = (uint64_t)fmin(fitting, row->terms < 1024 ? 64 : TC_BLOCK_TERMS);
    return (row->terms - 1) / ((row->terms - 1) / most + 1) + 1;
}

static tc_chebyshev_row block_at(const tc_chebyshev_row *row, uint64_t first, uint64_t most)
{
    tc_chebyshev_row block = *row;
    block.start[0] = tc_chebyshev_term(row, first);
    block.start[1] = tc_chebyshev_term(row, first + 1);
    block.terms = row->terms - first < most ? row->terms - first : most;
    return block;
}

/* Modular products for one prime. */
static double products_of(const tc_chebyshev_row *block)
{
    const double values = (double)values_of(block);
    const double ladder = 2 * ilogb((double)tc_chebyshev_term(block, block->terms).degree + 2);
    const double weighing = block->fixed.weight ? 3000 + 100 * values : 0;
    return weighing + 15 * values +
           (double)block->fixed.degree * (2.5 * values + fmin(values, 4) * ladder + 4);
}

/* Turns one prime's results from the kernel into residues. They lack the weight t of every domino,
 * and the change from t to s in the middle of an odd length. A prime that divides t, or the divisor
 * of a moment, is passed over. */
static void bring_in_weights(uint64_t *out, const tc_row_job *job, size_t lane)
{
    const tc_chebyshev_row *row = job->row;
    const uint64_t prime = job->primes[lane], *found = job->out + lane * job->width;
    const uint64_t t = mpz_fdiv_ui(row->start[0].weight, prime), width = tc_side_of(row->fixed);
    const uint64_t divisor = row->goal == TC_GOAL_MOMENT ? found[2] : 1;
    const uint64_t middle = tc_pow_mod(job->ratios[lane], row->fixed.degree, prime);
    const uint64_t growth = tc_pow_mod(t, width * row->stride / 2, prime);
    uint64_t scale = tc_mul_mod(tc_pow_mod(t, width * tc_side_of(row->start[0]) / 2, prime),
                                tc_inverse_mod(divisor, prime), prime);
    for (size_t i = 0; i < values_of(row); i++, scale = tc_mul_mod(scale, growth, prime)) {
        out[i] = tc_mul_mod(found[i], scale, prime);
        if (row->start[i % 2].kind == TC_CHEBYSHEV_SECOND)
            out[i] = tc_mul_mod(out[i], middle, prime);
    }
    if (!t || !divisor)
        out[0] = TC_NO_RESIDUE;
}

static uint64_t ratio_of(const tc_chebyshev_row *row, uint64_t prime)
{
    if (!row->fixed.weight)
        return 1;
    const uint64_t inverse = tc_inverse_mod(mpz_fdiv_ui(row->start[0].weight, prime), prime);
    return tc_mul_mod(mpz_fdiv_ui(row->fixed.weight, prime), inverse, prime);
}

static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    const tc_chebyshev_row *block = context;
    const tc_simd simd = run->machine.simd;
    const size_t width = values_of(block), lane_count = tc_lane_count(simd);
    uint64_t ratios[TC_MAX_LANES], found[TC_BLOCK_TERMS * TC_MAX_LANES];
    tc_cosines batch;
    for (size_t first = 0; first < count; first += lane_count) {
        const size_t i = first % TC_POWERS_BATCH;
        if (i == 0)
            tc_find_cosines(&batch, primes + first, count - first, tc_roots_of(block->fixed).order,
                            simd);
        for (size_t lane = 0; lane < lane_count; lane++)
            ratios[lane] = ratio_of(block, batch.primes[i + lane]);
        const tc_row_job job = {block,
                                batch.primes + i,
                                batch.cosines + i,
                                ratios,
                                found,
                                width + (block->goal == TC_GOAL_MOMENT)};
        TC_KERNEL(simd, tc_row)(&job);
        for (size_t lane = 0; lane < lane_count && first + lane < count; lane++, out += width)
            if (block->fixed.weight)
                bring_in_weights(out, &job, lane);
            else
                memcpy(out, found + lane * width, width * sizeof *out);
    }
    return TC_OK;
}

static tc_status count_block(mpz_ptr values, tc_chebyshev_row *block, const char *name,
                             const tc_run *run)
{
    mpz_srcptr s = block->fixed.weight, t = block->start[0].weight;
    const uint64_t bits = tc_chebyshev_bound(block);
    const tc_factor factor = {
        .bits = bits,
        .columns = 1,
        .primes = tc_cosine_family(tc_roots_of(block->fixed).order, bits, products_of(block)),
        .is_signed = s && (mpz_sgn(s) < 0 || mpz_sgn(t) < 0)};
    const tc_factoring factoring = {.width = values_of(block),
                                    .count = 1,
                                    .factors = &factor,
                                    .residues = find_residues,
                                    .context = block,
                                    .concurrent = run->machine.threads,
                                    .name = name};
    return tc_count_by_residues(values, &factoring, run);
}

tc_status tc_products_by_primes(const tc_chebyshev_row *row, const char *name, const tc_run *run,
                                tc_term_fn receive, void *context)
{
    const uint64_t most = block_terms(row);
    TC_TRY_INTEGERS(values, most + 1, run->error);

    for (uint64_t done = 0; done < row->terms; done += most) {
        tc_chebyshev_row block = block_at(row, done, most);
        /* A term's cost grows about as its length. */
        const double terms = (double)row->terms;
        const tc_run stage = tc_run_stage(*run, pow((double)done / terms, 2),
                                          pow((double)(done + block.terms) / terms, 2));
        TC_TRY(count_block(values.values, &block, name, &stage));
        for (size_t i = 0; i < values_of(&block); i++)
            TC_TRY(receive(context, values.values + i));
    }
    return TC_OK;
}

static tc_cost block_cost(const tc_chebyshev_row *row, uint64_t first, const tc_machine *machine)
{
    const tc_chebyshev_row block = block_at(row, first, block_terms(row));
    return tc_cosine_primes_cost(likely_primes(&block), products_of(&block),
                                 (double)values_of(&block), machine);
}

/* The last block takes the most memory, and the middle one about the mean time. */
tc_cost tc_primes_cost(const tc_chebyshev_row *row, const tc_machine *machine)
{
    const uint64_t most = block_terms(row), last = row->terms - most;
    tc_cost cost = block_cost(row, last, machine);
    if (last)
        cost.seconds =
            (double)row->terms / (double)most * block_cost(row, last / 9 * 5, machine).seconds;
    if (row->fixed.degree == 0 || row->fixed.degree > MAX_DEGREE ||
        likely_primes(row) > MAX_PRIMES || row->goal == TC_GOAL_SHIFTED)
        cost.seconds = INFINITY;
    cost.route = TC_ROUTE_PRIMES;
    return cost;
}
