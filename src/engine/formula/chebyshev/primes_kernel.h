/* A row of products modulo a vector of primes. Comments give sizes in units of the prime. */
#include "engine/formula/chebyshev/chebyshev.h"
#include "engine/formula/ladder_kernel.h"

/* a b + c, of size 1/2. */
static inline lanes multiply_add(lanes a, lanes b, lanes c, const lanes_moduli *m)
{
    return lanes_reduce(lanes_add(lanes_mul(a, b, m), c, m), m);
}

/* Multiplies each term by its values at some points y. After the first four terms,
 * P(k + s) = V(s) P(k) - P(k - s) gives term i from terms i - 2 and i - 4. */
static void multiply_terms(lanes *restrict products, const tc_chebyshev_row *row, const lanes *y,
                           size_t count, const lanes_moduli *restrict m)
{
    lanes recent[4][BLOCK], stride[BLOCK];
    if (row->terms > 4)
        evaluate(stride, y, count, (tc_chebyshev){TC_CHEBYSHEV_FIRST, row->stride}, m);
    for (size_t i = 0; i < row->terms; i++) {
        lanes *values = recent[i % 4];
        if (i < 4)
            evaluate(values, y, count, tc_chebyshev_term(row, i), m);
        else
            for (size_t j = 0; j < count; j++)
                values[j] = lanes_reduce(
                    lanes_sub(lanes_mul(stride[j], recent[(i - 2) % 4][j], m), values[j], m), m);
        products[i] = lanes_mul(products[i], product_of(&(factors){values}, count, 0, m), m);
    }
}

/* The moment is the product's derivative with respect to log s, by the product rule. At a length n
 * and degree k, and with the middle of an odd length, y + 2 times a factor's derivative is
 * (n + 1) (P(k + 1) - P(k - 1)) - (y - 2) P(k). The three sums keep size 0.54. */
static void multiply_with_moment(lanes sums[3], tc_chebyshev length, const lanes *y, size_t count,
                                 const lanes_moduli *m)
{
    lanes at[BLOCK], next[BLOCK];
    evaluate(at, y, count, length, m);
    evaluate(next, y, count, (tc_chebyshev){length.kind, length.degree + 1}, m);
    const lanes two = lanes_small(2, m), longer = lanes_small(tc_side_of(length) + 1, m);
    for (size_t j = 0; j < count; j++) {
        const lanes rise = lanes_sub(lanes_add(next[j], next[j], m), lanes_mul(y[j], at[j], m), m);
        const lanes slope =
            multiply_add(rise, longer, lanes_mul(lanes_sub(two, y[j], m), at[j], m), m);
        const lanes divisor = lanes_add(y[j], two, m), factor = lanes_mul(at[j], divisor, m);
        sums[1] = multiply_add(sums[0], slope, lanes_mul(sums[1], factor, m), m);
        sums[0] = lanes_mul(sums[0], factor, m);
        sums[2] = lanes_mul(sums[2], divisor, m);
    }
}

/* Multiplies a Gaussian integer's parts, of size 1/2, by (y - 2) P(y) + 2 i u. The roots u of the
 * third kind are the -b of TC_GOAL_MOBIUS, and so y = u^2 + 2. */
static void multiply_complex(lanes parts[2], tc_chebyshev length, const lanes *u, size_t count,
                             const lanes_moduli *m)
{
    lanes y[BLOCK], at[BLOCK];
    for (size_t j = 0; j < count; j++)
        y[j] = multiply_add(u[j], u[j], lanes_small(2, m), m);
    evaluate(at, y, count, length, m);
    for (size_t j = 0; j < count; j++) {
        const lanes real = lanes_mul(lanes_mul(u[j], u[j], m), at[j], m);
        const lanes imaginary = lanes_add(u[j], u[j], m);
        const lanes cross = multiply_add(parts[0], imaginary, lanes_mul(parts[1], real, m), m);
        parts[0] = lanes_reduce(
            lanes_sub(lanes_mul(parts[0], real, m), lanes_mul(parts[1], imaginary, m), m), m);
        parts[1] = cross;
    }
}

/* Each root follows from the two before it, as 2 cos(a + b) = 2 cos a 2 cos b - 2 cos(a - b). */
void LANES_NAME(tc_row)(const tc_row_job *job)
{
    const tc_chebyshev_row *row = job->row;
    const lanes_moduli m = lanes_moduli_of(job->primes);
    const lanes two = lanes_small(2, &m), ratio = lanes_load(job->ratios, &m);
    const lanes squared_ratio = lanes_mul(ratio, ratio, &m);
    const tc_roots roots = tc_roots_of(row->fixed);
    const lanes zero = lanes_small(0, &m), cosine = lanes_load(job->cosines, &m);
    const lanes turn = roots.step == 1 ? cosine : lanes_sub(lanes_mul(cosine, cosine, &m), two, &m);
    lanes root = cosine, before = roots.step == 1 ? two : cosine;
    if (roots.sign > 0)
        root = lanes_sub(zero, root, &m), before = lanes_sub(zero, before, &m);
    lanes products[TC_BLOCK_TERMS], u[BLOCK], y[BLOCK];
    for (size_t i = 0; i < job->width; i++)
        products[i] = lanes_small(1, &m);
    if (row->goal != TC_GOAL_PRODUCT)
        products[1] = zero;
    for (size_t left = row->fixed.degree, count; left > 0; left -= count) {
        count = left < BLOCK ? left : BLOCK;
        for (size_t j = 0; j < count; j++) {
            y[j] = multiply_add(squared_ratio, lanes_sub(two, root, &m), two, &m);
            u[j] = root;
            root = lanes_reduce(lanes_sub(lanes_mul(root, turn, &m), before, &m), &m);
            before = u[j];
        }
        if (row->goal == TC_GOAL_MOMENT)
            multiply_with_moment(products, row->start[0], y, count, &m);
        else if (row->goal == TC_GOAL_MOBIUS)
            multiply_complex(products, row->start[0], u, count, &m);
        else
            multiply_terms(products, row, y, count, &m);
    }
    if (row->goal == TC_GOAL_MOBIUS)
        products[0] = (row->fixed.degree % 2 ? lanes_add : lanes_sub)(products[0], products[1], &m);
    for (size_t i = 0; i < job->width; i++)
        store_column(job->out + i, job->width, LANES, products[i], &m);
}
