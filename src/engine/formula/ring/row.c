/* Counts a row in blocks of lengths. Each block takes as many primes as its last count needs. */
#include "arith/lanes_portable.h"

#include <math.h>

#include "arith/crt.h"
#include "base/memory.h"
#include "engine/formula/ring/row_kernel.h"

enum { MAX_WIDTH = 1 << 16, MAX_PRIMES = 1 << 24, BLOCK_RESIDUES = 1 << 20 };

/* G / (pi ln 2) bits a cell, G being Catalan's constant, less what the edges cost. As one weight
 * outgrows the other, only the tiling that has it alone is left. */
double tc_row_bits(const tc_row *row, double length)
{
    const double width = (double)row->width;
    const double along = tc_weight_bits(row->along), across = tc_weight_bits(row->across);
    const double weights = width * length / 2 * fmax(along, across);
    if (width < 2 || length < 2)
        return 1 + weights;
    const double bits = 0.4206 * width * length - 0.2151 * (width + length);
    return 1 + weights +
           (bits + 0.1 * (length / width + width / length)) / (1 + fabs(along - across));
}

/* A weight's size over 2^shift, or a little more if that is tiny. */
static double scaled(mpz_srcptr weight, long shift)
{
    long exponent = 0;
    const double fraction = weight ? mpz_get_d_2exp(&exponent, weight) : 1;
    return ldexp(fabs(fraction), exponent - shift < -99 ? -99 : (int)(exponent - shift));
}

/* With weights x along and y across, the factor of a root 2c obeys G(n + 1) = 2 c y G(n) +
 * x^2 G(n - 1) from G(0) = 1. So it is at most g^n, where g = c y + sqrt(c^2 y^2 + x^2). An odd
 * width has x^(n / 2) besides. The margin is far above the rounding of each root's term. */
double tc_row_growth(const tc_row *row)
{
    const bool along_is_more = row->along && mpz_cmpabs(row->along, row->across) > 0;
    const long shift =
        row->along ? (long)mpz_sizeinbase(along_is_more ? row->along : row->across, 2) : 0;
    const double x = scaled(row->along, shift), y = scaled(row->across, shift);
    double product = row->width % 2 ? sqrt(x) : 1, bits = (double)row->width / 2 * (double)shift;
    for (uint32_t j = 1; j <= row->width / 2; j++) {
        const double cy = tc_portable_cosine(j, (uint32_t)row->width + 1) * y;
        int exponent = 0;
        product = frexp(product * (cy + sqrt(cy * cy + x * x)), &exponent);
        bits += exponent;
    }
    return (bits + tc_portable_log2(product) + 0x1p-30 * (double)row->width) * (1 + 0x1p-40);
}

/* Even blocks, short enough that the first terms of one need most of its primes. */
static double block_terms(const tc_row *row, double primes)
{
    const double most =
        fmax(1, fmin(row->terms < 1024 ? 64 : TC_ROW_MAX_TERMS, BLOCK_RESIDUES / primes));
    return ceil((double)row->terms / ceil((double)row->terms / floor(most)));
}

/* Modular products for one prime, and all the terms of a block. */
static double products_of(const tc_row *row, double terms, double length)
{
    return 8 * terms + floor((double)row->width / 2) * (2.5 * terms + 6 * ilogb(length + 2) + 10);
}

/* Brings the weight along, which each domino has, and the divisor of a moment into one prime's
 * residues. A prime that divides either is passed over. */
static void finish_residues(uint64_t *out, size_t width, const tc_row_job *job, size_t lane,
                            size_t lanes_used)
{
    const tc_row *row = job->row;
    const uint64_t prime = job->primes[lane];
    for (size_t i = 0; i < width; i++)
        out[i] = job->out[i * lanes_used + lane];
    if (!row->along)
        return;
    const uint64_t along = mpz_fdiv_ui(row->along, prime);
    const uint64_t divisor = job->moment ? job->out[2 * lanes_used + lane] : 1;
    const uint64_t growth = tc_pow_mod(along, row->width * row->step / 2, prime);
    uint64_t scale = tc_mul_mod(tc_pow_mod(along, row->width * row->first / 2, prime),
                                tc_inverse_mod(divisor, prime), prime);
    for (size_t i = 0; i < width; i++, scale = tc_mul_mod(scale, growth, prime))
        out[i] = tc_mul_mod(out[i], scale, prime);
    if (!along || !divisor)
        out[0] = TC_NO_RESIDUE;
}

static uint64_t ratio_of(const tc_row *row, uint64_t prime)
{
    return row->along ? tc_mul_mod(mpz_fdiv_ui(row->across, prime),
                                   tc_inverse_mod(mpz_fdiv_ui(row->along, prime), prime), prime)
                      : 1;
}

static tc_status find_residues(uint64_t *out, void *context, size_t factor, const uint64_t *primes,
                               size_t count, const tc_run *run)
{
    (void)factor;
    const tc_simd simd = run->machine.simd;
    uint64_t ratios[TC_MAX_LANES], values[TC_ROW_MAX_TERMS * TC_MAX_LANES];
    tc_row_job job = *(const tc_row_job *)context;
    job.ratios = ratios, job.out = values;
    const size_t width = job.row->terms + job.moment, step = tc_lane_count(simd);
    for (size_t first = 0; first < count; first += TC_POWERS_BATCH) {
        tc_cosines batch;
        tc_find_cosines(&batch, primes + first, count - first, 2 * (uint32_t)job.row->width + 2,
                        simd);
        for (size_t i = 0; i < batch.count; i += step) {
            job.primes = batch.primes + i, job.cosines = batch.cosines + i;
            for (size_t lane = 0; lane < step; lane++)
                ratios[lane] = ratio_of(job.row, job.primes[lane]);
            TC_KERNEL(simd, tc_row)(&job);
            for (size_t lane = 0; lane < step && i + lane < batch.count; lane++)
                finish_residues(out + (first + i + lane) * width, width, &job, lane, step);
        }
    }
    return TC_OK;
}

/* A moment is at most the count of the weights' sizes times the area, which is below 2^64. */
static tc_status count_block(mpz_ptr values, tc_row_job job, double growth, const char *name,
                             const tc_run *run)
{
    const tc_row *row = job.row;
    const double last = (double)tc_row_length(row, row->terms - 1);
    const uint64_t bits = (uint64_t)(growth * last) + 2 + (job.moment ? 64 : 0);
    const tc_factor factor = {
        .bits = bits,
        .columns = 1,
        .primes = tc_cosine_family(2 * (uint32_t)row->width + 2, bits,
                                   products_of(row, (double)row->terms, last)),
        .is_signed = row->along && (mpz_sgn(row->along) < 0 || mpz_sgn(row->across) < 0)};
    const tc_factoring factoring = {.width = row->terms + job.moment,
                                    .count = 1,
                                    .factors = &factor,
                                    .residues = find_residues,
                                    .context = &job,
                                    .concurrent = run->machine.threads,
                                    .name = name};
    return tc_count_by_residues(values, &factoring, run);
}

/* A block's part of the progress of a row. */
typedef struct stage {
    const tc_run *run;
    double from, to;
} stage;

static bool tick_stage(void *context, double fraction)
{
    const stage *s = context;
    return s->run->tick(s->run->context, s->from + (s->to - s->from) * fraction);
}

tc_status tc_row_count(const tc_row *row, bool moment, const char *name, const tc_run *run,
                       tc_term_fn receive, void *context)
{
    const double growth = tc_row_growth(row), last = (double)tc_row_length(row, row->terms - 1);
    const size_t most = (size_t)block_terms(row, growth * last / TC_COSINE_PRIME_BITS + 2);
    stage progress = {run};
    tc_run inner = *run;
    inner.tick = run->tick ? tick_stage : NULL, inner.context = &progress;
    tc_integers values;
    tc_status status = tc_integers_init(&values, most + moment, run->error);
    for (uint64_t done = 0; done < row->terms && status == TC_OK; done += most) {
        tc_row block = *row;
        block.first = tc_row_length(row, done);
        block.terms = row->terms - done < most ? row->terms - done : most;
        progress.from = progress.to; /* a term's cost grows about as its length */
        progress.to = pow((double)(done + block.terms) / (double)row->terms, 2);
        status = count_block(values.values, (tc_row_job){&block, moment}, growth, name, &inner);
        for (size_t i = 0; i < block.terms + moment && status == TC_OK; i++)
            status = receive(context, values.values + i);
    }
    tc_integers_clear(&values);
    return status;
}

/* Of a block that ends at this length. */
static double block_seconds(const tc_row *row, double terms, double length,
                            const tc_machine *machine)
{
    const double primes = tc_row_bits(row, length) / TC_COSINE_PRIME_BITS + 2;
    const double weighing = row->along ? 6e-7 + 2e-8 * terms : 0;
    const double kernel =
        (primes + 4) *
        (weighing + tc_cosine_prime_seconds(products_of(row, terms, length), machine->simd));
    return 5e-6 + (kernel > 4e-3 ? kernel / machine->threads : kernel) +
           tc_crt_seconds(primes, terms, machine);
}

tc_cost tc_row_cost(const tc_row *row, bool moment, const tc_machine *machine)
{
    const double last = (double)tc_row_length(row, row->terms - 1);
    const double primes = tc_row_bits(row, last) / TC_COSINE_PRIME_BITS + 2;
    if (row->width < 2 || row->width > MAX_WIDTH || primes > MAX_PRIMES)
        return (tc_cost){.seconds = INFINITY, .bytes = tc_crt_bytes(primes, 1)};
    const double terms = block_terms(row, primes), blocks = ceil((double)row->terms / terms);
    const double first = (double)row->first + (terms - 1) * (double)row->step;
    const double values = terms + moment;
    /* Simpson's rule. */
    const double mean = (block_seconds(row, values, first, machine) +
                         4 * block_seconds(row, values, (first + last) / 2, machine) +
                         block_seconds(row, values, last, machine)) /
                        6;
    return (tc_cost){.seconds = blocks * mean,
                     .bytes = tc_crt_bytes(primes, values) + 8 * primes * (values + 1),
                     .vectorised = machine->simd != TC_SIMD_NONE};
}
