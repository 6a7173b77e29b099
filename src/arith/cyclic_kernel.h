/* Cyclic convolution of words modulo a few primes, in the vocabulary of lanes.h. */

#include "arith/cyclic_steps.h"

enum { SHARED_VECTORS = TC_CYCLIC_SHARED / LANES };

/* Steps of four, forward or back, on consecutive nodes of 4 * gap vectors. */
TC_EXPANDED void pass4(bool forward, lanes *x, size_t gap, size_t first, size_t nodes,
                       const transform *t)
{
    const lanes_moduli m = t->m;
    for (size_t node = first; node < first + nodes; node++, x += 4 * gap) {
        const lanes w[] = {lanes_spread(t->roots[node]), lanes_spread(t->roots[2 * node]),
                           lanes_spread(t->roots[2 * node + 1])};
        for (size_t i = 0; i < gap; i++)
            if (forward)
                forward4(x + i, gap, w, &m);
            else
                backward4(x + i, gap, w, &m);
    }
}

static void convolve_block(lanes *a, lanes *b, size_t node, const transform *t)
{
    for (size_t nodes = 1, gap = BLOCK / 4; gap > 0; nodes *= 4, gap /= 4) {
        pass4(true, a, gap, node * nodes, nodes, t);
        if (b != a)
            pass4(true, b, gap, node * nodes, nodes, t);
    }
    convolve_squares(a, b, node * SQUARES, t);
    for (size_t nodes = BLOCK / 4, gap = 1; nodes > 0; nodes /= 4, gap *= 4)
        pass4(false, a, gap, node * nodes, nodes, t);
}

static void convolve_two_blocks(lanes *a, lanes *b, size_t node, const transform *t)
{
    const lanes_moduli m = t->m;
    const lanes w = lanes_spread(t->roots[node]);
    for (size_t i = 0; i < BLOCK; i++) {
        forward2(a + i, BLOCK, w, &m);
        if (b != a)
            forward2(b + i, BLOCK, w, &m);
    }
    convolve_block(a, b, 2 * node, t);
    convolve_block(a + BLOCK, b + BLOCK, 2 * node + 1, t);
    for (size_t i = 0; i < BLOCK; i++)
        backward2(a + i, BLOCK, w, &m);
}

/* Replaces a node of `a` by its product with that of `b`, which may be the same. Going depth first
 * keeps each node within the smallest cache that holds it. */
static void convolve(lanes *a, lanes *b, size_t vectors, size_t node, const transform *t)
{
    const size_t gap = vectors / 4;
    if (gap < BLOCK) {
        (vectors == BLOCK ? convolve_block : convolve_two_blocks)(a, b, node, t);
        return;
    }
    TC_OMP(task if (vectors >= SHARED_VECTORS))
    if (b != a)
        pass4(true, b, gap, node, 1, t);
    pass4(true, a, gap, node, 1, t);
    TC_OMP(taskwait)
    for (size_t i = 0; i < 4; i++) {
        TC_OMP(task if (vectors >= SHARED_VECTORS))
        convolve(a + i * gap, b + i * gap, gap, 4 * node + i, t);
    }
    TC_OMP(taskwait)
    pass4(false, a, gap, node, 1, t);
}

/* Sets entry i to the product of steps[k] over the bits k of i. */
static void fill_roots(lanes *table, size_t vectors, const lanes *steps, const lanes_moduli *m)
{
    static const uint64_t lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    table[0] = lanes_spread(1);
    for (unsigned k = 0; k < LANE_BITS; k++)
        table[0] = lanes_pick(lane_numbers, 1U << k, root_product(table[0], steps[k], m), table[0]);
    steps += LANE_BITS;
    for (size_t filled = 1; filled < vectors; filled *= 2, steps++)
        for (size_t i = 0; i < filled; i++)
            table[filled + i] = root_product(table[i], *steps, m);
}

/* Palindromes need four times the roots, and half the scale. */
static transform transform_of(lanes *tables, size_t n, bool palindromes,
                              const tc_cyclic_prime *prime)
{
    const lanes p = lanes_spread((double)prime->prime);
    const lanes_moduli m = {p, 1.0 / p};
    lanes of_order[TC_CYCLIC_ROOT_BITS + 1]; /* 2 to the index */
    of_order[TC_CYCLIC_ROOT_BITS] = lanes_reduce(lanes_small(prime->root, &m), &m);
    for (size_t k = TC_CYCLIC_ROOT_BITS; k > 2; k--)
        of_order[k - 1] = root_product(of_order[k], of_order[k], &m);
    const size_t squares = (palindromes ? 4 : 1) * n / LANES / LANES;
    fill_roots(tables, squares, of_order + 1 + LANE_BITS, &m);
    fill_roots(tables + squares, squares / 2, of_order + 2, &m);
    const uint64_t minus_inverse = (prime->prime - 1) / (palindromes ? 2 * n : n);
    return (transform){m, lanes_spread(-(double)minus_inverse), (const double *)(tables + squares),
                       tables};
}

static void load_limbs(lanes *x, size_t vectors, tc_limbs from, lanes_moduli m)
{
    const size_t whole = from.size / LANES;
    for (size_t i = 0; i < whole; i++)
        x[i] = lanes_load_any(from.limbs + i * LANES, &m);
    if (whole == vectors)
        return;
    uint64_t last[LANES] = {0};
    memcpy(last, from.limbs + whole * LANES, from.size % LANES * sizeof *last);
    x[whole] = lanes_load_any(last, &m);
    memset(x + whole + 1, 0, (vectors - whole - 1) * sizeof *x);
}

/* Garner's step: turns half of the residues modulo primes[level] into digits, from the digits
 * before. The primes are nearly equal, so a difference has size 2.1. */
static void store_digits(uint64_t *digits, size_t n, size_t level, const tc_cyclic_prime *prime,
                         lanes_moduli m)
{
    lanes *residues = (lanes *)(digits + level * n);
    for (size_t k = 0; k < level; k++) {
        const lanes inverse = lanes_reduce(lanes_small(prime->inverses[k], &m), &m);
        for (size_t i = 0; i < n / 2 / LANES; i++) {
            const lanes digit = lanes_load(digits + k * n + i * LANES, &m);
            residues[i] = lanes_mul(lanes_sub(residues[i], digit, &m), inverse, &m);
        }
    }
    for (size_t i = 0; i < n / 2 / LANES; i++)
        lanes_store(digits + level * n + i * LANES, residues[i], &m);
}

/* Adds `factor` times entry n - k to entry k, for 0 < k < n. The middle entry is in both halves of
 * the last step. Sizes of 1 become 1/2. */
static void add_mirror_image(lanes *vectors, size_t n, lanes factor, lanes_moduli m)
{
    double *entries = (double *)vectors;
    for (size_t low = 1, high = n - LANES; low < high; low += LANES, high -= LANES) {
        lanes x[2], sums[2];
        memcpy(x, entries + low, sizeof *x);
        memcpy(x + 1, entries + high, sizeof *x);
        TC_UNROLLED
        for (size_t i = 0; i < 2; i++)
            sums[i] = lanes_reduce(
                lanes_add(x[i], lanes_mul(lanes_reverse(x[1 - i]), factor, &m), &m), &m);
        memcpy(entries + low, sums, sizeof *x);
        memcpy(entries + high, sums + 1, sizeof *x);
    }
}

/* A palindrome has equal values at z and 1/z, so the roots of z^n - 1 would waste half the work.
 * Node 2 has the roots of z^n - i instead, where z^-k is -i z^(n - k). The way back gives the
 * product d modulo z^n + i, as g(k) = d(k) + i d(n - k), and then g(k) - i g(n - k) is 2 d(k). */
static void multiply_palindromes(lanes *a, lanes *b, size_t n, transform t)
{
    const lanes minus_i = lanes_spread(-t.roots[1]);
    add_mirror_image(a, n, minus_i, t.m);
    if (b != a)
        add_mirror_image(b, n, minus_i, t.m);
    convolve(a, b, n / LANES, 2, &t);
    add_mirror_image(a, n, minus_i, t.m);
    *(double *)a *= 2;
    *a = lanes_reduce(*a, &t.m);
}

void LANES_NAME(tc_cyclic)(const tc_cyclic_job *job)
{
    const size_t n = job->n, vectors = n / LANES;
    const bool is_square = job->a.limbs == job->b.limbs && job->a.size == job->b.size;
    lanes *scratch = job->scratch, *tables = scratch + (job->primes + 1) * vectors;
    for (size_t level = 0; level < job->primes; level++) {
        const tc_cyclic_prime *prime = tc_cyclic_primes + level;
        const transform t = transform_of(tables, n, job->palindromes, prime);
        lanes *a = scratch + level * vectors, *b = is_square ? a : a + vectors;
        TC_OMP(task if (vectors >= SHARED_VECTORS))
        if (!is_square)
            load_limbs(b, vectors, job->b, t.m);
        load_limbs(a, vectors, job->a, t.m);
        TC_OMP(taskwait)
        if (job->palindromes)
            multiply_palindromes(a, b, n, t);
        else
            convolve(a, b, vectors, 0, &t);
        TC_OMP(task if (vectors >= SHARED_VECTORS))
        store_digits((uint64_t *)scratch + n / 2, n, level, prime, t.m);
        store_digits((uint64_t *)scratch, n, level, prime, t.m);
        TC_OMP(taskwait)
    }
}
