/* The counts of a row modulo a vector of primes below 2^49, in the vocabulary of arith/lanes.h: the
 * product of the Fibonacci polynomial F(n + 1) at a = 2 cos(j pi / (m + 1)) for j <= m / 2, where
 * each a is scaled by the ratio of the weights. Comments give sizes in units of the prime. */
#include "engine/formula/ring/row.h"

/* Roots whose recurrences run side by side, to hide the latency of a product. */
enum { GROUP = 4 };

/* F(k), of size 0.63, and F(k + 1), of size 1/2. */
typedef struct fibonacci {
    lanes at[GROUP], next[GROUP];
} fibonacci;

/* a b + c, of size 1/2. */
static inline lanes multiply_add(lanes a, lanes b, lanes c, const lanes_moduli *m)
{
    return lanes_reduce(lanes_add(lanes_mul(a, b, m), c, m), m);
}

/* The Lucas polynomial L(k) = 2 F(k + 1) - a F(k), of size 1.6. */
static inline lanes lucas(const fibonacci *f, const lanes *a, size_t j, const lanes_moduli *m)
{
    return lanes_sub(lanes_add(f->next[j], f->next[j], m), lanes_mul(a[j], f->at[j], m), m);
}

static void climb(fibonacci *f, const lanes *a, size_t count, uint64_t k, const lanes_moduli *m)
{
    for (size_t j = 0; j < count; j++)
        f->at[j] = lanes_small(0, m), f->next[j] = lanes_small(1, m);
    for (int bit = k ? 63 - __builtin_clzll(k) : -1; bit >= 0; bit--)
        for (size_t j = 0; j < count; j++) {
            const lanes even = lanes_mul(f->at[j], lucas(f, a, j, m), m);
            const lanes odd =
                multiply_add(f->at[j], f->at[j], lanes_mul(f->next[j], f->next[j], m), m);
            f->at[j] = k >> bit & 1 ? odd : even;
            f->next[j] = k >> bit & 1 ? multiply_add(a[j], odd, even, m) : odd;
        }
}

/* Steps by F(k + s) = L(s) F(k) - (-1)^s F(k - s). Products keep size 0.54. */
static inline __attribute__((always_inline)) void
multiply_in(lanes *products, const tc_row *row, const lanes *a, size_t count, const lanes_moduli *m)
{
    fibonacci start, step;
    lanes now[GROUP], next[GROUP], factor[GROUP];
    climb(&start, a, count, row->first, m);
    climb(&step, a, count, row->step, m);
    for (size_t j = 0; j < count; j++) {
        now[j] = start.next[j];
        next[j] =
            multiply_add(start.next[j], step.next[j], lanes_mul(start.at[j], step.at[j], m), m);
        factor[j] = lucas(&step, a, j, m);
    }
    for (size_t i = 0; i < row->terms; i++) {
        lanes product = products[i];
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            const lanes grown = lanes_mul(factor[j], next[j], m), old = now[j];
            product = lanes_mul(product, old, m);
            now[j] = next[j];
            next[j] = lanes_reduce(
                row->step & 1 ? lanes_add(grown, old, m) : lanes_sub(grown, old, m), m);
        }
        products[i] = product;
    }
}

/* The moment is the product's derivative with respect to log a, by the product rule and
 * (a^2 + 4) F'(n + 1) = n a F(n + 1) + 2 (n + 1) F(n). The three sums keep size 0.54. */
static void multiply_with_moment(lanes sums[3], uint64_t n, const lanes *a, size_t count,
                                 const lanes_moduli *m)
{
    fibonacci f;
    climb(&f, a, count, n, m);
    for (size_t j = 0; j < count; j++) {
        const lanes divisor = multiply_add(a[j], a[j], lanes_small(4, m), m);
        const lanes factor = lanes_mul(f.next[j], divisor, m);
        const lanes slope = multiply_add(lanes_mul(a[j], f.next[j], m), lanes_small(n, m),
                                         lanes_mul(f.at[j], lanes_small(2 * n + 2, m), m), m);
        sums[1] =
            multiply_add(sums[0], lanes_mul(a[j], slope, m), lanes_mul(sums[1], factor, m), m);
        sums[0] = lanes_mul(sums[0], factor, m);
        sums[2] = lanes_mul(sums[2], divisor, m);
    }
}

void LANES_NAME(tc_row)(const tc_row_job *job)
{
    const tc_row *row = job->row;
    const size_t values = job->moment ? 3 : row->terms;
    const lanes_moduli m = lanes_moduli_of(job->primes);
    const lanes first = lanes_load(job->cosines, &m), ratio = lanes_load(job->ratios, &m);
    lanes products[TC_ROW_MAX_TERMS], a[GROUP] = {first};
    lanes root = lanes_reduce(lanes_mul(first, ratio, &m), &m),
          before = lanes_add(ratio, ratio, &m);
    for (size_t i = 0; i < values; i++)
        products[i] = lanes_small(!job->moment || i != 1, &m);
    for (uint64_t left = row->width / 2; left > 0;) {
        const size_t count = left < GROUP ? left : GROUP;
        for (size_t j = 0; j < count; j++) {
            a[j] = root;
            root = lanes_reduce(lanes_sub(lanes_mul(root, first, &m), before, &m), &m);
            before = a[j];
        }
        if (job->moment)
            multiply_with_moment(products, row->first, a, count, &m);
        else if (count == GROUP)
            multiply_in(products, row, a, GROUP, &m);
        else
            multiply_in(products, row, a, count, &m);
        left -= count;
    }
    for (size_t i = 0; i < values; i++)
        lanes_store(job->out + i * LANES, products[i], &m);
}
