/* The counts of a row modulo one prime in each lane: the product, over a = 2 cos(j pi / (m + 1))
 * for j <= m / 2, of the Fibonacci polynomial F(n + 1) at a.
 *
 * A file defines LANES and KERNEL, the types `lanes` and `moduli`, and moduli_of(), enter(),
 * leave(), one(), add(), sub() and mul(), each of which accepts what the others return. */
#include "engine/formula/ring/row.h"

/* Roots whose recurrences run side by side, to hide the latency of a product. */
enum { GROUP = 4 };

typedef struct fibonacci {
    lanes at[GROUP], next[GROUP]; /* F(k) and F(k + 1) */
} fibonacci;

/* The Lucas polynomial L(k) = 2 F(k + 1) - a F(k). */
static inline lanes lucas(const fibonacci *f, const lanes *a, size_t j, const moduli *m)
{
    return sub(add(f->next[j], f->next[j], m), mul(a[j], f->at[j], m), m);
}

static void climb(fibonacci *f, const lanes *a, size_t count, uint64_t k, const moduli *m)
{
    for (size_t j = 0; j < count; j++) {
        f->next[j] = one(m);
        f->at[j] = sub(one(m), one(m), m);
    }
    for (int bit = k ? 63 - __builtin_clzll(k) : -1; bit >= 0; bit--)
        for (size_t j = 0; j < count; j++) {
            const lanes even = mul(f->at[j], lucas(f, a, j, m), m);
            const lanes odd = add(mul(f->at[j], f->at[j], m), mul(f->next[j], f->next[j], m), m);
            f->at[j] = k >> bit & 1 ? odd : even;
            f->next[j] = k >> bit & 1 ? add(mul(a[j], odd, m), even, m) : odd;
        }
}

/* Steps by F(k + s) = L(s) F(k) - (-1)^s F(k - s). */
static inline __attribute__((always_inline)) void
multiply_in(lanes *products, const tc_row *row, const lanes *a, size_t count, const moduli *m)
{
    fibonacci start, step;
    lanes now[GROUP], next[GROUP], factor[GROUP];
    climb(&start, a, count, row->first, m);
    climb(&step, a, count, row->step, m);
    for (size_t j = 0; j < count; j++) {
        now[j] = start.next[j];
        next[j] = add(mul(start.next[j], step.next[j], m), mul(start.at[j], step.at[j], m), m);
        factor[j] = lucas(&step, a, j, m);
    }
    for (size_t i = 0; i < row->terms; i++) {
        lanes product = products[i];
#pragma GCC unroll 4
        for (size_t j = 0; j < count; j++) {
            const lanes grown = mul(factor[j], next[j], m), old = now[j];
            product = mul(product, old, m);
            now[j] = next[j];
            next[j] = row->step & 1 ? add(grown, old, m) : sub(grown, old, m);
        }
        products[i] = product;
    }
}

static void find_residues(uint64_t *residues, const tc_row *row, const uint64_t *primes,
                          const uint64_t *roots)
{
    const moduli m = moduli_of(primes);
    const lanes first = enter(roots, &m);
    lanes products[TC_ROW_MAX_TERMS], a[GROUP], root = first, before = add(one(&m), one(&m), &m);
    for (size_t i = 0; i < row->terms; i++)
        products[i] = one(&m);
    for (uint64_t left = row->width / 2; left > 0;) {
        const size_t count = left < GROUP ? left : GROUP;
        for (size_t j = 0; j < count; j++) {
            a[j] = root;
            root = sub(mul(root, first, &m), before, &m);
            before = a[j];
        }
        if (count == GROUP)
            multiply_in(products, row, a, GROUP, &m);
        else
            multiply_in(products, row, a, count, &m);
        left -= count;
    }
    for (size_t i = 0; i < row->terms; i++) {
        uint64_t words[LANES];
        leave(words, products[i], &m);
        for (size_t lane = 0; lane < LANES; lane++)
            residues[lane * row->terms + i] = words[lane];
    }
}

const tc_row_kernel KERNEL = {LANES, find_residues};
